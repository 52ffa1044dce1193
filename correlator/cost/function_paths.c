// Paths are numbered as by Ball and Larus. Each block gets the count of the paths from it to a
// return, and path k takes the successor in whose part of that count k falls. With two branches in
// a row the entry has 4, and path 2 takes the second side of the first and the first of the second.
//
// If there are too many, they are a sample of random walks. A block that only leads to a trap, as a
// failed assertion does, or to the handling of a NaN, has no paths, and neither has a side that a
// profile never saw.
#include "cost/function_paths.h"

#include "cost/error_paths.h"
#include "cost/slp.h"
#include "profile/body_branches.h"

#include <math.h>

// The weights are a guess if more of the calls than this meet a branch whose odds are not known.
static const double max_guessed = 0.25;

struct walker {
  const struct lc_code *code;
  const struct lc_profile_module *profile; // or NULL
  struct lc_trace all;                     // each of the function's instructions
  const struct lc_insn **copies;           // for each of those, once a path has it
  double *odds;                            // for each block: of its first successor, or NaN
  double *counts;                          // for each block: of the paths from it
  uint64_t random;
  double guessed; // the weight of the paths that met a branch with unknown odds
  bool leaves;    // by a jump whose target is not known
  struct lc_arena *arena;
};

static double odds_of(const struct walker *walker, uint32_t block, const uint32_t *to) {
  bool is_first = to == walker->code->cfg->blocks.items[block].successors.items;
  return is_first ? walker->odds[block] : 1 - walker->odds[block];
}

static double paths_over(const struct walker *walker, uint32_t block, const uint32_t *to) {
  if (*to <= block || walker->code->cfg->blocks.items[*to].is_landing_pad ||
      odds_of(walker, block, to) == 0)
    return 0;
  return walker->counts[*to];
}

// As the `jp` after a test of two numbers for equality does.
static bool tests_for_nan(const struct lc_code *code, uint32_t block) {
  const struct lc_insn *branch = lc_code_branch(code, block);
  if (!branch || branch->condition > LC_CONDITION_NOT_OTHER)
    return false;
  for (const struct lc_insn *insn = branch; insn > code->insns.items; insn--)
    if (lc_regs_have(insn[-1].writes, LC_REG_FLAGS))
      return insn[-1].is_float;
  return false;
}

// A side is ruled out only if the other leads to a return.
static void settle_odds(struct walker *walker, uint32_t block) {
  const struct lc_indices *sides = &walker->code->cfg->blocks.items[block].successors;
  if (sides->count != 2 || !walker->counts[sides->items[0]] || !walker->counts[sides->items[1]])
    walker->odds[block] = NAN;
  else if (isnan(walker->odds[block]) && tests_for_nan(walker->code, block))
    walker->odds[block] = lc_code_branch(walker->code, block)->condition == LC_CONDITION_NOT_OTHER;
}

static void count_paths(struct walker *walker) {
  const struct lc_cfg *cfg = walker->code->cfg;
  const bool *is_error_block =
      lc_error_blocks_of(walker->code, &(struct lc_body){.trace = walker->all}, walker->arena);
  for (uint32_t at = (uint32_t)cfg->blocks.count; at-- > 0;) {
    const struct lc_block *block = &cfg->blocks.items[at];
    if (block->control == LC_CONTROL_TRAP || (is_error_block && is_error_block[at]))
      continue;
    settle_odds(walker, at);
    walker->counts[at] = !block->successors.count;
    LC_EACH (to, block->successors)
      walker->counts[at] += paths_over(walker, at, to);
  }
}

// Compilers lay the likely side out to fall through, and that is the last successor.
static struct lc_indices sides_of(const struct walker *walker, uint32_t block) {
  const struct lc_cfg *cfg = walker->code->cfg;
  struct lc_indices sides = {0};
  LC_EACH (to, cfg->blocks.items[block].successors)
    if (paths_over(walker, block, to) > 0) {
      sides.count = cfg->loops.count ? 0 : sides.count;
      LC_PUSH(walker->arena, &sides, *to);
    }
  return sides;
}

// Which of the sides path `*number` takes, or a random walk if that is NaN.
static size_t choose(struct walker *walker, uint32_t block, struct lc_indices sides,
                     double *number) {
  if (isnan(*number)) {
    walker->random = walker->random * 6364136223846793005U + 1442695040888963407U;
    double point = ldexp((double)(walker->random >> 32), -32);
    if (sides.count == 2 && !isnan(walker->odds[block]))
      return point >= walker->odds[block];
    return (size_t)(point * (double)sides.count);
  }
  size_t side = 0;
  while (side + 1 < sides.count && *number >= walker->counts[sides.items[side]])
    *number -= walker->counts[sides.items[side++]];
  return side;
}

static void append_block(struct walker *walker, uint32_t at, struct lc_trace *trace) {
  const struct lc_block *block = &walker->code->cfg->blocks.items[at];
  if (block->loop != LC_NO_INDEX)
    return;
  LC_EACH_INSN (insn, walker->code, at)
    if (walker->all.items[insn].insn->brief.control != LC_CONTROL_RETURN || !trace->count)
      LC_PUSH(walker->arena, trace, walker->all.items[insn]);
  if (!block->successors.count && block->control != LC_CONTROL_RETURN && trace->count)
    walker->leaves |= !LC_LAST(*trace).callee;
}

static float miss_rate_of(const struct walker *walker, uint32_t block) {
  const struct lc_block *source = &walker->code->cfg->blocks.items[block];
  const struct lc_branch *seen =
      walker->profile ? lc_branch_outcomes(walker->profile, source) : NULL;
  return seen ? (float)seen->missed / (float)(seen->taken + seen->not_taken) : 0.5F;
}

static struct lc_weighted_path walk(struct walker *walker, double number) {
  struct lc_weighted_path path = {.weight = 1};
  bool is_guess = false;
  for (uint32_t block = 0;;) {
    append_block(walker, block, &path.trace);
    struct lc_indices sides = sides_of(walker, block);
    if (!sides.count)
      break;
    size_t side = choose(walker, block, sides, &number);
    if (sides.count > 1) {
      double odds = side ? 1 - walker->odds[block] : walker->odds[block];
      path.weight *= isnan(odds) ? 1.0 / (double)sides.count : odds;
      is_guess |= isnan(odds);
      LC_LAST(path.trace).miss_rate = miss_rate_of(walker, block);
    }
    block = sides.items[side];
  }
  if (isnan(number))
    path.weight = 1.0 / LC_MAX_FUNCTION_PATHS;
  walker->guessed += is_guess ? path.weight : 0;
  lc_trace_link(&path.trace, false);
  return path;
}

// A conditional tail call is taken not to happen.
static void list_insns(struct walker *walker) {
  const struct lc_code *code = walker->code;
  walker->all.items = LC_NEW(walker->arena, struct lc_trace_insn, code->insns.count);
  LC_EACH (insn, code->insns) {
    const char *callee = lc_code_callee(code, insn);
    // A stripped file keeps no name for one, and a jump without a callee would be no tail call.
    if (!callee && insn->brief.control == LC_CONTROL_JUMP &&
        lc_image_ifunc_resolver(code->image, insn->brief.target))
      callee = "an ifunc";
    if (callee && insn->brief.control == LC_CONTROL_BRANCH) {
      walker->leaves |= lc_operation_checked_by(callee) == LC_OP_OTHER;
      callee = NULL;
    }
    walker->all.items[walker->all.count++] = (struct lc_trace_insn){
        insn, .is_slp = !code->cfg->loops.count && lc_insn_is_auto_vectorized(code, insn),
        .callee = callee};
  }
}

static struct lc_callee_place place_of(struct lc_location location) {
  if (!location.at.line || !location.scope)
    return (struct lc_callee_place){0};
  return (struct lc_callee_place){location.at.line - location.scope->declared.line,
                                  (uint16_t)location.at.column, .is_known = true};
}

// It outlives the code. The paths share their copies of an instruction.
static struct lc_trace copy_of(struct walker *walker, struct lc_trace trace,
                               struct lc_arena *arena) {
  trace.items = lc_arena_copy(arena, trace.items, trace.count, sizeof *trace.items);
  trace.capacity = trace.count;
  LC_EACH (traced, trace) {
    uint32_t at = lc_code_index(walker->code, traced->insn);
    if (!walker->copies[at])
      walker->copies[at] = lc_arena_copy(arena, traced->insn, 1, sizeof *traced->insn);
    traced->insn = walker->copies[at];
    traced->callee = lc_arena_strdup(arena, traced->callee);
    traced->place = place_of(walker->code->locations[at]);
  }
  return trace;
}

struct lc_function_paths lc_function_paths_of(const struct lc_code *code,
                                              const struct lc_profile_module *profile,
                                              struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  const struct lc_cfg *cfg = code->cfg;
  struct walker walker = {code,
                          profile,
                          .copies = LC_NEW(&scratch, const struct lc_insn *, code->insns.count),
                          .odds = lc_function_branch_odds(profile, code, &scratch),
                          .counts = LC_NEW(&scratch, double, cfg->blocks.count),
                          .arena = &scratch};
  list_insns(&walker);
  count_paths(&walker);
  struct lc_function_paths found = {0};
  if (!code->insns.count || !walker.counts[0])
    return found;
  double count = cfg->loops.count ? 1 : walker.counts[0];
  bool is_sample = count > LC_MAX_FUNCTION_PATHS;
  for (unsigned number = 0; number < fmin(count, LC_MAX_FUNCTION_PATHS); number++) {
    struct lc_weighted_path path = walk(&walker, is_sample ? NAN : (double)number);
    LC_PUSH(arena, &found.paths, {copy_of(&walker, path.trace, arena), path.weight});
  }
  found.paths.is_guess = walker.guessed > max_guessed;
  found.is_partial = (is_sample && found.paths.is_guess) || walker.leaves || cfg->is_incomplete;
  return found;
}
