// Loops that are scalar, or whose vectors are narrower than the CPU's.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"
#include "base/text.h"

#include <math.h>

// Wider vectors bring longer tails and may lower the clock, so they must earn their place.
static const double MIN_STEP_UP = 1.15;

static const char INDEPENDENT[] = "Only if no iteration reads what another one writes.";

// An obstacle that only a rewrite removes; the first that applies is told.
static const struct rewrite {
  enum lc_blocker blocker;
  const char *reason, *action;
} rewrites[] = {
    {LC_BLOCKER_EXIT, "it can end at any iteration",
     "give it one exit with a known count; to search, test a block of elements at a time"},
    {LC_BLOCKER_STEP, "its step is not a constant",
     "count from 0 to a trip count that is worked out before it, and index by that"},
    {LC_BLOCKER_RECURRENCE, "an iteration needs a value from an earlier one",
     "reorder its statements, or move the one that carries a value into a loop of its own"},
    {LC_BLOCKER_IN_PLACE, "it may read what an earlier iteration wrote",
     "read from one array and write to another, or split the range where reads meet writes"},
    {LC_BLOCKER_BRANCHES, "of its branches", "compute both sides, and select one of the results"},
    {LC_BLOCKER_RELOAD, "its stores may change a bound, pointer or sum that it keeps in memory",
     "keep its bound, pointers and sums in local variables"},
};

// The compiler's words less their preamble, and less its advice, which the action replaces.
static const char *quoted(const struct lc_rule_context *context, const char *remark) {
  const char *preamble = strstr(remark, "not vectorized: ");
  const char *start = preamble ? preamble + strlen("not vectorized: ") : remark;
  const char *stop = strstr(start, ". ");
  size_t length = stop ? (size_t)(stop - start) : strlen(start) - lc_text_ends_with(start, ".");
  return LC_SAY(context, "It is scalar; the compiler says \"%.*s\".", (int)length, start);
}

struct cure {
  const char *reason; // completes "It is scalar because"
  struct lc_finding finding;
};

static void prescribe(const struct lc_rule_context *context, struct cure *cure,
                      struct lc_build_change step, const char *reason) {
  struct lc_build_change *all = &cure->finding.change;
  if (step.edit && all->edit && strstr(all->edit, step.edit))
    step.edit = NULL;
  *all = lc_build_change_join(*all, step, context->arena);
  cure->reason = cure->reason ? cure->reason : reason;
}

static void cure_by_request(const struct lc_rule_context *context, unsigned blockers,
                            unsigned lanes, struct cure *cure) {
  const struct lc_build_info *build = &context->build;
  struct lc_finding *finding = &cure->finding;
  if (blockers & LC_BLOCKER_FORBIDDEN)
    prescribe(context, cure, LC_BY_HAND("remove the pragma that forbids vectorization"),
              "a pragma says so");
  if (blockers & LC_BLOCKER_OFF) {
    prescribe(context, cure, lc_ask_vectorizer(context), "the flags hold the vectorizer back");
    finding->is_upper_bound |=
        context->metrics.array_access_efficiency < 100; // it may still decline
  }
  if (blockers & LC_BLOCKER_ERRNO) {
    prescribe(context, cure, lc_ask(context, LC_REQUEST_NO_ERRNO), "sqrt may have to set errno");
    finding->caveat = "Math functions then leave errno alone.";
  }
  if (blockers & LC_BLOCKER_EXTREME) {
    prescribe(context, cure, lc_ask(context, LC_REQUEST_FINITE_MATH),
              "a NaN would make its minimum or maximum depend on the order");
    finding->caveat = "Only if no value in the file is ever NaN or infinite.";
  }
  if (blockers & LC_BLOCKER_CONDITIONAL_SUM) {
    prescribe(context, cure, LC_BY_HAND("add in every iteration, as in sum += test ? x : 0"), NULL);
    finding->is_upper_bound = true;
  }
  if (blockers & (LC_BLOCKER_ORDER | LC_BLOCKER_CONDITIONAL_SUM)) {
    prescribe(context, cure, lc_ask_reordering(context), "its FP operations must stay in order");
    finding->changes_rounding = true;
  }
  // These pragmas replace the one that allows reordering, and allow it too.
  if (blockers & LC_BLOCKER_OVERLAP) {
    prescribe(context, cure, lc_ask(context, LC_REQUEST_ASSUME_INDEPENDENT),
              "its arrays may overlap");
    finding->caveat = INDEPENDENT;
  } else if (blockers & LC_BLOCKER_COST) {
    prescribe(context, cure, lc_ask_number(context, LC_REQUEST_VECTOR_WIDTH, lanes), NULL);
    finding->is_upper_bound = true;
    finding->caveat = lc_build_takes_clang_pragmas(build) ? NULL : INDEPENDENT;
  }
}

static bool asks_for_vectors(const struct lc_rule_context *context) {
  return lc_rule_context_has_pragma(context, "simd") ||
         lc_rule_context_has_pragma(context, "ivdep") ||
         lc_rule_context_has_pragma(context, "vectorize(enable)") ||
         lc_rule_context_has_pragma(context, "assume_safety");
}

static struct lc_finding unexplained(const struct lc_rule_context *context, double gain) {
  if (!(gain >= 2) || context->build.asked_for_remarks ||
      (context->instance && context->instance->decisions.count))
    return LC_NO_FINDING;
  const char *step = "ask its compiler for an optimization report";
  if (!context->build.unit)
    step = "rebuild with debug info";
  else if (lc_producer_takes_known_flags(&context->build.producer))
    step = "rebuild with the flags of `loopcorr cflags`";
  return (struct lc_finding){
      .action = LC_SAY(context, "%s, to learn why it is scalar", step),
      .reason = LC_SAY(context, "If it can be vectorized, it would be up to %.1fx faster.", gain),
      .gain = NAN};
}

static struct lc_finding vectorizing(const struct lc_rule_context *context,
                                     struct lc_blockers blockers) {
  struct lc_widening how = {.scope = LC_WIDEN_ALL, .bits = context->build.usual_bits};
  struct lc_new_main main = lc_widened_main(context, how, false);
  double gain = lc_gain_by_new_main(context, main);
  // The masks and blends that would replace its branches are not modelled.
  struct cure cure = {
      .finding = {.gain = gain,
                  .is_upper_bound = (context->metrics.branches > 0 && !context->sets_errno) ||
                                    lc_walks_with_gaps(context)}};
  for (const struct rewrite *row = rewrites; row < rewrites + LC_COUNT_OF(rewrites); row++)
    if (blockers.all & row->blocker && !cure.reason) {
      prescribe(context, &cure, LC_BY_HAND(row->action), row->reason);
      cure.finding.is_upper_bound = true;
    }
  cure_by_request(context, blockers.all, main.lanes, &cure);
  if (lc_build_change_is_empty(cure.finding.change) || isnan(gain))
    return unexplained(context, fmin(gain, isnan(gain) ? 0 : lc_gain_limit(context)));
  cure.finding.reason =
      LC_SAY(context, "%s A %u-bit vector would take %u elements.",
             blockers.remark ? quoted(context, blockers.remark)
                             : LC_SAY(context, "It is scalar because %s.", cure.reason),
             how.bits, main.lanes);
  return cure.finding;
}

// Then this loop is what runs when that code does not, and the vector code was unrolled away.
static bool has_vector_version(const struct lc_rule_context *context) {
  if (context->instance)
    LC_EACH (decision, context->instance->decisions)
      if (decision->kind == LC_DECISION_VECTORIZED && decision->width != 1)
        return true;
  return false;
}

// A loop that stores nothing is all about the value that it carries; one with no array has no
// lanes.
static bool is_hopeless(const struct lc_rule_context *context, unsigned blockers) {
  const struct lc_metrics *metrics = &context->metrics;
  return blockers & (LC_BLOCKER_OTHER | LC_BLOCKER_CALL | LC_BLOCKER_SCATTER) ||
         metrics->x87_instructions > 0 ||
         (blockers & LC_BLOCKER_RECURRENCE && metrics->stores == metrics->stack_stores) ||
         (blockers & LC_BLOCKER_EXIT && metrics->streams[LC_STRIDE_UNIT] == 0);
}

struct lc_finding lc_advise_not_vectorized(const struct lc_rule_context *context) {
  if (context->vector_bits || lc_skipped_vector_pragma(context))
    return LC_NO_FINDING;
  struct lc_blockers blockers = lc_blockers_of(context);
  if (asks_for_vectors(context)) // in vain, so asking again cannot help
    blockers.all &= ~(LC_BLOCKER_COST | LC_BLOCKER_OVERLAP |
                      (context->build.producer.family == LC_COMPILER_CLANG ? LC_BLOCKER_ORDER : 0));
  if (is_hopeless(context, blockers.all) || (!blockers.all && has_vector_version(context)))
    return LC_NO_FINDING;
  return vectorizing(context, blockers);
}

static struct lc_finding widening(const struct lc_rule_context *context, unsigned bits) {
  const struct lc_build_info *build = &context->build;
  // The flags for wider vectors bring FMA too.
  bool gains_fma = !build->has_fma && lc_cpu_has_extension(context->cpu, "fma");
  struct lc_rule_context fused = *context;
  if (gains_fma)
    fused.body = lc_edited(context, lc_edit_fuse, &context->body);
  struct lc_new_main main =
      lc_widened_main(&fused, (struct lc_widening){.scope = LC_WIDEN_ALL, .bits = bits}, false);
  struct lc_finding finding = {
      .change = lc_ask_vector_bits(context, bits),
      .reason = LC_SAY(context, "It uses %u-bit vectors, where this CPU can take %u bits.",
                       context->vector_bits, bits),
      .gain = lc_gain_by_new_main(context, main),
      .is_upper_bound =
          context->binary_loop->shape.vector_width <= 1 || context->metrics.shuffles > 0,
      .changes_rounding =
          lc_reduces_floats(context) ||
          (gains_fma && context->metrics.flop_mul > 0 && context->metrics.flop_add_sub > 0)};
  if (bits == 512 && build->widest_bits < 512 && context->metrics.masked_accesses > 0) {
    finding.reason =
        LC_SAY(context, "%s AVX-512 also masks its accesses more cheaply.", finding.reason);
    finding.is_upper_bound = true;
  } else if (!gains_fma && finding.gain > (double)bits / context->vector_bits) {
    finding.gain = (double)bits / context->vector_bits; // the rest is that of simpler instructions
    finding.is_upper_bound |= build->arch == LC_ARCH_AARCH64;
  }
  if (build->arch == LC_ARCH_X86_64 && context->vector_bits < build->usual_bits)
    finding.change = LC_NO_CHANGE; // it did not even take those that it had
  bool has_change = !lc_build_change_is_empty(finding.change);
  if (has_change && bits > build->widest_bits)
    finding.caveat = "The program then needs a CPU with those vectors.";
  // The compiler had them and chose not to, as is its right unless it is told.
  if (!has_change && bits <= build->usual_bits && lc_build_takes_clang_pragmas(build) &&
      build->arch == LC_ARCH_X86_64 && context->binary_loop->shape.vector_width > 1) {
    finding.change =
        lc_ask_number(context, LC_REQUEST_VECTOR_WIDTH,
                      context->binary_loop->shape.vector_width * bits / context->vector_bits);
    finding.is_upper_bound = true;
  }
  return isnan(finding.gain) ? LC_NO_FINDING : finding;
}

struct lc_finding lc_advise_narrow_vectors(const struct lc_rule_context *context) {
  struct lc_finding best = {.gain = 1 / MIN_STEP_UP};
  if (!context->vector_bits || lc_rule_context_has_pragma(context, "safelen") ||
      lc_is_written_with_intrinsics(context))
    return LC_NO_FINDING;
  for (unsigned bits = 128; bits <= context->cpu->vector_bits; bits *= 2) {
    struct lc_finding finding =
        bits > context->vector_bits ? widening(context, bits) : LC_NO_FINDING;
    if (!lc_build_change_is_empty(finding.change) && finding.gain > best.gain * MIN_STEP_UP)
      best = finding;
  }
  if (!lc_build_change_is_empty(best.change) &&
      (lc_rule_context_has_pragma(context, "vectorize_width") ||
       lc_rule_context_has_pragma(context, "simdlen")))
    best.change = (struct lc_build_change){.edit = "take the width out of its pragma",
                                           .flags = best.change.flags};
  return best;
}
