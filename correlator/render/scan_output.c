// A table of loops under each file's name, nested loops indented; the JSON adds their accesses.
#include "render/scan_output.h"

#include "base/text.h"
#include "render/format/json.h"
#include "render/format/table.h"

#include "render/format/english.h"

#include <inttypes.h>

static const char *const statement_names[] = {"for", "while", "do", "range-for"};
static const char *const stride_names[] = {"unknown", "constant", "variable", "indirect"};

static unsigned depth_of(const struct lc_source_loop *loop) {
  unsigned depth = 0;
  for (; loop; loop = loop->parent)
    depth++;
  return depth;
}

static const char *constant_text(struct lc_constant constant, struct lc_arena *arena) {
  return constant.known ? lc_arena_printf(arena, "%" PRId64, constant.value) : "-";
}

static void add_row(struct lc_table *table, const struct lc_source_loop *loop) {
  struct lc_strings pragmas = {0};
  LC_EACH (pragma, loop->pragmas)
    LC_PUSH(table->arena, &pragmas, pragma->text);
  lc_table_add(table, LC_PLAIN, "%u:%u|%*s%s|%s|%s|%s|%s|%s", loop->at.line, loop->at.column,
               2 * ((int)depth_of(loop) - 1), "", statement_names[loop->statement], loop->function,
               loop->counter ? loop->counter : "-", constant_text(loop->step, table->arena),
               constant_text(loop->trip_count, table->arena),
               lc_strings_join(table->arena, &pragmas, "; "));
}

void lc_print_scan(const struct lc_terminal *terminal, const struct lc_source_unit *loops) {
  LC_SCRATCH(scratch);
  struct lc_table table = {.arena = &scratch, .alignment = "llllrrl", .indent = 2};
  const char *file = NULL;
  LC_EACH (loop, loops->loops) {
    if (!lc_text_equal(file, loop->at.file)) {
      lc_table_caption(&table, LC_STRONG, file = loop->at.file);
      lc_table_add(&table, LC_FAINT, "line|loop|function|counter|step|trips|pragmas");
    }
    add_row(&table, loop);
  }
  lc_table_print(&table, terminal);
  lc_terminal_line(terminal, LC_PLAIN, "%zu loop%s", loops->loops.count,
                   lc_plural(loops->loops.count));
}

static json_t *json_constant(struct lc_constant constant) {
  return constant.known ? json_integer(constant.value) : json_null();
}

static json_t *json_access(const void *item) {
  const struct lc_source_access *access = item;
  struct lc_constant bytes = {access->stride == LC_SOURCE_STRIDE_CONSTANT, access->stride_bytes};
  return json_pack("{so si si sb sb so ss so}", "array", lc_json_text(access->array), "line",
                   access->at.line, "column", access->at.column, "store", access->is_store,
                   "conditional", access->is_conditional, "element_bytes",
                   lc_json_count(access->element_bytes), "stride", stride_names[access->stride],
                   "stride_bytes", json_constant(bytes));
}

static json_t *json_pragma(const void *item) {
  const struct lc_pragma *pragma = item;
  return json_pack("{so si}", "text", lc_json_text(pragma->text), "line", pragma->line);
}

static json_t *json_loop(const void *item) {
  const struct lc_source_loop *loop = item;
  return json_pack("{so so ss so si so so so so so so sb so so}", "source",
                   lc_json_position(loop->at), "end", lc_json_position(loop->end), "statement",
                   statement_names[loop->statement], "function", lc_json_text(loop->function),
                   "depth", depth_of(loop), "parent",
                   loop->parent ? lc_json_position(loop->parent->at) : json_null(), "counter",
                   lc_json_text(loop->counter), "step", json_constant(loop->step), "first",
                   json_constant(loop->first), "limit", json_constant(loop->limit), "trip_count",
                   json_constant(loop->trip_count), "early_exit", loop->has_early_exit, "pragmas",
                   LC_JSON_ARRAY(loop->pragmas, json_pragma), "accesses",
                   LC_JSON_ARRAY(loop->accesses, json_access));
}

void lc_json_print_scan(FILE *file, const struct lc_source_unit *loops) {
  lc_json_print(file, json_pack("{so}", "source_loops", LC_JSON_ARRAY(loops->loops, json_loop)));
}
