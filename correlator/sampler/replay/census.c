// A census notes each entry to a loop when it ends. If the replay skipped iterations of that loop,
// the entries inside it are scaled up: say 7 of 70 rows were run, and each had 8 columns. Then each
// of those 7 entries stands for 80 iterations. That holds only if they are alike, and else their
// count is lost. So is that of a loop that ends by data, as a sparse row does, but not that of the
// loop around it.
#include "sampler/replay/census.h"

#include <math.h>

// Entries are alike if their iterations differ by less than this share.
static const double max_spread = 0.25;

// Whether each of `runs` iterations had the same entries to this one's loop.
static bool recurs(const struct lc_census *census, size_t first,
                   const struct lc_census_entry *entry, uint32_t runs) {
  size_t count = 0;
  for (size_t at = first; at < census->entries.count; at++) {
    const struct lc_census_entry *other = &census->entries.items[at];
    if (!lc_loop_ref_equals(other->loop, entry->loop))
      continue;
    if (!(fabs(other->iterations - entry->iterations) <= max_spread * entry->iterations))
      return false;
    count++;
  }
  return count % runs == 0;
}

static bool follows_guess(const struct lc_replay_state *state,
                          const struct lc_replay_frame *frame) {
  for (const struct lc_replay_frame *outer = state->replayer->frames; outer < frame; outer++)
    if (outer->is_whole && outer->guess)
      return true;
  return false;
}

void lc_census_leave_loop(struct lc_replay_state *state, const struct lc_replay_frame *frame,
                          uint32_t runs) {
  struct lc_census *census = state->census;
  if (!census)
    return;
  struct lc_census_entry *entries = census->entries.items;
  size_t first = census->entries.count;
  while (first && entries[first - 1].ended_at > frame->entered.all)
    first--;
  bool is_counted = !frame->is_bound && !frame->is_count_unknown;
  for (size_t at = first; at < census->entries.count; at++)
    if (!is_counted || (frame->deadline && (entries[at].depth >= frame->data_bound_depth ||
                                            !recurs(census, first, &entries[at], runs))))
      entries[at].iterations = NAN;
  for (size_t at = first; frame->deadline && at < census->entries.count; at++)
    entries[at].iterations *= (double)frame->iterations / runs;
  LC_PUSH(state->arena, &census->entries,
          {{frame->function, frame->loop},
           is_counted ? (double)frame->iterations : NAN,
           state->counts.all,
           follows_guess(state, frame),
           (uint32_t)(frame - state->replayer->frames)});
}

static struct lc_census_entry *find_entry(const struct lc_census *census, struct lc_loop_ref loop) {
  LC_EACH (entry, census->entries)
    if (lc_loop_ref_equals(entry->loop, loop))
      return entry;
  return NULL;
}

void lc_census_add(struct lc_census *census, const struct lc_census_entry *entry,
                   struct lc_arena *arena) {
  struct lc_census_entry *sum = find_entry(census, entry->loop);
  if (!sum) {
    LC_PUSH(arena, &census->entries, *entry);
    return;
  }
  sum->iterations += entry->iterations;
  sum->follows_guess |= entry->follows_guess;
}

struct lc_census_entry lc_census_entry_of(const struct lc_census *census, struct lc_loop_ref loop) {
  const struct lc_census_entry *entry = find_entry(census, loop);
  return entry ? *entry : (struct lc_census_entry){0};
}
