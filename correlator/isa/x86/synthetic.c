// A typical AVX or AVX-512 instruction for each operation. Where an operation has many forms, as
// comparing and selecting do, one of like cost stands for them.
#include "isa/x86/x86.h"

#include <string.h>

#define FLOATS(stem) {0, 0, ZYDIS_MNEMONIC_##stem##PS, ZYDIS_MNEMONIC_##stem##PD}
#define INTEGERS(stem)                                                                             \
  {ZYDIS_MNEMONIC_##stem##B, ZYDIS_MNEMONIC_##stem##W, ZYDIS_MNEMONIC_##stem##D,                   \
   ZYDIS_MNEMONIC_##stem##Q}
#define ANY(name)                                                                                  \
  {ZYDIS_MNEMONIC_##name, ZYDIS_MNEMONIC_##name, ZYDIS_MNEMONIC_##name, ZYDIS_MNEMONIC_##name}

static const struct {
  unsigned sources;
  ZydisMnemonic floats[4], integers[4]; // for elements of 8, 16, 32 and 64 bits
} typical[LC_OP_CONTROL + 1] = {
    [LC_OP_MOVE] = {1, ANY(VMOVUPS), ANY(VMOVUPS)},
    [LC_OP_ADD_SUB] = {2, FLOATS(VADD), INTEGERS(VPADD)},
    [LC_OP_MUL] = {2,
                   FLOATS(VMUL),
                   {0, ZYDIS_MNEMONIC_VPMULLW, ZYDIS_MNEMONIC_VPMULLD, ZYDIS_MNEMONIC_VPMULLQ}},
    [LC_OP_FMA] = {2, FLOATS(VFMADD231), ANY(VPMADDWD)},
    [LC_OP_DIV] = {2, FLOATS(VDIV), {0}},
    [LC_OP_SQRT] = {1, FLOATS(VSQRT), {0}},
    [LC_OP_RECIPROCAL] = {1, FLOATS(VRCP14), {0}},
    [LC_OP_RECIPROCAL_SQRT] = {1, FLOATS(VRSQRT14), {0}},
    [LC_OP_MIN_MAX] = {2, FLOATS(VMAX), ANY(VPMAXSD)},
    [LC_OP_COMPARE] = {2, FLOATS(VMAX), ANY(VPMAXSD)},
    [LC_OP_LOGIC] = {2, ANY(VANDPS), ANY(VANDPS)},
    [LC_OP_SHIFT] = {2, {0}, ANY(VPSLLVD)},
    [LC_OP_SELECT] = {2, ANY(VANDPS), ANY(VANDPS)},
    [LC_OP_SHUFFLE] = {2, ANY(VUNPCKLPS), ANY(VUNPCKLPS)},
    [LC_OP_CONVERT] = {1, ANY(VCVTDQ2PS), {0}},
};

static ZydisMnemonic mnemonic_of(struct lc_synthetic_insn synthetic) {
  unsigned bits = synthetic.element_bits * synthetic.lanes;
  if (synthetic.operation == LC_OP_MOVE && bits < 128 && (synthetic.loads || synthetic.stores))
    return bits == 64 ? ZYDIS_MNEMONIC_VMOVSD : ZYDIS_MNEMONIC_VMOVSS;
  if (synthetic.operation == LC_OP_RECIPROCAL && bits < 512)
    return ZYDIS_MNEMONIC_VRCPPS;
  if (synthetic.operation == LC_OP_RECIPROCAL_SQRT && bits < 512)
    return ZYDIS_MNEMONIC_VRSQRTPS;
  unsigned size = (unsigned)__builtin_ctz(synthetic.element_bits / 8);
  return synthetic.is_float ? typical[synthetic.operation].floats[size]
                            : typical[synthetic.operation].integers[size];
}

static void add_register(ZydisEncoderRequest *request, int reg) {
  request->operands[request->operand_count++] =
      (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = (ZydisRegister)reg};
}

size_t lc_x86_encode(struct lc_synthetic_insn synthetic, uint8_t bytes[LC_MAX_INSN_BYTES]) {
  if (synthetic.operation == LC_OP_CONTROL) {
    static const uint8_t call[] = {0xE8, 0, 0, 0, 0};
    memcpy(bytes, call, sizeof call);
    return sizeof call;
  }
  unsigned bits = synthetic.element_bits * synthetic.lanes;
  int first = lc_x86_vector_register(0, bits);
  ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                 .mnemonic = mnemonic_of(synthetic)};
  add_register(&request, first);
  if (bits > 256)
    add_register(&request, ZYDIS_REGISTER_K0);
  for (unsigned source = 1; source <= typical[synthetic.operation].sources; source++)
    add_register(&request, first + (int)source);
  if (synthetic.loads || synthetic.stores) {
    unsigned size = ZydisRegisterGetWidth(request.machine_mode, first) / 8;
    if (synthetic.operation == LC_OP_MOVE && bits < 128)
      size = bits == 64 ? 8 : 4;
    request.operands[synthetic.stores ? 0 : request.operand_count - 1] =
        (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_MEMORY,
                              .mem = {.base = ZYDIS_REGISTER_RDI, .size = (ZyanU16)size}};
  }
  ZyanUSize length = LC_MAX_INSN_BYTES;
  if (!request.mnemonic || ZYAN_FAILED(ZydisEncoderEncodeInstruction(&request, bytes, &length)))
    return 0;
  return length;
}
