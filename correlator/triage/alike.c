#include "triage/alike.h"

#include "base/side.h"
#include "base/text.h"
#include "isa/isa.h"

enum { MAX_CALL_DEPTH = 2 };

struct comparison {
  const struct lc_image *images[LC_SIDE_COUNT];
  struct lc_decoder *decoder;
};

// Walks the instructions of some ranges.
struct cursor {
  const struct lc_range *range, *end;
  uint64_t offset;
};

// Skips no-ops. False at the end.
static bool next_insn(const struct comparison *comparison, enum lc_side side, struct cursor *cursor,
                      struct lc_insn *insn) {
  while (cursor->range < cursor->end) {
    uint64_t address = cursor->range->start + cursor->offset;
    struct lc_bytes bytes = lc_image_bytes(comparison->images[side], address);
    if (address >= cursor->range->end ||
        !lc_decode(comparison->decoder, bytes.data, bytes.size, address, insn)) {
      *cursor = (struct cursor){cursor->range + 1, cursor->end, 0};
      continue;
    }
    cursor->offset += insn->brief.length;
    if (!insn->brief.is_padding)
      return true;
  }
  return false;
}

static struct cursor cursor_in(const struct lc_function *function) {
  return (struct cursor){function->parts.items, function->parts.items + function->parts.count, 0};
}

static bool are_same_kind(const struct lc_insn *a, const struct lc_insn *b) {
  return lc_text_equal(a->mnemonic, b->mnemonic) && a->register_bits == b->register_bits &&
         a->access.loads == b->access.loads && a->access.stores == b->access.stores;
}

// NOLINTNEXTLINE(misc-no-recursion): MAX_CALL_DEPTH bounds it
static bool are_alike(const struct comparison *comparison, struct cursor cursors[LC_SIDE_COUNT],
                      unsigned depth) {
  for (;;) {
    struct lc_insn insns[LC_SIDE_COUNT];
    bool has_more[LC_SIDE_COUNT];
    LC_EACH_SIDE (side)
      has_more[side] = next_insn(comparison, side, &cursors[side], &insns[side]);
    if (!has_more[LC_SIDE_BASE] || !has_more[LC_SIDE_NEW])
      return has_more[LC_SIDE_BASE] == has_more[LC_SIDE_NEW];
    if (!are_same_kind(&insns[LC_SIDE_BASE], &insns[LC_SIDE_NEW]))
      return false;
    if (!lc_insn_is_call(&insns[LC_SIDE_BASE]) || depth == MAX_CALL_DEPTH)
      continue;
    const char *names[LC_SIDE_COUNT];
    struct cursor callees[LC_SIDE_COUNT] = {0};
    LC_EACH_SIDE (side) {
      uint64_t target = insns[side].brief.target;
      const struct lc_function *callee = lc_image_function_at(comparison->images[side], target);
      names[side] = callee ? NULL : lc_image_callee(comparison->images[side], target);
      if (callee)
        callees[side] = cursor_in(callee);
    }
    if (!lc_text_equal(names[LC_SIDE_BASE], names[LC_SIDE_NEW]) ||
        !are_alike(comparison, callees, depth + 1))
      return false;
  }
}

// Its binary loops; if it has none, the whole function.
static struct cursor cursor_of(const struct lc_image *image,
                               const struct lc_source_loop_result *loop, struct lc_arena *arena) {
  struct lc_ranges ranges = {0};
  LC_EACH (binary_loop, loop->loops)
    LC_EACH (range, (*binary_loop)->ranges)
      LC_PUSH(arena, &ranges, *range);
  if (ranges.count)
    return (struct cursor){ranges.items, ranges.items + ranges.count, 0};
  return cursor_in(&lc_image_functions(image)->items[loop->function_index]);
}

bool lc_pair_is_alike(const struct lc_diff *diff, const struct lc_pair *pair) {
  LC_SCRATCH(scratch);
  struct comparison comparison = {.images = {diff->base->module->image, diff->new->module->image}};
  struct cursor cursors[LC_SIDE_COUNT];
  LC_EACH_SIDE (side) {
    const struct lc_source_loop_result *loop = lc_pair_loop(pair, side);
    if (!loop || loop->function_index >= lc_image_functions(comparison.images[side])->count)
      return false;
    cursors[side] = cursor_of(comparison.images[side], loop, &scratch);
  }
  struct lc_error *error =
      lc_decoder_create(lc_image_arch(comparison.images[LC_SIDE_NEW]), 0, &comparison.decoder);
  bool is_alike = !error && are_alike(&comparison, cursors, 0);
  if (!error)
    lc_decoder_destroy(comparison.decoder);
  lc_error_destroy(error);
  return is_alike;
}
