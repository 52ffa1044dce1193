#include "base/text.h"
#include "match/steps.h"

const struct lc_binary_loop *lc_instance_main(const struct lc_match *match,
                                              const struct lc_instance *instance) {
  const struct lc_binary_loop *main = NULL;
  LC_EACH (loop, instance->loops) {
    const struct lc_binary_loop *binary_loop = &match->binary_loops[*loop];
    if (binary_loop->roles & LC_ROLE_MAIN && !binary_loop->wraps_sibling &&
        (!main || binary_loop->shape.factor > main->shape.factor))
      main = binary_loop;
  }
  return main;
}

bool lc_instance_holds(const struct lc_instance *outer, const struct lc_instance *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner != NULL;
}

struct lc_position lc_instance_position(const struct lc_instance *instance,
                                        struct lc_location location) {
  struct lc_position at = location.at;
  for (const struct lc_scope *scope = location.scope; scope; scope = scope->caller) {
    if (scope == instance->scope)
      return lc_text_equal(at.file, instance->source->at.file) ? at : (struct lc_position){0};
    at = scope->call;
  }
  return (struct lc_position){0};
}

bool lc_source_loop_controls_at(const struct lc_source_loop *loop, struct lc_position at) {
  if (loop->statement == LC_STATEMENT_DO && at.line == loop->end.line)
    return true;
  if (at.line < loop->start.line)
    return false;
  // A macro puts the whole loop at one position.
  bool is_one_place = lc_position_compare(loop->body, loop->at) <= 0;
  return at.column && !is_one_place ? lc_position_compare(at, loop->body) < 0
                                    : at.line <= loop->at.line;
}

void lc_binary_loop_add_evidence(struct lc_match *match, struct lc_binary_loop *binary_loop,
                                 enum lc_confidence confidence, const char *format, ...) {
  va_list values;
  va_start(values, format);
  LC_PUSH(match->arena, &binary_loop->evidence, lc_arena_vprintf(match->arena, format, values));
  va_end(values);
  binary_loop->confidence = LC_MIN(binary_loop->confidence, confidence);
}

static void add_decisions_in(struct lc_match *match, struct lc_instance *instance,
                             const struct lc_decisions *all, const char *function) {
  LC_EACH (decision, *all)
    if (lc_text_equal(decision->function, function))
      LC_PUSH(match->arena, &instance->decisions, *decision);
}

// A copy was optimized as part of each function that it was inlined through. What was done to the
// loop in a function before that was inlined here applies too; the vectorizer runs later, so what
// it did there was done to another copy.
static void select_decisions(struct lc_match *match, struct lc_instance *instance,
                             struct lc_catalog *catalog) {
  struct lc_decisions all = instance->source->decisions;
  if (instance->is_from_lines && instance->scope->unit)
    all =
        lc_catalog_decisions_at(catalog, instance->scope->unit, instance->source->at, match->arena);
  const char *symbol = match->code->cfg->function->symbol;
  if (symbol)
    add_decisions_in(match, instance, &all, symbol);
  const struct lc_scope *outermost = instance->scope;
  while (outermost->caller)
    outermost = outermost->caller;
  if (!instance->decisions.count && outermost->linkage_name)
    add_decisions_in(match, instance, &all, outermost->linkage_name);
  add_decisions_in(match, instance, &all, NULL);

  for (const struct lc_scope *scope = instance->scope; scope->caller; scope = scope->caller)
    LC_EACH (decision, all) {
      bool is_early =
          decision->kind == LC_DECISION_LIBCALL || decision->kind == LC_DECISION_INLINER ||
          (!instance->loops.count &&
           (decision->kind == LC_DECISION_FULLY_UNROLLED || decision->kind == LC_DECISION_DELETED));
      if (is_early && decision->function && !lc_text_equal(decision->function, symbol) &&
          lc_text_equal(decision->function, scope->linkage_name))
        LC_PUSH(match->arena, &instance->decisions, *decision);
    }
}

static void describe_bodies(struct lc_match *match) {
  size_t count = match->code->cfg->loops.count;
  match->binary_loops = LC_NEW(match->arena, struct lc_binary_loop, count);
  if (count)
    match->flow = lc_dataflow_evaluate(match->code, match->arena);
  for (uint32_t loop = 0; loop < count; loop++) {
    struct lc_binary_loop *binary_loop = &match->binary_loops[loop];
    binary_loop->body = lc_body_of(match->flow, loop, match->arena);
    binary_loop->confidence = LC_CONFIDENCE_HIGH;
    if (match->code->cfg->is_incomplete)
      lc_binary_loop_add_evidence(match, binary_loop, LC_CONFIDENCE_MEDIUM,
                                  "flow: part of the function's control flow is not known");
  }
}

struct lc_match lc_match_function(const struct lc_code *code, struct lc_catalog *catalog,
                                  struct lc_arena *arena) {
  struct lc_match match = {.code = code, .arena = arena};
  describe_bodies(&match);
  lc_match_nest(&match, catalog);
  lc_match_assign(&match);
  // Inner instances come later in the list, and bear on the factors of the outer ones.
  for (size_t at = match.instances.count; at-- > 0;) {
    struct lc_instance *instance = match.instances.items[at];
    select_decisions(&match, instance, catalog);
    lc_match_factors(&match, instance);
    lc_match_roles(&match, instance);
    lc_match_remainders(&match, instance);
  }
  __typeof__(match.instances) kept = {0};
  LC_EACH (instance, match.instances) {
    (*instance)->index = lc_match_fate(&match, *instance) ? (uint32_t)kept.count : LC_NO_INDEX;
    if ((*instance)->index != LC_NO_INDEX)
      LC_PUSH(arena, &kept, *instance);
  }
  match.instances = kept;
  return match;
}
