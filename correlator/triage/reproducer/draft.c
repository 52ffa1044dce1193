// The two outputs are compared as `diff` compares any two builds, at the trip count of the real
// run. The model is blind to some regressions, such as a branch that is often mispredicted. So the
// outputs are also compared with the real builds.
#include "triage/reproducer/draft.h"

#include "analysis/analysis.h"
#include "base/text.h"
#include "triage/passes/listing.h"

#include <math.h>
#include <string.h>

enum { STRAY_INSTRUCTIONS = 4 };

static const double least_gap = 1.02;
static const double shown_from = 0.6; // of the real gap, on a log scale
static const double cycles_within = 0.1;
// Of the instructions in which the real builds differ, those that an output may differ in from its
// own build.
static const double code_within = 0.3;

struct outputs {
  struct lc_module modules[LC_SIDE_COUNT];
  struct lc_result results[LC_SIDE_COUNT];
  struct lc_notes notes; // about objects that the user never sees
  struct lc_arena arena;
};

static void outputs_deinit(struct outputs *outputs) {
  LC_EACH_SIDE (side) {
    lc_result_deinit(&outputs->results[side]);
    lc_module_deinit(&outputs->modules[side]);
  }
  lc_notes_deinit(&outputs->notes);
  lc_arena_deinit(&outputs->arena);
}

static struct lc_error *analyse(const struct lc_draft *draft, struct outputs *outputs) {
  const struct lc_module_options *given = &draft->triage->workspace.options->analysis;
  struct lc_module_options options = {.cpu = given->cpu ? given->cpu : "native",
                                      .trip_count = given->trip_count ? given->trip_count
                                                                      : draft->pair->trip_count};
  LC_EACH_SIDE (side) {
    const char *path =
        lc_arena_printf(&outputs->arena, "%s/%s.o", draft->folder, lc_side_name(side));
    LC_TRY(lc_module_init(&outputs->modules[side], path, &options, &outputs->notes));
    LC_TRY(lc_analyse_module_to_compare(&outputs->modules[side], &outputs->results[side]));
  }
  return NULL;
}

static bool is_like(const struct lc_source_loop_result *loop,
                    const struct lc_source_loop_result *real) {
  const struct lc_loop_result *own = lc_widest_main(loop), *wanted = lc_widest_main(real);
  if (!own || !wanted)
    return !own && !wanted;
  return own->shape.factor == wanted->shape.factor &&
         fabs(own->cost.max_cycles / wanted->cost.max_cycles - 1) <= cycles_within;
}

// The input may be either side's, and so may its line numbers.
static bool is_sought(const struct lc_draft *draft, const struct lc_pair *pair) {
  const struct lc_pair *real = draft->pair;
  if (!pair->base || !pair->new)
    return false;
  if (!draft->has_loop)
    return true;
  return !lc_pair_is_function(pair) &&
         (pair->new->at.line == real->new->at.line || pair->new->at.line == real->base->at.line);
}

// Of several instances of the loop, the one that lost most counts.
static struct lc_error *compare_loops(const struct lc_draft *draft, struct outputs *outputs,
                                      struct lc_draft_verdict *verdict) {
  struct lc_diff_options options = {0};
  LC_EACH_SIDE (side)
    if (draft->has_loop)
      lc_strings_printf(&outputs->arena, &options.only, "*:%u",
                        lc_pair_loop(draft->pair, side)->at.line);
  struct lc_diff diff;
  LC_TRY(lc_diff_results(&outputs->results[LC_SIDE_BASE], &outputs->results[LC_SIDE_NEW], &options,
                         &outputs->arena, &diff));
  const struct lc_pair *worst = NULL;
  double most = -1;
  LC_EACH (pair, diff.pairs)
    if (is_sought(draft, pair) && fmax(pair->ratio, 0) > most) {
      most = fmax(pair->ratio, 0);
      worst = pair;
    }
  if (!worst)
    return NULL;
  verdict->ratio = worst->ratio;
  verdict->cause = worst->causes.count ? worst->causes.items->name : NULL;
  LC_EACH_SIDE (side) {
    const struct lc_source_loop_result *loop = lc_pair_loop(worst, side);
    verdict->factors[side] = lc_widest_main(loop) ? lc_widest_main(loop)->shape.factor : 0;
    verdict->has_real_loop[side] = is_like(loop, lc_pair_loop(draft->pair, side));
  }
  return NULL;
}

// A function that a real build has only inlined can be compared by its loop alone.
static struct lc_error *compare_code(const struct lc_draft *draft, struct outputs *outputs,
                                     struct lc_draft_verdict *verdict) {
  struct lc_arena *arena = &outputs->arena;
  struct lc_strings symbols = {0};
  LC_EACH (function, *lc_image_functions(outputs->modules[LC_SIDE_NEW].image))
    if (function->symbol)
      LC_PUSH(arena, &symbols, function->symbol);
  struct lc_listing all[LC_SIDE_COUNT], own[LC_SIDE_COUNT], real[LC_SIDE_COUNT];
  const char *symbol = draft->symbol;
  LC_EACH_SIDE (side) {
    const struct lc_image *image = outputs->modules[side].image;
    const struct lc_strings root = {&symbol, 1, 1};
    LC_TRY(lc_listing_of(image, &symbols, arena, &all[side]));
    LC_TRY(lc_listing_of(image, &root, arena, &own[side]));
    LC_TRY(lc_listing_of(draft->triage->variants[side].module.image, &root, arena, &real[side]));
  }
  verdict->differs = !lc_text_equal(all[LC_SIDE_BASE].text, all[LC_SIDE_NEW].text);
  double allowed = fmax(STRAY_INSTRUCTIONS, code_within * lc_listing_distance(&real[0], &real[1]));
  LC_EACH_SIDE (side) {
    bool is_comparable = own[side].kinds.count && real[side].kinds.count;
    bool is_near = is_comparable && lc_listing_distance(&own[side], &real[side]) <= allowed;
    if (!draft->has_loop)
      verdict->has_real_loop[side] = is_near;
    // Likeness to its own build proves nothing if it is as like the other.
    bool is_told_apart = !is_like(draft->pair->base, draft->pair->new);
    if (is_comparable)
      is_told_apart = is_near && lc_listing_distance(&own[side], &real[side]) <
                                     lc_listing_distance(&own[side], &real[lc_side_other(side)]);
    verdict->has_real_code[side] = verdict->has_real_loop[side] && is_told_apart;
  }
  return NULL;
}

struct lc_error *lc_draft_model(const struct lc_draft *draft, struct lc_draft_verdict *verdict) {
  *verdict = (struct lc_draft_verdict){.ratio = NAN};
  LC_CLEANUP(outputs_deinit) struct outputs outputs = {0};
  lc_notes_init(&outputs.notes);
  LC_TRY(analyse(draft, &outputs));
  LC_TRY(compare_loops(draft, &outputs, verdict));
  return compare_code(draft, &outputs, verdict);
}

// The real builds were modelled with the paths of a run. Where the code is the same, a smaller gap
// is due only to that.
static bool shows_gap(const struct lc_draft *draft) {
  double ratio = draft->verdict.ratio, real = draft->pair->ratio;
  double measured = draft->pair->measured.ratio;
  if (draft->triage->basis != LC_BASIS_MODEL && measured > least_gap &&
      !(real < measured && log(real) >= shown_from * log(measured)))
    real = measured;
  if (draft->is_faithful && lc_verdict_of(ratio) == LC_VERDICT_SLOWER)
    return true;
  return ratio > least_gap && log(ratio) >= shown_from * log(real);
}

struct lc_error *lc_draft_judge(struct lc_draft *draft) {
  LC_SCRATCH(scratch);
  LC_EACH_SIDE (side)
    LC_TRY(lc_standalone_compile(&draft->sides[side], draft->folder, lc_side_name(side),
                                 lc_standalone_is_ir(&draft->sides[side]) ? "-c" : "-g -c", NULL,
                                 &scratch));
  LC_TRY(lc_draft_model(draft, &draft->verdict));
  // Without the pass the code is not the base's, and a trial has already shown that it is fast.
  const bool *is_real = draft->verdict.has_real_code;
  draft->is_faithful = is_real[LC_SIDE_NEW] && (is_real[LC_SIDE_BASE] || draft->omits_pass);
  draft->shows_gap = shows_gap(draft);
  return NULL;
}
