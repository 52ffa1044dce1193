#include "process/shell.h"

#include "base/file.h"
#include "base/position.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>
#include <wordexp.h>

struct lc_error *lc_shell_split(const char *text, struct lc_arena *arena,
                                struct lc_strings *words) {
  wordexp_t split;
  if (wordexp(text, &split, WRDE_NOCMD))
    return lc_error_format("cannot split '%s' into words; close its quotes, and quote any of "
                           "|&;<>(){}`",
                           text);
  for (size_t i = 0; i < split.we_wordc; i++)
    LC_PUSH(arena, words, lc_arena_strdup(arena, split.we_wordv[i]));
  wordfree(&split);
  return NULL;
}

const char *lc_shell_quote(const char *word, struct lc_arena *arena) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  if (*word && !word[strspn(word, plain)])
    return word;
  struct lc_strings parts = lc_strings_split(arena, word, "'");
  return lc_arena_printf(arena, "'%s'", lc_strings_join(arena, &parts, "'\\''"));
}

const char *lc_shell_join(const struct lc_strings *words, struct lc_arena *arena) {
  struct lc_strings quoted = {0};
  LC_EACH (word, *words)
    LC_PUSH(arena, &quoted, lc_shell_quote(*word, arena));
  return lc_strings_join(arena, &quoted, " ");
}

const char *lc_program_find(const char *word, struct lc_arena *arena) {
  const char *search_path = strchr(word, '/') ? "" : getenv("PATH");
  struct lc_strings folders = lc_strings_split(arena, search_path ? search_path : "", ":");
  LC_EACH (folder, folders) {
    const char *path = lc_path_resolve(arena, lc_path_absolute(arena, *folder), word);
    if (lc_file_time(path) && access(path, X_OK) == 0)
      return path;
  }
  return NULL;
}
