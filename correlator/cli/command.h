// What every command is given. A command is one file: an argp parser whose help ends with examples,
// and a function that calls the stages and hands their result to a renderer.
#pragma once

#include "base/output.h"
#include "render/format/terminal.h"

#include <argp.h>

struct lc_invocation {
  int argc;
  char **argv; // the first is "loopcorr COMMAND"

  struct lc_strings operands; // these two are set by lc_invocation_parse
  bool json;

  struct lc_terminal terminal; // stdout
  struct lc_notes notes;       // printed on stderr when the command returns
  struct lc_arena arena;       // lives as long as the command
  int exit_status;             // unless the command fails: 1 if a gate tripped
};

// Takes --json and the operands, and leaves the other options to `parser`, whose input is
// `options`. Exits after --help or an unknown option. Fails unless there are `least` to `most`
// operands.
LC_MUST_CHECK struct lc_error *lc_invocation_parse(struct lc_invocation *invocation,
                                                   const struct argp *parser, void *options,
                                                   size_t least, size_t most);

// As a shell would take it. Parsing reorders the words, so ask first.
const char *lc_invocation_command_line(struct lc_invocation *invocation);

// lc_output_init for a file that is no profile, and so must not replace one.
LC_MUST_CHECK struct lc_error *lc_invocation_open_output(struct lc_invocation *invocation,
                                                         const char *path,
                                                         const struct lc_strings *inputs,
                                                         struct lc_output *output);

// An error is printed on stderr, and makes the exit status 2.
struct lc_command {
  const char *name, *summary;
  struct lc_error *(*run)(struct lc_invocation *invocation);
};

// The value of a numeric option. Exits with a message unless it lies from `least` to `most`.
double lc_parse_number(const char *text, const char *option, double least, double most,
                       struct argp_state *state);
