// A loop's time is that of all samples under it, in its callees and their libraries too. They are
// found by unwinding each sample's stack, up to the first library that has called the program. So
// the loop around a parallel region is not in the chains of that region's samples.
#include "sampler/replay/loop_chain.h"

#include <string.h>

enum { MAX_UNWOUND_FRAMES = 12, SAMPLES_TO_DECODE = 4 };
// A loop starts a phase of a driver if its first few samples are among so many of the driver's.
enum { SAMPLES_TO_START_PHASE = 4, PHASE_START_LENGTH = 10 };

const struct lc_chain_link *lc_loop_chain_same_link(const struct lc_loop_chain *chain,
                                                    const struct lc_chain_link *link) {
  LC_EACH (other, *chain)
    if (other->loop == link->loop)
      return other;
  return NULL;
}

static void add_loops(struct lc_loop_chain *chain, struct lc_replay_function *function,
                      const struct lc_activation *call) {
  uint32_t block = lc_activation_block(call, function);
  if (block == LC_NO_INDEX)
    return;
  const struct lc_cfg *cfg = &function->cfg;
  if (!function->timed)
    function->timed = LC_NEW(function->owner->arena, struct lc_timed_loop, cfg->loops.count);
  for (uint32_t loop = cfg->blocks.items[block].loop;
       loop != LC_NO_INDEX && chain->count < LC_MAX_CHAIN_LINKS;
       loop = cfg->loops.items[loop].parent) {
    struct lc_chain_link link = {&function->timed[loop], .call = *call};
    link.loop->loop = (struct lc_loop_ref){function, loop};
    if (lc_loop_chain_same_link(chain, &link))
      link.loop->is_recursive = true;
    else
      chain->items[chain->count++] = link;
  }
}

static struct lc_cfi *cfi_of(struct lc_mapped_file *file, struct lc_arena *arena) {
  if (!file->cfi)
    file->cfi = lc_cfi_open(&file->module, arena);
  return file->cfi;
}

// Returns the lowest stack pointer that a call may have which was not reached.
static uint64_t unwind(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                       bool is_replayed, struct lc_loop_chain *chain) {
  struct lc_collector *collector = replayer->collector;
  const struct lc_sampled_process *process = lc_collector_process(collector, sample->pid);
  struct lc_mapped_file *sampled = lc_collector_place(collector, process, sample->ip).file;
  if (!process->mappings.count)
    return 0;
  const struct lc_mapped_file *program = process->mappings.items[0].file;
  struct lc_unwind_frame frame = lc_unwind_start(cfi_of(sampled, collector->arena), sample);
  uint64_t reach = 0;
  bool was_in_program = false;
  for (int depth = 0; depth < MAX_UNWOUND_FRAMES && chain->count < LC_MAX_CHAIN_LINKS &&
                      lc_mapping_at(process, frame.address);
       depth++) {
    // A call may be its function's last instruction, so a return address is looked up within it.
    struct lc_code_place place =
        lc_collector_place(collector, process, frame.address - (depth > 0));
    if (!place.address || (was_in_program && place.file != program))
      break;
    was_in_program = place.file == program;
    struct lc_replay_function *function = lc_replay_function_decoded(&replayer->functions, place);
    if (!function && depth && (was_in_program || (is_replayed && place.file == sampled)))
      function = lc_replay_function_sampled(&replayer->functions, place, was_in_program,
                                            SAMPLES_TO_DECODE);
    struct lc_activation call = {place.address + (depth > 0), .stack_pointer = frame.stack_pointer,
                                 .is_sampled = !depth};
    call.bias = frame.address - call.address;
    memcpy(call.saved_at, frame.saved_at, sizeof call.saved_at);
    // A library's own loops matter only where replays are taken, which leaves out those that spin.
    if (was_in_program || is_replayed || depth)
      add_loops(chain, function, &call);
    reach = LC_MAX(reach, frame.stack_pointer + 1);
    lc_unwind_step(&frame, cfi_of(place.file, collector->arena), place.address);
    reach = LC_MAX(reach, frame.stack_pointer);
  }
  return reach;
}

void lc_loop_chain_find(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                        bool is_replayed, const struct lc_loop_chain *previous,
                        struct lc_loop_chain *chain) {
  chain->count = 0;
  uint64_t reach = unwind(replayer, sample, is_replayed, chain);
  LC_EACH (link, *chain)
    link->is_new = !lc_loop_chain_same_link(previous, link);
  LC_EACH (link, *previous)
    if (link->call.stack_pointer >= reach && chain->count < LC_MAX_CHAIN_LINKS &&
        !lc_loop_chain_same_link(chain, link)) {
      chain->items[chain->count++] = *link;
      LC_LAST(*chain).is_presumed = true;
    }
}

struct lc_driver_share *lc_driver_share_of(const struct lc_timed_loop *loop,
                                           const struct lc_timed_loop *driver) {
  LC_EACH (share, loop->drivers)
    if (share->driver == driver)
      return share;
  return NULL;
}

static void count_under(struct lc_timed_loop *loop, struct lc_timed_loop *driver) {
  struct lc_driver_share *share = lc_driver_share_of(loop, driver);
  if (!share) {
    LC_PUSH(loop->loop.function->owner->arena, &loop->drivers, {driver, .first = driver->samples});
    share = &LC_LAST(loop->drivers);
  }
  share->last = driver->samples;
  if (++share->samples == SAMPLES_TO_START_PHASE &&
      share->last - share->first < PHASE_START_LENGTH &&
      share->first > driver->phase_start + PHASE_START_LENGTH)
    driver->phase_start = share->first;
}

void lc_loop_chain_count(const struct lc_loop_chain *chain) {
  LC_EACH (link, *chain) {
    if (link->is_presumed)
      return;
    link->loop->samples++;
    link->loop->own_samples += link->call.is_sampled;
    link->loop->visits += link->is_new;
    for (const struct lc_chain_link *inner = chain->items; inner < link; inner++)
      count_under(inner->loop, link->loop);
  }
}
