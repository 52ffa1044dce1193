// A result keeps no instructions, so a comparison decodes the functions again. This is one thread's
// store of them, for one side.
#pragma once

#include "analysis/result.h"
#include "base/map.h"

struct lc_function_cache {
  const struct lc_module *module;
  struct lc_cost_context context; // all zeros for a saved result
  struct lc_map functions;        // by index
  struct lc_arena arena;          // of the functions, and of the traces that point into them
  struct lc_map words;            // side_summary.c's, for each listed instruction; never cleared
};

// Whether or not this fails, the cache must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_function_cache_init(struct lc_function_cache *cache,
                                                      const struct lc_module *module);
void lc_function_cache_deinit(struct lc_function_cache *cache);
void lc_function_cache_clear(struct lc_function_cache *cache);

// The function that holds the source loop; NULL if it left no code, or the result is a saved one.
struct lc_decoded_function *lc_function_cache_get(struct lc_function_cache *cache,
                                                  const struct lc_source_loop_result *loop);
