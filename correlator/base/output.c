// A file is replaced atomically: it is written under a temporary name in its folder, and then
// renamed, so that a full disk leaves the old file whole. The result is still the one that the
// shell's ">" gives: symbolic links are followed, and the file keeps its owner and mode. Where a
// new file cannot stand in for the old one, as when that has a second hard link, the old one is
// overwritten in place, and restored on failure.
#include "base/output.h"

#include "base/file.h"
#include "base/position.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

enum { NO_DESCRIPTOR = -1 };

// `reason` is an errno, or 0 for no error.
static struct lc_error *error_of(const struct lc_output *output, int reason) {
  if (!reason)
    return NULL;
  return lc_error_format("cannot write %s: %s", output->path, strerror(reason));
}

// Opening /dev/stdout afresh would empty a file that the shell opened with ">>".
static int descriptor_named(const char *path) {
  if (lc_text_equal(path, "-"))
    return STDOUT_FILENO;
  LC_SCRATCH(scratch);
  const char *own = lc_path_real(&scratch, "/proc/self/fd");
  struct lc_strings chain = lc_link_chain(&scratch, path);
  LC_EACH (step, chain) {
    char *end;
    long number = strtol(lc_path_name(*step), &end, 10);
    if (!*end && lc_text_equal(lc_path_folder(&scratch, *step), own))
      return (int)number;
  }
  return NO_DESCRIPTOR;
}

bool lc_output_is_stdout(const char *path) {
  return descriptor_named(path) == STDOUT_FILENO;
}

bool lc_output_is_stream(const char *path) {
  return descriptor_named(path) != NO_DESCRIPTOR ||
         (access(path, F_OK) == 0 && !lc_file_time(path) && !lc_is_folder(path));
}

static const char *kind_by_content(const char *path) {
  static const char *const kinds[][2] = {{"\177ELF", "an ELF file"},
                                         {"!<arch>\n", "an archive"},
                                         {"!<thin>\n", "an archive"},
                                         {"BC\xc0\xde", "LLVM bitcode"},
                                         {"#!", "a script"}};
  char start[16] = {0};
  FILE *file = fopen(path, "rbe");
  if (!file)
    return NULL;
  size_t size = fread(start, 1, sizeof start - 1, file);
  fclose(file);
  for (size_t i = 0; size && i < LC_COUNT_OF(kinds); i++)
    if (lc_text_starts_with(start, kinds[i][0]))
      return kinds[i][1];
  return NULL;
}

static const char *kind_by_name(const char *path) {
  if (lc_path_is_source(path))
    return "a source file";
  if (lc_text_matches(lc_path_name(path),
                      "Makefile makefile GNUmakefile CMakeLists.txt meson.build "
                      "build.ninja compile_commands.json *.mk *.cmake *.am *.ac *.sh *.py"))
    return "part of a build";
  return NULL;
}

// Nothing leads from a file to its hard links, so only those in its own folder are seen.
static const char *kind_by_other_names(const char *path, struct lc_arena *arena) {
  const char *folder = lc_path_folder(arena, path), *kind = NULL;
  DIR *entries = opendir(folder);
  if (!entries)
    return NULL;
  for (const struct dirent *entry; !kind && (entry = readdir(entries));)
    if (lc_is_same_file(path, lc_path_resolve(arena, folder, entry->d_name)))
      kind = kind_by_name(entry->d_name);
  closedir(entries);
  return kind;
}

// What the file is, if it must not be replaced; else NULL.
static const char *protected_kind(const char *path, const struct lc_strings *inputs,
                                  struct lc_arena *arena) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return NULL;
  LC_EACH (input, *inputs)
    if (lc_is_same_file(path, *input))
      return lc_arena_printf(arena, "the input %s", *input);
  const char *kind = kind_by_content(path);
  struct lc_strings chain = lc_link_chain(arena, path);
  LC_EACH (step, chain)
    if (!kind && status.st_size)
      kind = kind_by_name(*step);
  if (!kind && status.st_nlink > 1)
    kind = kind_by_other_names(LC_LAST(chain), arena);
  return kind;
}

static struct lc_error *check_not_protected(struct lc_output *output) {
  const char *path = lc_text_equal(output->path, "-") ? "/proc/self/fd/1" : output->path;
  const char *kind = protected_kind(path, &output->inputs, &output->arena);
  if (kind)
    return lc_error_format("will not overwrite %s, which is %s; name another file to write",
                           output->path, kind);
  return NULL;
}

static const char *target_of(struct lc_output *output) {
  struct lc_strings chain = lc_link_chain(&output->arena, output->path);
  return LC_LAST(chain);
}

// Creates an empty file beside `target`. Ranks on several hosts may share a folder and a pid.
static int open_temporary(const char *target, struct lc_arena *arena, const char **temporary) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  *temporary = lc_arena_printf(arena, "%.*s.loopcorr-%d-%ld.draft",
                               (int)(lc_path_name(target) - target), target, getpid(), now.tv_nsec);
  return open(*temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

// This and the functions that follow return an errno, or 0.
static int check_writable(struct lc_output *output) {
  if (lc_is_folder(output->path) || lc_text_ends_with(output->path, "/"))
    return EISDIR;
  if (access(output->path, W_OK) == 0)
    return 0;
  if (errno != ENOENT || !*output->path)
    return errno;
  const char *temporary;
  int file = open_temporary(target_of(output), &output->arena, &temporary);
  if (file < 0)
    return errno;
  close(file);
  unlink(temporary);
  return 0;
}

static int open_stream(struct lc_output *output) {
  int named = descriptor_named(output->path);
  int file = named == NO_DESCRIPTOR ? open(output->path, O_WRONLY | O_NOCTTY | O_CLOEXEC)
                                    : fcntl(named, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (file < 0)
    return errno;
  output->stream = fdopen(file, "w");
  if (output->stream)
    return 0;
  close(file);
  return EBADF;
}

// Makes these bytes all that the file holds.
static int write_whole(int file, const char *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = pwrite(file, bytes + done, size - done, (off_t)done);
    if (count < 0)
      return errno;
    done += count;
  }
  return ftruncate(file, (off_t)size) == 0 ? 0 : errno;
}

// `old` is NULL if there is no file yet.
static int replace(struct lc_output *output, const char *target, const struct stat *old) {
  const char *temporary;
  int file = open_temporary(target, &output->arena, &temporary);
  if (file < 0)
    return errno;
  int reason = 0;
  if (old && (fchown(file, old->st_uid, old->st_gid) != 0 ||
              fchmod(file, old->st_mode & ACCESSPERMS) != 0))
    reason = EPERM;
  if (!reason)
    reason = write_whole(file, output->bytes, output->size);
  if (close(file) != 0 && !reason)
    reason = errno;
  if (!reason && rename(temporary, target) != 0)
    reason = errno;
  if (reason)
    unlink(temporary);
  return reason;
}

static int overwrite(struct lc_output *output, const char *target) {
  struct lc_text old = {0};
  lc_error_destroy(lc_file_read(target, &output->arena, &old));
  int file = open(target, O_WRONLY | O_CLOEXEC);
  if (file < 0)
    return errno;
  int reason = write_whole(file, output->bytes, output->size);
  if (!reason && fsync(file) != 0) // NFS tells of a full disk only now
    reason = errno;
  if (reason && old.bytes && ftruncate(file, (off_t)old.size) == 0)
    write_whole(file, old.bytes, old.size);
  close(file);
  return reason;
}

static int write_file(struct lc_output *output) {
  const char *target = target_of(output);
  struct stat old;
  if (stat(target, &old) != 0)
    return replace(output, target, NULL);
  if (old.st_nlink > 1 || getxattr(target, "system.posix_acl_access", NULL, 0) > 0)
    return overwrite(output, target);
  int reason = replace(output, target, &old);
  // The folder is not writable, or the file is another user's, or it is a mount point.
  if (reason == EACCES || reason == EROFS || reason == EPERM || reason == EBUSY)
    return overwrite(output, target);
  return reason;
}

// Blocks signals, so that none leaves a temporary file or half an output behind. SIGXFSZ is
// ignored, so that a limit on file size becomes an error.
static int without_signals(int (*step)(struct lc_output *), struct lc_output *output) {
  sigset_t held, old_mask;
  struct sigaction old_action;
  sigfillset(&held);
  sigdelset(&held, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &held, &old_mask);
  sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, &old_action);
  int reason = step(output);
  sigaction(SIGXFSZ, &old_action, NULL);
  pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
  return reason;
}

static int write_stream(struct lc_output *output) {
  fwrite(output->bytes, 1, output->size, output->stream);
  return fflush(output->stream) != 0 || ferror(output->stream) ? errno : 0;
}

struct lc_error *lc_output_init(struct lc_output *output, const char *path,
                                const struct lc_strings *inputs) {
  *output = (struct lc_output){0};
  output->path = lc_arena_strdup(&output->arena, path);
  output->file = lc_check_allocation(open_memstream(&output->bytes, &output->size));
  if (inputs)
    LC_EACH (input, *inputs)
      lc_output_add_input(output, *input);
  LC_TRY(check_not_protected(output));
  if (lc_output_is_stream(path))
    return error_of(output, open_stream(output));
  return error_of(output, without_signals(check_writable, output));
}

void lc_output_add_input(struct lc_output *output, const char *path) {
  if (path)
    LC_PUSH(&output->arena, &output->inputs, lc_arena_strdup(&output->arena, path));
}

struct lc_error *lc_output_commit(struct lc_output *output) {
  if (fflush(output->file) != 0 || ferror(output->file))
    return error_of(output, ENOMEM);
  LC_TRY(check_not_protected(output));
  if (output->stream)
    return error_of(output, write_stream(output));
  return error_of(output, without_signals(write_file, output));
}

void lc_output_deinit(struct lc_output *output) {
  if (output->file)
    fclose(output->file);
  if (output->stream)
    fclose(output->stream);
  free(output->bytes);
  lc_arena_deinit(&output->arena);
  *output = (struct lc_output){0};
}
