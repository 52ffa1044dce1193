// Reuse distances: how much else a program touches between two uses of a cache line or a page. They
// are the same on every machine, and a cache serves the reuses whose distance it can hold.
#pragma once

#include "base/array.h"

enum lc_reuse_kind {
  LC_REUSE_LOAD,       // of a line, by a load
  LC_REUSE_STORE,      // of a line, by a store, which has to read it first
  LC_REUSE_WRITE_BACK, // from one store to the next in a line: a smaller cache has written it back
  LC_REUSE_PAGE,       // by any access; the distance is the bytes of the pages that were touched
  LC_REUSE_KIND_COUNT,
};

// What a prefetcher can make of an access.
enum lc_access_order {
  LC_ORDER_SEQUENTIAL, // it goes from a line to the next, in either direction
  LC_ORDER_STRIDED,    // it skips lines, by a fixed stride
  LC_ORDER_RANDOM,
};

// Lines that come together, and then none for a while. Zeros if they are spread evenly.
struct lc_bunch {
  double lines;
  double density; // within it, in times the mean
};

struct lc_reuse {
  uint64_t insn; // the address of the instruction that uses it again
  enum lc_reuse_kind kind;
  enum lc_access_order order;
  uint64_t stride; // the bytes from one such line to the next; 0 if the order is random
  double count;    // lines or pages, per run of that instruction or per iteration
  double distance; // in bytes
  struct lc_bunch bunch;
  uint64_t stream;    // tells sequential streams apart; the unrolled copies of an access share it
  bool is_prefetched; // by an instruction, so that it takes time but no load waits for it
  bool is_gathered;
};

struct lc_reuses {
  LC_ARRAY_FIELDS(struct lc_reuse);
};
