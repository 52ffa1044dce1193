// Instances pair up in rounds, by keys that say less and less: first the same line inlined through
// the same calls into the same function, at last just the same place among a function's loops. Each
// round is a sort-merge join of those that are left. Folders never count, since two builds seldom
// share them. If a new comment moved a loop from line 10 to 12, it pairs by its text and function.
// But many loops have the same text, so one that the other side has on its own line stays with
// that.
//
// What is then left of a statement that the other side has too was inlined or cloned on one side
// only. It borrows the other side's instance.
//
// The lines of two listings have nothing to do with each other, so their loops pair by order alone.
#include "diff/pairing.h"

#include "analysis/selector.h"
#include "base/text.h"
#include "image/listing.h"
#include "source/spelling.h"

#include <string.h>

enum round {
  BY_CALLS,
  BY_TEXT_IN_FUNCTION,
  BY_LINE_IN_FUNCTION,
  BY_LINE,
  BY_TEXT,  // in the function that it was written in, whatever the file is called
  BY_ORDER, // in a function that has as many loops left on both sides
  ROUND_COUNT,
  AS_LISTED,    // the only round for listings: by order, whatever was inlined
  AS_STATEMENT, // no round: the key that all instances of a statement share, on both sides
};

struct entry {
  const struct lc_source_loop_result *loop;
  size_t order;
  const char *key;
  bool is_paired;
  bool has_stayed; // the other side has its text on the same line
};

struct entries {
  LC_ARRAY_FIELDS(struct entry);
};

struct pairer {
  struct lc_diff *diff;
  struct entries all[LC_SIDE_COUNT];
  bool with_text, only_sampled;
  bool has_one_function; // on each side, whatever its name
  struct lc_arena *arena, *scratch;
};

// GCC and clang name the body of an OpenMP region, and their clones, each in its own way.
static const char *stem_of(const char *function, struct lc_arena *arena) {
  const char *stem = function ? lc_function_stem(function, arena) : "";
  return lc_arena_strndup(arena, stem, *stem ? strcspn(stem + 1, ".") + 1 : 0);
}

static const char *calls_key(const struct lc_source_loop_result *loop, const char *start,
                             struct lc_arena *arena) {
  const char *key = lc_arena_printf(arena, "%s\n%u\n%s", start, loop->at.line,
                                    loop->function ? loop->function : "");
  LC_EACH (call, loop->inlined_at)
    key = lc_arena_printf(arena, "%s\n%u", key, call->at.line);
  return key;
}

// NULL if the loop takes no part in this round.
static const char *key_of(const struct pairer *pairer, const struct lc_source_loop_result *loop,
                          enum round round) {
  struct lc_arena *arena = pairer->scratch;
  const char *file = lc_path_name(loop->at.file), *function = stem_of(loop->function, arena);
  const char *text =
      pairer->with_text && loop->text ? lc_line_without_comments(loop->text, arena) : "";
  text += strspn(text, " \t");
  switch (round) {
  case BY_CALLS:
    return calls_key(loop, lc_arena_printf(arena, "%s\n%s", file, text), arena);
  case BY_TEXT_IN_FUNCTION:
    return *text ? lc_arena_printf(arena, "%s\n%s\n%s", file, function, text) : NULL;
  case BY_LINE_IN_FUNCTION:
    return lc_arena_printf(arena, "%s\n%s\n%u", file, function, loop->at.line);
  case AS_STATEMENT:
    return key_of(pairer, loop, *text && loop->written_in ? BY_TEXT : BY_LINE);
  case BY_LINE:
    return lc_arena_printf(arena, "%s\n%u\n%s", file, loop->at.line, text);
  case BY_TEXT:
    return *text && loop->written_in
               ? lc_arena_printf(arena, "%s\n%s", stem_of(loop->written_in, arena), text)
               : NULL;
  case AS_LISTED:
    if (!loop->loops.count)
      return NULL;
    return pairer->has_one_function ? "" : function;
  default:
    return *function && loop->loops.count && !loop->inlined_at.count ? function : NULL;
  }
}

// Of several with one key, those with the most samples pair up; else they do in their order.
static int compare_entries(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  int order = strcmp(a->key, b->key);
  if (!order && lc_position_equal(a->loop->at, b->loop->at))
    order = LC_COMPARE(b->loop->profile.samples, a->loop->profile.samples);
  return order ? order : LC_COMPARE(a->order, b->order);
}

static struct entries keyed(const struct pairer *pairer, enum lc_side side, enum round round,
                            bool are_paired) {
  struct entries entries = {0};
  LC_EACH (entry, pairer->all[side]) {
    bool takes_part =
        entry->is_paired == are_paired && (entry->loop->profile.samples || !pairer->only_sampled);
    const char *key = takes_part ? key_of(pairer, entry->loop, round) : NULL;
    if (!key)
      continue;
    if (entry->has_stayed &&
        (round == BY_TEXT_IN_FUNCTION || round == BY_TEXT || round == AS_STATEMENT))
      key = lc_arena_printf(pairer->scratch, "%s\n%u", key, entry->loop->at.line);
    LC_PUSH(pairer->scratch, &entries, {entry->loop, entry->order, key, .is_paired = are_paired});
  }
  LC_SORT(entries, compare_entries);
  return entries;
}

// How many entries from `first` on have this key.
static size_t run_of(const struct entries *entries, size_t first, const char *key) {
  size_t end = first;
  while (end < entries->count && strcmp(entries->items[end].key, key) == 0)
    end++;
  return end - first;
}

static void pair_up(struct pairer *pairer, const struct entry *base, const struct entry *new) {
  LC_PUSH(pairer->arena, &pairer->diff->pairs, {.base = base->loop, .new = new->loop});
  pairer->all[LC_SIDE_BASE].items[base->order].is_paired = true;
  pairer->all[LC_SIDE_NEW].items[new->order].is_paired = true;
}

static void run_round(struct pairer *pairer, enum round round) {
  struct entries base = keyed(pairer, LC_SIDE_BASE, round, false);
  struct entries new = keyed(pairer, LC_SIDE_NEW, round, false);
  for (size_t b = 0, n = 0; b < base.count && n < new.count;) {
    const char *base_key = base.items[b].key, *new_key = new.items[n].key;
    const char *key = strcmp(base_key, new_key) < 0 ? base_key : new_key;
    size_t in_base = run_of(&base, b, key), in_new = run_of(&new, n, key);
    bool is_by_order = round == BY_ORDER || round == AS_LISTED;
    size_t count = is_by_order && in_base != in_new ? 0 : LC_MIN(in_base, in_new);
    for (size_t at = 0; at < count; at++)
      pair_up(pairer, &base.items[b + at], &new.items[n + at]);
    b += in_base;
    n += in_new;
  }
}

static int compare_keys(const void *left, const void *right) {
  return strcmp(((const struct entry *)left)->key, ((const struct entry *)right)->key);
}

static void find_stayed(struct pairer *pairer) {
  const struct entries by_line[] = {keyed(pairer, LC_SIDE_BASE, BY_LINE, false),
                                    keyed(pairer, LC_SIDE_NEW, BY_LINE, false)};
  for (enum lc_side side = 0; side < LC_SIDE_COUNT; side++) {
    const struct entries *others = &by_line[lc_side_other(side)];
    LC_EACH (entry, by_line[side])
      pairer->all[side].items[entry->order].has_stayed =
          run_of(others, LC_LOWER_BOUND(*others, entry, compare_keys), entry->key) > 0;
  }
}

// An instance with the same key that was inlined less, or is in the function that was cloned; NULL
// if there is none, or if several statements have that key.
static const struct lc_source_loop_result *
find_lender(const struct entries *lenders, const struct entry *borrower, struct lc_arena *arena) {
  const char *stem = stem_of(borrower->loop->function, arena);
  size_t first = LC_LOWER_BOUND(*lenders, borrower, compare_keys);
  size_t end = first + run_of(lenders, first, borrower->key);
  for (size_t at = first; at < end; at++)
    if (lenders->items[at].loop->at.line != lenders->items[first].loop->at.line)
      return NULL;
  for (size_t at = first; at < end; at++) {
    const struct lc_source_loop_result *loop = lenders->items[at].loop;
    if (loop->inlined_at.count < borrower->loop->inlined_at.count ||
        (!loop->inlined_at.count && lc_text_equal(stem_of(loop->function, arena), stem)))
      return loop;
  }
  return NULL;
}

static void add_rest(struct pairer *pairer, enum lc_side side, struct entries lenders) {
  enum lc_side other = lc_side_other(side);
  struct entries rest = keyed(pairer, side, AS_STATEMENT, false);
  LC_EACH (entry, rest) {
    const struct lc_source_loop_result *loops[LC_SIDE_COUNT];
    loops[side] = entry->loop;
    loops[other] = find_lender(&lenders, entry, pairer->scratch);
    LC_PUSH(pairer->arena, &pairer->diff->pairs,
            {.base = loops[LC_SIDE_BASE], .new = loops[LC_SIDE_NEW]});
    LC_LAST(pairer->diff->pairs).borrows[other] = loops[other] != NULL;
  }
}

static void enter(struct pairer *pairer, enum lc_side side, const struct lc_result *result) {
  bool has_text = false;
  LC_EACH (loop, result->source_loops) {
    LC_PUSH(pairer->scratch, &pairer->all[side], {.loop = *loop, .order = pairer->all[side].count});
    has_text |= (*loop)->text != NULL;
    pairer->has_one_function &=
        lc_text_equal((*loop)->function, result->source_loops.items[0]->function);
  }
  pairer->with_text &= has_text;
}

static void pair_by_source(struct pairer *pairer) {
  find_stayed(pairer);
  // Of a function and its clone, or of two inlined copies, another may run on each side.
  pairer->only_sampled = true;
  run_round(pairer, BY_CALLS);
  run_round(pairer, BY_LINE);
  pairer->only_sampled = false;
  for (enum round round = 0; round < ROUND_COUNT; round++)
    run_round(pairer, round);
  LC_EACH_SIDE (side)
    add_rest(pairer, side, keyed(pairer, lc_side_other(side), AS_STATEMENT, true));
}

static void pair_listings(struct pairer *pairer) {
  run_round(pairer, AS_LISTED);
  LC_EACH_SIDE (side)
    add_rest(pairer, side, (struct entries){0});
}

static bool is_listing(const struct lc_result *result) {
  const struct lc_image *image = result->module->image; // none for saved JSON
  return image && lc_image_has_listing_lines(image);
}

void lc_diff_pair_instances(struct lc_diff *diff, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct pairer pairer = {.diff = diff,
                          .with_text = true,
                          .has_one_function = true,
                          .arena = arena,
                          .scratch = &scratch};
  enter(&pairer, LC_SIDE_BASE, diff->base);
  enter(&pairer, LC_SIDE_NEW, diff->new);
  if (is_listing(diff->base) || is_listing(diff->new))
    pair_listings(&pairer);
  else
    pair_by_source(&pairer);
}
