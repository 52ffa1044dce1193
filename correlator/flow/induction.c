// A value's change is the derivative of its expression. A carried value is an induction variable if
// every back edge adds the same invariant amount to it.
#include "flow/induction.h"

enum { DEEPEST_EXPRESSION = 200, LARGEST_REMAINDER_MASK = 1023, DEEPEST_BOUND = 6 };

struct question {
  struct lc_dataflow *flow;
  struct lc_values *values;
  uint32_t loop;
  unsigned depth;
};

static const struct lc_change unknown = {.evolution = LC_EVOLUTION_UNKNOWN};
static const struct lc_change indirect = {.evolution = LC_EVOLUTION_INDIRECT};

static struct lc_change change_of(struct question *question, struct lc_value *value);

static struct lc_change stepping(struct lc_value *step) {
  return (struct lc_change){
      lc_value_is_constant(step) ? LC_EVOLUTION_CONSTANT : LC_EVOLUTION_VARIABLE, step};
}

static struct lc_change unchanged(const struct question *question) {
  return stepping(lc_value_constant(question->values, 0));
}

static bool is_inside(const struct question *question, uint32_t block) {
  return lc_cfg_loop_holds(question->flow->code->cfg, question->loop, block);
}

// For a function of the inputs that is not linear.
static struct lc_change change_of_inputs(struct question *question, const struct lc_value *value) {
  struct lc_change worst = unchanged(question);
  LC_EACH (term, value->terms) {
    struct lc_change change = change_of(question, term->value);
    if (change.evolution == LC_EVOLUTION_INDIRECT)
      return indirect;
    if (!lc_change_is_none(change))
      worst = unknown;
  }
  return worst;
}

static struct lc_change change_of_sum(struct question *question, const struct lc_value *sum) {
  struct lc_value *step = lc_value_constant(question->values, 0);
  LC_EACH (term, sum->terms) {
    struct lc_change change = change_of(question, term->value);
    if (!change.step)
      return change_of_inputs(question, sum);
    step = lc_value_add(question->values, step, term->scale, change.step);
  }
  return stepping(step);
}

static struct lc_change change_of_load(struct question *question, const struct lc_value *load) {
  struct lc_value *address = lc_value_input(load, 0);
  if (!lc_change_is_none(change_of(question, address)))
    return indirect;
  LC_EACH (block, address->stored_in)
    if (is_inside(question, *block))
      return unknown;
  return unchanged(question);
}

static struct lc_change change_of_carried(struct question *question, struct lc_value *carried) {
  struct lc_value *next = LC_LAST(carried->terms).value;
  for (size_t at = 1; at < carried->terms.count; at++)
    if (lc_value_input(carried, at) != next)
      return change_of_inputs(question, carried);
  struct lc_value *step = lc_value_add(question->values, next, -1, carried);
  struct lc_sum sum = lc_value_as_sum(step);
  LC_EACH (term, sum)
    if (term->value == carried) // it does not build on itself: it trails another value
      return change_of(question, next);
  struct lc_change change = change_of(question, step);
  return lc_change_is_none(change) ? stepping(step) : unknown;
}

static struct lc_change change_of_product(struct question *question, const struct lc_value *value) {
  for (size_t fixed = 0; fixed < 2; fixed++) {
    struct lc_change moving = change_of(question, lc_value_input(value, 1 - fixed));
    if (moving.step && lc_change_is_none(change_of(question, lc_value_input(value, fixed))))
      return stepping(lc_value_combine(question->values, LC_VALUE_PRODUCT, moving.step,
                                       lc_value_input(value, fixed)));
  }
  return change_of_inputs(question, value);
}

// Compilers add to an even number with `or`, and extend a number with a mask or two shifts.
static struct lc_change change_of_bits(struct question *question, const struct lc_value *value) {
  struct lc_change change = change_of(question, lc_value_input(value, 0));
  const struct lc_value *operand = lc_value_input(value, 1);
  if (change.evolution != LC_EVOLUTION_CONSTANT || !change.step->constant ||
      !lc_value_is_constant(operand))
    return change_of_inputs(question, value);
  int64_t step = change.step->constant;
  uint64_t low_zeros = (uint64_t)step & -(uint64_t)step, bits = (uint64_t)operand->constant;
  if (value->kind == LC_VALUE_SHIFTED)
    return low_zeros >> (bits & 63)
               ? stepping(lc_value_constant(question->values, step >> (bits & 63)))
               : unknown;
  bool keeps_step = value->kind == LC_VALUE_OR
                        ? bits < low_zeros
                        : ((bits | (low_zeros - 1)) & INT32_MAX) == INT32_MAX;
  return keeps_step ? change : unknown;
}

static struct lc_change derive(struct question *question, struct lc_value *value) {
  uint32_t header = question->flow->code->cfg->loops.items[question->loop].header;
  switch (value->kind) {
  case LC_VALUE_SUM:
    return change_of_sum(question, value);
  case LC_VALUE_GIVEN:
    return unchanged(question);
  case LC_VALUE_LOADED:
    return change_of_load(question, value);
  case LC_VALUE_PRODUCT:
    return change_of_product(question, value);
  case LC_VALUE_SHIFTED:
  case LC_VALUE_AND:
  case LC_VALUE_OR:
    return change_of_bits(question, value);
  case LC_VALUE_COMPARED:
    return change_of_inputs(question, value);
  default:
    break;
  }
  if (value->block != LC_NO_INDEX && !is_inside(question, value->block))
    return unchanged(question);
  if (value->kind == LC_VALUE_CARRIED && value->block == header)
    return change_of_carried(question, value);
  struct lc_change change = change_of_inputs(question, value);
  bool is_pure = value->kind == LC_VALUE_COMPUTED || value->kind == LC_VALUE_SELECTED;
  return is_pure || change.evolution == LC_EVOLUTION_INDIRECT ? change : unknown;
}

static struct lc_change change_of(struct question *question, struct lc_value *value) {
  if (value->change_loop == question->loop + 1)
    return value->change;
  if (question->depth == DEEPEST_EXPRESSION)
    return unknown;
  value->change_loop = question->loop + 1;
  value->change = unknown; // what a cycle through this value sees
  question->depth++;
  value->change = derive(question, value);
  question->depth--;
  return value->change;
}

struct lc_change lc_loop_change(struct lc_dataflow *flow, uint32_t loop, struct lc_value *value) {
  return change_of(&(struct question){flow, &flow->values, loop, 0}, value);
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

bool lc_loop_exits_at(const struct lc_cfg *cfg, uint32_t loop, uint32_t block) {
  const struct lc_block *from = &cfg->blocks.items[block];
  LC_EACH (to, from->successors)
    if (!lc_cfg_loop_holds(cfg, loop, *to) && !cfg->blocks.items[*to].is_landing_pad)
      return true;
  // A branch with one successor may be a conditional tail call.
  return from->control == LC_CONTROL_BRANCH && from->successors.count < 2;
}

// A bound on a value's size if masks make it small, else UINT64_MAX.
static uint64_t masked_bound(struct lc_value *value, unsigned depth) {
  if (value->kind == LC_VALUE_AND && lc_value_is_constant(lc_value_input(value, 1))) {
    uint64_t mask = (uint64_t)lc_value_input(value, 1)->constant;
    if (mask <= LARGEST_REMAINDER_MASK)
      return mask;
  }
  bool is_sum = value->kind == LC_VALUE_SUM;
  if (depth == DEEPEST_BOUND || (!is_sum && value->kind != LC_VALUE_JOINED))
    return UINT64_MAX;
  uint64_t bound = 0;
  LC_EACH (term, value->terms) {
    uint64_t part = masked_bound(term->value, depth + 1);
    if (part > UINT32_MAX || lc_magnitude(term->scale) > UINT16_MAX)
      return UINT64_MAX;
    bound = is_sum ? bound + part * lc_magnitude(term->scale) : LC_MAX(bound, part);
  }
  // At the top, the constant only says whether the counter steps before or after the test.
  return depth && lc_magnitude(value->constant) < UINT32_MAX ? bound + lc_magnitude(value->constant)
         : lc_magnitude(value->constant) <= LC_MAX(bound, 1) * 2 ? bound
                                                                 : UINT64_MAX;
}

// How often the test is reached, for a gap that starts at `span` and closes by `step`.
static uint64_t count_iterations(int64_t span, int64_t step, enum lc_condition stays) {
  if (span && (span < 0) == (step < 0))
    return 0;
  uint64_t distance = lc_magnitude(span), pace = lc_magnitude(step);
  switch (stays) {
  case LC_CONDITION_NOT_EQUAL:
  case LC_CONDITION_LESS:
  case LC_CONDITION_GREATER:
  case LC_CONDITION_BELOW:
  case LC_CONDITION_ABOVE:
    return (distance + pace - 1) / pace + 1;
  case LC_CONDITION_LESS_EQUAL:
  case LC_CONDITION_GREATER_EQUAL:
  case LC_CONDITION_BELOW_EQUAL:
    return distance / pace + 2;
  default: // includes the carry of an addition, which is no comparison of these sides
    return 0;
  }
}

static void measure(struct lc_dataflow *flow, uint32_t loop, struct lc_counter *counter) {
  const struct lc_cfg *cfg = flow->code->cfg;
  counter->span = lc_loop_first_value(flow, loop, counter->gap);
  if (!counter->step || cfg->loops.items[loop].is_irreducible)
    return;
  const struct lc_block *block = &cfg->blocks.items[counter->block];
  enum lc_condition jumps = lc_code_branch(flow->code, counter->block)->condition;
  bool stays_by_jumping = lc_cfg_loop_holds(cfg, loop, block->successors.items[0]);
  if (lc_value_is_constant(counter->span)) {
    counter->iterations = count_iterations(counter->span->constant, counter->step,
                                           stays_by_jumping ? jumps : lc_condition_negate(jumps));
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
        !lc_loop_exits_at(cfg, loop, *block))
      continue;
    struct lc_value *gap =
        lc_value_add(&flow->values, lc_value_input(test, 0), -1, lc_value_input(test, 1));
    struct lc_change change = lc_loop_change(flow, loop, gap);
    if (change.step && !lc_change_is_none(change))
      counter = (struct lc_counter){
          .block = *block,
          .gap = gap,
          .step = change.evolution == LC_EVOLUTION_CONSTANT ? change.step->constant : 0};
  }
  if (counter.gap)
    measure(flow, loop, &counter);
  return counter;
}
