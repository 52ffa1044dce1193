// What one profile file holds, whoever wrote it.
#pragma once

#include "image/image.h"
#include "profile/profile.h"

#include <stdio.h>

struct lc_recorded_sample {
  uint32_t module;
  struct lc_sample sample;
};

struct lc_recorded_thread {
  uint32_t pid, tid;
  int32_t rank;
  const char *name;                            // of its process
  LC_ARRAY(struct lc_recorded_sample) samples; // by module, then address
};

struct lc_recording {
  struct lc_profile_machine machine;
  struct lc_strings command;
  int64_t started;
  int32_t rank, rank_count; // a count of 0 unless a launcher started the recorder
  int exit_status;
  double wall_seconds, user_seconds, system_seconds;
  double seconds_per_sample; // 0 where it varies
  uint64_t lost_samples;
  double moves;
  bool has_call_chains, has_trip_counts;
  LC_ARRAY(struct lc_profile_module) modules;  // their samples are with the threads
  LC_ARRAY(struct lc_recorded_thread) threads; // by process
  struct lc_strings notes;                     // for the user; not stored
};

// Reads either format.
LC_MUST_CHECK struct lc_error *lc_recording_read(const char *path, struct lc_arena *arena,
                                                 struct lc_recording *out);

// False if the file is no profile.
static inline bool lc_recording_try_read(const char *path, struct lc_arena *arena,
                                         struct lc_recording *out) {
  struct lc_error *error = lc_recording_read(path, arena, out);
  bool was_read = !error;
  lc_error_destroy(error);
  return was_read;
}

// Our own format. `path` is for messages.
LC_MUST_CHECK struct lc_error *lc_recording_parse(const char *path, struct lc_bytes bytes,
                                                  struct lc_arena *arena, struct lc_recording *out);
void lc_recording_print(const struct lc_recording *recording, FILE *file);

// perf's. It opens the modules that the samples name, to turn their offsets into addresses; one
// with no build-id counts as changed if it is younger than `written`.
LC_MUST_CHECK struct lc_error *lc_perf_data_parse(const char *path, struct lc_bytes bytes,
                                                  double written, struct lc_arena *arena,
                                                  struct lc_recording *out);
// Whether this is the `data` of a folder that `perf record --threads` wrote. Its samples are in
// data.0, data.1 and so on, which are no profiles by themselves.
bool lc_perf_data_has_parts(const char *path);

enum { LC_PROFILE_VERSION = 1 };
#define LC_PROFILE_FORMAT "loopcorr-profile"
extern const char *const lc_observed_path_kind_names[LC_OBSERVED_PATH_CUT + 1];
