// The format of a model file is the tables of fields at the end of this file. A field has a key, a
// function that checks and converts its value, and the place where the result goes. A section is a
// field with fields of its own, so reading is a recursive descent over the tables.
//
// For `l1: {ways: 8}`, the row "l1" of model_fields leads to l1_fields. There the row "ways" checks
// that 8 is a whole number from 1 to 64, and stores it in the CPU's `l1.ways`.
#include "cpu/figures.h"

#include "base/text.h"
#include "cpu/tables.h"

#include <math.h>
#include <string.h>

enum { MAX_CYCLES = LC_MAX_FIGURE_CYCLES, MAX_WIDTH = 64, MAX_ENTRIES = 4096, MAX_BITS = 2048 };
enum { MAX_MISS_CYCLES = 100000, MAX_CPUS = 1 << 16 };

// A node of the file that is being read, with the field that describes it.
struct value {
  const struct lc_yaml *node;
  const struct field *field;
  void *to; // where the result goes
  struct lc_cpu *cpu;
  const struct lc_yaml *groups; // that may stand for ports, or NULL
};

struct field {
  const char *key;
  struct lc_error *(*read)(struct value value); // NULL if it is read elsewhere
  size_t offset;
  double min, max;           // of a number
  const struct field *items; // the fields of a section
  size_t count;
};

// The same field and CPU, for a node within the value.
static struct value within(struct value value, const struct lc_yaml *node, void *to) {
  return (struct value){node, value.field, to, value.cpu, value.groups};
}

static struct lc_error *expect(const struct lc_yaml *node, enum lc_yaml_kind kind) {
  if (node->kind == kind)
    return NULL;
  return lc_yaml_error(node, "expected %s", kind == LC_YAML_LIST ? "a list" : "keys with values");
}

// Values

static struct lc_error *read_number(struct value value) {
  char *end;
  double min = value.field->min, max = value.field->max, *number = value.to;
  *number = strtod(value.node->text, &end);
  if (end == value.node->text || *end || !(*number >= min && *number <= max))
    return lc_yaml_error(value.node, "expected a number from %.15g to %.15g, not '%s'", min, max,
                         value.node->text);
  return NULL;
}

static struct lc_error *read_count(struct value value) {
  double number;
  LC_TRY(read_number(within(value, value.node, &number)));
  if (number != floor(number))
    return lc_yaml_error(value.node, "expected a whole number, not '%s'", value.node->text);
  *(unsigned *)value.to = (unsigned)number;
  return NULL;
}

static struct lc_error *read_power_of_two(struct value value) {
  LC_TRY(read_count(value));
  if (__builtin_popcount(*(unsigned *)value.to) != 1)
    return lc_yaml_error(value.node, "expected a power of two, not '%s'", value.node->text);
  return NULL;
}

// One number stands for a list of one.
static struct lc_error *read_counts(struct value value) {
  bool is_list = value.node->kind == LC_YAML_LIST;
  for (size_t at = 0; at < (is_list ? value.node->count : 1); at++) {
    unsigned count = 0;
    LC_TRY(read_count(within(value, is_list ? &value.node->items[at] : value.node, &count)));
    LC_PUSH(&value.cpu->arena, (struct lc_indices *)value.to, count);
  }
  return NULL;
}

static struct lc_error *read_flag(struct value value) {
  *(bool *)value.to = strcasecmp(value.node->text, "true") == 0;
  if (!*(bool *)value.to && strcasecmp(value.node->text, "false") != 0)
    return lc_yaml_error(value.node, "expected true or false, not '%s'", value.node->text);
  return NULL;
}

static struct lc_error *read_text(struct value value) {
  if (!*value.node->text)
    return lc_yaml_error(value.node, "expected text");
  *(const char **)value.to = value.node->text;
  return NULL;
}

static struct lc_error *read_evidence(struct value value) {
  for (enum lc_evidence_kind kind = 0; kind < LC_EVIDENCE_UNSTATED; kind++)
    if (lc_text_equal(value.node->text, lc_evidence_name(kind))) {
      *(enum lc_evidence_kind *)value.to = kind;
      return NULL;
    }
  return lc_yaml_error(value.node, "expected timed, published or llvm, not '%s'", value.node->text);
}

// Words are separated by spaces, or are the items of a list.
static struct lc_error *add_words(struct lc_arena *arena, const struct lc_yaml *node,
                                  struct lc_strings *words) {
  if (node->kind == LC_YAML_MAP)
    return lc_yaml_error(node, "expected names, separated by spaces");
  LC_EACH (item, *node)
    LC_TRY(add_words(arena, item, words));
  char *rest = lc_arena_strdup(arena, node->text);
  for (const char *word; (word = strsep(&rest, " \t\n,"));)
    if (*word)
      LC_PUSH(arena, words, word);
  return NULL;
}

// The words replace any that LLVM's tables put there.
static struct lc_error *read_words(struct value value) {
  *(struct lc_strings *)value.to = (struct lc_strings){0};
  return add_words(&value.cpu->arena, value.node, value.to);
}

// Keys are read in the order of the fields, so that one may depend on those before it.
static struct lc_error *read_section(struct value value) {
  LC_TRY(expect(value.node, LC_YAML_MAP));
  LC_SCRATCH(scratch);
  struct lc_strings keys = {0};
  LC_EACH (field, *value.field)
    LC_PUSH(&scratch, &keys, field->key);
  LC_EACH (child, *value.node)
    if (!lc_strings_contain(&keys, child->key))
      return lc_yaml_error(child, "unknown key; the closest here is %s",
                           lc_strings_closest(&keys, child->key));
  LC_EACH (field, *value.field) {
    const struct lc_yaml *child = lc_yaml_find(value.node, field->key);
    char *to = (char *)value.to + field->offset;
    if (child && field->read)
      LC_TRY(field->read((struct value){child, field, to, value.cpu, value.groups}));
  }
  return NULL;
}

// Ports

static struct lc_error *read_port_names(struct value value) {
  LC_TRY(read_words(value));
  if (value.cpu->port_names.count > LC_MAX_PORTS)
    return lc_yaml_error(value.node, "a model has at most %d ports", LC_MAX_PORTS);
  return NULL;
}

static struct lc_error *add_port(struct value value, const char *name) {
  LC_EACH (known, value.cpu->port_names)
    if (lc_text_equal(*known, name)) {
      *(lc_ports *)value.to |= (lc_ports)1 << (known - value.cpu->port_names.items);
      return NULL;
    }
  return lc_yaml_error(value.node, "'%s' is not listed under `ports` or `groups`", name);
}

// The value names ports and groups. A group names only ports, so the recursion ends there.
static struct lc_error *read_ports(struct value value) {
  struct lc_strings words = {0};
  LC_TRY(add_words(&value.cpu->arena, value.node, &words));
  LC_EACH (word, words) {
    const struct lc_yaml *group = lc_yaml_find(value.groups, *word);
    if (group)
      LC_TRY(read_ports((struct value){.node = group, .to = value.to, .cpu = value.cpu}));
    else
      LC_TRY(add_port(value, *word));
  }
  return NULL;
}

static struct lc_error *check_groups(struct value value) {
  LC_TRY(expect(value.node, LC_YAML_MAP));
  LC_EACH (group, *value.node)
    LC_TRY(read_ports((struct value){.node = group, .to = &(lc_ports){0}, .cpu = value.cpu}));
  return NULL;
}

static struct lc_error *read_key_ports(struct value map, const struct lc_yaml *entry,
                                       lc_ports *ports) {
  struct lc_yaml names = {
      .file = entry->file, .line = entry->line, .key = map.node->key, .text = entry->key};
  return read_ports(within(map, &names, ports));
}

// In `{p0 p5: 2}`, the key names the ports and the value gives the cycles.
static struct lc_error *read_uses(struct value value) {
  LC_TRY(expect(value.node, LC_YAML_MAP));
  if (value.node->count > LC_MAX_USES)
    return lc_yaml_error(value.node, "at most %d entries are allowed", LC_MAX_USES);
  LC_EACH (entry, *value.node) {
    struct lc_use use = {0};
    LC_TRY(read_key_ports(value, entry, &use.ports));
    LC_TRY(read_number(within(value, entry, &use.cycles)));
    lc_uses_add(value.to, use.ports, use.cycles);
  }
  return NULL;
}

static struct lc_error *read_wide_ports(struct value value) {
  LC_TRY(expect(value.node, LC_YAML_MAP));
  LC_EACH (entry, *value.node) {
    struct lc_port_change change = {0};
    LC_TRY(read_key_ports(value, entry, &change.from));
    LC_TRY(read_ports(within(value, entry, &change.to)));
    if (!change.to)
      return lc_yaml_error(entry, "expected at least one port");
    LC_PUSH(&value.cpu->arena, &value.cpu->machine.wide_ports, change);
  }
  return NULL;
}

// A name that this LLVM does not have is no error: its releases differ in their resources.
static struct lc_error *read_resources(struct value value) {
  LC_TRY(expect(value.node, LC_YAML_MAP));
  LC_EACH (entry, *value.node) {
    lc_ports ports = 0;
    LC_TRY(read_ports(within(value, entry, &ports)));
    LC_EACH (resource, value.cpu->tables->resources)
      if (lc_text_equal(resource->name, entry->key)) {
        resource->ports = ports;
        resource->is_mapped = true;
      }
  }
  return NULL;
}

// Schedulers and rules

static struct lc_error *read_schedulers(struct value value) {
  LC_TRY(expect(value.node, LC_YAML_LIST));
  if (value.node->count > LC_MAX_SCHEDULERS)
    return lc_yaml_error(value.node, "at most %d are allowed", LC_MAX_SCHEDULERS);
  LC_EACH (entry, *value.node) {
    struct lc_scheduler scheduler = {0};
    LC_TRY(read_section(within(value, entry, &scheduler)));
    if (!scheduler.name || !scheduler.ports || !scheduler.size)
      return lc_yaml_error(entry, "each needs a name, ports and a size");
    LC_PUSH(&value.cpu->arena, &value.cpu->machine.schedulers, scheduler);
  }
  return NULL;
}

static struct lc_error *read_rules(struct value value) {
  LC_TRY(expect(value.node, LC_YAML_LIST));
  LC_EACH (entry, *value.node) {
    struct lc_rule rule = {.latency = NAN, .throughput = NAN, .micro_ops = NAN};
    rule.bypass = rule.accumulator_lead = rule.flags_delay = rule.load_latency = NAN;
    LC_TRY(read_section(within(value, entry, &rule)));
    if (!rule.mnemonics.count && !rule.opcodes.count)
      return lc_yaml_error(entry, "each needs `mnemonics` or `opcodes`");
    rule.has_uses = lc_yaml_find(entry, "uses");
    rule.gives_false_dependency = lc_yaml_find(entry, "false_dependency");
    LC_PUSH(&value.cpu->arena, &value.cpu->machine.rules, rule);
  }
  return NULL;
}

static struct lc_error *read_string_rules(struct value value) {
  LC_TRY(expect(value.node, LC_YAML_LIST));
  LC_EACH (entry, *value.node) {
    struct lc_string_rule rule = {0};
    LC_TRY(read_section(within(value, entry, &rule)));
    if (!rule.names.count || !rule.start_cycles || !rule.bytes_per_cycle)
      return lc_yaml_error(entry, "each needs `names`, `start_cycles` and `bytes_per_cycle`");
    LC_PUSH(&value.cpu->arena, &value.cpu->machine.string_rules, rule);
  }
  return NULL;
}

// The hierarchy

static struct lc_error *read_tlb(struct value value) {
  LC_TRY(expect(value.node, LC_YAML_LIST));
  struct lc_tlb_costs *tlb = value.to;
  LC_EACH (entry, *value.node) {
    struct lc_tlb_cost cost = {0};
    LC_TRY(read_section(within(value, entry, &cost)));
    if (cost.bytes <= (tlb->count ? LC_LAST(*tlb).bytes : 0))
      return lc_yaml_error(entry, "each needs `bytes`, and more of them than the one before");
    LC_PUSH(&value.cpu->arena, tlb, cost);
  }
  return NULL;
}

// 0 says that the figure is not known, and so leaves that of a base.
static struct lc_error *read_unless_zero(struct value value) {
  double number;
  LC_TRY(read_number(within(value, value.node, &number)));
  if (number > 0)
    *(double *)value.to = number;
  return NULL;
}

static struct lc_error *check_caches(const struct lc_yaml *root, const struct lc_cpu *cpu) {
  const struct lc_yaml *l1 = lc_yaml_find(root, "l1"), *memory = lc_yaml_find(root, "main_memory");
  if (l1 &&
      (!cpu->l1.ways || !cpu->l1.line_bytes || cpu->l1.bytes < cpu->l1.ways * cpu->l1.line_bytes))
    return lc_yaml_error(l1, "needs ways, line_bytes, and bytes for at least one line in each way");
  if (memory && (!l1 || !lc_yaml_find(root, "l2")))
    return lc_yaml_error(memory, "needs the sections `l1` and `l2` too");
  for (enum lc_level level = LC_LEVEL_L2; level < LC_LEVEL_COUNT; level++) {
    const struct lc_yaml *section = lc_yaml_find(root, lc_level_key(level));
    const struct lc_level_figures *figures = &cpu->hierarchy.levels[level];
    if (section && (!figures->latency || !figures->line_cycles))
      return lc_yaml_error(section, "needs `latency` and `line_cycles`");
    if (section && level != LC_LEVEL_MEMORY && !figures->bytes)
      return lc_yaml_error(section, "needs `bytes`");
  }
  return NULL;
}

// The format

#define AT(type, member) .offset = offsetof(struct type, member)
#define CYCLES read_number, .max = MAX_CYCLES
#define CYCLES_OR_ZERO read_unless_zero, .max = MAX_CYCLES
#define MISS_CYCLES read_number, .max = MAX_MISS_CYCLES
#define BYTES read_count, .min = 1024, .max = UINT32_MAX
#define WIDTH read_count, .min = 1, .max = MAX_WIDTH
#define ENTRIES read_count, .min = 1, .max = MAX_ENTRIES
#define BITS read_power_of_two, .min = 128, .max = MAX_BITS
#define USES read_uses, .max = MAX_CYCLES
#define FIELDS(table) .items = (table), .count = LC_COUNT_OF(table)
#define SECTION(table) read_section, FIELDS(table)

static const struct field l1_fields[] = {
    {"bytes", read_count, AT(lc_cpu, l1.bytes), .min = 1024, .max = 1 << 24},
    {"ways", WIDTH, AT(lc_cpu, l1.ways)},
    {"misses_per_set", WIDTH, AT(lc_cpu, l1.misses_per_set)},
    {"line_bytes", read_power_of_two, AT(lc_cpu, l1.line_bytes), .min = 16, .max = 1024},
    // Other names for two figures of L2. They are read later, and so replace those of a base.
    {"miss_latency", CYCLES_OR_ZERO, AT(lc_cpu, hierarchy.levels[LC_LEVEL_L2].latency)},
    {"fill_cycles", CYCLES_OR_ZERO, AT(lc_cpu, hierarchy.levels[LC_LEVEL_L2].line_cycles)}};

static const struct field one_stream_fields[] = {
    {"load", MISS_CYCLES, AT(lc_level_figures, one_stream.load)},
    {"store", MISS_CYCLES, AT(lc_level_figures, one_stream.store)},
    {"update", MISS_CYCLES, AT(lc_level_figures, one_stream.update)}};

static const struct field exposed_fields[] = {
    {"accesses", read_number, AT(lc_level_figures, exposed.accesses), .max = 1},
    {"arithmetic", read_number, AT(lc_level_figures, exposed.arithmetic), .max = 1}};

static const struct field level_fields[] = {
    {"bytes", BYTES, AT(lc_level_figures, bytes)},
    {"shared_by", read_count, AT(lc_level_figures, shared_by), .min = 1, .max = MAX_CPUS},
    {"latency", MISS_CYCLES, AT(lc_level_figures, latency), .min = 1},
    {"misses_in_flight", read_number, AT(lc_level_figures, misses_in_flight), .min = 1,
     .max = MAX_ENTRIES},
    {"line_cycles", MISS_CYCLES, AT(lc_level_figures, line_cycles), .min = 0.01},
    {"write_back_cycles", MISS_CYCLES, AT(lc_level_figures, write_back_cycles)},
    {"strided_cycles", MISS_CYCLES, AT(lc_level_figures, strided_cycles)},
    {"random_update_cycles", MISS_CYCLES, AT(lc_level_figures, random_update_cycles)},
    {"nearer_line_cycles", MISS_CYCLES, AT(lc_level_figures, nearer_line_cycles)},
    {"nearer_random_cycles", MISS_CYCLES, AT(lc_level_figures, nearer_random_cycles)},
    {"held_line_cycles", MISS_CYCLES, AT(lc_level_figures, held_line_cycles)},
    {"shared_cycles", MISS_CYCLES, AT(lc_level_figures, shared_cycles)},
    {"one_stream", SECTION(one_stream_fields)},
    {"exposed", SECTION(exposed_fields)}};

static const struct field tlb_fields[] = {{"bytes", BYTES, AT(lc_tlb_cost, bytes)},
                                          {"latency", MISS_CYCLES, AT(lc_tlb_cost, latency)},
                                          {"cycles", MISS_CYCLES, AT(lc_tlb_cost, cycles)}};

static const struct field front_end_fields[] = {
    {"dispatch_width", WIDTH, AT(lc_machine, dispatch_width)},
    {"vector_dispatch_width", WIDTH, AT(lc_machine, vector_dispatch_width)},
    {"retire_width", WIDTH, AT(lc_machine, retire_width)},
    {"taken_branch_cycles", CYCLES, AT(lc_machine, taken_branch_cycles)},
    {"call_cycles", CYCLES, AT(lc_machine, call_cycles)},
    {"fetch_width", read_count, AT(lc_machine, fetch_width), .max = MAX_WIDTH},
    {"fetch_bytes", read_count, AT(lc_machine, fetch_bytes), .max = MAX_ENTRIES},
    {"fetch_span", read_count, AT(lc_machine, fetch_span), .max = MAX_WIDTH},
    {"full_block_cycles", CYCLES, AT(lc_machine, full_block_cycles)},
    {"loop_buffer_slots", read_count, AT(lc_machine, loop_buffer_slots), .max = MAX_ENTRIES},
    {"loop_buffer_copies", WIDTH, AT(lc_machine, loop_buffer_copies)},
    {"fuses_with_branch", read_words, AT(lc_machine, fuses_with_branch)},
    {"fuses_memory", read_flag, AT(lc_machine, fuses_memory)},
    {"splits_indexed", read_flag, AT(lc_machine, splits_indexed)},
    {"splits_wide", read_flag, AT(lc_machine, splits_wide)},
    {"eliminates_general_moves", read_flag, AT(lc_machine, eliminates_general_moves)},
    {"eliminates_vector_moves", read_flag, AT(lc_machine, eliminates_vector_moves)},
    {"executes_self_moves", read_flag, AT(lc_machine, executes_self_moves)},
    {"eliminates_zeroing", read_flag, AT(lc_machine, eliminates_zeroing)}};

static const struct field window_fields[] = {
    {"reorder_buffer", ENTRIES, AT(lc_machine, windows[LC_WINDOW_REORDER_BUFFER])},
    {"general_registers", ENTRIES, AT(lc_machine, windows[LC_WINDOW_GENERAL_REGISTERS])},
    {"vector_registers", ENTRIES, AT(lc_machine, windows[LC_WINDOW_VECTOR_REGISTERS])},
    {"flags", ENTRIES, AT(lc_machine, windows[LC_WINDOW_FLAGS])},
    {"loads", ENTRIES, AT(lc_machine, windows[LC_WINDOW_LOADS])},
    {"stores", ENTRIES, AT(lc_machine, windows[LC_WINDOW_STORES])},
    {"register_linger", read_count, AT(lc_machine, register_linger), .max = MAX_CYCLES}};

static const struct field scheduler_fields[] = {
    {"name", read_text, AT(lc_scheduler, name)},
    {"ports", read_ports, AT(lc_scheduler, ports)},
    {"size", ENTRIES, AT(lc_scheduler, size)},
    {"queue", read_count, AT(lc_scheduler, queue), .max = MAX_ENTRIES},
    {"linger", read_count, AT(lc_scheduler, linger), .max = MAX_CYCLES}};

static const struct field contention_fields[] = {
    {"bound_ports", read_ports, AT(lc_contention, bound_ports)},
    {"idle", USES, AT(lc_contention, idle)},
    {"result_conflict_cycles", CYCLES, AT(lc_contention, result_conflict_cycles)},
    {"divider_switch_cycles", CYCLES, AT(lc_contention, divider_switch_cycles)}};

static const struct field load_fields[] = {
    {"latency", CYCLES, AT(lc_access_figures, latency)},
    {"throughput", CYCLES, AT(lc_access_figures, throughput), .min = 0.01},
    {"uses", USES, AT(lc_access_figures, uses)}};

static const struct field store_fields[] = {
    {"throughput", CYCLES, AT(lc_access_figures, throughput), .min = 0.01},
    {"uses", USES, AT(lc_access_figures, uses)}};

static const struct field forwarding_fields[] = {{"renamed", CYCLES, AT(lc_forwarding, renamed)},
                                                 {"general", CYCLES, AT(lc_forwarding, general)},
                                                 {"vector", CYCLES, AT(lc_forwarding, vector)},
                                                 {"wide", CYCLES, AT(lc_forwarding, wide)},
                                                 {"failed", CYCLES, AT(lc_forwarding, failed)}};

static const struct field memory_fields[] = {
    {"general_load", SECTION(load_fields), AT(lc_machine, loads[LC_ACCESS_GENERAL])},
    {"vector_load", SECTION(load_fields), AT(lc_machine, loads[LC_ACCESS_VECTOR])},
    {"wide_load", SECTION(load_fields), AT(lc_machine, loads[LC_ACCESS_WIDE])},
    {"general_store", SECTION(store_fields), AT(lc_machine, stores[LC_ACCESS_GENERAL])},
    {"vector_store", SECTION(store_fields), AT(lc_machine, stores[LC_ACCESS_VECTOR])},
    {"wide_store", SECTION(store_fields), AT(lc_machine, stores[LC_ACCESS_WIDE])},
    {"wide_by_register", read_flag, AT(lc_machine, is_wide_by_register)},
    {"bank_conflicts", USES, AT(lc_machine, bank_conflicts)},
    {"indirect_conflicts", USES, AT(lc_machine, indirect_conflicts)},
    {"store_conflicts", USES, AT(lc_machine, store_conflicts)},
    {"scaled_index_latency", CYCLES, AT(lc_machine, scaled_index_latency)},
    {"load_split_bytes", read_power_of_two, AT(lc_machine, load_split_bytes), .min = 16,
     .max = 1024},
    {"store_split_bytes", read_power_of_two, AT(lc_machine, store_split_bytes), .min = 16,
     .max = 1024},
    {"split_ports", read_ports, AT(lc_machine, split_ports)},
    {"split_load_conflicts", USES, AT(lc_machine, split_load_conflicts)},
    {"split_store_conflicts", USES, AT(lc_machine, split_store_conflicts)},
    {"store_commit", read_ports, AT(lc_machine, store_commit)},
    {"commit_lines", read_count, AT(lc_machine, commit_lines), .min = 1,
     .max = LC_MAX_COMMIT_LINES},
    {"commit_conflict_cycles", CYCLES, AT(lc_machine, commit_conflict_cycles)},
    {"unindexed_ports", read_ports, AT(lc_machine, unindexed_ports)},
    {"locked_cycles", CYCLES, AT(lc_machine, locked_cycles), .min = 1},
    {"forwarding", SECTION(forwarding_fields), AT(lc_machine, forwarding)}};

static const struct field llvm_fields[] = {
    {"datapath_bits", BITS, AT(lc_machine, llvm_datapath_bits)},
    {.key = "resources", .read = read_resources}};

static const struct field rule_fields[] = {
    {"mnemonics", read_words, AT(lc_rule, mnemonics)},
    {"opcodes", read_words, AT(lc_rule, opcodes)},
    {"bits", read_counts, AT(lc_rule, bits), .max = MAX_BITS},
    {"element_bits", read_counts, AT(lc_rule, element_bits), .max = MAX_BITS},
    {"lanes", read_counts, AT(lc_rule, lanes), .max = MAX_BITS},
    {"address_terms", read_counts, AT(lc_rule, address_terms), .max = 3},
    {"scale", read_counts, AT(lc_rule, scale), .max = 8},
    {"shift", read_counts, AT(lc_rule, shift), .max = 63},
    {"latency", CYCLES, AT(lc_rule, latency)},
    {"throughput", CYCLES, AT(lc_rule, throughput), .min = 0.01},
    {"bypass", CYCLES, AT(lc_rule, bypass)},
    {"accumulator_lead", CYCLES, AT(lc_rule, accumulator_lead)},
    {"flags_delay", CYCLES, AT(lc_rule, flags_delay)},
    {"micro_ops", CYCLES, AT(lc_rule, micro_ops), .min = 1},
    {"uses", USES, AT(lc_rule, uses)},
    {"load_latency", CYCLES, AT(lc_rule, load_latency)},
    {"access_uses", USES, AT(lc_rule, access_uses)},
    {"false_dependency", read_flag, AT(lc_rule, has_false_dependency)}};

static const struct field string_rule_fields[] = {
    {"names", read_words, AT(lc_string_rule, names)},
    {"max_bytes", read_count, AT(lc_string_rule, max_bytes), .min = 1, .max = 1 << 30},
    {"start_cycles", CYCLES, AT(lc_string_rule, start_cycles), .min = 1},
    {"bytes_per_cycle", read_number, AT(lc_string_rule, bytes_per_cycle), .min = 0.01,
     .max = MAX_ENTRIES}};

static const struct field model_fields[] = {
    {.key = "format"},
    {.key = "base"},
    {.key = "name"},
    {.key = "same_core"},
    {"title", read_text, AT(lc_cpu, title)},
    {"checked", read_text, AT(lc_cpu, checked)},
    {"evidence", read_evidence, AT(lc_cpu, evidence)},
    {"error_percent", read_number, AT(lc_cpu, error_percent), .min = 0.1, .max = 100},
    {"extensions", read_words, AT(lc_cpu, extensions)},
    {"vector_bits", BITS, AT(lc_cpu, vector_bits)},
    {"datapath_bits", BITS, AT(lc_cpu, machine.datapath_bits)},
    {"peak_flop", read_number, AT(lc_cpu, peak_flop), .max = MAX_ENTRIES},
    {"threads_per_core", WIDTH, AT(lc_cpu, threads_per_core)},
    {"branch_miss_penalty", CYCLES, AT(lc_cpu, branch_miss_penalty)},
    {"l2", SECTION(level_fields), AT(lc_cpu, hierarchy.levels[LC_LEVEL_L2])},
    {"l1", SECTION(l1_fields)},
    {"l3", SECTION(level_fields), AT(lc_cpu, hierarchy.levels[LC_LEVEL_L3])},
    {"main_memory", SECTION(level_fields), AT(lc_cpu, hierarchy.levels[LC_LEVEL_MEMORY])},
    {"page_bytes", read_power_of_two, AT(lc_cpu, hierarchy.page_bytes), .min = 4096,
     .max = 1 << 30},
    {"gather_misses_per_page", read_number, AT(lc_cpu, hierarchy.gather_misses_per_page),
     .max = 64},
    {"tlb", read_tlb, AT(lc_cpu, hierarchy.tlb), FIELDS(tlb_fields)},
    {"ports", read_port_names, AT(lc_cpu, port_names)},
    {.key = "groups", .read = check_groups},
    {.key = "wide_ports", .read = read_wide_ports},
    {"llvm", SECTION(llvm_fields), AT(lc_cpu, machine)},
    {"front_end", SECTION(front_end_fields), AT(lc_cpu, machine)},
    {"windows", SECTION(window_fields), AT(lc_cpu, machine)},
    {"schedulers", read_schedulers, FIELDS(scheduler_fields)},
    {"contention", SECTION(contention_fields), AT(lc_cpu, machine.contention)},
    {"memory", SECTION(memory_fields), AT(lc_cpu, machine)},
    {"strings", read_string_rules, FIELDS(string_rule_fields)},
    {"instructions", read_rules, FIELDS(rule_fields)}};

struct lc_error *lc_figures_read(const struct lc_yaml *root, struct lc_cpu *cpu) {
  const struct field model = {FIELDS(model_fields)};
  cpu->evidence = lc_yaml_find(root, "checked") ? LC_EVIDENCE_TIMED : LC_EVIDENCE_UNSTATED;
  LC_TRY(read_section((struct value){root, &model, cpu, cpu, lc_yaml_find(root, "groups")}));
  return check_caches(root, cpu);
}
