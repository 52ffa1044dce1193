// Where the compiler did less than it could, for want of a flag or a promise.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"
#include "base/text.h"
#include "source/pragma.h"

#include <math.h>

// A fallback that has this share of the time does run.
static const double LEAST_FALLBACK_SHARE = 0.1;
enum { USUAL_UNROLL = 4, MOST_UNROLL = 16 };

// Without flags to go by: only unoptimized code compares its counter in memory, and keeps nothing
// in registers from one iteration to the next.
static bool looks_unoptimized(const struct lc_inquiry *inquiry) {
  const struct lc_metrics *metrics = &inquiry->metrics;
  return metrics->stack_stores > 0 && metrics->stack_loads >= 0.6 * metrics->loads &&
         metrics->stack_loads >= 0.3 * metrics->instructions && metrics->general_registers <= 5;
}

struct lc_finding lc_advise_unoptimized(const struct lc_inquiry *inquiry) {
  const char *level = lc_producer_flag_value(&inquiry->build.producer, "-O");
  bool has_flags = lc_producer_flag_value(&inquiry->build.producer, "-m") &&
                   !lc_producer_flag_value(&inquiry->build.producer, "-fltrans");
  if (level ? !lc_text_equal(level, "0") : !has_flags && !looks_unoptimized(inquiry))
    return LC_NO_FINDING;
  double gain = inquiry->metrics.calls > 0 ? NAN : lc_gain_by_edit(inquiry, lc_edit_use_registers);
  return (struct lc_finding){
      .change = lc_ask_number(inquiry, LC_REQUEST_LEVEL, 3),
      .reason = gain > LC_LEAST_GAIN
                    ? "It was built without optimization. The gain is that of registers alone."
                    : "It was built without optimization.",
      .gain = gain > LC_LEAST_GAIN ? gain : NAN};
}

static bool is_about_vectors(const struct lc_pragma *pragma) {
  const char *text = pragma->text;
  return (strstr(text, "simd") || strstr(text, "ivdep") || strstr(text, "vector")) &&
         !strstr(text, "novector") && !strstr(text, "vectorize(disable)");
}

bool lc_skipped_vector_pragma(const struct lc_inquiry *inquiry) {
  if (inquiry->instance)
    LC_EACH (pragma, inquiry->instance->source->pragmas)
      if (is_about_vectors(pragma) &&
          lc_pragma_skipping(&inquiry->instance->source->decisions, pragma))
        return true;
  return false;
}

static struct lc_finding heed_vector_pragma(const struct lc_inquiry *inquiry, const char *text) {
  const struct lc_build *build = &inquiry->build;
  unsigned obstacles = lc_obstacles_of(inquiry).all;
  bool is_openmp = strstr(text, "omp"),
       promises = is_openmp || strstr(text, "ivdep") || strstr(text, "assume_safety");
  unsigned removed =
      LC_OBSTACLE_COST | (promises ? LC_OBSTACLE_OVERLAP : 0) |
      (is_openmp ? LC_OBSTACLE_OFF | LC_OBSTACLE_EXTREME : 0) |
      (is_openmp || build->producer.family == LC_COMPILER_CLANG ? LC_OBSTACLE_ORDER : 0);
  struct lc_widening how = {.scope = LC_WIDEN_ALL, .bits = build->usual_bits};
  double gain = lc_gain_by_new_main(inquiry, lc_widened_main(inquiry, how, false));
  if (inquiry->vector_bits || !inquiry->is_innermost || inquiry->metrics.calls > 0 || isnan(gain))
    return LC_NO_FINDING;
  enum lc_request request = promises ? LC_REQUEST_ASSUME_INDEPENDENT : LC_REQUEST_VECTORIZE;
  return (struct lc_finding){.change =
                                 lc_ask(inquiry, is_openmp ? LC_REQUEST_OPENMP_SIMD : request),
                             .gain = gain,
                             .is_upper_bound = obstacles & ~removed,
                             .changes_rounding = obstacles & removed & LC_OBSTACLE_ORDER};
}

static struct lc_finding heed_unroll_pragma(const struct lc_inquiry *inquiry, const char *text) {
  unsigned count = (unsigned)strtoul(text + strcspn(text, "0123456789"), NULL, 10);
  count = count ? LC_MIN(count, MOST_UNROLL) : USUAL_UNROLL;
  if (strstr(text, "nounroll") || strstr(text, "disable") || !inquiry->is_innermost ||
      inquiry->metrics.calls > 0)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .change = lc_ask_unroll(inquiry, count),
      .gain = lc_gain_by_new_main(inquiry, lc_unrolled_main(inquiry, count, false))};
}

static struct lc_finding heed(const struct lc_inquiry *inquiry, const struct lc_pragma *pragma) {
  if (strstr(pragma->text, "omp") && strstr(pragma->text, " for"))
    return (struct lc_finding){.change = lc_ask(inquiry, LC_REQUEST_OPENMP_THREADS),
                               .caveat = "The gain depends on the threads.",
                               .gain = NAN};
  if (is_about_vectors(pragma))
    return heed_vector_pragma(inquiry, pragma->text);
  return strstr(pragma->text, "unroll") ? heed_unroll_pragma(inquiry, pragma->text) : LC_NO_FINDING;
}

// A pragma that was read and could not be obeyed is for the rule of what stood in its way.
struct lc_finding lc_advise_ignored_pragma(const struct lc_inquiry *inquiry) {
  if (!inquiry->instance)
    return LC_NO_FINDING;
  LC_EACH (pragma, inquiry->instance->source->pragmas) {
    const struct lc_decision *skipping =
        lc_pragma_skipping(&inquiry->instance->source->decisions, pragma);
    struct lc_finding finding = skipping ? heed(inquiry, pragma) : LC_NO_FINDING;
    if (skipping && !lc_build_change_is_empty(finding.change)) {
      finding.reason = LC_SAY(inquiry, "%s.", skipping->message);
      return finding;
    }
  }
  return LC_NO_FINDING;
}

// The slowest copy that a failed test for overlap leads to, and the instructions of those tests.
static const struct lc_copy *find_alias_checks(const struct lc_inquiry *inquiry,
                                               struct lc_indices *insns) {
  const struct lc_match *match = inquiry->subject->match;
  const struct lc_copy *fallback = NULL;
  bool *is_counted = LC_NEW(inquiry->arena, bool, match->code->cfg->blocks.count);
  LC_EACH (loop, inquiry->instance->loops)
    LC_EACH (check, match->copies[*loop].checks) {
      uint32_t block = match->code->block_of[lc_code_index(match->code, check->branch)];
      if (check->kind != LC_CHECK_ALIAS || is_counted[block])
        continue;
      is_counted[block] = true;
      fallback = &match->copies[*loop];
      LC_EACH_INSN (at, match->code, block)
        if (match->code->cfg->blocks.items[block].loop == inquiry->course.around)
          LC_PUSH(inquiry->arena, insns, at);
    }
  return fallback;
}

static bool is_stored(const struct lc_source_access *access) {
  return access->is_store;
}

// The words that offer `restrict` beside the pragma; NULL where only the pragma serves.
static const char *offer_restrict(const struct lc_inquiry *inquiry, struct lc_build_change change) {
  const char *arrays = lc_inquiry_arrays(inquiry, is_stored);
  if (!arrays || !change.pragma)
    return NULL;
  return LC_SAY(inquiry, "pass %s as `%s`, or %s", arrays,
                inquiry->build.producer.language == LC_LANGUAGE_CXX ? "__restrict" : "restrict",
                lc_build_change_text(change, inquiry->arena));
}

struct lc_finding lc_advise_alias_check(const struct lc_inquiry *inquiry) {
  const struct lc_subject *subject = inquiry->subject;
  struct lc_indices insns = {0};
  const struct lc_copy *fallback = inquiry->instance ? find_alias_checks(inquiry, &insns) : NULL;
  if (!fallback || !fallback->shape.factor)
    return LC_NO_FINDING;
  struct lc_trace checks =
      lc_trace_of(subject->match->code, subject->match->flow, insns, inquiry->arena);
  double cycles = lc_model_once(subject->model, &checks, inquiry->arena).cycles;
  double slowdown = inquiry->subject->timed[fallback->body.loop].cycles / fallback->shape.factor /
                    (inquiry->timed->cycles / inquiry->factor);
  struct lc_build_change change = lc_ask(inquiry, LC_REQUEST_ASSUME_INDEPENDENT);
  struct lc_finding finding = {.change = change,
                               .action = offer_restrict(inquiry, change),
                               .caveat = "Only if no iteration reads what another one writes."};
  double share = subject->fallback_share;
  if (share >= LEAST_FALLBACK_SHARE) {
    finding.action = NULL; // they do overlap: restrict would be a lie
    finding.gain = 1 / (1 - share + share / slowdown);
    finding.reason = LC_SAY(inquiry,
                            "The test for overlap fails, so %.0f%% of its time is in a "
                            "fallback that is %.1fx slower.",
                            100 * share, slowdown);
    return finding;
  }
  bool is_reached = inquiry->trips.mean >= inquiry->factor;
  finding.gain = is_reached ? inquiry->entry_cycles / fmax(inquiry->entry_cycles - cycles, 1) : NAN;
  bool may_fail = isnan(share) && slowdown > 1.25;
  if (!(finding.gain >= LC_LEAST_GAIN))
    finding.gain = may_fail && (is_reached || !inquiry->trips.count) ? NAN : 1;
  finding.reason =
      LC_SAY(inquiry, "Each entry spends %.1f cycles testing whether its arrays overlap%s.", cycles,
             may_fail ? LC_SAY(inquiry, "; if they seem to, it runs %.1fx slower", slowdown) : "");
  return finding;
}
