// What differs between the sides apart from their cycles: a loop's shape, the compiler and its
// flags, and the optimizer's remarks.
#include "base/text.h"
#include "diff/study.h"

#include <string.h>

static void note_number(struct lc_pair *pair, const char *what, size_t base, size_t new,
                        struct lc_arena *arena) {
  if (base && new && base != new)
    LC_PUSH(arena, &pair->changes, lc_arena_printf(arena, "%s %zu -> %zu", what, base, new));
}

static void note_state(struct lc_pair *pair, const char *what, bool base, bool new,
                       struct lc_arena *arena) {
  if (base != new)
    LC_PUSH(arena, &pair->changes,
            lc_arena_printf(arena, "%s %s", new ? "now" : "no longer", what));
}

void lc_pair_note_changes(struct lc_pair *pair, struct lc_arena *arena) {
  const struct lc_source_loop_result *base = pair->base, *new = pair->new;
  if (base->fate != new->fate)
    LC_PUSH(
        arena, &pair->changes,
        lc_arena_printf(arena, "fate %s -> %s", lc_fate_name(base->fate), lc_fate_name(new->fate)));
  if (base->function_index != LC_NO_INDEX || new->function_index != LC_NO_INDEX)
    note_state(pair, "inlined", base->inlined_at.count, new->inlined_at.count, arena);
  const struct lc_loop_result *base_main = lc_widest_main(base), *new_main = lc_widest_main(new);
  if (!base_main || !new_main)
    return;
  note_number(pair, "factor", base_main->shape.factor, new_main->shape.factor, arena);
  note_number(pair, "vector width", base_main->shape.vector_width, new_main->shape.vector_width,
              arena);
  note_number(pair, "binary loops", base->loops.count, new->loops.count, arena);
  note_state(pair, "multi-versioned", base->is_multi_versioned, new->is_multi_versioned, arena);
  for (unsigned flag = LC_INTERCHANGED; flag <= LC_COLLAPSED; flag <<= 1)
    note_state(pair, lc_transformation_name(flag), base->transformations & flag,
               new->transformations & flag, arena);
}

// Builds

static const struct lc_unit *unit_of(const struct lc_result *result,
                                     const struct lc_source_loop_result *loop) {
  return result->module->image && loop->function_index != LC_NO_INDEX
             ? lc_module_unit_of(result->module, loop->function_index)
             : NULL;
}

// Those that name files or ask for debug info say nothing about speed.
static bool steers_code(const char *flag) {
  static const char *const prefixes[] = {"-O", "-f", "-m", "-D", "--param", "-std", "-x86"};
  bool steers = false;
  for (size_t at = 0; at < LC_COUNT_OF(prefixes); at++)
    steers |= lc_text_starts_with(flag, prefixes[at]);
  return steers && !strchr(flag, '/') && !strstr(flag, "record");
}

// An option's separate value stays with it.
static void add_flags(struct lc_strings *words, const char *line, struct lc_arena *arena) {
  char *rest = lc_arena_strdup(arena, line);
  for (const char *word; (word = strsep(&rest, " "));) {
    if (rest && (lc_text_equal(word, "-mllvm") || lc_text_equal(word, "--param") ||
                 lc_text_equal(word, "-D")))
      word = lc_arena_printf(arena, "%s %s", word, strsep(&rest, " "));
    if (steers_code(word) && !lc_strings_contain(words, word))
      LC_PUSH(arena, words, word);
  }
}

static const char *compiler_of(const char *producer, struct lc_arena *arena) {
  const char *flags = strstr(producer, " -"), *path = strstr(producer, " /");
  const char *end = path && (!flags || path < flags) ? path : flags;
  return end ? lc_arena_strndup(arena, producer, (size_t)(end - producer)) : producer;
}

struct lc_origin lc_origin_of(const struct lc_result *result,
                              const struct lc_source_loop_result *loop, const char *command,
                              struct lc_arena *arena) {
  const struct lc_unit *unit = unit_of(result, loop);
  struct lc_origin build = {0};
  if (!unit || !unit->producer)
    return build;
  build.compiler = compiler_of(unit->producer, arena);
  const struct lc_source_unit *sources = lc_catalog_unit(result->module->catalog, unit);
  const char *flags = command                        ? command
                      : strstr(unit->producer, " -") ? unit->producer
                      : sources                      ? sources->flags
                                                     : NULL;
  build.has_flags = flags != NULL;
  if (flags)
    add_flags(&build.flags, flags, arena);
  return build;
}

static void add_missing(struct lc_strings *changes, const char *sign, const struct lc_strings *own,
                        const struct lc_strings *other, struct lc_arena *arena) {
  LC_EACH (word, *own)
    if (!lc_strings_contain(other, *word))
      LC_PUSH(arena, changes, lc_arena_printf(arena, "%s%s", sign, *word));
}

struct lc_strings lc_origin_changes(const struct lc_origin *base, const struct lc_origin *new,
                                    struct lc_arena *arena) {
  struct lc_strings changes = {0};
  if (base->compiler && new->compiler && !lc_text_equal(base->compiler, new->compiler))
    LC_PUSH(arena, &changes, lc_arena_printf(arena, "%s -> %s", base->compiler, new->compiler));
  if (base->has_flags && new->has_flags) {
    add_missing(&changes, "without ", &base->flags, &new->flags, arena);
    add_missing(&changes, "with ", &new->flags, &base->flags, arena);
  }
  return changes;
}

// Remarks

static struct lc_strings remarks_of(const struct lc_nest *nest, enum lc_side side,
                                    struct lc_arena *arena) {
  struct lc_strings remarks = {0};
  LC_EACH (member, nest->members)
    if (lc_member_loop(*member, side))
      LC_EACH (decision, lc_member_loop(*member, side)->decisions) {
        // The inliner's remarks differ in their costs whenever anything does.
        if (decision->kind == LC_DECISION_INLINER && decision->applied)
          continue;
        const char *text = lc_arena_printf(arena, "%s: %s", decision->pass, decision->message);
        if (!lc_strings_contain(&remarks, text))
          LC_PUSH(arena, &remarks, text);
      }
  return remarks;
}

// A side with no remarks at all was built without a record of them.
void lc_nest_note_remarks(const struct lc_nest *nest, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_strings remarks[] = {remarks_of(nest, LC_SIDE_BASE, &scratch),
                                 remarks_of(nest, LC_SIDE_NEW, &scratch)};
  if (remarks[LC_SIDE_BASE].count && remarks[LC_SIDE_NEW].count)
    LC_EACH_SIDE (side)
      add_missing(&nest->lead->pair->sides[side].remarks, "", &remarks[side],
                  &remarks[lc_side_other(side)], arena);
}
