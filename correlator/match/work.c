#include "match/work.h"

#include "match/steps.h"

// A search for an equal position looks this far back, which keeps huge bodies linear.
enum { MOST_CANDIDATES = 256 };

static bool is_arithmetic(const struct lc_insn *insn) {
  switch (insn->operation) {
  case LC_OP_OTHER:
  case LC_OP_NOP:
  case LC_OP_MOVE:
  case LC_OP_SHUFFLE:
  case LC_OP_CONTROL:
    return false;
  default:
    return !insn->is_zero_idiom && !(insn->is_simd && insn->is_typeless);
  }
}

static bool is_packed(const struct lc_insn *insn) {
  return insn->is_simd && insn->lanes > 1;
}

// The size that all the source's accesses on a line agree on; 0 if they do not, or there are none.
static uint32_t source_element_bytes(const struct lc_source_loop *source, uint32_t line) {
  uint32_t bytes = 0;
  LC_EACH (access, source->accesses) {
    if (line && access->at.line != line)
      continue;
    if (!access->element_bytes || (bytes && bytes != access->element_bytes))
      return 0;
    bytes = access->element_bytes;
  }
  return bytes;
}

// Likewise, of the loop's packed arithmetic.
static uint32_t arithmetic_element_bytes(const struct lc_copy *copy) {
  uint32_t bits = 0;
  LC_EACH (step, copy->body.trace)
    if (is_arithmetic(step->insn) && is_packed(step->insn)) {
      if (step->insn->operation == LC_OP_CONVERT || (bits && bits != step->insn->element_bits))
        return 0;
      bits = step->insn->element_bits;
    }
  return bits / 8;
}

uint32_t lc_copy_element_bytes(const struct lc_match *match, const struct lc_copy *copy,
                               const struct lc_step *step) {
  const struct lc_insn *insn = step->insn;
  if (insn->access.is_broadcast)
    return insn->access.bytes;
  // An extending load reads less than its elements' size, and a pair of registers more.
  if (!is_packed(insn) || (!insn->is_typeless && insn->operation != LC_OP_SHUFFLE)) {
    uint32_t share = insn->access.bytes / LC_MAX(insn->lanes, 1U);
    return insn->element_bits ? LC_MIN(share, insn->element_bits / 8U) : share;
  }
  uint32_t line = lc_instance_position(copy->instance, lc_match_location(match, insn)).line;
  uint32_t bytes = source_element_bytes(copy->instance->source, line);
  return bytes ? bytes : arithmetic_element_bytes(copy);
}

uint32_t lc_copy_lanes(const struct lc_match *match, const struct lc_copy *copy) {
  uint32_t computed = 0, moved = 1;
  LC_EACH (step, copy->body.trace) {
    if (!is_packed(step->insn))
      continue;
    if (is_arithmetic(step->insn))
      computed = LC_MAX(computed, step->insn->lanes);
    if (lc_step_moves(step) && !step->insn->access.is_broadcast && moved) {
      uint32_t bytes = lc_copy_element_bytes(match, copy, step);
      moved = bytes ? LC_MAX(moved, step->insn->access.bytes / bytes) : 0;
    }
  }
  return computed ? computed : moved;
}

const struct lc_work *lc_works_find(const struct lc_works *works, struct lc_location location,
                                    enum lc_work_kind kind, enum lc_operation operation) {
  for (size_t at = works->count; at-- > 0 && works->count - at <= MOST_CANDIDATES;) {
    const struct lc_work *work = &works->items[at];
    if (work->kind == kind && work->operation == operation &&
        work->location.scope == location.scope && lc_position_equal(work->location.at, location.at))
      return work;
  }
  return NULL;
}

static void add_work(struct lc_works *works, struct lc_work work, struct lc_arena *arena) {
  const struct lc_work *known = lc_works_find(works, work.location, work.kind, work.operation);
  if (!known) {
    LC_PUSH(arena, works, work);
    return;
  }
  struct lc_work *total = &works->items[known - works->items];
  total->elements = total->elements && work.elements ? total->elements + work.elements : 0;
  total->bytes += work.bytes;
  total->instructions++;
  total->is_packed |= work.is_packed;
}

// Arithmetic on counters and addresses is shared between unrolled copies, so it does not count.
static bool computes_data(const struct lc_match *match, const struct lc_copy *copy,
                          const struct lc_step *step) {
  uint32_t at = lc_code_index(match->code, step->insn);
  if (!is_arithmetic(step->insn) ||
      (step->controls_loop && match->code->block_of[at] == copy->body.counter.block))
    return false;
  struct lc_value *result = match->flow->results[at];
  return !result || !lc_loop_change(match->flow, copy->body.loop, result).step;
}

static void add_step(struct lc_works *works, const struct lc_match *match,
                     const struct lc_copy *copy, const struct lc_step *step,
                     struct lc_arena *arena) {
  const struct lc_insn *insn = step->insn;
  struct lc_location location = lc_match_location(match, insn);
  if (lc_insn_is_call(insn)) {
    add_work(works, (struct lc_work){location, LC_DOES_CALL, LC_OP_OTHER, 1, 0, 1, false}, arena);
    return;
  }
  if (lc_step_moves(step)) {
    uint32_t size = lc_copy_element_bytes(match, copy, step), bytes = insn->access.bytes;
    enum lc_work_kind kind = insn->access.stores ? LC_DOES_STORE : LC_DOES_LOAD;
    add_work(works,
             (struct lc_work){location, kind, LC_OP_OTHER, size ? bytes / size : 0, bytes, 1,
                              is_packed(insn)},
             arena);
  }
  if (computes_data(match, copy, step))
    add_work(works,
             (struct lc_work){location, LC_DOES_COMPUTE, insn->operation, insn->lanes, 0, 1,
                              is_packed(insn)},
             arena);
}

struct lc_works lc_copy_work(const struct lc_match *match, const struct lc_copy *copy,
                             struct lc_arena *arena) {
  const struct lc_code *code = match->code;
  const struct lc_cfg *cfg = code->cfg;
  uint32_t header = cfg->loops.items[copy->body.loop].header, latch = header;
  LC_EACH (from, cfg->blocks.items[header].predecessors)
    latch = LC_MAX(latch, *from);
  // Code from a fully unrolled inner statement is repeated for a reason of its own.
  bool takes_all =
      copy->instance->is_from_lines || copy->instance->transformations & LC_INTERCHANGED;
  struct lc_works works = {0};
  LC_EACH (step, copy->body.trace) {
    uint32_t at = lc_code_index(code, step->insn);
    if (code->locations[at].at.line && lc_cfg_dominates(cfg, code->block_of[at], latch) &&
        (takes_all || match->instance_of[at] == copy->instance))
      add_step(&works, match, copy, step, arena);
  }
  return works;
}
