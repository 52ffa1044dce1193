// Recognizes inductions and reductions, as a vectorizer does. Each carried value is followed
// through one iteration, noting the kinds of operation that it goes through on its way back to
// where it started. Fixed places in memory that the loop writes are followed too, under spare
// register numbers.
//
//   i += 4           only an invariant is added       a counter; it may be used for anything
//   s += a[i]        one associative kind             a reduction
//   b[i] = s += x    the same, but used on the way    neither, if x varies
//   x = x * a + b    a product and a sum              neither
#include "model/reductions.h"

enum { MAX_PLACES = 128 };

enum {
  CARRIED = 1 << 0, // set in all that derives from the value
  COUNTS = 1 << 1,
  SUMS = 1 << 2,
  MULTIPLIES = 1 << 3,
  TAKES_EXTREME = 1 << 4,
  COMBINES_BITS = 1 << 5,
  ANYTHING_ELSE = 1 << 6,
};

struct node {
  const struct lc_insn *insn;
  struct lc_regs inputs, outputs, address;
  lc_reg slot;
  bool loads_varying; // a different element in each iteration
};

struct nodes {
  LC_ARRAY_FIELDS(struct node);
  struct lc_regs written, carried;
};

struct slots {
  struct lc_address addresses[MAX_PLACES - LC_REG_COUNT];
  unsigned count;
};

static bool is_invariant(const struct lc_address *address) {
  return address->base && address->evolution == LC_EVOLUTION_CONSTANT && !address->advance;
}

static lc_reg slot_at(const struct slots *slots, const struct lc_address *address) {
  for (unsigned at = 0; at < slots->count; at++)
    if (slots->addresses[at].base == address->base &&
        slots->addresses[at].offset == address->offset)
      return (lc_reg)(LC_REG_COUNT + at);
  return LC_REG_NONE;
}

static struct node node_of(const struct lc_trace_insn *traced, const struct slots *slots) {
  const struct lc_insn *insn = traced->insn;
  struct node node = {.insn = insn,
                      .inputs = insn->reads,
                      .outputs = insn->writes,
                      .slot = slot_at(slots, &traced->address),
                      .loads_varying = insn->access.loads && !is_invariant(&traced->address)};
  lc_regs_remove(&node.inputs, insn->merges);
  lc_regs_remove(&node.outputs, insn->writes_back);
  struct lc_regs *address = insn->operation == LC_OP_ADDRESS ? &node.inputs : &node.address;
  lc_regs_add(address, insn->access.base);
  lc_regs_add(address, insn->access.index);
  if (insn->access.loads)
    lc_regs_add(&node.inputs, node.slot);
  if (insn->access.stores)
    lc_regs_add(&node.outputs, node.slot);
  return node;
}

static struct nodes nodes_of(const struct lc_trace *trace, struct lc_arena *arena) {
  struct slots slots = {0};
  LC_EACH (traced, *trace)
    if (traced->insn->access.stores && is_invariant(&traced->address) &&
        !slot_at(&slots, &traced->address) && slots.count < LC_COUNT_OF(slots.addresses))
      slots.addresses[slots.count++] = traced->address;

  struct nodes nodes = {0};
  struct lc_regs live_in = {0};
  LC_EACH (traced, *trace) {
    struct node node = node_of(traced, &slots);
    LC_PUSH(arena, &nodes, node);
    live_in = lc_regs_union(
        live_in, lc_regs_without(lc_regs_union(node.inputs, node.address), nodes.written));
    nodes.written = lc_regs_union(nodes.written, lc_regs_union(node.outputs, traced->insn->writes));
  }
  nodes.carried = lc_regs_common(live_in, nodes.written);
  return nodes;
}

static unsigned count_of(struct lc_regs regs) {
  return (unsigned)(__builtin_popcountll(regs.bits[0]) + __builtin_popcountll(regs.bits[1]));
}

// What an instruction does to the value, which its `derived` inputs hold.
static unsigned kind_of(const struct nodes *nodes, const struct node *node,
                        struct lc_regs derived) {
  const struct lc_insn *insn = node->insn;
  struct lc_regs others = lc_regs_without(node->inputs, derived);
  bool others_vary = node->loads_varying || count_of(lc_regs_common(others, nodes->written));
  bool has_itself_only = insn->is_simd && !count_of(others) && !insn->access.loads;
  if (insn->operation == LC_OP_MOVE || insn->operation == LC_OP_SELECT)
    return 0;
  if (insn->operation == LC_OP_COMPARE || insn->operation == LC_OP_MIN_MAX)
    return TAKES_EXTREME;
  if (count_of(derived) > 1 || (has_itself_only && insn->is_float))
    return ANYTHING_ELSE;
  switch (insn->operation) {
  case LC_OP_ADD_SUB:
    return others_vary ? SUMS : COUNTS;
  case LC_OP_ADDRESS:
    if (insn->access.scale > 1 && lc_regs_have(derived, insn->access.index))
      return ANYTHING_ELSE;
    return others_vary ? SUMS : COUNTS;
  case LC_OP_FMA:
    return lc_regs_have(derived, insn->addend) ? SUMS : ANYTHING_ELSE;
  case LC_OP_MUL:
    return MULTIPLIES;
  case LC_OP_LOGIC:
    return COMBINES_BITS;
  default:
    return ANYTHING_ELSE;
  }
}

struct taint {
  uint8_t kinds[MAX_PLACES]; // that the value went through to get there
  struct lc_regs derived;
  bool is_used; // on the way, for something else
};

static unsigned kinds_in(const struct taint *taint, struct lc_regs places) {
  unsigned kinds = 0;
  for (lc_reg place = LC_REG_NONE; (place = lc_regs_next(places, place));)
    kinds |= taint->kinds[place];
  return kinds;
}

static void propagate(const struct nodes *nodes, const struct node *node, struct taint *taint) {
  struct lc_regs derived = lc_regs_common(node->inputs, taint->derived);
  unsigned kinds = count_of(derived) ? kinds_in(taint, derived) | kind_of(nodes, node, derived) : 0;
  if (count_of(lc_regs_common(node->address, taint->derived))) {
    taint->is_used = true;
    kinds |= node->insn->access.loads ? CARRIED | ANYTHING_ELSE : 0;
  }
  taint->is_used |= kinds && node->insn->access.stores && !node->slot;
  taint->is_used |=
      node->insn->operation == LC_OP_CONTROL && kinds & ~(CARRIED | TAKES_EXTREME | ANYTHING_ELSE);
  for (lc_reg place = LC_REG_NONE; (place = lc_regs_next(node->outputs, place));)
    taint->kinds[place] = (uint8_t)kinds;
  taint->derived = kinds ? lc_regs_union(taint->derived, node->outputs)
                         : lc_regs_without(taint->derived, node->outputs);
}

static bool is_counter_or_reduction(const struct nodes *nodes, lc_reg place) {
  struct taint taint = {0};
  taint.kinds[place] = CARRIED;
  lc_regs_add(&taint.derived, place);
  LC_EACH (node, *nodes)
    propagate(nodes, node, &taint);

  unsigned kinds = taint.kinds[place];
  if (!kinds || kinds & ANYTHING_ELSE)
    return false;
  if (!(kinds & ~(CARRIED | COUNTS)))
    return true;
  kinds &= ~(CARRIED | (kinds & SUMS ? COUNTS : 0));
  bool feeds_another = count_of(lc_regs_common(taint.derived, nodes->carried)) > 1;
  return __builtin_popcount(kinds) == 1 && !taint.is_used && !feeds_another;
}

struct lc_reductions lc_reductions_of(const struct lc_trace *trace, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct nodes nodes = nodes_of(trace, &scratch);
  struct lc_regs slots = {0};
  struct lc_reductions reductions = {.is_reloaded = LC_NEW(arena, bool, trace->count)};
  for (lc_reg place = LC_REG_NONE; (place = lc_regs_next(nodes.carried, place));)
    if (is_counter_or_reduction(&nodes, place))
      lc_regs_add(place < LC_REG_COUNT ? &reductions.registers : &slots, place);
  LC_EACH (node, nodes)
    reductions.is_reloaded[node - nodes.items] =
        node->insn->access.loads && lc_regs_have(slots, node->slot);
  return reductions;
}
