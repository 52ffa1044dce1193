#include "diff/changes.h"

#include "base/text.h"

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
  const char *before = lc_fate_name(base->fate), *after = lc_fate_name(new->fate);
  if (base->fate != new->fate)
    LC_PUSH(arena, &pair->changes, lc_arena_printf(arena, "fate %s -> %s", before, after));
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

// Those that name files or ask for debug info say nothing about speed.
static bool steers_code(const char *flag) {
  return lc_text_matches(flag, "-O* -f* -m* -D* --param* -std* -x86*") && !strchr(flag, '/') &&
         !strstr(flag, "record");
}

// An option's separate value stays with it.
static struct lc_strings steering_flags(const struct lc_producer *producer,
                                        struct lc_arena *arena) {
  struct lc_strings flags = {0};
  for (size_t at = 0; at < producer->flags.count; at++) {
    const char *flag = producer->flags.items[at];
    if (at + 1 < producer->flags.count && lc_words_contain("-mllvm --param -D", flag, strlen(flag)))
      flag = lc_arena_printf(arena, "%s %s", flag, producer->flags.items[++at]);
    if (steers_code(flag) && !lc_strings_contain(&flags, flag))
      LC_PUSH(arena, &flags, flag);
  }
  return flags;
}

struct lc_build_info lc_build_of_loop(const struct lc_result *result,
                                      const struct lc_source_loop_result *loop, const char *command,
                                      struct lc_arena *arena) {
  struct lc_build_info build = {.at = loop->at, .is_shared_out = loop->is_shared_out};
  if (result->module->image && loop->function_index != LC_NO_INDEX)
    build.unit = lc_module_unit_of(result->module, loop->function_index);
  if (!build.unit)
    return build;
  build.arch = result->module->cpu->arch;
  build.producer = lc_build_producer(result->module->catalog, build.unit, arena);
  enum lc_lto recorded = build.producer.lto;
  if (command)
    lc_producer_set_flags(&build.producer, command, arena);
  if (recorded != LC_LTO_NONE) // a makefile may have added the flag
    build.producer.lto = recorded;
  LC_EACH (pragma, loop->pragmas)
    LC_PUSH(arena, &build.pragmas, pragma->pragma.text);
  if (build.producer.language == LC_LANGUAGE_FORTRAN)
    lc_build_read_fortran(&build, result->module->catalog, build.unit, arena);
  return build;
}

static void add_missing(struct lc_strings *changes, const char *sign, const struct lc_strings *own,
                        const struct lc_strings *other, struct lc_arena *arena) {
  LC_EACH (word, *own)
    if (!lc_strings_contain(other, *word))
      LC_PUSH(arena, changes, lc_arena_printf(arena, "%s%s", sign, *word));
}

struct lc_strings lc_producer_changes(const struct lc_producer *base, const struct lc_producer *new,
                                      struct lc_arena *arena) {
  struct lc_strings changes = {0};
  if (base->name && new->name && !lc_text_equal(base->name, new->name))
    LC_PUSH(arena, &changes, lc_arena_printf(arena, "%s -> %s", base->name, new->name));
  if (base->flags.count && new->flags.count) {
    struct lc_strings before = steering_flags(base, arena), after = steering_flags(new, arena);
    add_missing(&changes, "without ", &before, &after, arena);
    add_missing(&changes, "with ", &after, &before, arena);
  }
  return changes;
}

// Remarks

static struct lc_strings remarks_of(const struct lc_pair_group *group, enum lc_side side,
                                    struct lc_arena *arena) {
  struct lc_strings remarks = {0};
  LC_EACH (member, group->members)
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
void lc_pair_group_note_remarks(const struct lc_pair_group *group, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_strings remarks[] = {remarks_of(group, LC_SIDE_BASE, &scratch),
                                 remarks_of(group, LC_SIDE_NEW, &scratch)};
  if (remarks[LC_SIDE_BASE].count && remarks[LC_SIDE_NEW].count)
    LC_EACH_SIDE (side)
      add_missing(&group->primary->pair->sides[side].remarks, "", &remarks[side],
                  &remarks[lc_side_other(side)], arena);
}
