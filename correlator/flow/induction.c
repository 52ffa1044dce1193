// Scalar evolution over symbolic values. A carried value is an induction variable if every back
// edge adds the same invariant amount to it. The change of any other value follows from those of
// its operands, as a derivative does.
//
// With c = phi(0, c + 32), c steps by 32, and the address rsi + 4 * c by 128. If the loop goes on
// while c + 32 != 1024, the gap between the two sides starts at -992 and closes by 32. So the test
// is reached 992 / 32 + 1 = 32 times.
#include "flow/induction.h"

enum { MAX_EXPRESSION_DEPTH = 200, MAX_REMAINDER_MASK = 1023, MAX_BOUND_DEPTH = 6 };

struct query {
  struct lc_dataflow *flow;
  struct lc_values *values;
  uint32_t loop;
  unsigned depth;
};

static const struct lc_change unknown = {.evolution = LC_EVOLUTION_UNKNOWN};
static const struct lc_change indirect = {.evolution = LC_EVOLUTION_INDIRECT};

static struct lc_change change_of(struct query *query, struct lc_value *value);

static struct lc_change stepping(struct lc_value *step) {
  return (struct lc_change){
      lc_value_is_constant(step) ? LC_EVOLUTION_CONSTANT : LC_EVOLUTION_VARIABLE, step};
}

static struct lc_change unchanged(const struct query *query) {
  return stepping(lc_value_constant(query->values, 0));
}

static bool is_inside(const struct query *query, uint32_t block) {
  return lc_cfg_loop_holds(query->flow->code->cfg, query->loop, block);
}

// For a function of the inputs that is not linear.
static struct lc_change change_of_inputs(struct query *query, const struct lc_value *value) {
  struct lc_change worst = unchanged(query);
  LC_EACH (term, value->terms) {
    struct lc_change change = change_of(query, term->value);
    if (change.evolution == LC_EVOLUTION_INDIRECT)
      return indirect;
    if (!lc_change_is_none(change))
      worst = unknown;
  }
  return worst;
}

static struct lc_change change_of_sum(struct query *query, const struct lc_value *sum) {
  struct lc_value *step = lc_value_constant(query->values, 0);
  LC_EACH (term, sum->terms) {
    struct lc_change change = change_of(query, term->value);
    if (!change.step)
      return change_of_inputs(query, sum);
    step = lc_value_add(query->values, step, term->scale, change.step);
  }
  return stepping(step);
}

static struct lc_change change_of_load(struct query *query, const struct lc_value *load) {
  struct lc_value *address = lc_value_input(load, 0);
  if (!lc_change_is_none(change_of(query, address)))
    return indirect;
  LC_EACH (block, address->stored_in)
    if (is_inside(query, *block))
      return unknown;
  return unchanged(query);
}

static struct lc_change change_of_carried(struct query *query, struct lc_value *carried) {
  struct lc_value *next = LC_LAST(carried->terms).value;
  for (size_t at = 1; at < carried->terms.count; at++)
    if (lc_value_input(carried, at) != next)
      return change_of_inputs(query, carried);
  struct lc_value *step = lc_value_add(query->values, next, -1, carried);
  struct lc_sum sum = lc_value_as_sum(step);
  LC_EACH (term, sum)
    if (term->value == carried) // `next` does not depend on it, as after `previous = i`
      return change_of(query, next);
  struct lc_change change = change_of(query, step);
  return lc_change_is_none(change) ? stepping(step) : unknown;
}

static struct lc_change change_of_product(struct query *query, const struct lc_value *value) {
  for (size_t fixed = 0; fixed < 2; fixed++) {
    struct lc_change moving = change_of(query, lc_value_input(value, 1 - fixed));
    if (moving.step && lc_change_is_none(change_of(query, lc_value_input(value, fixed))))
      return stepping(lc_value_combine(query->values, LC_VALUE_PRODUCT, moving.step,
                                       lc_value_input(value, fixed)));
  }
  return change_of_inputs(query, value);
}

// Compilers add to an even number with `or`, and extend a number with a mask or two shifts.
static struct lc_change change_of_bits(struct query *query, const struct lc_value *value) {
  struct lc_change change = change_of(query, lc_value_input(value, 0));
  const struct lc_value *operand = lc_value_input(value, 1);
  if (change.evolution != LC_EVOLUTION_CONSTANT || !change.step->constant ||
      !lc_value_is_constant(operand))
    return change_of_inputs(query, value);
  int64_t step = change.step->constant;
  uint64_t lowest_bit = (uint64_t)step & -(uint64_t)step, bits = (uint64_t)operand->constant;
  if (value->kind == LC_VALUE_SHIFTED && lowest_bit >> (bits & 63))
    return stepping(lc_value_constant(query->values, step >> (bits & 63)));
  if (value->kind == LC_VALUE_OR && bits < lowest_bit)
    return change;
  if (value->kind == LC_VALUE_AND && ((bits | (lowest_bit - 1)) & INT32_MAX) == INT32_MAX)
    return change;
  return unknown;
}

static struct lc_change derive(struct query *query, struct lc_value *value) {
  uint32_t header = query->flow->code->cfg->loops.items[query->loop].header;
  switch (value->kind) {
  case LC_VALUE_SUM:
    return change_of_sum(query, value);
  case LC_VALUE_GIVEN:
    return unchanged(query);
  case LC_VALUE_LOADED:
    return change_of_load(query, value);
  case LC_VALUE_PRODUCT:
    return change_of_product(query, value);
  case LC_VALUE_SHIFTED:
  case LC_VALUE_AND:
  case LC_VALUE_OR:
    return change_of_bits(query, value);
  case LC_VALUE_COMPARED:
    return change_of_inputs(query, value);
  default:
    break;
  }
  if (value->block != LC_NO_INDEX && !is_inside(query, value->block))
    return unchanged(query);
  if (value->kind == LC_VALUE_CARRIED && value->block == header)
    return change_of_carried(query, value);
  struct lc_change change = change_of_inputs(query, value);
  bool is_pure = value->kind == LC_VALUE_COMPUTED || value->kind == LC_VALUE_SELECTED;
  return is_pure || change.evolution == LC_EVOLUTION_INDIRECT ? change : unknown;
}

static struct lc_change change_of(struct query *query, struct lc_value *value) {
  if (value->change_loop == query->loop + 1)
    return value->change;
  if (query->depth == MAX_EXPRESSION_DEPTH)
    return unknown;
  value->change_loop = query->loop + 1;
  value->change = unknown; // what a cycle through this value sees
  query->depth++;
  value->change = derive(query, value);
  query->depth--;
  return value->change;
}

struct lc_change lc_loop_change(struct lc_dataflow *flow, uint32_t loop, struct lc_value *value) {
  return change_of(&(struct query){flow, &flow->values, loop, 0}, value);
}

struct lc_value *lc_loop_first_value(struct lc_dataflow *flow, uint32_t loop,
                                     struct lc_value *value) {
  uint32_t header = flow->code->cfg->loops.items[loop].header;
  struct lc_sum sum = lc_value_as_sum(value);
  struct lc_value *first = lc_value_constant(&flow->values, sum.constant);
  LC_EACH (term, sum) {
    bool is_own = term->value->kind == LC_VALUE_CARRIED && term->value->block == header;
    first = lc_value_add(&flow->values, first, term->scale,
                         is_own ? lc_value_input(term->value, 0) : term->value);
  }
  return first;
}

// A bound on a value's size if masks make it small, else UINT64_MAX.
static uint64_t masked_bound(struct lc_value *value, unsigned depth) {
  if (value->kind == LC_VALUE_AND && lc_value_is_constant(lc_value_input(value, 1))) {
    uint64_t mask = (uint64_t)lc_value_input(value, 1)->constant;
    if (mask <= MAX_REMAINDER_MASK)
      return mask;
  }
  bool is_sum = value->kind == LC_VALUE_SUM;
  if (depth == MAX_BOUND_DEPTH || (!is_sum && value->kind != LC_VALUE_JOINED))
    return UINT64_MAX;
  uint64_t bound = 0;
  LC_EACH (term, value->terms) {
    uint64_t part = masked_bound(term->value, depth + 1);
    if (part > UINT32_MAX || lc_magnitude(term->scale) > UINT16_MAX)
      return UINT64_MAX;
    bound = is_sum ? bound + part * lc_magnitude(term->scale) : LC_MAX(bound, part);
  }
  if (depth && lc_magnitude(value->constant) < UINT32_MAX)
    return bound + lc_magnitude(value->constant);
  // At the top, a small constant only says whether the counter steps before or after the test.
  return lc_magnitude(value->constant) <= LC_MAX(bound, 1) * 2 ? bound : UINT64_MAX;
}

// How often the test is reached, for a gap that starts at `span` and closes by `step`.
static uint64_t count_iterations(int64_t span, int64_t step, enum lc_condition stays) {
  if (span && (span < 0) == (step < 0))
    return 0;
  uint64_t distance = lc_magnitude(span), stride = lc_magnitude(step);
  // "Above or equal" is also how a branch tests the carry of an addition, which compares no sides.
  if (stays < LC_CONDITION_NOT_EQUAL || stays == LC_CONDITION_ABOVE_EQUAL)
    return 0;
  if (stays == LC_CONDITION_LESS_EQUAL || stays == LC_CONDITION_GREATER_EQUAL ||
      stays == LC_CONDITION_BELOW_EQUAL)
    return distance / stride + 2;
  return (distance + stride - 1) / stride + 1;
}

// The span is a constant, plus at most one choice among constants.
static uint64_t shortest_entry(const struct lc_counter *counter, enum lc_condition stays) {
  struct lc_sum span = lc_value_as_sum(counter->span);
  if (!span.count)
    return count_iterations(span.constant, counter->step, stays);
  if (span.count > 1 || span.items[0].value->kind != LC_VALUE_JOINED)
    return 0;
  uint64_t shortest = UINT64_MAX;
  LC_EACH (choice, span.items[0].value->terms) {
    if (!lc_value_is_constant(choice->value))
      return 0;
    uint64_t start =
        (uint64_t)span.constant + (uint64_t)span.items[0].scale * (uint64_t)choice->value->constant;
    shortest = LC_MIN(shortest, count_iterations((int64_t)start, counter->step, stays));
  }
  return shortest;
}

static void find_trip_count(struct lc_dataflow *flow, uint32_t loop, struct lc_counter *counter) {
  const struct lc_cfg *cfg = flow->code->cfg;
  counter->span = lc_loop_first_value(flow, loop, counter->gap);
  if (!counter->step || cfg->loops.items[loop].is_irreducible)
    return;
  const struct lc_block *block = &cfg->blocks.items[counter->block];
  enum lc_condition jumps = lc_code_branch(flow->code, counter->block)->condition;
  bool stays_by_jumping = lc_cfg_loop_holds(cfg, loop, block->successors.items[0]);
  counter->shortest_entry =
      shortest_entry(counter, stays_by_jumping ? jumps : lc_condition_negate(jumps));
  if (lc_value_is_constant(counter->span)) {
    counter->iterations = counter->shortest_entry;
    return;
  }
  uint64_t bound = masked_bound(counter->span, 0);
  if (bound != UINT64_MAX)
    counter->max_iterations =
        (bound + lc_magnitude(counter->step) - 1) / lc_magnitude(counter->step);
}

// Of several counted exits, the last in the body is the loop's own; the others leave early.
struct lc_counter lc_loop_counter(struct lc_dataflow *flow, uint32_t loop) {
  const struct lc_cfg *cfg = flow->code->cfg;
  struct lc_counter counter = {.block = LC_NO_INDEX};
  LC_EACH (block, cfg->loops.items[loop].blocks) {
    const struct lc_value *test = flow->tests[*block];
    if (cfg->blocks.items[*block].loop != loop || !test || test->kind != LC_VALUE_COMPARED ||
        !lc_cfg_exits_at(cfg, loop, *block))
      continue;
    struct lc_value *gap =
        lc_value_add(&flow->values, lc_value_input(test, 0), -1, lc_value_input(test, 1));
    struct lc_change change = lc_loop_change(flow, loop, gap);
    if (change.step && !lc_change_is_none(change))
      counter = (struct lc_counter){*block, gap, .step = lc_change_constant(change)};
  }
  if (counter.gap)
    find_trip_count(flow, loop, &counter);
  return counter;
}
