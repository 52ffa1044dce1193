// What lies beyond L1: the other caches, the memory and the TLB. docs/cpu-models.md has the keys.
#pragma once

#include "base/array.h"
#include "cpu/level.h"

#include <stdbool.h>

// Times are in cycles, for a line's whole way between this level and L1. A figure that the model
// file does not give is 0.
struct lc_level_figures {
  unsigned bytes;     // that it holds for a program; 0 for memory
  unsigned shared_by; // logical CPUs
  double latency;     // of a load, until its result can be used
  double misses_in_flight;

  double line_cycles;          // to read a line, in one of many streams
  double write_back_cycles;    // more if it was written
  double strided_cycles;       // to read a line, in a stream that skips lines
  double random_update_cycles; // to read a random line and write it back, among many
  double nearer_line_cycles;   // more for each line from a nearer level, beside such a stream
  double nearer_random_cycles; // likewise for each line that no prefetcher foresees
  double held_line_cycles;     // likewise for each of a stream's lines that is read again from L1
  double shared_cycles;        // between lines, when all who share the level draw on it
  struct {
    double load, store, update;
  } one_stream; // for each line of a loop that has no other stream

  // Shares of the core's time that add to that of the transfers, if both take about as long.
  struct {
    double accesses, arithmetic;
  } exposed;
};

// What translation adds to an access, if `bytes` of pages were touched since its own page was.
struct lc_tlb_cost {
  unsigned bytes;
  double latency;
  double cycles; // for each of many independent accesses
};

struct lc_tlb_costs {
  LC_ARRAY_FIELDS(struct lc_tlb_cost); // by rising bytes
};

struct lc_hierarchy {
  struct lc_level_figures levels[LC_LEVEL_COUNT]; // L1's is unused, and L3 may be absent
  unsigned page_bytes;                            // of a large malloc, as the TLB holds them
  struct lc_tlb_costs tlb;
  // Where gathers train no prefetcher of L1: the lines that a sequential stream of them waits for
  // in each small page, until L2's has found it. 0 where they are prefetched as other loads are.
  double gather_misses_per_page;
};

// The level's section in a model file.
static inline const char *lc_level_key(enum lc_level level) {
  static const char *const keys[] = {"l1", "l2", "l3", "main_memory"};
  return keys[level];
}

static inline bool lc_hierarchy_has(const struct lc_hierarchy *hierarchy, enum lc_level level) {
  return hierarchy->levels[level].line_cycles > 0;
}

// A file that describes the memory describes the rest too.
static inline bool lc_hierarchy_is_known(const struct lc_hierarchy *hierarchy) {
  return lc_hierarchy_has(hierarchy, LC_LEVEL_MEMORY);
}

// Nothing up to the first entry, the last entry's cost beyond that, and between two entries a
// straight line over the logarithm of the bytes.
struct lc_tlb_cost lc_tlb_cost_at(const struct lc_tlb_costs *tlb, double bytes);
