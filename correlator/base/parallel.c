// Each worker takes the next item from a shared counter, so that one slow item holds up no others.
#include "base/parallel.h"

#include "base/array.h"
#include "base/assert.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

struct job {
  atomic_size_t next_item;
  size_t items;
  lc_parallel_task *task;
  void *context;
};

struct worker {
  struct job *job;
  unsigned index;
  pthread_t thread;
};

unsigned lc_parallel_workers(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? 1 : (unsigned)CPU_COUNT(&cores);
}

static void *run_items(void *argument) {
  const struct worker *worker = argument;
  struct job *job = worker->job;
  for (size_t item; (item = atomic_fetch_add(&job->next_item, 1)) < job->items;)
    job->task(job->context, item, worker->index);
  return NULL;
}

void lc_parallel_for(size_t items, unsigned workers, lc_parallel_task *task, void *context) {
  LC_ASSERT(workers > 0);
  LC_SCRATCH(scratch);
  struct job job = {.items = items, .task = task, .context = context};
  struct worker *threads = LC_NEW(&scratch, struct worker, workers);
  // If the system refuses a thread, the others do its share.
  unsigned started = 1;
  for (; started < LC_MIN(workers, items); started++) {
    threads[started] = (struct worker){.job = &job, .index = started};
    if (pthread_create(&threads[started].thread, NULL, run_items, &threads[started]))
      break;
  }
  run_items(&(struct worker){.job = &job});
  for (unsigned i = 1; i < started; i++)
    pthread_join(threads[i].thread, NULL);
}
