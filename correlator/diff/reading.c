#include "diff/reading.h"

#include "base/libfunc.h"
#include "base/text.h"
#include "diff/arguments.h"

enum { MOST_CALLEE_BYTES = 2048, MOST_CALL_DEPTH = 3, MOST_SPLICED_STEPS = 4000 };

struct lc_error *lc_reader_init(struct lc_reader *reader, const struct lc_module *module,
                                struct lc_arena *arena) {
  *reader = (struct lc_reader){.analyst = {.module = module, .results = arena}};
  LC_TRY(lc_decoder_create(module->cpu->arch, module->cpu->vector_bits, &reader->analyst.decoder));
  LC_TRY(lc_model_create(module->cpu, &reader->analyst.model));
  // A loop moves whenever other code changes, and what that costs is erratic on real cores.
  lc_model_ignore_placement(reader->analyst.model);
  return NULL;
}

void lc_reader_deinit(struct lc_reader *reader) {
  lc_model_destroy(reader->analyst.model);
  if (reader->analyst.decoder)
    lc_decoder_destroy(reader->analyst.decoder);
}

static struct lc_reading *find_reading(const struct lc_reader *reader, uint32_t function) {
  LC_EACH (reading, reader->readings)
    if ((*reading)->function == function)
      return *reading;
  return NULL;
}

struct lc_reading *lc_reader_read(struct lc_reader *reader, uint32_t function) {
  struct lc_reading *reading = find_reading(reader, function);
  if (reading)
    return reading;
  const struct lc_module *module = reader->analyst.module;
  struct lc_arena *arena = reader->analyst.results;
  reading = LC_NEW(arena, struct lc_reading, 1);
  reading->function = function;
  reading->cfg = lc_survey_cfg(&module->survey, function, reader->analyst.decoder, arena);
  reading->code = lc_code_decode(module->image, &reading->cfg, reader->analyst.decoder, arena);
  reading->match = lc_match_function(&reading->code, module->catalog, arena);
  reading->timed = LC_NEW(arena, struct lc_timed_loop, reading->cfg.loops.count);
  LC_PUSH(arena, &reader->readings, reading);
  return reading;
}

void lc_reader_clear(struct lc_reader *reader) {
  lc_arena_deinit(reader->analyst.results);
  *reader = (struct lc_reader){.analyst = reader->analyst};
}

bool lc_reading_owns(const struct lc_reading *reading, const struct lc_insn *insn) {
  return (uintptr_t)insn - (uintptr_t)reading->code.insns.items <
         reading->code.insns.count * sizeof *insn;
}

// Callees

bool lc_step_calls(const struct lc_step *step) {
  return lc_insn_is_call(step->insn) || step->callee;
}

// In a shared library, even a call to its own function goes through a stub.
static const struct lc_function *function_called(const struct lc_image *image,
                                                 const struct lc_step *call) {
  const struct lc_outline *outline = &call->insn->outline;
  bool is_direct = outline->control == LC_CONTROL_CALL || outline->control == LC_CONTROL_JUMP;
  const struct lc_function *function =
      is_direct ? lc_image_function_at(image, outline->target) : NULL;
  if (function || !call->callee)
    return function && function->parts.items[0].start == outline->target ? function : NULL;
  LC_EACH (named, *lc_image_functions(image))
    if (lc_text_equal(named->symbol, call->callee))
      return named;
  return NULL;
}

static uint32_t small_callee(const struct lc_reader *reader, const struct lc_step *call) {
  const struct lc_image *image = reader->analyst.module->image;
  const struct lc_function *function = lc_step_calls(call) ? function_called(image, call) : NULL;
  if (!function ||
      function->parts.items[0].end - function->parts.items[0].start > MOST_CALLEE_BYTES)
    return LC_NO_INDEX;
  return (uint32_t)(function - lc_image_functions(image)->items);
}

const struct lc_reading *lc_reader_spliced(const struct lc_reader *reader,
                                           const struct lc_step *call) {
  const struct lc_reading *callee = find_reading(reader, small_callee(reader, call));
  return callee && callee->passage.count ? callee : NULL;
}

// For each block, the next one on a way out of the function; itself for the last, and LC_NO_INDEX
// if there is none. Compilers lay the likely way out to fall through.
static uint32_t *find_ways_out(const struct lc_cfg *cfg, struct lc_arena *arena) {
  uint32_t *next = LC_NEW(arena, uint32_t, cfg->blocks.count);
  for (uint32_t at = (uint32_t)cfg->blocks.count; at-- > 0;) {
    const struct lc_block *block = &cfg->blocks.items[at];
    next[at] = !block->successors.count && block->control != LC_CONTROL_TRAP ? at : LC_NO_INDEX;
    LC_EACH (to, block->successors)
      if (*to > at && next[*to] != LC_NO_INDEX && !cfg->blocks.items[*to].is_landing_pad)
        next[at] = *to;
  }
  return next;
}

static struct lc_trace splice(struct lc_reader *reader, const struct lc_trace *trace,
                              unsigned depth);

static void find_passage(struct lc_reader *reader, struct lc_reading *callee, unsigned depth) {
  struct lc_arena *arena = reader->analyst.results;
  callee->sought_passage = callee->has_one_way = true;
  const uint32_t *next = find_ways_out(&callee->cfg, arena);
  if (!callee->cfg.blocks.count || next[0] == LC_NO_INDEX)
    return;
  struct lc_indices insns = {0};
  for (uint32_t at = 0, previous = LC_NO_INDEX; at != previous; previous = at, at = next[at]) {
    const struct lc_block *block = &callee->cfg.blocks.items[at];
    if (block->loop != LC_NO_INDEX)
      continue;
    callee->has_one_way &= block->successors.count <= 1 || callee->cfg.loops.count;
    // The model's figure for a call includes its return.
    LC_EACH_INSN (insn, &callee->code, at)
      if (callee->code.insns.items[insn].outline.control != LC_CONTROL_RETURN || !insns.count)
        LC_PUSH(arena, &insns, insn);
  }
  struct lc_trace own = lc_trace_of(&callee->code, NULL, insns, arena);
  callee->passage = splice(reader, &own, depth);
}

static struct lc_trace splice(struct lc_reader *reader, const struct lc_trace *trace,
                              unsigned depth) {
  struct lc_arena *arena = reader->analyst.results;
  struct lc_trace spliced = {0};
  LC_EACH (step, *trace) {
    LC_PUSH(arena, &spliced, *step);
    uint32_t function = depth < MOST_CALL_DEPTH ? small_callee(reader, step) : LC_NO_INDEX;
    if (function == LC_NO_INDEX || spliced.count > MOST_SPLICED_STEPS)
      continue;
    struct lc_reading *callee = lc_reader_read(reader, function);
    if (!callee->sought_passage)
      find_passage(reader, callee, depth + 1);
    LC_EACH (inner, callee->passage)
      LC_PUSH(arena, &spliced, *inner);
  }
  return spliced;
}

struct lc_trace lc_reader_splice(struct lc_reader *reader, const struct lc_trace *trace) {
  struct lc_trace spliced = splice(reader, trace, 0);
  if (spliced.count > trace->count)
    lc_trace_follow_arguments(&spliced, reader->analyst.module->cpu->arch,
                              lc_decoder_abi(reader->analyst.decoder));
  return spliced;
}

// Timing

// An inner loop's guards and remainders are part of that loop's cost.
static bool serves_inner_loop(const struct lc_match *match, const struct lc_copy *copy,
                              const struct lc_step *step) {
  const struct lc_instance *owner = match->instance_of[lc_code_index(match->code, step->insn)];
  for (; owner && owner != copy->instance; owner = owner->parent)
    if (owner->loops.count && !lc_instance_holds(owner, copy->instance))
      return true;
  return false;
}

static struct lc_trace own_steps(const struct lc_match *match, const struct lc_copy *copy,
                                 const struct lc_trace *trace, struct lc_arena *arena) {
  if (!match->code->cfg->loops.items[copy->body.loop].children.count)
    return *trace;
  struct lc_trace own = {0};
  LC_EACH (step, *trace)
    if (step->controls_loop || !serves_inner_loop(match, copy, step))
      LC_PUSH(arena, &own, *step);
  return own;
}

// For errno's sake, compilers call sqrt on a path that only a negative argument takes.
static bool reports_error(const struct lc_path *path) {
  LC_EACH (step, path->trace)
    if (lc_libfunc_is_among(step->callee, "sqrt sqrtf __muldc3 __mulsc3"))
      return true;
  return false;
}

static void drop_error_paths(struct lc_timed_loop *timed) {
  double kept = 0;
  for (size_t at = 0; at < timed->paths.count; at++)
    kept += reports_error(&timed->paths.items[at]) ? 0 : timed->weights[at];
  for (size_t at = 0; kept > 0 && at < timed->paths.count; at++)
    timed->weights[at] = reports_error(&timed->paths.items[at]) ? 0 : timed->weights[at] / kept;
}

static void average(struct lc_timed_loop *timed) {
  timed->cycles = 0;
  for (size_t at = 0; at < timed->paths.count; at++) {
    timed->cycles += timed->weights[at] * timed->timings[at].cycles;
    if (timed->weights[at] > timed->weights[timed->typical])
      timed->typical = at;
  }
}

static struct lc_timed_loop time_loop(struct lc_reader *reader, const struct lc_match *match,
                                      const struct lc_copy *copy) {
  const struct lc_analyst *analyst = &reader->analyst;
  struct lc_arena *arena = analyst->results;
  struct lc_timed_loop timed =
      lc_time_loop(analyst->model, match, copy, analyst->module->profiled, arena);

  if (!timed.is_weighed)
    drop_error_paths(&timed);
  LC_EACH (path, timed.paths) {
    struct lc_trace own = own_steps(match, copy, &path->trace, arena);
    struct lc_trace whole = lc_reader_splice(reader, &own);
    if (own.count == path->trace.count && whole.count == own.count)
      continue;
    path->trace = whole;
    timed.timings[path - timed.paths.items] = lc_model_loop(analyst->model, &whole, arena);
  }
  average(&timed);
  return timed;
}

void lc_reading_time(struct lc_reader *reader, struct lc_reading *reading,
                     const struct lc_instance *instance) {
  LC_EACH (loop, instance->loops)
    if (!reading->timed[*loop].paths.count)
      reading->timed[*loop] = time_loop(reader, &reading->match, &reading->match.copies[*loop]);
}
