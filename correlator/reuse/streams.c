// Accesses are one stream if a loop moves them by the same stride, and they lie within that stride
// of each other: the unrolled copies of an access, or those of a main loop and of its tail.
//
// On rows of 27 doubles, a main loop that runs once has 16 accesses with a stride of 216 bytes.
// They cover 128 of those and the tail covers the rest, so together they go from line to line.
#include "reuse/streams.h"

#include "base/integer.h"

#include <math.h>

// A stream that skips no more than these stays within what was prefetched, or belongs to a tail.
enum { PREFETCHED_LINES = 8 };
// Intel gives this for its prefetcher of L2, and Zen 5 kept up with 27 streams but not with 40.
enum { TRACKED_STREAMS = 32 };

struct lead {
  uint32_t loop;
  uint64_t stride;
};

static struct lead lead_of(const struct lc_nest *nest, const struct lc_nest_access *access) {
  const struct lc_nest_loop *loops = nest->loops.items;
  const int64_t *stride = access->strides;
  uint32_t loop = access->loop;
  for (; loops[loop].parent != UINT32_MAX &&
         (double)lc_magnitude(*stride) * loops[loop].iterations <= LC_LINE_BYTES;
       loop = loops[loop].parent)
    stride++;
  return (struct lead){loop, lc_magnitude(*stride)};
}

static unsigned level_of(const struct lc_nest *nest, const struct lc_nest_access *access,
                         uint32_t loop) {
  return lc_nest_depth(nest, access->loop) - lc_nest_depth(nest, loop);
}

// Whether `other` moves along with an access that has this lead.
static bool follows(const struct lc_nest *nest, const struct lc_nest_access *access,
                    struct lead lead, const struct lc_nest_access *other) {
  return lc_magnitude((int64_t)(other->first - access->first)) < lead.stride &&
         lc_nest_holds(nest, lead.loop, other->loop) && !lc_nest_access_is_irregular(other) &&
         lc_magnitude(other->strides[level_of(nest, other, lead.loop)]) == lead.stride;
}

static uint64_t name_of(const struct lc_nest *nest, const struct lc_nest_access *access) {
  struct lead lead = lead_of(nest, access);
  LC_EACH (other, nest->accesses)
    if (follows(nest, access, lead, other) || follows(nest, other, lead_of(nest, other), access))
      return other->insn;
  return access->insn;
}

// Of one period of the stream, from the access on.
struct covered {
  double start, end;
};

static int compare_starts(const void *left, const void *right) {
  const struct covered *a = left, *b = right;
  return LC_COMPARE(a->start, b->start);
}

static struct covered covered_by(const struct lc_nest *nest, const struct lc_access_stream *streams,
                                 const struct lc_nest_access *access, struct lead lead,
                                 const struct lc_nest_access *other) {
  double period = (double)lead.stride, walked = 0;
  struct lead own = lead_of(nest, other);
  // The copies of an access in an unrolled loop walk without a gap between them.
  if (other->loop != lead.loop &&
      (own.stride <= LC_LINE_BYTES ||
       (own.loop == other->loop &&
        streams[other - nest->accesses.items].widest_gap <= LC_LINE_BYTES)))
    walked = (double)other->strides[0] * (nest->loops.items[other->loop].iterations - 1);
  double start = (double)(int64_t)(other->first - access->first) + fmin(walked, 0);
  start -= period * floor(start / period);
  return (struct covered){start, start + fabs(walked)};
}

// It needs those of the streams that loops further in lead.
static uint64_t widest_gap_of(const struct lc_nest *nest, const struct lc_access_stream *streams,
                              const struct lc_nest_access *access) {
  struct lead lead = lead_of(nest, access);
  if (lead.stride <= LC_LINE_BYTES)
    return lead.stride;
  LC_SCRATCH(scratch);
  LC_ARRAY(struct covered) parts = {0};
  double reach = 0, gap = 0, period = (double)lead.stride;
  LC_EACH (other, nest->accesses)
    if (follows(nest, access, lead, other)) {
      LC_PUSH(&scratch, &parts, covered_by(nest, streams, access, lead, other));
      reach = fmax(reach, LC_LAST(parts).end - period);
    }
  LC_PUSH(&scratch, &parts, {period, period});
  LC_SORT(parts, compare_starts);
  LC_EACH (part, parts) {
    gap = fmax(gap, part->start - reach);
    reach = fmax(reach, part->end);
  }
  // The lanes of a gather are spread over its stride.
  return (uint64_t)(gap / fmax(1, access->runs));
}

static bool crosses_few_rows(const struct lc_nest *nest, const struct lc_access_stream *streams,
                             const struct lc_nest_access *access) {
  struct lead lead = lead_of(nest, access);
  const struct lc_nest_loop *loop = &nest->loops.items[lead.loop];
  if (loop->parent == UINT32_MAX || lead.stride < LC_SMALL_PAGE_BYTES)
    return false;
  uint64_t along = lc_magnitude(access->strides[level_of(nest, access, loop->parent)]);
  double rows = 0;
  for (size_t at = 0; at < nest->accesses.count; at++)
    if (nest->accesses.items[at].loop == access->loop && streams[at].leading_stride == lead.stride)
      rows += streams[at].count * loop->iterations;
  return along && along <= LC_LINE_BYTES && rows <= TRACKED_STREAMS;
}

static bool is_first_in_extent(const struct lc_nest *nest, const struct lc_nest_access *access) {
  for (const struct lc_nest_access *other = nest->accesses.items; other < access; other++)
    if (other->first == access->first && other->irregularity.sequential > 0)
      return false;
  return true;
}

static double count_of(const struct lc_nest *nest, const struct lc_nest_access *access,
                       const struct lc_access_stream *stream) {
  if (!lc_nest_access_is_irregular(access))
    return stream->leading_stride && stream->name == access->insn;
  bool counts = access->irregularity.sequential > 0 && is_first_in_extent(nest, access);
  return counts ? access->irregularity.streams : 0;
}

// A short loop's streams take turns with those of its siblings and of the loop around it.
static double untracked_share_of(const struct lc_nest *nest, const struct lc_access_stream *streams,
                                 const struct lc_nest_access *access) {
  enum { LONG_ENTRY = 256 };
  uint32_t loop = access->loop;
  while (loop && lc_nest_iterations(nest, access->loop) / lc_nest_iterations(nest, loop) *
                         nest->loops.items[loop].iterations <
                     LONG_ENTRY)
    loop = nest->loops.items[loop].parent;
  double count = 0;
  for (size_t at = 0; at < nest->accesses.count; at++)
    count += lc_nest_holds(nest, loop, nest->accesses.items[at].loop) ? streams[at].count : 0;
  return fmax(0, 1 - TRACKED_STREAMS / count);
}

static uint64_t jump_of(const struct lc_nest *nest, const struct lc_nest_access *access) {
  const struct lc_nest_loop *loop = &nest->loops.items[access->loop];
  if (loop->parent == UINT32_MAX || lead_of(nest, access).loop != access->loop)
    return 0;
  double walked = (double)lc_magnitude(access->strides[0]) * loop->iterations;
  double jump = (double)lc_magnitude(access->strides[1]) - walked;
  return jump > PREFETCHED_LINES * LC_LINE_BYTES ? (uint64_t)jump : 0;
}

const struct lc_access_stream *lc_streams_of(const struct lc_nest *nest, struct lc_arena *arena) {
  const struct lc_nest_access *accesses = nest->accesses.items;
  struct lc_access_stream *streams = LC_NEW(arena, struct lc_access_stream, nest->accesses.count);
  for (size_t at = 0; at < nest->accesses.count; at++) {
    streams[at] =
        (struct lc_access_stream){name_of(nest, &accesses[at]), lead_of(nest, &accesses[at]).stride,
                                  .jump = jump_of(nest, &accesses[at])};
    streams[at].count = count_of(nest, &accesses[at], &streams[at]);
  }
  for (unsigned depth = LC_MAX_NEST_DEPTH; depth > 0; depth--)
    for (size_t at = 0; at < nest->accesses.count; at++)
      if (lc_nest_depth(nest, lead_of(nest, &accesses[at]).loop) == depth)
        streams[at].widest_gap = widest_gap_of(nest, streams, &accesses[at]);
  for (size_t at = 0; at < nest->accesses.count; at++)
    if (accesses[at].irregularity.sequential > 0)
      streams[at].untracked_share = untracked_share_of(nest, streams, &accesses[at]);
    else
      streams[at].crosses_few_rows = crosses_few_rows(nest, streams, &accesses[at]);
  return streams;
}
