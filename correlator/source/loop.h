// Source loops: what the AST pass saw in a loop statement, and what the optimizer said of it.
#pragma once

#include "base/array.h"
#include "base/position.h"

enum lc_tristate { LC_UNKNOWN, LC_NO, LC_YES };

static inline enum lc_tristate lc_tristate_of(bool is_so) {
  return is_so ? LC_YES : LC_NO;
}

struct lc_constant {
  bool known;
  int64_t value;
};

enum lc_statement { LC_STATEMENT_FOR, LC_STATEMENT_WHILE, LC_STATEMENT_DO, LC_STATEMENT_RANGE_FOR };

// How an address moves from one source iteration to the next.
enum lc_source_stride {
  LC_SOURCE_STRIDE_UNKNOWN,
  LC_SOURCE_STRIDE_CONSTANT, // by `stride_bytes`, which may be 0 or negative
  LC_SOURCE_STRIDE_VARIABLE, // by a loop-invariant amount, such as a[i * s]
  LC_SOURCE_STRIDE_INDIRECT, // it depends on a value that the loop loads
};

// A read or write of an array element in the loop's own body, nested loops excluded. `a[i] += x`
// is two accesses.
struct lc_source_access {
  struct lc_position at;
  const char *array; // as the user named it, or NULL
  bool is_store;
  bool is_conditional;    // some iterations skip it
  uint32_t element_bytes; // 0 if unknown, as in a template
  enum lc_source_stride stride;
  int64_t stride_bytes;
};

struct lc_pragma {
  const char *text; // "#pragma unroll 4", however it was spelled
  uint32_t line;
};

enum lc_decision_kind {
  LC_DECISION_OTHER,
  LC_DECISION_VECTORIZED,     // `width` and `interleave`; a width of 1 is interleaving alone
  LC_DECISION_NOT_VECTORIZED, // the message says why
  LC_DECISION_UNROLLED,       // by `count`
  LC_DECISION_FULLY_UNROLLED, // `count` iterations
  LC_DECISION_PEELED,         // `count` iterations
  LC_DECISION_VERSIONED,
  LC_DECISION_UNSWITCHED,
  LC_DECISION_INTERCHANGED,
  LC_DECISION_DISTRIBUTED,
  LC_DECISION_FUSED,
  LC_DECISION_LIBCALL,
  LC_DECISION_DELETED,
  LC_DECISION_PRAGMA_FAILED,
  LC_DECISION_SLP,
  LC_DECISION_GVN,
  LC_DECISION_LICM,
  LC_DECISION_INLINER,
};

struct lc_decision {
  enum lc_decision_kind kind;
  const char *pass, *name, *message;
  struct lc_position at;
  const char *function; // the linkage name of the function that was being optimized, or NULL
  bool applied;         // false for a missed optimization and its analysis
  bool scalable;        // `width` is per 128 bits of vector length
  bool runtime_remainder;
  uint32_t width, interleave, count; // 0 if not stated
  bool is_at_loop; // only while LLVM's remarks are read: this refusal to vectorize needs no moving

  // Only GCC's decisions have these. They serve to correct `at` when a decision is attached to its
  // loop.
  LC_ARRAY(struct lc_position) call_sites; // through which `at` was inlined, innermost first
  bool may_be_of_outer_loop; // it may be about the loop around that of the next decision
};

struct lc_decisions {
  LC_ARRAY_FIELDS(struct lc_decision);
};

struct lc_source_loop {
  struct lc_position at;    // the keyword, or the use of the macro that wrote it
  struct lc_position start; // the first pragma, if any; else `at`
  struct lc_position body;  // where the body starts
  struct lc_position end;   // the statement's last character
  enum lc_statement statement;
  const char *function; // as written, or NULL
  const char *text;     // the line of `at`, so that it can be shown when the source is gone
  const struct lc_source_loop *parent; // within the same function, or NULL
  bool in_system_header;
  bool has_early_exit;
  bool suspends;      // by co_await or co_yield, so its cycle passes through the coroutine's caller
  bool is_shared_out; // an OpenMP worksharing directive divides its iterations among threads

  const char *counter;     // the variable that the condition tests and every iteration steps
  struct lc_constant step; // of the counter, in its own units: elements for a pointer
  struct lc_constant first, limit, trip_count;

  LC_ARRAY(struct lc_source_access) accesses;
  LC_ARRAY(struct lc_pragma) pragmas;
  struct lc_decisions decisions; // for every function that holds a copy of the loop

  const struct lc_source_loop *enclosing; // in the text: unlike `parent`, also around a lambda
  // Of a template, those that say more than the pattern; see lc_source_loop_instantiated.
  LC_ARRAY(struct lc_source_loop) instantiations;
  uint32_t linkage_hash; // of an instantiation's function
};

// A template's loop states only what holds for every type. This is the loop with the step, bounds
// and accesses that it has in the function `linkage_name`, where those are known; else a copy.
struct lc_source_loop lc_source_loop_instantiated(const struct lc_source_loop *loop,
                                                  const char *linkage_name);
uint32_t lc_linkage_hash(const char *linkage_name);
// Whether two loops have the same step, bounds and accesses.
bool lc_source_loop_agrees(const struct lc_source_loop *a, const struct lc_source_loop *b);
// Drops the counter, the bounds, the accesses and the instantiations.
void lc_source_loop_forget(struct lc_source_loop *loop);

enum lc_source_origin { LC_SOURCE_FROM_PLUGIN, LC_SOURCE_FROM_SCAN };

// The loops of one translation unit, headers included, ordered by file and position.
struct lc_source_unit {
  enum lc_source_origin origin;
  const char *path;
  const char *compiler; // "clang 19.1.7", or NULL
  const char *cpu;      // what it was built for, or NULL
  // As the driver takes them, separated by spaces: at least those that steer the optimizer. NULL if
  // neither the plugin data nor a compilation database gave them.
  const char *flags;
  LC_ARRAY(struct lc_source_loop) loops;
  // Scanned without the build's flags. What a macro that the sources test could change is unknown.
  bool flags_guessed;
};

// Puts the loops in order and links them. With `keep`, drops those whose entry is false.
void lc_source_unit_arrange(struct lc_source_unit *unit, const bool *keep, struct lc_arena *arena);

// Sets each loop's parent, given as how many places back it stands or 0, and arranges the loops.
void lc_source_unit_link(struct lc_source_unit *unit, struct lc_indices parents,
                         struct lc_arena *arena);

// Gives every position's file the name that `rename` returns for it, and arranges the loops.
typedef const char *lc_file_renamer(void *context, const char *file);
void lc_source_unit_rename(struct lc_source_unit *unit, lc_file_renamer *rename, void *context,
                           struct lc_arena *arena);

// The innermost loop that spans `at`, its pragmas included, or NULL. Column 0 stands for any.
const struct lc_source_loop *lc_source_unit_loop_at(const struct lc_source_unit *unit,
                                                    struct lc_position at);
