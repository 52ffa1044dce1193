// What limits a trace, in words: "loads", "dependency: vaddsd on xmm0".
#pragma once

#include "model/model.h"

const char *lc_limit_of(const struct lc_cpu *cpu, const struct lc_trace *trace,
                        const struct lc_timing *timing, struct lc_arena *arena);
