// What a symbol says about the library function behind it. One function has many symbols: each
// vector library has a scheme of its own for its variants, and the C library has aliases.
#pragma once

#include <stdbool.h>

struct lc_libfunc {
  // As the source calls it: "sin" for sin, sinf64, __sin_fma, _ZGVdN4v_sin and armpl_vsinq_f64. A
  // symbol that follows no scheme stands for itself. Lives as long as the symbol.
  const char *scalar;
  unsigned element_bits; // 32 or 64 for a function of <math.h>, else 0
  bool is_vector;
  // Elements that one call handles; 0 if that depends on the length of SVE's vectors.
  unsigned lanes;
};

// `symbol` may be NULL, for a callee that is not known; `scalar` is then "".
struct lc_libfunc lc_libfunc_of(const char *symbol);
// Whether the symbol is a scalar form of one of `names`, which single spaces separate.
bool lc_libfunc_is_among(const char *symbol, const char *names);

// A function of <string.h>, whose time depends on a length.
struct lc_string_routine {
  const char *name;  // "memcpy" for __memcpy_chk too; NULL if the symbol is no such function
  bool takes_length; // as its third argument
  bool may_stop;     // before that length
};

// `symbol` may be NULL.
struct lc_string_routine lc_string_routine_of(const char *symbol);
