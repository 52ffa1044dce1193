// The arithmetic of SSE, AVX2 and AVX-512, as vector effects. Any instruction that moves
// lanes by a fixed rule becomes a list of where each byte comes from.
//
// `pshufd $0xee, %xmm1, %xmm0` takes the lanes 2, 3, 2 and 3 of its last operand, which is `b`. Its
// sources are thus the bytes 8 to 15 of `b`, twice.
#include "isa/x86/x86.h"

#include <string.h>

// What a shuffle's rule needs to know. It counts in lanes, and those of `b` start at `b`.
struct shape {
  unsigned control;                      // the immediate
  unsigned lanes, per_block, b, b_lanes; // a block has 128 bits
};

enum { ZERO = -1 };

static int copy(struct shape shape, unsigned lane) {
  return (int)(shape.b + lane);
}

static int first_only(struct shape shape, unsigned lane) {
  return lane ? ZERO : (int)shape.b;
}

static int broadcast(struct shape shape, unsigned lane) {
  (void)lane;
  return (int)shape.b;
}

static int duplicate_even(struct shape shape, unsigned lane) {
  return (int)(shape.b + lane / 2 * 2);
}

static int duplicate_odd(struct shape shape, unsigned lane) {
  return duplicate_even(shape, lane) + 1;
}

// To or from memory.
static int move_low(struct shape shape, unsigned lane) {
  return (int)(lane ? lane : shape.b);
}

static int move_high(struct shape shape, unsigned lane) {
  if (shape.lanes == 1)
    return (int)shape.b + 1;
  return (int)(lane ? shape.b : 0);
}

// From memory it clears the other lanes.
static int move_scalar(struct shape shape, unsigned lane) {
  return shape.b_lanes == 1 ? first_only(shape, lane) : move_low(shape, lane);
}

static int extract(struct shape shape, unsigned lane) {
  return lane ? ZERO : (int)(shape.b + shape.control % shape.b_lanes);
}

static int insert(struct shape shape, unsigned lane) {
  return (int)(lane == shape.control % shape.lanes ? shape.b : lane);
}

static int blend(struct shape shape, unsigned lane) {
  return (int)(lane + shape.b * (shape.control >> lane % 8 & 1));
}

static int one_of_four(struct shape shape, unsigned lane) {
  return (int)(shape.b + lane / 4 * 4 + (shape.control >> lane % 4 * 2 & 3));
}

static int one_of_two(struct shape shape, unsigned lane) {
  return (int)(shape.b + lane / 2 * 2 + (shape.control >> lane & 1));
}

// The lower half of each group comes from `a`.
static int two_from_each(struct shape shape, unsigned lane) {
  return one_of_four(shape, lane) - (int)(lane % 4 < 2 ? shape.b : 0);
}

static int one_from_each(struct shape shape, unsigned lane) {
  return one_of_two(shape, lane) - (int)(lane % 2 ? 0 : shape.b);
}

static int shuffle_blocks(struct shape shape, unsigned lane) {
  return shape.lanes == 4 ? two_from_each(shape, lane) : one_from_each(shape, lane);
}

static int permute_blocks(struct shape shape, unsigned lane) {
  unsigned control = shape.control >> 4 * lane;
  return control & 8 ? ZERO : (int)((control >> 1 & 1) * shape.b + (control & 1));
}

static int unpack_low(struct shape shape, unsigned lane) {
  unsigned within = lane % shape.per_block;
  return (int)(lane % 2 * shape.b + lane - within + within / 2);
}

static int unpack_high(struct shape shape, unsigned lane) {
  return unpack_low(shape, lane) + (int)shape.per_block / 2;
}

static int high_to_low(struct shape shape, unsigned lane) {
  return lane ? 1 : (int)shape.b + 1;
}

static int shift_down(struct shape shape, unsigned lane) {
  bool is_within = lane % shape.per_block + shape.control < shape.per_block;
  return is_within ? (int)(shape.b + lane + shape.control) : ZERO;
}

static int shift_up(struct shape shape, unsigned lane) {
  return lane % shape.per_block >= shape.control ? (int)(shape.b + lane - shape.control) : ZERO;
}

// As shift_down, but `a` moves in.
static int align_blocks(struct shape shape, unsigned lane) {
  unsigned from = lane % shape.per_block + shape.control;
  if (from < shape.per_block)
    return shift_down(shape, lane);
  return from < 2 * shape.per_block ? (int)(lane + shape.control - shape.per_block) : ZERO;
}

static int align_whole(struct shape shape, unsigned lane) {
  shape.per_block = shape.lanes;
  shape.control %= shape.lanes;
  return align_blocks(shape, lane);
}

// The bytes of a rule's lanes, where they are not those of the instruction's elements.
enum { ELEMENT, OF_DESTINATION = 254, OF_SOURCE };

// By the mnemonic less the "v" of AVX. Compilers use the forms for floats on integers too.
static const struct form {
  const char *mnemonics;
  enum lc_vector_kind kind;
  int (*rule)(struct shape shape, unsigned lane);
  uint8_t rule_bytes, truth_table;
  bool is_signed, needs_immediate;
} forms[] = {
    {"movdq[au]* mov[au]p? lddqu pmaskmov? maskmovp? pblendm? pblendvb blendvp?", .rule = copy},
    {"movd movq kmov[bwdq]", .rule = first_only},
    {"pbroadcast? broadcasts?", .rule = broadcast},
    {"broadcast[if]128 broadcast[if]??x[48] broadcast[if]64x2", .rule = broadcast,
     .rule_bytes = OF_SOURCE},
    {"movddup movsldup", .rule = duplicate_even},
    {"movshdup", .rule = duplicate_odd},
    {"movs[sd]", .rule = move_scalar},
    {"movlp?", .rule = move_low, .rule_bytes = 8},
    {"movhp?", .rule = move_high, .rule_bytes = 8},
    {"pextr? extractps", .rule = extract},
    {"extract[if]*", .rule = extract, .rule_bytes = OF_DESTINATION},
    {"pinsr?", .rule = insert},
    {"insert[if]*", .rule = insert, .rule_bytes = OF_SOURCE},
    {"pblend[wd] blendp?", .rule = blend},
    {"pshufd permilps permq permpd", .rule = one_of_four, .needs_immediate = true},
    {"permilpd", .rule = one_of_two, .needs_immediate = true},
    {"shufps", .rule = two_from_each},
    {"shufpd", .rule = one_from_each},
    {"shuf[if]*", .rule = shuffle_blocks, .rule_bytes = 16},
    {"perm2[if]128", .rule = permute_blocks, .rule_bytes = 16},
    {"punpckl* unpcklp? movlhps", .rule = unpack_low},
    {"punpckh* unpckhp?", .rule = unpack_high},
    {"movhlps", .rule = high_to_low},
    {"psrldq", .rule = shift_down, .rule_bytes = 1},
    {"pslldq", .rule = shift_up, .rule_bytes = 1},
    {"palignr", .rule = align_blocks, .rule_bytes = 1},
    {"align[dq]", .rule = align_whole},
    {"perm[wdq] permp? perm[it]2*", .kind = LC_VECTOR_PERMUTE},
    {"pmovzx?? pmov[qdw][dwb]", .kind = LC_VECTOR_RESIZE},
    {"pmovsx??", LC_VECTOR_RESIZE, .is_signed = true},
    {"gather[dq]p? scatter[dq]p? pgather?? pscatter??", .kind = LC_VECTOR_GATHER},
    {"padd?", .kind = LC_VECTOR_ADD},
    {"psub?", .kind = LC_VECTOR_SUB},
    {"pmull?", .kind = LC_VECTOR_MUL},
    {"pmuludq", .kind = LC_VECTOR_MUL_LOW_HALVES},
    {"pmuldq", LC_VECTOR_MUL_LOW_HALVES, .is_signed = true},
    {"pand pand[dq] andp? kand[bwdq]", LC_VECTOR_LOGIC, .truth_table = 0x8},
    {"pandn* andnp? kandn[bwdq]", LC_VECTOR_LOGIC, .truth_table = 0x2},
    {"por* orp? kor[bwdq]", LC_VECTOR_LOGIC, .truth_table = 0xe},
    {"pxor* xorp? kxor[bwdq]", LC_VECTOR_LOGIC, .truth_table = 0x6},
    {"kxnor[bwdq]", LC_VECTOR_LOGIC, .truth_table = 0x9},
    {"pternlog?", .kind = LC_VECTOR_LOGIC},
    {"psll? psllv? kshiftl[bwdq]", .kind = LC_VECTOR_SHIFT_LEFT},
    {"psrl? psrlv? kshiftr[bwdq]", .kind = LC_VECTOR_SHIFT_RIGHT},
    {"psra? psrav?", LC_VECTOR_SHIFT_RIGHT, .is_signed = true},
    {"pminu?", .kind = LC_VECTOR_MIN},
    {"pmins?", LC_VECTOR_MIN, .is_signed = true},
    {"pmaxu?", .kind = LC_VECTOR_MAX},
    {"pmaxs?", LC_VECTOR_MAX, .is_signed = true},
    {"pcmpeq?", LC_VECTOR_COMPARE, .truth_table = 2},
    {"pcmpgt?", LC_VECTOR_COMPARE, .truth_table = 4, .is_signed = true},
    {"pcmpu?", .kind = LC_VECTOR_COMPARE},
    {"pcmp?", LC_VECTOR_COMPARE, .is_signed = true},
    {"movmskp? pmovmskb", .kind = LC_VECTOR_SIGN_BITS},
    {"ptest testp? ktest[bwdq] kortest[bwdq]", .kind = LC_VECTOR_TEST},
    {"add[sp][sd]", .kind = LC_VECTOR_FLOAT_ADD},
    {"sub[sp][sd]", .kind = LC_VECTOR_FLOAT_SUB},
    {"mul[sp][sd]", .kind = LC_VECTOR_FLOAT_MUL},
    {"div[sp][sd]", .kind = LC_VECTOR_FLOAT_DIV},
    {"fm???[12][13][123][sp][sd] fnm???[12][13][123][sp][sd]", .kind = LC_VECTOR_FLOAT_MUL_ADD},
    {"min[sp][sd]", .kind = LC_VECTOR_FLOAT_MIN},
    {"max[sp][sd]", .kind = LC_VECTOR_FLOAT_MAX},
    {"cmp[sp][sd]", LC_VECTOR_FLOAT_COMPARE, .needs_immediate = true},
    {"comis[sd] ucomis[sd]", .kind = LC_VECTOR_FLOAT_ORDER},
    {"sqrt[sp][sd]", .kind = LC_VECTOR_FLOAT_SQRT},
    {"round[sp][sd] rndscale[sp][sd]", .kind = LC_VECTOR_FLOAT_ROUND},
    {"cvt[sp][sd]2[sp][sd]", .kind = LC_VECTOR_FLOAT_RESIZE},
    {"cvtsi2s[sd] cvt[dq]q2p[sd]", LC_VECTOR_FLOAT_FROM_INTEGER, .is_signed = true},
    {"cvtusi2s[sd] cvtu[dq]q2p[sd]", .kind = LC_VECTOR_FLOAT_FROM_INTEGER},
    {"cvt*s[sd]2si cvt*p[sd]2[dq]q", .kind = LC_VECTOR_FLOAT_TO_INTEGER},
};

static struct lc_vector_operand constant(int value) {
  return (struct lc_vector_operand){LC_OPERAND_IMMEDIATE, .value = (int16_t)value};
}

static struct lc_vector_operand whole(ZydisRegister reg) {
  unsigned bits = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, reg);
  return (struct lc_vector_operand){LC_OPERAND_REGISTER, lc_x86_reg(reg),
                                    .bytes = (uint8_t)(bits / 8)};
}

static struct lc_vector_operand operand_of(const struct lc_insn *insn,
                                           const ZydisDecodedOperand *operand) {
  if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
    return whole(operand->reg.value);
  return (struct lc_vector_operand){LC_OPERAND_MEMORY, .bytes = (uint8_t)(operand->size / 8),
                                    .repeats = insn->access.is_broadcast};
}

static void list_sources(const struct form *form, unsigned control,
                         struct lc_vector_effect *effect) {
  unsigned size = form->rule_bytes == ELEMENT ? effect->lane_bytes : form->rule_bytes;
  if (form->rule_bytes >= OF_DESTINATION)
    size = form->rule_bytes == OF_SOURCE ? effect->b.bytes : effect->to.bytes;
  struct shape shape = {control, effect->to.bytes / size, 16 / size, LC_VECTOR_BYTES / size,
                        effect->b.bytes / size};
  for (unsigned at = 0; at < effect->to.bytes; at++) {
    int lane = form->rule(shape, at / size);
    effect->sources[at] = (uint8_t)(lane == ZERO ? LC_ZERO_BYTE : lane * size + at % size);
  }
}

static uint8_t letter_bytes(char letter) {
  static const char letters[] = "bwdq";
  return (uint8_t)(1 << (strchr(letters, letter) - letters));
}

static void describe_gather(const struct lc_x86_insn *x86, const struct lc_insn *insn,
                            struct lc_vector_effect *effect) {
  effect->lane_bytes = (uint8_t)(insn->access.bytes / insn->lanes);
  effect->source_bytes = x86->info.opcode & 1 ? 8 : 4;
  if (!lc_x86_is_masked(x86))
    effect->mask = effect->b;
  if (insn->access.stores)
    effect->to = (struct lc_vector_operand){0};
}

// vpermd has its indices first, vpermt2d between its tables, and vpermi2d in its destination.
static void describe_permutation(const char *name, struct lc_vector_effect *effect) {
  if (lc_text_starts_with(name, "permi2")) {
    effect->c = effect->to;
    return;
  }
  effect->c = effect->a;
  effect->a = lc_text_starts_with(name, "permt2") ? effect->to : effect->b;
}

// The flags tell of a & b and ~a & b, but kortest's of a | b and ~(a | b).
static void describe_test(const char *name, struct lc_vector_effect *effect) {
  effect->to.kind = LC_OPERAND_NONE;
  effect->to.reg = LC_REG_NONE;
  effect->is_signed = *name == 't';
  effect->truth_table = name[1] == 'o' ? 0x1e : 0x28;
}

// `control` is the immediate, or negative.
static void describe_kind(const char *name, int control, struct lc_vector_effect *effect) {
  // eq, lt, le, never, and their opposites
  static const uint8_t predicates[] = {2, 1, 3, 0, 5, 6, 4, 7};
  bool shifts = effect->kind == LC_VECTOR_SHIFT_LEFT || effect->kind == LC_VECTOR_SHIFT_RIGHT;
  if (effect->kind >= LC_VECTOR_FLOAT_ADD) {
    lc_x86_describe_floats(name, control, effect);
  } else if (effect->kind == LC_VECTOR_TEST) {
    describe_test(name, effect);
  } else if (effect->kind == LC_VECTOR_SIGN_BITS) {
    effect->source_bytes = effect->lane_bytes;
    effect->lane_bytes = effect->to.bytes;
  } else if (effect->kind == LC_VECTOR_PERMUTE) {
    describe_permutation(name, effect);
  } else if (effect->kind == LC_VECTOR_RESIZE) {
    effect->a = (struct lc_vector_operand){0};
    effect->source_bytes = letter_bytes(name[strlen(name) - 2]);
    effect->lane_bytes = letter_bytes(name[strlen(name) - 1]);
  } else if (effect->kind == LC_VECTOR_LOGIC && control >= 0) {
    effect->c = effect->to;
    effect->truth_table = (uint8_t)control;
  } else if (effect->kind == LC_VECTOR_COMPARE && control >= 0) {
    effect->truth_table = predicates[control % 8];
  } else if (shifts && control >= 0) {
    effect->a = effect->b;
    effect->b = constant(control);
  } else if (shifts && !strchr(name, 'v')) { // the first lane has the count for all
    effect->b.bytes = effect->lane_bytes;
    effect->b.repeats = true;
  }
}

static void describe_mask(const struct lc_x86_insn *x86, const char *name,
                          struct lc_vector_effect *effect) {
  ZydisMaskMode mode = x86->info.avx.mask.mode;
  bool zeroes = mode == ZYDIS_MASK_MODE_ZEROING || mode == ZYDIS_MASK_MODE_CONTROL_ZEROING ||
                effect->to.reg >= LC_REG_MASK;
  effect->otherwise = effect->to;
  if (lc_x86_is_masked(x86))
    effect->mask = whole(x86->info.avx.mask.reg);
  if (strstr(name, "maskmov")) {
    effect->mask = effect->a;
    zeroes = effect->to.kind == LC_OPERAND_REGISTER;
  } else if (strstr(name, "blendv")) { // SSE's has its mask in xmm0, without saying so
    effect->mask = whole(x86->all[x86->info.operand_count - 1].reg.value);
  }
  if (strstr(name, "blendv") || strstr(name, "blendm"))
    effect->otherwise = effect->a;
  if (zeroes)
    effect->otherwise = constant(0);
}

// Some results are the same whatever their operands hold, and so are known even if those are not.
static void fold_constant(struct lc_vector_effect *effect) {
  bool is_logic = effect->kind == LC_VECTOR_LOGIC;
  bool are_same = effect->a.kind == LC_OPERAND_REGISTER && effect->a.reg == effect->b.reg;
  bool cancels =
      effect->kind == LC_VECTOR_SUB || effect->kind == LC_VECTOR_COMPARE ||
      (is_logic && !effect->c.kind && effect->truth_table >> 3 == effect->truth_table % 2);
  if ((are_same && cancels) || (is_logic && effect->truth_table == UINT8_MAX))
    effect->a = effect->b = effect->c = constant(0);
}

// Forms that compilers hardly use, and that an effect cannot describe.
static bool is_exotic(const struct lc_x86_insn *x86, int control,
                      const struct lc_vector_effect *effect) {
  bool narrows = (effect->kind == LC_VECTOR_RESIZE || effect->kind >= LC_VECTOR_FLOAT_RESIZE) &&
                 effect->source_bytes > effect->lane_bytes && !effect->upper.kind;
  return x86->info.avx.rounding.mode || (effect->kind == LC_VECTOR_FLOAT_ROUND && control >> 4) ||
         (narrows && (effect->mask.kind || effect->b.repeats));
}

static const struct form *form_of(const char *name, bool has_immediate) {
  for (size_t at = 0; at < LC_COUNT_OF(forms); at++)
    if ((has_immediate || !forms[at].needs_immediate) && lc_text_matches(name, forms[at].mnemonics))
      return &forms[at];
  return NULL;
}

bool lc_x86_vector_effect(const struct lc_x86_insn *x86, const struct lc_insn *insn,
                          struct lc_vector_effect *effect) {
  const char *name = insn->mnemonic + (*insn->mnemonic == 'v');
  unsigned count = x86->operand_count;
  int control = -1;
  if (count && x86->operands[count - 1]->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    control = (uint8_t)x86->operands[--count]->imm.value.u;
  const struct form *form = form_of(name, control >= 0);
  if (!form || !count)
    return false;
  count = LC_MIN(count, 3); // a fourth is a blend's mask
  *effect = (struct lc_vector_effect){form->kind,
                                      operand_of(insn, x86->operands[0]),
                                      operand_of(insn, x86->operands[count > 2]),
                                      operand_of(insn, x86->operands[count - 1]),
                                      .lane_bytes = insn->element_bits / 8,
                                      .is_signed = form->is_signed,
                                      .truth_table = form->truth_table};
  if (effect->to.reg == LC_REG_X87 || effect->b.reg == LC_REG_X87) // MMX
    return false;
  if (*name == 'k') // it works on a mask as on one lane
    effect->to.bytes = effect->lane_bytes = letter_bytes(name[strlen(name) - 1]);
  if (lc_reg_is_general(effect->to.reg))
    effect->to.bytes = LC_MAX(effect->to.bytes, 4);
  describe_mask(x86, name, effect);
  if (form->rule == move_scalar && effect->mask.kind) // the mask is for the first lane alone
    effect->upper = effect->b.kind == LC_OPERAND_MEMORY ? constant(0) : effect->a;
  describe_kind(name, control, effect);
  if (form->kind == LC_VECTOR_GATHER)
    describe_gather(x86, insn, effect);
  if (form->rule)
    list_sources(form, (unsigned)control, effect);
  fold_constant(effect);
  return !is_exotic(x86, control, effect);
}
