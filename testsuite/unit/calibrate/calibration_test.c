// Nothing is timed here: the readings are made up, and the model file must come out with them.
#include "base/text.h"
#include "cpu/host_cpu.h"
#include "render/calibration_output.h"
#include "unit.h"

#include <math.h>

struct rig {
  struct lc_cpu *cpu;
  struct lc_calibration calibration;
};

static const struct lc_host_caches HOST = {
    {32 << 10, 512 << 10, 32 << 20, 256 << 20}, {1, 1, 4, 8}, 8, 64, 4096};

static void rig_init(struct rig *rig, const char *cpu, unsigned bits) {
  if (LC_HOST_ARCH != LC_ARCH_X86_64)
    skip();
  struct lc_error *error = lc_cpu_open(cpu, LC_ARCH_X86_64, &rig->cpu);
  assert_string_equal(error ? error->message : "", "");
  struct lc_calibration_plan plan = {lc_probes, {.fixed_bits = bits}, HOST, .has_sweeps = true};
  assert_null(lc_calibration_init(&rig->calibration, rig->cpu, plan));
}

static void rig_deinit(struct rig *rig) {
  lc_calibration_deinit(&rig->calibration);
  lc_cpu_close(rig->cpu);
}

static void load_outcome(struct rig *from, struct rig *to) {
  FILE *file = lc_check_allocation(tmpfile());
  lc_calibration_conclude(&from->calibration);
  lc_write_model_file(file, &from->calibration);
  assert_int_equal(fflush(file), 0);
  rig_init(to, lc_arena_printf(&from->calibration.arena, "/proc/self/fd/%d", fileno(file)),
           from->calibration.plan.vectors.fixed_bits);
  fclose(file);
}

static bool is_predictable(const struct lc_probe *probe) {
  return probe->conditions || lc_text_starts_with(probe->name, "load_") ||
         lc_text_starts_with(probe->name, "store_");
}

static void each_rule_reaches_the_instructions_that_were_timed(void **state) {
  (void)state;
  LC_CLEANUP(rig_deinit) struct rig base, outcome;
  rig_init(&base, "znver4", 512);
  LC_EACH (reading, base.calibration.readings)
    if (is_predictable(reading->probe))
      reading->cycles = lc_text_equal(reading->probe->key, "latency") ? 40 : 30;
  load_outcome(&base, &outcome);
  LC_EACH (reading, base.calibration.readings)
    if (!isnan(reading->cycles)) {
      double cycles = lc_calibration_predict(&outcome.calibration, reading->probe);
      if (fabs(cycles / reading->cycles - 1) > 0.05)
        fail_msg("%s takes %g cycles", reading->probe->name, cycles);
    }
}

static void set(struct rig *rig, const char *name, long from, double cycles) {
  LC_EACH (reading, rig->calibration.readings)
    if (lc_text_equal(reading->probe->name, name) && reading->argument >= from)
      reading->cycles = cycles;
}

static void times_become_widths_and_sizes(void **state) {
  (void)state;
  LC_CLEANUP(rig_deinit) struct rig base, outcome;
  rig_init(&base, "x86-64-v3", 256);
  set(&base, "dispatch", 0, 1 / 7.6);
  set(&base, "fma_256_throughput", 0, 1.01);
  set(&base, "branch", 0, 1);
  set(&base, "branch", 1, 10);
  set(&base, "window_chain", 0, 310);
  set(&base, "stores", 0, 320);
  set(&base, "stores", 96, 650);
  set(&base, "multiply_latency", 0, 3.01);
  set(&base, "general_move", 0, 5);
  set(&base, "forward_renamed", 0, 2.99);
  set(&base, "forward_general", 0, 10.03);
  set(&base, "locked", 0, 18.1);
  set(&base, "stosq", 0, 24);
  set(&base, "stosq", 3840, 140);
  load_outcome(&base, &outcome);
  const struct lc_machine *machine = &outcome.cpu->machine;
  assert_int_equal(machine->dispatch_width, 8);
  assert_int_equal(outcome.cpu->peak_flop, 8);
  assert_int_equal(outcome.cpu->branch_miss_penalty, 18);
  assert_int_equal(machine->windows[LC_WINDOW_STORES], 92);
  assert_false(machine->eliminates_general_moves);
  assert_true(machine->forwarding.renamed == 0 && machine->forwarding.general == 7);
  assert_int_equal(machine->locked_cycles, 18);
  assert_int_equal(lc_string_cycles(machine, "stosq", 320), 30);
}

static void what_did_not_time_steadily_stays(void **state) {
  (void)state;
  LC_CLEANUP(rig_deinit) struct rig base, outcome;
  rig_init(&base, "znver5", 512);
  set(&base, "logic_256_latency", 0, 1.5);
  set(&base, "estimate_128_latency", 0, 1600);
  set(&base, "window_chain", 0, 310);
  set(&base, "reorder_buffer", 0, 320); // and no size at which it slows down
  set(&base, "flags", 0, 620);          // the chains do not overlap
  set(&base, "flags", 400, 1000);
  load_outcome(&base, &outcome);
  assert_int_equal(outcome.cpu->machine.rules.count, base.cpu->machine.rules.count);
  assert_int_equal(outcome.cpu->machine.dispatch_width, base.cpu->machine.dispatch_width);
  assert_memory_equal(outcome.cpu->machine.windows, base.cpu->machine.windows,
                      sizeof base.cpu->machine.windows);
  assert_memory_equal(outcome.cpu->hierarchy.levels, base.cpu->hierarchy.levels,
                      sizeof base.cpu->hierarchy.levels);
}

static void a_host_is_not_given_vectors_that_it_lacks(void **state) {
  (void)state;
  for (unsigned bits = 0; bits < 512; bits += 256) {
    LC_CLEANUP(rig_deinit) struct rig rig;
    rig_init(&rig, "znver5", bits);
    assert_true(rig.calibration.readings.count > 20);
    LC_EACH (reading, rig.calibration.readings)
      assert_true(reading->probe->bits <= bits);
  }
}

// A host with a third of the L3 that it claims and a TLB of 1536 entries, on which accesses to L1
// add to transfers and arithmetic does not.
static double made_up_cycles(const struct lc_memory_sweep *sweep) {
  const char *name = sweep->probe->name;
  size_t bytes = sweep->lines * (sweep->streams ? sweep->spacing : 64);
  int level = (bytes > 32 << 10) + (bytes > 512 << 10) + (bytes > 10 << 20);
  double transfer = (double[]){0, 2, 4, 10}[level], latency = (double[]){4, 14, 60, 300}[level];
  double walks = fmax(0, 1 - (6 << 20) / (double)(sweep->lines * sweep->spacing));
  if (sweep->spacing > 4096)
    walks = sweep->lines > 1536;
  if (sweep->on_all_cpus)
    return 4;
  if (lc_text_equal(name, "random_chase"))
    return latency + 50 * walks;
  if (lc_text_starts_with(name, "random_"))
    return hypot(latency / 10, 20 * walks);
  const char *loads = lc_text_after(name, "line_loads_");
  const char *products = lc_text_after(name, "line_products_");
  if (products)
    return fmax(transfer, strtod(products, NULL) / 2);
  if (lc_text_equal(name, "trailing_streams"))
    return transfer + 2 + 3 * 4;
  if (lc_text_equal(name, "stream_among_misses"))
    return transfer + 4.5 + 8 * 5;
  if (lc_text_equal(name, "close_streams"))
    return transfer + 3.5 + 6 * 1.5;
  if (lc_text_equal(name, "triad"))
    return transfer * 3.5 / 3 + 1;
  return transfer + (loads ? strtod(loads, NULL) / 2 : 0.5);
}

static void assert_about(double figure, double expected) {
  if (!(fabs(figure - expected) <= 0.1 * expected))
    fail_msg("%g is not about %g", figure, expected);
}

static void sweeps_become_the_hierarchy(void **state) {
  (void)state;
  LC_CLEANUP(rig_deinit) struct rig base, outcome;
  rig_init(&base, "znver3", 256);
  base.calibration.sweeps.page_bytes = 2 << 20;
  LC_EACH (sweep, base.calibration.sweeps)
    sweep->cycles = made_up_cycles(sweep);
  load_outcome(&base, &outcome);
  const struct lc_hierarchy *found = &outcome.cpu->hierarchy;
  const struct lc_level_figures *memory = &found->levels[LC_LEVEL_MEMORY];
  assert_about(found->levels[LC_LEVEL_L2].line_cycles, 2);
  assert_about(found->levels[LC_LEVEL_L3].bytes, 10 << 20);
  assert_about(found->levels[LC_LEVEL_L3].latency, 60);
  assert_about(memory->latency, 300);
  assert_about(memory->misses_in_flight, 10);
  assert_about(memory->line_cycles, 10);
  assert_about(memory->write_back_cycles, 5);
  assert_about(memory->nearer_line_cycles, 4);
  assert_about(memory->nearer_random_cycles, 5);
  assert_about(memory->held_line_cycles, 1.5);
  assert_about(memory->shared_cycles, 3);
  assert_about(memory->exposed.accesses, 1);
  assert_about(memory->exposed.arithmetic, 0);
  assert_about(lc_tlb_cost_at(&found->tlb, 4 << 20).latency, 0);
  assert_about(lc_tlb_cost_at(&found->tlb, 64 << 20).latency, 50);
  assert_about(lc_tlb_cost_at(&found->tlb, 64 << 20).cycles, 20);
  assert_int_equal(memory->shared_by, 8);
  assert_int_equal(found->page_bytes, 4096); // by the TLB's reach, whatever the kernel says
}

static void huge_pages_count_if_the_tlb_reaches_further(void **state) {
  (void)state;
  LC_CLEANUP(rig_deinit) struct rig base, outcome;
  rig_init(&base, "znver3", 256);
  base.calibration.sweeps.page_bytes = 2 << 20;
  LC_EACH (sweep, base.calibration.sweeps) {
    struct lc_memory_sweep dense = *sweep;
    dense.spacing = 1; // which leaves the made-up host no page walks
    sweep->cycles = made_up_cycles(sweep->streams ? sweep : &dense);
  }
  load_outcome(&base, &outcome);
  assert_int_equal(outcome.cpu->hierarchy.page_bytes, 2 << 20);
  assert_about(lc_tlb_cost_at(&outcome.cpu->hierarchy.tlb, 256 << 20).latency, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_rule_reaches_the_instructions_that_were_timed),
      cmocka_unit_test(times_become_widths_and_sizes),
      cmocka_unit_test(sweeps_become_the_hierarchy),
      cmocka_unit_test(huge_pages_count_if_the_tlb_reaches_further),
      cmocka_unit_test(what_did_not_time_steadily_stays),
      cmocka_unit_test(a_host_is_not_given_vectors_that_it_lacks),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
