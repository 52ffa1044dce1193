#include "analysis/cost.h"

#include "analysis/mix.h"
#include "base/text.h"
#include "cost/limit.h"
#include "cpu/demangle.h"

#include <math.h>

static void add_call(const struct lc_analyst *analyst, struct lc_cost *cost,
                     const struct lc_step *step, bool counts) {
  LC_EACH (known, cost->calls)
    if (lc_text_equal(known->symbol, step->callee)) {
      known->counts |= counts;
      return;
    }
  const char *symbol = lc_arena_strdup(analyst->results, step->callee);
  LC_PUSH(analyst->results, &cost->calls,
          {symbol, symbol ? lc_demangle(symbol, analyst->results) : NULL,
           lc_function_called(&analyst->cost->callees, step) != NULL, counts});
}

static void add_unmodelled(struct lc_cost *cost, const char *what, struct lc_arena *arena) {
  if (!lc_strings_contain(&cost->unmodelled, what))
    LC_PUSH(arena, &cost->unmodelled, lc_arena_strdup(arena, what));
}

static void add_path(const struct lc_analyst *analyst, struct lc_cost *cost,
                     const struct lc_timed_loop *timed, size_t path) {
  const struct lc_trace *trace = &timed->paths.items[path].trace;
  bool counts = lc_path_counts(timed, path);
  if (counts) {
    cost->least_cycles = fmin(cost->least_cycles, timed->timings[path].cycles);
    cost->most_cycles = fmax(cost->most_cycles, timed->timings[path].cycles);
  }
  for (size_t at = 0; at < trace->count; at++) {
    const struct lc_step *step = &trace->items[at];
    if (lc_step_calls(step))
      add_call(analyst, cost, step, counts && lc_insn_is_call(step->insn));
    else if (counts && timed->timings[path].steps[at].is_unknown)
      add_unmodelled(cost, step->insn->mnemonic, analyst->results);
  }
}

static const char *missing_extension(const struct lc_analyst *analyst, const struct lc_copy *copy) {
  LC_EACH (step, copy->body.trace) {
    const char *extension =
        step->insn->is_simd ? lc_insn_extension(analyst->cost->decoder, step->insn) : NULL;
    if (extension && !lc_cpu_has_extension(analyst->module->cpu, extension))
      return extension;
  }
  return NULL;
}

struct lc_cost lc_cost_loop(const struct lc_analyst *analyst, const struct lc_timed_loop *timed,
                            const struct lc_copy *copy) {
  const struct lc_module *module = analyst->module;
  struct lc_cost cost = {.cycles = NAN,
                         .least_cycles = NAN,
                         .most_cycles = NAN,
                         .path_count = timed->paths.count,
                         .paths_are_sample = timed->paths.is_sample};
  const char *extension = missing_extension(analyst, copy);
  if (extension) {
    lc_notes_add(module->notes,
                 "some loops have no cycles, as they use instructions that %s lacks; name another "
                 "--cpu for those",
                 module->cpu->name);
    add_unmodelled(&cost, extension, analyst->results);
    return cost;
  }
  cost.cycles = timed->cycles;
  cost.is_weighed = timed->is_weighed;
  cost.bottleneck = timed->timings[timed->typical].bottleneck;
  cost.limit = lc_limit_of(module->cpu, &timed->paths.items[timed->typical].trace,
                           &timed->timings[timed->typical], analyst->results);
  for (size_t path = 0; path < timed->paths.count; path++)
    add_path(analyst, &cost, timed, path);
  cost.mix = lc_mix_of(timed);
  return cost;
}
