// Three steps: sweep every function, find which never return, then find every function's loops from
// its sweep. The first and the last run on all cores.
#include "flow/loop_index.h"

#include "base/parallel.h"
#include "flow/forest.h"
#include "flow/jumps.h"
#include "flow/noreturn.h"

#include <inttypes.h>

// Starting a thread and its decoder costs about as much as surveying this many functions.
enum { FUNCTIONS_PER_WORKER = 64 };
// Any will do: control flow does not depend on it.
enum { VECTOR_BITS = 128 };

struct worker {
  struct lc_decoder *decoder;
  struct lc_arena arena;
};

// What is kept of one function's control flow.
struct summary {
  LC_ARRAY(uint64_t) headers;
  bool has_undecodable;
  uint64_t undecodable_near;
};

struct surveyor {
  struct lc_loop_index *loop_index;
  LC_ARRAY(struct worker) workers;
  struct lc_sweep *sweeps;
  struct summary *summaries;
  struct lc_arena arena;
};

static struct lc_cfg find_loops(const struct lc_loop_index *loop_index,
                                const struct lc_sweep *sweep, struct lc_decoder *decoder,
                                struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_draft draft = lc_draft_create(loop_index, sweep, decoder, &scratch);
  struct lc_cfg cfg = {.is_incomplete = true};
  if (draft.entry != LC_NO_INDEX)
    cfg = lc_cfg_arrange(draft.blocks.items, draft.blocks.count, draft.entry, arena);
  cfg.function = sweep->function;
  return cfg;
}

struct lc_cfg lc_loop_index_cfg(const struct lc_loop_index *loop_index, uint32_t function,
                                struct lc_decoder *decoder, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_sweep sweep = lc_sweep_function(loop_index->image, function, decoder, &scratch);
  struct lc_cfg cfg = find_loops(loop_index, &sweep, decoder, arena);
  lc_cfg_add_dominators(&cfg);
  return cfg;
}

static void sweep_function(void *context, size_t function, unsigned worker_index) {
  struct surveyor *surveyor = context;
  struct worker *worker = &surveyor->workers.items[worker_index];
  surveyor->sweeps[function] = lc_sweep_function(surveyor->loop_index->image, (uint32_t)function,
                                                 worker->decoder, &worker->arena);
}

static void summarize_function(void *context, size_t function, unsigned worker_index) {
  struct surveyor *surveyor = context;
  struct worker *worker = &surveyor->workers.items[worker_index];
  struct summary *summary = &surveyor->summaries[function];
  LC_SCRATCH(scratch);
  struct lc_cfg cfg =
      find_loops(surveyor->loop_index, &surveyor->sweeps[function], worker->decoder, &scratch);
  LC_EACH (loop, cfg.loops)
    LC_PUSH(&worker->arena, &summary->headers, cfg.blocks.items[loop->header].range.start);
  summary->has_undecodable = !cfg.blocks.count;
  summary->undecodable_near = cfg.function->parts.items[0].start;
  for (size_t i = 0; i < cfg.blocks.count && !summary->has_undecodable; i++) {
    summary->has_undecodable = cfg.blocks.items[i].meets_undecodable;
    summary->undecodable_near = cfg.blocks.items[i].last;
  }
}

static int compare_entries(const void *a, const void *b) {
  return LC_COMPARE(((const struct lc_loop_entry *)a)->header,
                    ((const struct lc_loop_entry *)b)->header);
}

static void number_loops(struct lc_loop_index *loop_index, const struct summary *summaries,
                         size_t count) {
  loop_index->loop_ids = LC_NEW(&loop_index->arena, struct lc_indices, count);
  for (uint32_t function = 0; function < count; function++)
    for (uint32_t loop = 0; loop < summaries[function].headers.count; loop++)
      LC_PUSH(&loop_index->arena, &loop_index->loops,
              (struct lc_loop_entry){summaries[function].headers.items[loop], function, loop});
  LC_SORT(loop_index->loops, compare_entries);
  // A function's loops are in the order of their headers too.
  for (uint32_t id = 0; id < loop_index->loops.count; id++)
    LC_PUSH(&loop_index->arena, &loop_index->loop_ids[loop_index->loops.items[id].function], id);
}

static void note_undecodable(const struct lc_image *image, const struct summary *summaries,
                             struct lc_notes *notes) {
  const struct lc_functions *functions = lc_image_functions(image);
  size_t count = 0, first = 0;
  for (size_t i = 0; i < functions->count; i++)
    if (summaries[i].has_undecodable && !count++)
      first = i;
  if (!count)
    return;
  LC_SCRATCH(scratch);
  const char *symbol = functions->items[first].symbol;
  const char *others =
      lc_arena_printf(&scratch, " and in %zu more function%s", count - 1, count == 2 ? "" : "s");
  lc_notes_add(notes,
               "skipped bytes that are no known instruction near 0x%" PRIx64
               " in %s%s; loops there may be missing or wrong",
               lc_image_shown_address(image, summaries[first].undecodable_near),
               symbol ? symbol : "a function without a name", count > 1 ? others : "");
}

static void surveyor_deinit(struct surveyor *surveyor) {
  LC_EACH (worker, surveyor->workers) {
    lc_decoder_destroy(worker->decoder);
    lc_arena_deinit(&worker->arena);
  }
  lc_arena_deinit(&surveyor->arena);
}

struct lc_error *lc_loop_index_init(struct lc_loop_index *loop_index, const struct lc_image *image,
                                    struct lc_notes *notes) {
  *loop_index = (struct lc_loop_index){.image = image};
  LC_CLEANUP(surveyor_deinit) struct surveyor surveyor = {.loop_index = loop_index};
  size_t count = lc_image_functions(image)->count;
  unsigned cores = lc_parallel_workers();
  unsigned workers = (unsigned)LC_MIN(cores, count / FUNCTIONS_PER_WORKER + 1);
  for (unsigned i = 0; i < workers; i++) {
    struct worker worker = {0};
    LC_TRY(lc_decoder_create(lc_image_arch(image), VECTOR_BITS, &worker.decoder));
    LC_PUSH(&surveyor.arena, &surveyor.workers, worker);
  }
  surveyor.sweeps = LC_NEW(&surveyor.arena, struct lc_sweep, count);
  surveyor.summaries = LC_NEW(&surveyor.arena, struct summary, count);

  lc_parallel_for(count, workers, sweep_function, &surveyor);
  lc_noreturn_find(loop_index, surveyor.sweeps);
  lc_parallel_for(count, workers, summarize_function, &surveyor);
  number_loops(loop_index, surveyor.summaries, count);
  note_undecodable(image, surveyor.summaries, notes);
  return NULL;
}

void lc_loop_index_deinit(struct lc_loop_index *loop_index) {
  lc_arena_deinit(&loop_index->arena);
}
