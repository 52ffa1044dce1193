// Floating-point arithmetic on one lane, as bits.
#pragma once

#include "isa/semantics.h"

uint64_t lc_floats_calculate(const struct lc_vector_effect *effect, uint64_t a, uint64_t b,
                             uint64_t c);
