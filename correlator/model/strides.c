// A stream has unit stride if its accesses, taken together, cover all the bytes that it advances
// by. To see that, each access is folded into one period of the stream, and the intervals are
// sorted and measured.
//
// With doubles, a[2 * i] advances 16 bytes and covers [0, 8), so it leaves gaps. Together with
// a[2 * i + 3], which folds from offset 24 to [8, 16), it covers all 16 and has unit stride.
#include "model/strides.h"

// Stack slots are sorted along with the streams, as one more group.
static const uint32_t STACK_GROUP = UINT32_MAX;

struct interval {
  const struct lc_trace_insn *traced;
  uint32_t group, base;
  int64_t start;
};

static int compare_intervals(const void *left, const void *right) {
  const struct interval *a = left, *b = right;
  if (a->group != b->group)
    return LC_COMPARE(a->group, b->group);
  return a->base != b->base ? LC_COMPARE(a->base, b->base) : LC_COMPARE(a->start, b->start);
}

// The bytes that it advances by, or 0. Strides beyond any real one are all alike.
static int64_t period_of(const struct lc_address *address) {
  if (address->evolution != LC_EVOLUTION_CONSTANT)
    return 0;
  return llabs(LC_MAX(LC_MIN(address->advance, INT32_MAX), -INT32_MAX));
}

static struct interval interval_of(const struct lc_trace_insn *traced) {
  const struct lc_address *address = &traced->address;
  if (address->on_stack)
    return (struct interval){traced, STACK_GROUP, address->base, address->offset};
  int64_t period = period_of(address);
  int64_t start = period ? (address->offset % period + period) % period : 0;
  return (struct interval){traced, address->stream, address->base, start};
}

// Of one base. What runs past the end of the period covers its beginning.
static int64_t bytes_covered(const struct interval *first, const struct interval *end,
                             int64_t period) {
  int64_t reach = 0;
  for (const struct interval *interval = first; interval < end; interval++)
    reach = LC_MAX(reach, interval->start + interval->traced->insn->access.bytes - period);
  int64_t covered = reach;
  for (const struct interval *interval = first; interval < end; interval++) {
    int64_t stop = LC_MIN(interval->start + interval->traced->insn->access.bytes, period);
    covered += LC_MAX(stop - LC_MAX(interval->start, reach), 0);
    reach = LC_MAX(reach, stop);
  }
  return covered;
}

static enum lc_stride best_possible(const struct lc_trace_insn *traced) {
  if (traced->address.evolution == LC_EVOLUTION_INDIRECT)
    return LC_STRIDE_INDIRECT;
  if (traced->address.evolution != LC_EVOLUTION_CONSTANT)
    return LC_STRIDE_UNKNOWN;
  if (traced->insn->access.is_gather)
    return LC_STRIDE_CONSTANT;
  return traced->address.advance ? LC_STRIDE_UNIT : LC_STRIDE_ZERO;
}

static enum lc_stride stride_of(const struct interval *first, const struct interval *end) {
  enum lc_stride stride = LC_STRIDE_ZERO;
  int64_t period = 0;
  for (const struct interval *interval = first; interval < end; interval++) {
    stride = LC_MAX(stride, best_possible(interval->traced));
    period = LC_MAX(period, period_of(&interval->traced->address));
  }
  if (stride != LC_STRIDE_UNIT)
    return stride;
  int64_t covered = 0;
  for (const struct interval *next = first; first < end; first = next) {
    while (next < end && next->base == first->base)
      next++;
    covered += bytes_covered(first, next, period_of(&first->traced->address));
  }
  return covered >= period ? LC_STRIDE_UNIT : LC_STRIDE_CONSTANT;
}

struct lc_strides lc_strides_of(const struct lc_trace *trace, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct interval) intervals = {0};
  LC_EACH (traced, *trace)
    if (lc_insn_moves_data(traced->insn))
      LC_PUSH(&scratch, &intervals, interval_of(traced));
  LC_SORT(intervals, compare_intervals);

  struct lc_strides strides = {.of_insn = LC_NEW(arena, enum lc_stride, trace->count)};
  const struct interval *first = intervals.items; // of the group
  LC_EACH (interval, intervals) {
    if (interval->group == STACK_GROUP) {
      strides.stack_slots += interval == first || compare_intervals(interval - 1, interval) != 0;
    } else if (interval == &LC_LAST(intervals) || interval[1].group != interval->group) {
      enum lc_stride stride = stride_of(first, interval + 1);
      strides.streams[stride]++;
      for (; first <= interval; first++)
        strides.of_insn[first->traced - trace->items] = stride;
    }
  }
  return strides;
}
