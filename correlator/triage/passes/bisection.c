// -opt-bisect-limit=N runs only the first N optional passes, and with -1 lists them all:
//
//   BISECT: running pass (118) LCSSAPass on kernel
//   BISECT: running pass (119) LICMPass on for.body
//
// The limit would hold the back end to -O0 too. So it is used only to make IR, which is then
// compiled without it.
//
// Code that is cut too early is slow for want of optimization. So the cut moves back from the end
// by 1, 2, 4, ... passes until the gap closes, and is then bisected between the last two places.
#include "triage/passes/bisection.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

static const double closes_from = 0.6, stays_below = 0.3; // shares of the gap

struct line {
  long number;
  const char *class_name, *target;
};

struct lines {
  LC_ARRAY_FIELDS(struct line);
};

static bool parse_line(const char *text, struct lc_arena *arena, struct line *line) {
  const char *number = lc_text_after(text, "BISECT: running pass (");
  const char *name = number ? strstr(number, ") ") : NULL;
  const char *target = name ? strstr(name, " on ") : NULL;
  if (!target)
    return false;
  name += strlen(") ");
  *line = (struct line){strtol(number, NULL, 10), lc_arena_strndup(arena, name, target - name),
                        target + strlen(" on ")};
  return true;
}

static struct lc_strings list_passes(const struct lc_subject *subject, struct lc_arena *arena) {
  struct lc_unit_request request = {
      {.flags = "-mllvm -opt-bisect-limit=-1"},
      .action = "-c -emit-llvm",
      .output = lc_path_resolve(arena, subject->variant->folder, "listed.bc")};
  struct lc_text log = {0};
  lc_error_destroy(lc_build_unit_compile(subject->unit, &request));
  lc_error_destroy(lc_file_read(lc_arena_printf(arena, "%s.log", request.output), arena, &log));
  return lc_strings_split(arena, log.bytes ? log.bytes : "", "\n");
}

// A loop pass names only its loop, but follows LCSSA on the loop's function.
static struct lines passes_on_function(const struct lc_subject *subject, struct lc_arena *arena) {
  struct lc_strings log = list_passes(subject, arena);
  struct lines lines = {0};
  bool is_in_function = false;
  LC_EACH (text, log) {
    struct line line;
    if (!parse_line(*text, arena, &line))
      continue;
    bool is_on_function = lc_text_equal(line.target, subject->symbol);
    if (lc_text_equal(line.class_name, "LCSSAPass"))
      is_in_function = is_on_function;
    if (is_on_function ||
        (is_in_function && lc_text_matches(line.class_name, "*Loop* LICM* IndVar*")))
      LC_PUSH(arena, &lines, line);
  }
  return lines;
}

static struct lc_error *stop_before(struct lc_prober *prober, const struct line *line,
                                    struct lc_pass_probe **probe, double *share) {
  const struct lc_subject *subject = prober->subject;
  struct lc_workspace *workspace = &subject->triage->workspace;
  lc_workspace_progress(workspace, "  stopping %s before pass %ld, %s", subject->variant->name,
                        line->number, line->class_name);
  struct lc_removal *removal = LC_NEW(workspace->arena, struct lc_removal, 1);
  *removal = lc_removal_of_class(line->class_name);
  removal->flags =
      lc_arena_printf(workspace->arena, "-mllvm -opt-bisect-limit=%ld", line->number - 1);
  removal->ir =
      lc_arena_printf(workspace->arena, "%s/before-%ld.bc", subject->variant->folder, line->number);
  removal->is_internal = true;
  *probe = lc_prober_add_removal(prober, removal);
  struct lc_unit_request request = {
      {.flags = removal->flags}, .action = "-c -emit-llvm", .output = removal->ir};
  lc_error_destroy(lc_build_unit_compile(subject->unit, &request)); // the probe then fails to build
  return lc_prober_measure(prober, *probe, share);
}

struct lc_error *lc_bisect(struct lc_prober *prober, struct lc_pass_probe **found) {
  LC_SCRATCH(scratch);
  const struct lc_subject *subject = prober->subject;
  *found = NULL;
  if (!subject->unit || subject->unit->is_lto ||
      subject->build.producer.family != LC_COMPILER_CLANG ||
      lc_can_skip_any_pass(&subject->build, subject->variant->toolchain))
    return NULL;
  struct lines lines = passes_on_function(subject, &scratch);
  // The gap is open before the pass at `open`. Once there is a probe, it is closed at `closed`.
  size_t open = lines.count, closed = 0;
  struct lc_pass_probe *closing = NULL;
  double share_at_open = 0;
  for (size_t stride = 1; open > closed + 1; stride *= 2) {
    size_t at = closing || stride >= open ? (open + closed) / 2 : open - stride;
    struct lc_pass_probe *probe;
    double share;
    LC_TRY(stop_before(prober, &lines.items[at], &probe, &share));
    if (share >= closes_from) {
      closed = at;
      closing = probe;
    } else {
      open = at;
      share_at_open = share;
    }
  }
  if (closing && closing->removal->pass && share_at_open < stays_below)
    *found = closing;
  return NULL;
}
