#include "render/cpus_output.h"

#include "base/text.h"
#include "render/format/table.h"

static void add_model_row(struct lc_table *table, const struct lc_cpu *cpu, const char *host) {
  const char *peak = cpu->peak_flop > 0 ? lc_arena_printf(table->arena, "%g", cpu->peak_flop) : "?";
  lc_table_add(table, lc_text_equal(cpu->name, host) ? LC_STRONG : LC_PLAIN,
               "%s|%s|%s|%s|%u|%s|%s%s", cpu->name, cpu->title, cpu->model ? cpu->model : "LLVM's",
               lc_arch_name(cpu->arch), cpu->vector_bits, peak, cpu->checked ? "yes: " : "no",
               cpu->checked ? cpu->checked : "");
}

void lc_print_cpus(const struct lc_terminal *terminal, const struct lc_cpu_list *list) {
  LC_SCRATCH(scratch);
  struct lc_table table = {.arena = &scratch, .alignment = "llllrrl"};
  lc_table_add(&table, LC_FAINT,
               "name|CPU|model|architecture|vector bits|FLOP/cycle|checked against hardware");
  LC_EACH (cpu, list->models)
    add_model_row(&table, *cpu, list->host);
  lc_table_print(&table, terminal);

  for (size_t arch = 0; arch < LC_COUNT_OF(list->others); arch++) {
    if (!list->others[arch].count)
      continue;
    lc_terminal_end_line(terminal);
    lc_terminal_line(
        terminal, LC_PLAIN,
        "Other %s CPUs use LLVM's tables alone, which are not checked:", lc_arch_name(arch));
    lc_terminal_paragraph(terminal, "  ", lc_strings_join(&scratch, &list->others[arch], " "));
  }
  if (list->host) {
    lc_terminal_end_line(terminal);
    lc_terminal_line(terminal, LC_PLAIN, "This host is %s.", list->host);
  }
}

static json_t *json_model(const struct lc_cpu *cpu) {

  json_t *l1 = cpu->l1.bytes ? json_pack("{si si si}", "bytes", cpu->l1.bytes, "ways", cpu->l1.ways,
                                         "line_bytes", cpu->l1.line_bytes)
                             : json_null();
  return json_pack("{so so so ss sb sb so si si so so so so}", "name", lc_json_text(cpu->name),
                   "title", lc_json_text(cpu->title), "model", lc_json_text(cpu->model),
                   "architecture", lc_arch_name(cpu->arch), "model_file", cpu->has_model_file,
                   "checked", cpu->checked != NULL, "checked_by", lc_json_text(cpu->checked),
                   "vector_bits", cpu->vector_bits, "dispatch_width", cpu->machine.dispatch_width,
                   "peak_flop", cpu->peak_flop > 0 ? lc_json_number(cpu->peak_flop) : json_null(),
                   "branch_miss_penalty", lc_json_number(cpu->branch_miss_penalty), "l1", l1,
                   "ports", lc_json_strings(&cpu->port_names));
}

json_t *lc_json_cpus(const struct lc_cpu_list *list) {
  json_t *cpus = json_array();
  LC_EACH (cpu, list->models)
    lc_json_push(cpus, json_model(*cpu));
  for (size_t arch = 0; arch < LC_COUNT_OF(list->others); arch++)
    LC_EACH (name, list->others[arch])
      lc_json_push(cpus, json_pack("{ss ss sb sb}", "name", *name, "architecture",
                                   lc_arch_name(arch), "model_file", false, "checked", false));
  return json_pack("{so so}", "host", lc_json_text(list->host), "cpus", cpus);
}
