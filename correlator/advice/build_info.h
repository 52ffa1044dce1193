// How a loop was built, as far as the module tells.
#pragma once

#include "cost/context.h"

struct lc_build_info {
  const struct lc_unit *unit; // that its function was compiled in, or NULL
  struct lc_producer producer;
  enum lc_arch arch;

  // The loop statement.
  struct lc_position at;
  struct lc_strings pragmas; // or in Fortran, its directives
  bool is_shared_out;        // it has an OpenMP directive, which no other pragma may follow
  bool is_array_statement;   // of Fortran, which takes no directive

  unsigned widest_bits; // of the vectors that the compiler was allowed
  unsigned usual_bits;  // and of those that it takes unasked
  bool has_fma;
  bool asked_for_remarks;
};

// `instance` may be NULL.
struct lc_build_info lc_build_info_of(const struct lc_cost_context *cost,
                                      const struct lc_code *code,
                                      const struct lc_instance *instance, struct lc_arena *arena);
// The unit's producer, with the flags of the plugin's data or a compilation database if it has
// none.
struct lc_producer lc_build_producer(struct lc_catalog *catalog, const struct lc_unit *unit,
                                     struct lc_arena *arena);
// No AST pass reads Fortran, so this fills in the statement from the lines at and above `at`.
void lc_build_read_fortran(struct lc_build_info *build, struct lc_catalog *catalog,
                           const struct lc_unit *unit, struct lc_arena *arena);

// Whether the loop is written in C, C++ or another language of clang.
bool lc_build_is_c_like(const struct lc_build_info *build);
bool lc_build_takes_clang_pragmas(const struct lc_build_info *build);
// Whether -ffast-math is on, or one of its parts: "-fassociative-math", "-fno-math-errno", ...
bool lc_build_relaxes(const struct lc_build_info *build, const char *flag);
