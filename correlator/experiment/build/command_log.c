// A script with the compiler's name logs its folder and arguments, and then becomes the compiler.
// It is put first in PATH, so $CC reads as the user gave it, and a wrapper such as mpicc that calls
// $CC is logged with the flags that it adds. Only a compiler that is given by a path is replaced in
// $CC.
//
// Each process appends to a file of its own, as make runs many at once. An entry is a list of
// strings that end with a zero byte: the count of arguments, the folder, the compiler, and the
// arguments.
#include "experiment/build/command_log.h"

#include "base/file.h"
#include "base/text.h"
#include "experiment/workspace.h"
#include "source/response_files.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_script(const char *path, const char *program, const char *log,
                         struct lc_arena *arena) {
  FILE *file = fopen(path, "wxe");
  if (!file)
    return false;
  const char *own = lc_path_folder(arena, path), *quoted = lc_shell_quote(program, arena);
  fprintf(file,
          "#!/bin/sh\n"
          "printf '%%s\\0' $# \"$PWD\" %s \"$@\" >>%s/$$\n"
          "case $PATH in *%s:*) PATH=${PATH%%%%%s:*}${PATH#*%s:} ;; esac\n"
          "exec %s \"$@\"\n",
          quoted, log, own, own, own, quoted);
  return fclose(file) == 0 && chmod(path, S_IRWXU) == 0 && access(path, X_OK) == 0;
}

// CMake looks for llvm-ar and the like beside the compiler.
static void link_neighbours(const char *program, const char *folder, struct lc_arena *arena) {
  const char *from = lc_path_folder(arena, program);
  struct lc_strings names = {0};
  lc_folder_list(from, arena, &names);
  LC_EACH (name, names)
    if (symlink(lc_path_resolve(arena, from, *name), lc_path_resolve(arena, folder, *name)) != 0)
      continue; // the script has that name
}

const char *lc_command_log_start(const char *folder, const char *compiler, const char **search_path,
                                 struct lc_arena *arena) {
  struct lc_strings words = {0};
  lc_error_destroy(lc_shell_split(compiler, arena, &words));
  const char *program = words.count ? lc_program_find(words.items[0], arena) : NULL;
  const char *log = lc_path_resolve(arena, folder, "commands");
  if (!program || strchr(log, ':') || !lc_text_equal(lc_shell_quote(log, arena), log))
    return compiler;
  const char *scripts = lc_path_resolve(arena, folder, "bin");
  const char *script = lc_path_resolve(arena, scripts, lc_path_name(program));
  mkdir(log, 0777);
  mkdir(scripts, 0777);
  if (!strchr(words.items[0], '/')) {
    if (write_script(script, program, log, arena) && !lc_text_starts_with(*search_path, scripts))
      *search_path = lc_arena_printf(arena, "%s:%s", scripts, *search_path);
    return compiler;
  }
  unlink(script); // a link that was made for the other language's compiler, or its script
  if (!write_script(script, program, log, arena))
    return compiler;
  link_neighbours(program, scripts, arena);
  words.items[0] = script;
  return lc_shell_join(&words, arena);
}

static bool is_source(const struct lc_build_command *command, const char *word,
                      struct lc_arena *arena) {
  const char *before = command->arguments.count ? LC_LAST(command->arguments) : NULL;
  return *word != '-' && lc_path_is_source(word) &&
         !lc_text_matches(before, "-include -imacros -MT -MQ -Xclang") &&
         lc_file_time(lc_path_resolve(arena, command->folder, word));
}

// False if it makes neither an object nor a program, or its arguments are lost.
static bool parse_arguments(struct lc_build_command *command, struct lc_strings given,
                            struct lc_arena *arena) {
  struct lc_arguments all = lc_response_files_expand(given, command->folder, NULL, arena);
  const char *output = NULL;
  for (size_t i = 0; i < all.words.count; i++) {
    const char *word = all.words.items[i];
    if (lc_text_matches(word, "-E -S -M -MM -fsyntax-only -###"))
      return false;
    if (lc_text_equal(word, "-c")) {
      command->links = false;
    } else if (lc_text_equal(word, "-o") && i + 1 < all.words.count) {
      output = all.words.items[++i];
    } else if (lc_text_matches(word, "-o?*") && !lc_text_starts_with(word, "-opt")) {
      output = word + strlen("-o");
    } else {
      if (is_source(command, word, arena))
        LC_PUSH(arena, &command->sources, word);
      LC_PUSH(arena, &command->arguments, word);
      if (lc_text_matches(word, "-mllvm -Xclang -Xlinker") && i + 1 < all.words.count)
        LC_PUSH(arena, &command->arguments, all.words.items[++i]);
    }
  }
  if (output || command->links)
    command->output = lc_path_resolve(arena, command->folder, output ? output : "a.out");
  return !all.lost_file;
}

static void read_entries(const char *path, size_t compiler_words, struct lc_arena *arena,
                         struct lc_build_commands *commands) {
  struct lc_text text = {0};
  lc_error_destroy(lc_file_read(path, arena, &text));
  struct lc_strings strings = {0};
  for (size_t at = 0; at < text.size; at += strlen(text.bytes + at) + 1)
    LC_PUSH(arena, &strings, text.bytes + at);
  for (size_t at = 0; at + 2 < strings.count;) {
    size_t count = strtoul(strings.items[at], NULL, 10) + 1;
    const char **words = strings.items + at + 2;
    if (!count || count > strings.count - at - 2)
      return;
    struct lc_build_command command = {
        strings.items[at + 1], {words, compiler_words, compiler_words}, .links = true};
    struct lc_strings arguments = {words + LC_MIN(compiler_words, count),
                                   .count = count - LC_MIN(compiler_words, count)};
    if (arguments.count && parse_arguments(&command, arguments, arena))
      LC_PUSH(arena, commands, command);
    at += count + 2;
  }
}

struct lc_build_commands lc_command_log_read(const char *folder, size_t compiler_words,
                                             struct lc_arena *arena) {
  struct lc_build_commands commands = {0};
  const char *log = lc_path_resolve(arena, folder, "commands");
  struct lc_strings names = {0};
  lc_folder_list(log, arena, &names);
  LC_EACH (name, names)
    read_entries(lc_path_resolve(arena, log, *name), compiler_words, arena, &commands);
  return commands;
}

const char *lc_build_command_object(const struct lc_build_command *command, const char *source,
                                    struct lc_arena *arena) {
  if (command->output)
    return command->output;
  return lc_arena_printf(arena, "%s/%s.o", command->folder, lc_path_stem(arena, source));
}
