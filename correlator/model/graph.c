// An instruction becomes up to four operations: load, computation, store, and the advance of its
// base register. A register's reader waits for its last writer. If there is none before it in the
// trace, that is the trace's last writer, one iteration earlier.
//
// `addsd (%rdi), %xmm0` becomes a load that waits for rdi, and a computation with two edges: one
// from that load, and one from itself at a distance of 1, through xmm0.
#include "model/graph.h"

#include "base/assert.h"
#include "base/text.h"
#include "model/guess.h"

#include <math.h>

struct builder {
  struct lc_graph *graph;
  const struct lc_insn_cost **costs; // for each instruction
  uint32_t writers[LC_REG_COUNT];    // operations
  double bypasses[LC_REG_COUNT];     // of what computed each value, through any eliminated moves
};

// Operations

static uint32_t add_op(struct lc_graph *graph, uint32_t index, enum lc_op_kind kind,
                       const struct lc_uses *uses, double latency) {
  LC_ASSERT(graph->ops.count < graph->ops.capacity);
  struct lc_graph_op *op = &graph->ops.items[graph->ops.count];
  op->insn = index;
  op->kind = kind;
  op->uses = *uses;
  op->latency = latency;
  graph->bundles[index].op_count++;
  return graph->ops.count++;
}

static bool computes(const struct lc_insn *insn, const struct lc_insn_cost *cost) {
  if (cost->compute.count || insn->access.loads == insn->access.stores)
    return true;
  // A load that also reads a register merges the two.
  return insn->access.loads && lc_regs_next(insn->reads, LC_REG_NONE);
}

static uint8_t windows_of(const struct lc_insn *insn, const struct lc_insn_cost *cost) {
  uint8_t windows = insn->access.loads << LC_WINDOW_LOADS | insn->access.stores << LC_WINDOW_STORES;
  if (!cost->compute.count && !insn->access.loads)
    return windows;
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->writes, reg));)
    windows |= lc_reg_is_general(reg) << LC_WINDOW_GENERAL_REGISTERS |
               lc_reg_is_vector(reg) << LC_WINDOW_VECTOR_REGISTERS |
               (reg == LC_REG_FLAGS) << LC_WINDOW_FLAGS;
  return windows;
}

static void add_microcode(struct lc_graph *graph, uint32_t index) {
  const struct lc_trace_insn *traced = &graph->trace->items[index];
  double cycles = lc_repeat_cycles(graph->cpu, traced);
  graph->bundles[index].microcode_cycles =
      isnan(cycles) ? lc_guess_string_cycles(graph->cpu, traced->length.min) : cycles;
  graph->timings[index].is_unknown =
      isnan(cycles) || !traced->length.max || traced->length.min < traced->length.max;
}

static void add_bundle(struct lc_graph *graph, uint32_t index, const struct lc_insn_cost *cost) {
  const struct lc_insn *insn = graph->trace->items[index].insn;
  struct lc_bundle *bundle = &graph->bundles[index];
  *bundle = (struct lc_bundle){.first_op = graph->ops.count, .load = LC_NO_OP, .store = LC_NO_OP};
  bundle->slots = (unsigned)lround(cost->slots);
  bundle->parts = 1 + cost->extra_parts;
  if (insn->is_simd && !insn->access.is_gather)
    bundle->vector_slots = LC_MAX(bundle->slots, bundle->parts);
  bundle->windows = windows_of(insn, cost);
  graph->timings[index].is_unknown =
      lc_insn_is_call(insn) ? !lc_trace_enters_callee(graph->trace, index) : cost->is_unknown;
  if (insn->repeat_count && !insn->is_virtual)
    add_microcode(graph, index);
  bool divides = insn->operation == LC_OP_DIV || insn->operation == LC_OP_SQRT;
  if (insn->access.loads || insn->access.prefetches)
    bundle->load = add_op(graph, index, LC_OP_KIND_LOAD, &cost->load, cost->load_latency);
  if (computes(insn, cost)) {
    add_op(graph, index, divides ? LC_OP_KIND_DIVIDE : LC_OP_KIND_COMPUTE, &cost->compute,
           cost->latency);
    LC_LAST(graph->ops).bypass = cost->bypass;
  }
  if (insn->access.stores)
    bundle->store = add_op(graph, index, LC_OP_KIND_STORE, &cost->store, 0);
  // x86 advances only the stack pointer, which its front end tracks for free.
  if (insn->writes_back)
    add_op(graph, index, LC_OP_KIND_ADVANCE, &(struct lc_uses){0},
           graph->cpu->arch != LC_ARCH_X86_64);
}

static lc_ports changed_ports(const struct lc_machine *machine, lc_ports ports) {
  LC_EACH (change, machine->wide_ports)
    if (change->from == ports)
      return change->to;
  return ports;
}

// While 512-bit work waits in Intel's scheduler, port 1 lends its vector units to port 0. Narrower
// work in the same loop cannot use them either.
static void use_wide_ports(struct lc_graph *graph) {
  bool has_wide = false;
  LC_EACH (traced, *graph->trace)
    has_wide |= traced->insn->register_bits >= 512;
  LC_EACH (op, graph->ops)
    if (has_wide && graph->trace->items[op->insn].insn->is_simd)
      LC_EACH (use, op->uses)
        use->ports = changed_ports(&graph->cpu->machine, use->ports);
}

// Macro-fusion

static bool fuses(const struct lc_insn *first, const struct lc_insn_cost *cost,
                  const struct lc_insn *branch) {
  return cost->fuses_with_branch && !first->is_simd && !first->access.stores &&
         branch->brief.control == LC_CONTROL_BRANCH &&
         (lc_regs_have(branch->reads, LC_REG_FLAGS) || lc_regs_have(branch->reads, LC_REG_CARRY));
}

static void make_free(struct lc_graph *graph, uint32_t index) {
  struct lc_bundle *bundle = &graph->bundles[index];
  struct lc_graph_op *op = &graph->ops.items[bundle->first_op];
  op->uses.count = 0;
  op->latency = 0;
  bundle->slots = bundle->vector_slots = 0;
}

// The pair takes one slot, and runs where the branch does.
static void fuse(struct lc_graph *graph, uint32_t branch_index) {
  struct lc_graph_op *jump = &graph->ops.items[graph->bundles[branch_index].first_op];
  struct lc_graph_op *compare = jump - 1;
  compare->uses = jump->uses;
  make_free(graph, branch_index);
}

// The column mix that follows a round of AES on the same register is part of that round.
static bool fuses_aes(const struct lc_cpu *cpu, const struct lc_insn *round,
                      const struct lc_insn *mix) {
  if (cpu->arch != LC_ARCH_AARCH64 || !lc_text_starts_with(mix->mnemonic, "aes"))
    return false;
  lc_reg state = lc_regs_next(round->writes, LC_REG_NONE);
  return lc_text_equal(round->mnemonic, lc_text_equal(mix->mnemonic, "aesmc") ? "aese" : "aesd") &&
         lc_text_matches(mix->mnemonic, "aesmc aesimc") && lc_regs_have(mix->reads, state) &&
         lc_regs_have(mix->writes, state) && lc_cpu_has_extension(cpu, "fuse-aes");
}

// Dependencies

static void wait_for(struct builder *builder, uint32_t to, lc_reg reg,
                     enum lc_recurrence_kind kind) {
  uint32_t from = builder->writers[reg];
  if (reg == LC_REG_NONE || from == LC_NO_OP)
    return;
  struct lc_graph_op *op = &builder->graph->ops.items[to];
  const struct lc_graph_op *writer = &builder->graph->ops.items[from];
  struct lc_edge edge = {from, writer->insn >= op->insn, writer->latency, kind, reg};
  const struct lc_insn_cost *cost = builder->costs[op->insn];
  if (reg == cost->accumulator && builder->costs[writer->insn]->accumulator)
    edge.latency = fmax(1, edge.latency - cost->accumulator_lead);
  if (!cost->bypass && op->latency > 0)
    edge.latency += builder->bypasses[reg];
  if (reg == LC_REG_FLAGS || reg == LC_REG_CARRY)
    edge.latency += cost->flags_delay;
  LC_PUSH(builder->graph->arena, &op->edges, edge);
}

static void wait_for_inputs(struct builder *builder, uint32_t op, const struct lc_insn *insn,
                            const struct lc_insn_cost *cost) {
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->reads, reg));)
    wait_for(builder, op, reg,
             reg == insn->merges ? LC_RECURRENCE_FALSE_DEPENDENCY : LC_RECURRENCE_REGISTER);
  lc_reg result = lc_regs_next(insn->writes, LC_REG_NONE);
  if (cost->has_false_dependency && !lc_regs_have(insn->reads, result))
    wait_for(builder, op, result, LC_RECURRENCE_FALSE_DEPENDENCY);
}

// A gather loads no element before it knows which of them are wanted. Its figures for throughput
// already hold the wait for a mask that is made from nothing.
static void wait_for_mask(struct builder *builder, uint32_t op, const struct lc_insn *insn) {
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->reads, reg));) {
    uint32_t writer = builder->writers[reg];
    bool is_constant = writer < op && !builder->graph->ops.items[writer].edges.count;
    if (reg >= LC_REG_MASK && reg < LC_REG_FLAGS && !is_constant)
      wait_for(builder, op, reg, LC_RECURRENCE_REGISTER);
  }
}

static void connect(struct builder *builder, uint32_t at) {
  struct lc_graph *graph = builder->graph;
  struct lc_graph_op *op = &graph->ops.items[at];
  const struct lc_insn *insn = graph->trace->items[op->insn].insn;
  const struct lc_access *access = &insn->access;
  bool is_first = at == graph->bundles[op->insn].first_op;
  bool is_compute = op->kind == LC_OP_KIND_COMPUTE || op->kind == LC_OP_KIND_DIVIDE;
  if (!is_first && op->kind != LC_OP_KIND_ADVANCE)
    LC_PUSH(graph->arena, &op->edges, (struct lc_edge){.from = at - 1, .latency = op[-1].latency});
  if (!is_compute || insn->operation == LC_OP_ADDRESS) {
    wait_for(builder, at, access->base, LC_RECURRENCE_REGISTER);
    wait_for(builder, at, access->index, LC_RECURRENCE_REGISTER);
  }
  if (op->kind == LC_OP_KIND_LOAD && access->is_gather)
    wait_for_mask(builder, at, insn);
  if (is_compute || (op->kind == LC_OP_KIND_STORE && is_first))
    wait_for_inputs(builder, at, insn, builder->costs[op->insn]);
}

static void note_writes(struct builder *builder, uint32_t index) {
  const struct lc_graph *graph = builder->graph;
  const struct lc_insn *insn = graph->trace->items[index].insn;
  const struct lc_bundle *bundle = &graph->bundles[index];
  uint32_t last = bundle->first_op + bundle->op_count - 1, result = last;
  while (result > bundle->first_op && graph->ops.items[result].kind >= LC_OP_KIND_STORE)
    result--;
  const struct lc_insn_cost *cost = builder->costs[index];
  double bypass = cost->bypass;
  if (insn->is_register_move && !cost->latency)
    bypass = builder->bypasses[lc_regs_next(insn->reads, LC_REG_NONE)];
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->writes, reg));) {
    builder->writers[reg] = reg == insn->writes_back ? last : result;
    builder->bypasses[reg] = reg == insn->writes_back ? 0 : bypass;
  }
}

static void connect_registers(struct lc_graph *graph, const struct lc_insn_cost **costs) {
  struct builder builder = {.graph = graph, .costs = costs};
  for (unsigned reg = 0; reg < LC_REG_COUNT; reg++)
    builder.writers[reg] = LC_NO_OP;
  for (uint32_t index = 0; index < graph->trace->count; index++)
    note_writes(&builder, index);
  for (uint32_t index = 0; index < graph->trace->count; index++) {
    for (uint32_t op = 0; op < graph->bundles[index].op_count; op++)
      connect(&builder, graph->bundles[index].first_op + op);
    note_writes(&builder, index);
  }
}

struct lc_graph lc_graph_build(struct lc_model *model, const struct lc_trace *trace,
                               struct lc_trace_insn_timing *timings, struct lc_arena *arena) {
  struct lc_graph graph = {.cpu = model->cpu,
                           .trace = trace,
                           .timings = timings,
                           .bundles = LC_NEW(arena, struct lc_bundle, trace->count),
                           .arena = arena};
  LC_EACH (traced, *trace)
    graph.ops.capacity += 1 + (traced->insn->access.loads || traced->insn->access.prefetches) +
                          traced->insn->access.stores + (traced->insn->writes_back != LC_REG_NONE);
  graph.ops.items = LC_NEW(arena, struct lc_graph_op, graph.ops.capacity);
  const struct lc_insn_cost **cost = LC_NEW(arena, const struct lc_insn_cost *, trace->count);
  for (uint32_t at = 0; at < trace->count; at++) {
    cost[at] = lc_insn_cost_of(model, trace->items[at].insn);
    add_bundle(&graph, at, cost[at]);
    if (at && fuses(trace->items[at - 1].insn, cost[at - 1], trace->items[at].insn))
      fuse(&graph, at);
    if (at && fuses_aes(graph.cpu, trace->items[at - 1].insn, trace->items[at].insn))
      make_free(&graph, at);
  }
  if (model->cpu->machine.wide_ports.count)
    use_wide_ports(&graph);
  connect_registers(&graph, cost);
  return graph;
}

// It advances a register by a constant, or is part of the loop's control.
static bool is_counter(const struct lc_graph *graph, const struct lc_graph_op *op) {
  const struct lc_trace_insn *traced = &graph->trace->items[op->insn];
  const struct lc_effect *effect = &traced->insn->effects[0];
  return traced->controls_loop || op->kind == LC_OP_KIND_ADVANCE ||
         (traced->insn->effect_count && effect->b.kind == LC_OPERAND_IMMEDIATE &&
          (effect->kind == LC_EFFECT_ADD || effect->kind == LC_EFFECT_SUB));
}

void lc_graph_free_iterations(struct lc_graph *graph) {
  LC_EACH (op, graph->ops) {
    size_t kept = 0;
    LC_EACH (edge, op->edges)
      if (!edge->distance || (edge->reg && is_counter(graph, &graph->ops.items[edge->from])))
        op->edges.items[kept++] = *edge;
    op->edges.count = kept;
  }
}
