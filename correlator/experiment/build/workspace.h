// The workspace that a triage works at: what the user asked for, a folder for the builds, and the
// state that all runs share.
#pragma once

#include "diff/pair_group.h"
#include "process/compiler.h"
#include "process/job.h"
#include "process/shell.h"

// Either `sources` or `build_command` is given. What is NULL or 0 has its default.
struct lc_setup {
  const char *command_line;            // that asks for all this
  const char *commands[LC_SIDE_COUNT]; // "CC FLAGS"
  struct lc_strings sources, arguments;
  const char *build_command, *run_command;    // for the shell
  const char *module;                         // relative to the project's folder
  const char *project_folders[LC_SIDE_COUNT]; // by default the current one

  const char *keep;  // a folder to work in and leave behind
  double time_limit; // of each run, in seconds
  unsigned rounds;   // by default, as many as the noise calls for
  bool no_pin, no_profile, by_model;
  unsigned max_experiments; // that are timed; 0 for none

  struct lc_module_options analysis;
  struct lc_diff_options selection;
  void (*tell)(const char *progress); // or NULL
};

struct lc_toolchain {
  const char *compiler; // for the shell
  struct lc_strings compiler_words, flags;
  const char *version; // or NULL
  struct lc_decision_source recording;
};

// A build or a run that went wrong.
struct lc_failure {
  bool is_of_program;      // the compiler or the program is at fault, not the request
  const char *command;     // or NULL
  struct lc_strings lines; // the last of its output
};

struct lc_workspace {
  const struct lc_setup *setup;
  struct lc_arena *arena;
  struct lc_notes *notes;
  const char *folder; // absolute
  struct lc_toolchain toolchains[LC_SIDE_COUNT];
  bool samples, has_sampled;   // the first, unless the kernel refuses
  bool is_parallel, is_pinned; // the program, and its timed runs
  struct lc_failure failure;
};

// Whether or not this fails, the workspace must be deinitialized. Until then, interruptions wait.
LC_MUST_CHECK struct lc_error *lc_workspace_init(struct lc_workspace *workspace,
                                                 const struct lc_setup *setup,
                                                 struct lc_arena *arena, struct lc_notes *notes);
void lc_workspace_deinit(struct lc_workspace *workspace);

LC_PRINTF(2, 3)
void lc_workspace_tell(const struct lc_workspace *workspace, const char *format, ...);
// Sets `failure`.
void lc_workspace_record_failure(struct lc_workspace *workspace, const struct lc_job *job);
void lc_folder_remove(const char *path);
