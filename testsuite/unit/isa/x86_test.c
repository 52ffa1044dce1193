#include "summary.h"
#include "unit.h"

static const struct golden integers[] = {
    {"488b4cc708", "movq 0x8(%rdi,%rax,8), %rcx",
     "move 1x64 w:rcx load 8[rdi+rax*8+8]; rcx:64=copy mem64@0"},
    {"89c3", "movl %eax, %ebx", "move 1x32 r:rax w:rbx rename; rbx:32=copy rax:32"},
    {"8a07", "movb (%rdi), %al", "move 1x8 r:rax w:rax merges:rax load 1[rdi]; rax:8=copy mem8@0"},
    {"88e1", "movb %ah, %cl", "move 1x8 r:rax,rcx w:rcx merges:rcx"},
    {"b8ffffffff", "movl $0xffffffff, %eax", "move 1x32 w:rax; rax:32=copy -1"},
    {"48b88967452301000000", "movabsq $0x123456789, %rax",
     "move 1x64 w:rax; rax:64=copy 4886718345"},
    {"488b0510000000", "movq 0x10(%rip), %rax",
     "move 1x64 w:rax load 8[+4119]; rax:64=copy mem64@0"},
    {"64488b042528000000", "movq %fs:0x28, %rax",
     "move 1x64 w:rax load 8[+40] tls; rax:64=copy mem64@0"},
    {"0fb606", "movzbl (%rsi), %eax", "move 1x32 w:rax load 1[rsi]; rax:32=copy mem8@0"},
    {"4863c8", "movslq %eax, %rcx", "move 1x64 r:rax w:rcx; rcx:64=copy s:rax:32"},
    {"4898", "cltq", "move 1x64 r:rax w:rax; rax:64=copy s:rax:32"},
    {"4899", "cqto", "shift 1x64 r:rax w:rdx; rdx:64=shr s:rax:64,63"},
    {"8d5488ff", "leal -0x1(%rax,%rcx,4), %edx",
     "address 1x32 w:rdx 0[rax+rcx*4-1]; rdx:32=copy address"},
    {"4883c080", "addq $-0x80, %rax", "add 1x64 r:rax w:rax,flags,carry; rax:64=add rax:64,-128"},
    {"014c2404", "addl %ecx, 0x4(%rsp)",
     "add 1x32 r:rcx w:flags,carry load store 4[rsp+4]; mem32@0=add mem32@0,rcx:32"},
    {"4829c8", "subq %rcx, %rax",
     "add 1x64 r:rax,rcx w:rax,flags,carry; rax:64=sub rax:64,rcx:64; flags=cmp rax:64,rcx:64"},
    {"48ffc0", "incq %rax", "add 1x64 r:rax w:rax,flags; rax:64=add rax:64,1"},
    {"4811c8", "adcq %rcx, %rax",
     "add 1x64 r:rax,rcx,carry w:rax,flags,carry; rax:64=named rax:64,rcx:64"},
    {"f7d8", "negl %eax", "add 1x32 r:rax w:rax,flags,carry; rax:32=sub 0,rax:32"},
    {"48f7d0", "notq %rax", "logic 1x64 r:rax w:rax; rax:64=sub -1,rax:64"},
    {"486bc118", "imulq $0x18, %rcx, %rax",
     "mul 1x64 r:rcx w:rax,flags,carry; rax:64=mul rcx:64,24"},
    {"0faf07", "imull (%rdi), %eax",
     "mul 1x32 r:rax w:rax,flags,carry load 4[rdi]; rax:32=mul rax:32,mem32@0"},
    {"48f7e1", "mulq %rcx", "mul 1x64 r:rax,rcx w:rax,rdx,flags,carry"},
    {"f7f9", "idivl %ecx", "div 1x32 r:rax,rcx,rdx w:rax,rdx,flags,carry"},
    {"48c1e003", "shlq $0x3, %rax", "shift 1x64 r:rax w:rax,flags,carry; rax:64=shl rax:64,3"},
    {"d1e8", "shrl %eax", "shift 1x32 r:rax w:rax,flags,carry; rax:32=shr rax:32,1"},
    {"48d3f8", "sarq %cl, %rax",
     "shift 1x64 r:rax,rcx w:rax,flags,carry; rax:64=shr s:rax:64,rcx:8"},
    {"c4e2f2f7c2", "sarxq %rcx, %rdx, %rax",
     "shift 1x64 r:rcx,rdx w:rax; rax:64=shr s:rdx:64,rcx:64"},
    {"83e0f8", "andl $-0x8, %eax", "logic 1x32 r:rax w:rax,flags,carry; rax:32=and rax:32,-8"},
    {"31c0", "xorl %eax, %eax", "move 1x32 w:rax,flags,carry zero; rax:32=copy 0"},
    {"30c0", "xorb %al, %al", "logic 1x8 r:rax w:rax,flags,carry; rax:8=xor rax:8,rax:8"},
    {"480f4fc1", "cmovgq %rcx, %rax",
     "select 1x64 > r:rax,rcx,flags w:rax; rax:64=select rcx:64,rax:64"},
    {"0f92c0", "setb %al", "select 1x8 <u r:rax,carry w:rax merges:rax; rax:8=select 1,0"},
    {"833f05", "cmpl $0x5, (%rdi)", "compare 1x32 w:flags,carry load 4[rdi]; flags=cmp mem32@0,5"},
    {"4885c0", "testq %rax, %rax", "compare 1x64 r:rax w:flags,carry; flags=cmp rax:64,0"},
    {"a801", "testb $0x1, %al", "compare 1x8 r:rax w:flags,carry; =and rax:8,1"},
    {"53", "pushq %rbx",
     "move 1x64 r:rbx w:rsp back:rsp store 8[rsp-8]; mem64@0=copy rbx:64; rsp:64=add rsp:64,-8"},
    {"ff30", "pushq (%rax)", "move 1x64 w:rsp back:rsp load 8[rax]; rsp:64=add rsp:64,-8"},
    {"5b", "popq %rbx",
     "move 1x64 w:rbx,rsp back:rsp load 8[rsp]; rbx:64=copy mem64@0; rsp:64=add rsp:64,8"},
    {"c9", "leave",
     "move 1x64 r:rsp,rbp w:rsp,rbp load 8[rbp]; rbp:64=copy mem64@0; rsp:64=add rbp:64,8"},
    {"4891", "xchgq %rcx, %rax",
     "move 1x64 r:rax,rcx w:rax,rcx; rcx:64=copy rax:64; rax:64=copy rcx:64"},
    {"0fbcc1", "bsfl %ecx, %eax",
     "logic 1x32 r:rax,rcx w:rax,flags,carry merges:rax; rax:32=named rcx:32,rcx:32"},
    {"f348ab", "rep stosq %rax, %es:(%rdi)", "other 1x64 r:rax,rcx,rdi w:rcx,rdi store 8[rdi]"},
    {"f0830701", "lock addl $0x1, (%rdi)",
     "add 1x32 w:flags,carry load store 4[rdi]; mem32@0=add mem32@0,1"},
};

static const struct golden control[] = {
    {"660f1f0400", "nopw (%rax,%rax)", "nop 1x16 padding"},
    {"f30f1efa", "endbr64", "nop 1x32"},
    {"cc", "int3", "control 1x32 trap padding"},
    {"0f0b", "ud2", "control 1x32 trap"},
    {"0f184f40", "prefetcht0 0x40(%rdi)", "move 1x32 prefetch 64[rdi+64]"},
    {"750e", "jne 0x1010", "control 1x64 branch != 0x1010 r:flags"},
    {"77ee", "ja 0xff0", "control 1x64 branch >u 0xff0 r:flags,carry"},
    {"e927010000", "jmp 0x112c", "control 1x64 jump 0x112c"},
    {"ff24c500000000", "jmpq *(,%rax,8)", "control 1x64 jump* load 8[+rax*8]"},
    {"ff2510000000", "jmpq *0x10(%rip)", "control 1x64 jump* 0x1016 load 8[+4118]"},
    {"e81b000000", "callq 0x1020", "control 1x64 call 0x1020"},
    {"ffd0", "callq *%rax", "control 1x64 call* r:rax"},
    {"c3", "retq", "control 1x64 return"},
};

static const struct golden vectors[] = {
    {"66480f6ec0", "movq %rax, %xmm0", "move 1xv64 r:rax w:xmm0; xmm0:64=copy rax:64"},
    {"c5f97ec8", "vmovd %xmm1, %eax", "move 1xv32 r:xmm1 w:rax; rax:32=copy xmm1:32"},
    {"f30f7ec1", "movq %xmm1, %xmm0", "move 1xv64 r:xmm1 w:xmm0"},
    {"f30f7e07", "movq (%rdi), %xmm0", "move 1xv64 w:xmm0 load 8[rdi]"},
    {"f20f1007", "movsd (%rdi), %xmm0", "move 1xf64 w:xmm0 load 8[rdi]"},
    {"f30f10c1", "movss %xmm1, %xmm0", "move 1xf32 r:xmm0,xmm1 w:xmm0"},
    {"0f28c1", "movaps %xmm1, %xmm0", "move 4xt32 r:xmm1 w:xmm0 rename"},
    {"0f110f", "movups %xmm1, (%rdi)", "move 4xt32 r:xmm1 store 16[rdi]"},
    {"0f1607", "movhps (%rdi), %xmm0", "move 1xf64 r:xmm0 w:xmm0 load 8[rdi]"},
    {"c5f11607", "vmovhpd (%rdi), %xmm1, %xmm0", "move 1xf64 r:xmm1 w:xmm0 load 8[rdi]"},
    {"0f12c1", "movhlps %xmm1, %xmm0", "shuffle 1xf64 r:xmm0,xmm1 w:xmm0"},
    {"f20f1207", "movddup (%rdi), %xmm0", "shuffle 2xv64 w:xmm0 load 8[rdi] broadcast"},
    {"f20f58c1", "addsd %xmm1, %xmm0", "add 1xf64 r:xmm0,xmm1 w:xmm0"},
    {"0f5907", "mulps (%rdi), %xmm0", "mul 4xf32 r:xmm0 w:xmm0 load 16[rdi] aligned"},
    {"c5f358c2", "vaddsd %xmm2, %xmm1, %xmm0", "add 1xf64 r:xmm1,xmm2 w:xmm0"},
    {"62f2f558b807", "vfmadd231pd (%rdi){1to8}, %zmm1, %zmm0",
     "fma 8xf64 r:xmm0,xmm1 w:xmm0 adds:xmm0 load 8[rdi] broadcast"},
    {"62f1744958c2", "vaddps %zmm2, %zmm1, %zmm0 {%k1}", "add 16xf32 r:xmm0,xmm1,xmm2,k1 w:xmm0"},
    {"62f174c958c2", "vaddps %zmm2, %zmm1, %zmm0 {%k1} {z}", "add 16xf32 r:xmm1,xmm2,k1 w:xmm0"},
    {"62f1744858c2", "vaddps %zmm2, %zmm1, %zmm0", "add 16xf32 r:xmm1,xmm2 w:xmm0"},
    {"62f1fd491007", "vmovupd (%rdi), %zmm0 {%k1}",
     "move 8xt64 r:xmm0,k1 w:xmm0 load 64[rdi] masked"},
    {"62f1fd491107", "vmovupd %zmm0, (%rdi) {%k1}", "move 8xt64 r:xmm0,k1 store 64[rdi] masked"},
    {"c4e2752d07", "vmaskmovpd (%rdi), %ymm1, %ymm0",
     "move 4xf64 r:xmm1 w:xmm0 load 32[rdi] masked"},
    {"c5f55ec2", "vdivpd %ymm2, %ymm1, %ymm0", "div 4xf64 r:xmm1,xmm2 w:xmm0"},
    {"f20f51c1", "sqrtsd %xmm1, %xmm0", "sqrt 1xf64 r:xmm0,xmm1 w:xmm0 merges:xmm0"},
    {"c5f251c1", "vsqrtss %xmm1, %xmm1, %xmm0", "sqrt 1xf32 r:xmm1 w:xmm0"},
    {"f20f2ac0", "cvtsi2sd %eax, %xmm0", "convert 1xf64 r:rax,xmm0 w:xmm0 merges:xmm0"},
    {"c4e1e32ac0", "vcvtsi2sd %rax, %xmm3, %xmm0", "convert 1xf64 r:rax,xmm3 w:xmm0 merges:xmm3"},
    {"f20f2cc0", "cvttsd2si %xmm0, %eax", "convert 1xf64 r:xmm0 w:rax"},
    {"c5fc5a07", "vcvtps2pd (%rdi), %ymm0", "convert 4xf64 w:xmm0 load 16[rdi]"},
    {"660f5ac1", "cvtpd2ps %xmm1, %xmm0", "convert 2xf64 r:xmm1 w:xmm0"},
    {"f30fe6c1", "cvtdq2pd %xmm1, %xmm0", "convert 2xf64 r:xmm1 w:xmm0"},
    {"62f27d482507", "vpmovsxdq (%rdi), %zmm0", "move 8xv64 w:xmm0 load 32[rdi]"},
    {"62f27e4835c1", "vpmovqd %zmm0, %ymm1", "shuffle 8xv64 r:xmm0 w:xmm1"},
    {"660fefc0", "pxor %xmm0, %xmm0", "move 4xt32 w:xmm0 zero"},
    {"c5f157c1", "vxorpd %xmm1, %xmm1, %xmm0", "move 2xt64 w:xmm0 zero"},
    {"c5f5efc2", "vpxor %ymm2, %ymm1, %ymm0", "logic 4xt64 r:xmm1,xmm2 w:xmm0"},
    {"c5fd76c0", "vpcmpeqd %ymm0, %ymm0, %ymm0", "move 8xv32 w:xmm0"},
    {"62f1fd48c2c901", "vcmpltpd %zmm1, %zmm0, %k1", "compare 8xf64 r:xmm0,xmm1 w:k1"},
    {"660f2ec1", "ucomisd %xmm1, %xmm0", "compare 1xf64 r:xmm0,xmm1 w:flags,carry"},
    {"62f2f54965c2", "vblendmpd %zmm2, %zmm1, %zmm0 {%k1}", "select 8xf64 r:xmm1,xmm2,k1 w:xmm0"},
    {"660f3814ca", "blendvps %xmm0, %xmm2, %xmm1", "select 4xf32 r:xmm0,xmm1,xmm2 w:xmm1"},
    {"c4e37518c201", "vinsertf128 $0x1, %xmm2, %ymm1, %ymm0", "shuffle 2xf64 r:xmm1,xmm2 w:xmm0"},
    {"c4e37d39c801", "vextracti128 $0x1, %ymm1, %xmm0", "shuffle 2xv64 r:xmm1 w:xmm0"},
    {"62f3fd481bc801", "vextractf64x4 $0x1, %zmm1, %ymm0", "shuffle 4xf64 r:xmm1 w:xmm0"},
    {"c4e371220701", "vpinsrd $0x1, (%rdi), %xmm1, %xmm0",
     "shuffle 1xv32 r:xmm1 w:xmm0 load 4[rdi]"},
    {"660fc4c001", "pinsrw $0x1, %eax, %xmm0", "shuffle 1xv16 r:rax,xmm0 w:xmm0"},
    {"c4e3f916c001", "vpextrq $0x1, %xmm0, %rax", "shuffle 1xv64 r:xmm0 w:rax"},
    {"c4e37121c210", "vinsertps $0x10, %xmm2, %xmm1, %xmm0", "shuffle 1xf32 r:xmm1,xmm2 w:xmm0"},
    {"c4e27d1907", "vbroadcastsd (%rdi), %ymm0", "shuffle 4xf64 w:xmm0 load 8[rdi] broadcast"},
    {"62f27d487cc0", "vpbroadcastd %eax, %zmm0", "shuffle 16xv32 r:rax w:xmm0"},
    {"660f14c1", "unpcklpd %xmm1, %xmm0", "shuffle 2xf64 r:xmm0,xmm1 w:xmm0"},
    {"c5f5f3c2", "vpsllq %xmm2, %ymm1, %ymm0", "shift 4xv64 r:xmm1,xmm2 w:xmm0"},
    {"c5f5f5c2", "vpmaddwd %ymm2, %ymm1, %ymm0", "fma 8xv32 r:xmm1,xmm2 w:xmm0"},
    {"c4e2ed9204cf", "vgatherdpd %ymm2, (%rdi,%xmm1,8), %ymm0",
     "move 4xf64 r:xmm0,xmm2 w:xmm0,xmm2 merges:xmm0 load 32[rdi+xmm1*8] masked gather"},
    {"62f27d4993048f", "vgatherqps (%rdi,%zmm1,4), %ymm0 {%k1}",
     "move 8xf32 r:xmm0,k1 w:xmm0,k1 merges:xmm0 load 32[rdi+xmm1*4] masked gather"},
    {"62f27d49a0048f", "vpscatterdd %zmm0, (%rdi,%zmm1,4) {%k1}",
     "move 16xv32 r:xmm0,k1 w:k1 store 64[rdi+xmm1*4] masked gather"},
    {"c5f893c1", "kmovw %k1, %eax", "move 1xv32 r:k1 w:rax"},
    {"c5fc46c8", "kxnorw %k0, %k0, %k1", "logic 1xt32 r:k0 w:k1"},
    {"c5f998c9", "kortestb %k1, %k1", "compare 1xv32 r:k1 w:flags,carry"},
    {"c5f877", "vzeroupper", "other 1x32"},
    {"dd07", "fldl (%rdi)", "move 1xf80 w:st load 8[rdi]"},
    {"dec9", "fmulp %st, %st(1)", "mul 1xf80 r:st w:st"},
};

static void instructions_are_described_exactly(void **state) {
  (void)state;
  check_goldens(LC_ARCH_X86_64, integers, LC_COUNT_OF(integers));
  check_goldens(LC_ARCH_X86_64, control, LC_COUNT_OF(control));
  check_goldens(LC_ARCH_X86_64, vectors, LC_COUNT_OF(vectors));
}

static void names_are_those_that_users_know(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_decoder *decoder;
  assert_null(lc_decoder_create(LC_ARCH_X86_64, 0, &decoder));
  struct lc_insn branch = decode_hex(decoder, "750e", &arena);
  assert_string_equal(branch.mnemonic, "jne");
  assert_string_equal(lc_insn_text(decoder, &branch, 0x20, &arena), "jne 0x30");
  assert_null(lc_insn_extension(decoder, &branch));
  struct lc_insn divide = decode_hex(decoder, "c5f55ec2", &arena);
  assert_string_equal(lc_insn_extension(decoder, &divide), "avx");
  assert_string_equal(lc_reg_name(LC_ARCH_X86_64, LC_REG_VECTOR + 3, 256), "ymm3");
  assert_string_equal(lc_reg_name(LC_ARCH_X86_64, LC_REG_GENERAL + 6, 8), "sil");
  assert_string_equal(lc_reg_name(LC_ARCH_X86_64, LC_REG_GENERAL + 9, 32), "r9d");
  lc_decoder_destroy(decoder);
}

static void sizes_come_from_the_name_where_zydis_has_the_operands(void **state) {
  (void)state;
  static const struct golden goldens[] = {
      {"660ffcc1", "paddb %xmm1, %xmm0", "add 16xv8 r:xmm0,xmm1 w:xmm0"},
      {"660fd4c1", "paddq %xmm1, %xmm0", "add 2xv64 r:xmm0,xmm1 w:xmm0"},
      {"8fe870a2c230", "vpcmov %xmm3, %xmm2, %xmm1, %xmm0", "select 2xv64 r:xmm1,xmm2,xmm3 w:xmm0"},
      {"62e1f70858c2", "vaddsd %xmm2, %xmm1, %xmm16", "add 1xf64 r:xmm1,xmm2 w:xmm16"},
  };
  check_goldens(LC_ARCH_X86_64, goldens, LC_COUNT_OF(goldens));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(instructions_are_described_exactly),
      cmocka_unit_test(names_are_those_that_users_know),
      cmocka_unit_test(sizes_come_from_the_name_where_zydis_has_the_operands),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
