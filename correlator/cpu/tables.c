// LLVM gives an instruction one latency and one list of resources, memory access included. To take
// that apart, this asks LLVM about a few plain loads and stores: what they use and how long they
// take is the memory part of every other instruction.
#include "cpu/tables.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { PLACEHOLDER_LATENCY = 100 };

struct sample {
  uint8_t bytes[4];
};

struct samples {
  struct sample load, vector_load, store, vector_store, add, add_from_memory;
};

static const struct samples samples[] = {
    [LC_ARCH_X86_64] = {.load = {{0x48, 0x8b, 0x07}},                 // mov (%rdi), %rax
                        .vector_load = {{0x0f, 0x28, 0x07}},          // movaps (%rdi), %xmm0
                        .store = {{0x48, 0x89, 0x07}},                // mov %rax, (%rdi)
                        .vector_store = {{0x0f, 0x29, 0x07}},         // movaps %xmm0, (%rdi)
                        .add = {{0x48, 0x01, 0xf8}},                  // add %rdi, %rax
                        .add_from_memory = {{0x48, 0x03, 0x07}}},     // add (%rdi), %rax
    [LC_ARCH_AARCH64] = {.load = {{0x20, 0x00, 0x40, 0xf9}},          // ldr x0, [x1]
                         .vector_load = {{0x20, 0x00, 0xc0, 0x3d}},   // ldr q0, [x1]
                         .store = {{0x20, 0x00, 0x00, 0xf9}},         // str x0, [x1]
                         .vector_store = {{0x20, 0x00, 0x80, 0x3d}}}, // str q0, [x1]
};

// All zeros if the tables do not have it.
static struct lc_mc_schedule schedule_of(struct lc_mc *mc, struct sample sample) {
  struct lc_mc_insn insn;
  struct lc_mc_schedule schedule;
  if (lc_mc_decode(mc, sample.bytes, sizeof sample.bytes, &insn) && lc_mc_schedule(mc, &schedule))
    return schedule;
  return (struct lc_mc_schedule){0};
}

static double longest_latency(const struct lc_mc_schedule *schedule) {
  int longest = 0;
  for (unsigned at = 0; at < schedule->write_count; at++)
    longest = LC_MAX(longest, schedule->writes[at].latency);
  return longest;
}

// The cycles of each use that are its own, not repeated from a smaller resource inside it.
static void find_own_cycles(const struct lc_tables *tables, const struct lc_mc_schedule *schedule,
                            double own[LC_MC_MAX_ENTRIES]) {
  uint64_t units[LC_MC_MAX_ENTRIES];
  unsigned order[LC_MC_MAX_ENTRIES];
  for (unsigned at = 0; at < schedule->use_count; at++) {
    units[at] = tables->resources.items[schedule->uses[at].resource].units;
    own[at] = schedule->uses[at].cycles;
    unsigned place = at;
    for (; place && units[order[place - 1]] > units[at]; place--)
      order[place] = order[place - 1];
    order[place] = at;
  }
  // A subset is the smaller number, so it comes first.
  for (unsigned outer = 0; outer < schedule->use_count; outer++)
    for (unsigned inner = 0; inner < outer; inner++)
      if (!(units[order[inner]] & ~units[order[outer]]))
        own[order[outer]] -= LC_MIN(own[order[inner]], own[order[outer]]);
}

static double note_memory_resources(struct lc_tables *tables, struct sample sample, bool stores) {
  struct lc_mc_schedule schedule = schedule_of(tables->mc, sample);
  double own[LC_MC_MAX_ENTRIES];
  find_own_cycles(tables, &schedule, own);
  for (unsigned at = 0; at < schedule.use_count; at++) {
    struct lc_resource *resource = &tables->resources.items[schedule.uses[at].resource];
    *(stores ? &resource->stores : &resource->loads) |= own[at] > 0;
  }
  return longest_latency(&schedule);
}

// SVE's loads may take only some of the pipes that plain loads do.
static void note_partial_load_resources(struct lc_tables *tables) {
  uint64_t units = 0;
  LC_EACH (resource, tables->resources)
    units |= resource->loads ? resource->units : 0;
  LC_EACH (resource, tables->resources)
    resource->loads |= resource->units && !(resource->units & ~units);
}

static void learn_memory_parts(struct lc_tables *tables, enum lc_arch arch) {
  const struct samples *sample = &samples[arch];
  tables->general_load_latency = note_memory_resources(tables, sample->load, false);
  tables->vector_load_latency = note_memory_resources(tables, sample->vector_load, false);
  tables->store_latency = note_memory_resources(tables, sample->store, true);
  note_memory_resources(tables, sample->vector_store, true);
  tables->store_micro_ops = schedule_of(tables->mc, sample->store).micro_ops;
  if (arch == LC_ARCH_X86_64)
    tables->memory_operand_micro_ops =
        (double)schedule_of(tables->mc, sample->add_from_memory).micro_ops -
        schedule_of(tables->mc, sample->add).micro_ops;
  else
    note_partial_load_resources(tables);
}

// Such as "Zn3" or "V1Unit". It never ends inside a word or a number.
static size_t shared_prefix(const struct lc_tables *tables) {
  const char *first = lc_mc_resource(tables->mc, 1).name;
  size_t length = strlen(first);
  for (unsigned at = 2; at < tables->resources.count; at++)
    while (strncmp(first, lc_mc_resource(tables->mc, at).name, length) != 0)
      length--;
  while (length && !isupper((unsigned char)first[length]))
    length--;
  return length;
}

static void list_resources(struct lc_tables *tables, struct lc_arena *arena) {
  tables->resources.count = lc_mc_machine(tables->mc).resource_count;
  struct lc_resource *resources = LC_NEW(arena, struct lc_resource, tables->resources.count);
  tables->resources.items = resources;
  size_t prefix = shared_prefix(tables);
  uint64_t next_unit = 1;
  for (unsigned at = 1; at < tables->resources.count; at++) {
    struct lc_mc_resource resource = lc_mc_resource(tables->mc, at);
    resources[at].name = resource.name + prefix;
    if (!resource.members) {
      resources[at].units = next_unit;
      next_unit <<= 1;
    }
  }
  for (unsigned at = 1; at < tables->resources.count; at++) {
    struct lc_mc_resource resource = lc_mc_resource(tables->mc, at);
    for (unsigned member = 0; resource.members && member < resource.units; member++)
      resources[at].units |= resources[resource.members[member]].units;
  }
}

// What LLVM does not describe is taken to be as on most cores.
static void describe_machine(struct lc_cpu *cpu) {
  const struct lc_tables *tables = cpu->tables;
  struct lc_mc_machine llvm = lc_mc_machine(tables->mc);
  bool is_x86 = cpu->arch == LC_ARCH_X86_64;
  cpu->branch_miss_penalty = llvm.mispredict_penalty;
  cpu->vector_bits = lc_cpu_has_extension(cpu, "avx512f") || lc_text_equal(cpu->name, "a64fx") ? 512
                     : lc_cpu_has_extension(cpu, "avx") ? 256
                                                        : 128;
  cpu->machine = (struct lc_machine){
      .dispatch_width = LC_MAX(llvm.issue_width, 1),
      .taken_branch_cycles = 1,
      .call_cycles = 4,
      .fuses_memory = is_x86,
      .is_in_order = llvm.reorder_buffer <= 1,
      .windows = {[LC_WINDOW_REORDER_BUFFER] = llvm.reorder_buffer <= 1 ? 0 : llvm.reorder_buffer},
      .forwarding = {.renamed = tables->general_load_latency,
                     .general = tables->general_load_latency,
                     .vector = tables->vector_load_latency,
                     .failed = 3 * tables->general_load_latency}};
  if (lc_cpu_has_extension(cpu, "macrofusion") || lc_cpu_has_extension(cpu, "branchfusion")) {
    LC_PUSH(&cpu->arena, &cpu->machine.fuses_with_branch, "cmp");
    LC_PUSH(&cpu->arena, &cpu->machine.fuses_with_branch, "test");
  }
}

void lc_tables_open(struct lc_cpu *cpu) {
  struct lc_tables *tables = cpu->tables = LC_NEW(&cpu->arena, struct lc_tables, 1);
  tables->features = lc_mc_create(cpu->arch, cpu->name);
  tables->cpu_name = cpu->name;
  tables->mc = tables->features;
  if (!lc_mc_machine(tables->features).has_tables) {
    tables->cpu_name = cpu->arch == LC_ARCH_X86_64 ? "x86-64" : "generic";
    tables->mc = lc_tables_create_mc(cpu);
  }
  list_resources(tables, &cpu->arena);
  learn_memory_parts(tables, cpu->arch);
  describe_machine(cpu);
}

void lc_tables_close(struct lc_tables *tables) {
  if (tables->mc != tables->features)
    lc_mc_destroy(tables->mc);
  lc_mc_destroy(tables->features);
}

struct lc_mc *lc_tables_create_mc(const struct lc_cpu *cpu) {
  return lc_mc_create(cpu->arch, cpu->tables->cpu_name);
}

static void add_ports(struct lc_cpu *cpu, struct lc_resource *resource, unsigned count) {
  for (unsigned unit = 0; unit < count && cpu->port_names.count < LC_MAX_PORTS; unit++) {
    resource->ports |= (lc_ports)1 << cpu->port_names.count;
    LC_PUSH(&cpu->arena, &cpu->port_names,
            count == 1 ? resource->name
                       : lc_arena_printf(&cpu->arena, "%s.%u", resource->name, unit));
  }
}

void lc_tables_assign_ports(struct lc_cpu *cpu) {
  const struct lc_tables *tables = cpu->tables;
  struct lc_resource *resources = tables->resources.items;
  bool needs_schedulers = !cpu->machine.schedulers.count;
  for (unsigned at = 1; at < tables->resources.count; at++) {
    struct lc_mc_resource llvm = lc_mc_resource(tables->mc, at);
    if (!llvm.members && !resources[at].is_mapped)
      add_ports(cpu, &resources[at], llvm.units);
  }
  for (unsigned at = 1; at < tables->resources.count; at++) {
    struct lc_mc_resource llvm = lc_mc_resource(tables->mc, at);
    if (!llvm.members)
      continue;
    for (unsigned member = 0; !resources[at].is_mapped && member < llvm.units; member++)
      resources[at].ports |= resources[llvm.members[member]].ports;
    if (needs_schedulers && llvm.buffer_size > 1 &&
        cpu->machine.schedulers.count < LC_MAX_SCHEDULERS)
      LC_PUSH(&cpu->arena, &cpu->machine.schedulers,
              (struct lc_scheduler){.name = resources[at].name,
                                    .ports = resources[at].ports,
                                    .size = (unsigned)llvm.buffer_size});
  }
}

static void split_uses(const struct lc_tables *tables, const struct lc_mc_insn *insn,
                       const struct lc_mc_schedule *schedule, struct lc_llvm_figures *figures) {
  double own[LC_MC_MAX_ENTRIES];
  find_own_cycles(tables, schedule, own);
  for (unsigned at = 0; at < schedule->use_count; at++) {
    const struct lc_resource *resource = &tables->resources.items[schedule->uses[at].resource];
    struct lc_uses *part = insn->may_store && resource->stores ? &figures->store
                           : insn->may_load && resource->loads ? &figures->load
                                                               : &figures->compute;
    lc_uses_add(part, resource->ports, own[at]);
  }
}

// An input that is read late only after a write of the instruction's own kind is an accumulator.
static void find_accumulator(const struct lc_mc_insn *insn, const struct lc_mc_schedule *schedule,
                             struct lc_llvm_figures *figures) {
  for (unsigned at = 0; at < schedule->advance_count && schedule->write_count; at++) {
    unsigned kind = schedule->advances[at].write_kind;
    unsigned operand = insn->def_count + schedule->advances[at].input;
    if (kind && kind == schedule->writes[0].kind && operand < insn->operand_count &&
        schedule->advances[at].cycles > figures->accumulator_lead) {
      figures->accumulator = operand;
      figures->accumulator_lead = schedule->advances[at].cycles;
    }
  }
}

// x86 tables read the register inputs late by exactly the load's latency.
static double load_latency(const struct lc_tables *tables, const struct lc_mc_schedule *schedule,
                           bool is_simd) {
  for (unsigned at = 0; at < schedule->advance_count; at++)
    if (!schedule->advances[at].write_kind && schedule->advances[at].cycles > 0)
      return schedule->advances[at].cycles;
  return is_simd ? tables->vector_load_latency : tables->general_load_latency;
}

struct lc_llvm_figures lc_tables_translate(const struct lc_tables *tables,
                                           const struct lc_mc_insn *insn,
                                           const struct lc_mc_schedule *schedule, bool is_simd) {
  struct lc_llvm_figures figures = {.latency = longest_latency(schedule),
                                    .micro_ops = schedule->micro_ops};
  figures.is_placeholder = figures.latency == PLACEHOLDER_LATENCY;
  split_uses(tables, insn, schedule, &figures);
  find_accumulator(insn, schedule, &figures);
  double fused = figures.micro_ops;
  if (insn->may_load) {
    figures.load_latency = figures.latency;
    if (figures.compute.count) {
      figures.load_latency = LC_MIN(figures.latency, load_latency(tables, schedule, is_simd));
      fused -= tables->memory_operand_micro_ops;
    }
    figures.latency -= figures.load_latency;
  }
  if (insn->may_store) {
    figures.latency =
        figures.compute.count ? LC_MAX(figures.latency - tables->store_latency, 1) : 0;
    fused -= tables->store_micro_ops - 1;
  }
  figures.fused_micro_ops = LC_MAX(fused, 1);
  return figures;
}

struct lc_llvm_figures lc_tables_guess(const struct lc_tables *tables, bool loads, bool stores) {
  struct lc_llvm_figures figures = {.load_latency = loads ? tables->general_load_latency : 0,
                                    .latency = 1,
                                    .micro_ops = 1,
                                    .fused_micro_ops = 1};
  LC_EACH (resource, tables->resources) {
    lc_uses_add(&figures.load, resource->ports, loads && resource->loads);
    lc_uses_add(&figures.store, resource->ports, stores && resource->stores);
  }
  return figures;
}
