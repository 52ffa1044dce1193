// Collects the evidence for a loop's factor, which factor.c then weighs. No single signal can be
// trusted: strength reduction rescales counters, reassociation moves operations between lines, and
// a source may skip elements. So each signal proposes the factors that it finds likely.
#pragma once

#include "match/result.h"

enum lc_factor_signal {
  LC_SIGNAL_STRIDES,
  LC_SIGNAL_REPEATS,
  LC_SIGNAL_COUNTER,
  LC_SIGNAL_ELEMENTS,
  LC_SIGNAL_TRIP_COUNT,
  LC_SIGNAL_CHILDREN,
  LC_SIGNAL_LIST,
  LC_SIGNAL_REMARK,
  LC_SIGNAL_SIBLING,
};

// One for each factor that was proposed.
struct lc_factor_candidate {
  uint32_t factor;
  double weight;       // of all the signals that proposed it
  unsigned signals;    // a bit for each of those
  const char *reasons; // for users
};

struct lc_factor_evidence {
  LC_ARRAY_FIELDS(struct lc_factor_candidate);
};

// Collects evidence for the factor from this loop alone. If a load advances 64 bytes per binary
// iteration, and the source's a[i] advances 4, that suggests a factor of 16.
struct lc_factor_evidence lc_factor_evidence_collect(const struct lc_match *match,
                                                     const struct lc_binary_loop *binary_loop);
// Adds evidence from another binary loop of the same instance, whose factor is decided. If the
// sibling advances 128 bytes with a factor of 32, an advance of 16 bytes suggests 4.
void lc_factor_evidence_add_sibling(struct lc_factor_evidence *evidence,
                                    const struct lc_match *match,
                                    const struct lc_binary_loop *binary_loop,
                                    const struct lc_binary_loop *sibling);
