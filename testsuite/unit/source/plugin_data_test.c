#include "unit.h"

#include "source/plugin_data.h"
#include "source/plugin_data_rows.h"

#include <string.h>

static struct lc_plugin_data sample(struct lc_arena *arena) {
  struct lc_plugin_data data = {.unit = {.path = "/src/a.c", .cpu = "znver3"}, .producer_hash = 7};
  for (uint32_t line = 10; line < 12; line++) {
    struct lc_position at = {"/src/a.c", line, 3};
    struct lc_source_loop loop = {
        .at = at, .start = at, .body = at, .end = {at.file, 20, 1}, .step = {true, INT64_MIN}};
    LC_PUSH(arena, &loop.accesses,
            {.at = at, .array = "a", .stride = LC_SOURCE_STRIDE_CONSTANT, .stride_bytes = -8});
    LC_PUSH(arena, &loop.pragmas, {"#pragma unroll 4", line - 1});
    LC_PUSH(arena, &loop.decisions,
            {LC_DECISION_UNROLLED, "loop-unroll", "PartialUnrolled", "unrolled", at, .count = 4});
    LC_PUSH(arena, &data.unit.loops, loop);
  }
  data.unit.loops.items[1].parent = &data.unit.loops.items[0];
  return data;
}

static void assert_is_sample(const struct lc_plugin_data *data) {
  assert_string_equal(data->unit.path, "/src/a.c");
  assert_string_equal(data->unit.cpu, "znver3");
  assert_null(data->unit.compiler);
  assert_int_equal(data->producer_hash, 7);
  assert_int_equal(data->unit.loops.count, 2);
  const struct lc_source_loop *inner = &data->unit.loops.items[1];
  assert_ptr_equal(inner->parent, inner - 1);
  assert_int_equal(inner->end.line, 20);
  assert_true(inner->step.known && inner->step.value == INT64_MIN && !inner->first.known);
  assert_int_equal(inner->accesses.items[0].stride_bytes, -8);
  assert_int_equal(inner->pragmas.items[0].line, 10);
  assert_int_equal(inner->decisions.items[0].count, 4);
  assert_string_equal(inner->decisions.items[0].name, "PartialUnrolled");
}

static size_t count_samples(const uint8_t *section, size_t size) {
  LC_SCRATCH(arena);
  struct lc_plugin_data_frames frames = lc_plugin_data_frames(section, size, &arena);
  size_t count = 0;
  LC_EACH (frame, frames) {
    struct lc_plugin_data data;
    if (lc_plugin_data_read(frame, &arena, &data)) {
      assert_is_sample(&data);
      count++;
    }
  }
  return count;
}

static void the_first_release_stays_readable(void **state) {
  (void)state;
  static const uint8_t frame[] = {
      76,  67,  82,  1,   203, 65,  232, 105, 213, 0,   0,   0,   119, 0,   0,   0,   192, 137,
      130, 255, 120, 249, 19,  87,  129, 23,  99,  228, 208, 47,  46,  74,  214, 79,  212, 75,
      102, 100, 171, 202, 3,   150, 17,  198, 76,  44,  140, 12,  76,  236, 44,  242, 140, 34,
      204, 12,  64,  40,  194, 200, 0,   5,   140, 255, 97,  0,   36,  196, 200, 152, 200, 198,
      201, 200, 192, 204, 12,  98,  243, 51,  10,  192, 146, 30,  36,  32,  20,  76,  216, 129,
      230, 48,  114, 35,  5,   61,  35,  63,  90,  144, 49,  114, 192, 2,   141, 131, 143, 153,
      149, 141, 29,  108, 9,   11,  3,   208, 76,  160, 229, 76,  96,  203, 133, 24,  25,  177,
      90,  142, 100, 51,  200, 30,  116, 253, 0,   119, 131, 44,  184};
  assert_int_equal(count_samples(frame, sizeof frame), 1);
}

static void damage_costs_one_frame_at_most(void **state) {
  (void)state;
  enum { PADDING = 5 };
  LC_SCRATCH(arena);
  struct lc_plugin_data data = sample(&arena);
  struct lc_buffer frame = lc_plugin_data_write(&data, &arena);
  size_t size = 2 * frame.count + PADDING;
  uint8_t *section = LC_NEW(&arena, uint8_t, size);
  memcpy(section, frame.items, frame.count);
  memcpy(section + frame.count + PADDING, frame.items, frame.count);
  assert_int_equal(count_samples(section, size), 2);
  assert_false(lc_plugin_data_frames(section, size, &arena).some_damaged);
  for (size_t i = 0; i < frame.count; i++) {
    section[i] ^= 0xff;
    assert_int_equal(count_samples(section, size), 1);
    section[i] ^= 0xff;
    assert_int_equal(count_samples(section, i), 0);
  }
}

static void a_newer_frame_is_named_as_such(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  static const uint8_t frame[] = {76, 67, 82, 2, 0, 0, 0,  0,   0,  0,
                                  0,  0,  0,  0, 0, 0, 24, 197, 88, 24};
  struct lc_plugin_data_frames frames = lc_plugin_data_frames(frame, sizeof frame, &arena);
  assert_true(frames.some_newer && !frames.some_damaged && !frames.count);
}

static void unknown_rows_are_skipped(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_plugin_data data = sample(&arena), copy;
  struct lc_buffer rows = lc_rows_write(&data, &arena);
  static const uint8_t row[] = {99, 2, 1, 1};
  for (size_t i = 0; i < sizeof row; i++)
    LC_PUSH(&arena, &rows, row[i]);
  assert_true(lc_rows_read(rows, &arena, &copy));
  assert_is_sample(&copy);
}

// The checksums stop accidents, but a reader must also survive rows that pass them.
static void altered_rows_are_refused_or_sound(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_plugin_data data = sample(&arena), copy;
  struct lc_buffer rows = lc_rows_write(&data, &arena);
  LC_EACH (byte, rows) {
    uint8_t original = *byte;
    for (unsigned value = 0; value < 256; value += 3) {
      LC_SCRATCH(scratch);
      *byte = value;
      if (lc_rows_read(rows, &scratch, &copy))
        LC_EACH (loop, copy.unit.loops)
          assert_true(loop->at.file && (!loop->parent || loop->parent < loop));
    }
    *byte = original;
  }
}

static void a_position_finds_its_innermost_loop(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_source_unit unit = sample(&arena).unit;
  unit.loops.items[1].end.line = 15;
  lc_source_unit_arrange(&unit, NULL, &arena);
  const struct lc_source_loop *outer = unit.loops.items, *inner = outer + 1;
  assert_null(lc_source_unit_loop_at(&unit, (struct lc_position){"/src/a.c", 10, 2}));
  assert_ptr_equal(lc_source_unit_loop_at(&unit, (struct lc_position){"/src/a.c", 11, 2}), outer);
  assert_ptr_equal(lc_source_unit_loop_at(&unit, (struct lc_position){"/src/a.c", 11, 0}), inner);
  assert_ptr_equal(lc_source_unit_loop_at(&unit, (struct lc_position){"/src/a.c", 16, 1}), outer);
  assert_null(lc_source_unit_loop_at(&unit, (struct lc_position){"/src/b.c", 12, 1}));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_first_release_stays_readable),
                                     cmocka_unit_test(damage_costs_one_frame_at_most),
                                     cmocka_unit_test(a_newer_frame_is_named_as_such),
                                     cmocka_unit_test(unknown_rows_are_skipped),
                                     cmocka_unit_test(altered_rows_are_refused_or_sound),
                                     cmocka_unit_test(a_position_finds_its_innermost_loop)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
