// The text of `explain`: for each instance the answer, then the evidence.
#pragma once

#include "analysis/result.h"
#include "render/format/terminal.h"

void lc_print_explanation(const struct lc_terminal *terminal, const struct lc_result *result,
                          bool verbose);
// One instance with its loops; or, if `source_loop` is NULL, one binary loop that has no source.
void lc_print_instance(const struct lc_terminal *terminal, const struct lc_module *module,
                       const struct lc_source_loop_result *source_loop,
                       const struct lc_loop_results *loops, bool verbose);

// decisions_text.c: what the compiler did, and what became of the pragmas.
void lc_print_decisions(const struct lc_terminal *terminal,
                        const struct lc_source_loop_result *source_loop, bool verbose);
// detail_text.c: what --verbose adds for one binary loop.
void lc_print_detail(const struct lc_terminal *terminal, const struct lc_cpu *cpu,
                     const struct lc_loop_result *loop, bool with_assembly);
