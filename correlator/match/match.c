#include "match/match.h"

#include "base/text.h"
#include "match/assign.h"
#include "match/factor.h"
#include "match/fate.h"
#include "match/nest.h"
#include "match/owner.h"
#include "match/remainder.h"
#include "match/role.h"

static void add_decisions_in(struct lc_match *match, struct lc_instance *instance,
                             const struct lc_decisions *all, const char *function) {
  LC_EACH (decision, *all)
    if (lc_text_equal(decision->function, function))
      LC_PUSH(match->arena, &instance->decisions, *decision);
}

// Picks the remarks that apply to this instance. A loop is optimized as part of each function that
// it is inlined through. An early pass, such as idiom recognition, ran before that function was
// inlined here, so its remarks apply too. The vectorizer runs after inlining, so its remarks in
// that function are about another instance.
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
    match->flow = lc_dataflow_evaluate(match->code, LC_ESCAPE_SMALL_STRUCT, match->arena);
  for (uint32_t loop = 0; loop < count; loop++) {
    struct lc_binary_loop *binary_loop = &match->binary_loops[loop];
    binary_loop->cfg_loop = &match->code->cfg->loops.items[loop];
    binary_loop->body = lc_body_of(match->flow, loop, match->arena);
    binary_loop->confidence = LC_CONFIDENCE_HIGH;
    if (match->code->cfg->is_incomplete)
      lc_match_note(match, binary_loop, LC_CONFIDENCE_MEDIUM,
                    "flow: part of the function's control flow is not known");
  }
}

struct lc_match lc_match_function(const struct lc_code *code, struct lc_catalog *catalog,
                                  struct lc_arena *arena) {
  struct lc_match match = {.code = code, .arena = arena};
  describe_bodies(&match);
  lc_match_nest(&match, catalog);
  lc_match_assign(&match);
  lc_match_owners(&match);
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
