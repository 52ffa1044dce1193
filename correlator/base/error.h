// Errors are values. A function that can fail returns NULL, or an error that its caller owns. The
// message is one line for the user: the cause, then the way out.
//
// Trouble that leaves a partial answer is a note instead. Stages collect notes; the command prints
// them on stderr.
#pragma once

#include "base/array.h"

#include <pthread.h>

struct lc_error {
  char *message;
};

#define LC_MUST_CHECK __attribute__((warn_unused_result))

// Returns from the calling function if `call` fails.
#define LC_TRY(call)                                                                               \
  do {                                                                                             \
    struct lc_error *lc_failure = (call);                                                          \
    if (lc_failure)                                                                                \
      return lc_failure;                                                                           \
  } while (0)

__attribute__((returns_nonnull))
LC_MUST_CHECK LC_PRINTF(1, 2) struct lc_error *lc_error_format(const char *format, ...);
void lc_error_destroy(struct lc_error *error);

struct lc_notes {
  struct lc_strings messages;
  struct lc_arena arena;
  pthread_mutex_t lock;
};

void lc_notes_init(struct lc_notes *notes);
void lc_notes_deinit(struct lc_notes *notes);
// Safe from any thread. A message that is already there is dropped.
LC_PRINTF(2, 3) void lc_notes_add(struct lc_notes *notes, const char *format, ...);
// Turns an error, if there is one, into a note, and destroys it.
void lc_notes_absorb(struct lc_notes *notes, struct lc_error *error);
