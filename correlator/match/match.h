// Matches one function's binary loops to source loops. Each question is answered in one file, and
// match.c asks them in this order:
//
//   nest.c        Which source loop does each instruction come from?
//   assign.c      Which source loop does each binary loop belong to? lines.c is its fallback.
//   owner.c       Which loop does an instruction without a line work for?
//   factor.c      What is its factor: how many source iterations does one of its own do?
//   role.c        Is it a main loop, a peel, a tail or a fallback?
//   remainder.c   Which peels and tails are straight-line code?
//   fate.c        What became of a source loop that left no binary loop?
//
// The answers come from the machine code. The compiler's remarks are only one piece of evidence.
#pragma once

#include "match/result.h"

struct lc_match lc_match_function(const struct lc_code *code, struct lc_catalog *catalog,
                                  struct lc_arena *arena);
