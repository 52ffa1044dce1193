// Roles follow from the order of an instance's loops and the branches between them:
//
// - A loop whose trip count was masked to a few bits is a remainder: a tail after a faster copy, a
//   peel before one.
// - Any other loop that a faster copy leads to is its tail.
// - A loop that a failed run-time check leads to, past a faster copy, is a fallback.
// - What is left is main.
#include "match/guard.h"
#include "match/op_count.h"
#include "match/sibling_loops.h"
#include "match/steps.h"

#include <inttypes.h>

struct casting {
  struct lc_sibling_loops family;
  struct lc_match *match;
  struct lc_arena *scratch;
};

static uint64_t address_of(const struct casting *casting,
                           const struct lc_binary_loop *binary_loop) {
  const struct lc_cfg *cfg = casting->match->code->cfg;
  return lc_image_shown_address(
      casting->match->code->image,
      cfg->blocks.items[cfg->loops.items[binary_loop->body.loop].header].range.start);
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

// A copy that a run-time check guards has gained something by it.
static bool gains_by_check(const struct lc_binary_loop *a, const struct lc_binary_loop *b) {
  if (lc_binary_loop_variable_streams(a) != lc_binary_loop_variable_streams(b))
    return lc_binary_loop_variable_streams(a) < lc_binary_loop_variable_streams(b) ||
           is_faster(a, b);
  if (is_faster(a, b) || is_faster(b, a))
    return is_faster(a, b);
  return a->shape.is_packed != b->shape.is_packed ? a->shape.is_packed : loads_of(a) < loads_of(b);
}

// A loop with a constant trip count that would fill an iteration of `faster` is not its remainder,
// but another copy of the whole, left by unrolling the loop around both.
static bool can_be_remainder(const struct lc_binary_loop *binary_loop,
                             const struct lc_binary_loop *faster) {
  return is_faster(faster, binary_loop) &&
         (!faster->shape.factor ||
          binary_loop->body.counter.iterations * binary_loop->shape.factor <= faster->shape.factor);
}

// An unrolled loop has its remainder on one side only. Where the loop around it was unrolled too,
// the next remainder is the next copy's.
static bool has_peel(const struct lc_sibling_loops *family, size_t member) {
  const struct lc_binary_loop *binary_loop = family->members[member],
                              *previous = member ? family->members[member - 1] : NULL;
  return previous && previous->roles & LC_ROLE_PEEL &&
         lc_sibling_loops_follows(family, member - 1, member) &&
         (previous->body.counter.max_iterations + 1) * previous->shape.factor ==
             binary_loop->shape.factor &&
         previous->shape.is_packed == binary_loop->shape.is_packed;
}

// The nearest faster copy before a member, or NULL.
static const struct lc_binary_loop *faster_before(const struct lc_sibling_loops *family,
                                                  size_t member) {
  for (size_t earlier = member; earlier-- > 0;)
    if (lc_sibling_loops_follows(family, earlier, member) &&
        can_be_remainder(family->members[member], family->members[earlier]))
      return is_bounded(family->members[member]) && has_peel(family, earlier) &&
                     family->members[member]->shape.is_packed ==
                         family->members[earlier]->shape.is_packed
                 ? NULL
                 : family->members[earlier];
  return NULL;
}

// The unrolled loop that a bounded member prepares for, or NULL.
static struct lc_binary_loop *faster_after(const struct lc_sibling_loops *family, size_t member) {
  const struct lc_binary_loop *binary_loop = family->members[member],
                              *before = faster_before(family, member);
  bool is_epilogue =
      before && before->shape.is_packed == binary_loop->shape.is_packed &&
      (!before->shape.factor ||
       before->shape.factor > binary_loop->body.counter.max_iterations * binary_loop->shape.factor);
  for (size_t later = member + 1; later < family->count && !is_epilogue; later++)
    if (lc_sibling_loops_follows(family, member, later) && !is_bounded(family->members[later]))
      return is_faster(family->members[later], binary_loop) ? family->members[later] : NULL;
  return NULL;
}

// Whether, of the members that a way leads to, this one gets the bulk of the iterations.
static bool gets_bulk(const struct lc_sibling_loops *family, lc_members reached, size_t member) {
  for (size_t earlier = 0; earlier < member; earlier++)
    if (lc_members_have(reached, earlier) && !is_bounded(family->members[earlier]) &&
        lc_sibling_loops_follows(family, earlier, member) &&
        is_faster(family->members[earlier], family->members[member]))
      return false;
  return lc_members_have(reached, member);
}

// Whether a block can send the bulk to `member` instead of `better`.
static bool diverts(const struct lc_sibling_loops *family, uint32_t block, size_t better,
                    size_t member) {
  if (!lc_members_have(lc_sibling_loops_reached_from(family, block), better))
    return false;
  LC_EACH (to, family->match->code->cfg->blocks.items[block].successors) {
    lc_members reached = *to > block ? lc_sibling_loops_reached_from(family, *to) : 0;
    if (!lc_members_have(reached, better) && gets_bulk(family, reached, member))
      return true;
  }
  return false;
}

static void add_check(struct casting *casting, struct lc_binary_loop *binary_loop,
                      struct lc_check check) {
  LC_EACH (known, binary_loop->checks)
    if (known->branch == check.branch)
      return;
  LC_PUSH(casting->match->arena, &binary_loop->checks, check);
}

// Collects the run-time checks that lead to a member. Returns a faster copy that it stands in for
// when there are few iterations, or NULL.
static const struct lc_binary_loop *find_checks(struct casting *casting, size_t member) {
  const struct lc_sibling_loops *family = &casting->family;
  struct lc_binary_loop *binary_loop = family->members[member];
  const struct lc_binary_loop *stands_in_for = NULL;
  for (size_t better = 0; better < family->count; better++) {
    const struct lc_binary_loop *rival = family->members[better];
    if (better == member || !lc_members_have(family->alike[member], better) || is_bounded(rival) ||
        !gains_by_check(rival, binary_loop))
      continue;
    struct lc_guard_context context =
        lc_guard_context_of(casting->match->flow, rival, binary_loop, casting->scratch);
    uint32_t header = casting->match->code->cfg->loops.items[rival->body.loop].header;
    for (uint32_t block = family->first_block; block < header; block++) {
      if (!diverts(family, block, better, member))
        continue;
      enum lc_check_kind kind = lc_guard_classify(&context, block);
      if (kind == LC_CHECK_COUNT && is_faster(rival, binary_loop))
        stands_in_for = rival;
      if (kind > LC_CHECK_COUNT && (kind != LC_CHECK_OVERFLOW || is_faster(rival, binary_loop)))
        add_check(casting, binary_loop,
                  (struct lc_check){kind, lc_code_branch(casting->match->code, block)});
    }
  }
  return stands_in_for;
}

// Whether the loops before a member leave it less than one of its own iterations.
static bool is_left_nothing(const struct lc_sibling_loops *family, size_t member) {
  const struct lc_binary_loop *before = faster_before(family, member);
  return before->shape.factor && before->shape.factor <= family->members[member]->shape.factor;
}

static void cast_unbounded(struct casting *casting, size_t member) {
  struct lc_match *match = casting->match;
  struct lc_binary_loop *binary_loop = casting->family.members[member];
  const struct lc_binary_loop *before = faster_before(&casting->family, member);
  const struct lc_binary_loop *stands_in_for = find_checks(casting, member);
  if (binary_loop->checks.count) {
    binary_loop->roles |= LC_ROLE_FALLBACK;
    const struct lc_check *check = binary_loop->checks.items;
    LC_EACH (other, binary_loop->checks)
      check = other->kind > check->kind ? other : check;
    lc_binary_loop_add_evidence(
        match, binary_loop,
        check->kind == LC_CHECK_OVERFLOW ? LC_CONFIDENCE_MEDIUM : LC_CONFIDENCE_HIGH,
        "fallback: the %s check at 0x%" PRIx64 " leads here, past a faster copy",
        lc_check_name(check->kind),
        lc_image_shown_address(match->code->image, check->branch->address));
  }
  if (before && !(binary_loop->roles && is_left_nothing(&casting->family, member))) {
    binary_loop->roles |= LC_ROLE_TAIL;
    lc_binary_loop_add_evidence(match, binary_loop, LC_CONFIDENCE_HIGH,
                                "tail: it goes on where the faster copy at 0x%" PRIx64 " stops",
                                address_of(casting, before));
  }
  if (!binary_loop->roles && stands_in_for &&
      !match->code->cfg->loops.items[binary_loop->body.loop].children.count) {
    binary_loop->roles = LC_ROLE_TAIL;
    lc_binary_loop_add_evidence(
        match, binary_loop, LC_CONFIDENCE_MEDIUM,
        "tail: it runs only when there are too few iterations for the copy at 0x%" PRIx64,
        address_of(casting, stands_in_for));
  }
}

static void cast_bounded(struct casting *casting, size_t member) {
  struct lc_binary_loop *binary_loop = casting->family.members[member];
  const struct lc_binary_loop *before = faster_before(&casting->family, member);
  const struct lc_binary_loop *after = faster_after(&casting->family, member);
  if (after && after->roles != LC_ROLE_TAIL)
    binary_loop->roles |= LC_ROLE_PEEL;
  if (before && !(after && !after->roles))
    binary_loop->roles |= LC_ROLE_TAIL;
  if (binary_loop->roles && (before || after))
    lc_binary_loop_add_evidence(
        casting->match, binary_loop, LC_CONFIDENCE_HIGH,
        "remainder: a mask limits it to %" PRIu64 " iterations, %s the copy at 0x%" PRIx64,
        binary_loop->body.counter.max_iterations, before ? "after" : "before",
        address_of(casting, before ? before : after));
}

static void cast_main(struct casting *casting, size_t member) {
  const struct lc_sibling_loops *family = &casting->family;
  struct lc_binary_loop *binary_loop = family->members[member];
  binary_loop->roles = LC_ROLE_MAIN;
  bool is_outdone = false;
  for (size_t other = 0; other < family->count; other++)
    is_outdone |= other != member && lc_members_have(family->alike[member], other) &&
                  (is_faster(family->members[other], binary_loop) || !binary_loop->shape.factor);
  lc_binary_loop_add_evidence(casting->match, binary_loop,
                              is_outdone ? LC_CONFIDENCE_MEDIUM : LC_CONFIDENCE_HIGH, "main: %s",
                              family->count == 1 ? "it is the only copy"
                              : is_outdone
                                  ? "no other copy or run-time check was seen to lead to it"
                                  : "no copy is faster");
}

// Whether no main loop runs between two members.
static bool are_neighbours(const struct lc_sibling_loops *family, size_t earlier, size_t later) {
  for (size_t between = earlier + 1; between < later; between++)
    if (family->members[between]->roles & LC_ROLE_MAIN &&
        lc_sibling_loops_follows(family, earlier, between) &&
        lc_sibling_loops_follows(family, between, later))
      return false;
  return lc_sibling_loops_follows(family, earlier, later);
}

static void find_peels_and_tails(const struct lc_sibling_loops *family, size_t member) {
  struct lc_binary_loop *binary_loop = family->members[member];
  for (size_t other = 0; other < family->count; other++) {
    const struct lc_binary_loop *helper = family->members[other];
    if ((helper->roles & LC_ROLE_TAIL && are_neighbours(family, member, other)) ||
        (helper->roles & LC_ROLE_PEEL && faster_after(family, other) == binary_loop))
      LC_PUSH(family->match->arena, &binary_loop->peels_and_tails, helper->body.loop);
  }
}

static void describe_versions(const struct lc_sibling_loops *family, struct lc_instance *instance) {
  for (size_t b = 0; b < family->count; b++) {
    instance->is_multi_versioned |= (family->members[b]->roles & LC_ROLE_FALLBACK) != 0;
    for (size_t a = 0; a < b; a++) {
      if (!(family->members[a]->roles & family->members[b]->roles & LC_ROLE_MAIN))
        continue;
      uint32_t header = family->match->code->cfg->loops.items[family->members[a]->body.loop].header;
      if (!lc_members_have(lc_sibling_loops_reached_from(family, header), b)) {
        instance->is_multi_versioned = true;
        instance->transformations |= LC_UNSWITCHED;
      } else if (!lc_members_have(family->alike[a], b)) {
        instance->transformations |= LC_DISTRIBUTED;
      }
    }
  }
}

void lc_match_roles(struct lc_match *match, struct lc_instance *instance) {
  LC_SCRATCH(scratch);
  struct casting casting = {.match = match, .scratch = &scratch};
  const struct lc_sibling_loops *family = &casting.family;
  bool is_known = lc_sibling_loops_init(&casting.family, match, instance, &scratch);
  LC_EACH (loop, instance->loops) {
    if (match->binary_loops[*loop].wraps_sibling)
      match->binary_loops[*loop].roles = LC_ROLE_MAIN;
    else if (!is_known)
      lc_binary_loop_add_evidence(match, &match->binary_loops[*loop], LC_CONFIDENCE_LOW,
                                  "roles unknown: the statement has more than %d copies",
                                  LC_LARGEST_SIBLING_LOOPS);
  }
  if (!is_known)
    return;
  for (size_t member = 0; member < family->count; member++)
    if (!is_bounded(family->members[member]))
      cast_unbounded(&casting, member);
  for (size_t member = 0; member < family->count; member++)
    if (is_bounded(family->members[member]))
      cast_bounded(&casting, member);
  for (size_t member = 0; member < family->count; member++)
    if (!family->members[member]->roles)
      cast_main(&casting, member);
  for (size_t member = 0; member < family->count; member++)
    if (family->members[member]->roles & (LC_ROLE_MAIN | LC_ROLE_FALLBACK))
      find_peels_and_tails(family, member);
  describe_versions(family, instance);
}
