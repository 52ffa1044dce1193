// Inlining can give a loop a constant trip count that its statement does not show, and the loop is
// then unrolled fully. If the other side kept the loop, the count is how many times the straight
// code does the work of one of its iterations.
#include "diff/study.h"
#include "diff/workload.h"

#include <math.h>

// From what compilers are least apt to merge or to hoist, to what they are most.
enum work { DIVISIONS, BYTES_STORED, PRODUCTS, BYTES_LOADED, SUMS, WORK_COUNT };

static void add_work(double *work, const struct lc_insn *insn, lc_reg stack_pointer, double runs) {
  double elements = runs * insn->lanes;
  work[DIVISIONS] += insn->operation == LC_OP_DIV || insn->operation == LC_OP_SQRT ? elements : 0;
  work[PRODUCTS] += insn->operation == LC_OP_MUL || insn->operation == LC_OP_FMA ? elements : 0;
  work[SUMS] += insn->operation == LC_OP_ADD_SUB && insn->is_simd ? elements : 0;
  if (lc_insn_moves_data(insn) && insn->access.base && insn->access.base != stack_pointer)
    work[insn->access.stores ? BYTES_STORED : BYTES_LOADED] += runs * insn->access.bytes;
}

// Per iteration of a loop; per entry of straight code, in the copy that its first main host has.
static void count_work(const struct lc_reading *reading, const struct lc_instance *instance,
                       double *work) {
  const struct lc_code *code = &reading->code;
  const struct lc_copy *main = lc_instance_main(&reading->match, instance);
  LC_EACH (at, instance->insns) {
    uint32_t loop = reading->cfg.blocks.items[code->block_of[*at]].loop;
    if (!main && loop != LC_NO_INDEX && reading->match.copies[loop].roles & LC_ROLE_MAIN)
      main = &reading->match.copies[loop];
  }
  LC_EACH (at, instance->insns)
    if (!main || (reading->cfg.blocks.items[code->block_of[*at]].loop == main->body.loop &&
                  main->shape.factor))
      add_work(work, &code->insns.items[*at], code->abi->stack_pointer,
               main ? 1.0 / main->shape.factor : 1);
}

void lc_member_count_unrolled(struct lc_member *member, struct lc_reader *readers,
                              struct lc_arena *arena) {
  enum lc_side rolled = lc_member_runs(member, LC_SIDE_BASE) ? LC_SIDE_BASE : LC_SIDE_NEW;
  const struct lc_source_loop_result *loop = lc_member_loop(member, rolled);
  const struct lc_source_loop_result *straight = lc_member_loop(member, lc_side_other(rolled));
  if (!lc_member_runs(member, rolled) || !straight || straight->fate != LC_FATE_UNROLLED ||
      loop->has_constant_trip_count || straight->has_constant_trip_count ||
      loop->profile.trips.mean > 0)
    return;
  double work[LC_SIDE_COUNT][WORK_COUNT] = {0};
  LC_EACH_SIDE (side) {
    struct lc_reading *reading;
    const struct lc_instance *instance = lc_member_instance(&readers[side], member, side, &reading);
    if (instance)
      count_work(reading, instance, work[side]);
  }
  double count = NAN;
  for (enum work kind = 0; kind < WORK_COUNT && !(count >= 1 && isfinite(count)); kind++)
    count = round(work[lc_side_other(rolled)][kind] / work[rolled][kind]);
  // Folded constants blur the count, so one that the user gave stands if it is near.
  double given = (double)loop->trip_count;
  if (count >= 1 && isfinite(count) && !(given > count / 2 && given < 2 * count))
    lc_trips_fix(&member->inferred_trips, (uint64_t)count, arena);
}
