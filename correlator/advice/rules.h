// A rule looks for one kind of trouble. If it has advice, it fills in the finding, all but its
// kind: a change, or an action in words, or both if the words offer more. Otherwise it gives
// neither. It need not check that the gain is worth telling.
#pragma once

#include "advice/compiler_syntax.h"
#include "advice/gain.h"
#include "advice/streaming.h"

// Less is not told. The model is off by about 5%, and a bound is seldom reached.
static const double LC_MIN_GAIN = 1.1, LC_MIN_BOUND = 1.25;

typedef struct lc_finding lc_rule_fn(const struct lc_rule_context *context);

lc_rule_fn lc_advise_not_vectorized, lc_advise_narrow_vectors;
lc_rule_fn lc_advise_unoptimized, lc_advise_ignored_pragma, lc_advise_alias_check;
lc_rule_fn lc_advise_short_trip_count, lc_advise_loop_overhead;
lc_rule_fn lc_advise_dependency_chain, lc_advise_false_dependency, lc_advise_store_forwarding;
lc_rule_fn lc_advise_expensive_fp, lc_advise_few_fmas, lc_advise_conversions;
lc_rule_fn lc_advise_collapsed_nest, lc_advise_integer_division, lc_advise_scalar_integer;
lc_rule_fn lc_advise_non_unit_stride, lc_advise_cache_sets, lc_advise_indirect_access,
    lc_advise_shuffles;
lc_rule_fn lc_advise_unaligned_access, lc_advise_spills, lc_advise_reload;
lc_rule_fn lc_advise_call, lc_advise_many_paths;

// What two rules share.
lc_edit_fn lc_edit_use_registers, lc_edit_fuse;
bool lc_has_fixed_divisor(const struct lc_trace *trace, const struct lc_trace_insn *traced);
bool lc_skipped_vector_pragma(const struct lc_rule_context *context);

#define LC_NO_FINDING ((struct lc_finding){0})
#define LC_NO_CHANGE ((struct lc_build_change){0})
#define LC_BY_HAND(words) ((struct lc_build_change){.edit = (words)})
#define LC_SAY(context, ...) lc_arena_printf((context)->arena, __VA_ARGS__)
