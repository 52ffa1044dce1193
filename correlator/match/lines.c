// With no loop statement to go by, as in Fortran or when the sources are gone, the line table must
// do. The loop belongs to the innermost function that holds both its control and the bulk of its
// code. There, a loop's header comes before its body, so the first line that controls it names it.
#include "base/text.h"
#include "match/steps.h"

static bool scope_holds(const struct lc_scope *outer, const struct lc_scope *inner) {
  while (inner && inner != outer)
    inner = inner->caller;
  return inner != NULL;
}

static bool is_control(const struct lc_step *step, uint64_t header) {
  return step->controls_loop || (step->jumps && step->insn->outline.target == header);
}

static uint64_t header_address(const struct lc_match *match, uint32_t loop) {
  const struct lc_cfg *cfg = match->code->cfg;
  return cfg->blocks.items[cfg->loops.items[loop].header].range.start;
}

// The last located branch that controls the loop, or failing that, any located instruction.
static const struct lc_insn *anchor_of(const struct lc_match *match, uint32_t loop) {
  const struct lc_body *body = &match->copies[loop].body;
  const struct lc_insn *anchor = NULL;
  unsigned best = 0;
  LC_EACH (step, body->trace) {
    struct lc_location location = lc_match_location(match, step->insn);
    bool is_counted_exit =
        body->counter.gap && step->insn == lc_code_branch(match->code, body->counter.block);
    unsigned rank = 1 + is_control(step, header_address(match, loop)) + is_counted_exit;
    if (location.scope && location.at.line && rank >= best) {
      anchor = step->insn;
      best = rank;
    }
  }
  return anchor;
}

static bool holds_bulk(const struct lc_match *match, uint32_t loop, const struct lc_scope *scope) {
  const struct lc_code *code = match->code;
  size_t located = 0, held = 0;
  LC_EACH (block, code->cfg->loops.items[loop].blocks)
    LC_EACH_INSN (at, code, *block)
      if (code->locations[at].at.line) {
        located++;
        held += scope_holds(scope, code->locations[at].scope);
      }
  return 4 * held >= 3 * located;
}

static struct lc_position position_in(const struct lc_scope *scope, struct lc_location location) {
  struct lc_position at = location.at;
  for (const struct lc_scope *inner = location.scope; inner; inner = inner->caller) {
    if (inner == scope)
      return at;
    at = inner->call;
  }
  return (struct lc_position){0};
}

// Whether a position can be the header of a loop in `scope`, and comes before the best so far.
static bool is_earlier(struct lc_position at, struct lc_position best,
                       const struct lc_scope *scope) {
  bool is_declaration =
      lc_text_equal(at.file, scope->declared.file) && at.line < scope->declared.line;
  return at.line && !is_declaration && lc_text_equal(at.file, best.file) && at.line < best.line;
}

static struct lc_position header_position(const struct lc_match *match, uint32_t loop,
                                          const struct lc_scope *scope,
                                          const struct lc_insn *anchor) {
  const struct lc_body *body = &match->copies[loop].body;
  struct lc_position header = position_in(scope, lc_match_location(match, anchor));
  // Clang puts a loop's back edge at its keyword.
  if (scope->unit && lc_unit_is_clang(scope->unit) && body->counter.gap)
    return header;
  LC_EACH (step, body->trace) {
    struct lc_position at = position_in(scope, lc_match_location(match, step->insn));
    bool steps_or_tests = is_control(step, header_address(match, loop));
    if (steps_or_tests && is_earlier(at, header, scope))
      header = at;
  }
  return header;
}

static struct lc_instance *instance_for(struct lc_match *match, const struct lc_scope *scope,
                                        struct lc_position at) {
  // The copies of a loop are decided one soon after the other.
  for (size_t known = match->instances.count; known-- > 0;) {
    struct lc_instance *instance = match->instances.items[known];
    if (!instance->is_from_lines)
      break;
    if (instance->scope == scope && instance->source->at.line == at.line &&
        lc_text_equal(instance->source->at.file, at.file))
      return instance;
  }
  struct lc_source_loop *source = LC_NEW(match->arena, struct lc_source_loop, 1);
  // The column is some token's of the header, not the keyword's.
  at.column = 0;
  *source = (struct lc_source_loop){.at = at, .start = at, .body = at, .end = at};
  struct lc_instance *instance = LC_NEW(match->arena, struct lc_instance, 1);
  *instance = (struct lc_instance){.source = source, .is_from_lines = true, .scope = scope};
  LC_PUSH(match->arena, &match->instances, instance);
  return instance;
}

void lc_match_assign_by_lines(struct lc_match *match, uint32_t loop) {
  struct lc_copy *copy = &match->copies[loop];
  const struct lc_insn *anchor = anchor_of(match, loop);
  if (!anchor) {
    lc_copy_argue(match, copy, LC_CONFIDENCE_LOW, "source: the debug info has no line for it");
    return;
  }
  const struct lc_scope *scope = lc_match_location(match, anchor).scope;
  while (scope->caller && !holds_bulk(match, loop, scope))
    scope = scope->caller;
  struct lc_position header = header_position(match, loop, scope, anchor);
  if (!header.file || !header.line) {
    lc_copy_argue(match, copy, LC_CONFIDENCE_LOW, "source: the debug info has no line for it");
    return;
  }
  copy->instance = instance_for(match, scope, header);
  lc_copy_argue(match, copy, copy->body.counter.gap ? LC_CONFIDENCE_MEDIUM : LC_CONFIDENCE_LOW,
                "source: no loop statement is known here; line %u is where the line table puts "
                "its control",
                header.line);
}
