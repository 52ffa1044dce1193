#include "source/spelling.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

size_t lc_word_length(const char *text) {
  return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

const char *lc_closing_parenthesis(const char *open) {
  const char *close = open + 1;
  for (int depth = 0; *close && (depth || *close != ')'); close++)
    depth += (*close == '(') - (*close == ')');
  return close;
}

// The length of the string or character literal at `text`; 1 for a quote that nothing closes.
static size_t literal_length(const char *text) {
  for (size_t i = 1; text[i]; i++) {
    if (text[i] == *text)
      return i + 1;
    i += text[i] == '\\' && text[i + 1];
  }
  return 1;
}

const char *lc_line_without_comments(const char *line, struct lc_arena *arena) {
  char *code = LC_NEW(arena, char, strlen(line) + 1), *end = code;
  for (const char *at = line; *at && !lc_text_starts_with(at, "//");) {
    if (lc_text_starts_with(at, "/*")) {
      const char *close = strstr(at + 2, "*/");
      at = close ? close + 2 : "";
    } else if (lc_text_starts_with(at, "*/") && at[2] != '*' && at[2] != '/') {
      end = code;
      at += 2;
    } else {
      bool separates_digits = at > line && isxdigit((unsigned char)at[-1]); // as in 1'000
      size_t length = *at == '"' || (*at == '\'' && !separates_digits) ? literal_length(at) : 1;
      end = mempcpy(end, at, length);
      at += length;
    }
  }
  while (end > code && isblank((unsigned char)end[-1]))
    end--;
  *end = '\0';
  return code;
}

// The ")" of the first ":COLUMN)", or NULL. A path may hold parentheses of its own.
static const char *position_end(const char *text) {
  for (const char *colon = text; (colon = strchr(colon, ':')); colon++) {
    size_t digits = strspn(colon + 1, "0123456789");
    if (digits && colon[1 + digits] == ')')
      return colon + 1 + digits;
  }
  return NULL;
}

const char *lc_name_without_paths(const char *name, struct lc_arena *arena) {
  char *result = lc_arena_strdup(arena, name);
  for (char *open = result; (open = strchr(open, '(')); open++) {
    if (!lc_words_contain("lambda unnamed anonymous", open + 1, strcspn(open + 1, " ")))
      continue;
    char *position = strstr(open, " at ");
    const char *end = position && position < strchrnul(open, ')') ? position_end(position) : NULL;
    if (end)
      memmove(position, end, strlen(end) + 1);
  }
  return result;
}
