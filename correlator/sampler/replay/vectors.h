// The vector and mask registers in a replay.
#pragma once

#include "isa/semantics.h"
#include "sampler/replay/flags.h"
#include "sampler/replay/memory.h"

struct lc_vector {
  uint8_t bytes[LC_VECTOR_BYTES];
  uint64_t known; // a bit for each byte
  uint32_t stamp; // as that of a cell
  uint32_t written_at;
  uint8_t lane_bytes; // of the instruction that wrote it
  // It rests on taking an unknown mask for all lanes. That may give addresses, but no values.
  bool is_guess;
};

// All zeros is all unknown.
struct lc_vectors {
  // Most code takes no values out of vectors, so they are ignored until some instruction does.
  bool are_followed;
  struct lc_vector registers[LC_REG_FLAGS - LC_REG_VECTOR];
};

// One execution of a vector effect, and the state that it reads.
struct lc_vector_step {
  const struct lc_insn *insn;
  const struct lc_vector_effect *effect;
  // That of its access, a gather's index aside, with the stamp for what is loaded from there.
  struct lc_memory_cell address;
  const struct lc_vectors *vectors;
  const struct lc_memory_cell *general;
  struct lc_memory *memory;
  uint32_t number; // among the replay's steps
};

// Returns what it gives to a general register, if it does.
struct lc_memory_cell lc_vectors_apply(struct lc_vectors *vectors,
                                       const struct lc_vector_step *step);
// For an effect that sets nothing but flags.
struct lc_flags lc_vectors_flags(const struct lc_vector_step *step);
// Of the active lanes of a gather or scatter whose indices are known. Returns how many.
size_t lc_vectors_addresses(const struct lc_vector_step *step, uint64_t *addresses);

void lc_vectors_forget(struct lc_vectors *vectors, struct lc_regs regs);

// How the registers move from one arrival at a loop's header to the next.
struct lc_vector_steps {
  struct lc_vector_progression {
    struct lc_vector last, step;
    uint32_t equal_steps;
  } registers[LC_REG_FLAGS - LC_REG_VECTOR];
  bool has_arrived;
};

// Both concern only the registers that were written after the replay's step `since`.
void lc_vector_steps_see(struct lc_vector_steps *steps, const struct lc_vectors *vectors,
                         uint32_t since);
// Moves vectors of counters on by so many iterations, and marks the others as lost.
void lc_vector_steps_skip(const struct lc_vector_steps *steps, struct lc_vectors *vectors,
                          uint32_t since, uint64_t iterations);
