#include "cost/error_paths.h"

#include "base/libfunc.h"

#include <math.h>

enum lc_operation lc_operation_checked_by(const char *routine) {
  if (lc_libfunc_is_among(routine, "sqrt sqrtf sqrtl"))
    return LC_OP_SQRT;
  if (lc_libfunc_is_among(routine, "__mulhc3 __mulsc3 __muldc3 __mulxc3"))
    return LC_OP_MUL;
  return LC_OP_OTHER;
}

static bool has_inline(const struct lc_body *body, enum lc_operation operation) {
  LC_EACH (traced, body->trace)
    if (traced->insn->operation == operation)
      return true;
  return false;
}

// "Unordered" is the one outcome of a floating-point compare that is no relation.
static bool branches_on_nan(const struct lc_code *code, uint32_t block) {
  const struct lc_insn *branch = block == LC_NO_INDEX ? NULL : lc_code_branch(code, block);
  return branch && branch->condition <= LC_CONDITION_NOT_OTHER;
}

// clang tests the imaginary part of a product only after it found the real part to be NaN.
static bool is_second_nan_test(const struct lc_code *code, uint32_t block) {
  if (!branches_on_nan(code, block) || code->cfg->blocks.items[block].predecessors.count != 1)
    return false;
  LC_EACH_INSN (at, code, block)
    if (code->insns.items[at].operation == LC_OP_MUL || code->insns.items[at].access.stores)
      return false;
  return branches_on_nan(code, code->cfg->blocks.items[block].dominator);
}

bool *lc_error_blocks_of(const struct lc_code *code, const struct lc_body *body,
                         struct lc_arena *arena) {
  bool *is_error_block = NULL;
  LC_EACH (traced, body->trace) {
    enum lc_operation checked = lc_operation_checked_by(traced->callee);
    if (checked == LC_OP_OTHER || !has_inline(body, checked))
      continue;
    if (!is_error_block)
      is_error_block = LC_NEW(arena, bool, code->cfg->blocks.count);
    uint32_t block = lc_code_block(code, traced->insn);
    uint32_t test = code->cfg->blocks.items[block].dominator;
    is_error_block[block] = true;
    if (checked == LC_OP_MUL && is_second_nan_test(code, test))
      is_error_block[test] = true;
  }
  return is_error_block;
}

double *lc_odds_without_errors(const struct lc_cfg *cfg, const bool *is_error_block,
                               struct lc_arena *arena) {
  double *odds = LC_NEW(arena, double, cfg->blocks.count);
  for (size_t block = 0; block < cfg->blocks.count; block++) {
    const struct lc_indices *next = &cfg->blocks.items[block].successors;
    odds[block] = NAN;
    if (next->count == 2 && is_error_block[next->items[0]] != is_error_block[next->items[1]])
      odds[block] = is_error_block[next->items[1]];
  }
  return odds;
}
