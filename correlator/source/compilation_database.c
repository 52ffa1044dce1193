// Reads the JSON compilation database. libclang's own reader is not used, because it makes up
// commands for files that are not in the database, and prints its errors.
#include "source/compilation_database.h"

#include "base/file.h"
#include "base/position.h"
#include "base/text.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

static const char file_name[] = "compile_commands.json";

static struct lc_strings split(const char *line, bool always_escapes, struct lc_arena *arena) {
  struct lc_strings words = {0};
  char *next = LC_NEW(arena, char, strlen(line) + 1);
  while (*(line += strspn(line, " \t\r\n\v\f"))) {
    LC_PUSH(arena, &words, next);
    for (char quote = 0; *line && (quote || !isspace((unsigned char)*line)); line++) {
      bool escapes = *line == '\\' && (always_escapes || quote != '\'');
      if (escapes && line[1] == '\n')
        line++;
      else if (escapes && line[1])
        *next++ = *++line;
      else if (*line == quote)
        quote = '\0';
      else if (!quote && (*line == '"' || *line == '\''))
        quote = *line;
      else
        *next++ = *line;
    }
    next++;
  }
  return words;
}

struct lc_strings lc_command_line_split(const char *line, struct lc_arena *arena) {
  return split(line, false, arena);
}

struct lc_strings lc_response_file_split(const char *text, struct lc_arena *arena) {
  return split(text, true, arena);
}

static const char *text_at(const json_t *entry, const char *key) {
  return json_string_value(json_object_get(entry, key));
}

static bool read_entry(const json_t *entry, const char *base, struct lc_arena *arena,
                       struct lc_compile_command *command) {
  const char *folder = text_at(entry, "directory"), *file = text_at(entry, "file");
  const char *line = text_at(entry, "command"), *output = text_at(entry, "output");
  const json_t *arguments = json_object_get(entry, "arguments");
  if (!folder || !file || !(line || json_is_array(arguments)))
    return false;
  command->folder = lc_path_resolve(arena, base, folder);
  command->path = lc_path_resolve(arena, command->folder, file);
  if (!json_is_array(arguments))
    command->arguments = lc_command_line_split(line, arena);
  for (size_t i = 0; i < json_array_size(arguments); i++) {
    const char *argument = json_string_value(json_array_get(arguments, i));
    if (!argument)
      return false;
    LC_PUSH(arena, &command->arguments, lc_arena_strdup(arena, argument));
  }
  for (size_t i = 1; i < command->arguments.count; i++)
    if (lc_text_equal(command->arguments.items[i - 1], "-o"))
      output = command->arguments.items[i];
  command->output = output ? lc_path_resolve(arena, command->folder, output) : NULL;
  return true;
}

static int compare_commands(const void *a, const void *b) {
  return strcmp(((const struct lc_compile_command *)a)->path,
                ((const struct lc_compile_command *)b)->path);
}

static struct lc_error *read_entries(const json_t *list, const char *path, struct lc_arena *arena,
                                     struct lc_compile_commands *out) {
  if (!json_is_array(list))
    return lc_error_format("%s is not a list of compile commands; generate it again", path);
  const char *base = lc_path_folder(arena, path);
  struct lc_compile_commands commands = {0};
  for (size_t i = 0; i < json_array_size(list); i++) {
    LC_PUSH(arena, &commands, {0});
    if (!read_entry(json_array_get(list, i), base, arena, &LC_LAST(commands)))
      return lc_error_format("entry %zu of %s needs \"directory\", \"file\", and \"command\" or "
                             "\"arguments\"",
                             i + 1, path);
  }
  LC_SORT(commands, compare_commands);
  *out = commands;
  return NULL;
}

struct lc_error *lc_compile_commands_read(const char *path, struct lc_arena *arena,
                                          struct lc_compile_commands *out) {
  LC_SCRATCH(scratch);
  path = lc_path_absolute(&scratch, path);
  if (!lc_file_time(path) && !lc_text_ends_with(path, file_name))
    path = lc_path_resolve(&scratch, path, file_name);
  if (!lc_file_time(path))
    return lc_error_format(
        "there is no %s; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", path);
  struct lc_text text;
  LC_TRY(lc_file_read(path, &scratch, &text));
  const char *start = lc_text_after_bom(text.bytes);
  json_error_t fault;
  json_t *list = json_loadb(start, text.bytes + text.size - start, 0, &fault);
  if (!list)
    return lc_error_format("%s:%d: %s; generate it again, as JSON in UTF-8", path, fault.line,
                           fault.text);
  struct lc_error *error = read_entries(list, path, arena, out);
  json_decref(list);
  return error;
}

const char *lc_compile_commands_find(const char *folder, struct lc_arena *arena) {
  for (folder = lc_path_absolute(arena, folder);; folder = lc_path_folder(arena, folder)) {
    const char *path = lc_path_resolve(arena, folder, file_name);
    if (lc_file_time(path))
      return path;
    if (*folder != '/' || !folder[1])
      return NULL;
  }
}

struct lc_compile_commands lc_compile_commands_for(const struct lc_compile_commands *commands,
                                                   const char *path) {
  struct lc_compile_command key = {.path = path};
  size_t first = LC_LOWER_BOUND(*commands, &key, compare_commands), end = first;
  while (end < commands->count && compare_commands(&commands->items[end], &key) == 0)
    end++;
  if (first == end)
    return (struct lc_compile_commands){0};
  return (struct lc_compile_commands){.items = commands->items + first, .count = end - first};
}
