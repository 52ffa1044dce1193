// A pass's own switch comes first, since it is the one that a user would keep in a build. Many
// passes of LLVM have none, or one that stops only a part of their work. From version 22 on,
// -opt-disable skips any optional pass, and before that our plugin can skip those on the IR.
//
// GCC can skip any pass, and -fdump-passes says which ones the build's flags turn on.
#include "triage/passes/removal.h"

#include "advice/recipe.h"
#include "base/text.h"

#include <string.h>

enum { OPT_DISABLE_SINCE = 22 };
enum architectures { X86 = 1 << LC_ARCH_X86_64, AARCH64 = 1 << LC_ARCH_AARCH64 };

struct row {
  const char *name;
  enum lc_pass_stage stage;
  enum lc_pass_role role;
  const char *flags, *llvm, *lto; // its switch, as in a recipe
  unsigned since, only_on;        // the first version with that, and its architectures; or 0
  // If either is set, the pass is also skipped as a whole. The plugin knows it by its class.
  const char *class_name;
  bool is_gated;
  const char *implied_by;
  const char *old_name; // of a pass with a switch, before the version `renamed_in`
  unsigned renamed_in;
};

#define PASS(pass, in, as, ...) {pass, LC_PASS_##in, .role = LC_PASS_##as, __VA_ARGS__},
static const struct row llvm_rows[] = {
#include "triage/passes/llvm.def"
};
#undef PASS

#define PASS(pass, in, as) {pass, LC_PASS_##in, .role = LC_PASS_##as},
static const struct row gcc_rows[] = {
#include "triage/passes/gcc.def"
};
#undef PASS

static struct lc_removal removal_of(const struct row *row, const char *flags) {
  return (struct lc_removal){row->name, row->stage, row->role, .flags = flags,
                             .implied_by = row->implied_by};
}

// Ours takes the place of the build's own option, so it must name those passes too.
static const char *opt_disable(const struct lc_build_info *build, const char *pass,
                               struct lc_arena *arena) {
  const char *others = lc_producer_flag_value(&build->producer, "-opt-disable=");
  struct lc_recipe recipe = {.llvm =
                                 lc_arena_printf(arena, "-opt-disable=%s%s%s", others ? others : "",
                                                 others ? "," : "", pass)};
  return lc_recipe_flags(&recipe, build, NULL, arena);
}

bool lc_can_skip_any_pass(const struct lc_build_info *build, const struct lc_toolchain *toolchain) {
  return build->producer.major >= OPT_DISABLE_SINCE ||
         (toolchain->recording.has_plugin && build->producer.lto == LC_LTO_NONE);
}

struct lc_removal lc_removal_of_class(const char *class_name) {
  for (size_t i = 0; i < LC_COUNT_OF(llvm_rows); i++)
    if (lc_text_equal(llvm_rows[i].class_name, class_name))
      return removal_of(&llvm_rows[i], NULL);
  return (struct lc_removal){0};
}

struct lc_relink_request lc_back_end_request(const char *ir) {
  return (struct lc_relink_request){{.flags = "-Xclang -disable-llvm-passes"}, .ir = ir};
}

static void add_llvm_row(const struct row *row, const struct lc_build_info *build,
                         const struct lc_toolchain *toolchain, struct lc_arena *arena,
                         struct lc_removals *removals) {
  if (build->producer.major < row->since || (row->only_on && !(row->only_on & 1U << build->arch)))
    return;
  struct lc_recipe own = {.flags = row->flags, .llvm = row->llvm, .lto = row->lto};
  if (own.flags || own.llvm)
    LC_PUSH(arena, removals, removal_of(row, lc_recipe_flags(&own, build, NULL, arena)));
  if (build->producer.major < row->renamed_in)
    LC_LAST(*removals).pass = row->old_name;
  if (build->producer.major >= OPT_DISABLE_SINCE) {
    if (row->class_name || row->is_gated)
      LC_PUSH(arena, removals, removal_of(row, opt_disable(build, row->name, arena)));
  } else if (row->class_name && lc_can_skip_any_pass(build, toolchain)) {
    const char *flag = lc_arena_printf(arena, "-fplugin-arg-loopcorr-skip=%s", row->class_name);
    LC_PUSH(arena, removals, removal_of(row, flag));
    LC_LAST(*removals).is_internal = true;
  }
}

// `passes` are spelled as in -fdisable-: "tree-lim2".
static void add_gcc_row(const struct row *row, const struct lc_strings *passes,
                        struct lc_arena *arena, struct lc_removals *removals) {
  struct lc_removal all = removal_of(row, NULL);
  struct lc_strings flags = {0};
  for (size_t i = passes->count; i--;) {
    const char *name = lc_text_after(passes->items[i], row->stage == LC_PASS_IR ? "tree-" : "rtl-");
    const char *number = name ? lc_text_after(name, row->name) : NULL;
    if (!number || number[strspn(number, "0123456789")])
      continue;
    lc_strings_printf(arena, &flags, "-fdisable-%s", passes->items[i]);
    LC_PUSH(arena, &all.instances, removal_of(row, LC_LAST(flags)));
    LC_LAST(all.instances).pass = name;
  }
  all.flags = lc_strings_join(arena, &flags, " ");
  if (flags.count)
    LC_PUSH(arena, removals, flags.count == 1 ? *all.instances.items : all);
}

struct lc_removals lc_removals_of(const struct lc_build_info *build,
                                  const struct lc_toolchain *toolchain, struct lc_arena *arena) {
  struct lc_removals removals = {0};
  if (build->producer.family == LC_COMPILER_CLANG)
    for (size_t i = 0; i < LC_COUNT_OF(llvm_rows); i++)
      add_llvm_row(&llvm_rows[i], build, toolchain, arena, &removals);
  if (build->producer.family != LC_COMPILER_GCC)
    return removals;
  // Other flags may name files, to read or to write.
  struct lc_strings flags = {0};
  LC_EACH (flag, build->producer.flags)
    if (lc_text_matches(*flag, "-O* -m* -f*") &&
        !lc_text_matches(*flag, "-flto* -fdump* -fopt-info* -fsave-* -fprofile-* -fplugin* "
                                "-fstack-usage -fcallgraph-info* -ftest-coverage"))
      LC_PUSH(arena, &flags, *flag);
  struct lc_strings passes =
      lc_gcc_passes(toolchain->compiler, lc_shell_join(&flags, arena), arena);
  for (size_t i = 0; i < LC_COUNT_OF(gcc_rows); i++)
    add_gcc_row(&gcc_rows[i], &passes, arena, &removals);
  return removals;
}

// Failing the same flags, it is the most thorough removal of that pass.
const struct lc_removal *lc_removals_find_like(const struct lc_removals *removals,
                                               const struct lc_removal *removal) {
  const struct lc_removal *found = NULL;
  LC_EACH (other, *removals) {
    if (lc_text_equal(other->flags, removal->flags))
      return other;
    LC_EACH (instance, other->instances)
      if (lc_text_equal(instance->flags, removal->flags))
        return instance;
    if (lc_text_equal(other->pass, removal->pass))
      found = other;
  }
  return found;
}
