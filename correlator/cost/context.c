#include "cost/context.h"

#include "base/text.h"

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
  context->callees = (struct lc_callees){
      .image = context->image, .survey = context->survey, .decoder = context->decoder};
  return lc_model_create(context->cpu, &context->model);
}

void lc_cost_context_deinit(struct lc_cost_context *context) {
  lc_callees_deinit(&context->callees);
  lc_model_destroy(context->model);
  if (context->decoder)
    lc_decoder_destroy(context->decoder);
}

struct lc_decoded_function *lc_function_decode(struct lc_cost_context *context, uint32_t index,
                                               struct lc_arena *arena) {
  struct lc_decoded_function *function = LC_NEW(arena, struct lc_decoded_function, 1);
  function->cfg = lc_survey_cfg(context->survey, index, context->decoder, arena);
  function->code = lc_code_decode(context->image, &function->cfg, context->decoder, arena);
  function->match = lc_match_function(&function->code, context->catalog, arena);
  function->timed = LC_NEW(arena, struct lc_timed_loop, function->cfg.loops.count);
  return function;
}

const struct lc_timed_loop *lc_function_time_loop(struct lc_cost_context *context,
                                                  struct lc_decoded_function *function,
                                                  uint32_t loop) {
  const struct lc_match *match = &function->match;
  if (!function->timed[loop].paths.count)
    function->timed[loop] =
        lc_time_loop(context->model, match, &match->copies[loop], context->profile, match->arena);
  return &function->timed[loop];
}

struct lc_dataflow *lc_function_dataflow(struct lc_decoded_function *function) {
  if (!function->match.flow)
    function->match.flow = lc_dataflow_evaluate(&function->code, function->match.arena);
  return function->match.flow;
}
