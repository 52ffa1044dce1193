// An instruction's figures start as those of LLVM's scheduling model. The model file's memory
// section then replaces those of the load and the store, and its rules replace any that they give.
// The result is cached by opcode.
//
// What the renamer does for free comes last, since it depends on the operands: `xor %eax, %ebx`
// takes an ALU for one cycle, while `xor %eax, %eax` has the same opcode and takes only a slot.
#include "model/insn_cost.h"

#include "base/text.h"
#include "isa/isa.h"
#include "model/guess.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

// A caller may widen an instruction without changing its bytes, so its shape is part of the key.
struct key {
  const char *mnemonic; // one opcode may have several, as for madd and mul
  uint32_t opcode, schedule, shift;
  uint16_t address_terms, scale, register_bits, bytes, element_bits, lanes;
};

struct known_cost {
  struct lc_insn_cost cost;
  unsigned accumulator; // LLVM's operand
  bool is_computed;
};

struct lc_model *lc_model_create(const struct lc_cpu *cpu) {
  struct lc_model *model = lc_check_allocation(malloc(sizeof *model));
  *model = (struct lc_model){.cpu = cpu, .mc = lc_tables_create_mc(cpu)};
  return model;
}

void lc_model_destroy(struct lc_model *model) {
  if (!model)
    return;
  lc_mc_destroy(model->mc);
  lc_arena_deinit(&model->arena);
  free(model);
}

// Rules

// Most patterns differ in their first letters, which is far cheaper to see than to call fnmatch.
static bool matches(const char *pattern, const char *name) {
  size_t plain = strcspn(pattern, "*?[\\");
  return strncmp(pattern, name, plain) == 0 && fnmatch(pattern + plain, name + plain, 0) == 0;
}

// A pattern stands for x86's VEX form too, which has a V in front.
static bool matches_name(const struct lc_cpu *cpu, struct lc_strings patterns, const char *name) {
  bool is_vex = cpu->arch == LC_ARCH_X86_64 && (name[0] == 'v' || name[0] == 'V');
  LC_EACH (pattern, patterns)
    if (matches(*pattern, name) || (is_vex && matches(*pattern, name + 1)))
      return true;
  return !patterns.count;
}

static bool matches_number(struct lc_indices numbers, unsigned number) {
  LC_EACH (listed, numbers)
    if (*listed == number)
      return true;
  return !numbers.count;
}

static unsigned address_terms(const struct lc_access *access) {
  return (access->base != LC_REG_NONE) + (access->index != LC_REG_NONE) +
         (access->displacement != 0);
}

static unsigned index_scale(const struct lc_access *access) {
  return access->index ? access->scale : 1;
}

// `idivq (%rdi)` names no register.
static unsigned operand_bits(const struct lc_insn *insn) {
  return insn->register_bits ? insn->register_bits : 8U * insn->access.bytes;
}

static bool applies(const struct lc_cpu *cpu, const struct lc_rule *rule,
                    const struct lc_insn *insn, const char *opcode) {
  return matches_number(rule->bits, operand_bits(insn)) &&
         matches_number(rule->element_bits, insn->element_bits) &&
         matches_number(rule->lanes, insn->lanes) &&
         matches_number(rule->address_terms, address_terms(&insn->access)) &&
         matches_number(rule->scale, index_scale(&insn->access)) &&
         matches_number(rule->shift, insn->operand_shift) &&
         matches_name(cpu, rule->mnemonics, insn->mnemonic) &&
         matches_name(cpu, rule->opcodes, opcode);
}

static double passes(const struct lc_insn *insn, unsigned datapath_bits) {
  return datapath_bits ? fmax(1, (double)insn->register_bits / datapath_bits) : 1;
}

static struct lc_uses scaled(struct lc_uses uses, double factor) {
  LC_EACH (use, uses)
    use->cycles *= factor;
  return uses;
}

// Cycles per port of the set of uses that is busiest together. `set` gets a bit for each of them.
static double find_busiest(const struct lc_uses *uses, unsigned *set) {
  double busiest = 0;
  for (unsigned tried = 1; tried < 1U << uses->count; tried++) {
    struct lc_use all = {0};
    for (unsigned at = 0; at < uses->count; at++)
      if (tried >> at & 1) {
        all.ports |= uses->items[at].ports;
        all.cycles += uses->items[at].cycles;
      }
    if (all.ports && all.cycles / __builtin_popcountll(all.ports) > busiest) {
      busiest = all.cycles / __builtin_popcountll(all.ports);
      *set = tried;
    }
  }
  return busiest;
}

// Makes the busiest uses take exactly `throughput`, and no others take longer.
static void fit_throughput(struct lc_uses *uses, double throughput) {
  for (unsigned round = 0, set = 0; round < uses->count; round++) {
    double busiest = find_busiest(uses, &set);
    for (unsigned at = 0; at < uses->count; at++)
      uses->items[at].cycles *= set >> at & 1 ? throughput / busiest : 1;
  }
}

// The uses that a rule's throughput is about. A gather may be nothing but its accesses.
static struct lc_uses *paced_uses(const struct lc_insn *insn, struct lc_insn_cost *cost) {
  if (!insn->access.is_gather || cost->compute.count)
    return &cost->compute;
  return insn->access.stores ? &cost->store : &cost->load;
}

// A rule has NaN for a figure that it does not give.
static void override(double *figure, double given) {
  if (!isnan(given))
    *figure = given;
}

// Rules are applied from last to first, so an earlier one wins. Returns whether any gave the uses
// or the throughput.
static bool apply_rules(const struct lc_cpu *cpu, const struct lc_insn *insn, const char *opcode,
                        struct lc_insn_cost *cost) {
  bool has_uses = false;
  for (size_t at = cpu->machine.rules.count; at--;) {
    const struct lc_rule *rule = &cpu->machine.rules.items[at];
    if (!applies(cpu, rule, insn, opcode))
      continue;
    bool names_size = rule->bits.count || rule->lanes.count;
    double factor = names_size ? 1 : passes(insn, cpu->machine.datapath_bits);
    if (rule->has_uses)
      cost->compute = scaled(rule->uses, factor);
    if (!isnan(rule->throughput)) {
      fit_throughput(paced_uses(insn, cost), rule->throughput * factor);
      cost->slots = fmin(cost->slots, rule->throughput * factor * cpu->machine.dispatch_width);
    }
    if (rule->access_uses.count)
      *(insn->access.stores ? &cost->store : &cost->load) = rule->access_uses;
    if (insn->access.loads)
      override(&cost->load_latency, rule->load_latency);
    override(&cost->latency, rule->latency);
    override(&cost->bypass, rule->bypass);
    override(&cost->accumulator_lead, rule->accumulator_lead);
    override(&cost->flags_delay, rule->flags_delay);
    override(&cost->slots, rule->micro_ops);
    if (rule->gives_false_dependency)
      cost->has_false_dependency = rule->has_false_dependency;
    has_uses |= rule->has_uses || !isnan(rule->throughput);
  }
  return has_uses;
}

// Memory

static enum lc_access_class access_class(const struct lc_cpu *cpu, const struct lc_insn *insn) {
  if (!insn->is_simd)
    return LC_ACCESS_GENERAL;
  bool is_by_register = cpu->machine.is_wide_by_register && !insn->access.stores;
  unsigned bits = is_by_register ? insn->register_bits : insn->access.bytes * 8U;
  return bits >= cpu->vector_bits && !insn->access.is_gather ? LC_ACCESS_WIDE : LC_ACCESS_VECTOR;
}

// An instruction that loads and stores looks its address up once.
static struct lc_uses not_among(const struct lc_uses *uses, const struct lc_uses *others) {
  struct lc_uses rest = {0};
  LC_EACH (use, *uses) {
    bool is_shared = false;
    LC_EACH (other, *others)
      is_shared |= other->ports == use->ports;
    lc_uses_add(&rest, use->ports, is_shared ? 0 : use->cycles);
  }
  return rest;
}

static void apply_memory(const struct lc_cpu *cpu, const struct lc_insn *insn,
                         struct lc_insn_cost *cost) {
  const struct lc_access *access = &insn->access;
  const struct lc_access_figures *load = &cpu->machine.loads[access_class(cpu, insn)];
  const struct lc_access_figures *store = &cpu->machine.stores[access_class(cpu, insn)];
  double count = access->is_gather ? insn->lanes : 1;
  if ((access->loads || access->prefetches) && load->uses.count) {
    cost->load = scaled(load->uses, count);
    if (!access->stores)
      cost->store.count = 0;
  }
  if (access->loads && load->latency > 0)
    cost->load_latency = load->latency;
  if (access->stores && store->uses.count)
    cost->store = scaled(store->uses, count);
  if (access->loads && !access->is_gather && load->throughput > 0)
    fit_throughput(&cost->load, load->throughput);
  if (access->stores && !access->is_gather && store->throughput > 0)
    fit_throughput(&cost->store, store->throughput);
  if (access->loads && access->stores && store->uses.count)
    cost->store = not_among(&cost->store, &cost->load);
}

// A locked instruction waits for earlier stores, and holds up later accesses, but no other work.
static void apply_lock(const struct lc_machine *machine, struct lc_insn_cost *cost) {
  enum { USUAL_CYCLES = 18 };
  cost->is_unknown = !machine->locked_cycles;
  fit_throughput(&cost->store, cost->is_unknown ? USUAL_CYCLES : machine->locked_cycles);
  cost->latency = 0;
}

// Figures by opcode

// The input that the result overwrites, as in fmla; or else the last, as in fmadd.
static unsigned addend_of(const struct lc_mc_insn *decoded) {
  for (unsigned at = decoded->def_count; at < decoded->operand_count; at++)
    if (decoded->operands[at].tied_to == 0)
      return at;
  return decoded->operand_count - 1;
}

static struct lc_insn_cost translate(const struct lc_cpu *cpu, const struct lc_insn *insn,
                                     const struct lc_llvm_figures *llvm) {
  const struct lc_machine *machine = &cpu->machine;
  double slots = machine->fuses_memory ? llvm->fused_micro_ops : llvm->micro_ops;
  struct lc_insn_cost cost = {.load = llvm->load,
                              .compute = llvm->compute,
                              .store = llvm->store,
                              .load_latency = llvm->load_latency,
                              .latency = llvm->latency,
                              .slots = slots,
                              .accumulator_lead = llvm->accumulator_lead};
  if (machine->llvm_datapath_bits) {
    double factor =
        passes(insn, machine->datapath_bits) / passes(insn, machine->llvm_datapath_bits);
    LC_EACH (use, cost.compute)
      use->cycles = fmax(1, use->cycles * factor);
  }
  return cost;
}

// `schedule` is NULL if LLVM has none.
static void compute_cost(const struct lc_model *model, const struct lc_insn *insn,
                         const struct lc_mc_insn *decoded, const struct lc_mc_schedule *schedule,
                         struct known_cost *known) {
  const struct lc_cpu *cpu = model->cpu;
  struct lc_llvm_figures llvm = {0};
  if (schedule)
    llvm = lc_tables_translate(cpu->tables, decoded, schedule, insn->is_simd);
  // Many of LLVM's tables give a gather or scatter the figures of a plain access, or none.
  bool is_missing =
      !schedule || (insn->access.is_gather && (llvm.micro_ops <= 2 || llvm.is_placeholder));
  bool is_guess = lc_guess_missing(cpu, insn, !is_missing, &llvm);
  struct lc_insn_cost *cost = &known->cost;
  *cost = translate(cpu, insn, &llvm);
  if (is_missing && insn->access.is_gather) {
    cost->load = scaled(cost->load, insn->lanes);
    cost->store = scaled(cost->store, insn->lanes);
    cost->slots = 2.0 * insn->lanes;
    cost->latency = insn->lanes;
  }
  apply_memory(cpu, insn, cost);
  bool has_rule = decoded->length &&
                  apply_rules(cpu, insn, lc_mc_opcode_name(model->mc, decoded->opcode), cost);
  cost->is_unknown = is_guess && !has_rule;
  if (insn->access.is_locked)
    apply_lock(&cpu->machine, cost);
  cost->fuses_with_branch = lc_strings_contain(&cpu->machine.fuses_with_branch, insn->mnemonic);
  known->accumulator = llvm.accumulator;
  if (!llvm.accumulator && cost->accumulator_lead > 0)
    known->accumulator = addend_of(decoded);
}

static const struct known_cost *look_up(struct lc_model *model, const struct lc_insn *insn,
                                        struct lc_mc_insn *decoded) {
  struct lc_mc_schedule schedule;
  // LLVM takes some prefixes, such as lock, for instructions of their own. It overlooks `rep`.
  bool is_decoded = !insn->repeat_count &&
                    lc_mc_decode(model->mc, insn->bytes, insn->brief.length, decoded) &&
                    decoded->length == insn->brief.length;
  bool has_schedule = is_decoded && lc_mc_schedule(model->mc, &schedule);
  if (!is_decoded)
    *decoded = (struct lc_mc_insn){0};
  struct key key = {insn->mnemonic,
                    decoded->opcode,
                    has_schedule ? schedule.class_id : 0,
                    insn->operand_shift,
                    address_terms(&insn->access),
                    index_scale(&insn->access),
                    insn->register_bits,
                    insn->access.bytes,
                    insn->element_bits,
                    insn->lanes};
  // Without an opcode, the key does not tell instructions apart.
  struct known_cost *known =
      is_decoded ? lc_map_get(&model->arena, &model->known, &key, sizeof key, sizeof *known)
                 : LC_NEW(&model->arena, struct known_cost, 1);
  if (!known->is_computed)
    compute_cost(model, insn, decoded, has_schedule ? &schedule : NULL, known);
  known->is_computed = true;
  return known;
}

// Figures by operands

// Only AArch64's tables have accumulators, and it names a register by a letter and a number.
static lc_reg register_of(const struct lc_mc *mc, const struct lc_mc_operand *operand) {
  if (!operand->reg)
    return LC_REG_NONE;
  const char *name = lc_mc_register_name(mc, operand->reg);
  char *end;
  unsigned long number = strtoul(name + 1, &end, 10);
  if (end == name + 1 || number > 31 || name[0] == 'P')
    return LC_REG_NONE;
  return (name[0] == 'X' || name[0] == 'W' ? LC_REG_GENERAL : LC_REG_VECTOR) + number;
}

// For an FMA the decoder names the addend, since LLVM's tables name a factor of SVE's fmad. In
// `fmla v0, v0, v1` the sum is a factor too, and the multiplier needs it from the start.
static void find_accumulator(const struct lc_mc *mc, const struct lc_insn *insn,
                             const struct lc_mc_insn *decoded, unsigned operand,
                             struct lc_insn_cost *cost) {
  cost->accumulator = insn->addend ? insn->addend : register_of(mc, &decoded->operands[operand]);
  unsigned reads = 0;
  for (unsigned at = decoded->def_count; at < decoded->operand_count; at++)
    reads += register_of(mc, &decoded->operands[at]) == cost->accumulator;
  if (reads > 1)
    cost->accumulator_lead = 0;
}

static bool reads_destination(const struct lc_insn *insn) {
  return lc_regs_have(insn->reads, lc_regs_next(insn->writes, LC_REG_NONE));
}

static bool is_eliminated(const struct lc_machine *machine, const struct lc_insn *insn) {
  if (insn->is_register_move && machine->executes_self_moves && reads_destination(insn))
    return false;
  if (insn->is_register_move)
    return insn->is_simd ? machine->eliminates_vector_moves : machine->eliminates_general_moves;
  if (insn->is_zero_idiom)
    return machine->eliminates_zeroing && insn->operation != LC_OP_COMPARE;
  return insn->operation == LC_OP_NOP;
}

// Intel's cores keep an indexed load fused only to an instruction with two operands that reads
// both.
static bool is_split(const struct lc_machine *machine, const struct lc_insn *insn,
                     const struct lc_insn_cost *cost) {
  if (!machine->splits_indexed || !insn->access.loads || !insn->access.index ||
      insn->access.is_gather || !cost->compute.count)
    return false;
  return insn->mnemonic[0] == 'v' ||
         (!insn->access.stores && insn->operation != LC_OP_COMPARE && !reads_destination(insn));
}

static void avoid_unindexed_ports(const struct lc_machine *machine, struct lc_uses *store) {
  LC_EACH (use, *store)
    if (use->ports & ~machine->unindexed_ports)
      use->ports &= ~machine->unindexed_ports;
}

static struct lc_insn_cost tabled_cost(struct lc_model *model, const struct lc_insn *insn) {
  struct lc_mc_insn decoded;
  const struct known_cost *known = look_up(model, insn, &decoded);
  struct lc_insn_cost cost = known->cost;
  if (known->accumulator && known->accumulator < decoded.operand_count)
    find_accumulator(model->mc, insn, &decoded, known->accumulator, &cost);
  return cost;
}

static struct lc_insn_cost renamed_cost(struct lc_model *model, const struct lc_insn *insn) {
  const struct lc_machine *machine = &model->cpu->machine;
  struct lc_insn_cost cost = tabled_cost(model, insn);
  if (machine->splits_wide)
    cost.extra_parts = (unsigned)passes(insn, machine->datapath_bits) - 1;
  // The renamer follows only the lowest part of a register.
  if (is_eliminated(machine, insn) && !(insn->is_register_move && cost.extra_parts)) {
    cost.compute.count = 0;
    cost.latency = 0;
  }
  // LLVM counts the mark of a branch target among the microcoded system instructions.
  if (insn->operation == LC_OP_NOP && lc_text_starts_with(insn->mnemonic, "endbr"))
    cost = (struct lc_insn_cost){0};
  if (index_scale(&insn->access) > 1 && !insn->is_simd)
    cost.load_latency += machine->scaled_index_latency;
  if (insn->access.index)
    avoid_unindexed_ports(machine, &cost.store);
  cost.slots = fmax(cost.slots, 1) + is_split(machine, insn, &cost);
  return cost;
}

// An instruction is in many traces, and LLVM's decoder would take half the time of modelling them.
// An edit may change the fields after the bytes, and leave the bytes.
struct encoding {
  uint8_t bytes[LC_MAX_INSN_BYTES + 1];
  uint16_t register_bits, access_bytes;
  uint8_t address_terms, scale, element_bits, lanes, operation;
  bool is_simd, is_register_move, is_zero_idiom, loads, stores, has_index, is_gather;
};

// x86's long calls and jumps end in their displacement, which differs in nearly all of them.
static size_t length_without_target(const struct lc_insn *insn) {
  enum { DISPLACEMENT_BYTES = 4 };
  const struct lc_insn_brief *brief = &insn->brief;
  bool is_direct = brief->control == LC_CONTROL_CALL || brief->control == LC_CONTROL_JUMP ||
                   brief->control == LC_CONTROL_BRANCH;
  return brief->length - (is_direct && brief->length > DISPLACEMENT_BYTES ? DISPLACEMENT_BYTES : 0);
}

static struct encoding encoding_of(const struct lc_insn *insn) {
  struct encoding encoding = {.register_bits = insn->register_bits,
                              .access_bytes = insn->access.bytes,
                              .address_terms = address_terms(&insn->access),
                              .scale = index_scale(&insn->access),
                              .element_bits = insn->element_bits,
                              .lanes = insn->lanes,
                              .operation = insn->operation,
                              .is_simd = insn->is_simd,
                              .is_register_move = insn->is_register_move,
                              .is_zero_idiom = insn->is_zero_idiom,
                              .loads = insn->access.loads,
                              .stores = insn->access.stores,
                              .has_index = insn->access.index != LC_REG_NONE,
                              .is_gather = insn->access.is_gather};
  memcpy(encoding.bytes, insn->bytes, length_without_target(insn));
  return encoding;
}

static const struct lc_insn_cost *
cost_by_encoding(struct lc_model *model, const struct lc_insn *insn, const struct encoding *key) {
  struct lc_insn_cost **known =
      lc_map_get(&model->arena, &model->by_encoding, key, sizeof *key, sizeof *known);
  if (!*known) {
    // Few costs differ, and one copy of each stays in the processor's cache.
    struct lc_insn_cost cost = renamed_cost(model, insn);
    *known = lc_map_get(&model->arena, &model->distinct, &cost, sizeof cost, sizeof cost);
    **known = cost;
  }
  return *known;
}

// Each search of the map misses the processor's cache several times, while most instructions have
// one of a few thousand encodings.
enum { RECENT_BITS = 13, RECENT_COSTS = 1 << RECENT_BITS };

struct lc_recent_cost {
  struct encoding encoding;
  const struct lc_insn_cost *cost;
};

// Fibonacci hashing, of the first bytes.
static size_t recent_index(const struct encoding *encoding) {
  uint64_t start;
  memcpy(&start, encoding->bytes, sizeof start);
  return start * UINT64_C(0x9E3779B97F4A7C15) >> (64 - RECENT_BITS);
}

const struct lc_insn_cost *lc_insn_cost_of(struct lc_model *model, const struct lc_insn *insn) {
  static const struct lc_insn_cost nothing = {0};
  if (insn->is_virtual)
    return &nothing;
  if (!model->recent)
    model->recent = LC_NEW(&model->arena, struct lc_recent_cost, RECENT_COSTS);
  struct encoding key = encoding_of(insn);
  struct lc_recent_cost *recent = &model->recent[recent_index(&key)];
  if (!recent->cost || memcmp(&recent->encoding, &key, sizeof key) != 0)
    *recent = (struct lc_recent_cost){key, cost_by_encoding(model, insn, &key)};
  return recent->cost;
}

double lc_repeat_cycles(const struct lc_cpu *cpu, const struct lc_trace_insn *traced) {
  const char *name = lc_text_after(traced->insn->mnemonic, LC_REPEAT_PREFIX);
  return lc_string_cycles(&cpu->machine, name, traced->length.min);
}
