#include "advice/streaming.h"

#include "model/packing.h"

#include <math.h>

// Arrays that are only a little larger than the cache mostly stay in it.
static const double OVERSIZE = 2;

// How many different rows of its array the loop around takes the access through; NaN if unknown.
static double rows_walked(const struct lc_inquiry *inquiry, const struct lc_step *step,
                          double row_bytes) {
  const struct lc_match *match = inquiry->subject->match;
  double shift = lc_shift_per_entry(inquiry, step);
  if (shift == 0)
    return 1;
  uint32_t around = match->code->cfg->loops.items[inquiry->copy->body.loop].parent;
  uint64_t entries = match->copies[around].body.counter.iterations;
  return entries ? 1 + (double)(entries - 1) * fmin(shift / row_bytes, 1) : NAN;
}

// What a binary iteration does to one array.
struct traffic {
  const struct lc_step *step; // any of its accesses; NULL if it does not move steadily
  double bytes;
  bool stores;
};

static struct traffic *traffic_by_stream(const struct lc_inquiry *inquiry) {
  struct traffic *all =
      LC_NEW(inquiry->arena, struct traffic, inquiry->copy->body.streams.count + 1);
  LC_EACH (step, inquiry->body)
    if (lc_step_moves_data(step) && step->address.motion == LC_MOTION_CONSTANT &&
        step->address.advance) {
      struct traffic *own = &all[step->address.stream];
      *own = (struct traffic){step, own->bytes + step->insn->access.bytes,
                              own->stores || step->insn->access.stores};
    }
  return all;
}

// Lines move whole, and one that is written goes both ways.
struct lc_streaming lc_streaming_of(const struct lc_inquiry *inquiry) {
  const struct lc_cache *cache = &inquiry->cpu->l1;
  const struct traffic *all = traffic_by_stream(inquiry);
  double trips = inquiry->trips.count ? inquiry->trips.mean : NAN;
  double moved = 0;                // bytes per source iteration
  double least = 0, footprint = 0; // bytes in all: for sure, and exactly
  for (const struct traffic *own = all; own <= all + inquiry->copy->body.streams.count; own++) {
    if (!own->step)
      continue;
    double bytes = fmin((double)lc_magnitude(own->step->address.advance) / inquiry->factor,
                        fmax(own->bytes / inquiry->factor, cache->line_bytes));
    double rows = rows_walked(inquiry, own->step, bytes * trips);
    least += bytes * trips * fmax(rows, 1);
    footprint += bytes * trips * rows;
    moved += bytes * (1 + own->stores);
  }
  if (cache->fill_cycles == 0 || moved == 0)
    return (struct lc_streaming){LC_UNKNOWN, INFINITY};
  return (struct lc_streaming){least > OVERSIZE * cache->bytes ? LC_YES
                               : isnan(footprint)              ? LC_UNKNOWN
                                                               : LC_NO,
                               fmax(1, inquiry->timed->cycles / inquiry->factor /
                                           (moved / cache->line_bytes * cache->fill_cycles))};
}

double lc_gain_limit(const struct lc_inquiry *inquiry) {
  struct lc_streaming streaming = lc_streaming_of(inquiry);
  return streaming.is_needed == LC_YES ? streaming.most_gain : INFINITY;
}
