#include "flow/code.h"

#include "flow/callees.h"

static void decode_block(struct lc_code *code, struct lc_range range, struct lc_decoder *decoder,
                         struct lc_arena *arena) {
  struct lc_bytes bytes = lc_image_bytes(code->image, range.start);
  size_t size = LC_MIN(bytes.size, range.end - range.start);
  struct lc_insn insn;
  for (size_t at = 0; at < size; at += insn.brief.length) {
    if (!lc_decode(decoder, bytes.data + at, size - at, range.start + at, &insn))
      break;
    LC_PUSH(arena, &code->insns, insn);
  }
}

struct lc_code lc_code_decode(struct lc_image *image, const struct lc_cfg *cfg,
                              struct lc_decoder *decoder, struct lc_arena *arena) {
  struct lc_code code = {.image = image, .cfg = cfg, .abi = lc_decoder_abi(decoder)};
  code.block_starts = LC_NEW(arena, uint32_t, cfg->blocks.count + 1);
  for (uint32_t block = 0; block < cfg->blocks.count; block++) {
    decode_block(&code, cfg->blocks.items[block].range, decoder, arena);
    code.block_starts[block + 1] = (uint32_t)code.insns.count;
  }

  struct lc_debug *debug = lc_image_debug(image);
  code.locations = LC_NEW(arena, struct lc_location, code.insns.count);
  code.block_of = LC_NEW(arena, uint32_t, code.insns.count);
  for (uint32_t block = 0; block < cfg->blocks.count; block++)
    LC_EACH_INSN (at, &code, block) {
      code.block_of[at] = block;
      code.locations[at] = lc_debug_locate(debug, code.insns.items[at].address);
    }
  lc_code_resolve_calls(&code, decoder);
  return code;
}

const struct lc_insn *lc_code_branch(const struct lc_code *code, uint32_t block) {
  uint32_t end = code->block_starts[block + 1];
  if (end == code->block_starts[block])
    return NULL;
  const struct lc_insn *last = &code->insns.items[end - 1];
  return last->brief.control == LC_CONTROL_BRANCH ? last : NULL;
}

const char *lc_code_callee(const struct lc_code *code, const struct lc_insn *insn) {
  uint64_t target = insn->brief.target;
  bool jumps_away =
      (insn->brief.control == LC_CONTROL_JUMP || insn->brief.control == LC_CONTROL_INDIRECT_JUMP ||
       insn->brief.control == LC_CONTROL_BRANCH) &&
      lc_image_function_at(code->image, target) != code->cfg->function;
  return target && (lc_insn_is_call(insn) || jumps_away) ? lc_image_callee(code->image, target)
                                                         : NULL;
}
