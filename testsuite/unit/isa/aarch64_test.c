#include "summary.h"
#include "unit.h"

static const struct golden integers[] = {
    {"20044091", "add x0, x1, #0x1, lsl #12", "add 1x64 r:x1 w:x0; x0:64=add x1:64,4096"},
    {"ff430091", "add sp, sp, #0x10", "add 1x64 r:sp w:sp; sp:64=add sp:64,16"},
    {"2008024b", "sub w0, w1, w2, lsl #2", "add 1x32 r:x1,x2 w:x0; x0:32=sub x1:32,x2:32<<2"},
    {"2004428b", "add x0, x1, x2, lsr #1", "add 1x64 r:x1,x2 w:x0"},
    {"20cc228b", "add x0, x1, w2, sxtw #3", "add 1x64 r:x1,x2 w:x0; x0:64=add x1:64,s:x2:32<<3"},
    {"000400f1", "subs x0, x0, #0x1",
     "add 1x64 r:x0 w:x0,flags; x0:64=sub x0:64,1; flags=cmp x0:64,1"},
    {"1f00016b", "cmp w0, w1", "compare 1x32 r:x0,x1 w:flags; flags=cmp x0:32,x1:32"},
    {"1f2000b1", "cmn x0, #0x8", "compare 1x64 r:x0 w:flags; flags=cmp x0:64,-8"},
    {"e00301cb", "neg x0, x1", "add 1x64 r:x1 w:x0; x0:64=sub 0,x1:64"},
    {"1f0840f2", "tst x0, #0x7", "compare 1x64 r:x0 w:flags; =and x0:64,7"},
    {"20ec7c92", "and x0, x1, #0xfffffffffffffff0", "logic 1x64 r:x1 w:x0; x0:64=and x1:64,-16"},
    {"20cc0012", "and w0, w1, #0xf0f0f0f", "logic 1x32 r:x1 w:x0; x0:32=and x1:32,252645135"},
    {"e00301aa", "mov x0, x1", "move 1x64 r:x1 w:x0 rename; x0:64=copy x1:64"},
    {"e0031f2a", "mov w0, wzr", "move 1x32 w:x0 zero; x0:32=copy 0"},
    {"e00321aa", "mvn x0, x1", "logic 1x64 r:x1 w:x0; x0:64=sub -1,x1:64"},
    {"80008012", "mov w0, #-0x5", "move 1x32 w:x0; x0:32=copy -5"},
    {"2000a0d2", "mov x0, #0x10000", "move 1x64 w:x0; x0:64=copy 65536"},
    {"2000a0f2", "movk x0, #0x1, lsl #16", "move 1x64 r:x0 w:x0; x0:64=insert x0:64,1<<16"},
    {"00000090", "adrp x0, 0x1000", "address 1x64 w:x0; x0:64=copy 4096"},
    {"a0000010", "adr x0, 0x1014", "address 1x64 w:x0; x0:64=copy 4116"},
    {"20f07dd3", "lsl x0, x1, #3", "shift 1x64 r:x1 w:x0; x0:64=shl x1:64,3"},
    {"207c0453", "lsr w0, w1, #4", "shift 1x32 r:x1 w:x0; x0:32=shr x1:32,4"},
    {"20fc7f93", "asr x0, x1, #63", "shift 1x64 r:x1 w:x0; x0:64=shr s:x1:64,63"},
    {"207c4093", "sxtw x0, w1", "move 1x64 r:x1 w:x0; x0:64=copy s:x1:32"},
    {"207c7d93", "sbfiz x0, x1, #3, #32", "shift 1x64 r:x1 w:x0; x0:64=copy s:x1:32<<3"},
    {"207c42d3", "ubfx x0, x1, #2, #30", "shift 1x64 r:x1 w:x0; x0:64=shr x1:32,2"},
    {"2020c29a", "lsl x0, x1, x2", "shift 1x64 r:x1,x2 w:x0; x0:64=shl x1:64,x2:64"},
    {"207c029b", "mul x0, x1, x2", "mul 1x64 r:x1,x2 w:x0; x0:64=mul x1:64,x2:64"},
    {"208c021b", "msub w0, w1, w2, w3",
     "fma 1x32 r:x1,x2,x3 w:x0 adds:x3; x0:32=msub x1:32,x2:32,x3:32"},
    {"200c229b", "smaddl x0, w1, w2, x3",
     "fma 1x64 r:x1,x2,x3 w:x0 adds:x3; x0:64=madd s:x1:32,s:x2:32,x3:64"},
    {"200cc21a", "sdiv w0, w1, w2", "div 1x32 r:x1,x2 w:x0"},
    {"20b0829a", "csel x0, x1, x2, lt",
     "select 1x64 < r:x1,x2,flags w:x0; x0:64=select x1:64,x2:64"},
    {"e0979f1a", "cset w0, hi", "select 1x32 <=u r:flags w:x0; x0:32=select 0,1"},
    {"e0139fda", "csetm x0, eq", "select 1x64 != r:flags w:x0; x0:64=select 0,-1"},
    {"2004819a", "cinc x0, x1, ne", "select 1x64 == r:x1,flags w:x0"},
    {"041843fa", "ccmp x0, #0x3, #0x4, ne",
     "compare 1x64 != r:x0,flags w:flags; flags=cmp x0:64,3"},
};

static const struct golden control[] = {
    {"10000014", "b 0x1040", "control 1x64 jump 0x1040"},
    {"c3ffff54", "b.lo 0xff8", "control 1x64 branch <u 0xff8 r:flags"},
    {"83ffff35", "cbnz w3, 0xff0", "control 1x32 branch != 0xff0 r:x3; =cmp x3:32,0"},
    {"43001036", "tbz w3, #0x2, 0x1008", "control 1x32 branch == 0x1008 r:x3; =and x3:32,4"},
    {"4300f837", "tbnz w3, #0x1f, 0x1008", "control 1x32 branch < 0x1008 r:x3; =cmp x3:32,0"},
    {"40000094", "bl 0x1100", "control 1x64 call 0x1100 w:x30"},
    {"00021fd6", "br x16", "control 1x64 jump* r:x16"},
    {"40003fd6", "blr x2", "control 1x64 call* r:x2 w:x30"},
    {"c0035fd6", "ret", "control 1x64 return r:x30"},
    {"007d20d4", "brk #0x3e8", "control 1x64 trap"},
    {"1f2003d5", "nop", "nop 1x64 padding"},
    {"5f2403d5", "bti c", "nop 1x64"},
    {"00000000", "udf #0x0", "control 1x64 trap padding"},
};

static const struct golden memory[] = {
    {"200840f9", "ldr x0, [x1, #0x10]", "move 1x64 w:x0 load 8[x1+16]; x0:64=copy mem64@0"},
    {"204440b8", "ldr w0, [x1], #0x4",
     "move 1x32 w:x0,x1 back:x1 load 4[x1]; x0:32=copy mem32@0; x1:64=add x1:64,4"},
    {"008c1ff8", "str x0, [x0, #-0x8]!",
     "move 1x64 r:x0 w:x0 back:x0 store 8[x0-8]; mem64@0=copy x0:64; x0:64=add x0:64,-8"},
    {"3f682238", "strb wzr, [x1, x2]", "move 1x32 store 1[x1+x2*1]; mem8@0=copy 0"},
    {"20d8a2b8", "ldrsw x0, [x1, w2, sxtw #2]",
     "move 1x64 w:x0 load 4[x1+x2*4] sxtw; x0:64=copy s:mem32@0"},
    {"2000c039", "ldrsb w0, [x1]", "move 1x32 w:x0 load 1[x1]; x0:32=copy s:mem8@0"},
    {"a0835ef8", "ldur x0, [x29, #-0x18]", "move 1x64 w:x0 load 8[x29-24]; x0:64=copy mem64@0"},
    {"00010058", "ldr x0, 0x1020", "move 1x64 w:x0 load 8[+4128]; x0:64=copy mem64@0"},
    {"fd7bbea9", "stp x29, x30, [sp, #-0x20]!",
     "move 1x64 r:x29,x30 w:sp back:sp store 16[sp-32]; mem64@0=copy x29:64; mem64@8=copy x30:64; "
     "sp:64=add sp:64,-32"},
    {"fd7bc2a8", "ldp x29, x30, [sp], #0x20",
     "move 1x64 w:x29,x30,sp back:sp load 16[sp]; x29:64=copy mem64@0; x30:64=copy mem64@8; "
     "sp:64=add sp:64,32"},
    {"40044169", "ldpsw x0, x1, [x2, #0x8]",
     "move 1x64 w:x0,x1 load 8[x2+8]; x0:64=copy s:mem32@0; x1:64=copy s:mem32@4"},
    {"20fcdf88", "ldar w0, [x1]", "move 1x32 w:x0 load 4[x1]; x0:32=copy mem32@0"},
    {"207c02c8", "stxr w2, x0, [x1]", "move 1x64 r:x0 w:x2 store 8[x1]; mem64@0=copy x0:64"},
    {"4100e0b8", "ldaddal w0, w1, [x2]", "other 1x64 r:x0 w:x1 load store 4[x2]"},
    {"008080f9", "prfm pldl1keep, [x0, #0x100]", "move 1x64 prefetch 64[x0+256]"},
    {"207862bc", "ldr s0, [x1, x2, lsl #2]", "move 1xv32 w:v0 load 4[x1+x2*4]"},
    {"208440fc", "ldr d0, [x1], #0x8", "move 1xt64 w:x1,v0 back:x1 load 8[x1]; x1:64=add x1:64,8"},
    {"2068e23c", "ldr q0, [x1, x2]", "move 2xt64 w:v0 load 16[x1+x2*1]"},
    {"00043fad", "stp q0, q1, [x0, #-0x20]", "move 2xt64 r:v0,v1 store 32[x0-32]"},
    {"00a8df4c", "ld1 { v0.4s, v1.4s }, [x0], #32",
     "move 4xv32 w:x0,v0,v1 back:x0 load 32[x0]; x0:64=add x0:64,32"},
    {"008cc24c", "ld2 { v0.2d, v1.2d }, [x0], x2",
     "move 2xv64 r:x2 w:x0,v0,v1 back:x0 load 32[x0]; x0:64=add x0:64,x2:64"},
    {"0040004c", "st3 { v0.16b, v1.16b, v2.16b }, [x0]", "move 16xv8 r:v0,v1,v2 store 48[x0]"},
    {"0090400d", "ld1 { v0.s }[1], [x0]", "move 1xv32 r:v0 w:v0 load 4[x0]"},
    {"00cc404d", "ld1r { v0.2d }, [x0]", "move 2xv64 w:v0 load 8[x0] broadcast"},
};

static const struct golden neon[] = {
    {"2028621e", "fadd d0, d1, d2", "add 1xf64 r:v1,v2 w:v0"},
    {"200c021f", "fmadd s0, s1, s2, s3", "fma 1xf32 r:v1,v2,v3 w:v0 adds:v3"},
    {"20cc624e", "fmla v0.2d, v1.2d, v2.2d", "fma 2xf64 r:v0,v1,v2 w:v0 adds:v0"},
    {"2090a24f", "fmul v0.4s, v1.4s, v2.s[1]", "mul 4xf32 r:v1,v2 w:v0"},
    {"20fc222e", "fdiv v0.2s, v1.2s, v2.2s", "div 2xf32 r:v1,v2 w:v0"},
    {"20d8707e", "faddp d0, v1.2d", "add 1xf64 r:v1 w:v0"},
    {"0820601e", "fcmp d0, #0.0", "compare 1xf64 r:v0 w:flags"},
    {"20cc621e", "fcsel d0, d1, d2, gt", "select 1xf64 > r:v1,v2,flags w:v0"},
    {"2000229e", "scvtf s0, x1", "convert 1xf64 r:x1 w:v0"},
    {"20c0221e", "fcvt d0, s1", "convert 1xf64 r:v1 w:v0"},
    {"2078614e", "fcvtl2 v0.2d, v1.4s", "convert 2xf64 r:v1 w:v0"},
    {"20a4200f", "sshll v0.2d, v1.2s, #0x0", "shift 2xv64 r:v1 w:v0"},
    {"2028610e", "xtn v0.4h, v1.4s", "shuffle 4xv32 r:v1 w:v0"},
    {"2000624e", "saddl2 v0.4s, v1.8h, v2.8h", "add 4xv32 r:v1,v2 w:v0"},
    {"2000679e", "fmov d0, x1", "move 1xf64 r:x1 w:v0; d0:64=copy x1:64"},
    {"2040601e", "fmov d0, d1", "move 1xt64 r:v1 w:v0 rename"},
    {"201ca14e", "mov v0.16b, v1.16b", "move 16xt8 r:v1 w:v0 rename"},
    {"00e4006f", "movi v0.2d, #0000000000000000", "move 2xt64 w:v0 zero"},
    {"201c226e", "eor v0.16b, v1.16b, v2.16b", "logic 16xt8 r:v1,v2 w:v0"},
    {"201c626e", "bsl v0.16b, v1.16b, v2.16b", "select 16xt8 r:v0,v1,v2 w:v0"},
    {"200c044e", "dup v0.4s, w1", "shuffle 4xv32 r:x1 w:v0"},
    {"201c184e", "mov v0.d[1], x1", "shuffle 1xv64 r:x1,v0 w:v0"},
    {"203c0a0e", "umov w0, v1.h[2]", "shuffle 1xv16 r:v1 w:x0"},
    {"2038824e", "zip1 v0.4s, v1.4s, v2.4s", "shuffle 4xv32 r:v1,v2 w:v0"},
    {"20b8b14e", "addv s0, v1.4s", "add 4xv32 r:v1 w:v0"},
};

static const struct golden sve[] = {
    {"e0e3e004", "cntd x0", "move 1x64 w:x0; x0:64=copy 4"},
    {"e0e3a304", "cntw x0, all, mul #0x4", "move 1x64 w:x0; x0:64=copy 32"},
    {"20e12004", "cntb x0, vl16", "move 1x64 w:x0; x0:64=copy 16"},
    {"e0e3b004", "incw x0", "add 1x64 r:x0 w:x0; x0:64=add x0:64,8"},
    {"e0e7f104", "decd x0, all, mul #0x2", "add 1x64 r:x0 w:x0; x0:64=sub x0:64,8"},
    {"e0ffa004", "uqdecw w0", "add 1x32 r:x0 w:x0; x0:32=sub x0:32,8"},
    {"c0573f04", "addvl x0, sp, #-0x2", "add 1x64 r:sp w:x0; x0:64=add sp:64,-64"},
    {"6050bf04", "rdvl x0, #0x3", "move 1x64 w:x0; x0:64=copy 96"},
    {"201ce225", "whilelo p0.d, x1, x2", "compare 4xv64 r:x1,x2 w:p0,flags; flags=cmp x1:64,x2:64"},
    {"e007a225", "whilelt p0.s, wzr, w2", "compare 8xv32 r:x2 w:p0,flags; flags=cmp 0,x2:32"},
    {"e0e39825", "ptrue p0.s", "move 8xv32 w:p0"},
    {"20c05025", "ptest p0, p1.b", "compare 1xt64 r:p0,p1 w:flags"},
    {"e0c3f004", "incd z0.d", "add 4xv64 r:v0 w:v0"},
    {"0040a104", "index z0.s, #0x0, #0x1", "move 8xv32 w:v0"},
    {"0040e1a5", "ld1d { z0.d }, p0/z, [x0, x1, lsl #3]",
     "move 4xv64 r:p0 w:v0 load 32[x0+x1*8] masked"},
    {"00a042a5", "ld1w { z0.s }, p0/z, [x0, #0x2, mul vl]",
     "move 8xv32 r:p0 w:v0 load 32[x0+64] masked"},
    {"00a081a4", "ld1sw { z0.d }, p0/z, [x0, #0x1, mul vl]",
     "move 4xv64 r:p0 w:v0 load 16[x0+16] masked"},
    {"004041e4", "st1b { z0.s }, p0, [x0, x1]", "move 8xv32 r:v0,p0 store 8[x0+x1*1] masked"},
    {"00e0a1a5", "ld2d { z0.d, z1.d }, p0/z, [x0, #0x2, mul vl]",
     "move 4xv64 r:p0 w:v0,v1 load 64[x0+64] masked"},
    {"006061e5", "st4w { z0.s - z3.s }, p0, [x0, x1, lsl #2]",
     "move 8xv32 r:v0,v1,v2,v3,p0 store 128[x0+x1*4] masked"},
    {"00e0c285", "ld1rd { z0.d }, p0/z, [x0, #0x10]",
     "move 4xv64 r:p0 w:v0 load 8[x0+16] masked broadcast"},
    {"002001a5", "ld1rqw { z0.s }, p0/z, [x0, #0x10]",
     "move 8xv32 r:p0 w:v0 load 16[x0+16] masked broadcast"},
    {"00c0e1c5", "ld1d { z0.d }, p0/z, [x0, z1.d, lsl #3]",
     "move 4xv64 r:p0 w:v0 load 32[x0+v1*8] masked gather"},
    {"00404085", "ld1w { z0.s }, p0/z, [x0, z0.s, sxtw]",
     "move 8xv32 r:p0 w:v0 load 32[x0+v0*1] masked gather"},
    {"20a042e5", "st1w { z0.d }, p0, [z1.d, #0x8]",
     "move 4xv64 r:v0,p0 store 16[v1+8] masked gather"},
    {"e0478085", "ldr z0, [sp, #0x1, mul vl]", "move 4xt64 w:v0 load 32[sp+32]"},
    {"e40f80e5", "str p4, [sp, #0x3, mul vl]", "move 1xt64 r:p4 store 4[sp+12]"},
    {"20bc2004", "movprfx z0, z1", "move 4xt64 r:v1 w:v0 rename"},
    {"20306104", "mov z0.d, z1.d", "move 4xt64 r:v1 w:v0 rename"},
    {"2000e265", "fmla z0.d, p0/m, z1.d, z2.d", "fma 4xf64 r:v0,v1,v2,p0 w:v0 adds:v0"},
    {"20808d65", "fdiv z0.s, p0/m, z0.s, z1.s", "div 8xf32 r:v0,v1,p0 w:v0"},
    {"20a0cd65", "fsqrt z0.d, p0/m, z1.d", "sqrt 4xf64 r:v0,v1,p0 w:v0 merges:v0"},
    {"20a0cb65", "fcvt z0.d, p0/m, z1.s", "convert 4xf64 r:v0,v1,p0 w:v0 merges:v0"},
    {"2020d865", "fadda d0, p0, d0, z1.d", "add 4xf64 r:v0,v1,p0 w:v0"},
    {"1140c165", "fcmgt p1.d, p0/z, z0.d, z1.d", "compare 4xf64 r:v0,v1,p0 w:p1"},
    {"20c0a205", "sel z0.s, p0, z1.s, z2.s", "select 8xv32 r:v1,v2,p0 w:v0"},
    {"2038f005", "sunpklo z0.d, z1.s", "shuffle 4xv64 r:v1 w:v0"},
    {"2060a204", "mul z0.s, z1.s, z2.s", "mul 8xv32 r:v1,v2 w:v0"},
};

static void instructions_are_described_exactly(void **state) {
  (void)state;
  check_goldens(LC_ARCH_AARCH64, integers, LC_COUNT_OF(integers));
  check_goldens(LC_ARCH_AARCH64, control, LC_COUNT_OF(control));
  check_goldens(LC_ARCH_AARCH64, memory, LC_COUNT_OF(memory));
  check_goldens(LC_ARCH_AARCH64, neon, LC_COUNT_OF(neon));
  check_goldens(LC_ARCH_AARCH64, sve, LC_COUNT_OF(sve));
}

static void sve_sizes_follow_the_vector_length(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_decoder *decoder;
  assert_null(lc_decoder_create(LC_ARCH_AARCH64, 512, &decoder));
  struct lc_insn count = decode_hex(decoder, "e0e3e004", &arena); // cntd x0
  assert_int_equal(count.effects[0].a.value, 8);
  struct lc_insn load = decode_hex(decoder, "00a042a5", &arena); // ld1w of [x0, #2, mul vl]
  assert_string_equal(load.mnemonic, "ld1w");
  assert_int_equal(load.lanes, 16);
  assert_int_equal(load.access.displacement, 128);
  assert_string_equal(lc_insn_extension(decoder, &load), "sve");
  lc_decoder_destroy(decoder);

  struct lc_error *error = lc_decoder_create(LC_ARCH_AARCH64, 100, &decoder);
  assert_non_null(error);
  lc_error_destroy(error);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(instructions_are_described_exactly),
      cmocka_unit_test(sve_sizes_follow_the_vector_length),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
