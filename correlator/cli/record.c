// loopcorr record [-o FILE] -- COMMAND...
#include "cli/command.h"
#include "profile/profile.h"
#include "sampler/sampler.h"

#include <ctype.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { OPTION_THOROUGH = 0x200, OPTION_NO_TRIP_COUNTS };
enum { MIN_FREQUENCY = 10, MAX_FREQUENCY = 20000, FEW_SAMPLES = 100 };

struct arguments {
  struct lc_sampler_options sampler;
  bool is_quiet;
};

static unsigned parse_frequency(const char *text, struct argp_state *state) {
  char *end;
  unsigned long frequency = strtoul(text, &end, 10);
  if (!isdigit((unsigned char)*text) || *end || frequency < MIN_FREQUENCY ||
      frequency > MAX_FREQUENCY)
    argp_failure(state, argp_err_exit_status, 0, "--frequency takes a whole number from %d to %d",
                 MIN_FREQUENCY, MAX_FREQUENCY);
  return (unsigned)frequency;
}

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
static error_t take_option(int key, char *value, struct argp_state *state) {
  struct arguments *arguments = state->input;
  switch (key) {
  case 'o':
    arguments->sampler.output = value;
    return 0;
  case 'F':
    arguments->sampler.frequency = parse_frequency(value, state);
    return 0;
  case OPTION_THOROUGH:
    arguments->sampler.depth = LC_DEPTH_THOROUGH;
    return 0;
  case OPTION_NO_TRIP_COUNTS:
    arguments->sampler.depth = LC_DEPTH_NONE;
    return 0;
  case 'q':
    arguments->is_quiet = true;
    return 0;
  case ARGP_KEY_ARG: // the rest is the command's, options too
    arguments->sampler.launch.command = (const char *const *)&state->argv[state->next - 1];
    state->next = state->argc;
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp_option options[] = {
    {"output", 'o', "FILE", 0,
     "Where to write the profile (default: " LC_DEFAULT_PROFILE
     "); under mpirun or srun, each rank writes FILE.RANK",
     0},
    {"frequency", 'F', "N", 0, "Samples per CPU second (default: 400; 2000 if thorough)", 0},
    {"thorough", OPTION_THOROUGH, NULL, 0,
     "Spend up to a quarter of a core on trip counts and branches, for short runs or many loops",
     0},
    {"no-trip-counts", OPTION_NO_TRIP_COUNTS, NULL, 0,
     "Only sample: do not read the program's memory or set breakpoints", 0},
    {"quiet", 'q', NULL, 0, "Do not say what was written", 0},
    {0}};

static const struct argp parser = {
    .options = options,
    .parser = take_option,
    .args_doc = "-- COMMAND...",
    .doc = "Runs a command, and measures where its time goes, its loops' trip counts and the paths "
           "that they take. It exits as the command does.\v"
           "Examples:\n"
           "  loopcorr record -- ./solver input.dat\n"
           "  mpirun -n 8 loopcorr record -o run.profile -- ./solver\n"
           "  loopcorr report\n"
           "  loopcorr explain solver:relax.c:42 --profile " LC_DEFAULT_PROFILE};

// A shell stops a script only if its command died of the interrupt. The core, if any, is the
// command's.
static void die_of(int exit_status, void *unused) {
  (void)unused;
  int number = exit_status - 128;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  signal(number, SIG_DFL);
  raise(number);
}

static void tell(struct lc_invocation *invocation, const char *path,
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
  struct arguments arguments = {
      .sampler = {.output = LC_DEFAULT_PROFILE, .names_file_by_rank = true}};
  if (argp_parse(&parser, invocation->argc, invocation->argv, ARGP_IN_ORDER, NULL, &arguments) ||
      !arguments.sampler.launch.command)
    return lc_error_format("expected -- COMMAND...; `loopcorr record --help` has examples");
  struct lc_sampler_outcome outcome;
  LC_TRY(lc_sample_command(&arguments.sampler, &invocation->notes, &outcome));
  if (outcome.kept_earlier)
    lc_notes_add(&invocation->notes,
                 "the command failed as it started, so %s%s still holds the earlier run",
                 arguments.sampler.output, outcome.rank == LC_NO_RANK ? "" : ".RANK");
  else if (!arguments.is_quiet)
    tell(invocation, arguments.sampler.output, &outcome);
  // Our notes may find stderr closed, which is no reason to hide the command's status.
  signal(SIGPIPE, SIG_IGN);
  int status = outcome.wait_status;
  invocation->exit_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  if (WIFSIGNALED(status))
    on_exit(die_of, NULL);
  return NULL;
}

const struct lc_command lc_record_command = {"record", "Sample a run: time, trip counts and paths",
                                             run};
