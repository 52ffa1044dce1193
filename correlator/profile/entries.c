// One entry to a source loop runs some of a crew: a main loop with its peels, tails, fallbacks and
// straight-line remainders. Their iterations in one passage, each times its factor, add up to the
// entry's trip count. Where the loop around it was unrolled, an instance has several crews.
#include "profile/entries.h"

#include "match/op_count.h"
#include "profile/observed_path.h"

#include <math.h>

enum { MAX_GUARDS = 4 };

// A block of a remainder.
struct leftover {
  uint64_t address;
  double iterations;
  bool is_rough;
};

struct crew {
  const struct lc_profile_module *profile;
  const struct lc_match *match;
  const struct lc_instance *instance;
  uint32_t around;                   // the binary loop that it lies in, or LC_NO_INDEX
  const struct lc_binary_loop *lead; // its widest main loop, or any if it has none
  LC_ARRAY(const struct lc_binary_loop *) members;
  LC_ARRAY(struct leftover) leftovers;
  bool lacks_tail; // no known code runs single iterations, so some may go unseen
  double weight_scale;
  uint64_t guard; // a block that even an entry with no iterations runs; 0 if none is known
  struct lc_arena *arena;
};

static bool helps(const struct lc_binary_loop *helper, const struct lc_binary_loop *binary_loop) {
  LC_EACH (loop, binary_loop->peels_and_tails)
    if (*loop == helper->body.loop)
      return true;
  return false;
}

static bool has_member(const struct crew *crew, uint32_t loop) {
  LC_EACH (member, crew->members)
    if ((*member)->body.loop == loop)
      return true;
  return false;
}

static void gather(struct crew *crew, const struct lc_binary_loop *binary_loop, bool *is_taken) {
  const struct lc_indices *loops = &crew->instance->loops;
  LC_PUSH(crew->arena, &crew->members, binary_loop);
  if (!crew->lead ||
      (binary_loop->roles & LC_ROLE_MAIN && (!(crew->lead->roles & LC_ROLE_MAIN) ||
                                             binary_loop->shape.factor > crew->lead->shape.factor)))
    crew->lead = binary_loop;
  for (size_t at = 0; at < loops->count; at++) {
    const struct lc_binary_loop *other = &crew->match->binary_loops[loops->items[at]];
    if (!is_taken[at] && (helps(other, binary_loop) || helps(binary_loop, other)) &&
        crew->match->code->cfg->loops.items[other->body.loop].parent == crew->around) {
      is_taken[at] = true;
      gather(crew, other, is_taken);
    }
  }
}

// What tells a remainder's iterations: the stores that every iteration of its main loop makes, or
// if there are none, the loads.
struct yardstick {
  const struct lc_match *match;
  struct lc_op_counts works;
  enum lc_op_count_kind kind;
  bool goes_by_line; // a vector load may have another column than the scalar ones
};

static double bytes_of(const struct yardstick *yardstick, const struct lc_insn *insn) {
  const struct lc_match *match = yardstick->match;
  if (!(yardstick->kind == LC_DOES_STORE ? insn->access.stores : insn->access.loads) ||
      insn->access.base == LC_REG_NONE ||
      match->flow->frame.slot_of[lc_code_index(match->code, insn)] != LC_NO_INDEX)
    return 0;
  struct lc_position at = lc_op_count_location(match, insn).at;
  LC_EACH (work, yardstick->works)
    if (work->kind == yardstick->kind && work->location.at.line == at.line &&
        (yardstick->goes_by_line || work->location.at.column == at.column))
      return insn->access.bytes;
  return 0;
}

// Whether a larger or an earlier load has the same bytes, as when a vector is widened in halves.
static bool is_loaded_twice(const struct lc_trace *trace, const struct lc_trace_insn *traced) {
  int64_t start = traced->address.offset, end = start + traced->insn->access.bytes;
  LC_EACH (other, *trace)
    if (traced->address.base && other->address.base == traced->address.base &&
        other->insn->access.loads && !other->insn->access.is_gather &&
        other->address.offset <= start &&
        end <= other->address.offset + other->insn->access.bytes &&
        (other < traced || other->insn->access.bytes > traced->insn->access.bytes))
      return true;
  return false;
}

static void add_leftovers(struct crew *crew, const struct lc_remainder *remainder) {
  const struct lc_code *code = crew->match->code;
  const struct lc_binary_loop *main = &crew->match->binary_loops[remainder->loop];
  struct yardstick yardstick = {crew->match,
                                lc_binary_loop_op_count(crew->match, main, crew->arena),
                                LC_DOES_LOAD, main->shape.is_packed};
  LC_EACH (work, yardstick.works)
    yardstick.kind = work->kind == LC_DOES_STORE ? LC_DOES_STORE : yardstick.kind;
  double per_iteration = 0;
  LC_EACH (traced, main->body.trace)
    if (yardstick.kind == LC_DOES_STORE || !is_loaded_twice(&main->body.trace, traced))
      per_iteration += bytes_of(&yardstick, traced->insn) / main->shape.factor;
  LC_EACH (at, remainder->insns) {
    const struct lc_insn *insn = &code->insns.items[*at];
    double iterations = bytes_of(&yardstick, insn) / per_iteration;
    uint64_t address = code->cfg->blocks.items[code->block_of[*at]].range.start;
    if (!(iterations > 0) || !isfinite(iterations))
      continue;
    if (!crew->leftovers.count || LC_LAST(crew->leftovers).address != address)
      LC_PUSH(crew->arena, &crew->leftovers,
              {.address = address, .is_rough = remainder->is_masked});
    LC_LAST(crew->leftovers).iterations += remainder->is_masked ? iterations / 2 : iterations;
  }
}

// The topmost of the statement's own branches that every way into the crew passes.
static uint64_t guard_of(const struct crew *crew) {
  const struct lc_code *code = crew->match->code;
  const struct lc_cfg *cfg = code->cfg;
  uint32_t block = cfg->loops.items[crew->lead->body.loop].header;
  uint64_t guard = 0;
  for (int strangers = 0; strangers < MAX_GUARDS;) {
    block = cfg->blocks.items[block].dominator;
    if (block == LC_NO_INDEX || !lc_cfg_loop_holds(cfg, crew->around, block))
      break;
    if (has_member(crew, cfg->blocks.items[block].loop))
      continue;
    if (cfg->blocks.items[block].loop != crew->around)
      break;
    const struct lc_insn *branch = lc_code_branch(code, block);
    uint32_t at = branch ? lc_code_index(code, branch) : 0;
    if (branch && crew->match->instance_of[at] == crew->instance)
      guard = cfg->blocks.items[block].range.start;
    else if (branch && code->locations[at].at.line)
      break;
    else
      strangers++;
  }
  return guard;
}

static bool masks_itself(const struct crew *crew, const struct lc_binary_loop *binary_loop) {
  LC_EACH (remainder, crew->instance->remainders)
    if (remainder->loop == binary_loop->body.loop && !remainder->insns.count)
      return true;
  return false;
}

// What one passage ran of a crew.
struct shift {
  struct lc_entry entry;
  double in_leftovers, in_standbys; // a standby is both tail and fallback
  bool is_entered, ran_main, passed_check;
};

static void take_loop(const struct crew *crew, const struct lc_binary_loop *binary_loop,
                      uint64_t iterations, struct shift *shift) {
  double factor = binary_loop->shape.factor ? (double)binary_loop->shape.factor : NAN;
  double count = (double)iterations * factor;
  if (factor > 1 && (masks_itself(crew, binary_loop) ||
                     (binary_loop->body.exits > 1 && crew->members.count == 1))) {
    count -= (factor - 1) / 2;
    shift->entry.doubt += (factor - 1) / 2;
  }
  shift->entry.iterations += count;
  shift->is_entered = true;
  shift->ran_main |= (binary_loop->roles & LC_ROLE_MAIN) != 0;
  if (binary_loop->roles & LC_ROLE_TAIL && binary_loop->roles & LC_ROLE_FALLBACK)
    shift->in_standbys += count;
}

static void take_stop(const struct crew *crew, const struct lc_path_node *stop,
                      struct shift *shift) {
  const struct lc_code *code = crew->match->code;
  LC_EACH (member, crew->members) {
    if (stop->iterations && stop->address == lc_header_address(code->cfg, (*member)->body.loop))
      take_loop(crew, *member, stop->iterations, shift);
    LC_EACH (check, (*member)->checks)
      shift->passed_check |=
          stop->address ==
          code->cfg->blocks.items[code->block_of[lc_code_index(code, check->branch)]].range.start;
  }
  LC_EACH (leftover, crew->leftovers)
    if (leftover->address == stop->address) {
      shift->in_leftovers += leftover->iterations;
      shift->entry.doubt += leftover->is_rough ? leftover->iterations : 0;
      shift->is_entered = true;
    }
  shift->is_entered |= stop->address == crew->guard;
}

static void add_entry(const struct crew *crew, const struct lc_observed_path *passage,
                      struct lc_entries *entries) {
  struct shift shift = {
      .entry = {.passage = passage, .runs = passage->weight * crew->weight_scale}};
  LC_EACH (stop, passage->stops)
    take_stop(crew, stop, &shift);
  if (!shift.is_entered)
    return;
  shift.entry.iterations += round(shift.in_leftovers);
  if (crew->lacks_tail && !shift.entry.doubt)
    shift.entry.doubt = crew->lead->shape.factor - 1;
  bool fell_back = !shift.ran_main && shift.in_standbys >= crew->lead->shape.factor &&
                   (shift.passed_check || !lc_observed_path_is_complete(passage));
  *(fell_back ? &shift.entry.as_fallback : &shift.entry.as_tail) = shift.in_standbys;
  LC_PUSH(crew->arena, entries, shift.entry);
}

// Outermost loops are timed one by one, and the one that took longest is timed best.
static double weight_scale_of(const struct crew *crew) {
  const struct lc_cfg *cfg = crew->match->code->cfg;
  double scale = NAN, longest = -1;
  LC_EACH (member, crew->members) {
    double own = lc_weight_scale(crew->profile, cfg, (*member)->body.loop);
    double seconds = lc_loop_seconds(&crew->profile->samples, cfg, (*member)->body.loop);
    if (!isnan(own) && seconds > longest) {
      scale = own;
      longest = seconds;
    }
  }
  return scale;
}

static void add_entries(struct crew *crew, struct lc_observed_paths passages,
                        struct lc_entries *entries) {
  LC_EACH (remainder, crew->instance->remainders)
    if (has_member(crew, remainder->loop))
      add_leftovers(crew, remainder);
  crew->lacks_tail = !crew->leftovers.count && !crew->lead->body.counter.iterations;
  LC_EACH (member, crew->members)
    crew->lacks_tail &= (*member)->shape.factor > 1;
  // A guard that leads to several crews cannot tell whose entry it was.
  bool is_alone = true;
  LC_EACH (loop, crew->instance->loops)
    is_alone &= has_member(crew, *loop) ||
                crew->match->code->cfg->loops.items[*loop].parent != crew->around;
  crew->weight_scale = weight_scale_of(crew);
  crew->guard = is_alone && !crew->instance->is_from_lines ? guard_of(crew) : 0;
  LC_EACH (passage, passages)
    add_entry(crew, passage, entries);
}

struct lc_entries lc_entries_of(const struct lc_profile_module *profile,
                                const struct lc_match *match, const struct lc_instance *instance,
                                struct lc_arena *arena) {
  const struct lc_cfg *cfg = match->code->cfg;
  struct lc_entries entries = {0};
  bool *is_taken = LC_NEW(arena, bool, instance->loops.count);
  for (size_t at = 0; at < instance->loops.count; at++) {
    const struct lc_binary_loop *binary_loop = &match->binary_loops[instance->loops.items[at]];
    struct crew crew = {profile, match, instance, cfg->loops.items[binary_loop->body.loop].parent,
                        .arena = arena};
    struct lc_observed_paths passages = lc_observed_paths_of(profile, cfg, crew.around);
    if (is_taken[at] || binary_loop->wraps_sibling || !passages.count)
      continue;
    is_taken[at] = true;
    gather(&crew, binary_loop, is_taken);
    add_entries(&crew, passages, &entries);
    // The other parts run the same iterations again.
    if (instance->transformations & LC_DISTRIBUTED && entries.count)
      break;
  }
  return entries;
}
