#include "cli/module_options.h"

struct lc_error *lc_module_arguments_parse(struct lc_module_arguments *arguments,
                                           struct lc_invocation *invocation,
                                           const struct lc_option *own, size_t count) {
  struct lc_module_options *chosen = &arguments->options;
  const struct lc_option options[] = {
      {"cpu", "NAME|FILE",
       "The CPU to model (default: the profile's; else the host if it can run the code; else the "
       "one it was built for)",
       .text = &chosen->cpu},
      {"trip-count", "N",
       "Iterations per entry of innermost loops whose count is not a constant (default: very many)",
       .count = {&chosen->trip_count, 1, 1000000000000}},
      {"profile", "FILE",
       "What `loopcorr record` or `perf record` wrote, or a folder of such files; may be repeated",
       .list = &arguments->profile_paths},
      {.help = "For code built without the plugin:"},
      {"build-dir", "DIR", "The folder of compile_commands.json", 'p',
       .text = &chosen->sources.build_folder},
      {"source-map", "OLD=NEW", "Look for the sources under OLD in NEW; may be repeated",
       .list = &chosen->sources.source_maps},
      {"no-scan", NULL, "Do not parse sources; go by the debug info alone",
       .flag = &chosen->sources.no_scan},
      {"remarks", "PATH", "A file or folder of optimization records; may be repeated",
       .list = &chosen->sources.remark_paths},
      {.help = "For detached debug info:"},
      {"debug-dir", "DIR", "Also look in DIR; may be repeated",
       .list = &chosen->image.debug_folders},
      {"debuginfod", NULL, "Also ask the servers in DEBUGINFOD_URLS",
       .flag = &chosen->image.use_debuginfod}};
  lc_invocation_add_options(invocation, own, count);
  return lc_invocation_parse(invocation, options, LC_COUNT_OF(options));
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
