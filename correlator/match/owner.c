// Much of the code that a compiler puts around a loop has no line: run-time checks, broadcasts,
// the final reduction, the search for the lane of an early exit. Such an instruction goes to the
// loop that it stands beside. A forward pass over the blocks finds the loop whose code came last,
// and a backward pass the one whose code comes next.
//
//   line 3   movzbl (%rdi), %esi        the outer loop's
//   none     lea 8(%rsi), %r10          hoisted: it stays with the outer loop, which repeats it
//   none     vpbroadcastb %xmm0, %ymm0  the inner loop's, as a vector before it
//   none     cmp %rax, %rdx; jb tail    the inner loop's, as a test before it
//   line 4   the inner loop
//   none     vpextrb $1, %xmm0, %eax    the inner loop's, as all that follows it
//   line 6   add %rax, %rbx             the outer loop's
#include "match/owner.h"

// The nearest code with a line, in one direction.
struct neighbour {
  struct lc_instance *instance; // NULL unless it is of a statement inside the block's loop
  bool has_run;                 // looking back: a binary loop of that statement lies on the way
  struct lc_regs tested;        // looking ahead: what its branches need
};

// The statement inside a block's loop that stands for `instance` there: the outermost that has a
// binary loop, or else itself.
static struct lc_instance *inner_statement(const struct lc_match *match, uint32_t block,
                                           struct lc_instance *instance) {
  uint32_t loop = match->code->cfg->blocks.items[block].loop;
  const struct lc_instance *around =
      loop == LC_NO_INDEX ? NULL : match->binary_loops[loop].instance;
  if (loop != LC_NO_INDEX && !around)
    return NULL;
  struct lc_instance *found = instance;
  for (; instance && instance != around; instance = instance->parent)
    if (instance->loops.count)
      found = instance;
  return instance == around && found != around ? found : NULL;
}

// What a block sees of another that it shares an edge with. `seen` has that of each block so far.
static struct neighbour across_edge(const struct lc_match *match, uint32_t block, uint32_t other,
                                    const struct neighbour *seen) {
  const struct lc_cfg *cfg = match->code->cfg;
  uint32_t own = cfg->blocks.items[block].loop, loop = cfg->blocks.items[other].loop;
  if (loop == own)
    return seen[other];
  if (!lc_cfg_loop_holds(cfg, own, other))
    return (struct neighbour){0};
  return (struct neighbour){.instance =
                                inner_statement(match, block, match->binary_loops[loop].instance),
                            .has_run = true};
}

static bool has_line(const struct lc_match *match, uint32_t insn) {
  return match->code->locations[insn].at.line;
}

// All ways into the block must come from one statement.
static struct neighbour before_block(const struct lc_match *match, uint32_t block,
                                     const struct neighbour *at_ends) {
  const struct lc_indices *sources = &match->code->cfg->blocks.items[block].predecessors;
  struct neighbour joined = {0};
  LC_EACH (from, *sources) {
    struct neighbour each = across_edge(match, block, *from, at_ends);
    if (*from >= block || (from != sources->items && each.instance != joined.instance))
      return (struct neighbour){0};
    joined.instance = each.instance;
    joined.has_run |= each.has_run;
  }
  return joined;
}

// For each instruction.
static struct neighbour *look_back(const struct lc_match *match, struct lc_arena *arena) {
  const struct lc_code *code = match->code;
  struct neighbour *before = LC_NEW(arena, struct neighbour, code->insns.count);
  struct neighbour *at_ends = LC_NEW(arena, struct neighbour, code->cfg->blocks.count);
  for (uint32_t block = 0; block < code->cfg->blocks.count; block++) {
    struct neighbour last = before_block(match, block, at_ends);
    LC_EACH_INSN (at, code, block) {
      before[at] = last;
      if (!has_line(match, at) || code->insns.items[at].operation == LC_OP_NOP)
        continue;
      struct lc_instance *instance = inner_statement(match, block, match->instance_of[at]);
      last.has_run &= instance == last.instance;
      last.instance = instance;
    }
    at_ends[block] = last;
  }
  return before;
}

// One way out is enough, as a guard's other way passes the loop by.
static struct neighbour after_block(const struct lc_match *match, uint32_t block,
                                    const struct neighbour *at_starts) {
  struct neighbour joined = {0};
  LC_EACH (to, match->code->cfg->blocks.items[block].successors) {
    struct neighbour each = across_edge(match, block, *to, at_starts);
    if (*to <= block || !each.instance)
      continue;
    joined.instance = each.instance;
    joined.tested = lc_regs_union(joined.tested, each.tested);
  }
  return joined;
}

static bool is_test(const struct lc_insn *insn, const struct neighbour *after) {
  return insn->brief.control == LC_CONTROL_BRANCH ||
         lc_regs_next(lc_regs_common(insn->writes, after->tested), LC_REG_NONE) != LC_REG_NONE;
}

// Invariants are hoisted above all of a statement's binary loops.
static bool precedes_all_loops(const struct lc_match *match, uint32_t block,
                               const struct lc_instance *instance) {
  const struct lc_cfg *cfg = match->code->cfg;
  LC_EACH (loop, instance->loops)
    if (cfg->loops.items[*loop].parent == cfg->blocks.items[block].loop &&
        !lc_cfg_dominates(cfg, block, cfg->loops.items[*loop].header))
      return false;
  return true;
}

static struct lc_instance *owner_between(const struct lc_match *match, uint32_t at,
                                         const struct neighbour *before,
                                         const struct neighbour *after) {
  const struct lc_insn *insn = &match->code->insns.items[at];
  uint32_t block = match->code->block_of[at];
  if (before->instance && (before->has_run || !before->instance->loops.count ||
                           !precedes_all_loops(match, block, before->instance)))
    return before->instance;
  bool is_in_loop = match->code->cfg->blocks.items[block].loop != LC_NO_INDEX;
  bool is_vector = insn->lanes > 1 && !insn->is_zero_idiom;
  if (is_in_loop && !is_vector && !is_test(insn, after))
    return NULL;
  return before->instance ? before->instance : after->instance;
}

static void own_block(struct lc_match *match, uint32_t block, const struct neighbour *before,
                      struct neighbour *at_starts) {
  const struct lc_code *code = match->code;
  struct neighbour next = after_block(match, block, at_starts);
  for (uint32_t at = code->block_starts[block + 1]; at-- > code->block_starts[block];) {
    const struct lc_insn *insn = &code->insns.items[at];
    if (insn->operation == LC_OP_NOP)
      continue;
    if (has_line(match, at)) {
      match->owner_of[at] = match->instance_of[at];
      next.instance = inner_statement(match, block, match->instance_of[at]);
    } else {
      match->owner_of[at] = owner_between(match, at, &before[at], &next);
    }
    if (is_test(insn, &next))
      next.tested = lc_regs_union(lc_regs_without(next.tested, insn->writes), insn->reads);
    if (!next.instance && has_line(match, at))
      next.tested = (struct lc_regs){0};
  }
  at_starts[block] = next;
}

void lc_match_owners(struct lc_match *match) {
  const struct lc_code *code = match->code;
  match->owner_of = LC_NEW(match->arena, struct lc_instance *, code->insns.count);
  if (!match->instances.count)
    return;
  LC_SCRATCH(scratch);
  const struct neighbour *before = look_back(match, &scratch);
  struct neighbour *at_starts = LC_NEW(&scratch, struct neighbour, code->cfg->blocks.count);
  for (uint32_t block = (uint32_t)code->cfg->blocks.count; block-- > 0;)
    own_block(match, block, before, at_starts);
  for (uint32_t at = 0; at < code->insns.count; at++)
    if (match->owner_of[at] && !has_line(match, at))
      LC_PUSH(match->arena, &match->owner_of[at]->lineless, at);
}
