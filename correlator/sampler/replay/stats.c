// Stratified sampling. A function's time is split into strata, one for each outermost loop and one
// for the rest, and only some samples are replayed. A replay stands for its stratum's samples since
// the previous replay. Say one stands for 10 samples and sees a path 0.02 times per instruction,
// and the next stands for 30 and never sees it. The path then has 0.2 / 40 = 0.005 runs per
// instruction, and its weight is that times the stratum's seconds.
#include "sampler/replay/stats.h"

#include "base/text.h"
#include "profile/observed_path.h"
#include "sampler/replay/loop_chain.h"
#include "sampler/replay/outcomes.h"
#include "sampler/replay/rates.h"
#include "sampler/replay/trip_tally.h"
#include "sampler/ring.h"

#include <math.h>

static size_t stratum_of(const struct lc_replay_function *function, uint32_t block) {
  uint32_t nest = lc_outermost_loop(&function->cfg, function->cfg.blocks.items[block].loop);
  return LC_MIN(nest, function->cfg.loops.count);
}

// As a runtime does at a barrier. A program's own loop may have a lock inlined, and is never one.
static bool is_spin_wait(struct lc_replay_function *function, size_t loop) {
  if (loop == function->cfg.loops.count || function->is_in_program)
    return false;
  LC_EACH (block, function->cfg.loops.items[loop].blocks)
    LC_EACH (op, *lc_replay_function_ops(function, *block))
      if (lc_text_matches(op->insn.mnemonic, "pause tpause yield"))
        return true;
  return false;
}

struct lc_stratum *lc_stats_add_sample(struct lc_replay_function *function, uint32_t block,
                                       uint64_t time) {
  if (!function->strata)
    function->strata =
        LC_NEW(function->owner->arena, struct lc_stratum, function->cfg.loops.count + 1);
  function->samples[block]++;
  struct lc_stratum *stratum = &function->strata[stratum_of(function, block)];
  if (!stratum->function)
    stratum->spins = is_spin_wait(function, stratum_of(function, block));
  stratum->function = function;
  stratum->waiting++;
  stratum->is_nest |= function->cfg.blocks.items[block].loop != stratum_of(function, block);
  if (time > stratum->updated_at) {
    stratum->confirmed = stratum->totals;
    if (stratum != &function->strata[function->cfg.loops.count])
      lc_trip_tally_confirm((struct lc_loop_ref){function, (uint32_t)(stratum - function->strata)});
  }
  return stratum;
}

double lc_stratum_window(const struct lc_stratum *stratum) {
  return stratum->reaches ? exp(stratum->log_reach / stratum->reaches) : 0;
}

void lc_stats_add_replay(struct lc_stratum *stratum, struct lc_replay_result result) {
  struct lc_replay_totals *totals = &stratum->totals;
  double samples = (double)stratum->waiting;
  stratum->replays++;
  stratum->waiting = 0;
  stratum->updated_at = lc_event_now();
  if (result.reach > 0) {
    stratum->log_reach += log(result.reach);
    stratum->reaches++;
  }
  totals->samples += result.paths.count ? samples : 0;
  lc_observed_paths_condense(&result.paths);
  LC_EACH (path, result.paths) {
    path->weight *= samples;
    totals->has_whole_call |=
        path->owner == stratum->function->entry && lc_observed_path_is_complete(path);
    lc_observed_paths_add(&totals->paths, path, stratum->function->owner->arena);
  }
  lc_trip_tally_add(stratum->function, &result.paths, result.owners);
}

void lc_stats_add_entry(struct lc_stratum *stratum, struct lc_watched_entry entry) {
  struct lc_replay_totals *totals = &stratum->totals;
  stratum->updated_at = lc_event_now();
  if (entry.path.nodes.count)
    lc_observed_paths_add(&totals->entry_paths, &entry.path, stratum->function->owner->arena);
  totals->entry_length += entry.length;
  entry.path.weight = 1;
  if (!totals->has_whole_call)
    lc_trip_tally_add(stratum->function, &(struct lc_observed_paths){&entry.path, 1, 1}, NULL);
}

static const struct lc_replay_totals *totals_of(const struct lc_stratum *stratum) {
  return stratum->confirmed.samples ? &stratum->confirmed : &stratum->totals;
}

// Each position that the timer has read tells how many iterations were left, and they are many more
// than the replays. Together they get the weight of the replays' own such paths.
static void add_rests(const struct lc_replay_function *function, uint32_t loop, double work,
                      struct lc_observed_paths *out) {
  struct lc_arena *arena = function->owner->arena;
  const struct lc_timed_loop *timed = &function->timed[loop];
  LC_EACH (left, timed->rests) {
    LC_PUSH(arena, out,
            {function->entry, LC_OBSERVED_PATH_REST,
             .weight = work / (double)timed->rests.count / (double)*left, .seen = 1});
    LC_PUSH(arena, &LC_LAST(*out).nodes, {lc_header_address(&function->cfg, loop), *left});
  }
}

// Where no replay saw a whole call, watched entries stand in for the function's own paths, or else
// the timer's positions.
static void add_paths(const struct lc_replay_function *function, uint32_t stratum, double seconds,
                      struct lc_observed_paths *out) {
  const struct lc_replay_totals *totals = totals_of(&function->strata[stratum]);
  bool uses_entries = totals->entry_length > 0 && !totals->has_whole_call;
  bool uses_rests = !uses_entries && !totals->has_whole_call && function->timed &&
                    stratum < function->cfg.loops.count &&
                    function->timed[stratum].rests.count > function->strata[stratum].replays;
  double rest_work = 0;
  LC_EACH (path, totals->paths) {
    double weight = path->weight * seconds / totals->samples;
    bool is_own = path->owner == function->entry;
    if (is_own && uses_rests && path->kind == LC_OBSERVED_PATH_REST &&
        path->nodes.items[0].address == lc_header_address(&function->cfg, stratum)) {
      rest_work += weight * (double)path->nodes.items[0].iterations;
    } else if (!is_own || !uses_entries) {
      LC_PUSH(function->owner->arena, out, *path);
      LC_LAST(*out).weight = weight;
    }
  }
  if (uses_rests)
    add_rests(function, stratum, rest_work ? rest_work : seconds / function->timed[stratum].length,
              out);
  LC_EACH (path, totals->entry_paths)
    if (uses_entries) {
      LC_PUSH(function->owner->arena, out, *path);
      LC_LAST(*out).weight = seconds / totals->entry_length;
    }
}

static void finish_function(const struct lc_replay_function *function,
                            const struct lc_samples *samples, double seconds_per_sample,
                            struct lc_profile_module *module) {
  LC_SCRATCH(scratch);
  const struct lc_cfg *cfg = &function->cfg;
  double *seconds = LC_NEW(&scratch, double, cfg->loops.count + 1);
  for (uint32_t block = 0; block < cfg->blocks.count; block++) {
    struct lc_range range = cfg->blocks.items[block].range;
    seconds[stratum_of(function, block)] +=
        lc_samples_within(samples, range.start, range.end).seconds;
  }
  for (uint32_t at = 0; at <= cfg->loops.count; at++)
    add_paths(function, at, seconds[at], &module->observed_paths);
  lc_rates_finish(function, samples, seconds_per_sample, &module->rates);
  lc_trip_tally_finish(function, &module->trip_errors);
}

static void add_outcomes(struct lc_branches *branches, const struct lc_outcomes *outcomes,
                         uint64_t address, struct lc_arena *arena) {
  struct lc_branch branch = lc_outcomes_tally(outcomes, address);
  if (branch.taken || branch.not_taken)
    LC_PUSH(arena, branches, branch);
}

static void add_branches(const struct lc_replay_function *function,
                         struct lc_profile_module *module) {
  struct lc_arena *arena = function->owner->arena;
  for (uint32_t block = 0; block < function->cfg.blocks.count; block++)
    LC_EACH (op, function->ops[block])
      if (op->insn.brief.control != LC_CONTROL_NEXT)
        add_outcomes(&module->branches, lc_trusted_outcomes(op), op->insn.address, arena);
  for (uint32_t loop = 0; loop < function->cfg.loops.count; loop++)
    add_outcomes(&module->exits, &function->trip_counts[loop],
                 lc_header_address(&function->cfg, loop), arena);
}

void lc_stats_finish(const struct lc_replay_functions *functions, struct lc_recording *recording) {
  LC_SCRATCH(scratch);
  struct lc_samples *samples = LC_NEW(&scratch, struct lc_samples, recording->modules.count);
  LC_EACH (thread, recording->threads)
    LC_EACH (at, thread->samples)
      LC_PUSH(&scratch, &samples[at->module], at->sample);
  for (size_t at = 0; at < recording->modules.count; at++)
    lc_samples_condense(&samples[at]);
  LC_EACH (function, functions->decoded) {
    uint32_t index = (*function)->file->index;
    add_branches(*function, &recording->modules.items[index]);
    if ((*function)->strata)
      finish_function(*function, &samples[index], recording->seconds_per_sample,
                      &recording->modules.items[index]);
  }
  LC_EACH (module, recording->modules)
    lc_profile_module_condense(module);
}
