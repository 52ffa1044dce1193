// A loop on a core that another hardware thread runs on too.
#pragma once

#include "cost/demands.h"

// The part of a core that one of its threads has. It shares all its tables with `cpu`.
struct lc_cpu lc_half_core_of(const struct lc_cpu *cpu);
// Its memory takes so many times as long. The bandwidth that threads share stays as it is, since
// they may be what keeps the memory busy.
struct lc_cpu lc_with_busy_memory(const struct lc_cpu *cpu, double stretch);
// `stretch` is how many times as long dispatch takes there.
struct lc_demands lc_demands_on_half_core(struct lc_model *model, const struct lc_cpu *half,
                                          const struct lc_source_cost *cost,
                                          const struct lc_demands *demands, double stretch,
                                          struct lc_arena *arena);
