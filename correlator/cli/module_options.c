#include "cli/module_options.h"

#include <ctype.h>

enum {
  OPTION_CPU = 0x200,
  OPTION_TRIP_COUNT,
  OPTION_PROFILE,
  OPTION_SOURCE_MAP,
  OPTION_NO_SCAN,
  OPTION_REMARKS,
  OPTION_DEBUG_DIR,
  OPTION_DEBUGINFOD,
};

static const uint64_t max_trips = 1000000000000;

static const struct argp_option options[] = {
    {"cpu", OPTION_CPU, "NAME|FILE", 0,
     "The CPU to model (default: the profile's; else the host if it can run the code; else the one "
     "it was built for)",
     0},
    {"trip-count", OPTION_TRIP_COUNT, "N", 0,
     "Iterations per entry of innermost loops whose count is not a constant (default: very many)",
     0},
    {"profile", OPTION_PROFILE, "FILE", 0,
     "What `loopcorr record` or `perf record` wrote, or a folder of such files; may be repeated",
     0},
    {.doc = "For code built without the plugin:", .group = 1},
    {"build-dir", 'p', "DIR", 0, "The folder of compile_commands.json", 0},
    {"source-map", OPTION_SOURCE_MAP, "OLD=NEW", 0,
     "Look for the sources under OLD in NEW; may be repeated", 0},
    {"no-scan", OPTION_NO_SCAN, NULL, 0, "Do not parse sources; go by the debug info alone", 0},
    {"remarks", OPTION_REMARKS, "PATH", 0,
     "A file or folder of optimization records; may be repeated", 0},
    {.doc = "For detached debug info:", .group = 2},
    {"debug-dir", OPTION_DEBUG_DIR, "DIR", 0, "Also look in DIR; may be repeated", 0},
    {"debuginfod", OPTION_DEBUGINFOD, NULL, 0, "Also ask the servers in DEBUGINFOD_URLS", 0},
    {0}};

static uint64_t parse_trip_count(const char *text, struct argp_state *state) {
  char *end;
  uint64_t count = strtoull(text, &end, 10);
  if (!isdigit((unsigned char)*text) || *end || !count || count > max_trips)
    argp_failure(state, argp_err_exit_status, 0,
                 "--trip-count takes a whole number from 1 to 10^12");
  return count;
}

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
static error_t take_option(int key, char *value, struct argp_state *state) {
  struct lc_module_arguments *arguments = state->input;
  struct lc_module_options *chosen = &arguments->options;
  switch (key) {
  case OPTION_CPU:
    chosen->cpu = value;
    return 0;
  case OPTION_TRIP_COUNT:
    chosen->trip_count = parse_trip_count(value, state);
    return 0;
  case OPTION_PROFILE:
    LC_PUSH(arguments->arena, &arguments->profile_paths, value);
    return 0;
  case 'p':
    chosen->sources.build_folder = value;
    return 0;
  case OPTION_SOURCE_MAP:
    LC_PUSH(arguments->arena, &chosen->sources.source_maps, value);
    return 0;
  case OPTION_NO_SCAN:
    chosen->sources.no_scan = true;
    return 0;
  case OPTION_REMARKS:
    LC_PUSH(arguments->arena, &chosen->sources.remark_paths, value);
    return 0;
  case OPTION_DEBUG_DIR:
    LC_PUSH(arguments->arena, &chosen->image.debug_folders, value);
    return 0;
  case OPTION_DEBUGINFOD:
    chosen->image.use_debuginfod = true;
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp parser = {.options = options, .parser = take_option};

const struct argp_child lc_module_parsers[] = {{.argp = &parser}, {0}};

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
error_t lc_take_command_option(int key, char *value, struct argp_state *state) {
  (void)value;
  struct lc_module_arguments *arguments = state->input;
  if (key == ARGP_KEY_INIT)
    state->child_inputs[0] = arguments;
  else if (key == LC_OPTION_MORE)
    arguments->shows_more = true;
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

struct lc_error *lc_module_arguments_read_profile(struct lc_module_arguments *arguments,
                                                  struct lc_profile *profile,
                                                  struct lc_notes *notes) {
  *profile = (struct lc_profile){0};
  if (!arguments->profile_paths.count)
    return NULL;
  arguments->options.profile = profile;
  return lc_profile_read(profile, &arguments->profile_paths, notes);
}
