// What the mnemonic of an instruction on floats says about its vector effect. `cvttsd2si` reads a
// scalar double, rounds it towards zero, and gives an integer as wide as its register.
#include "isa/x86/x86.h"

#include <string.h>

// The digits name the operands that are multiplied, and then the one that is added.
static void describe_multiply_add(const char *name, struct lc_vector_effect *effect) {
  const struct lc_vector_operand operands[] = {effect->to, effect->a, effect->b};
  const char *digits = strpbrk(name, "123");
  effect->a = operands[digits[0] - '1'];
  effect->b = operands[digits[1] - '1'];
  effect->c = operands[digits[2] - '1'];
  effect->negates_product = name[1] == 'n';
  effect->negates_addend = digits[-1] == 'b';
}

// Of a type in a conversion's mnemonic, such as "pd" or "dq". That of "si" is its operand's.
static uint8_t type_bytes(const char type[2], struct lc_vector_operand operand) {
  if (type[1] == 'i')
    return operand.bytes;
  return type[1] == 'd' || type[0] == 'q' ? 8 : 4;
}

void lc_x86_describe_floats(const char *name, int control, struct lc_vector_effect *effect) {
  // eq, lt, le, unordered, and their opposites; the next eight differ for unordered operands.
  static const uint8_t predicates[] = {2, 1, 3, 8, 13, 14, 12, 7};
  const char *type = name + strlen(name) - 2;
  effect->lane_bytes = effect->source_bytes = type_bytes(type, effect->to);
  if (*type == 's' && effect->to.reg >= LC_REG_VECTOR && effect->to.reg < LC_REG_MASK)
    effect->upper = effect->kind == LC_VECTOR_FLOAT_MUL_ADD ? effect->to : effect->a;
  else if (*type == 's')
    effect->to.bytes = effect->lane_bytes;
  if (effect->kind >= LC_VECTOR_FLOAT_SQRT)
    effect->a = (struct lc_vector_operand){0};
  if (effect->kind >= LC_VECTOR_FLOAT_RESIZE)
    effect->source_bytes = type_bytes(strchr(name, '2') - 2, effect->b);
  if (effect->kind == LC_VECTOR_FLOAT_MUL_ADD)
    describe_multiply_add(name, effect);
  else if (effect->kind == LC_VECTOR_FLOAT_COMPARE)
    effect->truth_table = predicates[control % 8] ^ (control & 8);
  else if (effect->kind == LC_VECTOR_FLOAT_ORDER)
    effect->to = effect->upper = (struct lc_vector_operand){0};
  else if (effect->kind == LC_VECTOR_FLOAT_ROUND && !(control & 4))
    effect->rounding = (enum lc_rounding)(control & 3);
  else if (lc_text_starts_with(name, "cvtt"))
    effect->rounding = LC_ROUND_TO_ZERO;
}
