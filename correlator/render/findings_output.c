#include "render/findings_output.h"

void lc_print_findings(const struct lc_page *page, const struct lc_loop_results *loops,
                       bool verbose) {
  (void)verbose;
  LC_EACH (loop, *loops)
    LC_EACH (finding, (*loop)->detail->findings)
      lc_page_line(page, LC_PLAIN, "  %.1fx  %s   %s", finding->gain, finding->action,
                   finding->reason);
}

json_t *lc_json_findings(const struct lc_findings *findings) {
  json_t *array = json_array();
  LC_EACH (finding, *findings)
    json_array_append_new(array, json_pack("{ss so so so}", "kind", finding->kind, "gain",
                                           lc_json_number(finding->gain), "reason",
                                           lc_json_text(finding->reason), "action",
                                           lc_json_text(finding->action)));
  return array;
}
