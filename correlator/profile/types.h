// The data that profiles are made of. Addresses are those of the module's ELF file, and a figure
// that is not known is NaN. docs/profile.md describes how they are stored.
#pragma once

#include "base/error.h"
#include "reuse/nest.h"

#include <stdbool.h>

enum { LC_NO_RANK = -1, LC_MAX_CORE_KINDS = 4 };

struct lc_core_samples {
  const char *cpu; // the name of a kind of core
  uint64_t samples;
};

// A text that is not known is NULL.
struct lc_profile_machine {
  const char *host, *kernel, *architecture;
  const char *cpu;       // LLVM's name, such as "znver4"
  const char *cpu_title; // the vendor's
  uint32_t cores;        // logical; 0 if unknown
  uint32_t l2_kib;       // the size of one L2 cache; likewise
  double hertz;          // measured; the mean over the files
  double hertz_error;    // the logarithm of the factor that it may be off by; the largest
  // Of a hybrid CPU, the kinds of core that samples ran on. The first has the most, and is `cpu`.
  struct {
    size_t count;
    struct lc_core_samples items[LC_MAX_CORE_KINDS];
  } core_kinds;
};

struct lc_sample {
  uint64_t address;
  uint64_t count;
  double seconds;
};

// Ascending, each address once.
struct lc_samples {
  LC_ARRAY_FIELDS(struct lc_sample);
};

// A block that ran, or one entry to a child loop with all its iterations.
struct lc_path_node {
  uint64_t address;    // of the block, or of the loop's header
  uint64_t iterations; // 0 for a block
};

enum lc_observed_path_kind {
  LC_OBSERVED_PATH_WHOLE,
  LC_OBSERVED_PATH_BOUND, // a loop on it may have left earlier, by an undecidable test
  LC_OBSERVED_PATH_REST,  // its one loop was under way, and had this many iterations left
  LC_OBSERVED_PATH_CUT,   // its one loop was not followed to its end
};

// One path through a function or through one iteration of a loop, which is then its owner. Each
// child loop is a single node. Profile files call this a passage.
struct lc_observed_path {
  uint64_t owner; // the function's entry, or lc_loop_owner of the loop's header
  enum lc_observed_path_kind kind;
  LC_ARRAY(struct lc_path_node) nodes;
  double weight; // in proportion to how often it ran, among those of its function
  uint64_t seen; // how often it was observed
};

struct lc_observed_paths {
  LC_ARRAY_FIELDS(struct lc_observed_path);
};

// How fast a loop ran: its iterations in so much of its time, children included.
struct lc_iteration_rate {
  uint64_t address; // of its header
  double iterations, seconds;
  // An error is the logarithm of the factor that a figure may be off by, 19 times in 20. These are
  // the errors of the iterations, and of their number per second of the loop that was timed: this
  // one or one around it, which had `timed_seconds`. All three are NaN if the file lacks them.
  double count_error, rate_error, timed_seconds;
};

// By address.
struct lc_iteration_rates {
  LC_ARRAY_FIELDS(struct lc_iteration_rate);
};

// The errors of a loop's mean iterations per entry, as the observed paths give it.
struct lc_trip_error {
  uint64_t address; // of its header
  uint64_t replays;
  double chance;  // from which entries those happened to see
  double guesses; // from undecided branches that may have chosen its bound
};

// By address.
struct lc_trip_errors {
  LC_ARRAY_FIELDS(struct lc_trip_error);
};

// A core predicts from about so many of the latest branches.
enum { LC_BRANCH_HISTORY = 64 };

// Observed outcomes of a branch. An indirect jump or call is always taken.
struct lc_branch {
  uint64_t address;
  uint64_t taken, not_taken;
  uint64_t missed; // by a predictor that knows the recent outcomes of all branches
};

// By address.
struct lc_branches {
  LC_ARRAY_FIELDS(struct lc_branch);
};

// So many samples fell in a nest while a timing of the host gave this figure.
struct lc_host_reading {
  uint64_t address; // of the outermost loop's header
  uint64_t figure, samples;
};

enum { LC_MAX_DISPATCH_CYCLES = 80, LC_MAX_MEMORY_PERCENT = 1000 };

// By address, then by figure.
struct lc_host_readings {
  LC_ARRAY_FIELDS(struct lc_host_reading);
};

// A file of code. Those that are no file have a name in brackets: [kernel], [vdso], [unknown].
struct lc_profile_module {
  const char *path;
  const char *build_id; // in hex; if the file has none, "crc32:" and a checksum of it; or NULL
  bool is_unplaced; // the file was gone or changed when it was needed, so addresses mean nothing
  uint64_t sample_count;
  double seconds;
  struct lc_samples samples;
  // Time in other modules, by the return address of the call that left this one. Samples whose
  // stack could not be unwound that far are missing.
  struct lc_samples calls;
  struct lc_observed_paths observed_paths; // by owner
  struct lc_iteration_rates rates;
  struct lc_trip_errors trip_errors;
  struct lc_branches branches;
  // By a loop's header: its entries count as taken, and as missed if their length was.
  struct lc_branches exits;
  struct lc_host_readings dispatch; // the cycles that a core took for 100 instructions
  struct lc_host_readings memory;   // the time of a line from there, in percent of the run's best
  struct lc_nests nests;            // the heaviest first
};

struct lc_recorded_sample {
  uint32_t module;
  struct lc_sample sample;
};

struct lc_recorded_thread {
  uint32_t pid, tid;
  int32_t rank;
  const char *name;                            // of its process
  LC_ARRAY(struct lc_recorded_sample) samples; // by module, then address
};

// What one profile file holds, whether loopcorr or perf wrote it.
struct lc_recording {
  struct lc_profile_machine machine;
  struct lc_strings command;
  int64_t started;
  int32_t rank, rank_count; // a count of 0 unless a launcher started the recorder
  int exit_status;
  double wall_seconds, user_seconds, system_seconds;
  double seconds_per_sample; // 0 where it varies
  uint64_t lost_samples;
  double moves;
  double huge_page_share; // of the anonymous memory; 0 if it is not known
  bool has_call_chains, has_trip_counts;
  LC_ARRAY(struct lc_profile_module) modules;  // their samples are with the threads
  LC_ARRAY(struct lc_recorded_thread) threads; // by process
  struct lc_strings notes;                     // for the user; not stored
};
