// Loops that are scalar, or whose vectors are narrower than the CPU's.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"
#include "base/text.h"

#include <math.h>

// Wider vectors bring longer tails and may lower the clock, so they must earn their place.
static const double LEAST_STEP_UP = 1.15;

static const char INDEPENDENT[] = "Only if no iteration reads what another one writes.";

// An obstacle that only a rewrite removes; the first that applies is told.
static const struct rewrite {
  enum lc_obstacle obstacle;
  const char *reason, *action;
} rewrites[] = {
    {LC_OBSTACLE_EXIT, "it can end at any iteration",
     "give it one exit with a known count; to search, test a block of elements at a time"},
    {LC_OBSTACLE_STEP, "its step is not a constant",
     "count from 0 to a trip count that is worked out before it, and index by that"},
    {LC_OBSTACLE_RECURRENCE, "an iteration needs a value from an earlier one",
     "reorder its statements, or move the one that carries a value into a loop of its own"},
    {LC_OBSTACLE_IN_PLACE, "it may read what an earlier iteration wrote",
     "read from one array and write to another, or split the range where reads meet writes"},
    {LC_OBSTACLE_BRANCHES, "of its branches", "compute both sides, and select one of the results"},
    {LC_OBSTACLE_RELOAD, "its stores may change a bound, pointer or sum that it keeps in memory",
     "keep its bound, pointers and sums in local variables"},
};

// The compiler's words less their preamble, and less its advice, which the action replaces.
static const char *quoted(const struct lc_inquiry *inquiry, const char *remark) {
  const char *preamble = strstr(remark, "not vectorized: ");
  const char *start = preamble ? preamble + strlen("not vectorized: ") : remark;
  const char *stop = strstr(start, ". ");
  size_t length = stop ? (size_t)(stop - start) : strlen(start) - lc_text_ends_with(start, ".");
  return LC_SAY(inquiry, "It is scalar; the compiler says \"%.*s\".", (int)length, start);
}

struct cure {
  const char *reason; // completes "It is scalar because"
  struct lc_finding finding;
};

static void prescribe(const struct lc_inquiry *inquiry, struct cure *cure,
                      struct lc_build_change step, const char *reason) {
  struct lc_build_change *all = &cure->finding.change;
  if (step.edit && all->edit && strstr(all->edit, step.edit))
    step.edit = NULL;
  *all = lc_build_change_join(*all, step, inquiry->arena);
  cure->reason = cure->reason ? cure->reason : reason;
}

static void cure_by_request(const struct lc_inquiry *inquiry, unsigned obstacles, unsigned lanes,
                            struct cure *cure) {
  const struct lc_build *build = &inquiry->build;
  struct lc_finding *finding = &cure->finding;
  if (obstacles & LC_OBSTACLE_FORBIDDEN)
    prescribe(inquiry, cure, LC_BY_HAND("remove the pragma that forbids vectorization"),
              "a pragma says so");
  if (obstacles & LC_OBSTACLE_OFF) {
    prescribe(inquiry, cure, lc_ask_vectorizer(inquiry), "the flags hold the vectorizer back");
    finding->is_upper_bound |=
        inquiry->metrics.array_access_efficiency < 100; // it may still decline
  }
  if (obstacles & LC_OBSTACLE_ERRNO) {
    prescribe(inquiry, cure, lc_ask(inquiry, LC_REQUEST_NO_ERRNO), "sqrt may have to set errno");
    finding->caveat = "Math functions then leave errno alone.";
  }
  if (obstacles & LC_OBSTACLE_EXTREME) {
    prescribe(inquiry, cure, lc_ask(inquiry, LC_REQUEST_FINITE_MATH),
              "a NaN would make its minimum or maximum depend on the order");
    finding->caveat = "Only if no value in the file is ever NaN or infinite.";
  }
  if (obstacles & LC_OBSTACLE_CONDITIONAL_SUM) {
    prescribe(inquiry, cure, LC_BY_HAND("add in every iteration, as in sum += test ? x : 0"), NULL);
    finding->is_upper_bound = true;
  }
  if (obstacles & (LC_OBSTACLE_ORDER | LC_OBSTACLE_CONDITIONAL_SUM)) {
    prescribe(inquiry, cure, lc_ask_reordering(inquiry), "its FP operations must stay in order");
    finding->changes_rounding = true;
  }
  // These pragmas replace the one that allows reordering, and allow it too.
  if (obstacles & LC_OBSTACLE_OVERLAP) {
    prescribe(inquiry, cure, lc_ask(inquiry, LC_REQUEST_ASSUME_INDEPENDENT),
              "its arrays may overlap");
    finding->caveat = INDEPENDENT;
  } else if (obstacles & LC_OBSTACLE_COST) {
    prescribe(inquiry, cure, lc_ask_number(inquiry, LC_REQUEST_VECTOR_WIDTH, lanes), NULL);
    finding->is_upper_bound = true;
    finding->caveat = lc_build_takes_clang_pragmas(build) ? NULL : INDEPENDENT;
  }
}

static bool asks_for_vectors(const struct lc_inquiry *inquiry) {
  return lc_inquiry_has_pragma(inquiry, "simd") || lc_inquiry_has_pragma(inquiry, "ivdep") ||
         lc_inquiry_has_pragma(inquiry, "vectorize(enable)") ||
         lc_inquiry_has_pragma(inquiry, "assume_safety");
}

static struct lc_finding unexplained(const struct lc_inquiry *inquiry, double gain) {
  if (!(gain >= 2) || inquiry->build.asked_for_remarks ||
      (inquiry->instance && inquiry->instance->decisions.count))
    return LC_NO_FINDING;
  const char *step = "ask its compiler for an optimization report";
  if (!inquiry->build.unit)
    step = "rebuild with debug info";
  else if (lc_producer_takes_known_flags(&inquiry->build.producer))
    step = "rebuild with the flags of `loopcorr cflags`";
  return (struct lc_finding){
      .action = LC_SAY(inquiry, "%s, to learn why it is scalar", step),
      .reason = LC_SAY(inquiry, "If it can be vectorized, it would be up to %.1fx faster.", gain),
      .gain = NAN};
}

static struct lc_finding vectorizing(const struct lc_inquiry *inquiry,
                                     struct lc_obstacles obstacles) {
  struct lc_widening how = {.scope = LC_WIDEN_ALL, .bits = inquiry->build.usual_bits};
  struct lc_new_main main = lc_widened_main(inquiry, how, false);
  double gain = lc_gain_by_new_main(inquiry, main);
  // The masks and blends that would replace its branches are not modelled.
  struct cure cure = {
      .finding = {.gain = gain,
                  .is_upper_bound = (inquiry->metrics.branches > 0 && !inquiry->sets_errno) ||
                                    lc_walks_with_gaps(inquiry)}};
  for (const struct rewrite *row = rewrites; row < rewrites + LC_COUNT_OF(rewrites); row++)
    if (obstacles.all & row->obstacle && !cure.reason) {
      prescribe(inquiry, &cure, LC_BY_HAND(row->action), row->reason);
      cure.finding.is_upper_bound = true;
    }
  cure_by_request(inquiry, obstacles.all, main.lanes, &cure);
  if (lc_build_change_is_empty(cure.finding.change) || isnan(gain))
    return unexplained(inquiry, fmin(gain, isnan(gain) ? 0 : lc_gain_limit(inquiry)));
  cure.finding.reason =
      LC_SAY(inquiry, "%s A %u-bit vector would take %u elements.",
             obstacles.remark ? quoted(inquiry, obstacles.remark)
                              : LC_SAY(inquiry, "It is scalar because %s.", cure.reason),
             how.bits, main.lanes);
  return cure.finding;
}

// Then this loop is what runs when that code does not, and the vector code was unrolled away.
static bool has_vector_version(const struct lc_inquiry *inquiry) {
  if (inquiry->instance)
    LC_EACH (decision, inquiry->instance->decisions)
      if (decision->kind == LC_DECISION_VECTORIZED && decision->width != 1)
        return true;
  return false;
}

// A loop that stores nothing is all about the value that it carries; one with no array has no
// lanes.
static bool is_hopeless(const struct lc_inquiry *inquiry, unsigned obstacles) {
  const struct lc_metrics *metrics = &inquiry->metrics;
  return obstacles & (LC_OBSTACLE_OTHER | LC_OBSTACLE_CALL | LC_OBSTACLE_SCATTER) ||
         metrics->x87_instructions > 0 ||
         (obstacles & LC_OBSTACLE_RECURRENCE && metrics->stores == metrics->stack_stores) ||
         (obstacles & LC_OBSTACLE_EXIT && metrics->streams[LC_STRIDE_UNIT] == 0);
}

struct lc_finding lc_advise_not_vectorized(const struct lc_inquiry *inquiry) {
  if (inquiry->vector_bits || lc_skipped_vector_pragma(inquiry))
    return LC_NO_FINDING;
  struct lc_obstacles obstacles = lc_obstacles_of(inquiry);
  if (asks_for_vectors(inquiry)) // in vain, so asking again cannot help
    obstacles.all &=
        ~(LC_OBSTACLE_COST | LC_OBSTACLE_OVERLAP |
          (inquiry->build.producer.family == LC_COMPILER_CLANG ? LC_OBSTACLE_ORDER : 0));
  if (is_hopeless(inquiry, obstacles.all) || (!obstacles.all && has_vector_version(inquiry)))
    return LC_NO_FINDING;
  return vectorizing(inquiry, obstacles);
}

static struct lc_finding widening(const struct lc_inquiry *inquiry, unsigned bits) {
  const struct lc_build *build = &inquiry->build;
  // The flags for wider vectors bring FMA too.
  bool gains_fma = !build->has_fma && lc_cpu_has_extension(inquiry->cpu, "fma");
  struct lc_inquiry fused = *inquiry;
  if (gains_fma)
    fused.body = lc_edit_apply(inquiry, lc_edit_fuse, &inquiry->body);
  struct lc_new_main main =
      lc_widened_main(&fused, (struct lc_widening){.scope = LC_WIDEN_ALL, .bits = bits}, false);
  struct lc_finding finding = {
      .change = lc_ask_vector_bits(inquiry, bits),
      .reason = LC_SAY(inquiry, "It uses %u-bit vectors, where this CPU can take %u bits.",
                       inquiry->vector_bits, bits),
      .gain = lc_gain_by_new_main(inquiry, main),
      .is_upper_bound = inquiry->copy->shape.vector_width <= 1 || inquiry->metrics.shuffles > 0,
      .changes_rounding =
          lc_reduces_floats(inquiry) ||
          (gains_fma && inquiry->metrics.flop_mul > 0 && inquiry->metrics.flop_add_sub > 0)};
  if (bits == 512 && build->widest_bits < 512 && inquiry->metrics.masked_accesses > 0) {
    finding.reason =
        LC_SAY(inquiry, "%s AVX-512 also masks its accesses more cheaply.", finding.reason);
    finding.is_upper_bound = true;
  } else if (!gains_fma && finding.gain > (double)bits / inquiry->vector_bits) {
    finding.gain = (double)bits / inquiry->vector_bits; // the rest is that of simpler instructions
    finding.is_upper_bound |= build->arch == LC_ARCH_AARCH64;
  }
  if (build->arch == LC_ARCH_X86_64 && inquiry->vector_bits < build->usual_bits)
    finding.change = LC_NO_CHANGE; // it did not even take those that it had
  bool has_change = !lc_build_change_is_empty(finding.change);
  if (has_change && bits > build->widest_bits)
    finding.caveat = "The program then needs a CPU with those vectors.";
  // The compiler had them and chose not to, as is its right unless it is told.
  if (!has_change && bits <= build->usual_bits && lc_build_takes_clang_pragmas(build) &&
      build->arch == LC_ARCH_X86_64 && inquiry->copy->shape.vector_width > 1) {
    finding.change = lc_ask_number(inquiry, LC_REQUEST_VECTOR_WIDTH,
                                   inquiry->copy->shape.vector_width * bits / inquiry->vector_bits);
    finding.is_upper_bound = true;
  }
  return isnan(finding.gain) ? LC_NO_FINDING : finding;
}

struct lc_finding lc_advise_narrow_vectors(const struct lc_inquiry *inquiry) {
  struct lc_finding best = {.gain = 1 / LEAST_STEP_UP};
  if (!inquiry->vector_bits || lc_inquiry_has_pragma(inquiry, "safelen") ||
      lc_is_written_with_intrinsics(inquiry))
    return LC_NO_FINDING;
  for (unsigned bits = 128; bits <= inquiry->cpu->vector_bits; bits *= 2) {
    struct lc_finding finding =
        bits > inquiry->vector_bits ? widening(inquiry, bits) : LC_NO_FINDING;
    if (!lc_build_change_is_empty(finding.change) && finding.gain > best.gain * LEAST_STEP_UP)
      best = finding;
  }
  if (!lc_build_change_is_empty(best.change) &&
      (lc_inquiry_has_pragma(inquiry, "vectorize_width") ||
       lc_inquiry_has_pragma(inquiry, "simdlen")))
    best.change = (struct lc_build_change){.edit = "take the width out of its pragma",
                                           .flags = best.change.flags};
  return best;
}
