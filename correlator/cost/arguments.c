// Random interpretation, after Gulwani and Necula. The trace is run for a few iterations, with a
// random value for whatever is not known. Sums and products are computed, and any other result is a
// hash of its inputs. Two addresses that then lie close together can only do so because the code
// makes them, and the same holds for one address in two iterations.
//
// If the loop stores to (%rbx), and calls with %rdi = %rbx + 8 a function that loads -8(%rdi), both
// addresses come out as the same random number, and the load gets the store's base and offset. If
// that number is the same in each iteration, the callee's loads also meet the last call's stores.
#include "cost/arguments.h"

// The first iteration only brings the registers into their steady state.
enum { WATCHED_ITERATIONS = 3, MAX_CANDIDATES = 256, REACH_BYTES = 1 << 16, WORD_BYTES = 8 };

// One access's address, in each of the watched iterations.
struct addresses {
  uint64_t in[WATCHED_ITERATIONS];
};

// What a store left at an address.
struct cell {
  uint64_t value, generation;
};

// What an instruction does, worked out once for all iterations.
struct step {
  uint32_t at;            // in the trace
  struct lc_regs hashed;  // the used registers that it writes, and that no effect does
  bool stores_hash;       // likewise for memory
  bool needs_hash;        // for those, or for an effect
  uint8_t kept, computed; // a bit for each effect that goes to memory or a used register
  bool calls;
  enum lc_callee_kind callee_kind;
};

struct interpreter {
  uint64_t registers[LC_REG_COUNT];
  struct lc_regs used; // no other register can reach an address
  struct lc_map memory;
  uint64_t generation;         // of all memory but the stack, which any unseen code may change
  uint64_t fresh;              // counts the random values
  LC_ARRAY(uint64_t) frames;   // the stack pointer at each call that is under way
  LC_ARRAY(struct step) steps; // of the instructions that have any effect or access
  struct lc_callees *callees;
  const struct lc_abi *abi;
  struct lc_arena *arena;
};

// Values

// The finalizer of SplitMix64.
static uint64_t hash(uint64_t seed, uint64_t more) {
  uint64_t value = seed * 0x9E3779B97F4A7C15U + more + 1;
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
  value = (value ^ value >> 27) * 0x94D049BB133111EBU;
  return value ^ value >> 31;
}

static void forget(struct interpreter *interpreter, struct lc_regs regs) {
  regs = lc_regs_common(regs, interpreter->used);
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(regs, reg));)
    interpreter->registers[reg] = hash(1, interpreter->fresh++);
}

// The caller's data flow knows such things as that %r14 points into its frame, or to a global.
static uint64_t evaluate(const struct lc_value *value) {
  if (value->kind != LC_VALUE_SUM)
    return hash(2, value->id);
  uint64_t total = (uint64_t)value->constant;
  LC_EACH (term, value->terms)
    total += (uint64_t)term->scale * hash(2, term->value->id);
  return total;
}

static bool are_near(uint64_t a, uint64_t b) {
  return a - b + REACH_BYTES < (uint64_t)2 * REACH_BYTES;
}

static bool is_on_stack(const struct interpreter *interpreter, uint64_t address) {
  return are_near(address, interpreter->registers[interpreter->abi->stack_pointer]);
}

static uint64_t locate(const struct interpreter *interpreter, const struct lc_access *access) {
  return interpreter->registers[access->base] +
         interpreter->registers[access->index] * access->scale + (uint64_t)access->displacement;
}

static uint64_t generation_at(const struct interpreter *interpreter, uint64_t address) {
  return is_on_stack(interpreter, address) ? 0 : interpreter->generation;
}

static uint64_t load(const struct interpreter *interpreter, uint64_t address) {
  const struct cell *cell = lc_map_find(interpreter->memory, &address, sizeof address);
  uint64_t generation = generation_at(interpreter, address);
  return cell && cell->generation == generation ? cell->value : hash(3 + generation, address);
}

static void store(struct interpreter *interpreter, uint64_t address, uint64_t value) {
  struct cell *cell =
      lc_map_get(interpreter->arena, &interpreter->memory, &address, sizeof address, sizeof *cell);
  *cell = (struct cell){value, generation_at(interpreter, address)};
}

// Instructions

// As in the data flow, arithmetic is taken not to overflow, so extensions change nothing.
static uint64_t value_of(const struct interpreter *interpreter, const struct lc_operand *operand,
                         uint64_t address) {
  switch (operand->kind) {
  case LC_OPERAND_REGISTER:
    return interpreter->registers[operand->reg] << operand->shift;
  case LC_OPERAND_MEMORY:
    return load(interpreter, address + (uint64_t)operand->value);
  case LC_OPERAND_ADDRESS:
    return address;
  default:
    return (uint64_t)operand->value << operand->shift;
  }
}

static uint64_t hash_inputs(const struct interpreter *interpreter, const struct lc_insn *insn,
                            uint64_t address) {
  uint64_t value = insn->address;
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->reads, reg));)
    value = hash(value, reg == insn->merges ? 0 : interpreter->registers[reg]);
  for (unsigned at = 0; insn->access.loads && at < insn->access.bytes; at += WORD_BYTES)
    value = hash(value, load(interpreter, address + at));
  return hash(value, 0);
}

static bool is_computed(const struct lc_effect *effect) {
  bool is_immediate = effect->b.kind == LC_OPERAND_IMMEDIATE;
  if (effect->to.bits < 32 || (effect->a.kind == LC_OPERAND_REGISTER && effect->a.bits < 32))
    return false;
  switch (effect->kind) {
  case LC_EFFECT_COPY:
  case LC_EFFECT_ADD:
  case LC_EFFECT_SUB:
  case LC_EFFECT_MUL:
  case LC_EFFECT_MUL_ADD:
    return true;
  case LC_EFFECT_SHIFT_LEFT:
    return is_immediate;
  case LC_EFFECT_AND: // as aligns the stack
    return is_immediate && effect->to.reg && effect->b.value < 0;
  default:
    return false;
  }
}

static uint64_t compute(const struct interpreter *interpreter, const struct lc_effect *effect,
                        uint64_t address) {
  uint64_t a = value_of(interpreter, &effect->a, address);
  uint64_t b = value_of(interpreter, &effect->b, address);
  switch (effect->kind) {
  case LC_EFFECT_ADD:
    return a + b;
  case LC_EFFECT_SUB:
    return a - b;
  case LC_EFFECT_MUL:
    return a * b;
  case LC_EFFECT_MUL_ADD:
    return value_of(interpreter, &effect->c, address) + a * b;
  case LC_EFFECT_SHIFT_LEFT:
    return a << b % 64;
  case LC_EFFECT_AND:
    return a & b;
  default:
    return a;
  }
}

static struct step step_of(const struct lc_insn *insn, uint32_t index, struct lc_regs used) {
  struct step step = {index, lc_regs_common(insn->writes, used),
                      .stores_hash = insn->access.stores};
  for (unsigned at = 0; at < insn->effect_count; at++) {
    const struct lc_operand *to = &insn->effects[at].to;
    if (to->kind == LC_OPERAND_REGISTER && lc_regs_have(used, to->reg))
      lc_regs_remove(&step.hashed, to->reg);
    else if (to->kind == LC_OPERAND_MEMORY)
      step.stores_hash &= to->value || insn->access.bytes > WORD_BYTES;
    else
      continue;
    step.kept |= 1U << at;
    step.computed |= is_computed(&insn->effects[at]) << at;
  }
  step.needs_hash =
      step.stores_hash || step.computed != step.kept || lc_regs_next(step.hashed, LC_REG_NONE);
  return step;
}

static void execute(struct interpreter *interpreter, const struct lc_insn *insn,
                    const struct step *step, uint64_t address) {
  uint64_t opaque = step->needs_hash ? hash_inputs(interpreter, insn, address) : 0;
  uint64_t results[LC_MAX_EFFECTS] = {0};
  for (unsigned rest = step->kept; rest; rest &= rest - 1) {
    unsigned at = __builtin_ctz(rest);
    results[at] =
        step->computed >> at & 1 ? compute(interpreter, &insn->effects[at], address) : opaque;
  }
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(step->hashed, reg));)
    interpreter->registers[reg] = hash(opaque, reg);
  for (unsigned at = 0; step->stores_hash && at < insn->access.bytes; at += WORD_BYTES)
    store(interpreter, address + at, hash(opaque, at));
  for (unsigned rest = step->kept; rest; rest &= rest - 1) {
    unsigned at = __builtin_ctz(rest);
    const struct lc_operand *to = &insn->effects[at].to;
    if (to->kind == LC_OPERAND_REGISTER)
      interpreter->registers[to->reg] = results[at];
    else
      store(interpreter, address + (uint64_t)to->value, results[at]);
  }
}

// Calls

static bool always_calls(const struct lc_trace_insn *traced) {
  return lc_trace_insn_calls(traced) && traced->insn->brief.control != LC_CONTROL_BRANCH;
}

static void run_unseen_code(struct interpreter *interpreter) {
  forget(interpreter, interpreter->abi->call_clobbered);
  interpreter->generation++;
}

static void call(struct interpreter *interpreter, const struct lc_insn *insn,
                 enum lc_callee_kind kind) {
  uint64_t *stack_pointer = &interpreter->registers[interpreter->abi->stack_pointer];
  if (kind == LC_CALLEE_UNSEEN || kind == LC_CALLEE_LOOPS)
    run_unseen_code(interpreter);
  if (kind == LC_CALLEE_UNSEEN)
    return;
  LC_PUSH(interpreter->arena, &interpreter->frames, *stack_pointer);
  if (lc_insn_is_call(insn) && interpreter->callees->cpu->arch == LC_ARCH_X86_64)
    *stack_pointer -= WORD_BYTES;
}

static void return_to(struct interpreter *interpreter, size_t depth) {
  if (interpreter->frames.count <= depth)
    return;
  interpreter->registers[interpreter->abi->stack_pointer] = interpreter->frames.items[depth];
  interpreter->frames.count = depth;
}

// Which way a branch goes is settled by the trace, so in most traces nothing uses the flags.
static struct lc_regs used_in(const struct lc_trace *trace) {
  struct lc_regs used = {0};
  for (lc_reg reg = LC_REG_GENERAL; lc_reg_is_general(reg); reg++)
    lc_regs_add(&used, reg);
  LC_EACH (traced, *trace) {
    const struct lc_insn *insn = traced->insn;
    lc_regs_add(&used, insn->access.base);
    lc_regs_add(&used, insn->access.index);
    if (insn->access.stores || lc_regs_next(insn->writes, LC_REG_NONE))
      used = lc_regs_union(used, insn->reads);
  }
  return used;
}

static void prepare(struct interpreter *interpreter, const struct lc_trace *trace) {
  interpreter->used = used_in(trace);
  interpreter->steps.items = LC_NEW(interpreter->arena, struct step, trace->count);
  for (uint32_t at = 0; at < trace->count; at++) {
    const struct lc_insn *insn = trace->items[at].insn;
    struct step step = {at, .calls = always_calls(&trace->items[at])};
    if (step.calls)
      step.callee_kind = lc_callee_kind_at(interpreter->callees, trace, at);
    else if (!insn->is_virtual)
      step = step_of(insn, at, interpreter->used);
    if (step.calls || step.kept || step.needs_hash || lc_insn_moves_data(insn))
      interpreter->steps.items[interpreter->steps.count++] = step;
  }
}

static void run(struct interpreter *interpreter, const struct lc_trace *trace,
                struct addresses *seen, size_t iteration) {
  LC_EACH (step, interpreter->steps) {
    const struct lc_trace_insn *traced = &trace->items[step->at];
    return_to(interpreter, traced->depth);
    uint64_t address = seen[step->at].in[iteration] = locate(interpreter, &traced->insn->access);
    if (step->calls)
      call(interpreter, traced->insn, step->callee_kind);
    else
      execute(interpreter, traced->insn, step, address);
  }
  return_to(interpreter, 0);
}

// Addresses

static bool keep_their_distance(const struct addresses *a, const struct addresses *b) {
  bool keep = are_near(a->in[0], b->in[0]);
  for (size_t at = 1; keep && at < WATCHED_ITERATIONS; at++)
    keep = a->in[at] - b->in[at] == a->in[0] - b->in[0];
  return keep;
}

static struct lc_address with_new_base(const struct interpreter *interpreter,
                                       const struct addresses *seen, uint32_t base) {
  struct lc_address address = {base, .stream = base, .evolution = LC_EVOLUTION_CONSTANT};
  uint64_t step = seen->in[1] - seen->in[0];
  if (seen->in[2] - seen->in[1] != step)
    address.evolution = LC_EVOLUTION_INDIRECT;
  else if (!are_near(step, 0))
    address.evolution = LC_EVOLUTION_VARIABLE;
  else
    address.advance = (int64_t)step;
  address.on_stack = !step && is_on_stack(interpreter, seen->in[0]);
  return address;
}

// The caller's data flow takes a call to change more than this callee does.
static bool is_settled(const struct lc_address *address, const struct addresses *seen) {
  uint64_t step = seen->in[1] - seen->in[0];
  bool is_regular = are_near(step, 0) && seen->in[2] - seen->in[1] == step;
  return address->base && (address->evolution == LC_EVOLUTION_CONSTANT || !is_regular);
}

static void assign_addresses(struct interpreter *interpreter, struct lc_trace *trace,
                             const struct addresses *seen, bool repeats) {
  struct lc_indices known = {0}, open = {0};
  uint32_t bases = 0;
  for (uint32_t at = 0; at < trace->count; at++) {
    const struct lc_trace_insn *traced = &trace->items[at];
    bases = LC_MAX(bases, LC_MAX(traced->address.base, traced->address.stream));
    if (!lc_insn_moves_data(traced->insn) || traced->insn->access.is_gather)
      continue;
    bool stays = repeats ? is_settled(&traced->address, &seen[at]) : traced->address.base;
    LC_PUSH(interpreter->arena, stays ? &known : &open, at);
  }
  LC_EACH (at, open) {
    size_t other = known.count > MAX_CANDIDATES ? known.count - MAX_CANDIDATES : 0;
    while (other < known.count && !keep_their_distance(&seen[*at], &seen[known.items[other]]))
      other++;
    struct lc_address *address = &trace->items[*at].address;
    if (other == known.count) {
      *address = with_new_base(interpreter, &seen[*at], ++bases);
      address->evolution = repeats ? address->evolution : LC_EVOLUTION_UNKNOWN;
      LC_PUSH(interpreter->arena, &known, *at);
      continue;
    }
    *address = trace->items[known.items[other]].address;
    address->offset =
        (int64_t)((uint64_t)address->offset + seen[*at].in[0] - seen[known.items[other]].in[0]);
  }
}

void lc_trace_follow_arguments(struct lc_trace *trace, struct lc_callees *callees,
                               struct lc_caller caller) {
  LC_SCRATCH(scratch);
  struct interpreter interpreter = {
      .callees = callees, .abi = lc_decoder_abi(callees->decoder), .arena = &scratch};
  for (unsigned reg = LC_REG_GENERAL; reg < LC_REG_COUNT; reg++)
    interpreter.registers[reg] = caller.registers ? evaluate(caller.registers[reg]) : hash(0, reg);
  prepare(&interpreter, trace);
  struct addresses *seen = LC_NEW(&scratch, struct addresses, trace->count);
  const struct interpreter start = interpreter;
  if (caller.repeats)
    run(&interpreter, trace, seen, 0);
  for (size_t iteration = 0; iteration < WATCHED_ITERATIONS; iteration++) {
    if (!caller.repeats)
      interpreter = start;
    forget(&interpreter, caller.renewed);
    for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(caller.restored, reg));)
      interpreter.registers[reg] = start.registers[reg];
    run(&interpreter, trace, seen, iteration);
  }
  assign_addresses(&interpreter, trace, seen, caller.repeats);
}
