// clang expands @FILE in its main function, so libclang never does. A configuration file is
// expanded here too, because its flags must be checked before libclang acts on them.
//
// A response file's name is relative to the compiler's folder, however deeply it is nested. Within
// a configuration file, a name is relative to that file. The arguments of configuration files come
// first: if x.cfg holds -O1, then `-O2 --config ./x.cfg` becomes `-O1 -O2`.
#include "source/response_files.h"

#include "base/position.h"
#include "base/text.h"
#include "source/compilation_database.h"

#include <string.h>

enum { MAX_FILES = 64 }; // also ends a file that names itself

struct expander {
  const char *folder;
  const struct lc_sources *sources;
  struct lc_arena *arena;
  const char *lost_file;
  unsigned file_count;
  bool keeps_lost; // an @FILE that is lost stays as a word
};

// NULL if the file is lost.
static const char *read_text(struct expander *expander, const char *path) {
  const struct lc_sources *sources = expander->sources;
  const char *located = sources ? lc_sources_locate(sources, path, expander->arena) : path;
  struct lc_text text = {0};
  if (++expander->file_count <= MAX_FILES)
    lc_error_destroy(lc_file_read(located, expander->arena, &text));
  bool is_newer =
      sources && lc_text_equal(located, path) && lc_file_time(path) > sources->module_time;
  if (!text.bytes || memchr(text.bytes, 0, text.size) || is_newer) {
    if (!expander->lost_file)
      expander->lost_file = path;
    return NULL;
  }
  return lc_text_after_bom(text.bytes);
}

// A configuration file has comments, and <CFGDIR> for its own folder.
static struct lc_strings config_words(const char *text, const char *folder,
                                      struct lc_arena *arena) {
  static const char own_folder[] = "<CFGDIR>";
  struct lc_strings lines = {0};
  for (char *rest = lc_arena_strdup(arena, text), *line; (line = strsep(&rest, "\n"));)
    if (line[strspn(line, " \t")] != '#')
      LC_PUSH(arena, &lines, line);
  struct lc_strings words = lc_response_file_split(lc_strings_join(arena, &lines, "\n"), arena);
  LC_EACH (word, words) {
    const char *mark = strstr(*word, own_folder);
    if (mark)
      *word = lc_arena_printf(arena, "%.*s%s%s", (int)(mark - *word), *word, folder,
                              mark + strlen(own_folder));
  }
  return words;
}

static void add_config(struct expander *expander, const char *path, struct lc_strings *out) {
  struct lc_arena *arena = expander->arena;
  const char *folder = lc_path_folder(arena, path);
  const char *text = read_text(expander, path);
  struct lc_strings words = config_words(text ? text : "", folder, arena);
  LC_EACH (word, words)
    if (**word == '@')
      add_config(expander, lc_path_resolve(arena, folder, *word + 1), out);
    else if (lc_text_starts_with(*word, "--config="))
      add_config(expander, lc_path_resolve(arena, folder, strchr(*word, '=') + 1), out);
    else
      LC_PUSH(arena, out, *word);
}

static void add_words(struct expander *expander, struct lc_strings words, struct lc_strings *out) {
  struct lc_arena *arena = expander->arena;
  LC_EACH (word, words) {
    const char *text = NULL;
    if (**word == '@')
      text = read_text(expander, lc_path_resolve(arena, expander->folder, *word + 1));
    if (text)
      add_words(expander, lc_response_file_split(text, arena), out);
    else if (**word != '@' || expander->keeps_lost)
      LC_PUSH(arena, out, *word);
  }
}

struct lc_strings lc_response_files_inline(struct lc_strings words, struct lc_arena *arena) {
  struct lc_strings all = {0};
  add_words(&(struct expander){.arena = arena, .keeps_lost = true}, words, &all);
  return all;
}

// A bare name is looked for in folders that are built into the compiler, unless flags replace them.
static void add_named_config(struct expander *expander, const struct lc_producer *command,
                             const char *name, struct lc_strings *out) {
  static const char *const folder_flags[] = {"--config-user-dir=", "--config-system-dir="};
  struct lc_arena *arena = expander->arena;
  if (strchr(name, '/')) {
    add_config(expander, lc_path_resolve(arena, expander->folder, name), out);
    return;
  }
  for (size_t i = 0; i < LC_COUNT_OF(folder_flags); i++) {
    const char *folder = lc_producer_flag_value(command, folder_flags[i]);
    if (!folder)
      continue;
    const char *path =
        lc_path_resolve(arena, lc_path_resolve(arena, expander->folder, folder), name);
    if (lc_file_time(path)) {
      add_config(expander, path, out);
      return;
    }
  }
  if (!expander->lost_file)
    expander->lost_file = name;
}

struct lc_arguments lc_response_files_expand(struct lc_strings words, const char *folder,
                                             const struct lc_sources *sources,
                                             struct lc_arena *arena) {
  struct expander expander = {.folder = folder, .sources = sources, .arena = arena};
  struct lc_producer command = {0};
  add_words(&expander, words, &command.flags);
  struct lc_strings all = {0}, others = {0};
  for (size_t i = 0; i < command.flags.count; i++) {
    const char *word = command.flags.items[i];
    if (lc_text_starts_with(word, "--config="))
      add_named_config(&expander, &command, strchr(word, '=') + 1, &all);
    else if (lc_text_equal(word, "--config") && i + 1 < command.flags.count)
      add_named_config(&expander, &command, command.flags.items[++i], &all);
    else
      LC_PUSH(arena, &others, word);
  }
  lc_strings_append(arena, &all, others);
  return (struct lc_arguments){all, expander.lost_file};
}
