// Linear-sweep disassembly: each part is decoded from its first byte to its last. Compilers put no
// data among instructions, but assembly programmers do, after a jump or a return. On x86 such data
// may decode as an instruction that swallows the start of the real code:
//
//   0: jmp 3
//   2: .byte 0xb8     would be a 5-byte mov
//   3: ret
//
// So an instruction is "sure" only if the part's start leads to it by falling through or by direct
// jumps. One that is not sure is dropped if it covers a sure jump's target, as the mov does here.
#include "flow/sweep.h"

#include "flow/thunks.h"

#include <string.h>

// Offsets must fit 32 bits, with room to spare for arithmetic.
enum { LARGEST_FUNCTION = 1 << 30 };

struct sweeper {
  struct lc_sweep *sweep;
  struct lc_decoder *decoder;
  struct lc_bits sure_targets;
  struct lc_arena *scratch;
};

static int compare_address_to_span(const void *key, const void *member) {
  const struct lc_code_span *span = member;
  uint64_t address = *(const uint64_t *)key;
  return address < span->address ? -1 : address - span->address >= span->end - span->start;
}

const struct lc_code_span *lc_sweep_span_at(const struct lc_sweep *sweep, uint64_t address) {
  return LC_SEARCH(sweep->spans, &address, compare_address_to_span);
}

static int compare_offset_to_span(const void *key, const void *member) {
  const struct lc_code_span *span = member;
  return *(const uint32_t *)key < span->start ? -1 : *(const uint32_t *)key >= span->end;
}

const struct lc_code_span *lc_sweep_span_of(const struct lc_sweep *sweep, uint32_t offset) {
  return LC_SEARCH(sweep->spans, &offset, compare_offset_to_span);
}

static uint32_t offset_of(const struct lc_code_span *span, uint64_t address) {
  return span->start + (uint32_t)(address - span->address);
}

uint32_t lc_sweep_instruction_at(const struct lc_sweep *sweep, uint64_t address) {
  const struct lc_code_span *span = lc_sweep_span_at(sweep, address);
  if (!span || !lc_bits_have(sweep->starts, offset_of(span, address)))
    return LC_NO_INDEX;
  return offset_of(span, address);
}

struct lc_arrival lc_sweep_resume(const struct lc_sweep *sweep, const struct lc_code_span *span,
                                  uint32_t offset) {
  uint32_t next = lc_bits_next(sweep->starts, offset, span->end);
  return (struct lc_arrival){span, next < span->end ? next : LC_NO_INDEX, next != offset};
}

struct lc_arrival lc_sweep_arrive(const struct lc_sweep *sweep, uint64_t address) {
  const struct lc_code_span *span = lc_sweep_span_at(sweep, address);
  if (!span)
    return (struct lc_arrival){.offset = LC_NO_INDEX};
  uint32_t offset = offset_of(span, address);
  if (lc_bits_have(sweep->starts, offset))
    return (struct lc_arrival){span, offset, false};
  // glibc jumps one byte into an instruction, over its lock prefix, when it has only one thread.
  bool skips_prefix = offset > span->start && lc_bits_have(sweep->starts, offset - 1);
  return lc_sweep_resume(sweep, span, offset - skips_prefix);
}

static void lay_out_spans(struct lc_sweep *sweep, struct lc_arena *arena) {
  LC_EACH (part, sweep->function->parts) {
    struct lc_bytes bytes = lc_image_bytes(sweep->image, part->start);
    uint64_t size = LC_MIN(part->end - part->start, bytes.size);
    if (size && size <= LARGEST_FUNCTION - sweep->size) {
      LC_PUSH(arena, &sweep->spans, {part->start, 0, (uint32_t)size, bytes.data});
      sweep->size += (uint32_t)size;
    }
  }
  LC_SORT(sweep->spans, lc_compare_uint64);
  uint32_t start = 0;
  LC_EACH (span, sweep->spans) {
    span->start = start;
    start = span->end += start;
  }
}

static void add_transfer(struct sweeper *sweeper, uint32_t offset,
                         const struct lc_insn_brief *brief, bool is_sure) {
  LC_PUSH(sweeper->scratch, &sweeper->sweep->transfers,
          {.target = brief->target,
           .offset = offset,
           .pad = LC_NO_INDEX,
           .callee = LC_NO_INDEX,
           .length = brief->length,
           .control = brief->control});
  if (!is_sure || !lc_control_is_direct_jump(brief->control))
    return;
  const struct lc_code_span *span = lc_sweep_span_at(sweeper->sweep, brief->target);
  if (span)
    lc_bits_add(sweeper->sure_targets, offset_of(span, brief->target));
}

static void add_padding(struct lc_sweep *sweep, const struct lc_code_span *span, uint32_t offset,
                        uint8_t length) {
  struct lc_transfer *last = sweep->transfers.count ? &LC_LAST(sweep->transfers) : NULL;
  if (last && last->offset >= span->start &&
      last->offset + last->length + last->padding == offset && last->padding < UINT16_MAX - length)
    last->padding += length;
}

static void sweep_span(struct sweeper *sweeper, const struct lc_code_span *span) {
  struct lc_sweep *sweep = sweeper->sweep;
  unsigned alignment = lc_image_arch(sweep->image) == LC_ARCH_AARCH64 ? 4 : 1;
  bool is_sure = true, was_decoded = true;
  for (uint32_t offset = span->start; offset < span->end;) {
    struct lc_insn_brief brief;
    bool is_decoded =
        lc_decode_brief(sweeper->decoder, span->bytes + (offset - span->start), span->end - offset,
                        lc_code_span_address(span, offset), &brief);
    uint32_t end = offset + (is_decoded ? brief.length : alignment);
    is_sure = is_decoded && (is_sure || lc_bits_have(sweeper->sure_targets, offset));
    if (is_decoded && !is_sure && alignment == 1) {
      uint32_t target = lc_bits_next(sweeper->sure_targets, offset + 1, end);
      is_decoded = target == end;
      end = target;
    }
    if (is_decoded != was_decoded)
      lc_bits_add(sweep->labels, offset);
    if (is_decoded) {
      lc_bits_add(sweep->starts, offset);
      // A retpoline's call never comes back: its target replaces the return address.
      struct lc_bytes after = {span->bytes + (end - span->start), span->end - end};
      if (brief.control == LC_CONTROL_CALL && lc_is_speculation_trap(after))
        brief.control = LC_CONTROL_JUMP;
      if (brief.control != LC_CONTROL_NEXT)
        add_transfer(sweeper, offset, &brief, is_sure);
      else if (brief.is_padding)
        add_padding(sweep, span, offset, brief.length);
      is_sure = is_sure && lc_control_falls_through(brief.control);
    }
    was_decoded = is_decoded;
    offset = end;
  }
}

static uint32_t function_entered_at(const struct lc_image *image, uint64_t address) {
  const struct lc_function *function = lc_image_function_at(image, address);
  if (!function || function->parts.items[0].start != address)
    return LC_NO_INDEX;
  return (uint32_t)(function - lc_image_functions(image)->items);
}

// To avoid errata of the Cortex-A53, a linker moves single instructions out to stubs that jump
// straight back. The jump to one is taken to go on to the next instruction.
static void bypass_veneer(struct sweeper *sweeper, struct lc_transfer *jump) {
  const struct lc_sweep *sweep = sweeper->sweep;
  uint64_t second = jump->target + jump->length;
  struct lc_bytes bytes = lc_image_bytes(sweep->image, second);
  struct lc_insn_brief back;
  if (lc_decode_brief(sweeper->decoder, bytes.data, bytes.size, second, &back) &&
      back.control == LC_CONTROL_JUMP &&
      lc_sweep_instruction_at(sweep, back.target) == jump->offset + jump->length)
    jump->target = back.target;
}

static void follow_targets(struct sweeper *sweeper) {
  struct lc_sweep *sweep = sweeper->sweep;
  bool may_have_veneers = lc_image_arch(sweep->image) == LC_ARCH_AARCH64;
  LC_EACH (transfer, sweep->transfers) {
    if (may_have_veneers && transfer->control == LC_CONTROL_JUMP &&
        !lc_sweep_span_at(sweep, transfer->target))
      bypass_veneer(sweeper, transfer);
    bool jumps = lc_control_is_direct_jump(transfer->control);
    struct lc_arrival arrival = {.offset = LC_NO_INDEX};
    if (jumps)
      arrival = lc_sweep_arrive(sweep, transfer->target);
    if (arrival.offset != LC_NO_INDEX)
      lc_bits_add(sweep->labels, arrival.offset);
    else if (jumps || transfer->control == LC_CONTROL_CALL)
      transfer->callee =
          function_entered_at(sweep->image, lc_image_skip_veneers(sweep->image, transfer->target));
  }
}

// Finds the GOT slot of each call through a register. Whether a call returns depends on its
// callee's name, and data flow cannot supply that, since it needs the finished graph.
static void find_called_slots(struct lc_sweep *sweep) {
  uint32_t start = 0; // of the code since the last transfer
  LC_EACH (call, sweep->transfers) {
    if (call->control == LC_CONTROL_INDIRECT_CALL && !call->target) {
      const struct lc_code_span *span = lc_sweep_span_of(sweep, call->offset);
      start = LC_MAX(start, span->start);
      for (uint32_t label, end = call->offset + 1;
           (label = lc_bits_next(sweep->labels, start + 1, end)) < end;)
        start = label;
      struct lc_range before = {lc_code_span_address(span, start),
                                lc_code_span_address(span, call->offset)};
      call->target = lc_image_slot_called(sweep->image, before);
    }
    start = call->offset + call->length;
  }
}

static bool calls_thrower(const struct lc_sweep *sweep, const struct lc_transfer *call) {
  const char *name = lc_image_callee(sweep->image, call->target);
  return name && (strstr(name, "_throw") || strstr(name, "_rethrow"));
}

// A compiler joins the ranges of calls that share a pad, across any calls between them that cannot
// throw. Those may even belong to the pad's own cleanup, and their edges would make false loops. So
// of the calls in a range, the first and the last get the pad, and any other that plainly throws.
static void assign_pads(struct lc_sweep *sweep, struct lc_landing_pads pads) {
  struct lc_transfer *middle_call = NULL; // the latest call, which keeps its pad if it is the last
  size_t range = 0, latest_range = SIZE_MAX;
  LC_EACH (call, sweep->transfers) {
    if (!lc_control_is_call(call->control))
      continue;
    const struct lc_code_span *span = lc_sweep_span_of(sweep, call->offset);
    // The unwinder looks up the call's last byte.
    uint64_t address = lc_code_span_address(span, call->offset + call->length - 1);
    while (range < pads.count && pads.items[range].calls.end <= address)
      range++;
    if (range == pads.count || address < pads.items[range].calls.start)
      continue;
    call->pad = lc_sweep_instruction_at(sweep, pads.items[range].pad);
    if (middle_call && range == latest_range)
      middle_call->pad = LC_NO_INDEX;
    middle_call = range == latest_range && !calls_thrower(sweep, call) ? call : NULL;
    latest_range = range;
  }
}

static void describe_calls(struct lc_sweep *sweep, struct lc_arena *scratch) {
  struct lc_landing_pads pads = lc_image_landing_pads(sweep->image, sweep->function, scratch);
  LC_SORT(pads, lc_compare_uint64);
  assign_pads(sweep, pads);
  struct lc_bits pad_starts = lc_bits_create(scratch, sweep->size);
  LC_EACH (pad, pads) {
    uint32_t offset = lc_sweep_instruction_at(sweep, pad->pad);
    if (offset != LC_NO_INDEX) {
      lc_bits_add(pad_starts, offset);
      lc_bits_add(sweep->labels, offset);
    }
  }

  LC_EACH (call, sweep->transfers) {
    if (!lc_control_is_call(call->control))
      continue;
    const struct lc_code_span *span = lc_sweep_span_of(sweep, call->offset);
    uint32_t end = call->offset + call->length, resumes = end + call->padding;
    if (resumes == span->end || lc_bits_next(pad_starts, end, resumes + 1) <= resumes)
      call->after_call = LC_AFTER_CALL_NONE;
    else if (lc_bits_next(sweep->labels, end, resumes + 1) <= resumes)
      call->after_call = LC_AFTER_CALL_LABEL;
  }
}

struct lc_sweep lc_sweep_function(const struct lc_image *image, uint32_t function,
                                  struct lc_decoder *decoder, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_sweep sweep = {.image = image, .function = &lc_image_functions(image)->items[function]};
  lay_out_spans(&sweep, arena);
  sweep.starts = lc_bits_create(arena, sweep.size);
  sweep.labels = lc_bits_create(arena, sweep.size);
  struct sweeper sweeper = {&sweep, decoder, lc_bits_create(&scratch, sweep.size), &scratch};
  LC_EACH (span, sweep.spans)
    sweep_span(&sweeper, span);
  follow_targets(&sweeper);
  find_called_slots(&sweep);
  describe_calls(&sweep, &scratch);

  // They grew in the scratch arena, so that only their final size is kept.
  sweep.transfers.capacity = sweep.transfers.count;
  sweep.transfers.items = lc_arena_copy(arena, sweep.transfers.items, sweep.transfers.count,
                                        sizeof *sweep.transfers.items);
  return sweep;
}
