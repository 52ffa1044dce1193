#include "diff/function_cache.h"

struct lc_error *lc_function_cache_init(struct lc_function_cache *cache,
                                        const struct lc_module *module) {
  *cache = (struct lc_function_cache){.module = module};
  return module->image ? lc_module_init_cost_context(module, &cache->context) : NULL;
}

void lc_function_cache_clear(struct lc_function_cache *cache) {
  lc_arena_deinit(&cache->arena);
  cache->functions = (__typeof__(cache->functions)){0};
}

void lc_function_cache_deinit(struct lc_function_cache *cache) {
  lc_function_cache_clear(cache);
  lc_cost_context_deinit(&cache->context);
}

struct lc_decoded_function *lc_function_cache_get(struct lc_function_cache *cache,
                                                  const struct lc_source_loop_result *loop) {
  if (!cache->module->image || loop->function_index == LC_NO_INDEX)
    return NULL;
  const struct lc_function *wanted =
      &lc_image_functions(cache->module->image)->items[loop->function_index];
  LC_EACH (function, cache->functions)
    if ((*function)->cfg.function == wanted)
      return *function;
  LC_PUSH(&cache->arena, &cache->functions,
          lc_function_decode(&cache->context, loop->function_index, &cache->arena));
  return LC_LAST(cache->functions);
}
