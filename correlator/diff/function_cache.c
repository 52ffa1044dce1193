#include "diff/function_cache.h"

struct lc_error *lc_function_cache_init(struct lc_function_cache *cache,
                                        const struct lc_module *module) {
  *cache = (struct lc_function_cache){.module = module};
  if (module->image)
    LC_TRY(lc_module_init_cost_context(module, &cache->context));
  cache->context.skips_insn_ports = true;
  return NULL;
}

void lc_function_cache_clear(struct lc_function_cache *cache) {
  lc_arena_deinit(&cache->arena);
  cache->functions = (struct lc_map){0};
  lc_callees_trim(&cache->context.callees);
}

void lc_function_cache_deinit(struct lc_function_cache *cache) {
  lc_function_cache_clear(cache);
  lc_cost_context_deinit(&cache->context);
}

struct lc_decoded_function *lc_function_cache_get(struct lc_function_cache *cache,
                                                  const struct lc_source_loop_result *loop) {
  if (!cache->module->image || loop->function_index == LC_NO_INDEX)
    return NULL;
  uint32_t index = loop->function_index;
  struct lc_decoded_function **function =
      lc_map_get(&cache->arena, &cache->functions, &index, sizeof index, sizeof(void *));
  if (!*function)
    *function = lc_function_decode(&cache->context, index, &cache->arena);
  return *function;
}
