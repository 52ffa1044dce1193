// A core issues its oldest ready operations first, so an operation's timing depends only on those
// before it. The simulation therefore takes them in program order, with no clock to step: it finds
// when each is dispatched, when its inputs are ready, and the first cycle after that with a free
// port, which it books. Dispatch waits while a scheduler or a window is full.
//
// Iterations start no faster than the bounds allow. A loop that keeps that pace then reaches its
// steady state at once, without first filling the windows, and the run ends early.
#include "model/simulation.h"

#include <math.h>
#include <string.h>

// The run is long enough to fill the largest window a few times. The limit on cycles bounds the
// work on a trace of very slow instructions.
enum { WINDOWS_TO_RUN = 5, MIN_ITERATIONS = 6, MAX_CYCLES = 1 << 18, DEFAULT_WINDOW = 64 };
enum { MIN_CYCLES = 16 };

struct cycle {
  lc_ports busy;
  uint8_t issued[LC_MAX_SCHEDULERS];
};

// When each of the last `size` entries is given back.
struct ring {
  int *times;
  unsigned size, next;
};

struct queue {
  int now;       // when the last operation entered the scheduler
  unsigned held; // at that time
  struct ring waiting;
  int stalls;
};

struct booking {
  double owed;            // the fraction of a cycle that earlier iterations left
  int full_from, full_to; // cycles in which its ports are known to be taken
};

struct runner {
  int scheduler; // or -1
  struct booking *bookings;
  int *issues; // for the last `history` iterations
};

struct core {
  const struct lc_graph *graph;
  const struct lc_machine *machine;
  double demand[LC_MAX_PORTS]; // if every use were spread evenly over its ports
  struct runner *runners;      // for each operation
  unsigned history, iteration;
  LC_ARRAY(struct cycle) cycles;

  double front, vector_front, retired;
  int dispatched;
  struct ring windows[LC_WINDOW_COUNT];
  int window_stalls[LC_WINDOW_COUNT];
  struct queue queues[LC_MAX_SCHEDULERS];
};

static void add_cycles(struct core *core, int time) {
  while ((size_t)time >= core->cycles.capacity) {
    size_t capacity = LC_MAX(2 * core->cycles.capacity, 256);
    struct cycle *cycles = LC_NEW(core->graph->arena, struct cycle, capacity);
    if (core->cycles.capacity)
      memcpy(cycles, core->cycles.items, core->cycles.capacity * sizeof *cycles);
    core->cycles.items = cycles;
    core->cycles.capacity = capacity;
  }
}

static inline struct cycle *cycle_at(struct core *core, int time) {
  if ((size_t)time >= core->cycles.capacity)
    add_cycles(core, time);
  return &core->cycles.items[time];
}

static struct ring ring_of(struct lc_arena *arena, unsigned size) {
  return (struct ring){.times = LC_NEW(arena, int, size), .size = size};
}

// When `count` more entries are free.
static int ring_free_at(const struct ring *ring, unsigned count) {
  if (!ring->size || !count)
    return 0;
  unsigned at = ring->next + LC_MIN(count, ring->size) - 1;
  return ring->times[at < ring->size ? at : at - ring->size];
}

static void ring_take(struct ring *ring, unsigned count, int until) {
  for (; ring->size && count; count--) {
    ring->times[ring->next++] = until;
    if (ring->next == ring->size)
      ring->next = 0;
  }
}

static void stall_until(struct core *core, int time, int *stalls) {
  if (time > core->dispatched) {
    *stalls += time - core->dispatched;
    core->dispatched = time;
  }
}

// Issue

static lc_ports min_wanted(const struct core *core, lc_ports ports) {
  unsigned best = __builtin_ctzll(ports);
  for (lc_ports rest = ports & (ports - 1); rest; rest &= rest - 1)
    if (core->demand[__builtin_ctzll(rest)] < core->demand[best])
      best = __builtin_ctzll(rest);
  return (lc_ports)1 << best;
}

static int book_cycle(struct core *core, lc_ports ports, struct booking *booking, int ready) {
  if (ready < booking->full_from || ready > booking->full_to)
    booking->full_from = booking->full_to = ready;
  while (!(ports & ~cycle_at(core, booking->full_to)->busy))
    booking->full_to++;
  struct cycle *cycle = &core->cycles.items[booking->full_to];
  cycle->busy |= min_wanted(core, ports & ~cycle->busy);
  return booking->full_to;
}

// Returns when the use starts, as late as its end allows.
static int book(struct core *core, const struct lc_use *use, struct booking *booking, int ready) {
  booking->owed += use->cycles;
  int count = (int)(booking->owed + 0.5), first = ready, last = ready;
  booking->owed -= count;
  for (int done = 0; done < count; done++) {
    last = book_cycle(core, use->ports, booking, ready);
    first = done ? first : last;
  }
  return count ? LC_MAX(first, last - count + 1) : ready;
}

// Returns when the operation enters its scheduler.
static int enter(struct core *core, int scheduler) {
  struct queue *queue = &core->queues[scheduler];
  stall_until(core, ring_free_at(&queue->waiting, 1), &queue->stalls);
  while (queue->now < core->dispatched ||
         queue->held >= core->machine->schedulers.items[scheduler].size)
    queue->held -= cycle_at(core, ++queue->now)->issued[scheduler];
  queue->held++;
  ring_take(&queue->waiting, 1, queue->now);
  if (!queue->waiting.size)
    stall_until(core, queue->now, &queue->stalls);
  return queue->now;
}

static int inputs_ready(const struct core *core, const struct lc_graph_op *op, int ready) {
  LC_EACH (edge, op->edges)
    if (edge->distance <= core->iteration) {
      unsigned at = (core->iteration - edge->distance) & (core->history - 1);
      ready = LC_MAX(ready, core->runners[edge->from].issues[at] + (int)edge->latency);
    }
  return ready;
}

// Returns when the result is ready.
static int run_op(struct core *core, uint32_t at) {
  const struct lc_graph_op *op = &core->graph->ops.items[at];
  struct runner *runner = &core->runners[at];
  int entered = runner->scheduler < 0 ? core->dispatched : enter(core, runner->scheduler);
  int ready = inputs_ready(core, op, entered + 1), issue = ready;
  for (unsigned use = 0; use < op->uses.count; use++) {
    int start = book(core, &op->uses.items[use], &runner->bookings[use], ready);
    issue = LC_MAX(issue, start);
  }
  if (runner->scheduler >= 0) {
    int leaves = issue + 1 + (int)core->machine->schedulers.items[runner->scheduler].linger;
    while (cycle_at(core, leaves)->issued[runner->scheduler] == UINT8_MAX)
      leaves++;
    core->cycles.items[leaves].issued[runner->scheduler]++;
  }
  if (core->machine->is_in_order)
    core->dispatched = issue - 1;
  runner->issues[core->iteration & (core->history - 1)] = issue;
  return issue + (int)op->latency;
}

// Dispatch and retirement

static unsigned entries(const struct lc_bundle *bundle, enum lc_window window) {
  return window == LC_WINDOW_REORDER_BUFFER ? bundle->slots : bundle->windows >> window & 1;
}

static int free_at(const struct core *core, enum lc_window window) {
  bool is_register = window == LC_WINDOW_GENERAL_REGISTERS || window == LC_WINDOW_VECTOR_REGISTERS;
  return (int)core->retired + 1 + (int)(is_register ? core->machine->register_linger : 0);
}

// Moves a stage of the front end on. It cannot save up the cycles in which it stood still.
static void occupy(const struct core *core, double *front, double cycles) {
  *front = LC_MAX(*front, core->dispatched) + cycles;
}

static void run_bundle(struct core *core, const struct lc_bundle *bundle) {
  const struct lc_machine *machine = core->machine;
  double front = LC_MAX(core->front, bundle->vector_slots ? core->vector_front : 0);
  core->dispatched = LC_MAX(core->dispatched, (int)(front + 1e-6));
  for (int window = 0; window < LC_WINDOW_COUNT; window++)
    stall_until(core, ring_free_at(&core->windows[window], entries(bundle, window)),
                &core->window_stalls[window]);

  int done = 0;
  for (uint32_t op = 0; op < bundle->op_count; op++) {
    int result = run_op(core, bundle->first_op + op);
    done = LC_MAX(done, result);
  }
  occupy(core, &core->front, (double)bundle->slots / machine->dispatch_width);
  if (machine->vector_dispatch_width)
    occupy(core, &core->vector_front,
           (double)bundle->vector_slots / machine->vector_dispatch_width);

  core->retired = LC_MAX(core->retired, done + 1);
  for (int window = 0; window < LC_WINDOW_COUNT; window++)
    ring_take(&core->windows[window], entries(bundle, window), free_at(core, window));
  if (machine->retire_width)
    core->retired += (double)bundle->slots / machine->retire_width;
}

// The run

// The last that serves any of its ports.
static int scheduler_of(const struct lc_machine *machine, const struct lc_graph_op *op) {
  lc_ports ports = 0;
  LC_EACH (use, op->uses)
    ports |= use->ports;
  int at = (int)machine->schedulers.count - 1;
  while (at >= 0 && !(machine->schedulers.items[at].ports & ports))
    at--;
  return at;
}

static void find_demand(struct core *core) {
  LC_EACH (op, core->graph->ops)
    LC_EACH (use, op->uses)
      for (lc_ports rest = use->ports; rest; rest &= rest - 1)
        core->demand[__builtin_ctzll(rest)] += use->cycles / __builtin_popcountll(use->ports);
}

static void prepare(struct core *core) {
  const struct lc_graph *graph = core->graph;
  core->history = 1;
  LC_EACH (op, graph->ops)
    LC_EACH (edge, op->edges)
      while (core->history <= edge->distance)
        core->history *= 2;
  core->runners = LC_NEW(graph->arena, struct runner, graph->ops.count);
  LC_EACH (op, graph->ops)
    core->runners[op - graph->ops.items] =
        (struct runner){.scheduler = scheduler_of(core->machine, op),
                        .bookings = LC_NEW(graph->arena, struct booking, op->uses.count),
                        .issues = LC_NEW(graph->arena, int, core->history)};
  for (int window = 0; window < LC_WINDOW_COUNT; window++)
    core->windows[window] = ring_of(graph->arena, core->machine->windows[window]);
  for (size_t at = 0; at < core->machine->schedulers.count; at++)
    core->queues[at].waiting = ring_of(graph->arena, core->machine->schedulers.items[at].queue);
}

static unsigned iterations_to_run(const struct lc_graph *graph) {
  unsigned window = graph->cpu->machine.windows[LC_WINDOW_REORDER_BUFFER];
  size_t steps = WINDOWS_TO_RUN * LC_MAX(window, DEFAULT_WINDOW);
  return LC_MAX(MIN_ITERATIONS, steps / graph->trace->count);
}

// The least-squares slope of the last three fifths, by which time the windows have filled.
static double steady_slope(const double *ends, unsigned count) {
  unsigned first = count * 2 / 5;
  double middle = (first + count - 1) / 2.0, covariance = 0, variance = 0;
  for (unsigned at = first; at < count; at++) {
    covariance += (at - middle) * ends[at];
    variance += (at - middle) * (at - middle);
  }
  return variance > 0 ? covariance / variance : 0;
}

static void blame(const struct core *core, struct lc_simulation *simulation) {
  int most = 0;
  simulation->window = LC_WINDOW_COUNT;
  for (int window = 0; window < LC_WINDOW_COUNT; window++)
    if (core->window_stalls[window] > most) {
      most = core->window_stalls[window];
      simulation->window = window;
    }
  for (size_t at = 0; at < core->machine->schedulers.count; at++)
    if (core->queues[at].stalls > most) {
      most = core->queues[at].stalls;
      simulation->scheduler = &core->machine->schedulers.items[at];
    }
}

// Whether iterations have been ending on time for twice as long as one is in flight.
static bool keeps_pace(const double *ends, unsigned last, double bound) {
  double in_flight = ends[last] - last * bound;
  unsigned half = last / 2;
  return half && last * bound >= 2 * in_flight + MIN_CYCLES &&
         ends[last] - ends[half] <= (last - half) * bound + 0.5;
}

// False if it ran out of cycles.
static bool run_iteration(struct core *core, double start) {
  if (start >= MAX_CYCLES)
    return false;
  core->front = LC_MAX(core->front, start);
  for (size_t step = 0; step < core->graph->trace->count && core->retired < MAX_CYCLES; step++)
    run_bundle(core, &core->graph->bundles[step]);
  return core->retired < MAX_CYCLES;
}

struct lc_simulation lc_simulate(const struct lc_graph *graph, double bound) {
  struct core core = {.graph = graph, .machine = &graph->cpu->machine};
  prepare(&core);
  find_demand(&core);
  unsigned iterations = iterations_to_run(graph);
  double *ends = LC_NEW(graph->arena, double, iterations);
  for (; core.iteration < iterations && run_iteration(&core, core.iteration * bound);
       core.iteration++) {
    ends[core.iteration] = core.retired;
    if (keeps_pace(ends, core.iteration, bound))
      return (struct lc_simulation){.cycles = bound, .window = LC_WINDOW_COUNT};
  }
  struct lc_simulation simulation = {.cycles = steady_slope(ends, core.iteration)};
  blame(&core, &simulation);
  return simulation;
}
