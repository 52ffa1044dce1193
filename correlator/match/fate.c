// What became of an instance that has no binary loop. Its remaining instructions tell, and the
// compiler's remarks confirm.
#include "base/text.h"
#include "match/steps.h"

#include <string.h>

static bool was_decided(const struct lc_decisions *decisions, enum lc_decision_kind kind) {
  LC_EACH (decision, *decisions)
    if (decision->kind == kind && decision->applied)
      return true;
  return false;
}

// A loop that became a call is also reported as deleted.
enum lc_fate lc_fate_by_decisions(const struct lc_decisions *decisions) {
  return was_decided(decisions, LC_DECISION_LIBCALL)          ? LC_FATE_LIBCALL
         : was_decided(decisions, LC_DECISION_FULLY_UNROLLED) ? LC_FATE_UNROLLED
         : was_decided(decisions, LC_DECISION_DELETED)        ? LC_FATE_DELETED
                                                              : LC_FATE_UNKNOWN;
}

// Compilers turn loops into these.
static const char *idiom_called(const struct lc_code *code, const struct lc_insn *insn) {
  static const char *const idioms[] = {"memset", "memcpy", "memmove", "strlen", "wcslen"};
  const char *callee = lc_code_callee(code, insn);
  for (size_t at = 0; callee && at < LC_COUNT_OF(idioms); at++)
    if (strstr(callee, idioms[at]))
      return idioms[at];
  return NULL;
}

// What is left of the statement, nested ones included.
struct remains {
  size_t body_insns, accesses, looping_accesses;
  const char *idiom;
  bool holds_loop;          // a statement within it has a binary loop
  struct lc_instance *host; // a neighbouring statement in whose binary loop its accesses run
};

static void examine_insn(const struct lc_match *match, const struct lc_instance *instance,
                         uint32_t at, struct remains *remains) {
  const struct lc_code *code = match->code;
  const struct lc_insn *insn = &code->insns.items[at];
  struct lc_position position = lc_instance_position(instance, code->locations[at]);
  if (match->instance_of[at] == instance && !remains->idiom)
    remains->idiom = idiom_called(code, insn);
  if (lc_source_loop_controls_at(instance->source, position) &&
      lc_position_compare(instance->source->body, instance->source->at) > 0)
    return;
  remains->body_insns++;
  if (!lc_insn_moves_data(insn))
    return;
  remains->accesses++;
  uint32_t loop = code->cfg->blocks.items[code->block_of[at]].loop;
  struct lc_instance *host = loop == LC_NO_INDEX ? NULL : match->copies[loop].instance;
  if (host && host != instance && host->parent == instance->parent &&
      host->scope == instance->scope) {
    remains->host = host;
    remains->looping_accesses++;
  }
}

static struct remains examine(const struct lc_match *match, const struct lc_instance *instance) {
  struct remains remains = {0};
  LC_EACH (inner, match->instances) {
    if (!lc_instance_holds(instance, *inner))
      continue;
    remains.holds_loop |= (*inner)->loops.count != 0;
    LC_EACH (at, (*inner)->insns)
      examine_insn(match, instance, *at, &remains);
  }
  return remains;
}

// The line table and the inline tree can disagree about a stray instruction.
static bool is_in_its_function(const struct lc_instance *instance) {
  const char *written = instance->source->function, *compiled = instance->scope->name;
  if (!written || !compiled)
    return true;
  // A lambda or an OpenMP region that does not say where it starts may lie inside the loop.
  if (lc_text_starts_with(compiled, "operator") || strstr(compiled, "omp_"))
    return instance->scope->declared.line || instance->decisions.count;
  const char *qualifier = strrchr(written, ':');
  return lc_text_starts_with(compiled, qualifier ? qualifier + 1 : written);
}

static void note_transformations(struct lc_instance *instance) {
  if (was_decided(&instance->decisions, LC_DECISION_INTERCHANGED))
    instance->transformations |= LC_INTERCHANGED;
  if (was_decided(&instance->decisions, LC_DECISION_DISTRIBUTED))
    instance->transformations |= LC_DISTRIBUTED;
  if (was_decided(&instance->decisions, LC_DECISION_FUSED))
    instance->transformations |= LC_FUSED;
}

bool lc_match_fate(struct lc_match *match, struct lc_instance *instance) {
  note_transformations(instance);
  if (instance->loops.count) {
    instance->fate = LC_FATE_LOOP;
    return true;
  }
  struct remains remains = examine(match, instance);
  instance->fate = lc_fate_by_decisions(&instance->decisions);
  if (remains.idiom && (instance->fate == LC_FATE_LIBCALL || !instance->source->trip_count.known ||
                        remains.accesses < (size_t)instance->source->trip_count.value)) {
    instance->fate = instance->fate == LC_FATE_UNROLLED ? LC_FATE_UNROLLED : LC_FATE_LIBCALL;
    instance->library_call = instance->fate == LC_FATE_LIBCALL ? remains.idiom : NULL;
  }
  // The function that starts an OpenMP region has the directive's line, but not the loop.
  if (!is_in_its_function(instance) || (instance->source->is_shared_out && !remains.accesses))
    return false;
  if (instance->fate != LC_FATE_UNKNOWN)
    return true;
  if (remains.host && 2 * remains.looping_accesses >= remains.accesses) {
    instance->transformations |= LC_FUSED;
    remains.host->transformations |= LC_FUSED;
  } else if (instance->source->trip_count.known && remains.accesses && !remains.holds_loop) {
    instance->fate = LC_FATE_UNROLLED;
  }
  return remains.body_insns > 0;
}
