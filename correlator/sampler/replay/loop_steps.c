// Finds induction variables by watching values, where LLVM's ScalarEvolution reads code. A
// register, a stack slot or the gap of a comparison that moves by the same step twice in a row is
// taken to go on so, unless it was loaded from a moving address.
//
// Say the gap of the exit test reads -3996, -3992 and -3988 in three iterations. Its step is 4, so
// 3988 / 4 = 997 iterations are left. To skip 996 of them, a pointer with the step 8 gets 7968
// added. A sum of loaded values has no step, and is marked as lost.
#include "sampler/replay/loop_steps.h"

#include "base/assert.h"

// Three values show two steps.
enum { VALUES_TO_TRUST = 3 };
static const int64_t max_iterations = INT64_C(1) << 39;

void lc_loop_steps_reset(struct lc_loop_steps *steps) {
  steps->arrivals = 0;
  steps->fresh_stamp = LC_STAMP_LOST;
  steps->has_open_exit = steps->vectors.has_arrived = false;
  steps->test_count = steps->value_count = 0;
}

// `apart` counts the iterations since it was last seen.
static void see(struct lc_progression *progression, uint64_t value, unsigned width,
                uint32_t apart) {
  LC_ASSERT(apart > 0);
  int64_t change = lc_sign_extend(value - progression->last, width), step = change / apart;
  progression->is_irregular |= progression->seen && change % apart;
  progression->is_irregular |= progression->seen >= 2 && step != progression->step;
  progression->step = progression->seen++ ? step : 0;
  progression->last = value;
}

static struct lc_memory_cell read_value(const struct lc_emulator *emulator, size_t at) {
  if (at < emulator->register_count)
    return emulator->registers[at];
  struct lc_stack_slot slot = emulator->slots->items[at - emulator->register_count];
  return lc_memory_load(emulator->memory, slot.address, slot.size);
}

static bool is_known(struct lc_memory_cell cell) {
  return cell.known_bits && cell.known_bits >= cell.width;
}

// At the first arrival, registers still hold whatever came before the loop.
void lc_loop_steps_see_header(struct lc_loop_steps *steps, const struct lc_emulator *emulator) {
  if (++steps->arrivals == 1)
    return;
  if (steps->arrivals == 2)
    steps->fresh_stamp = emulator->steps;
  lc_vector_steps_see(&steps->vectors, &emulator->vectors, steps->fresh_stamp);
  for (size_t at = 0; at < emulator->register_count + emulator->slots->count; at++) {
    struct lc_progression *value = &steps->values[at];
    if (at == steps->value_count)
      steps->values[steps->value_count++] = (struct lc_progression){0};
    struct lc_memory_cell cell = read_value(emulator, at);
    see(value, cell.bits, cell.width ? cell.width : 64, 1);
    value->is_irregular |= !is_known(cell) || (value->step && cell.stamp > steps->fresh_stamp);
  }
}

void lc_loop_steps_see_exit(struct lc_loop_steps *steps, const struct lc_op *branch,
                            struct lc_flags flags) {
  if (!steps->arrivals)
    return;
  struct lc_exit_test *test = steps->tests;
  while (test < steps->tests + steps->test_count && test->branch != branch)
    test++;
  bool is_by_data = !flags.has_gap || flags.stamp > steps->fresh_stamp;
  if (test == steps->tests + steps->test_count) {
    if (is_by_data || steps->test_count == LC_MAX_EXIT_TESTS) {
      steps->has_open_exit = true;
      return;
    }
    steps->tests[steps->test_count++] =
        (struct lc_exit_test){.branch = branch, .arrival = steps->arrivals - 1};
  }
  // Where each path has its own copy of the test, some iterations do not pass this one.
  uint32_t apart = steps->arrivals - test->arrival;
  see(&test->gap, (uint64_t)flags.gap, 64, LC_MAX(apart, 1));
  test->gap.is_irregular |= is_by_data || !apart;
  test->arrival = steps->arrivals;
  if (test->gap.is_irregular) {
    // Dropping the test makes room for the counted exit of an unrolled search.
    *test = steps->tests[--steps->test_count];
    steps->has_open_exit = true;
  }
}

uint64_t lc_loop_steps_iterations_left(const struct lc_loop_steps *steps) {
  int64_t least = max_iterations;
  for (size_t at = 0; at < steps->test_count; at++) {
    const struct lc_progression *gap = &steps->tests[at].gap;
    if (gap->seen < VALUES_TO_TRUST || !gap->step || gap->last == (uint64_t)INT64_MIN)
      continue;
    int64_t left =
        -(int64_t)gap->last / gap->step - (steps->arrivals - 1 - steps->tests[at].arrival);
    if (left >= 0)
      least = LC_MIN(least, LC_MAX(left, 1));
  }
  return least < max_iterations ? (uint64_t)least : 0;
}

bool lc_loop_steps_skip(const struct lc_loop_steps *steps, struct lc_emulator *emulator,
                        uint64_t iterations) {
  bool is_in_time = true;
  lc_vector_steps_skip(&steps->vectors, &emulator->vectors, steps->fresh_stamp, iterations);
  for (size_t at = 0; at < steps->value_count; at++) {
    const struct lc_progression *value = &steps->values[at];
    struct lc_memory_cell cell = read_value(emulator, at);
    bool is_regular = !value->is_irregular && value->seen >= (value->step ? VALUES_TO_TRUST : 2);
    // A value that was seen at one arrival alone, as in a loop of two iterations, may have stayed.
    bool has_stayed = value->seen == 1 && !value->is_irregular && value->last == cell.bits;
    if (!is_known(cell) || has_stayed || (is_regular && !value->step))
      continue;
    uint64_t moved = ~(~UINT64_C(1) << (cell.width - 1));
    cell.bits = (cell.bits & ~moved) | ((cell.bits + iterations * (uint64_t)value->step) & moved);
    if (!is_regular)
      cell = (struct lc_memory_cell){.stamp = LC_STAMP_LOST};
    if (at < emulator->register_count) {
      emulator->registers[at] = cell;
      continue;
    }
    struct lc_stack_slot slot = emulator->slots->items[at - emulator->register_count];
    lc_memory_store(emulator->memory, slot.address, slot.size, cell);
    is_in_time &= !is_regular || lc_range_holds(emulator->memory->sampled, slot.address);
  }
  return is_in_time;
}
