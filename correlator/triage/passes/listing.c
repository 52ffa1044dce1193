#include "triage/passes/listing.h"

#include "base/text.h"
#include "isa/isa.h"

#include <string.h>

static bool holds_address(const struct lc_insn *insn) {
  return insn->brief.target || (insn->access.displacement && !insn->access.base);
}

static const char *kind_of(const struct lc_insn *insn, const struct lc_abi *abi,
                           struct lc_arena *arena) {
  return lc_arena_printf(arena, "%s %u%s%s%s", insn->mnemonic, insn->is_simd * insn->register_bits,
                         insn->access.loads ? " load" : "", insn->access.stores ? " store" : "",
                         insn->access.base == abi->stack_pointer ? " stack" : "");
}

static void add_range(const struct lc_image *image, struct lc_decoder *decoder,
                      struct lc_range range, struct lc_arena *arena, struct lc_strings *lines,
                      struct lc_strings *kinds) {
  struct lc_insn insn;
  for (uint64_t address = range.start; address < range.end; address += insn.brief.length) {
    struct lc_bytes bytes = lc_image_bytes(image, address);
    if (!lc_decode(decoder, bytes.data, bytes.size, address, &insn))
      return;
    if (insn.brief.is_padding)
      continue;
    LC_PUSH(arena, kinds, kind_of(&insn, lc_decoder_abi(decoder), arena));
    LC_PUSH(arena, lines,
            holds_address(&insn) ? LC_LAST(*kinds) : lc_insn_text(decoder, &insn, 0, arena));
  }
}

struct lc_error *lc_listing_of(const struct lc_image *image, const struct lc_strings *symbols,
                               struct lc_arena *arena, struct lc_listing *listing) {
  struct lc_decoder *decoder;
  LC_TRY(lc_decoder_create(lc_image_arch(image), 0, &decoder));
  struct lc_strings lines = {0}, kinds = {0};
  LC_EACH (symbol, *symbols)
    LC_EACH (function, *lc_image_functions(image))
      if (lc_text_equal(function->symbol, *symbol))
        LC_EACH (part, function->parts)
          add_range(image, decoder, *part, arena, &lines, &kinds);
  lc_decoder_destroy(decoder);
  lc_strings_sort(&kinds);
  *listing = (struct lc_listing){lc_strings_join(arena, &lines, "\n"), kinds};
  return NULL;
}

size_t lc_listing_distance(const struct lc_listing *a, const struct lc_listing *b) {
  size_t common = 0;
  for (size_t i = 0, j = 0; i < a->kinds.count && j < b->kinds.count;) {
    int order = strcmp(a->kinds.items[i], b->kinds.items[j]);
    common += !order;
    i += order <= 0;
    j += order >= 0;
  }
  return a->kinds.count + b->kinds.count - 2 * common;
}
