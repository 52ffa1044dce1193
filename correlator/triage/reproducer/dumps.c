// A pass may run several times, and on each function or loop. The run that is kept is the one that
// changed the length of the text most. LLVM's dumps are whole modules, which opt and llc can read.
#include "triage/reproducer/dumps.h"

#include "base/file.h"
#include "base/text.h"
#include "triage/reproducer/ir_text.h"

#include <string.h>

enum { MAX_CODEGEN_RUNS = 3 };

static long growth(const char *before, const char *after) {
  return labs((long)strlen(after) - (long)strlen(before));
}

static void consider(struct lc_pass_dumps *dumps, const char *before, const char *after) {
  if (!before || !after || !*after || lc_text_equal(before, after))
    return;
  if (dumps->before && growth(before, after) <= growth(dumps->before, dumps->after))
    return;
  dumps->before = before;
  dumps->after = after;
}

static struct lc_error *take_ir(const struct lc_standalone *input, const char *pass,
                                const char *folder, struct lc_arena *arena,
                                struct lc_pass_dumps *dumps) {
  const char *log, *before = NULL;
  LC_TRY(lc_standalone_compile(
      input, folder, "dumped",
      lc_arena_printf(arena,
                      "-S -emit-llvm -o dumped.out -mllvm -print-module-scope -mllvm "
                      "-print-before=%s -mllvm -print-after=%s",
                      pass, pass),
      &log, arena));
  bool is_before;
  for (const char *dump; (dump = lc_ir_dump_next(&log, &is_before, arena));) {
    dump = lc_ir_without_comments(dump, arena);
    if (is_before)
      before = dump;
    else
      consider(dumps, before, dump);
  }
  return NULL;
}

// NULL if the pass does not run so often.
static const char *stop_at(const struct lc_standalone *input, const char *when, const char *pass,
                           unsigned run, const char *folder, struct lc_arena *arena) {
  const char *mir = NULL;
  lc_error_destroy(lc_standalone_compile(
      input, folder, "dumped",
      lc_arena_printf(arena, "-S -o - -mllvm -stop-%s=%s,%u", when, pass, run), &mir, arena));
  return mir && lc_text_starts_with(mir, "--- |") ? mir : NULL;
}

static void take_mir(const struct lc_standalone *input, const char *pass, const char *folder,
                     struct lc_arena *arena, struct lc_pass_dumps *dumps) {
  for (unsigned run = 0; run < MAX_CODEGEN_RUNS; run++) {
    const char *before = stop_at(input, "before", pass, run, folder, arena);
    if (!before)
      return;
    consider(dumps, before, stop_at(input, "after", pass, run, folder, arena));
  }
}

// A dump has a section for each function, headed ";; Function NAME (SYMBOL, funcdef_no=...".
static const char *function_in(const char *path, const char *symbol, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_text dump = {0};
  lc_error_destroy(lc_file_read(path, &scratch, &dump));
  const char *start =
      dump.bytes ? strstr(dump.bytes, lc_arena_printf(&scratch, " (%s, funcdef_no=", symbol))
                 : NULL;
  if (!start)
    return NULL;
  while (start > dump.bytes && start[-1] != '\n')
    start--;
  const char *end = strstr(start, "\n;; Function ");
  return lc_arena_strndup(arena, start, end ? (size_t)(end - start) : strlen(start));
}

// GCC writes a dump after each pass, and numbers them in order: dumped.i.171t.ifcvt precedes
// dumped.i.172t.vect. A pass that runs several times has a digit after its name.
static struct lc_error *take_gcc(const struct lc_standalone *input,
                                 const struct lc_pass_result *pass, const char *folder,
                                 struct lc_arena *arena, struct lc_pass_dumps *dumps) {
  const char *kind = pass->stage == LC_PASS_IR ? "tree" : "rtl";
  LC_TRY(lc_standalone_compile(input, folder, "dumped",
                               lc_arena_printf(arena, "-S -fdump-%s-all-slim", kind), NULL, arena));
  const char *wanted = lc_arena_printf(arena, "*.%s *.%s[0-9]", pass->name, pass->name);
  struct lc_strings names = {0};
  lc_folder_list(folder, arena, &names);
  const char *before = NULL;
  LC_EACH (name, names) {
    const char *dump = lc_text_matches(*name, "dumped.*[0-9][tr].*")
                           ? function_in(lc_path_resolve(arena, folder, *name), pass->symbol, arena)
                           : NULL;
    if (lc_text_matches(*name, wanted))
      consider(dumps, before, dump);
    if (dump)
      before = dump;
  }
  return NULL;
}

struct lc_error *lc_pass_dumps_take(const struct lc_standalone *input,
                                    const struct lc_pass_result *pass, const char *folder,
                                    struct lc_arena *arena, struct lc_pass_dumps *dumps) {
  bool is_early = pass->stage == LC_PASS_IR;
  if (!lc_standalone_is_ir(input)) {
    *dumps = (struct lc_pass_dumps){.extension = is_early ? "gimple" : "rtl"};
    return take_gcc(input, pass, folder, arena, dumps);
  }
  *dumps = (struct lc_pass_dumps){.extension = is_early ? "ll" : "mir"};
  if (is_early)
    return take_ir(input, pass->name, folder, arena, dumps);
  take_mir(input, pass->name, folder, arena, dumps);
  return NULL;
}
