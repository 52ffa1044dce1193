#include "model/listing.h"
#include "model/reach.h"
#include "unit.h"

#include <string.h>

#define assert_cycles(actual, expected) assert_float_equal((actual), (expected), 0.01)
#define X86(name, cpu) LISTING(name, LC_ARCH_X86_64, cpu)
#define LOOP(body) "1: " body "; sub $1, %rdi; jne 1b"

static double port_cycles(const struct listing *listing, const double *cycles, const char *port) {
  LC_EACH (name, listing->cpu->port_names)
    if (strcmp(*name, port) == 0)
      return cycles[name - listing->cpu->port_names.items];
  fail_msg("no port %s", port);
  return 0;
}

static void a_reduction_waits_for_the_add_but_not_for_its_load(void **state) {
  (void)state;
  X86(zen, "znver3");
  struct lc_timing timing = listing_loop(&zen, LOOP("vaddsd (%rsi), %xmm2, %xmm2; add $8, %rsi"));
  assert_cycles(timing.cycles, 3);
  assert_int_equal(timing.bottleneck, LC_BOTTLENECK_DEPENDENCY);
  assert_int_equal(timing.chain_kind, LC_RECURRENCE_REGISTER);
  assert_int_equal(timing.chain_insn, 0);
  assert_int_equal(timing.chain_reg, LC_REG_VECTOR + 2);
  assert_true(timing.insns[0].on_critical_chain);
  assert_false(timing.insns[1].on_critical_chain);
  assert_cycles(listing_loop(&zen, LOOP("mov (%rsi), %rsi")).cycles, 4);
}

static void a_recurrence_may_span_iterations(void **state) {
  (void)state;
  X86(zen, "znver3");
  const char *rotation = LOOP("imul %rax, %rax; imul %rax, %rax; imul %rax, %rax;"
                              "mov %rax, %rdx; mov %rbx, %rax; mov %rdx, %rbx");
  assert_cycles(listing_loop(&zen, rotation).bounds[LC_BOTTLENECK_DEPENDENCY], 4.5);
}

enum { CHAIN_REGISTERS = 6, CHAIN_LENGTH = 12, CHAIN_ITERATIONS = 600 };

struct link {
  unsigned from, to, kind; // a move, an add or a multiply
};

// Runs the chain on a core without limits. 300 iterations are a whole number of any of its cycles.
static double cycles_by_running(const struct link *links) {
  static const int latencies[] = {0, 1, 3};
  int ready[CHAIN_REGISTERS] = {0}, halfway[CHAIN_REGISTERS], longest = 0;
  for (int iteration = 0; iteration < CHAIN_ITERATIONS; iteration++) {
    if (iteration == CHAIN_ITERATIONS / 2)
      memcpy(halfway, ready, sizeof ready);
    for (const struct link *link = links; link < links + CHAIN_LENGTH; link++)
      ready[link->to] =
          LC_MAX(ready[link->from], link->kind ? ready[link->to] : 0) + latencies[link->kind];
  }
  for (int reg = 0; reg < CHAIN_REGISTERS; reg++)
    longest = LC_MAX(longest, ready[reg] - halfway[reg]);
  return longest / (CHAIN_ITERATIONS / 2.0);
}

static void the_dependency_bound_is_that_of_a_core_without_limits(void **state) {
  (void)state;
  X86(zen, "znver4");
  unsigned seed = 1;
  for (int round = 0; round < 200; round++) {
    struct link links[CHAIN_LENGTH];
    const char *text = "";
    for (struct link *link = links; link < links + CHAIN_LENGTH; link++) {
      link->from = rand_r(&seed) % CHAIN_REGISTERS;
      link->to = (link->from + 1 + rand_r(&seed) % (CHAIN_REGISTERS - 1)) % CHAIN_REGISTERS;
      link->kind = rand_r(&seed) % 2 ? 0 : 1 + rand_r(&seed) % 2;
      text = lc_arena_printf(&zen.arena, "%s%s %%r%u, %%r%u;", text,
                             (const char *[]){"mov", "add", "imul"}[link->kind], 8 + link->from,
                             8 + link->to);
    }
    assert_cycles(listing_loop(&zen, text).bounds[LC_BOTTLENECK_DEPENDENCY],
                  cycles_by_running(links));
  }
}

static void a_loop_across_two_lines_is_fetched_in_two_cycles(void **state) {
  (void)state;
  X86(zen, "znver4");
  struct lc_trace trace = listing_trace(&zen, LOOP("add %rbx, %rax"));
  assert_cycles(lc_model_loop(zen.model, &trace, &zen.arena).cycles, 1);
  LC_EACH (traced, trace)
    ((struct lc_insn *)traced->insn)->address += 60;
  struct lc_timing timing = lc_model_loop(zen.model, &trace, &zen.arena);
  assert_cycles(timing.cycles, 2);
  assert_cycles(timing.alignment_cycles, 1);
  assert_int_equal(timing.bottleneck, LC_BOTTLENECK_FRONT_END);
}

// Cycles of so many three-byte instructions and a branch, `before` of them before a line's end.
static double fetched_in(struct listing *listing, int count, int before) {
  const char *loop = lc_arena_printf(&listing->arena, "count = %d; %s", count,
                                     LOOP(".rept count; mov %rbx, %rax; .endr"));
  struct lc_trace trace = listing_trace(listing, loop);
  LC_EACH (traced, trace)
    ((struct lc_insn *)traced->insn)->address += 128 - 3 * before;
  return lc_model_loop(listing->model, &trace, &listing->arena).cycles;
}

static void zen_5_fetches_across_an_early_line_end_but_not_a_full_line(void **state) {
  (void)state;
  X86(zen, "znver5");
  assert_cycles(fetched_in(&zen, 11, 6), 1.5);
  assert_cycles(fetched_in(&zen, 11, 7), 2);
  assert_cycles(fetched_in(&zen, 11, 0), 1.5);
  assert_cycles(fetched_in(&zen, 12, 0), 3);
}

static void latency_may_depend_on_the_reader(void **state) {
  (void)state;
  X86(zen, "znver5");
  assert_cycles(listing_loop(&zen, LOOP("addss %xmm1, %xmm0; subss %xmm2, %xmm0")).cycles, 4);
  assert_cycles(listing_loop(&zen, LOOP("addss %xmm1, %xmm0; mulss %xmm2, %xmm0")).cycles, 6);
  assert_cycles(listing_loop(&zen, LOOP("vaddss %xmm1, %xmm0, %xmm2; movaps %xmm2, %xmm0")).cycles,
                2);
  assert_cycles(listing_loop(&zen, LOOP("cmp %edx, %eax; cmovl %edx, %eax")).cycles, 3);
  assert_cycles(
      listing_loop(&zen, LOOP("imul %edx, %eax; cmp %edx, %ecx; cmovl %edx, %eax")).cycles, 4);
}

static void an_sve_load_is_a_load(void **state) {
  (void)state;
  LISTING(arm, LC_ARCH_AARCH64, "neoverse-v1");
  struct lc_timing timing = listing_loop(
      &arm, "1: .rept 6; ld1d z0.d, p0/z, [x1, x0, lsl 3]; .endr; subs x0, x0, 4; b.ne 1b");
  assert_cycles(timing.cycles, 3);
  assert_int_equal(timing.bottleneck, LC_BOTTLENECK_LOAD);
}

static void a_gather_costs_at_min_its_loads(void **state) {
  (void)state;
  static const char *const cpus[] = {"bdver4", "znver4", "sapphirerapids"};
  for (size_t at = 0; at < LC_COUNT_OF(cpus); at++) {
    X86(listing, cpus[at]);
    struct lc_timing timing =
        listing_loop(&listing, LOOP("vpgatherdd %ymm2, (%rsi,%ymm1,4), %ymm0"));
    assert_true(timing.bounds[LC_BOTTLENECK_LOAD] > 8 / 3.0 - 0.01);
    assert_int_equal(timing.has_unknown, at == 0);
  }
}

static void stores_to_one_line_commit_in_pairs(void **state) {
  (void)state;
  X86(intel, "icelake-server");
  struct lc_timing paired = listing_loop(&intel, LOOP("mov %rax, (%rsi); mov %rax, 8(%rsi)"));
  assert_cycles(paired.bounds[LC_BOTTLENECK_STORE], 1);
  assert_cycles(listing_loop(&intel, LOOP("mov %rax, (%rsi); mov %rax, (%rdx)")).cycles, 2);
}

static void a_huge_trace_has_its_bounds(void **state) {
  (void)state;
  X86(zen, "znver4");
  const char *huge = LOOP(".rept 30000; vdivsd (%rsi), %xmm0, %xmm0; vmovsd %xmm0, (%rdx); .endr");
  assert_cycles(listing_loop(&zen, huge).cycles, 30000 * 13);
}

static void flexible_work_leaves_a_scarce_port_alone(void **state) {
  (void)state;
  X86(zen, "znver3");
  struct lc_timing timing = listing_loop(
      &zen,
      LOOP("imul $3, %rsi, %rax; imul $3, %rsi, %rbx; imul $3, %rsi, %rcx; rorx $1, %rsi, %r8"));
  assert_cycles(timing.cycles, 3);
  assert_int_equal(timing.bottleneck, LC_BOTTLENECK_PORTS);
  assert_cycles(port_cycles(&zen, timing.port_cycles, "ALU1"), 3);
  assert_cycles(port_cycles(&zen, timing.insns[3].port_cycles, "ALU2"), 1);
}

static void fused_and_eliminated_instructions_take_less(void **state) {
  (void)state;
  X86(intel, "skylake-avx512");
  struct lc_timing timing = listing_loop(
      &intel, LOOP("xor %eax, %eax; add (%rsi), %eax; mov %rax, %rbx; mov %rbx, (%rdx)"));
  assert_cycles(timing.micro_ops, 5);
  assert_cycles(timing.insns[2].latency, 0);
  assert_cycles(timing.bounds[LC_BOTTLENECK_FRONT_END], 1.25);
  assert_cycles(listing_loop(&intel, LOOP("vaddpd (%rsi,%rax), %ymm1, %ymm0")).micro_ops, 3);
}

static void a_divider_is_not_pipelined(void **state) {
  (void)state;
  X86(zen, "znver4");
  struct lc_timing timing = listing_loop(&zen, LOOP("vdivpd %ymm1, %ymm2, %ymm0"));
  assert_cycles(timing.cycles, 4.5);
  assert_int_equal(timing.bottleneck, LC_BOTTLENECK_DIVIDER);
  assert_cycles(listing_loop(&zen, LOOP("vdivpd %zmm1, %zmm2, %zmm0")).cycles, 9);
}

static void a_false_dependency_is_named(void **state) {
  (void)state;
  X86(zen, "znver4");
  struct lc_timing timing = listing_loop(&zen, LOOP("cvtsi2sd %rdi, %xmm0; divsd %xmm1, %xmm0"));
  assert_true(timing.cycles >= 16);
  assert_int_equal(timing.chain_kind, LC_RECURRENCE_FALSE_DEPENDENCY);
  assert_int_equal(timing.chain_kind_insn, 0);
  assert_int_equal(timing.chain_insn, 1);
  timing = listing_loop(&zen, LOOP("pxor %xmm0, %xmm0; cvtsi2sd %rdi, %xmm0; divsd %xmm1, %xmm0"));
  assert_cycles(timing.cycles, 4.5);
}

static void a_store_feeds_a_later_iteration(void **state) {
  (void)state;
  X86(zen, "znver4");
  struct lc_timing timing = listing_loop(
      &zen, LOOP("vaddsd -16(%rsi), %xmm1, %xmm0; vmovsd %xmm0, (%rsi); add $8, %rsi"));
  assert_cycles(timing.cycles, (9 + 3) / 2.0);
  assert_int_equal(timing.chain_kind, LC_RECURRENCE_MEMORY);
  timing =
      listing_loop(&zen, LOOP("vaddsd 8(%rsi), %xmm1, %xmm0; vmovsd %xmm0, (%rsi); sub $8, %rsi"));
  assert_cycles(timing.cycles, 9 + 3);
  timing =
      listing_loop(&zen, LOOP("vaddsd 8(%rsi), %xmm1, %xmm0; vmovsd %xmm0, (%rsi); add $8, %rsi"));
  assert_cycles(timing.bounds[LC_BOTTLENECK_DEPENDENCY], 1);
}

static void a_load_wider_than_its_store_is_blocked(void **state) {
  (void)state;
  X86(zen, "znver4");
  struct lc_timing timing = listing_loop(&zen, LOOP("mov %ebx, (%rsi); mov (%rsi), %rax"));
  assert_cycles(timing.cycles, 19);
  assert_int_equal(timing.chain_kind, LC_RECURRENCE_FAILED_FORWARDING);
  assert_true(timing.insns[1].is_blocked);
  assert_false(listing_loop(&zen, LOOP("mov %rbx, (%rsi); mov 4(%rsi), %eax")).insns[1].is_blocked);
}

static void neighbours_in_a_stencil_cross_cache_lines(void **state) {
  (void)state;
  X86(zen, "znver4");
  struct lc_timing timing = listing_loop(
      &zen, LOOP("vmovupd -8(%rsi), %ymm0; vmovupd (%rsi), %ymm1; vmovupd 8(%rsi), %ymm2"));
  assert_cycles(timing.bounds[LC_BOTTLENECK_LOAD], 2);
  assert_true(timing.insns[0].is_misaligned);
  assert_false(timing.insns[1].is_misaligned);
}

#define INTEGER_WORK ".rept 8; add $1, %r8; add $1, %r9; add $1, %r10; add $1, %r11; .endr;"
#define FLOAT_WORK "vdivsd %xmm1, %xmm2, %xmm3; .rept 3; vaddsd %xmm3, %xmm0, %xmm0; .endr;"

static void work_that_is_too_far_apart_does_not_overlap(void **state) {
  (void)state;
  X86(zen, "znver3");
  struct lc_timing mixed = listing_loop(&zen, LOOP(".rept 50;" INTEGER_WORK FLOAT_WORK ".endr"));
  struct lc_timing apart =
      listing_loop(&zen, LOOP(".rept 50;" INTEGER_WORK ".endr; .rept 50;" FLOAT_WORK ".endr"));
  assert_memory_equal(mixed.bounds, apart.bounds, sizeof mixed.bounds);
  assert_true(mixed.stall_cycles < 0.1 * mixed.cycles);
  assert_true(apart.cycles > 1.3 * mixed.cycles);
  assert_cycles(apart.cycles - apart.stall_cycles, apart.bounds[apart.bottleneck]);
  assert_non_null(apart.stall_resource);
}

// Tests of divisibility that pick a divisor, unrolled, with every division sunk to the end.
static const char sunk_divisions[] =
    LOOP(".rept 20; mov (%rsi), %rbx; mov %rbx, %rax; imul %rdx, %rax; add %rcx, %rax;"
         "cmp %r8, %rax; ja 1b; imul %r9, %rbx; xor %eax, %eax; add %r10, %rbx; cmp %r8, %rbx;"
         "setb %al; vmovss (%r11,%rax,4), %xmm2; .endr;"
         ".rept 20; vdivss %xmm2, %xmm0, %xmm3; vaddss %xmm3, %xmm1, %xmm1; .endr");

static void sunk_divisions_stall_a_small_core_more_than_a_large_one(void **state) {
  (void)state;
  X86(small, "znver3");
  X86(large, "znver5");
  struct lc_timing timing = listing_loop(&small, sunk_divisions);
  assert_cycles(timing.bounds[timing.bottleneck], 60);
  assert_in_range(timing.cycles, 75, 92);
  assert_true(listing_loop(&large, sunk_divisions).stall_cycles < timing.stall_cycles / 2);
}

// On a Zen 5, eight divisions hide one gather that waits for them, but not four.
static void gathers_that_wait_keep_divisions_out(void **state) {
  (void)state;
  X86(zen5, "znver5");
#define INDICES                                                                                    \
  "vpxor %xmm2, %xmm2, %xmm2; .rept 8; vmovq %xmm1, %rax; cqto; idivq (%rdi); vpinsrq $1, %rax, "  \
  "%xmm2, %xmm2; .endr;"                                                                           \
  "vpmullq %zmm2, %zmm2, %zmm3; .rept 9; vpmullq %zmm3, %zmm3, %zmm3; .endr;"
#define GATHER                                                                                     \
  "kxnorw %k0, %k0, %k1; vpxor %xmm4, %xmm4, %xmm4; vgatherqpd (%rsi,%zmm3), %zmm4 {%k1};"
  assert_cycles(listing_loop(&zen5, LOOP(INDICES GATHER "nop")).cycles, 56);
  assert_true(listing_loop(&zen5, LOOP(INDICES GATHER GATHER GATHER GATHER "nop")).cycles > 70);
}

static void work_that_needs_a_load_waits_in_its_scheduler(void **state) {
  (void)state;
  X86(zen5, "znver5");
  struct lc_trace trace =
      listing_trace(&zen5, LOOP("mov (%rdi), %rax; and %rsi, %rax; not %rax; add %rax, %rbx"));
  double chances[8] = {0.75};
  assert_cycles(88 * lc_model_window_load(zen5.model, &trace, chances), 3 * 0.75);
  // The first three loads read one line.
  trace = listing_trace(&zen5, "1: add (%rdi), %rax; add 8(%rdi), %rbx; add 16(%rdi), %rcx;"
                               "add 64(%rdi), %rdx; jmp 1b");
  assert_cycles(88 * lc_model_window_load(zen5.model, &trace, chances), 3 * 0.75);
}

static void all_work_behind_a_miss_keeps_its_registers_and_queue_entries(void **state) {
  (void)state;
  X86(zen5, "znver5");
  double chances[8] = {1};
  struct lc_trace trace =
      listing_trace(&zen5, "1: mov (%rdi), %rax; lea 1(%rsi), %rbx; add $8, %rdi; jmp 1b");
  assert_cycles(212 * lc_model_window_load(zen5.model, &trace, chances), 3);
  trace = listing_trace(&zen5, "1: mov (%rdi), %rax; mov %rbx, (%rsi); mov %rbx, 8(%rsi); jmp 1b");
  assert_cycles(104 * lc_model_window_load(zen5.model, &trace, chances), 2);
  trace = listing_trace(&zen5, "1: incl (%rdi); jmp 1b");
  assert_cycles(88 * lc_model_window_load(zen5.model, &trace, chances), 1);
}

static void calls_and_missing_instructions_are_unknown(void **state) {
  (void)state;
  X86(haswell, "haswell");
  struct lc_timing timing =
      listing_loop(&haswell, LOOP("call *%rax; add %rax, %rbx; rdtsc; cpuid"));
  assert_true(timing.has_unknown);
  assert_true(timing.insns[0].is_unknown);
  assert_false(timing.insns[1].is_unknown);
}

static void an_accumulator_may_arrive_late(void **state) {
  (void)state;
  LISTING(neoverse, LC_ARCH_AARCH64, "neoverse-v2");
  assert_cycles(listing_loop(&neoverse, "1: fmadd d0, d1, d2, d0\n cbnz x0, 1b").cycles, 2);
  assert_cycles(listing_loop(&neoverse, "1: fmadd d0, d0, d2, d1\n cbnz x0, 1b").cycles, 4);
  assert_cycles(listing_loop(&neoverse, "1: ldr q0, [x0], 16\n cbnz x1, 1b").cycles, 1);
}

static void straight_line_code_costs_its_throughput(void **state) {
  (void)state;
  X86(zen, "znver3");
  struct lc_trace trace = listing_trace(
      &zen, "vaddpd %ymm1, %ymm0, %ymm0; vaddpd %ymm3, %ymm2, %ymm2; vaddpd %ymm2, %ymm0, %ymm0");
  assert_cycles(lc_model_straight_line(zen.model, &trace), 1.5);
  assert_cycles(lc_model_loop(zen.model, &trace, &zen.arena).cycles, 6);
  assert_cycles(lc_model_straight_line(zen.model, &(struct lc_trace){0}), 0);
  assert_cycles(lc_model_loop(zen.model, &(struct lc_trace){0}, &zen.arena).cycles, 0);
}

static void free_iterations_keep_only_the_counters(void **state) {
  (void)state;
  X86(zen, "znver3");
  struct lc_trace trace = listing_trace(&zen, LOOP("vmulsd %xmm1, %xmm0, %xmm0"));
  struct lc_model_options options = {.ignores_carried_dependencies = true};
  struct lc_timing timing = lc_model_loop_with(zen.model, &trace, options, &zen.arena);
  assert_cycles(timing.bounds[LC_BOTTLENECK_DEPENDENCY], 1);
}

static void check_every_cpu(enum lc_arch arch, const char *three_dependent_multiplies) {
  LISTING(generic, arch, "generic");
  struct lc_trace trace = listing_trace(&generic, three_dependent_multiplies);
  struct lc_strings names = lc_cpu_names(arch, &generic.arena);
  LC_EACH (name, names) {
    LISTING(listing, arch, *name);
    struct lc_timing timing = lc_model_loop(listing.model, &trace, &listing.arena);
    if (!(timing.cycles >= (timing.has_unknown ? 3 : 6) && timing.cycles <= 60 &&
          timing.bounds[LC_BOTTLENECK_LOAD] > 0))
      fail_msg("%s takes %g cycles", *name, timing.cycles);
  }
}

static void every_cpu_that_llvm_knows_has_a_model(void **state) {
  (void)state;
  check_every_cpu(LC_ARCH_X86_64, LOOP("mov (%rsi), %ebx; .rept 3; imul %ebx, %eax; .endr"));
  check_every_cpu(LC_ARCH_AARCH64,
                  "1: ldr d1, [x1]\n .rept 3\n fmul d0, d0, d1\n .endr\n cbnz x0, 1b");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_reduction_waits_for_the_add_but_not_for_its_load),
      cmocka_unit_test(a_recurrence_may_span_iterations),
      cmocka_unit_test(the_dependency_bound_is_that_of_a_core_without_limits),
      cmocka_unit_test(a_loop_across_two_lines_is_fetched_in_two_cycles),
      cmocka_unit_test(zen_5_fetches_across_an_early_line_end_but_not_a_full_line),
      cmocka_unit_test(latency_may_depend_on_the_reader),
      cmocka_unit_test(an_sve_load_is_a_load),
      cmocka_unit_test(a_gather_costs_at_min_its_loads),
      cmocka_unit_test(stores_to_one_line_commit_in_pairs),
      cmocka_unit_test(a_huge_trace_has_its_bounds),
      cmocka_unit_test(flexible_work_leaves_a_scarce_port_alone),
      cmocka_unit_test(fused_and_eliminated_instructions_take_less),
      cmocka_unit_test(a_divider_is_not_pipelined),
      cmocka_unit_test(a_false_dependency_is_named),
      cmocka_unit_test(a_store_feeds_a_later_iteration),
      cmocka_unit_test(a_load_wider_than_its_store_is_blocked),
      cmocka_unit_test(neighbours_in_a_stencil_cross_cache_lines),
      cmocka_unit_test(work_that_is_too_far_apart_does_not_overlap),
      cmocka_unit_test(sunk_divisions_stall_a_small_core_more_than_a_large_one),
      cmocka_unit_test(calls_and_missing_instructions_are_unknown),
      cmocka_unit_test(gathers_that_wait_keep_divisions_out),
      cmocka_unit_test(work_that_needs_a_load_waits_in_its_scheduler),
      cmocka_unit_test(all_work_behind_a_miss_keeps_its_registers_and_queue_entries),
      cmocka_unit_test(an_accumulator_may_arrive_late),
      cmocka_unit_test(straight_line_code_costs_its_throughput),
      cmocka_unit_test(free_iterations_keep_only_the_counters),
      cmocka_unit_test(every_cpu_that_llvm_knows_has_a_model),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
