// The CPU has round figures, so that each expected time can be worked out by hand.
#include "model/transfers.h"
#include "unit.h"

#include <math.h>
#include <stdio.h>

#define KIB 1024.0
#define MIB (1024 * KIB)
#define assert_near(figure, expected) assert_true(fabs((figure) - (expected)) <= 0.01 * (expected))

static const char MODEL[] =
    "format: 1\n"
    "name: haswell\n"
    "windows: {reorder_buffer: 200}\n"
    "memory: {general_load: {latency: 4}}\n"
    "l1: {bytes: 32768, ways: 8, line_bytes: 64}\n"
    "l2: {bytes: 524288, latency: 14, line_cycles: 2}\n"
    "l3: {bytes: 16777216, shared_by: 4, latency: 54, line_cycles: 3}\n"
    "main_memory: {shared_by: 8, latency: 404, misses_in_flight: 20.2, line_cycles: 8,\n"
    "  write_back_cycles: 6, strided_cycles: 16, shared_cycles: 4,\n"
    "  one_stream: {load: 12, store: 24, update: 20}}\n"
    "tlb: [{bytes: 4194304}, {bytes: 16777216, latency: 100, cycles: 40}]\n";

struct rig {
  struct lc_cpu *cpu;
  struct lc_memory_demand demand;
  struct lc_arena arena;
};

static int rig_create(void **state) {
  struct rig *rig = *state = lc_check_allocation(calloc(1, sizeof *rig));
  FILE *file = lc_check_allocation(tmpfile());
  fputs(MODEL, file);
  assert_int_equal(fflush(file), 0);
  assert_null(
      lc_cpu_open_any(lc_arena_printf(&rig->arena, "/proc/self/fd/%d", fileno(file)), &rig->cpu));
  fclose(file);
  rig->demand = (struct lc_memory_demand){.core_cycles = 1, .micro_ops = 1, .threads = 1};
  return 0;
}

static int rig_destroy(void **state) {
  struct rig *rig = *state;
  lc_cpu_close(rig->cpu);
  lc_arena_deinit(&rig->arena);
  free(rig);
  return 0;
}

// One line in each iteration.
static void add(struct rig *rig, enum lc_reuse_kind kind, enum lc_access_order order,
                double distance, uint64_t stream) {
  LC_PUSH(&rig->arena, &rig->demand.reuses,
          {.kind = kind, .order = order, .count = 1, .distance = distance, .stream = stream});
}

static struct lc_memory_cost cost_of(const struct rig *rig) {
  return lc_memory_cost_of(rig->cpu, &rig->demand);
}

static double total_of(const struct rig *rig) {
  return rig->demand.core_cycles + cost_of(rig).cycles;
}

static void the_distance_chooses_the_level(void **state) {
  struct rig *rig = *state;
  const double distances[] = {24 * KIB, 200 * KIB, 4 * MIB, 100 * MIB}, cycles[] = {1, 2, 3, 12};
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 0, 0);
  for (enum lc_level level = LC_LEVEL_L1; level < LC_LEVEL_COUNT; level++) {
    rig->demand.reuses.items->distance = distances[level];
    assert_int_equal(cost_of(rig).level, level);
    assert_near(total_of(rig), cycles[level]);
  }
  rig->demand.reuses.items->distance = 16 * MIB;
  assert_near(cost_of(rig).bytes[LC_LEVEL_L3], 64);
  assert_near(cost_of(rig).bytes[LC_LEVEL_MEMORY], 32);
}

static void more_streams_draw_more_and_unrolled_copies_do_not(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 100 * MIB, 0);
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 100 * MIB, 0);
  assert_near(total_of(rig), 2 * 12);
  LC_LAST(rig->demand.reuses).stream = 1;
  assert_near(total_of(rig), 2 * 8 + 4);
}

static void a_written_line_moves_twice(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 100 * MIB, 0);
  add(rig, LC_REUSE_WRITE_BACK, LC_ORDER_SEQUENTIAL, 100 * MIB, 0);
  assert_near(total_of(rig), 20);
  rig->demand.reuses.items->kind = LC_REUSE_STORE;
  assert_near(total_of(rig), 24);
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 100 * MIB, 1);
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 100 * MIB, 2);
  assert_near(total_of(rig), 3 * 8 + 6 + 4);
  assert_near(cost_of(rig).bytes[LC_LEVEL_MEMORY], 4 * 64);
  assert_near(cost_of(rig).peak_cycles, 3 * 8 + 6);
  assert_int_equal(cost_of(rig).bound, LC_MEMORY_BANDWIDTH);
}

static void times_overlap_or_add_up_as_the_model_says(void **state) {
  struct rig *rig = *state;
  struct lc_level_figures *levels = rig->cpu->hierarchy.levels;
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 100 * MIB, 0);
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 200 * KIB, 1);
  rig->demand.core_cycles = 12;
  rig->demand.access_cycles = 3;
  assert_near(total_of(rig), 12);
  for (enum lc_level level = LC_LEVEL_L2; level < LC_LEVEL_COUNT; level++)
    levels[level].exposed.arithmetic = 0.25;
  assert_near(total_of(rig), 15);
  rig->demand.core_cycles = 3;
  for (enum lc_level level = LC_LEVEL_L2; level < LC_LEVEL_COUNT; level++)
    levels[level].exposed.accesses = 1;
  assert_near(total_of(rig), 3 + 2 + 12);
}

static void random_misses_overlap_within_the_window(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_RANDOM, 100 * MIB, 0);
  assert_in_range(total_of(rig), 20, 20);
  rig->demand.micro_ops = 10; // The stalls take as long as the transfers.
  assert_near(total_of(rig), 1.6 * 20);
  rig->demand.micro_ops = 100;
  assert_in_range(total_of(rig), 400 / 2, 400 / 2 + 5);
  assert_int_equal(cost_of(rig).bound, LC_MEMORY_LATENCY);
  rig->demand.micro_ops = 1000;
  assert_near(total_of(rig), 400);
  rig->demand.reuses.items->kind = LC_REUSE_STORE; // which nothing waits for
  assert_near(total_of(rig), 20);
  add(rig, LC_REUSE_WRITE_BACK, LC_ORDER_RANDOM, 100 * MIB, 0);
  assert_near(total_of(rig), 20 + 6);
  rig->cpu->hierarchy.levels[LC_LEVEL_MEMORY].random_update_cycles = 32;
  assert_near(total_of(rig), 32);
}

static void work_that_waits_shortens_the_window(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_RANDOM, 100 * MIB, 0);
  rig->demand.micro_ops = 25;
  rig->demand.window_load = 0.1;
  assert_in_range(total_of(rig), 400 / 8, 400 / 8 + 10);
  rig->demand.window_load = 0.5;
  assert_in_range(total_of(rig), 400 / 2, 400 / 2 + 5);
}

// One line in 100 misses. Its window has 2 iterations of 50 cycles, and the others hide nothing.
static void rare_misses_add_to_the_work(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_RANDOM, 100 * MIB, 0);
  rig->demand.reuses.items->count = 0.01;
  rig->demand.micro_ops = 100;
  rig->demand.core_cycles = 50;
  assert_near(cost_of(rig).cycles,
              0.01 * (hypot(350, 100) + hypot(40, 100) + hypot(10, 100) - 300));
}

static void bunched_misses_share_their_windows(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_RANDOM, 100 * MIB, 0);
  rig->demand.reuses.items->count = 1 / 8.0;
  rig->demand.micro_ops = 50;
  rig->demand.core_cycles = 0;
  assert_near(total_of(rig), 400 / 8.0);
  rig->demand.reuses.items->bunch = (struct lc_bunch){100, 8};
  assert_in_range(total_of(rig), 400 / 8 / 4, 400 / 8 / 4 + 1);
  rig->demand.reuses.items->bunch.lines = 2;
  assert_in_range(total_of(rig), 400 / 8 / 2, 400 / 8 / 2 + 1);
}

static void gathers_wait_where_they_train_no_prefetcher(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 100 * MIB, 0);
  rig->demand.reuses.items->is_gathered = true;
  rig->demand.micro_ops = 1000;
  rig->demand.core_cycles = 100;
  assert_near(total_of(rig), 100);
  rig->cpu->hierarchy.gather_misses_per_page = 4;
  assert_in_range(cost_of(rig).cycles, 350 / 16, 400 / 16);
  rig->demand.reuses.items->order = LC_ORDER_STRIDED;
  assert_in_range(cost_of(rig).cycles, 350, 400);
}

static void lines_from_nearer_levels_hold_up_a_stream(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 100 * MIB, 0);
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, MIB / 8.0, 1);
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, MIB / 8.0, 2);
  assert_near(total_of(rig), 12);
  rig->cpu->hierarchy.levels[LC_LEVEL_MEMORY].nearer_line_cycles = 3;
  assert_near(total_of(rig), 12 + 2 * 3);
  rig->demand.reuses.items->count = 0;
  assert_near(total_of(rig), 2 * 2);
}

static void random_misses_hold_up_a_stream_of_loads(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 100 * MIB, 0);
  add(rig, LC_REUSE_STORE, LC_ORDER_RANDOM, 128 * KIB, 1);
  struct lc_reuse *stream = &rig->demand.reuses.items[0], *misses = &stream[1];
  misses->count = 4;
  assert_near(total_of(rig), 12);
  rig->cpu->hierarchy.levels[LC_LEVEL_MEMORY].nearer_line_cycles = 3;
  assert_near(total_of(rig), 12 + 4 * 3);
  rig->cpu->hierarchy.levels[LC_LEVEL_MEMORY].nearer_random_cycles = 5;
  assert_near(total_of(rig), 12 + 4 * 5);
  misses->count = 20;
  assert_near(total_of(rig), 12 + 8 * 5 + 12 * 2);
  misses->distance = 4 * MIB;
  assert_near(total_of(rig), 12 + 8 * (5 + 3 - 2) + 12 * 2);
  stream->count = 1 / 16.0; // Misses that take longer hide the stream.
  assert_near(total_of(rig), (20 + 1 / 16.0) * 3);
  stream->count = 1;
  stream->kind = LC_REUSE_STORE;
  misses->count = 4;
  assert_near(total_of(rig), 12 + 4 * 2);
}

static void page_walks_overlap_with_transfers(void **state) {
  struct rig *rig = *state;
  LC_LAST(rig->cpu->hierarchy.tlb) = (struct lc_tlb_cost){.bytes = 16 << 20, .cycles = 15};
  add(rig, LC_REUSE_STORE, LC_ORDER_RANDOM, 100 * MIB, 0);
  add(rig, LC_REUSE_PAGE, LC_ORDER_RANDOM, 100 * MIB, 0);
  assert_near(total_of(rig), hypot(20, 15));
}

static void loads_that_follow_a_stream_in_l1_hold_it_up(void **state) {
  struct rig *rig = *state;
  rig->cpu->hierarchy.levels[LC_LEVEL_MEMORY].held_line_cycles = 1;
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 100 * MIB, 0);
  rig->demand.lines_loaded = 1;
  assert_near(total_of(rig), 12);
  rig->demand.lines_loaded = 5;
  assert_near(total_of(rig), 12 + 4);
  rig->demand.reuses.items->distance = MIB / 8.0;
  assert_near(total_of(rig), 2);
}

static void a_stride_is_prefetched_only_within_a_page(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_STRIDED, 100 * MIB, 0);
  rig->demand.reuses.items->stride = 128;
  assert_near(total_of(rig), 16.2);
  assert_near(lc_mean_delay(rig->cpu, &rig->demand.reuses, 1), 400 / 32.0);
  rig->demand.reuses.items->stride = 8192;
  assert_near(lc_mean_delay(rig->cpu, &rig->demand.reuses, 1), 400);
}

static void a_chain_waits_for_each_line_and_page(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_RANDOM, 100 * MIB, 0);
  add(rig, LC_REUSE_PAGE, LC_ORDER_RANDOM, 100 * MIB, 0);
  rig->demand.core_cycles = 4;
  rig->demand.chain_cycles = 4 + lc_mean_delay(rig->cpu, &rig->demand.reuses, 1);
  assert_near(total_of(rig), 504);
  assert_near(cost_of(rig).tlb_cycles, 100);
  assert_int_equal(cost_of(rig).bound, LC_MEMORY_CHAIN);
  assert_int_equal(cost_of(rig).level, LC_LEVEL_MEMORY);
}

static void page_walks_grow_with_the_pages_in_use(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_PAGE, LC_ORDER_RANDOM, 2 * MIB, 0);
  assert_near(total_of(rig), 1);
  rig->demand.reuses.items->distance = 8 * MIB;
  assert_near(total_of(rig), 20);
  rig->demand.reuses.items->distance = 1024 * MIB;
  assert_near(total_of(rig), 40);
  assert_int_equal(cost_of(rig).bound, LC_MEMORY_TLB);

  LC_LAST(rig->cpu->hierarchy.tlb).latency = 0;
  assert_near(total_of(rig), 40);

  // As in a column walk, most lines come from L2.
  add(rig, LC_REUSE_LOAD, LC_ORDER_RANDOM, 200 * KIB, 0);
  add(rig, LC_REUSE_LOAD, LC_ORDER_RANDOM, 1024 * MIB, 0);
  LC_LAST(rig->demand.reuses).count = 1 / 16.0;
  assert_int_equal(cost_of(rig).level, LC_LEVEL_MEMORY);
}

static void threads_share_capacity_and_bandwidth(void **state) {
  struct rig *rig = *state;
  add(rig, LC_REUSE_LOAD, LC_ORDER_SEQUENTIAL, 8 * MIB, 0);
  rig->demand.threads = 2; // each has an L3 to itself
  assert_near(total_of(rig), 3);
  rig->demand.threads = 8;
  assert_near(total_of(rig), 8 * 4);
  assert_int_equal(cost_of(rig).bound, LC_MEMORY_SHARED_BANDWIDTH);
}

static void without_l3_memory_follows_l2(void **state) {
  struct rig *rig = *state;
  rig->cpu->hierarchy.levels[LC_LEVEL_L3] = (struct lc_level_figures){0};
  add(rig, LC_REUSE_LOAD, LC_ORDER_RANDOM, 4 * MIB, 0);
  assert_near(lc_mean_delay(rig->cpu, &rig->demand.reuses, 1), 400);
  assert_int_equal(cost_of(rig).level, LC_LEVEL_MEMORY);
}

static void without_a_hierarchy_the_cost_is_unknown(void **state) {
  struct rig *rig = *state;
  lc_cpu_close(rig->cpu);
  assert_null(lc_cpu_open_any("x86-64-v3", &rig->cpu));
  assert_true(isnan(cost_of(rig).cycles));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, rig_create, rig_destroy)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_distance_chooses_the_level),
      TEST(more_streams_draw_more_and_unrolled_copies_do_not),
      TEST(a_written_line_moves_twice),
      TEST(times_overlap_or_add_up_as_the_model_says),
      TEST(random_misses_overlap_within_the_window),
      TEST(work_that_waits_shortens_the_window),
      TEST(rare_misses_add_to_the_work),
      TEST(bunched_misses_share_their_windows),
      TEST(gathers_wait_where_they_train_no_prefetcher),
      TEST(lines_from_nearer_levels_hold_up_a_stream),
      TEST(random_misses_hold_up_a_stream_of_loads),
      TEST(page_walks_overlap_with_transfers),
      TEST(loads_that_follow_a_stream_in_l1_hold_it_up),
      TEST(a_stride_is_prefetched_only_within_a_page),
      TEST(a_chain_waits_for_each_line_and_page),
      TEST(page_walks_grow_with_the_pages_in_use),
      TEST(threads_share_capacity_and_bandwidth),
      TEST(without_l3_memory_follows_l2),
      TEST(without_a_hierarchy_the_cost_is_unknown),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
