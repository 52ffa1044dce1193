// The replay fast-forwards to the root's next iteration, so that each loop inside is seen from its
// start. There it opens a window, in which it skips nothing. After that each loop runs a few
// iterations at its start and at its end, which are enough for strides. If the root ends early, the
// replay goes on through the caller, which may well enter it again. Where addresses come from
// what a sample lacks, such as a vector of counters, it goes back to the root's entry instead.
//
// For a sparse matrix with 27 entries in a row, and 3 accesses for each, the window holds 25 rows.
// The trace then has the ends of one more row, and those of the matrix's last three.
#include "sampler/nests/trace.h"

#include "base/integer.h"
#include "profile/nests.h"
#include "sampler/replay/walk.h"

#include <math.h>
#include <string.h>

// A window ends at the first of these limits. While all is even, a part of the first two is enough.
enum { WINDOW_ACCESSES = 2048, WINDOW_STEPS = 12000, WINDOW_PAGES = LC_MAX_MEMORY_PAGES / 4 };
static const double even_window = 0.125;
// The first two grow with a step budget above this.
enum { USUAL_STEP_BUDGET = 8000 };
// Steps of the replay for one iteration of the root: the most, and the most for going on to its
// end.
enum { MAX_ITERATION_STEPS = 16000, CHEAP_ITERATION_STEPS = 600 };
enum { MAX_PAGES = 3 * LC_MAX_MEMORY_PAGES / 4 };
// The replay looks for another entry to the root for so many steps, and only while it is so young.
enum { MAX_STEPS_OUTSIDE = 300, MAX_STEPS_TO_REENTER = 8000 };
// Of the root: the iterations that tell how many are left, and those after the window within which
// a counted loop is skipped.
enum { ITERATIONS_TO_COUNT = 3, ITERATIONS_TO_SKIP = 14 };
// A callee's loop that is no longer than this is as good as straight-line code.
enum { MAX_CALLEE_ITERATIONS = 4 };
enum { LARGEST_FRAME_BYTES = 1 << 16 };

struct open_loop {
  uint32_t loop, entry;
  uint64_t iteration;
  bool is_under_way, has_skipped;
  uint32_t blind_guesses; // of the replay, at the entry
};

struct tracer {
  struct lc_replay_state state; // first, so that a callback finds the rest
  struct lc_address_trace *trace;
  struct lc_map accesses;
  const struct lc_replay_frame *sampled;    // the innermost at the sample
  struct lc_map known_at_sample;            // the ops that had addresses in its whole iterations
  struct open_loop open[LC_MAX_NEST_DEPTH]; // from the root inwards
  size_t depth;
  const struct lc_replay_frame *call; // of the sampled function, while the root is open
  // In steps of the replay: when the window was opened, the root's iteration began, and the root
  // was last among the frames.
  uint32_t window_start, iteration_start, last_inside;
  uint32_t iterations_since_window; // of the root
  bool is_uneven;                   // some access has changed its step
  // The entry that was under way lacks addresses, as when they lay below the sample's stack
  // pointer. Those of the next would not be consistent with the others, so it starts the trace
  // afresh.
  bool has_gaps;
  double window_size; // in times the usual
  bool has_window, is_done;
};

static struct lc_traced_access *access_of(struct tracer *tracer, const struct lc_op *op) {
  uint64_t key[] = {(uintptr_t)op, tracer->call->block};
  struct lc_arena *arena = tracer->state.arena;
  struct lc_traced_access *access =
      lc_map_get(arena, &tracer->accesses, key, sizeof key, sizeof *access);
  if (!access->op) {
    *access = (struct lc_traced_access){op, tracer->open[tracer->depth - 1].loop,
                                        tracer->call->block, tracer->state.call != tracer->call,
                                        .index = (uint32_t)tracer->trace->accesses.count};
    LC_PUSH(arena, &tracer->trace->accesses, access);
  }
  return access;
}

// A slot is near the stack pointer, and stays where it is.
static bool is_stack_slot(const struct tracer *tracer, struct lc_traced_access *access,
                          uint64_t address) {
  int64_t offset = (int64_t)(address - tracer->state.emulator.memory->sampled.start);
  if (access->op->insn.access.index || lc_magnitude(offset) > LARGEST_FRAME_BYTES)
    return false;
  bool has_moved = access->last_on_stack && access->last_on_stack != address;
  access->last_on_stack = address;
  return !has_moved && !access->addresses.count;
}

static bool are_uneven(uint64_t first, uint64_t second, uint64_t third) {
  return first && second - first != third - second;
}

// Compares its last three addresses in one entry, or those that it started its last three with.
static bool has_changed_step(struct lc_traced_access *access) {
  const struct lc_traced_address *last = &LC_LAST(access->addresses);
  size_t count = access->addresses.count;
  if (count > 1 && last[-1].entry == last->entry)
    return count > 2 && last[-2].entry == last->entry &&
           are_uneven(last[-2].address, last[-1].address, last->address);
  bool has_changed = are_uneven(access->starts[0], access->starts[1], last->address);
  access->starts[0] = access->starts[1];
  access->starts[1] = last->address;
  return has_changed;
}

static void note_access(struct lc_replay_state *state, const struct lc_op *op) {
  struct tracer *tracer = (struct tracer *)state;
  if (!lc_insn_moves_data(&op->insn) || state->call->function->file != state->sampled->file)
    return;
  uint64_t addresses[LC_MAX_ADDRESSES];
  size_t count = lc_emulator_addresses(&state->emulator, op, addresses);
  if (!tracer->depth) {
    if (count && state->top == tracer->sampled && state->top->is_under_way && state->top->is_whole)
      lc_map_get(state->arena, &tracer->known_at_sample, &op, sizeof op, 1);
    return;
  }
  struct lc_traced_access *access = access_of(tracer, op);
  const struct open_loop *open = &tracer->open[tracer->depth - 1];
  if (!open->has_skipped)
    access->runs += (double)LC_MAX(count, 1);
  tracer->has_gaps |= !count && !access->addresses.count && tracer->open->is_under_way;
  for (size_t at = 0; at < count; at++) {
    if (addresses[at] >= LC_MAX_NEST_ADDRESS || is_stack_slot(tracer, access, addresses[at]))
      continue;
    LC_PUSH(state->arena, &access->addresses,
            {addresses[at], open->iteration, open->entry, !tracer->has_window});
    LC_PUSH(state->arena, &tracer->trace->runs, {addresses[at], access});
    if (tracer->has_window)
      continue;
    tracer->trace->window++;
    tracer->is_uneven |= has_changed_step(access);
  }
}

static void end_iteration(struct tracer *tracer, const struct open_loop *open) {
  tracer->trace->loops[open->loop].run_iterations += !open->has_skipped;
}

static void start_trace(struct tracer *tracer, const struct lc_replay_function *function,
                        uint32_t root) {
  *tracer->trace = (struct lc_address_trace){
      function, root, LC_NO_INDEX,
      .loops = LC_NEW(tracer->state.arena, struct lc_traced_loop, function->cfg.loops.count)};
  tracer->accesses = (struct lc_map){0};
  tracer->has_window = tracer->has_gaps = false;
}

// Leaves `depth` of them open.
static void close_loops(struct tracer *tracer, size_t depth) {
  while (tracer->depth > depth) {
    const struct open_loop *open = &tracer->open[--tracer->depth];
    struct lc_traced_loop *loop = &tracer->trace->loops[open->loop];
    end_iteration(tracer, open);
    if (!open->entry)
      tracer->trace->first_iterations = (double)open->iteration + 1;
    bool is_guessed = open->blind_guesses != tracer->state.blind_guesses && !open->has_skipped;
    if (!open->is_under_way && !is_guessed) {
      loop->entries++;
      loop->iterations += (double)open->iteration + 1;
    }
    tracer->has_gaps |= open->is_under_way && !open->iteration;
  }
}

static void note_registers(struct tracer *tracer) {
  const struct open_loop *root = tracer->open;
  if (!root->entry && root->iteration < LC_TRACED_STATES)
    memcpy(tracer->trace->registers[root->iteration], tracer->state.emulator.registers,
           sizeof *tracer->trace->registers);
}

static void open_loop(struct tracer *tracer, const struct lc_replay_frame *frame) {
  struct lc_address_trace *trace = tracer->trace;
  struct lc_traced_entry entry = {.parent = LC_NO_INDEX};
  if (tracer->depth) {
    const struct open_loop *parent = &tracer->open[tracer->depth - 1];
    entry = (struct lc_traced_entry){parent->entry, parent->iteration};
    trace->loops[frame->loop].run_entries += !parent->has_skipped;
  } else {
    if (tracer->has_gaps)
      start_trace(tracer, trace->function, trace->root);
    for (tracer->call = frame; tracer->call->loop != LC_NO_INDEX;)
      tracer->call--;
    tracer->iteration_start = tracer->state.emulator.steps;
  }
  trace->loops[frame->loop].is_entered = true;
  if (!trace->entries.count) {
    tracer->window_start = tracer->state.emulator.steps;
    trace->was_under_way = frame->is_under_way;
  }
  tracer->open[tracer->depth++] = (struct open_loop){frame->loop, (uint32_t)trace->entries.count,
                                                     .is_under_way = frame->is_under_way,
                                                     .blind_guesses = tracer->state.blind_guesses};
  LC_PUSH(tracer->state.arena, &trace->entries, entry);
  if (tracer->depth == 1)
    note_registers(tracer);
}

// A trace that is cut short here has whole iterations only.
static void begin_root_iteration(struct tracer *tracer, const struct lc_replay_frame *frame) {
  const struct lc_emulator *emulator = &tracer->state.emulator;
  const struct open_loop *root = tracer->open;
  uint32_t length = emulator->steps - tracer->iteration_start;
  tracer->iteration_start = emulator->steps;
  note_registers(tracer);
  tracer->iterations_since_window += tracer->has_window;
  if (!root->entry)
    tracer->trace->first_iterations =
        (double)root->iteration +
        (root->has_skipped ? 1 : (double)lc_loop_steps_iterations_left(&frame->steps));
  if (root->iteration >= ITERATIONS_TO_COUNT)
    tracer->is_done = (tracer->has_window && length > CHEAP_ITERATION_STEPS) ||
                      emulator->memory->pages_used > MAX_PAGES ||
                      (!root->has_skipped && tracer->iterations_since_window > ITERATIONS_TO_SKIP);
}

static void follow_loop(struct tracer *tracer, const struct lc_replay_frame *frame, size_t level) {
  struct open_loop *open = &tracer->open[level];
  if (level < tracer->depth && open->loop != frame->loop)
    close_loops(tracer, level);
  if (level == tracer->depth)
    open_loop(tracer, frame);
  uint64_t iteration = frame->iterations - 1 - frame->is_under_way;
  if (iteration == open->iteration)
    return;
  close_loops(tracer, level + 1);
  end_iteration(tracer, open);
  open->has_skipped |= iteration > open->iteration + 1;
  open->iteration = iteration;
  if (!level)
    begin_root_iteration(tracer, frame);
}

// Takes the frames from the root's upwards. Returns how many are loops of its function.
static size_t check_size(struct tracer *tracer, const struct lc_replay_frame *root) {
  const struct lc_emulator *emulator = &tracer->state.emulator;
  const struct lc_replay_frame *top = tracer->state.top, *end = root, *slowest = root;
  for (; end <= top && end->loop != LC_NO_INDEX; end++)
    if (!end->is_whole)
      slowest = end;
  size_t depth = (size_t)(end - root);
  bool is_spent = emulator->steps - tracer->iteration_start > MAX_ITERATION_STEPS ||
                  emulator->memory->pages_used > (MAX_PAGES + LC_MAX_MEMORY_PAGES) / 2;
  if (is_spent && tracer->trace->loops[root->loop].run_iterations >= ITERATIONS_TO_COUNT)
    tracer->is_done = true;
  else if (is_spent)
    tracer->trace->too_large = slowest->loop;
  if (depth > LC_MAX_NEST_DEPTH)
    tracer->trace->too_large = root->loop;
  for (const struct lc_replay_frame *frame = end; frame <= top; frame++)
    if (frame->loop != LC_NO_INDEX && frame->iterations > MAX_CALLEE_ITERATIONS)
      tracer->trace->too_large = end[-1].loop;
  return LC_MIN(depth, LC_MAX_NEST_DEPTH);
}

// Brings the open loops into line with the replay's frames.
static void follow_frames(struct tracer *tracer) {
  const struct lc_replay_state *state = &tracer->state;
  const struct lc_replay_frame *root = state->replayer->frames;
  while (root <= state->top &&
         (root->function != state->sampled || root->loop != tracer->trace->root))
    root++;
  size_t depth = root <= state->top ? check_size(tracer, root) : 0;
  if (depth)
    tracer->last_inside = state->emulator.steps;
  if (depth && !root->is_whole)
    return;
  for (size_t level = 0; level < depth; level++)
    follow_loop(tracer, root + level, level);
  close_loops(tracer, depth);
}

// The window's steps do not count against the iteration that it ends in.
static void update_window(struct tracer *tracer) {
  const struct lc_emulator *emulator = &tracer->state.emulator;
  // It takes a few iterations to tell.
  bool is_even = !tracer->is_uneven && tracer->depth &&
                 tracer->trace->loops[tracer->open[tracer->depth - 1].loop].run_iterations >
                     ITERATIONS_TO_COUNT;
  double size = is_even ? even_window : tracer->window_size;
  if (tracer->depth && !tracer->has_window &&
      ((double)tracer->trace->window >= size * WINDOW_ACCESSES ||
       emulator->steps - tracer->window_start > size * WINDOW_STEPS ||
       emulator->memory->pages_used > WINDOW_PAGES)) {
    tracer->has_window = true;
    tracer->iteration_start = emulator->steps;
  }
  tracer->state.skips_nothing = tracer->depth && !tracer->has_window;
}

static bool should_go_on(const struct tracer *tracer) {
  const struct lc_address_trace *trace = tracer->trace;
  uint32_t steps = tracer->state.emulator.steps;
  if (tracer->is_done || trace->too_large != LC_NO_INDEX)
    return false;
  if (steps == tracer->last_inside)
    return true;
  return steps - tracer->last_inside < MAX_STEPS_OUTSIDE && steps < MAX_STEPS_TO_REENTER &&
         !(tracer->has_window && trace->loops[trace->root].entries);
}

static int compare_accesses(const void *left, const void *right) {
  const struct lc_traced_access *a = *(struct lc_traced_access *const *)left;
  const struct lc_traced_access *b = *(struct lc_traced_access *const *)right;
  return a->block != b->block ? LC_COMPARE(a->block, b->block) : LC_COMPARE(a->index, b->index);
}

static void order_accesses(struct lc_address_trace *trace) {
  LC_SORT(trace->accesses, compare_accesses);
  uint32_t count = 0;
  LC_EACH (access, trace->accesses)
    if ((*access)->addresses.count) {
      (*access)->index = count;
      trace->accesses.items[count++] = *access;
    }
  trace->accesses.count = count;
}

static size_t count_loops(const struct lc_address_trace *trace) {
  size_t count = 0;
  for (size_t at = 0; at < trace->function->cfg.loops.count; at++)
    count += trace->loops[at].is_entered;
  return count;
}

// A time step that asks a library for its bounds, as under `omp for`, can be followed only to its
// end.
static bool has_lost_addresses(const struct tracer *tracer) {
  LC_EACH (access, tracer->trace->accesses)
    if (!(*access)->addresses.count && !(*access)->last_on_stack &&
        lc_map_find(tracer->known_at_sample, &(*access)->op, sizeof(*access)->op))
      return true;
  return false;
}

// Returns false if it saw too little of the root.
static bool run_trace(struct tracer *tracer) {
  struct lc_address_trace *trace = tracer->trace;
  tracer->sampled = tracer->state.top;
  bool is_nested = tracer->sampled->loop != trace->root;
  follow_frames(tracer);
  while (should_go_on(tracer)) {
    lc_walk_advance(&tracer->state);
    if (tracer->state.is_over)
      break;
    follow_frames(tracer);
    update_window(tracer);
  }
  if (is_nested && trace->too_large == LC_NO_INDEX && has_lost_addresses(tracer))
    trace->too_large = trace->root;
  order_accesses(trace);
  if (trace->accesses.count > LC_MAX_NEST_ACCESSES || count_loops(trace) > LC_MAX_NEST_LOOPS)
    trace->too_large = trace->root;
  // A single iteration shows no stride.
  double needed = tracer->depth ? ITERATIONS_TO_COUNT : 2;
  return trace->too_large == LC_NO_INDEX && trace->loops[trace->root].run_iterations >= needed;
}

bool lc_trace_nest(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                   const struct lc_replay_function *function, uint32_t root, struct lc_arena *arena,
                   struct lc_address_trace *out) {
  struct lc_address_trace from_entry;
  struct tracer tracer = {
      {.replayer = replayer, .fast_forwards = true, .before_op = note_access, .arena = arena},
      .trace = out,
      .window_size = fmax(1, (double)replayer->step_budget / USUAL_STEP_BUDGET)};
  struct tracer rewound = tracer;
  start_trace(&tracer, function, root);
  if (!lc_walk_start(&tracer.state, sample) || !run_trace(&tracer))
    return false;
  if (!tracer.has_gaps || root != tracer.state.nest || !lc_walk_start(&rewound.state, sample))
    return true;
  rewound.trace = &from_entry;
  start_trace(&rewound, function, root);
  lc_walk_rewind(&rewound.state);
  if (run_trace(&rewound) && from_entry.accesses.count > out->accesses.count)
    *out = from_entry;
  return true;
}
