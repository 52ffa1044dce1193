// Each instruction that counts or tests a binary loop adds to the score of the instance that it
// comes from. If that instance cannot account for the whole loop, the score goes to the one around
// it. So a fully unrolled inner loop, or an inlined iterator, cannot get the loop. Inner binary
// loops are decided first.
//
// Take a loop that ends with `add; cmp; jne`, all three from the header of one `for`. Each is part
// of the counter and scores 4, and the jne scores 2 more as the back edge. Scores from a header
// count three times, so that statement has 42. A `break` in the body, with its compare, would add
// only 2.
#include "match/assign.h"

#include "base/text.h"
#include "image/listing.h"
#include "match/lines.h"
#include "match/listed.h"
#include "match/op_count.h"

enum { HEADER_MULTIPLIER = 3, COUNTER_WEIGHT = 4, BACK_EDGE_WEIGHT = 2, EXIT_WEIGHT = 1 };

// Vectors load the gaps between the elements of a strided access too, up to about this stride.
enum { MAX_OVERREAD = 8 };

struct candidate {
  struct lc_instance *instance;
  uint32_t insns; // of the binary loop that come from within it
  uint32_t score;
  // The scoring instructions from its statement's header, and those of them that are the counter's.
  uint32_t header_insns, counter_insns;
  uint64_t streamed_bytes; // that its own text accesses in one iteration of the binary loop
  bool has_outer_store;    // the loop also stores on behalf of a statement around it
  bool has_own_insn;       // one comes from its own function, not from one inlined there
};

struct query {
  struct lc_match *match;
  struct lc_binary_loop *binary_loop;
  LC_ARRAY(struct candidate) candidates;
  uint32_t nested_insns, located_insns;
  struct lc_arena *arena;
};

static struct candidate *candidate_for(struct query *query, struct lc_instance *instance) {
  // Neighbouring instructions tend to share their instance.
  for (size_t at = query->candidates.count; at-- > 0;)
    if (query->candidates.items[at].instance == instance)
      return &query->candidates.items[at];
  LC_PUSH(query->arena, &query->candidates, {.instance = instance});
  return &LC_LAST(query->candidates);
}

static void find_candidates(struct query *query) {
  const struct lc_code *code = query->match->code;
  LC_EACH (block, query->binary_loop->cfg_loop->blocks)
    LC_EACH_INSN (at, code, *block) {
      struct lc_instance *instance = query->match->instance_of[at];
      query->located_insns += code->locations[at].at.line != 0;
      query->nested_insns += instance != NULL;
      for (; instance; instance = instance->parent) {
        struct candidate *candidate = candidate_for(query, instance);
        candidate->insns++;
        candidate->has_own_insn |= code->locations[at].scope == instance->scope;
      }
    }
  LC_EACH (traced, query->binary_loop->body.trace) {
    struct lc_instance *owner = lc_match_instance_of(query->match, traced->insn);
    if (owner && lc_access_advances(traced) &&
        lc_code_location(code, traced->insn).scope == owner->scope)
      candidate_for(query, owner)->streamed_bytes += traced->insn->access.bytes;
    if (owner && lc_access_advances(traced) && traced->insn->access.stores)
      LC_EACH (candidate, query->candidates)
        candidate->has_outer_store |=
            candidate->instance != owner && lc_instance_holds(owner, candidate->instance);
  }
}

static bool holds_children(const struct query *query, const struct lc_instance *instance) {
  LC_EACH (child, query->binary_loop->cfg_loop->children) {
    const struct lc_instance *inner = query->match->binary_loops[*child].instance;
    if (inner && !inner->is_from_lines && !lc_instance_holds(instance, inner))
      return false;
  }
  return true;
}

// A loop that was vectorized around a fully unrolled one may have no instruction with its own line.
// It still shows, by accessing far more than a whole entry to the inner statement can.
static bool is_unrolled_in_loop(const struct query *query, const struct candidate *candidate) {
  const struct lc_source_loop *source = candidate->instance->source;
  if (candidate->counter_insns || !source->trip_count.known || source->trip_count.value <= 0)
    return false;
  double bytes = 0;
  LC_EACH (access, source->accesses) {
    if (!access->element_bytes)
      return false;
    bytes += access->element_bytes * (double)source->trip_count.value;
  }
  uint64_t iterations = query->binary_loop->body.counter.iterations;
  return bytes > 0 && (double)candidate->streamed_bytes * (double)iterations > MAX_OVERREAD * bytes;
}

static bool accounts_for_loop(const struct query *query, const struct candidate *candidate) {
  // GCC leaves some instructions the line of whatever came before them, so a statement whose header
  // clearly does the counting needs less of a majority.
  uint32_t share = candidate->counter_insns >= 2 ? 4 : 2;
  return share * candidate->insns > query->nested_insns &&
         holds_children(query, candidate->instance) && !is_unrolled_in_loop(query, candidate);
}

static void add_score(struct query *query, const struct lc_insn *insn, uint32_t weight) {
  struct lc_match *match = query->match;
  struct lc_instance *instance = lc_match_instance_of(match, insn);
  for (; instance; instance = instance->parent) {
    struct candidate *candidate = candidate_for(query, instance);
    struct lc_position at = lc_instance_position(instance, lc_code_location(match->code, insn));
    bool in_header = lc_source_loop_controls_at(instance->source, at);
    candidate->counter_insns += in_header && weight == COUNTER_WEIGHT;
    if (accounts_for_loop(query, candidate) && (in_header || !candidate->has_outer_store)) {
      candidate->score += in_header ? HEADER_MULTIPLIER * weight : weight;
      candidate->header_insns += in_header;
      return;
    }
  }
}

static void score_control(struct query *query) {
  const struct lc_code *code = query->match->code;
  const struct lc_body *body = &query->binary_loop->body;
  LC_EACH (traced, body->trace) {
    uint32_t block = lc_code_block(code, traced->insn);
    bool steps_counter = traced->controls_loop && !lc_cfg_exits_at(code->cfg, body->loop, block);
    if (traced->controls_loop)
      add_score(query, traced->insn,
                block == body->counter.block || steps_counter ? COUNTER_WEIGHT : EXIT_WEIGHT);
    if (traced->jumps && traced->insn->brief.target == query->binary_loop->cfg_loop->address)
      add_score(query, traced->insn, BACK_EDGE_WEIGHT);
  }
}

// The highest score wins. Of instances with equal scores, the innermost does.
static const struct candidate *best_candidate(const struct query *query) {
  const struct candidate *best = NULL;
  LC_EACH (candidate, query->candidates) {
    if (!accounts_for_loop(query, candidate) || (candidate->has_outer_store && !candidate->score))
      continue;
    if (!best || candidate->score > best->score ||
        (candidate->score == best->score && lc_instance_holds(best->instance, candidate->instance)))
      best = candidate;
  }
  return best;
}

// After an interchange the outer binary loop counts by the header of the inner statement.
static struct lc_instance *interchanged_instance(const struct query *query,
                                                 const struct candidate *best) {
  if (best->counter_insns)
    return NULL;
  LC_EACH (child, query->binary_loop->cfg_loop->children) {
    struct lc_instance *outer = query->match->binary_loops[*child].instance;
    LC_EACH (candidate, query->candidates)
      if (outer && candidate->counter_insns >= 2 && candidate->instance != outer &&
          candidate->instance->scope == outer->scope &&
          lc_instance_holds(outer, candidate->instance)) {
        outer->transformations |= LC_INTERCHANGED;
        candidate->instance->transformations |= LC_INTERCHANGED;
        return candidate->instance;
      }
  }
  return NULL;
}

static bool holds_unrolled(const struct query *query, const struct candidate *outer) {
  LC_EACH (candidate, query->candidates)
    if (candidate->instance->parent == outer->instance && is_unrolled_in_loop(query, candidate))
      return true;
  return false;
}

// The compiler makes such a loop of an atomic update that no one instruction can do.
static bool retries_atomic(const struct lc_binary_loop *binary_loop) {
  LC_EACH (traced, binary_loop->body.trace)
    if (lc_text_matches(traced->insn->mnemonic, "cmpxchg* cas* stxr* stlxr*"))
      return !binary_loop->body.counter.gap && !binary_loop->cfg_loop->children.count;
  return false;
}

// Returns whether the statement's header was part of the evidence.
static bool assign_loop(struct lc_match *match, uint32_t loop) {
  LC_SCRATCH(scratch);
  struct lc_binary_loop *binary_loop = &match->binary_loops[loop];
  struct query query = {match, binary_loop, .arena = &scratch};
  find_candidates(&query);
  score_control(&query);
  const struct candidate *best = best_candidate(&query);
  if (!best || (best->counter_insns < 2 && 2 * best->insns < query.located_insns) ||
      (!best->header_insns && !best->has_own_insn && !holds_unrolled(&query, best)) ||
      (!best->header_insns && retries_atomic(binary_loop)))
    return false;

  binary_loop->instance = interchanged_instance(&query, best);
  if (binary_loop->instance) {
    lc_match_note(match, binary_loop, LC_CONFIDENCE_MEDIUM,
                  "source: it counts by line %u, although a loop inside it counts by an outer "
                  "statement: they were interchanged",
                  binary_loop->instance->source->at.line);
    return true;
  }
  binary_loop->instance = best->instance;
  bool is_clear = best->header_insns || 10 * best->insns >= 9 * query.located_insns;
  lc_match_note(match, binary_loop, is_clear ? LC_CONFIDENCE_HIGH : LC_CONFIDENCE_MEDIUM,
                "source: %u of its %u located instructions come from the statement at line %u%s",
                best->insns, query.located_insns, best->instance->source->at.line,
                best->header_insns ? ", and its exit or back edge from that statement's header"
                                   : "");
  return best->header_insns;
}

// The statement directly inside a loop's own from which all its moving accesses come, or NULL.
static struct lc_instance *inner_statement_run_by(const struct lc_match *match,
                                                  const struct lc_binary_loop *binary_loop) {
  struct lc_instance *inner = NULL;
  LC_EACH (traced, binary_loop->body.trace) {
    struct lc_instance *from = lc_match_instance_of(match, traced->insn);
    if (!from || !lc_access_advances(traced))
      continue;
    if (from->parent != binary_loop->instance || from->scope != binary_loop->instance->scope ||
        (inner && inner != from))
      return NULL;
    inner = from;
  }
  return inner;
}

static void reassign(struct lc_match *match, struct lc_binary_loop *binary_loop,
                     struct lc_instance *instance) {
  binary_loop->instance = instance;
  binary_loop->evidence.count = 0;
  lc_match_note(match, binary_loop, LC_CONFIDENCE_MEDIUM,
                "source: its control has the line of a loop inside it; the statement at line %u is "
                "the one of the nest that has no other loop",
                instance->source->at.line);
}

// Two nested binary loops may both belong to one statement, as when OpenMP hands out chunks. But
// there are two other explanations. GCC gives no line to the control of a loop that it wrote anew,
// so that loop inherits an inner one's. And if only the outer loop runs the statement's header, the
// inner one is something else in its body.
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
    reassign(match, &match->binary_loops[parent], around);
  } else if (inner && both_count && !loops[loop].children.count) {
    reassign(match, &match->binary_loops[parent], inner);
    instance->transformations |= LC_INTERCHANGED;
    inner->transformations |= LC_INTERCHANGED;
  } else if (by_header[parent] && !by_header[loop] && !instance->source->is_shared_out &&
             binary_loop->body.counter.gap) {
    binary_loop->instance = NULL;
    binary_loop->evidence.count = 0;
  }
}

// clang runs an OpenMP `collapse` as one loop, but its main loop and its tail may each count by
// another statement of the nest. They are siblings, so all go to the outermost of those statements.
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
    lc_match_note(match, binary_loop, LC_CONFIDENCE_MEDIUM,
                  "source: that statement is collapsed with the one at line %u",
                  binary_loop->instance->source->at.line);
}

void lc_match_assign(struct lc_match *match) {
  LC_SCRATCH(scratch);
  const struct lc_cfg *cfg = match->code->cfg;
  struct lc_indices order = {0}; // each loop before those inside it and those that run after it
  for (uint32_t block = 0; block < cfg->blocks.count; block++)
    if (lc_cfg_is_header(cfg, block))
      LC_PUSH(&scratch, &order, cfg->blocks.items[block].loop);
  bool *by_header = LC_NEW(&scratch, bool, cfg->loops.count);
  for (size_t at = order.count; at-- > 0;)
    by_header[order.items[at]] = assign_loop(match, order.items[at]);
  LC_EACH (loop, order)
    settle_nesting(match, *loop, by_header);
  LC_EACH (loop, order)
    join_collapsed(match, *loop);
  if (lc_image_has_listing_lines(match->code->image))
    lc_match_assign_listed(match, order);
  else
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
