// One build of the user's program, in a folder of its own, and all that is learnt about it.
#pragma once

#include "experiment/build/change.h"
#include "experiment/build/path_map.h"
#include "experiment/build/program_output.h"
#include "experiment/timing/attribution.h"

struct lc_program {
  const char *name; // "base", "new", "experiment-1", ...
  enum lc_side side;
  const char *folder;
  const char *path;    // of the module
  const char *command; // "CC FLAGS", with the change
  struct lc_transcript transcript;

  // These have the user's paths turned into the copy's, if there is one.
  const char *run_command; // or NULL
  struct lc_strings arguments;
  struct lc_strings environment; // "NAME=VALUE", for those that differ from ours

  // For a project; else NULL and empty.
  const char *home, *tree; // its folder, and the copy of that
  struct lc_path_map paths;
  double copied; // when the copy was complete, on the clock of lc_file_time

  // Set by lc_program_study.
  struct lc_profile profile;
  struct lc_module module;
  struct lc_result result;
  struct lc_timesheet sheet;

  LC_ARRAY(struct lc_timed_run) laps; // of the latest race
};

// Compiles a side with a change. The user's files are only read. Whether or not this fails, the
// build must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_program_build(struct lc_program *build, struct lc_bench *bench,
                                                const char *name, enum lc_side side,
                                                const struct lc_tweak *change);
void lc_program_deinit(struct lc_program *build);
// How to run it.
struct lc_job lc_program_job(const struct lc_program *build, const struct lc_setup *setup,
                             struct lc_arena *arena);

// Analyses it for the CPU of the setup, or else the host's, with its profile if it has one.
LC_MUST_CHECK struct lc_error *lc_program_analyse(struct lc_program *build, struct lc_bench *bench,
                                                  struct lc_notes *notes);
// Whether the functions of the two have the same bytes. The first must have been analysed.
LC_MUST_CHECK struct lc_error *lc_programs_are_alike(const struct lc_program *a,
                                                     const struct lc_program *b, bool *are_alike);
