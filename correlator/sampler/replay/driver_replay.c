// The replay runs to the end of the sampled iteration, and skips the calls on the way. It then
// enters every call of the next one. Each of the two parts has its own limit of steps.
#include "sampler/replay/driver_replay.h"

#include "sampler/replay/walk.h"

// The entry to the driver that the sample fell in; NULL before and after it.
static const struct lc_replay_frame *frame_of(const struct lc_replay_state *state,
                                              struct lc_loop_ref driver) {
  const struct lc_replay_frame *frame = state->replayer->frames;
  if (state->is_over || frame->function != driver.function)
    return NULL;
  for (frame++; frame <= state->top && frame->loop != LC_NO_INDEX; frame++)
    if (frame->loop == driver.loop && frame->is_under_way)
      return frame;
  return NULL;
}

// Runs until that entry has come to its header so many times; NULL if it never does.
static const struct lc_replay_frame *run_to_arrival(struct lc_replay_state *state,
                                                    struct lc_loop_ref driver, uint32_t arrivals,
                                                    uint32_t max_steps) {
  while (!state->is_over && state->emulator.steps < max_steps) {
    const struct lc_replay_frame *frame = frame_of(state, driver);
    if (!frame && state->replayer->frames->function == driver.function)
      return NULL;
    if (frame && frame->steps.arrivals >= arrivals)
      return frame;
    lc_walk_advance(state);
  }
  return NULL;
}

bool lc_replay_census(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                      const struct lc_activation *start, struct lc_loop_ref driver,
                      uint32_t max_steps, struct lc_census *census, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_replay_state state = {.replayer = replayer,
                                  .start = start,
                                  .fast_forwards = true,
                                  .skips_calls = true,
                                  .arena = &scratch};
  if (!lc_walk_start(&state, sample) || !run_to_arrival(&state, driver, 1, max_steps))
    return false;
  struct lc_census each = {.guess = census->guess};
  double began = state.counts.all;
  state.census = &each;
  state.skips_calls = false;
  if (!run_to_arrival(&state, driver, 2, state.emulator.steps + max_steps) ||
      lc_census_entry_of(&each, driver).loop.function)
    return false;
  census->length = state.counts.all - began;
  LC_PUSH(arena, &census->entries, {driver, .iterations = 1});
  LC_EACH (entry, each.entries)
    lc_census_add(census, entry, arena);
  return true;
}
