// List scheduling in program order. A core issues its oldest ready operations first, so an
// operation's timing depends only on those before it. The simulation therefore needs no clock. For
// each operation it finds when that is dispatched, when its inputs are ready, and the first cycle
// after that with a free port, which it reserves. Dispatch waits while a scheduler or a window is
// full.
//
// Take an add that enters its scheduler in cycle 10, with an input that is ready in cycle 14. If
// older operations hold all its ports in cycle 14, it issues in 15, and frees its entry in 16.
//
// Some cores bind an operation to a port at dispatch: to the one for which the fewest are waiting.
// The add then waits for that port even if another is free, and a recurrence through it is late.
// A bound port also delivers only one integer result in a cycle. So the add cannot issue there two
// cycles after a multiplication of three cycles did, and the port may stand idle in that cycle.
//
// Iterations start no faster than the bounds allow. A loop that keeps up with them reaches its
// steady state at once, without first filling the windows, and the run ends early.
#include "model/simulation.h"

// The run is long enough to fill the largest window a few times. The limit on cycles bounds the
// work on a trace of very slow instructions. Binding makes iterations uneven, so their mean needs
// a longer run.
enum { WINDOWS_TO_RUN = 5, MIN_ITERATIONS = 6, MAX_CYCLES = 1 << 18, DEFAULT_WINDOW = 64 };
enum { WINDOWS_TO_RUN_IF_BINDING = 10, MIN_CYCLES = 16 };

struct cycle {
  lc_ports busy, delivering;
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

struct reservation {
  double fraction;        // the fraction of a cycle that earlier iterations left
  int full_from, full_to; // cycles in which its ports are known to be taken
};

struct binding {
  lc_ports ports;                                // 0 if the core picks a port only at issue
  int waiting[LC_MAX_PORTS];                     // the micro-ops that each has yet to issue,
  int counted_to;                                // from this cycle on
  struct reservation reservations[LC_MAX_PORTS]; // for each port
};

struct op_state {
  int scheduler;           // or -1
  unsigned entries;        // that it takes there
  struct lc_use microcode; // of a gather or scatter: its micro-ops there, which pass one by one
  struct reservation *reservations;
  int *issues; // for the last `history` iterations
};

struct core {
  const struct lc_graph *graph;
  const struct lc_machine *machine;
  double demand[LC_MAX_PORTS]; // if every use were spread evenly over its ports
  struct op_state *op_states;  // for each operation
  unsigned history, iteration;
  LC_ARRAY(struct cycle) cycles;
  struct binding binding;

  double front, vector_front, retired;
  int dispatched;
  struct ring windows[LC_WINDOW_COUNT];
  int window_stalls[LC_WINDOW_COUNT];
  struct queue queues[LC_MAX_SCHEDULERS];
};

static inline struct cycle *cycle_at(struct core *core, int time) {
  while ((size_t)time >= core->cycles.capacity)
    core->cycles.items = lc_array_grow(core->graph->arena, core->cycles.items,
                                       &core->cycles.capacity, sizeof(struct cycle));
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

static unsigned least_wanted(const struct core *core, lc_ports ports) {
  unsigned best = __builtin_ctzll(ports);
  for (lc_ports rest = ports & (ports - 1); rest; rest &= rest - 1)
    if (core->demand[__builtin_ctzll(rest)] < core->demand[best])
      best = __builtin_ctzll(rest);
  return best;
}

// Of equals the last, which has the fewest units. Dispatch is taken to see an issue a cycle late.
static unsigned least_awaited(struct core *core, lc_ports ports) {
  struct binding *binding = &core->binding;
  for (; binding->counted_to < core->dispatched - 1; binding->counted_to++)
    for (lc_ports rest = cycle_at(core, binding->counted_to)->busy; rest; rest &= rest - 1)
      binding->waiting[__builtin_ctzll(rest)]--;
  unsigned best = __builtin_ctzll(ports);
  for (lc_ports rest = ports & (ports - 1); rest; rest &= rest - 1)
    if (binding->waiting[__builtin_ctzll(rest)] <= binding->waiting[best])
      best = __builtin_ctzll(rest);
  return best;
}

static int first_free(struct core *core, lc_ports ports, struct reservation *reservation,
                      int ready) {
  if (ready < reservation->full_from || ready > reservation->full_to)
    reservation->full_from = reservation->full_to = ready;
  while (!(ports & ~cycle_at(core, reservation->full_to)->busy))
    reservation->full_to++;
  return reservation->full_to;
}

static int reserve_cycle(struct core *core, lc_ports ports, struct reservation *reservation,
                         int ready) {
  int time = first_free(core, ports, reservation, ready);
  struct cycle *cycle = &core->cycles.items[time];
  unsigned port = least_wanted(core, ports & ~cycle->busy);
  cycle->busy |= (lc_ports)1 << port;
  core->binding.waiting[port]++;
  return time;
}

// The micro-op needs the port's result bus `latency` cycles after it issues, unless that is 0.
static int reserve_bound_cycle(struct core *core, lc_ports ports, int latency, int ready) {
  unsigned bound = least_awaited(core, ports);
  lc_ports port = (lc_ports)1 << bound;
  struct reservation *reservation = &core->binding.reservations[bound];
  if (latency) {
    ready = first_free(core, port, reservation, ready);
    while (cycle_at(core, ready + latency)->delivering & port)
      ready = first_free(core, port, reservation, ready + 1);
    core->cycles.items[ready + latency].delivering |= port;
  }
  return reserve_cycle(core, port, reservation, ready);
}

// Timed loops show no such loss on vectors. When each of several micro-ops ends is not known.
static int bus_latency(const struct core *core, const struct lc_graph_op *op,
                       const struct lc_use *use) {
  bool is_integer =
      op->kind == LC_OP_KIND_COMPUTE && !core->graph->trace->items[op->insn].insn->is_simd;
  return is_integer && use->cycles <= 1 ? (int)op->latency : 0;
}

// Returns when the use starts, as late as its end allows.
static int reserve(struct core *core, const struct lc_graph_op *op, const struct lc_use *use,
                   struct reservation *reservation, int ready) {
  reservation->fraction += use->cycles;
  int count = (int)(reservation->fraction + 0.5), first = ready, last = ready;
  reservation->fraction -= count;
  for (int done = 0; done < count; done++) {
    last = use->ports & ~core->binding.ports
               ? reserve_cycle(core, use->ports, reservation, ready)
               : reserve_bound_cycle(core, use->ports, bus_latency(core, op, use), ready);
    if (!done)
      first = last;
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
      ready = LC_MAX(ready, core->op_states[edge->from].issues[at] + (int)edge->latency);
    }
  return ready;
}

// Frees an entry of the scheduler at that time.
static void leave(struct core *core, int scheduler, int time) {
  while (cycle_at(core, time)->issued[scheduler] == UINT8_MAX)
    time++;
  core->cycles.items[time].issued[scheduler]++;
}

// Half of a gather's micro-ops take its indices apart, and leave soon. The others move its
// elements, and each holds an entry while it waits for them, so a few gathers keep later work out
// of the scheduler. Returns when the first of those issues, as late as entries for the rest allow.
static int run_microcode(struct core *core, const struct op_state *op_state, int issue) {
  int width = __builtin_popcountll(op_state->microcode.ports);
  for (int done = (int)op_state->entries; done < (int)op_state->microcode.cycles / 2; done++) {
    int entered = enter(core, op_state->scheduler);
    issue = LC_MAX(issue, entered + 1 - done / width);
    leave(core, op_state->scheduler, issue + done / width + 1);
  }
  return issue;
}

// Returns when the result is ready.
static int run_op(struct core *core, uint32_t at) {
  const struct lc_graph_op *op = &core->graph->ops.items[at];
  struct op_state *op_state = &core->op_states[at];
  unsigned held = op_state->entries;
  int entered = core->dispatched;
  for (unsigned part = 0; part < held; part++)
    entered = enter(core, op_state->scheduler);
  int ready = inputs_ready(core, op, entered + 1), issue = ready;
  for (unsigned use = 0; use < op->uses.count; use++) {
    int start = reserve(core, op, &op->uses.items[use], &op_state->reservations[use], ready);
    issue = LC_MAX(issue, start);
  }
  for (unsigned part = 0; part < held; part++)
    leave(core, op_state->scheduler,
          issue + 1 + (int)core->machine->schedulers.items[op_state->scheduler].linger);
  if (op_state->microcode.ports)
    issue = run_microcode(core, op_state, issue);
  if (core->machine->is_in_order)
    core->dispatched = issue - 1;
  op_state->issues[core->iteration & (core->history - 1)] = issue;
  return issue + (int)op->latency;
}

// Dispatch and retirement

// In the reorder buffer, or in one of the bundle's other windows.
static unsigned entries(const struct lc_bundle *bundle, enum lc_window window) {
  if (window == LC_WINDOW_REORDER_BUFFER)
    return LC_MAX(bundle->slots, bundle->vector_slots);
  return bundle->parts;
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
  unsigned windows = bundle->windows | 1U << LC_WINDOW_REORDER_BUFFER;
  for (unsigned rest = windows; rest; rest &= rest - 1) {
    enum lc_window window = __builtin_ctz(rest);
    stall_until(core, ring_free_at(&core->windows[window], entries(bundle, window)),
                &core->window_stalls[window]);
  }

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
  for (unsigned rest = windows; rest; rest &= rest - 1) {
    enum lc_window window = __builtin_ctz(rest);
    ring_take(&core->windows[window], entries(bundle, window), free_at(core, window));
  }
  if (machine->retire_width)
    core->retired += (double)bundle->slots / machine->retire_width;
}

// The run

int lc_scheduler_of(const struct lc_machine *machine, const struct lc_graph_op *op) {
  lc_ports ports = 0;
  LC_EACH (use, op->uses)
    ports |= use->ports;
  int at = (int)machine->schedulers.count - 1;
  while (at >= 0 && !(machine->schedulers.items[at].ports & ports))
    at--;
  return at;
}

// One for each part, or for each micro-op that is bound to a port.
static unsigned scheduler_entries(const struct core *core, const struct lc_graph_op *op,
                                  int scheduler) {
  double micro_ops = 0;
  LC_EACH (use, op->uses)
    if (!(use->ports & ~core->machine->contention.bound_ports))
      micro_ops += use->cycles;
  unsigned count = LC_MAX((unsigned)micro_ops, core->graph->bundles[op->insn].parts);
  // A scheduler that is too small for all of them would never let the last one in.
  return count > 1 ? LC_MIN(count, core->machine->schedulers.items[scheduler].size) : count;
}

static struct lc_use microcode_of(const struct core *core, const struct lc_graph_op *op,
                                  int scheduler) {
  struct lc_use all = {0};
  if (scheduler < 0 || !core->graph->trace->items[op->insn].insn->access.is_gather)
    return all;
  LC_EACH (use, op->uses)
    if (use->ports & core->machine->schedulers.items[scheduler].ports) {
      all.ports |= use->ports;
      all.cycles += use->cycles;
    }
  return all;
}

static void prepare(struct core *core) {
  const struct lc_graph *graph = core->graph;
  core->history = 1;
  LC_EACH (op, graph->ops) {
    LC_EACH (edge, op->edges)
      while (core->history <= edge->distance)
        core->history *= 2;
    LC_EACH (use, op->uses)
      for (lc_ports rest = use->ports; rest; rest &= rest - 1)
        core->demand[__builtin_ctzll(rest)] += use->cycles / __builtin_popcountll(use->ports);
  }
  core->op_states = LC_NEW(graph->arena, struct op_state, graph->ops.count);
  LC_EACH (op, graph->ops) {
    int scheduler = lc_scheduler_of(core->machine, op);
    core->op_states[op - graph->ops.items] =
        (struct op_state){.scheduler = scheduler,
                          .entries = scheduler < 0 ? 0 : scheduler_entries(core, op, scheduler),
                          .microcode = microcode_of(core, op, scheduler),
                          .reservations = LC_NEW(graph->arena, struct reservation, op->uses.count),
                          .issues = LC_NEW(graph->arena, int, core->history)};
  }
  for (int window = 0; window < LC_WINDOW_COUNT; window++)
    core->windows[window] = ring_of(graph->arena, core->machine->windows[window]);
  for (size_t at = 0; at < core->machine->schedulers.count; at++)
    core->queues[at].waiting = ring_of(graph->arena, core->machine->schedulers.items[at].queue);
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

static const char *stall_resource(const struct core *core, struct lc_arena *arena) {
  static const char *const window_names[] = {[LC_WINDOW_REORDER_BUFFER] = "reorder buffer",
                                             [LC_WINDOW_GENERAL_REGISTERS] = "general registers",
                                             [LC_WINDOW_VECTOR_REGISTERS] = "vector registers",
                                             [LC_WINDOW_FLAGS] = "flag registers",
                                             [LC_WINDOW_LOADS] = "load queue",
                                             [LC_WINDOW_STORES] = "store queue"};
  const char *name = "pipeline";
  int most = 0;
  for (int window = 0; window < LC_WINDOW_COUNT; window++)
    if (core->window_stalls[window] > most) {
      most = core->window_stalls[window];
      name = window_names[window];
    }
  for (size_t at = 0; at < core->machine->schedulers.count; at++)
    if (core->queues[at].stalls > most) {
      most = core->queues[at].stalls;
      name = lc_arena_printf(arena, "%s scheduler", core->machine->schedulers.items[at].name);
    }
  return name;
}

// Whether iterations have been ending on time for twice as long as one is in flight.
static bool keeps_up(const double *ends, unsigned last, double bound) {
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
  for (size_t at = 0; at < core->graph->trace->count && core->retired < MAX_CYCLES; at++)
    run_bundle(core, &core->graph->bundles[at]);
  return core->retired < MAX_CYCLES;
}

// The cycles of an iteration in the steady state.
static double run(struct core *core, double bound) {
  prepare(core);
  size_t window = LC_MAX(core->machine->windows[LC_WINDOW_REORDER_BUFFER], DEFAULT_WINDOW);
  size_t insns = window * (core->binding.ports ? WINDOWS_TO_RUN_IF_BINDING : WINDOWS_TO_RUN);
  unsigned iterations = LC_MAX(MIN_ITERATIONS, insns / core->graph->trace->count);
  double *ends = LC_NEW(core->graph->arena, double, iterations);
  for (; core->iteration < iterations && run_iteration(core, core->iteration * bound);
       core->iteration++) {
    ends[core->iteration] = core->retired;
    if (keeps_up(ends, core->iteration, bound))
      return bound;
  }
  return steady_slope(ends, core->iteration);
}

// A loop that falls behind fills some window, whatever the cause. So this runs it without binding.
static bool stalls_mostly_by_binding(const struct lc_graph *graph, double bound, double cycles) {
  struct core core = {.graph = graph, .machine = &graph->cpu->machine};
  return core.machine->contention.bound_ports && run(&core, bound) < (bound + cycles) / 2;
}

void lc_simulate(const struct lc_graph *graph, struct lc_timing *timing, struct lc_arena *arena) {
  struct core core = {.graph = graph, .machine = &graph->cpu->machine};
  core.binding.ports = core.machine->contention.bound_ports;
  double bound = timing->cycles, cycles = run(&core, bound);
  if (cycles <= bound * (1 + LC_MIN_STALL_SHARE))
    return;
  timing->cycles = cycles;
  timing->stall_cycles = cycles - bound;
  timing->stall_resource =
      stalls_mostly_by_binding(graph, bound, cycles) ? "issue port" : stall_resource(&core, arena);
}
