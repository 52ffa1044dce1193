#include "advice/advice.h"

struct lc_findings lc_advise(const struct lc_subject *subject, struct lc_arena *arena) {
  (void)subject, (void)arena;
  return (struct lc_findings){0};
}
