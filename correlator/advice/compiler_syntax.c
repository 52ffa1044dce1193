#include "advice/compiler_syntax.h"

#include "base/text.h"

static bool is_on(const struct lc_build_info *build, const char *flag) {
  if (lc_text_matches(flag,
                      "-fassociative-math -fno-signed-zeros -fno-trapping-math -ffinite-math-only "
                      "-fno-math-errno -freciprocal-math -funsafe-math-optimizations -ffast-math"))
    return lc_build_relaxes(build, flag);
  return lc_text_equal(flag, "-fopenmp-simd") &&
         lc_producer_has_flag(&build->producer, "-fopenmp -fopenmp-simd", "-fno-openmp-simd");
}

static struct lc_build_change ask(const struct lc_rule_context *context, enum lc_request request,
                                  const char *argument) {
  struct lc_arena *arena = context->arena;
  struct lc_build_change change = lc_spell(&context->build, request, argument, arena);
  struct lc_strings missing = {0};
  for (char *rest = lc_arena_strdup(arena, change.flags); rest;) {
    const char *flag = strsep(&rest, " ");
    if (!is_on(&context->build, flag))
      LC_PUSH(arena, &missing, flag);
  }
  change.flags = missing.count ? lc_strings_join(arena, &missing, " ") : NULL;
  return change;
}

struct lc_build_change lc_ask(const struct lc_rule_context *context, enum lc_request request) {
  return ask(context, request, NULL);
}

struct lc_build_change lc_ask_number(const struct lc_rule_context *context, enum lc_request request,
                                     unsigned number) {
  return ask(context, request, LC_SAY(context, "%u", number));
}

// Any clang pragma that forces vectorization also allows a sum to be reordered.
struct lc_build_change lc_ask_reordering(const struct lc_rule_context *context) {
  bool by_pragma = lc_build_takes_clang_pragmas(&context->build);
  return lc_ask(context, by_pragma ? LC_REQUEST_VECTORIZE : LC_REQUEST_REASSOCIATE);
}

struct lc_build_change lc_ask_unroll(const struct lc_rule_context *context, unsigned count) {
  if (count == 1)
    return lc_ask(context, LC_REQUEST_NO_UNROLL);
  return lc_ask_number(context, LC_REQUEST_UNROLL, count);
}

// GCC has no interleaving apart from unrolling.
struct lc_build_change lc_ask_interleave(const struct lc_rule_context *context, unsigned count) {
  if (!lc_recipe_for(&context->build, LC_REQUEST_INTERLEAVE))
    return lc_ask_unroll(context, count);
  return lc_ask_number(context, LC_REQUEST_INTERLEAVE, count);
}

// Before version 12, GCC does not vectorize at -O2; since then, only a loop that needs neither a
// tail nor a check.
struct lc_build_change lc_ask_vectorizer(const struct lc_rule_context *context) {
  static const char on[] = "-fvectorize -ftree-vectorize -ftree-loop-vectorize";
  static const char off[] = "-fno-vectorize -fno-tree-vectorize -fno-tree-loop-vectorize";
  const struct lc_producer *producer = &context->build.producer;
  const char *level = lc_producer_flag_value(producer, "-O");
  bool is_gcc = producer->family == LC_COMPILER_GCC;
  if (!level)
    return LC_NO_CHANGE;
  if (!lc_text_matches(level, "2 3 4 fast") && (is_gcc || !lc_text_matches(level, "s")))
    return lc_ask_number(context, LC_REQUEST_LEVEL, 3);
  if (lc_producer_has_flag(producer, off, on))
    return lc_ask(context, LC_REQUEST_LOOP_VECTORIZER);
  if (is_gcc && lc_text_matches(level, "2") && !lc_producer_has_flag(producer, on, off) &&
      !lc_text_matches(lc_producer_flag_value(producer, "-fvect-cost-model="),
                       "cheap dynamic unlimited"))
    return lc_ask_number(context, LC_REQUEST_LEVEL, 3);
  return LC_NO_CHANGE;
}

static struct lc_build_change ask_sve(const struct lc_rule_context *context) {
  const char *arch = lc_producer_flag_value(&context->build.producer, "-march=");
  // Every version that vectorizes for SVE knows these names.
  if (!arch && !lc_text_matches(context->cpu->name, "a64fx neoverse-v1"))
    arch = "armv8.2-a";
  if (arch && lc_recipe_for(&context->build, LC_REQUEST_SVE_FOR_ARCH))
    return ask(context, LC_REQUEST_SVE_FOR_ARCH, arch);
  return ask(context, LC_REQUEST_SVE_FOR_CPU, context->cpu->name);
}

struct lc_build_change lc_ask_vector_bits(const struct lc_rule_context *context, unsigned bits) {
  const struct lc_build_info *build = &context->build;
  if (bits <= build->usual_bits || (build->arch == LC_ARCH_AARCH64 && bits <= build->widest_bits))
    return LC_NO_CHANGE;
  if (build->arch == LC_ARCH_AARCH64)
    return ask_sve(context);
  struct lc_build_change preference = lc_ask_number(context, LC_REQUEST_PREFER_BITS, bits);
  if (bits <= build->widest_bits)
    return preference;
  if (bits == 512)
    return lc_build_change_join(lc_ask(context, LC_REQUEST_AVX512), preference, context->arena);
  if (lc_cpu_has_extension(context->cpu, "avx2"))
    return lc_ask(context, LC_REQUEST_AVX2);
  return lc_ask(context, LC_REQUEST_AVX);
}
