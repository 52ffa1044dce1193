// Instances pair up in rounds, by keys that say less and less: first the same line inlined through
// the same calls into the same function, at last just the same line. Folders
// never count, since two builds seldom share them.
#include "analysis/selector.h"
#include "diff/diff.h"

#include <string.h>

enum round { BY_CALLS, BY_TEXT_IN_FUNCTION, BY_LINE_IN_FUNCTION, BY_LINE, ROUND_COUNT };

struct entry {
  const struct lc_source_loop_result *loop;
  size_t order;
  const char *key;
  bool is_paired;
};

struct side {
  LC_ARRAY_FIELDS(struct entry);
};

static const char *key_of(const struct lc_source_loop_result *loop, enum round round,
                          bool with_text, struct lc_arena *arena) {
  const char *file = lc_path_name(loop->at.file);
  const char *function = loop->function ? lc_function_stem(loop->function, arena) : "";
  const char *text = with_text && loop->text ? loop->text + strspn(loop->text, " \t") : "";
  if (round == BY_LINE)
    return lc_arena_printf(arena, "%s\n%u\n%s", file, loop->at.line, text);
  if (round == BY_TEXT_IN_FUNCTION && *text)
    return lc_arena_printf(arena, "%s\n%s\n%s", file, function, text);
  const char *key = lc_arena_printf(arena, "%s\n%s\n%u", file, function, loop->at.line);
  if (round != BY_CALLS)
    return key;
  key = lc_arena_printf(arena, "%s\n%s\n%s", key, loop->function ? loop->function : "", text);
  LC_EACH (call, loop->inlined_at)
    key = lc_arena_printf(arena, "%s\n%u", key, call->at.line);
  return key;
}

static int compare_entries(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  int order = strcmp(a->key, b->key);
  return order ? order : LC_COMPARE(a->order, b->order);
}

static void prepare(struct side *side, enum round round, bool with_text, struct lc_arena *arena) {
  size_t kept = 0;
  LC_EACH (entry, *side)
    if (!entry->is_paired) {
      entry->key = key_of(entry->loop, round, with_text, arena);
      side->items[kept++] = *entry;
    }
  side->count = kept;
  LC_SORT(*side, compare_entries);
}

static struct side side_of(const struct lc_result *result, bool *has_text, struct lc_arena *arena) {
  struct side side = {0};
  bool any_text = false;
  LC_EACH (loop, result->source_loops) {
    LC_PUSH(arena, &side, {.loop = *loop, .order = side.count});
    any_text |= (*loop)->text != NULL;
  }
  *has_text &= any_text;
  return side;
}

void lc_diff_pair_instances(struct lc_diff *diff, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  bool with_text = true;
  struct side base = side_of(diff->base, &with_text, &scratch),
              new = side_of(diff->new, &with_text, &scratch);
  for (enum round round = 0; round < ROUND_COUNT; round++) {
    prepare(&base, round, with_text, &scratch);
    prepare(&new, round, with_text, &scratch);
    for (size_t b = 0, n = 0; b < base.count && n < new.count;) {
      int order = strcmp(base.items[b].key, new.items[n].key);
      if (order == 0) {
        LC_PUSH(arena, &diff->pairs, {.base = base.items[b].loop, .new = new.items[n].loop});
        base.items[b].is_paired = new.items[n].is_paired = true;
      }
      b += order <= 0;
      n += order >= 0;
    }
  }
  LC_EACH (entry, base)
    if (!entry->is_paired)
      LC_PUSH(arena, &diff->pairs, {.base = entry->loop});
  LC_EACH (entry, new)
    if (!entry->is_paired)
      LC_PUSH(arena, &diff->pairs, {.new = entry->loop});
}
