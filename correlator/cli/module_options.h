// The options of every command that analyses a module.
#pragma once

#include "analysis/module.h"
#include "cli/command.h"

struct lc_module_arguments {
  struct lc_module_options options;
  bool shows_more;
  struct lc_arena *arena;
};

// Children for a command's parser. Their input is a struct lc_module_arguments.
extern const struct argp_child lc_module_parsers[];

// The parser of such a command. It may have one option of its own, which asks for longer output.
enum { LC_OPTION_MORE = 'v' };
error_t lc_take_command_option(int key, char *value, struct argp_state *state);
