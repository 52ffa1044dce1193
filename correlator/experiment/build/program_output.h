// What a build prints, over all its runs. A line that changes from run to run, such as a timing,
// says nothing about the build, and is left out of comparisons.
#pragma once

#include "base/array.h"

#include <stdbool.h>

struct lc_printed_line {
  const char *text; // its start
  uint64_t hash;
  bool varies;
};

// All zeros before the first run.
struct lc_program_output {
  LC_ARRAY(struct lc_printed_line) lines; // of the first run; the last stands for any past a limit
  unsigned runs;
  bool length_varies;
};

struct lc_output_difference {
  size_t line;          // from 1; 0 if there is no difference
  const char *texts[2]; // NULL past the end
};

void lc_program_output_add(struct lc_program_output *output, const char *path,
                           struct lc_arena *arena);
// The first line that is steady in both and differs.
struct lc_output_difference lc_program_outputs_compare(const struct lc_program_output *first,
                                                       const struct lc_program_output *second);
