// A typical instruction for each operation: NEON's up to 128 bits, SVE's above. The words below
// work on v0, v1 and v2, or z0, z1 and z2, and have zeros where the size of the elements goes.
#include "isa/aarch64/aarch64.h"

struct words {
  uint32_t neon, sve;
};

static const struct words floats[LC_OP_CONTROL + 1] = {
    [LC_OP_ADD_SUB] = {0x4e22d420, 0x65020020},         // fadd
    [LC_OP_MUL] = {0x6e22dc20, 0x65020820},             // fmul
    [LC_OP_FMA] = {0x4e22cc20, 0x65220020},             // fmla
    [LC_OP_DIV] = {0x6e22fc20, 0x650d8020},             // fdiv
    [LC_OP_SQRT] = {0x6ea1f820, 0x650da020},            // fsqrt
    [LC_OP_RECIPROCAL] = {0x4ea1d820, 0x650e3020},      // frecpe
    [LC_OP_RECIPROCAL_SQRT] = {0x6ea1d820, 0x650f3020}, // frsqrte
    [LC_OP_MIN_MAX] = {0x4e22f420, 0x65068020},         // fmax
    [LC_OP_COMPARE] = {0x6e22e420, 0x65024021},         // fcmge
    [LC_OP_CONVERT] = {0x4e218820, 0x6500a020},         // frintn
};

static const struct words integers[LC_OP_CONTROL + 1] = {
    [LC_OP_ADD_SUB] = {0x4e228420, 0x04220020}, // add
    [LC_OP_MUL] = {0x4e229c20, 0x04100020},     // mul
    [LC_OP_FMA] = {0x4e229420, 0x04024020},     // mla
    [LC_OP_DIV] = {0, 0x04140020},              // sdiv
    [LC_OP_MIN_MAX] = {0x4e226420, 0x04080020}, // smax
    [LC_OP_COMPARE] = {0x4e223420, 0x24028031}, // cmgt
    [LC_OP_SHIFT] = {0x6e224420, 0x04138020},   // ushl, lsl
    [LC_OP_SHUFFLE] = {0x4e023820, 0x05226020}, // zip1
};

static uint32_t move_word(struct lc_synthetic_insn synthetic, unsigned bits) {
  if (!synthetic.loads && !synthetic.stores)
    return bits > 128 ? 0x04613020 : 0x4ea11c20; // mov
  if (bits > 128)
    return synthetic.loads ? 0xa5e0a000 : 0xe5e0e000;                   // ld1d, st1d
  return (bits > 64 ? 0x3d800000 : 0xfd000000) | synthetic.loads << 22; // of q0 or d0
}

static uint32_t word_of(struct lc_synthetic_insn synthetic) {
  unsigned bits = synthetic.element_bits * synthetic.lanes;
  if (synthetic.operation == LC_OP_CONTROL)
    return 0x94000000; // bl
  if (synthetic.operation == LC_OP_MOVE)
    return move_word(synthetic, bits);
  if (synthetic.loads || synthetic.stores)
    return 0;
  if (synthetic.operation == LC_OP_LOGIC || synthetic.operation == LC_OP_SELECT)
    return bits > 128 ? 0x04223020 : 0x4e221c20; // and
  bool is_float = synthetic.is_float && synthetic.operation != LC_OP_SHUFFLE;
  struct words words = (is_float ? floats : integers)[synthetic.operation];
  uint32_t word = bits > 128 ? words.sve : words.neon;
  unsigned size = (unsigned)__builtin_ctz(synthetic.element_bits / 8);
  if (is_float && bits <= 128)
    size = size == 3;
  return word ? word | size << 22 : 0;
}

size_t lc_a64_encode(struct lc_synthetic_insn synthetic, uint8_t bytes[LC_MAX_INSN_BYTES]) {
  uint32_t word = word_of(synthetic);
  for (unsigned at = 0; at < 4; at++)
    bytes[at] = (uint8_t)(word >> 8 * at);
  return word ? 4 : 0;
}
