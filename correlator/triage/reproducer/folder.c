#include "triage/reproducer/folder.h"

#include "base/file.h"
#include "base/output.h"
#include "base/position.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARK "Written by loopcorr triage --reproducer"

static const char *first_line_of(const char *name) {
  if (lc_path_has_extension(name, "md"))
    return "<!-- " MARK " -->\n";
  if (lc_path_has_extension(name, "i ii"))
    return "/* " MARK " */\n";
  return lc_path_has_extension(name, "mir") ? "# " MARK "\n" : "; " MARK "\n";
}

static bool is_taken(const struct lc_reproducer_folder *folder, const char *path) {
  LC_SCRATCH(scratch);
  struct stat status;
  if (lstat(path, &status) != 0)
    return false;
  LC_EACH (input, folder->inputs)
    if (lc_is_same_file(*input, path))
      return true;
  struct lc_text text = {0};
  lc_error_destroy(lc_file_read(path, &scratch, &text));
  return !text.bytes || !lc_text_starts_with(text.bytes, first_line_of(path));
}

static const char *path_in(const struct lc_reproducer_folder *folder, const char *name,
                           struct lc_arena *arena) {
  return lc_arena_printf(arena, "%s/%s", folder->path, name);
}

static struct lc_error *make_folder(const char *path) {
  if (!lc_is_folder(path) && mkdir(path, 0777) != 0)
    return lc_error_format("cannot make the folder %s: %s; give --reproducer another", path,
                           strerror(errno));
  return NULL;
}

struct lc_error *lc_reproducer_folder_check(const struct lc_reproducer_folder *folder) {
  LC_SCRATCH(scratch);
  bool is_new = !lc_is_folder(folder->path);
  LC_TRY(make_folder(folder->path));
  const char *report = path_in(folder, LC_REPORT_NAME, &scratch);
  if (is_taken(folder, report))
    return lc_error_format("will not overwrite %s, which loopcorr did not write; give --reproducer "
                           "another folder",
                           report);
  if (access(folder->path, W_OK | X_OK) != 0)
    return lc_error_format("cannot write in %s: %s", folder->path, strerror(errno));
  if (is_new)
    rmdir(folder->path);
  return NULL;
}

struct lc_error *lc_reproducer_folder_write(const struct lc_reproducer_folder *folder,
                                            const char **name, const char *text,
                                            struct lc_arena *arena) {
  LC_TRY(make_folder(folder->path));
  const char *stem = lc_path_stem(arena, *name), *extension = *name + strlen(stem);
  for (unsigned number = 2; is_taken(folder, path_in(folder, *name, arena)); number++)
    *name = lc_arena_printf(arena, "%s-%u%s", stem, number, extension);
  const char *path = path_in(folder, *name, arena);
  if (lc_path_is_source(path)) // lc_output would take the earlier one for the user's
    unlink(path);
  LC_CLEANUP(lc_output_deinit) struct lc_output output;
  LC_TRY(lc_output_init(&output, path, &folder->inputs));
  fputs(first_line_of(path), output.file);
  fputs(text, output.file);
  return lc_output_commit(&output);
}
