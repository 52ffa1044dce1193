#include "advice/rule_context.h"

#include "base/text.h"
#include "cost/error_paths.h"
#include "model/packing.h"

#include <math.h>

static bool sets_errno(const struct lc_loop_cost *loop_cost) {
  for (size_t path = 0; path < loop_cost->paths.count; path++)
    LC_EACH (traced, loop_cost->paths.items[path].trace)
      if (loop_cost->is_error_path[path] && lc_operation_checked_by(traced->callee) == LC_OP_SQRT)
        return true;
  return false;
}

static struct lc_trace body_of(const struct lc_rule_context *context) {
  const struct lc_code *code = context->input->match->code;
  const struct lc_trace *all = &context->binary_loop->body.trace;
  const struct lc_loop_cost *loop_cost = context->loop_cost;
  bool *is_skipped = LC_NEW(context->arena, bool, code->insns.count);
  for (int is_error = 1; is_error >= 0; is_error--)
    for (size_t path = 0; path < loop_cost->paths.count; path++)
      if (loop_cost->is_error_path[path] == is_error)
        LC_EACH (traced, loop_cost->paths.items[path].trace)
          is_skipped[lc_code_index(code, traced->insn)] = is_error;
  struct lc_trace body = {0};
  LC_EACH (traced, *all)
    if (!is_skipped[lc_code_index(code, traced->insn)])
      LC_PUSH(context->arena, &body, *traced);
  return body;
}

// A few packed instructions from the SLP vectorizer do not make it a vector loop.
static unsigned vector_bits_of(const struct lc_rule_context *context) {
  if (context->binary_loop->shape.vector_width <= 1 &&
      !(context->metrics.vectorization_ratio[LC_WORK_ALL] >= 50))
    return 0;
  const struct lc_packing *packings = lc_packing_of(&context->body, context->arena);
  unsigned bits = 0;
  for (size_t at = 0; at < context->body.count; at++)
    if (packings[at].is_packable && packings[at].lanes > 1)
      bits = LC_MAX(bits, packings[at].lanes * packings[at].element_bits);
  return bits;
}

double lc_rule_context_entry_cycles(const struct lc_rule_context *context,
                                    const struct lc_entry_plan *plan) {
  return lc_entry_plan_mean(context->input->model, plan, &context->trips, context->arena).cycles;
}

static void choose_trips(struct lc_rule_context *context) {
  const struct lc_advice_input *input = context->input;
  struct lc_trips *trips = &context->trips;
  if (input->trips)
    LC_EACH (seen, *input->trips)
      if (seen->trip_count)
        LC_PUSH(context->arena, trips, *seen);
  if (!trips->count && input->trip_count)
    LC_PUSH(context->arena, trips, {input->trip_count, 1});
  double total = 0;
  LC_EACH (seen, *trips)
    total += seen->share;
  LC_EACH (seen, *trips) {
    seen->share /= total;
    trips->mean += seen->share * (double)seen->trip_count;
  }
  context->entry_cycles =
      context->plan.entry_loops.count ? lc_rule_context_entry_cycles(context, &context->plan) : NAN;
  if (isnan(context->entry_cycles))
    trips->count = 0;
}

struct lc_rule_context lc_rule_context_of(const struct lc_advice_input *input,
                                          struct lc_arena *arena) {
  const struct lc_binary_loop *binary_loop = input->binary_loop;
  struct lc_rule_context context = {
      .input = input,
      .cpu = input->cpu,
      .binary_loop = binary_loop,
      .instance = binary_loop->instance,
      .build = lc_build_info_of(input, arena),
      .is_innermost = !input->match->code->cfg->loops.items[binary_loop->body.loop].children.count,
      .factor = LC_MAX(binary_loop->shape.factor, 1),
      .editor = {input->decoder, arena},
      .arena = arena};
  context.loop_cost = &input->loop_cost[binary_loop->body.loop];
  context.trace = &context.loop_cost->paths.items[context.loop_cost->typical].trace;
  context.timing = &context.loop_cost->timings[context.loop_cost->typical];
  context.sets_errno = sets_errno(context.loop_cost);
  context.body = body_of(&context);
  context.metrics = lc_metrics_of(&context.body, input->cpu);
  context.vector_bits = vector_bits_of(&context);
  if (binary_loop->instance)
    context.plan = lc_entry_plan_of(input->match, binary_loop, input->loop_cost, arena);
  choose_trips(&context);
  return context;
}

unsigned lc_rule_context_count(const struct lc_rule_context *context,
                               bool (*test)(const struct lc_trace_insn *)) {
  unsigned count = 0;
  LC_EACH (traced, context->body)
    count += test(traced);
  return count;
}

bool lc_walks_with_gaps(const struct lc_rule_context *context) {
  LC_EACH (traced, context->body)
    if (lc_trace_insn_moves_data(traced) &&
        lc_magnitude(traced->address.advance) / context->factor >
            LC_MIN(traced->insn->access.bytes, 8U))
      return true;
  return false;
}

// GCC often starts an entry from where the last one ended.
static double shift_from_last_end(const struct lc_rule_context *context, uint32_t header,
                                  struct lc_value *start) {
  const struct lc_body *body = &context->binary_loop->body;
  struct lc_dataflow *flow = context->input->match->flow;
  struct lc_sum sum = lc_value_as_sum(start);
  struct lc_value *carried = sum.count == 1 ? sum.items[0].value : NULL;
  if (!carried || carried->kind != LC_VALUE_CARRIED || carried->block != header ||
      carried->terms.count != 2 || !body->counter.iterations)
    return NAN;
  struct lc_value *next = lc_value_input(carried, 1);
  struct lc_change change = lc_loop_change(flow, body->loop, next);
  if (change.evolution != LC_EVOLUTION_CONSTANT)
    return NAN;
  struct lc_value *last = lc_value_add(&flow->values, lc_loop_first_value(flow, body->loop, next),
                                       (int64_t)(body->counter.iterations - 1), change.step);
  struct lc_value *shift = lc_value_add(&flow->values, last, -1, carried);
  return lc_value_is_constant(shift) ? fabs((double)shift->constant * (double)sum.items[0].scale)
                                     : NAN;
}

double lc_shift_per_entry(const struct lc_rule_context *context,
                          const struct lc_trace_insn *traced) {
  const struct lc_match *match = context->input->match;
  const struct lc_body *body = &context->binary_loop->body;
  const struct lc_loop *loops = match->code->cfg->loops.items;
  uint32_t around = loops[body->loop].parent;
  if (around == LC_NO_INDEX)
    return 0;
  if (!traced->address.stream || traced->address.stream > body->streams.count)
    return NAN;
  struct lc_value *start = body->streams.items[traced->address.stream - 1].start;
  struct lc_change change = lc_loop_change(match->flow, around, start);
  return change.evolution == LC_EVOLUTION_CONSTANT
             ? (double)lc_magnitude(change.step->constant)
             : shift_from_last_end(context, loops[around].header, start);
}

bool lc_is_written_with_intrinsics(const struct lc_rule_context *context) {
  const struct lc_code *code = context->input->match->code;
  LC_EACH (traced, context->body) {
    const char *file = code->locations[lc_code_index(code, traced->insn)].at.file;
    if (file &&
        (lc_text_ends_with(file, "intrin.h") || lc_text_starts_with(lc_path_name(file), "arm_")))
      return true;
  }
  // clang's intrinsics leave no lines of their own, but there a source iteration is a whole vector.
  return context->vector_bits && context->instance && !context->instance->is_from_lines &&
         context->binary_loop->shape.vector_width == 1 &&
         !context->instance->source->accesses.count;
}

bool lc_rule_context_has_pragma(const struct lc_rule_context *context, const char *words) {
  if (context->instance)
    LC_EACH (pragma, context->instance->source->pragmas)
      if (strstr(pragma->text, words))
        return true;
  return false;
}

const char *lc_rule_context_arrays(const struct lc_rule_context *context,
                                   bool (*test)(const struct lc_source_access *)) {
  enum { MAX_NAMES = 4 };
  struct lc_strings names = {0};
  if (context->instance)
    LC_EACH (access, context->instance->source->accesses)
      if (access->array && test(access) && !lc_strings_contain(&names, access->array))
        LC_PUSH(context->arena, &names, access->array);
  if (names.count <= 1)
    return names.count ? names.items[0] : NULL;
  const char *last = names.count > MAX_NAMES ? "others" : LC_LAST(names);
  names.count = LC_MIN(names.count, MAX_NAMES) - 1;
  return lc_arena_printf(context->arena, "%s and %s", lc_strings_join(context->arena, &names, ", "),
                         last);
}

const char *lc_rule_context_counted(const struct lc_rule_context *context, double count,
                                    const char *noun) {
  const char *ending = count == 1 ? "" : lc_text_ends_with(noun, "s") ? "es" : "s";
  return lc_arena_printf(context->arena, "%.0f %s%s", count, noun, ending);
}
