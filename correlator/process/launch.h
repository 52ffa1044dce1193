// How a command is started. All zeros but `command` runs it as a shell would.
#pragma once

struct lc_launch_options {
  const char *const *command; // ends with NULL; the first is looked for in PATH
  const char *folder;         // to run in; NULL for the current one
  const char *stdin_path, *stdout_path, *stderr_path; // NULL to pass ours on
  // Seconds of wall time; 0 for none. With a limit the command gets a process group of its own, all
  // of which is killed at the limit.
  double time_limit;
};
