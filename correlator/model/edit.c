// An edit must neither make a recurrence nor hide one by accident. Suppose that the load were
// simply left out of this loop:
//
//   movsd (%rdi), %xmm0
//   mulsd %xmm1, %xmm0
//
// Each multiplication would then wait for the one before, which it never did. So an instruction
// that is taken out keeps its place in the draft, in one of three ways:
//
//   bypassed  It passes its inputs on in no time, so recurrences still run through it.
//   cut       Its results are ready at once, so no recurrence runs through it.
//   deleted   It is cut, unless it only updates a register; it is bypassed if it does. Dead code
//             elimination then removes it, with the integer work that served only it.
#include "model/edit.h"

#include "base/assert.h"
#include "base/text.h"

#include <string.h>

// Single instructions

struct lc_insn *lc_edit_clone(const struct lc_editor *editor, struct lc_trace_insn *traced) {
  struct lc_insn *insn = lc_arena_copy(editor->arena, traced->insn, 1, sizeof *insn);
  traced->insn = insn;
  return insn;
}

// A deleted instruction is marked by having no bytes.
static bool is_deleted(const struct lc_trace_insn *traced) {
  return !traced->insn->bytes;
}

void lc_edit_delete(const struct lc_editor *editor, struct lc_trace_insn *traced) {
  lc_edit_clone(editor, traced)->bytes = NULL;
}

void lc_edit_remove_access(const struct lc_editor *editor, struct lc_trace_insn *traced) {
  lc_edit_clone(editor, traced)->access = (struct lc_access){0};
  traced->address = (struct lc_address){0};
}

void lc_edit_bypass(const struct lc_editor *editor, struct lc_trace_insn *traced) {
  lc_edit_remove_access(editor, traced);
  lc_edit_clone(editor, traced)->is_virtual = true;
}

void lc_edit_cut(const struct lc_editor *editor, struct lc_trace_insn *traced) {
  lc_edit_bypass(editor, traced);
  lc_edit_clone(editor, traced)->reads = (struct lc_regs){0};
}

void lc_edit_promote_to_register(const struct lc_editor *editor, struct lc_trace_insn *traced) {
  if (traced->insn->operation == LC_OP_MOVE || traced->insn->access.is_broadcast)
    lc_edit_delete(editor, traced);
  lc_edit_remove_access(editor, traced);
}

void lc_edit_break_false_dependency(const struct lc_editor *editor, struct lc_trace_insn *traced) {
  if (!traced->insn->merges)
    return;
  struct lc_insn *insn = lc_edit_clone(editor, traced);
  lc_regs_remove(&insn->reads, insn->merges);
  insn->merges = LC_REG_NONE;
}

struct lc_insn *lc_edit_replace(const struct lc_editor *editor, struct lc_trace_insn *traced,
                                enum lc_operation operation, unsigned element_bits,
                                unsigned lanes) {
  const struct lc_insn *old = traced->insn;
  struct lc_synthetic_insn kind = {operation, operation != LC_OP_MOVE, element_bits,
                                   lanes,     old->access.loads,       old->access.stores};
  const struct lc_insn *synthetic = lc_insn_synthesize(editor->decoder, kind, editor->arena);
  if (!synthetic || is_deleted(traced))
    return lc_edit_clone(editor, traced);
  traced->insn = synthetic;
  struct lc_insn *insn = lc_edit_clone(editor, traced);
  bool is_plain_load = operation == LC_OP_MOVE && old->access.loads;
  insn->reads = is_plain_load ? (struct lc_regs){0} : old->reads;
  insn->writes = old->writes;
  insn->writes_back = old->writes_back;
  insn->access.base = old->access.base;
  insn->access.index = old->access.index;
  if (operation != LC_OP_MOVE)
    insn->access.bytes = old->access.bytes;
  return insn;
}

// Several instructions

static bool are_alike(const struct lc_insn *a, const struct lc_insn *b) {
  return a->access.loads == b->access.loads && a->access.stores == b->access.stores &&
         a->register_bits == b->register_bits && lc_text_equal(a->mnemonic, b->mnemonic);
}

void lc_edit_thin(const struct lc_editor *editor, struct lc_trace *draft,
                  bool (*test)(const struct lc_trace_insn *), unsigned divisor) {
  bool *is_done = LC_NEW(editor->arena, bool, draft->count);
  for (size_t first = 0; first < draft->count; first++) {
    struct lc_indices alike = {0};
    for (size_t at = first; !is_done[first] && at < draft->count; at++)
      if (are_alike(draft->items[first].insn, draft->items[at].insn) && test(&draft->items[at]))
        LC_PUSH(editor->arena, &alike, at);
    for (size_t rank = 0; rank < alike.count; rank++) {
      is_done[alike.items[rank]] = true;
      struct lc_trace_insn *traced = &draft->items[alike.items[rank]];
      if (rank * divisor < alike.count)
        continue;
      // A sum may pass from register to register, and must still reach the next iteration.
      if (traced->insn->operation == LC_OP_CONTROL || traced->insn->access.stores)
        lc_edit_delete(editor, traced);
      else
        lc_edit_bypass(editor, traced);
    }
  }
}

struct lc_trace_insn *lc_trace_writer(const struct lc_trace *trace,
                                      const struct lc_trace_insn *traced, lc_reg reg) {
  size_t from = (size_t)(traced - trace->items) + trace->count;
  for (size_t back = 1; reg && back <= trace->count; back++)
    if (lc_regs_have(trace->items[(from - back) % trace->count].insn->writes, reg))
      return &trace->items[(from - back) % trace->count];
  return NULL;
}

// Whole drafts. A trace is a cycle, so each data-flow problem takes two passes: the first finds
// what crosses the back edge, and the second acts.

struct lc_trace lc_edit_begin(const struct lc_editor *editor, const struct lc_trace *trace) {
  void *items = lc_arena_copy(editor->arena, trace->items, trace->count, sizeof *trace->items);
  return (struct lc_trace){items, trace->count, trace->count};
}

static void forget_inputs(struct lc_insn *insn, struct lc_regs registers) {
  insn->reads = lc_regs_without(insn->reads, registers);
  if (lc_regs_have(registers, insn->access.base))
    insn->access.base = LC_REG_NONE;
  if (lc_regs_have(registers, insn->access.index))
    insn->access.index = LC_REG_NONE;
}

static void cut_uses_of_deleted(const struct lc_editor *editor, struct lc_trace *draft) {
  struct lc_regs cut = {0};
  for (int pass = 0; pass < 2; pass++)
    LC_EACH (traced, *draft) {
      if (is_deleted(traced)) {
        cut = lc_regs_union(cut, lc_regs_without(traced->insn->writes, traced->insn->reads));
        continue;
      }
      if (pass == 1)
        forget_inputs(lc_edit_clone(editor, traced), cut);
      cut = lc_regs_without(cut, traced->insn->writes);
    }
}

static bool is_used(const struct lc_insn *insn, struct lc_regs live_after) {
  return lc_regs_next(lc_regs_common(live_after, insn->writes), LC_REG_NONE);
}

static struct lc_regs live_before(const struct lc_trace_insn *traced, struct lc_regs live_after) {
  if (is_deleted(traced))
    return live_after;
  const struct lc_insn *insn = traced->insn;
  struct lc_regs live = lc_regs_union(lc_regs_without(live_after, insn->writes), insn->reads);
  lc_regs_add(&live, insn->access.base);
  lc_regs_add(&live, insn->access.index);
  return live;
}

static struct lc_regs live_on_back_edge(const struct lc_trace *trace) {
  struct lc_regs live = {0};
  for (size_t at = trace->count; at--;)
    live = live_before(&trace->items[at], live);
  return live;
}

static bool only_makes_integer(const struct lc_trace_insn *traced) {
  return lc_reg_is_general(lc_regs_next(traced->insn->writes, LC_REG_NONE)) &&
         !traced->insn->access.stores && !traced->controls_loop;
}

// A result that the original did not use either may be used after the loop, so it stays.
static void delete_dead_code(const struct lc_editor *editor, struct lc_trace *draft,
                             const struct lc_trace *original) {
  struct lc_regs live = live_on_back_edge(draft), was_live = live_on_back_edge(original);
  for (size_t at = draft->count; at--;) {
    struct lc_trace_insn *traced = &draft->items[at];
    if (at < original->count) {
      if (is_used(original->items[at].insn, was_live) && !is_used(traced->insn, live) &&
          only_makes_integer(traced))
        lc_edit_delete(editor, traced);
      was_live = live_before(&original->items[at], was_live);
    }
    live = live_before(traced, live);
  }
}

struct lc_trace lc_edit_finish(const struct lc_editor *editor, struct lc_trace *draft,
                               const struct lc_trace *original) {
  LC_ASSERT(draft->count >= original->count); // an edit may only append
  cut_uses_of_deleted(editor, draft);
  delete_dead_code(editor, draft, original);
  struct lc_trace edited = {0};
  LC_EACH (traced, *draft)
    if (!is_deleted(traced))
      LC_PUSH(editor->arena, &edited, *traced);
  return edited;
}

// The model is asked twice: for throughput about the instructions that would run, and for
// recurrences about all of them.
struct lc_timing lc_edit_bounds(struct lc_model *model, const struct lc_trace *draft,
                                bool ignores_carried_dependencies, struct lc_arena *arena) {
  struct lc_model_options options = {.skips_simulation = true,
                                     .ignores_placement = true,
                                     .skips_insn_ports = true,
                                     .ignores_carried_dependencies = ignores_carried_dependencies};
  struct lc_trace running = {LC_NEW(arena, struct lc_trace_insn, draft->count), 0, draft->count};
  LC_EACH (traced, *draft)
    if (!traced->insn->is_virtual)
      LC_PUSH(arena, &running, *traced);
  struct lc_timing whole = lc_model_loop_with(model, draft, options, arena), throughput = whole;
  if (running.count < draft->count)
    throughput = lc_model_loop_with(model, &running, options, arena);
  struct lc_timing timing = {.chain_kind = whole.chain_kind};
  memcpy(timing.bounds, throughput.bounds, sizeof timing.bounds);
  timing.bounds[LC_BOTTLENECK_DEPENDENCY] = whole.bounds[LC_BOTTLENECK_DEPENDENCY];
  return timing;
}
