// Passes each request of isa.h on to the architecture's backend. Assembly text is the exception: it
// comes from LLVM's printers on every architecture.
#include "isa/backend.h"

#include <string.h>

static const struct lc_backend *backend_of(enum lc_arch arch) {
  return arch == LC_ARCH_X86_64 ? &lc_x86_backend : &lc_aarch64_backend;
}

struct lc_error *lc_decoder_create(enum lc_arch arch, unsigned vector_bits,
                                   struct lc_decoder **out) {
  bool is_sve_length = vector_bits >= 128 && vector_bits <= 2048 && vector_bits % 128 == 0;
  if (arch == LC_ARCH_AARCH64 && vector_bits && !is_sve_length)
    return lc_error_format("an SVE vector cannot have %u bits; give a multiple of 128, up to 2048",
                           vector_bits);
  struct lc_decoder *decoder = lc_check_allocation(malloc(sizeof *decoder));
  *decoder = (struct lc_decoder){.backend = backend_of(arch), .arch = arch};
  decoder->vector_bits = vector_bits ? vector_bits : 128;
  decoder->backend->init(decoder);
  *out = decoder;
  return NULL;
}

void lc_decoder_destroy(struct lc_decoder *decoder) {
  if (!decoder)
    return;
  lc_mc_destroy(decoder->mc);
  lc_arena_deinit(&decoder->arena);
  free(decoder);
}

const struct lc_abi *lc_decoder_abi(const struct lc_decoder *decoder) {
  return &decoder->abi;
}

bool lc_decode_brief(struct lc_decoder *decoder, const uint8_t *bytes, size_t size,
                     uint64_t address, struct lc_insn_brief *brief) {
  return decoder->backend->brief(decoder, bytes, size, address, brief);
}

bool lc_decode(struct lc_decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address,
               struct lc_insn *insn) {
  *insn = (struct lc_insn){.address = address, .bytes = bytes};
  return decoder->backend->decode(decoder, size, insn);
}

struct lc_semantics lc_insn_semantics(struct lc_decoder *decoder, struct lc_insn *insn) {
  return decoder->backend->semantics(decoder, insn);
}

const struct lc_vector_effect *lc_insn_vector_effect(struct lc_decoder *decoder,
                                                     const struct lc_insn *insn,
                                                     struct lc_arena *arena) {
  struct lc_vector_effect effect;
  if (!insn->is_simd || !decoder->backend->vector_effect ||
      !decoder->backend->vector_effect(decoder, insn, &effect))
    return NULL;
  return lc_arena_copy(arena, &effect, 1, sizeof effect);
}

// Appends the words with one space between them, where LLVM prints tabs.
static const char *append_words(const char *text, const char *words, struct lc_arena *arena) {
  const char *spaces = " \t\n";
  while (*(words += strspn(words, spaces))) {
    int length = (int)strcspn(words, spaces);
    text = lc_arena_printf(arena, "%s%s%.*s", text, *text ? " " : "", length, words);
    words += length;
  }
  return text;
}

const char *lc_insn_text(struct lc_decoder *decoder, const struct lc_insn *insn,
                         uint64_t shown_address, struct lc_arena *arena) {
  struct lc_mc *mc = lc_decoder_mc(decoder);
  // LLVM may take an x86 prefix for an instruction of its own.
  const char *text = "";
  struct lc_mc_insn part;
  for (unsigned at = 0; at < insn->brief.length; at += part.length) {
    if (!lc_mc_decode(mc, insn->bytes + at, insn->brief.length - at, &part))
      return lc_arena_strdup(arena, insn->mnemonic);
    text = append_words(text, lc_mc_text(mc, shown_address + at, arena), arena);
  }
  return text;
}

const char *lc_reg_name(enum lc_arch arch, lc_reg reg, unsigned bits) {
  return backend_of(arch)->reg_name(reg, bits);
}

const char *lc_insn_extension(struct lc_decoder *decoder, const struct lc_insn *insn) {
  return decoder->backend->extension(decoder, insn);
}

const struct lc_insn *lc_insn_synthesize(struct lc_decoder *decoder,
                                         struct lc_synthetic_insn synthetic,
                                         struct lc_arena *arena) {
  unsigned bits = synthetic.element_bits;
  if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
    return NULL;
  uint8_t *bytes = LC_NEW(arena, uint8_t, LC_MAX_INSN_BYTES);
  struct lc_insn *insn = LC_NEW(arena, struct lc_insn, 1);
  size_t length = decoder->backend->encode(synthetic, bytes);
  return length && lc_decode(decoder, bytes, length, 0, insn) ? insn : NULL;
}
