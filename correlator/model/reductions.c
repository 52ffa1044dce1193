// Each carried value is followed through one iteration, noting the kinds of operation that it goes
// through on its way back to where it started. A counter only has invariants added to it, and may
// be used for anything. A reduction goes through one associative kind, and is used for nothing
// else. Fixed places in memory that the loop writes are followed too, under spare register numbers.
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

struct link {
  const struct lc_insn *insn;
  struct lc_regs inputs, outputs, address;
  lc_reg slot;
  bool loads_anew; // a different element in each iteration
};

struct links {
  LC_ARRAY_FIELDS(struct link);
  struct lc_regs written, carried;
};

struct slots {
  struct lc_address addresses[MAX_PLACES - LC_REG_COUNT];
  unsigned count;
};

static bool stays(const struct lc_address *address) {
  return address->base && address->evolution == LC_EVOLUTION_CONSTANT && !address->advance;
}

static lc_reg slot_at(const struct slots *slots, const struct lc_address *address) {
  for (unsigned at = 0; at < slots->count; at++)
    if (slots->addresses[at].base == address->base &&
        slots->addresses[at].offset == address->offset)
      return (lc_reg)(LC_REG_COUNT + at);
  return LC_REG_NONE;
}

static struct link link_of(const struct lc_trace_insn *traced, const struct slots *slots) {
  const struct lc_insn *insn = traced->insn;
  struct link link = {.insn = insn,
                      .inputs = insn->reads,
                      .outputs = insn->writes,
                      .slot = slot_at(slots, &traced->address),
                      .loads_anew = insn->access.loads && !stays(&traced->address)};
  lc_regs_remove(&link.inputs, insn->merges);
  lc_regs_remove(&link.outputs, insn->writes_back);
  struct lc_regs *address = insn->operation == LC_OP_ADDRESS ? &link.inputs : &link.address;
  lc_regs_add(address, insn->access.base);
  lc_regs_add(address, insn->access.index);
  if (insn->access.loads)
    lc_regs_add(&link.inputs, link.slot);
  if (insn->access.stores)
    lc_regs_add(&link.outputs, link.slot);
  return link;
}

static struct links links_of(const struct lc_trace *trace, struct lc_arena *arena) {
  struct slots slots = {0};
  LC_EACH (traced, *trace)
    if (traced->insn->access.stores && stays(&traced->address) &&
        !slot_at(&slots, &traced->address) && slots.count < LC_COUNT_OF(slots.addresses))
      slots.addresses[slots.count++] = traced->address;

  struct links links = {0};
  struct lc_regs live_in = {0};
  LC_EACH (traced, *trace) {
    struct link link = link_of(traced, &slots);
    LC_PUSH(arena, &links, link);
    live_in = lc_regs_union(
        live_in, lc_regs_without(lc_regs_union(link.inputs, link.address), links.written));
    links.written = lc_regs_union(links.written, lc_regs_union(link.outputs, traced->insn->writes));
  }
  links.carried = lc_regs_common(live_in, links.written);
  return links;
}

static unsigned size_of(struct lc_regs regs) {
  return (unsigned)(__builtin_popcountll(regs.bits[0]) + __builtin_popcountll(regs.bits[1]));
}

// What an instruction does to the value, which its `derived` inputs hold.
static unsigned kind_of(const struct links *links, const struct link *link,
                        struct lc_regs derived) {
  const struct lc_insn *insn = link->insn;
  struct lc_regs others = lc_regs_without(link->inputs, derived);
  bool others_vary = link->loads_anew || size_of(lc_regs_common(others, links->written));
  bool has_itself_only = insn->is_simd && !size_of(others) && !insn->access.loads;
  if (insn->operation == LC_OP_MOVE || insn->operation == LC_OP_SELECT)
    return 0;
  if (insn->operation == LC_OP_COMPARE || insn->operation == LC_OP_MIN_MAX)
    return TAKES_EXTREME;
  if (size_of(derived) > 1 || (has_itself_only && insn->is_float))
    return ANYTHING_ELSE;
  switch (insn->operation) {
  case LC_OP_ADD_SUB:
  case LC_OP_ADDRESS:
    if (insn->operation == LC_OP_ADDRESS && insn->access.scale > 1 &&
        lc_regs_have(derived, insn->access.index))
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

struct flow {
  uint8_t kinds[MAX_PLACES]; // that the value went through to get there
  struct lc_regs derived;
  bool is_used; // on the way, for something else
};

static unsigned kinds_in(const struct flow *flow, struct lc_regs places) {
  unsigned kinds = 0;
  for (lc_reg place = LC_REG_NONE; (place = lc_regs_next(places, place));)
    kinds |= flow->kinds[place];
  return kinds;
}

static void pass(const struct links *links, const struct link *link, struct flow *flow) {
  struct lc_regs derived = lc_regs_common(link->inputs, flow->derived);
  unsigned kinds = size_of(derived) ? kinds_in(flow, derived) | kind_of(links, link, derived) : 0;
  if (size_of(lc_regs_common(link->address, flow->derived))) {
    flow->is_used = true;
    kinds |= link->insn->access.loads ? CARRIED | ANYTHING_ELSE : 0;
  }
  flow->is_used |= kinds && link->insn->access.stores && !link->slot;
  flow->is_used |=
      link->insn->operation == LC_OP_CONTROL && kinds & ~(CARRIED | TAKES_EXTREME | ANYTHING_ELSE);
  for (lc_reg place = LC_REG_NONE; (place = lc_regs_next(link->outputs, place));)
    flow->kinds[place] = (uint8_t)kinds;
  flow->derived = kinds ? lc_regs_union(flow->derived, link->outputs)
                        : lc_regs_without(flow->derived, link->outputs);
}

static bool is_counter_or_reduction(const struct links *links, lc_reg place) {
  struct flow flow = {0};
  flow.kinds[place] = CARRIED;
  lc_regs_add(&flow.derived, place);
  LC_EACH (link, *links)
    pass(links, link, &flow);

  unsigned kinds = flow.kinds[place];
  if (!kinds || kinds & ANYTHING_ELSE)
    return false;
  if (!(kinds & ~(CARRIED | COUNTS)))
    return true;
  kinds &= ~(CARRIED | (kinds & SUMS ? COUNTS : 0));
  bool feeds_another = size_of(lc_regs_common(flow.derived, links->carried)) > 1;
  return __builtin_popcount(kinds) == 1 && !flow.is_used && !feeds_another;
}

struct lc_reductions lc_reductions_of(const struct lc_trace *trace, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct links links = links_of(trace, &scratch);
  struct lc_regs slots = {0};
  struct lc_reductions reductions = {.is_reloaded = LC_NEW(arena, bool, trace->count)};
  for (lc_reg place = LC_REG_NONE; (place = lc_regs_next(links.carried, place));)
    if (is_counter_or_reduction(&links, place))
      lc_regs_add(place < LC_REG_COUNT ? &reductions.registers : &slots, place);
  LC_EACH (link, links)
    reductions.is_reloaded[link - links.items] =
        link->insn->access.loads && lc_regs_have(slots, link->slot);
  return reductions;
}
