#include "diff/overflow.h"

#include <math.h>

// For a CPU whose model lacks them, figures that are typical.
static const struct lc_cache usual = {32768, 8, 64, .miss_latency = 14, .fill_cycles = 2};

enum { MOST_COMPARED = 64 };

// What one run does to an array.
struct walk {
  uint64_t advance;
  double lines;
  bool stores;
};

static bool enters_line(const struct lc_trace *trace, const struct lc_step *step, int64_t bytes) {
  size_t earlier = LC_MIN((size_t)(step - trace->items), MOST_COMPARED);
  for (const struct lc_step *other = step - earlier; other < step; other++)
    if (other->address.base == step->address.base &&
        other->address.offset / bytes == step->address.offset / bytes)
      return false;
  return true;
}

// By stream.
static struct walk *walks_of(const struct lc_part *part, size_t count, unsigned line_bytes,
                             struct lc_arena *arena) {
  struct walk *walks = LC_NEW(arena, struct walk, count);
  LC_EACH (step, *part->trace)
    if (step->address.advance && step->address.stream <= count) {
      struct walk *walk = &walks[step->address.stream - 1];
      walk->advance = lc_magnitude(step->address.advance);
      walk->lines = fmin(walk->lines + enters_line(part->trace, step, line_bytes),
                         (double)walk->advance / line_bytes);
      walk->stores |= step->insn->access.stores;
    }
  return walks;
}

// A line that is written is moved twice, and misses in one set wait for each other.
double lc_part_miss_cycles(const struct lc_part *part, const struct lc_cache *cache,
                           enum lc_side side) {
  LC_SCRATCH(scratch);
  const struct lc_cache *timed = cache->fill_cycles > 0 ? cache : &usual;
  cache = cache->ways ? cache : &usual;
  size_t count = part->copy ? part->copy->body.streams.count : 0;
  const struct walk *walks = walks_of(part, count, cache->line_bytes, &scratch);
  double runs = lc_member_trips(part->member, side) / part->factor;
  double bytes = 0, streaming = 0, conflicts = 0;
  for (const struct walk *walk = walks; walk < walks + count; walk++) {
    if (!walk->advance)
      continue;
    double transfers = walk->lines * (1 + walk->stores);
    unsigned sets = lc_cache_sets_reached(cache, (uint64_t)((double)walk->advance / walk->lines));
    bytes += runs * walk->lines * cache->line_bytes;
    streaming += transfers * timed->fill_cycles;
    if (4 * sets <= lc_cache_sets_reached(cache, 1) && runs * walk->lines > sets * cache->ways)
      conflicts += transfers * fmax(timed->fill_cycles, timed->miss_latency / sets);
  }
  bool overflows = lc_member_trip_count(part->member, side) && bytes > 2.0 * cache->bytes;
  return fmax(conflicts, overflows ? streaming : 0);
}
