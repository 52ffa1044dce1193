// Tells how busy others kept the program's cores and memory while each nest ran.
#pragma once

#include "sampler/core_timing.h"
#include "sampler/replay/stats.h"

// All zeros has read nothing.
struct lc_host_reader {
  struct lc_core_reading latest;
  uint64_t read_at;
  LC_ARRAY(uint64_t) line_picoseconds; // of all readings
};

// Takes a new reading on that CPU, unless the latest is less than `period` nanoseconds old.
void lc_host_reader_read(struct lc_host_reader *reader, uint32_t cpu, uint64_t period,
                         struct lc_arena *arena);
// Counts the latest reading for so many samples.
void lc_host_reader_count(const struct lc_host_reader *reader, struct lc_stratum *stratum,
                          uint32_t samples);
void lc_host_reader_finish(struct lc_host_reader *reader,
                           const struct lc_replay_functions *functions,
                           struct lc_recording *recording);
