// The x86-64 instructions whose effect is LC_EFFECT_NAMED. Compilers use them to round trip counts.
#pragma once

#include <stdint.h>

// The operands have `bits` bits, and the result may have more.
uint64_t lc_bit_manipulation(const char *mnemonic, uint64_t a, uint64_t b, unsigned bits);
