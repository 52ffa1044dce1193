// A loop's mix, and the names that JSON has for its figures.
#pragma once

#include "analysis/result.h"

#include <stddef.h>

struct lc_mix lc_mix_of(const struct lc_loop_cost *loop_cost);

struct lc_mix_key {
  const char *name;
  size_t offset;
};

// The last has no name.
extern const struct lc_mix_key lc_mix_keys[];

static inline double lc_mix_figure(const struct lc_mix *mix, const struct lc_mix_key *key) {
  return *(const double *)((const char *)mix + key->offset);
}

static inline void lc_mix_set(struct lc_mix *mix, const struct lc_mix_key *key, double figure) {
  *(double *)((char *)mix + key->offset) = figure;
}
