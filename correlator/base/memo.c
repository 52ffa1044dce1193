#include "base/memo.h"

#include <stdbool.h>

struct result {
  pthread_mutex_t lock; // held while it is computed
  bool is_computed;
  const void *value;
};

const void *lc_memo_get(struct lc_memo *memo, lc_memo_fn *compute, void *context, const void *key,
                        size_t key_size) {
  pthread_mutex_lock(&memo->lock);
  struct lc_map *results = lc_map_get(&memo->arena, &memo->functions, (const void *)&compute,
                                      sizeof compute, sizeof *results);
  struct result *result = lc_map_get(&memo->arena, results, key, key_size, sizeof *result);
  pthread_mutex_unlock(&memo->lock);

  pthread_mutex_lock(&result->lock);
  if (!result->is_computed) {
    struct lc_arena arena = {0};
    result->value = compute(context, key, &arena);
    result->is_computed = true;
    pthread_mutex_lock(&memo->lock);
    lc_arena_adopt(&memo->arena, &arena);
    pthread_mutex_unlock(&memo->lock);
  }
  pthread_mutex_unlock(&result->lock);
  return result->value;
}
