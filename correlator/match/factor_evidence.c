#include "match/factor_evidence.h"

#include "match/guard.h"
#include "match/op_count.h"

#include <inttypes.h>

enum { MAX_LANES = 64, MAX_DISTINCT_SIZES = 16 };

struct hearing {
  struct lc_factor_evidence *evidence;
  const struct lc_match *match;
  const struct lc_binary_loop *binary_loop;
  const struct lc_source_loop *source;
};

// A small set of byte counts, ascending.
struct sizes {
  uint64_t items[MAX_DISTINCT_SIZES];
  size_t count;
};

LC_PRINTF(5, 6)
static void cast(const struct hearing *hearing, enum lc_factor_signal witness, uint64_t factor,
                 double weight, const char *format, ...) {
  // An instruction serves at most as many iterations as it has lanes.
  uint64_t most = hearing->binary_loop->body.trace.count *
                  (hearing->binary_loop->shape.is_packed ? MAX_LANES : 1);
  if (!factor || factor > most)
    return;
  struct lc_arena *arena = hearing->match->arena;
  va_list values;
  va_start(values, format);
  LC_PUSH(arena, hearing->evidence,
          {witness, (uint32_t)factor, weight, lc_arena_vprintf(arena, format, values)});
  va_end(values);
}

static bool has_size(const struct sizes *sizes, uint64_t size) {
  LC_EACH (known, *sizes)
    if (*known == size)
      return true;
  return false;
}

static void add_size(struct sizes *sizes, uint64_t size) {
  if (!size || has_size(sizes, size) || sizes->count == MAX_DISTINCT_SIZES)
    return;
  size_t at = sizes->count++;
  for (; at && sizes->items[at - 1] > size; at--)
    sizes->items[at] = sizes->items[at - 1];
  sizes->items[at] = size;
}

static struct sizes advances_of(const struct lc_binary_loop *binary_loop) {
  struct sizes advances = {0};
  LC_EACH (traced, binary_loop->body.trace)
    if (lc_trace_insn_moves(traced))
      add_size(&advances, lc_magnitude(traced->address.advance));
  return advances;
}

// How many of the strides become one of the advances under a factor.
static size_t strides_explained(const struct sizes *strides, const struct sizes *advances,
                                uint64_t factor) {
  size_t explained = 0;
  LC_EACH (stride, *strides)
    explained += has_size(advances, *stride * factor);
  return explained;
}

// Compilers version a loop with variable strides for the case that they are 1.
static bool is_unit_stride_version(const struct hearing *hearing) {
  LC_EACH (loop, hearing->binary_loop->instance->loops)
    if (lc_binary_loop_variable_streams(&hearing->match->binary_loops[*loop]))
      return !lc_binary_loop_variable_streams(hearing->binary_loop);
  return false;
}

// The bytes that streams advance in the binary, against those that the source's accesses advance.
static void hear_strides(const struct hearing *hearing) {
  struct sizes advances = advances_of(hearing->binary_loop), strides = {0}, best = {0};
  LC_EACH (access, hearing->source->accesses) {
    if (access->stride == LC_SOURCE_STRIDE_CONSTANT)
      add_size(&strides, lc_magnitude(access->stride_bytes));
    if (access->stride == LC_SOURCE_STRIDE_VARIABLE && is_unit_stride_version(hearing))
      add_size(&strides, access->element_bytes);
  }
  size_t most = 1;
  LC_EACH (advance, advances)
    LC_EACH (stride, strides) {
      size_t explained =
          *advance % *stride ? 0 : strides_explained(&strides, &advances, *advance / *stride);
      if (explained > most)
        best.count = 0;
      if (explained >= most) {
        add_size(&best, *advance / *stride);
        most = explained;
      }
    }
  bool is_whole = most == advances.count;
  LC_EACH (factor, best) {
    const uint64_t *stride = strides.items;
    while (!has_size(&advances, *stride * *factor))
      stride++;
    cast(hearing, LC_FACTOR_SIGNAL_STRIDES, *factor, is_whole && best.count == 1 ? 6.5 : 2,
         "a stream advances %" PRIu64 " bytes, and %" PRIu64 " in the source", *stride * *factor,
         *stride);
  }
}

static uint64_t source_pace(const struct hearing *hearing) {
  return hearing->source->step.known ? lc_magnitude(hearing->source->step.value) : 1;
}

// The source iterations that one piece of work covers; 0 if it does not tell. A loop that steps by
// several elements, as with intrinsics, fills its lanes within one iteration, unless a loop that
// was unrolled into it already accounts for them.
static uint32_t iterations_of(const struct hearing *hearing, const struct lc_op_count *work) {
  uint64_t share = work->per_iteration, pace = source_pace(hearing);
  if (work->is_packed && pace && pace <= MAX_LANES && share % pace &&
      work->elements % (share * pace) == 0)
    share *= pace;
  return work->elements % share ? 0 : (uint32_t)(work->elements / share);
}

// Stores are neither shared between iterations nor moved to other lines, as loads and sums can be.
static double work_weight(const struct lc_op_count *work) {
  return work->kind == LC_DOES_STORE || work->kind == LC_DOES_CALL ? 3 : 1;
}

// Where positions are whole lines, one may hold several operations of a kind. The rarest is likely
// to be alone.
static void hear_rarest(const struct hearing *hearing, const struct lc_op_counts *works) {
  uint32_t fewest = 0, line = 0;
  double weight = 0;
  LC_EACH (work, *works) {
    uint32_t iterations = iterations_of(hearing, work);
    if (iterations &&
        (work_weight(work) > weight || (work_weight(work) == weight && iterations < fewest))) {
      fewest = iterations;
      weight = work_weight(work);
      line = work->location.at.line;
    }
  }
  if (fewest)
    cast(hearing, LC_FACTOR_SIGNAL_REPEATS, fewest, 3,
         "the rarest operation of line %u is done for %u iterations", line, fewest);
}

static void hear_repeats(const struct hearing *hearing) {
  LC_SCRATCH(scratch);
  struct lc_op_counts works =
      lc_binary_loop_op_count(hearing->match, hearing->binary_loop, &scratch);
  if (works.count && !works.items[0].location.at.column) {
    hear_rarest(hearing, &works);
    return;
  }
  struct sizes counts = {0};
  double total = 0;
  LC_EACH (work, works) {
    add_size(&counts, iterations_of(hearing, work));
    total += iterations_of(hearing, work) ? work_weight(work) : 0;
  }
  double voice = total < 3 ? 1.5 + total / 2 : counts.count == 1 ? 4 : 3.5;
  LC_EACH (count, counts) {
    double weight = 0;
    unsigned operations = 0;
    LC_EACH (work, works)
      if (iterations_of(hearing, work) == *count) {
        weight += work_weight(work);
        operations++;
      }
    cast(hearing, LC_FACTOR_SIGNAL_REPEATS, *count, voice * weight / total,
         "%u of %zu source operations are done for %" PRIu64 " iteration%s", operations,
         works.count, *count, *count == 1 ? "" : "s");
  }
}

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
  return b ? greatest_common_divisor(b, a % b) : a;
}

// Unrolling multiplies every step by the factor.
static uint64_t common_step(const struct hearing *hearing) {
  struct lc_dataflow *flow = hearing->match->flow;
  const struct lc_body *body = &hearing->binary_loop->body;
  uint64_t common = 0;
  LC_EACH (carried, flow->carried[body->loop]) {
    struct lc_change change = lc_loop_change(flow, body->loop, *carried);
    if (change.evolution == LC_EVOLUTION_CONSTANT)
      common = greatest_common_divisor(common, lc_magnitude(change.step->constant));
  }
  return common;
}

static void hear_counter(const struct hearing *hearing) {
  const struct lc_binary_loop *binary_loop = hearing->binary_loop;
  uint64_t step = lc_magnitude(binary_loop->body.counter.step);
  // GCC may count a vector loop's own iterations, and not the source's.
  uint32_t lanes = lc_binary_loop_lanes(hearing->match, binary_loop);
  const struct lc_unit *unit = binary_loop->instance->scope->unit;
  bool may_count_vectors = binary_loop->shape.is_packed && unit && lc_unit_is_gcc(unit);
  if (may_count_vectors && lanes > 1 && !advances_of(binary_loop).count)
    cast(hearing, LC_FACTOR_SIGNAL_COUNTER, step * lanes, 2.25,
         "its counter steps by %" PRIu64 " vectors of %u", step, lanes);
  if (common_step(hearing) == 1) {
    cast(hearing, LC_FACTOR_SIGNAL_COUNTER, 1, binary_loop->shape.is_packed ? 1 : 4,
         "a counter steps by 1");
    return;
  }
  bool has_streams = false;
  LC_EACH (access, binary_loop->body.trace) {
    has_streams |= lc_trace_insn_moves(access);
    if (lc_trace_insn_moves(access) && lc_magnitude(access->address.advance) == step &&
        lc_binary_loop_element_bytes(hearing->match, binary_loop, access) != 1)
      return; // it counts bytes
  }
  // With no address to serve, strength reduction has little reason to rescale it.
  bool is_unscaled = !has_streams && !may_count_vectors &&
                     !hearing->match->code->cfg->loops.items[binary_loop->body.loop].children.count;
  const struct lc_constant *source_step = &hearing->source->step;
  uint64_t pace = source_pace(hearing);
  if (pace && step % pace == 0)
    cast(hearing, LC_FACTOR_SIGNAL_COUNTER, step / pace,
         (source_step->known ? 1.75 : 1.25) + (is_unscaled ? 1.25 : 0),
         "its counter steps by %" PRIu64 "%s", step,
         source_step->known
             ? lc_arena_printf(hearing->match->arena, ", and by %" PRIu64 " in the source", pace)
             : "");
}

// Most loops have some stream that moves by as many elements as their counter steps.
static void hear_elements(const struct hearing *hearing) {
  uint64_t fewest = UINT64_MAX, size = 0;
  LC_EACH (traced, hearing->binary_loop->body.trace) {
    uint64_t advance = lc_trace_insn_moves(traced) ? lc_magnitude(traced->address.advance) : 0;
    uint32_t bytes =
        advance ? lc_binary_loop_element_bytes(hearing->match, hearing->binary_loop, traced) : 0;
    if (bytes && advance % bytes == 0 && advance / bytes < fewest) {
      fewest = advance / bytes;
      size = bytes;
    }
  }
  // Anything less would be a part of an element.
  bool is_certain = fewest == 1 && !hearing->binary_loop->shape.is_packed;
  uint64_t pace = source_pace(hearing);
  cast(hearing, LC_FACTOR_SIGNAL_ELEMENTS, pace && fewest % pace == 0 ? fewest / pace : fewest,
       is_certain ? 3 : 1.25,
       "its slowest stream advances %" PRIu64 " element%s of %" PRIu64 " bytes", fewest,
       fewest == 1 ? "" : "s", size);
}

static void hear_trip_count(const struct hearing *hearing) {
  uint64_t iterations = hearing->binary_loop->body.counter.iterations;
  const struct lc_constant *trips = &hearing->source->trip_count;
  if (!iterations || !trips->known || trips->value <= 0 || hearing->source->is_shared_out)
    return;
  uint64_t factor = (uint64_t)trips->value / iterations;
  // A tail, or a loop that most of the iterations were peeled off, says nothing.
  if ((uint64_t)trips->value - factor * iterations <= factor && iterations > 2 &&
      (hearing->binary_loop->instance->loops.count == 1 || iterations > MAX_LANES))
    cast(hearing, LC_FACTOR_SIGNAL_TRIP_COUNT, factor, 4,
         "it runs %" PRIu64 " times, and the source %" PRId64, iterations, trips->value);
}

// Unrolling a loop repeats the loops inside it. Only unroll-and-jam does not.
static void hear_children(const struct hearing *hearing) {
  const struct lc_match *match = hearing->match;
  const struct lc_indices *children =
      &match->code->cfg->loops.items[hearing->binary_loop->body.loop].children;
  for (size_t later = 0; later < LC_MIN(children->count, MAX_DISTINCT_SIZES); later++)
    for (size_t earlier = 0; earlier < later; earlier++) {
      const struct lc_binary_loop *a = &match->binary_loops[children->items[earlier]],
                                  *b = &match->binary_loops[children->items[later]];
      if (a->instance == b->instance && a->roles == b->roles && a->shape.factor == b->shape.factor)
        return;
    }
  if (children->count)
    cast(hearing, LC_FACTOR_SIGNAL_CHILDREN, 1, 2, "no loop inside it is repeated");
}

// A remark does not say which copy it means, so it can only second a motion.
static void hear_remarks(const struct hearing *hearing) {
  LC_EACH (decision, hearing->binary_loop->instance->decisions) {
    bool fits = decision->kind == LC_DECISION_VECTORIZED && !decision->scalable &&
                (decision->width > 1) == hearing->binary_loop->shape.is_packed;
    if (fits && decision->interleave) {
      cast(hearing, LC_FACTOR_SIGNAL_REMARK, (uint64_t)decision->width * decision->interleave, 0.75,
           "the compiler reports width %u and interleave %u", decision->width,
           decision->interleave);
      return;
    }
  }
}

struct lc_factor_evidence lc_factor_evidence_of(const struct lc_match *match,
                                                const struct lc_binary_loop *binary_loop) {
  struct lc_factor_evidence evidence = {0};
  struct hearing hearing = {&evidence, match, binary_loop, binary_loop->instance->source};
  hear_strides(&hearing);
  hear_repeats(&hearing);
  hear_counter(&hearing);
  hear_elements(&hearing);
  hear_trip_count(&hearing);
  hear_children(&hearing);
  hear_remarks(&hearing);
  return evidence;
}

void lc_factor_evidence_add_sibling(struct lc_factor_evidence *evidence,
                                    const struct lc_match *match,
                                    const struct lc_binary_loop *binary_loop,
                                    const struct lc_binary_loop *sibling) {
  struct sizes own = advances_of(binary_loop), theirs = advances_of(sibling);
  if (!own.count || own.count != theirs.count)
    return;
  uint64_t scaled = own.items[0] * sibling->shape.factor;
  for (size_t at = 0; at < own.count; at++)
    if (own.items[at] * theirs.items[0] != theirs.items[at] * own.items[0])
      return;
  if (scaled % theirs.items[0] == 0)
    cast(&(struct hearing){evidence, match, binary_loop, binary_loop->instance->source},
         LC_FACTOR_SIGNAL_SIBLING, scaled / theirs.items[0], 3,
         "it advances %" PRIu64 " bytes where a copy with factor %u advances %" PRIu64,
         own.items[0], sibling->shape.factor, theirs.items[0]);
}
