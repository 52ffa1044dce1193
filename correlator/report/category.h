// What kind of code time is spent in, judged by the names of its module and its function.
#pragma once

#include <stdbool.h>

enum lc_category {
  LC_CATEGORY_USER,
  LC_CATEGORY_OPENMP,
  LC_CATEGORY_MPI,
  LC_CATEGORY_TBB,
  LC_CATEGORY_PTHREAD,
  LC_CATEGORY_MATH,
  LC_CATEGORY_BLAS, // with LAPACK and FFTs
  LC_CATEGORY_MEMORY,
  LC_CATEGORY_STRING,
  LC_CATEGORY_IO,
  LC_CATEGORY_SYSTEM,
  LC_CATEGORY_LIBRARY, // any other of the system's
  LC_CATEGORY_UNKNOWN,
  LC_CATEGORY_COUNT,
};

struct lc_category_name {
  const char *key, *label;
};

extern const struct lc_category_name lc_category_names[LC_CATEGORY_COUNT];

enum lc_category lc_module_category(const char *path);
// Of a function that the user did not compile: one of the C library, or of a static library. If the
// symbol, which may be NULL, says nothing, it is the category of its module.
enum lc_category lc_symbol_category(const char *symbol, enum lc_category module);
// Whether threads and ranks wait for each other in it.
bool lc_category_is_runtime(enum lc_category category);
// 1 for a routine of BLAS that works on vectors, 2 for one on a matrix and a vector, else 0.
unsigned lc_blas_level(const char *symbol);
