#include "cost/context.h"

#include "base/text.h"
#include "flow/decode.h"

// -ffast-math links in this constructor, on both compilers.
static bool flushes_denormals(const struct lc_image *image) {
  LC_EACH (function, *lc_image_functions(image))
    if (lc_text_equal(function->symbol, "set_fast_math"))
      return true;
  return false;
}

struct lc_error *lc_cost_context_init(struct lc_cost_context *context) {
  context->flushes_denormals = flushes_denormals(context->image);
  LC_TRY(lc_decoder_create(context->cpu->arch, context->cpu->vector_bits, &context->decoder));
  context->callees = (struct lc_callees){context->image, context->loop_index, context->cpu,
                                         context->profile, .decoder = context->decoder};
  context->libraries = (struct lc_libraries){context->run, .caller = context->profile};
  context->library_callees = context->callees;
  context->library_callees.libraries = &context->libraries;
  context->model = lc_model_create(context->cpu);
  return NULL;
}

void lc_cost_context_deinit(struct lc_cost_context *context) {
  lc_callees_deinit(&context->callees);
  lc_callees_deinit(&context->library_callees);
  lc_libraries_deinit(&context->libraries);
  lc_model_destroy(context->model);
  if (context->decoder)
    lc_decoder_destroy(context->decoder);
}

struct lc_decoded_function *lc_function_decode(struct lc_cost_context *context, uint32_t index,
                                               struct lc_arena *arena) {
  struct lc_decoded_function *function = LC_NEW(arena, struct lc_decoded_function, 1);
  function->cfg = lc_loop_index_cfg(context->loop_index, index, context->decoder, arena);
  function->code = lc_code_decode(context->image, &function->cfg, context->decoder, arena);
  function->match = lc_match_function(&function->code, context->catalog, arena);
  function->loop_cost = LC_NEW(arena, struct lc_loop_cost, function->cfg.loops.count);
  function->recent_nests = LC_NEW(arena, struct lc_recent_nest, function->cfg.loops.count);
  return function;
}

const struct lc_loop_cost *lc_function_loop_cost(struct lc_cost_context *context,
                                                 struct lc_decoded_function *function,
                                                 uint32_t loop) {
  const struct lc_match *match = &function->match;
  if (!function->loop_cost[loop].paths.count)
    function->loop_cost[loop] =
        lc_loop_cost_of(context->model, match, loop, context->profile, context->skips_insn_ports);
  return &function->loop_cost[loop];
}

struct lc_dataflow *lc_function_dataflow(struct lc_decoded_function *function) {
  if (!function->match.flow)
    function->match.flow =
        lc_dataflow_evaluate(&function->code, LC_ESCAPE_SMALL_STRUCT, function->match.arena);
  return function->match.flow;
}
