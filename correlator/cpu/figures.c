// The format of a model file is the tables of fields in this file. A field has a key, a function
// that checks and converts its value, and the place where the result goes.
#include "cpu/figures.h"

#include "base/text.h"
#include "cpu/tables.h"

#include <math.h>
#include <string.h>

enum { MAX_CYCLES = 1000, MAX_WIDTH = 64, MAX_ENTRIES = 4096, MAX_BITS = 2048 };

struct context {
  struct lc_cpu *cpu;
  const struct lc_yaml *groups;
};

struct field;
typedef struct lc_error *field_reader(const struct context *context, const struct field *field,
                                      const struct lc_yaml *node, void *to);

struct field {
  const char *key;
  field_reader *read; // NULL if it is read elsewhere
  size_t offset;
  double least, most;         // of a number
  const struct field *fields; // of a section
};

static struct lc_error *expect(const struct lc_yaml *node, enum lc_yaml_kind kind) {
  static const char *const names[] = {[LC_YAML_LIST] = "a list",
                                      [LC_YAML_MAP] = "keys with values"};
  return node->kind == kind ? NULL : lc_yaml_error(node, "expected %s", names[kind]);
}

// Values

static struct lc_error *parse_number(const struct lc_yaml *node, double least, double most,
                                     double *number) {
  char *end;
  *number = strtod(node->text, &end);
  if (end == node->text || *end || !(*number >= least && *number <= most))
    return lc_yaml_error(node, "expected a number from %.15g to %.15g, not '%s'", least, most,
                         node->text);
  return NULL;
}

static struct lc_error *read_number(const struct context *context, const struct field *field,
                                    const struct lc_yaml *node, void *to) {
  (void)context;
  return parse_number(node, field->least, field->most, to);
}

static struct lc_error *read_count(const struct context *context, const struct field *field,
                                   const struct lc_yaml *node, void *to) {
  double number;
  LC_TRY(read_number(context, field, node, &number));
  if (number != floor(number))
    return lc_yaml_error(node, "expected a whole number, not '%s'", node->text);
  *(unsigned *)to = (unsigned)number;
  return NULL;
}

static struct lc_error *read_power_of_two(const struct context *context, const struct field *field,
                                          const struct lc_yaml *node, void *to) {
  LC_TRY(read_count(context, field, node, to));
  if (__builtin_popcount(*(unsigned *)to) != 1)
    return lc_yaml_error(node, "expected a power of two, not '%s'", node->text);
  return NULL;
}

static struct lc_error *read_counts(const struct context *context, const struct field *field,
                                    const struct lc_yaml *node, void *to) {
  size_t count = node->kind == LC_YAML_LIST ? node->count : 1;
  for (size_t at = 0; at < count; at++) {
    unsigned value = 0;
    LC_TRY(
        read_count(context, field, node->kind == LC_YAML_LIST ? &node->items[at] : node, &value));
    LC_PUSH(&context->cpu->arena, (struct lc_indices *)to, value);
  }
  return NULL;
}

static struct lc_error *read_flag(const struct context *context, const struct field *field,
                                  const struct lc_yaml *node, void *to) {
  (void)context, (void)field;
  *(bool *)to = strcasecmp(node->text, "true") == 0;
  if (!*(bool *)to && strcasecmp(node->text, "false") != 0)
    return lc_yaml_error(node, "expected true or false, not '%s'", node->text);
  return NULL;
}

static struct lc_error *read_text(const struct context *context, const struct field *field,
                                  const struct lc_yaml *node, void *to) {
  (void)context, (void)field;
  *(const char **)to = node->text;
  return *node->text ? NULL : lc_yaml_error(node, "expected text");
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

static struct lc_error *read_words(const struct context *context, const struct field *field,
                                   const struct lc_yaml *node, void *to) {
  (void)field;
  *(struct lc_strings *)to = (struct lc_strings){0};
  return add_words(&context->cpu->arena, node, to);
}

static struct lc_error *unknown_key(const struct field *fields, const struct lc_yaml *node) {
  LC_SCRATCH(scratch);
  struct lc_strings keys = {0};
  for (const struct field *field = fields; field->key; field++)
    LC_PUSH(&scratch, &keys, field->key);
  return lc_yaml_error(node, "unknown key; the closest here is %s",
                       lc_strings_closest(&keys, node->key));
}

// In the order of the fields, so that one may depend on those before it.
static struct lc_error *read_section(const struct context *context, const struct field *section,
                                     const struct lc_yaml *node, void *to) {
  LC_TRY(expect(node, LC_YAML_MAP));
  LC_EACH (child, *node) {
    const struct field *field = section->fields;
    while (field->key && !lc_text_equal(field->key, child->key))
      field++;
    if (!field->key)
      return unknown_key(section->fields, child);
  }
  for (const struct field *field = section->fields; field->key; field++) {
    const struct lc_yaml *child = lc_yaml_find(node, field->key);
    if (child && field->read)
      LC_TRY(field->read(context, field, child, (char *)to + field->offset));
  }
  return NULL;
}

// Ports

static struct lc_error *read_port_names(const struct context *context, const struct field *field,
                                        const struct lc_yaml *node, void *to) {
  LC_TRY(read_words(context, field, node, to));
  if (context->cpu->port_names.count > LC_MAX_PORTS)
    return lc_yaml_error(node, "a model has at most %d ports", LC_MAX_PORTS);
  return NULL;
}

static struct lc_error *add_port(const struct lc_strings *names, const struct lc_yaml *node,
                                 const char *name, lc_ports *ports) {
  LC_EACH (known, *names)
    if (lc_text_equal(*known, name)) {
      *ports |= (lc_ports)1 << (known - names->items);
      return NULL;
    }
  return lc_yaml_error(node, "'%s' is not listed under `ports` or `groups`", name);
}

// `node` names ports, and groups of them too if `groups` is given.
static struct lc_error *add_ports(const struct context *context, const struct lc_yaml *groups,
                                  const struct lc_yaml *node, lc_ports *ports) {
  struct lc_strings words = {0};
  LC_TRY(add_words(&context->cpu->arena, node, &words));
  LC_EACH (word, words) {
    const struct lc_yaml *group = lc_yaml_find(groups, *word);
    LC_TRY(group ? add_ports(context, NULL, group, ports)
                 : add_port(&context->cpu->port_names, node, *word, ports));
  }
  return NULL;
}

static struct lc_error *read_ports(const struct context *context, const struct field *field,
                                   const struct lc_yaml *node, void *to) {
  (void)field;
  return add_ports(context, context->groups, node, to);
}

static struct lc_error *check_groups(const struct context *context, const struct field *field,
                                     const struct lc_yaml *node, void *to) {
  (void)field, (void)to;
  LC_TRY(expect(node, LC_YAML_MAP));
  LC_EACH (group, *node)
    LC_TRY(add_ports(context, NULL, group, &(lc_ports){0}));
  return NULL;
}

static struct lc_error *read_uses(const struct context *context, const struct field *field,
                                  const struct lc_yaml *node, void *to) {
  LC_TRY(expect(node, LC_YAML_MAP));
  if (node->count > LC_MAX_USES)
    return lc_yaml_error(node, "at most %d entries are allowed", LC_MAX_USES);
  LC_EACH (use, *node) {
    struct lc_yaml names = {
        .file = use->file, .line = use->line, .key = node->key, .text = use->key};
    lc_ports ports = 0;
    double cycles;
    LC_TRY(read_ports(context, field, &names, &ports));
    LC_TRY(parse_number(use, 0, MAX_CYCLES, &cycles));
    lc_uses_add(to, ports, cycles);
  }
  return NULL;
}

// A name that this LLVM does not have is no error: its releases differ in their resources.
static struct lc_error *read_resources(const struct context *context, const struct field *field,
                                       const struct lc_yaml *node, void *to) {
  (void)to;
  LC_TRY(expect(node, LC_YAML_MAP));
  LC_EACH (entry, *node) {
    lc_ports ports = 0;
    LC_TRY(read_ports(context, field, entry, &ports));
    LC_EACH (resource, context->cpu->tables->resources)
      if (lc_text_equal(resource->name, entry->key)) {
        resource->ports = ports;
        resource->is_mapped = true;
      }
  }
  return NULL;
}

// Schedulers and rules

static struct lc_error *read_schedulers(const struct context *context, const struct field *field,
                                        const struct lc_yaml *node, void *to) {
  struct lc_machine *machine = to;
  LC_TRY(expect(node, LC_YAML_LIST));
  if (node->count > LC_MAX_SCHEDULERS)
    return lc_yaml_error(node, "at most %d are allowed", LC_MAX_SCHEDULERS);
  LC_EACH (entry, *node) {
    struct lc_scheduler scheduler = {0};
    LC_TRY(read_section(context, field, entry, &scheduler));
    if (!scheduler.name || !scheduler.ports || !scheduler.size)
      return lc_yaml_error(entry, "each needs a name, ports and a size");
    LC_PUSH(&context->cpu->arena, &machine->schedulers, scheduler);
  }
  return NULL;
}

static struct lc_error *read_rules(const struct context *context, const struct field *field,
                                   const struct lc_yaml *node, void *to) {
  struct lc_machine *machine = to;
  LC_TRY(expect(node, LC_YAML_LIST));
  LC_EACH (entry, *node) {
    struct lc_rule rule = {.latency = NAN,
                           .throughput = NAN,
                           .micro_ops = NAN,
                           .bypass = NAN,
                           .accumulator_lead = NAN,
                           .flags_delay = NAN};
    LC_TRY(read_section(context, field, entry, &rule));
    if (!rule.mnemonics.count && !rule.opcodes.count)
      return lc_yaml_error(entry, "each needs `mnemonics` or `opcodes`");
    rule.has_uses = lc_yaml_find(entry, "uses");
    LC_PUSH(&context->cpu->arena, &machine->rules, rule);
  }
  return NULL;
}

// The format

#define AT(type, member) .offset = offsetof(struct type, member)
#define CYCLES read_number, .most = MAX_CYCLES
#define WIDTH read_count, .least = 1, .most = MAX_WIDTH
#define ENTRIES read_count, .least = 1, .most = MAX_ENTRIES
#define BITS read_power_of_two, .least = 128, .most = MAX_BITS
#define SECTION(table) read_section, .fields = (table)

static const struct field cache_fields[] = {
    {"bytes", read_count, AT(lc_cache, bytes), .least = 1024, .most = 1 << 24},
    {"ways", WIDTH, AT(lc_cache, ways)},
    {"line_bytes", read_power_of_two, AT(lc_cache, line_bytes), .least = 16, .most = 1024},
    {"miss_latency", CYCLES, AT(lc_cache, miss_latency)},
    {"fill_cycles", CYCLES, AT(lc_cache, fill_cycles)},
    {0}};

static const struct field front_end_fields[] = {
    {"dispatch_width", WIDTH, AT(lc_machine, dispatch_width)},
    {"vector_dispatch_width", WIDTH, AT(lc_machine, vector_dispatch_width)},
    {"retire_width", WIDTH, AT(lc_machine, retire_width)},
    {"taken_branch_cycles", CYCLES, AT(lc_machine, taken_branch_cycles)},
    {"call_cycles", CYCLES, AT(lc_machine, call_cycles)},
    {"fetch_width", read_count, AT(lc_machine, fetch_width), .most = MAX_WIDTH},
    {"fetch_bytes", read_count, AT(lc_machine, fetch_bytes), .most = MAX_ENTRIES},
    {"fetch_span", read_count, AT(lc_machine, fetch_span), .most = MAX_WIDTH},
    {"full_block_cycles", CYCLES, AT(lc_machine, full_block_cycles)},
    {"fuses_with_branch", read_words, AT(lc_machine, fuses_with_branch)},
    {"fuses_memory", read_flag, AT(lc_machine, fuses_memory)},
    {"splits_indexed", read_flag, AT(lc_machine, splits_indexed)},
    {"eliminates_general_moves", read_flag, AT(lc_machine, eliminates_general_moves)},
    {"eliminates_vector_moves", read_flag, AT(lc_machine, eliminates_vector_moves)},
    {"eliminates_zeroing", read_flag, AT(lc_machine, eliminates_zeroing)},
    {0}};

static const struct field window_fields[] = {
    {"reorder_buffer", ENTRIES, AT(lc_machine, windows[LC_WINDOW_REORDER_BUFFER])},
    {"general_registers", ENTRIES, AT(lc_machine, windows[LC_WINDOW_GENERAL_REGISTERS])},
    {"vector_registers", ENTRIES, AT(lc_machine, windows[LC_WINDOW_VECTOR_REGISTERS])},
    {"flags", ENTRIES, AT(lc_machine, windows[LC_WINDOW_FLAGS])},
    {"loads", ENTRIES, AT(lc_machine, windows[LC_WINDOW_LOADS])},
    {"stores", ENTRIES, AT(lc_machine, windows[LC_WINDOW_STORES])},
    {"register_linger", read_count, AT(lc_machine, register_linger), .most = MAX_CYCLES},
    {0}};

static const struct field scheduler_fields[] = {
    {"name", read_text, AT(lc_scheduler, name)},
    {"ports", read_ports, AT(lc_scheduler, ports)},
    {"size", ENTRIES, AT(lc_scheduler, size)},
    {"queue", read_count, AT(lc_scheduler, queue), .most = MAX_ENTRIES},
    {"linger", read_count, AT(lc_scheduler, linger), .most = MAX_CYCLES},
    {0}};

static const struct field load_fields[] = {
    {"latency", CYCLES, AT(lc_access_figures, latency)},
    {"throughput", CYCLES, AT(lc_access_figures, throughput), .least = 0.01},
    {"uses", read_uses, AT(lc_access_figures, uses)},
    {0}};

static const struct field store_fields[] = {
    {"throughput", CYCLES, AT(lc_access_figures, throughput), .least = 0.01},
    {"uses", read_uses, AT(lc_access_figures, uses)},
    {0}};

static const struct field forwarding_fields[] = {{"renamed", CYCLES, AT(lc_forwarding, renamed)},
                                                 {"general", CYCLES, AT(lc_forwarding, general)},
                                                 {"vector", CYCLES, AT(lc_forwarding, vector)},
                                                 {"failed", CYCLES, AT(lc_forwarding, failed)},
                                                 {0}};

static const struct field memory_fields[] = {
    {"general_load", SECTION(load_fields), AT(lc_machine, loads[LC_ACCESS_GENERAL])},
    {"vector_load", SECTION(load_fields), AT(lc_machine, loads[LC_ACCESS_VECTOR])},
    {"wide_load", SECTION(load_fields), AT(lc_machine, loads[LC_ACCESS_WIDE])},
    {"general_store", SECTION(store_fields), AT(lc_machine, stores[LC_ACCESS_GENERAL])},
    {"vector_store", SECTION(store_fields), AT(lc_machine, stores[LC_ACCESS_VECTOR])},
    {"wide_store", SECTION(store_fields), AT(lc_machine, stores[LC_ACCESS_WIDE])},
    {"bank_conflicts", read_uses, AT(lc_machine, bank_conflicts)},
    {"scaled_index_latency", CYCLES, AT(lc_machine, scaled_index_latency)},
    {"store_split_bytes", read_power_of_two, AT(lc_machine, store_split_bytes), .least = 16,
     .most = 1024},
    {"store_commit", read_ports, AT(lc_machine, store_commit)},
    {"forwarding", SECTION(forwarding_fields), AT(lc_machine, forwarding)},
    {0}};

static const struct field llvm_fields[] = {
    {"datapath_bits", BITS, AT(lc_machine, llvm_datapath_bits)},
    {.key = "resources", .read = read_resources},
    {0}};

static const struct field rule_fields[] = {
    {"mnemonics", read_words, AT(lc_rule, mnemonics)},
    {"opcodes", read_words, AT(lc_rule, opcodes)},
    {"bits", read_counts, AT(lc_rule, bits), .most = MAX_BITS},
    {"element_bits", read_counts, AT(lc_rule, element_bits), .most = MAX_BITS},
    {"lanes", read_counts, AT(lc_rule, lanes), .most = MAX_BITS},
    {"address_terms", read_counts, AT(lc_rule, address_terms), .most = 3},
    {"latency", CYCLES, AT(lc_rule, latency)},
    {"throughput", CYCLES, AT(lc_rule, throughput), .least = 0.01},
    {"bypass", CYCLES, AT(lc_rule, bypass)},
    {"accumulator_lead", CYCLES, AT(lc_rule, accumulator_lead)},
    {"flags_delay", CYCLES, AT(lc_rule, flags_delay)},
    {"micro_ops", CYCLES, AT(lc_rule, micro_ops), .least = 1},
    {"uses", read_uses, AT(lc_rule, uses)},
    {"false_dependency", read_flag, AT(lc_rule, has_false_dependency)},
    {0}};

static const struct field model_fields[] = {
    {.key = "format"},
    {.key = "base"},
    {.key = "name"},
    {.key = "same_core"},
    {"title", read_text, AT(lc_cpu, title)},
    {"checked", read_text, AT(lc_cpu, checked)},
    {"vector_bits", BITS, AT(lc_cpu, vector_bits)},
    {"datapath_bits", BITS, AT(lc_cpu, machine.datapath_bits)},
    {"peak_flop", read_number, AT(lc_cpu, peak_flop), .most = MAX_ENTRIES},
    {"branch_miss_penalty", CYCLES, AT(lc_cpu, branch_miss_penalty)},
    {"l1", SECTION(cache_fields), AT(lc_cpu, l1)},
    {"ports", read_port_names, AT(lc_cpu, port_names)},
    {.key = "groups", .read = check_groups},
    {"llvm", SECTION(llvm_fields), AT(lc_cpu, machine)},
    {"front_end", SECTION(front_end_fields), AT(lc_cpu, machine)},
    {"windows", SECTION(window_fields), AT(lc_cpu, machine)},
    {"schedulers", read_schedulers, AT(lc_cpu, machine), .fields = scheduler_fields},
    {"memory", SECTION(memory_fields), AT(lc_cpu, machine)},
    {"instructions", read_rules, AT(lc_cpu, machine), .fields = rule_fields},
    {0}};

struct lc_error *lc_figures_read(const struct lc_yaml *root, struct lc_cpu *cpu) {
  struct context context = {cpu, lc_yaml_find(root, "groups")};
  LC_TRY(read_section(&context, &(struct field){.fields = model_fields}, root, cpu));
  const struct lc_yaml *l1 = lc_yaml_find(root, "l1");
  if (l1 &&
      (!cpu->l1.ways || !cpu->l1.line_bytes || cpu->l1.bytes < cpu->l1.ways * cpu->l1.line_bytes))
    return lc_yaml_error(l1, "needs ways, line_bytes, and bytes for at least one line in each way");
  return NULL;
}
