#include "summary.h"

#include "base/text.h"
#include "unit.h"

#include <inttypes.h>
#include <string.h>

struct line {
  enum lc_arch arch;
  struct lc_arena *arena;
  struct lc_strings parts;
};

static LC_PRINTF(2, 3) void put(struct line *line, const char *format, ...) {
  va_list values;
  va_start(values, format);
  LC_PUSH(line->arena, &line->parts, lc_arena_vprintf(line->arena, format, values));
  va_end(values);
}

static void put_reg(struct line *line, const char *before, lc_reg reg) {
  if (reg)
    put(line, "%s%s", before, lc_reg_name(line->arch, reg, lc_reg_is_vector(reg) ? 128 : 64));
}

static void put_regs(struct line *line, const char *before, struct lc_regs regs) {
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(regs, reg)); before = ",")
    put_reg(line, before, reg);
}

static void put_if(struct line *line, bool holds, const char *word) {
  if (holds)
    put(line, " %s", word);
}

static void put_access(struct line *line, const struct lc_access *access) {
  if (!access->bytes && !access->base && !access->index && !access->displacement)
    return;
  put_if(line, access->loads, "load");
  put_if(line, access->stores, "store");
  put_if(line, access->prefetches, "prefetch");
  put(line, " %u[", access->bytes);
  put_reg(line, "", access->base);
  put_reg(line, "+", access->index);
  if (access->index)
    put(line, "*%u", access->scale);
  if (access->displacement)
    put(line, "%+" PRId64, access->displacement);
  put(line, "]");
  put_if(line, access->index_is_32_bits, access->index_is_signed ? "sxtw" : "uxtw");
  put_if(line, access->is_masked, "masked");
  put_if(line, access->is_gather, "gather");
  put_if(line, access->is_broadcast, "broadcast");
  put_if(line, access->needs_alignment, "aligned");
  put_if(line, access->is_thread_local, "tls");
}

static void put_operand(struct line *line, const char *before, struct lc_operand operand) {
  if (operand.kind == LC_OPERAND_NONE)
    return;
  bool is_immediate = operand.kind == LC_OPERAND_IMMEDIATE;
  put(line, "%s%s", before, operand.is_signed && !is_immediate ? "s:" : "");
  if (is_immediate)
    put(line, "%" PRId64, operand.value);
  else if (operand.kind == LC_OPERAND_MEMORY)
    put(line, "mem%u@%" PRId64, operand.bits, operand.value);
  else if (operand.kind == LC_OPERAND_ADDRESS)
    put(line, "address");
  else if (operand.reg == LC_REG_FLAGS)
    put(line, "flags");
  else
    put(line, "%s:%u", lc_reg_name(line->arch, operand.reg, 64), operand.bits);
  if (operand.shift)
    put(line, "<<%u", operand.shift);
}

static void put_effect(struct line *line, const struct lc_effect *effect) {
  static const char *const kinds[] = {"copy", "add",    "sub", "mul",    "madd",
                                      "msub", "shl",    "shr", "and",    "or",
                                      "xor",  "select", "cmp", "insert", "named"};
  put(line, "; ");
  put_operand(line, "", effect->to);
  put(line, "=%s", kinds[effect->kind]);
  put_operand(line, " ", effect->a);
  put_operand(line, ",", effect->b);
  put_operand(line, ",", effect->c);
}

const char *summarize(enum lc_arch arch, const struct lc_insn *insn, struct lc_arena *arena) {
  static const char *const operations[] = {"other",  "nop",     "move",    "address", "add",
                                           "mul",    "fma",     "div",     "sqrt",    "rcp",
                                           "rsqrt",  "minmax",  "compare", "logic",   "shift",
                                           "select", "shuffle", "convert", "control"};
  static const char *const controls[] = {"",     "jump",  "branch", "jump*",
                                         "call", "call*", "return", "trap"};
  static const char *const conditions[] = {
      "", "!", "==", "!=", "<", ">=", ">", "<=", "<u", ">=u", ">u", "<=u"};
  struct line line = {.arch = arch, .arena = arena};
  const char *type = insn->is_typeless ? "t" : insn->is_float ? "f" : insn->is_simd ? "v" : "";
  put(&line, "%s %ux%s%u", operations[insn->operation], insn->lanes, type, insn->element_bits);
  put_if(&line, insn->brief.control, controls[insn->brief.control]);
  put_if(&line, insn->condition, conditions[insn->condition]);
  if (insn->brief.target)
    put(&line, " %#" PRIx64, insn->brief.target);
  put_regs(&line, " r:", insn->reads);
  put_regs(&line, " w:", insn->writes);
  put_reg(&line, " merges:", insn->merges);
  put_reg(&line, " adds:", insn->addend);
  put_reg(&line, " back:", insn->writes_back);
  put_if(&line, insn->brief.is_padding, "padding");
  put_if(&line, insn->is_zero_idiom, "zero");
  put_if(&line, insn->is_register_move, "rename");
  put_access(&line, &insn->access);
  for (unsigned at = 0; at < insn->effect_count; at++)
    put_effect(&line, &insn->effects[at]);
  return lc_strings_join(arena, &line.parts, "");
}

struct lc_insn decode_hex(struct lc_decoder *decoder, const char *hex, struct lc_arena *arena) {
  size_t size = strlen(hex) / 2;
  uint8_t *bytes = LC_NEW(arena, uint8_t, size);
  for (size_t at = 0; at < size; at++)
    bytes[at] = (uint8_t)strtoul(lc_arena_strndup(arena, hex + 2 * at, 2), NULL, 16);
  struct lc_insn insn;
  assert_true(lc_decode(decoder, bytes, size, 0x1000, &insn));
  assert_int_equal(insn.brief.length, size);
  return insn;
}

static void check_brief(struct lc_decoder *decoder, const struct lc_insn *insn) {
  struct lc_insn_brief brief;
  size_t size = insn->brief.length;
  assert_false(lc_decode_brief(decoder, insn->bytes, size - 1, insn->address, &brief));
  assert_true(lc_decode_brief(decoder, insn->bytes, size, insn->address, &brief));
  assert_int_equal(brief.length, size);
  assert_int_equal(brief.control, insn->brief.control);
  assert_int_equal(brief.target, insn->brief.target);
  assert_int_equal(brief.is_padding, insn->brief.is_padding);
}

void check_goldens(enum lc_arch arch, const struct golden *goldens, size_t count) {
  LC_SCRATCH(arena);
  struct lc_decoder *decoder;
  assert_null(lc_decoder_create(arch, 256, &decoder));
  for (const struct golden *golden = goldens; golden < goldens + count; golden++) {
    struct lc_insn insn = decode_hex(decoder, golden->hex, &arena);
    assert_string_equal(lc_insn_text(decoder, &insn, insn.address, &arena), golden->text);
    assert_string_equal(summarize(arch, &insn, &arena), golden->summary);
    check_brief(decoder, &insn);
  }
  lc_decoder_destroy(decoder);
}
