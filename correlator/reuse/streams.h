// A nest's accesses as a prefetcher sees them, which knows nothing of instructions and loops.
#pragma once

#include "reuse/nest.h"

// The magnitude of the innermost of its strides that takes it out of a line.
uint64_t lc_leading_stride(const struct lc_nest *nest, const struct lc_nest_access *access);
// The first instruction of its stream, which so names that.
uint64_t lc_stream_of(const struct lc_nest *nest, const struct lc_nest_access *access);
// The most bytes that its stream moves on by without an access.
uint64_t lc_widest_gap(const struct lc_nest *nest, const struct lc_nest_access *access);
// Whether its loop goes across a few rows that the next loop walks along, as over the components in
// a structure of arrays. A prefetcher follows each row as a sequential stream.
bool lc_crosses_few_streams(const struct lc_nest *nest, const struct lc_nest_access *access);
// Of the lines that an irregular access takes in order, the share that no prefetcher foresees
// because its nest has too many streams.
double lc_untracked_share(const struct lc_nest *nest, const struct lc_nest_access *access);
// The bytes that it skips from the end of one entry to its loop to the start of the next; 0 if few.
uint64_t lc_jump_between_entries(const struct lc_nest *nest, const struct lc_nest_access *access);
