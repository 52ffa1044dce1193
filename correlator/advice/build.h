// How a loop was built, as far as the module tells, and how to ask that compiler for something.
#pragma once

#include "advice/advice.h"

struct lc_build {
  const struct lc_unit *unit; // that its function was compiled in, or NULL
  struct lc_producer producer;
  enum lc_arch arch;
  bool is_shared_out; // the loop has an OpenMP directive, which no other pragma may follow

  unsigned widest_bits; // of the vectors that the compiler was allowed
  unsigned usual_bits;  // and of those that it takes unasked
  bool has_fma;
  bool asked_for_remarks;
};

struct lc_build lc_build_of(const struct lc_subject *subject, struct lc_arena *arena);

// Whether -ffast-math is on, or one of its parts: "-fassociative-math", "-fno-math-errno", ...
bool lc_build_relaxes(const struct lc_build *build, const char *flag);
// Those of the words in `flags` that lc_build_relaxes denies; NULL if none is left.
const char *lc_build_missing(const struct lc_build *build, const char *flags,
                             struct lc_arena *arena);
// The flag that turns the loop vectorizer fully on; NULL if it is on, or if that is not known.
const char *lc_build_vectorizer_flag(const struct lc_build *build);

// Each gives the pragma, or else the flag, for this compiler and language.
const char *lc_spell_vectorize(const struct lc_build *build, unsigned lanes,
                               struct lc_arena *arena);
const char *lc_spell_independent(const struct lc_build *build);
const char *lc_spell_unroll(const struct lc_build *build, unsigned count, struct lc_arena *arena);
const char *lc_spell_interleave(const struct lc_build *build, unsigned count,
                                struct lc_arena *arena);
const char *lc_spell_scalar(const struct lc_build *build);
// NULL if the build already uses vectors of this size where it sees fit.
const char *lc_spell_vector_bits(const struct lc_build *build, const struct lc_cpu *cpu,
                                 unsigned bits, struct lc_arena *arena);
