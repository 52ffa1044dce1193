// Arrays that are laid out or walked badly.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"
#include "model/packing.h"

#include <inttypes.h>
#include <math.h>

// The accesses of one kind of stride become consecutive. In a vector loop one wide access then does
// for all those of its lanes, and nothing is left to shuffle.
static void make_consecutive(const struct lc_rule_context *context, struct lc_trace *trace,
                             enum lc_stride least, enum lc_stride most) {
  const enum lc_stride *strides = lc_strides_of(trace, context->arena).of_step;
  const struct lc_packing *packings = lc_packing_of(trace, context->arena);
  unsigned vector_bytes = 0, pending[2] = {0};
  for (size_t at = 0; context->vector_bits && at < trace->count; at++)
    if (packings[at].lanes > 1)
      vector_bytes = LC_MAX(vector_bytes, packings[at].lanes * packings[at].element_bits / 8);
  LC_EACH (traced, *trace) {
    const struct lc_access access = traced->insn->access;
    enum lc_stride stride = strides[traced - trace->items];
    if (stride < least || stride > most) {
      if (vector_bytes && lc_insn_is_shuffle(traced->insn) && !lc_trace_insn_moves_data(traced))
        lc_edit_bypass(&context->editor, traced);
      continue;
    }
    traced->address = (struct lc_address){0};
    if (vector_bytes && traced->insn->is_simd &&
        (access.is_gather || access.bytes < vector_bytes)) {
      if (pending[access.stores] == 0)
        lc_edit_replace(&context->editor, traced, LC_OP_MOVE, 32, vector_bytes / 4);
      else
        lc_edit_delete(&context->editor, traced);
      pending[access.stores] =
          access.is_gather ? 0 : (pending[access.stores] + access.bytes) % vector_bytes;
    }
    struct lc_insn *insn = lc_edit_clone(&context->editor, traced);
    insn->access.base = insn->access.index = LC_REG_NONE;
  }
}

static void drop_gaps(const struct lc_rule_context *context, struct lc_trace *trace) {
  make_consecutive(context, trace, LC_STRIDE_CONSTANT, LC_STRIDE_UNKNOWN);
}

static void drop_indices(const struct lc_rule_context *context, struct lc_trace *trace) {
  make_consecutive(context, trace, LC_STRIDE_INDIRECT, LC_STRIDE_INDIRECT);
}

// A scalar loop may then be vectorized as well, if its strides were all that stood in the way.
static double consecutive_gain(const struct lc_rule_context *context, lc_edit_fn *edit,
                               unsigned removed) {
  double gain = lc_gain_by_edit(context, edit);
  removed |= LC_BLOCKER_COST | LC_BLOCKER_OVERLAP | LC_BLOCKER_OTHER;
  if (context->vector_bits || lc_blockers_of(context).all & ~removed)
    return gain;
  struct lc_widening how = {LC_WIDEN_ALL, context->build.usual_bits, .packs_arrays = true};
  return fmax(gain, lc_gain_by_new_main(
                        context, lc_widened_main(context, how, removed & LC_BLOCKER_RECURRENCE)));
}

// Whether the loop around this one moves the access on by less than a cache line.
static bool is_revisited(const struct lc_rule_context *context,
                         const struct lc_trace_insn *traced) {
  enum { LINE_BYTES = 64 };
  double shift = lc_shift_per_entry(context, traced);
  uint64_t stride = lc_magnitude(traced->address.advance) / context->factor;
  // In a triangular nest it also starts some rows further on.
  if (stride > LINE_BYTES && context->binary_loop->body.counter.iterations == 0)
    shift = fmod(shift, (double)stride);
  return shift > 0 && shift < LINE_BYTES;
}

// What a walk down the columns costs beyond the model's cycles, which assume hits in L1.
struct conflict {
  uint64_t stride;              // bytes per source iteration; 0 if there is no conflict
  unsigned sets, lines;         // that such a stride can use
  double cycles, padded_cycles; // of a binary iteration; NaN if the CPU's model lacks the figures
};

// Misses in one set wait for each other. A line that is written also has to be written back, and a
// load that misses waits for that once more.
static struct conflict find_conflict(const struct lc_rule_context *context) {
  const struct lc_cache *cache = &context->cpu->l1;
  struct conflict conflict = {0};
  double trips = (double)context->input->trip_count, streams = 0, transfers = 0, cycles = 0;
  unsigned *counted =
      LC_NEW(context->arena, unsigned, context->binary_loop->body.streams.count + 1);
  LC_EACH (traced, context->body) {
    uint64_t stride = lc_magnitude(traced->address.advance) / context->factor;
    if (!cache->ways || !lc_trace_insn_moves_data(traced) ||
        stride < 4 * (uint64_t)cache->line_bytes)
      continue;
    unsigned sets = lc_cache_sets_reached(cache, stride), *seen = &counted[traced->address.stream];
    if (4 * sets > lc_cache_sets_reached(cache, 1) || (trips > 0 && trips <= sets * cache->ways) ||
        !is_revisited(context, traced))
      continue;
    unsigned added = LC_MAX(*seen, 1U + traced->insn->access.stores) - *seen;
    streams += *seen == 0;
    *seen += added;
    transfers += added;
    bool delays_load = added && traced->insn->access.stores &&
                       context->metrics.loads > context->metrics.stack_loads;
    cycles += (added + delays_load) * fmax(cache->fill_cycles, cache->miss_latency / sets);
    if (!conflict.stride || sets < conflict.sets)
      conflict = (struct conflict){stride, sets, sets * cache->ways, 0, 0};
  }
  bool fits = streams * trips * cache->line_bytes <= cache->bytes;
  double now = context->trips.count ? context->factor * context->entry_cycles / context->trips.mean
                                    : context->loop_cost->cycles;
  if (cache->miss_latency == 0)
    now = NAN;
  conflict.cycles = now * fmax(1, cycles * context->factor / now);
  conflict.padded_cycles =
      now * fmax(1, fits ? 0 : transfers * cache->fill_cycles * context->factor / now);
  return conflict;
}

static bool has_gaps(const struct lc_source_access *access) {
  return access->stride == LC_SOURCE_STRIDE_VARIABLE ||
         (access->stride == LC_SOURCE_STRIDE_CONSTANT && access->element_bytes &&
          lc_magnitude(access->stride_bytes) > access->element_bytes);
}

static const char *named(const struct lc_rule_context *context,
                         bool (*test)(const struct lc_source_access *), double streams) {
  const char *names = lc_rule_context_arrays(context, test);
  return names ? names : streams == 1 ? "an array" : LC_SAY(context, "%.0f arrays", streams);
}

struct lc_finding lc_advise_cache_sets(const struct lc_rule_context *context) {
  struct conflict conflict = find_conflict(context);
  if (!conflict.stride)
    return LC_NO_FINDING;
  const struct lc_cache *cache = &context->cpu->l1;
  const char *names = lc_rule_context_arrays(context, has_gaps);
  uint64_t trips = context->input->trip_count;
  return (struct lc_finding){
      .action = LC_SAY(context, "pad each %s%s%s by %u bytes",
                       context->build.producer.language == LC_LANGUAGE_FORTRAN ? "column" : "row",
                       names ? " of " : "", names ? names : "", cache->line_bytes),
      .reason = LC_SAY(
          context,
          "A stride of %" PRIu64 " bytes reaches %u of the %u sets of L1, which hold %u lines%s, "
          "so each is evicted before the loop around comes back to it.",
          conflict.stride, conflict.sets, lc_cache_sets_reached(cache, 1), conflict.lines,
          trips ? LC_SAY(context, " of the %" PRIu64 " that it walks", trips) : ""),
      .caveat = trips ? NULL
                      : LC_SAY(context, "Only if it runs more than %u iterations.", conflict.lines),
      .gain = conflict.cycles / conflict.padded_cycles,
      .is_upper_bound = !trips,
      .saves_memory_time = true};
}

// Of the body's accesses.
struct walk {
  unsigned consecutive, gapped, revisited; // bytes
  uint64_t stride; // the largest that is constant, in bytes per source iteration
  double bytes;    // of the gapped ones' elements, per source iteration; those stored count twice
};

static struct walk walk_of(const struct lc_rule_context *context) {
  const enum lc_stride *strides = lc_strides_of(&context->body, context->arena).of_step;
  struct walk walk = {0};
  LC_EACH (traced, context->body) {
    enum lc_stride stride = strides[traced - context->body.items];
    unsigned bytes = traced->insn->access.bytes;
    walk.consecutive += stride == LC_STRIDE_UNIT ? bytes : 0;
    if (stride == LC_STRIDE_CONSTANT || traced->address.evolution == LC_EVOLUTION_VARIABLE) {
      walk.gapped += bytes;
      walk.revisited += is_revisited(context, traced) ? bytes : 0;
      walk.stride = LC_MAX(walk.stride, lc_magnitude(traced->address.advance) / context->factor);
      walk.bytes += (1.0 + traced->insn->access.stores) * bytes / context->factor;
    }
  }
  return walk;
}

// Without its conflict misses, the loop still has to bring each line in once.
static void add_misses(const struct lc_rule_context *context, struct walk walk,
                       struct lc_finding *finding) {
  const struct lc_cache *cache = &context->cpu->l1;
  struct conflict conflict = find_conflict(context);
  if (!conflict.stride || !context->input->trip_count ||
      !(conflict.cycles > context->loop_cost->cycles))
    return;
  double streaming = context->factor * walk.bytes / cache->line_bytes * cache->fill_cycles;
  double cycles = fmax(context->loop_cost->cycles / finding->gain, streaming);
  finding->gain = conflict.cycles / fmin(cycles, conflict.padded_cycles);
  finding->saves_memory_time = true;
}

struct lc_finding lc_advise_non_unit_stride(const struct lc_rule_context *context) {
  const double *streams = context->metrics.streams;
  struct walk walk = walk_of(context);
  if (!walk.gapped || streams[LC_STRIDE_INDIRECT] > 0)
    return LC_NO_FINDING;
  const char *arrays =
      named(context, has_gaps, streams[LC_STRIDE_CONSTANT] + streams[LC_STRIDE_UNKNOWN]);
  struct lc_finding finding = {
      .action = walk.revisited
                    ? LC_SAY(context, "store %s transposed", arrays)
                    : "store the elements that it uses side by side, as in a structure of arrays",
      .reason = LC_SAY(context, "It steps through %s %s%s.", arrays,
                       walk.stride ? LC_SAY(context, "%" PRIu64 " bytes at a time", walk.stride)
                                   : "with a variable stride",
                       walk.revisited ? ", where the loop around it goes to the next element" : ""),
      .is_upper_bound = true};
  unsigned removed = 0;
  if (walk.revisited > walk.consecutive) {
    finding.action = "interchange it with the loop around it";
    finding.caveat = "Only if the dependencies of the nest allow it.";
    removed = LC_BLOCKER_RECURRENCE | LC_BLOCKER_IN_PLACE | LC_BLOCKER_ORDER | LC_BLOCKER_RELOAD;
  }
  finding.gain = consecutive_gain(context, drop_gaps, removed);
  add_misses(context, walk, &finding);
  return finding;
}

static bool is_indexed(const struct lc_source_access *access) {
  return access->stride == LC_SOURCE_STRIDE_INDIRECT;
}

static bool jumps_by_table(const struct lc_trace_insn *traced) {
  return traced->insn->brief.control == LC_CONTROL_INDIRECT_JUMP;
}

// With no array of indices it follows links, or reloads a pointer; other rules are about those.
struct lc_finding lc_advise_indirect_access(const struct lc_rule_context *context) {
  const struct lc_metrics *metrics = &context->metrics;
  if (metrics->streams[LC_STRIDE_INDIRECT] == 0 || metrics->streams[LC_STRIDE_UNIT] == 0 ||
      lc_rule_context_count(context, jumps_by_table))
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = "order the data so that runs of it are consecutive, and index by run or block",
      .reason = LC_SAY(context, "It reaches %s through indices, %s.",
                       named(context, is_indexed, metrics->streams[LC_STRIDE_INDIRECT]),
                       metrics->gathers + metrics->scatters > 0 ? "with gathers or scatters"
                                                                : "one element at a time"),
      .gain = consecutive_gain(context, drop_indices, LC_BLOCKER_SCATTER),
      .is_upper_bound = true};
}

static void drop_shuffles(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    if (lc_insn_is_shuffle(traced->insn) && traced->insn->access.loads)
      lc_edit_replace(&context->editor, traced, LC_OP_MOVE, 32, traced->insn->access.bytes / 4);
    else if (lc_insn_is_shuffle(traced->insn) && !traced->insn->access.stores)
      lc_edit_bypass(&context->editor, traced);
}

static bool walks_backwards(const struct lc_trace_insn *traced) {
  return lc_trace_insn_moves_data(traced) && traced->address.advance < 0;
}

// NULL if the source shows no such cause, as when a value is carried over to the next lane.
static const char *spare_shuffles(const struct lc_rule_context *context) {
  static const char separate[] = "give each field its own array";
  static const char equalize[] = "give its arrays elements of one size";
  if (lc_rule_context_count(context, walks_backwards))
    return "walk all its arrays upwards";
  const struct lc_source_loop *source = context->instance ? context->instance->source : NULL;
  if (!source || !source->accesses.count)
    return LC_SAY(context, "%s, and %s", separate, equalize);
  LC_EACH (access, source->accesses)
    if (has_gaps(access))
      return separate;
  LC_EACH (access, source->accesses)
    if (access->element_bytes != source->accesses.items[0].element_bytes)
      return equalize;
  return NULL;
}

// Shuffles that serve a stride, an index, a conversion or an ordered sum are told under those.
struct lc_finding lc_advise_shuffles(const struct lc_rule_context *context) {
  const struct lc_metrics *metrics = &context->metrics;
  if (!context->vector_bits || metrics->shuffles == 0 || metrics->conversions > 0 ||
      metrics->array_access_efficiency < 100 ||
      lc_timing_is_limited_by(context->timing, LC_BOTTLENECK_DEPENDENCY))
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = spare_shuffles(context),
      .reason = LC_SAY(context, "%.0f of its %zu instructions only move elements between lanes.",
                       metrics->shuffles, context->body.count),
      .gain = lc_gain_by_edit(context, drop_shuffles),
      .is_upper_bound = true};
}
