// A loop's factor is put to the vote. No single sign of it can be trusted: strength reduction
// rescales counters, reassociation moves operations between lines, and a source may skip elements.
// So each witness names the factors that it finds likely, with a weight.
#pragma once

#include "match/match.h"

enum lc_factor_signal {
  LC_FACTOR_SIGNAL_STRIDES,
  LC_FACTOR_SIGNAL_REPEATS,
  LC_FACTOR_SIGNAL_COUNTER,
  LC_FACTOR_SIGNAL_ELEMENTS,
  LC_FACTOR_SIGNAL_TRIP_COUNT,
  LC_FACTOR_SIGNAL_CHILDREN,
  LC_FACTOR_SIGNAL_REMARK,
  LC_FACTOR_SIGNAL_SIBLING,
};

struct lc_factor_candidate {
  enum lc_factor_signal witness;
  uint32_t factor;
  double weight;
  const char *reason;
};

struct lc_factor_evidence {
  LC_ARRAY_FIELDS(struct lc_factor_candidate);
};

// Hears every witness that needs only this loop.
struct lc_factor_evidence lc_factor_evidence_of(const struct lc_match *match,
                                                const struct lc_binary_loop *binary_loop);
// Hears another copy of the same source loop, whose factor is settled.
void lc_factor_evidence_add_sibling(struct lc_factor_evidence *evidence,
                                    const struct lc_match *match,
                                    const struct lc_binary_loop *binary_loop,
                                    const struct lc_binary_loop *sibling);
