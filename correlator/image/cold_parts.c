// Compilers move a function's unlikely blocks to another section, under a symbol and an unwind
// entry of their own. Loops run through such parts, so each is joined to its owner. A named part is
// found by its suffix. In a stripped file, a part's unwind entry directly follows its owner's, and
// jumps between the two confirm it.
//
// `solve.cold` joins `solve`. `solve.cold.1` does too, unless `solve` calls it: LLVM's hot-cold
// splitting gives that name to a real function.
#include "image/internal.h"

#include <string.h>

struct named_function {
  const struct lc_label *label;
  struct lc_function *function;
};

struct joiner {
  const struct lc_image *image;
  struct lc_address_map functions;
  LC_ARRAY(struct named_function) by_name;
};

static bool branches_into(const struct lc_image *image, struct lc_range from,
                          enum lc_far_branch_kind kind, struct lc_range to) {
  for (uint64_t target; lc_image_next_far_branch(image, &from, kind, &target);)
    if (lc_range_holds(to, target))
      return true;
  return false;
}

// The length of the owner's name in NAME.cold, NAME.cold.N, NAME.warm, NAME.eh or NAME.__part.N;
// else 0.
static size_t owner_name_length(const char *name) {
  static const char *const suffixes[] = {".cold", ".warm", ".eh", ".__part"};
  size_t length = strlen(name);
  const char *dot = strrchr(name, '.');
  if (dot && dot[1] && !dot[1 + strspn(dot + 1, "0123456789")])
    length = dot - name;
  for (size_t at = 0; dot && at < LC_COUNT_OF(suffixes); at++) {
    size_t size = strlen(suffixes[at]);
    if (length > size && memcmp(name + length - size, suffixes[at], size) == 0)
      return length - size;
  }
  return 0;
}

// By name, then archive member, then source file.
static int compare_names(const void *left, const void *right) {
  const struct named_function *a = left, *b = right;
  int order = strcmp(a->label->name, b->label->name);
  if (!order)
    order = LC_COMPARE((uintptr_t)a->function->member, (uintptr_t)b->function->member);
  return order ? order : LC_COMPARE(a->label->source, b->label->source);
}

static struct lc_function *function_starting_at(const struct joiner *joiner, uint64_t address) {
  struct lc_function *function = lc_address_map_find(&joiner->functions, address);
  return function && function->parts.items[0].start == address ? function : NULL;
}

// A static function of the part's own source file comes before a global one.
static struct lc_function *owner_by_name(const struct joiner *joiner, struct lc_function *part,
                                         const struct lc_label *label, size_t length) {
  LC_SCRATCH(scratch);
  struct lc_label wanted = *label;
  wanted.name = lc_arena_strndup(&scratch, label->name, length);
  const struct named_function key = {&wanted, part}, *found = NULL;
  for (int attempt = 0; attempt < 2 && !found && joiner->by_name.count; attempt++) {
    found = bsearch(&key, joiner->by_name.items, joiner->by_name.count, sizeof key, compare_names);
    wanted.source = 0;
  }
  return found ? found->function : NULL;
}

static struct lc_function *previous_in_unwind_table(const struct joiner *joiner, uint64_t start) {
  const struct lc_unwind_entry *unwind = LC_FIND(joiner->image->unwind_entries, start);
  return unwind ? function_starting_at(joiner, unwind->follows) : NULL;
}

static struct lc_function *owner_of_named(const struct joiner *joiner, struct lc_function *part,
                                          const struct lc_label *label) {
  size_t length = owner_name_length(label->name);
  if (!length)
    return NULL;
  // The unwind table tells functions of one name apart even where the linker dropped the file
  // symbols.
  struct lc_function *owner = previous_in_unwind_table(joiner, label->address);
  struct lc_labels names = {0};
  if (owner)
    names = lc_labels_at(&joiner->image->labels, owner->parts.items[0].start);
  bool has_the_name = false;
  LC_EACH (name, names)
    has_the_name |= strlen(name->name) == length && memcmp(name->name, label->name, length) == 0;
  if (!has_the_name)
    owner = owner_by_name(joiner, part, label, length);

  struct lc_range entry = {label->address, label->address + 1};
  bool may_be_called = strncmp(label->name + length, ".cold.", strlen(".cold.")) == 0;
  if (owner && may_be_called &&
      branches_into(joiner->image, owner->parts.items[0], LC_FAR_BRANCH_CALL, entry))
    return NULL;
  return owner;
}

static struct lc_function *owner_of_unnamed(const struct joiner *joiner,
                                            const struct lc_function *part) {
  const struct lc_image *image = joiner->image;
  struct lc_range cold = part->parts.items[0];
  struct lc_function *owner = previous_in_unwind_table(joiner, cold.start);
  if (!owner || owner == part || owner + 1 == part)
    return NULL;
  struct lc_range hot = owner->parts.items[0], past_entry = {hot.start + 1, hot.end};
  const struct lc_unwind_entry *unwind = LC_FIND(image->unwind_entries, cold.start);
  bool is_part = branches_into(image, cold, LC_FAR_BRANCH_JUMP, past_entry) ||
                 (unwind->starts_mid_frame && branches_into(image, hot, LC_FAR_BRANCH_JUMP, cold));
  return is_part ? owner : NULL;
}

static struct joiner index_functions(const struct lc_image *image, struct lc_arena *arena) {
  struct joiner joiner = {.image = image};
  // Functions are ascending and disjoint, so the map needs no sealing.
  LC_EACH (function, image->functions)
    lc_address_map_add(&joiner.functions, function->parts.items[0], function, arena);
  bool has_named_parts = false;
  LC_EACH (label, image->labels) {
    struct lc_function *function = function_starting_at(&joiner, label->address);
    if (function)
      LC_PUSH(arena, &joiner.by_name, (struct named_function){label, function});
    has_named_parts = has_named_parts || owner_name_length(label->name);
  }
  if (has_named_parts)
    LC_SORT(joiner.by_name, compare_names);
  return joiner;
}

void lc_image_join_cold_parts(struct lc_image *image) {
  LC_SCRATCH(scratch);
  struct joiner joiner = index_functions(image, &scratch);
  struct lc_function *functions = image->functions.items;
  size_t count = image->functions.count, kept = 0;
  struct lc_function **owners = LC_NEW(&scratch, struct lc_function *, count);
  for (size_t at = 0; at < count; at++) {
    struct lc_labels labels = lc_labels_at(&image->labels, functions[at].parts.items[0].start);
    if (labels.count)
      owners[at] = owner_of_named(&joiner, &functions[at], labels.items);
    else
      owners[at] = owner_of_unnamed(&joiner, &functions[at]);
  }

  // A part of a part stays a function of its own.
  bool *is_joined = LC_NEW(&scratch, bool, count);
  for (size_t at = 0; at < count; at++) {
    is_joined[at] = owners[at] && !owners[owners[at] - functions];
    if (is_joined[at])
      LC_PUSH(&image->arena, &owners[at]->parts, functions[at].parts.items[0]);
  }
  for (size_t at = 0; at < count; at++)
    if (!is_joined[at])
      functions[kept++] = functions[at];
  image->functions.count = kept;
}
