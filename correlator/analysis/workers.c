// Deals functions out to threads, and joins their results in a fixed order.
#include "analysis/function.h"
#include "base/parallel.h"

struct work {
  const struct lc_function_requests *requests;
  struct lc_thread_context *threads;
  struct lc_result *found; // for each request
};

static void run_request(void *context, size_t item, unsigned worker) {
  struct work *work = context;
  lc_analyse_function(&work->threads[worker], &work->requests->items[item], &work->found[item]);
}

static struct lc_error *init_thread(struct lc_thread_context *thread,
                                    const struct lc_module *module, struct lc_result *result,
                                    struct lc_arena *arena) {
  *thread = (struct lc_thread_context){module, LC_NEW(arena, struct lc_cost_context, 1),
                                       LC_NEW(&result->arena, struct lc_arena, 1)};
  LC_PUSH(&result->arena, &result->arenas, thread->results);
  return lc_module_init_cost_context(module, thread->cost);
}

struct lc_error *lc_analyse_functions(const struct lc_module *module,
                                      const struct lc_function_requests *requests,
                                      struct lc_result *result) {
  LC_SCRATCH(scratch);
  result->module = module;
  unsigned workers = (unsigned)LC_MIN(lc_parallel_workers(), LC_MAX(requests->count, 1));
  struct work work = {requests, LC_NEW(&scratch, struct lc_thread_context, workers),
                      LC_NEW(&scratch, struct lc_result, requests->count)};
  struct lc_error *error = NULL;
  for (unsigned worker = 0; worker < workers && !error; worker++)
    error = init_thread(&work.threads[worker], module, result, &scratch);
  if (!error)
    lc_parallel_for(requests->count, workers, run_request, &work);
  for (unsigned worker = 0; worker < workers && work.threads[worker].cost; worker++)
    lc_cost_context_deinit(work.threads[worker].cost);

  for (const struct lc_result *found = work.found; found < work.found + requests->count; found++) {
    LC_EACH (loop, found->loops)
      LC_PUSH(&result->arena, &result->loops, *loop);
    LC_EACH (source_loop, found->source_loops)
      LC_PUSH(&result->arena, &result->source_loops, *source_loop);
  }
  return error;
}

void lc_result_deinit(struct lc_result *result) {
  LC_EACH (arena, result->arenas)
    lc_arena_deinit(*arena);
  lc_arena_deinit(&result->arena);
  *result = (struct lc_result){0};
}
