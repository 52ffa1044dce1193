// Each instruction is classified by what it does and by what is known of its address. A load of a
// global that the loop never changes is a reload; so is a[i - 1] where the last iteration stored
// a[i]. A branch is on data unless its test is of a counter or an invariant.
#include "cost/classify.h"

#include "cost/slp.h"

#include <math.h>

enum { LINE_BYTES = 64, REUSE_STEPS = 256, REUSE_ITERATIONS = 4 };

// A side of a branch that is taken less often than this is predicted well.
static const double min_weight = 0.03;

static bool is_on_stack(const struct lc_weighted_trace *weighted,
                        const struct lc_trace_insn *traced) {
  return traced->address.on_stack ||
         (traced->insn->access.base == weighted->match->code->abi->stack_pointer &&
          !traced->insn->access.index);
}

// Whether the load's value was in a register a moment ago, in this iteration or a recent one.
static bool repeats_access(const struct lc_trace_insn *load, const struct lc_trace_insn *other) {
  if (other->address.base != load->address.base || !lc_insn_moves_data(other->insn) ||
      other->insn->access.bytes != load->insn->access.bytes || other->insn->access.is_gather)
    return false;
  int64_t gap = (int64_t)((uint64_t)other->address.offset - (uint64_t)load->address.offset);
  if (load->depth != other->depth)
    return false;
  for (int64_t back = 1; back <= REUSE_ITERATIONS && load->address.advance && !load->depth; back++)
    if ((uint64_t)gap == (uint64_t)back * (uint64_t)load->address.advance)
      return true;
  return gap == 0 && other < load;
}

// For each access, the last one before it with the same base, or LC_NO_INDEX.
static const uint32_t *link_by_base(const struct lc_trace *trace, struct lc_arena *arena) {
  uint32_t bases = 0;
  LC_EACH (traced, *trace)
    bases = LC_MAX(bases, traced->address.base);
  uint32_t *last = LC_NEW(arena, uint32_t, (size_t)bases + 1);
  for (size_t base = 0; base <= bases; base++)
    last[base] = LC_NO_INDEX;
  uint32_t *previous = LC_NEW(arena, uint32_t, trace->count);
  for (uint32_t at = 0; at < trace->count; at++) {
    previous[at] = last[trace->items[at].address.base];
    last[trace->items[at].address.base] = at;
  }
  return previous;
}

static bool is_reload(const struct lc_trace *trace, const uint32_t *previous, size_t at) {
  const struct lc_trace_insn *traced = &trace->items[at];
  if (!traced->address.base || traced->insn->access.is_gather)
    return false;
  // A callee has no register that could hold a value from one call to the next.
  if (traced->address.evolution == LC_EVOLUTION_CONSTANT && !traced->address.advance &&
      !traced->depth)
    return true;
  if (!traced->insn->access.loads)
    return false;
  for (uint32_t other = previous[at]; other != LC_NO_INDEX && at - other <= REUSE_STEPS;
       other = previous[other])
    if (repeats_access(traced, &trace->items[other]))
      return true;
  // A later access comes first only in an earlier iteration.
  size_t end = traced->address.advance && !traced->depth ? at + REUSE_STEPS : 0;
  for (size_t other = at + 1; other < LC_MIN(trace->count, end); other++)
    if (repeats_access(traced, &trace->items[other]))
      return true;
  return false;
}

static bool is_strided(const struct lc_weighted_trace *weighted,
                       const struct lc_trace_insn *traced) {
  return traced->address.evolution == LC_EVOLUTION_VARIABLE ||
         (weighted->binary_loop && lc_magnitude(traced->address.advance) >=
                                       (uint64_t)LINE_BYTES * weighted->binary_loop->shape.factor);
}

// The address of a global array is known, and so is its alignment. The access may be a callee's, of
// which the loop's dataflow knows nothing, so it is placed by its distance from its stream's start.
static bool starts_misaligned(const struct lc_weighted_trace *weighted,
                              const struct lc_trace_insn *traced) {
  const struct lc_address *address = &traced->address;
  uint16_t bytes = traced->insn->access.bytes;
  if (!weighted->binary_loop || bytes < 16 || address->evolution != LC_EVOLUTION_CONSTANT ||
      address->advance % bytes || !address->advance ||
      address->stream > weighted->binary_loop->body.streams.count)
    return false;
  const struct lc_stream *stream = &weighted->binary_loop->body.streams.items[address->stream - 1];
  if (!stream->start || !lc_value_is_constant(stream->start))
    return false;
  uint64_t distance = (uint64_t)address->offset - (uint64_t)stream->offset;
  return ((uint64_t)stream->start->constant + distance) % bytes;
}

static uint32_t access_marks(const struct lc_weighted_trace *weighted, const uint32_t *previous,
                             size_t at) {
  const struct lc_trace_insn *traced = &weighted->trace->items[at];
  const struct lc_trace_insn_timing *timing = &weighted->timing->insns[at];
  if (!lc_insn_moves_data(traced->insn) || lc_trace_insn_calls(traced))
    return 0;
  uint32_t marks = timing->is_blocked ? LC_MARK(BLOCKED_LOADS) : 0;
  if (is_on_stack(weighted, traced))
    return marks | LC_MARK(STACK_ACCESSES);
  if (!marks && (timing->is_misaligned || starts_misaligned(weighted, traced)))
    marks |= LC_MARK(MISALIGNED_ACCESSES);
  if (traced->insn->access.is_gather)
    marks |= LC_MARK(GATHERS);
  if (is_reload(weighted->trace, previous, at))
    marks |= LC_MARK(RELOADS);
  return is_strided(weighted, traced) ? marks | LC_MARK(STRIDED_ACCESSES) : marks;
}

// Whether it moves lanes between a vector register and a general one.
static bool crosses_register_files(const struct lc_insn *insn) {
  lc_reg from = lc_regs_next(insn->reads, LC_REG_NONE),
         to = lc_regs_next(insn->writes, LC_REG_NONE);
  return (lc_reg_is_general(from) && lc_reg_is_vector(to)) ||
         (lc_reg_is_vector(from) && lc_reg_is_general(to));
}

static uint32_t operation_marks(const struct lc_trace_insn *traced) {
  const struct lc_insn *insn = traced->insn;
  switch (insn->operation) {
  case LC_OP_NOP:
  case LC_OP_CONTROL:
    return 0;
  case LC_OP_MOVE:
    return crosses_register_files(insn) && !lc_insn_moves_data(insn) ? LC_MARK(SHUFFLES) : 0;
  case LC_OP_SHUFFLE:
    return insn->access.is_broadcast ? 0 : LC_MARK(SHUFFLES);
  case LC_OP_DIV:
  case LC_OP_SQRT:
    return LC_MARK(DIVISIONS) | LC_MARK(ARITHMETIC);
  default:
    return traced->controls_loop || insn->is_zero_idiom ? 0 : LC_MARK(ARITHMETIC);
  }
}

// Whether both ways stay in the loop, and both are taken often enough.
static bool goes_both_ways(const struct lc_weighted_trace *weighted,
                           const struct lc_trace_insn *traced, uint32_t block) {
  const struct lc_loop_cost *loop_cost = weighted->loop_cost;
  LC_EACH (to, weighted->match->code->cfg->blocks.items[block].successors)
    if (!lc_cfg_loop_holds(weighted->match->code->cfg, weighted->binary_loop->body.loop, *to))
      return false;
  LC_EACH (body_branch, loop_cost->activity.body_branches)
    if (body_branch->insn == traced->insn)
      return body_branch->taken > min_weight && body_branch->taken < 1 - min_weight;
  return loop_cost->weights[weighted->path] < 1 - min_weight;
}

// A branch on a counter, or on what the loop does not change, has a pattern that cores learn.
bool lc_branches_on_data(const struct lc_weighted_trace *weighted,
                         const struct lc_trace_insn *traced) {
  if (traced->depth)
    return traced->miss_rate > min_weight;
  enum lc_control control = traced->insn->brief.control;
  if ((control != LC_CONTROL_BRANCH && control != LC_CONTROL_INDIRECT_JUMP) ||
      traced->controls_loop)
    return false;
  const struct lc_match *match = weighted->match;
  const struct lc_instance *owner = match->instance_of[lc_code_index(match->code, traced->insn)];
  if (owner && owner->fate == LC_FATE_LIBCALL)
    return false; // it tests the trip count
  if (!weighted->binary_loop)
    return !weighted->serves; // a remainder branches on what is left of the count
  struct lc_dataflow *flow = weighted->match->flow;
  uint32_t block = lc_code_block(flow->code, traced->insn);
  const struct lc_value *test = flow->tests[block];
  bool has_pattern = test && test->kind == LC_VALUE_COMPARED;
  for (size_t at = 0; has_pattern && at < test->terms.count; at++)
    has_pattern =
        lc_loop_change(flow, weighted->binary_loop->body.loop, lc_value_input(test, at)).step;
  return !has_pattern && goes_both_ways(weighted, traced, block);
}

static bool reads_constant(const struct lc_trace *trace, const struct lc_trace_insn *load) {
  if (load->address.evolution != LC_EVOLUTION_CONSTANT || load->address.advance)
    return false;
  LC_EACH (traced, *trace)
    if (traced->address.base == load->address.base &&
        traced->address.offset == load->address.offset && traced->insn->access.stores)
      return false;
  return true;
}

// What follows from reloaded values alone could have been hoisted with them.
static void mark_recomputed(const struct lc_trace *trace, uint32_t *marks) {
  struct lc_regs varying = {0}, reloaded = {0};
  LC_EACH (traced, *trace)
    varying = lc_regs_union(varying, traced->insn->writes);
  LC_EACH (traced, *trace) {
    const struct lc_insn *insn = traced->insn;
    uint32_t *own = &marks[traced - trace->items];
    bool has_fixed_inputs = !lc_regs_next(lc_regs_common(insn->reads, varying), LC_REG_NONE);
    bool reloads = has_fixed_inputs && *own & LC_MARK(RELOADS) && insn->access.loads &&
                   reads_constant(trace, traced);
    bool is_fixed = has_fixed_inputs && (reloads || !lc_insn_moves_data(insn));
    reloads |= lc_regs_next(lc_regs_common(insn->reads, reloaded), LC_REG_NONE) != LC_REG_NONE;
    *own |= is_fixed && reloads && *own & LC_MARK(ARITHMETIC) ? LC_RECOMPUTES : 0;
    varying =
        is_fixed ? lc_regs_without(varying, insn->writes) : lc_regs_union(varying, insn->writes);
    reloaded = is_fixed && reloads ? lc_regs_union(reloaded, insn->writes)
                                   : lc_regs_without(reloaded, insn->writes);
  }
}

static bool is_loaded(const struct lc_trace *trace, const struct lc_trace_insn *store) {
  LC_EACH (traced, *trace)
    if (traced->address.base == store->address.base &&
        traced->address.offset == store->address.offset && traced->insn->access.loads)
      return true;
  return false;
}

// Liveness, backwards. A register is `spilled` if its next use is a store to a stack slot that this
// trace never loads, and `needed` if it has any other use, or may have one after the trace.
static void mark_spilled_values(const struct lc_trace *trace, uint32_t *marks) {
  struct lc_regs spilled = {0}, needed = {0};
  LC_EACH (traced, *trace)
    needed = lc_regs_union(needed, traced->insn->writes);
  for (size_t at = trace->count; at-- > 0;) {
    const struct lc_insn *insn = trace->items[at].insn;
    struct lc_regs results = insn->writes;
    lc_regs_remove(&results, LC_REG_FLAGS);
    bool spills = marks[at] & LC_MARK(STACK_ACCESSES) && insn->access.stores &&
                  !trace->items[at].depth && !is_loaded(trace, &trace->items[at]);
    bool feeds = marks[at] & LC_MARK(ARITHMETIC) && !insn->access.stores &&
                 lc_regs_next(lc_regs_common(results, spilled), LC_REG_NONE) &&
                 !lc_regs_next(lc_regs_common(results, needed), LC_REG_NONE);
    marks[at] |= feeds ? LC_FEEDS_SPILL : 0;
    spilled = lc_regs_without(spilled, insn->writes);
    needed = lc_regs_without(needed, insn->writes);
    struct lc_regs *used = spills || feeds ? &spilled : &needed;
    *used = lc_regs_union(*used, insn->reads);
    lc_regs_add(&needed, insn->access.base);
    lc_regs_add(&needed, insn->access.index);
  }
}

// A remainder is the loop vectorizer's, and other straight-line code is a fully unrolled loop.
static bool is_left_to_slp(const struct lc_weighted_trace *weighted) {
  if (!weighted->binary_loop)
    return !weighted->loop_cost && !weighted->serves;
  return lc_unroll_and_jam_factor(weighted->match, weighted->binary_loop) <= 1 &&
         lc_loop_is_left_to_slp(weighted->binary_loop);
}

// SLP does not pack tests that may each leave, so a search that was vectorized and then unrolled
// is the loop vectorizer's too.
static bool is_of_search(const struct lc_match *match, const struct lc_insn *insn) {
  const struct lc_instance *owner = match->owner_of[lc_code_index(match->code, insn)];
  return owner && owner->source->has_early_exit && !owner->loops.count;
}

uint32_t *lc_marks_of(const struct lc_weighted_trace *weighted, struct lc_arena *arena) {
  uint32_t *marks = LC_NEW(arena, uint32_t, weighted->trace->count);
  const struct lc_timing *timing = weighted->timing;
  LC_SCRATCH(scratch);
  const uint32_t *previous = link_by_base(weighted->trace, &scratch);
  bool may_have_slp = is_left_to_slp(weighted);
  for (size_t at = 0; at < weighted->trace->count; at++) {
    const struct lc_trace_insn *traced = &weighted->trace->items[at];
    if (traced->insn->is_virtual)
      continue;
    marks[at] = access_marks(weighted, previous, at) | operation_marks(traced);
    if (lc_trace_insn_calls(traced))
      marks[at] |= LC_MARK(CALLS);
    if (traced->is_slp ||
        (may_have_slp && !traced->depth && !is_of_search(weighted->match, traced->insn) &&
         lc_insn_is_auto_vectorized(weighted->match->code, traced->insn)))
      marks[at] |= LC_MARK(SLP);
    if (traced->insn->repeat_count)
      marks[at] = LC_MARK(STRING_INSNS) | LC_MARK(ARITHMETIC);
    if (lc_branches_on_data(weighted, traced))
      marks[at] |= LC_MARK(BRANCHES);
    if (timing->insns[at].on_critical_chain)
      marks[at] |= LC_MARK(CHAIN);
  }
  if (timing->bounds[LC_BOTTLENECK_DEPENDENCY] > 0 &&
      timing->chain_kind == LC_RECURRENCE_FALSE_DEPENDENCY)
    marks[timing->chain_kind_insn] |= LC_MARK(FALSE_CHAIN);
  mark_recomputed(weighted->trace, marks);
  if (weighted->binary_loop && weighted->binary_loop->cfg_loop->children.count)
    mark_spilled_values(weighted->trace, marks);
  return marks;
}
