// Each pass is taken out alone. Plain bisection would also drop all later passes, and so blame the
// first whose absence makes the code bad enough. Probes pick the candidates, and only a trial, with
// its control, names a pass.
//
// Several passes may close one gap. If loop-vectorize made a slow loop, then so did loop-rotate,
// without which it vectorizes nothing. So the search goes in waves and ends at the first proof: the
// vectorizers, then other transforms from the last to the first, then the passes that enable them.
// The new build goes before the base.
//
// To make the base as slow as the new build proves little, as any damage can do that. So there the
// code must also come to resemble the new build's.
#include "triage/passes/search.h"

#include "base/parallel.h"
#include "base/text.h"
#include "triage/passes/bisection.h"
#include "triage/passes/crossing.h"
#include "triage/passes/proof.h"

#include <math.h>
#include <string.h>

enum {
  MAX_TIMED_TRIALS = 3,
  MAX_MODELLED_TRIALS = 8,
  MIN_TIMED_PROBES = 10,
  BUILDS_PER_WORKER = 4
};

static const double max_seconds = 240, max_timing_seconds = 20, progress_seconds = 5;
static const double faint_below = 1.12;
// Shares of the gap.
static const double promises_from = 0.25, resembles_from = 0.5, copies_from = 0.9;
static const double closes_from = 0.55, closes_fully_from = 0.75, overshoots_from = 1.4;

struct search {
  struct lc_triage *triage;
  struct lc_pass_result *result;
  struct lc_subject subjects[LC_SIDE_COUNT];
  struct lc_prober probers[LC_SIDE_COUNT];
  struct lc_probes tested;   // by a trial
  double deadline, reported; // on the clock; the second is of the latest word on progress
  double timing_seconds;     // spent on probes
  bool is_cut_short;
};

struct wave {
  enum lc_side side;
  unsigned roles;   // a bit for each enum lc_pass_role; 0 for bisection
  bool is_thorough; // it also times the probes that promise nothing, and takes a partial gain
};

enum {
  VECTORIZERS = 1 << LC_PASS_VECTORIZER,
  TRANSFORMS = 1 << LC_PASS_TRANSFORM,
  ENABLERS = 1 << LC_PASS_ENABLER,
  SWITCHED = ENABLERS << 1, // the other build's flags turn it off
};

static const struct wave waves[] = {
    {LC_SIDE_NEW, SWITCHED, false},
    {LC_SIDE_BASE, SWITCHED, false},
    {LC_SIDE_NEW, VECTORIZERS, false},
    {LC_SIDE_NEW, TRANSFORMS, false},
    {LC_SIDE_NEW, ENABLERS, false},
    {LC_SIDE_BASE, VECTORIZERS | TRANSFORMS, false},
    {LC_SIDE_NEW, VECTORIZERS | TRANSFORMS | ENABLERS, true},
    {LC_SIDE_NEW, 0, false},
    {LC_SIDE_BASE, VECTORIZERS | TRANSFORMS | ENABLERS, true},
};

static void search_deinit(struct search *search) {
  LC_EACH_SIDE (side)
    lc_prober_deinit(&search->probers[side]);
}

static bool is_modelled(const struct search *search) {
  return search->triage->basis == LC_BASIS_MODEL;
}

// A run or two say nothing about such a gap.
static bool is_faint(const struct search *search) {
  return !is_modelled(search) && search->result->pair->measured.ratio < faint_below;
}

static bool goes_on(struct search *search) {
  if (search->result->name)
    return false;
  size_t most = is_modelled(search) ? MAX_MODELLED_TRIALS : MAX_TIMED_TRIALS;
  search->is_cut_short |= lc_seconds_now() > search->deadline || search->tested.count >= most;
  return lc_seconds_now() <= search->deadline && search->tested.count < most;
}

static bool is_in_wave(const struct lc_subject *subject, const struct lc_removal *removal,
                       const struct wave *wave) {
  if (wave->roles != SWITCHED)
    return wave->roles & 1U << removal->role;
  LC_SCRATCH(scratch);
  const char *disabled = lc_producer_flag_value(&subject->other->build.producer, "-opt-disable=");
  struct lc_strings passes = lc_strings_split(&scratch, disabled ? disabled : "", ",");
  return lc_strings_contain(&passes, removal->pass) ||
         (removal->implied_by && strstr(subject->other->variant->command, removal->implied_by)) ||
         strstr(subject->other->variant->command, removal->flags);
}

static double resemblance(const struct lc_pass_probe *probe) {
  return fmax(probe->by_code, probe->by_traits);
}

// If not, as when a branch is mispredicted, it cannot rule a pass out either.
static bool model_sees_gap(const struct search *search) {
  const struct lc_pair *pair = search->result->pair;
  return is_modelled(search) || log(pair->ratio) >= closes_from * log(pair->measured.ratio);
}

// Code may be like the other side's just for being shorter, while the model sees it go the wrong
// way.
static bool is_promising(const struct search *search, const struct lc_pass_probe *probe) {
  if (fmax(probe->by_traits, probe->by_cycles) >= promises_from || probe->by_code >= copies_from)
    return true;
  return probe->by_code >= promises_from && !(model_sees_gap(search) && probe->by_traits < 0);
}

static bool is_against_crossing(const struct search *search, const struct lc_removal *removal) {
  return search->result->crossing ==
         (removal->stage == LC_PASS_IR ? LC_CROSSING_CODEGEN : LC_CROSSING_IR);
}

static bool is_candidate(const struct search *search, const struct wave *wave,
                         const struct lc_pass_probe *probe) {
  LC_EACH (tested, search->tested)
    if (*tested == probe)
      return false;
  enum lc_pass_role role = probe->removal->role;
  if (wave->side == LC_SIDE_BASE &&
      !(resemblance(probe) >= (role == LC_PASS_ENABLER ? resembles_from : promises_from)))
    return false;
  if (wave->is_thorough)
    return true;
  if (is_against_crossing(search, probe->removal))
    return false;
  return is_promising(search, probe) || role == LC_PASS_VECTORIZER ||
         (role == LC_PASS_TRANSFORM && !model_sees_gap(search));
}

// Where the base owes its speed to a vectorizer, it may owe that to an earlier pass. That is the
// one if the base without it is nearly a copy of the new build.
static int rank_of(const struct wave *wave, const struct lc_pass_probe *probe) {
  if (wave->side == LC_SIDE_BASE && probe->by_code >= copies_from)
    return 0;
  return 1 + (int)probe->removal->role;
}

static bool has_time_to_run(struct search *search) {
  size_t timed = 0;
  LC_EACH_SIDE (side)
    LC_EACH (probe, search->probers[side].probes)
      timed += !isnan((*probe)->by_time);
  bool has_time = timed < MIN_TIMED_PROBES || search->timing_seconds < max_timing_seconds;
  search->is_cut_short |= !has_time;
  return has_time;
}

// Whether it is worth a trial. A modelled trial has a profile, and so may see more than a probe.
static struct lc_error *screen(struct search *search, const struct wave *wave,
                               struct lc_pass_probe *probe, bool *passes) {
  double least = wave->is_thorough ? closes_from : closes_fully_from;
  if (is_modelled(search) || is_faint(search)) {
    *passes = wave->is_thorough ? is_promising(search, probe)
                                : probe->by_cycles >= least || resemblance(probe) >= resembles_from;
    return NULL;
  }
  // A likely one is run even when the time for the others is spent.
  if (isnan(probe->by_time) && (resemblance(probe) >= resembles_from || has_time_to_run(search))) {
    lc_workspace_progress(&search->triage->workspace, "  running %s without %s",
                          lc_side_name(wave->side), probe->removal->pass);
    double start = lc_seconds_now();
    LC_TRY(lc_prober_time(&search->probers[wave->side], probe));
    search->timing_seconds += lc_seconds_now() - start;
  }
  *passes =
      probe->by_time >= least && (wave->side == LC_SIDE_NEW || probe->by_time <= overshoots_from);
  return NULL;
}

// Of a pass that runs several times, the one instance that does as much, if there is one.
static struct lc_error *narrow_to_instance(struct search *search, const struct wave *wave,
                                           struct lc_pass_probe **probe) {
  LC_SCRATCH(scratch);
  struct lc_prober *prober = &search->probers[wave->side];
  struct lc_probes instances = {0};
  LC_EACH (instance, (*probe)->removal->instances)
    LC_PUSH(&scratch, &instances, lc_prober_add_removal(prober, instance));
  LC_TRY(lc_prober_build(prober, instances));
  LC_EACH (instance, instances) {
    bool passes = lc_text_equal((*instance)->code, (*probe)->code);
    if ((*instance)->is_novel && is_candidate(search, wave, *instance))
      LC_TRY(screen(search, wave, *instance, &passes));
    if (passes) {
      *probe = *instance;
      break;
    }
  }
  return NULL;
}

static struct lc_error *consider(struct search *search, const struct wave *wave,
                                 struct lc_pass_probe *probe) {
  bool passes = lc_pass_find_proof(&search->subjects[wave->side], probe->removal);
  if (!passes)
    LC_TRY(screen(search, wave, probe, &passes));
  if (!passes)
    return NULL;
  LC_PUSH(search->triage->workspace.arena, &search->tested, probe);
  LC_TRY(narrow_to_instance(search, wave, &probe));
  return lc_pass_prove(search->probers, wave->side, probe, search->result);
}

static struct lc_error *consider_built(struct search *search, const struct wave *wave) {
  const struct lc_subject *subject = &search->subjects[wave->side];
  for (int rank = 0; rank <= 1 + LC_PASS_ENABLER; rank++)
    LC_EACH (removal, subject->removals) {
      struct lc_pass_probe *probe = lc_prober_find(&search->probers[wave->side], removal);
      if (is_in_wave(subject, removal, wave) && probe && probe->is_novel &&
          rank_of(wave, probe) == rank && is_candidate(search, wave, probe) && goes_on(search))
        LC_TRY(consider(search, wave, probe));
    }
  return NULL;
}

// The new build's probes are built in the order of their rank, so each batch is looked at at once.
static struct lc_error *run_wave(struct search *search, const struct wave *wave) {
  LC_SCRATCH(scratch);
  const struct lc_subject *subject = &search->subjects[wave->side];
  struct lc_prober *prober = &search->probers[wave->side];
  struct lc_probes probes = {0};
  LC_EACH (removal, subject->removals)
    if (is_in_wave(subject, removal, wave) && !lc_prober_find(prober, removal))
      LC_PUSH(&scratch, &probes, lc_prober_add_removal(prober, removal));
  size_t batch = subject->unit ? BUILDS_PER_WORKER * lc_parallel_workers() : 1;
  for (size_t done = 0; done < probes.count && goes_on(search); done += batch) {
    size_t count = LC_MIN(batch, probes.count - done);
    if (!done || lc_seconds_now() - search->reported > progress_seconds) {
      lc_workspace_progress(&search->triage->workspace, "  building %s without %s%s",
                            subject->variant->name, probes.items[done]->removal->pass,
                            count > 1 ? ", and without others" : "");
      search->reported = lc_seconds_now();
    }
    LC_TRY(lc_prober_build(prober, (struct lc_probes){probes.items + done, count, count}));
    if (wave->side == LC_SIDE_NEW)
      LC_TRY(consider_built(search, wave));
  }
  return consider_built(search, wave);
}

static struct lc_error *bisect(struct search *search) {
  struct lc_pass_probe *probe = NULL;
  if (search->result->crossing != LC_CROSSING_CODEGEN && !is_faint(search))
    LC_TRY(lc_bisect(&search->probers[LC_SIDE_NEW], &probe));
  return probe ? lc_pass_prove(search->probers, LC_SIDE_NEW, probe, search->result) : NULL;
}

static void count_efforts(const struct search *search) {
  LC_SCRATCH(scratch);
  LC_EACH_SIDE (side) {
    struct lc_strings passes = {0};
    LC_EACH (removal, search->subjects[side].removals) {
      const struct lc_pass_probe *probe = lc_prober_find(&search->probers[side], removal);
      if (probe && probe->code && !lc_strings_contain(&passes, removal->pass))
        LC_PUSH(&scratch, &passes, removal->pass);
      search->result->versions += probe && probe->is_novel;
    }
    search->result->passes_tried[side] = passes.count;
  }
  search->result->is_cut_short = search->is_cut_short;
}

struct lc_error *lc_pass_search(struct lc_triage *triage, const struct lc_pair *pair) {
  triage->pass = (struct lc_pass_result){.pair = pair};
  LC_CLEANUP(search_deinit)
  struct search search = {triage, &triage->pass, .deadline = lc_seconds_now() + max_seconds};
  LC_EACH_SIDE (side)
    lc_prober_init(&search.probers[side], &search.subjects[side]);
  lc_workspace_progress(&triage->workspace, "looking for the pass");
  LC_TRY(lc_subjects_init(search.subjects, triage, pair));
  lc_pass_set_function(&search.subjects[LC_SIDE_NEW], search.result);
  // Then only its place differs, or its data.
  if (lc_text_equal(search.subjects[LC_SIDE_BASE].listing.text,
                    search.subjects[LC_SIDE_NEW].listing.text)) {
    search.result->has_same_code = search.result->symbol;
    return NULL;
  }
  if (!is_faint(&search))
    LC_TRY(lc_cross_versions(search.probers, &search.result->crossing));
  for (size_t i = 0; i < LC_COUNT_OF(waves) && goes_on(&search); i++)
    if (waves[i].roles)
      LC_TRY(run_wave(&search, &waves[i]));
    else
      LC_TRY(bisect(&search));
  count_efforts(&search);
  return NULL;
}
