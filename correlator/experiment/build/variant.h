// One build of the user's program, in a folder of its own, and all that is learnt about it.
#pragma once

#include "experiment/build/change.h"
#include "experiment/build/path_map.h"
#include "experiment/build/program_output.h"
#include "experiment/timing/attribution.h"

struct lc_variant {
  const char *name; // "base", "new", "experiment-1", ...
  enum lc_side side;
  const char *folder;
  const char *path;    // of the module
  const char *command; // "CC FLAGS", with the change
  struct lc_program_output program_output;

  // These have the user's paths turned into the copy's, if there is one.
  const char *run_command; // or NULL
  struct lc_strings arguments;
  struct lc_strings environment; // "NAME=VALUE", for those that differ from ours

  // For a project; else NULL and empty.
  const char *home, *tree; // its folder, and the copy of that
  struct lc_path_map paths;
  double copied; // when the copy was complete, on the clock of lc_file_time

  // Set by lc_variant_profile.
  struct lc_profile profile;
  struct lc_module module;
  struct lc_result result;
  struct lc_attribution sheet;

  LC_ARRAY(struct lc_timed_run) laps; // of the latest race
};

// Compiles a side with a change. The user's files are only read. Whether or not this fails, the
// build must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_variant_build(struct lc_variant *build,
                                                struct lc_workspace *workspace, const char *name,
                                                enum lc_side side,
                                                const struct lc_variant_change *change);
void lc_variant_deinit(struct lc_variant *build);
// How to run it.
struct lc_job lc_variant_job(const struct lc_variant *build, const struct lc_setup *setup,
                             struct lc_arena *arena);

// Analyses it for the CPU of the setup, or else the host's, with its profile if it has one.
LC_MUST_CHECK struct lc_error *lc_variant_analyse(struct lc_variant *build,
                                                  struct lc_workspace *workspace,
                                                  struct lc_notes *notes);
// Whether the functions of the two have the same bytes. The first must have been analysed.
LC_MUST_CHECK struct lc_error *lc_variants_are_alike(const struct lc_variant *a,
                                                     const struct lc_variant *b, bool *are_alike);
