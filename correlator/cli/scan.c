// `loopcorr scan` lists source loops and their pragmas, with no binary.
#include "render/scan.h"

#include "base/text.h"
#include "cli/command.h"
#include "source/source_scan.h"

static const struct argp_option options[] = {
    {"build-dir", 'p', "BUILD_DIR", 0, "The folder with compile_commands.json", 0}, {0}};

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
static error_t parse_option(int key, char *value, struct argp_state *state) {
  if (key != 'p')
    return ARGP_ERR_UNKNOWN;
  ((struct lc_source_scan *)state->input)->build_folder = value;
  return 0;
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "SOURCE... [-- FLAGS]\n-p BUILD_DIR [SOURCE...]",
    .doc = "Lists the loops of C and C++ sources, with their steps and pragmas. --json adds each "
           "loop's array accesses and their strides.\v"
           "Examples:\n"
           "  loopcorr scan solver.c -- -Iinclude -DSINGLE\n"
           "  loopcorr scan -p build --json"};

static void take_compiler_flags(struct lc_invocation *invocation, struct lc_strings *flags) {
  int own = 0;
  while (own < invocation->argc && !lc_text_equal(invocation->argv[own], "--"))
    own++;
  for (int i = own + 1; i < invocation->argc; i++)
    LC_PUSH(&invocation->arena, flags, invocation->argv[i]);
  invocation->argc = own;
  invocation->argv[own] = NULL;
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct lc_source_scan source_scan = {0};
  take_compiler_flags(invocation, &source_scan.flags);
  LC_TRY(lc_invocation_parse(invocation, &parser, &source_scan, 0, SIZE_MAX));
  source_scan.paths = invocation->operands;
  if (!source_scan.paths.count && !source_scan.build_folder)
    return lc_error_format("name the sources to scan, or a build folder with -p");
  struct lc_source_unit loops;
  LC_TRY(lc_source_scan_run(&source_scan, &invocation->notes, &invocation->arena, &loops));
  if (invocation->json)
    lc_render_scan_json(invocation->terminal.file, &loops);
  else
    lc_render_scan_text(&invocation->terminal, &loops);
  return NULL;
}

const struct lc_command lc_scan_command = {"scan", "List source loops and pragmas, with no binary",
                                           run};
