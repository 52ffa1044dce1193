// What a profile says of one function's loops.
#pragma once

#include "flow/path.h"
#include "match/match.h"
#include "profile/profile.h"

// A trip count, and the share of the entries that had it.
struct lc_trip_share {
  uint64_t trip_count;
  double share;
};

enum lc_trips_basis {
  LC_TRIPS_UNKNOWN,
  LC_TRIPS_COUNTED,   // whole entries were followed
  LC_TRIPS_CONSTANT,  // the code fixes it
  LC_TRIPS_ESTIMATED, // from what was left of entries under way, or from how often an exit is taken
  LC_TRIPS_AT_MOST,   // an early exit could not be followed
};

// Source iterations per entry. Each entry counts once, however long it is.
struct lc_trips {
  enum lc_trips_basis basis;
  double mean;                           // NaN if unknown
  LC_ARRAY_FIELDS(struct lc_trip_share); // ascending; of many, neighbours are joined
  uint64_t entries_seen;
  double entries, iterations; // over the whole run; NaN if unknown
  // Of the iterations of loops that are both tail and fallback, the share that ran as the latter.
  double as_fallback;
};

extern const struct lc_trips lc_unknown_trips;

// A conditional branch that chooses between paths.
struct lc_body_branch {
  const struct lc_insn *insn; // NULL in a result, which outlives the instructions
  uint64_t address;
  struct lc_position at;
  uint64_t seen;
  double taken;  // a share of `seen`
  double missed; // the share that its own recent outcomes do not predict: 0.5 for a coin
};

struct lc_body_branches {
  LC_ARRAY_FIELDS(struct lc_body_branch);
};

// One binary loop, children excluded.
struct lc_loop_activity {
  uint64_t samples;
  double seconds;
  double callee_seconds; // in other modules that it calls, as far as call chains tell
  double iterations;     // binary ones, over the whole run; NaN if unknown
  double trip_count;     // binary iterations per entry; NaN if unknown
  struct lc_body_branches body_branches; // those that were observed
  double misses;                         // of its forks, per binary iteration; NaN if unknown
};

// The samples in some of a function's instructions, and those in the modules that they call.
struct lc_time {
  uint64_t samples;
  double seconds, callee_seconds;
};

void lc_time_add_insn(struct lc_time *time, const struct lc_profile_module *profile,
                      const struct lc_insn *insn);

struct lc_loop_activity lc_loop_activity_of(const struct lc_profile_module *profile,
                                            const struct lc_match *match, uint32_t loop,
                                            struct lc_arena *arena);

struct lc_trips lc_trips_of(const struct lc_profile_module *profile, const struct lc_match *match,
                            const struct lc_instance *instance, struct lc_arena *arena);

// For a loop whose trip count is a constant, which is better than any measurement.
void lc_trips_fix(struct lc_trips *trips, uint64_t trip_count, struct lc_arena *arena);

// For each of the function's blocks, how likely its first successor is to come next; NaN where the
// profile cannot tell. Only the loop's own blocks are filled in.
double *lc_body_branch_odds(const struct lc_profile_module *profile, const struct lc_match *match,
                            uint32_t loop, struct lc_arena *arena);
// Those of the loop's forks that were observed, and their misses per iteration.
void lc_activity_add_body_branches(struct lc_loop_activity *activity,
                                   const struct lc_profile_module *profile,
                                   const struct lc_match *match, uint32_t loop,
                                   struct lc_arena *arena);
// The share of the iterations that takes each path; NULL if the profile cannot tell.
double *lc_path_weights(const double *odds, const struct lc_match *match, uint32_t loop,
                        const struct lc_paths *paths, struct lc_arena *arena);
