// The functions that replays run through, each decoded when it is first reached. Only the ELF file
// is read: neither DWARF nor the rest of the module.
#pragma once

#include "flow/cfg.h"
#include "image/address_map.h"
#include "isa/semantics.h"
#include "profile/collector.h"
#include "sampler/replay/predictor.h"

// An instruction, with what replays have learnt about it.
struct lc_op {
  // So many instructions from this one on change nothing but vectors, so that a replay which
  // follows none may step over them. In numerical code that is most of them.
  uint32_t inert_count;
  struct lc_insn insn;
  struct lc_semantics semantics;
  // See lc_op_vector_effect.
  bool is_described;
  const struct lc_vector_effect *vector;
  uint64_t last_address;                // that it accessed
  struct lc_outcomes replayed, watched; // what replays and breakpoints saw
  int64_t decided_exits; // if it leaves a loop: how much more often replays decided it than not
  uint32_t watches;
  uint32_t listed_in; // the latest replay that asked for a watch on it
};

struct lc_ops {
  LC_ARRAY_FIELDS(struct lc_op);
};

struct lc_replay_function {
  struct lc_replay_functions *owner;
  struct lc_mapped_file *file;
  uint64_t entry;
  bool is_in_program; // and not in a library; set at its first sample
  bool needs_vectors; // a replay from it could not decide a branch without them
  struct lc_cfg cfg;
  struct lc_address_map blocks;    // to struct lc_block
  struct lc_ops *ops;              // for each block; see lc_replay_function_ops
  struct lc_outcomes *trip_counts; // for each loop
  uint64_t *samples;               // for each block, since it was decoded
  struct lc_stratum *strata;       // for stats.c: one for each loop, and then one for the rest
  struct lc_armed_share *armed;    // for scheduler.c: likewise
  struct lc_trip_tally *tallies;   // for trip_tally.c: one for each loop
  struct lc_timed_loop *timed;     // for loop_chain.c: likewise
  struct lc_loop_writes *writes;   // for position.c: likewise
};

struct lc_loop_ref {
  struct lc_replay_function *function;
  uint32_t loop;
};

static inline bool lc_loop_ref_equals(struct lc_loop_ref a, struct lc_loop_ref b) {
  return a.function == b.function && a.loop == b.loop;
}

struct lc_replay_functions {
  struct lc_arena *arena;
  enum lc_arch arch;
  struct lc_decoder *decoder;
  LC_ARRAY(struct lc_replay_module *) modules; // by the index of their file
  LC_ARRAY(struct lc_replay_function *) decoded;
  struct lc_notes notes; // nobody reads them
};

// Returns false where replays are not possible. `vector_bits` is as for a decoder.
bool lc_replay_functions_init(struct lc_replay_functions *functions, enum lc_arch arch,
                              unsigned vector_bits, struct lc_arena *arena);
void lc_replay_functions_deinit(struct lc_replay_functions *functions);

// NULL if no function is there.
struct lc_replay_function *lc_replay_function_at(struct lc_replay_functions *functions,
                                                 struct lc_code_place place);
// The same for a sample. Decoding takes time, so this is also NULL until the function has had
// `min_samples`, and a library many more.
struct lc_replay_function *lc_replay_function_sampled(struct lc_replay_functions *functions,
                                                      struct lc_code_place place, bool is_program,
                                                      unsigned min_samples);
// The same, but NULL unless the function has been decoded.
struct lc_replay_function *lc_replay_function_decoded(struct lc_replay_functions *functions,
                                                      struct lc_code_place place);
// The address of the slot that the PLT stub at `place` jumps through, or 0.
uint64_t lc_stub_slot(struct lc_replay_functions *functions, struct lc_code_place place);

// LC_NO_INDEX if no block holds the address, or the function is NULL.
uint32_t lc_replay_function_block_at(const struct lc_replay_function *function, uint64_t address);
// The address after the block's last call; 0 if it has none.
uint64_t lc_replay_function_last_call(struct lc_replay_function *function, uint32_t block);
const struct lc_ops *lc_replay_function_ops(struct lc_replay_function *function, uint32_t block);
// NULL if it has none.
const struct lc_vector_effect *lc_op_vector_effect(const struct lc_replay_functions *functions,
                                                   struct lc_op *op);
// Whether an instruction in the loop's own blocks takes a value out of the vectors.
bool lc_loop_leaves_vectors(struct lc_replay_function *function, uint32_t loop);
