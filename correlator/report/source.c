// The source lines to show beside a hot loop's instructions: its statement, and whatever else its
// instructions come from, such as inlined functions.
#include "base/text.h"
#include "image/debug.h"
#include "report/steps.h"

#include <string.h>

enum { MAX_STATEMENT_LINES = 120, MAX_LINES = 400 };

static const char *text_of(const struct lc_hot_loop *hot, uint64_t address, struct lc_position at,
                           struct lc_arena *arena) {
  const struct lc_module *module = hot->module->analysed;
  const struct lc_scope *scope = lc_debug_locate(lc_image_debug(module->image), address).scope;
  for (; scope; scope = scope->caller) {
    const char *text = lc_catalog_line_text(module->catalog, scope->unit, at, arena);
    if (text)
      return text;
  }
  // The plugin's data keeps the first line, even when the file is gone.
  struct lc_position own = hot->source_loop->at;
  return own.line == at.line && lc_text_equal(own.file, at.file) ? hot->source_loop->text : NULL;
}

// `address` is of an instruction whose unit names the file.
static void add_line(struct lc_hot_loop *hot, struct lc_position at, uint64_t address,
                     uint64_t samples, struct lc_arena *arena) {
  LC_EACH (line, hot->lines)
    if (line->at.line == at.line && lc_text_equal(line->at.file, at.file)) {
      line->samples += samples;
      return;
    }
  const char *text =
      at.file && at.line && hot->lines.count < MAX_LINES ? text_of(hot, address, at, arena) : NULL;
  if (text)
    LC_PUSH(arena, &hot->lines, {{at.file, at.line, 0}, text, samples});
}

static int compare_lines(const void *left, const void *right, void *own_file) {
  const struct lc_source_line *a = left, *b = right;
  int by_file = strcmp(a->at.file, b->at.file);
  if (!by_file)
    return lc_position_compare(a->at, b->at);
  int by_ownership = lc_text_equal(b->at.file, own_file) - lc_text_equal(a->at.file, own_file);
  return by_ownership ? by_ownership : by_file;
}

void lc_quote_source(struct lc_hot_loop *hot, struct lc_arena *arena) {
  const struct lc_source_loop_result *source_loop = hot->source_loop;
  if (!source_loop)
    return;
  struct lc_position at = {source_loop->at.file, source_loop->first_line, 0};
  for (size_t count = 0; at.line <= source_loop->last_line && count < MAX_STATEMENT_LINES;
       at.line++, count++)
    add_line(hot, at, hot->loops.items[0]->header, 0, arena);
  LC_EACH (loop, hot->loops)
    LC_EACH (insn, (*loop)->detail->listing)
      add_line(hot, insn->at, insn->address, insn->samples, arena);
  if (hot->lines.count)
    qsort_r(hot->lines.items, hot->lines.count, sizeof *hot->lines.items, compare_lines,
            (void *)at.file);
}
