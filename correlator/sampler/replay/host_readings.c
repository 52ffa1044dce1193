// Other threads and guests come and go within a second, so each nest needs readings of its own. A
// reading counts for all samples until the next.
//
// Memory is set against its own best in the run, which a tenth of the readings reach. So the probe
// needs no figure from a model, and says nothing where the memory was equally busy throughout.
#include "sampler/replay/host_readings.h"

#include "profile/observed_path.h"
#include "sampler/ring.h"

#include <math.h>

enum { READINGS_PER_BEST = 10 };

void lc_host_reader_read(struct lc_host_reader *reader, uint32_t cpu, uint64_t period,
                         struct lc_arena *arena) {
  uint64_t now = lc_event_now();
  if (now - reader->read_at < period)
    return;
  reader->latest = lc_core_reading_on(cpu);
  reader->read_at = now;
  if (reader->latest.line_seconds > 0)
    LC_PUSH(arena, &reader->line_picoseconds, (uint64_t)(1e12 * reader->latest.line_seconds));
}

void lc_host_reader_count(const struct lc_host_reader *reader, struct lc_stratum *stratum,
                          uint32_t samples) {
  if (reader->latest.dispatch_cycles <= LC_MAX_DISPATCH_CYCLES)
    stratum->by_dispatch_cycles[reader->latest.dispatch_cycles] += samples;
  if (reader->latest.line_seconds > 0) {
    stratum->samples_with_line_rate += samples;
    stratum->line_rates += samples / reader->latest.line_seconds;
  }
}

static void add_rows(const struct lc_replay_function *function, uint32_t loop, double best_seconds,
                     struct lc_profile_module *module) {
  const struct lc_stratum *stratum = &function->strata[loop];
  struct lc_arena *arena = function->owner->arena;
  uint64_t header = lc_header_address(&function->cfg, loop),
           samples = stratum->samples_with_line_rate;
  for (unsigned cycles = 1; cycles <= LC_MAX_DISPATCH_CYCLES; cycles++)
    if (stratum->by_dispatch_cycles[cycles])
      LC_PUSH(arena, &module->dispatch, {header, cycles, stratum->by_dispatch_cycles[cycles]});
  double percent = 100 * (double)samples / stratum->line_rates / best_seconds;
  if (percent >= 1)
    LC_PUSH(arena, &module->memory,
            {header, (uint64_t)fmin(percent, LC_MAX_MEMORY_PERCENT), samples});
}

void lc_host_reader_finish(struct lc_host_reader *reader,
                           const struct lc_replay_functions *functions,
                           struct lc_recording *recording) {
  LC_SORT(reader->line_picoseconds, lc_compare_uint64);
  size_t best = reader->line_picoseconds.count / READINGS_PER_BEST;
  double best_seconds = best ? 1e-12 * (double)reader->line_picoseconds.items[best] : NAN;
  LC_EACH (function, functions->decoded)
    for (uint32_t loop = 0; (*function)->strata && loop < (*function)->cfg.loops.count; loop++)
      add_rows(*function, loop, best_seconds, &recording->modules.items[(*function)->file->index]);
}
