#include "cli/command.h"

#include "base/file.h"
#include "process/shell.h"
#include "profile/recording.h"

#include <string.h>

enum { OPTION_JSON = 0x100 };

struct parse {
  struct lc_invocation *invocation;
  void *options;
};

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
static error_t take_option(int key, char *value, struct argp_state *state) {
  struct parse *parse = state->input;
  if (key == ARGP_KEY_INIT)
    state->child_inputs[0] = parse->options;
  else if (key == ARGP_KEY_ARG)
    LC_PUSH(&parse->invocation->arena, &parse->invocation->operands, value);
  else if (key == OPTION_JSON)
    parse->invocation->json = true;
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

struct lc_error *lc_invocation_parse(struct lc_invocation *invocation, const struct argp *parser,
                                     void *options, size_t least, size_t most) {
  static const struct argp_option shared[] = {
      {.name = "json", .key = OPTION_JSON, .doc = "Print JSON instead of text"}, {0}};
  const struct argp_child children[] = {{.argp = parser}, {0}};
  const struct argp whole = {.options = shared, .parser = take_option, .children = children};
  struct parse parse = {invocation, options};
  error_t failure = argp_parse(&whole, invocation->argc, invocation->argv, 0, NULL, &parse);
  if (failure)
    return lc_error_format("cannot read the command line: %s", strerror(failure));

  const char *command = invocation->argv[0];
  if (invocation->operands.count < least)
    return lc_error_format("expected %s; `%s --help` has examples", parser->args_doc, command);
  if (invocation->operands.count > most)
    return lc_error_format("unexpected argument '%s'; `%s --help` has examples",
                           invocation->operands.items[most], command);
  return NULL;
}

const char *lc_invocation_command_line(struct lc_invocation *invocation) {
  struct lc_strings words = {(const char **)invocation->argv + 1, invocation->argc - 1, 0};
  return lc_arena_printf(&invocation->arena, "%s %s", invocation->argv[0],
                         lc_shell_join(&words, &invocation->arena));
}

struct lc_error *lc_invocation_open_output(struct lc_invocation *invocation, const char *path,
                                           const struct lc_strings *inputs,
                                           struct lc_output *output) {
  LC_TRY(lc_output_init(output, path, inputs));
  if (!output->stream && lc_file_time(path) &&
      lc_recording_try_read(path, &invocation->arena, &(struct lc_recording){0}))
    return lc_error_format("will not overwrite %s, which is a profile; name another file to write",
                           path);
  return NULL;
}

double lc_parse_number(const char *text, const char *option, double least, double most,
                       struct argp_state *state) {
  char *end;
  double number = strtod(text, &end);
  if (end == text || *end || !(number >= least && number <= most))
    argp_failure(state, argp_err_exit_status, 0, "%s takes a number from %.15g to %.15g", option,
                 least, most);
  return number;
}
