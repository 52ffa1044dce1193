// Memoization for several threads. A function runs once for each key. Threads that ask for the same
// key wait for its result, while other keys are computed at the same time.
#pragma once

#include "base/map.h"

#include <pthread.h>

// All zeros is an empty memo, as on Linux that is an unlocked mutex.
struct lc_memo {
  pthread_mutex_t lock;
  struct lc_arena arena;   // holds all results; deinitialize it to free them
  struct lc_map functions; // from each function to a map of its results
};

typedef const void *lc_memo_fn(void *context, const void *key, struct lc_arena *arena);

// `compute` may ask the same memo for other results.
const void *lc_memo_get(struct lc_memo *memo, lc_memo_fn *compute, void *context, const void *key,
                        size_t key_size);
