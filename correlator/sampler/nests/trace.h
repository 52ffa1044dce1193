// A trace holds the addresses that a replay's accesses went to, in the nest around its sample.
#pragma once

#include "sampler/replay/state.h"

struct lc_traced_loop {
  bool is_entered;
  double entries, iterations; // of the entries that were followed from start to end
  // What was run before any skip: its iterations, and the entries in such iterations of its parent.
  double run_iterations, run_entries;
};

// One entry to a loop.
struct lc_traced_entry {
  uint32_t parent;           // an entry; LC_NO_INDEX for the root
  uint64_t parent_iteration; // from 0
};

struct lc_traced_address {
  uint64_t address;
  uint64_t iteration; // from 0; in an entry that was under way, from the first that was traced
  uint32_t entry;
  bool is_in_window;
};

struct lc_traced_access {
  const struct lc_op *op;
  uint32_t loop, block; // in the sampled function; for a callee's access, those of the call
  bool is_in_callee;
  double runs; // in the `run_iterations` of its loop
  LC_ARRAY(struct lc_traced_address) addresses;
  uint64_t starts[2];     // its first addresses in the last two entries; 0 before those
  uint64_t last_on_stack; // the latest of them that may be a stack slot
  uint32_t index;         // among the trace's accesses
};

struct lc_traced_run {
  uint64_t address;
  const struct lc_traced_access *access;
};

enum { LC_TRACED_STATES = 3 };

struct lc_address_trace {
  const struct lc_replay_function *function;
  uint32_t root; // the outermost loop that was traced
  // A loop that is too deep or too slow to replay, calls other loops, or loses addresses from one
  // iteration to the next; or LC_NO_INDEX.
  uint32_t too_large;
  struct lc_traced_loop *loops; // for each of the function's
  LC_ARRAY(struct lc_traced_entry) entries;
  LC_ARRAY(struct lc_traced_access *) accesses; // in the order of their blocks
  LC_ARRAY(struct lc_traced_run) runs;          // in the order that they ran
  size_t window;                                // the first of those, among which none was skipped
  bool was_under_way;                           // the root's first entry
  double first_iterations;                      // of that, from the first that was traced
  // As the first of those began.
  struct lc_memory_cell registers[LC_TRACED_STATES][LC_GENERAL_REGISTERS];
};

// `root` is a loop of the function, around the sample. Returns false if too little was seen of it,
// or a loop is `too_large`.
bool lc_trace_nest(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                   const struct lc_replay_function *function, uint32_t root, struct lc_arena *arena,
                   struct lc_address_trace *out);
