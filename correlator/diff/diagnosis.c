// A cause is a candidate if the slower side has more of what it is about. Its share is the part of
// the modelled gap that closes when that is taken from both sides. The largest share comes first,
// unless a cause that can bring it about has nearly as much: when unrolling brought the spills, it
// is unrolling.
//
// Where the model does not account for a measured gap, the causes that it cannot see come first.
#include "base/libfunc.h"
#include "base/text.h"
#include "diff/study.h"

#include <math.h>

#define KIND(name) (UINT32_C(1) << LC_CAUSE_##name)
#define SLOW(name) (contrast->slow->traits.of[LC_TRAIT_##name])
#define FAST(name) (contrast->fast->traits.of[LC_TRAIT_##name])
// Whether the slower side has clearly more of a trait.
#define AILS(name) (SLOW(name) > 1.2 * FAST(name) + 0.01)

static const double least_share = 0.15;
// A cause goes before one that it can bring about if it has this much of that one's share.
static const double root_share = 0.6;
// The model accounts for a measured gap if it sees this much of it.
static const double accounted_share = 0.45;

// Compilers unroll loops as short as this before they vectorize, and longer ones after.
enum { MOST_EARLY_UNROLLING = 16, OP_CACHE_LINES = 256 };

static const uint32_t widths = KIND(LOST_VECTORIZATION) | KIND(NARROWER_VECTORS);
static const uint32_t symptoms = KIND(DEPENDENCY_CHAIN) | KIND(INSTRUCTION_SELECTION);
static const uint32_t traffic = KIND(RELOAD) | KIND(SPILLS) | KIND(SHUFFLE_OVERHEAD);

struct candidates {
  uint32_t kinds;
  double shares[LC_CAUSE_COUNT];
};

// The share of the gap that closes if the sides cost so much instead; NaN if the model sees no gap.
static double closes(const struct lc_contrast *contrast, double slow, double fast) {
  fast = isnan(fast) ? contrast->fast->cycles : fast; // nothing can be taken from a saved result
  double gap = contrast->slow->cycles - contrast->fast->cycles;
  double share = gap > 0.03 * contrast->fast->cycles ? 1 - (slow - fast) / gap : NAN;
  return isnan(share) ? NAN : fmax(0, fmin(1, share));
}

static double share_without(const struct lc_contrast *contrast, enum lc_cause_kind kind) {
  return closes(contrast, contrast->slow->without[kind], contrast->fast->without[kind]);
}

static void offer(struct candidates *candidates, enum lc_cause_kind kind, bool applies,
                  double share) {
  if (applies) {
    candidates->kinds |= UINT32_C(1) << kind;
    candidates->shares[kind] = share;
  }
}

static bool is_narrower(const struct lc_contrast *contrast) {
  const struct lc_portrait *slow = contrast->slow, *fast = contrast->fast;
  // Fewer lanes in the same registers and accesses stand in for an instruction that is missing.
  if (slow->loop_width > 1 && fast->loop_width > 1)
    return slow->loop_width < fast->loop_width &&
           (!slow->vector_bits || slow->vector_bits < fast->vector_bits ||
            slow->access_bytes < fast->access_bytes);
  return FAST(VECTOR_WIDTH) > SLOW(VECTOR_WIDTH) &&
         (!slow->vector_bits || slow->vector_bits < fast->vector_bits);
}

static void offer_widths(struct candidates *candidates, const struct lc_contrast *contrast) {
  bool is_scalar = SLOW(VECTOR_WIDTH) == 1;
  if (contrast->slow->is_library_call)
    return;
  if (contrast->fast->is_library_call) {
    offer(candidates, is_scalar ? LC_CAUSE_LOST_VECTORIZATION : LC_CAUSE_NARROWER_VECTORS, true, 1);
    return;
  }
  double widened = contrast->slow->cycles * SLOW(VECTOR_WIDTH) / FAST(VECTOR_WIDTH);
  double share = closes(contrast, widened, contrast->fast->cycles);
  offer(candidates, is_scalar ? LC_CAUSE_LOST_VECTORIZATION : LC_CAUSE_NARROWER_VECTORS,
        is_narrower(contrast), isnan(share) && contrast->fast->hidden.most > 0 ? 1 : share);
}

// Whether unrolling the lead fully, on one side, is what changed its vectors.
static bool unrolling_decided_width(const struct lc_contrast *contrast) {
  return contrast->slow->is_straight != contrast->fast->is_straight &&
         lc_member_trips(contrast->nest->lead, contrast->slower) <= 2 * MOST_EARLY_UNROLLING &&
         (contrast->slow->is_straight ||
          lc_member_trips(contrast->nest->lead, contrast->slower) <= MOST_EARLY_UNROLLING);
}

static void offer_unrolling(struct candidates *candidates, const struct lc_contrast *contrast) {
  const struct lc_portrait *slow = contrast->slow, *fast = contrast->fast;
  if (slow->is_library_call || fast->is_library_call)
    return;
  if (unrolling_decided_width(contrast))
    offer(candidates, LC_CAUSE_UNROLLING, true, closes(contrast, 0, 0));
  else if (SLOW(UNROLL) >= 1.5 * FAST(UNROLL) && SLOW(FACTOR) > FAST(FACTOR))
    offer(candidates, LC_CAUSE_UNROLLING, true, share_without(contrast, LC_CAUSE_UNROLLING));
  else if (FAST(UNROLL) >= 1.5 * SLOW(UNROLL) && FAST(FACTOR) > SLOW(FACTOR))
    offer(candidates, LC_CAUSE_UNROLLING, true,
          closes(contrast, slow->without_control, fast->without_control));
}

static bool calls_more(const struct lc_contrast *contrast) {
  if (contrast->fast->is_library_call)
    return false;
  LC_EACH (callee, contrast->fast->callees)
    if (lc_libfunc_of(*callee).is_vector)
      return false; // a vector variant of the other side's callee
  return SLOW(CALLS) > 1.2 * FAST(CALLS);
}

bool lc_contrast_is_chained(const struct lc_contrast *contrast) {
  return SLOW(CHAIN) > 1.05 * FAST(CHAIN) && SLOW(CHAIN) > 0.7 * contrast->slow->steady_cycles;
}

static bool strides_more(const struct lc_contrast *contrast) {
  return contrast->nest->is_reordered && AILS(STRIDED_ACCESSES);
}

static bool falls_back(const struct lc_contrast *contrast) {
  return contrast->slow->in_fallbacks > contrast->fast->in_fallbacks + 0.1;
}

// A saved result counts its loads, but does not know which of them are reloads.
static bool reloads_more(const struct lc_contrast *contrast) {
  if (isnan(SLOW(RELOADS)) || isnan(FAST(RELOADS)))
    return SLOW(RELOADS) != 0 && SLOW(VECTOR_WIDTH) == FAST(VECTOR_WIDTH) &&
           contrast->slow->loads > 1.2 * contrast->fast->loads;
  return AILS(RELOADS);
}

static void offer_removals(struct candidates *candidates, const struct lc_contrast *contrast) {
  const struct {
    enum lc_cause_kind kind;
    bool applies;
  } rows[] = {
      {LC_CAUSE_DEPENDENCY_CHAIN,
       lc_contrast_is_chained(contrast) ||
           SLOW(STALLS) - FAST(STALLS) >
               0.5 * fabs(contrast->slow->cycles - contrast->fast->cycles) +
                   0.03 * contrast->slow->cycles},
      {LC_CAUSE_FALSE_DEPENDENCY, AILS(FALSE_CHAIN)},
      {LC_CAUSE_STORE_FORWARDING, AILS(BLOCKED_LOADS)},
      {LC_CAUSE_RELOAD, reloads_more(contrast)},
      {LC_CAUSE_GATHER_SCATTER, AILS(GATHERS)},
      {LC_CAUSE_SHUFFLE_OVERHEAD, AILS(SHUFFLES)},
      {LC_CAUSE_DIVISION, AILS(DIVISIONS) || (SLOW(DIVISIONS) > 0 && !is_narrower(contrast) &&
                                              share_without(contrast, LC_CAUSE_DIVISION) > 0.5 &&
                                              !AILS(STALLS) && !lc_contrast_is_chained(contrast))},
      {LC_CAUSE_SPILLS, AILS(STACK_ACCESSES)},
      {LC_CAUSE_ALIGNMENT, AILS(MISALIGNED_ACCESSES)},
  };
  for (size_t at = 0; at < LC_COUNT_OF(rows); at++)
    offer(candidates, rows[at].kind, rows[at].applies, share_without(contrast, rows[at].kind));
}

static struct candidates find_candidates(const struct lc_contrast *contrast) {
  const struct lc_portrait *slow = contrast->slow, *fast = contrast->fast;
  struct candidates candidates = {0};
  offer_removals(&candidates, contrast);
  offer_widths(&candidates, contrast);
  offer_unrolling(&candidates, contrast);
  offer(&candidates, LC_CAUSE_CALL_IN_LOOP, calls_more(contrast), 1);
  offer(&candidates, LC_CAUSE_RUNTIME_CHECK_FALLBACK, falls_back(contrast), closes(contrast, 0, 0));
  offer(&candidates, LC_CAUSE_SHORT_TRIP_COUNT,
        !slow->is_straight && !fast->is_straight && !falls_back(contrast) &&
            slow->cycles > 1.05 * slow->steady_cycles &&
            (SLOW(LEFT_OVER) > FAST(LEFT_OVER) || slow->loop_factor > fast->loop_factor),
        closes(contrast, slow->steady_cycles, fast->steady_cycles));
  offer(&candidates, LC_CAUSE_INSTRUCTION_SELECTION,
        !is_narrower(contrast) && (AILS(MICRO_OPS) || !AILS(MISALIGNED_ACCESSES)),
        1 - closes(contrast, slow->without_all, fast->without_all));
  return candidates;
}

// The causes that may be mere consequences of this one.
static uint32_t brought_by(enum lc_cause_kind kind, const struct lc_contrast *contrast) {
  uint32_t thinner = SLOW(UNROLL) < FAST(UNROLL) && !unrolling_decided_width(contrast) &&
                             contrast->slow->is_straight == contrast->fast->is_straight
                         ? KIND(UNROLLING)
                         : 0;
  switch (kind) {
  case LC_CAUSE_RUNTIME_CHECK_FALLBACK:
    return ~KIND(RUNTIME_CHECK_FALLBACK);
  case LC_CAUSE_SHORT_TRIP_COUNT:
  case LC_CAUSE_CALL_IN_LOOP:
    return ~(KIND(RUNTIME_CHECK_FALLBACK) | KIND(SHORT_TRIP_COUNT) | KIND(CALL_IN_LOOP));
  case LC_CAUSE_UNROLLING:
    if (unrolling_decided_width(contrast))
      return widths | symptoms | traffic | KIND(ALIGNMENT);
    return SLOW(UNROLL) > FAST(UNROLL) ? symptoms | traffic : KIND(ALIGNMENT);
  case LC_CAUSE_DIVISION:
    return widths | symptoms | KIND(SPILLS) | KIND(SHUFFLE_OVERHEAD);
  case LC_CAUSE_STORE_FORWARDING:
  case LC_CAUSE_FALSE_DEPENDENCY:
    return widths | symptoms | traffic;
  case LC_CAUSE_LOST_VECTORIZATION:
  case LC_CAUSE_NARROWER_VECTORS:
    return symptoms | traffic | KIND(ALIGNMENT) |
           (unrolling_decided_width(contrast) ? 0 : KIND(UNROLLING));
  case LC_CAUSE_GATHER_SCATTER:
    return symptoms | traffic;
  case LC_CAUSE_RELOAD:
    // A loop that reloads its bound is not unrolled, and one that reloads a divisor divides again.
    return symptoms | KIND(ALIGNMENT) | KIND(DIVISION) * (share_without(contrast, kind) > 0.8) |
           thinner;
  case LC_CAUSE_SPILLS:
    return symptoms | KIND(ALIGNMENT);
  case LC_CAUSE_SHUFFLE_OVERHEAD:
    return KIND(DEPENDENCY_CHAIN);
  case LC_CAUSE_INSTRUCTION_SELECTION:
    // Shuffles that come with more arithmetic on the same vectors stand in for an instruction.
    return contrast->slow->vector_bits == contrast->fast->vector_bits && AILS(ARITHMETIC)
               ? KIND(SHUFFLE_OVERHEAD)
               : 0;
  default:
    return 0;
  }
}

// Among equal shares and among suspects, the more particular cause first.
static const enum lc_cause_kind precedence[] = {LC_CAUSE_RUNTIME_CHECK_FALLBACK,
                                                LC_CAUSE_CALL_IN_LOOP,
                                                LC_CAUSE_SHORT_TRIP_COUNT,
                                                LC_CAUSE_STORE_FORWARDING,
                                                LC_CAUSE_GATHER_SCATTER,
                                                LC_CAUSE_FALSE_DEPENDENCY,
                                                LC_CAUSE_DIVISION,
                                                LC_CAUSE_LOST_VECTORIZATION,
                                                LC_CAUSE_NARROWER_VECTORS,
                                                LC_CAUSE_UNROLLING,
                                                LC_CAUSE_RELOAD,
                                                LC_CAUSE_SPILLS,
                                                LC_CAUSE_SHUFFLE_OVERHEAD,
                                                LC_CAUSE_DEPENDENCY_CHAIN,
                                                LC_CAUSE_ALIGNMENT,
                                                LC_CAUSE_INSTRUCTION_SELECTION};

// LC_CAUSE_COUNT if none of these kinds has a share worth naming.
static enum lc_cause_kind largest_of(const struct candidates *candidates, uint32_t kinds) {
  enum lc_cause_kind best = LC_CAUSE_COUNT;
  for (size_t at = 0; at < LC_COUNT_OF(precedence); at++) {
    enum lc_cause_kind kind = precedence[at];
    if (kinds >> kind & 1 &&
        candidates->shares[kind] >
            (best == LC_CAUSE_COUNT ? least_share : candidates->shares[best] + 0.02))
      best = kind;
  }
  return best;
}

// Shuffles and the arithmetic between them take the same ports, so neither has the whole share.
static double root_share_of(enum lc_cause_kind root) {
  return root == LC_CAUSE_INSTRUCTION_SELECTION ? 0.75 * root_share : root_share;
}

static enum lc_cause_kind root_of(const struct candidates *candidates, uint32_t kinds,
                                  const struct lc_contrast *contrast) {
  for (enum lc_cause_kind kind = largest_of(candidates, kinds); kind != LC_CAUSE_COUNT;) {
    kinds &= ~(UINT32_C(1) << kind);
    uint32_t roots = 0;
    for (enum lc_cause_kind root = 0; root < LC_CAUSE_COUNT; root++)
      if (brought_by(root, contrast) >> kind & 1 &&
          candidates->shares[root] >= root_share_of(root) * candidates->shares[kind])
        roots |= UINT32_C(1) << root;
    enum lc_cause_kind root = largest_of(candidates, kinds & roots);
    if (root == LC_CAUSE_COUNT)
      return kind;
    kind = root;
  }
  return LC_CAUSE_COUNT;
}

// The list

struct diagnosis {
  const struct lc_contrast *contrast;
  struct lc_pair *pair;
  uint32_t listed;
  struct lc_arena *arena;
};

static void list(struct diagnosis *diagnosis, enum lc_cause_kind kind, bool applies, double share) {
  if (!applies || diagnosis->listed >> kind & 1)
    return;
  // What a cause looks like to the core is no second cause.
  const struct lc_contrast *contrast = diagnosis->contrast;
  uint32_t echoes =
      symptoms | KIND(ALIGNMENT) | (SLOW(UNROLL) < FAST(UNROLL) ? KIND(UNROLLING) : 0);
  if (kind == LC_CAUSE_SHORT_TRIP_COUNT || kind == LC_CAUSE_RUNTIME_CHECK_FALLBACK)
    echoes |= traffic;
  diagnosis->listed |=
      UINT32_C(1) << kind | (isnan(share) ? 0 : brought_by(kind, contrast) & echoes);
  LC_PUSH(diagnosis->arena, &diagnosis->pair->causes, {.kind = kind, .share = share});
}

static void list_modelled(struct diagnosis *diagnosis, const struct candidates *candidates) {
  for (;;) {
    enum lc_cause_kind kind =
        root_of(candidates, candidates->kinds & ~diagnosis->listed, diagnosis->contrast);
    if (kind == LC_CAUSE_COUNT)
      return;
    list(diagnosis, kind, true, candidates->shares[kind]);
  }
}

static bool mispredicts_more(const struct lc_contrast *contrast) {
  return contrast->slow->misses > 1.5 * contrast->fast->misses + 0.01;
}

// Neither the model nor a profile sees these.
static void list_unseen(struct diagnosis *diagnosis) {
  const struct lc_contrast *contrast = diagnosis->contrast;
  list(diagnosis, LC_CAUSE_BRANCH_MISPREDICTION, mispredicts_more(contrast), NAN);
  list(diagnosis, LC_CAUSE_DENORMALS, FAST(FLUSHES_DENORMALS) > SLOW(FLUSHES_DENORMALS), NAN);
  list(diagnosis, LC_CAUSE_MEMORY_STRIDE,
       contrast->fast->has_prefetch && !contrast->slow->has_prefetch, NAN);
}

// What differs, though the model gives it no part in the gap.
static void list_suspects(struct diagnosis *diagnosis, const struct candidates *candidates) {
  const struct lc_contrast *contrast = diagnosis->contrast;
  uint32_t kinds = candidates->kinds & ~(KIND(INSTRUCTION_SELECTION) | KIND(ALIGNMENT));
  if (SLOW(UNROLL) < FAST(UNROLL) || SLOW(CODE_LINES) < OP_CACHE_LINES)
    kinds &= ~KIND(UNROLLING);
  for (size_t at = 0; at < LC_COUNT_OF(precedence); at++)
    list(diagnosis, precedence[at], kinds >> precedence[at] & 1, NAN);
  bool is_wider = contrast->slow->has_wide_unaligned_access &&
                  contrast->slow->vector_bits > contrast->fast->vector_bits;
  list(diagnosis, LC_CAUSE_ALIGNMENT, AILS(MISALIGNED_ACCESSES) || is_wider, NAN);
  list(diagnosis, LC_CAUSE_UNROLLING, candidates->kinds & KIND(UNROLLING), NAN);
  list(diagnosis, LC_CAUSE_INSTRUCTION_SELECTION, AILS(MICRO_OPS), NAN);
  list(diagnosis, LC_CAUSE_ALIGNMENT,
       SLOW(CODE_LINES) > FAST(CODE_LINES) &&
           diagnosis->pair->measured.verdict != LC_VERDICT_UNKNOWN,
       NAN);
}

// Whether the model sees enough of the gap that the verdict is about.
static bool is_accounted_for(const struct lc_pair *pair, enum lc_side slower) {
  double modelled = slower == LC_SIDE_NEW ? pair->ratio : 1 / pair->ratio;
  double measured = slower == LC_SIDE_NEW ? pair->measured.ratio : 1 / pair->measured.ratio;
  if (pair->measured.verdict == LC_VERDICT_UNKNOWN)
    return pair->verdict != LC_VERDICT_UNKNOWN;
  return modelled - 1 >= accounted_share * (measured - 1);
}

static void list_causes(struct diagnosis *diagnosis) {
  const struct lc_contrast *contrast = diagnosis->contrast;
  const struct lc_pair *pair = diagnosis->pair;
  struct candidates candidates = find_candidates(contrast);
  list(diagnosis, LC_CAUSE_RUNTIME_CHECK_FALLBACK, falls_back(contrast),
       candidates.shares[LC_CAUSE_RUNTIME_CHECK_FALLBACK]);
  list(diagnosis, LC_CAUSE_MEMORY_STRIDE, strides_more(contrast), NAN);
  bool is_accounted = is_accounted_for(pair, contrast->slower);
  if (!is_accounted) {
    list(diagnosis, LC_CAUSE_CALL_IN_LOOP, calls_more(contrast), NAN);
    list_unseen(diagnosis);
  }
  list_modelled(diagnosis, &candidates);
  if (pair->verdict == LC_VERDICT_UNKNOWN)
    return;
  if (!is_accounted || !pair->causes.count)
    list_suspects(diagnosis, &candidates);
  // The same work in as many instructions differs in what they are, or else in where they lie.
  list(diagnosis,
       fabs(SLOW(MICRO_OPS) / FAST(MICRO_OPS) - 1) < 0.01 && !is_accounted
           ? LC_CAUSE_ALIGNMENT
           : LC_CAUSE_INSTRUCTION_SELECTION,
       !pair->causes.count && !isnan(SLOW(MICRO_OPS)), NAN);
}

static struct lc_contrast contrast_of(const struct lc_nest *nest, enum lc_side slower) {
  return (struct lc_contrast){nest, slower, &nest->study->sides[slower],
                              &nest->study->sides[lc_side_other(slower)]};
}

void lc_nest_diagnose(const struct lc_nest *nest, struct lc_situation situation,
                      struct lc_arena *arena) {
  struct lc_pair *pair = nest->lead->pair;
  if (pair->verdict == LC_VERDICT_SAME)
    return;
  // Nothing speaks of a gap if one side has no figures and no run was timed.
  if (pair->verdict == LC_VERDICT_UNKNOWN && isnan(pair->ratio))
    return;
  // With no verdict, the suspects are what could make the new build slower.
  situation.slower = pair->verdict == LC_VERDICT_FASTER ? LC_SIDE_BASE : LC_SIDE_NEW;
  struct lc_traits traits[] = {pair->sides[LC_SIDE_BASE].traits, pair->sides[LC_SIDE_NEW].traits};
  situation.traits = traits;
  LC_EACH_SIDE (side)
    situation.has_fma[side] = nest->study->sides[side].has_fma;
  struct lc_contrast contrast = contrast_of(nest, situation.slower);
  list_causes(&(struct diagnosis){&contrast, pair, .arena = arena});
  LC_EACH (cause, pair->causes) {
    lc_cause_describe(cause, &contrast, arena);
    cause->experiments = lc_experiments_for(cause->kind, &situation, arena);
  }
}
