#include "process/job.h"

#include "process/child.h"

#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

enum { NAP_MILLISECONDS = 50 };

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
static volatile sig_atomic_t interruption;

static void remember_interruption(int signal) {
  interruption = signal;
}

// One that is ignored, as under nohup, stays so.
static void replace_handlers(void (*handler)(int)) {
  for (size_t i = 0; i < LC_COUNT_OF(interruptions); i++)
    if (signal(interruptions[i], handler) == SIG_IGN)
      signal(interruptions[i], SIG_IGN);
}

void lc_interruptions_defer(void) {
  replace_handlers(remember_interruption);
}

struct lc_error *lc_interruptions_check(int signal) {
  if (signal)
    raise(signal);
  return interruption ? lc_error_format("interrupted") : NULL;
}

void lc_interruptions_resume(void) {
  replace_handlers(SIG_DFL);
  if (interruption)
    raise(interruption);
}

double lc_seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

struct lc_launch_options lc_job_options(const struct lc_job *job, struct lc_arena *arena) {
  const char **command = LC_NEW(arena, const char *, job->words.count + 1);
  memcpy(command, job->words.items, job->words.count * sizeof *command);
  return (struct lc_launch_options){.command = command,
                                    .folder = job->folder,
                                    .stdin_path = "/dev/null",
                                    .stdout_path = job->output,
                                    .stderr_path = job->errors,
                                    .time_limit = job->time_limit ? job->time_limit : INFINITY};
}

static struct lc_error *await(const struct lc_launch_options *options,
                              struct lc_exit_info *exit_info, int *interrupted_by) {
  LC_CLEANUP(lc_child_deinit) struct lc_child child;
  LC_TRY(lc_child_init(&child, options));
  LC_TRY(lc_child_start(&child));
  for (double started = lc_seconds_now(); child.pid;) {
    poll(&(struct pollfd){child.signals, POLLIN, 0}, 1, NAP_MILLISECONDS);
    lc_child_handle_signals(&child);
    exit_info->wall_seconds = lc_seconds_now() - started;
    exit_info->timed_out |= child.pid && exit_info->wall_seconds > options->time_limit;
    if (exit_info->timed_out)
      lc_child_signal(&child, SIGKILL);
  }
  const struct timeval *user = &child.usage.ru_utime, *system = &child.usage.ru_stime;
  exit_info->cpu_seconds = user->tv_sec + system->tv_sec + (user->tv_usec + system->tv_usec) * 1e-6;
  exit_info->wait_status = child.wait_status;
  *interrupted_by = child.interrupted_by;
  return NULL;
}

struct lc_error *lc_job_run(const struct lc_job *job, struct lc_exit_info *exit_info) {
  LC_SCRATCH(scratch);
  *exit_info = (struct lc_exit_info){0};
  LC_TRY(lc_interruptions_check(0));
  struct lc_launch_options options = lc_job_options(job, &scratch);
  int interrupted_by = 0;
  LC_TRY(await(&options, exit_info, &interrupted_by));
  return lc_interruptions_check(interrupted_by);
}

const char *lc_exit_info_fault(const struct lc_exit_info *exit_info, struct lc_arena *arena) {
  int status = exit_info->wait_status;
  if (exit_info->timed_out)
    return "reached the time limit";
  if (!WIFSIGNALED(status))
    return status ? lc_arena_printf(arena, "exited with status %d", WEXITSTATUS(status)) : NULL;
  const char *name = sigabbrev_np(WTERMSIG(status));
  return lc_arena_printf(arena, "was ended by SIG%s", name ? name : "RT");
}
