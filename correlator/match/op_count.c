// Instructions with the same source position, kind and operation are added up. Four copies of
// `vmulps (%rsi,%rcx,4), %ymm0, %ymm1` from one `*` give two counts: a load of 128 bytes, and a
// multiply. Each has 4 instructions and 32 elements. Only blocks that run in every iteration count.
#include "match/op_count.h"

#include "base/libfunc.h"
#include "image/listing.h"

// A search for an equal position looks this far back, which keeps huge bodies linear.
enum { MAX_CANDIDATES = 256, MIN_VECTOR_BYTES = 16, MAX_NESTED_TRIPS = 4096 };

static bool is_arithmetic(const struct lc_insn *insn) {
  bool computes = insn->operation >= LC_OP_ADDRESS && insn->operation != LC_OP_SHUFFLE &&
                  insn->operation != LC_OP_CONTROL;
  return computes && !insn->is_zero_idiom && !(insn->is_simd && insn->is_typeless);
}

static bool is_packed(const struct lc_insn *insn) {
  return insn->is_simd && insn->lanes > 1;
}

// All zeros unless the instruction calls a vector variant of a function.
static struct lc_libfunc vector_call(const struct lc_trace_insn *traced) {
  struct lc_libfunc function = lc_libfunc_of(traced->callee);
  return function.is_vector ? function : (struct lc_libfunc){0};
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
static uint32_t arithmetic_element_bytes(const struct lc_binary_loop *binary_loop) {
  uint32_t bits = 0;
  LC_EACH (traced, binary_loop->body.trace) {
    const struct lc_insn *insn = traced->insn;
    bool computes = is_arithmetic(insn) && is_packed(insn);
    uint32_t own = computes ? insn->element_bits : vector_call(traced).element_bits;
    if (!own)
      continue;
    if (insn->operation == LC_OP_CONVERT || (bits && bits != own))
      return 0;
    bits = own;
  }
  return bits / 8;
}

// The statement whose text an instruction comes from, as far as that is known.
static const struct lc_instance *origin_of(const struct lc_match *match,
                                           const struct lc_binary_loop *binary_loop,
                                           const struct lc_insn *insn) {
  const struct lc_instance *origin = lc_match_instance_of(match, insn);
  return origin && !binary_loop->instance->is_from_lines ? origin : binary_loop->instance;
}

uint32_t lc_binary_loop_element_bytes(const struct lc_match *match,
                                      const struct lc_binary_loop *binary_loop,
                                      const struct lc_trace_insn *traced) {
  const struct lc_insn *insn = traced->insn;
  if (insn->access.is_broadcast)
    return insn->access.bytes;
  const struct lc_instance *origin = origin_of(match, binary_loop, insn);
  uint32_t line = lc_instance_position(origin, lc_code_location(match->code, insn)).line;
  uint32_t written = source_element_bytes(origin->source, line);
  // A move's name says little: movhpd carries two floats as well as a double.
  if (insn->is_simd && written && insn->access.bytes % written == 0 &&
      (!is_arithmetic(insn) || written == insn->access.bytes))
    return written;
  if (is_packed(insn) && (insn->is_typeless || insn->operation == LC_OP_SHUFFLE))
    return written ? written : arithmetic_element_bytes(binary_loop);
  // An extending load reads less than its elements' size, and a pair of registers more.
  uint32_t share = insn->access.bytes / LC_MAX(insn->lanes, 1U);
  return insn->element_bits ? LC_MIN(share, insn->element_bits / 8U) : share;
}

// A value of a vector type in the source is one element, however many lanes it has. One that takes
// several registers leaves the count unknown.
static uint32_t elements_computed(const struct lc_instance *origin, const struct lc_insn *insn) {
  LC_EACH (access, origin->source->accesses)
    if (access->element_bytes >= MIN_VECTOR_BYTES &&
        access->element_bytes * 8 >= insn->register_bits && is_packed(insn))
      return access->element_bytes * 8 == insn->register_bits;
  return insn->lanes;
}

uint32_t lc_binary_loop_lanes(const struct lc_match *match,
                              const struct lc_binary_loop *binary_loop) {
  uint32_t computed = 0, moved = 1;
  LC_EACH (traced, binary_loop->body.trace) {
    computed = LC_MAX(computed, vector_call(traced).lanes);
    if (!is_packed(traced->insn))
      continue;
    if (is_arithmetic(traced->insn))
      computed = LC_MAX(computed, traced->insn->lanes);
    if (lc_access_advances(traced) && !traced->insn->access.is_broadcast && moved) {
      uint32_t bytes = lc_binary_loop_element_bytes(match, binary_loop, traced);
      moved = bytes ? LC_MAX(moved, traced->insn->access.bytes / bytes) : 0;
    }
  }
  return computed ? computed : moved;
}

struct lc_location lc_op_count_location(const struct lc_match *match, const struct lc_insn *insn) {
  struct lc_location location = lc_code_location(match->code, insn);
  if (lc_scope_is_fortran(location.scope))
    location.at.column = 0;
  // A listing has a line for each instruction, so all count as one position.
  if (lc_image_has_listing_lines(match->code->image))
    location.at.line = 1;
  return location;
}

const struct lc_op_count *lc_op_counts_find(const struct lc_op_counts *ops,
                                            struct lc_location location, enum lc_op_count_kind kind,
                                            enum lc_operation operation) {
  for (size_t back = 1; back <= LC_MIN(ops->count, MAX_CANDIDATES); back++) {
    const struct lc_op_count *op = &ops->items[ops->count - back];
    if (op->kind == kind && op->operation == operation && op->location.scope == location.scope &&
        lc_position_equal(op->location.at, location.at))
      return op;
  }
  return NULL;
}

static void add_op(struct lc_op_counts *ops, struct lc_op_count op, struct lc_arena *arena) {
  const struct lc_op_count *known = lc_op_counts_find(ops, op.location, op.kind, op.operation);
  if (!known) {
    LC_PUSH(arena, ops, op);
    return;
  }
  struct lc_op_count *total = &ops->items[known - ops->items];
  total->elements = total->elements && op.elements ? total->elements + op.elements : 0;
  total->bytes += op.bytes;
  total->instructions++;
  total->is_packed |= op.is_packed;
}

// Arithmetic on counters and addresses is shared between unrolled copies, so it does not count.
static bool computes_data(const struct lc_match *match, const struct lc_binary_loop *binary_loop,
                          const struct lc_trace_insn *traced) {
  uint32_t at = lc_code_index(match->code, traced->insn);
  if (!is_arithmetic(traced->insn) ||
      (traced->controls_loop && match->code->block_of[at] == binary_loop->body.counter.block))
    return false;
  struct lc_value *result = match->flow->results[at];
  return !result || !lc_loop_change(match->flow, binary_loop->body.loop, result).step;
}

// An iteration of a nest under OpenMP's `collapse` is one of its innermost statement.
static bool is_collapsed_into_parent(const struct lc_instance *inner) {
  return !inner->loops.count && inner->source->is_shared_out && inner->parent &&
         inner->parent->scope == inner->scope && inner->parent->source->is_shared_out;
}

uint32_t lc_binary_loop_times_per_iteration(const struct lc_match *match,
                                            const struct lc_binary_loop *binary_loop,
                                            const struct lc_insn *insn) {
  if (binary_loop->instance->is_from_lines ||
      binary_loop->instance->transformations & LC_INTERCHANGED)
    return 1;
  uint64_t times = 1;
  for (const struct lc_instance *inner = lc_match_instance_of(match, insn);
       inner != binary_loop->instance; inner = inner->parent) {
    if (inner && is_collapsed_into_parent(inner))
      continue;
    if (!inner || inner->loops.count || inner->source->has_early_exit ||
        !inner->source->trip_count.known ||
        (uint64_t)inner->source->trip_count.value > MAX_NESTED_TRIPS || times > MAX_NESTED_TRIPS)
      return 0;
    times *= (uint64_t)inner->source->trip_count.value;
  }
  return (uint32_t)times;
}

// x86 has no vector of 8 bytes, so a pair of floats gets instructions of four lanes.
static bool fills_half_vectors(const struct lc_binary_loop *binary_loop) {
  bool moves_pairs = false;
  LC_EACH (traced, binary_loop->body.trace) {
    const struct lc_insn *insn = traced->insn;
    if (!insn->is_simd)
      continue;
    bool moves = lc_access_advances(traced);
    if (insn->operation == LC_OP_SHUFFLE || insn->operation == LC_OP_CONVERT ||
        (moves && insn->access.bytes != MIN_VECTOR_BYTES / 2))
      return false;
    moves_pairs |= moves;
  }
  return moves_pairs;
}

static void count_insn(struct lc_op_counts *ops, const struct lc_match *match,
                       const struct lc_binary_loop *binary_loop, const struct lc_trace_insn *traced,
                       bool is_half_filled, struct lc_arena *arena) {
  const struct lc_insn *insn = traced->insn;
  struct lc_op_count op = {.location = lc_op_count_location(match, insn),
                           .kind = LC_DOES_CALL,
                           .elements = 1,
                           .instructions = 1,
                           .per_iteration =
                               lc_binary_loop_times_per_iteration(match, binary_loop, insn),
                           .is_packed = is_packed(insn)};
  if (!op.per_iteration || !op.location.at.line)
    return;
  if (lc_insn_is_call(insn)) {
    struct lc_libfunc function = lc_libfunc_of(traced->callee);
    op.elements = function.lanes;
    op.is_packed = function.is_vector;
    add_op(ops, op, arena);
    return;
  }
  if (lc_access_advances(traced)) {
    uint32_t size = lc_binary_loop_element_bytes(match, binary_loop, traced);
    op.kind = insn->access.stores ? LC_DOES_STORE : LC_DOES_LOAD;
    op.bytes = insn->access.bytes;
    op.elements = size ? op.bytes / size : 0;
    add_op(ops, op, arena);
  }
  if (computes_data(match, binary_loop, traced)) {
    op.kind = LC_DOES_COMPUTE;
    op.operation = insn->operation;
    op.bytes = 0;
    op.elements = elements_computed(origin_of(match, binary_loop, insn), insn);
    if (is_half_filled && insn->is_float && insn->element_bits == 32)
      op.elements = LC_MIN(op.elements, 2U);
    add_op(ops, op, arena);
  }
}

// Vector units lack wide products and integer division. Compilers piece those together from several
// multiplies and shifts, whose number says nothing about the source's.
static void discount_pieced_products(struct lc_op_counts *ops) {
  LC_EACH (product, *ops) {
    if (product->operation != LC_OP_MUL || !product->is_packed || !product->location.at.column ||
        !lc_op_counts_find(ops, product->location, LC_DOES_COMPUTE, LC_OP_SHIFT))
      continue;
    LC_EACH (piece, *ops)
      if (piece->kind == LC_DOES_COMPUTE && piece->location.scope == product->location.scope &&
          lc_position_equal(piece->location.at, product->location.at))
        piece->elements = 0;
  }
}

struct lc_op_counts lc_binary_loop_op_count(const struct lc_match *match,
                                            const struct lc_binary_loop *binary_loop,
                                            struct lc_arena *arena) {
  const struct lc_cfg *cfg = match->code->cfg;
  uint32_t latch = binary_loop->cfg_loop->header;
  LC_EACH (from, cfg->blocks.items[binary_loop->cfg_loop->header].predecessors)
    latch = LC_MAX(latch, *from);
  struct lc_op_counts ops = {0};
  bool is_half_filled = fills_half_vectors(binary_loop);
  LC_EACH (traced, binary_loop->body.trace)
    if (lc_cfg_dominates(cfg, lc_code_block(match->code, traced->insn), latch))
      count_insn(&ops, match, binary_loop, traced, is_half_filled, arena);
  discount_pieced_products(&ops);
  return ops;
}
