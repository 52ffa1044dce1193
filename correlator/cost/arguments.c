// Random interpretation: the trace is run with a random value for whatever is not known. Two
// addresses that then lie close together can only do so because the code makes them.
//
// If the loop stores to (%rbx), and calls with %rdi = %rbx + 8 a function that loads -8(%rdi), both
// addresses come out as the same random number. The load gets the store's base and offset.
#include "cost/arguments.h"

enum { MAX_CANDIDATES = 256, REACH_BYTES = 1 << 16 };

struct known_address {
  uint64_t value;
  struct lc_address address;
};

struct frame {
  uint64_t return_address, stack_pointer;
};

struct interpreter {
  uint64_t registers[LC_REG_COUNT], random;
  uint32_t bases;
  LC_ARRAY(struct known_address) addresses;
  LC_ARRAY(struct frame) frames;
  const struct lc_abi *abi;
  struct lc_arena *arena;
};

static uint64_t random_value(struct interpreter *interpreter) {
  interpreter->random = interpreter->random * 6364136223846793005U + 1442695040888963407U;
  return interpreter->random ^ interpreter->random >> 29;
}

static void forget(struct interpreter *interpreter, struct lc_regs regs) {
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(regs, reg));)
    interpreter->registers[reg] = random_value(interpreter);
}

static uint64_t locate(const struct interpreter *interpreter, const struct lc_access *access) {
  return interpreter->registers[access->base] +
         interpreter->registers[access->index] * access->scale + (uint64_t)access->displacement;
}

static bool are_near(uint64_t a, uint64_t b) {
  return a - b + REACH_BYTES < (uint64_t)2 * REACH_BYTES;
}

static struct lc_address address_of(struct interpreter *interpreter,
                                    const struct lc_access *access) {
  uint64_t value = locate(interpreter, access);
  for (size_t back = 1; back <= LC_MIN(interpreter->addresses.count, MAX_CANDIDATES); back++) {
    struct known_address known = interpreter->addresses.items[interpreter->addresses.count - back];
    known.address.offset = (int64_t)((uint64_t)known.address.offset + value - known.value);
    if (are_near(value, known.value))
      return known.address;
  }
  bool on_stack = are_near(value, interpreter->registers[interpreter->abi->stack_pointer]);
  bool is_fixed = on_stack || (!access->base && !access->index);
  interpreter->bases++;
  return (struct lc_address){.base = interpreter->bases,
                             .stream = interpreter->bases,
                             .evolution = is_fixed ? LC_EVOLUTION_CONSTANT : LC_EVOLUTION_UNKNOWN,
                             .on_stack = on_stack};
}

static uint64_t value_of(struct interpreter *interpreter, const struct lc_insn *insn,
                         const struct lc_operand *operand) {
  switch (operand->kind) {
  case LC_OPERAND_IMMEDIATE:
    return (uint64_t)operand->value;
  case LC_OPERAND_ADDRESS:
    return locate(interpreter, &insn->access);
  case LC_OPERAND_REGISTER:
    return interpreter->registers[operand->reg] << operand->shift;
  default:
    return random_value(interpreter);
  }
}

// Pointers come of copies and sums.
static uint64_t result_of(struct interpreter *interpreter, const struct lc_insn *insn,
                          const struct lc_effect *effect) {
  uint64_t a = value_of(interpreter, insn, &effect->a), b = value_of(interpreter, insn, &effect->b);
  switch (effect->kind) {
  case LC_EFFECT_COPY:
    return a;
  case LC_EFFECT_ADD:
    return a + b;
  case LC_EFFECT_SUB:
    return a - b;
  default:
    return random_value(interpreter);
  }
}

static void execute(struct interpreter *interpreter, const struct lc_insn *insn) {
  uint64_t results[LC_MAX_EFFECTS];
  for (size_t at = 0; at < insn->effect_count; at++)
    results[at] = result_of(interpreter, insn, &insn->effects[at]);
  forget(interpreter, insn->writes);
  for (size_t at = 0; at < insn->effect_count; at++)
    if (insn->effects[at].to.kind == LC_OPERAND_REGISTER && insn->effects[at].to.bits == 64 &&
        insn->effects[at].to.reg)
      interpreter->registers[insn->effects[at].to.reg] = results[at];
}

static void interpret(struct interpreter *interpreter, struct lc_trace_insn *traced,
                      enum lc_arch arch) {
  const struct lc_insn *insn = traced->insn;
  uint64_t *stack_pointer = &interpreter->registers[interpreter->abi->stack_pointer];
  if (interpreter->frames.count && LC_LAST(interpreter->frames).return_address == insn->address) {
    *stack_pointer = interpreter->frames.items[--interpreter->frames.count].stack_pointer;
    forget(interpreter, interpreter->abi->call_clobbered);
  }
  if (lc_insn_moves_data(insn) && !insn->access.is_gather) {
    if (!traced->address.base)
      traced->address = address_of(interpreter, &insn->access);
    LC_PUSH(interpreter->arena, &interpreter->addresses,
            {locate(interpreter, &insn->access), traced->address});
  }
  if (lc_insn_is_call(insn)) {
    LC_PUSH(interpreter->arena, &interpreter->frames,
            {insn->address + insn->brief.length, *stack_pointer});
    *stack_pointer -= arch == LC_ARCH_X86_64 ? sizeof(uint64_t) : 0;
  } else {
    execute(interpreter, insn);
  }
}

void lc_trace_follow_arguments(struct lc_trace *trace, enum lc_arch arch,
                               const struct lc_abi *abi) {
  LC_SCRATCH(scratch);
  struct interpreter interpreter = {.abi = abi, .arena = &scratch};
  for (unsigned reg = LC_REG_GENERAL; reg < LC_REG_COUNT; reg++)
    interpreter.registers[reg] = random_value(&interpreter);
  LC_EACH (traced, *trace)
    interpreter.bases = LC_MAX(interpreter.bases, traced->address.base);
  LC_EACH (traced, *trace)
    interpret(&interpreter, traced, arch);
}
