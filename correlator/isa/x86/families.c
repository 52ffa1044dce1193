// What each x86 instruction computes, by its mnemonic less the "v" of AVX.
#include "isa/x86/x86.h"

static const struct lc_opcode_family families[] = {
    {"nop fnop endbr* pause", LC_OP_NOP, 0},
    {"j* call ret loop* ud? int3 hlt", LC_OP_CONTROL, 0},
    {"lea", LC_OP_ADDRESS, 0},

    {"mov", LC_OP_MOVE, LC_X86_COPIES},
    {"movap? movdqa* movntp? movntdq*", LC_OP_MOVE,
     LC_X86_TYPELESS | LC_X86_WHOLE | LC_X86_COPIES | LC_X86_ALIGNED},
    {"movup? movdqu* lddqu", LC_OP_MOVE,
     LC_X86_TYPELESS | LC_X86_WHOLE | LC_X86_COPIES | LC_X86_UNALIGNED},
    {"movhlps movlhps pinsr? pextr?", LC_OP_SHUFFLE, 0},
    {"movddup *broadcast*", LC_OP_SHUFFLE, LC_X86_WHOLE | LC_X86_BROADCASTS},
    {"*movmsk* pmov?2m pmovm2?", LC_OP_MOVE, LC_X86_WHOLE},
    {"movs[lh]dup", LC_OP_SHUFFLE, LC_X86_WHOLE},
    {"*maskmov*", LC_OP_MOVE, LC_X86_MASKED | LC_X86_UNALIGNED},
    {"mov* pmov[sz]x* *gather* *scatter* kmov? push pop leave xchg cbw cwde cdqe "
     "prefetch* fld fld[1z] fldpi fldl[2gn]* fst fstp fxch",
     LC_OP_MOVE, 0},

    {"insert* extract* pmov* kunpck* bswap", LC_OP_SHUFFLE, 0},
    {"shuf* pshuf* perm* unpck* punpck* pack* palignr align? ps[lr]ldq *compress* *expand*",
     LC_OP_SHUFFLE, LC_X86_WHOLE},
    {"cmov* fcmov* set[a-z] set[a-z][a-z] setn[bl]e blend* pblend* pcmov", LC_OP_SELECT, 0},
    {"cvtsi2s? cvtusi2s? cvts[sdh]2s[sdh] rounds? rndscales?", LC_OP_CONVERT, LC_X86_MERGES},
    {"cvt* round* rndscale* fild fist* frndint", LC_OP_CONVERT, 0},

    {"sub psub*", LC_OP_ADD_SUB, LC_X86_CANCELS},
    {"add* sub* adc* adox sbb inc dec neg xadd padd* h[as][du][db]p? ph[as][du][db]* pavg? pabs? "
     "psign? *psadbw kadd? fadd* fsub* fiadd fisub*",
     LC_OP_ADD_SUB, 0},
    {"fmadd* fmsub* fnmadd* fnmsub* fcmadd* dpp? dpbf16ps pmadd* pdp*", LC_OP_FMA, 0},
    {"pmultishiftqb", LC_OP_SHIFT, 0},
    {"mul* imul pmul* pclmul* fmul* fcmul* fimul scalef*", LC_OP_MUL, 0},
    {"div* idiv fdiv* fidiv* fprem*", LC_OP_DIV, 0},
    {"sqrts?", LC_OP_SQRT, LC_X86_MERGES},
    {"sqrt* fsqrt", LC_OP_SQRT, 0},
    {"rcp*s[sdh]", LC_OP_RECIPROCAL, LC_X86_MERGES},
    {"rcp*", LC_OP_RECIPROCAL, 0},
    {"rsqrt*s[sdh]", LC_OP_RECIPROCAL_SQRT, LC_X86_MERGES},
    {"rsqrt*", LC_OP_RECIPROCAL_SQRT, 0},
    {"min* max* pmin* pmax* phminposuw range*", LC_OP_MIN_MAX, 0},

    {"pcmpgt?", LC_OP_COMPARE, LC_X86_CANCELS},
    {"pcmpeq?", LC_OP_COMPARE, LC_X86_FILLS},
    {"pcmp?str?", LC_OP_COMPARE, LC_X86_UNALIGNED},
    {"ptest", LC_OP_COMPARE, LC_X86_TYPELESS | LC_X86_WHOLE},
    {"cmp cmp[ps][sdh] pcmp* *comis? test testp? ptest* k*test? bt fpclass* fcom* fucom* ficom* "
     "ftst fxam",
     LC_OP_COMPARE, 0},

    {"xor", LC_OP_LOGIC, LC_X86_CANCELS},
    {"xorp? pxor* kxor?", LC_OP_LOGIC, LC_X86_TYPELESS | LC_X86_WHOLE | LC_X86_CANCELS},
    {"andp? andnp? orp? pand* por* pternlog? kand* kor? kxnor? knot?", LC_OP_LOGIC,
     LC_X86_TYPELESS | LC_X86_WHOLE},
    {"bs[fr]", LC_OP_LOGIC, LC_X86_MAY_KEEP},
    {"and andn or not bt[crs] bls* bzhi bextr pdep pext *popcnt* *[lt]zcnt* fabs fchs", LC_OP_LOGIC,
     0},
    {"sh[lr] sh[lr][dx] sar sarx r[oc][lr] rorx cwd cdq cqo kshift*", LC_OP_SHIFT, 0},
    {"psll* psr[la]* pro[lr]* psh[lr]d*", LC_OP_SHIFT, LC_X86_WHOLE},
    {"*", LC_OP_OTHER, 0},
};

// Zydis sizes some elements by the operand that holds them: every integer of SSE has 32 bits, and
// a scalar of AVX-512 fills its register. The mnemonic gives the true size.
static const struct lc_opcode_family element_sizes[] = {
    // Compilers use these for 64 bits of any type.
    {"movq mov[lh]p[sd] movhlps movlhps pinsrq pextrq", .traits = LC_X86_SINGLE | LC_X86_QWORD},
    {"movd insertps extractps pinsrd pextrd", .traits = LC_X86_SINGLE | LC_X86_DWORD},
    {"pinsrw pextrw", .traits = LC_X86_SINGLE | LC_X86_WORD},
    {"pinsrb pextrb", .traits = LC_X86_SINGLE | LC_X86_BYTE},
    {"pmov[sz]x?? pmov[qdw][dwb] pmov*s[qdw][dwb] pack* pand* pgather* pscatter* broadcast*",
     .traits = 0},
    {"punpck?bw psadbw p*b pmovb2m", .traits = LC_X86_WHOLE | LC_X86_BYTE},
    {"punpck?wd p*w pmovw2m", .traits = LC_X86_WHOLE | LC_X86_WORD},
    {"punpck?dq p*[!p]d pmovd2m", .traits = LC_X86_WHOLE | LC_X86_DWORD},
    {"movddup p*q pmovq2m pcmov", .traits = LC_X86_WHOLE | LC_X86_QWORD},
    {"[!p]*s[sdh] cvt*s[sdh]2*", .traits = LC_X86_SINGLE},
    {"*", .traits = 0},
};

struct lc_opcode_family lc_x86_family(ZydisMnemonic mnemonic) {
  const char *name = ZydisMnemonicGetString(mnemonic);
  name += *name == 'v';
  struct lc_opcode_family family = *lc_opcode_family_find(families, name);
  family.traits |= lc_opcode_family_find(element_sizes, name)->traits;
  return family;
}
