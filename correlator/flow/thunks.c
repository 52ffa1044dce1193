// A thunk is known by its name, since it may be in another object. A retpoline is also known by its
// code, since it may be stripped or written inline:
//
//      call 2f
//   1: pause; lfence; jmp 1b     only speculation comes here
//   2: mov %r11, (%rsp)          or, for a return, lea 8(%rsp), %rsp
//      ret
#include "flow/thunks.h"

#include "base/text.h"

#include <string.h>

bool lc_is_speculation_trap(struct lc_bytes code) {
  static const uint8_t trap[] = {0xf3, 0x90, 0x0f, 0xae, 0xe8, 0xeb, 0xf9};
  return code.size >= sizeof trap && memcmp(code.data, trap, sizeof trap) == 0;
}

// All zeros if the bytes are no instruction.
static struct lc_insn insn_at(const struct lc_image *image, uint64_t address,
                              struct lc_decoder *decoder) {
  struct lc_bytes bytes = lc_image_bytes(image, address);
  struct lc_insn insn;
  return lc_decode(decoder, bytes.data, bytes.size, address, &insn) ? insn : (struct lc_insn){0};
}

static struct lc_thunk jump_through(lc_reg reg) {
  return (struct lc_thunk){.is_indirect_jump = reg != LC_REG_NONE, .reg = reg};
}

static struct lc_thunk retpoline_at(const struct lc_image *image, uint64_t address,
                                    struct lc_decoder *decoder) {
  enum { CALL_LENGTH = 5 };
  if (!lc_is_speculation_trap(lc_image_bytes(image, address + CALL_LENGTH)))
    return (struct lc_thunk){0};
  struct lc_insn_brief call = insn_at(image, address, decoder).brief;
  if (call.control != LC_CONTROL_CALL)
    return (struct lc_thunk){0};
  struct lc_insn setup = insn_at(image, call.target, decoder);
  if (setup.access.stores)
    return jump_through(lc_regs_next(setup.reads, LC_REG_NONE));
  return (struct lc_thunk){.is_return = setup.operation == LC_OP_ADDRESS};
}

// Without a symbol, a thunk may be one instruction and then the jump:
//
//   lfence         jmp *%r11
//   mov x16, x24   br x16
//   push slot      a retpoline that returns, or a jump to one
static struct lc_thunk nameless_thunk_at(const struct lc_image *image, uint64_t address,
                                         struct lc_decoder *decoder) {
  struct lc_insn first = insn_at(image, address, decoder);
  struct lc_insn second = insn_at(image, address + first.brief.length, decoder);
  if (second.brief.control == LC_CONTROL_INDIRECT_JUMP && !second.access.loads) {
    lc_reg reg = lc_regs_next(second.reads, LC_REG_NONE);
    if (first.is_register_move && lc_regs_have(first.writes, reg))
      return jump_through(lc_regs_next(first.reads, LC_REG_NONE));
    return jump_through(lc_text_equal(first.mnemonic, "lfence") ? reg : LC_REG_NONE);
  }
  uint64_t rest = second.brief.control == LC_CONTROL_JUMP ? second.brief.target : second.address;
  if (!lc_text_equal(first.mnemonic, "push") ||
      (!lc_text_equal(lc_image_callee(image, rest), "__x86_indirect_thunk") &&
       !retpoline_at(image, rest, decoder).is_return))
    return (struct lc_thunk){0};
  bool is_fixed = first.access.base == LC_REG_NONE && first.access.index == LC_REG_NONE;
  return (struct lc_thunk){.is_indirect_jump = true,
                           .slot = is_fixed ? first.access.displacement : 0};
}

static lc_reg register_named(enum lc_arch arch, const char *name) {
  unsigned count = arch == LC_ARCH_X86_64 ? 16 : 31;
  for (unsigned reg = LC_REG_GENERAL; reg < LC_REG_GENERAL + count; reg++)
    if (lc_text_equal(lc_reg_name(arch, reg, 64), name))
      return reg;
  return LC_REG_NONE;
}

struct lc_thunk lc_thunk_at(const struct lc_image *image, uint64_t address,
                            struct lc_decoder *decoder) {
  // The register's name follows.
  static const char *const prefixes[] = {"__x86_indirect_thunk_", "__llvm_retpoline_",
                                         "__llvm_lvi_thunk_", "__llvm_slsblr_thunk_",
                                         "__call_indirect_"};
  const char *name = lc_image_callee(image, address);
  if (lc_text_equal(name, "__x86_return_thunk"))
    return (struct lc_thunk){.is_return = true};
  for (size_t at = 0; name && at < LC_COUNT_OF(prefixes); at++)
    if (lc_text_starts_with(name, prefixes[at]))
      return jump_through(register_named(lc_image_arch(image), name + strlen(prefixes[at])));
  struct lc_thunk thunk = retpoline_at(image, address, decoder);
  if (name || thunk.is_return || thunk.is_indirect_jump)
    return thunk;
  return nameless_thunk_at(image, address, decoder);
}
