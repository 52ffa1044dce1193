#include "sampler/replay/loop_steps.h"

// Three values show two steps.
enum { SIGHTS_TO_TRUST = 3 };
static const int64_t max_iterations = INT64_C(1) << 39;

void lc_loop_steps_reset(struct lc_loop_steps *stride) {
  stride->arrivals = 0;
  stride->fresh_stamp = LC_STAMP_LOST;
  stride->has_open_exit = false;
  stride->test_count = stride->value_count = 0;
}

// `apart` counts the iterations since it was last seen.
static void see(struct lc_progression *progression, uint64_t value, unsigned width,
                uint32_t apart) {
  int64_t change = lc_sign_extend(value - progression->last, width), step = change / apart;
  progression->is_irregular |= progression->seen && change % apart;
  progression->is_irregular |= progression->seen >= 2 && step != progression->step;
  progression->step = progression->seen++ ? step : 0;
  progression->last = value;
}

static struct lc_cell read_value(const struct lc_emulator *emulator, size_t at) {
  if (at < LC_GENERAL_REGISTERS)
    return emulator->registers[at];
  at -= LC_GENERAL_REGISTERS;
  return lc_memory_load(emulator->memory, emulator->slots->items[at].address,
                        emulator->slots->items[at].size);
}

static bool is_known(struct lc_cell cell) {
  return cell.known_bits && cell.known_bits >= cell.width;
}

// At the first arrival, registers still hold whatever came before the loop.
void lc_loop_steps_see_header(struct lc_loop_steps *stride, const struct lc_emulator *emulator) {
  if (++stride->arrivals == 1)
    return;
  if (stride->arrivals == 2)
    stride->fresh_stamp = emulator->steps;
  for (size_t at = 0; at < LC_GENERAL_REGISTERS + emulator->slots->count; at++) {
    struct lc_progression *value = &stride->values[at];
    if (at == stride->value_count)
      stride->values[stride->value_count++] = (struct lc_progression){0};
    struct lc_cell cell = read_value(emulator, at);
    see(value, cell.bits, cell.width ? cell.width : 64, 1);
    value->is_irregular |= !is_known(cell) || (value->step && cell.stamp > stride->fresh_stamp);
  }
}

void lc_loop_steps_see_exit(struct lc_loop_steps *stride, const struct lc_op *branch,
                            struct lc_flags flags) {
  if (!stride->arrivals)
    return;
  struct lc_exit_test *test = stride->tests;
  while (test < stride->tests + stride->test_count && test->branch != branch)
    test++;
  bool is_by_data = !flags.has_gap || flags.stamp > stride->fresh_stamp;
  if (test == stride->tests + stride->test_count) {
    if (is_by_data || stride->test_count == LC_MAX_EXIT_TESTS) {
      stride->has_open_exit = true;
      return;
    }
    stride->tests[stride->test_count++] =
        (struct lc_exit_test){.branch = branch, .arrival = stride->arrivals - 1};
  }
  // Where each path has its own copy of the test, some iterations do not pass this one.
  uint32_t apart = stride->arrivals - test->arrival;
  see(&test->gap, (uint64_t)flags.gap, 64, LC_MAX(apart, 1));
  test->gap.is_irregular |= is_by_data || !apart;
  test->arrival = stride->arrivals;
  if (test->gap.is_irregular) {
    // It makes room for the counted exit of an unrolled search.
    *test = stride->tests[--stride->test_count];
    stride->has_open_exit = true;
  }
}

uint64_t lc_loop_steps_iterations_left(const struct lc_loop_steps *stride) {
  int64_t least = max_iterations;
  for (size_t at = 0; at < stride->test_count; at++) {
    const struct lc_progression *gap = &stride->tests[at].gap;
    if (gap->seen < SIGHTS_TO_TRUST || !gap->step || gap->last == (uint64_t)INT64_MIN)
      continue;
    int64_t left =
        -(int64_t)gap->last / gap->step - (stride->arrivals - 1 - stride->tests[at].arrival);
    if (left >= 0)
      least = LC_MIN(least, LC_MAX(left, 1));
  }
  return least < max_iterations ? (uint64_t)least : 0;
}

bool lc_loop_steps_skip(const struct lc_loop_steps *stride, struct lc_emulator *emulator,
                        uint64_t iterations) {
  bool is_in_time = true;
  for (size_t at = 0; at < stride->value_count; at++) {
    const struct lc_progression *value = &stride->values[at];
    struct lc_cell cell = read_value(emulator, at);
    bool is_regular = !value->is_irregular && value->seen >= (value->step ? SIGHTS_TO_TRUST : 2);
    if (!is_known(cell) || (is_regular && !value->step))
      continue;
    uint64_t moved = ~(~UINT64_C(1) << (cell.width - 1));
    cell.bits = (cell.bits & ~moved) | ((cell.bits + iterations * (uint64_t)value->step) & moved);
    if (!is_regular)
      cell = (struct lc_cell){.stamp = LC_STAMP_LOST};
    if (at < LC_GENERAL_REGISTERS) {
      emulator->registers[at] = cell;
      continue;
    }
    uint64_t address = emulator->slots->items[at - LC_GENERAL_REGISTERS].address;
    lc_memory_store(emulator->memory, address,
                    emulator->slots->items[at - LC_GENERAL_REGISTERS].size, cell);
    is_in_time &= !is_regular || lc_memory_was_sampled(emulator->memory, address);
  }
  return is_in_time;
}
