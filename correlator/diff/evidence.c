// One sentence for each kind of cause, with the figures of both sides. Counts and cycles are per
// source iteration.
#include "base/text.h"
#include "diff/marks.h"
#include "diff/study.h"

#include <math.h>

#define SLOW(name) (contrast->slow->traits.of[LC_TRAIT_##name])
#define FAST(name) (contrast->fast->traits.of[LC_TRAIT_##name])

enum { MOST_INSTRUCTIONS = 6, MOST_MNEMONICS = 5 };

static const char *slow_name(const struct lc_contrast *contrast) {
  return lc_side_name(contrast->slower);
}

static const char *fast_name(const struct lc_contrast *contrast) {
  return lc_side_name(lc_side_other(contrast->slower));
}

// Either side may lack a figure: its loop may be gone, or its factor unknown.
static bool are_known(double slow, double fast) {
  return !isnan(slow) && !isnan(fast);
}

// "The new build has 3 calls per iteration, against 0"
static const char *compare(const struct lc_contrast *contrast, enum lc_trait trait,
                           const char *what, struct lc_arena *arena) {
  double slow = contrast->slow->traits.of[trait], fast = contrast->fast->traits.of[trait];
  if (are_known(slow, fast))
    return lc_arena_printf(arena, "The %s build has %.3g %s per iteration, against %.3g",
                           slow_name(contrast), slow, what, fast);
  if (are_known(contrast->slow->cycles, contrast->fast->cycles))
    return lc_arena_printf(arena, "The %s build takes %.2f cycles per iteration, against %.2f",
                           slow_name(contrast), contrast->slow->cycles, contrast->fast->cycles);
  return lc_arena_printf(arena, "The %s build has %s", slow_name(contrast), what);
}

static const char *and_limit(const struct lc_contrast *contrast, const char *start,
                             struct lc_arena *arena) {
  const char *limit = contrast->slow->limit;
  return limit ? lc_arena_printf(arena, "%s; it is limited by %s", start, limit) : start;
}

static const char *of_unrolling(const struct lc_contrast *contrast, struct lc_arena *arena) {
  const struct lc_portrait *slow = contrast->slow;
  const char *text =
      slow->is_straight != contrast->fast->is_straight
          ? lc_arena_printf(arena, "Only the %s build unrolls all %.0f iterations",
                            slow->is_straight ? slow_name(contrast) : fast_name(contrast),
                            lc_member_trips(contrast->nest->lead, contrast->slower))
          : lc_arena_printf(arena, "The %s build unrolls by %.3g, against %.3g",
                            slow_name(contrast), SLOW(UNROLL), FAST(UNROLL));
  if (SLOW(STALLS) > FAST(STALLS) + 0.05 * slow->cycles && slow->stall_resource)
    text = lc_arena_printf(arena,
                           "%s; it stalls for %.2f cycles per iteration, against %.2f, "
                           "with the %s full",
                           text, SLOW(STALLS), FAST(STALLS), slow->stall_resource);
  else if (are_known(SLOW(MICRO_OPS), FAST(MICRO_OPS)))
    text =
        lc_arena_printf(arena, "%s; the %s build runs %.3g micro-ops per iteration, against %.3g",
                        text, slow_name(contrast), SLOW(MICRO_OPS), FAST(MICRO_OPS));
  if (SLOW(STACK_ACCESSES) > FAST(STACK_ACCESSES))
    text = lc_arena_printf(arena, "%s, and has %.3g stack accesses, against %.3g", text,
                           SLOW(STACK_ACCESSES), FAST(STACK_ACCESSES));
  return text;
}

static const char *vectors_of(const struct lc_contrast *contrast, enum lc_side side,
                              struct lc_arena *arena) {
  const struct lc_portrait *portrait = &contrast->nest->study->sides[side];
  const struct lc_source_loop_result *loop = lc_member_loop(contrast->nest->lead, side);
  double width = portrait->traits.of[LC_TRAIT_VECTOR_WIDTH];
  if (loop->fate == LC_FATE_LIBCALL)
    return lc_arena_printf(arena, "calls %s",
                           loop->library_call ? loop->library_call : "a library");
  if (isnan(width))
    return "calls no library";
  if (width == 1)
    return "is scalar";
  return portrait->vector_bits
             ? lc_arena_printf(arena, "works on %.0f elements at once, in %u bits", width,
                               portrait->vector_bits)
             : lc_arena_printf(arena, "works on %.0f elements at once", width);
}

static const char *of_widths(const struct lc_contrast *contrast, struct lc_arena *arena) {
  const struct lc_pair_side *sides = contrast->nest->lead->pair->sides;
  enum lc_side faster = lc_side_other(contrast->slower);
  const char *text =
      lc_arena_printf(arena, "The %s build %s, and the %s build %s", slow_name(contrast),
                      vectors_of(contrast, contrast->slower, arena), fast_name(contrast),
                      vectors_of(contrast, faster, arena));
  double slow = sides[contrast->slower].cycles, fast = sides[faster].cycles;
  if (!are_known(slow, fast))
    return text;
  return lc_arena_printf(arena, "%s: %.2f cycles per iteration, against %.2f", text, slow, fast);
}

static const char *of_short_trips(const struct lc_contrast *contrast, struct lc_arena *arena) {
  const char *text = lc_arena_printf(
      arena, "At about %.0f iterations, the %s build's main loop takes them %u at a time",
      lc_member_trips(contrast->nest->lead, contrast->slower), slow_name(contrast),
      contrast->slow->loop_factor);
  if (SLOW(LEFT_OVER) > FAST(LEFT_OVER))
    text = lc_arena_printf(arena, "%s and leaves %.0f%% to scalar code, against %.0f%%", text,
                           100 * SLOW(LEFT_OVER), 100 * FAST(LEFT_OVER));
  return lc_arena_printf(arena, "%s; a long loop would take %.2f cycles per iteration, not %.2f",
                         text, contrast->slow->steady_cycles, contrast->slow->cycles);
}

static const char *of_fallback(const struct lc_contrast *contrast, struct lc_arena *arena) {
  const struct lc_source_loop_result *loop = lc_member_loop(contrast->nest->lead, contrast->slower);
  struct lc_check_result telling = {0};
  LC_EACH (copy, loop->loops)
    LC_EACH (check, (*copy)->checks)
      telling = check->kind >= telling.kind ? *check : telling;
  const char *text = lc_arena_printf(
      arena, "The %s build runs %.0f%% of the iterations in a fallback loop, against %.0f%%",
      slow_name(contrast), 100 * contrast->slow->in_fallbacks, 100 * contrast->fast->in_fallbacks);
  return telling.address
             ? lc_arena_printf(arena, "%s; it gets there from the %s check at %#llx", text,
                               lc_check_name(telling.kind), (unsigned long long)telling.address)
             : text;
}

static const char *of_chain(const struct lc_contrast *contrast, struct lc_arena *arena) {
  if (!lc_contrast_is_chained(contrast))
    return and_limit(contrast,
                     compare(contrast, LC_TRAIT_STALLS, "cycles of waiting for results", arena),
                     arena);
  return and_limit(contrast, compare(contrast, LC_TRAIT_CHAIN, "cycles of recurrence", arena),
                   arena);
}

static const char *of_calls(const struct lc_contrast *contrast, struct lc_arena *arena) {
  struct lc_strings names = {0};
  LC_EACH (name, contrast->slow->callees)
    if (!lc_strings_contain(&contrast->fast->callees, *name))
      LC_PUSH(arena, &names, *name);
  return lc_arena_printf(
      arena, "%s: it calls %s", compare(contrast, LC_TRAIT_CALLS, "calls", arena),
      lc_strings_join(arena, names.count ? &names : &contrast->slow->callees, ", "));
}

static const char *of_stride(const struct lc_contrast *contrast, struct lc_arena *arena) {
  if (!contrast->nest->is_reordered)
    return lc_arena_printf(arena, "Only the %s build prefetches its data", fast_name(contrast));
  uint64_t bytes = contrast->slow->stride_bytes;
  return lc_arena_printf(
      arena, "%s: the builds nest the loops in opposite orders, and it steps by %s",
      compare(contrast, LC_TRAIT_STRIDED_ACCESSES, "accesses to a new cache line", arena),
      bytes ? lc_arena_printf(arena, "%llu bytes", (unsigned long long)bytes) : "a whole row");
}

static const char *of_branches(const struct lc_contrast *contrast, struct lc_arena *arena) {
  const struct lc_portrait *slow = contrast->slow;
  const char *text = compare(contrast, LC_TRAIT_BRANCHES, "branches on data", arena);
  if (slow->branch.line && slow->branch.file)
    text = lc_arena_printf(arena, "%s, first at %s:%u", text, lc_path_name(slow->branch.file),
                           slow->branch.line);
  return slow->counted_misses
             ? lc_arena_printf(arena, "%s; in the profile, %.2f per iteration follow no pattern",
                               text, slow->misses)
             : text;
}

static const char *of_alignment(const struct lc_contrast *contrast, struct lc_arena *arena) {
  if (SLOW(MISALIGNED_ACCESSES) > FAST(MISALIGNED_ACCESSES))
    return compare(contrast, LC_TRAIT_MISALIGNED_ACCESSES, "misaligned vector accesses", arena);
  if (contrast->slow->has_wide_unaligned_access &&
      contrast->slow->vector_bits > contrast->fast->vector_bits)
    return lc_arena_printf(arena,
                           "The %s build moves %u bytes at once, so its accesses cross more "
                           "cache lines if the data is not aligned to that",
                           slow_name(contrast), contrast->slow->vector_bits / 8);
  return lc_arena_printf(arena,
                         "The %s build's loop lies across %.0f cache lines of code, against %.0f",
                         slow_name(contrast), SLOW(CODE_LINES), FAST(CODE_LINES));
}

static bool has_mnemonic(const struct lc_portrait *portrait, const char *text) {
  size_t length = strcspn(text, " \t");
  LC_EACH (insn, portrait->listing)
    if (strcspn(insn->text, " \t") == length && strncmp(insn->text, text, length) == 0)
      return true;
  return false;
}

// Those that only `own` has.
static const char *mnemonics_of(const struct lc_portrait *own, const struct lc_portrait *other,
                                struct lc_arena *arena) {
  struct lc_strings names = {0};
  LC_EACH (insn, own->listing) {
    const char *name = lc_arena_strndup(arena, insn->text, strcspn(insn->text, " \t"));
    if (insn->marks & ~LC_MARK(CHAIN) && names.count < MOST_MNEMONICS &&
        !has_mnemonic(other, name) && !lc_strings_contain(&names, name))
      LC_PUSH(arena, &names, name);
  }
  return names.count ? lc_strings_join(arena, &names, ", ") : NULL;
}

static const char *of_selection(const struct lc_contrast *contrast, struct lc_arena *arena) {
  const char *text = compare(contrast, LC_TRAIT_MICRO_OPS, "micro-ops", arena);
  if (contrast->slow->loads > 1.2 * contrast->fast->loads)
    text = lc_arena_printf(arena, "%s, and %.3g loads, against %.3g", text, contrast->slow->loads,
                           contrast->fast->loads);
  const char *gained = mnemonics_of(contrast->slow, contrast->fast, arena);
  const char *lost = mnemonics_of(contrast->fast, contrast->slow, arena);
  if (gained)
    text = lc_arena_printf(arena, "%s, with %s%s%s", text, gained, lost ? " in place of " : "",
                           lost ? lost : "");
  return and_limit(contrast, text, arena);
}

static const char *of_denormals(const struct lc_contrast *contrast, struct lc_arena *arena) {
  const char *text =
      lc_arena_printf(arena, "Only the %s build flushes denormals to zero, from its start-up code",
                      fast_name(contrast));
  if (!are_known(contrast->slow->cycles, contrast->fast->cycles))
    return text;
  return lc_arena_printf(
      arena, "%s; the model gives %.2f cycles per iteration, against %.2f, for normal numbers",
      text, contrast->slow->cycles, contrast->fast->cycles);
}

// A kind with no function of its own just compares its trait.
static const struct {
  enum lc_trait trait;
  const char *what;
  const char *(*describe)(const struct lc_contrast *, struct lc_arena *);
} kinds[LC_CAUSE_COUNT] = {
    [LC_CAUSE_UNROLLING] = {LC_TRAIT_UNROLL, .describe = of_unrolling},
    [LC_CAUSE_LOST_VECTORIZATION] = {LC_TRAIT_ARITHMETIC, .describe = of_widths},
    [LC_CAUSE_NARROWER_VECTORS] = {LC_TRAIT_ARITHMETIC, .describe = of_widths},
    [LC_CAUSE_SHORT_TRIP_COUNT] = {LC_TRAIT_LEFT_OVER, .describe = of_short_trips},
    [LC_CAUSE_RUNTIME_CHECK_FALLBACK] = {LC_TRAIT_FALLBACKS, .describe = of_fallback},
    [LC_CAUSE_DEPENDENCY_CHAIN] = {LC_TRAIT_CHAIN, .describe = of_chain},
    [LC_CAUSE_FALSE_DEPENDENCY] = {LC_TRAIT_FALSE_CHAIN,
                                   "cycles of waiting for a register that it overwrites", NULL},
    [LC_CAUSE_STORE_FORWARDING] = {LC_TRAIT_BLOCKED_LOADS,
                                   "loads that a recent store holds only part of", NULL},
    [LC_CAUSE_RELOAD] = {LC_TRAIT_RELOADS, "accesses to values that could stay in registers", NULL},
    [LC_CAUSE_GATHER_SCATTER] = {LC_TRAIT_GATHERS, "gathers or scatters", NULL},
    [LC_CAUSE_SHUFFLE_OVERHEAD] = {LC_TRAIT_SHUFFLES, "shuffles, inserts and extracts", NULL},
    [LC_CAUSE_INSTRUCTION_SELECTION] = {LC_TRAIT_ARITHMETIC, .describe = of_selection},
    [LC_CAUSE_DIVISION] = {LC_TRAIT_DIVISIONS, "divisions or square roots", NULL},
    [LC_CAUSE_SPILLS] = {LC_TRAIT_STACK_ACCESSES, "stack accesses", NULL},
    [LC_CAUSE_CALL_IN_LOOP] = {LC_TRAIT_CALLS, .describe = of_calls},
    [LC_CAUSE_MEMORY_STRIDE] = {LC_TRAIT_STRIDED_ACCESSES, .describe = of_stride},
    [LC_CAUSE_BRANCH_MISPREDICTION] = {LC_TRAIT_BRANCHES, .describe = of_branches},
    [LC_CAUSE_DENORMALS] = {LC_TRAIT_FLUSHES_DENORMALS, .describe = of_denormals},
    [LC_CAUSE_ALIGNMENT] = {LC_TRAIT_MISALIGNED_ACCESSES, .describe = of_alignment},
};

void lc_cause_describe(struct lc_cause *cause, const struct lc_contrast *contrast,
                       struct lc_arena *arena) {
  enum lc_trait trait = kinds[cause->kind].trait;
  const char *text =
      kinds[cause->kind].describe
          ? kinds[cause->kind].describe(contrast, arena)
          : and_limit(contrast, compare(contrast, trait, kinds[cause->kind].what, arena), arena);
  cause->evidence = lc_arena_printf(arena, "%s.", text);
  // Of the arithmetic, only what the other side does not use is telling.
  LC_EACH (insn, contrast->slow->listing)
    if (insn->marks >> trait & 1 && cause->instructions.count < MOST_INSTRUCTIONS &&
        (trait != LC_TRAIT_ARITHMETIC || !has_mnemonic(contrast->fast, insn->text)) &&
        !lc_strings_contain(&cause->instructions, insn->text))
      LC_PUSH(arena, &cause->instructions, insn->text);
}
