#include "match/result.h"

#include "base/text.h"

const struct lc_binary_loop *lc_instance_main(const struct lc_match *match,
                                              const struct lc_instance *instance) {
  const struct lc_binary_loop *main = NULL;
  LC_EACH (loop, instance->loops) {
    const struct lc_binary_loop *binary_loop = &match->binary_loops[*loop];
    if (binary_loop->roles & LC_ROLE_MAIN && !binary_loop->wraps_sibling &&
        (!main || binary_loop->shape.factor > main->shape.factor))
      main = binary_loop;
  }
  return main;
}

bool lc_instance_holds(const struct lc_instance *outer, const struct lc_instance *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner != NULL;
}

struct lc_position lc_scope_position(const struct lc_scope *scope, struct lc_location location) {
  struct lc_position at = location.at;
  for (const struct lc_scope *inner = location.scope; inner; inner = inner->caller) {
    if (inner == scope)
      return at;
    at = inner->call;
  }
  return (struct lc_position){0};
}

struct lc_position lc_instance_position(const struct lc_instance *instance,
                                        struct lc_location location) {
  struct lc_position at = lc_scope_position(instance->scope, location);
  return lc_text_equal(at.file, instance->source->at.file) ? at : (struct lc_position){0};
}

bool lc_source_loop_controls_at(const struct lc_source_loop *loop, struct lc_position at) {
  if (loop->statement == LC_STATEMENT_DO && at.line == loop->end.line)
    return true;
  if (at.line < loop->start.line)
    return false;
  // A macro puts the whole loop at one position.
  bool is_one_place = lc_position_compare(loop->body, loop->at) <= 0;
  if (is_one_place || !at.column)
    return at.line <= loop->at.line;
  return lc_position_compare(at, loop->body) < 0;
}

void lc_match_note(const struct lc_match *match, struct lc_binary_loop *binary_loop,
                   enum lc_confidence confidence, const char *format, ...) {
  va_list values;
  va_start(values, format);
  LC_PUSH(match->arena, &binary_loop->evidence, lc_arena_vprintf(match->arena, format, values));
  va_end(values);
  binary_loop->confidence = LC_MIN(binary_loop->confidence, confidence);
}
