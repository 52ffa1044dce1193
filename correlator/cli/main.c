// Picks the command, then reports its notes and its error.
#include "base/text.h"
#include "cli/command.h"
#include "render/format/table.h"

#include <argp.h>
#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <string.h>

#define COMMAND(name) extern const struct lc_command lc_##name##_command;
#include "cli/commands.def"
#undef COMMAND

static const struct lc_command *const commands[] = {
#define COMMAND(name) &lc_##name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL};

static void print_help(struct lc_invocation *invocation) {
  fputs("Usage: loopcorr COMMAND [OPTION...]\n"
        "Says what the compiler made of a source loop, and what limits it on a CPU.\n\n",
        stdout);
  struct lc_table table = {.arena = &invocation->arena, .alignment = "ll", .indent = 2};
  for (const struct lc_command *const *command = commands; *command; command++)
    lc_table_add(&table, LC_PLAIN, "%s|%s", (*command)->name, (*command)->summary);
  lc_table_print(&table, &invocation->terminal);
  fputs("\nExamples:\n"
        "  clang -O3 -g -fplugin=loopcorr.so solver.c -o solver\n"
        "  loopcorr loops solver\n"
        "  loopcorr explain solver:solver.c:42\n"
        "  loopcorr record -- ./solver && loopcorr report\n"
        "  loopcorr diff solver.old solver --cpu znver3\n\n"
        "`loopcorr COMMAND --help` lists a command's options.\n",
        stdout);
}

static struct lc_error *run_command(struct lc_invocation *invocation) {
  const char *name = invocation->argv[0];
  struct lc_strings names = {0};
  for (const struct lc_command *const *command = commands; *command; command++) {
    if (lc_text_equal(name, (*command)->name)) {
      invocation->argv[0] = lc_arena_printf(&invocation->arena, "loopcorr %s", name);
      invocation->command = *command;
      const struct lc_option json = {"json", NULL, "Print JSON instead of text",
                                     .flag = &invocation->json};
      if ((*command)->rest != LC_REST_FROM_OPERAND)
        lc_invocation_add_options(invocation, &json, 1);
      return (*command)->run(invocation);
    }
    LC_PUSH(&invocation->arena, &names, (*command)->name);
  }
  return lc_error_format("unknown command '%s'; the closest is '%s', and --help lists them all",
                         name, lc_strings_closest(&names, name));
}

static struct lc_error *run(struct lc_invocation *invocation) {
  if (invocation->argc < 1)
    return lc_error_format("expected a command; `loopcorr --help` lists them");
  const char *first = invocation->argv[0];
  if (lc_text_equal(first, "--help") || lc_text_equal(first, "-h") || lc_text_equal(first, "help"))
    print_help(invocation);
  else if (lc_text_equal(first, "--version"))
    puts("loopcorr " LOOPCORR_VERSION);
  else
    LC_TRY(run_command(invocation));
  if (fflush(stdout) != 0 || ferror(stdout))
    return lc_error_format("cannot write the output: %s", strerror(errno));
  return NULL;
}

// Each function's analysis frees what the next one allocates. By default glibc would give that
// memory back to the kernel, and fault it in again.
static void keep_freed_memory(void) {
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

int main(int argc, char **argv) {
  keep_freed_memory();
  setlocale(LC_CTYPE, "C.UTF-8");
  argp_err_exit_status = LC_EXIT_BAD_INPUT;
  struct lc_invocation invocation = {
      .argc = argc - 1, .argv = argv + 1, .terminal = lc_terminal_for(stdout)};
  lc_notes_init(&invocation.notes);

  struct lc_error *error = run(&invocation);
  struct lc_terminal messages = lc_terminal_for(stderr);
  lc_strings_sort(&invocation.notes.messages); // threads add them in any order
  // An error stands alone: notes qualify an answer, and there is none.
  if (error)
    lc_terminal_line(&messages, LC_PLAIN, "loopcorr: %s", error->message);
  else
    LC_EACH (note, invocation.notes.messages)
      lc_terminal_line(&messages, LC_PLAIN, "loopcorr: note: %s", *note);
  int status = error ? LC_EXIT_BAD_INPUT : invocation.exit_status;

  lc_error_destroy(error);
  lc_notes_deinit(&invocation.notes);
  lc_arena_deinit(&invocation.arena);
  return status;
}
