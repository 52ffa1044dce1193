// The steps of a match, in their order, and what they share. Each fills in its part of the result.
#pragma once

#include "match/match.h"

// nest.c: the instances that the instructions come from.
void lc_match_nest(struct lc_match *match, struct lc_catalog *catalog);
// assign.c: each binary loop's instance.
void lc_match_assign(struct lc_match *match);
// lines.c: the same for those of `loops` that are left, having no known statement.
void lc_match_assign_by_lines(struct lc_match *match, struct lc_indices loops);
// factor.c: the shapes of an instance's loops.
void lc_match_factors(struct lc_match *match, const struct lc_instance *instance);
// role.c: their roles, and whether the instance is multi-versioned.
void lc_match_roles(struct lc_match *match, struct lc_instance *instance);
// remainder.c
void lc_match_remainders(struct lc_match *match, struct lc_instance *instance);
// fate.c: returns false if the function holds too little of the loop to count as an instance.
bool lc_match_fate(struct lc_match *match, struct lc_instance *instance);

// Whether a position is in the loop's pragmas, or the part of it that counts and tests.
bool lc_source_loop_controls_at(const struct lc_source_loop *loop, struct lc_position at);

static inline struct lc_location lc_match_location(const struct lc_match *match,
                                                   const struct lc_insn *insn) {
  return match->code->locations[lc_code_index(match->code, insn)];
}

static inline bool lc_scope_is_fortran(const struct lc_scope *scope) {
  return scope && scope->unit && scope->unit->producer.language == LC_LANGUAGE_FORTRAN;
}

// Notes a reason, and lowers the confidence to what that reason can bear.
LC_PRINTF(4, 5)
void lc_binary_loop_add_evidence(struct lc_match *match, struct lc_binary_loop *binary_loop,
                                 enum lc_confidence confidence, const char *format, ...);
