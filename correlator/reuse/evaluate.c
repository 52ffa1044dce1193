// An interpreter of symbolic values. What the function was given or has loaded gets a stand-in: a
// hash if it is added to an address as it stands, and so is a pointer, and otherwise one common
// size. A carried value is extrapolated from its first step.
//
// With a size of 1000, a + 8 * (n * (i + 1) + j) has the strides 8 and 8000, and lies one row after
// a + 8 * (n * i + j). Symbolic subtraction would show that only if products were multiplied out.
#include "reuse/evaluate.h"

#include "flow/induction.h"

#include <math.h>

enum { MAX_STEPS = 4000 };
enum role { POINTER, SIZE };

// Pointers in a table are this many times as far apart as their slots. It is odd, so that the rows
// seem to use all the sets of a cache.
static const uint64_t row_spacing = 131101;

struct context {
  struct lc_evaluator evaluator; // with a size of 0, each size gets a hash of its own
  const struct lc_iteration *at;
  enum role role;
  unsigned *steps;
};

static uint64_t evaluate(struct context context, struct lc_value *value);

static struct context as(struct context context, enum role role) {
  context.role = role;
  return context;
}

static struct context within(struct context context, const struct lc_iteration *at) {
  context.at = at;
  return context;
}

// Fibonacci hashing, to an aligned address that leaves room to multiply it by an index.
static uint64_t hash_of(uint64_t key) {
  return (key + 1) * UINT64_C(0x9E3779B97F4A7C15) >> 28 << 6;
}

static uint64_t stand_in(struct context context, uint64_t key) {
  return context.role == SIZE && context.evaluator.size ? context.evaluator.size
                                                        : hash_of(key + context.evaluator.seed);
}

static bool is_invariant(struct context context, struct lc_value *value) {
  return lc_change_is_none(
      lc_loop_change(context.evaluator.flow, context.evaluator.outermost, value));
}

// A table that the nest walks is taken to hold the pointers to rows, or the offsets of rows.
static uint64_t evaluate_load(struct context context, const struct lc_value *load) {
  uint64_t address = evaluate(as(context, POINTER), lc_value_input(load, 0));
  if (is_invariant(context, lc_value_input(load, 0)))
    return stand_in(context, address);
  if (context.role == POINTER)
    return address * row_spacing;
  return address / sizeof(int) * stand_in(context, 0);
}

// How often an exit's test is reached before its two sides meet; 0 if they do not close in evenly.
static double count_by_test(struct context context, uint32_t loop, const struct lc_value *test) {
  double gaps[3];
  for (size_t at = 0; at < LC_COUNT_OF(gaps); at++) {
    struct lc_iteration iteration = {loop, (int64_t)at, context.at};
    struct context inside = as(within(context, &iteration), SIZE);
    gaps[at] = (double)(int64_t)(evaluate(inside, lc_value_input(test, 0)) -
                                 evaluate(inside, lc_value_input(test, 1)));
  }
  double count = 1 + gaps[0] / (gaps[0] - gaps[1]);
  bool is_even = gaps[0] - gaps[1] == gaps[1] - gaps[2];
  return is_even && count >= 1 && count < (double)UINT32_MAX ? count : 0;
}

// GCC often starts an entry from where the last one ended, which scalar evolution does not follow.
static double count_iterations(struct context context, uint32_t loop) {
  const struct lc_dataflow *flow = context.evaluator.flow;
  const struct lc_cfg *cfg = flow->code->cfg;
  double count = 0;
  LC_EACH (block, cfg->loops.items[loop].blocks) {
    const struct lc_value *test = flow->tests[*block];
    if (test && test->kind == LC_VALUE_COMPARED && cfg->blocks.items[*block].loop == loop &&
        lc_cfg_exits_at(cfg, loop, *block))
      count = fmax(count, count_by_test(context, loop, test));
  }
  return count;
}

static struct lc_iteration iteration_of(struct context context, uint32_t loop) {
  for (const struct lc_iteration *at = context.at; at; at = at->outer)
    if (at->loop == loop)
      return *at;
  double count = count_iterations(context, loop);
  uint64_t last = count > 0 ? (uint64_t)count - 1 : stand_in(as(context, SIZE), loop);
  return (struct lc_iteration){loop, (int64_t)last, context.at};
}

static bool are_swapped(const struct lc_value *carried, const struct lc_value *next) {
  return next->kind == LC_VALUE_CARRIED && next->block == carried->block &&
         LC_LAST(next->terms).value == carried;
}

static uint64_t evaluate_carried(struct context context, const struct lc_value *carried) {
  const struct lc_cfg *cfg = context.evaluator.flow->code->cfg;
  if (!lc_cfg_loop_holds(cfg, context.evaluator.outermost, carried->block))
    return stand_in(context, carried->id);
  struct lc_iteration now = iteration_of(context, cfg->blocks.items[carried->block].loop);
  uint64_t first = evaluate(within(context, now.outer), lc_value_input(carried, 0));
  struct lc_value *next = LC_LAST(carried->terms).value;
  // Two pointers that trade places in each iteration go nowhere.
  if (!now.index || are_swapped(carried, next))
    return first;
  struct lc_iteration start = {now.loop, 0, now.outer};
  return first + (uint64_t)now.index * (evaluate(within(context, &start), next) - first);
}

// Of the ways into a block, one that ran a loop has come furthest.
static uint64_t evaluate_joined(struct context context, const struct lc_value *joined) {
  int64_t largest = INT64_MIN;
  LC_EACH (term, joined->terms) {
    int64_t number = (int64_t)evaluate(context, term->value);
    largest = LC_MAX(largest, number);
  }
  return (uint64_t)largest;
}

// In a bound, a choice is max(n, 1) or min(start + tile, n).
static uint64_t evaluate_selected(struct context context, const struct lc_value *selected) {
  int64_t a = (int64_t)evaluate(context, lc_value_input(selected, 0));
  int64_t b = (int64_t)evaluate(context, lc_value_input(selected, 1));
  return (uint64_t)(LC_MIN(a, b) <= 2 ? LC_MAX(a, b) : LC_MIN(a, b));
}

static uint64_t evaluate_binary(struct context context, const struct lc_value *value) {
  uint64_t b = evaluate(as(context, SIZE), lc_value_input(value, 1));
  // A mask may round a pointer down.
  if (value->kind == LC_VALUE_PRODUCT)
    context.role = SIZE;
  uint64_t a = evaluate(context, lc_value_input(value, 0));
  switch (value->kind) {
  case LC_VALUE_PRODUCT:
    return a * b;
  case LC_VALUE_SHIFTED:
    return (uint64_t)((int64_t)a >> (b & 63));
  case LC_VALUE_AND:
    return a & b;
  default:
    return a | b;
  }
}

static uint64_t evaluate_sum(struct context context, const struct lc_value *sum) {
  uint64_t total = (uint64_t)sum->constant;
  LC_EACH (term, sum->terms) {
    enum role role = lc_magnitude(term->scale) == 1 ? context.role : SIZE;
    total += (uint64_t)term->scale * evaluate(as(context, role), term->value);
  }
  return total;
}

// Nothing is known of it but whether it changes.
static uint64_t evaluate_opaque(struct context context, struct lc_value *value) {
  if (is_invariant(context, value))
    return stand_in(context, value->id);
  uint64_t key = value->id;
  LC_EACH (term, value->terms)
    key = hash_of(key) + evaluate(as(context, POINTER), term->value);
  return hash_of(key);
}

static uint64_t evaluate(struct context context, struct lc_value *value) {
  if (++*context.steps > MAX_STEPS)
    return hash_of(value->id);
  switch (value->kind) {
  case LC_VALUE_SUM:
    return evaluate_sum(context, value);
  case LC_VALUE_LOADED:
    return evaluate_load(context, value);
  case LC_VALUE_CARRIED:
    return evaluate_carried(context, value);
  case LC_VALUE_JOINED:
    return evaluate_joined(context, value);
  case LC_VALUE_SELECTED:
    return evaluate_selected(context, value);
  case LC_VALUE_PRODUCT:
  case LC_VALUE_SHIFTED:
  case LC_VALUE_AND:
  case LC_VALUE_OR:
    return evaluate_binary(context, value);
  default:
    return evaluate_opaque(context, value);
  }
}

uint64_t lc_evaluate_address(const struct lc_evaluator *evaluator, struct lc_value *address,
                             const struct lc_iteration *at) {
  return evaluate((struct context){*evaluator, at, POINTER, &(unsigned){0}}, address);
}

// A count is in the code if no stand-in changes it. One that is masked to a few bits, as a tail's
// is, may stay by chance for a few of them.
struct lc_evaluated_count lc_evaluate_iterations(const struct lc_evaluator *evaluator,
                                                 uint32_t loop, const struct lc_iteration *around) {
  enum { TRIALS = 8 };
  double count = count_iterations((struct context){*evaluator, around, SIZE, &(unsigned){0}}, loop);
  bool is_exact = count > 0;
  for (uint64_t trial = 0; is_exact && trial < TRIALS; trial++) {
    struct context hashed = {*evaluator, around, SIZE, &(unsigned){0}};
    hashed.evaluator.size = 0;
    hashed.evaluator.seed = trial * UINT32_MAX;
    is_exact = count == count_iterations(hashed, loop);
  }
  return (struct lc_evaluated_count){count, is_exact};
}
