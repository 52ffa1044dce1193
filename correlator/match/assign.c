// The instructions that count and test a binary loop vote for the instances that they come from. A
// vote passes outwards until it meets an instance that can account for the whole loop, so a fully
// unrolled inner loop or an inlined iterator cannot win. Inner loops are decided first.
#include "match/op_count.h"
#include "match/steps.h"

// Votes from a loop's header count this many times more than those from its body.
enum { HEADER_WEIGHT = 3, COUNTER_WEIGHT = 4, BACK_EDGE_WEIGHT = 2 };

struct candidate {
  struct lc_instance *instance;
  uint32_t insns; // of the binary loop that come from within it
  uint32_t votes, header_votes, counter_votes;
  bool is_outflanked; // the loop also stores on behalf of a statement around it
  bool has_own_insn;  // one comes from its own function, not from one inlined there
};

struct election {
  struct lc_match *match;
  uint32_t loop;
  LC_ARRAY(struct candidate) candidates;
  uint32_t nested_insns, located_insns;
  struct lc_arena *arena;
};

static struct candidate *candidate_for(struct election *election, struct lc_instance *instance) {
  // Neighbouring instructions tend to share their instance.
  for (size_t at = election->candidates.count; at-- > 0;)
    if (election->candidates.items[at].instance == instance)
      return &election->candidates.items[at];
  LC_PUSH(election->arena, &election->candidates, {.instance = instance});
  return &LC_LAST(election->candidates);
}

static void count_insns(struct election *election) {
  const struct lc_code *code = election->match->code;
  LC_EACH (block, code->cfg->loops.items[election->loop].blocks)
    LC_EACH_INSN (at, code, *block) {
      struct lc_instance *instance = election->match->instance_of[at];
      election->located_insns += code->locations[at].at.line != 0;
      election->nested_insns += instance != NULL;
      for (; instance; instance = instance->parent) {
        struct candidate *candidate = candidate_for(election, instance);
        candidate->insns++;
        candidate->has_own_insn |= code->locations[at].scope == instance->scope;
      }
    }
}

static void find_outflanked(struct election *election) {
  const struct lc_match *match = election->match;
  LC_EACH (traced, match->binary_loops[election->loop].body.trace) {
    const struct lc_instance *storer = match->instance_of[lc_code_index(match->code, traced->insn)];
    if (storer && lc_trace_insn_moves(traced) && traced->insn->access.stores)
      LC_EACH (candidate, election->candidates)
        candidate->is_outflanked |=
            candidate->instance != storer && lc_instance_holds(storer, candidate->instance);
  }
}

static bool holds_children(const struct election *election, const struct lc_instance *instance) {
  const struct lc_match *match = election->match;
  LC_EACH (child, match->code->cfg->loops.items[election->loop].children) {
    const struct lc_instance *inner = match->binary_loops[*child].instance;
    if (inner && !inner->is_from_lines && !lc_instance_holds(instance, inner))
      return false;
  }
  return true;
}

static bool accounts_for_loop(const struct election *election, const struct candidate *candidate) {
  // GCC leaves some instructions the line of whatever came before them, so a statement whose header
  // clearly does the counting needs less of a majority.
  uint32_t share = candidate->counter_votes >= 2 ? 4 : 2;
  return share * candidate->insns > election->nested_insns &&
         holds_children(election, candidate->instance);
}

static void vote(struct election *election, const struct lc_insn *insn, uint32_t weight) {
  struct lc_match *match = election->match;
  struct lc_instance *instance = match->instance_of[lc_code_index(match->code, insn)];
  for (; instance; instance = instance->parent) {
    struct candidate *candidate = candidate_for(election, instance);
    struct lc_position at = lc_instance_position(instance, lc_match_location(match, insn));
    bool in_header = lc_source_loop_controls_at(instance->source, at);
    candidate->counter_votes += in_header && weight == COUNTER_WEIGHT;
    if (accounts_for_loop(election, candidate) && (in_header || !candidate->is_outflanked)) {
      candidate->votes += in_header ? HEADER_WEIGHT * weight : weight;
      candidate->header_votes += in_header;
      return;
    }
  }
}

static void collect_votes(struct election *election) {
  const struct lc_code *code = election->match->code;
  const struct lc_body *body = &election->match->binary_loops[election->loop].body;
  uint32_t header = code->cfg->loops.items[election->loop].header;
  LC_EACH (traced, body->trace) {
    uint32_t block = code->block_of[lc_code_index(code, traced->insn)];
    bool steps_counter =
        traced->controls_loop && !lc_loop_exits_at(code->cfg, election->loop, block);
    if (traced->controls_loop)
      vote(election, traced->insn,
           block == body->counter.block || steps_counter ? COUNTER_WEIGHT : 1);
    if (traced->jumps && traced->insn->brief.target == code->cfg->blocks.items[header].range.start)
      vote(election, traced->insn, BACK_EDGE_WEIGHT);
  }
}

// The most votes; else, of those that hold the same code, the innermost.
static const struct candidate *winner(const struct election *election) {
  const struct candidate *best = NULL;
  LC_EACH (candidate, election->candidates) {
    if (!accounts_for_loop(election, candidate) || (candidate->is_outflanked && !candidate->votes))
      continue;
    if (!best || candidate->votes > best->votes ||
        (candidate->votes == best->votes && lc_instance_holds(best->instance, candidate->instance)))
      best = candidate;
  }
  return best;
}

// After an interchange the outer binary loop counts by the header of the inner statement.
static struct lc_instance *interchanged_instance(const struct election *election,
                                                 const struct candidate *best) {
  const struct lc_match *match = election->match;
  if (best->counter_votes)
    return NULL;
  LC_EACH (child, match->code->cfg->loops.items[election->loop].children) {
    struct lc_instance *outer = match->binary_loops[*child].instance;
    LC_EACH (candidate, election->candidates)
      if (outer && candidate->counter_votes >= 2 && candidate->instance != outer &&
          candidate->instance->scope == outer->scope &&
          lc_instance_holds(outer, candidate->instance)) {
        outer->transformations |= LC_INTERCHANGED;
        candidate->instance->transformations |= LC_INTERCHANGED;
        return candidate->instance;
      }
  }
  return NULL;
}

// Returns whether the loop's header had a say.
static bool elect(struct lc_match *match, uint32_t loop) {
  LC_SCRATCH(scratch);
  struct election election = {.match = match, .loop = loop, .arena = &scratch};
  count_insns(&election);
  find_outflanked(&election);
  collect_votes(&election);
  const struct candidate *best = winner(&election);
  if (!best || (best->counter_votes < 2 && 2 * best->insns < election.located_insns) ||
      (!best->header_votes && !best->has_own_insn))
    return false;

  struct lc_binary_loop *binary_loop = &match->binary_loops[loop];
  binary_loop->instance = interchanged_instance(&election, best);
  if (binary_loop->instance) {
    lc_binary_loop_add_evidence(
        match, binary_loop, LC_CONFIDENCE_MEDIUM,
        "source: it counts by line %u, although a loop inside it counts by an outer "
        "statement: they were interchanged",
        binary_loop->instance->source->at.line);
    return true;
  }
  binary_loop->instance = best->instance;
  bool is_clear = best->header_votes || 10 * best->insns >= 9 * election.located_insns;
  lc_binary_loop_add_evidence(
      match, binary_loop, is_clear ? LC_CONFIDENCE_HIGH : LC_CONFIDENCE_MEDIUM,
      "source: %u of its %u located instructions come from the statement at line %u%s", best->insns,
      election.located_insns, best->instance->source->at.line,
      best->header_votes ? ", and its exit or back edge from that statement's header" : "");
  return best->header_votes;
}

// The loops, each before those inside it and those that run after it.
static struct lc_indices loops_in_order(const struct lc_cfg *cfg, struct lc_arena *arena) {
  struct lc_indices loops = {0};
  for (uint32_t block = 0; block < cfg->blocks.count; block++) {
    uint32_t loop = cfg->blocks.items[block].loop;
    if (loop != LC_NO_INDEX && cfg->loops.items[loop].header == block)
      LC_PUSH(arena, &loops, loop);
  }
  return loops;
}

// The statement directly inside a loop's own from which all its moving accesses come, or NULL.
static struct lc_instance *inner_statement_run_by(const struct lc_match *match,
                                                  const struct lc_binary_loop *binary_loop) {
  struct lc_instance *inner = NULL;
  LC_EACH (traced, binary_loop->body.trace) {
    struct lc_instance *from = match->instance_of[lc_code_index(match->code, traced->insn)];
    if (!from || !lc_trace_insn_moves(traced))
      continue;
    if (from->parent != binary_loop->instance || from->scope != binary_loop->instance->scope ||
        (inner && inner != from))
      return NULL;
    inner = from;
  }
  return inner;
}

static void reassign(struct lc_match *match, uint32_t loop, struct lc_instance *instance) {
  struct lc_binary_loop *binary_loop = &match->binary_loops[loop];
  binary_loop->instance = instance;
  binary_loop->evidence.count = 0;
  lc_binary_loop_add_evidence(
      match, binary_loop, LC_CONFIDENCE_MEDIUM,
      "source: its control has the line of a loop inside it; the statement at line %u is "
      "the one of the nest that has no other loop",
      instance->source->at.line);
}

// Two nested binary loops may both be copies of one statement, as when OpenMP deals out chunks. But
// GCC gives no line to the control of a loop that it wrote anew, which then inherits an inner
// one's. And if only the outer loop runs the statement's header, the inner is something else in its
// body.
static void settle_nesting(struct lc_match *match, uint32_t loop, const bool *by_header) {
  const struct lc_loop *loops = match->code->cfg->loops.items;
  struct lc_binary_loop *binary_loop = &match->binary_loops[loop];
  struct lc_instance *instance = binary_loop->instance;
  uint32_t parent = loops[loop].parent;
  if (!instance || parent == LC_NO_INDEX || match->binary_loops[parent].instance != instance)
    return;
  struct lc_instance *around = instance->parent,
                     *inner = inner_statement_run_by(match, binary_loop);
  bool around_is_free = around && around->scope == instance->scope &&
                        (loops[parent].parent == LC_NO_INDEX ||
                         match->binary_loops[loops[parent].parent].instance != around);
  bool both_count = binary_loop->body.counter.gap && match->binary_loops[parent].body.counter.gap &&
                    !instance->source->is_shared_out;
  if (around_is_free && (around->source->is_shared_out || both_count)) {
    reassign(match, parent, around);
  } else if (inner && both_count && !loops[loop].children.count) {
    reassign(match, parent, inner);
    instance->transformations |= LC_INTERCHANGED;
    inner->transformations |= LC_INTERCHANGED;
  } else if (by_header[parent] && !by_header[loop] && !instance->source->is_shared_out &&
             binary_loop->body.counter.gap) {
    binary_loop->instance = NULL;
    binary_loop->evidence.count = 0;
  }
}

// clang runs an OpenMP `collapse` as one loop, whose copies may each count by another statement of
// the nest. They are copies of each other, so all go to the outermost that has one.
static void join_collapsed(struct lc_match *match, uint32_t loop) {
  const struct lc_loop *loops = match->code->cfg->loops.items;
  struct lc_binary_loop *binary_loop = &match->binary_loops[loop];
  struct lc_instance *inner = binary_loop->instance;
  if (!inner || !inner->source->is_shared_out)
    return;
  for (struct lc_instance *outer = inner->parent;
       outer && outer->scope == inner->scope && outer->source->is_shared_out; outer = outer->parent)
    for (uint32_t other = 0; other < match->code->cfg->loops.count; other++)
      if (match->binary_loops[other].instance == outer &&
          loops[other].parent == loops[loop].parent &&
          loops[other].children.count == loops[loop].children.count)
        binary_loop->instance = outer;
  if (binary_loop->instance != inner)
    lc_binary_loop_add_evidence(match, binary_loop, LC_CONFIDENCE_MEDIUM,
                                "source: that statement is collapsed with the one at line %u",
                                binary_loop->instance->source->at.line);
}

void lc_match_assign(struct lc_match *match) {
  LC_SCRATCH(scratch);
  const struct lc_cfg *cfg = match->code->cfg;
  struct lc_indices order = loops_in_order(cfg, &scratch);
  bool *by_header = LC_NEW(&scratch, bool, cfg->loops.count);
  for (size_t at = order.count; at-- > 0;)
    by_header[order.items[at]] = elect(match, order.items[at]);
  LC_EACH (loop, order)
    settle_nesting(match, *loop, by_header);
  LC_EACH (loop, order)
    join_collapsed(match, *loop);
  lc_match_assign_by_lines(match, order);

  LC_EACH (loop, order) {
    struct lc_instance *instance = match->binary_loops[*loop].instance;
    if (!instance)
      continue;
    LC_PUSH(match->arena, &instance->loops, *loop);
    for (uint32_t outer = cfg->loops.items[*loop].parent; outer != LC_NO_INDEX;
         outer = cfg->loops.items[outer].parent)
      match->binary_loops[outer].wraps_sibling |= match->binary_loops[outer].instance == instance;
  }
}
