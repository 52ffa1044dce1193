// Turns LLVM's remarks into decisions, and attaches any compiler's decisions to their source loops.
//
// A remark's pass and name give its kind. Its figures are read from the message, which is the one
// form that both the plugin and the remark files have. So "vectorized loop (vectorization width: 4,
// interleaved count: 2)" from loop-vectorize becomes a decision with width 4 and interleave 2. It
// goes to the innermost source loop that spans its position.
#include "source/remark.h"

#include "base/text.h"

#include <string.h>

enum { MAX_DETAILS = 3, MAX_DECISIONS = 512, MAX_MESSAGE_LENGTH = 400 };

// The first row that fits counts. A remark that fits no row is dropped.
static const struct rule {
  const char *pass, *names;
  enum lc_decision_kind applied, missed;
} rules[] = {
    {"loop-vectorize", "Vectorized Interleaved", LC_DECISION_VECTORIZED, LC_DECISION_OTHER},
    {"loop-vectorize", "*", LC_DECISION_OTHER, LC_DECISION_NOT_VECTORIZED},
    {"loop-unroll", "FullyUnrolled", LC_DECISION_FULLY_UNROLLED, LC_DECISION_OTHER},
    {"loop-unroll", "PartialUnrolled", LC_DECISION_UNROLLED, LC_DECISION_OTHER},
    {"loop-unroll", "Peeled", LC_DECISION_PEELED, LC_DECISION_OTHER},
    {"loop-unroll", "*", LC_DECISION_OTHER, LC_DECISION_OTHER},
    {"loop-unroll-and-jam", "*", LC_DECISION_OTHER, LC_DECISION_OTHER},
    {"loop-flatten", "*", LC_DECISION_OTHER, LC_DECISION_OTHER},
    {"loop-interchange", "Interchanged", LC_DECISION_INTERCHANGED, LC_DECISION_OTHER},
    {"loop-distribute", "*", LC_DECISION_DISTRIBUTED, LC_DECISION_OTHER},
    {"loop-fusion", "FuseCounter", LC_DECISION_FUSED, LC_DECISION_OTHER},
    {"loop-versioning", "*", LC_DECISION_VERSIONED, LC_DECISION_OTHER},
    {"loop-versioning-licm", "IsLegalForVersioning", LC_DECISION_VERSIONED, LC_DECISION_OTHER},
    {"simple-loop-unswitch", "*", LC_DECISION_UNSWITCHED, LC_DECISION_OTHER},
    {"loop-idiom", "*", LC_DECISION_LIBCALL, LC_DECISION_OTHER},
    {"loop-delete", "*", LC_DECISION_DELETED, LC_DECISION_OTHER},
    {"transform-warning", "*", LC_DECISION_PRAGMA_FAILED, LC_DECISION_PRAGMA_FAILED},
    {"slp-vectorizer", "StoresVectorized VectorizedList VectorizedHorizontalReduction",
     LC_DECISION_SLP, LC_DECISION_SLP},
    {"gvn", "LoadElim LoadPRE", LC_DECISION_GVN, LC_DECISION_GVN},
    {"licm", "*", LC_DECISION_LICM, LC_DECISION_LICM},
    {"inline", "*", LC_DECISION_INLINER, LC_DECISION_INLINER},
};

bool lc_llvm_pass_matters(const char *pass, size_t length) {
  for (const struct rule *rule = rules; rule < rules + LC_COUNT_OF(rules); rule++)
    if (strncmp(rule->pass, pass, length) == 0 && !rule->pass[length])
      return true;
  return length == 0;
}

static const struct rule *rule_for(const struct lc_decision *remark) {
  for (const struct rule *rule = rules; rule < rules + LC_COUNT_OF(rules); rule++)
    if (strcmp(rule->pass, remark->pass) == 0 && lc_text_matches(remark->name, rule->names))
      return rule;
  return NULL;
}

static uint32_t number_after(const char *message, const char *words) {
  const char *found = strstr(message, words);
  return found ? strtoul(found + strcspn(found, "0123456789"), NULL, 10) : 0;
}

static void read_figures(struct lc_decision *decision) {
  const char *message = decision->message;
  if (decision->kind == LC_DECISION_VECTORIZED) {
    decision->width = LC_MAX(number_after(message, "width:"), 1);
    decision->interleave = number_after(message, "count:");
    decision->scalable = strstr(message, "vscale");
  } else if (decision->kind >= LC_DECISION_UNROLLED && decision->kind <= LC_DECISION_PEELED) {
    decision->count = number_after(message, "loop");
    decision->runtime_remainder = strstr(message, "run-time trip count");
  }
}

// Whether the remark tells of something that happens in every loop, and so explains nothing.
static bool is_noise(const struct lc_decision *remark) {
  const char *message = remark->message;
  if (remark->kind == LC_DECISION_LICM && remark->applied)
    return !lc_text_matches(message, "*load* *memory* *fdiv* *call*");
  if (remark->kind == LC_DECISION_INLINER && remark->applied)
    return lc_text_matches(message, "'_ZNSt* '_ZNKSt* '_ZSt* *9__gnu_cxx*");
  // LICM finds every load conditional until the loop has been rotated.
  return lc_text_matches(remark->name, "*CondExecuted Interleaving*") ||
         (strcmp(remark->pass, "loop-distribute") == 0 && !remark->applied &&
          strcmp(remark->name, "NotDistributed") == 0);
}

// The inliner's messages name the caller, which the decision has, and then list call sites.
static char *shorten(const struct lc_decision *remark, struct lc_arena *arena) {
  const char *message = remark->message + strspn(remark->message, " ");
  const char *into = remark->kind == LC_DECISION_INLINER ? strstr(message, " into ") : NULL;
  const char *reason = into ? strstr(into, " because ") : NULL;
  char *text =
      into ? lc_arena_printf(arena, "%.*s%s", (int)(into - message), message, reason ? reason : "")
           : lc_arena_strndup(arena, message, strnlen(message, MAX_MESSAGE_LENGTH));
  for (char *newline = text; (newline = strchr(newline, '\n'));)
    *newline = ' ';
  return text;
}

// After these remarks the vectorizer leaves a loop, and no "loop not vectorized" follows.
static const char final_remarks[] =
    "AllDisabled MissedExplicitlyDisabled UncountableEarlyExitLoopsDisabled "
    "UncountableEarlyExitUnsupported StructCallVectorizationUnsupported "
    "PotentiallyFaultingLoadsNotSupported";

// The vectorizer gives its reasons at the instruction at fault, which may lie in an inlined
// function, and then says "loop not vectorized" at the loop. The reasons replace that remark.
static bool move_reasons(struct lc_decisions *decisions, const struct lc_decision *summary) {
  size_t moved = 0;
  for (size_t i = decisions->count; i-- > 0; moved++) {
    struct lc_decision *reason = &decisions->items[i];
    if (reason->kind != LC_DECISION_NOT_VECTORIZED || reason->is_at_loop ||
        !lc_text_equal(reason->function, summary->function))
      break;
    reason->at = summary->at;
    reason->is_at_loop = true;
  }
  return moved;
}

void lc_decisions_add_llvm(struct lc_decisions *decisions, struct lc_decision remark,
                           struct lc_arena *arena) {
  if (!*remark.pass) // LLVM's mark for a remark that a pragma makes it print
    remark.pass = strstr(remark.message, "distribut") ? "loop-distribute" : "loop-vectorize";
  const struct rule *rule = rule_for(&remark);
  if (!rule)
    return;
  remark.kind = remark.applied ? rule->applied : rule->missed;
  if (is_noise(&remark))
    return;
  remark.at.file = lc_arena_strdup(arena, remark.at.file);
  if (remark.kind == LC_DECISION_NOT_VECTORIZED) {
    bool is_summary = strcmp(remark.name, "MissedDetails") == 0;
    bool is_verdict = is_summary || lc_text_matches(remark.name, final_remarks) ||
                      !lc_text_starts_with(remark.message, "loop not vectorized:");
    if (is_summary && move_reasons(decisions, &remark))
      return;
    if (is_verdict && !strstr(remark.message, "not vectorized") &&
        !strstr(remark.message, "vectorization is not beneficial"))
      remark.kind = LC_DECISION_OTHER;
    remark.is_at_loop = is_verdict;
  }
  read_figures(&remark);
  const char *latest = decisions->count ? LC_LAST(*decisions).function : NULL;
  remark.pass = rule->pass;
  remark.name = lc_arena_strdup(arena, remark.name);
  remark.message = shorten(&remark, arena);

  remark.function =
      lc_text_equal(latest, remark.function) ? latest : lc_arena_strdup(arena, remark.function);
  LC_PUSH(arena, decisions, remark);
}

bool lc_decision_is_of_vectorizer(const struct lc_decision *decision) {
  return decision->kind == LC_DECISION_VECTORIZED || decision->kind == LC_DECISION_NOT_VECTORIZED;
}

// Whether a decision is about a statement in the loop rather than about the loop.
static bool is_detail(const struct lc_decision *decision) {
  return decision->kind >= LC_DECISION_SLP;
}

void lc_decisions_add_new(struct lc_decisions *decisions, const struct lc_decision *decision,
                          struct lc_arena *arena) {
  unsigned alike = 0;
  LC_EACH (other, *decisions) {
    if (!lc_text_equal(other->function, decision->function))
      continue;
    // After these, LLVM deletes only the emptied loop or an empty copy, and not the loop's work.
    if (decision->kind == LC_DECISION_DELETED &&
        (other->kind == LC_DECISION_LIBCALL || other->kind == LC_DECISION_UNSWITCHED))
      return;
    if (other->kind != decision->kind || other->applied != decision->applied)
      continue;
    if (strcmp(other->message, decision->message) == 0 ||
        (is_detail(decision) && ++alike == MAX_DETAILS))
      return;
  }
  if (decisions->count < (is_detail(decision) ? MAX_DECISIONS / 8 : MAX_DECISIONS))
    LC_PUSH(arena, decisions, *decision);
}

// A remark about a whole loop that stands in the body of an outer loop is about some loop that
// the source does not show, such as an array's initialization.
static bool is_about(const struct lc_source_unit *unit, const struct lc_source_loop *loop,
                     const struct lc_decision *decision) {
  if (is_detail(decision))
    return !loop->in_system_header && lc_position_compare(decision->at, loop->at) >= 0;
  bool has_children = loop < &LC_LAST(unit->loops) && loop[1].parent == loop;
  bool in_header = lc_position_compare(decision->at, loop->body) <= 0 ||
                   (loop->statement == LC_STATEMENT_DO && decision->at.line == loop->end.line);
  return in_header || !has_children || decision->kind == LC_DECISION_LIBCALL;
}

// The statement may have been inlined into the loop.
static const struct lc_source_loop *loop_around(const struct lc_source_unit *unit,
                                                struct lc_decision *decision) {
  const struct lc_source_loop *loop = lc_source_unit_loop_at(unit, decision->at);
  for (size_t i = 0; !loop && i < decision->call_sites.count; i++) {
    decision->at = decision->call_sites.items[i];
    loop = lc_source_unit_loop_at(unit, decision->at);
  }
  return loop;
}

static bool is_within(const struct lc_source_loop *loop, const struct lc_source_loop *outer) {
  while (loop && loop != outer)
    loop = loop->parent;
  return loop;
}

// The loop that `inner` stands in, or else the one that its function was inlined into.
static const struct lc_source_loop *loop_outside(const struct lc_source_unit *unit,
                                                 const struct lc_source_loop *inner,
                                                 const struct lc_decision *decision) {
  const struct lc_source_loop *loop = inner->parent;
  LC_EACH (site, decision->call_sites)
    if (!loop && !is_within(lc_source_unit_loop_at(unit, *site), inner))
      loop = lc_source_unit_loop_at(unit, *site);
  return loop;
}

// Goes from last to first, since where an outer loop's verdict belongs depends on the verdict after
// it.
static const struct lc_source_loop **find_owners(const struct lc_source_unit *unit,
                                                 struct lc_decisions decisions,
                                                 struct lc_arena *arena) {
  const struct lc_source_loop **owners =
      LC_NEW(arena, const struct lc_source_loop *, decisions.count);
  const struct lc_source_loop *next = NULL;
  for (size_t i = decisions.count; i-- > 0;) {
    struct lc_decision *decision = &decisions.items[i];
    const struct lc_source_loop *loop = loop_around(unit, decision);
    if (decision->may_be_of_outer_loop && is_within(loop, next)) {
      owners[i] = loop_outside(unit, next, decision);
      if (owners[i])
        decision->at = owners[i]->at;
    } else if (loop && (decision->may_be_of_outer_loop || is_about(unit, loop, decision))) {
      owners[i] = loop;
    }
    if (lc_decision_is_of_vectorizer(decision))
      next = owners[i];
  }
  return owners;
}

void lc_source_unit_attach(struct lc_source_unit *unit, struct lc_decisions decisions,
                           struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  const struct lc_source_loop **owners = find_owners(unit, decisions, &scratch);
  for (size_t i = 0; i < decisions.count; i++)
    if (owners[i])
      lc_decisions_add_new(&unit->loops.items[owners[i] - unit->loops.items].decisions,
                           &decisions.items[i], arena);
}

bool lc_decision_is_of_outer_loop(const struct lc_decisions *decisions,
                                  const struct lc_decision *decision) {
  if (!decision->may_be_of_outer_loop)
    return false;
  for (const struct lc_decision *next = decision + 1; next <= &LC_LAST(*decisions); next++)
    if (lc_decision_is_of_vectorizer(next))
      return next->at.line == decision->at.line && lc_text_equal(next->at.file, decision->at.file);
  return false;
}
