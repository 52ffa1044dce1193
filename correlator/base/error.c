#include "base/error.h"

#include "base/text.h"

#include <stdio.h>

struct lc_error *lc_error_format(const char *format, ...) {
  struct lc_error *error = lc_check_allocation(malloc(sizeof *error));
  va_list values;
  va_start(values, format);
  if (vasprintf(&error->message, format, values) < 0)
    lc_check_allocation(NULL);
  va_end(values);
  return error;
}

void lc_error_destroy(struct lc_error *error) {
  if (error)
    free(error->message);
  free(error);
}

void lc_notes_init(struct lc_notes *notes) {
  *notes = (struct lc_notes){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void lc_notes_deinit(struct lc_notes *notes) {
  pthread_mutex_destroy(&notes->lock);
  lc_arena_deinit(&notes->arena);
}

void lc_notes_add(struct lc_notes *notes, const char *format, ...) {
  LC_SCRATCH(scratch);
  va_list values;
  va_start(values, format);
  const char *message = lc_arena_vprintf(&scratch, format, values);
  va_end(values);

  pthread_mutex_lock(&notes->lock);
  if (!lc_strings_contain(&notes->messages, message))
    LC_PUSH(&notes->arena, &notes->messages, lc_arena_strdup(&notes->arena, message));
  pthread_mutex_unlock(&notes->lock);
}

void lc_notes_absorb(struct lc_notes *notes, struct lc_error *error) {
  if (error)
    lc_notes_add(notes, "%s", error->message);
  lc_error_destroy(error);
}
