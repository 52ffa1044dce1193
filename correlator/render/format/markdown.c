#include "render/format/markdown.h"

#include "render/format/escape.h"

#include <stdbool.h>
#include <string.h>

// GitHub finds mentions and issue numbers after it has undone escapes, so a word joiner must break
// those up.
const char *lc_markdown_text(const char *text, struct lc_arena *arena) {
  static const char joiner[] = "&#8288;";
  text = lc_escape_unprintable(arena, text);
  char *escaped = LC_NEW(arena, char, strlen(text) * (sizeof joiner + 1) + 1), *end = escaped;
  for (; *text; text++) {
    bool ends_arrow = *text == '>' && end > escaped && end[-1] == '-';
    if (strchr("\\`*_[]<>|~&$#", *text) && !ends_arrow)
      *end++ = '\\';
    *end++ = *text;
    if (*text == '@' || (*text == '#' && text[1] >= '0' && text[1] <= '9'))
      end = stpcpy(end, joiner);
  }
  return escaped;
}

static size_t longest_ticks(const char *text) {
  size_t longest = 0;
  while ((text = strchr(text, '`'))) {
    size_t run = strspn(text, "`");
    longest = LC_MAX(longest, run);
    text += run;
  }
  return longest;
}

static const char *ticks(size_t count, struct lc_arena *arena) {
  return memset(LC_NEW(arena, char, count + 1), '`', count);
}

const char *lc_markdown_code(const char *text, struct lc_arena *arena) {
  text = lc_escape_unprintable(arena, text);
  size_t longest = longest_ticks(text);
  const char *fence = ticks(longest + 1, arena), *pad = longest || !*text ? " " : "";
  return lc_arena_printf(arena, "%s%s%s%s%s", fence, pad, text, pad, fence);
}

void lc_markdown_block(FILE *file, const char *language, const struct lc_strings *lines) {
  LC_SCRATCH(scratch);
  size_t longest = 2;
  LC_EACH (line, *lines)
    longest = LC_MAX(longest, longest_ticks(*line));
  const char *fence = ticks(longest + 1, &scratch);
  fprintf(file, "%s%s\n", fence, language);
  LC_EACH (line, *lines)
    fprintf(file, "%s\n", lc_escape_unprintable(&scratch, *line));
  fprintf(file, "%s\n\n", fence);
}
