// A profile: where one or several runs spent their time, and how their loops ran. It is plain data,
// merged from any number of files, ours or perf's. Addresses are those of the module's ELF file,
// and a figure that is not known is NaN. docs/profile.md has the format.
#pragma once

#include "base/error.h"

#include <stdbool.h>

#define LC_DEFAULT_PROFILE "loopcorr.profile"
enum { LC_NO_RANK = -1 };

// Of the first file. A text that is not known is NULL.
struct lc_profile_machine {
  const char *host, *kernel, *architecture;
  const char *cpu;       // LLVM's name, such as "znver4"
  const char *cpu_title; // the vendor's
  uint32_t cores;        // logical; 0 if unknown
  uint32_t l2_kib;       // the size of one L2 cache; likewise
  double hertz;          // measured; the mean over the files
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

// A block that ran, or a whole stay in a loop.
struct lc_path_node {
  uint64_t address;    // of the block, or of the loop's header
  uint64_t iterations; // 0 for a block
};

enum lc_observed_path_kind {
  LC_OBSERVED_PATH_WHOLE,
  LC_OBSERVED_PATH_BOUND, // a loop in it may have left earlier, by a test that could not be
                          // followed
  LC_OBSERVED_PATH_REST,  // its one loop was under way, and had this many iterations left
  LC_OBSERVED_PATH_CUT,   // its one loop was not followed to its end
};

// One way through a function or through one iteration of a loop, at the level of its child loops.
struct lc_observed_path {
  uint64_t owner; // the function's entry, or lc_loop_owner of the loop's header
  enum lc_observed_path_kind kind;
  LC_ARRAY(struct lc_path_node) stops;
  double weight; // in proportion to how often it ran, among those of its function
  uint64_t seen; // how often it was observed
};

// A function may start with a loop's header, so the two are told apart by a byte.
static inline uint64_t lc_loop_owner(uint64_t header) {
  return header + 1;
}

struct lc_observed_paths {
  LC_ARRAY_FIELDS(struct lc_observed_path);
};

// How fast a loop ran: its iterations in so much of its time, children included.
struct lc_iteration_rate {
  uint64_t address; // of its header
  double turns, seconds;
};

// By address.
struct lc_iteration_rates {
  LC_ARRAY_FIELDS(struct lc_iteration_rate);
};

// Observed outcomes of a conditional branch.
struct lc_branch {
  uint64_t address;
  uint64_t taken, not_taken;
  uint64_t missed; // by a predictor that knows the branch's own recent outcomes
};

// By address.
struct lc_branches {
  LC_ARRAY_FIELDS(struct lc_branch);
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
  struct lc_observed_paths passages; // by owner
  struct lc_iteration_rates paces;
  struct lc_branches branches;
};

struct lc_profile_process {
  int32_t rank; // or LC_NO_RANK
  uint32_t pid;
  const char *host, *name;
  uint32_t thread_count; // of those that were sampled
  double seconds;        // sampled, over all its threads
  double wall_seconds;   // of the command that it was part of
};

struct lc_profile {
  struct lc_strings paths; // of the files
  struct lc_profile_machine machine;
  struct lc_strings command;
  int64_t started;                     // seconds since 1970; 0 if unknown
  int exit_status;                     // the first that is not 0; 128 + N after signal N
  double wall_seconds;                 // the longest of the files
  double user_seconds, system_seconds; // by the kernel's accounts, over all files
  double seconds;                      // sampled, over all files: coverage is a share of this
  uint64_t sample_count, lost_samples;
  double moves; // samples on another CPU than their thread's sample before
  bool has_call_chains, has_trip_counts;
  uint32_t host_count, rank_count, thread_count;
  LC_ARRAY(struct lc_profile_process) processes;
  LC_ARRAY(struct lc_profile_module) modules; // the hottest first
  struct lc_arena arena;
};

// Merges the files, with memory for one of them and for the distinct addresses. A folder stands for
// the files in it, and a path that does not exist for its rank files, PATH.0, PATH.1 and so on.
// Whether or not this fails, the profile must be deinitialized.
LC_MUST_CHECK struct lc_error *
lc_profile_read(struct lc_profile *profile, const struct lc_strings *paths, struct lc_notes *notes);
void lc_profile_deinit(struct lc_profile *profile);

struct lc_profile_thread {
  const struct lc_profile_process *process;
  uint32_t tid;
  double seconds;
  const struct lc_samples *samples; // for each of the profile's modules
};

// Reads the files again and shows each thread in turn; it lasts only as long as the call. The
// threads of one process follow each other.
typedef void lc_thread_visitor(void *context, const struct lc_profile_thread *thread);
LC_MUST_CHECK struct lc_error *lc_profile_each_thread(const struct lc_profile *profile,
                                                      lc_thread_visitor *visit, void *context);

// The profile's part for the file at `path`, wherever that was when it ran; NULL if it has no
// samples. Fails if the profile has only another build of that name.
LC_MUST_CHECK struct lc_error *lc_profile_find_module(const struct lc_profile *profile,
                                                      const char *path,
                                                      const struct lc_profile_module **out);
// Fails unless the module's path still holds the file that ran.
LC_MUST_CHECK struct lc_error *lc_profile_check_module(const struct lc_profile_module *module);

// The sum over [start, end).
struct lc_sample lc_samples_within(const struct lc_samples *samples, uint64_t start, uint64_t end);
