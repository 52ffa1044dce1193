// Finds what a call reaches. A linker may put several hops between a call and its function:
//
//   bl __sin_veneer    a veneer, since the PLT is out of the branch's range
//   br x16             to the PLT stub
//   br x17             through the GOT slot, whose relocation names sin
//
// Each hop is known by its instructions, so stripped files and every linker's layout read alike.
#include "base/text.h"
#include "image/cursor.h"
#include "image/image.h"
#include "image/internal.h"

enum { MAX_STUB_LENGTH = 16, MAX_HOPS = 8 };

static struct lc_cursor code_at(const struct lc_image *image, uint64_t address) {
  return lc_cursor_at(lc_image_bytes(image, address), 0);
}

static bool is_adrp_x16(uint64_t word) {
  return (word & 0x9f00001f) == 0x90000010;
}

// What the adrp at `address` gives.
static uint64_t aarch64_page(uint64_t word, uint64_t address) {
  return ((address >> 12) + lc_sign_extend((word >> 5 & 0x7ffff) << 2 | (word >> 29 & 3), 21))
         << 12;
}

// Each of these two gives the slot that the code at `address` jumps through, or 0.

// jmp *slot(%rip), or before a retpoline mov slot(%rip), %r11
static uint64_t x86_64_jump_slot(const struct lc_image *image, uint64_t address) {
  struct lc_cursor code = code_at(image, address);
  const uint8_t *start = code.at;
  uint64_t opcode = lc_cursor_fixed(&code, 2);
  if (opcode != 0x25ff && !(opcode == 0x8b4c && lc_cursor_fixed(&code, 1) == 0x1d))
    return 0;
  int64_t distance = lc_sign_extend(lc_cursor_fixed(&code, 4), 32);
  return address + (code.at - start) + distance;
}

// adrp x16, slot; ldr x17, [x16, :lo12:slot]
static uint64_t aarch64_jump_slot(const struct lc_image *image, uint64_t address) {
  struct lc_cursor code = code_at(image, address);
  uint64_t adrp = lc_cursor_fixed(&code, 4), load = lc_cursor_fixed(&code, 4);
  if (address % 4 || !is_adrp_x16(adrp) || (load & 0xffc003ff) != 0xf9400211)
    return 0;
  return aarch64_page(adrp, address) | (load >> 10 & 0xfff) << 3;
}

// The jump may follow a landing-pad instruction, a prefix or the loading of an index.
static uint64_t stub_slot(const struct lc_image *image, uint64_t stub) {
  bool is_x86 = lc_image_arch(image) == LC_ARCH_X86_64;
  for (uint64_t at = stub; at < stub + MAX_STUB_LENGTH; at++) {
    uint64_t slot = is_x86 ? x86_64_jump_slot(image, at) : aarch64_jump_slot(image, at);
    if (LC_FIND(image->slots, slot))
      return slot;
  }
  return 0;
}

// A lone jump may be a function of the user's that ends in a tail call. It is not if nothing makes
// it a function, or if it has a name that lld, GNU ld, mold or BOLT gives to its own code.
static bool is_linkers_code(const struct lc_image *image, uint64_t address) {
  struct lc_labels labels = lc_labels_at(&image->labels, address);
  if (!labels.count)
    return !lc_image_function_at(image, address);
  return lc_text_matches(labels.items[0].name, "__AArch64* *_veneer *$thunk *.org.0");
}

// Each of these two gives where the veneer at `address` jumps to, or 0 if there is none.

static uint64_t x86_64_veneer_target(const struct lc_image *image, uint64_t address) {
  struct lc_cursor code = code_at(image, address);
  if (lc_cursor_fixed(&code, 1) != 0xe9 || !is_linkers_code(image, address))
    return 0;
  return address + 5 + lc_sign_extend(lc_cursor_fixed(&code, 4), 32);
}

static uint64_t aarch64_veneer_target(const struct lc_image *image, uint64_t address) {
  static const uint32_t bti_c = 0xd503245f, br_x16 = 0xd61f0200, adr_x17_here = 0x10000011,
                        add_x16_x17 = 0x8b110210;
  struct lc_cursor code = code_at(image, address);
  uint64_t start = address, first = lc_cursor_fixed(&code, 4);
  if (first == bti_c) {
    first = lc_cursor_fixed(&code, 4);
    address += 4;
  }
  if (first >> 26 == 0x05) // b
    return is_linkers_code(image, start) ? address + 4 * lc_sign_extend(first, 26) : 0;

  uint64_t second = lc_cursor_fixed(&code, 4), third = lc_cursor_fixed(&code, 4);
  bool adds_low_bits = (second & 0xffc003ff) == 0x91000210; // add x16, x16, :lo12:target
  if (is_adrp_x16(first) && adds_low_bits && third == br_x16)
    return aarch64_page(first, address) | (second >> 10 & 0xfff);
  uint64_t literal;
  bool loads_literal = (first & 0xff00001f) == 0x58000010; // ldr x16
  if (!loads_literal ||
      !lc_image_read(image, address + 4 * lc_sign_extend(first >> 5, 19), 8, &literal))
    return 0;
  if (second == adr_x17_here && third == add_x16_x17)
    return address + 4 + literal;
  return second == br_x16 ? literal : 0;
}

uint64_t lc_image_skip_veneers(const struct lc_image *image, uint64_t address) {
  bool is_x86 = lc_image_arch(image) == LC_ARCH_X86_64;
  for (int hop = 0; hop < MAX_HOPS; hop++) {
    uint64_t target =
        is_x86 ? x86_64_veneer_target(image, address) : aarch64_veneer_target(image, address);
    if (!target || !lc_image_is_code(image, address))
      break;
    address = target;
  }
  return address;
}

// Takes the last instruction off `code` that may write the register, by where most have their
// destination. 0 if there is none.
static uint64_t aarch64_take_writer(const struct lc_image *image, struct lc_range *code,
                                    uint64_t reg) {
  while (code->end >= code->start + 4) {
    struct lc_cursor last = code_at(image, code->end -= 4);
    uint64_t word = lc_cursor_fixed(&last, 4);
    if ((word & 31) == reg)
      return word;
  }
  return 0;
}

// adrp xA, slot; ldr xB, [xA, :lo12:slot]; blr xB, with other instructions between them
uint64_t lc_image_slot_called(const struct lc_image *image, struct lc_range before) {
  if (lc_image_arch(image) != LC_ARCH_AARCH64)
    return 0;
  struct lc_cursor call = code_at(image, before.end);
  uint64_t load = aarch64_take_writer(image, &before, lc_cursor_fixed(&call, 4) >> 5 & 31);
  if ((load & 0xffc00000) != 0xf9400000)
    return 0;
  uint64_t adrp = aarch64_take_writer(image, &before, load >> 5 & 31);
  uint64_t slot = aarch64_page(adrp, before.end) | (load >> 10 & 0xfff) << 3;
  return (adrp & 0x9f000000) == 0x90000000 && lc_image_is_got(image, slot) ? slot : 0;
}

bool lc_image_is_got(const struct lc_image *image, uint64_t address) {
  const struct lc_region *region = lc_address_map_find(&image->regions, address);
  if (region)
    return lc_text_starts_with(region->section->name, ".got");
  return lc_range_holds(image->synthetic_got, address);
}

const char *lc_image_callee(const struct lc_image *image, uint64_t address) {
  for (int hop = 0; hop < MAX_HOPS && address; hop++) {
    address = lc_image_skip_veneers(image, address);
    const struct lc_region *region = lc_address_map_find(&image->regions, address);
    if (region && region->is_plt) {
      address = stub_slot(image, address);
      continue;
    }
    // A pointer outside the GOT is a variable, so its first value says nothing about the callee.
    if (region && !lc_image_is_got(image, address)) {
      struct lc_labels labels = lc_labels_at(&image->labels, address);
      return labels.count ? labels.items[0].name : NULL;
    }
    const struct lc_pointer_slot *slot = LC_FIND(image->slots, address);
    if (slot && slot->name)
      return slot->name;
    if (!lc_image_read(image, address, 8, &address))
      break;
  }
  return NULL;
}

uint64_t lc_image_ifunc_resolver(const struct lc_image *image, uint64_t address) {
  struct lc_labels labels = lc_labels_at(&image->labels, address);
  LC_EACH (label, labels)
    if (label->type == STT_GNU_IFUNC)
      return address;
  const struct lc_region *region = lc_address_map_find(&image->regions, address);
  if (region && region->is_plt)
    address = stub_slot(image, address);
  const struct lc_pointer_slot *slot = LC_FIND(image->slots, address);
  return slot ? slot->resolver : 0;
}
