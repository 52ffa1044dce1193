// Finds reaching definitions on demand, by a breadth-first search through predecessors that stops
// on each path at the first write. After `if (c) p = a; else p = b;` it finds two writers of p.
#include "flow/slice.h"

// Enough for every jump of an interpreter to search all of it for a table's address.
enum { STEPS_PER_BYTE = 64, MIN_STEPS = 10000 };

struct lc_slicer lc_slicer_create(const struct lc_cfg_draft *draft, struct lc_decoder *decoder,
                                  struct lc_arena *arena) {
  size_t count = draft->blocks.count;
  return (struct lc_slicer){.draft = draft,
                            .decoder = decoder,
                            .decoded = LC_NEW(arena, struct lc_decoded_block, count),
                            .steps_left = MIN_STEPS + (int64_t)STEPS_PER_BYTE * draft->sweep->size,
                            .last_search = LC_NEW(arena, uint32_t, count),
                            .queue = LC_NEW(arena, uint32_t, count),
                            .arena = arena};
}

static struct lc_regs registers_written(const struct lc_slicer *slicer,
                                        const struct lc_insn *insn) {
  if (!lc_insn_is_call(insn))
    return insn->writes;
  return lc_regs_union(insn->writes, lc_decoder_abi(slicer->decoder)->call_clobbered);
}

const struct lc_insns *lc_slicer_block(struct lc_slicer *slicer, uint32_t block) {
  struct lc_decoded_block *decoded = &slicer->decoded[block];
  if (!decoded->is_ready) {
    lc_insns_decode(&decoded->insns, slicer->draft->sweep->image,
                    slicer->draft->blocks.items[block].range, slicer->decoder, slicer->arena);
    LC_EACH (insn, decoded->insns)
      decoded->writes = lc_regs_union(decoded->writes, registers_written(slicer, insn));
    decoded->is_ready = true;
  }
  return &decoded->insns;
}

struct lc_place lc_place_of(const struct lc_insn *insn, const struct lc_operand *operand) {
  const struct lc_access *access = &insn->access;
  if (operand->kind == LC_OPERAND_MEMORY)
    return (struct lc_place){true, access->base, access->index,
                             (int64_t)((uint64_t)access->displacement + (uint64_t)operand->value)};
  lc_reg reg = operand->kind == LC_OPERAND_REGISTER ? operand->reg : LC_REG_NONE;
  return (struct lc_place){.reg = reg};
}

bool lc_place_equal(struct lc_place a, struct lc_place b) {
  return a.is_memory == b.is_memory && a.reg == b.reg && a.index == b.index &&
         a.displacement == b.displacement;
}

bool lc_place_is_stack_slot(const struct lc_slicer *slicer, struct lc_place place) {
  const struct lc_abi *abi = lc_decoder_abi(slicer->decoder);
  return place.is_memory && place.index == LC_REG_NONE &&
         (place.reg == abi->stack_pointer || place.reg == abi->frame_pointer);
}

bool lc_slicer_writes(const struct lc_slicer *slicer, const struct lc_insn *insn,
                      struct lc_place place, const struct lc_effect **effect) {
  for (*effect = insn->effects; *effect < insn->effects + insn->effect_count; ++*effect)
    if ((*effect)->to.kind != LC_OPERAND_NONE &&
        lc_place_equal(lc_place_of(insn, &(*effect)->to), place))
      return true;
  *effect = NULL;
  return !place.is_memory && lc_regs_have(registers_written(slicer, insn), place.reg);
}

// Looks at the instructions before `end` in its block. Returns whether one writes the place.
static bool search_block(struct lc_slicer *slicer, struct lc_place place, struct lc_point end,
                         struct lc_writers *writers) {
  const struct lc_insns *block = lc_slicer_block(slicer, end.block);
  slicer->steps_left--;
  if (!place.is_memory && !lc_regs_have(slicer->decoded[end.block].writes, place.reg))
    return false;
  for (uint32_t index = (uint32_t)LC_MIN(end.index, block->count); index--; slicer->steps_left--) {
    struct lc_writer writer = {.point = {end.block, index}, .insn = &block->items[index]};
    if (!lc_slicer_writes(slicer, writer.insn, place, &writer.effect))
      continue;
    // A path from a call may be a false one, if the callee never returns and that was not known.
    if (!lc_insn_is_call(writer.insn))
      writers->items[writers->count++] = writer;
    return true;
  }
  return false;
}

struct lc_writers lc_slicer_writers(struct lc_slicer *slicer, struct lc_place place,
                                    struct lc_point point) {
  struct lc_writers writers = {0};
  uint32_t search = ++slicer->searches, queued = 0;
  for (uint32_t done = 0; slicer->steps_left > 0 && writers.count < LC_MAX_WRITERS;) {
    if (!search_block(slicer, place, point, &writers)) {
      LC_EACH (predecessor, slicer->draft->blocks.items[point.block].predecessors) {
        slicer->steps_left--;
        if (slicer->last_search[*predecessor] != search)
          slicer->queue[queued++] = *predecessor;
        slicer->last_search[*predecessor] = search;
      }
    }
    if (done == queued)
      break;
    point = (struct lc_point){slicer->queue[done++], UINT32_MAX};
  }
  return writers;
}
