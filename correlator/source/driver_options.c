// The table is that of the LLVM that libclang comes from. A word is the option with the longest
// name that fits it, so "-include-pch" is not "-include" with the value "-pch". The option's kind
// tells how many of the following words are its own, so that in "-MT -DX" no macro is defined.
#include "source/driver_options.h"

#include "base/text.h"

#include <string.h>

enum kind {
  KIND_Group,
  KIND_Input,
  KIND_Unknown,
  KIND_Flag,
  KIND_Joined,
  KIND_CommaJoined,
  KIND_Separate,
  KIND_JoinedOrSeparate,
  KIND_JoinedAndSeparate,
  KIND_MultiArg,
  KIND_RemainingArgs,
  KIND_RemainingArgsJoined,
};

enum id {
  ID_INVALID,
#define OPTION(prefixes, name, id, ...) ID_##id,
#include <clang_options.inc>
#undef OPTION
};

static const struct row {
  const char *name, *visibility;
  uint16_t kind, group, alias, value_count;
} table[] = {
    {"", "", KIND_Unknown, ID_INVALID, ID_INVALID, 0},
#define OPTION(prefixes, name, id, kind, group, alias, alias_values, flags, visibility, count,     \
               ...)                                                                                \
  {name, #visibility, KIND_##kind, ID_##group, ID_##alias, count},
#include <clang_options.inc>
#undef OPTION
};

static bool can_be_joined(const struct row *row) {
  return row->kind == KIND_Joined || row->kind == KIND_CommaJoined ||
         row->kind == KIND_JoinedOrSeparate || row->kind == KIND_JoinedAndSeparate ||
         row->kind == KIND_RemainingArgsJoined;
}

// Of two with one name, such as -O alone and -O with a level, the first counts.
static const struct row *longest_match(const char *word, const char *visibility) {
  const struct row *best = table;
  for (const struct row *row = table + 1; row < table + LC_COUNT_OF(table); row++)
    if (row->name[1] == word[1] && lc_text_starts_with(word, row->name) &&
        strlen(row->name) > strlen(best->name) &&
        (can_be_joined(row) || !word[strlen(row->name)]) && strstr(row->visibility, visibility))
      best = row;
  return best;
}

static size_t separate_values(const struct row *row, const char *joined) {
  switch (row->kind) {
  case KIND_Separate:
  case KIND_JoinedAndSeparate:
    return 1;
  case KIND_JoinedOrSeparate:
    return !*joined;
  case KIND_MultiArg:
    return row->value_count;
  case KIND_RemainingArgs:
  case KIND_RemainingArgsJoined:
    return SIZE_MAX;
  default:
    return 0;
  }
}

static struct lc_driver_option describe(const struct row *row, const char *value,
                                        struct lc_arena *arena) {
  const struct row *canonical = row->alias ? &table[row->alias] : row;
  struct lc_driver_option option = {.name = canonical->name};
  // The subgroups of -f are left out. They hold flags of other languages, and those that clang
  // ignores.
  option.is_feature = canonical->group == ID_f_Group || canonical->group == ID_f_clang_Group ||
                      canonical->group == ID_O_Group || canonical->group == ID_m_Group ||
                      table[canonical->group].group == ID_m_Group;
  if (row->kind == KIND_Flag) {
    option.written = row->name;
    return option;
  }
  option.value = value;
  if (can_be_joined(canonical) && (*value || canonical->kind == KIND_Joined))
    option.written = lc_arena_printf(arena, "%s%s", canonical->name, value);
  return option;
}

struct lc_driver_options lc_driver_options_parse(struct lc_strings words, bool for_frontend,
                                                 struct lc_arena *arena) {
  const char *visibility = for_frontend ? "CC1Option" : "DefaultVis";
  struct lc_driver_options options = {0};
  for (size_t at = 0; at < words.count; at++) {
    const char *word = words.items[at];
    if (*word != '-') {
      LC_PUSH(arena, &options, {.value = word});
      continue;
    }
    const struct row *row = longest_match(word, visibility);
    if (row == table && word[1] == '-') // the table names -std=, which --std= spells too
      row = longest_match(++word, visibility);
    if (row == table)
      continue;
    const char *value = word + strlen(row->name);
    size_t count = separate_values(row, value);
    if (count >= words.count - at)
      break;
    LC_PUSH(arena, &options, describe(row, count ? words.items[at + 1] : value, arena));
    at += count;
  }
  return options;
}
