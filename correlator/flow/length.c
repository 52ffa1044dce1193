// Interval arithmetic over the symbolic value of the length. Rounding down is read as taking a
// little off, so that a pointer cancels against its aligned self. GCC clears 120 bytes at p with
// `rep stosq` of a count that comes out so:
//
//   (p + 120 - ((p + 8) & -8)) >> 3  =  (112 + [0, 7]) >> 3  =  14
#include "flow/length.h"

#include "base/interval.h"
#include "base/libfunc.h"

#include <math.h>

enum { MAX_DEPTH = 6, MAX_JOINED = 4, MAX_LENGTH = 1 << 30 };

static const struct lc_interval anything = {-INFINITY, INFINITY};

static struct lc_interval range_of(struct lc_values *values, struct lc_value *value,
                                   unsigned depth);

static void add_scaled(struct lc_interval *sum, struct lc_interval term, double scale) {
  sum->low += scale * (scale > 0 ? term.low : term.high);
  sum->high += scale * (scale > 0 ? term.high : term.low);
}

// The constant that an AND has as one input, with the other in `masked`; 0 if there is none.
static int64_t mask_of(const struct lc_value *value, struct lc_value **masked) {
  for (size_t at = 0; value->kind == LC_VALUE_AND && at < 2; at++)
    if (lc_value_is_constant(lc_value_input(value, at))) {
      *masked = lc_value_input(value, 1 - at);
      return lc_value_input(value, at)->constant;
    }
  return 0;
}

static struct lc_interval range_of_sum(struct lc_values *values, struct lc_value *value,
                                       unsigned depth) {
  struct lc_interval range = {0};
  struct lc_sum sum = lc_value_as_sum(value);
  LC_EACH (term, sum) {
    struct lc_value *masked;
    int64_t mask = mask_of(term->value, &masked);
    if (mask >= 0)
      continue;
    value = lc_value_add(values, value, term->scale, lc_value_add(values, masked, -1, term->value));
    add_scaled(&range, (struct lc_interval){(double)mask + 1, 0}, (double)term->scale);
  }
  sum = lc_value_as_sum(value);
  add_scaled(&range, (struct lc_interval){1, 1}, (double)sum.constant);
  LC_EACH (term, sum)
    add_scaled(&range, range_of(values, term->value, depth + 1), (double)term->scale);
  return range;
}

static struct lc_interval range_of_choice(struct lc_values *values, const struct lc_value *value,
                                          size_t count, unsigned depth) {
  struct lc_interval range = {INFINITY, -INFINITY};
  for (size_t at = 0; at < count; at++) {
    struct lc_interval input = range_of(values, lc_value_input(value, at), depth + 1);
    range = (struct lc_interval){fmin(range.low, input.low), fmax(range.high, input.high)};
  }
  return range;
}

static struct lc_interval range_of_shift(struct lc_values *values, const struct lc_value *value,
                                         unsigned depth) {
  const struct lc_value *places = lc_value_input(value, 1);
  struct lc_interval range = range_of(values, lc_value_input(value, 0), depth + 1);
  if (!lc_value_is_constant(places) || range.low < 0)
    return anything;
  double divisor = exp2((double)(places->constant & 63));
  return (struct lc_interval){floor(range.low / divisor), floor(range.high / divisor)};
}

static struct lc_interval range_of(struct lc_values *values, struct lc_value *value,
                                   unsigned depth) {
  if (depth > MAX_DEPTH)
    return anything;
  struct lc_value *masked;
  int64_t mask = mask_of(value, &masked);
  if (mask > 0)
    return (struct lc_interval){0, (double)mask};
  if (mask < 0 || value->kind == LC_VALUE_SUM)
    return range_of_sum(values, value, depth);
  if (value->kind == LC_VALUE_SHIFTED)
    return range_of_shift(values, value, depth);
  if (value->kind == LC_VALUE_SELECTED)
    return range_of_choice(values, value, 2, depth);
  if (value->kind == LC_VALUE_JOINED && value->terms.count <= MAX_JOINED)
    return range_of_choice(values, value, value->terms.count, depth);
  return anything;
}

struct lc_length lc_length_of(struct lc_dataflow *flow, const struct lc_trace_insn *traced) {
  const struct lc_insn *insn = traced->insn;
  struct lc_value *count = flow->counts[lc_code_index(flow->code, insn)];
  struct lc_string_routine routine = lc_string_routine_of(traced->callee);
  if (!count || (!insn->repeat_count && !routine.takes_length))
    return (struct lc_length){0};
  struct lc_interval bytes = {0};
  add_scaled(&bytes, range_of(&flow->values, count, 0),
             insn->repeat_count ? insn->access.bytes : 1);
  if (!(bytes.high >= 0 && bytes.high <= MAX_LENGTH))
    return (struct lc_length){0};
  bool may_stop = insn->repeat_count ? !insn->access.stores : routine.may_stop;
  return (struct lc_length){may_stop ? 0 : (uint32_t)fmax(bytes.low, 0), (uint32_t)bytes.high};
}
