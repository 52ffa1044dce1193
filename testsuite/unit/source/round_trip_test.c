// Seeded random units come back from a frame as they went in.
#include "unit.h"

#include "base/text.h"
#include "source/plugin_data.h"

enum { ROUNDS = 300, MAX_LOOPS = 12, MAX_PARTS = 4 };

struct generator {
  unsigned short seed[3];
  struct lc_arena *arena;
};

static uint32_t below(struct generator *generator, uint32_t limit) {
  return (uint32_t)nrand48(generator->seed) % limit;
}

// Of any length in bits, so that every size of a variable-length number occurs.
static int64_t any_number(struct generator *generator) {
  uint64_t bits = (uint64_t)jrand48(generator->seed) << 32 | (uint32_t)jrand48(generator->seed);
  return (int64_t)bits >> below(generator, 64);
}

static const char *any_text(struct generator *generator) {
  size_t length = below(generator, 2) ? below(generator, 3) : below(generator, 300);
  char *text = LC_NEW(generator->arena, char, length + 1);
  while (length--)
    text[length] = (char)(1 + below(generator, 255));
  return text;
}

static struct lc_constant any_constant(struct generator *generator) {
  return below(generator, 2) ? (struct lc_constant){true, any_number(generator)}
                             : (struct lc_constant){0};
}

static struct lc_source_loop any_loop(struct generator *generator, uint32_t line) {
  struct lc_position at = {"/src/a.c", line, 1 + below(generator, 500)};
  struct lc_source_loop loop = {.at = at, .start = at, .body = at, .end = at};
  loop.text = below(generator, 2) ? any_text(generator) : NULL;
  loop.has_early_exit = below(generator, 2);
  loop.step = any_constant(generator);
  loop.trip_count = any_constant(generator);
  for (uint32_t left = below(generator, MAX_PARTS); left; left--) {
    struct lc_position near = {any_text(generator), (uint32_t)any_number(generator),
                               below(generator, 100)};
    LC_PUSH(
        generator->arena, &loop.accesses,
        {.at = near, .stride = LC_SOURCE_STRIDE_CONSTANT, .stride_bytes = any_number(generator)});
    LC_PUSH(generator->arena, &loop.pragmas, {any_text(generator), line - 1});
    LC_PUSH(generator->arena, &loop.decisions,
            {below(generator, LC_DECISION_INLINER + 1), any_text(generator), any_text(generator),
             any_text(generator), near, .count = (uint32_t)any_number(generator)});
  }
  return loop;
}

static void assert_same_loop(const struct lc_source_loop *a, const struct lc_source_loop *b) {
  assert_true(lc_position_equal(a->at, b->at) && lc_text_equal(a->text, b->text));
  assert_true(a->has_early_exit == b->has_early_exit && lc_source_loop_agrees(a, b));
  assert_int_equal(a->pragmas.count, b->pragmas.count);
  assert_int_equal(a->decisions.count, b->decisions.count);
  for (size_t at = 0; at < a->pragmas.count; at++) {
    const struct lc_decision *written = &a->decisions.items[at], *read = &b->decisions.items[at];
    assert_string_equal(a->pragmas.items[at].text, b->pragmas.items[at].text);
    assert_string_equal(written->message, read->message);
    assert_true(written->kind == read->kind && written->count == read->count);
    assert_true(lc_position_equal(written->at, read->at));
    assert_true(a->accesses.items[at].stride_bytes == b->accesses.items[at].stride_bytes);
  }
}

static void random_units_come_back_whole(void **state) {
  (void)state;
  struct generator generator = {.seed = {7, 8, 9}};
  for (int round = 0; round < ROUNDS; round++) {
    LC_SCRATCH(arena);
    generator.arena = &arena;
    struct lc_plugin_data data = {.unit.path = any_text(&generator)}, copy;
    for (uint32_t left = below(&generator, MAX_LOOPS), line = 1; left; left--) {
      line += 1 + below(&generator, 1U << below(&generator, 24));
      LC_PUSH(&arena, &data.unit.loops, any_loop(&generator, line));
    }
    struct lc_buffer bytes = lc_plugin_data_write(&data, &arena);
    struct lc_plugin_data_frames frames = lc_plugin_data_frames(bytes.items, bytes.count, &arena);
    assert_int_equal(frames.count, 1);
    assert_true(lc_plugin_data_read(frames.items, &arena, &copy));
    assert_string_equal(copy.unit.path, data.unit.path);
    assert_int_equal(copy.unit.loops.count, data.unit.loops.count);
    for (size_t at = 0; at < data.unit.loops.count; at++)
      assert_same_loop(&data.unit.loops.items[at], &copy.unit.loops.items[at]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_units_come_back_whole)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
