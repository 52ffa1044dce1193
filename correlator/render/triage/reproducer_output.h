// A triage's reproducer in text, JSON and Markdown. There must be one.
#pragma once

#include "render/format/json.h"
#include "triage/result.h"

// "out/step.ll, 41 lines; the report is out/report.md"
const char *lc_wording_reproducer(const struct lc_triage *triage, struct lc_arena *arena);
json_t *lc_json_reproducer(const struct lc_reproducer *reproducer);
void lc_print_reproducer_markdown(FILE *file, const struct lc_triage *triage);
