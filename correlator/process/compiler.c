#include "process/compiler.h"

#include "base/file.h"
#include "base/position.h"
#include "base/text.h"
#include "process/shell.h"

#include <stdio.h>
#include <string.h>

enum { MAX_VERSION_BYTES = 200 };

// The plugin is beside the program in a build tree, and in ../lib once installed.
const char *lc_plugin_flag(struct lc_arena *arena) {
  static const char *const places[] = {"../loopcorr.so", "../../lib/loopcorr.so"};
  const char *program = lc_path_real(arena, "/proc/self/exe");
  for (size_t i = 0; program && i < LC_COUNT_OF(places); i++)
    if (lc_file_time(lc_path_resolve(arena, program, places[i])))
      return lc_arena_printf(arena, "-fplugin=%s", lc_path_resolve(arena, program, places[i]));
  return NULL;
}

// All that the compiler prints; NULL if it fails.
static const char *ask(const char *compiler, const char *flags, struct lc_arena *arena) {
  const char *command = lc_arena_printf(arena, "%s %s </dev/null 2>&1", compiler, flags);
  // NOLINTNEXTLINE(bugprone-command-processor): CC is a shell command, such as "ccache gcc"
  FILE *output = popen(command, "re");
  if (!output)
    return NULL;
  char *text = NULL;
  bool has_text = getdelim(&text, &(size_t){0}, '\0', output) > 0;
  const char *kept = pclose(output) == 0 && has_text ? lc_arena_strdup(arena, text) : NULL;
  free(text);
  return kept;
}

static const char *list_macros(const char *compiler, const char *flag, struct lc_arena *arena) {
  const char *quoted = lc_shell_quote(flag, arena);
  return ask(compiler, lc_arena_printf(arena, "%s -dM -E -x c /dev/null", quoted), arena);
}

bool lc_decision_source_of(const char *compiler, struct lc_arena *arena,
                           struct lc_decision_source *out) {
  const char *macros = *compiler ? list_macros(compiler, "-w", arena) : NULL;
  if (!macros || !strstr(macros, "#define __GNUC__ "))
    return false;
  *out = (struct lc_decision_source){0};
  // These define the macros of clang or GCC, but have optimizers of their own.
  if (strstr(macros, "#define __INTEL_") || strstr(macros, "#define __NVCOMPILER "))
    return true;
  out->is_clang = strstr(macros, "#define __clang__ ");
  const char *plugin = out->is_clang ? lc_plugin_flag(arena) : NULL;
  const char *loaded = plugin ? list_macros(compiler, plugin, arena) : NULL;
  out->has_plugin = loaded && !strstr(loaded, "loopcorr: warning");
  static const char remarks[] = "-fsave-optimization-record"; // since GCC 9
  if (out->has_plugin)
    out->flag = plugin;
  else if (out->is_clang || list_macros(compiler, remarks, arena))
    out->flag = remarks;
  return true;
}

const char *lc_compiler_version(const char *compiler, struct lc_arena *arena) {
  const char *text = ask(compiler, "--version", arena);
  return text ? lc_line_copy(arena, text, MAX_VERSION_BYTES) : NULL;
}

// Each line is like "   tree-lim2   :  ON".
struct lc_strings lc_gcc_passes(const char *compiler, const char *flags, struct lc_arena *arena) {
  const char *text = ask(
      compiler, lc_arena_printf(arena, "%s -w -fdump-passes -S -x c /dev/null -o /dev/null", flags),
      arena);
  struct lc_strings lines = lc_strings_split(arena, text ? text : "", "\n"), passes = {0};
  LC_EACH (line, lines) {
    const char *name = *line + strspn(*line, " ");
    if (lc_text_ends_with(name, " ON"))
      LC_PUSH(arena, &passes, lc_arena_strndup(arena, name, strcspn(name, " ")));
  }
  return passes;
}
