// What a profile adds to a loop, as JSON and as text.
#pragma once

#include "analysis/result.h"
#include "render/format/json.h"
#include "render/format/terminal.h"

// Members for a loop's object.
json_t *lc_json_loop_profile(const struct lc_loop_result *loop);
json_t *lc_json_source_loop_profile(const struct lc_source_loop_profile *profile);

// "27 iterations per entry", "about 2000 ...", "up to 64 ..."; NULL if that is not known.
const char *lc_wording_trips(const struct lc_trips *trips, struct lc_arena *arena);

// One line: the share of the run and the trip count, of `selected` if that is not NULL.
void lc_print_share(const struct lc_terminal *terminal,
                    const struct lc_source_loop_result *source_loop,
                    const struct lc_loop_result *selected);
// What the run showed of a source loop, which may be NULL, and of its binary loops.
void lc_print_measurements(const struct lc_terminal *terminal,
                           const struct lc_source_loop_result *source_loop,
                           const struct lc_loop_results *loops);
