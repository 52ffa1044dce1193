// Memory dependences. A load waits for the latest store that overlaps it, in this iteration or an
// earlier one. In `a[i] = a[i - 2] * x` with doubles, the load is 16 bytes below the store and both
// advance by 8, so the load gets an edge from the store at a distance of 2.
//
// If that store holds only part of the load, it cannot be forwarded. The load is then blocked: it
// waits until the store has left the core, and so for every blocked load before the store.
//
// Where alignment is not known, each array is taken to be aligned for most of its accesses. The
// others cross a cache line in some iterations: a misaligned load of 32 bytes in half of them.
#include "model/memory.h"

// Older stores have reached the cache. This also bounds the search.
enum { STORES_IN_FLIGHT = 64, NEIGHBOURS = 16, LINE_BYTES = 64, BASE_BUCKETS = 256 };

// A store, as seen from a load.
struct source {
  uint32_t insn, distance;
  int64_t offset; // of the load's first byte within the store
  uint64_t age;   // stores between the two
};

static bool has_plain_address(const struct lc_trace_insn *traced) {
  const struct lc_access *access = &traced->insn->access;
  return traced->address.base && access->bytes && !access->is_gather;
}

// How far apart two accesses are, if that is known and not huge.
static inline bool find_gap(const struct lc_trace_insn *from, const struct lc_trace_insn *to,
                            int64_t *gap) {
  return from->address.base == to->address.base && has_plain_address(from) &&
         has_plain_address(to) &&
         !__builtin_sub_overflow(to->address.offset, from->address.offset, gap) &&
         *gap > INT32_MIN && *gap < INT32_MAX;
}

// Dependencies

// Raises `source->distance` to the first at which the two overlap, if they ever do.
static bool find_overlap(const struct lc_trace_insn *store, const struct lc_trace_insn *load,
                         struct source *source) {
  int64_t gap, advance = load->address.advance;
  bool is_regular = load->address.evolution == LC_EVOLUTION_CONSTANT && advance > INT32_MIN &&
                    advance < INT32_MAX;
  if (!find_gap(store, load, &gap) || (source->distance && !is_regular))
    return false;
  int64_t lowest = 1 - load->insn->access.bytes, highest = store->insn->access.bytes - 1;
  int64_t distance = source->distance;
  if (is_regular && advance) {
    int64_t to_go = advance > 0 ? lowest - gap : gap - highest;
    distance = LC_MAX(distance, (to_go + llabs(advance) - 1) / llabs(advance));
  }
  if (distance > STORES_IN_FLIGHT)
    return false;
  source->distance = (uint32_t)distance;
  source->offset = gap + distance * advance;
  return source->offset >= lowest && source->offset <= highest;
}

// `before` of the trace's stores come before the load.
static bool find_source(const struct lc_trace *trace, const struct lc_indices *stores,
                        size_t before, uint32_t load, struct source *latest) {
  latest->age = STORES_IN_FLIGHT;
  for (size_t back = 0, at = before; back < stores->count && back < latest->age; back++) {
    at = (at ? at : stores->count) - 1;
    struct source source = {.insn = stores->items[at], .distance = at >= before};
    if (!find_overlap(&trace->items[source.insn], &trace->items[load], &source))
      continue;
    source.age = source.distance * stores->count + before - 1 - at;
    if (source.age < latest->age)
      *latest = source;
  }
  return latest->age < STORES_IN_FLIGHT;
}

static double forwarding_latency(const struct lc_forwarding *forwarding,
                                 const struct lc_insn *store, const struct lc_insn *load) {
  if (load->access.bytes >= 32 && forwarding->wide)
    return forwarding->wide;
  if (store->is_simd || load->is_simd)
    return forwarding->vector;
  bool is_whole = store->access.bytes == load->access.bytes && load->access.bytes >= 4;
  return is_whole ? forwarding->renamed : forwarding->general;
}

// A load that is split into parts can take each from a store of its own.
static bool is_held_by(const struct lc_graph *graph, uint32_t load, const struct source *source) {
  int64_t stored = graph->trace->items[source->insn].insn->access.bytes;
  int64_t loaded = graph->trace->items[load].insn->access.bytes;
  if (source->offset >= 0 && source->offset + loaded <= stored)
    return true;
  return graph->bundles[load].parts > 1 && stored * 8 == graph->cpu->machine.datapath_bits &&
         source->offset % stored == 0;
}

static void wait_for_store(struct lc_graph *graph, uint32_t index, const struct source *source) {
  const struct lc_forwarding *forwarding = &graph->cpu->machine.forwarding;
  const struct lc_insn *store = graph->trace->items[source->insn].insn;
  const struct lc_insn *load = graph->trace->items[index].insn;
  struct lc_graph_op *op = &graph->ops.items[graph->bundles[index].load];
  bool is_within = is_held_by(graph, index, source);
  // An x86 core does not look at a store's mask to see which bytes it holds.
  bool is_blocked = graph->timings[index].is_blocked =
      !is_within || (store->access.is_masked && graph->cpu->arch == LC_ARCH_X86_64);
  double latency = is_blocked ? forwarding->failed : forwarding_latency(forwarding, store, load);
  LC_PUSH(graph->arena, &op->edges,
          {graph->bundles[source->insn].store, source->distance, latency - op->latency,
           .kind = is_blocked ? LC_RECURRENCE_FAILED_FORWARDING : LC_RECURRENCE_MEMORY});
}

static void chain_blocked_loads(struct lc_graph *graph, const struct source *sources) {
  size_t count = graph->trace->count;
  uint32_t *last_blocked = LC_NEW(graph->arena, uint32_t, count), last = LC_NO_OP;
  for (size_t index = 0; index < count; index++) {
    if (graph->timings[index].is_blocked)
      last = graph->bundles[index].load;
    last_blocked[index] = last;
  }
  for (size_t index = 0; index < count; index++) {
    if (!graph->timings[index].is_blocked)
      continue;
    uint32_t earlier = last_blocked[sources[index].insn];
    LC_PUSH(graph->arena, &graph->ops.items[graph->bundles[index].load].edges,
            {.from = earlier == LC_NO_OP ? last : earlier,
             .distance = sources[index].distance + (earlier == LC_NO_OP),
             .latency = graph->cpu->machine.forwarding.failed,
             .kind = LC_RECURRENCE_FAILED_FORWARDING});
  }
}

static void connect_loads(struct lc_graph *graph, const struct lc_indices *stores) {
  const struct lc_trace *trace = graph->trace;
  struct source *sources = LC_NEW(graph->arena, struct source, trace->count);
  bool may_be_stored[BASE_BUCKETS] = {0}; // spares most loads the search
  LC_EACH (store, *stores)
    may_be_stored[trace->items[*store].address.base % BASE_BUCKETS] = true;
  size_t before = 0;
  for (uint32_t index = 0; index < trace->count; index++) {
    const struct lc_access *access = &trace->items[index].insn->access;
    if (access->loads && may_be_stored[trace->items[index].address.base % BASE_BUCKETS] &&
        find_source(trace, stores, before, index, &sources[index]))
      wait_for_store(graph, index, &sources[index]);
    before += access->stores;
  }
  chain_blocked_loads(graph, sources);
}

// Alignment

// Whether more of the like accesses nearby share some other alignment than share this one's.
static bool is_misaligned(const struct lc_trace *trace, size_t at) {
  const struct lc_trace_insn *traced = &trace->items[at];
  int64_t bytes = traced->insn->access.bytes, gap;
  if (bytes < 16 || bytes > LINE_BYTES || traced->insn->access.needs_alignment)
    return false;
  unsigned counts[LINE_BYTES] = {0};
  int64_t best = -1;
  size_t end = LC_MIN(trace->count, at + NEIGHBOURS + 1);
  for (size_t other = at > NEIGHBOURS ? at - NEIGHBOURS : 0; other < end; other++) {
    const struct lc_trace_insn *like = &trace->items[other];
    if (like->insn->access.bytes != bytes || !find_gap(traced, like, &gap))
      continue;
    int64_t residue = (gap % bytes + bytes) % bytes;
    counts[residue]++;
    // On a tie, the offset that is a multiple of the size is the aligned one.
    if (best < 0 || counts[residue] > counts[best] ||
        (counts[residue] == counts[best] && like->address.offset % bytes == 0))
      best = residue;
  }
  return best > 0;
}

static double misaligned_share(const struct lc_trace *trace, size_t at) {
  const struct lc_address *address = &trace->items[at].address;
  return address->has_alignment ? address->misaligned_percent / 100.0 : is_misaligned(trace, at);
}

static void repeat_partly(const struct lc_machine *machine, struct lc_graph_op *op, double bytes,
                          double misaligned) {
  bool loads = op->kind == LC_OP_KIND_LOAD;
  unsigned split_bytes = loads ? machine->load_split_bytes : machine->store_split_bytes;
  double share = LC_MIN(bytes / (split_bytes ? split_bytes : LINE_BYTES), 1);
  LC_EACH (use, op->uses)
    if (!machine->split_ports || use->ports & machine->split_ports)
      use->cycles *= 1 + misaligned * share;
  const struct lc_uses *conflicts =
      loads ? &machine->split_load_conflicts : &machine->split_store_conflicts;
  LC_EACH (use, *conflicts)
    lc_uses_add(&op->uses, use->ports, share < 1 ? misaligned * share * use->cycles : 0);
}

static void split_misaligned(struct lc_graph *graph) {
  const struct lc_machine *machine = &graph->cpu->machine;
  for (size_t index = 0; index < graph->trace->count; index++) {
    struct lc_bundle *bundle = &graph->bundles[index];
    double misaligned = misaligned_share(graph->trace, index);
    if (!misaligned)
      continue;
    graph->timings[index].is_misaligned = true;
    double bytes = graph->trace->items[index].insn->access.bytes;
    if (bundle->parts > 1)
      bytes = LC_MIN(bytes, machine->datapath_bits / 8.0);
    if (bundle->load != LC_NO_OP)
      repeat_partly(machine, &graph->ops.items[bundle->load], bytes, misaligned);
    if (bundle->store != LC_NO_OP)
      repeat_partly(machine, &graph->ops.items[bundle->store], bytes, misaligned);
  }
}

// Commits

static bool are_neighbours(const struct lc_trace_insn *first, const struct lc_trace_insn *second,
                           bool wraps) {
  int64_t gap;
  if (!find_gap(first, second, &gap) ||
      (wraps && second->address.evolution != LC_EVOLUTION_CONSTANT))
    return false;
  double distance = (double)gap + (wraps ? (double)second->address.advance : 0);
  return distance > -LINE_BYTES && distance < LINE_BYTES;
}

// Loads go first at the cache, so each store that meets one may have to wait.
static double commit_conflict_cycles(const struct lc_graph *graph, size_t store_count) {
  double loads = 0;
  LC_EACH (traced, *graph->trace)
    loads += traced->insn->access.loads;
  return graph->cpu->machine.commit_conflict_cycles * LC_MIN(loads / LC_MAX(store_count, 1), 1);
}

// Whether the store at `at` goes to one of the last `lines` lines that were stored to.
static bool joins_recent_line(const struct lc_trace_insn *traced, const struct lc_indices *stores,
                              size_t at, unsigned lines) {
  const struct lc_trace_insn *store = &traced[stores->items[at]], *others[LC_MAX_COMMIT_LINES];
  unsigned count = 0;
  for (size_t back = 1; back <= LC_MIN(stores->count, STORES_IN_FLIGHT) && count < lines; back++) {
    const struct lc_trace_insn *earlier =
        &traced[stores->items[(at + stores->count - back) % stores->count]];
    if (are_neighbours(earlier, store, back > at))
      return true;
    unsigned other = 0;
    while (other < count && !are_neighbours(others[other], earlier, false))
      other++;
    if (other == count)
      others[count++] = earlier;
  }
  return false;
}

// Two stores in a row reach the cache in one cycle only if they are to the same line. A core that
// keeps several lines open merges any number of stores into them, and is taken to do so with those
// whose stride depends on data.
static void add_commits(struct lc_graph *graph, const struct lc_indices *stores) {
  const struct lc_machine *machine = &graph->cpu->machine;
  const struct lc_trace_insn *traced = graph->trace->items;
  double conflict = commit_conflict_cycles(graph, stores->count);
  unsigned lines = LC_MAX(machine->commit_lines, 1);
  double joined_cycles = lines > 1 ? 0 : 0.5;
  for (size_t at = 0; at < stores->count; at++) {
    uint32_t index = stores->items[at];
    enum lc_evolution evolution = traced[index].address.evolution;
    bool depends_on_data = evolution == LC_EVOLUTION_VARIABLE || evolution == LC_EVOLUTION_INDIRECT;
    bool joins = (lines > 1 && depends_on_data) || joins_recent_line(traced, stores, at, lines);
    lc_uses_add(&graph->ops.items[graph->bundles[index].store].uses, machine->store_commit,
                conflict + (joins ? joined_cycles : 1));
  }
}

// Banks

static void add_uses(struct lc_graph_op *op, const struct lc_uses *uses) {
  LC_EACH (use, *uses)
    lc_uses_add(&op->uses, use->ports, use->cycles);
}

// Small neighbouring accesses fall in different banks of the cache. Others collide now and then.
static void add_bank_conflicts(struct lc_graph *graph) {
  LC_EACH (traced, *graph->trace) {
    const struct lc_bundle *bundle = &graph->bundles[traced - graph->trace->items];
    uint32_t op = bundle->load != LC_NO_OP ? bundle->load : bundle->store;
    if (op == LC_NO_OP)
      continue;
    bool is_indirect = traced->address.evolution == LC_EVOLUTION_INDIRECT;
    if (traced->insn->access.bytes >= 16 || is_indirect)
      add_uses(&graph->ops.items[op], &graph->cpu->machine.bank_conflicts);
    if (is_indirect)
      add_uses(&graph->ops.items[op], &graph->cpu->machine.indirect_conflicts);
  }
}

// Regular streams fall into a rhythm in which stores keep out of the loads' way. An indirect access
// breaks it for all stores, and so does, for itself, a store right after one to another line. A
// store to the line that has just been loaded keeps it.
static void add_store_conflicts(struct lc_graph *graph) {
  bool has_indirect = false;
  LC_EACH (traced, *graph->trace)
    has_indirect |= traced->address.evolution == LC_EVOLUTION_INDIRECT;
  const struct lc_trace_insn *previous = NULL; // the last access
  for (size_t at = 0; at < graph->trace->count; at++) {
    const struct lc_trace_insn *traced = &graph->trace->items[at];
    const struct lc_bundle *bundle = &graph->bundles[at];
    if (bundle->load != LC_NO_OP)
      previous = traced;
    if (bundle->store == LC_NO_OP)
      continue;
    bool follows_store = previous && previous->insn->access.stores;
    bool keeps_line = previous == traced || (previous && are_neighbours(previous, traced, false));
    if ((has_indirect || follows_store) && !keeps_line)
      add_uses(&graph->ops.items[bundle->store], &graph->cpu->machine.store_conflicts);
    previous = traced;
  }
}

void lc_graph_add_memory(struct lc_graph *graph) {
  struct lc_indices stores = {0};
  for (uint32_t index = 0; index < graph->trace->count; index++)
    if (graph->bundles[index].store != LC_NO_OP)
      LC_PUSH(graph->arena, &stores, index);
  if (stores.count)
    connect_loads(graph, &stores);
  add_commits(graph, &stores);
  split_misaligned(graph);
  add_bank_conflicts(graph);
  if (stores.count && graph->cpu->machine.store_conflicts.count)
    add_store_conflicts(graph);
}
