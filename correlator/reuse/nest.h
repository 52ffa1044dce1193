// How a nest of binary loops walks through memory, in numbers. A replay observes a nest, and
// inferred.c works one out from the code; the same reuse analysis then runs on either.
//
// `for (y < 100) for (x < 256) a[272 * y + x] = b[272 * y + x + 272]`, on doubles and not
// vectorized, has two loops of 100 and 256 iterations. Both accesses have the strides 8 and 2176.
#pragma once

#include "base/array.h"

#include <stdbool.h>

enum { LC_MAX_NEST_DEPTH = 6, LC_LINE_BYTES = 64, LC_SMALL_PAGE_BYTES = 4096 };

struct lc_nest_loop {
  uint64_t header;   // its address in the module
  uint32_t parent;   // an earlier loop of the nest; UINT32_MAX for the first, which is outermost
  double iterations; // binary ones per entry, in the mean
  double entries;    // per iteration of its parent
};

// The addresses of an access that has no stride in its own loop, such as a[index[i]], over a window
// of consecutive iterations. A line or page is new if no access of the nest had touched it earlier
// in the window.
struct lc_irregularity {
  double extent;       // the bytes among which the new lines fall; 0 if the access has a stride
  double lines, pages; // new ones per element accessed; the pages are small ones
  double sequential;   // the share of the new lines that lie next to one that is not new
  double streams;      // the separate runs of lines in the extent; 0 if that is not known
  double window;       // the iterations of its loop that had been seen before, in the mean
  uint64_t advance;    // bytes per iteration, if only its starts are irregular; the code tells
  bool is_chased; // each address comes from the last load; the port model tells, and no profile
};

// A load reads what a store of its own loop or of the one around it wrote in its latest run.
struct lc_dependence {
  uint64_t store;   // the instruction
  double share;     // of the store's runs that this load is the first to read; 0 if there is none
  double iteration; // if the store is outside the load's loop: the mean one that does so, from 0
};

struct lc_nest_access {
  uint64_t insn;  // its address in the module
  uint32_t loop;  // the innermost around it
  uint32_t bytes; // of one element if it is a gather or scatter
  bool loads, stores;
  double runs; // per iteration of that loop; a gather runs once for each lane
  // What it accesses while all loops around it are in their first iteration, which for the
  // outermost may be any one. If it is irregular, the lowest address of its extent.
  uint64_t first;
  // The mean bytes by which that moves per iteration of each loop around it, from its own outwards.
  int64_t strides[LC_MAX_NEST_DEPTH];
  struct lc_irregularity irregularity;
  // If it has a stride: the share of the entries to its loop that start where no prefetcher
  // expects.
  double erratic_starts;
  // For the lines that the nest touches first through it: the bytes that the thread has touched
  // since it last used them. NaN if that is not known.
  double working_set;
  struct lc_dependence dependence;
};

// Loops and accesses are in the order that they run within an iteration. Accesses to the function's
// own stack slots are left out, and so are prefetches.
struct lc_nest {
  LC_ARRAY(struct lc_nest_loop) loops;
  LC_ARRAY(struct lc_nest_access) accesses;
  double weight;  // of an observed one: in proportion to the time that such nests take
  double threads; // of an observed one: the threads or ranks of its host that run it at once
};

struct lc_nests {
  LC_ARRAY_FIELDS(struct lc_nest);
};

// 1 for the outermost loop.
unsigned lc_nest_depth(const struct lc_nest *nest, uint32_t loop);
// Whether `inner` is `outer` or lies within it. UINT32_MAX holds all loops.
bool lc_nest_holds(const struct lc_nest *nest, uint32_t outer, uint32_t inner);
// Of one loop, in one run of the whole nest.
double lc_nest_iterations(const struct lc_nest *nest, uint32_t loop);

static inline bool lc_nest_access_is_irregular(const struct lc_nest_access *access) {
  return access->irregularity.extent > 0;
}
