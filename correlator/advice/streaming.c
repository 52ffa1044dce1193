#include "advice/streaming.h"

#include "model/packing.h"

#include <math.h>

// Arrays that are only a little larger than the cache mostly stay in it.
static const double OVERSIZE = 2;

// How many different rows of its array the loop around takes the access through; NaN if unknown.
static double rows_walked(const struct lc_rule_context *context, const struct lc_trace_insn *traced,
                          double row_bytes) {
  const struct lc_match *match = context->input->match;
  double shift = lc_shift_per_entry(context, traced);
  if (shift == 0)
    return 1;
  uint32_t around = match->code->cfg->loops.items[context->binary_loop->body.loop].parent;
  uint64_t entries = match->binary_loops[around].body.counter.iterations;
  return entries ? 1 + (double)(entries - 1) * fmin(shift / row_bytes, 1) : NAN;
}

// What a binary iteration does to one array.
struct traffic {
  const struct lc_trace_insn *traced; // any of its accesses; NULL if it does not move steadily
  double bytes;
  bool stores;
};

static struct traffic *traffic_by_stream(const struct lc_rule_context *context) {
  struct traffic *all =
      LC_NEW(context->arena, struct traffic, context->binary_loop->body.streams.count + 1);
  LC_EACH (traced, context->body)
    if (lc_trace_insn_moves_data(traced) && traced->address.evolution == LC_EVOLUTION_CONSTANT &&
        traced->address.advance) {
      struct traffic *own = &all[traced->address.stream];
      *own = (struct traffic){traced, own->bytes + traced->insn->access.bytes,
                              own->stores || traced->insn->access.stores};
    }
  return all;
}

// Lines move whole, and one that is written goes both ways.
struct lc_streaming lc_streaming_of(const struct lc_rule_context *context) {
  const struct lc_cache *cache = &context->cpu->l1;
  const struct traffic *all = traffic_by_stream(context);
  double trips = context->trips.count ? context->trips.mean : NAN;
  double moved = 0;                // bytes per source iteration
  double least = 0, footprint = 0; // bytes in all: for sure, and exactly
  for (const struct traffic *own = all; own <= all + context->binary_loop->body.streams.count;
       own++) {
    if (!own->traced)
      continue;
    double bytes = fmin((double)lc_magnitude(own->traced->address.advance) / context->factor,
                        fmax(own->bytes / context->factor, cache->line_bytes));
    double rows = rows_walked(context, own->traced, bytes * trips);
    least += bytes * trips * fmax(rows, 1);
    footprint += bytes * trips * rows;
    moved += bytes * (1 + own->stores);
  }
  if (cache->fill_cycles == 0 || moved == 0)
    return (struct lc_streaming){LC_UNKNOWN, INFINITY};
  return (struct lc_streaming){least > OVERSIZE * cache->bytes ? LC_YES
                               : isnan(footprint)              ? LC_UNKNOWN
                                                               : LC_NO,
                               fmax(1, context->loop_cost->cycles / context->factor /
                                           (moved / cache->line_bytes * cache->fill_cycles))};
}

double lc_gain_limit(const struct lc_rule_context *context) {
  struct lc_streaming streaming = lc_streaming_of(context);
  return streaming.is_needed == LC_YES ? streaming.max_gain : INFINITY;
}
