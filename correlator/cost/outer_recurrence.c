// An observed path through the outer loop is laid out as one trace, with each inner loop repeated
// as often as it ran. The model finds the longest recurrence of that trace. What the rest of the
// path takes anyway is taken off.
//
// A row of a Gauss-Seidel sweep has 27 FMAs in a chain, a division and a store. The 13th FMA loads
// what the last row stored, so a row takes 15 FMAs, the division and the store's forwarding. The
// code does not show that, so the profile's dependence gives that one load the address of the
// store. Where the load differs from row to row, each is tried, and weighed by how often it is the
// one.
#include "cost/outer_recurrence.h"

#include "profile/nests.h"
#include "profile/observed_path.h"

#include <math.h>

// Entries that are longer than any window do not overlap to begin with.
enum { MAX_STEPS = 1024, SAMPLED_PATHS = 8 };
// Where more iterations than the rest wait for none, the chain's pieces run side by side.
static const double min_linked_share = 0.7;

struct finder {
  struct lc_cost_context *context;
  struct lc_decoded_function *function;
  const struct lc_binary_loop *inner;
  uint32_t outer;
  const struct lc_nest *nest; // the heaviest, or NULL
};

// One iteration of the outer loop.
struct iteration {
  struct lc_trace trace;
  double other_cycles; // of all but the instance's loops
  bool enters;         // one of those
};

static bool is_own(const struct finder *finder, uint32_t loop) {
  return loop != LC_NO_INDEX &&
         finder->function->match.binary_loops[loop].instance == finder->inner->instance;
}

static uint32_t block_at(const struct finder *finder, uint64_t address) {
  const struct lc_cfg *cfg = &finder->function->cfg;
  LC_EACH (block, cfg->loops.items[finder->outer].blocks)
    if (cfg->blocks.items[*block].range.start == address)
      return *block;
  return LC_NO_INDEX;
}

// Only the frame's slots have the same address each time that an instruction runs.
static void keep_stack_addresses(struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    if (traced->address.on_stack)
      traced->address.evolution = LC_EVOLUTION_CONSTANT;
    else
      traced->address = (struct lc_address){0};
}

// Has no trace if the path is too long, or calls.
static struct iteration lay_out(const struct finder *finder, const struct lc_observed_path *path,
                                struct lc_arena *arena) {
  static const struct iteration none = {0};
  struct lc_decoded_function *function = finder->function;
  const struct lc_code *code = &function->code;
  struct iteration iteration = {
      .other_cycles = lc_function_loop_cost(finder->context, function, finder->outer)->cycles};
  struct lc_indices insns = {0};
  LC_EACH (node, path->nodes) {
    uint32_t block = block_at(finder, node->address);
    if (block == LC_NO_INDEX)
      return none;
    if (!node->iterations) {
      LC_EACH_INSN (at, code, block)
        LC_PUSH(arena, &insns, at);
      continue;
    }
    uint32_t loop = function->cfg.blocks.items[block].loop;
    const struct lc_loop_cost *cost = lc_function_loop_cost(finder->context, function, loop);
    const struct lc_trace *body = &cost->paths.items[cost->typical].trace;
    if ((double)insns.count + (double)node->iterations * (double)body->count > MAX_STEPS)
      return none;
    for (uint64_t done = 0; done < node->iterations; done++)
      LC_EACH (traced, *body)
        LC_PUSH(arena, &insns, lc_code_index(code, traced->insn));
    iteration.enters |= is_own(finder, loop);
    iteration.other_cycles += is_own(finder, loop) ? 0 : (double)node->iterations * cost->cycles;
  }
  iteration.trace = lc_trace_of(code, lc_function_dataflow(function), insns, arena);
  LC_EACH (traced, iteration.trace)
    if (lc_insn_is_call(traced->insn))
      return none;
  keep_stack_addresses(&iteration.trace);
  return iteration;
}

// 0 unless the longest recurrence runs through the instance's loops.
static double recurrence_cycles(const struct finder *finder, const struct lc_trace *trace) {
  LC_SCRATCH(scratch);
  const double *no_delays = LC_NEW(&scratch, double, trace->count);
  struct lc_timing timing =
      lc_model_delayed_loads(finder->context->model, trace, no_delays, &scratch);
  const struct lc_code *code = &finder->function->code;
  for (size_t at = 0; at < trace->count; at++)
    if (timing.insns[at].on_critical_chain &&
        is_own(finder, code->cfg->blocks.items[lc_code_block(code, trace->items[at].insn)].loop))
      return timing.bounds[LC_BOTTLENECK_DEPENDENCY];
  return 0;
}

// Its copy in that iteration of its loop, or else the last; NULL if the trace has none.
static struct lc_trace_insn *copy_of(const struct lc_trace *trace, uint64_t insn,
                                     double iteration) {
  struct lc_trace_insn *found = NULL;
  long left = lround(iteration);
  LC_EACH (traced, *trace)
    if (traced->insn->address == insn && left-- >= 0)
      found = traced;
  return found;
}

// NaN if the trace lacks the load or the store.
static double cycles_through(const struct finder *finder, const struct lc_trace *trace,
                             const struct lc_nest_access *access) {
  struct lc_trace_insn *load = copy_of(trace, access->insn, access->dependence.iteration);
  struct lc_trace_insn *store = copy_of(trace, access->dependence.store, 0);
  if (!load || !store)
    return NAN;
  if (load > store)
    return 0;
  struct lc_address loaded = load->address, stored = store->address;
  load->address = store->address =
      (struct lc_address){.base = UINT32_MAX, .evolution = LC_EVOLUTION_CONSTANT};
  double cycles = recurrence_cycles(finder, trace);
  load->address = loaded;
  store->address = stored;
  return cycles;
}

static bool is_stored_outside(const struct finder *finder, const struct lc_nest_access *load) {
  const struct lc_nest *nest = finder->nest;
  uint64_t header = lc_header_address(&finder->function->cfg, finder->outer);
  for (size_t at = 0; load->dependence.share > 0 && at < nest->accesses.count; at++)
    if (nest->accesses.items[at].insn == load->dependence.store)
      return nest->loops.items[nest->accesses.items[at].loop].header == header;
  return false;
}

static double longest_recurrence(const struct finder *finder, const struct lc_trace *trace) {
  double in_registers = recurrence_cycles(finder, trace);
  double linked = 0, on_path = 0, cycles = 0;
  for (size_t at = 0; finder->nest && at < finder->nest->accesses.count; at++) {
    const struct lc_nest_access *access = &finder->nest->accesses.items[at];
    double share = access->dependence.share;
    double through = is_stored_outside(finder, access) ? cycles_through(finder, trace, access) : 0;
    if (through <= in_registers)
      continue;
    linked += share;
    on_path += isnan(through) ? 0 : share;
    cycles += isnan(through) ? 0 : share * through;
  }
  return linked >= min_linked_share && on_path > 0 ? cycles / on_path : in_registers;
}

double lc_outer_recurrence_cycles(struct lc_cost_context *context,
                                  struct lc_decoded_function *function,
                                  const struct lc_binary_loop *inner) {
  uint32_t outer = inner->cfg_loop->parent;
  if (!context->profile || outer == LC_NO_INDEX ||
      function->match.binary_loops[outer].instance == inner->instance)
    return 0;
  LC_SCRATCH(scratch);
  struct lc_nests nests =
      lc_observed_nests_of(context->profile, inner->cfg_loop->address, &scratch);
  struct finder finder = {context, function, inner, outer, nests.count ? nests.items : NULL};
  struct lc_observed_paths paths = lc_observed_paths_of(context->profile, &function->cfg, outer);
  double total = 0, passed = 0, entries = 0, cycles = 0;
  LC_EACH (path, paths)
    total += lc_observed_path_is_complete(path) ? path->weight : 0;
  // Systematic sampling: a path counts once for each of the evenly spaced points that fall on it.
  LC_EACH (path, paths) {
    double before = round(passed / total * SAMPLED_PATHS);
    passed += lc_observed_path_is_complete(path) ? path->weight : 0;
    double points = round(passed / total * SAMPLED_PATHS) - before;
    if (!(points > 0))
      continue;
    struct iteration iteration = lay_out(&finder, path, &scratch);
    if (!iteration.enters)
      continue;
    entries += points;
    cycles +=
        points * fmax(0, longest_recurrence(&finder, &iteration.trace) - iteration.other_cycles);
  }
  return entries > 0 ? cycles / entries : 0;
}
