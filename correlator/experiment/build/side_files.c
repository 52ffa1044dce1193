// Most side files follow -o by themselves. The rest are named by a flag, whose path is replaced, or
// go into the current folder unless a later flag says otherwise.
#include "experiment/build/side_files.h"

#include "base/file.h"
#include "base/text.h"
#include "source/response_files.h"

#include <string.h>

// What stands before the path of a side file, in a word or in the one before it.
static const char naming_flags[] =
    "-MF -MJ -Map --Map -dumpdir -aux-info --dependency-file -fopt-info*= -fdump-*= -ftime-trace= "
    "-fprofile-note= -fproc-stat-report= -foptimization-record-file= --serialize-diagnostics "
    "-serialize-diagnostics";

static const char *path_in(const char *folder, const char *path, struct lc_arena *arena) {
  if (lc_words_contain("- stdout stderr", path, strlen(path)))
    return path;
  // The prefix keeps it apart from the program and the logs.
  return lc_arena_printf(arena, "%s/side-%s", folder, lc_path_name(path));
}

// One option of the compiler's or the linker's. `*expects_path` carries over to the next.
static const char *redirect_option(const char *option, const char *folder, bool *expects_path,
                                   struct lc_arena *arena) {
  if (*expects_path) {
    *expects_path = false;
    return path_in(folder, option, arena);
  }
  for (size_t length = 2; *option == '-' && length <= strlen(option); length++) {
    if (!lc_text_matches(lc_arena_strndup(arena, option, length), naming_flags))
      continue;
    length += option[length] == '=';
    *expects_path = !option[length];
    if (*expects_path)
      return option;
    return lc_arena_printf(arena, "%.*s%s", (int)length, option,
                           path_in(folder, option + length, arena));
  }
  return option;
}

// -Wl,-Map,FILE and -Wp,-MD,FILE hold several options.
static const char *redirect_word(const char *word, const char *folder, bool *expects_path,
                                 struct lc_arena *arena) {
  if (lc_text_equal(word, "-Xlinker"))
    return word;
  if (!lc_text_starts_with(word, "-Wl,") && !lc_text_starts_with(word, "-Wp,"))
    return redirect_option(word, folder, expects_path, arena);
  struct lc_strings options = lc_strings_split(arena, word, ",");
  for (size_t i = 1; i < options.count; i++) {
    const char *option = options.items[i];
    options.items[i] = redirect_option(option, folder, expects_path, arena);
    *expects_path |= lc_text_equal(option, "-MD") || lc_text_equal(option, "-MMD");
  }
  return lc_strings_join(arena, &options, ",");
}

static bool has_fortran(const struct lc_strings *sources) {
  LC_EACH (source, *sources)
    if (lc_path_has_extension(*source, LC_FORTRAN_EXTENSIONS))
      return true;
  return false;
}

struct lc_strings lc_side_files_redirect(const struct lc_variant *variant, const char *folder,
                                         struct lc_strings flags) {
  struct lc_arena *arena = variant->workspace->arena;
  bool is_clang = variant->toolchain->recording.is_clang, expects_path = false;
  struct lc_strings given = lc_response_files_inline(flags, arena), words = {0};
  LC_EACH (flag, given) {
    const char *word = redirect_word(*flag, folder, &expects_path, arena);
    if (strstr(word, "-save-temps") && *word == '-')
      word = "-save-temps=obj";
    else if (lc_text_starts_with(word, "-J")) // modules are still sought there
      word = lc_arena_printf(arena, "-I%s", word + 2);
    // Before version 17, clang gives no way to place these files. Their absence changes no code.
    if (is_clang && lc_text_equal(word, "--coverage"))
      word = "-fprofile-arcs";
    if (!is_clang ||
        (!lc_text_starts_with(word, "-gsplit-dwarf") && !lc_text_equal(word, "-ftest-coverage")))
      LC_PUSH(arena, &words, word);
    if (is_clang && lc_text_equal(word, "-fprofile-arcs"))
      LC_PUSH(arena, &words, lc_arena_printf(arena, "-fprofile-dir=%s", folder));
  }
  if (is_clang && !variant->toolchain->recording.has_plugin)
    LC_PUSH(arena, &words,
            lc_arena_printf(arena, "-foptimization-record-file=%s/program.opt.yaml", folder));
  if (has_fortran(&variant->workspace->options->sources) ||
      strstr(lc_path_name(variant->toolchain->compiler), "fortran"))
    LC_PUSH(arena, &words, lc_arena_printf(arena, "-J%s", folder));
  return words;
}
