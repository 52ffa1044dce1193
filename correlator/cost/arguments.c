// The trace is run on made-up values: whatever is not known gets a random one. Addresses that then
// lie close together can only do so because the code makes them.
#include "cost/arguments.h"

#include "flow/code.h"

enum { MAX_CANDIDATES = 256, REACH_BYTES = 1 << 16 };

struct place {
  uint64_t value;
  struct lc_address address;
};

struct frame {
  uint64_t return_address, stack_pointer;
};

struct follower {
  uint64_t registers[LC_REG_COUNT], random;
  uint32_t bases;
  LC_ARRAY(struct place) places;
  LC_ARRAY(struct frame) frames;
  const struct lc_abi *abi;
  struct lc_arena *arena;
};

static uint64_t make_up(struct follower *follower) {
  follower->random = follower->random * 6364136223846793005U + 1442695040888963407U;
  return follower->random ^ follower->random >> 29;
}

static void forget(struct follower *follower, struct lc_regs regs) {
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(regs, reg));)
    follower->registers[reg] = make_up(follower);
}

static uint64_t locate(const struct follower *follower, const struct lc_access *access) {
  return follower->registers[access->base] + follower->registers[access->index] * access->scale +
         (uint64_t)access->displacement;
}

static bool are_near(uint64_t a, uint64_t b) {
  return a - b + REACH_BYTES < (uint64_t)2 * REACH_BYTES;
}

static struct lc_address address_of(struct follower *follower, const struct lc_access *access) {
  uint64_t value = locate(follower, access);
  for (size_t back = 1; back <= LC_MIN(follower->places.count, MAX_CANDIDATES); back++) {
    struct place known = follower->places.items[follower->places.count - back];
    known.address.offset = (int64_t)((uint64_t)known.address.offset + value - known.value);
    if (are_near(value, known.value))
      return known.address;
  }
  bool on_stack = are_near(value, follower->registers[follower->abi->stack_pointer]);
  bool is_fixed = on_stack || (!access->base && !access->index);
  follower->bases++;
  return (struct lc_address){.base = follower->bases,
                             .stream = follower->bases,
                             .evolution = is_fixed ? LC_EVOLUTION_CONSTANT : LC_EVOLUTION_UNKNOWN,
                             .on_stack = on_stack};
}

static uint64_t value_of(struct follower *follower, const struct lc_insn *insn,
                         const struct lc_operand *operand) {
  switch (operand->kind) {
  case LC_OPERAND_IMMEDIATE:
    return (uint64_t)operand->value;
  case LC_OPERAND_ADDRESS:
    return locate(follower, &insn->access);
  case LC_OPERAND_REGISTER:
    return follower->registers[operand->reg] << operand->shift;
  default:
    return make_up(follower);
  }
}

// Pointers come of copies and sums.
static uint64_t result_of(struct follower *follower, const struct lc_insn *insn,
                          const struct lc_effect *effect) {
  uint64_t a = value_of(follower, insn, &effect->a), b = value_of(follower, insn, &effect->b);
  return effect->kind == LC_EFFECT_COPY  ? a
         : effect->kind == LC_EFFECT_ADD ? a + b
         : effect->kind == LC_EFFECT_SUB ? a - b
                                         : make_up(follower);
}

static void execute(struct follower *follower, const struct lc_insn *insn) {
  uint64_t results[LC_MAX_EFFECTS];
  for (size_t at = 0; at < insn->effect_count; at++)
    results[at] = result_of(follower, insn, &insn->effects[at]);
  forget(follower, insn->writes);
  for (size_t at = 0; at < insn->effect_count; at++)
    if (insn->effects[at].to.kind == LC_OPERAND_REGISTER && insn->effects[at].to.bits == 64 &&
        insn->effects[at].to.reg)
      follower->registers[insn->effects[at].to.reg] = results[at];
}

static void follow_step(struct follower *follower, struct lc_trace_insn *traced,
                        enum lc_arch arch) {
  const struct lc_insn *insn = traced->insn;
  uint64_t *stack_pointer = &follower->registers[follower->abi->stack_pointer];
  if (follower->frames.count && LC_LAST(follower->frames).return_address == insn->address) {
    *stack_pointer = follower->frames.items[--follower->frames.count].stack_pointer;
    forget(follower, follower->abi->call_clobbered);
  }
  if (lc_insn_moves_data(insn) && !insn->access.is_gather) {
    if (!traced->address.base)
      traced->address = address_of(follower, &insn->access);
    LC_PUSH(follower->arena, &follower->places, {locate(follower, &insn->access), traced->address});
  }
  if (lc_insn_is_call(insn)) {
    LC_PUSH(follower->arena, &follower->frames,
            {insn->address + insn->brief.length, *stack_pointer});
    *stack_pointer -= arch == LC_ARCH_X86_64 ? sizeof(uint64_t) : 0;
  } else {
    execute(follower, insn);
  }
}

void lc_trace_follow_arguments(struct lc_trace *trace, enum lc_arch arch,
                               const struct lc_abi *abi) {
  LC_SCRATCH(scratch);
  struct follower follower = {.abi = abi, .arena = &scratch};
  for (unsigned reg = LC_REG_GENERAL; reg < LC_REG_COUNT; reg++)
    follower.registers[reg] = make_up(&follower);
  LC_EACH (traced, *trace)
    follower.bases = LC_MAX(follower.bases, traced->address.base);
  LC_EACH (traced, *trace)
    follow_step(&follower, traced, arch);
}
