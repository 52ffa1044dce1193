// Roles follow from the order of an instance's binary loops and the branches between them:
//
// - A loop whose trip count was masked to a few bits is bounded. It is a tail after a faster
//   sibling, and a peel before one.
// - Any other loop that a faster sibling leads to is that one's tail.
// - A loop that a failed run-time check leads to, past a faster sibling, is a fallback.
// - What is left is main.
//
// For `a[i] = b[i] * 2.5f`, clang 19 with -O2 -mavx2 makes three loops:
//
//   factor 32   main             no sibling is faster
//   factor 1    peel, tail       it runs n & 3 times, after the first loop and before the third
//   factor 4    tail, fallback   the first loop leads to it, and so does a failed alias check
#include "match/role.h"

#include "match/guard.h"
#include "match/sibling_loops.h"

#include <inttypes.h>

static uint64_t address_of(const struct lc_match *match, const struct lc_binary_loop *binary_loop) {
  return lc_image_shown_address(match->code->image, binary_loop->cfg_loop->address);
}

static size_t loads_of(const struct lc_binary_loop *binary_loop) {
  size_t loads = 0;
  LC_EACH (traced, binary_loop->body.trace)
    loads += traced->insn->access.loads && !traced->address.on_stack;
  return loads;
}

static bool is_bounded(const struct lc_binary_loop *binary_loop) {
  return binary_loop->body.counter.max_iterations != 0;
}

// Whether a compiler would rather run the bulk in `a` than in `b`.
static bool is_faster(const struct lc_binary_loop *a, const struct lc_binary_loop *b) {
  bool a_is_wide = a->shape.is_packed && a->shape.vector_width != 1;
  bool b_is_wide = b->shape.is_packed && b->shape.vector_width != 1;
  if (a_is_wide != b_is_wide)
    return a_is_wide;
  if (a->shape.factor && b->shape.factor)
    return a->shape.factor > b->shape.factor;
  return (is_bounded(b) && !is_bounded(a)) ||
         (b->shape.factor == 1 && a->body.trace.count > 2 * b->body.trace.count);
}

// A loop that a run-time check guards has gained something by it: `a` over `b`.
static bool gains_by_check(const struct lc_binary_loop *a, const struct lc_binary_loop *b) {
  size_t in_a = lc_binary_loop_variable_streams(a), in_b = lc_binary_loop_variable_streams(b);
  if (in_a < in_b || is_faster(a, b))
    return true;
  if (in_a > in_b || is_faster(b, a))
    return false;
  return a->shape.is_packed != b->shape.is_packed ? a->shape.is_packed : loads_of(a) < loads_of(b);
}

// A loop with a constant trip count that would fill an iteration of `faster` is not its remainder,
// but a repeat of the whole loop, left by unrolling the loop around both.
static bool can_be_remainder(const struct lc_binary_loop *binary_loop,
                             const struct lc_binary_loop *faster) {
  return is_faster(faster, binary_loop) &&
         (!faster->shape.factor ||
          binary_loop->body.counter.iterations * binary_loop->shape.factor <= faster->shape.factor);
}

// An unrolled loop has its remainder on one side only. Where the loop around it was unrolled too,
// the next remainder is the next unrolled iteration's.
static bool has_peel(const struct lc_sibling_loops *siblings, size_t member) {
  const struct lc_binary_loop *binary_loop = siblings->members[member],
                              *previous = member ? siblings->members[member - 1] : NULL;
  return previous && previous->roles & LC_ROLE_PEEL &&
         lc_sibling_follows(siblings, member - 1, member) &&
         (previous->body.counter.max_iterations + 1) * previous->shape.factor ==
             binary_loop->shape.factor &&
         previous->shape.is_packed == binary_loop->shape.is_packed;
}

// The nearest faster sibling before a member, or NULL.
static const struct lc_binary_loop *faster_before(const struct lc_sibling_loops *siblings,
                                                  size_t member) {
  const struct lc_binary_loop *own = siblings->members[member];
  for (size_t earlier = member; earlier-- > 0;) {
    const struct lc_binary_loop *faster = siblings->members[earlier];
    if (!lc_sibling_follows(siblings, earlier, member) || !can_be_remainder(own, faster))
      continue;
    bool is_next_peel = is_bounded(own) && has_peel(siblings, earlier) &&
                        own->shape.is_packed == faster->shape.is_packed;
    return is_next_peel ? NULL : faster;
  }
  return NULL;
}

// The unrolled loop that a bounded member prepares for, or NULL.
static struct lc_binary_loop *faster_after(const struct lc_sibling_loops *siblings, size_t member) {
  const struct lc_binary_loop *binary_loop = siblings->members[member],
                              *before = faster_before(siblings, member);
  bool is_epilogue =
      before && before->shape.is_packed == binary_loop->shape.is_packed &&
      (!before->shape.factor ||
       before->shape.factor > binary_loop->body.counter.max_iterations * binary_loop->shape.factor);
  for (size_t later = member + 1; later < siblings->count && !is_epilogue; later++)
    if (lc_sibling_follows(siblings, member, later) && !is_bounded(siblings->members[later]))
      return is_faster(siblings->members[later], binary_loop) ? siblings->members[later] : NULL;
  return NULL;
}

// Whether, of the members that an edge leads to, this one gets the bulk of the iterations.
static bool gets_bulk(const struct lc_sibling_loops *siblings, lc_members reached, size_t member) {
  for (size_t earlier = 0; earlier < member; earlier++)
    if (lc_members_have(reached, earlier) && !is_bounded(siblings->members[earlier]) &&
        lc_sibling_follows(siblings, earlier, member) &&
        is_faster(siblings->members[earlier], siblings->members[member]))
      return false;
  return lc_members_have(reached, member);
}

// Whether a block can send the bulk to `member` instead of `better`.
static bool diverts(const struct lc_sibling_loops *siblings, uint32_t block, size_t better,
                    size_t member) {
  if (!lc_members_have(lc_siblings_reached_from(siblings, block), better))
    return false;
  LC_EACH (to, siblings->match->code->cfg->blocks.items[block].successors) {
    lc_members reached = *to > block ? lc_siblings_reached_from(siblings, *to) : 0;
    if (!lc_members_have(reached, better) && gets_bulk(siblings, reached, member))
      return true;
  }
  return false;
}

static void add_check(struct lc_match *match, struct lc_binary_loop *binary_loop,
                      enum lc_check_kind kind, uint32_t block) {
  const struct lc_insn *branch = lc_code_branch(match->code, block);
  LC_EACH (known, binary_loop->checks)
    if (known->branch == branch)
      return;
  LC_PUSH(match->arena, &binary_loop->checks, {kind, branch});
}

// Collects the run-time checks that lead to a member. Returns a faster sibling that it stands in
// for when there are few iterations, or NULL.
static const struct lc_binary_loop *find_checks(const struct lc_sibling_loops *siblings,
                                                size_t member) {
  struct lc_binary_loop *binary_loop = siblings->members[member];
  const struct lc_binary_loop *stands_in_for = NULL;
  for (size_t better = 0; better < siblings->count; better++) {
    const struct lc_binary_loop *candidate = siblings->members[better];
    if (better == member || !lc_members_have(siblings->alike[member], better) ||
        is_bounded(candidate) || !gains_by_check(candidate, binary_loop))
      continue;
    LC_SCRATCH(scratch);
    struct lc_guard_context context =
        lc_guard_context_of(siblings->match->flow, candidate, binary_loop, &scratch);
    for (uint32_t block = siblings->first_block; block < candidate->cfg_loop->header; block++) {
      if (!diverts(siblings, block, better, member))
        continue;
      enum lc_check_kind kind = lc_guard_classify(&context, block);
      if (kind == LC_CHECK_COUNT && is_faster(candidate, binary_loop))
        stands_in_for = candidate;
      if (kind > LC_CHECK_COUNT && (kind != LC_CHECK_OVERFLOW || is_faster(candidate, binary_loop)))
        add_check(siblings->match, binary_loop, kind, block);
    }
  }
  return stands_in_for;
}

static void classify_unbounded(const struct lc_sibling_loops *siblings, size_t member) {
  struct lc_match *match = siblings->match;
  struct lc_binary_loop *binary_loop = siblings->members[member];
  const struct lc_binary_loop *before = faster_before(siblings, member);
  const struct lc_binary_loop *stands_in_for = find_checks(siblings, member);
  if (binary_loop->checks.count) {
    binary_loop->roles |= LC_ROLE_FALLBACK;
    const struct lc_check *check = binary_loop->checks.items;
    LC_EACH (other, binary_loop->checks)
      if (other->kind > check->kind)
        check = other;
    lc_match_note(match, binary_loop,
                  check->kind == LC_CHECK_OVERFLOW ? LC_CONFIDENCE_MEDIUM : LC_CONFIDENCE_HIGH,
                  "fallback: the %s check at 0x%" PRIx64 " leads here, past a faster copy",
                  lc_check_name(check->kind),
                  lc_image_shown_address(match->code->image, check->branch->address));
  }
  // A fallback is no tail if the loop before it leaves less than one of its iterations.
  bool is_left_nothing =
      before && before->shape.factor && before->shape.factor <= binary_loop->shape.factor;
  if (before && !(binary_loop->roles && is_left_nothing)) {
    binary_loop->roles |= LC_ROLE_TAIL;
    lc_match_note(match, binary_loop, LC_CONFIDENCE_HIGH,
                  "tail: it goes on where the faster copy at 0x%" PRIx64 " stops",
                  address_of(match, before));
  }
  if (!binary_loop->roles && stands_in_for && !binary_loop->cfg_loop->children.count) {
    binary_loop->roles = LC_ROLE_TAIL;
    lc_match_note(match, binary_loop, LC_CONFIDENCE_MEDIUM,
                  "tail: it runs only when there are too few iterations for the copy at 0x%" PRIx64,
                  address_of(match, stands_in_for));
  }
}

static void classify_bounded(const struct lc_sibling_loops *siblings, size_t member) {
  struct lc_binary_loop *binary_loop = siblings->members[member];
  const struct lc_binary_loop *before = faster_before(siblings, member);
  const struct lc_binary_loop *after = faster_after(siblings, member);
  if (after && after->roles != LC_ROLE_TAIL)
    binary_loop->roles |= LC_ROLE_PEEL;
  if (before && !(after && !after->roles))
    binary_loop->roles |= LC_ROLE_TAIL;
  if (binary_loop->roles && (before || after))
    lc_match_note(siblings->match, binary_loop, LC_CONFIDENCE_HIGH,
                  "remainder: a mask limits it to %" PRIu64
                  " iterations, %s the copy at 0x%" PRIx64,
                  binary_loop->body.counter.max_iterations, before ? "after" : "before",
                  address_of(siblings->match, before ? before : after));
}

static void classify_main(const struct lc_sibling_loops *siblings, size_t member) {
  struct lc_binary_loop *binary_loop = siblings->members[member];
  binary_loop->roles = LC_ROLE_MAIN;
  bool has_faster_sibling = false;
  for (size_t other = 0; other < siblings->count; other++)
    has_faster_sibling |=
        other != member && lc_members_have(siblings->alike[member], other) &&
        (is_faster(siblings->members[other], binary_loop) || !binary_loop->shape.factor);
  if (has_faster_sibling)
    lc_match_note(siblings->match, binary_loop, LC_CONFIDENCE_MEDIUM,
                  "main: no other copy or run-time check was seen to lead to it");
  else
    lc_match_note(siblings->match, binary_loop, LC_CONFIDENCE_HIGH, "main: %s",
                  siblings->count == 1 ? "it is the only copy" : "no copy is faster");
}

// Whether no main loop runs between two members.
static bool are_neighbours(const struct lc_sibling_loops *siblings, size_t earlier, size_t later) {
  for (size_t between = earlier + 1; between < later; between++)
    if (siblings->members[between]->roles & LC_ROLE_MAIN &&
        lc_sibling_follows(siblings, earlier, between) &&
        lc_sibling_follows(siblings, between, later))
      return false;
  return lc_sibling_follows(siblings, earlier, later);
}

static void find_peels_and_tails(const struct lc_sibling_loops *siblings, size_t member) {
  struct lc_binary_loop *binary_loop = siblings->members[member];
  for (size_t other = 0; other < siblings->count; other++) {
    const struct lc_binary_loop *sibling = siblings->members[other];
    if ((sibling->roles & LC_ROLE_TAIL && are_neighbours(siblings, member, other)) ||
        (sibling->roles & LC_ROLE_PEEL && faster_after(siblings, other) == binary_loop))
      LC_PUSH(siblings->match->arena, &binary_loop->peels_and_tails, sibling->body.loop);
  }
}

// Two main loops are versions if only one of them runs, and parts if they do different work.
static void describe_versions(const struct lc_sibling_loops *siblings,
                              struct lc_instance *instance) {
  for (size_t b = 0; b < siblings->count; b++) {
    instance->is_multi_versioned |= (siblings->members[b]->roles & LC_ROLE_FALLBACK) != 0;
    for (size_t a = 0; a < b; a++) {
      if (!(siblings->members[a]->roles & siblings->members[b]->roles & LC_ROLE_MAIN))
        continue;
      uint32_t header = siblings->members[a]->cfg_loop->header;
      if (!lc_members_have(lc_siblings_reached_from(siblings, header), b)) {
        instance->is_multi_versioned = true;
        instance->transformations |= LC_UNSWITCHED;
      } else if (!lc_members_have(siblings->alike[a], b)) {
        instance->transformations |= LC_DISTRIBUTED;
      }
    }
  }
}

void lc_match_roles(struct lc_match *match, struct lc_instance *instance) {
  LC_SCRATCH(scratch);
  const struct lc_sibling_loops *siblings = lc_sibling_loops_of(match, instance, &scratch);
  LC_EACH (loop, instance->loops) {
    if (match->binary_loops[*loop].wraps_sibling)
      match->binary_loops[*loop].roles = LC_ROLE_MAIN;
    else if (!siblings)
      lc_match_note(match, &match->binary_loops[*loop], LC_CONFIDENCE_LOW,
                    "roles unknown: the statement has more than %d copies", LC_MAX_SIBLINGS);
  }
  if (!siblings)
    return;
  for (size_t member = 0; member < siblings->count; member++)
    if (!is_bounded(siblings->members[member]))
      classify_unbounded(siblings, member);
  for (size_t member = 0; member < siblings->count; member++)
    if (is_bounded(siblings->members[member]))
      classify_bounded(siblings, member);
  for (size_t member = 0; member < siblings->count; member++)
    if (!siblings->members[member]->roles)
      classify_main(siblings, member);
  for (size_t member = 0; member < siblings->count; member++)
    if (siblings->members[member]->roles & (LC_ROLE_MAIN | LC_ROLE_FALLBACK))
      find_peels_and_tails(siblings, member);
  describe_versions(siblings, instance);
}
