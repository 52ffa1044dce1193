// A nest's accesses as a prefetcher sees them, which knows nothing of instructions and loops.
#pragma once

#include "reuse/nest.h"

// The stream that one access belongs to.
struct lc_access_stream {
  uint64_t name;           // its first instruction
  uint64_t leading_stride; // the magnitude of the innermost that takes the access out of a line
  uint64_t widest_gap;     // the most bytes that it moves on by without an access
  uint64_t jump; // the bytes skipped from the end of one entry to the start of the next; 0 if few
  double count;  // the streams that this access is the first of
  // Its loop goes across a few rows that the next loop walks along, as over the components in a
  // structure of arrays. A prefetcher follows each row as a sequential stream.
  bool crosses_few_rows;
  // Of the lines that an irregular access takes in order, the share that no prefetcher foresees
  // because the nest has too many streams.
  double untracked_share;
};

// One for each of the nest's accesses.
const struct lc_access_stream *lc_streams_of(const struct lc_nest *nest, struct lc_arena *arena);
