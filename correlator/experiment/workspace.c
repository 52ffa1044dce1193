#include "experiment/workspace.h"

#include "base/file.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { TAIL_BYTES = 4096, TAIL_LINES = 30, OPEN_FOLDERS = 16 };

static struct lc_error *find_toolchain(struct lc_workspace *workspace,
                                       struct lc_toolchain *toolchain) {
  struct lc_arena *arena = workspace->arena;
  struct lc_strings words = {0};
  LC_TRY(lc_shell_split(toolchain->command, arena, &words));
  LC_EACH (word, words) {
    // A project is built in another folder, so a path must be absolute.
    bool is_path = **word == '.' || (strchr(*word, '/') && lc_file_time(*word));
    if (toolchain->flags.count || **word == '-' || **word == '@')
      LC_PUSH(arena, &toolchain->flags, *word);
    else
      LC_PUSH(arena, &toolchain->compiler_words, is_path ? lc_path_absolute(arena, *word) : *word);
  }
  toolchain->compiler = lc_shell_join(&toolchain->compiler_words, arena);
  if (!lc_decision_source_of(toolchain->compiler, arena, &toolchain->recording)) {
    workspace->failure.is_of_program = true;
    return lc_error_format("'%s' does not run as a clang or a GCC; give --%s a compiler and its "
                           "flags, such as 'clang -O2'",
                           toolchain->compiler, toolchain->name);
  }
  toolchain->version = lc_compiler_version(toolchain->compiler, arena);
  return NULL;
}

bool lc_folder_list(const char *path, struct lc_arena *arena, struct lc_strings *names) {
  DIR *folder = opendir(path);
  if (!folder)
    return false;
  for (const struct dirent *entry; (entry = readdir(folder));)
    if (!lc_text_equal(entry->d_name, ".") && !lc_text_equal(entry->d_name, ".."))
      LC_PUSH(arena, names, lc_arena_strdup(arena, entry->d_name));
  closedir(folder);
  lc_strings_sort(names);
  return true;
}

struct lc_error *lc_file_write(const char *path, const char *text) {
  FILE *file = fopen(path, "we");
  bool is_written = file && fputs(text, file) >= 0;
  if (!file || fclose(file) != 0 || !is_written)
    return lc_error_format("cannot write %s: %s", path, strerror(errno));
  return NULL;
}

static bool is_empty_folder(const char *path) {
  LC_SCRATCH(scratch);
  struct lc_strings names = {0};
  return lc_folder_list(path, &scratch, &names) && !names.count;
}

static struct lc_error *make_folder(struct lc_workspace *workspace) {
  const char *keep = workspace->options->keep, *temporary = getenv("TMPDIR");
  if (!temporary || !*temporary)
    temporary = "/tmp";
  char *path = keep ? lc_arena_strdup(workspace->arena, keep)
                    : lc_arena_printf(workspace->arena, "%s/loopcorr-XXXXXX", temporary);
  if (!keep && !mkdtemp(path))
    return lc_error_format("cannot make %s: %s; set TMPDIR to a folder with room", path,
                           strerror(errno));
  if (keep && mkdir(keep, 0777) != 0 && !is_empty_folder(keep))
    return lc_error_format("cannot work in %s: %s; give --keep a new or empty folder", keep,
                           errno == EEXIST ? "it is not empty" : strerror(errno));
  const char *real = lc_path_real(workspace->arena, path);
  workspace->folder = real ? real : path;
  return NULL;
}

struct lc_error *lc_workspace_init(struct lc_workspace *workspace,
                                   const struct lc_workspace_options *options,
                                   struct lc_toolchain *toolchains, size_t count,
                                   struct lc_arena *arena, struct lc_notes *notes) {
  *workspace =
      (struct lc_workspace){options, arena, notes, .toolchains = {toolchains, count, count},
                            .is_sampling = !options->no_profile};
  lc_interruptions_defer();
  LC_EACH (source, options->sources)
    if (!lc_file_time(*source))
      return lc_error_format("there is no file %s; the program's arguments go after --", *source);
  if (options->analysis.cpu) { // before minutes are spent
    struct lc_cpu *cpu;
    LC_TRY(lc_cpu_open_any(options->analysis.cpu, &cpu));
    lc_cpu_close(cpu);
  }
  LC_EACH (toolchain, workspace->toolchains)
    LC_TRY(find_toolchain(workspace, toolchain));
  return make_folder(workspace);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

void lc_folder_remove(const char *path) {
  nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void lc_workspace_deinit(struct lc_workspace *workspace) {
  if (workspace->folder && !workspace->options->keep)
    lc_folder_remove(workspace->folder);
  lc_interruptions_resume();
}

void lc_workspace_progress(const struct lc_workspace *workspace, const char *format, ...) {
  LC_SCRATCH(scratch);
  va_list values;
  va_start(values, format);
  if (workspace->options->show_progress)
    workspace->options->show_progress(lc_arena_vprintf(&scratch, format, values));
  va_end(values);
}

static void read_tail(const char *path, struct lc_arena *arena, struct lc_strings *lines) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return;
  bool is_cut = fseek(file, -TAIL_BYTES, SEEK_END) == 0;
  char *text = LC_NEW(arena, char, TAIL_BYTES + 1);
  size_t size = fread(text, 1, TAIL_BYTES, file);
  fclose(file);
  if (is_cut && memchr(text, '\n', size - 1))
    strsep(&text, "\n");
  struct lc_strings all = {0};
  while (text && *text)
    LC_PUSH(arena, &all, strsep(&text, "\n"));
  for (size_t i = all.count - LC_MIN(all.count, TAIL_LINES); i < all.count; i++)
    LC_PUSH(arena, lines, all.items[i]);
}

void lc_workspace_record_failure(struct lc_workspace *workspace, const struct lc_job *job) {
  const char *command = lc_job_command(job, workspace->arena);
  workspace->failure = (struct lc_failure){.is_of_program = true, .command = command};
  read_tail(job->output, workspace->arena, &workspace->failure.lines);
  if (!lc_text_equal(job->errors, job->output))
    read_tail(job->errors, workspace->arena, &workspace->failure.lines);
}
