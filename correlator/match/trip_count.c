// The statement shows a constant only if its bounds are written there. After inlining or constant
// propagation the binary loops show it: every version of the loop runs all the iterations, in its
// main loop, its peels and tails, and its straight-line remainders.
//
// A main loop of factor 8 that runs 62 times, and a tail of factor 2 that runs twice, make 500. If
// that tail also runs when an alias check fails, it starts at 496 or at 0, and the shorter of these
// is the one after the main loop.
#include "match/trip_count.h"

// An unrolled loop may leave from its middle, so that its last iteration is a part of one.
static bool runs_whole_iterations(const struct lc_match *match, const struct lc_binary_loop *loop) {
  if (loop->body.exits != 1 || !loop->body.counter.gap)
    return false;
  LC_EACH (next, match->code->cfg->blocks.items[loop->body.counter.block].successors)
    if (*next == loop->cfg_loop->header)
      return true;
  return loop->shape.factor == 1;
}

// 0 if any part's count is not known.
static uint64_t version_trips(const struct lc_match *match, const struct lc_binary_loop *version) {
  uint64_t trips = version->body.counter.iterations * version->shape.factor;
  if (!trips || !runs_whole_iterations(match, version))
    return 0;
  LC_EACH (index, version->peels_and_tails) {
    const struct lc_binary_loop *part = &match->binary_loops[*index];
    uint64_t shortest = part->body.counter.shortest_entry * part->shape.factor;
    if (!shortest || !runs_whole_iterations(match, part))
      return 0;
    trips += shortest;
  }
  LC_EACH (remainder, version->instance->remainders)
    if (remainder->loop == version->body.loop && remainder->insns.count)
      trips += remainder->max_iterations;
  return trips;
}

uint64_t lc_instance_constant_trip_count(const struct lc_match *match,
                                         const struct lc_instance *instance) {
  const struct lc_source_loop *source = instance->source;
  if (source->has_early_exit || source->is_shared_out)
    return 0;
  if (source->trip_count.known && source->trip_count.value > 0)
    return (uint64_t)source->trip_count.value;
  // Versions that disagree were split by their ranges, or specialized for one count.
  uint64_t agreed = 0;
  LC_EACH (index, instance->loops) {
    const struct lc_binary_loop *loop = &match->binary_loops[*index];
    if (loop->roles & (LC_ROLE_PEEL | LC_ROLE_TAIL) && instance->loops.count > 1)
      continue;
    uint64_t trips = version_trips(match, loop);
    if (!trips || (agreed && trips != agreed))
      return 0;
    agreed = trips;
  }
  return agreed;
}

// How many of the loop's source iterations make up one step of the loop around it; 0 if no whole
// number does.
static uint64_t row_length_of(const struct lc_match *match, const struct lc_binary_loop *loop,
                              const struct lc_stream *stream) {
  uint32_t around = loop->cfg_loop->parent;
  uint64_t element = lc_magnitude(lc_change_constant(stream->change)) / loop->shape.factor;
  if (!element || !stream->start || match->binary_loops[around].shape.factor != 1)
    return 0;
  uint64_t row =
      lc_magnitude(lc_change_constant(lc_loop_change(match->flow, around, stream->start)));
  return row % element ? 0 : row / element;
}

// One stream alone may be a window that overlaps the last, as x[4 * i + j] is in a filter.
uint64_t lc_instance_row_length(const struct lc_match *match, const struct lc_instance *instance) {
  const struct lc_binary_loop *main = lc_instance_main(match, instance);
  if (!main || !main->shape.factor || main->cfg_loop->parent == LC_NO_INDEX)
    return 0;
  // The start of a triangular loop moves as rows do, but then so does its length.
  struct lc_value *span = main->body.counter.span;
  if (!span || !lc_change_is_none(lc_loop_change(match->flow, main->cfg_loop->parent, span)))
    return 0;
  uint64_t agreed = 0;
  size_t count = 0;
  LC_EACH (stream, main->body.streams) {
    uint64_t length = row_length_of(match, main, stream);
    if (length <= 1)
      continue;
    if (agreed && length != agreed)
      return 0;
    agreed = length;
    count++;
  }
  return count > 1 ? agreed : 0;
}
