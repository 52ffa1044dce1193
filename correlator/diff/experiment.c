// A table of requests to the compiler. Each belongs to a cause, and pushes one trait one way. It is
// proposed for whichever side that would bring nearer to the other, if its compiler can be asked.
#include "diff/experiment.h"

#include "advice/recipe.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

// A request's argument that depends on the loop.
enum number { NO_NUMBER, OTHER_UNROLL, OTHER_WIDTH, HALF_WIDTH };
enum compilers { CLANG = 1 << LC_COMPILER_CLANG, GCC = 1 << LC_COMPILER_GCC, BOTH = CLANG | GCC };
enum direction { FALLS, RISES };
enum caveat {
  CHANGES_RESULTS = 2,
  FOR_SLOWER = 4,
  FOR_FASTER = 8,
  // Of the side to change.
  IF_UNROLLED = 16,
  IF_VECTORIZED = 32, // by the loop vectorizer
  IF_NOT_VECTORIZED = 64,
  IF_FMA = 128,
  IF_MATH = 256, // it calls, divides or takes roots
};

struct row {
  enum lc_cause_kind kind;
  enum lc_trait trait;
  enum direction direction;
  enum compilers compilers;
  enum lc_request request;
  const char *argument;
  enum number number;
  unsigned caveats;
};

#define EXPERIMENT(cause, trait_name, way, who, ...)                                               \
  {.kind = LC_CAUSE_##cause,                                                                       \
   .trait = LC_TRAIT_##trait_name,                                                                 \
   .direction = (way),                                                                             \
   .compilers = (who),                                                                             \
   .request = LC_REQUEST_##__VA_ARGS__},

static const struct row rows[] = {
#include "diff/experiments.def"
};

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

// The caveats that a side does not meet.
static unsigned unmet_by(const struct lc_experiment_input *input, enum lc_side side) {
  const double *traits = input->traits[side].of;
  bool is_vectorized = traits[LC_TRAIT_FACTOR] > traits[LC_TRAIT_UNROLL];
  return (traits[LC_TRAIT_UNROLL] > 1 ? 0 : IF_UNROLLED) |
         (is_vectorized ? IF_NOT_VECTORIZED : IF_VECTORIZED) | (input->has_fma[side] ? 0 : IF_FMA) |
         (traits[LC_TRAIT_CALLS] + traits[LC_TRAIT_DIVISIONS] > 0 ? 0 : IF_MATH);
}

static bool fits(const struct row *row, const struct lc_experiment_input *input,
                 enum lc_side side) {
  if (!(row->compilers & 1U << input->builds[side].producer.family) ||
      row->caveats & unmet_by(input, side))
    return false;
  if (row->caveats & (FOR_SLOWER | FOR_FASTER))
    return !!(row->caveats & FOR_SLOWER) == (side == input->slower);
  return has_moved(input->traits[side].of[row->trait],
                   input->traits[lc_side_other(side)].of[row->trait], row->direction);
}

static double number_for(enum number number, const struct lc_experiment_input *input,
                         enum lc_side side) {
  const double *own = input->traits[side].of;
  const double *other = input->traits[lc_side_other(side)].of;
  switch (number) {
  case OTHER_UNROLL:
    return round(other[LC_TRAIT_UNROLL]);
  case OTHER_WIDTH:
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
static struct lc_build_change spell(const struct row *row, const struct lc_experiment_input *input,
                                    enum lc_side side, const struct lc_build_info *build,
                                    struct lc_arena *arena) {
  if (!row->number)
    return lc_spell(build, row->request, row->argument, arena);
  double number = number_for(row->number, input, side);
  if (!(number >= 1))
    return (struct lc_build_change){0};
  return lc_spell(build, row->request, lc_arena_printf(arena, "%.0f", number), arena);
}

// Not if it needs an edit by hand, nor if the build has it already.
static bool can_be_tried(struct lc_build_change change, const struct lc_build_info *build) {
  return !change.edit && (change.pragma || !are_all_given(&build->producer, change.flags));
}

struct lc_experiments lc_experiments_for(enum lc_cause_kind kind,
                                         const struct lc_experiment_input *input,
                                         struct lc_arena *arena) {
  struct lc_experiments experiments = {0};
  const enum lc_side sides[] = {input->slower, lc_side_other(input->slower)};
  for (const enum lc_side *side = sides; side < sides + LC_COUNT_OF(sides); side++)
    for (const struct row *row = rows; row < rows + LC_COUNT_OF(rows); row++) {
      if (row->kind != kind || !fits(row, input, *side))
        continue;
      const struct lc_build_info *own = &input->builds[*side],
                                 *other = &input->builds[lc_side_other(*side)];
      struct lc_build_change change = spell(row, input, *side, own, arena);
      if (can_be_tried(change, own))
        LC_PUSH(arena, &experiments,
                {.side = *side,
                 .is_remedy = side == sides,
                 .flags = change.flags,
                 .pragma = change.pragma,
                 .control = spell(row, input, *side, other, arena),
                 .changes_results = row->caveats & CHANGES_RESULTS,
                 .trait = row->trait,
                 .trait_rises = row->direction == RISES});
    }
  return experiments;
}
