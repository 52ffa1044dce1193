// `loopcorr scan` lists source loops and their pragmas, with no binary.
#include "render/scan_output.h"

#include "cli/command.h"
#include "source/source_scan.h"

static struct lc_error *run(struct lc_invocation *invocation) {
  struct lc_source_scan scan = {0};

  const struct lc_option options[] = {{"build-dir", "BUILD_DIR",
                                       "The folder with compile_commands.json", 'p',
                                       .text = &scan.build_folder}};
  LC_TRY(lc_invocation_parse(invocation, options, LC_COUNT_OF(options)));
  scan.flags = invocation->rest;
  scan.paths = invocation->operands;
  if (!scan.paths.count && !scan.build_folder)
    return lc_error_format("name the sources to scan, or a build folder with -p");
  struct lc_source_unit loops;
  LC_TRY(lc_source_scan_run(&scan, &invocation->notes, &invocation->arena, &loops));
  if (invocation->json)
    lc_json_print_scan(invocation->terminal.file, &loops);
  else
    lc_print_scan(&invocation->terminal, &loops);
  return NULL;
}

const struct lc_command lc_scan_command = {
    "scan",
    "List source loops and pragmas, with no binary",
    run,
    .operands = {"SOURCE... [-- FLAGS]\n-p BUILD_DIR [SOURCE...]", 0, SIZE_MAX},
    .rest = LC_REST_AFTER_DASHES,
    .help = "Lists the loops of C and C++ sources, with their steps and pragmas. --json adds each "
            "loop's array accesses and their strides.\v"
            "Examples:\n"
            "  loopcorr scan solver.c -- -Iinclude -DSINGLE\n"
            "  loopcorr scan -p build --json"};
