// A stream has unit stride if its accesses, taken together, cover all the bytes that it advances
// by. So an unrolled loop has it, and one that reads both halves of complex numbers. To see that,
// each access is folded into one period of the stream, and the pieces are sorted and measured.
#include "model/strides.h"

struct piece {
  const struct lc_trace_insn *traced;
  uint32_t group, base;
  int64_t start;
};

struct pieces {
  LC_ARRAY_FIELDS(struct piece);
};

static int compare_pieces(const void *left, const void *right) {
  const struct piece *a = left;
  const struct piece *b = right;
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

static int64_t fold(int64_t offset, int64_t period) {
  return period ? (offset % period + period) % period : 0;
}

// Of one base. What runs past the end of the period covers its beginning.
static int64_t bytes_covered(const struct piece *first, const struct piece *end, int64_t period) {
  int64_t reach = 0;
  for (const struct piece *piece = first; piece < end; piece++)
    reach = LC_MAX(reach, piece->start + piece->traced->insn->access.bytes - period);
  int64_t covered = reach;
  for (const struct piece *piece = first; piece < end; piece++) {
    int64_t stop = LC_MIN(piece->start + piece->traced->insn->access.bytes, period);
    covered += LC_MAX(stop - LC_MAX(piece->start, reach), 0);
    reach = LC_MAX(reach, stop);
  }
  return covered;
}

static const struct piece *end_of_base(const struct piece *first, const struct piece *end) {
  const struct piece *piece = first;
  while (piece < end && piece->group == first->group && piece->base == first->base)
    piece++;
  return piece;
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

static enum lc_stride stride_of(const struct piece *first, const struct piece *end) {
  enum lc_stride stride = LC_STRIDE_ZERO;
  int64_t period = 0;
  for (const struct piece *piece = first; piece < end; piece++) {
    stride = LC_MAX(stride, best_possible(piece->traced));
    period = LC_MAX(period, period_of(&piece->traced->address));
  }
  if (stride != LC_STRIDE_UNIT)
    return stride;
  int64_t covered = 0;
  for (const struct piece *next; first < end; first = next) {
    next = end_of_base(first, end);
    covered += bytes_covered(first, next, period_of(&first->traced->address));
  }
  return covered >= period ? LC_STRIDE_UNIT : LC_STRIDE_CONSTANT;
}

static void classify_streams(const struct lc_trace *trace, struct lc_strides *strides,
                             struct lc_arena *arena) {
  struct pieces pieces = {0};
  LC_EACH (traced, *trace) {
    const struct lc_address *address = &traced->address;
    if (lc_trace_insn_moves_data(traced) && !address->on_stack)
      LC_PUSH(arena, &pieces,
              (struct piece){traced, address->stream, address->base,
                             fold(address->offset, period_of(address))});
  }
  LC_SORT(pieces, compare_pieces);
  for (size_t first = 0, end = 0; first < pieces.count; first = end) {
    while (end < pieces.count && pieces.items[end].group == pieces.items[first].group)
      end++;
    enum lc_stride stride = stride_of(pieces.items + first, pieces.items + end);
    strides->streams[stride]++;
    for (size_t at = first; at < end; at++)
      strides->of_step[pieces.items[at].traced - trace->items] = stride;
  }
}

static unsigned count_stack_slots(const struct lc_trace *trace, struct lc_arena *arena) {
  struct pieces pieces = {0};
  LC_EACH (traced, *trace)
    if (lc_trace_insn_moves_data(traced) && traced->address.on_stack)
      LC_PUSH(arena, &pieces,
              (struct piece){traced, 0, traced->address.base, traced->address.offset});
  LC_SORT(pieces, compare_pieces);
  unsigned count = 0;
  LC_EACH (piece, pieces)
    count += piece == pieces.items || compare_pieces(piece - 1, piece) != 0;
  return count;
}

struct lc_strides lc_strides_of(const struct lc_trace *trace, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_strides strides = {.of_step = LC_NEW(arena, enum lc_stride, trace->count),
                               .stack_slots = count_stack_slots(trace, &scratch)};
  classify_streams(trace, &strides, &scratch);
  return strides;
}
