// A branch may test several comparisons at once. Each is classified by what it compares: a stride,
// the distance between two streams, or what the trip count is made of. The branch gets the last of
// their kinds in enum lc_check_kind. Before `a[i] = b[i] * 2.5f`, clang tests
//
//   n >= 32 && a - b > 127
//
// with one branch. The trip count comes from n, so the first comparison is a count check. Streams
// start at a and b, so the second is an alias check, and so is the branch.
#include "match/guard.h"

// A test of the trip count against more than this, or of its bits from here up, is for overflow.
enum { MAX_COUNT_LIMIT = 1 << 16, MIN_OVERFLOW_SHIFT = 16 };
// A smaller constant in an address is an offset.
enum { MIN_GLOBAL_ADDRESS = 4096 };
// These bound the work on huge loops.
enum { MAX_STREAMS = 32, MAX_ORIGINS = 32, MAX_TEST_PARTS = 512 };

// The values that an address is a sum of, each once and with a scale of 1 or -1.
struct origins {
  struct lc_term items[MAX_ORIGINS];
  size_t count;
  int64_t constant;
  unsigned budget;
};

// How many of a value's first inputs it may be equal to.
static size_t alternatives_of(const struct lc_value *value) {
  if (value->kind == LC_VALUE_CARRIED)
    return 1;
  if (value->kind == LC_VALUE_SELECTED)
    return 2;
  return value->kind == LC_VALUE_JOINED ? value->terms.count : 0;
}

// An outer loop's pointer, or one that came by several paths, stands for where it came from too.
static void add_origins(struct origins *origins, struct lc_value *value, int64_t sign) {
  struct lc_sum sum = lc_value_as_sum(value);
  origins->constant =
      (int64_t)((uint64_t)origins->constant + (uint64_t)sign * (uint64_t)sum.constant);
  LC_EACH (term, sum) {
    if (lc_magnitude(term->scale) != 1 || !origins->budget)
      continue;
    origins->budget--;
    const struct lc_value *part = term->value;
    size_t inputs = alternatives_of(part);
    for (size_t at = 0; at < inputs; at++)
      add_origins(origins, lc_value_input(part, at), sign * term->scale);
    if (!inputs && lc_value_is_root(part) && origins->count < MAX_ORIGINS)
      origins->items[origins->count++] = (struct lc_term){term->value, sign * term->scale};
  }
}

static struct origins origins_of(struct lc_value *value) {
  struct origins origins = {.budget = 4 * MAX_ORIGINS};
  add_origins(&origins, value, 1);
  return origins;
}

size_t lc_binary_loop_variable_streams(const struct lc_binary_loop *binary_loop) {
  size_t count = 0;
  LC_EACH (stream, binary_loop->body.streams)
    count += stream->change.evolution == LC_EVOLUTION_VARIABLE;
  return count;
}

static bool have_same_array(struct lc_value *a, struct lc_value *b) {
  struct origins first = origins_of(a), second = origins_of(b);
  if (first.count && second.count)
    return first.items[0].value == second.items[0].value;
  return !first.count && !second.count;
}

// A load that was hoisted out of the better loop is a stream of the other alone, so both count.
static void add_streams(struct lc_guard_context *context, const struct lc_binary_loop *binary_loop,
                        struct lc_arena *arena) {
  struct lc_value_set starts = {0};
  LC_EACH (stream, binary_loop->body.streams) {
    if (stream->on_stack || !stream->change.step || starts.count == MAX_STREAMS)
      continue;
    struct origins origins = origins_of(stream->start);
    LC_EACH (origin, origins)
      if (origin->scale > 0 && !lc_value_set_has(&context->arrays, origin->value))
        LC_PUSH(arena, &context->arrays, origin->value);
    LC_EACH (other, starts)
      if (have_same_array(*other, stream->start)) {
        lc_value_slice(lc_value_add(&context->flow->values, stream->start, -1, *other),
                       &context->shifts, arena);
        break;
      }
    LC_PUSH(arena, &starts, stream->start);
  }
}

struct lc_guard_context lc_guard_context_of(struct lc_dataflow *flow,
                                            const struct lc_binary_loop *better,
                                            const struct lc_binary_loop *other,
                                            struct lc_arena *arena) {
  struct lc_guard_context context = {
      .flow = flow, .is_wider = better->shape.is_packed && !other->shape.is_packed};
  if (better->body.counter.span)
    lc_value_slice(better->body.counter.span, &context.count, arena);
  if (other->body.counter.span) {
    struct origins ends = origins_of(other->body.counter.span);
    LC_EACH (end, ends)
      if (lc_value_set_has(&context.count, end->value))
        LC_PUSH(arena, &context.ends, end->value);
  }
  LC_EACH (stream, other->body.streams)
    if (stream->change.evolution == LC_EVOLUTION_VARIABLE && context.strides.count < MAX_STREAMS &&
        (context.is_wider ||
         lc_binary_loop_variable_streams(better) < lc_binary_loop_variable_streams(other)))
      lc_value_slice(stream->change.step, &context.strides, arena);
  add_streams(&context, better, arena);
  add_streams(&context, other, arena);
  return context;
}

// Whether a gap is between two arrays. A global one is a constant address.
static bool separates_arrays(const struct lc_guard_context *context, struct lc_value *gap) {
  struct origins origins = origins_of(gap);
  bool has_global = lc_magnitude(origins.constant) >= MIN_GLOBAL_ADDRESS;
  LC_EACH (a, origins) {
    if (!lc_value_set_has(&context->arrays, a->value))
      continue;
    bool ends_count = lc_value_set_has(&context->ends, a->value);
    if (has_global && !ends_count && (origins.constant < 0) == (a->scale > 0))
      return true;
    LC_EACH (b, origins)
      if (b->value != a->value && b->scale != a->scale &&
          lc_value_set_has(&context->arrays, b->value) &&
          !(ends_count && lc_value_set_has(&context->ends, b->value)))
        return true;
  }
  return false;
}

// How many of a value's roots there are, and how many are in each of the context's sets.
struct roots {
  size_t all, of_count, of_strides, of_shifts, of_arrays;
  bool is_shifted_far; // it takes the high bits of something
};

static struct roots roots_of(const struct lc_guard_context *context, struct lc_value *value) {
  LC_SCRATCH(scratch);
  struct lc_value_set slice = {0};
  struct roots roots = {0};
  lc_value_slice(value, &slice, &scratch);
  LC_EACH (part, slice) {
    bool is_counted = lc_value_set_has(&context->count, *part);
    if ((*part)->kind == LC_VALUE_SHIFTED && !is_counted)
      roots.is_shifted_far |=
          lc_value_as_sum(lc_value_input(*part, 1)).constant >= MIN_OVERFLOW_SHIFT;
    // An outer loop's counter says nothing: strength reduction gives every use its own.
    if (!lc_value_is_root(*part) || (*part)->kind == LC_VALUE_CARRIED)
      continue;
    roots.all++;
    roots.of_count += is_counted;
    roots.of_strides += !is_counted && lc_value_set_has(&context->strides, *part);
    roots.of_shifts += !is_counted && lc_value_set_has(&context->shifts, *part);
    roots.of_arrays += !is_counted && lc_value_set_has(&context->arrays, *part);
  }
  return roots;
}

static enum lc_check_kind classify_comparison(const struct lc_guard_context *context,
                                              const struct lc_value *comparison) {
  struct lc_value *left = lc_value_input(comparison, 0), *right = lc_value_input(comparison, 1);
  // What both sides have in common cancels, as the array does in `a + i < a + n`.
  struct lc_value *gap = lc_value_add(&context->flow->values, left, -1, right);
  if (separates_arrays(context, gap))
    return LC_CHECK_ALIAS;
  struct roots roots = roots_of(context, gap);
  if (roots.of_strides || (lc_value_is(right, 1) && lc_value_set_has(&context->strides, left)))
    return LC_CHECK_STRIDE;
  bool tests_sign_or_null = lc_value_is(right, 0) && left->kind != LC_VALUE_AND;
  if (roots.of_shifts && context->is_wider && !tests_sign_or_null)
    return LC_CHECK_ALIAS;
  if (roots.of_count < roots.all)
    return LC_CHECK_OTHER;
  bool is_huge = lc_magnitude(lc_value_as_sum(gap).constant) > MAX_COUNT_LIMIT;
  return is_huge || roots.is_shifted_far ? LC_CHECK_OVERFLOW : LC_CHECK_COUNT;
}

// Whether a value may be the outcome of comparisons, rather than a number.
static bool is_outcome(const struct lc_value *value) {
  return value->kind == LC_VALUE_COMPUTED || value->kind == LC_VALUE_OR ||
         value->kind == LC_VALUE_JOINED ||
         (value->kind == LC_VALUE_AND && (!lc_value_is_constant(lc_value_input(value, 1)) ||
                                          lc_value_input(value, 1)->constant & 1)) ||
         (value->kind == LC_VALUE_SELECTED && lc_value_is_constant(lc_value_input(value, 0)) &&
          lc_value_is_constant(lc_value_input(value, 1)));
}

// Classifies the comparisons that an outcome is made of.
static enum lc_check_kind classify_outcome(const struct lc_guard_context *context,
                                           struct lc_value *value, struct lc_value_set *seen,
                                           struct lc_arena *arena) {
  if (seen->count == MAX_TEST_PARTS || lc_value_set_has(seen, value))
    return LC_CHECK_OTHER;
  LC_PUSH(arena, seen, value);
  bool compares = value->kind == LC_VALUE_COMPARED;
  enum lc_check_kind kind = compares ? classify_comparison(context, value) : LC_CHECK_OTHER;
  if (is_outcome(value) || (compares && lc_value_is_constant(lc_value_input(value, 1))))
    LC_EACH (term, value->terms)
      if (term->value->kind == LC_VALUE_COMPARED || is_outcome(term->value)) {
        enum lc_check_kind part = classify_outcome(context, term->value, seen, arena);
        kind = LC_MAX(kind, part);
      }
  return kind;
}

enum lc_check_kind lc_guard_classify(const struct lc_guard_context *context, uint32_t block) {
  struct lc_value *test = context->flow->tests[block];
  if (!test)
    return LC_CHECK_OTHER;
  LC_SCRATCH(scratch);
  enum lc_check_kind kind = classify_outcome(context, test, &(struct lc_value_set){0}, &scratch);
  // Many alias checks at once are themselves vectorized, and leave no comparison to be seen.
  bool is_opaque = test->kind != LC_VALUE_COMPARED || is_outcome(lc_value_input(test, 0));
  if (kind < LC_CHECK_STRIDE && is_opaque && context->is_wider &&
      roots_of(context, test).of_arrays > 1)
    return LC_CHECK_ALIAS;
  return kind;
}
