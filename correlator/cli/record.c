// loopcorr record [-o FILE] -- COMMAND...
#include "cli/command.h"
#include "profile/profile.h"
#include "sampler/sampler.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>

enum { FEW_SAMPLES = 100 };

// A shell stops a script only if its command died of the interrupt. The core, if any, is the
// command's.
static void die_of(int exit_status, void *unused) {
  (void)unused;
  int number = exit_status - 128;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  signal(number, SIG_DFL);
  raise(number);
}

static void note_written(struct lc_invocation *invocation, const char *path,
                         const struct lc_sampler_outcome *outcome) {
  if (outcome->rank == 0)
    lc_notes_add(&invocation->notes, "each rank wrote %s.RANK; `loopcorr report %s` merges them",
                 path, path);
  else if (outcome->rank == LC_NO_RANK)
    lc_notes_add(
        &invocation->notes, "wrote %" PRIu64 " samples to %s%s", outcome->sample_count, path,
        outcome->sample_count < FEW_SAMPLES ? "; that is few, so run for longer or pass --thorough"
                                            : "");
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct lc_sampler_options sampler = {.output = LC_DEFAULT_PROFILE, .names_file_by_rank = true};
  uint64_t frequency = 0;
  bool is_quiet = false;
  const struct lc_option options[] = {
      {"output", "FILE",
       "Where to write the profile (default: " LC_DEFAULT_PROFILE
       "); under mpirun or srun, each rank writes FILE.RANK",
       'o', .text = &sampler.output},
      {"frequency", "N", "Samples per CPU second (default: 400; 2000 if thorough)", 'F',
       .count = {&frequency, 10, 20000}},
      {"thorough", NULL,
       "Spend up to a quarter of a core on trip counts and branches, for short runs or many loops",
       .choice = {&sampler.depth, LC_DEPTH_THOROUGH}},
      {"no-trip-counts", NULL, "Only sample: do not read the program's memory or set breakpoints",
       .choice = {&sampler.depth, LC_DEPTH_NONE}},
      {"quiet", NULL, "Do not say what was written", 'q', .flag = &is_quiet}};
  LC_TRY(lc_invocation_parse(invocation, options, LC_COUNT_OF(options)));
  if (!invocation->rest.count)
    return lc_error_format("expected -- COMMAND...; `loopcorr record --help` has examples");
  sampler.job = (struct lc_job){invocation->rest, .is_interactive = true};
  sampler.frequency = frequency;
  struct lc_sampler_outcome outcome;
  LC_TRY(lc_sample_command(&sampler, &invocation->notes, &outcome));
  if (outcome.kept_earlier)
    lc_notes_add(&invocation->notes,
                 "the command failed as it started, so %s%s still holds the earlier run",
                 sampler.output, outcome.rank == LC_NO_RANK ? "" : ".RANK");
  else if (!is_quiet)
    note_written(invocation, sampler.output, &outcome);
  // Our notes may find stderr closed, which is no reason to hide the command's status.
  signal(SIGPIPE, SIG_IGN);
  int status = outcome.exit_info.wait_status;
  invocation->exit_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  if (WIFSIGNALED(status))
    on_exit(die_of, NULL);
  return NULL;
}

const struct lc_command lc_record_command = {
    "record",
    "Sample a run: time, trip counts and paths",
    run,
    .operands = {"-- COMMAND...", 0, 0},
    .rest = LC_REST_FROM_OPERAND,
    .help =
        "Runs a command, and measures where its time goes, its loops' trip counts and the paths "
        "that they take. It exits as the command does.\v"
        "Examples:\n"
        "  loopcorr record -- ./solver input.dat\n"
        "  mpirun -n 8 loopcorr record -o run.profile -- ./solver\n"
        "  loopcorr report\n"
        "  loopcorr explain solver:relax.c:42 --profile " LC_DEFAULT_PROFILE};
