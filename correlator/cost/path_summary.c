// A path's features are the source positions that it runs and the outcomes of its comparisons, so
// they carry over from one build to another. They are hashed into a wide bit set. The bits that all
// paths share are cleared, and the rest is folded into a short signature.
#include "cost/path_summary.h"

#include <math.h>
#include <string.h>

enum { WORDS = 16, WORD_BITS = 64, INDEX_BITS = 10 };

struct features {
  uint64_t words[WORDS];
};

// Fibonacci hashing.
static void add_feature(struct features *features, uint64_t feature) {
  uint64_t index = feature * UINT64_C(0x9E3779B97F4A7C15) >> (WORD_BITS - INDEX_BITS);
  features->words[index / WORD_BITS] |= UINT64_C(1) << index % WORD_BITS;
}

static enum lc_condition condition_held(const struct lc_trace_insn *traced) {
  return traced->jumps ? traced->insn->condition : lc_condition_negate(traced->insn->condition);
}

// What the branch found to be true, by the constant that it compares with.
static uint64_t outcome_of(const struct lc_dataflow *flow, const struct lc_trace_insn *traced) {
  const struct lc_value *test = flow->tests[lc_code_block(flow->code, traced->insn)];
  const struct lc_value *limit =
      test && test->kind == LC_VALUE_COMPARED ? lc_value_input(test, 1) : NULL;
  uint64_t constant = limit && lc_value_is_constant(limit) ? (uint64_t)limit->constant : 0;
  return (constant % 2048 + 1) << 4 | condition_held(traced);
}

static void add_own(struct features *features, const struct lc_weighted_trace *weighted,
                    const struct lc_trace_insn *traced) {
  const struct lc_instance *instance = weighted->binary_loop->instance;
  struct lc_position at =
      lc_instance_position(instance, lc_code_location(weighted->match->code, traced->insn));
  if (!at.line)
    return;
  // Lines count from the loop's, which may have moved.
  uint64_t line = (uint64_t)(at.line - instance->source->at.line + 1) << 32;
  add_feature(features, line);
  add_feature(features, line | (at.column & UINT16_MAX));
  if (traced->insn->brief.control == LC_CONTROL_BRANCH)
    add_feature(features, line | outcome_of(weighted->match->flow, traced) << 16);
}

static void add_callees(struct features *features, const struct lc_trace_insn *traced) {
  const struct lc_callee_place *place = &traced->place;
  if (!place->is_known)
    return;
  uint64_t line = ~(uint64_t)place->line << 32;
  add_feature(features, line);
  add_feature(features, line | place->column);
  if (traced->insn->brief.control == LC_CONTROL_BRANCH)
    add_feature(features, line | (uint64_t)condition_held(traced) << 16);
}

static struct features features_of(const struct lc_weighted_trace *weighted) {
  struct features features = {0};
  LC_EACH (traced, *weighted->trace)
    if (traced->depth)
      add_callees(&features, traced);
    else if (weighted->binary_loop && !traced->controls_loop)
      add_own(&features, weighted, traced);
  return features;
}

// Samples show that a version ran, but only counted branches show which of its paths did.
static bool is_open(const struct lc_weighted_trace *weighted) {
  const struct lc_loop_cost *loop_cost = weighted->loop_cost;
  if (!loop_cost || weighted->serves)
    return false;
  if (!weighted->binary_loop)
    return !loop_cost->has_profile_weights;
  if (weighted->binary_loop->instance->transformations & LC_DISTRIBUTED)
    return false;
  return !loop_cost->activity.samples ||
         (!loop_cost->has_profile_weights && loop_cost->paths.count > 1);
}

struct lc_path_summaries lc_summarize_paths(const struct lc_source_cost *cost,
                                            struct lc_arena *arena) {
  struct lc_path_summaries paths = {0};
  LC_SCRATCH(scratch);
  LC_ARRAY(const struct lc_weighted_trace *) open = {0};
  double cycles = 0, iterations = 0;
  LC_EACH (weighted, cost->traces)
    if (is_open(weighted)) {
      LC_PUSH(&scratch, &open, weighted);
      cycles += lc_weighted_cycles(weighted);
      iterations += weighted->runs * weighted->factor;
    }
  if (open.count < 2)
    return paths;
  struct features *features = LC_NEW(&scratch, struct features, open.count), common;
  memset(&common, 0xFF, sizeof common);
  for (size_t at = 0; at < open.count; at++) {
    features[at] = features_of(open.items[at]);
    for (size_t word = 0; word < WORDS; word++)
      common.words[word] &= features[at].words[word];
  }
  for (size_t at = 0; at < open.count; at++) {
    double alone = iterations * open.items[at]->timing->cycles / open.items[at]->factor;
    struct lc_path_summary path = {.extra_cycles =
                                       fmin(cycles, cost->cycles) * (alone / cycles - 1)};
    for (size_t word = 0; word < WORDS; word++)
      path.signature[word % 2] |= features[at].words[word] & ~common.words[word];
    LC_PUSH(arena, &paths, path);
  }
  return paths;
}

double lc_path_likeness(const struct lc_path_summary *a, const struct lc_path_summary *b) {
  double both = 0, either = 0;
  for (size_t word = 0; word < LC_COUNT_OF(a->signature); word++) {
    both += __builtin_popcountll(a->signature[word] & b->signature[word]);
    either += __builtin_popcountll(a->signature[word] | b->signature[word]);
  }
  return (both + 1) / (either + 1);
}
