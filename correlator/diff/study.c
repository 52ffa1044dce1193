// Costs both sides of a nest, and adds what lies around their instructions: inner loops, library
// routines, the program's floating-point mode, and other trip counts.
#include "diff/study.h"

#include "base/text.h"
#include "diff/workload.h"

#include <math.h>

static double inner_cycles(const struct lc_member *member, enum lc_side side, bool *is_guess) {
  double cycles = 0;
  LC_EACH (inner, member->inside[side]) {
    if ((*inner)->nest == member->nest)
      continue;
    double own = lc_member_loop(*inner, side)->cycles_per_iteration;
    *is_guess |= !lc_member_trip_count(*inner, side) || isnan(own);
    cycles += lc_member_trips(*inner, side) *
              ((isnan(own) ? 1 : own) + inner_cycles(*inner, side, is_guess));
  }
  return cycles;
}

static double iterations_of(const struct lc_member *member, enum lc_side side) {
  return lc_member_entries(member, side) * lc_member_trips(member, side);
}

// Interchange does not change how often the body runs.
static double unit_of(const struct lc_nest *nest, enum lc_side side) {
  double unit = iterations_of(nest->lead, side);
  LC_EACH (member, nest->members)
    if (nest->is_reordered)
      unit = fmax(unit, iterations_of(*member, side));
  return unit;
}

// The bytes that one iteration moves, by the statement as either side knows it; at least one.
static double bytes_per_iteration(struct lc_reader *readers, const struct lc_member *member) {
  double bytes = 1;
  LC_EACH_SIDE (side) {
    struct lc_reading *reading;
    const struct lc_instance *instance = lc_member_instance(&readers[side], member, side, &reading);
    if (instance)
      LC_EACH (access, instance->source->accesses)
        bytes = fmax(bytes, access->element_bytes);
  }
  return bytes;
}

// The C library's memset and its kin start within a few cycles, and then move a vector in one or
// two.
static void bound_library_call(struct lc_portrait *portrait, double bytes, double trips,
                               const struct lc_cpu *cpu) {
  double vector_bytes = cpu->vector_bits / 8.0;
  if (portrait->hidden_callees.count == 1)
    portrait->hidden = (struct lc_cycle_span){4 / trips + bytes / vector_bytes / 2,
                                              16 / trips + bytes / fmin(vector_bytes, 32) * 2};
}

// -ffast-math links in this constructor, on both compilers.
static bool flushes_denormals(const struct lc_image *image) {
  LC_EACH (function, *lc_image_functions(image))
    if (lc_text_equal(function->symbol, "set_fast_math"))
      return true;
  return false;
}

static void add_surroundings(struct lc_portrait *portrait, struct lc_reader *readers,
                             const struct lc_nest *nest, enum lc_side side) {
  const struct lc_module *module = readers[side].analyst.module;
  double unit = unit_of(nest, side), fallbacks = 0;
  LC_EACH (member, nest->members) {
    portrait->inner_cycles +=
        iterations_of(*member, side) * inner_cycles(*member, side, &portrait->guesses_inner) / unit;
    if (lc_member_runs(*member, side))
      LC_EACH (loop, lc_member_loop(*member, side)->loops)
        fallbacks += !!((*loop)->roles & LC_ROLE_FALLBACK);
  }
  portrait->traits.of[LC_TRAIT_FALLBACKS] = fallbacks;
  const struct lc_source_loop_result *lead = lc_member_loop(nest->lead, side);
  portrait->is_straight = lead->fate == LC_FATE_UNROLLED;
  portrait->is_library_call = lead->fate == LC_FATE_LIBCALL;
  if (portrait->is_library_call)
    bound_library_call(portrait, bytes_per_iteration(readers, nest->lead),
                       lc_member_trips(nest->lead, side), module->cpu);
  if (module->image && portrait->has_float_arithmetic)
    portrait->traits.of[LC_TRAIT_FLUSHES_DENORMALS] = flushes_denormals(module->image);
}

// The widest arithmetic among an unrolled loop's instructions.
static unsigned lanes_of(struct lc_reader *reader, const struct lc_member *member,
                         enum lc_side side) {
  struct lc_reading *reading;
  const struct lc_instance *instance = lc_member_instance(reader, member, side, &reading);
  unsigned lanes = 0;
  if (instance)
    LC_EACH (at, instance->insns) {
      const struct lc_insn *insn = &reading->code.insns.items[*at];
      if (insn->operation >= LC_OP_ADD_SUB && insn->operation <= LC_OP_SQRT)
        lanes = LC_MAX(lanes, insn->lanes);
    }
  return lanes;
}

// Vectors across its iterations need shuffles to gather an inner loop's elements, and a scalar loop
// for the rest. With neither, any vectors are the inner loop's.
static bool is_left_scalar(const struct lc_source_loop_result *loop) {
  const struct lc_loop_result *main = lc_widest_main(loop);
  if (!main || main->shape.vector_width <= 1)
    return main;
  LC_EACH (copy, loop->loops)
    if (!(*copy)->shape.is_packed)
      return false;
  return !main->cost.mix.shuffles;
}

// If the loop around was left as it was, and one that is unrolled on both sides was packed
// otherwise, the change is that one's.
static void reconsider_lead(struct lc_nest *nest, struct lc_reader *readers) {
  if (!is_left_scalar(nest->lead->pair->base) || !is_left_scalar(nest->lead->pair->new))
    return;
  LC_EACH (member, nest->members) {
    if (lc_member_runs(*member, LC_SIDE_BASE) || lc_member_runs(*member, LC_SIDE_NEW))
      continue;
    unsigned before = lanes_of(&readers[LC_SIDE_BASE], *member, LC_SIDE_BASE);
    unsigned after = lanes_of(&readers[LC_SIDE_NEW], *member, LC_SIDE_NEW);
    if (before && after && (before == 1) != (after == 1))
      nest->lead = *member;
  }
}

// The worst trip counts for a wide loop are just short of a multiple of its factor.
static void find_flip(struct lc_study *study, const struct lc_nest *nest,
                      struct lc_reader *readers) {
  const struct lc_portrait *base = &study->sides[LC_SIDE_BASE], *new = &study->sides[LC_SIDE_NEW];
  if (nest->members.count > 1 &&
      !(lc_member_runs(nest->lead, LC_SIDE_BASE) && lc_member_runs(nest->lead, LC_SIDE_NEW)))
    return;
  if (lc_member_trip_count(nest->lead, LC_SIDE_NEW) || base->loop_factor == new->loop_factor ||
      base->inner_cycles + new->inner_cycles + base->hidden.most + new->hidden.most > 0)
    return;
  // Entries are taken to overlap, but loads that wait for stores do not.
  if (base->traits.of[LC_TRAIT_BLOCKED_LOADS] + new->traits.of[LC_TRAIT_BLOCKED_LOADS] > 0)
    return;
  enum lc_verdict steady = lc_verdict_of(new->cycles / base->cycles);
  uint64_t factor = LC_MAX(base->loop_factor, new->loop_factor);
  for (uint64_t limit = 8 * factor; limit > 2; limit /= 2) {
    double cycles[LC_SIDE_COUNT];
    LC_EACH_SIDE (side)
      cycles[side] = lc_workload_of(&readers[side], nest, side, limit - 1).cycles;
    // Short courses are modelled less exactly than the steady state, so it takes some 20%.
    enum lc_verdict verdict = lc_verdict_of(pow(cycles[LC_SIDE_NEW] / cycles[LC_SIDE_BASE], 0.25));
    if (verdict != steady && (verdict == LC_VERDICT_SLOWER || verdict == LC_VERDICT_FASTER)) {
      study->flip_trip_count = limit - 1;
      study->flipped_verdict = verdict;
      return;
    }
  }
}

static bool has_code(const struct lc_reader *readers) {
  return readers[LC_SIDE_BASE].analyst.module->image && readers[LC_SIDE_NEW].analyst.module->image;
}

// Both sides must be costed in the same way, so a saved result makes outlines of both.
static struct lc_portrait paint(struct lc_reader *readers, const struct lc_nest *nest,
                                enum lc_side side, const struct lc_workload *workload,
                                struct lc_arena *arena) {
  double unit = unit_of(nest, side);
  struct lc_portrait outline = lc_portrait_from_result(nest, side, unit, arena);
  if (!(workload->cycles > 0)) {
    outline.cycles = has_code(readers) ? NAN : outline.cycles;
    return outline;
  }
  struct lc_portrait full = lc_portrait_of(&readers[side], nest, side, workload, unit, arena);
  if (has_code(readers))
    return full;
  lc_portrait_fill_in(&outline, &full);
  return outline;
}

// After an interchange, the binary loops may keep the lines that they had. Their strides tell.
static bool strides_otherwise(const struct lc_portrait *base, const struct lc_portrait *new) {
  double scale = new->advances.most / base->advances.most;
  return base->member && base->member == new->member && base->member->around[LC_SIDE_BASE] &&
         fmax(scale, 1 / scale) >= 8 &&
         base->traits.of[LC_TRAIT_STRIDED_ACCESSES] != new->traits.of[LC_TRAIT_STRIDED_ACCESSES];
}

void lc_nest_study(struct lc_nest *nest, struct lc_reader *readers, struct lc_arena *arena) {
  struct lc_study *study = nest->study = LC_NEW(arena, struct lc_study, 1);
  struct lc_workload workloads[LC_SIDE_COUNT];
  if (has_code(readers)) {
    LC_EACH (member, nest->members) {
      lc_member_count_unrolled(*member, readers, arena);
      lc_member_estimate_trips(*member, arena);
    }
    reconsider_lead(nest, readers);
  }
  LC_EACH_SIDE (side) {
    workloads[side] = lc_workload_of(&readers[side], nest, side, 0);
    study->sides[side] = paint(readers, nest, side, &workloads[side], arena);
    add_surroundings(&study->sides[side], readers, nest, side);
    study->best_case[side] = study->worst_case[side] = study->sides[side].cycles;
  }
  if (!has_code(readers)) {
    lc_study_path_spreads(study);
  } else if (workloads[LC_SIDE_BASE].cycles > 0 && workloads[LC_SIDE_NEW].cycles > 0) {
    lc_study_paths(study, workloads,
                   (double[]){unit_of(nest, LC_SIDE_BASE), unit_of(nest, LC_SIDE_NEW)});
    find_flip(study, nest, readers);
    nest->is_reordered |=
        strides_otherwise(&study->sides[LC_SIDE_BASE], &study->sides[LC_SIDE_NEW]);
  }
}
