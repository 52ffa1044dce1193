// A CPU's model file, and the model's use of whatever figures it accepts.
#include "fuzz.h"

#include "isa/isa.h"
#include "model/model.h"

static void time_a_loop(const struct lc_cpu *cpu, struct lc_arena *arena) {
  static const struct lc_synthetic_insn synthetic[] = {{LC_OP_FMA, true, 64, 2, true, false},
                                                       {LC_OP_DIV, true, 32, 4, false, false},
                                                       {LC_OP_MOVE, true, 64, 2, false, true}};
  struct lc_decoder *decoder;
  if (!is_accepted(lc_decoder_create(cpu->arch, cpu->vector_bits, &decoder)))
    return;
  struct lc_trace trace = {0};
  for (uint32_t at = 0; at < LC_COUNT_OF(synthetic); at++) {
    const struct lc_insn *insn = lc_insn_synthesize(decoder, synthetic[at], arena);
    if (insn)
      LC_PUSH(arena, &trace, {.insn = insn, .address = {.base = at + 1, .stream = at + 1}});
  }
  struct lc_model *model = lc_model_create(cpu);
  lc_model_loop(model, &trace, arena);
  lc_model_destroy(model);
  lc_decoder_destroy(decoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  LC_SCRATCH(arena);
  struct lc_cpu *cpu;
  if (is_accepted(lc_cpu_open_any(as_file(data, size, &arena), &cpu))) {
    time_a_loop(cpu, &arena);
    lc_cpu_close(cpu);
  }
  return 0;
}
