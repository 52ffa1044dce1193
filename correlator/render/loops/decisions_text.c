// What was done to the loop as a whole makes one sentence. What was done in its body is counted,
// and listed under --verbose.
#include "base/text.h"
#include "render/format/english.h"
#include "render/format/table.h"
#include "render/loops/explain_text.h"

static const char *vectorized(const struct lc_decision *decision, struct lc_arena *arena) {
  if (decision->width == 1)
    return lc_arena_printf(arena, "interleaved it %u times without vectorizing it",
                           decision->interleave);
  if (!decision->width)
    return "vectorized it";
  const char *interleave =
      decision->interleave ? lc_arena_printf(arena, ", interleave %u", decision->interleave) : "";
  return lc_arena_printf(arena, "vectorized it (width %s%u%s)",
                         decision->scalable ? "vscale x " : "", decision->width, interleave);
}

// A remark does not say which binary loop it means.
static const char *unrolled(const struct lc_decision *decision,
                            const struct lc_source_loop_result *source_loop,
                            struct lc_arena *arena) {
  const char *subject =
      source_loop->loops.count > 2 || source_loop->is_multi_versioned ? "a copy" : "it";
  return lc_arena_printf(arena, "unrolled %s by %u%s", subject, decision->count,
                         decision->runtime_remainder ? " with a run-time remainder" : "");
}

// NULL for what is not worth a clause.
static const char *clause_for(const struct lc_decision *decision,
                              const struct lc_source_loop_result *source_loop,
                              struct lc_arena *arena) {
  switch (decision->applied ? decision->kind : LC_DECISION_OTHER) {
  case LC_DECISION_VECTORIZED:
    return vectorized(decision, arena);
  case LC_DECISION_UNROLLED:
    return unrolled(decision, source_loop, arena);
  case LC_DECISION_FULLY_UNROLLED:
    return source_loop->loops.count ? "fully unrolled a short copy" : "fully unrolled it";
  case LC_DECISION_PEELED:
    if (!decision->count)
      return "peeled it";
    return lc_arena_printf(arena, "peeled off %u iteration%s", decision->count,
                           lc_plural(decision->count));
  case LC_DECISION_VERSIONED:
    return "versioned it";
  case LC_DECISION_UNSWITCHED:
    return "unswitched it";
  case LC_DECISION_INTERCHANGED:
    return "interchanged it";
  case LC_DECISION_DISTRIBUTED:
    return "distributed it";
  case LC_DECISION_FUSED:
    return "fused it";
  case LC_DECISION_LIBCALL:
    return source_loop->loops.count ? "turned a part of it into a library call"
                                    : "turned it into a library call";
  case LC_DECISION_DELETED:
    return source_loop->fate == LC_FATE_DELETED ? "deleted it" : NULL;
  default:
    return NULL;
  }
}

static void add_once(struct lc_strings *strings, const char *text, struct lc_arena *arena) {
  if (text && *text && !lc_strings_contain(strings, text))
    LC_PUSH(arena, strings, text);
}

static const char *body_summary(const struct lc_decisions *decisions, struct lc_arena *arena) {
  static const struct {
    enum lc_decision_kind kind;
    const char *phrase;
  } passes[] = {{LC_DECISION_SLP, "SLP vectorization"},
                {LC_DECISION_GVN, "redundant loads removed"},
                {LC_DECISION_LICM, "invariants hoisted"},
                {LC_DECISION_INLINER, "calls inlined"}};
  struct lc_strings parts = {0};
  for (size_t pass = 0; pass < LC_COUNT_OF(passes); pass++)
    LC_EACH (decision, *decisions)
      if (decision->kind == passes[pass].kind && decision->applied)
        add_once(&parts, passes[pass].phrase, arena);
  return lc_wording_optional("In its body: %s.", lc_strings_join(arena, &parts, ", "), arena);
}

static struct lc_strings sentences_for(const struct lc_source_loop_result *source_loop,
                                       struct lc_arena *arena) {
  static const char *const verdicts[] = {[LC_UNKNOWN] =
                                             "leaves no trace that shows whether it was honored",
                                         [LC_NO] = "was not honored",
                                         [LC_YES] = "was honored"};
  struct lc_strings clauses = {0}, sentences = {0};
  LC_EACH (decision, source_loop->decisions)
    add_once(&clauses, clause_for(decision, source_loop, arena), arena);
  if (clauses.count)
    lc_strings_printf(arena, &sentences, "The compiler %s.", lc_wording_list(&clauses, arena));
  LC_EACH (decision, source_loop->decisions)
    if (decision->kind == LC_DECISION_NOT_VECTORIZED || decision->kind == LC_DECISION_PRAGMA_FAILED)
      add_once(&sentences, lc_arena_printf(arena, "The compiler says: %s", decision->message),
               arena);
  add_once(&sentences, body_summary(&source_loop->decisions, arena), arena);
  LC_EACH (outcome, source_loop->pragmas)
    lc_strings_printf(arena, &sentences, "`%s` %s.", outcome->pragma.text,
                      verdicts[outcome->honored]);
  return sentences;
}

void lc_print_decisions(const struct lc_terminal *terminal,
                        const struct lc_source_loop_result *source_loop, bool verbose) {
  LC_SCRATCH(scratch);
  struct lc_strings sentences = sentences_for(source_loop, &scratch);
  lc_terminal_paragraphs(terminal, &sentences);
  if (!verbose || !source_loop->decisions.count)
    return;

  lc_terminal_heading(terminal, "The compiler's remarks");
  struct lc_table table = {.arena = &scratch, .alignment = "rll", .indent = 2};
  LC_EACH (decision, source_loop->decisions) {
    bool concerns_body = decision->kind == LC_DECISION_OTHER || decision->kind >= LC_DECISION_SLP;
    lc_table_add(&table, concerns_body ? LC_FAINT : LC_PLAIN, "%u|%s|%s", decision->at.line,
                 decision->pass, decision->message);
  }
  lc_table_print(&table, terminal);
}
