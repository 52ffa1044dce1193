#include "base/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct lc_error *failure(const struct lc_output *output) {
  return lc_error_format("cannot write %s: %s", output->path, strerror(errno));
}

struct lc_error *lc_output_init(struct lc_output *output, const char *path) {
  *output = (struct lc_output){.path = path};
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
    output->file = fopen(path, "we");
    return output->file ? NULL : failure(output);
  }
  LC_SCRATCH(scratch);
  char *draft = lc_arena_printf(&scratch, "%s.%d.draft", path, (int)getpid());
  output->file = fopen(draft, "wex");
  if (!output->file)
    return failure(output);
  output->draft_path = lc_check_allocation(strdup(draft));
  return NULL;
}

struct lc_error *lc_output_commit(struct lc_output *output) {
  FILE *file = output->file;
  output->file = NULL;
  int has_failed = ferror(file);
  if (fclose(file) != 0 || has_failed ||
      (output->draft_path && rename(output->draft_path, output->path) != 0))
    return failure(output);
  free(output->draft_path);
  output->draft_path = NULL;
  return NULL;
}

void lc_output_deinit(struct lc_output *output) {
  if (output->file)
    fclose(output->file);
  if (output->draft_path)
    unlink(output->draft_path);
  free(output->draft_path);
  *output = (struct lc_output){0};
}
