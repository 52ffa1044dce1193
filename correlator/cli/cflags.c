// `loopcorr cflags` prints the flags that make a compiler record its decisions. A compiler that is
// named is asked what it is, and a clang whether the plugin loads in it.
#include "base/text.h"
#include "cli/command.h"
#include "render/json.h"
#include "source/file.h"

#include <string.h>

static const char remark_flag[] = "-fsave-optimization-record";

static const struct argp_option options[] = {
    {"cc", 'c', "CC", 0, "The compiler, as make's CC names it (default: a clang with a module)", 0},
    {0}};

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
static error_t parse_option(int key, char *value, struct argp_state *state) {
  if (key != 'c')
    return ARGP_ERR_UNKNOWN;
  *(const char **)state->input = value;
  return 0;
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .doc = "Prints the flags that make a compiler record what it did to each loop. Under -flto, "
           "give them to the link step too.\v"
           "Examples:\n"
           "  clang -O3 $(loopcorr cflags) solver.c -o solver\n"
           "  gcc -O3 $(loopcorr cflags --cc gcc) solver.c -o solver"};

// Beside the program in a build tree, and in ../lib once installed.
static const char *find_plugin(struct lc_arena *arena) {
  static const char *const places[] = {"../loopcorr.so", "../../lib/loopcorr.so"};
  char *program = realpath("/proc/self/exe", NULL);
  const char *found = NULL;
  for (size_t i = 0; program && i < LC_COUNT_OF(places) && !found; i++)
    if (lc_file_time(lc_path_resolve(arena, program, places[i])))
      found = lc_path_resolve(arena, program, places[i]);
  free(program);
  return found;
}

// All that the compiler prints when it lists its macros; NULL if it fails.
static const char *probe(const char *compiler, const char *flag, struct lc_arena *arena) {
  setenv("LOOPCORR_FLAG", flag, true); // so that the shell leaves the plugin's path alone
  const char *command = lc_arena_printf(
      arena, "%s \"$LOOPCORR_FLAG\" -dM -E -x c /dev/null </dev/null 2>&1", compiler);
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

static struct lc_error *choose_flag(const char *compiler, struct lc_invocation *invocation,
                                    const char **flag) {
  struct lc_arena *arena = &invocation->arena;
  const char *plugin = find_plugin(arena);
  *flag = plugin ? lc_arena_printf(arena, "-fplugin=%s", plugin) : NULL;
  if (!compiler)
    return plugin ? NULL
                  : lc_error_format("loopcorr.so is not beside this program; build it, or name the "
                                    "compiler with --cc to get flags that need no plugin");
  const char *macros = *compiler ? probe(compiler, "-w", arena) : NULL;
  if (!macros || !strstr(macros, "#define __GNUC__ "))
    return lc_error_format(
        "'%s' does not run as a clang or a GCC; give --cc a compiler's name or path", compiler);
  bool is_clang = strstr(macros, "#define __clang__ ");
  const char *loaded = is_clang && plugin ? probe(compiler, *flag, arena) : NULL;
  if (loaded && !strstr(loaded, "loopcorr: warning"))
    return NULL;
  if (is_clang)
    lc_notes_add(&invocation->notes,
                 "the plugin has no module for %s; keep the sources and the "
                 "remark files that these flags write",
                 compiler);
  *flag = remark_flag;
  return NULL;
}

static struct lc_error *run(struct lc_invocation *invocation) {
  const char *compiler = NULL, *flag;
  LC_TRY(lc_invocation_parse(invocation, &parser, &compiler, 0, 0));
  LC_TRY(choose_flag(compiler, invocation, &flag));
  if (invocation->json) {
    lc_json_print(invocation->page.file, json_pack("{s[so]}", "flags", "-g", lc_json_text(flag)));
    return NULL;
  }
  if (strpbrk(flag, " \t"))
    lc_notes_add(&invocation->notes,
                 "the plugin's path has a blank, which $(...) splits; quote the flag");
  lc_page_line(&invocation->page, LC_PLAIN, "-g %s", flag);
  return NULL;
}

const struct lc_command lc_cflags_command = {
    "cflags", "Print the flags that make a compiler record its decisions", run};
