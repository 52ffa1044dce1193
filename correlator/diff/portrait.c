// Adds a workload's parts up to one side's figures, each part weighed by how often it runs.
#include "analysis/cost.h"
#include "base/text.h"
#include "cpu/demangle.h"
#include "diff/overflow.h"
#include "diff/removal.h"
#include "diff/study.h"

#include <math.h>
#include <string.h>

enum { LINE_BYTES = 64 };

// The cycles of a callee that the model does not see, beyond those of the call.
static const struct lc_cycle_span unseen_callee = {2, LC_MOST_CALLEE_CYCLES};

struct painter {
  struct lc_portrait *portrait;
  struct lc_reader *reader;
  const struct lc_nest *nest;
  enum lc_side side;
  double unit;
  struct lc_arena *arena;
};

static const unsigned true_chains = 1U << LC_CHAIN_REGISTER | 1U << LC_CHAIN_MEMORY;

static const struct lc_removal removals[LC_CAUSE_COUNT] = {
    [LC_CAUSE_UNROLLING] = {.marks = LC_MARK(STACK_ACCESSES) | LC_MARK(RELOADS), .stalls = true},
    [LC_CAUSE_DEPENDENCY_CHAIN] = {.chains = true_chains, .stalls = true},
    [LC_CAUSE_FALSE_DEPENDENCY] = {.chains = 1U << LC_CHAIN_FALSE_DEPENDENCY},
    [LC_CAUSE_STORE_FORWARDING] = {.marks = LC_MARK(BLOCKED_LOADS)},
    [LC_CAUSE_RELOAD] = {.marks = LC_MARK(RELOADS) | LC_RECOMPUTES},
    [LC_CAUSE_GATHER_SCATTER] = {.marks = LC_MARK(GATHERS)},
    [LC_CAUSE_SHUFFLE_OVERHEAD] = {.marks = LC_MARK(SHUFFLES)},
    [LC_CAUSE_DIVISION] = {.marks = LC_MARK(DIVISIONS)},
    [LC_CAUSE_SPILLS] = {.marks = LC_MARK(STACK_ACCESSES)},
    [LC_CAUSE_ALIGNMENT] = {.marks = LC_MARK(MISALIGNED_ACCESSES)},
};

static const struct lc_removal everything = {
    .marks = LC_MARK(STACK_ACCESSES) | LC_MARK(RELOADS) | LC_MARK(GATHERS) | LC_MARK(SHUFFLES) |
             LC_MARK(DIVISIONS) | LC_MARK(MISALIGNED_ACCESSES),
    .control = true,
    .stalls = true,
    .chains = ~0U};

static void add_name(struct painter *painter, struct lc_strings *names, const char *name) {
  if (!lc_strings_contain(names, name))
    LC_PUSH(painter->arena, names, lc_arena_strdup(painter->arena, name));
}

static bool is_in_nest(const struct painter *painter, const struct lc_reading *callee) {
  LC_EACH (member, painter->nest->members)
    if (lc_member_runs(*member, painter->side) &&
        lc_member_loop(*member, painter->side)->function_index == callee->function)
      return true;
  return false;
}

static void add_call(struct painter *painter, const struct lc_step *call, double runs) {
  LC_SCRATCH(scratch);
  struct lc_portrait *portrait = painter->portrait;
  const char *name = call->callee ? lc_demangle(call->callee, &scratch) : "a function pointer";
  add_name(painter, &portrait->callees, name);
  const struct lc_reading *callee = lc_reader_spliced(painter->reader, call);
  if (callee && callee->has_one_way && (!callee->cfg.loops.count || is_in_nest(painter, callee)))
    return;
  add_name(painter, &portrait->hidden_callees, name);
  portrait->hidden.least += callee ? 0 : runs * unseen_callee.least;
  portrait->hidden.most +=
      runs * (callee && callee->cfg.loops.count ? 2 * LC_MANY_TRIPS : unseen_callee.most);
}

static void add_counts(struct painter *painter, const struct lc_part *part, const uint32_t *marks) {
  static const enum lc_trait counted[] = {LC_TRAIT_ARITHMETIC,
                                          LC_TRAIT_BLOCKED_LOADS,
                                          LC_TRAIT_RELOADS,
                                          LC_TRAIT_GATHERS,
                                          LC_TRAIT_SHUFFLES,
                                          LC_TRAIT_STACK_ACCESSES,
                                          LC_TRAIT_STRIDED_ACCESSES,
                                          LC_TRAIT_BRANCHES,
                                          LC_TRAIT_MISALIGNED_ACCESSES,
                                          LC_TRAIT_CALLS,
                                          LC_TRAIT_DIVISIONS};
  double *traits = painter->portrait->traits.of, runs = part->runs / painter->unit;
  for (size_t at = 0; at < part->trace->count; at++) {
    const struct lc_step *step = &part->trace->items[at];
    for (const enum lc_trait *trait = counted; trait < counted + LC_COUNT_OF(counted); trait++)
      if (marks[at] >> *trait & 1)
        traits[*trait] += *trait == LC_TRAIT_DIVISIONS ? runs * step->insn->lanes : runs;
    painter->portrait->loads += runs * (step->insn->access.loads && !step->address.on_stack);
    if (lc_step_calls(step))
      add_call(painter, step, runs);
    else if (part->timing->steps[at].is_unknown)
      add_name(painter, &painter->portrait->unmodelled, step->insn->mnemonic);
  }
  // The model takes the x87 stack for one register, so a chain through it may be none.
  double chain = part->timing->chain_reg == LC_REG_X87
                     ? 0
                     : runs * part->timing->bounds[LC_BOTTLENECK_DEPENDENCY];
  traits[LC_TRAIT_CHAIN] += chain;
  traits[LC_TRAIT_FALSE_CHAIN] += part->timing->chain_kind == LC_CHAIN_FALSE_DEPENDENCY ? chain : 0;
  traits[LC_TRAIT_STALLS] += runs * part->timing->stall_cycles;
  traits[LC_TRAIT_MICRO_OPS] += runs * part->timing->micro_ops;
  painter->portrait->miss_cycles +=
      runs * lc_part_miss_cycles(part, &painter->reader->analyst.module->cpu->l1, painter->side);
  painter->portrait->misses += runs * lc_part_misses(part, marks);
}

// `scale` turns the part's cycles for one run into its share of the portrait's.
static void add_removals(struct painter *painter, const struct lc_part *part, const uint32_t *marks,
                         double scale) {
  struct lc_portrait *portrait = painter->portrait;
  struct lc_model *model = painter->reader->analyst.model;
  for (enum lc_cause_kind kind = 0; kind < LC_CAUSE_COUNT; kind++)
    portrait->without[kind] += scale * lc_part_cycles_without(part, marks, removals[kind], model);
  portrait->without_control +=
      scale * lc_part_cycles_without(part, marks, (struct lc_removal){.control = true}, model);
  portrait->without_all += scale * lc_part_cycles_without(part, marks, everything, model);
}

// The hottest part

static size_t code_lines(const struct lc_trace *trace) {
  size_t lines = 0;
  uint64_t last = UINT64_MAX;
  LC_EACH (step, *trace) {
    uint64_t first = step->insn->address / LINE_BYTES;
    uint64_t end = (step->insn->address + step->insn->outline.length - 1) / LINE_BYTES;
    lines += (first != last) + (end != first);
    last = end;
  }
  return lines;
}

// The vectors that do most of the work, whether the loop vectorizer made them or not.
static void describe_vectors(struct lc_portrait *portrait, const struct lc_part *part,
                             const uint32_t *marks) {
  double packed = 0, scalar = 0, lanes = 0, typed = 0;
  unsigned bits = 0;
  for (size_t at = 0; at < part->trace->count; at++) {
    const struct lc_insn *insn = part->trace->items[at].insn;
    if (part->trace->items[at].address.advance && insn->is_simd)
      portrait->access_bytes = portrait->access_bytes
                                   ? LC_MIN(portrait->access_bytes, insn->access.bytes)
                                   : insn->access.bytes;
    bool stores = insn->access.stores && !(marks[at] & (LC_MARK(STACK_ACCESSES) | LC_MARK(CALLS)));
    if (!stores && (!(marks[at] & LC_MARK(ARITHMETIC)) || !insn->is_simd || insn->is_typeless))
      continue;
    *(insn->lanes > 1 ? &packed : &scalar) += insn->lanes;
    bits = insn->lanes > 1 ? LC_MAX(bits, insn->register_bits) : bits;
    lanes += insn->lanes > 1 && !insn->is_typeless ? insn->lanes : 0;
    typed += insn->lanes > 1 && !insn->is_typeless;
  }
  bool is_packed = packed > scalar;
  portrait->vector_bits = is_packed || portrait->loop_width > 1 ? bits : 0;
  portrait->traits.of[LC_TRAIT_VECTOR_WIDTH] = portrait->loop_width > 1 || !is_packed
                                                   ? portrait->loop_width
                                               : typed > 0 ? round(lanes / typed)
                                                           : bits / 64.0;
}

static void describe_step(struct painter *painter, const struct lc_part *part,
                          const struct lc_step *step, uint32_t marks) {
  struct lc_portrait *portrait = painter->portrait;
  const struct lc_analyst *analyst = &painter->reader->analyst;
  const struct lc_insn *insn = step->insn;
  const char *text =
      lc_insn_text(analyst->decoder, insn,
                   lc_image_shown_address(analyst->module->image, insn->address), painter->arena);
  if (step->callee)
    text = lc_arena_printf(painter->arena, "%s <%s>", text, step->callee);
  LC_PUSH(painter->arena, &portrait->listing, {text, marks});
  if (marks & LC_MARK(BRANCHES) && !portrait->branch.line)
    portrait->branch = part->reading->code.locations[lc_code_index(&part->reading->code, insn)].at;
  if (marks & LC_MARK(STRIDED_ACCESSES))
    portrait->stride_bytes =
        LC_MAX(portrait->stride_bytes, lc_magnitude(step->address.advance) /
                                           LC_MAX(part->copy ? part->copy->shape.factor : 1, 1));
  portrait->has_float_arithmetic |=
      insn->is_float && insn->operation >= LC_OP_ADD_SUB && insn->operation <= LC_OP_SQRT;
  portrait->has_wide_unaligned_access |= lc_insn_moves_data(insn) && insn->access.bytes >= 16 &&
                                         step->address.advance && !insn->access.needs_alignment;
  portrait->has_fma |= insn->operation == LC_OP_FMA;
  portrait->has_prefetch |= insn->access.prefetches;
}

// The iterations of the lead in one run of the part.
static double lead_factor(const struct painter *painter, const struct lc_part *part) {
  const struct lc_member *lead = painter->nest->lead;
  double factor = part->factor;
  LC_EACH (member, painter->nest->members)
    if (!lc_member_runs(*member, painter->side) && lc_member_holds(part->member, *member) &&
        (*member == lead || lc_member_holds(*member, lead)))
      factor *= lc_member_trips(*member, painter->side);
  return factor;
}

static void describe_hottest(struct painter *painter, const struct lc_part *part) {
  struct lc_portrait *portrait = painter->portrait;
  struct lc_analyst analyst = painter->reader->analyst;
  const uint32_t *marks = lc_marks_of(part, analyst.results);
  for (size_t at = 0; at < part->trace->count; at++)
    describe_step(painter, part, &part->trace->items[at], marks[at]);
  struct lc_timed_loop alone = {.paths = {.items = &(struct lc_path){.trace = *part->trace}},
                                .timings = (struct lc_timing[]){*part->timing}};
  portrait->limit = lc_arena_strdup(painter->arena, lc_limit_of(&analyst, &alone, 0));
  portrait->stall_resource = lc_arena_strdup(painter->arena, part->timing->stall_resource);
  portrait->traits.of[LC_TRAIT_CODE_LINES] = (double)code_lines(part->trace);
  if (part->copy) {
    const struct lc_timed_loop *timed = &part->reading->timed[part->copy->body.loop];
    portrait->is_weighed = timed->is_weighed;
    portrait->counted_misses = timed->activity.forks.count && !isnan(timed->activity.misses);
  }
}

static void describe_advances(struct lc_portrait *portrait, const struct lc_part *part) {
  portrait->member = part->copy ? part->member : NULL;
  portrait->advances = (struct lc_cycle_span){NAN, NAN};
  LC_EACH (step, *part->trace)
    if (step->address.advance) {
      double bytes = (double)lc_magnitude(step->address.advance) / part->factor;
      portrait->advances = (struct lc_cycle_span){fmin(portrait->advances.least, bytes),
                                                  fmax(portrait->advances.most, bytes)};
    }
}

// The shape is that of the version that ran most, even where its tails took the iterations.
static void describe_shape(struct painter *painter, const struct lc_part *hottest) {
  struct lc_portrait *portrait = painter->portrait;
  struct lc_part part = *hottest;
  if (part.serves) {
    part.copy = part.serves;
    const struct lc_timed_loop *timed = &part.reading->timed[part.copy->body.loop];
    part.path = timed->typical;
    part.trace = &timed->paths.items[part.path].trace;
    part.timing = &timed->timings[part.path];
    part.factor = part.copy->shape.factor;
  }
  portrait->loop_factor = part.copy ? part.copy->shape.factor : 1;
  portrait->loop_width = part.copy ? LC_MAX(part.copy->shape.vector_width, 1) : 1;
  portrait->is_jammed = part.copy && part.factor > part.copy->shape.factor;
  if (portrait->is_jammed) {
    uint32_t around = part.reading->cfg.loops.items[part.copy->body.loop].parent;
    portrait->loop_width =
        LC_MAX(portrait->loop_width, part.reading->match.copies[around].shape.vector_width);
  }
  describe_advances(portrait, &part);
  describe_vectors(portrait, &part, lc_marks_of(&part, painter->reader->analyst.results));
  double *traits = portrait->traits.of;
  traits[LC_TRAIT_FACTOR] = lead_factor(painter, &part);
  traits[LC_TRAIT_UNROLL] = traits[LC_TRAIT_FACTOR] / portrait->loop_width;
}

struct lc_portrait lc_portrait_of(struct lc_reader *reader, const struct lc_nest *nest,
                                  enum lc_side side, const struct lc_workload *workload,
                                  double unit, struct lc_arena *arena) {
  struct lc_portrait portrait = {.cycles = workload->cycles / unit,
                                 .steady_cycles = workload->steady_cycles / unit,
                                 .in_fallbacks = workload->in_fallbacks};
  portrait.traits.of[LC_TRAIT_LEFT_OVER] = workload->left_over;
  struct painter painter = {&portrait, reader, nest, side, unit, arena};
  const struct lc_part *hottest = workload->parts.items;
  double total = 0;
  LC_EACH (part, workload->parts) {
    total += lc_part_cycles(part);
    hottest = lc_part_cycles(part) > lc_part_cycles(hottest) ? part : hottest;
  }
  LC_EACH (part, workload->parts) {
    const uint32_t *marks = lc_marks_of(part, reader->analyst.results);
    add_counts(&painter, part, marks);
    add_removals(&painter, part, marks, part->runs * portrait.cycles / total);
  }
  describe_hottest(&painter, hottest);
  describe_shape(&painter, hottest);
  return portrait;
}
