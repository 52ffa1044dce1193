// Each member's iterations are shared among its versions, and each version's are dealt to its main
// loop and tails. Code that was unrolled into a member's loop is part of that loop's traces.
#include "diff/workload.h"

#include "model/course.h"

#include <math.h>

struct builder {
  struct lc_workload *workload;
  struct lc_reader *reader;
  enum lc_side side;
  struct lc_arena *arena;

  // The member at hand.
  const struct lc_member *member;
  struct lc_reading *reading;
  struct lc_trips trips; // without items in the steady state
  double iterations, left_over, in_fallbacks;
  double jam;
};

double lc_member_entries(const struct lc_member *member, enum lc_side side) {
  double entries = 1;
  LC_EACH (outer, member->nest->members)
    if (*outer != member && lc_member_repeats(*outer, member, side))
      entries *= lc_member_trips(*outer, side);
  return entries;
}

const struct lc_instance *lc_member_instance(struct lc_reader *reader,
                                             const struct lc_member *member, enum lc_side side,
                                             struct lc_reading **reading) {
  const struct lc_source_loop_result *loop = lc_member_loop(member, side);
  if (!loop || loop->function_index == LC_NO_INDEX || !reader->analyst.module->image)
    return NULL;
  *reading = lc_reader_read(reader, loop->function_index);
  return (*reading)->match.instances.items[loop->instance_index];
}

// Both sides are costed over the same counts, those of the profile that saw more entries.
static struct lc_trips trips_of(const struct lc_member *member, enum lc_side side, uint64_t forced,
                                struct lc_arena *arena) {
  if (member->inferred_trips.count && !forced)
    return member->inferred_trips;
  const struct lc_trips *best = NULL;
  bool is_fixed = forced;
  LC_EACH_SIDE (each) {
    const struct lc_source_loop_result *loop = lc_member_loop(member, each);
    is_fixed |= loop && loop->has_constant_trip_count;
    if (loop && loop->profile.trips.count &&
        (!best || loop->profile.trips.entries_seen > best->entries_seen))
      best = &loop->profile.trips;
  }
  if (best && !is_fixed && best->mean > 0)
    return *best;
  uint64_t count = forced ? forced : lc_member_trip_count(member, side);
  struct lc_trips trips = {.mean = (double)count};
  if (count)
    LC_PUSH(arena, &trips, {count, 1});
  return trips;
}

static void add_loop(struct builder *builder, uint32_t loop, double iterations, double factor,
                     const struct lc_copy *serves) {
  const struct lc_timed_loop *timed = &builder->reading->timed[loop];
  for (size_t path = 0; path < timed->paths.count; path++)
    if (timed->weights[path] > 0 && iterations > 0)
      LC_PUSH(builder->arena, &builder->workload->parts,
              {builder->member, builder->reading, &builder->reading->match.copies[loop], path,
               &timed->paths.items[path].trace, &timed->timings[path],
               timed->weights[path] * iterations / factor, factor * builder->jam, serves});
}

// `runs` is how often the instructions run, each time for `factor` iterations.
static double add_code(struct builder *builder, struct lc_indices insns, double runs, double factor,
                       const struct lc_copy *serves) {
  const struct lc_match *match = &builder->reading->match;
  struct lc_arena *arena = builder->arena;
  if (!insns.count || !(runs > 0))
    return 0;
  struct lc_dataflow *flow = match->flow ? match->flow : lc_dataflow_evaluate(match->code, arena);
  struct lc_trace own = lc_trace_of(match->code, flow, insns, arena);
  struct lc_trace *trace = LC_NEW(arena, struct lc_trace, 1);
  *trace = lc_reader_splice(builder->reader, &own);
  struct lc_timing *timing = LC_NEW(arena, struct lc_timing, 1);
  *timing = lc_model_loop_with(builder->reader->analyst.model, trace,
                               (struct lc_model_options){.has_free_iterations = true}, arena);
  LC_PUSH(arena, &builder->workload->parts,
          {builder->member, builder->reading, .trace = trace, .timing = timing, .runs = runs,
           .factor = factor, .serves = serves});
  return runs * timing->cycles;
}

// Of the mean entry.
struct dealt {
  double cycles, iterations, scalar;
  double *runs, *taken; // as in lc_deal
};

static void add_entry(struct builder *builder, const struct lc_course *course,
                      struct lc_trip_share trip, struct dealt *dealt) {
  double cycles = lc_course_run(builder->reader->analyst.model, course, trip.trip_count).cycles;
  if (!(cycles > 0))
    return;
  struct lc_deal deal = lc_course_deal(course, trip.trip_count, builder->arena);
  for (size_t at = 0; at < course->pieces.count; at++)
    dealt->runs[at] += trip.share * (double)deal.runs[at];
  for (size_t at = 0; at < course->remainders.count; at++)
    dealt->taken[at] += trip.share * (double)deal.taken[at];
  dealt->scalar += trip.share * (double)deal.scalar;
  dealt->cycles += trip.share * cycles;
  dealt->iterations += trip.share * (double)trip.trip_count;
}

// Returns the cycles of so many iterations: NaN if most of them are in entries so short that none
// of the code that is known runs.
static double add_course(struct builder *builder, const struct lc_course *course,
                         const struct lc_copy *main, double iterations) {
  struct dealt dealt = {.runs = LC_NEW(builder->arena, double, course->pieces.count),
                        .taken = LC_NEW(builder->arena, double, course->remainders.count)};
  LC_EACH (trip, builder->trips)
    add_entry(builder, course, *trip, &dealt);
  if (dealt.iterations <= builder->trips.mean / 2)
    return NAN;
  double entries = iterations / dealt.iterations;
  LC_EACH (piece, course->pieces)
    add_loop(builder, piece->loop,
             entries * dealt.runs[piece - course->pieces.items] * piece->factor, piece->factor,
             piece->is_main ? NULL : main);
  for (size_t at = 0; at < course->remainders.count; at++) {
    const struct lc_remainder *remainder = course->remainders.items[at];
    double most = LC_MAX(remainder->most_iterations, 1);
    add_code(builder, remainder->insns, entries * dealt.taken[at] / most, most, main);
  }
  builder->left_over += entries * dealt.scalar * builder->jam;
  return entries * dealt.cycles;
}

// An outer loop that was vectorized or unrolled around one copy of an inner loop makes each
// iteration of that copy do the work of several entries.
static double jam_of(const struct lc_reading *reading, const struct lc_copy *copy) {
  const struct lc_loop *loops = reading->cfg.loops.items;
  uint32_t around = loops[copy->body.loop].parent;
  if (around == LC_NO_INDEX || reading->match.copies[around].instance == copy->instance)
    return 1;
  double siblings = 0;
  LC_EACH (loop, copy->instance->loops)
    siblings += loops[*loop].parent == around && reading->match.copies[*loop].roles & LC_ROLE_MAIN;
  return fmax(1, floor(reading->match.copies[around].shape.factor / fmax(siblings, 1)));
}

static void add_version(struct builder *builder, const struct lc_copy *copy, double share) {
  struct lc_workload *workload = builder->workload;
  uint32_t loop = copy->body.loop;
  builder->jam = jam_of(builder->reading, copy);
  double iterations = share * builder->iterations / builder->jam;
  double factor = copy->shape.factor ? copy->shape.factor : NAN;
  double steady = iterations * builder->reading->timed[loop].cycles / factor;
  struct lc_course course = {0};
  if (builder->trips.count && lc_member_has_course(builder->member) &&
      !builder->reading->cfg.loops.items[loop].children.count)
    course = lc_course_of(&builder->reading->match, copy, builder->reading->timed, builder->arena);
  if (!course.pieces.count && copy->shape.factor)
    add_loop(builder, loop, iterations, factor, NULL);
  workload->cycles += course.pieces.count ? add_course(builder, &course, copy, iterations) : steady;
  workload->steady_cycles += steady;
  builder->in_fallbacks += copy->roles & LC_ROLE_MAIN ? 0 : share * builder->iterations;
}

// A copy in the tail of an outer loop is main too, but runs little.
static bool runs_bulk(const struct lc_reading *reading, const struct lc_copy *copy) {
  uint32_t around = reading->cfg.loops.items[copy->body.loop].parent;
  unsigned roles = around == LC_NO_INDEX ? 0 : reading->match.copies[around].roles;
  return !roles || roles & LC_ROLE_MAIN;
}

// The iterations that a version took, in any unit; 0 if the profile cannot tell.
static double profiled_weight(const struct builder *builder, const struct lc_copy *copy) {
  const struct lc_source_loop_profile *profile =
      &lc_member_loop(builder->member, builder->side)->profile;
  const struct lc_timed_loop *timed = &builder->reading->timed[copy->body.loop];
  double seconds = timed->activity.seconds;
  if (!(copy->roles & LC_ROLE_MAIN))
    seconds = copy->roles & LC_ROLE_FALLBACK ? fmin(seconds, profile->fallback_seconds) : 0;
  return seconds > 0 ? seconds * copy->shape.factor / timed->cycles : 0;
}

// Without a profile, the run-time checks pass and the main versions are equally likely.
static double *weigh_versions(const struct builder *builder, const struct lc_instance *instance) {
  double *weights = LC_NEW(builder->arena, double, instance->loops.count), total = 0;
  for (int round = 0; round < 3 && total == 0; round++)
    LC_EACH (loop, instance->loops) {
      const struct lc_copy *copy = &builder->reading->match.copies[*loop];
      double weight = round == 0 ? profiled_weight(builder, copy)
                                 : copy->roles & LC_ROLE_MAIN &&
                                       (round == 2 || runs_bulk(builder->reading, copy));
      total += weights[loop - instance->loops.items] = copy->wraps_copy ? 0 : weight;
    }
  // Each part of a distributed loop takes every iteration.
  for (size_t at = 0; at < instance->loops.count && total > 0; at++)
    if (instance->transformations & LC_DISTRIBUTED)
      weights[at] = builder->reading->match.copies[instance->loops.items[at]].roles & LC_ROLE_MAIN;
    else
      weights[at] /= total;
  return total > 0 ? weights : NULL;
}

static void add_versions(struct builder *builder, const struct lc_instance *instance) {
  lc_reading_time(builder->reader, builder->reading, instance);
  const double *weights = weigh_versions(builder, instance);
  if (!weights)
    builder->workload->cycles = NAN;
  for (size_t at = 0; weights && at < instance->loops.count; at++)
    if (weights[at] > 0)
      add_version(builder, &builder->reading->match.copies[instance->loops.items[at]], weights[at]);
}

// Its instructions, and those between them that belong to no statement, as spills and shuffles may.
static struct lc_indices straight_code(const struct lc_match *match,
                                       const struct lc_instance *instance, struct lc_arena *arena) {
  struct lc_indices insns = {0};
  size_t own = 0;
  for (uint32_t at = 0; at < match->code->insns.count; at++) {
    bool is_own = lc_instance_holds(instance, match->instance_of[at]);
    uint32_t block = match->code->block_of[at];
    uint32_t loop = match->code->cfg->blocks.items[block].loop;
    if (loop != LC_NO_INDEX && lc_instance_holds(instance, match->copies[loop].instance))
      continue;
    if (is_own ||
        (own && !match->instance_of[at] && block == match->code->block_of[insns.items[own - 1]]))
      LC_PUSH(arena, &insns, at);
    own = is_own ? insns.count : own;
  }
  insns.count = own;
  return insns;
}

static void add_straight(struct builder *builder, const struct lc_instance *instance) {
  double entries = lc_member_entries(builder->member, builder->side);
  double cycles =
      add_code(builder, straight_code(&builder->reading->match, instance, builder->arena), entries,
               builder->iterations / entries, NULL);
  builder->workload->cycles += cycles;
  builder->workload->steady_cycles += cycles;
}

bool lc_member_is_hosted(const struct lc_member *member, enum lc_side side) {
  LC_EACH (outer, member->nest->members)
    if (*outer != member && lc_member_holds(*outer, member) && lc_member_loop(*outer, side) &&
        lc_member_loop(*outer, side)->function_index != LC_NO_INDEX)
      return true;
  return lc_member_loop(member, side)->host_loop_ids.count;
}

static void add_member(struct builder *builder, uint64_t trip_count) {
  const struct lc_member *member = builder->member;
  const struct lc_instance *instance =
      lc_member_instance(builder->reader, member, builder->side, &builder->reading);
  if (!instance)
    return;
  builder->trips = trips_of(member, builder->side, trip_count, builder->arena);
  builder->iterations =
      lc_member_entries(member, builder->side) * lc_member_trips(member, builder->side);
  if (instance->loops.count)
    add_versions(builder, instance);
  else if (!lc_member_is_hosted(member, builder->side))
    add_straight(builder, instance);
}

struct lc_workload lc_workload_of(struct lc_reader *reader, const struct lc_nest *nest,
                                  enum lc_side side, uint64_t trip_count) {
  struct lc_arena *arena = reader->analyst.results;
  struct lc_workload workload = {.member_cycles = LC_NEW(arena, double, nest->members.count)};
  double most = 0;
  LC_EACH (member, nest->members) {
    struct builder builder = {&workload, reader, side, arena, .member = *member};
    double before = workload.cycles;
    add_member(&builder, *member == nest->lead ? trip_count : 0);
    double cycles = workload.member_cycles[member - nest->members.items] = workload.cycles - before;
    if (cycles > most) {
      most = cycles;
      workload.left_over = builder.left_over / builder.iterations;
      workload.in_fallbacks = builder.in_fallbacks / builder.iterations;
    }
  }
  if (!workload.parts.count)
    workload.cycles = NAN;
  return workload;
}
