// Picks a request's recipe, and turns it into flags and a pragma.
//
// Under LTO the linker runs most of LLVM, and clang hands it neither -mllvm nor flags such as
// -fno-vectorize. So an option of LLVM is given twice: `-mllvm -x -Wl,-plugin-opt=-x`. lld takes
// that spelling, and so does the plugin that gold and GNU ld load.
#include "advice/recipe.h"

#include "base/text.h"

#include <string.h>

enum families {
  CLANG = 1 << LC_COMPILER_CLANG,
  GCC = 1 << LC_COMPILER_GCC,
  BOTH = CLANG | GCC,
  ANY = 0xffff,
};

enum condition {
  X86 = 1,
  AARCH64 = 2,
  C_LIKE = 4,
  OPENMP = 8, // the loop has an OpenMP directive, which no other pragma may follow
  WITHOUT_LTO = 16,
  WITHOUT_FULL_LTO = 32,
};

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
static const struct {
  const char *name;
  const struct lc_recipe *recipes;
} requests[] = {
#define REQUEST(name, ...) {#name, (const struct lc_recipe[]){__VA_ARGS__, {0}}},
#include "advice/recipes.def"
#undef REQUEST
};

// A compiler refuses a loop whose pragmas have both the words `present` and `added`.
static const struct {
  const char *present, *added, *edit;
} clashes[] = {
    {"vectorize(disable)", "vectorize", "remove the pragma that forbids vectorization"},
    {"vectorize_width", "vectorize_width", "take the width out of its pragma"},
    {"vectorize_width", "vectorize(disable)", "take the width out of its pragma"},
    {"vectorize(", "vectorize(", "take `vectorize` out of its pragma"},
    {"interleave_count", "interleave", "take the interleaving out of its pragma"},
    {"interleave(disable)", "interleave", "take the interleaving out of its pragma"},
    {"unroll", "unroll", "take the unrolling out of its pragma"},
    {"GCC ivdep", "ivdep", "remove its `ivdep`"},
    {"GCC", "omp simd", "remove its pragma"},
};

const char *lc_request_name(enum lc_request request) {
  return requests[request].name;
}

const struct lc_recipe *lc_request_recipes(enum lc_request request) {
  return requests[request].recipes;
}

static unsigned conditions_met(const struct lc_build_info *build) {
  unsigned met = build->arch == LC_ARCH_X86_64 ? X86 : AARCH64;
  if (lc_build_is_c_like(build))
    met |= C_LIKE;
  if (build->is_shared_out)
    met |= OPENMP;
  if (build->producer.lto == LC_LTO_NONE)
    met |= WITHOUT_LTO;
  if (build->producer.lto != LC_LTO_FULL)
    met |= WITHOUT_FULL_LTO;
  return met;
}

static bool takes_pragma(const struct lc_build_info *build) {
  if (build->producer.family == LC_COMPILER_GCC)
    LC_EACH (pragma, build->pragmas)
      if (strcasestr(*pragma, "omp simd"))
        return false;
  return !build->is_shared_out && !build->is_array_statement;
}

// NULL if the recipe has none for the loop's language.
static const char *pragma_of(const struct lc_recipe *recipe, const struct lc_build_info *build) {
  if (build->producer.language == LC_LANGUAGE_FORTRAN)
    return recipe->directive;
  return lc_build_is_c_like(build) ? recipe->pragma : NULL;
}

static bool fits(const struct lc_recipe *recipe, const struct lc_build_info *build) {
  if (!(recipe->families & 1U << build->producer.family) || build->producer.major < recipe->since ||
      recipe->conditions & ~conditions_met(build))
    return false;
  return (!recipe->pragma && !recipe->directive) ||
         (pragma_of(recipe, build) && takes_pragma(build));
}

const struct lc_recipe *lc_recipe_for(const struct lc_build_info *build, enum lc_request request) {
  for (const struct lc_recipe *recipe = requests[request].recipes; recipe->families; recipe++)
    if (fits(recipe, build))
      return recipe;
  return NULL;
}

static const char *filled(const char *text, const char *argument, struct lc_arena *arena) {
  const char *gap = text && argument ? strstr(text, "{}") : NULL;
  if (!gap)
    return text;
  return lc_arena_printf(arena, "%.*s%s%s", (int)(gap - text), text, argument, gap + strlen("{}"));
}

static void add_options(struct lc_strings *words, const char *prefix, const char *options,
                        struct lc_arena *arena) {
  for (char *rest = lc_arena_strdup(arena, options); rest;)
    LC_PUSH(arena, words, lc_arena_printf(arena, "%s%s", prefix, strsep(&rest, " ")));
}

const char *lc_recipe_flags(const struct lc_recipe *recipe, const struct lc_build_info *build,
                            const char *argument, struct lc_arena *arena) {
  const char *llvm = filled(recipe->llvm, argument, arena);
  struct lc_strings words = {0};
  add_options(&words, "", filled(recipe->flags, argument, arena), arena);
  add_options(&words, "-mllvm ", llvm, arena);
  if (build->producer.lto != LC_LTO_NONE) {
    add_options(&words, "-Wl,-plugin-opt=", llvm, arena);
    add_options(&words, "-Wl,-plugin-opt=", filled(recipe->lto, argument, arena), arena);
  }
  return words.count ? lc_strings_join(arena, &words, " ") : NULL;
}

// What must go before `pragma` can be added, or NULL.
static const char *clash_with(const struct lc_build_info *build, const char *pragma) {
  for (size_t row = 0; row < LC_COUNT_OF(clashes); row++)
    LC_EACH (present, build->pragmas)
      if (strcasestr(*present, clashes[row].present) && strstr(pragma, clashes[row].added))
        return clashes[row].edit;
  return NULL;
}

struct lc_build_change lc_spell(const struct lc_build_info *build, enum lc_request request,
                                const char *argument, struct lc_arena *arena) {
  const struct lc_recipe *recipe = lc_recipe_for(build, request);
  if (!recipe)
    return LC_NO_CHANGE;
  struct lc_build_change change = {.edit = filled(recipe->edit, argument, arena),
                                   .flags = lc_recipe_flags(recipe, build, argument, arena),
                                   .pragma = filled(pragma_of(recipe, build), argument, arena)};
  if (change.pragma) {
    change.at = build->at;
    change.edit = clash_with(build, change.pragma);
  }
  return change;
}
