#include "match/sibling_loops.h"

#include "match/op_count.h"
#include "match/steps.h"

static uint32_t header_of(const struct lc_sibling_loops *family, size_t member) {
  return family->match->code->cfg->loops.items[family->members[member]->body.loop].header;
}

lc_members lc_sibling_loops_reached_from(const struct lc_sibling_loops *family, uint32_t block) {
  bool is_within = block >= family->first_block && block <= family->last_block;
  return is_within ? family->leads_to[block - family->first_block] : 0;
}

bool lc_sibling_loops_follows(const struct lc_sibling_loops *family, size_t earlier, size_t later) {
  lc_members reached = lc_sibling_loops_reached_from(family, header_of(family, earlier));
  const struct lc_loop *loops = family->match->code->cfg->loops.items;
  return earlier != later &&
         loops[family->members[earlier]->body.loop].parent ==
             loops[family->members[later]->body.loop].parent &&
         lc_members_have(reached & family->alike[earlier], later);
}

static void find_reach(struct lc_sibling_loops *family, struct lc_arena *arena) {
  const struct lc_cfg *cfg = family->match->code->cfg;
  family->first_block = header_of(family, 0);
  family->last_block = header_of(family, family->count - 1);
  for (size_t member = 1; member < family->count; member++)
    while (!lc_cfg_dominates(cfg, family->first_block, header_of(family, member)))
      family->first_block = cfg->blocks.items[family->first_block].dominator;

  family->leads_to = LC_NEW(arena, lc_members, family->last_block - family->first_block + 1);
  for (size_t member = 0; member < family->count; member++)
    family->leads_to[header_of(family, member) - family->first_block] = (lc_members)1 << member;
  for (uint32_t block = family->last_block; block-- > family->first_block;)
    LC_EACH (to, cfg->blocks.items[block].successors)
      if (*to > block)
        family->leads_to[block - family->first_block] |= lc_sibling_loops_reached_from(family, *to);
}

// A bit for each line of the body, modulo 64, whose data the loop moves or computes on. None if
// its vectors hold several statements, since each instruction names the line of just one.
static uint64_t worked_lines(const struct lc_match *match,
                             const struct lc_binary_loop *binary_loop) {
  if (binary_loop->shape.is_packed && binary_loop->shape.vector_width == 1)
    return 0;
  uint64_t lines = 0;
  LC_EACH (traced, binary_loop->body.trace) {
    struct lc_position at =
        lc_instance_position(binary_loop->instance, lc_match_location(match, traced->insn));
    if (at.line && (traced->insn->is_simd || lc_trace_insn_moves(traced)) &&
        !lc_source_loop_controls_at(binary_loop->instance->source, at))
      lines |= UINT64_C(1) << at.line % 64;
  }
  return lines;
}

// One Fortran statement may be several loops on one line: a = a / sum(a) adds up, then divides and
// stores. Copies of one of them agree in whether they store, and share a kind of arithmetic.
struct effects {
  bool stores;
  unsigned operations; // a bit for each, of those on floating-point values
};

static struct effects effects_of(const struct lc_binary_loop *binary_loop) {
  const unsigned counted = 1U << LC_OP_ADD_SUB | 1U << LC_OP_MUL | 1U << LC_OP_DIV |
                           1U << LC_OP_SQRT | 1U << LC_OP_MIN_MAX | 1U << LC_OP_COMPARE;
  struct effects effects = {0};
  LC_EACH (traced, binary_loop->body.trace) {
    const struct lc_insn *insn = traced->insn;
    effects.stores |= lc_trace_insn_moves(traced) && insn->access.stores;
    if (insn->is_float && insn->operation == LC_OP_FMA)
      effects.operations |= 1U << LC_OP_ADD_SUB | 1U << LC_OP_MUL;
    else if (insn->is_float && insn->operation == LC_OP_RECIPROCAL)
      effects.operations |= 1U << LC_OP_DIV;
    else if (insn->is_float && insn->operation == LC_OP_RECIPROCAL_SQRT)
      effects.operations |= 1U << LC_OP_SQRT;
    else if (insn->is_float)
      effects.operations |= 1U << insn->operation & counted;
  }
  return effects;
}

static bool effects_agree(struct effects a, struct effects b) {
  return a.stores == b.stores && (a.operations == b.operations || a.operations & b.operations);
}

bool lc_sibling_loops_init(struct lc_sibling_loops *family, struct lc_match *match,
                           const struct lc_instance *instance, struct lc_arena *arena) {
  *family = (struct lc_sibling_loops){.match = match};
  uint64_t lines[LC_LARGEST_SIBLING_LOOPS];
  struct effects effects[LC_LARGEST_SIBLING_LOOPS] = {0};
  LC_EACH (loop, instance->loops) {
    if (match->binary_loops[*loop].wraps_sibling)
      continue;
    if (family->count == LC_LARGEST_SIBLING_LOOPS)
      return false;
    lines[family->count] = worked_lines(match, &match->binary_loops[*loop]);
    if (lc_scope_is_fortran(instance->scope) && !lines[family->count])
      effects[family->count] = effects_of(&match->binary_loops[*loop]);
    family->members[family->count++] = &match->binary_loops[*loop];
  }
  for (size_t a = 0; a < family->count; a++)
    for (size_t b = 0; b < family->count; b++)
      if (lines[a] & lines[b] || !lines[a] != !lines[b] ||
          (!lines[a] && effects_agree(effects[a], effects[b])))
        family->alike[a] |= (lc_members)1 << b;
  if (family->count)
    find_reach(family, arena);
  return true;
}
