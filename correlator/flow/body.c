// Describes each access of a loop by a base, a constant offset from it, and a stream. Take
// `a[i] = a[i + 1] + b[index[i]]`, with 4-byte elements:
//
//   access         base             offset   evolution     stream
//   a[i + 1]       a + 4i           4        4 bytes       1
//   index[i]       index + 4i       0        4 bytes       2
//   b[index[i]]    b + 4 * loaded   0        indirect      3
//   a[i]           a + 4i           0        4 bytes       1
#include "flow/body.h"

#include "flow/length.h"

// Global arrays differ in their constant addresses alone. Accesses this far apart are two arrays.
enum { STREAM_REACH_BYTES = 4096 };

// Searches for an equal base or stream look this far back, which keeps huge bodies linear.
enum { MAX_CANDIDATES = 512 };

static struct lc_value *without_constant(struct lc_values *values, struct lc_value *value) {
  return lc_value_add(values, value, -1,
                      lc_value_constant(values, lc_value_as_sum(value).constant));
}

// Numbers the variable part of an address.
static struct lc_address describe_address(struct lc_dataflow *flow, uint32_t insn,
                                          struct lc_value_set *bases, struct lc_arena *arena) {
  struct lc_value *base = without_constant(&flow->values, flow->addresses[insn]);
  size_t at = bases->count > MAX_CANDIDATES ? bases->count - MAX_CANDIDATES : 0;
  while (at < bases->count && bases->items[at] != base)
    at++;
  if (at == bases->count)
    LC_PUSH(arena, bases, base);
  return (struct lc_address){.base = (uint32_t)at + 1,
                             .offset = lc_value_as_sum(flow->addresses[insn]).constant,
                             .stream = (uint32_t)at + 1,
                             .on_stack = flow->frame.slot_of[insn] != LC_NO_INDEX};
}

struct lc_trace lc_trace_of(const struct lc_code *code, struct lc_dataflow *flow,
                            struct lc_indices insns, struct lc_arena *arena) {
  struct lc_trace trace = {0};
  struct lc_value_set bases = {0};
  LC_EACH (at, insns) {
    struct lc_trace_insn traced = {.insn = &code->insns.items[*at]};
    traced.callee = lc_code_callee(code, traced.insn);
    if (flow && flow->addresses[*at])
      traced.address = describe_address(flow, *at, &bases, arena);
    if (flow && (traced.callee || traced.insn->repeat_count))
      traced.length = lc_length_of(flow, &traced);
    LC_PUSH(arena, &trace, traced);
  }
  lc_trace_link(&trace, false);
  return trace;
}

void lc_trace_link(struct lc_trace *trace, bool repeats) {
  for (size_t at = 0; at < trace->count; at++) {
    const struct lc_insn *insn = trace->items[at].insn;
    const struct lc_insn *next = trace->items[(at + 1) % trace->count].insn;
    bool has_next = repeats || at + 1 < trace->count;
    trace->items[at].jumps = insn->brief.control != LC_CONTROL_NEXT &&
                             (insn->brief.control != LC_CONTROL_BRANCH ||
                              (has_next && next->address != insn->address + insn->brief.length));
  }
}

// With a constant stride, accesses to one array have one base. Otherwise they share just the
// array's pointer, which is a term that is neither scaled nor loaded by the loop.
static struct lc_value *stream_key(struct lc_dataflow *flow, uint32_t loop,
                                   struct lc_value *address, enum lc_evolution evolution) {
  if (evolution == LC_EVOLUTION_CONSTANT)
    return without_constant(&flow->values, address);
  struct lc_sum sum = lc_value_as_sum(
      evolution == LC_EVOLUTION_VARIABLE ? lc_loop_first_value(flow, loop, address) : address);
  LC_EACH (term, sum)
    if (term->scale == 1 && lc_change_is_none(lc_loop_change(flow, loop, term->value)))
      return term->value;
  if (lc_magnitude(sum.constant) >= STREAM_REACH_BYTES) // a global array
    return lc_value_constant(&flow->values, 0);
  return without_constant(&flow->values, address);
}

static uint32_t find_stream(struct lc_body *body, struct lc_stream stream, int64_t advance,
                            struct lc_arena *arena) {
  size_t count = body->streams.count;
  for (size_t at = count > MAX_CANDIDATES ? count - MAX_CANDIDATES : 0; at < count; at++) {
    const struct lc_stream *known = &body->streams.items[at];
    uint64_t distance = lc_magnitude((int64_t)((uint64_t)known->offset - (uint64_t)stream.offset));
    if (known->key == stream.key && known->change.evolution == stream.change.evolution &&
        distance < STREAM_REACH_BYTES + lc_magnitude(advance))
      return (uint32_t)at + 1;
  }
  LC_PUSH(arena, &body->streams, stream);
  return (uint32_t)body->streams.count;
}

static void follow_address(struct lc_body *body, struct lc_dataflow *flow,
                           struct lc_trace_insn *traced, struct lc_arena *arena) {
  struct lc_value *address = flow->addresses[lc_code_index(flow->code, traced->insn)];
  struct lc_change change = lc_loop_change(flow, body->loop, address);
  struct lc_stream stream = {.change = change,
                             .start = lc_loop_first_value(flow, body->loop, address),
                             .key = stream_key(flow, body->loop, address, change.evolution),
                             .offset = traced->address.offset,
                             .on_stack = traced->address.on_stack};
  traced->address.evolution = change.evolution;
  traced->address.advance = lc_change_constant(change);
  traced->address.stream = find_stream(body, stream, traced->address.advance, arena);
}

// Whether an instruction steps a carried value that the counter's test reads.
static bool steps_counter(const struct lc_body *body, struct lc_dataflow *flow,
                          const struct lc_insn *insn) {
  struct lc_value *result = flow->results[lc_code_index(flow->code, insn)];
  if (!result || !body->counter.gap)
    return false;
  uint32_t header = flow->code->cfg->loops.items[body->loop].header;
  struct lc_sum gap = lc_value_as_sum(body->counter.gap);
  LC_EACH (term, gap)
    if (term->value->kind == LC_VALUE_CARRIED && term->value->block == header &&
        LC_LAST(term->value->terms).value == result)
      return true;
  return false;
}

static void mark_control(struct lc_body *body, struct lc_dataflow *flow) {
  const struct lc_code *code = flow->code;
  uint32_t testing = LC_NO_INDEX; // the block whose exit still lacks its compare
  for (size_t at = body->trace.count; at-- > 0;) {
    struct lc_trace_insn *traced = &body->trace.items[at];
    uint32_t block = lc_code_block(code, traced->insn);
    if (traced->insn == lc_code_branch(code, block) &&
        lc_cfg_exits_at(code->cfg, body->loop, block)) {
      traced->controls_loop = true;
      testing = traced->insn->effect_count ? LC_NO_INDEX : block;
      body->exits++;
    } else if (block == testing && lc_regs_have(traced->insn->writes, LC_REG_FLAGS)) {
      traced->controls_loop = true;
      testing = LC_NO_INDEX;
    } else {
      traced->controls_loop = steps_counter(body, flow, traced->insn);
    }
  }
}

struct lc_body lc_body_of(struct lc_dataflow *flow, uint32_t loop, struct lc_arena *arena) {
  const struct lc_cfg *cfg = flow->code->cfg;
  struct lc_indices insns = {0};
  LC_EACH (block, cfg->loops.items[loop].blocks)
    if (cfg->blocks.items[*block].loop == loop)
      LC_EACH_INSN (at, flow->code, *block)
        LC_PUSH(arena, &insns, at);

  struct lc_body body = {.loop = loop,
                         .counter = lc_loop_counter(flow, loop),
                         .trace = lc_trace_of(flow->code, flow, insns, arena)};
  lc_trace_link(&body.trace, true);
  LC_EACH (traced, body.trace)
    if (traced->address.base)
      follow_address(&body, flow, traced, arena);
  mark_control(&body, flow);
  return body;
}
