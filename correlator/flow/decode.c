// An indirect call is named if data flow shows that it always goes to one function: each value that
// may reach it is that function's address, or was loaded from its GOT slot. So in
//
//      mov  sin@GOTPCREL(%rip), %r13
//   1: call *%r13
//      jne  1b
//
// the call is one of sin, as it would be through a stack slot, or with an address that the large
// code model adds up from constants.
#include "flow/decode.h"

#include "flow/dataflow.h"
#include "flow/thunks.h"

// A target with more definitions than this is taken to be a real function pointer.
enum { MAX_DEFINITIONS = 64 };

// The function, stub or GOT slot that a value stands for, or 0.
static uint64_t address_in(const struct lc_image *image, const struct lc_value *value) {
  if (lc_value_is_constant(value))
    return value->constant;
  if (value->kind != LC_VALUE_LOADED)
    return 0;
  const struct lc_value *slot = lc_value_input(value, 0);
  return lc_value_is_constant(slot) && lc_image_is_got(image, slot->constant) ? slot->constant : 0;
}

// The one address that all definitions of `target` stand for, or 0.
static uint64_t sole_address(const struct lc_image *image, struct lc_value *target) {
  LC_SCRATCH(scratch);
  struct lc_value_set definitions = {0};
  LC_PUSH(&scratch, &definitions, target);
  uint64_t sole = 0;
  for (size_t at = 0; at < definitions.count; at++) {
    const struct lc_value *value = definitions.items[at];
    if (value->kind == LC_VALUE_JOINED || value->kind == LC_VALUE_CARRIED) {
      if (definitions.count + value->terms.count > MAX_DEFINITIONS)
        return 0;
      LC_EACH (term, value->terms)
        if (!lc_value_set_has(&definitions, term->value))
          LC_PUSH(&scratch, &definitions, term->value);
      continue;
    }
    uint64_t address = address_in(image, value);
    if (!address || (sole && address != sole))
      return 0;
    sole = address;
  }
  return sole;
}

// A call, or a jump out of the function.
static bool leaves(const struct lc_code *code, const struct lc_insn *insn) {
  if (lc_insn_is_call(insn))
    return true;
  const struct lc_block *block = &code->cfg->blocks.items[lc_code_block(code, insn)];
  return (insn->brief.control == LC_CONTROL_JUMP || lc_insn_is_indirect(insn)) &&
         !block->successors.count;
}

static void look_through_stubs(const struct lc_code *code, struct lc_insn *insn,
                               struct lc_decoder *decoder) {
  struct lc_insn_brief *brief = &insn->brief;
  brief->target = lc_image_skip_veneers(code->image, brief->target);
  struct lc_thunk thunk = lc_thunk_at(code->image, brief->target, decoder);
  if (thunk.is_return && brief->control == LC_CONTROL_JUMP) {
    brief->control = LC_CONTROL_RETURN;
    brief->target = 0;
  } else if (thunk.is_indirect_jump) {
    brief->control = lc_insn_is_call(insn) ? LC_CONTROL_INDIRECT_CALL : LC_CONTROL_INDIRECT_JUMP;
    brief->target = thunk.slot;
    lc_regs_add(&insn->reads, thunk.reg);
  }
}

// A load from a table, as for a virtual call, is known for what it is without data flow.
static bool needs_data_flow(const struct lc_code *code, const struct lc_insn *insn) {
  const struct lc_access *access = &insn->access;
  if (!access->loads)
    return lc_regs_next(insn->reads, LC_REG_NONE) != LC_REG_NONE;
  return !access->displacement || access->base == code->abi->stack_pointer ||
         access->base == code->abi->frame_pointer;
}

static void resolve_calls(struct lc_code *code, struct lc_decoder *decoder) {
  LC_SCRATCH(scratch);
  struct lc_indices unresolved = {0};
  LC_EACH (insn, code->insns) {
    if (!leaves(code, insn))
      continue;
    if (!lc_insn_is_indirect(insn))
      look_through_stubs(code, insn, decoder);
    if (!lc_insn_is_indirect(insn) || lc_image_is_got(code->image, insn->brief.target))
      continue;
    insn->brief.target = 0;
    if (needs_data_flow(code, insn))
      LC_PUSH(&scratch, &unresolved, lc_code_index(code, insn));
  }
  if (!unresolved.count)
    return;
  // A function pointer far into a struct must not pass for a spilled address.
  const struct lc_dataflow *flow = lc_dataflow_evaluate(code, LC_ESCAPE_ALL_ABOVE, &scratch);
  LC_EACH (at, unresolved)
    code->insns.items[*at].brief.target =
        lc_image_skip_veneers(code->image, sole_address(code->image, flow->targets[*at]));
}

struct lc_code lc_code_decode(struct lc_image *image, const struct lc_cfg *cfg,
                              struct lc_decoder *decoder, struct lc_arena *arena) {
  struct lc_code code = {.image = image, .cfg = cfg, .abi = lc_decoder_abi(decoder)};
  // Instructions are large, so growing the array would take as long as decoding them.
  LC_EACH (block, cfg->blocks)
    code.insns.capacity += block->range.end - block->range.start;
  code.insns.capacity = code.insns.capacity * 2 / 7 + 1; // most code has over 3.5 bytes in each
  code.insns.items = LC_NEW(arena, struct lc_insn, code.insns.capacity);
  code.block_starts = LC_NEW(arena, uint32_t, cfg->blocks.count + 1);
  for (uint32_t block = 0; block < cfg->blocks.count; block++) {
    lc_insns_decode(&code.insns, image, cfg->blocks.items[block].range, decoder, arena);
    code.block_starts[block + 1] = (uint32_t)code.insns.count;
  }

  struct lc_locator locator = {.debug = lc_image_debug(image)};
  code.locations = LC_NEW(arena, struct lc_location, code.insns.count);
  code.block_of = LC_NEW(arena, uint32_t, code.insns.count);
  for (uint32_t block = 0; block < cfg->blocks.count; block++)
    LC_EACH_INSN (at, &code, block) {
      code.block_of[at] = block;
      code.locations[at] = lc_locator_move(&locator, code.insns.items[at].address);
    }
  resolve_calls(&code, decoder);
  return code;
}
