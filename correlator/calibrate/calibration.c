// Each figure is a small formula over the times of probes. The formulas run twice. The first time
// no reading exists, and asking for one puts it on the list of those to take. So the probes of a
// figure are named in one place only.
//
// Say that the probe "branch" takes 2 cycles per branch when all go one way, and 13 when they are
// random. Half of those are mispredicted, so the penalty is 2 * (13 - 2) = 22 cycles.
#include "calibrate/calibration.h"

#include "base/text.h"
#include "calibrate/hierarchy_figures.h"
#include "cpu/figures.h"

#include <math.h>

enum { SHORT_STRING_BYTES = 128, LONG_STRING_BYTES = 3840 };

// Feedback for a shift register with a long period: the polynomial of CRC-64.
static const long FEEDBACK = 0x42f0e1eba9ea3693;

// NULL if the architecture has no such probe, or the host cannot run it.
static const struct lc_probe *find_probe(const struct lc_calibration *calibration,
                                         const char *name) {
  const struct lc_probe *probe = lc_probe_among(calibration->plan.probes, name);
  return probe && lc_host_vectors_allow(calibration->plan.vectors, probe->bits) ? probe : NULL;
}

static double cycles_with(struct lc_calibration *calibration, const char *name, long argument) {
  const struct lc_probe *probe = find_probe(calibration, name);
  if (!probe)
    return NAN;
  LC_EACH (reading, calibration->readings)
    if (reading->probe == probe && reading->argument == argument)
      return reading->cycles;
  LC_PUSH(&calibration->arena, &calibration->readings, {probe, argument, .cycles = NAN});
  return NAN;
}

static double cycles(struct lc_calibration *calibration, const char *name) {
  return cycles_with(calibration, name, 0);
}

// A core's figures are mostly half cycles, or one over a number of ports. A time within 3% of such
// a figure is taken to be it: 2.96 becomes 3, and 0.34 becomes 1/3. One that no model file takes is
// that of an emulator.
static double snap(double cycles) {
  if (cycles > LC_MAX_FIGURE_CYCLES)
    return NAN;
  double plain = cycles > 0.75 ? round(2 * cycles) / 2 : 1 / round(1 / cycles);
  return fabs(plain / cycles - 1) < 0.03 ? plain : cycles;
}

// Rounds to half cycles. A difference of two readings may come out a little below 0.
static double round_difference(double cycles) {
  return cycles < 0 ? 0 : round(2 * cycles) / 2;
}

// Slots per cycle, rounded up because no core keeps every slot full. 4% is allowed for noise.
static double width_of(double cycles) {
  return ceil(0.96 / cycles);
}

static double nan_if_unset(double figure) {
  return figure > 0 ? figure : NAN;
}

static void add(struct lc_calibration *calibration, const char *section, const char *entry,
                const char *key, double measured, double modelled) {
  LC_PUSH(&calibration->arena, &calibration->figures,
          {section, entry, key, measured, modelled, false});
}

// Decodes the probe up to its back branch, drops the setup before the branch's target, and models
// the rest as a loop.
double lc_calibration_predict(struct lc_calibration *calibration, const struct lc_probe *probe) {
  LC_SCRATCH(scratch);
  struct lc_trace trace = {0};
  struct lc_insn *insn;
  const uint8_t *bytes = (const uint8_t *)probe->code;
  do {
    insn = LC_NEW(&scratch, struct lc_insn, 1);
    if (!lc_decode(calibration->decoder, bytes, LC_MAX_INSN_BYTES, (uintptr_t)bytes, insn))
      return NAN;
    LC_PUSH(&scratch, &trace, {.insn = insn, .jumps = insn->brief.control == LC_CONTROL_BRANCH});
    bytes += insn->brief.length;
    if (insn->brief.control == LC_CONTROL_JUMP) // over a table
      bytes += insn->brief.target - (uintptr_t)bytes;
  } while (!LC_LAST(trace).jumps);
  for (; trace.items->insn->address < insn->brief.target; trace.count--)
    trace.items++;
  LC_EACH (traced, trace)
    if (traced->insn->access.stores && !traced->insn->access.is_gather)
      traced->address = (struct lc_address){.base = 1, .offset = traced->insn->access.displacement};
  return lc_model_loop(calibration->model, &trace, &scratch).cycles / probe->operations;
}

static void add_probe(struct lc_calibration *calibration, const char *section, const char *entry,
                      const char *key, const char *name) {
  const struct lc_probe *probe = find_probe(calibration, name);
  if (!probe)
    return;
  double measured = cycles(calibration, name);
  // A short latency is a whole number. Anything else is a mean over two modes of the core.
  if (lc_text_equal(key, "latency") && measured < 3 && fabs(measured - round(measured)) > 0.1)
    measured = NAN;
  add(calibration, section, entry, key, snap(measured),
      isnan(measured) ? NAN : snap(lc_calibration_predict(calibration, probe)));
}

// A core has a whole number of FMA units, or one that takes a whole number of cycles.
static double flop_of(struct lc_calibration *calibration, const char *name, unsigned bits) {
  double fma = cycles(calibration, name);
  return bits / 32.0 * (fma < 1 ? round(1 / fma) : 1 / round(fma));
}

// By the widest vectors. A core's narrower ones never do more.
static double peak_flop(struct lc_calibration *calibration) {
  struct lc_host_vectors vectors = calibration->plan.vectors;
  if (vectors.sve_bits)
    return flop_of(calibration, "fma_sve_throughput", vectors.sve_bits);
  const char *name = lc_arena_printf(&calibration->arena, "fma_%u_throughput", vectors.fixed_bits);
  return flop_of(calibration, name, vectors.fixed_bits);
}

static void add_core(struct lc_calibration *calibration) {
  const struct lc_cpu *base = calibration->base;
  if (calibration->plan.vectors.sve_bits)
    add(calibration, NULL, NULL, "vector_bits", calibration->plan.vectors.sve_bits,
        base->vector_bits);
  add(calibration, NULL, NULL, "peak_flop", peak_flop(calibration), nan_if_unset(base->peak_flop));
  // Half of the random branches are mispredicted.
  double lost = cycles_with(calibration, "branch", FEEDBACK) - cycles(calibration, "branch");
  add(calibration, NULL, NULL, "branch_miss_penalty", round_difference(2 * lost),
      base->branch_miss_penalty);
}

// The cache's shape comes from the kernel. Returns whether the model then has one.
static bool add_l1(struct lc_calibration *calibration) {
  const struct lc_cache *base = &calibration->base->l1;
  const struct lc_host_caches *host = &calibration->plan.caches;
  if (!host->bytes[LC_LEVEL_L1] || !host->l1_ways || !host->l1_line_bytes)
    return base->bytes > 0;
  add(calibration, "l1", NULL, "bytes", (double)host->bytes[LC_LEVEL_L1],
      nan_if_unset(base->bytes));
  add(calibration, "l1", NULL, "ways", host->l1_ways, nan_if_unset(base->ways));
  add(calibration, "l1", NULL, "line_bytes", host->l1_line_bytes, nan_if_unset(base->line_bytes));
  return true;
}

static void add_level(struct lc_calibration *calibration, enum lc_level level,
                      const struct lc_level_figures *found) {
  const struct lc_level_figures *base = &calibration->base->hierarchy.levels[level];
  bool has_base = lc_hierarchy_has(&calibration->base->hierarchy, level);
#define ADD(entry, key, member)                                                                    \
  add(calibration, lc_level_key(level), entry, key, found->member, has_base ? base->member : NAN)
  if (level != LC_LEVEL_MEMORY)
    ADD(NULL, "bytes", bytes);
  add(calibration, lc_level_key(level), NULL, "shared_by", found->shared_by,
      has_base ? fmax(1, base->shared_by) : NAN);
  ADD(NULL, "latency", latency);
  ADD(NULL, "misses_in_flight", misses_in_flight);
  ADD(NULL, "line_cycles", line_cycles);
  ADD(NULL, "write_back_cycles", write_back_cycles);
  ADD(NULL, "strided_cycles", strided_cycles);
  ADD(NULL, "random_update_cycles", random_update_cycles);
  if (level != LC_LEVEL_L2) {
    ADD(NULL, "nearer_line_cycles", nearer_line_cycles);
    ADD(NULL, "nearer_random_cycles", nearer_random_cycles);
  }
  if (level == LC_LEVEL_MEMORY)
    ADD(NULL, "held_line_cycles", held_line_cycles);
  if (!isnan(found->shared_cycles))
    ADD(NULL, "shared_cycles", shared_cycles);
  ADD("one_stream", "load", one_stream.load);
  ADD("one_stream", "store", one_stream.store);
  ADD("one_stream", "update", one_stream.update);
  ADD("exposed", "accesses", exposed.accesses);
  ADD("exposed", "arithmetic", exposed.arithmetic);
#undef ADD
}

// An entry between two that cost the same says nothing.
static void add_tlb(struct lc_calibration *calibration, const struct lc_tlb_costs *tlb) {
  LC_EACH (cost, *tlb) {
    if (cost != &LC_LAST(*tlb) && (cost == tlb->items ? 0 : cost[-1].latency) == cost[1].latency)
      continue;
    struct lc_tlb_cost base = lc_tlb_cost_at(&calibration->base->hierarchy.tlb, cost->bytes);
    const char *entry = lc_arena_printf(&calibration->arena, "bytes: %u", cost->bytes);
    add(calibration, "tlb", entry, "latency", cost->latency, base.latency);
    add(calibration, "tlb", entry, "cycles", cost->cycles, base.cycles);
  }
}

// Its figures depend on each other, so they are given all or none.
static void add_hierarchy(struct lc_calibration *calibration) {
  const struct lc_host_caches *host = &calibration->plan.caches;
  if (!calibration->plan.has_sweeps || !find_probe(calibration, "line_load") ||
      !lc_host_caches_are_known(host))
    return;
  struct lc_hierarchy found =
      lc_hierarchy_from_sweeps(host, &calibration->sweeps, &calibration->arena);
  if (!lc_hierarchy_is_known(&found))
    return;
  for (enum lc_level level = LC_LEVEL_L2; level < LC_LEVEL_COUNT; level++)
    if (lc_hierarchy_has(&found, level))
      add_level(calibration, level, &found.levels[level]);
  add_tlb(calibration, &found.tlb);
  add(calibration, NULL, NULL, "page_bytes", found.page_bytes,
      calibration->base->hierarchy.page_bytes);
}

static void add_elimination(struct lc_calibration *calibration, const char *key,
                            const char *with_moves, const char *without, bool modelled) {
  double added = cycles(calibration, with_moves) - cycles(calibration, without);
  add(calibration, "front_end", NULL, key, isnan(added) ? added : added < 1, modelled);
  LC_LAST(calibration->figures).is_flag = true;
}

static void add_front_end(struct lc_calibration *calibration) {
  const struct lc_machine *base = &calibration->base->machine;
  const char *section = "front_end";
  add(calibration, section, NULL, "dispatch_width", width_of(cycles(calibration, "dispatch")),
      base->dispatch_width);
  if (find_probe(calibration, "vector_dispatch"))
    add(calibration, section, NULL, "vector_dispatch_width",
        width_of(cycles(calibration, "vector_dispatch")),
        base->vector_dispatch_width ? base->vector_dispatch_width : base->dispatch_width);
  double branch = cycles(calibration, "taken_branch");
  add(calibration, section, NULL, "taken_branch_cycles", snap(branch), base->taken_branch_cycles);
  add(calibration, section, NULL, "call_cycles",
      round_difference(cycles(calibration, "call") - branch), base->call_cycles);
  add_elimination(calibration, "eliminates_general_moves", "general_move", "multiply_latency",
                  base->eliminates_general_moves);
  add_elimination(calibration, "eliminates_vector_moves", "vector_move", "fp_multiply_128_latency",
                  base->eliminates_vector_moves);
}

// Two slow chains overlap for as long as the fillers between them fit into the window. Its size is
// the number of fillers at which the probe takes 1.5 times as long as with none. A quarter of a
// chain is then still in flight, which counts if the chain's instructions take entries too.
// The chains never overlap if the core is in order, or if its one divider takes one root at a time.
static void add_window(struct lc_calibration *calibration, const char *name, enum lc_window window,
                       bool holds_chain) {
  double bare = cycles(calibration, name), below = NAN, above = NAN;
  double threshold = bare < 1.3 * cycles(calibration, "window_chain") ? 1.5 * bare : NAN;
  for (long fillers = LC_MAX_FILLERS; fillers; fillers -= LC_FILLER_STEP) {
    double time = cycles_with(calibration, name, fillers);
    if (isnan(below) && time >= threshold)
      above = (double)fillers;
    if (isnan(below) && time < threshold)
      below = (double)fillers;
  }
  double entries = above - below <= 3 * LC_FILLER_STEP ? (above + below) / 2 : NAN;
  entries += holds_chain ? LC_WINDOW_CHAIN / 4.0 : 0;
  add(calibration, "windows", NULL, name, entries,
      nan_if_unset(calibration->base->machine.windows[window]));
}

static void add_windows(struct lc_calibration *calibration) {
  add_window(calibration, "reorder_buffer", LC_WINDOW_REORDER_BUFFER, true);
  add_window(calibration, "general_registers", LC_WINDOW_GENERAL_REGISTERS, false);
  add_window(calibration, "vector_registers", LC_WINDOW_VECTOR_REGISTERS, true);
  add_window(calibration, "flags", LC_WINDOW_FLAGS, false);
  add_window(calibration, "stores", LC_WINDOW_STORES, false);
}

// `width` ends the names of the probes.
static void add_throughputs(struct lc_calibration *calibration, const char *class,
                            const char *width) {
  struct lc_arena *arena = &calibration->arena;
  add_probe(calibration, "memory", lc_arena_printf(arena, "%s_load", class), "throughput",
            lc_arena_printf(arena, "load_%s", width));
  add_probe(calibration, "memory", lc_arena_printf(arena, "%s_store", class), "throughput",
            lc_arena_printf(arena, "store_%s", width));
}

// An access is wide if it fills the model's widest register.
static void add_accesses(struct lc_calibration *calibration) {
  unsigned sve_bits = calibration->plan.vectors.sve_bits;
  unsigned wide = sve_bits ? sve_bits : LC_MIN(calibration->base->vector_bits, 512);
  add_probe(calibration, "memory", "general_load", "latency", "load_chain");
  add_throughputs(calibration, "general", "0");
  add_throughputs(calibration, "vector", wide > 128 ? "128" : "64");
  add_throughputs(calibration, "wide",
                  sve_bits > 128 ? "sve" : lc_arena_printf(&calibration->arena, "%u", wide));
  add(calibration, "memory", NULL, "scaled_index_latency",
      round_difference(cycles(calibration, "scaled_load_chain") -
                       cycles(calibration, "load_chain")),
      calibration->base->machine.scaled_index_latency);
  if (find_probe(calibration, "locked"))
    add(calibration, "memory", NULL, "locked_cycles", snap(cycles(calibration, "locked")),
        nan_if_unset(calibration->base->machine.locked_cycles));
}

static void add_forwarding(struct lc_calibration *calibration) {
  const struct lc_forwarding *base = &calibration->base->machine.forwarding;
  double multiply = cycles(calibration, "multiply_latency");
  add(calibration, "memory", "forwarding", "renamed",
      round_difference(cycles(calibration, "forward_renamed") - multiply), base->renamed);
  add(calibration, "memory", "forwarding", "general",
      round_difference(cycles(calibration, "forward_general") - multiply), base->general);
  add(calibration, "memory", "forwarding", "vector", snap(cycles(calibration, "forward_vector")),
      base->vector);
  add(calibration, "memory", "forwarding", "failed", snap(cycles(calibration, "forward_failed")),
      base->failed);
}

// The line through the times of a short string and a long one.
static struct lc_string_rule line_through(double short_cycles, double long_cycles) {
  double rate = (LONG_STRING_BYTES - SHORT_STRING_BYTES) / (long_cycles - short_cycles);
  double start = round(short_cycles - SHORT_STRING_BYTES / rate);
  if (!(rate >= 1 && start >= 1))
    rate = start = NAN;
  return (struct lc_string_rule){.start_cycles = start, .bytes_per_cycle = rate};
}

static void add_string(struct lc_calibration *calibration, const char *name) {
  if (!find_probe(calibration, name))
    return;
  const struct lc_machine *base = &calibration->base->machine;
  double short_cycles = cycles_with(calibration, name, SHORT_STRING_BYTES);
  struct lc_string_rule measured =
      line_through(short_cycles, cycles_with(calibration, name, LONG_STRING_BYTES));
  struct lc_string_rule modelled = line_through(lc_string_cycles(base, name, SHORT_STRING_BYTES),
                                                lc_string_cycles(base, name, LONG_STRING_BYTES));
  const char *entry = lc_arena_printf(&calibration->arena, "names: %s", name);
  add(calibration, "strings", entry, "start_cycles", measured.start_cycles, modelled.start_cycles);
  add(calibration, "strings", entry, "bytes_per_cycle", measured.bytes_per_cycle,
      modelled.bytes_per_cycle);
}

// A rule that names no width would be taken for one pass through the vector units.
static void add_class(struct lc_calibration *calibration, const struct lc_probe *probe) {
  const char *conditions = probe->conditions;
  if (probe->bits == LC_SCALABLE)
    conditions = lc_arena_printf(&calibration->arena, "%s, bits: %u", conditions,
                                 calibration->plan.vectors.sve_bits);
  add_probe(calibration, "instructions", conditions, probe->key, probe->name);
}

void lc_calibration_conclude(struct lc_calibration *calibration) {
  calibration->figures.count = 0;
  add_core(calibration);
  if (add_l1(calibration))
    add_hierarchy(calibration);
  add_front_end(calibration);
  add_windows(calibration);
  add_accesses(calibration);
  add_forwarding(calibration);
  add_string(calibration, "stosq");
  add_string(calibration, "movsq");
  for (const struct lc_probe *probe = calibration->plan.probes; probe->name; probe++)
    if (probe->conditions)
      add_class(calibration, probe);
}

struct lc_error *lc_calibration_init(struct lc_calibration *calibration, const struct lc_cpu *base,
                                     struct lc_calibration_plan plan) {
  *calibration = (struct lc_calibration){
      .base = base,
      .plan = plan,
      .error_percent = fmax(base->error_percent, lc_evidence_usual_error(LC_EVIDENCE_TIMED))};
  calibration->model = lc_model_create(base);
  LC_TRY(lc_decoder_create(base->arch, base->vector_bits, &calibration->decoder));
  lc_calibration_conclude(calibration);
  return NULL;
}

void lc_calibration_deinit(struct lc_calibration *calibration) {
  lc_model_destroy(calibration->model);
  lc_decoder_destroy(calibration->decoder);
  lc_arena_deinit(&calibration->arena);
}

bool lc_figure_differs(const struct lc_figure *figure) {
  return !isnan(figure->measured) &&
         !(fabs(figure->measured - figure->modelled) <= 0.1 * figure->measured);
}
