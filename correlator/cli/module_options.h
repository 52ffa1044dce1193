// The options of every command that analyses a module.
#pragma once

#include "analysis/module.h"
#include "cli/command.h"

struct lc_module_arguments {
  struct lc_module_options options;
  struct lc_strings profile_paths;
  bool shows_more;
  struct lc_arena *arena;
};

// Children for a command's parser. Their input is a struct lc_module_arguments.
extern const struct argp_child lc_module_parsers[];

// The parser of such a command. It may have one option of its own, which asks for longer output.
enum { LC_OPTION_MORE = 'v' };
error_t lc_take_command_option(int key, char *value, struct argp_state *state);

// Merges the profiles that were named, if any, and puts the result in the options. Whether or not
// this fails, the profile must be deinitialized.
LC_MUST_CHECK struct lc_error *
lc_module_arguments_read_profile(struct lc_module_arguments *arguments, struct lc_profile *profile,
                                 struct lc_notes *notes);
