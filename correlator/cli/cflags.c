// `loopcorr cflags` prints the flags that make a compiler record its decisions. A compiler that is
// named is asked what it is, and a clang whether the plugin loads in it.
#include "cli/command.h"
#include "process/compiler.h"
#include "render/format/json.h"

#include <string.h>

static struct lc_error *choose_flag(const char *compiler, struct lc_invocation *invocation,
                                    const char **flag) {
  if (!compiler) {
    *flag = lc_plugin_flag(&invocation->arena);
    if (*flag)
      return NULL;
    return lc_error_format("loopcorr.so is not beside this program; build it, or name the "
                           "compiler with --cc to get flags that need no plugin");
  }
  struct lc_decision_source recording;
  if (!lc_decision_source_of(compiler, &invocation->arena, &recording))
    return lc_error_format(
        "'%s' does not run as a clang or a GCC; give --cc a compiler's name or path", compiler);
  if (recording.is_clang && !recording.has_plugin)
    lc_notes_add(&invocation->notes,
                 "the plugin has no module for %s; keep the sources and the "
                 "remark files that these flags write",
                 compiler);
  if (!recording.flag)
    lc_notes_add(&invocation->notes,
                 "%s cannot record its decisions in a form that loopcorr reads; "
                 "debug info alone gives source lines and roles",
                 compiler);
  *flag = recording.flag;
  return NULL;
}

static struct lc_error *run(struct lc_invocation *invocation) {
  const char *compiler = NULL, *flag = NULL;
  const struct lc_option options[] = {
      {"cc", "CC", "The compiler, as make's CC names it (default: a clang with a module)", 'c',
       .text = &compiler}};
  LC_TRY(lc_invocation_parse(invocation, options, LC_COUNT_OF(options)));
  LC_TRY(choose_flag(compiler, invocation, &flag));
  if (invocation->json) {
    lc_json_print(invocation->terminal.file,
                  json_pack("{s[so*]}", "flags", "-g", flag ? lc_json_text(flag) : NULL));
    return NULL;
  }
  if (flag && strpbrk(flag, " \t"))
    lc_notes_add(&invocation->notes,
                 "the plugin's path has a blank, which $(...) splits; quote the flag");
  lc_terminal_line(&invocation->terminal, LC_PLAIN, "-g%s%s", flag ? " " : "", flag ? flag : "");
  return NULL;
}

const struct lc_command lc_cflags_command = {
    "cflags", "Print the flags that make a compiler record its decisions", run,
    .help = "Prints the flags that make a compiler record what it did to each loop. Under -flto, "
            "give them to the link step too.\v"
            "Examples:\n"
            "  clang -O3 $(loopcorr cflags) solver.c -o solver\n"
            "  gcc -O3 $(loopcorr cflags --cc gcc) solver.c -o solver"};
