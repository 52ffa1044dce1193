// A pragma is a list of clauses, each a word with an optional argument. Every clause that asks
// something of the optimizer is checked against the decisions and the machine code, in three-valued
// logic. The pragma is honored if all of its clauses are, and not honored if any is not.
//
// For `#pragma clang loop vectorize_width(4) interleave_count(2)`, a decision with width 4 and
// interleave 2 gives yes, and one with width 4 and interleave 1 gives no. Without decisions,
// machine code of width 4 and factor 8 gives unknown, since the unroller may have made the second
// copy.
#include "source/pragma.h"

#include "base/text.h"
#include "source/spelling.h"

#include <ctype.h>
#include <string.h>

enum { MAX_CLAUSES = 32 };

static const char pragma_ignored[] = "PragmaIgnored";

struct word {
  const char *text;
  size_t length;
};

struct clause {
  struct word name, argument;
};

struct clauses {
  struct clause items[MAX_CLAUSES];
  size_t count;
};

// What is known to have happened to the loop.
struct evidence {
  const struct lc_decisions *decisions;
  struct lc_outcome outcome;
};

static struct word read_word(const char *text) {
  text += strspn(text, " \t");
  return (struct word){text, lc_word_length(text)};
}

// The argument of `unroll 4` is its second word. An argument that is an expression becomes "?".
static struct clauses parse(const char *text) {
  struct clauses clauses = {0};
  for (text += strcspn(text, " "); *text && clauses.count < MAX_CLAUSES;) {
    struct clause clause = {.name = read_word(text)};
    text = clause.name.text + clause.name.length;
    text += strspn(text, " \t");
    bool is_bare = isdigit((unsigned char)*text);
    if (*text == '(' || is_bare) {
      clause.argument = read_word(text + !is_bare);
      const char *after = clause.argument.text + clause.argument.length;
      if (!strchr(",)", after[strspn(after, " \t")]))
        clause.argument = (struct word){"?", 1};
      text = is_bare ? after : lc_closing_parenthesis(text);
    } else if (!clause.name.length && *text) {
      text++;
    }
    if (clause.name.length)
      clauses.items[clauses.count++] = clause;
  }
  return clauses;
}

static bool is(struct word word, const char *choices) {
  return lc_words_contain(choices, word.text, word.length);
}

static const struct clause *find(const struct clauses *clauses, const char *names) {
  LC_EACH (clause, *clauses)
    if (is(clause->name, names))
      return clause;
  return NULL;
}

// -1 if the argument is no number.
static long number_of(const struct clause *clause) {
  if (!clause || !clause->argument.length || !isdigit((unsigned char)*clause->argument.text))
    return -1;
  return strtol(clause->argument.text, NULL, 0);
}

bool lc_pragma_concerns_loop(const char *text) {
  struct clauses clauses = parse(text);
  struct word first = clauses.items[0].name, second = clauses.items[1].name;
  if (is(first, "omp acc"))
    return !is(second, "cancel cancellation declare") &&
           find(&clauses, "for simd loop taskloop distribute unroll tile interchange reverse");
  return (is(first, "clang") && is(second, "loop")) ||
         (is(first, "GCC") && is(second, "unroll ivdep novector")) ||
         is(first, "unroll nounroll unroll_and_jam nounroll_and_jam ivdep vector novector simd");
}

unsigned lc_pragma_shared_levels(const char *text) {
  struct clauses clauses = parse(text);
  if (!is(clauses.items[0].name, "omp") || !find(&clauses, "for loop taskloop distribute"))
    return 0;
  return LC_MAX(number_of(find(&clauses, "collapse")), 1);
}

static const char *reason_to_ignore(const char *text, struct lc_dialect dialect) {
  struct clauses clauses = parse(text);
  struct word first = clauses.items[0].name;
  bool reads_openmp = dialect.openmp || (dialect.openmp_simd && find(&clauses, "simd"));
  if (is(first, "omp"))
    return reads_openmp ? NULL : "the unit was built without -fopenmp";
  if (dialect.is_gcc)
    return is(first, "GCC acc") ? NULL : "GCC does not know it";
  bool is_unknown = is(first, "ivdep vector novector simd") ||
                    (is(first, "GCC") && !is(clauses.items[1].name, "unroll"));
  return is_unknown ? "clang does not know it" : NULL;
}

void lc_source_unit_note_ignored(struct lc_source_unit *unit, struct lc_dialect dialect,
                                 struct lc_arena *arena) {
  LC_EACH (loop, unit->loops)
    LC_EACH (pragma, loop->pragmas) {
      const char *reason = reason_to_ignore(pragma->text, dialect);
      if (reason)
        LC_PUSH(arena, &loop->decisions,
                {.kind = LC_DECISION_PRAGMA_FAILED,
                 .pass = "parser",
                 .name = pragma_ignored,
                 .message = lc_arena_printf(arena, "%s was ignored: %s", pragma->text, reason),
                 .at = {loop->at.file, pragma->line, 0}});
    }
}

static enum lc_tristate negate(enum lc_tristate given) {
  return given == LC_UNKNOWN ? LC_UNKNOWN : lc_tristate_of(given == LC_NO);
}

static const struct lc_decision *find_decision(const struct evidence *evidence,
                                               enum lc_decision_kind kind) {
  LC_EACH (decision, *evidence->decisions)
    if (decision->kind == kind)
      return decision;
  return NULL;
}

static bool failed(const struct evidence *evidence, const char *word) {
  LC_EACH (decision, *evidence->decisions)
    if (decision->kind == LC_DECISION_PRAGMA_FAILED && strcasestr(decision->name, word))
      return true;
  return false;
}

// The vector width, 1 for a scalar loop, 0 if unknown.
static uint32_t width_of(const struct evidence *evidence) {
  const struct lc_decision *vectorized = find_decision(evidence, LC_DECISION_VECTORIZED);
  if (vectorized && vectorized->width)
    return vectorized->width;
  if (evidence->outcome.vector_width || vectorized)
    return evidence->outcome.vector_width;
  return find_decision(evidence, LC_DECISION_NOT_VECTORIZED) || failed(evidence, "vectoriz");
}

static enum lc_tristate is_vectorized(const struct evidence *evidence) {
  const struct lc_decision *vectorized = find_decision(evidence, LC_DECISION_VECTORIZED);
  uint32_t width = width_of(evidence);
  if (width)
    return lc_tristate_of(width > 1 || (vectorized && vectorized->scalable));
  return vectorized ? LC_YES : LC_UNKNOWN;
}

static uint32_t interleave_of(const struct evidence *evidence) {
  const struct lc_decision *vectorized = find_decision(evidence, LC_DECISION_VECTORIZED);
  if (vectorized)
    return vectorized->interleave;
  struct lc_outcome outcome = evidence->outcome;
  return find_decision(evidence, LC_DECISION_NOT_VECTORIZED) || failed(evidence, "interleav") ||
         (outcome.factor && outcome.factor == LC_MAX(outcome.vector_width, 1));
}

static bool is_fully_unrolled(const struct evidence *evidence) {
  return evidence->outcome.fully_unrolled ||
         (!evidence->outcome.factor && find_decision(evidence, LC_DECISION_FULLY_UNROLLED));
}

// Copies of the body, or of the vectorizer's version of it, per iteration; 0 if unknown.
static uint32_t unroll_of(const struct evidence *evidence) {
  struct lc_outcome outcome = evidence->outcome;
  const struct lc_decision *unrolled = find_decision(evidence, LC_DECISION_UNROLLED);
  if (unrolled && unrolled->count)
    return unrolled->count;
  uint32_t copies = outcome.factor / LC_MAX(outcome.vector_width, 1);
  uint32_t interleave = interleave_of(evidence);
  if (copies && interleave)
    return LC_MAX(copies / interleave, 1);
  return copies ? copies : failed(evidence, "unroll");
}

static enum lc_tristate equals(uint32_t actual, long wanted) {
  return actual && wanted >= 0 ? lc_tristate_of(actual == LC_MAX(wanted, 1)) : LC_UNKNOWN;
}

// A clause with the argument `disable` is honored if the transformation did not happen.
static enum lc_tristate as_asked(const struct clause *clause, enum lc_tristate happened) {
  return is(clause->argument, "disable") ? negate(happened) : happened;
}

static enum lc_tristate check_unroll(const struct clause *clause, const struct evidence *evidence) {
  bool forbids = is(clause->name, "nounroll") || is(clause->argument, "disable 0 1");
  if (is_fully_unrolled(evidence))
    return lc_tristate_of(!forbids);
  uint32_t count = unroll_of(evidence);
  if (forbids)
    return equals(count, 1);
  if (is(clause->name, "full") || is(clause->argument, "full"))
    return count ? LC_NO : LC_UNKNOWN;
  if (clause->argument.length && !is(clause->argument, "enable"))
    return equals(count, number_of(clause));
  return negate(equals(count, 1));
}

// A transformation that leaves no trace in the outcome is known by its remarks alone.
static enum lc_tristate was_reported(const struct evidence *evidence, const char *pass,
                                     const char *failure) {
  LC_EACH (decision, *evidence->decisions)
    if (decision->applied && strstr(decision->pass, pass))
      return LC_YES;
  return failed(evidence, failure) ? LC_NO : LC_UNKNOWN;
}

// False for a clause that asks nothing of the optimizer.
static bool check_clause(const struct clause *clause, const struct evidence *evidence,
                         enum lc_tristate *honored) {
  struct word name = clause->name;
  if (is(name, "unroll nounroll unroll_count full partial"))
    *honored = check_unroll(clause, evidence);
  else if (is(name, "vectorize vector simd ivdep"))
    *honored = as_asked(clause, is_vectorized(evidence));
  else if (is(name, "novector"))
    *honored = negate(is_vectorized(evidence));
  else if (is(name, "vectorize_width simdlen") && is(clause->argument, "fixed scalable"))
    *honored = is_vectorized(evidence);
  else if (is(name, "vectorize_width simdlen"))
    *honored = equals(width_of(evidence), number_of(clause));
  else if (is(name, "interleave"))
    *honored = as_asked(clause, negate(equals(interleave_of(evidence), 1)));
  else if (is(name, "interleave_count"))
    *honored = equals(interleave_of(evidence), number_of(clause));
  else if (is(name, "distribute") && clause->argument.length)
    *honored = as_asked(clause, was_reported(evidence, "distribute", "distribut"));
  else if (is(name, "unroll_and_jam"))
    *honored = was_reported(evidence, "jam", "jam");
  else if (is(name, "nounroll_and_jam vectorize_predicate pipeline pipeline_initiation_interval"))
    *honored = LC_UNKNOWN;
  else
    return false;
  return true;
}

// The compiler outlines a parallel loop into a function whose name shows that.
static enum lc_tristate was_outlined(const struct evidence *evidence) {
  LC_EACH (decision, *evidence->decisions)
    if (decision->function && lc_text_matches(decision->function, "*omp_outlined* *._omp_fn*"))
      return LC_YES;
  return LC_UNKNOWN;
}

enum lc_tristate lc_pragma_honored(const struct lc_pragma *pragma,
                                   const struct lc_decisions *decisions,
                                   struct lc_outcome outcome) {
  struct evidence evidence = {decisions ? decisions : &(struct lc_decisions){0}, outcome};
  if (lc_pragma_skipping(evidence.decisions, pragma))
    return LC_NO;
  struct clauses clauses = parse(pragma->text);
  unsigned counts[LC_YES + 1] = {0};
  LC_EACH (clause, clauses) {
    enum lc_tristate honored;
    if (check_clause(clause, &evidence, &honored))
      counts[honored]++;
  }
  if (counts[LC_NO] || counts[LC_UNKNOWN])
    return counts[LC_NO] ? LC_NO : LC_UNKNOWN;
  if (counts[LC_YES])
    return LC_YES;
  return lc_pragma_shared_levels(pragma->text) ? was_outlined(&evidence) : LC_UNKNOWN;
}

const struct lc_decision *lc_pragma_skipping(const struct lc_decisions *decisions,
                                             const struct lc_pragma *pragma) {
  LC_EACH (decision, *decisions)
    if (lc_text_equal(decision->name, pragma_ignored) && decision->at.line == pragma->line)
      return decision;
  return NULL;
}
