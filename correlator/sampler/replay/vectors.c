// Each byte of a vector is known or not. A shuffle moves that along with the byte, and arithmetic
// knows a lane if it knows all of it in each operand.
//
// `vpmovsxdq (%rsi), %ymm1; vpextrq $1, %xmm1, %rax` loads four indices, widens each from 4 bytes
// to 8, and gives rax the bytes 8 to 15. The load of a[rax] that follows thus has its address.
#include "sampler/replay/vectors.h"

#include "base/integer.h"
#include "sampler/replay/bit_manipulation.h"
#include "sampler/replay/floats.h"

#include <string.h>

struct lane {
  uint64_t bits;
  bool is_known;
};

static uint64_t first_bytes(unsigned count) {
  return lc_low_bits(UINT64_MAX, count);
}

static struct lane lane_of(const struct lc_vector *vector, unsigned lane, unsigned size,
                           bool is_signed) {
  unsigned at = lane * size;
  if (at >= LC_VECTOR_BYTES)
    return (struct lane){0, true};
  uint64_t bits = 0;
  // Of a constant size, a copy is one load.
  if (size == sizeof(uint64_t))
    memcpy(&bits, vector->bytes + at, sizeof(uint64_t));
  else if (size == sizeof(uint32_t))
    memcpy(&bits, vector->bytes + at, sizeof(uint32_t));
  else
    memcpy(&bits, vector->bytes + at, size);
  return (struct lane){is_signed ? (uint64_t)lc_sign_extend(bits, 8 * size) : bits,
                       !(~vector->known >> at & first_bytes(size))};
}

static void set_lane(struct lc_vector *vector, unsigned lane, unsigned size, struct lane value) {
  uint64_t own = first_bytes(size) << lane * size;
  memcpy(vector->bytes + (size_t)lane * size, &value.bits, size);
  vector->known = value.is_known ? vector->known | own : vector->known & ~own;
}

// A lane that the program never reads may lie in no mapping, which must not end the replay.
static void load_lane(const struct lc_vector_step *step, uint64_t address, struct lc_vector *vector,
                      unsigned lane, unsigned size) {
  struct lc_memory *memory = step->memory;
  int error = memory->error;
  struct lc_memory_cell cell = lc_memory_load(memory, address, size);
  memory->error = error;
  set_lane(vector, lane, size, (struct lane){cell.bits, cell.known_bits == 8 * size});
  vector->stamp = LC_MAX(vector->stamp, cell.stamp);
}

static struct lc_vector read_bytes(const struct lc_vector_step *step,
                                   struct lc_vector_operand operand) {
  struct lc_vector vector = {0};
  if (lc_reg_is_general(operand.reg)) {
    struct lc_memory_cell cell = step->general[operand.reg - LC_REG_GENERAL];
    memcpy(vector.bytes, &cell.bits, sizeof cell.bits);
    vector.known = first_bytes(cell.known_bits / 8);
    vector.stamp = cell.stamp;
  } else if (operand.reg) {
    vector = step->vectors->registers[operand.reg - LC_REG_VECTOR];
  } else if (operand.kind == LC_OPERAND_MEMORY) {
    vector.stamp = step->address.stamp;
    unsigned size = LC_MIN(operand.bytes, 4);
    for (unsigned at = 0; step->address.known_bits == 64 && at < operand.bytes; at += size)
      load_lane(step, step->address.bits + at, &vector, at / size, size);
  }
  return vector;
}

static struct lc_vector read_operand(const struct lc_vector_step *step,
                                     struct lc_vector_operand operand) {
  struct lc_vector vector = read_bytes(step, operand);
  memset(vector.bytes + operand.bytes, 0, LC_VECTOR_BYTES - operand.bytes);
  vector.known |= ~first_bytes(operand.bytes);
  unsigned size = step->effect->lane_bytes;
  for (unsigned lane = 0; operand.value && lane < LC_VECTOR_BYTES / size; lane++)
    set_lane(&vector, lane, size, (struct lane){(uint64_t)operand.value, true});
  for (unsigned at = operand.bytes; operand.repeats && at < LC_VECTOR_BYTES; at++)
    set_lane(&vector, at, 1, lane_of(&vector, at - operand.bytes, 1, false));
  return vector;
}

static void depend_on(struct lc_vector *result, const struct lc_vector *source) {
  result->stamp = LC_MAX(result->stamp, source->stamp);
  result->is_guess |= source->is_guess;
}

static struct lane mask_lane(const struct lc_vector_effect *effect, const struct lc_vector *mask,
                             unsigned lane) {
  bool has_bits = effect->mask.reg >= LC_REG_MASK;
  unsigned bit = has_bits ? lane : 8 * effect->lane_bytes * (lane + 1) - 1;
  struct lane byte = lane_of(mask, bit / 8, 1, false);
  return (struct lane){byte.bits >> bit % 8 & 1, byte.is_known};
}

// A bit for each of so many lanes; an unknown one counts as active. `result` depends on the mask.
static uint64_t active_lanes(const struct lc_vector_step *step, unsigned lanes,
                             struct lc_vector *result) {
  if (!step->effect->mask.kind)
    return UINT64_MAX;
  struct lc_vector mask = read_operand(step, step->effect->mask);
  depend_on(result, &mask);
  uint64_t active = 0;
  for (unsigned at = 0; at < lanes; at++) {
    struct lane lane = mask_lane(step->effect, &mask, at);
    active |= (lane.bits | !lane.is_known) << at;
    result->is_guess |= !lane.is_known;
    // The access that takes its indices from a masked load has the same mask.
    if (!lane.is_known && step->insn->operation != LC_OP_MOVE)
      result->known = 0;
  }
  return active;
}

static uint64_t look_up_bits(uint8_t truth_table, uint64_t a, uint64_t b, uint64_t c) {
  uint64_t result = 0;
  for (unsigned row = 0; row < 8; row++)
    if (truth_table >> row & 1)
      result |= (row & 4 ? c : ~c) & (row & 2 ? a : ~a) & (row & 1 ? b : ~b);
  return result;
}

static uint64_t low_half(uint64_t value, bool is_signed) {
  return is_signed ? (uint64_t)lc_sign_extend(value, 32) : lc_low_bits(value, 32);
}

// The operands are extended to 64 bits.
static uint64_t calculate(const struct lc_vector_effect *effect, uint64_t a, uint64_t b,
                          uint64_t c) {
  bool is_less = effect->is_signed ? (int64_t)a < (int64_t)b : a < b;
  switch (effect->kind) {
  case LC_VECTOR_ADD:
    return a + b;
  case LC_VECTOR_SUB:
    return a - b;
  case LC_VECTOR_MUL:
    return a * b;
  case LC_VECTOR_MUL_LOW_HALVES:
    return low_half(a, effect->is_signed) * low_half(b, effect->is_signed);
  case LC_VECTOR_SHIFT_LEFT:
    return b < 64 ? a << b : 0;
  case LC_VECTOR_SHIFT_RIGHT:
    if (effect->is_signed)
      return (uint64_t)((int64_t)a >> LC_MIN(b, 63));
    return b < 64 ? a >> b : 0;
  case LC_VECTOR_MIN:
    return is_less ? a : b;
  case LC_VECTOR_MAX:
    return is_less ? b : a;
  case LC_VECTOR_COMPARE:
    return -(uint64_t)(effect->truth_table >> (!is_less + (!is_less && a != b)) & 1);
  default:
    return look_up_bits(effect->truth_table, a, b, c);
  }
}

static struct lane compute_float(const struct lc_vector_effect *effect,
                                 const struct lc_vector sources[3], unsigned lane) {
  struct lane a = lane_of(&sources[0], lane, effect->source_bytes, false);
  struct lane b = lane_of(&sources[1], lane, effect->source_bytes, false);
  struct lane c = lane_of(&sources[2], lane, effect->source_bytes, false);
  if (!a.is_known || !b.is_known || !c.is_known)
    return (struct lane){0};
  return (struct lane){lc_floats_calculate(effect, a.bits, b.bits, c.bits), true};
}

static struct lane sign_bits_of(const struct lc_vector *vector, unsigned size) {
  struct lane bits = {0, true};
  for (unsigned at = 0; at < LC_VECTOR_BYTES / size; at++) {
    struct lane top = lane_of(vector, (at + 1) * size - 1, 1, false);
    bits = (struct lane){bits.bits | top.bits >> 7 << at, bits.is_known && top.is_known};
  }
  return bits;
}

// `sources` are the operands a, b and c.
static struct lane compute_lane(const struct lc_vector_effect *effect,
                                const struct lc_vector sources[3], unsigned lane) {
  unsigned size = effect->lane_bytes, lanes = effect->to.bytes / size;
  if (effect->kind >= LC_VECTOR_FLOAT_ADD)
    return compute_float(effect, sources, lane);
  if (effect->kind == LC_VECTOR_SIGN_BITS)
    return sign_bits_of(&sources[1], effect->source_bytes);
  if (effect->kind == LC_VECTOR_RESIZE)
    return lane_of(&sources[1], lane, effect->source_bytes, effect->is_signed);
  struct lane c = lane_of(&sources[2], lane, size, false);
  if (effect->kind == LC_VECTOR_PERMUTE) {
    struct lane chosen = lane_of(&sources[c.bits / lanes % 2], c.bits % lanes, size, false);
    return (struct lane){chosen.bits, chosen.is_known && c.is_known};
  }
  struct lane a = lane_of(&sources[0], lane, size, effect->is_signed);
  struct lane b = lane_of(&sources[1], lane, size, effect->is_signed);
  // Compilers leave whatever is there in the halves that pmuludq does not read.
  if (effect->kind == LC_VECTOR_MUL_LOW_HALVES) {
    a.is_known = lane_of(&sources[0], 2 * lane, 4, false).is_known;
    b.is_known = lane_of(&sources[1], 2 * lane, 4, false).is_known;
  }
  return (struct lane){calculate(effect, a.bits, b.bits, c.bits),
                       a.is_known && b.is_known && c.is_known};
}

static void shuffle(const struct lc_vector_step *step, struct lc_vector *result) {
  const struct lc_vector_effect *effect = step->effect;
  const struct lc_vector_operand operands[] = {effect->a, effect->b, {0}};
  struct lc_vector sources[LC_COUNT_OF(operands)];
  unsigned were_read = 0; // the `a` of a plain move is its destination, and must not count
  for (unsigned at = 0; at < effect->to.bytes; at++) {
    unsigned source = effect->sources[at] / LC_VECTOR_BYTES;
    if (!(were_read >> source & 1)) {
      sources[source] = read_operand(step, operands[source]);
      depend_on(result, &sources[source]);
      were_read |= 1U << source;
    }
    unsigned from = effect->sources[at] % LC_VECTOR_BYTES;
    result->bytes[at] = sources[source].bytes[from];
    result->known &= ~((~sources[source].known >> from & 1) << at);
  }
}

static void compute(const struct lc_vector_step *step, unsigned lanes, struct lc_vector *result) {
  const struct lc_vector_effect *effect = step->effect;
  struct lc_vector sources[] = {read_operand(step, effect->a), read_operand(step, effect->b),
                                read_operand(step, effect->c)};
  for (size_t at = 0; at < LC_COUNT_OF(sources); at++)
    depend_on(result, &sources[at]);
  for (unsigned lane = 0; lane < lanes; lane++)
    set_lane(result, lane, effect->lane_bytes, compute_lane(effect, sources, lane));
}

static struct lane lane_address(const struct lc_vector_step *step, unsigned lane) {
  const struct lc_access *access = &step->insn->access;
  const struct lc_vector *indices = &step->vectors->registers[access->index - LC_REG_VECTOR];
  struct lane index = lane_of(indices, lane, step->effect->source_bytes, true);
  return (struct lane){step->address.bits + index.bits * access->scale,
                       index.is_known && step->address.known_bits == 64};
}

size_t lc_vectors_addresses(const struct lc_vector_step *step, uint64_t *addresses) {
  uint64_t active = active_lanes(step, step->insn->lanes, &(struct lc_vector){0});
  size_t count = 0;
  for (unsigned lane = 0; lane < step->insn->lanes; lane++) {
    struct lane address = lane_address(step, lane);
    if (active >> lane & 1 && address.is_known)
      addresses[count++] = address.bits;
  }
  return count;
}

static void gather(const struct lc_vector_step *step, uint64_t active, struct lc_vector *result) {
  unsigned size = step->effect->lane_bytes;
  depend_on(result, &step->vectors->registers[step->insn->access.index - LC_REG_VECTOR]);
  result->stamp = LC_MAX(result->stamp, step->number);
  for (unsigned lane = 0; lane < step->insn->lanes; lane++) {
    struct lane address = lane_address(step, lane);
    if (active >> lane & 1 && address.is_known)
      load_lane(step, address.bits, result, lane, size);
    else
      set_lane(result, lane, size, (struct lane){0});
  }
}

static bool compares(const struct lc_vector_effect *effect) {
  return effect->kind == LC_VECTOR_COMPARE || effect->kind == LC_VECTOR_FLOAT_COMPARE;
}

static void keep_upper_lanes(const struct lc_vector_step *step, struct lc_vector *result) {
  unsigned size = step->effect->lane_bytes;
  struct lc_vector upper = read_operand(step, step->effect->upper);
  memcpy(result->bytes + size, upper.bytes + size, LC_VECTOR_BYTES - size);
  result->known = (result->known & first_bytes(size)) | (upper.known & ~first_bytes(size));
}

static struct lc_vector evaluate(const struct lc_vector_step *step) {
  const struct lc_vector_effect *effect = step->effect;
  struct lc_vector result = {
      .known = UINT64_MAX, .written_at = step->number, .lane_bytes = effect->lane_bytes};
  unsigned lanes = effect->upper.kind ? 1 : effect->to.bytes / effect->lane_bytes;
  if (effect->kind == LC_VECTOR_GATHER || compares(effect))
    lanes = LC_MAX(step->insn->lanes, 1);
  uint64_t active = active_lanes(step, lanes, &result);
  if (!result.known)
    return result;
  if (effect->kind == LC_VECTOR_SHUFFLE)
    shuffle(step, &result);
  else if (effect->kind == LC_VECTOR_GATHER)
    gather(step, active, &result);
  else
    compute(step, lanes, &result);
  if (!(~active & first_bytes(lanes)))
    return result;
  struct lc_vector otherwise = read_operand(step, effect->otherwise);
  depend_on(&result, &otherwise);
  unsigned size = effect->lane_bytes;
  for (unsigned lane = 0; lane < lanes; lane++)
    if (!(active >> lane & 1))
      set_lane(&result, lane, size, lane_of(&otherwise, lane, size, false));
  return result;
}

// A comparison gives a mask register a bit for each lane.
static void pack_lanes(struct lc_vector *vector, unsigned size) {
  struct lane packed = {0, vector->known == UINT64_MAX};
  for (unsigned lane = 0; lane < LC_VECTOR_BYTES / size; lane++)
    packed.bits |= (uint64_t)(vector->bytes[(size_t)lane * size] & 1) << lane;
  set_lane(vector, 0, 8, packed);
}

// A sum that was lost in a skip is just unknown outside of the vectors, so that a test of
// convergence is still watched.
static struct lc_memory_cell cell_of(const struct lc_vector *vector, unsigned at, unsigned size) {
  struct lane lane = lane_of(vector, at / size, size, false);
  return (struct lc_memory_cell){lane.bits, vector->stamp % LC_STAMP_LOST,
                                 lane.is_known && !vector->is_guess ? 64 : 0, 64};
}

struct lc_memory_cell lc_vectors_apply(struct lc_vectors *vectors,
                                       const struct lc_vector_step *step) {
  const struct lc_vector_effect *effect = step->effect;
  struct lc_vector result = effect->to.kind ? evaluate(step) : (struct lc_vector){0};
  if (effect->upper.kind)
    keep_upper_lanes(step, &result);
  if (compares(effect) && effect->to.reg >= LC_REG_MASK)
    pack_lanes(&result, effect->lane_bytes);
  lc_vectors_forget(vectors, step->insn->writes);
  if (effect->to.reg >= LC_REG_VECTOR)
    vectors->registers[effect->to.reg - LC_REG_VECTOR] = result;
  unsigned size = LC_MIN(effect->to.bytes, 4);
  if (effect->to.kind == LC_OPERAND_MEMORY && step->address.known_bits == 64)
    for (unsigned at = 0; at < effect->to.bytes; at += size)
      lc_memory_store(step->memory, step->address.bits + at, size, cell_of(&result, at, size));
  return cell_of(&result, 0, 8);
}

// The flags of LC_VECTOR_TEST.
static struct lane test_bits(const struct lc_vector_effect *effect,
                             const struct lc_vector sources[3]) {
  unsigned size = effect->lane_bytes;
  uint64_t tested =
      effect->is_signed ? UINT64_C(1) << (8 * size - 1) : lc_low_bits(UINT64_MAX, 8 * size);
  struct lane flags = {LC_FLAG_ZERO | LC_FLAG_CARRY, true};
  for (unsigned at = 0; at < effect->to.bytes / size; at++) {
    struct lane a = lane_of(&sources[0], at, size, false),
                b = lane_of(&sources[1], at, size, false);
    if (look_up_bits(effect->truth_table & 0xf, a.bits, b.bits, 0) & tested)
      flags.bits &= ~(uint64_t)LC_FLAG_ZERO;
    if (look_up_bits(effect->truth_table >> 4, a.bits, b.bits, 0) & tested)
      flags.bits &= ~(uint64_t)LC_FLAG_CARRY;
    flags.is_known &= a.is_known && b.is_known;
  }
  return flags;
}

struct lc_flags lc_vectors_flags(const struct lc_vector_step *step) {
  const struct lc_vector_effect *effect = step->effect;
  struct lc_vector sources[] = {read_operand(step, effect->a), read_operand(step, effect->b),
                                read_operand(step, effect->c)};
  struct lane flags = effect->kind == LC_VECTOR_TEST ? test_bits(effect, sources)
                                                     : compute_float(effect, sources, 0);
  if (!flags.is_known || sources[0].is_guess || sources[1].is_guess)
    return (struct lc_flags){0};
  return (struct lc_flags){(uint32_t)flags.bits, UINT32_MAX, .is_from_vectors = true,
                           .stamp = step->number};
}

static void forget(struct lc_vector *vector, uint32_t stamp) {
  vector->known = 0;
  vector->stamp = stamp;
  vector->written_at = 0;
}

void lc_vectors_forget(struct lc_vectors *vectors, struct lc_regs regs) {
  for (lc_reg reg = LC_REG_VECTOR - 1; (reg = lc_regs_next(regs, reg)) && reg < LC_REG_FLAGS;)
    forget(&vectors->registers[reg - LC_REG_VECTOR], 0);
}

// Induction variables

// a + times * b, by the lanes of a.
static struct lc_vector add_times(struct lc_vector a, uint64_t times, const struct lc_vector *b) {
  unsigned size = a.lane_bytes;
  for (unsigned at = 0; at < LC_VECTOR_BYTES / size; at++) {
    struct lane own = lane_of(&a, at, size, false), other = lane_of(b, at, size, false);
    set_lane(&a, at, size,
             (struct lane){own.bits + times * other.bits, own.is_known && other.is_known});
  }
  return a;
}

// A vector that rests on loaded data is no counter, however evenly it has moved.
void lc_vector_steps_see(struct lc_vector_steps *steps, const struct lc_vectors *vectors,
                         uint32_t since) {
  for (size_t at = 0; vectors->are_followed && at < LC_COUNT_OF(vectors->registers); at++) {
    const struct lc_vector *now = &vectors->registers[at];
    struct lc_vector_progression *seen = &steps->registers[at];
    bool is_equal = false;
    if (steps->has_arrived && now->written_at > since && now->stamp <= since) {
      struct lc_vector step = add_times(*now, UINT64_MAX, &seen->last);
      is_equal = !~step.known &&
                 (!seen->equal_steps || memcmp(step.bytes, seen->step.bytes, LC_VECTOR_BYTES) == 0);
      seen->step = step;
    }
    seen->equal_steps = is_equal ? seen->equal_steps + 1 : 0;
    seen->last = *now;
  }
  steps->has_arrived = vectors->are_followed;
}

void lc_vector_steps_skip(const struct lc_vector_steps *steps, struct lc_vectors *vectors,
                          uint32_t since, uint64_t iterations) {
  for (size_t at = 0; vectors->are_followed && at < LC_COUNT_OF(vectors->registers); at++) {
    struct lc_vector *vector = &vectors->registers[at];
    if (vector->written_at <= since)
      continue;
    if (iterations && steps->has_arrived && steps->registers[at].equal_steps >= 2)
      *vector = add_times(*vector, iterations, &steps->registers[at].step);
    else
      forget(vector, LC_STAMP_LOST);
  }
}
