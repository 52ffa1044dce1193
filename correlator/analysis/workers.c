// Each thread has its own cost context and arena. The results are joined in the order of the
// requests, so the output does not depend on which thread took which function.
#include "analysis/workers.h"

#include "base/parallel.h"

void lc_request_detail(struct lc_function_requests *requests, uint32_t function,
                       const struct lc_source_loop_result *source_loop,
                       const struct lc_loop_result *loop, struct lc_arena *arena) {
  size_t at = 0;
  while (at < requests->count && requests->items[at].function != function)
    at++;
  if (at == requests->count)
    LC_PUSH(arena, requests, {function, .detail_level = LC_DETAIL_LEVEL_DETAIL});
  if (source_loop)
    LC_PUSH(arena, &requests->items[at].instances, source_loop->instance_index);
  if (loop)
    LC_PUSH(arena, &requests->items[at].loop_ids, loop->id);
}

struct work {
  const struct lc_function_requests *requests;
  struct lc_function_context *threads;
  struct lc_result *found; // for each request
};

static void run_request(void *context, size_t item, unsigned worker) {
  struct work *work = context;
  struct lc_function_context tools = work->threads[worker];
  lc_analyse_function(&tools, &work->requests->items[item], &work->found[item]);
}

struct lc_error *lc_analyse_functions(const struct lc_module *module,
                                      const struct lc_function_requests *requests,
                                      struct lc_result *result) {
  LC_SCRATCH(scratch);
  result->module = module;
  unsigned workers = (unsigned)LC_MIN(lc_parallel_workers(), LC_MAX(requests->count, 1));
  struct work work = {requests, LC_NEW(&scratch, struct lc_function_context, workers),
                      LC_NEW(&scratch, struct lc_result, requests->count)};
  struct lc_error *error = NULL;
  for (unsigned worker = 0; worker < workers && !error; worker++) {
    work.threads[worker] =
        (struct lc_function_context){module, LC_NEW(&scratch, struct lc_cost_context, 1),
                                     .results = LC_NEW(&scratch, struct lc_arena, 1)};
    error = lc_module_init_cost_context(module, work.threads[worker].cost);
  }
  if (!error)
    lc_parallel_for(requests->count, workers, run_request, &work);
  for (unsigned worker = 0; worker < workers && work.threads[worker].cost; worker++) {
    lc_cost_context_deinit(work.threads[worker].cost);
    lc_arena_adopt(&result->arena, work.threads[worker].results);
  }

  for (const struct lc_result *found = work.found; found < work.found + requests->count; found++) {
    LC_EACH (loop, found->loops)
      LC_PUSH(&result->arena, &result->loops, *loop);
    LC_EACH (source_loop, found->source_loops)
      LC_PUSH(&result->arena, &result->source_loops, *source_loop);
  }
  return error;
}
