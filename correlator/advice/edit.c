#include "advice/edit.h"

#include "base/text.h"

struct lc_insn *lc_trace_insn_own(const struct lc_rule_context *context,
                                  struct lc_trace_insn *traced) {
  struct lc_insn *insn = lc_arena_copy(context->arena, traced->insn, 1, sizeof *insn);
  traced->insn = insn;
  return insn;
}

// A dropped step is marked by having no bytes. It keeps its registers until it is swept out.
static bool is_dropped(const struct lc_trace_insn *traced) {
  return !traced->insn->bytes;
}

void lc_trace_insn_drop(const struct lc_rule_context *context, struct lc_trace_insn *traced) {
  lc_trace_insn_own(context, traced)->bytes = NULL;
}

void lc_trace_insn_bypass(const struct lc_rule_context *context, struct lc_trace_insn *traced) {
  struct lc_insn *insn = lc_trace_insn_own(context, traced);
  insn->is_virtual = true;
  insn->access = (struct lc_access){0};
  traced->address = (struct lc_address){0};
}

void lc_trace_drop_if(const struct lc_rule_context *context, struct lc_trace *trace,
                      bool (*test)(const struct lc_trace_insn *)) {
  LC_EACH (traced, *trace)
    if (test(traced))
      lc_trace_insn_drop(context, traced);
}

void lc_trace_insn_unload(const struct lc_rule_context *context, struct lc_trace_insn *traced) {
  if (traced->insn->operation == LC_OP_MOVE || traced->insn->access.is_broadcast)
    lc_trace_insn_drop(context, traced);
  lc_trace_insn_own(context, traced)->access = (struct lc_access){0};
  traced->address = (struct lc_address){0};
}

struct lc_insn *lc_trace_insn_become(const struct lc_rule_context *context,
                                     struct lc_trace_insn *traced, enum lc_operation operation,
                                     unsigned element_bits, unsigned lanes) {
  const struct lc_insn *old = traced->insn;
  struct lc_synthetic_insn synthetic = {operation, operation != LC_OP_MOVE, element_bits,
                                        lanes,     old->access.loads,       old->access.stores};
  const struct lc_insn *model =
      lc_insn_synthesize(context->input->decoder, synthetic, context->arena);
  if (!model || is_dropped(traced))
    return lc_trace_insn_own(context, traced);
  traced->insn = model;
  struct lc_insn *insn = lc_trace_insn_own(context, traced);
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

static bool are_alike(const struct lc_insn *a, const struct lc_insn *b) {
  return a->access.loads == b->access.loads && a->access.stores == b->access.stores &&
         a->register_bits == b->register_bits && lc_text_equal(a->mnemonic, b->mnemonic);
}

void lc_trace_thin(const struct lc_rule_context *context, struct lc_trace *trace,
                   bool (*test)(const struct lc_trace_insn *), unsigned kept, unsigned among) {
  bool *is_done = LC_NEW(context->arena, bool, trace->count);
  for (size_t first = 0; first < trace->count; first++) {
    struct lc_indices alike = {0};
    for (size_t at = first; !is_done[first] && at < trace->count; at++)
      if (are_alike(trace->items[first].insn, trace->items[at].insn) && test(&trace->items[at]))
        LC_PUSH(context->arena, &alike, at);
    for (size_t rank = 0; rank < alike.count; rank++) {
      is_done[alike.items[rank]] = true;
      if (rank * among >= alike.count * kept)
        lc_trace_insn_drop(context, &trace->items[alike.items[rank]]);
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

// Otherwise a reader would wait for some earlier writer of the register, and might form a
// recurrence.
static void cut_inputs(const struct lc_rule_context *context, struct lc_trace *trace) {
  struct lc_regs cut = {0};
  for (int lap = 0; lap < 2; lap++)
    LC_EACH (traced, *trace) {
      if (is_dropped(traced)) {
        cut = lc_regs_union(cut, lc_regs_without(traced->insn->writes, traced->insn->reads));
        continue;
      }
      if (lap) {
        struct lc_insn *insn = lc_trace_insn_own(context, traced);
        insn->reads = lc_regs_without(insn->reads, cut);
        insn->access.base = lc_regs_have(cut, insn->access.base) ? LC_REG_NONE : insn->access.base;
        insn->access.index =
            lc_regs_have(cut, insn->access.index) ? LC_REG_NONE : insn->access.index;
      }
      cut = lc_regs_without(cut, traced->insn->writes);
    }
}

// For each step, whether a later one reads its result. `was_read` says so of the first `old_count`
// steps before an edit, which may have added more. One of those that no longer is read goes, if it
// made an integer.
static bool *find_readers(const struct lc_rule_context *context, struct lc_trace *trace,
                          const bool *was_read, size_t old_count) {
  bool *is_read = LC_NEW(context->arena, bool, trace->count);
  struct lc_regs wanted = {0};
  for (int lap = 0; lap < 2; lap++)
    for (size_t at = trace->count; at--;) {
      struct lc_trace_insn *traced = &trace->items[at];
      const struct lc_insn *insn = traced->insn;
      is_read[at] = lc_regs_next(lc_regs_common(wanted, insn->writes), LC_REG_NONE);
      if (lap && at < old_count && was_read[at] && !is_read[at] && !insn->access.stores &&
          lc_reg_is_general(lc_regs_next(insn->writes, LC_REG_NONE)) && !traced->controls_loop)
        lc_trace_insn_drop(context, traced);
      if (is_dropped(traced))
        continue;
      wanted = lc_regs_union(lc_regs_without(wanted, insn->writes), insn->reads);
      lc_regs_add(&wanted, insn->access.base);
      lc_regs_add(&wanted, insn->access.index);
    }
  return is_read;
}

struct lc_trace lc_edit_apply(const struct lc_rule_context *context, lc_edit *edit,
                              const struct lc_trace *trace) {
  struct lc_trace draft = {
      lc_arena_copy(context->arena, trace->items, trace->count, sizeof *trace->items), trace->count,
      trace->count};
  const bool *was_read = find_readers(context, &draft, NULL, 0);
  edit(context, &draft);
  cut_inputs(context, &draft);
  find_readers(context, &draft, was_read, trace->count);
  struct lc_trace edited = {0};
  LC_EACH (step, draft)
    if (!is_dropped(step))
      LC_PUSH(context->arena, &edited, *step);
  return edited;
}
