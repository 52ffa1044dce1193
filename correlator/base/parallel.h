// Spreads independent pieces of work over the cores. A task writes only to what belongs to its item
// or to its worker, so that the result is the same for any number of threads.
#pragma once

#include <stddef.h>

// The cores that this process may run on; `taskset` narrows them.
unsigned lc_parallel_workers(void);

// No two tasks with the same `worker` run at once.
typedef void lc_parallel_task(void *context, size_t item, unsigned worker);

// Runs `task` once for each item below `items`, with workers below `workers`, and waits for all.
// The calling thread is worker 0.
void lc_parallel_for(size_t items, unsigned workers, lc_parallel_task *task, void *context);
