// The nest holds the loops around the given one, and the main loops within those that can run in
// the same iteration. Each main loop stands for its peels and tails too. An access's strides are
// the differences of its address between the first iteration and the second, of one loop at a time.
// A trip count is that of the middle iteration of the loops around, the mean in a triangular nest.
#include "reuse/inferred.h"

#include "base/libfunc.h"
#include "match/trip_count.h"
#include "reuse/distance.h"
#include "reuse/evaluate.h"

#include <math.h>

// The analysis is quadratic in the accesses, so a larger nest loses its outer loops.
enum { MAX_ACCESSES = 600 };
// Odd, so that rows of this length use all the sets of a cache.
enum { USUAL_SIZE = 1001 };

struct builder {
  const struct lc_match *match;
  const struct lc_cfg *cfg;
  uint32_t target;
  double trip_count;
  struct lc_evaluator evaluator;
  bool *is_on_path; // for each block: it can run in one iteration with the target
  uint32_t *in_cfg; // for each loop of the nest
  bool *is_guessed; // likewise: its iterations are not a constant
  struct lc_inferred_nest inferred;
  struct lc_arena *arena;
};

// The loops

// Nothing says what memory a callee touches.
static bool hides_accesses(const struct lc_code *code, const struct lc_insn *insn) {
  if (!lc_insn_is_call(insn))
    return false;
  const char *callee = lc_code_callee(code, insn);
  return !lc_libfunc_of(callee).element_bits && !lc_string_routine_of(callee).name;
}

static bool can_hold_nest(const struct lc_code *code, uint32_t loop, uint32_t target) {
  const struct lc_loop *loops = code->cfg->loops.items;
  size_t accesses = 0;
  LC_EACH (block, loops[loop].blocks)
    LC_EACH_INSN (at, code, *block) {
      if (hides_accesses(code, &code->insns.items[at]) &&
          !lc_cfg_loop_holds(code->cfg, target, *block))
        return false;
      accesses += lc_insn_moves_data(&code->insns.items[at]);
    }
  return accesses <= 3 * (size_t)MAX_ACCESSES && // most are in tails and fallbacks
         loops[target].depth - loops[loop].depth < LC_MAX_NEST_DEPTH;
}

static uint32_t outermost_around(const struct lc_code *code, uint32_t target) {
  uint32_t loop = target;
  for (uint32_t parent = code->cfg->loops.items[loop].parent;
       parent != LC_NO_INDEX && can_hold_nest(code, parent, target);
       parent = code->cfg->loops.items[loop].parent)
    loop = parent;
  return loop;
}

// Versions of a loop exclude each other: no forward edges lead from one to the other.
static bool *find_path(const struct lc_cfg *cfg, uint32_t target, struct lc_arena *arena) {
  bool *is_on_path = LC_NEW(arena, bool, cfg->blocks.count);
  uint32_t header = cfg->loops.items[target].header;
  is_on_path[header] = true;
  for (uint32_t block = header + 1; block < cfg->blocks.count; block++)
    LC_EACH (from, cfg->blocks.items[block].predecessors)
      is_on_path[block] |= *from >= header && *from < block && is_on_path[*from];
  for (uint32_t block = header; block-- > 0;)
    LC_EACH (to, cfg->blocks.items[block].successors)
      is_on_path[block] |= *to > block && *to <= header && is_on_path[*to];
  return is_on_path;
}

static bool belongs(const struct builder *builder, uint32_t loop) {
  const struct lc_loop *loops = builder->cfg->loops.items;
  if (lc_cfg_loop_holds(builder->cfg, loop, loops[builder->target].header))
    return true;
  const struct lc_binary_loop *binary_loop = &builder->match->binary_loops[loop];
  return builder->is_on_path[loops[loop].header] &&
         (!binary_loop->roles || binary_loop->roles & LC_ROLE_MAIN) &&
         loops[loop].depth - loops[builder->evaluator.outermost].depth < LC_MAX_NEST_DEPTH;
}

static double iterations_of(const struct builder *builder, uint32_t loop,
                            const struct lc_iteration *around, bool *is_guessed) {
  const struct lc_binary_loop *binary_loop = &builder->match->binary_loops[loop];
  double factor = fmax(1, binary_loop->shape.factor);
  const struct lc_instance *instance = binary_loop->instance;
  uint64_t constant = instance && !binary_loop->wraps_sibling
                          ? lc_instance_constant_trip_count(builder->match, instance)
                          : 0;
  if (constant)
    return (double)constant / factor;
  struct lc_evaluated_count count = lc_evaluate_iterations(&builder->evaluator, loop, around);
  if (count.is_exact && binary_loop->body.exits == 1)
    return count.iterations;
  *is_guessed = true;
  if (instance == builder->match->binary_loops[builder->target].instance && builder->trip_count > 0)
    return builder->trip_count / factor;
  // A loop over tiles has few iterations, but n - start has none if both are the same stand-in.
  double usual = (double)builder->evaluator.size / factor;
  return count.iterations > 1 && count.iterations < usual ? count.iterations : usual;
}

// The accesses

// The straight-line remainders of an inner loop lie in the loop around it.
static bool is_own(const struct lc_match *match, uint32_t loop, uint32_t insn) {
  const struct lc_instance *own = match->binary_loops[loop].instance;
  const struct lc_instance *owner = match->owner_of[insn];
  return !owner || !owner->loops.count || lc_instance_holds(owner, own) ||
         !match->code->cfg->loops.items[loop].children.count;
}

// In the first iteration of all loops around it, but for the one that is `moved` loops out.
static uint64_t address_at(const struct builder *builder, const struct lc_insn *insn, uint32_t loop,
                           unsigned moved, int64_t index) {
  const struct lc_nest *nest = &builder->inferred.nest;
  struct lc_iteration at[LC_MAX_NEST_DEPTH] = {0};
  for (unsigned level = 0; loop != UINT32_MAX; level++, loop = nest->loops.items[loop].parent)
    at[level] = (struct lc_iteration){builder->in_cfg[loop], level == moved ? index : 0,
                                      loop ? &at[level + 1] : NULL};
  const struct lc_match *match = builder->match;
  return lc_evaluate_address(&builder->evaluator,
                             match->flow->addresses[lc_code_index(match->code, insn)], at);
}

static void add_access(struct builder *builder, uint32_t loop, const struct lc_insn *insn) {
  struct lc_nest *nest = &builder->inferred.nest;
  struct lc_nest_access access = {insn->address,
                                  loop,
                                  insn->access.bytes,
                                  insn->access.loads,
                                  insn->access.stores,
                                  .runs = 1,
                                  .first = address_at(builder, insn, loop, 0, 0),
                                  .working_set = NAN};
  bool moves = false;
  for (unsigned level = 0; level < lc_nest_depth(nest, loop); level++) {
    // An address that alternates, as a[t % 2] does, goes nowhere.
    if (address_at(builder, insn, loop, level, 2) != access.first)
      access.strides[level] = (int64_t)(address_at(builder, insn, loop, level, 1) - access.first);
    moves |= access.strides[level] != 0;
  }
  if (moves && nest->accesses.count < MAX_ACCESSES)
    LC_PUSH(builder->arena, &nest->accesses, access);
  else if (moves && builder->in_cfg[loop] == builder->target)
    builder->inferred.left_out++;
}

static void add_block(struct builder *builder, uint32_t loop, uint32_t block) {
  const struct lc_match *match = builder->match;
  uint32_t in_cfg = builder->in_cfg[loop];
  LC_EACH_INSN (at, match->code, block) {
    const struct lc_insn *insn = &match->code->insns.items[at];
    if (!lc_insn_moves_data(insn) || match->flow->frame.slot_of[at] != LC_NO_INDEX ||
        !is_own(match, in_cfg, at))
      continue;
    if (!insn->access.is_gather &&
        lc_loop_change(match->flow, in_cfg, match->flow->addresses[at]).step)
      add_access(builder, loop, insn);
    else if (in_cfg == builder->target)
      builder->inferred.left_out++;
  }
}

static void add_accesses(struct builder *builder, uint32_t loop) {
  const struct lc_cfg *cfg = builder->cfg;
  uint32_t in_cfg = builder->in_cfg[loop];
  bool is_around = lc_cfg_loop_holds(cfg, in_cfg, cfg->loops.items[builder->target].header);
  LC_EACH (block, cfg->loops.items[in_cfg].blocks) {
    if (cfg->blocks.items[*block].loop == in_cfg && (builder->is_on_path[*block] || !is_around))
      add_block(builder, loop, *block);
    for (uint32_t child = loop + 1; child < builder->inferred.nest.loops.count; child++)
      if (builder->inferred.nest.loops.items[child].parent == loop &&
          cfg->loops.items[builder->in_cfg[child]].header == *block)
        add_accesses(builder, child);
  }
}

static void add_loops(struct builder *builder, uint32_t in_cfg, uint32_t parent,
                      const struct lc_iteration *around) {
  const struct lc_cfg *cfg = builder->cfg;
  struct lc_nest *nest = &builder->inferred.nest;
  uint32_t loop = (uint32_t)nest->loops.count;
  double iterations = fmax(1, iterations_of(builder, in_cfg, around, &builder->is_guessed[loop]));
  builder->in_cfg[loop] = in_cfg;
  LC_PUSH(builder->arena, &nest->loops, {cfg->loops.items[in_cfg].address, parent, iterations, 1});
  struct lc_iteration middle = {in_cfg, (int64_t)(iterations / 2), around};
  LC_EACH (block, cfg->loops.items[in_cfg].blocks) {
    uint32_t child = cfg->blocks.items[*block].loop;
    if (lc_cfg_is_header(cfg, *block) && cfg->loops.items[child].parent == in_cfg &&
        belongs(builder, child))
      add_loops(builder, child, loop, &middle);
  }
}

// A loop that moves along rows is no longer than they are. Returns whether it moves any access.
static bool limit_to_rows(struct lc_nest *nest, uint32_t loop, bool may_shorten) {
  double longest = 0;
  bool moves = false;
  LC_EACH (access, nest->accesses) {
    if (!lc_nest_holds(nest, loop, access->loop))
      continue;
    unsigned depth = lc_nest_depth(nest, access->loop);
    uint64_t own = lc_magnitude(access->strides[depth - lc_nest_depth(nest, loop)]);
    double row = INFINITY;
    for (unsigned at = 0; at < depth && own; at++)
      if (lc_magnitude(access->strides[at]) / 2 >= own)
        row = fmin(row, (double)lc_magnitude(access->strides[at]) / (double)own);
    longest = isfinite(row) ? fmax(longest, row) : longest;
    moves |= own > 0;
  }
  if (longest > 0 && may_shorten)
    nest->loops.items[loop].iterations = fmin(nest->loops.items[loop].iterations, longest);
  return moves;
}

static void weigh_guesses(struct builder *builder) {
  struct lc_inferred_nest *inferred = &builder->inferred;
  struct lc_nest *nest = &inferred->nest;
  inferred->is_exact = !inferred->left_out;
  inferred->least = *nest;
  inferred->least.loops.items = lc_arena_copy(builder->arena, nest->loops.items, nest->loops.count,
                                              sizeof *nest->loops.items);
  for (uint32_t loop = 0; loop < nest->loops.count; loop++) {
    bool is_given = builder->in_cfg[loop] == builder->target && builder->trip_count > 0;
    if (!builder->is_guessed[loop] || !limit_to_rows(nest, loop, !is_given))
      continue;
    inferred->is_exact = false;
    if (!is_given)
      inferred->least.loops.items[loop].iterations = 1;
  }
}

static struct lc_inferred_nest infer(const struct lc_match *match, uint32_t target,
                                     double trip_count, double size, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  const struct lc_cfg *cfg = match->code->cfg;
  struct builder builder = {
      match,
      cfg,
      target,
      trip_count,
      {match->flow, outermost_around(match->code, target), .size = (uint64_t)size},
      find_path(cfg, target, &scratch),
      LC_NEW(&scratch, uint32_t, cfg->loops.count),
      LC_NEW(&scratch, bool, cfg->loops.count),
      .inferred.nest.weight = 1,
      .arena = arena};
  add_loops(&builder, builder.evaluator.outermost, UINT32_MAX, NULL);
  add_accesses(&builder, 0);
  weigh_guesses(&builder);
  return builder.inferred;
}

// The footprint grows with a power of the size, which two trials show.
struct lc_inferred_nest lc_infer_nest(const struct lc_match *match, uint32_t loop,
                                      double trip_count, double working_set,
                                      struct lc_arena *arena) {
  if (trip_count > 0)
    return infer(match, loop, trip_count, fmax(trip_count, 2), arena);
  struct lc_inferred_nest usual = infer(match, loop, NAN, USUAL_SIZE, arena);
  if (usual.is_exact || !(working_set > 0))
    return usual;
  struct lc_inferred_nest doubled = infer(match, loop, NAN, 2 * USUAL_SIZE + 1, arena);
  double footprint = lc_nest_footprint(&usual.nest);
  double power = round(log2(lc_nest_footprint(&doubled.nest) / footprint));
  if (!(power >= 1))
    return usual;
  double size = fmin(USUAL_SIZE * pow(working_set / footprint, 1 / power), INT32_MAX);
  return infer(match, loop, NAN, 2 * ceil(size / 2) + 1, arena);
}

// A triangular loop's bounds come from the counters of the loops around it.
bool lc_loop_has_bounds_in_code(const struct lc_binary_loop *loop) {
  if (!loop->body.counter.span)
    return false;
  LC_SCRATCH(scratch);
  struct lc_value_set slice = {0};
  lc_value_slice(loop->body.counter.span, &slice, &scratch);
  LC_EACH (value, slice)
    if ((*value)->kind == LC_VALUE_CARRIED)
      return true;
  return lc_value_is_constant(loop->body.counter.span);
}
