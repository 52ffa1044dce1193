// A few threads are followed at a time. Each has an LRU stack of its data, and the instances of the
// nests that it ran. A sample counts for the instance that it fits best. A nest is known by its
// root, the outermost loop that can be traced.
//
// A nest's need is its samples since its last replay, divided by its replays so far; those that fit
// an instance count little. It is replayed when that reaches a price, which doubles with each half
// of the allowance that is spent beyond what the program's time has earned. So by default a new
// nest is observed at its third sample, but at its twelfth once 12 ms are spent, and small loops
// cannot starve a large one that comes later.
//
// When a thread has been followed for long, or has gone quiet, its instances are condensed into the
// profile and its place is given to the next. That bounds the memory.
#include "sampler/nests/observer.h"

#include "process/clock.h"
#include "profile/nests.h"
#include "profile/observed_path.h"
#include "sampler/host.h"
#include "sampler/nests/instance.h"

#include <math.h>

enum { MAX_FOLLOWED = 8, MAX_SAMPLES_FOLLOWED = 8192, QUIET_NANOSECONDS = 250000000 };
static const double min_price = 3;
static const double needs[] = {[LC_FIT_OTHER_LOOP] = 1, [LC_FIT_OTHER_DATA] = 1,
                               [LC_FIT_BLIND] = 0.5,    [LC_FIT_PARTIAL] = 0.5,
                               [LC_FIT_UNTOLD] = 0.125, [LC_FIT_WHOLE] = 0.125};
// Only so many of a nest's instances are tried, and they are those that last fitted.
enum { MAX_TRIED = 16 };
// After so many traces that lack a loop, its nest is taken to start one loop further in.
enum { MAX_MISSES = 2 };
// An owner that has not run a nest for so many samples of other threads loses it.
enum { MAX_CLAIMS_REFUSED = 8 * MAX_FOLLOWED };
enum { THREAD_BITS = 1024, FIRST_LOOK_AT_PAGES = 64 };

struct budget {
  double allowance, share; // seconds at the start, and per second of the program's
};

static const struct budget light = {0.012, 0.004}, thorough = {0.05, 0.05};

// What all threads have shown of a loop.
struct known_loop {
  bool is_too_large; // for a root
  bool was_traced;   // so a later failure is the exception, and does not count against it
  // Of the samples in its own blocks:
  uint32_t misses, outer_loops_dropped;
  // As a root:
  double samples, busy_threads;       // the latter summed over the former
  uint64_t threads[THREAD_BITS / 64]; // those that ran it, by their hashed ids
  double need; // before it is divided; it outlasts threads that live for just a few samples
  const struct followed_thread *owner;
  uint32_t claims_refused; // since the owner last ran it
};

// The nest under one root, in one thread.
struct followed_nest {
  const struct lc_replay_function *function;
  struct known_loop *root;
  LC_ARRAY(struct lc_nest_instance *) instances; // the one that last fitted is last
  uint32_t replays;
};

struct followed_thread {
  uint32_t tid; // 0 if the place is free
  uint32_t samples;
  uint64_t sampled_at;
  double resident_bytes; // of its process
  struct lc_map nests_by_root;
  LC_ARRAY(struct followed_nest *) nests;
  const struct lc_nest_instance *latest; // that it was sampled in
  uint32_t streak;                       // the samples in that before the last
  struct lc_lru_stack stack;
  struct lc_arena arena;
};

struct lc_nest_observer {
  struct lc_replayer *replayer;
  const struct budget *budget;
  double seconds, spent;
  uint64_t batch_time;
  double busy_threads; // during the batch
  bool may_replay;     // likewise
  struct lc_map loops; // by function, for each of its loops
  struct followed_thread threads[MAX_FOLLOWED];
  LC_ARRAY(struct lc_nests) nests; // by the index of their file
  struct lc_arena nests_arena;
  uint64_t next_look_at_pages; // by the count of all samples
  double huge_page_share;
};

struct lc_nest_observer *lc_nest_observer_create(struct lc_replayer *replayer, bool is_thorough) {
  struct lc_nest_observer *observer =
      LC_NEW(replayer->collector->arena, struct lc_nest_observer, 1);
  observer->replayer = replayer;
  observer->budget = is_thorough ? &thorough : &light;
  observer->next_look_at_pages = FIRST_LOOK_AT_PAGES;
  return observer;
}

void lc_nest_observer_destroy(struct lc_nest_observer *observer) {
  for (size_t at = 0; at < MAX_FOLLOWED; at++)
    lc_arena_deinit(&observer->threads[at].arena);
  lc_arena_deinit(&observer->nests_arena);
}

void lc_nest_observer_begin_batch(struct lc_nest_observer *observer, double seconds,
                                  bool may_replay) {
  uint64_t now = lc_event_now();
  observer->may_replay = may_replay;
  observer->busy_threads =
      (seconds - observer->seconds) * 1e9 / (double)(now - observer->batch_time);
  observer->seconds = seconds;
  observer->batch_time = now;
}

// Threads that spin while one runs a serial loop are busy, but never run that loop.
static double threads_at_once(const struct known_loop *root) {
  int threads = 0;
  for (size_t at = 0; at < LC_COUNT_OF(root->threads); at++)
    threads += __builtin_popcountll(root->threads[at]);
  return fmax(1, fmin(threads, root->busy_threads / root->samples));
}

// This takes longer as the nests grow, and threads may come and go all the time. So it is paid for
// as replays are, without which there is nothing to condense.
static void condense_nests(struct lc_nest_observer *observer) {
  double began = lc_thread_seconds();
  struct lc_arena fresh = {0};
  LC_EACH (nests, observer->nests) {
    lc_nests_condense(nests);
    struct lc_nests old = *nests;
    *nests = (struct lc_nests){0};
    LC_EACH (nest, old)
      lc_nests_add(nests, nest, &fresh);
  }
  lc_arena_deinit(&observer->nests_arena);
  observer->nests_arena = fresh;
  observer->spent += lc_thread_seconds() - began;
}

static void stop_following(struct lc_nest_observer *observer, struct followed_thread *thread) {
  bool has_added = false;
  LC_EACH (followed, thread->nests)
    LC_EACH (instance, (*followed)->instances) {
      uint32_t file = (*followed)->function->file->index;
      while (observer->nests.count <= file)
        LC_PUSH(observer->replayer->collector->arena, &observer->nests, {0});
      LC_PUSH(&observer->nests_arena, &observer->nests.items[file],
              lc_nest_instance_finish(*instance, thread->resident_bytes,
                                      threads_at_once((*followed)->root)));
      has_added = true;
    }
  if (has_added)
    condense_nests(observer);
  lc_arena_deinit(&thread->arena);
  *thread = (struct followed_thread){0};
}

// NULL if the sample's thread is not followed.
static struct followed_thread *follow(struct lc_nest_observer *observer,
                                      const struct lc_perf_event *sample) {
  struct followed_thread *thread = observer->threads;
  for (size_t at = 0; at < MAX_FOLLOWED && thread->tid != sample->tid; at++)
    if (observer->threads[at].tid == sample->tid ||
        observer->threads[at].sampled_at < thread->sampled_at)
      thread = &observer->threads[at];
  if (thread->tid && thread->tid != sample->tid) {
    if (sample->time < thread->sampled_at + QUIET_NANOSECONDS)
      return NULL;
    stop_following(observer, thread);
  }
  if (thread->samples == MAX_SAMPLES_FOLLOWED) {
    stop_following(observer, thread);
    return NULL;
  }
  thread->tid = sample->tid;
  thread->sampled_at = sample->time;
  thread->samples++;
  return thread;
}

// A sample, with its innermost loop.
struct place {
  const struct lc_perf_event *sample;
  const struct lc_replay_function *function;
  struct known_loop *loops; // of that function
  uint32_t loop;
};

// The outermost loop around the sample that is worth tracing, or LC_NO_INDEX.
static uint32_t root_of(const struct place *place) {
  const struct lc_loop *loops = place->function->cfg.loops.items;
  uint32_t root = LC_NO_INDEX;
  for (uint32_t loop = place->loop;
       loop != LC_NO_INDEX && !place->loops[loop].is_too_large &&
       loops[loop].depth > place->loops[place->loop].outer_loops_dropped;
       loop = loops[loop].parent)
    root = loop;
  return root;
}

static struct followed_nest *nest_of(struct followed_thread *thread, const struct place *place,
                                     uint32_t root) {
  uintptr_t key = (uintptr_t)&place->loops[root];
  struct followed_nest *nest =
      lc_map_get(&thread->arena, &thread->nests_by_root, &key, sizeof key, sizeof *nest);
  if (!nest->function) {
    *nest = (struct followed_nest){place->function, .root = &place->loops[root]};
    LC_PUSH(&thread->arena, &thread->nests, nest);
  }
  return nest;
}

static void move_to_end(struct followed_nest *nest, size_t at) {
  struct lc_nest_instance **instances = nest->instances.items;
  for (; at + 1 < nest->instances.count; at++) {
    struct lc_nest_instance *instance = instances[at];
    instances[at] = instances[at + 1];
    instances[at + 1] = instance;
  }
}

// Moves the instance that fits best to the end.
static struct lc_fit fit_best(struct followed_nest *nest, struct lc_loop_sample sample) {
  struct lc_nest_instance **instances = nest->instances.items;
  struct lc_fit best = {LC_FIT_OTHER_LOOP, 0, NAN};
  size_t count = nest->instances.count, chosen = count;
  for (size_t tried = 0; tried < LC_MIN(count, MAX_TRIED) && best.kind < LC_FIT_UNTOLD; tried++) {
    size_t at = count - 1 - tried;
    struct lc_fit fit = lc_nest_instance_fit(instances[at], sample);
    if (fit.kind > best.kind || fit.share > best.share) {
      best = fit;
      chosen = at;
    }
  }
  move_to_end(nest, chosen);
  return best;
}

static bool should_replay(const struct lc_nest_observer *observer,
                          const struct followed_nest *nest) {
  const struct budget *budget = observer->budget;
  double debt = fmax(0, observer->spent - budget->share * observer->seconds);
  return nest->root->need / (nest->replays + 1) >= min_price * exp2(2 * debt / budget->allowance);
}

// A loop that is its own root is never given up: it may just be short.
static void note_miss(const struct place *place, uint32_t root) {
  struct known_loop *loop = &place->loops[place->loop];
  if (root != place->loop && !loop->was_traced && ++loop->misses == MAX_MISSES) {
    loop->misses = 0;
    loop->outer_loops_dropped = place->function->cfg.loops.items[root].depth;
  }
}

static void observe(struct lc_nest_observer *observer, struct followed_thread *thread,
                    const struct place *place, uint32_t root) {
  LC_SCRATCH(scratch);
  struct followed_nest *nest = nest_of(thread, place, root);
  nest->replays++;
  nest->root->need = 0;
  struct lc_address_trace trace;
  bool is_traced =
      lc_trace_nest(observer->replayer, place->sample, place->function, root, &scratch, &trace);
  for (uint32_t loop = trace.too_large; loop != LC_NO_INDEX;
       loop = place->function->cfg.loops.items[loop].parent)
    place->loops[loop].is_too_large = !place->loops[loop].was_traced;
  // A process that has ended has no memory, and its trace is of no worth.
  double resident_bytes = lc_resident_bytes(place->sample->pid);
  if (trace.too_large != LC_NO_INDEX || !resident_bytes)
    return;
  if (!is_traced || !trace.loops[place->loop].is_entered) {
    note_miss(place, root);
    return;
  }
  place->loops[place->loop].was_traced = place->loops[root].was_traced = true;
  thread->resident_bytes = fmax(thread->resident_bytes, resident_bytes);
  struct lc_nest_instance *instance = lc_nest_instance_create(&trace, &thread->arena);
  for (size_t at = nest->instances.count; at-- > 0;)
    if (lc_nest_instance_merge(nest->instances.items[at], instance)) {
      move_to_end(nest, at);
      return;
    }
  LC_PUSH(&thread->arena, &nest->instances, instance);
}

static void add_sample(struct lc_nest_observer *observer, struct followed_thread *thread,
                       const struct place *place, uint32_t root) {
  struct lc_collector *collector = observer->replayer->collector;
  const struct lc_perf_event *event = place->sample;
  struct lc_emulator emulator = {0};
  if (!lc_emulator_start(&emulator, &observer->replayer->functions, event))
    return;
  const struct lc_sampled_process *process = lc_collector_process(collector, event->pid);
  emulator.bias = event->ip - lc_collector_place(collector, process, event->ip).address;
  struct lc_loop_sample sample = {lc_header_address(&place->function->cfg, place->loop), &emulator};
  struct followed_nest *nest = nest_of(thread, place, root);
  struct lc_fit fit = fit_best(nest, sample);
  nest->root->need += needs[fit.kind];
  if (observer->may_replay && should_replay(observer, nest)) {
    double began = lc_thread_seconds();
    observe(observer, thread, place, root);
    observer->spent += lc_thread_seconds() - began;
    fit = fit_best(nest, sample);
  }
  if (fit.kind == LC_FIT_OTHER_LOOP)
    return;
  struct lc_nest_instance *instance = LC_LAST(nest->instances);
  thread->streak = thread->latest == instance ? thread->streak + 1 : 0;
  lc_nest_instance_add_sample(instance, sample, fit, thread->streak, &thread->stack);
  thread->latest = instance;
}

// Of threads that run the same nests, the one in the first place does so for all. Its stack then
// has them all, at the price of one.
static bool claim(struct known_loop *root, const struct followed_thread *thread) {
  if (root->owner && root->owner < thread && ++root->claims_refused < MAX_CLAIMS_REFUSED)
    return false;
  root->owner = thread;
  root->claims_refused = 0;
  return true;
}

// The kernel walks the page tables for this, so it is done ever more rarely.
static void look_at_pages(struct lc_nest_observer *observer, uint32_t pid) {
  uint64_t samples = observer->replayer->collector->sample_count;
  if (samples < observer->next_look_at_pages)
    return;
  observer->next_look_at_pages = 4 * samples;
  double share = lc_huge_page_share(pid);
  if (!isnan(share))
    observer->huge_page_share = share;
}

void lc_nest_observer_take(struct lc_nest_observer *observer, const struct lc_perf_event *sample,
                           struct lc_replay_function *function, uint32_t block) {
  struct place place = {sample, function, .loop = function->cfg.blocks.items[block].loop};
  if (place.loop == LC_NO_INDEX)
    return;
  uintptr_t key = (uintptr_t)function;
  place.loops = lc_map_get(observer->replayer->collector->arena, &observer->loops, &key, sizeof key,
                           function->cfg.loops.count * sizeof *place.loops);
  uint32_t root = root_of(&place);
  if (root == LC_NO_INDEX)
    return;
  struct known_loop *known = &place.loops[root];
  known->samples++;
  known->busy_threads += observer->busy_threads;
  known->threads[sample->tid % THREAD_BITS / 64] |= UINT64_C(1) << sample->tid % 64;
  look_at_pages(observer, sample->pid);
  struct followed_thread *thread = follow(observer, sample);
  if (thread && claim(known, thread))
    add_sample(observer, thread, &place, root);
}

void lc_nest_observer_finish(struct lc_nest_observer *observer, struct lc_recording *recording) {
  for (size_t at = 0; at < MAX_FOLLOWED; at++)
    stop_following(observer, &observer->threads[at]);
  for (size_t file = 0; file < observer->nests.count; file++)
    recording->modules.items[file].nests = observer->nests.items[file];
  recording->huge_page_share = observer->huge_page_share;
}
