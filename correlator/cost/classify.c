#include "cost/classify.h"

#include <math.h>

enum { LINE_BYTES = 64, REUSE_STEPS = 256, REUSE_ITERATIONS = 4 };

// A side of a branch that is taken less often than this is predicted well.
static const double least_weight = 0.03;

static bool is_on_stack(const struct lc_weighted_trace *weighted, const struct lc_step *step) {
  return step->address.on_stack ||
         (step->insn->access.base == weighted->match->code->abi->stack_pointer &&
          !step->insn->access.index);
}

// Whether the load's value was in a register a moment ago, in this iteration or a recent one.
static bool repeats_access(const struct lc_step *load, const struct lc_step *other) {
  if (!lc_insn_moves_data(other->insn) || other->address.base != load->address.base ||
      other->insn->access.bytes != load->insn->access.bytes || other->insn->access.is_gather)
    return false;
  int64_t gap = (int64_t)((uint64_t)other->address.offset - (uint64_t)load->address.offset);
  for (int64_t back = 1; back <= REUSE_ITERATIONS && load->address.advance; back++)
    if ((uint64_t)gap == (uint64_t)back * (uint64_t)load->address.advance)
      return true;
  return gap == 0 && other < load;
}

static bool is_reload(const struct lc_trace *trace, size_t at) {
  const struct lc_step *step = &trace->items[at];
  if (!step->address.base || step->insn->access.is_gather)
    return false;
  if (step->address.motion == LC_MOTION_CONSTANT && !step->address.advance)
    return true;
  size_t end = step->insn->access.loads ? LC_MIN(trace->count, at + REUSE_STEPS) : 0;
  for (size_t other = at > REUSE_STEPS ? at - REUSE_STEPS : 0; other < end; other++)
    if (repeats_access(step, &trace->items[other]))
      return true;
  return false;
}

static bool is_strided(const struct lc_weighted_trace *weighted, const struct lc_step *step) {
  return step->address.motion == LC_MOTION_VARIABLE ||
         (weighted->copy && lc_magnitude(step->address.advance) >=
                                (uint64_t)LINE_BYTES * weighted->copy->shape.factor);
}

// The address of a global array is known, and so is its alignment. The step may be a callee's, of
// which the loop's dataflow knows nothing, so it is placed by its distance from its stream's start.
static bool starts_misaligned(const struct lc_weighted_trace *weighted,
                              const struct lc_step *step) {
  const struct lc_address *address = &step->address;
  uint16_t bytes = step->insn->access.bytes;
  if (!weighted->copy || bytes < 16 || address->motion != LC_MOTION_CONSTANT ||
      address->advance % bytes || !address->advance)
    return false;
  const struct lc_stream *stream = &weighted->copy->body.streams.items[address->stream - 1];
  if (!stream->start || !lc_value_is_constant(stream->start))
    return false;
  uint64_t distance = (uint64_t)address->offset - (uint64_t)stream->offset;
  return ((uint64_t)stream->start->constant + distance) % bytes;
}

static uint32_t access_marks(const struct lc_weighted_trace *weighted, size_t at) {
  const struct lc_step *step = &weighted->trace->items[at];
  const struct lc_step_timing *timing = &weighted->timing->steps[at];
  if (!lc_insn_moves_data(step->insn) || lc_step_calls(step))
    return 0;
  uint32_t marks = timing->is_blocked ? LC_MARK(BLOCKED_LOADS) : 0;
  if (is_on_stack(weighted, step))
    return marks | LC_MARK(STACK_ACCESSES);
  return marks | (step->insn->access.is_gather ? LC_MARK(GATHERS) : 0) |
         (is_reload(weighted->trace, at) ? LC_MARK(RELOADS) : 0) |
         (is_strided(weighted, step) ? LC_MARK(STRIDED_ACCESSES) : 0) |
         (!marks && (timing->is_misaligned || starts_misaligned(weighted, step))
              ? LC_MARK(MISALIGNED_ACCESSES)
              : 0);
}

// Whether it moves lanes between a vector register and a general one.
static bool crosses_register_files(const struct lc_insn *insn) {
  lc_reg from = lc_regs_next(insn->reads, LC_REG_NONE),
         to = lc_regs_next(insn->writes, LC_REG_NONE);
  return (lc_reg_is_general(from) && lc_reg_is_vector(to)) ||
         (lc_reg_is_vector(from) && lc_reg_is_general(to));
}

static uint32_t operation_marks(const struct lc_step *step) {
  const struct lc_insn *insn = step->insn;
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
    return step->controls_loop || insn->is_zero_idiom ? 0 : LC_MARK(ARITHMETIC);
  }
}

// Whether both ways stay in the loop, and both are taken often enough.
static bool goes_both_ways(const struct lc_weighted_trace *weighted, const struct lc_step *step,
                           uint32_t block) {
  const struct lc_timed_loop *timed = weighted->timed;
  LC_EACH (to, weighted->match->code->cfg->blocks.items[block].successors)
    if (!lc_cfg_loop_holds(weighted->match->code->cfg, weighted->copy->body.loop, *to))
      return false;
  LC_EACH (fork, timed->activity.forks)
    if (fork->insn == step->insn)
      return fork->taken > least_weight && fork->taken < 1 - least_weight;
  return timed->weights[weighted->path] < 1 - least_weight;
}

// A branch on a counter, or on what the loop does not change, has a pattern that cores learn.
static bool branches_on_data(const struct lc_weighted_trace *weighted, const struct lc_step *step) {
  enum lc_control control = step->insn->outline.control;
  if ((control != LC_CONTROL_BRANCH && control != LC_CONTROL_INDIRECT_JUMP) ||
      !lc_code_holds(weighted->match->code, step->insn) || step->controls_loop)
    return false;
  if (!weighted->copy)
    return !weighted->serves; // a remainder branches on what is left of the count
  struct lc_dataflow *flow = weighted->match->flow;
  uint32_t block = flow->code->block_of[lc_code_index(flow->code, step->insn)];
  const struct lc_value *test = flow->tests[block];
  bool has_pattern = test && test->kind == LC_VALUE_COMPARED;
  for (size_t at = 0; has_pattern && at < test->terms.count; at++)
    has_pattern = lc_loop_change(flow, weighted->copy->body.loop, lc_value_input(test, at)).step;
  return !has_pattern && goes_both_ways(weighted, step, block);
}

static bool reads_constant(const struct lc_trace *trace, const struct lc_step *load) {
  LC_EACH (step, *trace)
    if (step->insn->access.stores && step->address.base == load->address.base &&
        step->address.offset == load->address.offset)
      return false;
  return load->address.motion == LC_MOTION_CONSTANT && !load->address.advance;
}

// What follows from reloaded values alone could have been hoisted with them.
static void mark_recomputed(const struct lc_trace *trace, uint32_t *marks) {
  struct lc_regs varying = {0}, reloaded = {0};
  LC_EACH (step, *trace)
    varying = lc_regs_union(varying, step->insn->writes);
  LC_EACH (step, *trace) {
    const struct lc_insn *insn = step->insn;
    uint32_t *own = &marks[step - trace->items];
    bool reloads = *own & LC_MARK(RELOADS) && insn->access.loads && reads_constant(trace, step);
    bool is_fixed = (reloads || !lc_insn_moves_data(insn)) &&
                    !lc_regs_next(lc_regs_common(insn->reads, varying), LC_REG_NONE);
    reloads |= lc_regs_next(lc_regs_common(insn->reads, reloaded), LC_REG_NONE) != LC_REG_NONE;
    *own |= is_fixed && reloads && *own & LC_MARK(ARITHMETIC) ? LC_RECOMPUTES : 0;
    varying = (is_fixed ? lc_regs_without : lc_regs_union)(varying, insn->writes);
    reloaded = (is_fixed && reloads ? lc_regs_union : lc_regs_without)(reloaded, insn->writes);
  }
}

uint32_t *lc_marks_of(const struct lc_weighted_trace *weighted, struct lc_arena *arena) {
  uint32_t *marks = LC_NEW(arena, uint32_t, weighted->trace->count);
  const struct lc_timing *timing = weighted->timing;
  for (size_t at = 0; at < weighted->trace->count; at++) {
    const struct lc_step *step = &weighted->trace->items[at];
    marks[at] = access_marks(weighted, at) | operation_marks(step) |
                (lc_step_calls(step) ? LC_MARK(CALLS) : 0) |
                (branches_on_data(weighted, step) ? LC_MARK(BRANCHES) : 0) |
                (timing->steps[at].on_critical_chain ? LC_MARK(CHAIN) : 0);
  }
  if (timing->bounds[LC_BOTTLENECK_DEPENDENCY] > 0 &&
      timing->chain_kind == LC_CHAIN_FALSE_DEPENDENCY)
    marks[timing->chain_kind_step] |= LC_MARK(FALSE_CHAIN);
  mark_recomputed(weighted->trace, marks);
  return marks;
}

double lc_mispredictions_of(const struct lc_weighted_trace *weighted, const uint32_t *marks) {
  const struct lc_timed_loop *timed = weighted->timed;
  if (timed && timed->activity.forks.count && !isnan(timed->activity.misses))
    return timed->activity.misses;
  double misses = 0;
  for (size_t at = 0; at < weighted->trace->count; at++)
    misses += marks[at] & LC_MARK(BRANCHES) ? 0.5 : 0;
  return misses;
}
