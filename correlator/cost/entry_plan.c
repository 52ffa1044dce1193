// Iterations are dealt to the pieces from the largest factor down. The pieces that got any are
// joined by the shortest ways between them, and the whole is modelled as one long trace.
#include "cost/entry_plan.h"

#include "cost/carried.h"

#include <math.h>

// Once a piece has filled any core's window, further iterations just add their steady-state cycles.
enum { MOST_STEPS_PER_PIECE = 768, MOST_GUARD_BLOCKS = 4 };

static const struct lc_loop *loop_of(const struct lc_course *course, uint32_t loop) {
  return &course->match->code->cfg->loops.items[loop];
}

static bool is_in_remainder(const struct lc_course *course, uint32_t insn) {
  LC_EACH (remainder, course->remainders)
    LC_EACH (at, (*remainder)->insns)
      if (*at == insn)
        return true;
  return false;
}

// Whether an instruction between the loops is the instance's own.
static bool is_glue(const struct lc_course *course, uint32_t insn) {
  const struct lc_match *match = course->match;
  struct lc_location location = match->code->locations[insn];
  bool is_own = course->instance->is_from_lines
                    ? lc_instance_position(course->instance, location).line >=
                          course->instance->source->at.line
                    : match->instance_of[insn] == course->instance;
  const struct lc_insn *decoded = &match->code->insns.items[insn];
  return (is_own || !location.at.line) && decoded->outline.control != LC_CONTROL_RETURN &&
         !lc_insn_is_call(decoded) && !is_in_remainder(course, insn);
}

static uint32_t glue_count(const struct lc_course *course, uint32_t block) {
  uint32_t count = 0;
  LC_EACH_INSN (at, course->match->code, block)
    count += is_glue(course, at);
  return count;
}

static void add_piece(struct lc_course *course, uint32_t loop, const struct lc_timed_loop *timed,
                      bool is_main, struct lc_arena *arena) {
  LC_PUSH(arena, &course->pieces,
          {loop, course->match->copies[loop].shape.factor, is_main,
           &timed[loop].paths.items[timed[loop].typical].trace,
           timed[loop].timings[timed[loop].typical].cycles, timed[loop].cycles,
           lc_carried_cycles(course->match->code, loop, &timed[loop])});
}

static void find_extent(struct lc_course *course) {
  const struct lc_code *code = course->match->code;
  const struct lc_cfg *cfg = code->cfg;
  uint32_t first = loop_of(course, course->pieces.items[0].loop)->header, last = first;
  LC_EACH (piece, course->pieces) {
    last = LC_MAX(last, LC_LAST(loop_of(course, piece->loop)->blocks));
    while (!lc_cfg_dominates(cfg, first, loop_of(course, piece->loop)->header))
      first = cfg->blocks.items[first].dominator;
  }
  LC_EACH (remainder, course->remainders)
    LC_EACH (at, (*remainder)->insns)
      last = LC_MAX(last, code->block_of[*at]);
  for (int guards = 0; guards < MOST_GUARD_BLOCKS; guards++) {
    uint32_t above = cfg->blocks.items[first].dominator;
    if (above == LC_NO_INDEX || cfg->blocks.items[above].loop != course->around ||
        !glue_count(course, above))
      break;
    first = above;
  }
  course->first_block = first;
  course->last_block = last;
}

struct lc_course lc_course_of(const struct lc_match *match, const struct lc_copy *main,
                              const struct lc_timed_loop *timed, struct lc_arena *arena) {
  struct lc_course course = {.match = match, .instance = main->instance};
  course.around = loop_of(&course, main->body.loop)->parent;
  LC_EACH (loop, main->instance->loops) {
    bool helps = false;
    LC_EACH (helper, main->helpers)
      helps |= *helper == *loop && loop_of(&course, *loop)->parent == course.around;
    if (helps || *loop == main->body.loop)
      add_piece(&course, *loop, timed, !helps, arena);
  }
  LC_EACH (remainder, main->instance->remainders)
    if (remainder->loop == main->body.loop)
      LC_PUSH(arena, &course.remainders, remainder);
  LC_EACH (piece, course.pieces)
    if (!piece->factor)
      course.pieces.count = 0;
  if (course.pieces.count)
    find_extent(&course);
  return course;
}

struct lc_course lc_course_narrowed(const struct lc_course *course, uint32_t factor,
                                    struct lc_arena *arena) {
  struct lc_course narrowed = *course;
  narrowed.pieces = (__typeof__(narrowed.pieces)){0};
  narrowed.remainders.count = 0;
  uint32_t largest = 0;
  LC_EACH (piece, course->pieces)
    if (piece->factor <= factor) {
      LC_PUSH(arena, &narrowed.pieces, *piece);
      largest = LC_MAX(largest, piece->factor);
    }
  LC_EACH (piece, narrowed.pieces)
    piece->is_main = piece->factor == largest;
  return narrowed;
}

struct assembly {
  const struct lc_course *course;
  struct lc_trace trace;
  uint32_t bases; // used so far: each stretch of code numbers its own from 1
  // In the steady state: of all iterations over all paths, of the traced ones over all paths, and
  // of the traced ones on the one path that the trace takes.
  double all_cycles, traced_cycles, typical_cycles;
  struct lc_arena *arena;
};

// An address that moves in a known way keeps its base from one repetition to the next.
static void append(struct assembly *assembly, const struct lc_trace *trace, uint64_t repetitions) {
  uint32_t first_base = assembly->bases;
  LC_EACH (step, *trace)
    assembly->bases = LC_MAX(assembly->bases, first_base + step->address.base);
  uint32_t base_count = assembly->bases - first_base;
  for (uint64_t turn = 0; turn < repetitions; turn++) {
    LC_EACH (step, *trace) {
      struct lc_step copy = *step;
      if (copy.address.base) {
        bool keeps_base = copy.address.motion == LC_MOTION_CONSTANT || copy.address.on_stack;
        copy.address.base += keeps_base || !turn ? first_base : assembly->bases;
        copy.address.stream = copy.address.base;
        copy.address.offset += (int64_t)((uint64_t)copy.address.advance * turn);
        if (copy.address.motion != LC_MOTION_INDIRECT)
          copy.address.motion = LC_MOTION_UNKNOWN;
        copy.address.advance = 0;
      }
      copy.controls_loop = false;
      LC_PUSH(assembly->arena, &assembly->trace, copy);
    }
    assembly->bases += turn ? base_count : 0;
  }
}

struct way {
  uint32_t cost, previous; // a cost of 0 is no way; all others are 1 too high
};

static void offer(struct way *way, uint32_t cost, uint32_t previous) {
  if (!way->cost || cost < way->cost)
    *way = (struct way){cost, previous};
}

// The blocks after `from` on the way with the least glue to `goal`, last first. With no goal, the
// way ends with the first block past the course, which has the final reduction if no other does.
static struct lc_indices shortest_way(const struct lc_course *course, struct lc_indices from,
                                      uint32_t goal, struct lc_arena *arena) {
  const struct lc_cfg *cfg = course->match->code->cfg;
  uint32_t first = from.items[0], last = goal == LC_NO_INDEX ? course->last_block : goal;
  struct lc_indices blocks = {0};
  if (last < first)
    return blocks;
  struct way *ways = LC_NEW(arena, struct way, last - first + 1), out = {0};
  uint32_t beyond = LC_NO_INDEX;
  LC_EACH (start, from)
    ways[LC_MIN(*start, last) - first] = (struct way){1, LC_NO_INDEX};
  for (uint32_t block = first; block <= last; block++) {
    const struct way *way = &ways[block - first];
    bool is_start = way->previous == LC_NO_INDEX;
    if (!way->cost || (!is_start && cfg->blocks.items[block].loop != course->around))
      continue;
    uint32_t cost = way->cost + (is_start ? 0 : glue_count(course, block));
    LC_EACH (to, cfg->blocks.items[block].successors)
      if (*to > block && *to <= last) {
        offer(&ways[*to - first], cost, block);
      } else if (*to > last && (!out.cost || cost < out.cost)) {
        out = (struct way){cost, block};
        beyond = *to;
      }
  }
  if (goal == LC_NO_INDEX && out.cost && cfg->blocks.items[beyond].loop == course->around)
    LC_PUSH(arena, &blocks, beyond);
  struct way way = goal == LC_NO_INDEX ? out : ways[goal - first];
  for (; way.cost && way.previous != LC_NO_INDEX &&
         ways[way.previous - first].previous != LC_NO_INDEX;
       way = ways[way.previous - first])
    LC_PUSH(arena, &blocks, way.previous);
  return blocks;
}

static void append_blocks(struct assembly *assembly, struct lc_indices last_first) {
  const struct lc_match *match = assembly->course->match;
  struct lc_indices insns = {0};
  for (size_t at = last_first.count; at-- > 0;)
    LC_EACH_INSN (insn, match->code, last_first.items[at])
      if (is_glue(assembly->course, insn))
        LC_PUSH(assembly->arena, &insns, insn);
  struct lc_trace glue = lc_trace_of(match->code, match->flow, insns, assembly->arena);
  append(assembly, &glue, 1);
}

static void append_piece(struct assembly *assembly, const struct lc_piece *piece,
                         uint64_t iterations) {
  uint64_t traced = LC_MIN(iterations, MOST_STEPS_PER_PIECE / (piece->body->count + 1) + 1);
  append(assembly, piece->body, traced);
  assembly->all_cycles += (double)iterations * piece->cycles;
  assembly->traced_cycles += (double)traced * piece->cycles;
  assembly->typical_cycles += (double)traced * piece->body_cycles;
}

// Adds the iterations and paths that the trace lacks. Where entries overlap, the trace takes less
// than its steady state, and cheaper paths can only save their share of that: if the traced path
// has 20 cycles, the mean 15, and overlap leaves 4, they save 1 and not 5.
static double complete_cycles(const struct assembly *assembly, double modelled) {
  double other_paths = assembly->traced_cycles - assembly->typical_cycles;
  if (other_paths < 0)
    other_paths *= fmin(1, modelled / assembly->typical_cycles);
  return modelled + other_paths + assembly->all_cycles - assembly->traced_cycles;
}

// Straight-line code leaves when it runs out of iterations; masked code runs whole.
static void append_remainders(struct assembly *assembly, const struct lc_deal *deal) {
  const struct lc_match *match = assembly->course->match;
  LC_EACH (listed, assembly->course->remainders) {
    const struct lc_remainder *remainder = *listed;
    uint64_t taken = deal->taken[listed - assembly->course->remainders.items];
    struct lc_indices insns = remainder->insns;
    if (!taken || !remainder->is_masked)
      insns.count = insns.count * taken / LC_MAX(remainder->most_iterations, 1);
    struct lc_trace trace = lc_trace_of(match->code, match->flow, insns, assembly->arena);
    append(assembly, &trace, 1);
  }
}

static bool masks_itself(const struct lc_course *course) {
  return course->remainders.count && !course->remainders.items[0]->insns.count;
}

// The main loop first, then the largest factor that is left. Returns the iterations left over.
static uint64_t deal_to_pieces(const struct lc_course *course, uint64_t trip_count,
                               uint64_t *iterations) {
  uint64_t left = trip_count;
  for (const struct lc_piece *next = NULL;; next = NULL) {
    LC_EACH (piece, course->pieces)
      if (!iterations[piece - course->pieces.items] && left &&
          (piece->factor <= left || (piece->is_main && masks_itself(course))) &&
          (!next || piece->is_main || (!next->is_main && piece->factor > next->factor)))
        next = piece;
    if (!next)
      return left;
    uint64_t count = (left + (masks_itself(course) ? next->factor - 1 : 0)) / next->factor;
    iterations[next - course->pieces.items] = count;
    left -= LC_MIN(left, count * next->factor);
  }
}

// GCC's unroller peels whole vectors off a vector loop.
static uint64_t grain_of(const struct lc_course *course, const struct lc_remainder *remainder) {
  uint32_t width = course->match->copies[remainder->loop].shape.vector_width;
  return width && remainder->role == LC_ROLE_PEEL && remainder->most_iterations % width == 0 ? width
                                                                                             : 1;
}

struct lc_deal lc_course_deal(const struct lc_course *course, uint64_t trip_count,
                              struct lc_arena *arena) {
  struct lc_deal deal = {.runs = LC_NEW(arena, uint64_t, course->pieces.count),
                         .taken = LC_NEW(arena, uint64_t, course->remainders.count)};
  uint64_t left = deal.left = deal_to_pieces(course, trip_count, deal.runs);
  LC_EACH (piece, course->pieces)
    if (!piece->is_main && course->match->copies[piece->loop].shape.vector_width <= 1)
      deal.scalar += deal.runs[piece - course->pieces.items] * piece->factor;
  for (size_t at = 0; at < course->remainders.count; at++) {
    const struct lc_remainder *remainder = course->remainders.items[at];
    uint64_t grain = grain_of(course, remainder);
    left -= deal.taken[at] = LC_MIN(left, remainder->most_iterations) / grain * grain;
    deal.scalar += grain == 1 && !remainder->is_masked ? deal.taken[at] : 0;
  }
  return deal;
}

struct lc_course_run lc_course_run(struct lc_model *model, const struct lc_course *course,
                                   uint64_t trip_count) {
  struct lc_course_run run = {.trip_count = trip_count, .cycles = NAN};
  LC_SCRATCH(scratch);
  struct lc_deal deal = lc_course_deal(course, trip_count, &scratch);
  if (!course->pieces.count || (deal.left == trip_count && !course->remainders.count))
    return run;

  struct assembly assembly = {.course = course, .arena = &scratch};
  double carried = 0;
  uint32_t first = course->first_block;
  struct lc_indices from = {&first, 1, 1};
  if (course->match->code->cfg->blocks.items[first].loop == course->around)
    append_blocks(&assembly, from);
  LC_EACH (piece, course->pieces) {
    uint64_t count = deal.runs[piece - course->pieces.items];
    if (!count)
      continue;
    append_blocks(&assembly,
                  shortest_way(course, from, loop_of(course, piece->loop)->header, &scratch));
    append_piece(&assembly, piece, count);
    carried += (double)count * piece->carried_cycles;
    from = loop_of(course, piece->loop)->blocks;
    run.main_trips += piece->is_main ? LC_MIN(count * piece->factor, trip_count) : 0;
  }
  append_blocks(&assembly, shortest_way(course, from, LC_NO_INDEX, &scratch));
  append_remainders(&assembly, &deal);
  struct lc_model_options independent = {.has_free_iterations = true,
                                         .ignores_placement = course->ignores_placement};
  if (assembly.trace.count)
    run.cycles = fmax(
        carried,
        complete_cycles(&assembly,
                        lc_model_loop_with(model, &assembly.trace, independent, &scratch).cycles));
  return run;
}

struct lc_mean_entry lc_course_mean_entry(struct lc_model *model, const struct lc_course *course,
                                          const struct lc_trips *trips, struct lc_arena *arena) {
  struct lc_mean_entry mean = {.runs = LC_NEW(arena, double, course->pieces.count),
                               .taken = LC_NEW(arena, double, course->remainders.count)};
  LC_EACH (trip, *trips) {
    double cycles = lc_course_run(model, course, trip->trip_count).cycles;
    if (!trip->trip_count || !(cycles > 0))
      continue;
    struct lc_deal deal = lc_course_deal(course, trip->trip_count, arena);
    for (size_t at = 0; at < course->pieces.count; at++)
      mean.runs[at] += trip->share * (double)deal.runs[at];
    for (size_t at = 0; at < course->remainders.count; at++)
      mean.taken[at] += trip->share * (double)deal.taken[at];
    mean.scalar += trip->share * (double)deal.scalar;
    mean.cycles += trip->share * cycles;
    mean.iterations += trip->share * (double)trip->trip_count;
  }
  if (!(mean.iterations > trips->mean / 2))
    mean.cycles = NAN;
  return mean;
}
