// Runs the AST pass in a child process, beside the compiler's own work.
#pragma once

#include "source/ast/ast_pass.h"

#include <sys/types.h>
#include <time.h>

struct lc_ast_process {
  pid_t id;
  int pipe; // from the child
  time_t started;
};

LC_MUST_CHECK struct lc_error *lc_ast_process_start(const struct lc_ast_pass_input *input,
                                                    struct lc_ast_process *out);
// A started process needs one call of either. Waiting fails if the child stays silent for
// `timeout` seconds, or with 0 for far longer than the compiler has taken.
LC_MUST_CHECK struct lc_error *lc_ast_process_wait(const struct lc_ast_process *process,
                                                   unsigned timeout, struct lc_arena *arena,
                                                   struct lc_ast_pass_result *out);
void lc_ast_process_cancel(const struct lc_ast_process *process);
