// The dependency bound is the graph's maximum cycle ratio: over all its cycles, the most latency
// per iteration spanned. A modulo scheduler calls it RecMII. A sum with a 3-cycle add has a ratio
// of 3 / 1. If `a[i] = a[i - 2] * x` takes 8 cycles to forward and 3 to multiply, it has 11 / 2. A
// loop with both is bound to 5.5 cycles.
//
// Howard's policy iteration finds it. Each operation picks one of its edges, which leads it back to
// some cycle. It then switches to any edge that leads to a slower cycle, or along a longer path,
// until none does.
#include "model/recurrence.h"

#include "base/assert.h"

#include <math.h>

enum { MAX_ROUNDS = 64 };
static const double TOLERANCE = 1e-6;

struct choice {
  const struct lc_edge *edge; // NULL if no cycle feeds the operation
  double rate;                // cycles per iteration of the cycle that it leads to
  double length;              // of the path there, less `rate` for each iteration
  uint32_t visit;             // the last walk that came by
  uint32_t next;              // the operation before it on that walk
};

struct search {
  const struct lc_graph *graph;
  struct choice *choices;
  uint32_t walks;
  uint32_t critical; // an operation on the slowest cycle
};

static double length_by(const struct search *search, const struct lc_edge *edge) {
  const struct choice *from = &search->choices[edge->from];
  return from->length + edge->latency - from->rate * edge->distance;
}

static void measure_cycle(struct search *search, uint32_t start) {
  double latency = 0, distance = 0;
  uint32_t op = start;
  do {
    const struct lc_edge *edge = search->choices[op].edge;
    latency += edge->latency;
    distance += edge->distance;
    op = edge->from;
  } while (op != start);
  LC_ASSERT(distance > 0); // within one iteration, edges only go forwards
  struct choice *choice = &search->choices[start];
  choice->rate = latency / distance;
  if (search->critical == LC_NO_OP || choice->rate > search->choices[search->critical].rate)
    search->critical = start;
}

// Follows the choices from `op` to something already measured, then measures the way back.
static void measure_from(struct search *search, uint32_t op, uint32_t first_walk) {
  struct choice *choices = search->choices;
  uint32_t walk = ++search->walks, last = LC_NO_OP;
  for (; choices[op].edge && choices[op].visit < first_walk; op = choices[op].edge->from) {
    choices[op].visit = walk;
    choices[op].next = last;
    last = op;
  }
  if (choices[op].visit == walk)
    measure_cycle(search, op);
  for (; last != LC_NO_OP; last = choices[last].next)
    if (last != op) {
      choices[last].rate = choices[choices[last].edge->from].rate;
      choices[last].length = length_by(search, choices[last].edge);
    }
}

static void measure(struct search *search) {
  uint32_t first_walk = search->walks + 1;
  search->critical = LC_NO_OP;
  for (uint32_t op = 0; op < search->graph->ops.count; op++)
    measure_from(search, op, first_walk);
}

// An operation's gain is seen at once by those after it, so that it crosses a long trace in a
// round.
static bool improve(struct search *search) {
  bool improved = false;
  for (uint32_t op = 0; op < search->graph->ops.count; op++) {
    struct choice *choice = &search->choices[op];
    LC_EACH (edge, search->graph->ops.items[op].edges) {
      const struct choice *from = &search->choices[edge->from];
      double length = length_by(search, edge);
      if (from->edge &&
          (from->rate > choice->rate + TOLERANCE ||
           (from->rate > choice->rate - TOLERANCE && length > choice->length + TOLERANCE))) {
        *choice = (struct choice){.edge = edge, .rate = from->rate, .length = length};
        improved = true;
      }
    }
  }
  return improved;
}

// Gives a choice to each operation that a cycle feeds, and takes it from the rest.
static void choose_first(struct search *search) {
  const struct lc_graph *graph = search->graph;
  LC_EACH (op, graph->ops)
    search->choices[op - graph->ops.items].edge = op->edges.count ? op->edges.items : NULL;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t op = 0; op < graph->ops.count; op++) {
      const struct lc_edge **chosen = &search->choices[op].edge;
      const struct lc_graph_op *to = &graph->ops.items[op];
      while (*chosen && !search->choices[(*chosen)->from].edge) {
        *chosen = *chosen == &LC_LAST(to->edges) ? NULL : *chosen + 1;
        changed |= !*chosen;
      }
    }
  }
}

static void describe(const struct search *search, struct lc_timing *timing) {
  const struct lc_graph_op *ops = search->graph->ops.items;
  double slowest = -INFINITY;
  uint32_t op = search->critical;
  timing->chain_kind_insn = ops[op].insn;
  do {
    const struct lc_edge *edge = search->choices[op].edge;
    timing->insns[ops[op].insn].on_critical_chain = true;
    if (edge->kind > timing->chain_kind) {
      timing->chain_kind = edge->kind;
      timing->chain_kind_insn = ops[op].insn;
    }
    // An edge within an instruction passes nothing on.
    bool leaves_insn = edge->distance || ops[edge->from].insn != ops[op].insn;
    if (edge->latency > slowest || (edge->latency == slowest && leaves_insn)) {
      slowest = edge->latency;
      timing->chain_insn = ops[edge->from].insn;
      const struct lc_insn *insn = search->graph->trace->items[timing->chain_insn].insn;
      lc_reg result = insn->access.stores ? LC_REG_NONE : lc_regs_next(insn->writes, LC_REG_NONE);
      timing->chain_reg = leaves_insn ? edge->reg : result;
    }
    op = edge->from;
  } while (op != search->critical);
}

void lc_recurrence_find(const struct lc_graph *graph, struct lc_timing *timing) {
  struct search search = {.graph = graph,
                          .choices = LC_NEW(graph->arena, struct choice, graph->ops.count)};
  choose_first(&search);
  measure(&search);
  for (unsigned round = 0; round < MAX_ROUNDS && improve(&search); round++)
    measure(&search);
  if (search.critical == LC_NO_OP || search.choices[search.critical].rate <= 0)
    return;
  timing->bounds[LC_BOTTLENECK_DEPENDENCY] = search.choices[search.critical].rate;
  describe(&search, timing);
}
