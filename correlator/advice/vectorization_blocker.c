#include "advice/vectorization_blocker.h"

#include "advice/compiler_syntax.h"
#include "advice/gain.h"
#include "base/text.h"
#include "model/packing.h"
#include "model/reductions.h"

// clang's words, then GCC's. The first row that fits counts.
static const struct {
  const char *words;
  enum lc_obstacle obstacle;
} remarks[] = {
    {"reorder floating-point", LC_OBSTACLE_ORDER},
    {"reorder memory operations", LC_OBSTACLE_OVERLAP},
    {"cannot identify array bounds", LC_OBSTACLE_OVERLAP},
    {"Unknown data dependence", LC_OBSTACLE_IN_PLACE},
    {"unsafe dependent memory", LC_OBSTACLE_RECURRENCE},
    {"identified as reduction", LC_OBSTACLE_RECURRENCE},
    {"call", LC_OBSTACLE_CALL},
    {"number of loop iterations", LC_OBSTACLE_EXIT},
    {"uncountable", LC_OBSTACLE_EXIT},
    {"arly exit", LC_OBSTACLE_EXIT},
    {"loop invariant address", LC_OBSTACLE_RELOAD},
    {"switch statement", LC_OBSTACLE_BRANCHES},
    {"control flow", LC_OBSTACLE_BRANCHES},
    {"explicitly disabled", LC_OBSTACLE_FORBIDDEN},
    {"not beneficial", LC_OBSTACLE_COST},

    {"clobbers memory", LC_OBSTACLE_CALL},
    {"number of iterations cannot", LC_OBSTACLE_EXIT},
    {"determine dependence", LC_OBSTACLE_IN_PLACE},
    {"alias", LC_OBSTACLE_OVERLAP},
    {"possible dependence", LC_OBSTACLE_RECURRENCE},
    {"unsupported use in stmt", LC_OBSTACLE_RECURRENCE},
    {"profitable", LC_OBSTACLE_COST},
    {"worthwhile", LC_OBSTACLE_COST},
};

// GCC puts what it says of an outer loop at the inner one's line.
static bool gives_no_reason(const char *message) {
  return strstr(message, "nested loops") || strstr(message, "inner loops") ||
         strstr(message, "inner-loop") || strstr(message, "outer-loop") ||
         lc_text_equal(message, "loop not vectorized") ||
         lc_text_starts_with(message, "couldn't vectorize loop") ||
         lc_text_starts_with(message, "loop not vectorized (Force");
}

static void read_remarks(const struct lc_decisions *decisions, struct lc_obstacles *obstacles) {
  LC_EACH (decision, *decisions) {
    if (decision->kind != LC_DECISION_NOT_VECTORIZED || gives_no_reason(decision->message))
      continue;
    size_t row = 0;
    while (row < LC_COUNT_OF(remarks) && !strstr(decision->message, remarks[row].words))
      row++;
    obstacles->all |= row < LC_COUNT_OF(remarks) ? remarks[row].obstacle : LC_OBSTACLE_OTHER;
    obstacles->remark = obstacles->remark ? obstacles->remark : decision->message;
  }
}

// x = c - x looks like a counter, but is none.
static bool may_alternate(const struct lc_inquiry *inquiry, const struct lc_insn *insn) {
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->reads, reg));)
    if (!lc_trace_writer(inquiry->trace, inquiry->trace->items, reg))
      return insn->operation == LC_OP_ADD_SUB && strstr(insn->mnemonic, "sub") &&
             inquiry->metrics.stores > 0;
  return false;
}

// The obstacles that its FP reductions are, unless flags allow them to be regrouped.
static unsigned float_reductions(const struct lc_inquiry *inquiry) {
  struct lc_reductions reductions = lc_reductions_of(inquiry->trace, inquiry->arena);
  unsigned kinds = 0;
  LC_EACH (step, *inquiry->trace) {
    const struct lc_insn *insn = step->insn;
    bool carries =
        reductions.is_reloaded[step - inquiry->trace->items] ||
        lc_regs_next(lc_regs_common(insn->writes, reductions.registers), LC_REG_NONE) ||
        lc_regs_next(lc_regs_common(insn->reads, reductions.registers), LC_REG_VECTOR - 1);
    if (carries && lc_insn_is_fp_arithmetic(insn))
      kinds |= insn->operation == LC_OP_MIN_MAX ? LC_OBSTACLE_EXTREME
               : may_alternate(inquiry, insn)   ? LC_OBSTACLE_RECURRENCE
                                                : LC_OBSTACLE_ORDER;
  }
  return kinds;
}

bool lc_reduces_floats(const struct lc_inquiry *inquiry) {
  return float_reductions(inquiry) & LC_OBSTACLE_ORDER;
}

bool lc_step_revisits_memory(const struct lc_step *step) {
  const struct lc_address *address = &step->address;
  return lc_step_moves_data(step) && !address->on_stack && address->motion == LC_MOTION_CONSTANT &&
         !address->advance && (step->insn->access.base || step->insn->access.stores);
}

// A compiler can check an invariant operand for overlap, but not what its addresses depend on.
static bool keeps_state_in_memory(const struct lc_step *step) {
  return lc_step_revisits_memory(step) && (step->insn->access.stores || !step->insn->is_simd);
}

static bool scatters(const struct lc_step *step) {
  return step->insn->access.stores && !step->address.on_stack &&
         (step->address.motion == LC_MOTION_INDIRECT || step->address.motion == LC_MOTION_UNKNOWN);
}

// clang knows a sum under a condition only with all of -ffast-math.
static bool selects_sum(const struct lc_inquiry *inquiry) {
  if (inquiry->instance)
    LC_EACH (decision, inquiry->instance->decisions)
      if (strstr(decision->message, "identified as reduction"))
        return inquiry->metrics.stores == 0;
  return false;
}

static unsigned seen_in_code(const struct lc_inquiry *inquiry) {
  const struct lc_build *build = &inquiry->build;
  const struct lc_body *body = &inquiry->copy->body;
  bool reloads = inquiry->metrics.stores > 0 && lc_inquiry_count(inquiry, keeps_state_in_memory);
  bool leaves_early = inquiry->instance && !inquiry->instance->is_from_lines
                          ? inquiry->instance->source->has_early_exit
                          : body->exits > inquiry->factor;
  unsigned seen = float_reductions(inquiry);
  if (lc_build_relaxes(build, "-fassociative-math"))
    seen &= ~LC_OBSTACLE_ORDER;
  if (lc_build_relaxes(build, "-ffinite-math-only"))
    seen &= ~LC_OBSTACLE_EXTREME;
  if (seen & LC_OBSTACLE_ORDER && build->producer.family == LC_COMPILER_CLANG &&
      selects_sum(inquiry))
    seen ^= LC_OBSTACLE_ORDER | LC_OBSTACLE_CONDITIONAL_SUM;
  seen |= inquiry->metrics.calls > 0 ? LC_OBSTACLE_CALL : 0;
  seen |= inquiry->sets_errno ? LC_OBSTACLE_ERRNO : 0;
  seen |= reloads ? LC_OBSTACLE_RELOAD : 0;
  seen |= lc_inquiry_count(inquiry, scatters) && !reloads ? LC_OBSTACLE_SCATTER : 0;
  seen |= lc_serial_cycles(inquiry) > 0 ? LC_OBSTACLE_RECURRENCE : 0;
  seen |= leaves_early || (body->counter.block == LC_NO_INDEX && !reloads) ? LC_OBSTACLE_EXIT : 0;
  return seen;
}

// A remark may name the symptom of what the code shows.
static unsigned explained_by(unsigned seen) {
  unsigned symptoms = 0;
  if (seen & LC_OBSTACLE_ERRNO)
    symptoms |= LC_OBSTACLE_CALL | LC_OBSTACLE_BRANCHES;
  if (seen & (LC_OBSTACLE_EXTREME | LC_OBSTACLE_CONDITIONAL_SUM))
    symptoms |= LC_OBSTACLE_RECURRENCE;
  if (seen & LC_OBSTACLE_RELOAD)
    symptoms |= LC_OBSTACLE_EXIT | LC_OBSTACLE_OVERLAP;
  if (seen & LC_OBSTACLE_EXIT)
    symptoms |= LC_OBSTACLE_RECURRENCE | LC_OBSTACLE_BRANCHES;
  return symptoms;
}

static bool has_variable_step(const struct lc_inquiry *inquiry) {
  const struct lc_source_loop *source = inquiry->instance ? inquiry->instance->source : NULL;
  return source && source->counter && !source->step.known && !source->has_early_exit;
}

struct lc_obstacles lc_obstacles_of(const struct lc_inquiry *inquiry) {
  struct lc_obstacles obstacles = {0};
  if (inquiry->instance)
    read_remarks(&inquiry->instance->decisions, &obstacles);
  unsigned seen = seen_in_code(inquiry);
  if (obstacles.all == LC_OBSTACLE_BRANCHES && inquiry->metrics.branches == 0 &&
      inquiry->build.producer.family == LC_COMPILER_GCC && !(seen & LC_OBSTACLE_EXIT))
    obstacles = (struct lc_obstacles){0}; // that too was said of a loop around it
  obstacles.all = (obstacles.all & ~explained_by(seen)) | seen;
  if (obstacles.all & LC_OBSTACLE_EXIT && has_variable_step(inquiry))
    obstacles.all ^= LC_OBSTACLE_EXIT | LC_OBSTACLE_STEP;
  if (lc_inquiry_has_pragma(inquiry, "vectorize(disable)") ||
      lc_inquiry_has_pragma(inquiry, "vectorize_width(1)") ||
      lc_inquiry_has_pragma(inquiry, "novector"))
    obstacles.all |= LC_OBSTACLE_FORBIDDEN;
  // A vectorizer that is held back blames the cost, or gives no telling reason.
  if (lc_ask_vectorizer(inquiry).flags) {
    obstacles.all = seen | (obstacles.all & LC_OBSTACLE_FORBIDDEN) | LC_OBSTACLE_OFF;
    obstacles.remark = NULL;
  }
  return obstacles;
}
