// A table of recipes. Each belongs to a cause, fits some compilers, and pushes one trait one way.
// It is proposed for whichever side that would bring nearer to the other.
#include "diff/experiment.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

// What stands for "{}" in a recipe.
enum number { NO_NUMBER, OTHER_UNROLL, OTHER_WIDTH, HALF_WIDTH };
enum compilers { CLANG = 1 << LC_COMPILER_CLANG, GCC = 1 << LC_COMPILER_GCC, BOTH = CLANG | GCC };
enum direction { FALLS, RISES };
enum caveat {
  X86_ONLY = 1,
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

struct recipe {
  enum lc_cause_kind kind;
  enum lc_trait trait;
  enum direction direction;
  enum compilers compilers;
  const char *text;
  enum number number;
  unsigned caveats;
  unsigned since; // the first major version that has it
};

#define RECIPE(cause, trait_name, way, who, ...)                                                   \
  {.kind = LC_CAUSE_##cause,                                                                       \
   .trait = LC_TRAIT_##trait_name,                                                                 \
   .direction = (way),                                                                             \
   .compilers = (who),                                                                             \
   .text = __VA_ARGS__},

static const struct recipe recipes[] = {
#include "diff/experiments.def"
};

// A trait has moved if it changed by more than this part of its larger value.
static const double least_move = 0.1;

static bool has_moved(double before, double after, bool rises) {
  return (rises ? after - before : before - after) > least_move * fmax(before, after);
}

bool lc_experiment_took_effect(const struct lc_experiment *experiment,
                               const struct lc_traits *before, const struct lc_traits *after) {
  return has_moved(before->of[experiment->trait], after->of[experiment->trait],
                   experiment->trait_rises);
}

// The caveats that a side does not meet.
static unsigned unmet_by(const struct lc_situation *situation, enum lc_side side) {
  const double *traits = situation->traits[side].of;
  bool is_vectorized = traits[LC_TRAIT_FACTOR] > traits[LC_TRAIT_UNROLL];
  return (situation->is_x86 ? 0 : X86_ONLY) | (traits[LC_TRAIT_UNROLL] > 1 ? 0 : IF_UNROLLED) |
         (is_vectorized ? IF_NOT_VECTORIZED : IF_VECTORIZED) |
         (situation->has_fma[side] ? 0 : IF_FMA) |
         (traits[LC_TRAIT_CALLS] + traits[LC_TRAIT_DIVISIONS] > 0 ? 0 : IF_MATH);
}

static bool fits(const struct recipe *recipe, const struct lc_situation *situation,
                 enum lc_side side) {
  const struct lc_producer *producer = &situation->producers[side];
  if (!(recipe->compilers & 1U << producer->family) || producer->major < recipe->since ||
      recipe->caveats & unmet_by(situation, side))
    return false;
  if (recipe->caveats & (FOR_SLOWER | FOR_FASTER))
    return !!(recipe->caveats & FOR_SLOWER) == (side == situation->slower);
  return has_moved(situation->traits[side].of[recipe->trait],
                   situation->traits[lc_side_other(side)].of[recipe->trait], recipe->direction);
}

static double number_for(enum number number, const struct lc_situation *situation,
                         enum lc_side side) {
  const double *own = situation->traits[side].of;
  const double *other = situation->traits[lc_side_other(side)].of;
  switch (number) {
  case OTHER_UNROLL:
    return round(other[LC_TRAIT_UNROLL]);
  case OTHER_WIDTH:
    return exp2(round(log2(other[LC_TRAIT_VECTOR_WIDTH])));

  default:
    return floor(own[LC_TRAIT_VECTOR_WIDTH] / 2);
  }
}

// NULL if the number is not known.
static const char *text_for(const struct recipe *recipe, const struct lc_situation *situation,
                            enum lc_side side, struct lc_arena *arena) {
  const char *gap = strstr(recipe->text, "{}");
  if (!gap)
    return recipe->text;
  double number = number_for(recipe->number, situation, side);
  return number >= 1 ? lc_arena_printf(arena, "%.*s%.0f%s", (int)(gap - recipe->text), recipe->text,
                                       number, gap + strlen("{}"))
                     : NULL;
}

struct lc_experiments lc_experiments_for(enum lc_cause_kind kind,
                                         const struct lc_situation *situation,
                                         struct lc_arena *arena) {
  struct lc_experiments experiments = {0};
  const enum lc_side sides[] = {situation->slower, lc_side_other(situation->slower)};
  for (const enum lc_side *side = sides; side < sides + LC_COUNT_OF(sides); side++)
    for (const struct recipe *recipe = recipes; recipe < recipes + LC_COUNT_OF(recipes); recipe++) {
      const char *text = recipe->kind == kind && fits(recipe, situation, *side)
                             ? text_for(recipe, situation, *side, arena)
                             : NULL;
      if (text)
        LC_PUSH(arena, &experiments,
                {.side = *side,
                 .is_remedy = side == sides,
                 .flags = *text == '#' ? NULL : text,
                 .pragma = *text == '#' ? text : NULL,
                 .changes_results = recipe->caveats & CHANGES_RESULTS,
                 .trait = recipe->trait,
                 .trait_rises = recipe->direction == RISES});
    }
  return experiments;
}
