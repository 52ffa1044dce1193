// Seeded random records come back from a frame as they went in.
#include "unit.h"

#include "base/text.h"
#include "source/plugin_data.h"

enum { RECORDS = 300, MAX_LOOPS = 12, MAX_PARTS = 4 };

struct dice {
  unsigned short seed[3];
  struct lc_arena *arena;
};

static uint32_t below(struct dice *dice, uint32_t limit) {
  return (uint32_t)nrand48(dice->seed) % limit;
}

// Of any length in bits, so that every size of a variable-length number occurs.
static int64_t any_number(struct dice *dice) {
  uint64_t bits = (uint64_t)jrand48(dice->seed) << 32 | (uint32_t)jrand48(dice->seed);
  return (int64_t)bits >> below(dice, 64);
}

static const char *any_text(struct dice *dice) {
  size_t length = below(dice, 2) ? below(dice, 3) : below(dice, 300);
  char *text = LC_NEW(dice->arena, char, length + 1);
  while (length--)
    text[length] = (char)(1 + below(dice, 255));
  return text;
}

static struct lc_constant any_constant(struct dice *dice) {
  return below(dice, 2) ? (struct lc_constant){true, any_number(dice)} : (struct lc_constant){0};
}

static struct lc_source_loop any_loop(struct dice *dice, uint32_t line) {
  struct lc_position at = {"/src/a.c", line, 1 + below(dice, 500)};
  struct lc_source_loop loop = {.at = at, .start = at, .body = at, .end = at};
  loop.text = below(dice, 2) ? any_text(dice) : NULL;
  loop.has_early_exit = below(dice, 2);
  loop.step = any_constant(dice);
  loop.trip_count = any_constant(dice);
  for (uint32_t left = below(dice, MAX_PARTS); left; left--) {
    struct lc_position near = {any_text(dice), (uint32_t)any_number(dice), below(dice, 100)};
    LC_PUSH(dice->arena, &loop.accesses,
            {.at = near, .stride = LC_SOURCE_STRIDE_CONSTANT, .stride_bytes = any_number(dice)});
    LC_PUSH(dice->arena, &loop.pragmas, {any_text(dice), line - 1});
    LC_PUSH(dice->arena, &loop.decisions,
            {below(dice, LC_DECISION_INLINER + 1), any_text(dice), any_text(dice), any_text(dice),
             near, .count = (uint32_t)any_number(dice)});
  }
  return loop;
}

static void assert_same_loop(const struct lc_source_loop *a, const struct lc_source_loop *b) {
  assert_true(lc_position_equal(a->at, b->at) && lc_text_equal(a->text, b->text));
  assert_true(a->has_early_exit == b->has_early_exit && lc_source_loop_agrees(a, b));
  assert_int_equal(a->pragmas.count, b->pragmas.count);
  assert_int_equal(a->decisions.count, b->decisions.count);
  for (size_t at = 0; at < a->pragmas.count; at++) {
    const struct lc_decision *said = &a->decisions.items[at], *heard = &b->decisions.items[at];
    assert_string_equal(a->pragmas.items[at].text, b->pragmas.items[at].text);
    assert_string_equal(said->message, heard->message);
    assert_true(said->kind == heard->kind && said->count == heard->count);
    assert_true(lc_position_equal(said->at, heard->at));
    assert_true(a->accesses.items[at].stride_bytes == b->accesses.items[at].stride_bytes);
  }
}

static void random_records_come_back_whole(void **state) {
  (void)state;
  struct dice dice = {.seed = {7, 8, 9}};
  for (int round = 0; round < RECORDS; round++) {
    LC_SCRATCH(arena);
    dice.arena = &arena;
    struct lc_plugin_data record = {.unit.path = any_text(&dice)}, copy;
    for (uint32_t left = below(&dice, MAX_LOOPS), line = 1; left; left--) {
      line += 1 + below(&dice, 1U << below(&dice, 24));
      LC_PUSH(&arena, &record.unit.loops, any_loop(&dice, line));
    }
    struct lc_buffer bytes = lc_plugin_data_write(&record, &arena);
    struct lc_plugin_data_frames frames = lc_plugin_data_frames(bytes.items, bytes.count, &arena);
    assert_int_equal(frames.count, 1);
    assert_true(lc_plugin_data_read(frames.items, &arena, &copy));
    assert_string_equal(copy.unit.path, record.unit.path);
    assert_int_equal(copy.unit.loops.count, record.unit.loops.count);
    for (size_t at = 0; at < record.unit.loops.count; at++)
      assert_same_loop(&record.unit.loops.items[at], &copy.unit.loops.items[at]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_records_come_back_whole)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
