// Each of a cause's rules pushes one trait one way. It is proposed for whichever side that would
// bring nearer to the other, if its compiler can be asked. If the new build unrolls by 8 and the
// base by 2, "no unrolling" is tried on the new one, and "unroll by 8" on the base.
#include "diff/experiment.h"

#include "base/text.h"
#include "cost/string_cost.h"

#include <math.h>
#include <string.h>

// A trait has moved if it changed by more than this part of its larger value.
static const double min_move = 0.1;

static bool has_moved(double before, double after, bool rises) {
  return (rises ? after - before : before - after) > min_move * fmax(before, after);
}

bool lc_experiment_took_effect(const struct lc_experiment *experiment,
                               const struct lc_traits *before, const struct lc_traits *after) {
  return has_moved(before->of[experiment->trait], after->of[experiment->trait],
                   experiment->trait_rises);
}

bool lc_experiments_have(const struct lc_experiments *experiments,
                         const struct lc_experiment *experiment) {
  LC_EACH (other, *experiments)
    if (other->side == experiment->side && lc_text_equal(other->flags, experiment->flags) &&
        lc_text_equal(other->pragma, experiment->pragma))
      return true;
  return false;
}

static unsigned conditions_met_by(const struct lc_experiment_input *input, enum lc_side side) {
  const double *traits = input->costs[side]->traits.of;
  enum lc_compiler_family family = input->builds[side].producer.family;
  unsigned met = LC_CHANGES_RESULTS;
  met |= side == input->slower ? LC_FOR_SLOWER : LC_FOR_FASTER;
  met |=
      traits[LC_TRAIT_FACTOR] > traits[LC_TRAIT_UNROLL] ? LC_IF_VECTORIZED : LC_IF_NOT_VECTORIZED;
  met |= LC_CLANG_ONLY * (family == LC_COMPILER_CLANG) | LC_GCC_ONLY * (family == LC_COMPILER_GCC);
  met |= LC_IF_UNROLLED * (traits[LC_TRAIT_UNROLL] > 1) | LC_IF_FMA * input->costs[side]->has_fma;
  LC_EACH (call, input->costs[side]->calls)
    met |= LC_IF_STRING_CALL * lc_call_is_string_operation(call);
  return met | LC_IF_MATH * (traits[LC_TRAIT_CALLS] + traits[LC_TRAIT_DIVISIONS] > 0);
}

static bool fits(const struct lc_experiment_rule *rule, const struct lc_experiment_input *input,
                 enum lc_side side) {
  unsigned met = conditions_met_by(input, side);
  if (rule->conditions & ~met || !(met & (LC_CLANG_ONLY | LC_GCC_ONLY)))
    return false;
  const double *own = input->costs[side]->traits.of;
  const double *other = input->costs[lc_side_other(side)]->traits.of;
  return rule->conditions & (LC_FOR_SLOWER | LC_FOR_FASTER) ||
         has_moved(own[rule->trait], other[rule->trait], rule->direction == LC_RISES);
}

static double number_for(enum lc_experiment_number number, const struct lc_experiment_input *input,
                         enum lc_side side) {
  const double *own = input->costs[side]->traits.of;
  const double *other = input->costs[lc_side_other(side)]->traits.of;
  switch (number) {
  case LC_OTHER_UNROLL:
    return round(other[LC_TRAIT_UNROLL]);
  case LC_OTHER_WIDTH:
    return exp2(round(log2(other[LC_TRAIT_VECTOR_WIDTH])));
  default:
    return floor(own[LC_TRAIT_VECTOR_WIDTH] / 2);
  }
}

// Whether the last word on the matter in the build's command is this very flag.
static bool is_given(const struct lc_producer *producer, const char *flag, struct lc_arena *arena) {
  size_t length = lc_text_starts_with(flag, "-O") ? strlen("-O") : strcspn(flag, "=") + 1;
  if (length <= strlen(flag))
    return lc_text_equal(lc_producer_flag_value(producer, lc_arena_strndup(arena, flag, length)),
                         flag + length);
  if (lc_text_starts_with(flag + 2, "no-"))
    return lc_producer_has_flag(producer, flag,
                                lc_arena_printf(arena, "%.2s%s", flag, flag + strlen("-fno-")));
  return lc_producer_has_flag(producer, flag, lc_arena_printf(arena, "%.2sno-%s", flag, flag + 2));
}

static bool are_all_given(const struct lc_producer *producer, const char *flags) {
  LC_SCRATCH(scratch);
  for (char *rest = lc_arena_strdup(&scratch, flags); rest;)
    if (!is_given(producer, strsep(&rest, " "), &scratch))
      return false;
  return true;
}

// Empty if its number is not known.
static struct lc_build_change spell(const struct lc_experiment_rule *rule,
                                    const struct lc_experiment_input *input, enum lc_side side,
                                    const struct lc_build_info *build, struct lc_arena *arena) {
  if (!rule->number)
    return lc_spell(build, rule->request, rule->argument, arena);
  double number = number_for(rule->number, input, side);
  if (!(number >= 1))
    return (struct lc_build_change){0};
  return lc_spell(build, rule->request, lc_arena_printf(arena, "%.0f", number), arena);
}

// Not if it needs an edit by hand, nor if the build has it already.
static bool can_be_tried(struct lc_build_change change, const struct lc_build_info *build) {
  return !change.edit && (change.pragma || !are_all_given(&build->producer, change.flags));
}

struct lc_experiments lc_experiments_for(const struct lc_experiment_rule *rules,
                                         const struct lc_experiment_input *input,
                                         struct lc_arena *arena) {
  struct lc_experiments experiments = {0};
  const enum lc_side sides[] = {input->slower, lc_side_other(input->slower)};
  for (const enum lc_side *side = sides; side < sides + LC_COUNT_OF(sides); side++)
    for (const struct lc_experiment_rule *rule = rules; rule < rules + LC_MAX_EXPERIMENTS; rule++) {
      if (!rule->direction || !fits(rule, input, *side))
        continue;
      const struct lc_build_info *own = &input->builds[*side],
                                 *other = &input->builds[lc_side_other(*side)];
      struct lc_build_change change = spell(rule, input, *side, own, arena);
      if (can_be_tried(change, own) && !(change.pragma && input->lies_in_no_loop))
        LC_PUSH(arena, &experiments,
                {.side = *side,
                 .is_remedy = side == sides,
                 .flags = change.flags,
                 .pragma = change.pragma,
                 .control = spell(rule, input, *side, other, arena),
                 .changes_results = rule->conditions & LC_CHANGES_RESULTS,
                 .trait = rule->trait,
                 .trait_rises = rule->direction == LC_RISES});
    }
  return experiments;
}
