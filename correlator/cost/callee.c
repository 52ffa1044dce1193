// A callee is reduced to one path from its entry to a return, the one that falls through most, with
// its loops stepped over. Calls on that path are spliced in their turn:
//
//   loop:  load x; call weight; store        weight:  mul; call clamp; ret      clamp:  min; ret
//   trace: load x; call weight; mul; call clamp; min; store
//
// Returns are left out, since the model's figure for a call includes its return.
#include "cost/callee.h"

#include "base/text.h"
#include "cost/arguments.h"
#include "flow/body.h"
#include "flow/decode.h"

#include <string.h>

enum { MAX_CALLEE_BYTES = 2048, MAX_CALL_DEPTH = 3, MAX_SPLICED_STEPS = 4000 };

struct lc_callee {
  enum lc_callee_kind kind;
  struct lc_trace path; // empty if it is unseen
};

// In a shared library, even a call to its own function goes through a stub.
static const struct lc_function *function_named(struct lc_callees *callees, const char *symbol) {
  size_t size = strlen(symbol) + 1;
  const struct lc_function **found = lc_map_find(callees->imports, symbol, size);
  if (found)
    return *found;
  found = lc_map_get(&callees->arena, &callees->imports, symbol, size, sizeof(void *));
  LC_EACH (function, *lc_image_functions(callees->image))
    if (!*found && lc_text_equal(function->symbol, symbol))
      *found = function;
  return *found;
}

const struct lc_function *lc_function_called(struct lc_callees *callees,
                                             const struct lc_trace_insn *call) {
  const struct lc_insn_brief *brief = &call->insn->brief;
  if (brief->control == LC_CONTROL_CALL || brief->control == LC_CONTROL_JUMP) {
    const struct lc_function *function = lc_image_function_at(callees->image, brief->target);
    if (function)
      return function->parts.items[0].start == brief->target ? function : NULL;
  }
  return call->callee ? function_named(callees, call->callee) : NULL;
}

// For each block, the next one on a way out of the function; itself for the last, and LC_NO_INDEX
// if there is none. Compilers lay the likely way out to fall through.
static uint32_t *find_ways_out(const struct lc_cfg *cfg, struct lc_arena *arena) {
  uint32_t *next = LC_NEW(arena, uint32_t, cfg->blocks.count);
  for (uint32_t at = (uint32_t)cfg->blocks.count; at-- > 0;) {
    const struct lc_block *block = &cfg->blocks.items[at];
    next[at] = !block->successors.count && block->control != LC_CONTROL_TRAP ? at : LC_NO_INDEX;
    LC_EACH (to, block->successors)
      if (*to > at && next[*to] != LC_NO_INDEX && !cfg->blocks.items[*to].is_landing_pad)
        next[at] = *to;
  }
  return next;
}

static struct lc_callee decode(struct lc_callees *callees, uint32_t function) {
  LC_SCRATCH(scratch);
  struct lc_cfg cfg = lc_loop_index_cfg(callees->loop_index, function, callees->decoder, &scratch);
  const uint32_t *next = find_ways_out(&cfg, &scratch);
  if (!cfg.blocks.count || next[0] == LC_NO_INDEX)
    return (struct lc_callee){.kind = LC_CALLEE_UNSEEN};
  struct lc_code code = lc_code_decode(callees->image, &cfg, callees->decoder, &scratch);
  struct lc_callee callee = {.kind = cfg.loops.count ? LC_CALLEE_LOOPS : LC_CALLEE_WHOLE};
  struct lc_indices insns = {0};
  for (uint32_t at = 0, previous = LC_NO_INDEX; at != previous; previous = at, at = next[at]) {
    if (cfg.blocks.items[at].loop != LC_NO_INDEX)
      continue;
    if (cfg.blocks.items[at].successors.count > 1)
      callee.kind = LC_MIN(callee.kind, LC_CALLEE_BRANCHES);
    LC_EACH_INSN (insn, &code, at)
      if (code.insns.items[insn].brief.control != LC_CONTROL_RETURN || !insns.count)
        LC_PUSH(&scratch, &insns, insn);
  }
  struct lc_trace path = lc_trace_of(&code, NULL, insns, &scratch);
  LC_EACH (traced, path) {
    traced->insn = lc_arena_copy(&callees->arena, traced->insn, 1, sizeof *traced->insn);
    traced->callee = lc_arena_strdup(&callees->arena, traced->callee);
    LC_PUSH(&callees->arena, &callee.path, *traced);
  }
  return callee;
}

static const struct lc_callee *callee_of(struct lc_callees *callees,
                                         const struct lc_trace_insn *call) {
  static const struct lc_callee unseen = {.kind = LC_CALLEE_UNSEEN};
  const struct lc_function *function = lc_function_called(callees, call);
  if (!function || function->parts.items[0].end - function->parts.items[0].start > MAX_CALLEE_BYTES)
    return &unseen;
  uint32_t index = (uint32_t)(function - lc_image_functions(callees->image)->items);
  struct lc_callee *callee = lc_map_find(callees->by_function, &index, sizeof index);
  if (!callee) {
    callee =
        lc_map_get(&callees->arena, &callees->by_function, &index, sizeof index, sizeof *callee);
    *callee = decode(callees, index);
  }
  return callee;
}

enum lc_callee_kind lc_callee_kind_at(struct lc_callees *callees, const struct lc_trace *trace,
                                      size_t at) {
  const struct lc_callee *callee = callee_of(callees, &trace->items[at]);
  bool is_spliced = callee->path.count && at + 1 < trace->count &&
                    trace->items[at + 1].insn == callee->path.items[0].insn;
  return is_spliced ? callee->kind : LC_CALLEE_UNSEEN;
}

static void splice(struct lc_callees *callees, const struct lc_trace *trace, unsigned depth,
                   struct lc_trace *spliced, struct lc_arena *arena) {
  LC_EACH (traced, *trace) {
    LC_PUSH(arena, spliced, *traced);
    if (lc_trace_insn_calls(traced) && depth < MAX_CALL_DEPTH &&
        spliced->count <= MAX_SPLICED_STEPS)
      splice(callees, &callee_of(callees, traced)->path, depth + 1, spliced, arena);
  }
}

struct lc_trace lc_callees_splice(struct lc_callees *callees, const struct lc_trace *trace,
                                  struct lc_arena *arena) {
  bool has_small_callee = false;
  LC_EACH (traced, *trace)
    has_small_callee |= lc_trace_insn_calls(traced) && callee_of(callees, traced)->path.count;
  if (!has_small_callee)
    return *trace;
  struct lc_trace spliced = {0};
  splice(callees, trace, 0, &spliced, arena);
  lc_trace_follow_arguments(&spliced, lc_image_arch(callees->image),
                            lc_decoder_abi(callees->decoder));
  return spliced;
}
