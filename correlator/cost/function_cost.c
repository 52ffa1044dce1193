// The trace is a call with the function spliced in, behind a virtual instruction that stands for
// the caller. That one sets every register that can hold an argument. If calls wait for each other,
// it also reads every register that can hold a result.
//
// Take a function that returns x * y + z in 3 + 3 cycles. If calls overlap, it costs the 5 cycles
// of a call and its return. If they wait, it costs 6.
#include "cost/function_cost.h"

#include "cost/arguments.h"

#include <math.h>

static struct lc_trace calling_trace(struct lc_cost_context *context, uint32_t index,
                                     enum lc_call_pattern pattern, struct lc_arena *arena) {
  const struct lc_function *function = &lc_image_functions(context->image)->items[index];
  const struct lc_insn *typical = lc_insn_synthesize(
      context->decoder, (struct lc_synthetic_insn){LC_OP_CONTROL, .element_bits = 64}, arena);
  struct lc_insn *call = lc_arena_copy(arena, typical, 1, sizeof *call);
  call->address = INT64_MAX; // in no function
  call->brief.target = function->parts.items[0].start;

  struct lc_regs passed = lc_decoder_abi(context->decoder)->call_clobbered;
  struct lc_insn *caller = LC_NEW(arena, struct lc_insn, 1);
  *caller = (struct lc_insn){
      .mnemonic = "the caller", .operation = LC_OP_NOP, .writes = passed, .is_virtual = true};
  if (pattern == LC_CALLS_WAIT)
    caller->reads = passed;

  struct lc_trace trace = {0};
  LC_PUSH(arena, &trace, {.insn = caller});
  LC_PUSH(arena, &trace, {call, .jumps = true, .callee = function->symbol});
  return trace;
}

// Whether it loads a vector through an argument, from where the function itself stores nothing.
static bool loads_packed_input(const struct lc_trace *trace, const struct lc_trace_insn *load) {
  const struct lc_access *access = &load->insn->access;
  if (!access->loads || !access->base || !load->address.base || load->insn->lanes <= 1 ||
      access->is_broadcast || load->insn->operation == LC_OP_SHUFFLE)
    return false;
  LC_EACH (store, *trace)
    if (store->insn->access.stores && store->address.base == load->address.base &&
        store->address.offset < load->address.offset + access->bytes &&
        load->address.offset < store->address.offset + store->insn->access.bytes)
      return false;
  return true;
}

// Puts a virtual store to the first half of each such vector before the call.
static void store_fields(struct lc_trace *trace, struct lc_arena *arena) {
  struct lc_trace stores = {0};
  bool has_slp = false;
  LC_EACH (traced, *trace) {
    has_slp |= traced->is_slp;
    if (!loads_packed_input(trace, traced))
      continue;
    struct lc_insn *store = LC_NEW(arena, struct lc_insn, 1);
    *store = (struct lc_insn){.mnemonic = "the caller",
                              .is_virtual = true,
                              .access = {.stores = true, .bytes = traced->insn->access.bytes / 2}};
    LC_PUSH(arena, &stores, {store, .address = traced->address});
  }
  if (!has_slp)
    return;
  LC_EACH (traced, *trace)
    LC_PUSH(arena, &stores, *traced);
  *trace = stores;
}

// A caller with no code of its own.
static const struct lc_match *empty_match(const struct lc_cost_context *context,
                                          struct lc_arena *arena) {
  struct lc_code *code = LC_NEW(arena, struct lc_code, 1);
  *code = (struct lc_code){.image = context->image, .abi = lc_decoder_abi(context->decoder)};
  struct lc_match *match = LC_NEW(arena, struct lc_match, 1);
  match->code = code;
  return match;
}

struct lc_source_cost lc_cost_function(struct lc_cost_context *context, uint32_t function,
                                       enum lc_call_pattern pattern, struct lc_arena *arena) {
  struct lc_trace trace = calling_trace(context, function, pattern, arena);
  struct lc_weighted_paths paths =
      lc_callees_splice(&context->callees, &trace, LC_MAX_FUNCTION_PATHS, arena);
  struct lc_source_cost cost = {.cycles = NAN, .steady_cycles = NAN};
  if (!paths.count)
    return cost;
  struct lc_caller caller = {.repeats = true};
  if (pattern == LC_CALLS_WAIT)
    caller.restored = trace.items[0].insn->writes;
  else
    caller.renewed = trace.items[0].insn->writes;

  const struct lc_match *match = empty_match(context, arena);
  struct lc_loop_cost *calls = LC_NEW(arena, struct lc_loop_cost, 1);
  lc_loop_cost_clear(calls, paths.count, arena);
  calls->has_profile_weights = !paths.is_guess;
  struct lc_model_options options = {.ignores_placement = true,
                                     .skips_insn_ports = context->skips_insn_ports};
  LC_EACH (path, paths) {
    size_t at = calls->paths.count++;
    lc_trace_follow_arguments(&path->trace, &context->callees, caller);
    if (pattern == LC_CALLS_FOLLOW_STORES)
      store_fields(&path->trace, arena);
    calls->paths.items[at].trace = path->trace;
    calls->weights[at] = path->weight;
    calls->timings[at] = lc_model_loop_with(context->model, &path->trace, options, arena);
    LC_PUSH(arena, &cost.traces,
            {match, &path->trace, &calls->timings[at], path->weight, 1, .loop_cost = calls,
             .path = at});
  }
  lc_loop_cost_average(calls);
  cost.cycles = cost.steady_cycles = calls->cycles;
  return cost;
}
