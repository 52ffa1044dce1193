// Finds the macros that a skipped `#if` asks for. Only conditions that leave no choice count:
// `#ifdef A` and `#if A` ask for A, and `#if defined(A) && B` for both, but `#if A || B` for
// neither.
#include "source/ast/skipped.h"

#include "base/file.h"
#include "base/text.h"
#include "source/ast/tokens.h"

#include <ctype.h>
#include <string.h>

static struct lc_strings missing_macros(struct lc_parse *parse, struct lc_tokens directive) {
  struct lc_strings macros = {0};
  if (directive.count < 3 || !lc_text_matches(directive.items[1].text, "if ifdef"))
    return macros;
  for (size_t at = 2; at < directive.count; at++) {
    const char *word = directive.items[at].text;
    if (lc_text_matches(word, "defined ( ) &&"))
      continue;
    if (!isalpha((unsigned char)*word) && *word != '_')
      return (struct lc_strings){0};
    // Names that start with an underscore are the compiler's, and bring its own extensions.
    if (*word != '_' && clang_Cursor_isNull(lc_macros_find(parse, word)))
      LC_PUSH(parse->arena, &macros, lc_arena_strdup(parse->arena, word));
  }
  return macros;
}

static void add_range(struct lc_parse *parse, CXSourceRange range,
                      struct lc_skipped_ranges *skipped) {
  LC_SCRATCH(scratch);
  struct lc_position first = lc_location_position(parse, clang_getRangeStart(range));
  if (lc_path_is_installed(first.file))
    return;
  struct lc_offset start = lc_location_offset(clang_getRangeStart(range));
  unsigned end = lc_location_offset(clang_getRangeEnd(range)).offset;
  const char *text = lc_offset_text(parse, start);
  struct lc_strings macros = missing_macros(
      parse, lc_tokens_read(parse, start, start.offset + strcspn(text, "\r\n"), &scratch));
  const char *other_branch =
      memmem(text, strnlen(text, end - start.offset), "elif", strlen("elif"));
  if (other_branch)
    end = start.offset + (unsigned)(other_branch - text);
  if (macros.count)
    LC_PUSH(parse->arena, skipped,
            {first, lc_offset_position(parse, (struct lc_offset){start.file, end}).line, macros});
}

void lc_skipped_collect(struct lc_parse *parse, struct lc_skipped_ranges *skipped) {
  CXSourceRangeList *ranges = clang_getAllSkippedRanges(parse->unit);
  for (unsigned at = 0; at < ranges->count; at++)
    add_range(parse, ranges->ranges[at], skipped);
  clang_disposeSourceRangeList(ranges);
}
