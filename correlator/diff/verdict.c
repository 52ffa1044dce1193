// The ratio is that of the modelled cycles. It gives the verdict only if the things that the model
// must guess cannot turn it: callees, inner trip counts, paths, mispredictions and cache misses.
// Each is tried at both its ends, and the first that matters is the reason for "unknown".
#include "base/libfunc.h"
#include "base/text.h"
#include "cpu/demangle.h"
#include "diff/study.h"

#include <math.h>

// An inner loop of unknown length is also tried with this share of LC_MANY_TRIPS.
static const double short_inner_share = 0.05;
// A callee that both sides call, and that the model does not see, is taken to cost at least this
// share of the most.
static const double least_common_share = 0.15;

static const double model_error = 0.1;

static const char profile_both[] = "record both builds, and pass the profiles with --profile";
const char lc_time_both[] = "time both builds, as `loopcorr triage` does";
const char lc_overflows_l1[] = "its data does not stay in L1";

struct judge {
  const struct lc_nest *nest;
  struct lc_study *study;
  const struct lc_portrait *base, *new;
  struct lc_pair *pair;
  double beside[LC_SIDE_COUNT]; // the cycles of callees and inner loops, as guessed
  double inner;
  struct lc_arena *arena;
};

const char *lc_verdict_name(enum lc_verdict verdict) {
  static const char *const names[] = {"slower", "unknown", "faster", "same"};
  return names[verdict];
}

// The limits for a gain are the reciprocals of those for a loss, so that swapping the builds
// mirrors the verdict. A ratio that is on a limit but for rounding, as 21/20 is, is within it.
static enum lc_verdict verdict_within(double ratio, double limit) {
  if (isnan(ratio))
    return LC_VERDICT_UNKNOWN;
  if (fmax(ratio, 1 / ratio) < limit + 1e-9)
    return LC_VERDICT_SAME;
  return ratio > 1 ? LC_VERDICT_SLOWER : LC_VERDICT_FASTER;
}

enum lc_verdict lc_verdict_of(double ratio) {
  return verdict_within(ratio, 1.05);
}

// Whether the verdict stands if the sides cost so much more. One near its limit gets some slack.
static bool survives(const struct judge *judge, double base_more, double new_more) {
  double ratio = (judge->new->cycles + judge->beside[LC_SIDE_NEW] + new_more) /
                 (judge->base->cycles + judge->beside[LC_SIDE_BASE] + base_more);
  enum lc_verdict verdict = judge->pair->verdict;
  return verdict_within(ratio, verdict == LC_VERDICT_SAME ? 1.12 : 1.02) == verdict;
}

static bool doubt(struct judge *judge, const char *to_run, const char *reason) {
  judge->pair->doubt = reason;
  judge->pair->to_run = to_run;
  return true;
}

static bool are_subset(const struct lc_strings *some, const struct lc_strings *all) {
  LC_EACH (name, *some)
    if (!lc_strings_contain(all, *name))
      return false;
  return true;
}

// _ZGVdN4v_sin is four of sin, for about the price of one.
static bool are_variants(const struct lc_strings *some, const struct lc_strings *all) {
  LC_SCRATCH(scratch);
  LC_EACH (name, *some) {
    const char *scalar = lc_demangle(lc_libfunc_of(*name).scalar, &scratch);
    bool is_found = false;
    LC_EACH (other, *all)
      is_found |= lc_text_equal(scalar, lc_demangle(lc_libfunc_of(*other).scalar, &scratch));
    if (!is_found)
      return false;
  }
  return true;
}

static bool call_the_same(const struct lc_portrait *a, const struct lc_portrait *b) {
  return are_variants(&a->hidden_callees, &b->hidden_callees) &&
         are_variants(&b->hidden_callees, &a->hidden_callees);
}

static struct lc_cycle_span hidden_cycles(const struct lc_portrait *own,
                                          const struct lc_portrait *other) {
  struct lc_cycle_span span = own->hidden;
  if (!call_the_same(own, other))
    return span;
  span.least = fmax(span.least, (own->is_library_call ? 1 : least_common_share) * span.most);
  return span;
}

// Callees that the sides share cost the same on both. Others may be cheap on one, dear on the
// other.
static bool doubts_callees(struct judge *judge) {
  struct lc_cycle_span base = hidden_cycles(judge->base, judge->new);
  struct lc_cycle_span new = hidden_cycles(judge->new, judge->base);
  double base_more = base.most - base.least, new_more = new.most - new.least;
  if (call_the_same(judge->base, judge->new)
          ? survives(judge, base_more, new_more)
          : survives(judge, base_more, 0) && survives(judge, 0, new_more))
    return false;
  const struct lc_portrait *caller =
      new_more > 0 && !survives(judge, 0, new_more) ? judge->new : judge->base;
  caller = caller->hidden_callees.count ? caller : judge->new;
  return doubt(judge, lc_time_both,
               lc_arena_printf(judge->arena, "it depends on the time spent in %s",
                               lc_strings_join(judge->arena, &caller->hidden_callees, ", ")));
}

// The model's guess for an instruction that it lacks is a low one.
static bool doubts_instructions(struct judge *judge) {
  const struct lc_strings *base = &judge->base->unmodelled, *new = &judge->new->unmodelled;
  enum lc_verdict verdict = judge->pair->verdict;
  const struct lc_strings *lacking = verdict != LC_VERDICT_SLOWER && !are_subset(new, base) ? new
                                     : verdict != LC_VERDICT_FASTER && !are_subset(base, new)
                                         ? base
                                         : NULL;
  return lacking && doubt(judge, lc_time_both,
                          lc_arena_printf(judge->arena, "the model has no figures for %s",
                                          lc_strings_join(judge->arena, lacking, ", ")));
}

static bool doubts_inner_loops(struct judge *judge) {
  if ((judge->base->inner_cycles > 0) != (judge->new->inner_cycles > 0))
    return doubt(judge, profile_both, "only one side has another loop inside it");
  double less = judge->base->guesses_inner || judge->new->guesses_inner
                    ? (short_inner_share - 1) * judge->inner
                    : 0;
  return !survives(judge, less, less) &&
         doubt(judge, "give --trip-count, or profiles with --profile",
               "it depends on how long the loops inside it run");
}

// An inner loop that was rewritten moves work to or from the loop around it, such as the set-up of
// a new tail. That is not a change of the outer loop's own if the inner more than makes up for it.
static bool doubts_own_share(struct judge *judge) {
  double base = judge->base->inner_cycles - judge->inner;
  double new = judge->new->inner_cycles - judge->inner;
  return judge->pair->verdict != LC_VERDICT_SAME && !survives(judge, base, new) &&
         doubt(judge, lc_time_both,
               lc_arena_printf(judge->arena,
                               "its own code %s, but the loops inside it %s at least as much",
                               new > base ? "gains" : "loses", new > base ? "lose" : "gain"));
}

static const char *branch_of(const struct judge *judge, const struct lc_portrait *side) {
  struct lc_position at = side->branch;
  return at.line && at.file
             ? lc_arena_printf(judge->arena, "the branch at %s:%u", lc_path_name(at.file), at.line)
             : "a branch in its body";
}

// Code in no loop is costed with all its blocks in a row.
static bool has_unfollowed_paths(const struct lc_portrait *side) {
  return side->is_straight && !side->member && side->traits.of[LC_TRAIT_BRANCHES] > 0;
}

static bool doubts_paths(struct judge *judge) {
  if (judge->pair->verdict != LC_VERDICT_SAME &&
      (has_unfollowed_paths(judge->base) || has_unfollowed_paths(judge->new)))
    return doubt(judge, lc_time_both, "it depends on the branches in its unrolled code");
  const double *cases[] = {judge->study->best_case, judge->study->worst_case};
  for (size_t at = 0; at < LC_COUNT_OF(cases); at++)
    if (!survives(judge, cases[at][LC_SIDE_BASE] - judge->base->cycles,
                  cases[at][LC_SIDE_NEW] - judge->new->cycles))
      return doubt(judge, profile_both,
                   lc_arena_printf(
                       judge->arena, "it takes %.2f to %.2f times as long, by the way that %s goes",
                       cases[0][LC_SIDE_NEW] / cases[0][LC_SIDE_BASE],
                       cases[1][LC_SIDE_NEW] / cases[1][LC_SIDE_BASE],
                       branch_of(judge, judge->new->branch.line ? judge->new : judge->base)));
  return false;
}

static bool has_branch(const struct lc_portrait *side) {
  return side->counted_misses || side->misses > 0;
}

// A branch that both sides have is taken to be missed alike, unless profiles counted both.
static bool doubts_prediction(struct judge *judge, const struct lc_cpu *cpu) {
  double base = judge->base->misses, new = judge->new->misses;
  if (judge->base->counted_misses != judge->new->counted_misses && has_branch(judge->base) &&
      has_branch(judge->new))
    return false;
  if (!(fmax(base, new) > 2 * fmin(base, new)))
    return false;
  double cycles = fabs(new - base) * cpu->branch_miss_penalty;
  if (survives(judge, base > new ? cycles : 0, new > base ? cycles : 0))
    return false;
  return doubt(
      judge, lc_time_both,
      lc_arena_printf(
          judge->arena, "it depends on how well %s is predicted, which only the %s build has",
          branch_of(judge, new > base ? judge->new : judge->base), new > base ? "new" : "base"));
}

static bool doubts_cache(struct judge *judge) {
  double base = judge->base->traits.of[LC_TRAIT_STRIDED_ACCESSES];
  double new = judge->new->traits.of[LC_TRAIT_STRIDED_ACCESSES];
  if (!judge->nest->is_reordered || base == new ||
      judge->pair->verdict == (new > base ? LC_VERDICT_SLOWER : LC_VERDICT_FASTER))
    return false;
  return doubt(judge, lc_time_both,
               "its loops were interchanged, so it depends on whether the data fits the cache");
}

// With profiles, their times have a say in this instead.
static bool doubts_l1(struct judge *judge) {
  judge->study->rests_on_l1 =
      !survives(judge, fmax(0, judge->base->miss_cycles - judge->base->cycles),
                fmax(0, judge->new->miss_cycles - judge->new->cycles));
  return judge->study->rests_on_l1 && isnan(judge->pair->seconds_lost) &&
         doubt(judge, lc_time_both,
               lc_arena_printf(judge->arena, "the modelled ratio is %.2f, but %s",
                               judge->pair->ratio, lc_overflows_l1));
}

// No optimization changes how far an iteration moves through all its arrays.
static bool doubts_factors(struct judge *judge) {
  const struct lc_portrait *base = judge->base, *new = judge->new;
  double scale = new->advances.most / base->advances.most;
  if (!base->member || base->member != new->member || base->is_jammed || new->is_jammed ||
      judge->nest->is_reordered || scale == 1 ||
      scale != new->advances.least / base->advances.least)
    return false;
  return doubt(judge, lc_time_both,
               lc_arena_printf(judge->arena,
                               "one of its factors, %u and %u, must be wrong: by them, an "
                               "iteration moves %g bytes on in one build and %g in the other",
                               base->loop_factor, new->loop_factor, base->advances.most,
                               new->advances.most));
}

static bool is_chain_bound(const struct lc_portrait *side) {
  return side->traits.of[LC_TRAIT_CHAIN] > 0.95 * side->cycles;
}

// Latencies are exact. Throughputs are not, and so small a gap is as often absent as it is real.
static bool doubts_precision(struct judge *judge) {
  if (judge->pair->verdict == LC_VERDICT_SAME ||
      verdict_within(judge->pair->ratio, 1 + model_error) != LC_VERDICT_SAME ||
      (is_chain_bound(judge->base) && is_chain_bound(judge->new)))
    return false;
  return doubt(judge, lc_time_both,
               lc_arena_printf(judge->arena,
                               "the modelled ratio, %.2f, is within the model's error",
                               judge->pair->ratio));
}

static bool doubts_match(struct judge *judge) {
  LC_EACH (member, judge->nest->members) {
    const struct lc_pair *pair = (*member)->pair;
    if (!pair->base || !pair->new)
      continue;
    if ((pair->base->transformations ^ pair->new->transformations) & LC_COLLAPSED)
      return doubt(judge, lc_time_both, "only one side runs two of its loops as one");
    bool is_unrolled = pair->base->fate == LC_FATE_UNROLLED || pair->new->fate == LC_FATE_UNROLLED;
    if (is_unrolled && pair->base->fate != pair->new->fate &&
        !lc_member_trip_count(*member, LC_SIDE_NEW))
      return doubt(judge, "give --trip-count, or profiles with --profile",
                   "one side unrolled it fully, for a trip count that is not known");
  }
  return false;
}

// Says which side has no cycles, and why.
static void explain_no_ratio(struct judge *judge) {
  enum lc_side side = isnan(judge->base->cycles) ? LC_SIDE_BASE : LC_SIDE_NEW;
  const struct lc_source_loop_result *loop = lc_pair_loop(judge->pair, side);
  const struct lc_loop_result *main = lc_widest_main(loop);
  const char *why = loop->fate == LC_FATE_DELETED ? "has no code for it"
                    : !main                    ? "has no loop or other code that is known to be it"
                    : isnan(main->cost.cycles) ? "uses instructions that this CPU lacks"
                                               : "runs it with a factor that is not known";
  doubt(judge, lc_time_both,
        lc_arena_printf(judge->arena, "the %s build %s", lc_side_name(side), why));
}

static bool is_in_doubt(struct judge *judge, const struct lc_cpu *cpu) {
  if (doubts_match(judge) || doubts_factors(judge) || doubts_inner_loops(judge) ||
      doubts_own_share(judge))
    return true;
  judge->study->is_open_ended = doubts_callees(judge) || doubts_instructions(judge) ||
                                doubts_cache(judge) || doubts_prediction(judge, cpu);
  return judge->study->is_open_ended || doubts_paths(judge) || doubts_l1(judge) ||
         doubts_precision(judge);
}

static bool can_run(const struct lc_source_loop_result *loop) {
  const struct lc_loop_result *main = lc_widest_main(loop);
  return !main || !isnan(main->cost.cycles);
}

void lc_nest_judge(const struct lc_nest *nest, const struct lc_diff *diff, struct lc_arena *arena) {
  struct lc_study *study = nest->study;
  struct lc_pair *pair = nest->lead->pair;
  struct judge judge = {
      nest, study, &study->sides[LC_SIDE_BASE], &study->sides[LC_SIDE_NEW], pair, .arena = arena};
  judge.inner = fmin(judge.base->inner_cycles, judge.new->inner_cycles);
  LC_EACH_SIDE (side) {
    struct lc_portrait *own = &study->sides[side];
    double hidden = hidden_cycles(own, &study->sides[lc_side_other(side)]).least;
    own->cycles = can_run(lc_pair_loop(pair, side)) ? own->cycles : NAN;
    pair->sides[side].cycles = own->cycles + hidden;
    judge.beside[side] = hidden + judge.inner;
  }
  pair->ratio = (pair->sides[LC_SIDE_NEW].cycles + judge.inner) /
                (pair->sides[LC_SIDE_BASE].cycles + judge.inner);
  pair->verdict = lc_verdict_of(pair->ratio);
  if (isnan(pair->ratio))
    explain_no_ratio(&judge);
  else if (is_in_doubt(&judge, diff->new->module->cpu))
    pair->verdict = LC_VERDICT_UNKNOWN;
  if (pair->verdict != LC_VERDICT_UNKNOWN) {
    pair->flip_trip_count = study->flip_trip_count;
    pair->flipped_verdict = study->flipped_verdict;
  }
}
