// One build of the user's program, in a folder of its own, and what its runs showed.
#pragma once

#include "base/build_change.h"
#include "experiment/build/command_log.h"
#include "experiment/build/path_map.h"
#include "experiment/build/program_output.h"
#include "experiment/timing/attribution.h"
#include "experiment/timing/estimate.h"
#include "experiment/workspace.h"

struct lc_variant {
  const char *name; // "base", "new", "experiment-1", ...
  const struct lc_toolchain *toolchain;
  struct lc_workspace *workspace;
  struct lc_build_change change;
  const char *changed_unit; // the source file to which the change is confined, or NULL
  const char *folder;
  const char *path;        // of the module
  struct lc_strings flags; // the toolchain's, with the change
  const char *command;     // the compiler and those flags
  struct lc_program_output program_output;
  struct lc_build_commands commands;      // that built it; a project with a change may log none
  LC_ARRAY(struct lc_build_unit *) units; // that were asked for

  // These have the user's paths turned into the copy's, if there is one.
  const char *run_command; // or NULL
  struct lc_strings arguments;
  struct lc_strings environment; // "NAME=VALUE", for those that differ from ours

  // For a project; else NULL and empty.
  const char *project, *tree; // its folder, and the copy of that
  struct lc_path_map paths;
  double copied; // when the copy was complete, on the clock of lc_file_time
  // If it has no copy of its own: the variant in whose copy it runs, in place of that one's module.
  const struct lc_variant *host;

  // Set by lc_variant_profile.
  struct lc_profile profile;
  struct lc_module module;
  struct lc_result result;
  struct lc_attribution attribution;

  struct lc_layout *layouts;          // LC_LAYOUTS of them, or NULL
  LC_ARRAY(struct lc_timed_run) runs; // one for each round of the latest timing
  struct lc_timing_design design;     // of that timing
};

enum lc_time_kind { LC_CPU_TIME, LC_WALL_TIME };

void lc_variant_deinit(struct lc_variant *variant);
// The command that runs the variant.
struct lc_job lc_variant_job(const struct lc_variant *variant, struct lc_arena *arena);
// For a variant with a host, exchanges their modules; else does nothing. Call it before a run, and
// again after.
LC_MUST_CHECK struct lc_error *lc_variant_exchange_modules(const struct lc_variant *variant);

// Analyses it for the CPU of the options, or else the host's, with its profile if it has one.
LC_MUST_CHECK struct lc_error *lc_variant_analyse(struct lc_variant *variant,
                                                  struct lc_notes *notes);
// Whether the functions of the two have the same bytes. The first must have been analysed.
LC_MUST_CHECK struct lc_error *
lc_variants_have_same_code(const struct lc_variant *a, const struct lc_variant *b, bool *are_same);
// The time of `b` over that of `a`, from the rounds in which both were last timed.
struct lc_estimate lc_variants_ratio(const struct lc_variant *a, const struct lc_variant *b,
                                     enum lc_time_kind kind);
