// Most passes leave a given function as it is, and many of the rest give the same code as another.
// Those probes end with their build. The others are compared with both sides in three ways.
//
// Say the builds' functions differ in 80 instructions, and without licm only 20 differ from the
// other side's. By its code, that probe has then come 1 - 20 / 80 = 75% of the way. The loop's
// traits, such as its vector width, are compared likewise, and its cycles on a log scale.
//
// The model has no profile of a probe, so it is compared with its own side modelled without one.
#include "triage/passes/probe.h"

#include "analysis/analysis.h"
#include "base/file.h"
#include "base/text.h"
#include "experiment/experiment.h"

#include <math.h>
#include <string.h>

// Shares of the gap. A probe runs again if it closed so much of it, or the model expected it to.
static const double repeats_from = 0.4, expected_from = 0.75;
static const double long_run = 1.5; // seconds
static const double least_modelled_gap = 1.03;
static const double slack = 0.1; // added to traits, so that one near 0 counts little

static struct lc_arena *arena_of(const struct lc_prober *prober) {
  return prober->subject->triage->workspace.arena;
}

void lc_prober_init(struct lc_prober *prober, const struct lc_subject *subject) {
  *prober = (struct lc_prober){.subject = subject};
  lc_notes_init(&prober->notes);
}

static void discard(struct lc_pass_probe *probe) {
  struct lc_variant *variant = &probe->variant;
  lc_variant_deinit(variant);
  if (variant->folder)
    lc_folder_remove(variant->folder);
  *variant = (struct lc_variant){0};
}

void lc_prober_deinit(struct lc_prober *prober) {
  LC_EACH (probe, prober->probes)
    discard(*probe);
  lc_variant_deinit(&prober->reference);
  lc_notes_deinit(&prober->notes);
}

struct lc_pass_probe *lc_prober_add(struct lc_prober *prober, struct lc_relink_request request) {
  struct lc_pass_probe *probe = LC_NEW(arena_of(prober), struct lc_pass_probe, 1);
  *probe = (struct lc_pass_probe){
      .request = request, .by_code = NAN, .by_traits = NAN, .by_cycles = NAN, .by_time = NAN};
  LC_PUSH(arena_of(prober), &prober->probes, probe);
  return probe;
}

struct lc_pass_probe *lc_prober_add_removal(struct lc_prober *prober,
                                            const struct lc_removal *removal) {
  struct lc_relink_request request = {.change.flags = removal->flags};
  struct lc_pass_probe *probe =
      lc_prober_add(prober, removal->ir ? lc_back_end_request(removal->ir) : request);
  probe->removal = removal;
  return probe;
}

struct lc_pass_probe *lc_prober_find(const struct lc_prober *prober,
                                     const struct lc_removal *removal) {
  LC_EACH (probe, prober->probes)
    if ((*probe)->removal == removal)
      return *probe;
  return NULL;
}

// Whatever went wrong with a probe, only an interruption ends the search.
static struct lc_error *forgive(const struct lc_prober *prober, struct lc_error *error) {
  lc_error_destroy(error);
  prober->subject->triage->workspace.failure = (struct lc_failure){0};
  return lc_interruptions_check(0);
}

// The model

static struct lc_error *model(struct lc_prober *prober, struct lc_variant *variant) {
  const struct lc_subject *subject = prober->subject;
  struct lc_module_options options = subject->triage->workspace.options->analysis;
  if (!options.cpu)
    options.cpu = "native";
  if (!options.trip_count)
    options.trip_count = subject->pair->trip_count;
  memset(options.dumps, 0, sizeof options.dumps);
  LC_TRY(lc_module_init(&variant->module, variant->path, &options, &prober->notes));
  return lc_analyse_symbols(&variant->module, &subject->symbols, &variant->result);
}

static double distance(const struct lc_traits *a, const struct lc_traits *b) {
  double sum = 0;
  for (enum lc_trait trait = 0; trait < LC_TRAIT_COUNT; trait++)
    if (trait != LC_TRAIT_CODE_LINES && !isnan(a->of[trait] + b->of[trait]))
      sum += fabs(a->of[trait] - b->of[trait]) / (a->of[trait] + b->of[trait] + slack);
  return sum;
}

// `move` is the loop's time with a change, over that without.
static double share_of_gap(enum lc_side side, double move, double gap) {
  return (side == LC_SIDE_NEW ? -1 : 1) * log(move) / log(gap);
}

static struct lc_error *compare_models(struct lc_prober *prober, struct lc_pass_probe *probe) {
  LC_SCRATCH(scratch);
  const struct lc_subject *subject = prober->subject;
  if (!prober->reference.path) {
    prober->reference.path = subject->variant->path;
    LC_TRY(model(prober, &prober->reference));
  }
  if (!prober->reference.result.module)
    return NULL;
  LC_CLEANUP(lc_variant_deinit) struct lc_variant modelled = {.path = probe->variant.path};
  LC_TRY(model(prober, &modelled));
  struct lc_position at = lc_pair_loop(subject->pair, subject->side)->at;
  struct lc_diff_options options = {0};
  lc_strings_printf(&scratch, &options.only, "*:%u", at.line);
  struct lc_diff diff;
  LC_TRY(lc_diff_results(&prober->reference.result, &modelled.result, &options, &scratch, &diff));
  const struct lc_traits *goal = &subject->pair->sides[subject->other->side].traits;
  LC_EACH (pair, diff.pairs) {
    if (!pair->base || !pair->sides || !lc_position_equal(pair->base->at, at))
      continue;
    double before = distance(&pair->sides[LC_SIDE_BASE].traits, goal);
    double after = distance(&pair->sides[LC_SIDE_NEW].traits, goal);
    probe->by_traits = fmax(probe->by_traits, (before - after) / (before + slack));
    if (subject->pair->ratio > least_modelled_gap)
      probe->by_cycles =
          fmax(probe->by_cycles, share_of_gap(subject->side, pair->ratio, subject->pair->ratio));
  }
  return NULL;
}

// The code

static struct lc_error *read_listing(struct lc_prober *prober, const struct lc_pass_probe *probe,
                                     struct lc_arena *arena, struct lc_listing *listing) {
  struct lc_image *image;
  LC_TRY(lc_image_open(probe->variant.path, &(struct lc_image_options){0}, &prober->notes, &image));
  struct lc_error *error = lc_listing_of(image, &prober->subject->symbols, arena, listing);
  lc_image_close(image);
  return error;
}

static const char *find_code(const struct lc_prober *prober, const char *code) {
  if (lc_text_equal(code, prober->subject->listing.text))
    return prober->subject->listing.text;
  LC_EACH (probe, prober->probes)
    if ((*probe)->removal && lc_text_equal((*probe)->code, code))
      return (*probe)->code;
  return NULL;
}

static struct lc_error *compare(struct lc_prober *prober, struct lc_pass_probe *probe) {
  LC_SCRATCH(scratch);
  const struct lc_subject *subject = prober->subject;
  struct lc_listing listing;
  LC_TRY(read_listing(prober, probe, &scratch, &listing));
  probe->code = find_code(prober, listing.text);
  if (probe->code)
    return NULL;
  probe->code = lc_arena_strdup(arena_of(prober), listing.text);
  probe->is_novel = true;
  double before = lc_listing_distance(&subject->listing, &subject->other->listing);
  double after = lc_listing_distance(&listing, &subject->other->listing);
  probe->by_code = (before - after) / fmax(before, 1);
  if (lc_text_equal(listing.text, subject->other->listing.text))
    probe->by_code = 1;
  return compare_models(prober, probe);
}

static struct lc_error *start_build(const struct lc_prober *prober, struct lc_pass_probe *probe,
                                    struct lc_jobs *jobs) {
  const struct lc_subject *subject = prober->subject;
  size_t number = 0;
  while (prober->probes.items[number] != probe)
    number++;
  const char *name =
      lc_arena_printf(arena_of(prober), "%s-probe-%zu", subject->variant->name, number + 1);
  if (!subject->unit)
    return lc_variant_build(&probe->variant, subject->variant->workspace, name,
                            subject->variant->toolchain, &probe->request.change);
  struct lc_job job;
  LC_TRY(lc_relink_job(&probe->variant, subject->unit, name, &probe->request, &job));
  LC_PUSH(arena_of(prober), jobs, job);
  return NULL;
}

struct lc_error *lc_prober_build(struct lc_prober *prober, struct lc_probes probes) {
  struct lc_jobs jobs = {0};
  LC_EACH (probe, probes) {
    struct lc_error *error = start_build(prober, *probe, &jobs);
    if (error)
      discard(*probe);
    LC_TRY(forgive(prober, error));
  }
  LC_TRY(lc_jobs_run(&jobs));
  LC_EACH (item, probes) {
    struct lc_pass_probe *probe = *item;
    if (probe->variant.path)
      LC_TRY(forgive(prober, compare(prober, probe)));
    if (!probe->is_novel)
      discard(probe);
  }
  return NULL;
}

// The time

// A function that the side itself lacks is not one, as it holds code that was no longer inlined.
static bool is_unrelated(const struct lc_subject *subject, const struct lc_function *function) {
  if (!function || !function->symbol || lc_strings_contain(&subject->symbols, function->symbol))
    return false;
  LC_EACH (known, *lc_image_functions(subject->variant->module.image))
    if (lc_text_equal(known->symbol, function->symbol))
      return true;
  return false;
}

// Of one run, less what the module's unrelated functions took, which is only noise.
static struct lc_error *run_once(struct lc_prober *prober, struct lc_variant *variant,
                                 double *seconds) {
  LC_CLEANUP(lc_profile_deinit) struct lc_profile profile = {0};
  LC_TRY(lc_variant_run(variant, &profile, seconds));
  const struct lc_profile_module *own = NULL;
  if (variant->workspace->is_sampling)
    LC_TRY(lc_profile_find_module(&profile, variant->path, &own));
  if (!own)
    return NULL;
  struct lc_image *image;
  LC_TRY(lc_image_open(variant->path, &(struct lc_image_options){0}, &prober->notes, &image));
  const struct lc_function *previous = NULL;
  bool is_noise = false;
  LC_EACH (sample, own->samples) {
    const struct lc_function *function = lc_image_function_at(image, sample->address);
    if (function != previous)
      is_noise = is_unrelated(prober->subject, function);
    previous = function;
    *seconds -= is_noise ? sample->seconds : 0;
  }
  lc_image_close(image);
  return NULL;
}

static double share_by_time(const struct lc_prober *prober, double seconds) {
  const struct lc_subject *subject = prober->subject;
  const double *loop = subject->pair->seconds;
  if (subject->triage->basis != LC_BASIS_LOOP_TIMES)
    loop = subject->triage->whole.seconds;
  double own = loop[subject->side];
  double moved = fmax(own + seconds - prober->reference_seconds, loop[LC_SIDE_BASE] / 2);
  return share_of_gap(subject->side, moved / own, loop[LC_SIDE_NEW] / loop[LC_SIDE_BASE]);
}

// Noise only ever slows a run, so the faster of two counts. A long run needs no second one.
static struct lc_error *run_again(struct lc_prober *prober, struct lc_variant *variant,
                                  double *seconds) {
  double again = *seconds;
  if (*seconds < long_run)
    LC_TRY(run_once(prober, variant, &again));
  *seconds = fmin(*seconds, again);
  return NULL;
}

static struct lc_error *time_probe(struct lc_prober *prober, struct lc_pass_probe *probe) {
  double seconds;
  if (!prober->reference_seconds) {
    LC_TRY(run_once(prober, prober->subject->variant, &seconds));
    LC_TRY(run_again(prober, prober->subject->variant, &seconds));
    prober->reference_seconds = seconds;
  }
  LC_TRY(run_once(prober, &probe->variant, &seconds));
  if (share_by_time(prober, seconds) >= repeats_from ||
      fmax(probe->by_traits, probe->by_cycles) >= expected_from)
    LC_TRY(run_again(prober, &probe->variant, &seconds));
  probe->by_time = share_by_time(prober, seconds);
  return NULL;
}

struct lc_error *lc_prober_time(struct lc_prober *prober, struct lc_pass_probe *probe) {
  return forgive(prober, time_probe(prober, probe));
}

struct lc_error *lc_prober_measure(struct lc_prober *prober, struct lc_pass_probe *probe,
                                   double *share) {
  LC_TRY(lc_prober_build(prober, (struct lc_probes){&probe, 1, 1}));
  *share = probe->code == prober->subject->listing.text ? 0 : NAN;
  bool by_model = prober->subject->triage->basis == LC_BASIS_MODEL;
  LC_EACH (item, prober->probes) {
    struct lc_pass_probe *first = *item; // with that code
    if (!first->is_novel || first->code != probe->code)
      continue;
    if (!by_model && isnan(first->by_time))
      LC_TRY(lc_prober_time(prober, first));
    *share = by_model ? first->by_cycles : first->by_time;
  }
  return NULL;
}
