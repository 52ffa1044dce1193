// A compiler's remark names only the first blocker that it meets, and often by a symptom. So the
// machine code is searched for blockers too, and a remark counts only if those do not explain it.
//
// Of a loop that takes sqrt, a compiler may say that it cannot vectorize a call. The code shows
// that the call is only on the path that sets errno, so the blocker is LC_BLOCKER_ERRNO alone.
#include "advice/vectorization_blocker.h"

#include "advice/compiler_syntax.h"
#include "advice/gain.h"
#include "base/text.h"
#include "model/packing.h"
#include "model/reductions.h"

// clang's words, then GCC's. The first row that fits counts.
static const struct {
  const char *words;
  enum lc_blocker blocker;
} remarks[] = {
    {"reorder floating-point", LC_BLOCKER_ORDER},
    {"reorder memory operations", LC_BLOCKER_OVERLAP},
    {"cannot identify array bounds", LC_BLOCKER_OVERLAP},
    {"Unknown data dependence", LC_BLOCKER_IN_PLACE},
    {"unsafe dependent memory", LC_BLOCKER_RECURRENCE},
    {"identified as reduction", LC_BLOCKER_RECURRENCE},
    {"call", LC_BLOCKER_CALL},
    {"number of loop iterations", LC_BLOCKER_EXIT},
    {"uncountable", LC_BLOCKER_EXIT},
    {"arly exit", LC_BLOCKER_EXIT},
    {"loop invariant address", LC_BLOCKER_RELOAD},
    {"switch statement", LC_BLOCKER_BRANCHES},
    {"control flow", LC_BLOCKER_BRANCHES},
    {"explicitly disabled", LC_BLOCKER_FORBIDDEN},
    {"not beneficial", LC_BLOCKER_COST},

    {"clobbers memory", LC_BLOCKER_CALL},
    {"number of iterations cannot", LC_BLOCKER_EXIT},
    {"determine dependence", LC_BLOCKER_IN_PLACE},
    {"alias", LC_BLOCKER_OVERLAP},
    {"possible dependence", LC_BLOCKER_RECURRENCE},
    {"unsupported use in stmt", LC_BLOCKER_RECURRENCE},
    {"profitable", LC_BLOCKER_COST},
    {"worthwhile", LC_BLOCKER_COST},
};

// GCC puts what it says of an outer loop at the inner one's line.
static bool gives_no_reason(const char *message) {
  return lc_text_matches(
      message, "*nested?loops* *inner?loops* *inner-loop* *outer-loop* loop?not?vectorized "
               "couldn't?vectorize?loop* loop?not?vectorized?(Force*");
}

static void read_remarks(const struct lc_decisions *decisions, struct lc_blockers *blockers) {
  LC_EACH (decision, *decisions) {
    if (decision->kind != LC_DECISION_NOT_VECTORIZED || gives_no_reason(decision->message))
      continue;
    size_t row = 0;
    while (row < LC_COUNT_OF(remarks) && !strstr(decision->message, remarks[row].words))
      row++;
    blockers->all |= row < LC_COUNT_OF(remarks) ? remarks[row].blocker : LC_BLOCKER_OTHER;
    if (!blockers->remark)
      blockers->remark = decision->message;
  }
}

// x = c - x looks like a counter, but is none.
static bool may_alternate(const struct lc_rule_context *context, const struct lc_insn *insn) {
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->reads, reg));)
    if (!lc_trace_writer(context->trace, context->trace->items, reg))
      return insn->operation == LC_OP_ADD_SUB && strstr(insn->mnemonic, "sub") &&
             context->metrics.stores > 0;
  return false;
}

// The blockers that its FP reductions would be, unless flags allow them to be regrouped.
static unsigned float_reductions(const struct lc_rule_context *context) {
  struct lc_reductions reductions = lc_reductions_of(context->trace, context->arena);
  unsigned kinds = 0;
  LC_EACH (traced, *context->trace) {
    const struct lc_insn *insn = traced->insn;
    bool carries =
        reductions.is_reloaded[traced - context->trace->items] ||
        lc_regs_next(lc_regs_common(insn->writes, reductions.registers), LC_REG_NONE) ||
        lc_regs_next(lc_regs_common(insn->reads, reductions.registers), LC_REG_VECTOR - 1);
    if (!carries || !lc_insn_is_fp_arithmetic(insn))
      continue;
    if (insn->operation == LC_OP_MIN_MAX)
      kinds |= LC_BLOCKER_EXTREME;
    else
      kinds |= may_alternate(context, insn) ? LC_BLOCKER_RECURRENCE : LC_BLOCKER_ORDER;
  }
  return kinds;
}

bool lc_reduces_floats(const struct lc_rule_context *context) {
  return float_reductions(context) & LC_BLOCKER_ORDER;
}

bool lc_trace_insn_revisits_memory(const struct lc_trace_insn *traced) {
  const struct lc_address *address = &traced->address;
  return lc_trace_insn_moves_data(traced) && !address->on_stack &&
         lc_address_is_invariant(address) &&
         (traced->insn->access.base || traced->insn->access.stores);
}

// A compiler can check an invariant operand for overlap, but not what its addresses depend on.
static bool keeps_state_in_memory(const struct lc_trace_insn *traced) {
  return lc_trace_insn_revisits_memory(traced) &&
         (traced->insn->access.stores || !traced->insn->is_simd);
}

static bool scatters(const struct lc_trace_insn *traced) {
  return traced->insn->access.stores && !traced->address.on_stack &&
         (traced->address.evolution == LC_EVOLUTION_INDIRECT ||
          traced->address.evolution == LC_EVOLUTION_UNKNOWN);
}

// clang knows a sum under a condition only with all of -ffast-math.
static bool selects_sum(const struct lc_rule_context *context) {
  LC_EACH (decision, context->decisions)
    if (strstr(decision->message, "identified as reduction"))
      return context->metrics.stores == 0;
  return false;
}

static unsigned seen_in_code(const struct lc_rule_context *context) {
  const struct lc_build_info *build = &context->build;
  const struct lc_body *body = &context->binary_loop->body;
  bool reloads = context->metrics.stores > 0 && lc_count_insns(context, keeps_state_in_memory);
  bool leaves_early = context->instance && !context->instance->is_from_lines
                          ? context->source->has_early_exit
                          : body->exits > context->factor;
  unsigned seen = float_reductions(context);
  if (lc_build_relaxes(build, "-fassociative-math"))
    seen &= ~LC_BLOCKER_ORDER;
  if (lc_build_relaxes(build, "-ffinite-math-only"))
    seen &= ~LC_BLOCKER_EXTREME;
  if (seen & LC_BLOCKER_ORDER && context->is_clang && selects_sum(context))
    seen ^= LC_BLOCKER_ORDER | LC_BLOCKER_CONDITIONAL_SUM;
  seen |= context->metrics.calls > 0 ? LC_BLOCKER_CALL : 0;
  seen |= context->sets_errno ? LC_BLOCKER_ERRNO : 0;
  seen |= reloads ? LC_BLOCKER_RELOAD : 0;
  seen |= lc_count_insns(context, scatters) && !reloads ? LC_BLOCKER_SCATTER : 0;
  if (lc_serial_recurrence(context->model, context->trace, context->arena) > 0)
    seen |= LC_BLOCKER_RECURRENCE;
  seen |= leaves_early || (body->counter.block == LC_NO_INDEX && !reloads) ? LC_BLOCKER_EXIT : 0;
  return seen;
}

// A remark may name the symptom of what the code shows.
static unsigned explained_by(unsigned seen) {
  unsigned symptoms = 0;
  if (seen & LC_BLOCKER_ERRNO)
    symptoms |= LC_BLOCKER_CALL | LC_BLOCKER_BRANCHES;
  if (seen & (LC_BLOCKER_EXTREME | LC_BLOCKER_CONDITIONAL_SUM))
    symptoms |= LC_BLOCKER_RECURRENCE;
  if (seen & LC_BLOCKER_RELOAD)
    symptoms |= LC_BLOCKER_EXIT | LC_BLOCKER_OVERLAP;
  if (seen & LC_BLOCKER_EXIT)
    symptoms |= LC_BLOCKER_RECURRENCE | LC_BLOCKER_BRANCHES;
  return symptoms;
}

struct lc_blockers lc_blockers_of(const struct lc_rule_context *context) {
  struct lc_blockers blockers = {0};
  read_remarks(&context->decisions, &blockers);
  unsigned seen = seen_in_code(context);
  if (blockers.all == LC_BLOCKER_BRANCHES && context->metrics.branches == 0 &&
      context->build.producer.family == LC_COMPILER_GCC && !(seen & LC_BLOCKER_EXIT))
    blockers = (struct lc_blockers){0}; // that too was said of a loop around it
  blockers.all = (blockers.all & ~explained_by(seen)) | seen;
  const struct lc_source_loop *source = context->source;
  bool has_variable_step = source->counter && !source->step.known && !source->has_early_exit;
  if (blockers.all & LC_BLOCKER_EXIT && has_variable_step)
    blockers.all ^= LC_BLOCKER_EXIT | LC_BLOCKER_STEP;
  if (lc_has_pragma(context, "*vectorize(disable)* *vectorize_width(1)* *novector*"))
    blockers.all |= LC_BLOCKER_FORBIDDEN;
  // A vectorizer that is held back blames the cost, or gives no telling reason.
  if (lc_ask_vectorizer(context).flags) {
    blockers.all = seen | (blockers.all & LC_BLOCKER_FORBIDDEN) | LC_BLOCKER_OFF;
    blockers.remark = NULL;
  }
  return blockers;
}

bool lc_is_vector_pragma(const struct lc_pragma *pragma) {
  return lc_text_matches(pragma->text, "*simd* *ivdep* *vector*") &&
         !lc_text_matches(pragma->text, "*novector* *vectorize(disable)*");
}
