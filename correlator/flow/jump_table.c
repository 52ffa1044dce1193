// Pattern matching on a backward slice. Every compiler's table jump has one shape: an entry is
// loaded from a constant address plus an index, perhaps extended and shifted, and perhaps added to
// a constant origin. In position-independent code:
//
//   lea    table(%rip), %rdx
//   movslq (%rdx,%rdi,4), %rax     signed entries of 4 bytes at `table`
//   add    %rdx, %rax              the origin is `table` too
//   jmp    *%rax
//
// These instructions may be spread over the function, and pass values through stack slots. So each
// part is matched on the effects of whichever instructions wrote its inputs. The constants are the
// same on every path to the jump, so any one path will do.
#include "flow/jump_table.h"

// How many instructions deep a value is followed.
enum { MAX_DEPTH = 10 };

// An operand of the instruction at some point.
struct use {
  struct lc_operand operand;
  const struct lc_insn *insn;
  struct lc_point point;
  unsigned depth;
};

struct sum {
  struct use a, b;
  uint64_t displacement;
};

static struct use input_of(const struct lc_writer *writer, struct lc_operand operand,
                           struct use from) {
  return (struct use){operand, writer->insn, writer->point, from.depth + 1};
}

// The parts of the address in the same instruction. A missing register is the immediate 0.
static struct sum address_of(struct use use) {
  const struct lc_access *access = &use.insn->access;
  struct sum sum = {use, use, (uint64_t)access->displacement};
  sum.a.operand = (struct lc_operand){.reg = access->base, .bits = 64};
  sum.b.operand = (struct lc_operand){.reg = access->index, .bits = 64};
  sum.a.operand.kind = access->base ? LC_OPERAND_REGISTER : LC_OPERAND_IMMEDIATE;
  sum.b.operand.kind = access->index ? LC_OPERAND_REGISTER : LC_OPERAND_IMMEDIATE;
  sum.b.operand.shift = access->scale ? (uint8_t)__builtin_ctz(access->scale) : 0;
  if (use.operand.kind == LC_OPERAND_MEMORY)
    sum.displacement += (uint64_t)use.operand.value;
  return sum;
}

static struct lc_writers writers_of(struct lc_slicer *slicer, struct use use) {
  struct lc_place place = lc_place_of(use.insn, &use.operand);
  bool is_followed =
      use.operand.kind == LC_OPERAND_REGISTER || lc_place_is_stack_slot(slicer, place);
  if (!is_followed || use.depth >= MAX_DEPTH)
    return (struct lc_writers){0};
  return lc_slicer_writers(slicer, place, use.point);
}

static bool copies(const struct lc_writer *writer) {
  return writer->effect && writer->effect->kind == LC_EFFECT_COPY;
}

static bool as_sum(const struct lc_writer *writer, struct use from, struct sum *sum) {
  if (copies(writer) && writer->effect->a.kind == LC_OPERAND_ADDRESS)
    *sum = address_of(input_of(writer, writer->effect->a, from));
  else if (writer->effect && writer->effect->kind == LC_EFFECT_ADD)
    *sum = (struct sum){.a = input_of(writer, writer->effect->a, from),
                        .b = input_of(writer, writer->effect->b, from)};
  else
    return false;
  return true;
}

static bool find_constant(struct lc_slicer *slicer, struct use use, uint64_t *value) {
  if (use.operand.kind == LC_OPERAND_IMMEDIATE) {
    *value = (uint64_t)use.operand.value << use.operand.shift;
    return true;
  }
  if (use.operand.shift || use.operand.bits < 32)
    return false;
  struct lc_writers writers = writers_of(slicer, use);
  LC_EACH (writer, writers) {
    struct sum sum;
    uint64_t a, b;
    if (as_sum(writer, use, &sum)) {
      // A sum of two registers is never a table's address, and following both takes long.
      if (sum.b.operand.kind == LC_OPERAND_IMMEDIATE && find_constant(slicer, sum.b, &b) &&
          find_constant(slicer, sum.a, &a)) {
        *value = a + b + sum.displacement;
        return true;
      }
    } else if (copies(writer) &&
               find_constant(slicer, input_of(writer, writer->effect->a, use), value)) {
      return true;
    }
  }
  return false;
}

// Tells the table's address from its index. An index may look constant along one path, but is
// small.
static bool split_address(struct lc_slicer *slicer, struct sum sum, struct lc_jump_table *table) {
  if (sum.b.operand.kind != LC_OPERAND_REGISTER) {
    struct lc_writers writers = writers_of(slicer, sum.a);
    uint64_t displacement = sum.displacement;
    if (!writers.count || sum.b.operand.kind != LC_OPERAND_IMMEDIATE ||
        !as_sum(&writers.items[0], sum.a, &sum))
      return false;
    sum.displacement += displacement;
  }
  uint64_t a = 0, b = 0;
  bool has_a = find_constant(slicer, sum.a, &a), has_b = find_constant(slicer, sum.b, &b);
  struct use index = has_b && (!has_a || b > a) ? sum.a : sum.b;
  if ((!has_a && !has_b) || index.operand.kind != LC_OPERAND_REGISTER)
    return false;
  table->address = LC_MAX(a, b) + sum.displacement;
  table->limit = lc_index_limit_at(slicer, index.operand.reg, index.point);
  return true;
}

// Matches `use` as origin + (entry << shift). `table` holds what the later steps have added, and
// `signed_bits` the narrowest value that they extended by its sign.
static bool match_target(struct lc_slicer *slicer, struct use use, struct lc_jump_table table,
                         unsigned signed_bits, struct lc_jump_table *found);

static bool match_sum(struct lc_slicer *slicer, struct sum sum, struct lc_jump_table table,
                      struct lc_jump_table *found) {
  for (int side = 0; side < 2; side++) {
    uint64_t origin;
    if (match_target(slicer, side ? sum.a : sum.b, table, 64, found) &&
        find_constant(slicer, side ? sum.b : sum.a, &origin)) {
      found->origin += origin + sum.displacement;
      return true;
    }
  }
  return false;
}

static bool match_target(struct lc_slicer *slicer, struct use use, struct lc_jump_table table,
                         unsigned signed_bits, struct lc_jump_table *found) {
  table.shift += use.operand.shift;
  if (use.operand.is_signed)
    signed_bits = LC_MIN(signed_bits, use.operand.bits);
  if (use.operand.kind == LC_OPERAND_MEMORY &&
      !lc_place_is_stack_slot(slicer, lc_place_of(use.insn, &use.operand))) {
    table.entry_bytes = use.operand.bits / 8;
    table.is_signed = signed_bits <= use.operand.bits;
    *found = table;
    return table.entry_bytes && table.entry_bytes <= 8 && table.shift < 8 &&
           split_address(slicer, address_of(use), found);
  }
  struct lc_writers writers = writers_of(slicer, use);
  LC_EACH (writer, writers) {
    struct sum sum;
    bool is_sum = as_sum(writer, use, &sum);
    if (is_sum && !table.shift && match_sum(slicer, sum, table, found))
      return true;
    if (!is_sum && copies(writer) &&
        match_target(slicer, input_of(writer, writer->effect->a, use), table, signed_bits, found))
      return true;
  }
  return false;
}

bool lc_jump_table_find(struct lc_slicer *slicer, uint32_t block, struct lc_jump_table *table) {
  const struct lc_insns *decoded = lc_slicer_block(slicer, block);
  if (!decoded->count || LC_LAST(*decoded).brief.control != LC_CONTROL_INDIRECT_JUMP)
    return false;
  const struct lc_insn *jump = &LC_LAST(*decoded);
  struct use target = {.operand = {.kind = LC_OPERAND_MEMORY, .bits = 64},
                       .insn = jump,
                       .point = {block, (uint32_t)decoded->count - 1}};
  if (!jump->access.loads) {
    target.operand.kind = LC_OPERAND_REGISTER;
    target.operand.reg = lc_regs_next(jump->reads, LC_REG_NONE);
  }
  return match_target(slicer, target, (struct lc_jump_table){0}, 64, table);
}
