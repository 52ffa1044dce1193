// An interpreter with constant propagation's lattice: a value is either known or not, and whatever
// is computed from an unknown value is unknown. After `cvttsd2si %xmm0, %eax; cmp %eax, %ebx; jl`,
// eax and the flags are unknown, so the jump is undecided. After `add $4, %rax; cmp %rax, %rdx`
// with rax = 8 and rdx = 100, the flags are known and also carry the gap of 88, from which
// loop_steps.c works out when the loop ends.
//
// Most instructions come with their effects from isa/. Wide products and quotients are added here
// for x86, since loop bounds and `%` need them.
#include "sampler/replay/emulator.h"

#include "base/integer.h"
#include "base/text.h"
#include "sampler/replay/bit_manipulation.h"

#include <string.h>

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, X86_REGISTERS = 16 };
enum { LINK_REGISTER = 30 };
// On AArch64, the bits of a return address above these may hold a signature.
enum { ADDRESS_BITS = 48 };
enum { LARGEST_FRAME_BYTES = 1 << 16 };

static struct lc_memory_cell known(uint64_t bits, uint32_t stamp) {
  return (struct lc_memory_cell){bits, stamp, 64, 64};
}

static struct lc_memory_cell unknown(uint32_t stamp) {
  return (struct lc_memory_cell){.stamp = stamp};
}

// On x86, perf numbers them ax bx cx dx si di bp sp ip flags, six segments, r8 to r15. On AArch64
// they are x0 to x30 and sp; it has no number for the flags.
uint64_t lc_sampled_registers(enum lc_arch arch) {
  return arch == LC_ARCH_X86_64 ? 0xff02ff : UINT32_MAX;
}

static struct lc_memory_cell *stack_pointer(struct lc_emulator *emulator) {
  return &emulator->registers[emulator->abi->stack_pointer - LC_REG_GENERAL];
}

bool lc_emulator_start(struct lc_emulator *emulator, const struct lc_replay_functions *functions,
                       const struct lc_perf_event *sample) {
  static const unsigned x86_order[] = {RAX, RBX, RCX, RDX, RSI, RDI, RBP, RSP};
  bool is_x86 = functions->arch == LC_ARCH_X86_64;
  *emulator = (struct lc_emulator){.arch = functions->arch,
                                   .abi = lc_decoder_abi(functions->decoder),
                                   .register_count = is_x86 ? X86_REGISTERS : LC_GENERAL_REGISTERS,
                                   .functions = functions,
                                   .memory = emulator->memory};
  struct lc_cursor registers = sample->registers;
  for (unsigned at = 0; at < emulator->register_count; at++) {
    if (is_x86 && at == R8)
      emulator->flags =
          (struct lc_flags){(uint32_t)lc_cursor_fixed(&registers, 8), .known = UINT32_MAX};
    emulator->registers[is_x86 && at < R8 ? x86_order[at] : at] =
        known(lc_cursor_fixed(&registers, 8), 0);
  }
  if (!registers.failed && emulator->memory)
    lc_memory_reset(emulator->memory, sample->tid, stack_pointer(emulator)->bits,
                    (struct lc_bytes){sample->stack.at, sample->stack.left});
  return !registers.failed;
}

static struct lc_memory_cell read_register(const struct lc_emulator *emulator, lc_reg reg) {
  return lc_reg_is_general(reg) ? emulator->registers[reg - LC_REG_GENERAL] : unknown(0);
}

static uint64_t extend(uint64_t value, unsigned bits, bool is_signed) {
  return is_signed ? (uint64_t)lc_sign_extend(value, bits) : lc_low_bits(value, bits);
}

// That of a gather lacks the indices.
static struct lc_memory_cell address_of(const struct lc_emulator *emulator,
                                        const struct lc_insn *insn) {
  const struct lc_access *access = &insn->access;
  // Position-independent code has no absolute addresses, and other code has no bias.
  struct lc_memory_cell base = known(access->index ? 0 : emulator->bias, 0);
  if (access->base)
    base = read_register(emulator, access->base);
  struct lc_memory_cell index =
      lc_reg_is_general(access->index) ? read_register(emulator, access->index) : known(0, 0);
  if (access->index_is_32_bits)
    index.bits = extend(index.bits, 32, access->index_is_signed);
  return (struct lc_memory_cell){
      base.bits + index.bits * access->scale + (uint64_t)access->displacement,
      LC_MAX(base.stamp, index.stamp),
      access->is_thread_local ? 0 : LC_MIN(base.known_bits, index.known_bits), 64};
}

static struct lc_vector_step vector_step(const struct lc_emulator *emulator, const struct lc_op *op,
                                         struct lc_memory_cell address) {
  return (struct lc_vector_step){&op->insn,          op->vector,          address,
                                 &emulator->vectors, emulator->registers, emulator->memory,
                                 emulator->steps};
}

size_t lc_emulator_addresses(const struct lc_emulator *emulator, const struct lc_op *op,
                             uint64_t addresses[LC_MAX_ADDRESSES]) {
  if (!lc_insn_moves_data(&op->insn))
    return 0;
  struct lc_memory_cell address = address_of(emulator, &op->insn);
  if (address.known_bits < 64)
    return 0;
  addresses[0] = address.bits;
  if (!op->insn.access.is_gather)
    return 1;
  if (!op->vector)
    return 0;
  struct lc_vector_step step = vector_step(emulator, op, address);
  return lc_vectors_addresses(&step, addresses);
}

// One execution of an instruction.
struct step {
  struct lc_emulator *emulator;
  const struct lc_op *op;
  const struct lc_insn *insn;
  struct lc_memory_cell address;
  bool address_moved; // since it last ran
  uint32_t written;   // the registers that its effects set
  bool has_stored;
};

// A copy of the result would wait for the narrow stores that made it.
__attribute__((always_inline)) static inline struct step begin_step(struct lc_emulator *emulator,
                                                                    struct lc_op *op) {
  struct step step = {.emulator = emulator, .op = op, .insn = &op->insn};
  step.address = address_of(emulator, &op->insn);
  lc_reg base = op->insn.access.base;
  bool is_fixed = base == emulator->abi->stack_pointer && !op->insn.access.index;
  step.address_moved = !is_fixed && step.address.bits != op->last_address;
  op->last_address = step.address.bits;
  return step;
}

static uint32_t stamp_of_load(const struct step *step) {
  bool is_data = step->address_moved && step->address.known_bits == 64;
  return is_data ? step->emulator->steps : step->address.stamp;
}

static struct lc_memory_cell load(const struct step *step, int64_t offset, unsigned bits) {
  bool is_ignored =
      step->emulator->ignores_arrays && step->address_moved && step->insn->access.index;
  if (step->address.known_bits < 64 || bits > 64 || is_ignored)
    return unknown(step->address.stamp);
  struct lc_memory_cell cell =
      lc_memory_load(step->emulator->memory, step->address.bits + (uint64_t)offset, bits / 8);
  cell.stamp = LC_MAX(cell.stamp, stamp_of_load(step));
  return cell;
}

// Extended to 64 bits, all of which are known or none.
static struct lc_memory_cell read_operand(const struct step *step,
                                          const struct lc_operand *operand) {
  struct lc_memory_cell cell = unknown(0);
  if (operand->kind == LC_OPERAND_IMMEDIATE)
    return known((uint64_t)operand->value << operand->shift, 0);
  if (operand->kind == LC_OPERAND_REGISTER)
    cell = read_register(step->emulator, operand->reg);
  else if (operand->kind == LC_OPERAND_MEMORY)
    cell = load(step, operand->value, operand->bits);
  else if (operand->kind == LC_OPERAND_ADDRESS)
    cell = step->address;
  if (!cell.known_bits || cell.known_bits < operand->bits)
    return unknown(cell.stamp);
  return known(extend(cell.bits, operand->bits, operand->is_signed) << operand->shift, cell.stamp);
}

static void add_slot(struct lc_slots *slots, uint64_t address, unsigned size) {
  LC_EACH (slot, *slots)
    if (slot->address == address)
      return;
  if (slots->count == LC_MAX_SLOTS)
    slots->has_overflowed = true;
  else
    slots->items[slots->count++] = (struct lc_stack_slot){address, size};
}

static void store(struct step *step, int64_t offset, unsigned size, struct lc_memory_cell value) {
  step->has_stored = true;
  if (step->address.known_bits < 64 || step->insn->access.is_gather)
    return;
  struct lc_emulator *emulator = step->emulator;
  uint64_t address = step->address.bits + (uint64_t)offset;
  lc_memory_store(emulator->memory, address, size, value);
  if (value.known_bits && !step->address_moved && !step->insn->writes_back)
    add_slot(emulator->slots, address, size);
}

static void write_register(struct step *step, unsigned number, unsigned bits,
                           struct lc_memory_cell value) {
  struct lc_memory_cell *cell = &step->emulator->registers[number];
  step->written |= 1U << number;
  value.bits = lc_low_bits(value.bits, bits);
  value.width = (uint8_t)bits;
  if (bits < 32 && value.known_bits) {
    value.bits |= cell->bits >> bits << bits;
    value.known_bits = (uint8_t)LC_MAX(cell->known_bits, bits);
    if (cell->known_bits)
      value.stamp = LC_MAX(value.stamp, cell->stamp);
  }
  *cell = value;
}

static uint64_t change_operand(struct lc_operand_change change, uint64_t value, unsigned bits) {
  if (change.shift == LC_SHIFT_LOGICAL)
    value >>= change.amount;
  else if (change.shift == LC_SHIFT_ARITHMETIC)
    value = (uint64_t)(lc_sign_extend(value, bits) >> change.amount);
  else if (change.shift == LC_SHIFT_ROTATE)
    value = lc_rotate_right(value, change.amount, bits);
  return (change.inverts ? ~value : value) + change.increments;
}

static uint64_t insert_field(const struct lc_op *op, uint64_t a, uint64_t b) {
  struct lc_operand field = op->insn.effects[0].b;
  uint64_t mask = lc_low_bits(UINT64_MAX, field.bits - op->semantics.change.amount) << field.shift;
  return (a & ~mask) | (b & mask);
}

static uint64_t calculate(const struct lc_op *op, const struct lc_effect *effect, uint64_t a,
                          uint64_t b, uint64_t c) {
  unsigned shift = b & (effect->to.bits == 64 ? 63 : 31);
  switch (effect->kind) {
  case LC_EFFECT_ADD:
    return a + b;
  case LC_EFFECT_SUB:
  case LC_EFFECT_COMPARE:
    return op->semantics.stops_at_zero && a < b ? 0 : a - b;
  case LC_EFFECT_MUL:
  case LC_EFFECT_MUL_ADD:
    return c + a * b;
  case LC_EFFECT_MUL_SUB:
    return c - a * b;
  case LC_EFFECT_INSERT:
    return insert_field(op, a, b);
  case LC_EFFECT_SHIFT_LEFT:
    return a << shift;
  case LC_EFFECT_SHIFT_RIGHT:
    return effect->a.is_signed ? (uint64_t)((int64_t)a >> shift) : a >> shift;
  case LC_EFFECT_AND:
    return a & b;
  case LC_EFFECT_OR:
    return a | b;
  default:
    return a ^ b;
  }
}

// Only the zero flag is computed.
static struct lc_memory_cell manipulate_bits(const struct lc_insn *insn, uint64_t a, uint64_t b,
                                             struct lc_flags *flags) {
  unsigned bits = insn->effects[0].to.bits;
  uint64_t result = lc_low_bits(lc_bit_manipulation(insn->mnemonic, a, b, bits), bits);
  bool scans = lc_text_starts_with(insn->mnemonic, "bs"), rotates = *insn->mnemonic == 'r';
  flags->known = rotates ? 0 : LC_FLAG_ZERO;
  flags->bits = LC_FLAG_ZERO * !(scans ? a : result);
  return scans && !a ? unknown(flags->stamp) : known(result, flags->stamp);
}

// adc and sbb, which compilers use for max(n, 1) and for counts without a branch.
static struct lc_memory_cell add_with_carry(const struct step *step, uint64_t a, uint64_t b,
                                            struct lc_flags *flags) {
  struct lc_flags before = step->emulator->flags;
  *flags = (struct lc_flags){.stamp = LC_MAX(flags->stamp, before.stamp)};
  b += before.bits & LC_FLAG_CARRY ? 1 : 0;
  if (!(before.known & LC_FLAG_CARRY))
    return unknown(flags->stamp);
  return known(*step->insn->mnemonic == 'a' ? a + b : a - b, flags->stamp);
}

static struct lc_memory_cell evaluate(const struct step *step, const struct lc_effect *effect,
                                      struct lc_flags *flags) {
  struct lc_memory_cell a = read_operand(step, &effect->a);
  if (effect->kind == LC_EFFECT_COPY) {
    // adr and adrp give addresses of the module as constants.
    if (step->insn->operation == LC_OP_ADDRESS && effect->a.kind == LC_OPERAND_IMMEDIATE)
      a.bits += step->emulator->bias;
    return a;
  }
  struct lc_memory_cell b = read_operand(step, &effect->b);
  b.bits = change_operand(step->op->semantics.change, b.bits, effect->b.bits);
  if (effect->kind == LC_EFFECT_SELECT) {
    enum lc_branch_direction outcome = lc_flags_decide(step->emulator->flags, step->op);
    struct lc_memory_cell result = outcome == LC_TAKEN ? a : b;
    if (outcome == LC_UNDECIDED)
      result = unknown(0);
    result.stamp = LC_MAX(result.stamp, step->emulator->flags.stamp);
    return result;
  }
  struct lc_memory_cell c = effect->c.kind ? read_operand(step, &effect->c) : known(0, 0);
  uint32_t stamp = LC_MAX(a.stamp, b.stamp);
  flags->stamp = stamp = LC_MAX(stamp, c.stamp);
  if (!a.known_bits || !b.known_bits || !c.known_bits) {
    *flags = (struct lc_flags){.stamp = flags->stamp};
    return unknown(flags->stamp);
  }
  if (effect->kind == LC_EFFECT_NAMED && lc_regs_have(step->insn->reads, LC_REG_CARRY))
    return add_with_carry(step, a.bits, b.bits, flags);
  if (effect->kind == LC_EFFECT_NAMED)
    return manipulate_bits(step->insn, a.bits, b.bits, flags);
  uint64_t result = calculate(step->op, effect, a.bits, b.bits, c.bits);
  *flags = lc_flags_of(step->op, effect, a.bits, b.bits, result);
  flags->stamp = stamp;
  return known(result, stamp);
}

static void apply_effects(struct step *step, struct lc_flags *flags) {
  const struct lc_insn *insn = step->insn;
  struct lc_memory_cell results[LC_MAX_EFFECTS];
  for (unsigned at = 0; at < insn->effect_count; at++)
    results[at] = evaluate(step, &insn->effects[at], flags);
  for (unsigned at = 0; at < insn->effect_count; at++) {
    const struct lc_operand *to = &insn->effects[at].to;
    if (to->kind == LC_OPERAND_MEMORY)
      store(step, to->value, to->bits / 8, results[at]);
    else if (to->kind == LC_OPERAND_REGISTER && lc_reg_is_general(to->reg))
      write_register(step, to->reg - LC_REG_GENERAL, to->bits, results[at]);
  }
}

// The one operand that is written out, of an instruction that also reads rax and perhaps rdx.
static struct lc_operand named_operand(const struct lc_insn *insn, bool is_signed) {
  if (insn->access.loads)
    return (struct lc_operand){LC_OPERAND_MEMORY, .bits = (uint8_t)(8 * insn->access.bytes),
                               .is_signed = is_signed};
  struct lc_operand operand = {LC_OPERAND_REGISTER, LC_REG_GENERAL + RAX,
                               (uint8_t)insn->register_bits, .is_signed = is_signed};
  for (lc_reg reg = LC_REG_NONE; lc_reg_is_general(reg = lc_regs_next(insn->reads, reg));)
    if (reg != LC_REG_GENERAL + RDX || operand.reg == LC_REG_GENERAL + RAX)
      operand.reg = reg;
  return operand;
}

// mul, imul, div and idiv, on rdx:rax.
static void apply_wide_arithmetic(struct step *step) {
  const char *name = step->insn->mnemonic;
  bool is_signed = *name == 'i', divides = strcmp(name + is_signed, "div") == 0;
  if (!divides && strcmp(name + is_signed, "mul") != 0)
    return;
  struct lc_operand named = named_operand(step->insn, is_signed), part = named;
  unsigned bits = named.bits;
  if (bits < 32)
    return;
  part.kind = LC_OPERAND_REGISTER;
  part.reg = LC_REG_GENERAL + RAX;
  struct lc_memory_cell a = read_operand(step, &part), b = read_operand(step, &named);
  part.reg = LC_REG_GENERAL + RDX;
  struct lc_memory_cell high = divides ? read_operand(step, &part) : known(0, 0);
  __int128 wide_a = is_signed ? (__int128)(int64_t)a.bits : (__int128)a.bits;
  __int128 wide_b = is_signed ? (__int128)(int64_t)b.bits : (__int128)b.bits;
  if (!a.known_bits || !b.known_bits || !high.known_bits ||
      (divides && (!wide_b || high.bits != (uint64_t)(wide_a >> 64))))
    return;
  unsigned __int128 product = (unsigned __int128)wide_a * (unsigned __int128)wide_b;
  uint32_t stamp = LC_MAX(a.stamp, b.stamp);
  write_register(step, RAX, bits,
                 known(divides ? (uint64_t)(wide_a / wide_b) : (uint64_t)product, stamp));
  write_register(step, RDX, bits,
                 known(divides ? (uint64_t)(wide_a % wide_b) : (uint64_t)(product >> bits), stamp));
}

// What comes of a lost value is lost too.
static uint32_t stamp_of_inputs(const struct lc_emulator *emulator, const struct lc_insn *insn) {
  uint32_t stamp = 0;
  for (lc_reg reg = LC_REG_NONE; lc_reg_is_general(reg = lc_regs_next(insn->reads, reg));)
    stamp = LC_MAX(stamp, read_register(emulator, reg).stamp);
  return stamp;
}

static void set_flags(struct lc_emulator *emulator, const struct lc_insn *insn,
                      struct lc_flags flags) {
  uint32_t changed = lc_regs_have(insn->writes, LC_REG_FLAGS) ? ~(uint32_t)LC_FLAG_CARRY : 0;
  if (lc_regs_have(insn->writes, LC_REG_CARRY))
    changed |= LC_FLAG_CARRY;
  if (!changed)
    return;
  flags.bits = (flags.bits & changed) | (emulator->flags.bits & ~changed);
  flags.known = (flags.known & changed) | (emulator->flags.known & ~changed);
  emulator->flags = flags;
}

// The flags after a ccmp, whose comparison alone would give `compared`.
static struct lc_flags compare_if(const struct step *step, struct lc_flags compared) {
  struct lc_flags before = step->emulator->flags;
  enum lc_branch_direction outcome = lc_flags_decide(before, step->op);
  struct lc_flags after = outcome == LC_TAKEN ? compared : (struct lc_flags){0};
  if (outcome == LC_NOT_TAKEN)
    after = (struct lc_flags){step->op->semantics.flags_otherwise, .known = UINT32_MAX};
  after.stamp = LC_MAX(before.stamp, compared.stamp);
  return after;
}

static void execute_on_vectors(struct lc_emulator *emulator, struct lc_op *op) {
  const struct lc_vector_effect *effect = op->vector;
  struct step step = begin_step(emulator, op);
  step.address.stamp = stamp_of_load(&step);
  struct lc_vector_step on_vectors = vector_step(emulator, op, step.address);
  if (lc_regs_have(op->insn.writes, LC_REG_FLAGS)) {
    emulator->flags = lc_vectors_flags(&on_vectors);
    return;
  }
  struct lc_memory_cell result = lc_vectors_apply(&emulator->vectors, &on_vectors);
  if (lc_reg_is_general(effect->to.reg))
    write_register(&step, effect->to.reg - LC_REG_GENERAL, 8 * effect->to.bytes, result);
}

void lc_emulator_execute(struct lc_emulator *emulator, struct lc_op *op) {
  const struct lc_insn *insn = &op->insn;
  emulator->steps++;
  if (op->semantics.leaves_vectors) {
    emulator->vectors.are_followed = !emulator->ignores_vectors;
    emulator->has_missed_vectors = emulator->ignores_vectors;
  }
  if (emulator->vectors.are_followed && lc_op_vector_effect(emulator->functions, op)) {
    execute_on_vectors(emulator, op);
    return;
  }
  if (emulator->vectors.are_followed)
    lc_vectors_forget(&emulator->vectors, insn->writes);
  uint32_t writes = (uint32_t)(insn->writes.bits[0] >> LC_REG_GENERAL);
  if (!writes && !insn->effect_count && !insn->access.stores) {
    set_flags(emulator, insn, (struct lc_flags){0});
    return;
  }
  struct step step = begin_step(emulator, op);
  struct lc_flags flags = {.stamp = insn->effect_count ? 0 : stamp_of_inputs(emulator, insn)};
  if (insn->effect_count)
    apply_effects(&step, &flags);
  else if (!insn->is_simd)
    apply_wide_arithmetic(&step);
  for (uint32_t rest = writes & ~step.written; rest; rest &= rest - 1)
    emulator->registers[__builtin_ctz(rest)] = unknown(flags.stamp);
  if (insn->access.stores && !step.has_stored)
    store(&step, 0, insn->access.bytes, unknown(0));
  // It fails only if another thread came between, which is rare.
  if (insn->access.is_locked && lc_text_starts_with(insn->mnemonic, "cmpxchg"))
    flags = (struct lc_flags){LC_FLAG_ZERO, .known = LC_FLAG_ZERO};
  set_flags(emulator, insn,
            op->semantics.is_conditional_compare ? compare_if(&step, flags) : flags);
}

struct lc_flags lc_emulator_condition(struct lc_emulator *emulator, const struct lc_op *branch) {
  if (!branch->insn.effect_count)
    return emulator->flags;
  struct lc_flags flags = {0};
  evaluate(&(struct step){emulator, branch, .insn = &branch->insn}, branch->insn.effects, &flags);
  return flags;
}

uint64_t lc_emulator_target(struct lc_emulator *emulator, struct lc_op *op) {
  enum lc_control control = op->insn.brief.control;
  if (control != LC_CONTROL_INDIRECT_JUMP && control != LC_CONTROL_INDIRECT_CALL)
    return op->insn.brief.target + emulator->bias;
  struct step step = begin_step(emulator, op);
  struct lc_memory_cell target =
      op->insn.access.loads ? load(&step, 0, 64)
                            : read_register(emulator, lc_regs_next(op->insn.reads, LC_REG_NONE));
  return target.known_bits == 64 ? target.bits : 0;
}

void lc_emulator_call(struct lc_emulator *emulator, uint64_t return_address) {
  if (emulator->arch == LC_ARCH_AARCH64)
    emulator->registers[LINK_REGISTER] = known(return_address, 0);
  else
    lc_memory_store(emulator->memory, stack_pointer(emulator)->bits -= 8, 8,
                    known(return_address, 0));
}

uint64_t lc_emulator_return(struct lc_emulator *emulator) {
  if (emulator->arch == LC_ARCH_AARCH64) {
    struct lc_memory_cell link = emulator->registers[LINK_REGISTER];
    return link.known_bits == 64 ? lc_low_bits(link.bits, ADDRESS_BITS) : 0;
  }
  struct lc_memory_cell *top = stack_pointer(emulator);
  struct lc_memory_cell value =
      top->known_bits == 64 ? lc_memory_load(emulator->memory, top->bits, 8) : unknown(0);
  top->bits += 8;
  return value.known_bits == 64 ? value.bits : 0;
}

void lc_emulator_forget(struct lc_emulator *emulator, struct lc_regs regs) {
  for (lc_reg reg = LC_REG_NONE; lc_reg_is_general(reg = lc_regs_next(regs, reg));)
    emulator->registers[reg - LC_REG_GENERAL] = unknown(0);
  if (emulator->vectors.are_followed)
    lc_vectors_forget(&emulator->vectors, regs);
  if (lc_regs_have(regs, LC_REG_FLAGS))
    emulator->flags = (struct lc_flags){0};
}

void lc_emulator_forget_referenced(struct lc_emulator *emulator) {
  struct lc_regs clobbered = emulator->abi->call_clobbered;
  for (lc_reg reg = LC_REG_NONE; lc_reg_is_general(reg = lc_regs_next(clobbered, reg));) {
    struct lc_memory_cell cell = read_register(emulator, reg);
    if (cell.known_bits == 64 && cell.bits - stack_pointer(emulator)->bits < LARGEST_FRAME_BYTES)
      lc_memory_store(emulator->memory, cell.bits, sizeof(int), unknown(0));
  }
}

// The link register is kept, as the callee of a tail call returns through it.
void lc_emulator_skip_call(struct lc_emulator *emulator) {
  struct lc_regs clobbered = emulator->abi->call_clobbered;
  lc_regs_remove(&clobbered, LC_REG_GENERAL + LINK_REGISTER);
  lc_emulator_forget_referenced(emulator);
  lc_emulator_forget(emulator, clobbered);
}
