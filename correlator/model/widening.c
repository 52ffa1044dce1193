// Several iterations become one, as in a vectorizer's plan. Each instruction gets one of three
// treatments. It is widened: replaced by a real vector instruction of its kind, so that the model
// prices that on this CPU. It is replicated for each iteration, if no vector instruction can do it.
// Or it is uniform, and runs once, if it only controls the loop.
//
// With 256-bit vectors, 4 iterations of `a[i] = b[2 * i] * x` on doubles become one. The multiply
// and the store are widened. The load has gaps, so it becomes 4 loads and 3 shuffles.
#include "model/widening.h"

#include "model/packing.h"
#include "model/strides.h"

enum treatment { UNIFORM, REPLICATED, WIDENED };

struct widener {
  const struct lc_trace *original;
  struct lc_widening how;
  const struct lc_cpu *cpu;
  struct lc_editor editor;
  const struct lc_packing *packings;
  const enum lc_stride *strides;
  enum treatment *treatments;
  uint32_t last_base;
  struct lc_widened result;
};

static bool is_scattered(const struct widener *widener, size_t at) {
  return widener->strides[at] > LC_STRIDE_UNIT && !widener->how.packs_arrays;
}

// The instructions that compute the addresses of scattered elements must do so for each of them.
static void repeat_addressing(struct widener *widener) {
  struct lc_regs wanted = {0};
  for (unsigned pass = 0; pass < 2; pass++) { // an address may be made an iteration ahead
    for (size_t at = widener->original->count; at--;) {
      const struct lc_trace_insn *traced = &widener->original->items[at];
      struct lc_regs made = lc_regs_common(wanted, traced->insn->writes);
      bool makes_address = lc_regs_next(made, LC_REG_NONE) && !traced->controls_loop;
      wanted = lc_regs_without(wanted, made);
      if (makes_address) {
        widener->treatments[at] = REPLICATED;
        wanted = lc_regs_union(wanted, traced->insn->reads);
      }
      if (is_scattered(widener, at) || (makes_address && !traced->insn->access.loads)) {
        lc_regs_add(&wanted, traced->insn->access.base);
        lc_regs_add(&wanted, traced->insn->access.index);
      }
    }
  }
}

// Inserts, extracts and gathers fill a vector piece by piece, and a wider one has more pieces.
static bool works_in_pieces(const struct widener *widener, size_t at) {
  const struct lc_insn *insn = widener->original->items[at].insn;
  bool is_part = insn->lanes * insn->element_bits < insn->register_bits;
  if (insn->access.is_gather || (insn->operation == LC_OP_SHUFFLE && is_part))
    return true;
  return is_scattered(widener, at) && widener->packings[at].lanes > 1;
}

static enum treatment treatment_of(const struct widener *widener, size_t at, bool has_vectors) {
  const struct lc_insn *insn = widener->original->items[at].insn;
  if (widener->how.scope == LC_WIDEN_FP_ARITHMETIC)
    return lc_insn_is_fp_arithmetic(insn) && insn->element_bits <= 64 ? WIDENED : REPLICATED;
  if (!widener->packings[at].is_packable)
    return is_scattered(widener, at) ? REPLICATED : UNIFORM;
  // What the compiler left scalar beside vectors is there to take them apart or put them together.
  bool is_left_over = has_vectors && widener->packings[at].lanes == 1;
  bool has_no_wide_form = works_in_pieces(widener, at) || insn->element_bits > 64;
  return is_left_over || has_no_wide_form ? REPLICATED : WIDENED;
}

// The widest instruction that is to be widened decides how many iterations fit.
static unsigned decide_treatments(struct widener *widener) {
  size_t count = widener->original->count;
  bool has_vectors = false;
  for (size_t at = 0; at < count; at++)
    has_vectors |= widener->packings[at].is_packable && widener->packings[at].lanes > 1;
  for (size_t at = 0; at < count; at++)
    widener->treatments[at] = treatment_of(widener, at, has_vectors);
  if (widener->how.scope == LC_WIDEN_ALL)
    repeat_addressing(widener);
  unsigned widest = 0;
  for (size_t at = 0; at < count; at++)
    if (widener->treatments[at] == WIDENED)
      widest = LC_MAX(widest, widener->packings[at].lanes * widener->packings[at].element_bits);
  return widest ? LC_MAX(widener->how.bits / widest, 1) : 1;
}

// NULL if the CPU lacks it. x86's synthetic instructions are AVX, and stand for SSE at 128 bits.
static const struct lc_insn *synthesize(const struct widener *widener,
                                        struct lc_synthetic_insn synthetic) {
  const struct lc_insn *insn =
      lc_insn_synthesize(widener->editor.decoder, synthetic, widener->editor.arena);
  const char *extension =
      insn && insn->register_bits > 128 ? lc_insn_extension(widener->editor.decoder, insn) : NULL;
  return !extension || lc_cpu_has_extension(widener->cpu, extension) ? insn : NULL;
}

static void emit(struct widener *widener, const struct lc_insn *insn, struct lc_address address) {
  if (insn)
    LC_PUSH(widener->editor.arena, &widener->result.trace, {.insn = insn, .address = address});
}

// As the instruction would access memory in the given one of the merged iterations.
static struct lc_address address_in(const struct widener *widener,
                                    const struct lc_trace_insn *traced, unsigned iteration) {
  struct lc_address address = traced->address;
  address.offset = (int64_t)((uint64_t)address.offset + iteration * (uint64_t)address.advance);
  address.advance = (int64_t)(widener->result.factor * (uint64_t)address.advance);
  return address;
}

// Neighbours such as a[i] and a[i + 1] stay so, and one of them misaligned. Unrolled copies do not.
static struct lc_address wide_address(struct widener *widener, const struct lc_trace_insn *traced) {
  struct lc_address address = address_in(widener, traced, 0);
  int64_t bytes = traced->insn->access.bytes;
  if (traced->address.advance != bytes && traced->address.advance != -bytes) {
    address.base = ++widener->last_base;
    address.offset = 0;
  }
  return address;
}

static void emit_copies(struct widener *widener, const struct lc_trace_insn *traced,
                        const struct lc_insn *insn) {
  for (unsigned iteration = 0; insn && iteration < widener->result.factor; iteration++) {
    struct lc_trace_insn copy = *traced;
    copy.insn = insn;
    copy.jumps &= !traced->controls_loop || iteration + 1 == widener->result.factor;
    copy.address = address_in(widener, traced, iteration);
    LC_PUSH(widener->editor.arena, &widener->result.trace, copy);
  }
}

// `wide` is a move, with its `loads` or `stores` set.
static void emit_access(struct widener *widener, size_t at, struct lc_synthetic_insn wide) {
  const struct lc_trace_insn *traced = &widener->original->items[at];
  if (widener->how.scope == LC_WIDEN_ALL && !is_scattered(widener, at)) {
    emit(widener, synthesize(widener, wide), wide_address(widener, traced));
    return;
  }
  struct lc_synthetic_insn narrow = wide;
  narrow.lanes /= widener->result.factor;
  emit_copies(widener, traced, synthesize(widener, narrow));
  struct lc_synthetic_insn shuffle = {LC_OP_SHUFFLE, false, 32, 4, false, false};
  const struct lc_insn *insert =
      widener->how.scope == LC_WIDEN_ALL ? synthesize(widener, shuffle) : NULL;
  for (unsigned piece = 1; piece < widener->result.factor; piece++)
    emit(widener, insert, (struct lc_address){0});
}

static void emit_widened(struct widener *widener, size_t at) {
  const struct lc_trace_insn *traced = &widener->original->items[at];
  const struct lc_access *access = &traced->insn->access;
  bool only_moves = traced->insn->operation == LC_OP_MOVE ||
                    (access->is_broadcast && traced->insn->operation == LC_OP_SHUFFLE);
  unsigned lanes = widener->packings[at].lanes * widener->result.factor;
  unsigned bits = widener->packings[at].element_bits;
  bool folds = access->loads && widener->how.scope == LC_WIDEN_ALL && !is_scattered(widener, at);
  const struct lc_insn *insn = synthesize(
      widener, (struct lc_synthetic_insn){only_moves ? LC_OP_MOVE : traced->insn->operation,
                                          traced->insn->is_float, bits, lanes, folds, false});
  if (!insn) {
    emit_copies(widener, traced, traced->insn);
    return;
  }
  if (access->loads && !folds)
    emit_access(widener, at,
                (struct lc_synthetic_insn){LC_OP_MOVE, false, bits, lanes, true, false});
  if (folds || !only_moves || !lc_insn_moves_data(traced->insn))
    emit(widener, insn, folds ? wide_address(widener, traced) : (struct lc_address){0});
  if (access->stores)
    emit_access(widener, at,
                (struct lc_synthetic_insn){LC_OP_MOVE, false, bits, lanes, false, true});
}

// AArch64 loads and stores several at once, as with ldp and ld3.
static unsigned registers_moved(const struct lc_insn *insn) {
  unsigned bytes = insn->lanes * insn->element_bits / 8U;
  return insn->operation == LC_OP_MOVE && bytes ? LC_MAX(insn->access.bytes / bytes, 1) : 1;
}

struct lc_widened lc_widen(const struct lc_trace *trace, struct lc_widening how,
                           const struct lc_cpu *cpu, struct lc_editor editor) {
  struct widener widener = {.original = trace,
                            .how = how,
                            .cpu = cpu,
                            .editor = editor,
                            .packings = lc_packing_of(trace, editor.arena),
                            .strides = lc_strides_of(trace, editor.arena).of_insn,
                            .treatments = LC_NEW(editor.arena, enum treatment, trace->count)};
  LC_EACH (traced, *trace)
    widener.last_base = LC_MAX(widener.last_base, traced->address.base);
  widener.result.factor = decide_treatments(&widener);
  for (size_t at = 0; widener.result.factor > 1 && at < trace->count; at++) {
    const struct lc_trace_insn *traced = &trace->items[at];
    if (traced->insn->is_virtual)
      continue;
    if (widener.treatments[at] == WIDENED)
      for (unsigned left = registers_moved(traced->insn); left; left--)
        emit_widened(&widener, at);
    else if (widener.treatments[at] == REPLICATED)
      emit_copies(&widener, traced, traced->insn);
    else
      LC_PUSH(editor.arena, &widener.result.trace, *traced);
  }
  return widener.result;
}
