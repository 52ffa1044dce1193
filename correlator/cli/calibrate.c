// loopcorr calibrate
#include "cli/command.h"
#include "render/calibration_output.h"

#include <string.h>
#include <unistd.h>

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
  const char *path = "host.yaml", *base_name = NULL;
  double seconds = 30;
  const struct lc_option options[] = {
      {"output", "FILE", "Where to write the model (default: host.yaml)", 'o', .text = &path},
      {"base", "NAME", "The CPU whose ports and other figures to keep (default: the host's)",
       .text = &base_name},
      {"seconds", "N", "How long to measure (default: 30); a busy host needs more",
       .number = {&seconds, 0.1, 3600}}};
  LC_TRY(lc_invocation_parse(invocation, options, LC_COUNT_OF(options)));
  LC_CLEANUP(close_cpu) struct lc_cpu *base = NULL;
  LC_TRY(open_base(base_name, &invocation->arena, &base));
  LC_CLEANUP(lc_output_deinit) struct lc_output output;
  LC_TRY(lc_invocation_open_output(invocation, path, NULL, &output));
  LC_CLEANUP(lc_calibration_deinit) struct lc_calibration calibration;
  LC_TRY(lc_calibration_init(&calibration, base, lc_calibration_host_bits()));

  int shown = -1;
  lc_probe_readings_take(&calibration.readings, seconds, show_progress, &shown);
  show_progress(1, &shown);
  lc_calibration_conclude(&calibration);
  lc_write_model_file(output.file, &calibration);
  LC_TRY(lc_output_commit(&output));
  if (lc_output_is_stdout(path))
    invocation->terminal = lc_terminal_for(stderr);
  if (invocation->json)
    lc_json_print(invocation->terminal.file, lc_json_calibration(&calibration, path));
  else
    lc_print_calibration(&invocation->terminal, &calibration, path);
  return NULL;
}

const struct lc_command lc_calibrate_command = {
    "calibrate", "Measure this host, and write its model", run,
    .help =
        "Measures the widths, latencies and throughputs of this x86-64 host, without counters or "
        "root, and writes a model file for --cpu.\v"
        "Examples:\n"
        "  loopcorr calibrate && loopcorr loops solver --cpu host.yaml\n"
        "  taskset -c 2 loopcorr calibrate --base znver5 -o new-core.yaml"};
