// Singles are computed as doubles and rounded once more. That gives the same result, but for a rare
// last bit of a fused multiply-add.
#include "sampler/replay/floats.h"

#include "base/integer.h"

#include <math.h>

union number {
  uint64_t bits;
  double wide;
  float narrow;
};

static double value_of(uint64_t bits, unsigned size) {
  union number number = {bits};
  return size == sizeof(double) ? number.wide : number.narrow;
}

static uint64_t bits_of(double value, unsigned size) {
  union number number = {0};
  if (size == sizeof(double))
    number.wide = value;
  else
    number.narrow = (float)value;
  return number.bits;
}

static double rounded(double value, enum lc_rounding rounding) {
  static double (*const functions[])(double) = {rint, floor, ceil, trunc};
  return functions[rounding](value);
}

// One that does not fit becomes the most negative.
static uint64_t integer_of(double whole, unsigned size) {
  double limit = ldexp(1, (int)(8 * size - 1));
  return (uint64_t)(int64_t)(fabs(whole) < limit ? whole : -limit);
}

// The bit of a comparison's truth table.
static unsigned relation_of(double a, double b) {
  return isunordered(a, b) ? 3 : (a >= b) + (a > b);
}

static double arithmetic(const struct lc_vector_effect *effect, double a, double b, double c) {
  switch (effect->kind) {
  case LC_VECTOR_FLOAT_ADD:
    return a + b;
  case LC_VECTOR_FLOAT_SUB:
    return a - b;
  case LC_VECTOR_FLOAT_MUL:
    return a * b;
  case LC_VECTOR_FLOAT_DIV:
    return a / b;
  case LC_VECTOR_FLOAT_MUL_ADD:
    return fma(effect->negates_product ? -a : a, b, effect->negates_addend ? -c : c);
  case LC_VECTOR_FLOAT_MIN:
    return a < b ? a : b;
  case LC_VECTOR_FLOAT_MAX:
    return a > b ? a : b;
  case LC_VECTOR_FLOAT_SQRT:
    return sqrt(b);
  case LC_VECTOR_FLOAT_ROUND:
    return rounded(b, effect->rounding);
  default:
    return b;
  }
}

uint64_t lc_floats_calculate(const struct lc_vector_effect *effect, uint64_t a, uint64_t b,
                             uint64_t c) {
  static const uint64_t flags[] = {LC_FLAG_CARRY, LC_FLAG_ZERO, 0,
                                   LC_FLAG_CARRY | LC_FLAG_ZERO | LC_FLAG_PARITY};
  unsigned from = effect->source_bytes, to = effect->lane_bytes;
  double x = value_of(a, from), y = value_of(b, from);
  switch (effect->kind) {
  case LC_VECTOR_FLOAT_COMPARE:
    return -(uint64_t)(effect->truth_table >> relation_of(x, y) & 1);
  case LC_VECTOR_FLOAT_ORDER:
    return flags[relation_of(x, y)];
  case LC_VECTOR_FLOAT_FROM_INTEGER:
    return bits_of(effect->is_signed ? (double)lc_sign_extend(b, 8 * from) : (double)b, to);
  case LC_VECTOR_FLOAT_TO_INTEGER:
    return integer_of(rounded(y, effect->rounding), to);
  default:
    return bits_of(arithmetic(effect, x, y, value_of(c, from)), to);
  }
}
