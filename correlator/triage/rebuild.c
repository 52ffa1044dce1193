#include "triage/rebuild.h"

#include "base/text.h"
#include "experiment/build/relink.h"

static bool is_in_other_unit(const struct lc_module *module, const char *symbol,
                             const struct lc_build_unit *unit) {
  const struct lc_functions *functions = lc_image_functions(module->image);
  LC_EACH (function, *functions) {
    if (!lc_text_equal(function->symbol, symbol))
      continue;
    const struct lc_unit *own = lc_module_unit_of(module, function - functions->items);
    if (own && !lc_text_equal(own->path, unit->path))
      return true;
  }
  return false;
}

// The slow code may be the callee's.
static bool calls_other_unit(const struct lc_source_loop_result *source_loop,
                             const struct lc_build_unit *unit) {
  LC_EACH (loop, source_loop->loops)
    LC_EACH (call, (*loop)->cost.calls)
      if (call->is_own && call->counts && call->symbol &&
          is_in_other_unit(&unit->variant->module, call->symbol, unit))
        return true;
  return false;
}

// Under LTO a function has code from many units, and each unit's flags go with its code.
static bool reaches_loop(const struct lc_build_change *change, const struct lc_build_unit *unit,
                         const struct lc_source_loop_result *loop) {
  if (change->pragma && !lc_text_equal(change->at.file, unit->path))
    return false;
  if (!change->flags && !change->without)
    return true;
  return !unit->is_lto && !calls_other_unit(loop, unit);
}

struct lc_build_unit *lc_unit_to_rebuild(struct lc_variant *variant,
                                         const struct lc_source_loop_result *loop,
                                         const struct lc_build_change *change) {
  if (variant->workspace->options->sources.count == 1)
    return NULL;
  struct lc_build_unit *unit = lc_build_unit_of(variant, loop->function_index);
  bool is_for_linker = lc_build_change_is_for_linker(change);
  if (!unit || !(is_for_linker ||
                 (lc_build_change_fits_one_unit(change) && reaches_loop(change, unit, loop))))
    return NULL;
  struct lc_error *refusal = lc_relink_check(unit);
  if (refusal) {
    lc_workspace_progress(variant->workspace, "  %s", refusal->message);
    lc_error_destroy(refusal);
    return NULL;
  }
  return is_for_linker || !lc_relink_has_other_copy(unit, loop->function_index) ? unit : NULL;
}
