// What differs between the sides apart from their cycles: a loop's shape, the compiler and its
// flags, and the optimizer's remarks.
#pragma once

#include "diff/pair_group.h"

void lc_pair_note_changes(struct lc_pair *pair, struct lc_arena *arena);
void lc_pair_group_note_remarks(const struct lc_pair_group *group, struct lc_arena *arena);

// How an instance's unit was compiled. `command` is NULL unless the caller knows more than the
// module does.
struct lc_build_info lc_build_of_loop(const struct lc_result *result,
                                      const struct lc_source_loop_result *loop, const char *command,
                                      struct lc_arena *arena);
struct lc_strings lc_producer_changes(const struct lc_producer *base, const struct lc_producer *new,
                                      struct lc_arena *arena);
