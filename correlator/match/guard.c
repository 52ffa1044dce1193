// A test is known by what it is computed from. One that reads a stream's stride checks that stride;
// one that orders addresses checks for aliasing; one that reads only what the trip count is made of
// checks that count, or with a huge constant, that it does not overflow.
#include "match/guard.h"

enum { LARGEST_COUNT_LIMIT = 1 << 16, SMALLEST_OVERFLOW_SHIFT = 16 };

size_t lc_copy_variable_streams(const struct lc_copy *copy) {
  size_t count = 0;
  LC_EACH (stream, copy->body.streams)
    count += stream->change.motion == LC_MOTION_VARIABLE;
  return count;
}

struct lc_guard_context lc_guard_context_of(struct lc_dataflow *flow, const struct lc_copy *better,
                                            const struct lc_copy *other, struct lc_arena *arena) {
  struct lc_guard_context context = {
      .flow = flow,
      .strides_differ = lc_copy_variable_streams(better) < lc_copy_variable_streams(other),
      .is_wider = better->shape.is_packed && !other->shape.is_packed};
  if (better->body.counter.span)
    lc_value_slice(better->body.counter.span, &context.count, arena);
  LC_EACH (stream, other->body.streams)
    if (stream->change.motion == LC_MOTION_VARIABLE)
      lc_value_slice(stream->change.step, &context.strides, arena);
  // A load that was hoisted out of the better copy is a stream of the other alone.
  const struct lc_copy *copies[] = {better, other};
  for (size_t at = 0; at < LC_COUNT_OF(copies); at++)
    LC_EACH (stream, copies[at]->body.streams)
      if (!stream->on_stack && stream->change.step &&
          context.pointers.count < LARGEST_COUNT_LIMIT / 32)
        lc_value_slice(stream->start, &context.pointers, arena);
  return context;
}

struct reading {
  size_t roots, of_count, of_strides, of_pointers; // pointers that the count does not use
  bool has_huge_constant;
};

static bool is_huge(const struct lc_value *value) {
  if (value->kind == LC_VALUE_SHIFTED && lc_value_is_constant(lc_value_input(value, 1)))
    return lc_value_input(value, 1)->constant >= SMALLEST_OVERFLOW_SHIFT;
  if (value->kind != LC_VALUE_COMPARED)
    return false;
  int64_t limit = lc_value_as_sum(lc_value_input(value, 1)).constant;
  int64_t bias = lc_value_as_sum(lc_value_input(value, 0)).constant;
  return lc_magnitude(limit) > LARGEST_COUNT_LIMIT || lc_magnitude(bias) > LARGEST_COUNT_LIMIT;
}

static struct reading read_test(const struct lc_guard_context *context, struct lc_value *test) {
  LC_SCRATCH(scratch);
  struct lc_value_set slice = {0};
  struct reading reading = {.has_huge_constant = is_huge(test)};
  // What both sides have in common cancels, as the array does in `a + i < a + n`.
  if (test->kind == LC_VALUE_COMPARED)
    test =
        lc_value_add(&context->flow->values, lc_value_input(test, 0), -1, lc_value_input(test, 1));
  lc_value_slice(test, &slice, &scratch);
  LC_EACH (value, slice) {
    bool is_counted = lc_value_set_has(&context->count, *value);
    reading.has_huge_constant |= !is_counted && is_huge(*value);
    if (!lc_value_is_root(*value))
      continue;
    reading.roots++;
    reading.of_count += is_counted;
    reading.of_strides += !is_counted && lc_value_set_has(&context->strides, *value);
    reading.of_pointers += !is_counted && lc_value_set_has(&context->pointers, *value);
  }
  return reading;
}

// A comparison with a constant, of something that is not itself made of comparisons.
static bool is_plain_equality(const struct lc_insn *branch, struct lc_value *test) {
  if ((branch->condition & ~1U) != LC_CONDITION_EQUAL || test->kind != LC_VALUE_COMPARED)
    return false;
  struct lc_sum sum = lc_value_as_sum(lc_value_input(test, 0));
  LC_EACH (term, sum)
    if (!lc_value_is_root(term->value))
      return false;
  return true;
}

static bool is_signed_order(const struct lc_insn *branch) {
  return branch->condition >= LC_CONDITION_LESS && branch->condition <= LC_CONDITION_LESS_EQUAL;
}

enum lc_check_kind lc_guard_classify(const struct lc_guard_context *context, uint32_t block) {
  struct lc_value *test = context->flow->tests[block];
  if (!test)
    return LC_CHECK_OTHER;
  const struct lc_insn *branch = lc_code_branch(context->flow->code, block);
  struct reading reading = read_test(context, test);
  bool is_equality = is_plain_equality(branch, test);
  if (context->strides_differ &&
      (reading.of_strides || (is_equality && lc_value_is(lc_value_input(test, 1), 1) &&
                              lc_value_set_has(&context->strides, lc_value_input(test, 0)))))
    return LC_CHECK_STRIDE;
  // Addresses are ordered without sign; a signed test of one value is the source's own condition.
  bool orders_addresses = !is_equality && (!is_signed_order(branch) || reading.of_pointers > 1);
  if (reading.of_pointers && orders_addresses &&
      (reading.of_pointers > 1 || context->is_wider || reading.has_huge_constant))
    return LC_CHECK_ALIAS;
  if (reading.of_count == 0 || reading.of_count + reading.of_pointers < reading.roots)
    return LC_CHECK_OTHER;
  return reading.has_huge_constant ? LC_CHECK_OVERFLOW : LC_CHECK_COUNT;
}
