// Branch probabilities and block frequencies, as in LLVM's BranchProbabilityInfo and
// BlockFrequencyInfo. Observed outcomes give a branch's probability. Where there are none, as in
// perf.data, samples can still show that one side never runs.
//
// Frequencies flow from the header, which has 1, along the forward edges. In `if (a) { if (b) ...
// }` let `a` hold in 20% of the iterations. If a predictor misses `b` half of the time, that adds
// 0.2 * 0.5 = 0.1 misses per iteration. If `b` was never observed, only 20% of the iterations rest
// on a guess, which is below the limit of 25%, so the paths still get weights.
#include "profile/body_branches.h"

#include "image/address_map.h"
#include "profile/tally.h"

#include <math.h>

// A side counts as never taken if it has no samples where it would have had this many.
enum { MIN_EXPECTED_SAMPLES = 8 };
// Paths stay unweighed if more of the iterations than this meet a branch whose odds are not known.
static const double max_guessed = 0.25;

static bool is_body_branch(const struct lc_code *code, uint32_t loop, uint32_t block) {
  const struct lc_indices *sides = &code->cfg->blocks.items[block].successors;
  return code->cfg->blocks.items[block].loop == loop && lc_code_branch(code, block) &&
         sides->count == 2 && lc_cfg_loop_holds(code->cfg, loop, sides->items[0]) &&
         lc_cfg_loop_holds(code->cfg, loop, sides->items[1]);
}

const struct lc_branch *lc_branch_outcomes(const struct lc_profile_module *profile,
                                           const struct lc_block *block) {
  const struct lc_branch *branch = LC_FIND(profile->branches, block->last);
  return branch && branch->taken + branch->not_taken ? branch : NULL;
}

struct region {
  double samples, insns;
};

// The part of the loop, or of the function for LC_NO_INDEX, that only `top` leads to.
static struct region region_under(const struct lc_profile_module *profile,
                                  const struct lc_code *code, uint32_t loop, uint32_t top) {
  struct region region = {0};
  const struct lc_cfg *cfg = code->cfg;
  for (uint32_t block = top; block < cfg->blocks.count && lc_cfg_loop_holds(cfg, loop, block);
       block++)
    if (lc_cfg_dominates(cfg, top, block)) {
      struct lc_range range = cfg->blocks.items[block].range;
      region.samples += (double)lc_samples_within(&profile->samples, range.start, range.end).count;
      region.insns += code->block_starts[block + 1] - code->block_starts[block];
    }
  return region;
}

static double odds_by_samples(const struct lc_profile_module *profile, const struct lc_code *code,
                              uint32_t loop, uint32_t block) {
  const struct lc_cfg *cfg = code->cfg;
  struct region all = region_under(profile, code, loop, block);
  for (size_t side = 0; side < 2 && all.samples >= MIN_EXPECTED_SAMPLES; side++) {
    uint32_t top = cfg->blocks.items[block].successors.items[side];
    if (top <= block || cfg->blocks.items[top].dominator != block ||
        (cfg->blocks.items[top].predecessors.count > 1 && cfg->blocks.items[top].loop == loop))
      continue;
    struct region only = region_under(profile, code, loop, top);
    // A sample lands after the slow instruction, so the first two of a region may have none.
    if (!only.samples && all.samples * (only.insns - 2) / all.insns >= MIN_EXPECTED_SAMPLES)
      return (double)side;
  }
  return NAN;
}

static double odds_of(const struct lc_profile_module *profile, const struct lc_code *code,
                      uint32_t loop, uint32_t block) {
  if (!is_body_branch(code, loop, block))
    return NAN;
  const struct lc_branch *seen = lc_branch_outcomes(profile, &code->cfg->blocks.items[block]);
  if (seen)
    return (double)seen->taken / (double)(seen->taken + seen->not_taken);
  return odds_by_samples(profile, code, loop, block);
}

double *lc_body_branch_odds(const struct lc_profile_module *profile, const struct lc_match *match,
                            uint32_t loop, struct lc_arena *arena) {
  const struct lc_cfg *cfg = match->code->cfg;
  double *odds = LC_NEW(arena, double, cfg->blocks.count);
  LC_EACH (block, cfg->loops.items[loop].blocks)
    odds[*block] = odds_of(profile, match->code, loop, *block);
  return odds;
}

double *lc_function_branch_odds(const struct lc_profile_module *profile, const struct lc_code *code,
                                struct lc_arena *arena) {
  double *odds = LC_NEW(arena, double, code->cfg->blocks.count);
  for (uint32_t block = 0; block < code->cfg->blocks.count; block++)
    odds[block] = profile ? odds_of(profile, code, LC_NO_INDEX, block) : NAN;
  return odds;
}

static bool stays_within(const struct lc_cfg *cfg, uint32_t loop, uint32_t block) {
  return lc_cfg_loop_holds(cfg, loop, block) && !cfg->blocks.items[block].is_landing_pad;
}

static size_t sides_within(const struct lc_cfg *cfg, uint32_t loop, uint32_t block) {
  size_t count = 0;
  LC_EACH (to, cfg->blocks.items[block].successors)
    count += stays_within(cfg, loop, *to);
  return count;
}

// How often each of the loop's blocks runs per iteration, indexed from its header. A child loop
// counts as running once. Returns NULL if too many iterations meet a branch with unknown odds.
static double *block_frequencies(const double *odds, const struct lc_cfg *cfg, uint32_t loop,
                                 struct lc_arena *arena) {
  const struct lc_loop *own = &cfg->loops.items[loop];
  double *frequencies = LC_NEW(arena, double, own->blocks.count), guessed = 0;
  frequencies[0] = 1;
  LC_EACH (block, own->blocks) {
    const struct lc_indices *sides = &cfg->blocks.items[*block].successors;
    double frequency = frequencies[*block - own->header], onward = 0;
    bool is_known = !isnan(odds[*block]);
    if (cfg->blocks.items[*block].loop == loop && !is_known && sides_within(cfg, loop, *block) > 1)
      guessed += frequency;
    LC_EACH (to, *sides)
      onward += stays_within(cfg, loop, *to) && (*to > *block || *to == own->header);
    LC_EACH (to, *sides) {
      double chance = to == sides->items ? odds[*block] : 1 - odds[*block];
      if (*to > *block && stays_within(cfg, loop, *to))
        frequencies[*to - own->header] += frequency * (is_known ? chance : 1 / onward);
    }
  }
  return guessed > max_guessed ? NULL : frequencies;
}

struct lc_body_branches lc_body_branches_of(const struct lc_profile_module *profile,
                                            const struct lc_code *code, uint32_t loop,
                                            struct lc_arena *arena) {
  struct lc_body_branches branches = {0};
  LC_EACH (block, code->cfg->loops.items[loop].blocks) {
    const struct lc_branch *seen = lc_branch_outcomes(profile, &code->cfg->blocks.items[*block]);
    if (!seen || !is_body_branch(code, loop, *block))
      continue;
    const struct lc_insn *insn = lc_code_branch(code, *block);
    uint64_t count = seen->taken + seen->not_taken;
    LC_PUSH(arena, &branches,
            {insn, insn->address, code->locations[lc_code_index(code, insn)].at, count,
             (double)seen->taken / (double)count, (double)seen->missed / (double)count});
  }
  return branches;
}

double lc_body_branch_misses(const struct lc_body_branches *branches, const double *odds,
                             const struct lc_code *code, uint32_t loop) {
  LC_SCRATCH(scratch);
  const double *frequencies = block_frequencies(odds, code->cfg, loop, &scratch);
  if (!frequencies)
    return NAN;
  uint32_t header = code->cfg->loops.items[loop].header;
  double misses = 0;
  LC_EACH (branch, *branches)
    misses +=
        branch->missed * frequencies[code->block_of[lc_code_index(code, branch->insn)] - header];
  return misses;
}

// Whether the path goes on from its block at `at` to `side`, directly or through a child loop.
static bool goes_to(const struct lc_cfg *cfg, uint32_t loop, const struct lc_path *path, size_t at,
                    uint32_t side) {
  uint32_t next = path->blocks.items[(at + 1) % path->blocks.count];
  if (cfg->blocks.items[side].loop == loop)
    return side == next;
  LC_EACH (other, cfg->blocks.items[path->blocks.items[at]].successors)
    if (*other == next)
      return false;
  return true;
}

// How many of the path's branches are copies of the one that ends `block`.
static double copies_on(const struct lc_code *code, const struct lc_path *path, uint32_t block) {
  const struct lc_insn *branch = lc_code_branch(code, block);
  const struct lc_location *own = &code->locations[lc_code_index(code, branch)];
  double copies = 0;
  LC_EACH (other, path->blocks) {
    const struct lc_insn *copy = lc_code_branch(code, *other);
    const struct lc_location *at = copy ? &code->locations[lc_code_index(code, copy)] : NULL;
    copies += copy == branch || (at && own->at.line && at->scope == own->scope &&
                                 lc_position_compare(at->at, own->at) == 0);
  }
  return copies;
}

// The copies of a source branch in an unrolled loop make one choice between them.
static double chance_of(const double *odds, const struct lc_match *match, uint32_t loop,
                        const struct lc_path *path) {
  const struct lc_cfg *cfg = match->code->cfg;
  double chance = 1;
  for (size_t at = 0; at < path->blocks.count; at++) {
    uint32_t block = path->blocks.items[at];
    if (isnan(odds[block])) {
      chance /= (double)LC_MAX(sides_within(cfg, loop, block), 1);
      continue;
    }
    bool is_first = goes_to(cfg, loop, path, at, cfg->blocks.items[block].successors.items[0]);
    double copies =
        match->binary_loops[loop].shape.factor == 1 ? 1 : copies_on(match->code, path, block);
    chance *= pow(is_first ? odds[block] : 1 - odds[block], 1 / copies);
  }
  return chance;
}

// A sample of paths was drawn by the odds, so its paths weigh alike.
double *lc_path_weights(const double *odds, const struct lc_match *match, uint32_t loop,
                        const struct lc_paths *paths, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  if (!block_frequencies(odds, match->code->cfg, loop, &scratch))
    return NULL;
  double *weights = LC_NEW(arena, double, paths->count), total = 0;
  for (size_t at = 0; at < paths->count; at++)
    total += weights[at] = paths->is_sample ? 1 : chance_of(odds, match, loop, &paths->items[at]);
  for (size_t at = 0; at < paths->count; at++)
    weights[at] /= total;
  return total > 0 ? weights : NULL;
}
