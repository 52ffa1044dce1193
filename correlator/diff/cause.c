#include "diff/cause.h"

const char *lc_cause_name(enum lc_cause_kind kind) {
  static const char *const names[LC_CAUSE_COUNT] = {
      [LC_CAUSE_UNROLLING] = "unrolling",
      [LC_CAUSE_LOST_VECTORIZATION] = "lost-vectorization",
      [LC_CAUSE_NARROWER_VECTORS] = "narrower-vectors",
      [LC_CAUSE_SHORT_TRIP_COUNT] = "short-trip-count",
      [LC_CAUSE_RUNTIME_CHECK_FALLBACK] = "runtime-check-fallback",
      [LC_CAUSE_DEPENDENCY_CHAIN] = "dependency-chain",
      [LC_CAUSE_FALSE_DEPENDENCY] = "false-dependency",
      [LC_CAUSE_STORE_FORWARDING] = "store-forwarding",
      [LC_CAUSE_RELOAD] = "reload",
      [LC_CAUSE_GATHER_SCATTER] = "gather-scatter",
      [LC_CAUSE_SHUFFLE_OVERHEAD] = "shuffle-overhead",
      [LC_CAUSE_INSTRUCTION_SELECTION] = "instruction-selection",
      [LC_CAUSE_DIVISION] = "division",
      [LC_CAUSE_SPILLS] = "spills",
      [LC_CAUSE_CALL_IN_LOOP] = "call-in-loop",
      [LC_CAUSE_MEMORY_STRIDE] = "memory-stride",
      [LC_CAUSE_BRANCH_MISPREDICTION] = "branch-misprediction",
      [LC_CAUSE_DENORMALS] = "denormals",
      [LC_CAUSE_ALIGNMENT] = "alignment"};
  return names[kind];
}

const char *lc_trait_name(enum lc_trait trait) {
  static const char *const names[LC_TRAIT_COUNT] = {
      [LC_TRAIT_FACTOR] = "factor",
      [LC_TRAIT_VECTOR_WIDTH] = "vector_width",
      [LC_TRAIT_UNROLL] = "unroll",
      [LC_TRAIT_LEFT_OVER] = "left_over",
      [LC_TRAIT_FALLBACKS] = "fallbacks",
      [LC_TRAIT_CHAIN] = "chain_cycles",
      [LC_TRAIT_FALSE_CHAIN] = "false_chain_cycles",
      [LC_TRAIT_STALLS] = "stall_cycles",
      [LC_TRAIT_MICRO_OPS] = "micro_ops",
      [LC_TRAIT_ARITHMETIC] = "arithmetic",
      [LC_TRAIT_BLOCKED_LOADS] = "blocked_loads",
      [LC_TRAIT_RELOADS] = "reloads",
      [LC_TRAIT_GATHERS] = "gathers",
      [LC_TRAIT_SHUFFLES] = "shuffles",
      [LC_TRAIT_DIVISIONS] = "divisions",
      [LC_TRAIT_STACK_ACCESSES] = "stack_accesses",
      [LC_TRAIT_CALLS] = "calls",
      [LC_TRAIT_STRIDED_ACCESSES] = "strided_accesses",
      [LC_TRAIT_BRANCHES] = "branches",
      [LC_TRAIT_MISALIGNED_ACCESSES] = "misaligned_accesses",
      [LC_TRAIT_CODE_LINES] = "code_lines",
      [LC_TRAIT_FLUSHES_DENORMALS] = "flushes_denormals"};
  return names[trait];
}

const char *lc_side_name(enum lc_side side) {
  return side == LC_SIDE_BASE ? "base" : "new";
}
