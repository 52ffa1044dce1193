// What one thread needs to cost the loops of a module.
#pragma once

#include "cost/callee.h"
#include "cost/loop_cost.h"
#include "reuse/inferred.h"

struct lc_cost_context {
  struct lc_image *image;
  const struct lc_loop_index *loop_index;
  struct lc_catalog *catalog;
  const struct lc_cpu *cpu;
  const struct lc_profile_module *profile; // or NULL
  const struct lc_profile *run;            // that it is a part of
  bool skips_insn_ports;    // changes no figure, and saves time where only totals are read
  bool models_profiled_cpu; // all of that profile ran on such a core

  // Set by lc_cost_context_init.
  struct lc_decoder *decoder;
  struct lc_model *model;
  struct lc_callees callees, library_callees;
  struct lc_libraries libraries;
  bool flushes_denormals; // the program starts by turning them off
};

// Whether or not this fails, the context must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_cost_context_init(struct lc_cost_context *context);
void lc_cost_context_deinit(struct lc_cost_context *context);

// A loop's account and its summary ask for the same nest.
struct lc_recent_nest {
  bool is_set;
  double trip_count, working_set; // 0 if not known
  struct lc_inferred_nest inferred;
};

// A function, decoded and matched. Its loops are timed when they are first asked for.
struct lc_decoded_function {
  struct lc_cfg cfg;
  struct lc_code code;
  struct lc_match match;
  struct lc_loop_cost *loop_cost;      // for each loop; without paths until then
  struct lc_recent_nest *recent_nests; // for each loop
};

struct lc_decoded_function *lc_function_decode(struct lc_cost_context *context, uint32_t index,
                                               struct lc_arena *arena);
const struct lc_loop_cost *lc_function_loop_cost(struct lc_cost_context *context,
                                                 struct lc_decoded_function *function,
                                                 uint32_t loop);
// A match has none if the function has no binary loop.
struct lc_dataflow *lc_function_dataflow(struct lc_decoded_function *function);
