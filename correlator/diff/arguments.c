// Each register holds some unknown, by its number, plus a constant. Accesses through the same
// unknowns lie a known distance apart.
#include "diff/arguments.h"

#include "flow/code.h"

enum { MOST_CANDIDATES = 256 };

struct sum {
  uint32_t unknown; // 0 for none
  uint64_t constant;
};

struct place {
  uint32_t base, index, scale;
  uint64_t constant;
  struct lc_address address;
};

struct frame {
  uint64_t return_address;
  struct sum stack_pointer;
};

struct follower {
  struct sum registers[LC_REG_COUNT];
  uint32_t unknowns, bases;
  LC_ARRAY(struct place) places;
  LC_ARRAY(struct frame) frames;
  const struct lc_abi *abi;
  struct lc_arena *arena;
};

static struct sum fresh(struct follower *follower) {
  return (struct sum){++follower->unknowns, 0};
}

static void forget(struct follower *follower, struct lc_regs regs) {
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(regs, reg));)
    follower->registers[reg] = fresh(follower);
}

static struct place place_of(const struct follower *follower, const struct lc_access *access) {
  struct sum base = follower->registers[access->base], index = follower->registers[access->index];
  return (struct place){base.unknown, index.unknown, index.unknown ? access->scale : 0,
                        base.constant + index.constant * access->scale +
                            (uint64_t)access->displacement,
                        .address = {0}};
}

static struct lc_address address_at(struct follower *follower, struct place place) {
  for (size_t back = 1; back <= LC_MIN(follower->places.count, MOST_CANDIDATES); back++) {
    struct place known = follower->places.items[follower->places.count - back];
    if (known.base == place.base && known.index == place.index && known.scale == place.scale) {
      known.address.offset = (int64_t)(known.address.offset + place.constant - known.constant);
      return known.address;
    }
  }
  bool on_stack = place.base == follower->registers[follower->abi->stack_pointer].unknown;
  follower->bases++;
  return (struct lc_address){
      .base = follower->bases,
      .offset = (int64_t)place.constant,
      .stream = follower->bases,
      .motion = !place.index && (on_stack || !place.base) ? LC_MOTION_CONSTANT : LC_MOTION_UNKNOWN,
      .on_stack = on_stack && !place.index};
}

static struct sum result_of(struct follower *follower, const struct lc_insn *insn,
                            const struct lc_effect *effect) {
  struct sum sum = follower->registers[effect->a.reg];
  if (effect->a.kind == LC_OPERAND_ADDRESS && !insn->access.index)
    sum = (struct sum){place_of(follower, &insn->access).base,
                       place_of(follower, &insn->access).constant};
  else if (effect->a.kind != LC_OPERAND_REGISTER || effect->a.bits != 64 || effect->a.shift)
    return fresh(follower);
  if (effect->kind == LC_EFFECT_COPY)
    return sum;
  bool adds = effect->kind == LC_EFFECT_ADD;
  if ((!adds && effect->kind != LC_EFFECT_SUB) || effect->b.kind != LC_OPERAND_IMMEDIATE)
    return fresh(follower);
  sum.constant += adds ? (uint64_t)effect->b.value : -(uint64_t)effect->b.value;
  return sum;
}

static void execute(struct follower *follower, const struct lc_insn *insn) {
  struct sum results[LC_MAX_EFFECTS];
  for (size_t at = 0; at < insn->effect_count; at++)
    results[at] = result_of(follower, insn, &insn->effects[at]);
  forget(follower, insn->writes);
  for (size_t at = 0; at < insn->effect_count; at++)
    if (insn->effects[at].to.kind == LC_OPERAND_REGISTER && insn->effects[at].to.bits == 64)
      follower->registers[insn->effects[at].to.reg] = results[at];
}

static void follow_step(struct follower *follower, struct lc_step *step, enum lc_arch arch) {
  const struct lc_insn *insn = step->insn;
  struct sum *stack_pointer = &follower->registers[follower->abi->stack_pointer];
  if (follower->frames.count && LC_LAST(follower->frames).return_address == insn->address) {
    *stack_pointer = follower->frames.items[--follower->frames.count].stack_pointer;
    forget(follower, follower->abi->call_clobbered);
  }
  if (lc_insn_moves_data(insn) && !insn->access.is_gather) {
    struct place place = place_of(follower, &insn->access);
    place.address = step->address =
        step->address.base ? step->address : address_at(follower, place);
    LC_PUSH(follower->arena, &follower->places, place);
  }
  if (lc_insn_is_call(insn)) {
    LC_PUSH(follower->arena, &follower->frames,
            {insn->address + insn->outline.length, *stack_pointer});
    stack_pointer->constant -= arch == LC_ARCH_X86_64 ? sizeof(uint64_t) : 0;
  } else {
    execute(follower, insn);
  }
}

void lc_trace_follow_arguments(struct lc_trace *trace, enum lc_arch arch,
                               const struct lc_abi *abi) {
  LC_SCRATCH(scratch);
  struct follower follower = {.abi = abi, .arena = &scratch};
  for (lc_reg reg = LC_REG_GENERAL; reg < LC_REG_COUNT; reg++)
    follower.registers[reg] = fresh(&follower);
  LC_EACH (step, *trace)
    follower.bases = LC_MAX(follower.bases, step->address.base);
  LC_EACH (step, *trace)
    follow_step(&follower, step, arch);
}
