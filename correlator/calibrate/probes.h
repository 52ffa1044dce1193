// Probes are small loops in assembly whose time shows one figure of the core that runs them.
#pragma once

#include "base/array.h"
#include "calibrate/host_vectors.h"

#include <stdbool.h>

// `memory` comes from lc_probe_memory, unless the probe is a sweep. Few probes take an argument.
typedef void lc_probe_code(long iterations, char *memory, long argument);

struct lc_probe {
  const char *name;
  lc_probe_code *code;
  unsigned operations; // in one iteration
  unsigned bits;       // of its vectors; 0 if it has none, or LC_SCALABLE
  // For a class of instructions: the conditions of its rule in a model file, and the figure's key.
  const char *conditions, *key;
};

// A probe of a window puts instructions between two chains, each of LC_WINDOW_CHAIN square roots.
// Their number is its argument, and a multiple of LC_FILLER_STEP.
enum { LC_MAX_FILLERS = 768, LC_FILLER_STEP = 8, LC_WINDOW_CHAIN = 16 };

// Every word of a sweep's data is this: the double 1.
#define LC_SWEEP_WORD 0x3ff0000000000000
// Parts of it that are swept side by side lie nine lines further apart than their size, so that
// they do not meet in the sets of L1.
#define LC_SWEEP_SKEW 576

// An order that no prefetcher follows. The step is odd and grows by a multiple of 4, which makes
// the index a permutation polynomial: it meets every line once before it meets any again.
#define LC_WALK_GROWTH 0x1e3779b4
struct lc_random_walk {
  char *data;
  uint64_t mask, spacing; // a line is at data + (index & mask) * spacing
  uint64_t index, step;
};

// Those for the host's architecture. The last has no name.
extern const struct lc_probe lc_probes[];

// Both return NULL if there is none. The second looks among the host's.
const struct lc_probe *lc_probe_among(const struct lc_probe *probes, const char *name);
const struct lc_probe *lc_probe_named(const char *name);
char *lc_probe_memory(struct lc_arena *arena);
