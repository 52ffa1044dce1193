// loopcorr calibrate
#include "cli/command.h"
#include "render/calibration_output.h"

#include <string.h>
#include <unistd.h>

enum { OPTION_BASE = 0x200, OPTION_SECONDS };

struct options {
  const char *output, *base;
  double seconds;
};

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
static error_t take_option(int key, char *value, struct argp_state *state) {
  struct options *options = state->input;
  if (key == 'o')
    options->output = value;
  else if (key == OPTION_BASE)
    options->base = value;
  else if (key == OPTION_SECONDS)
    options->seconds = lc_parse_number(value, "--seconds", 0.1, 3600, state);
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "FILE", 0, "Where to write the model (default: host.yaml)", 0},
            {"base", OPTION_BASE, "NAME", 0,
             "The CPU whose ports and other figures to keep (default: the host's)", 0},
            {"seconds", OPTION_SECONDS, "N", 0,
             "How long to measure (default: 30); a busy host needs more", 0},
            {0}},
    .parser = take_option,
    .doc =
        "Measures the widths, latencies and throughputs of this x86-64 host, without counters or "
        "root, and writes a model file for --cpu.\v"
        "Examples:\n"
        "  loopcorr calibrate && loopcorr loops solver --cpu host.yaml\n"
        "  taskset -c 2 loopcorr calibrate --base znver5 -o new-core.yaml"};

// A terminal gets one line that counts up; a log gets a line for each fifth.
static void show_progress(double share, void *context) {
  int *shown = context, step = isatty(STDERR_FILENO) ? 1 : 20;
  int percent = (int)(100 * share) / step * step;
  if (percent > *shown)
    fprintf(stderr, "loopcorr: measuring, %d%%%c", percent,
            step > 1 || percent == 100 ? '\n' : '\r');
  *shown = percent;
}

static void close_cpu(struct lc_cpu **cpu) {
  lc_cpu_close(*cpu);
}

static struct lc_error *open_base(const char *name, struct lc_arena *arena, struct lc_cpu **base) {
  const char *host = lc_cpu_host_name(LC_ARCH_X86_64, arena);
  if (!host)
    return lc_error_format("only an x86-64 host can be measured; `loopcorr cpus` lists the models");
  LC_TRY(lc_cpu_open(name ? name : host, LC_ARCH_X86_64, base));
  if (name && strcmp(name, "native") != 0 && strcmp(name, (*base)->name) != 0)
    return lc_error_format("--base takes the name of a CPU, such as %s, and not a file",
                           (*base)->name);
  return NULL;
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct options options = {.output = "host.yaml", .seconds = 30};
  LC_TRY(lc_invocation_parse(invocation, &parser, &options, 0, 0));
  LC_CLEANUP(close_cpu) struct lc_cpu *base = NULL;
  LC_TRY(open_base(options.base, &invocation->arena, &base));
  LC_CLEANUP(lc_output_deinit) struct lc_output output;
  LC_TRY(lc_invocation_open_output(invocation, options.output, NULL, &output));
  LC_CLEANUP(lc_calibration_deinit) struct lc_calibration calibration;
  LC_TRY(lc_calibration_init(&calibration, base, lc_calibration_host_bits()));

  int shown = -1;
  lc_probe_readings_take(&calibration.readings, options.seconds, show_progress, &shown);
  show_progress(1, &shown);
  lc_calibration_conclude(&calibration);
  lc_write_model_file(output.file, &calibration);
  LC_TRY(lc_output_commit(&output));
  if (lc_output_is_stdout(options.output))
    invocation->terminal = lc_terminal_for(stderr);
  if (invocation->json)
    lc_json_print(invocation->terminal.file, lc_json_calibration(&calibration, options.output));
  else
    lc_print_calibration(&invocation->terminal, &calibration, options.output);
  return NULL;
}

const struct lc_command lc_calibrate_command = {"calibrate",
                                                "Measure this host, and write its model", run};
