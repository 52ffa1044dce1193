// Learns from a few iterations of a loop how its registers and exit tests move, and then skips the
// rest. That makes a billion iterations as cheap to count as ten.
#pragma once

#include "sampler/replay/emulator.h"

enum { LC_MAX_EXIT_TESTS = 8 };

// A number that is seen once per iteration.
struct lc_progression {
  uint64_t last;
  int64_t step;
  uint32_t seen;
  bool is_irregular; // its steps differ, or it changes with the data
};

// Starts with lc_loop_steps_reset.
struct lc_loop_steps {
  uint32_t arrivals;    // at the header
  uint32_t fresh_stamp; // a value with a later stamp comes from data that the loop walks over
  bool has_open_exit;   // some exit is not counted: its test does not move by a constant step
  size_t test_count, value_count;
  struct lc_exit_test {
    const struct lc_op *branch;
    uint32_t arrival;
    struct lc_progression gap;
  } tests[LC_MAX_EXIT_TESTS];
  struct lc_progression values[LC_GENERAL_REGISTERS + LC_MAX_SLOTS];
  struct lc_vector_steps vectors;
};

void lc_loop_steps_reset(struct lc_loop_steps *steps);
void lc_loop_steps_see_header(struct lc_loop_steps *steps, const struct lc_emulator *emulator);
void lc_loop_steps_see_exit(struct lc_loop_steps *steps, const struct lc_op *branch,
                            struct lc_flags flags);

// At the header: the iterations until the first counted exit, give or take one; 0 if unknown.
uint64_t lc_loop_steps_iterations_left(const struct lc_loop_steps *steps);
// Moves what is regular on by so many iterations, and loses what is not. Returns false if it moved
// a variable that was read too late to belong to the sample.
bool lc_loop_steps_skip(const struct lc_loop_steps *steps, struct lc_emulator *emulator,
                        uint64_t iterations);
