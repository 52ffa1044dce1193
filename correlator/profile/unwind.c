// DWARF unwinding over the sampled top of the stack, continued by the frame-pointer chain.
//
// The kernel's chain follows frame pointers blindly, and so skips the caller of any function that
// has none. Say main calls f, f calls a library's g, and only main and f keep a frame pointer. In g
// it is still f's, so the chain reads "g, main". The call frame information (CFI) says instead that
// g's return address lies, say, 24 bytes above the stack pointer, and that word points into f.
//
// The chain serves where the copy of the stack ends or is missing, for frames that by their CFI
// have a frame pointer, as long as no frame below them has used that register for other things.
#include "profile/unwind.h"

#include "base/map.h"
#include "profile/binary.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

struct register_numbers {
  unsigned dwarf, perf;
};

struct abi {
  struct register_numbers stack_pointer, frame_pointer, link_register;
  uint32_t callee_saved; // by their numbers in the encoding, which but for rbp's are DWARF's too
};

enum { X86_RBP = 5 };

static const struct abi x86_64 = {
    .stack_pointer = {7, 7}, .frame_pointer = {6, 6}, .callee_saved = 0xf028};
static const struct abi aarch64 = {{31, 31}, {29, 29}, {30, 30}, 0x3ff80000};

struct lc_cfi {
  Elf *elf;
  Dwarf_CFI *table; // or NULL
  const struct abi *abi;
  struct lc_map rules; // by address; libdw takes microseconds for each
  struct lc_arena *arena;
};

// Where a function keeps the value that a register has in its caller.
struct register_rule {
  enum { UNKNOWN, UNCHANGED, SAVED } kind;
  uint64_t offset; // from the canonical frame address (CFA)
};

struct frame_rule {
  bool is_tried, is_known;
  uint64_t cfa_register, cfa_offset;
  struct register_rule return_address, frame_pointer;
  int32_t saved_at[LC_UNWOUND_REGISTERS]; // from the CFA; 0 if it is not saved
};

// The sections are copied, not mapped, since a script may overwrite the file while it is recorded.
struct lc_cfi *lc_cfi_open(const struct lc_profile_module *module, struct lc_arena *arena) {
  struct lc_cfi *cfi = LC_NEW(arena, struct lc_cfi, 1);
  cfi->abi = &x86_64;
  cfi->arena = arena;
  struct lc_error *error = lc_profile_check_module(module);
  int file = error ? -1 : open(module->path, O_RDONLY | O_CLOEXEC);
  lc_error_destroy(error);
  if (file < 0)
    return cfi;
  cfi->elf = elf_begin(file, ELF_C_READ, NULL);
  GElf_Ehdr header;
  if (gelf_getehdr(cfi->elf, &header) &&
      (header.e_machine == EM_X86_64 || header.e_machine == EM_AARCH64)) {
    cfi->abi = header.e_machine == EM_X86_64 ? &x86_64 : &aarch64;
    cfi->table = dwarf_getcfi_elf(cfi->elf);
  }
  elf_cntl(cfi->elf, ELF_C_FDDONE);
  close(file);
  return cfi;
}

void lc_cfi_close(struct lc_cfi *cfi) {
  if (!cfi)
    return;
  dwarf_cfi_end(cfi->table);
  elf_end(cfi->elf);
}

static struct register_rule register_rule_of(Dwarf_Frame *row, int number) {
  Dwarf_Op room[3], *ops;
  size_t count;
  if (dwarf_frame_register(row, number, room, &ops, &count) != 0)
    return (struct register_rule){UNKNOWN, 0};
  if (!count && !ops)
    return (struct register_rule){UNCHANGED, 0};
  if (count == 2 && ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst)
    return (struct register_rule){SAVED, ops[1].number};
  return (struct register_rule){UNKNOWN, 0};
}

// It stays unknown where the CFA takes an expression, as in a signal's frame.
static void read_rule(const struct abi *abi, Dwarf_Frame *row, struct frame_rule *rule) {
  Dwarf_Op *cfa;
  size_t count;
  if (dwarf_frame_cfa(row, &cfa, &count) != 0 || count != 1 || cfa->atom != DW_OP_bregx)
    return;
  rule->is_known = true;
  rule->cfa_register = cfa->number;
  rule->cfa_offset = cfa->number2;
  rule->return_address = register_rule_of(row, dwarf_frame_info(row, NULL, NULL, NULL));
  rule->frame_pointer = register_rule_of(row, (int)abi->frame_pointer.dwarf);
  for (uint32_t rest = abi->callee_saved; rest; rest &= rest - 1) {
    int number = __builtin_ctz(rest);
    struct register_rule saved =
        number == X86_RBP ? rule->frame_pointer : register_rule_of(row, number);
    rule->saved_at[number] = (int32_t)saved.offset;
  }
}

static const struct frame_rule *rule_at(struct lc_cfi *cfi, uint64_t address) {
  struct frame_rule *rule =
      lc_map_get(cfi->arena, &cfi->rules, &address, sizeof address, sizeof *rule);
  Dwarf_Frame *row;
  if (!rule->is_tried && dwarf_cfi_addrframe(cfi->table, address, &row) == 0) {
    read_rule(cfi->abi, row, rule);
    free(row);
  }
  rule->is_tried = true;
  return rule;
}

// On AArch64, GCC keeps the CFA relative to the stack pointer even where there is a frame record.
static bool has_frame_record(const struct abi *abi, const struct frame_rule *rule) {
  return rule->frame_pointer.kind == SAVED && rule->return_address.kind == SAVED &&
         rule->return_address.offset == rule->frame_pointer.offset + 8 &&
         (abi == &aarch64 || rule->cfa_register == abi->frame_pointer.dwarf);
}

static uint64_t cfa_of(const struct lc_unwind_frame *frame, const struct abi *abi,
                       const struct frame_rule *rule) {
  if (rule->cfa_register == abi->stack_pointer.dwarf && frame->stack_pointer)
    return frame->stack_pointer + rule->cfa_offset;
  if (rule->cfa_register == abi->frame_pointer.dwarf && frame->frame_pointer)
    return frame->frame_pointer + rule->cfa_offset;
  return 0;
}

static uint64_t value_in_caller(const struct lc_unwind_frame *frame, struct register_rule rule,
                                uint64_t cfa, uint64_t value) {
  if (rule.kind == UNCHANGED)
    return value;
  if (rule.kind == UNKNOWN || !cfa)
    return 0;
  // An epilogue has popped it, which compilers do not note.
  if (cfa + rule.offset < frame->stack_pointer)
    return value;
  struct lc_cursor slot = lc_cursor_at(frame->stack, cfa + rule.offset - frame->stack_start);
  return lc_cursor_fixed(&slot, 8);
}

struct lc_unwind_frame lc_unwind_start(const struct lc_cfi *cfi,
                                       const struct lc_perf_event *sample) {
  const struct abi *abi = cfi->abi;
  struct lc_unwind_frame frame = {
      .stack_pointer = lc_perf_event_register(sample, abi->stack_pointer.perf),
      .frame_pointer = lc_perf_event_register(sample, abi->frame_pointer.perf),
      .chain = sample->chain,
      .stack = {sample->stack.at, sample->stack.left}};
  frame.stack_start = frame.stack_pointer;
  if (abi->link_register.perf)
    frame.link_register = lc_perf_event_register(sample, abi->link_register.perf);
  // The user's part of a chain starts with a mark and the interrupted address, which for a precise
  // event is a little past the sampled one.
  while (frame.chain.left && lc_cursor_fixed(&frame.chain, 8) != (uint64_t)PERF_CONTEXT_USER) {
  }
  frame.address = frame.chain.left ? lc_cursor_fixed(&frame.chain, 8) : sample->ip;
  return frame;
}

static void note_saved_registers(struct lc_unwind_frame *frame, const struct frame_rule *rule,
                                 uint64_t cfa) {
  for (size_t at = 0; at < LC_UNWOUND_REGISTERS; at++) {
    uint64_t slot = cfa + (uint64_t)rule->saved_at[at];
    if (rule->saved_at[at] && slot >= frame->stack_pointer)
      frame->saved_at[at] = (uint16_t)LC_MIN(slot - frame->stack_start + 1, UINT16_MAX);
  }
}

void lc_unwind_step(struct lc_unwind_frame *frame, struct lc_cfi *cfi, uint64_t address) {
  const struct frame_rule *rule = rule_at(cfi, address);
  frame->address = 0;
  if (!rule->is_known)
    return;
  uint64_t cfa = cfa_of(frame, cfi->abi, rule);
  uint64_t return_address = value_in_caller(frame, rule->return_address, cfa, frame->link_register);
  uint64_t frame_pointer = value_in_caller(frame, rule->frame_pointer, cfa, frame->frame_pointer);
  if (has_frame_record(cfi->abi, rule)) {
    uint64_t chained = lc_cursor_fixed(&frame->chain, 8);
    if (!return_address)
      return_address = chained;
  } else if (rule->frame_pointer.kind != UNCHANGED &&
             (!frame_pointer || frame_pointer != frame->frame_pointer)) {
    lc_cursor_fail(&frame->chain);
  }
  note_saved_registers(frame, rule, cfa);
  frame->stack_pointer = cfa;
  frame->frame_pointer = frame_pointer;
  frame->link_register = 0;
  frame->address = return_address;
}
