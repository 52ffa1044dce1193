// An instruction's location is a stack of positions, one for each function that it was inlined
// through. Each position may lie in loop statements. Together those form a tree of instances, in
// which every instruction has its place.
//
//   1  for (i...) {       dot() is inlined twice, so its one loop has two instances. Both are
//   2    s += dot(a[i]);  children of the instance of line 1. An instruction of dot's body belongs
//   3    t += dot(b[i]);  to one of the two, by the line of its call.
//      }
#include "match/nest.h"

#include "base/text.h"

#include <string.h>
#include <uthash.h>

struct known_instance {
  uintptr_t key[2]; // its scope and its source loop
  struct lc_instance instance;
  struct lc_source_loop source; // with the types of this instance, if it is in a template
  UT_hash_handle hh;
};

struct nest {
  struct lc_match *match;
  struct lc_catalog *catalog;
  struct known_instance *known;
  const struct lc_unit *last_unit; // a function's instructions are nearly all of one unit
  const struct lc_source_unit *last_loops;
};

// A loop's text may hold a lambda or an OpenMP region, whose code is in a function of its own.
static bool belongs_to(const struct lc_source_loop *loop, const struct lc_scope *scope) {
  if (!scope->declared.file || !scope->declared.line)
    return true;
  if (lc_text_equal(scope->declared.file, loop->at.file))
    return scope->declared.line <= loop->at.line;
  return scope->name && loop->function && lc_text_starts_with(scope->name, loop->function);
}

static const struct lc_source_loop *statement_at(struct nest *nest, const struct lc_scope *scope,
                                                 struct lc_position at) {
  if (!scope->unit || !at.file || !at.line)
    return NULL;
  if (scope->unit != nest->last_unit) {
    nest->last_unit = scope->unit;
    nest->last_loops = lc_catalog_unit(nest->catalog, scope->unit);
  }
  const struct lc_source_loop *loop =
      nest->last_loops ? lc_source_unit_loop_at(nest->last_loops, at) : NULL;
  return loop && belongs_to(loop, scope) ? loop : NULL;
}

// GCC does not say where a lambda is declared, but a loop that holds a call to it is not its own.
static bool is_around_call(const struct lc_source_loop *loop, const struct lc_scope *scope) {
  for (const struct lc_scope *callee = scope; callee->caller && !scope->declared.line;
       callee = callee->caller)
    if (lc_text_equal(callee->call.file, loop->at.file) &&
        lc_position_compare(loop->start, callee->call) <= 0 &&
        lc_position_compare(callee->call, loop->end) <= 0)
      return true;
  return false;
}

static struct lc_instance *instance_at(struct nest *nest, const struct lc_scope *scope,
                                       struct lc_position at);

static struct lc_instance *instance_of(struct nest *nest, const struct lc_scope *scope,
                                       const struct lc_source_loop *source) {
  const uintptr_t key[] = {(uintptr_t)scope, (uintptr_t)source};
  struct known_instance *known;
  // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the key is all set
  HASH_FIND(hh, nest->known, key, sizeof key, known);
  if (known)
    return &known->instance;

  bool is_nested =
      source->parent && belongs_to(source->parent, scope) && !is_around_call(source->parent, scope);
  struct lc_instance *parent = is_nested ? instance_of(nest, scope, source->parent)
                                         : instance_at(nest, scope->caller, scope->call);
  known = LC_NEW(nest->match->arena, struct known_instance, 1);
  memcpy(known->key, key, sizeof key);
  known->source = lc_source_loop_instantiated(source, scope->linkage_name);
  known->instance =
      (struct lc_instance){.source = &known->source, .scope = scope, .parent = parent};
  if (parent)
    LC_PUSH(nest->match->arena, &parent->children, &known->instance);
  HASH_ADD(hh, nest->known, key, sizeof key, known);
  LC_PUSH(nest->match->arena, &nest->match->instances, &known->instance);
  return &known->instance;
}

static struct lc_instance *instance_at(struct nest *nest, const struct lc_scope *scope,
                                       struct lc_position at) {
  for (; scope; at = scope->call, scope = scope->caller) {
    const struct lc_source_loop *source = statement_at(nest, scope, at);
    if (source && !is_around_call(source, scope))
      return instance_of(nest, scope, source);
  }
  return NULL;
}

void lc_match_nest(struct lc_match *match, struct lc_catalog *catalog) {
  const struct lc_code *code = match->code;
  struct nest nest = {.match = match, .catalog = catalog};
  match->instance_of = LC_NEW(match->arena, struct lc_instance *, code->insns.count);
  for (uint32_t at = 0; at < code->insns.count; at++) {
    const struct lc_location *location = &code->locations[at];
    if (!location->at.line || code->insns.items[at].operation == LC_OP_NOP)
      continue;
    struct lc_instance *instance = instance_at(&nest, location->scope, location->at);
    match->instance_of[at] = instance;
    if (instance)
      LC_PUSH(match->arena, &instance->insns, at);
  }
  HASH_CLEAR(hh, nest.known);
}
