// A loop's factor is put to the vote. No single sign of it can be trusted: strength reduction
// rescales counters, reassociation moves operations between lines, and a source may skip elements.
// So each witness names the factors that it finds likely, with a weight.
#pragma once

#include "match/match.h"

enum lc_witness {
  LC_WITNESS_STRIDES,
  LC_WITNESS_REPEATS,
  LC_WITNESS_COUNTER,
  LC_WITNESS_ELEMENTS,
  LC_WITNESS_TRIP_COUNT,
  LC_WITNESS_CHILDREN,
  LC_WITNESS_REMARK,
  LC_WITNESS_SIBLING,
};

struct lc_vote {
  enum lc_witness witness;
  uint32_t factor;
  double weight;
  const char *reason;
};

struct lc_ballot {
  LC_ARRAY_FIELDS(struct lc_vote);
};

// Hears every witness that needs only this loop.
struct lc_ballot lc_ballot_open(const struct lc_match *match, const struct lc_copy *copy);
// Hears another copy of the same source loop, whose factor is settled.
void lc_ballot_hear_sibling(struct lc_ballot *ballot, const struct lc_match *match,
                            const struct lc_copy *copy, const struct lc_copy *sibling);
