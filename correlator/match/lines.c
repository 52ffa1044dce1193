// With no loop statement to go by, as in Fortran or when the sources are gone, the line table must
// name the loop. The loop belongs to the innermost function that holds both its control and three
// quarters of its code. There, a loop's header comes before its body, so the first line that
// controls the loop names it: with its increment at line 12 and an exit at line 15, that is 12.
//
// If its control has only a line of the body, a sibling loop or a guard may have the header's.
#include "match/lines.h"

#include "base/text.h"
#include "match/op_count.h"

// How far siblings are looked for in loops, guards in blocks, and equal instances in instances.
enum { SIBLING_REACH = 16, GUARD_REACH = 16, MAX_RECENT_INSTANCES = 256 };
// A header is at most this far above its body.
enum { MAX_LINES_BEFORE_WORK = 4 };

static bool scope_holds(const struct lc_scope *outer, const struct lc_scope *inner) {
  while (inner && inner != outer)
    inner = inner->caller;
  return inner != NULL;
}

static bool is_control(const struct lc_binary_loop *loop, const struct lc_trace_insn *traced) {
  return traced->controls_loop ||
         (traced->jumps && traced->insn->brief.target == loop->cfg_loop->address);
}

// The location of the last branch that controls the loop, or failing that, of any instruction.
static struct lc_location anchor_of(const struct lc_code *code, const struct lc_binary_loop *loop) {
  const struct lc_counter *counter = &loop->body.counter;
  struct lc_location anchor = {0};
  unsigned best = 0;
  LC_EACH (traced, loop->body.trace) {
    struct lc_location location = lc_code_location(code, traced->insn);
    bool is_counted_exit = counter->gap && traced->insn == lc_code_branch(code, counter->block);
    unsigned rank = is_control(loop, traced) + is_counted_exit;
    if (location.scope && location.at.line && rank >= best) {
      anchor = location;
      best = rank;
    }
  }
  return anchor;
}

static bool holds_bulk(const struct lc_code *code, const struct lc_loop *loop,
                       const struct lc_scope *scope) {
  size_t located = 0, held = 0;
  LC_EACH (block, loop->blocks)
    LC_EACH_INSN (at, code, *block)
      if (code->locations[at].at.line) {
        located++;
        held += scope_holds(scope, code->locations[at].scope);
      }
  return 4 * held >= 3 * located;
}

// A loop's name so far, and the lines on which it does its work.
struct naming {
  struct lc_binary_loop *loop;
  const struct lc_scope *scope; // NULL if it has no line
  struct lc_position header;
  uint64_t worked_lines; // a bit for each, modulo 64
  uint32_t first_worked_line;
  bool is_in_body;         // its control has the position of some work
  bool is_array_statement; // and no header was found, in Fortran
};

struct namings {
  LC_ARRAY_FIELDS(struct naming);
};

// Those of the loops just before and after one, and its own.
static struct namings namings_near(struct namings all, const struct naming *naming) {
  size_t own = (size_t)(naming - all.items), first = own > SIBLING_REACH ? own - SIBLING_REACH : 0;
  return (struct namings){.items = all.items + first,
                          .count = LC_MIN(all.count, own + SIBLING_REACH) - first};
}

// Whether a position can be the header of the loop, and comes before the best so far.
static bool is_earlier(struct lc_position at, const struct naming *naming) {
  const struct lc_position *declared = &naming->scope->declared;
  bool is_declaration = lc_text_equal(at.file, declared->file) && at.line <= declared->line;
  return at.line && !is_declaration && lc_text_equal(at.file, naming->header.file) &&
         at.line < naming->header.line;
}

static void find_work(const struct lc_match *match, struct naming *naming) {
  LC_EACH (traced, naming->loop->body.trace) {
    struct lc_position at =
        lc_scope_position(naming->scope, lc_code_location(match->code, traced->insn));
    bool is_work =
        (lc_access_advances(traced) && traced->insn->access.stores) || traced->insn->is_simd;
    if (!at.line || !is_work)
      continue;
    // A vector counter's step is at the header, like the scalar one's.
    if (lc_access_advances(traced) || traced->insn->is_float) {
      naming->is_in_body |= at.line == naming->header.line && at.column <= naming->header.column;
      naming->first_worked_line = LC_MIN(naming->first_worked_line, at.line);
    }
    naming->worked_lines |= UINT64_C(1) << at.line % 64;
  }
}

static struct naming name_by_control(const struct lc_match *match, struct lc_binary_loop *loop) {
  struct lc_location anchor = anchor_of(match->code, loop);
  const struct lc_scope *scope = anchor.scope;
  while (scope && scope->caller && !holds_bulk(match->code, loop->cfg_loop, scope))
    scope = scope->caller;
  struct naming naming = {loop, scope, lc_scope_position(scope, anchor),
                          .first_worked_line = UINT32_MAX};
  if (!naming.header.file || !naming.header.line)
    return (struct naming){.loop = loop};
  LC_EACH (traced, loop->body.trace) {
    struct lc_position at = lc_scope_position(scope, lc_code_location(match->code, traced->insn));
    if (is_control(loop, traced) && is_earlier(at, &naming))
      naming.header = at;
  }
  find_work(match, &naming);
  return naming;
}

// A sibling that does the same work may have kept its header's position.
static bool name_by_sibling(const struct lc_cfg *cfg, struct naming *naming, struct namings near) {
  LC_EACH (other, near) {
    if (other->scope == naming->scope && !other->is_in_body &&
        other->worked_lines & naming->worked_lines &&
        (is_earlier(other->header, naming) || other->header.line == naming->header.line) &&
        !lc_cfg_loop_holds(cfg, other->loop->body.loop, naming->loop->cfg_loop->header) &&
        !lc_cfg_loop_holds(cfg, naming->loop->body.loop, other->loop->cfg_loop->header)) {
      naming->header = other->header;
      return true;
    }
  }
  return false;
}

static bool names_loop_around(const struct lc_match *match, const struct naming *naming,
                              uint32_t line) {
  for (uint32_t outer = naming->loop->cfg_loop->parent; outer != LC_NO_INDEX;
       outer = match->binary_loops[outer].cfg_loop->parent) {
    const struct lc_instance *instance = match->binary_loops[outer].instance;
    if (instance && instance->scope == naming->scope && instance->source->at.line >= line)
      return true;
  }
  return false;
}

// The blocks in which a loop's guards are looked for.
struct block_range {
  uint32_t first, end;
};

static struct block_range blocks_near(const struct lc_cfg *cfg, const struct lc_loop *loop) {
  return (struct block_range){loop->header > GUARD_REACH ? loop->header - GUARD_REACH : 0,
                              LC_MIN(cfg->blocks.count, LC_LAST(loop->blocks) + GUARD_REACH)};
}

// Whether a branch's test reads something that the loop's trip count comes from.
static bool tests_bound(struct lc_value *test, const struct lc_binary_loop *loop) {
  LC_SCRATCH(scratch);
  struct lc_value *gap = loop->body.counter.gap;
  if (!test || !gap)
    return false;
  struct lc_value_set tested = {0}, counted = {0};
  lc_value_slice(test, &tested, &scratch);
  lc_value_slice(gap, &counted, &scratch);
  LC_EACH (value, tested)
    if (lc_value_is_root(*value) && lc_value_set_has(&counted, *value))
      return true;
  return false;
}

static bool does_work(const struct lc_match *match, uint32_t at) {
  const struct lc_insn *insn = &match->code->insns.items[at];
  bool computes = insn->is_float && !insn->is_typeless && insn->operation != LC_OP_MOVE &&
                  insn->operation != LC_OP_SHUFFLE;
  return computes || lc_insn_is_call(insn) ||
         (insn->access.stores && match->flow->frame.slot_of[at] == LC_NO_INDEX);
}

// Whether a loop that does other work is named by a line from `line` to just before this one's.
static bool follows_other_loop(const struct naming *naming, struct namings near, uint32_t line) {
  LC_EACH (other, near)
    if (other->scope == naming->scope && !(other->worked_lines & naming->worked_lines) &&
        other->header.line >= line && other->header.line < naming->header.line)
      return true;
  return false;
}

// A Fortran array statement is a loop without a header: its control has its own line. So has that
// of a DO loop which lost its positions to the vectorizer. On the left, the guard at line 1 is a
// header. On the right it is another statement's, which the compiler lets serve both.
//
//   1  do i = 1, n                1  a = b + c
//   2    c(i) = c(i) * t          2  c = c * t
//
// A header's first test is of the loop's bound, no work is done from its line to the body's, and
// the body's line does not test for an empty loop itself.
static bool is_do_header(const struct lc_match *match, const struct naming *naming, uint32_t line) {
  const struct lc_code *code = match->code;
  const struct lc_loop *loop = naming->loop->cfg_loop;
  struct block_range near = blocks_near(code->cfg, loop);
  bool is_tested = false;
  for (uint32_t block = near.first; block < near.end; block++)
    LC_EACH_INSN (at, code, block) {
      uint32_t own = lc_scope_position(naming->scope, code->locations[at]).line;
      if (own >= line && own < naming->header.line && does_work(match, at))
        return false;
      if (&code->insns.items[at] != lc_code_branch(code, block))
        continue;
      struct lc_value *test = match->flow->tests[block];
      if (own == line && !is_tested && !tests_bound(test, naming->loop))
        return false;
      is_tested |= own == line;
      bool guards = block != loop->header && lc_cfg_dominates(code->cfg, block, loop->header);
      if (own == naming->header.line && guards && tests_bound(test, naming->loop) &&
          test->kind == LC_VALUE_COMPARED && lc_value_is(lc_value_input(test, 1), 0))
        return false;
    }
  return is_tested;
}

// The tests around a loop, of whether it or its remainder runs at all, may have its header's
// position. Of their lines, this takes the last that is before the loop's work.
static void name_by_guard(const struct lc_match *match, struct naming *naming,
                          struct namings others) {
  const struct lc_cfg *cfg = match->code->cfg;
  const struct lc_loop *loop = naming->loop->cfg_loop;
  if (naming->loop->body.counter.gap && naming->first_worked_line < naming->header.line)
    naming->header = (struct lc_position){naming->header.file, naming->first_worked_line, 0};
  struct lc_position best = {0};
  bool is_fortran = lc_scope_is_fortran(naming->scope);
  struct block_range near = blocks_near(cfg, loop);
  for (uint32_t block = near.first; block < near.end; block++) {
    const struct lc_insn *branch = lc_code_branch(match->code, block);
    if (!branch || cfg->blocks.items[block].loop != loop->parent)
      continue;
    struct lc_position at = lc_scope_position(naming->scope, lc_code_location(match->code, branch));
    if (is_earlier(at, naming) && at.line > best.line && !names_loop_around(match, naming, at.line))
      best = at;
  }
  bool is_header = best.line && naming->loop->body.counter.gap &&
                   naming->header.line - best.line <= MAX_LINES_BEFORE_WORK;
  if (is_header && is_fortran)
    is_header =
        !follows_other_loop(naming, others, best.line) && is_do_header(match, naming, best.line);
  if (is_header)
    naming->header = best;
  else
    naming->is_array_statement = is_fortran;
}

// No keyword's column is known. But gfortran gives each statement one column, which tells apart
// those that share a line.
static struct lc_position position_of(const struct naming *naming, struct namings near) {
  LC_EACH (other, near)
    if (naming->is_array_statement && other->scope == naming->scope && other->is_in_body &&
        other->header.line == naming->header.line && other->header.column &&
        other->header.column != naming->header.column)
      return naming->header;
  return (struct lc_position){naming->header.file, naming->header.line, 0};
}

static struct lc_instance *instance_for(struct lc_match *match, const struct naming *naming,
                                        struct lc_position at) {
  for (size_t known = match->instances.count; known-- > 0;) {
    struct lc_instance *instance = match->instances.items[known];
    if (!instance->is_from_lines || match->instances.count - known > MAX_RECENT_INSTANCES)
      break;
    if (instance->scope == naming->scope && lc_position_equal(instance->source->at, at))
      return instance;
  }
  struct lc_source_loop *source = LC_NEW(match->arena, struct lc_source_loop, 1);
  *source = (struct lc_source_loop){.at = at, .start = at, .body = at, .end = at};
  struct lc_instance *instance = LC_NEW(match->arena, struct lc_instance, 1);
  *instance = (struct lc_instance){.source = source, .is_from_lines = true, .scope = naming->scope};
  LC_PUSH(match->arena, &match->instances, instance);
  return instance;
}

void lc_match_assign_by_lines(struct lc_match *match, struct lc_indices loops) {
  LC_SCRATCH(scratch);
  struct namings namings = {0};
  LC_EACH (loop, loops)
    if (!match->binary_loops[*loop].instance)
      LC_PUSH(&scratch, &namings, name_by_control(match, &match->binary_loops[*loop]));
  LC_EACH (naming, namings) {
    struct lc_binary_loop *binary_loop = naming->loop;
    if (!naming->scope) {
      lc_match_note(match, binary_loop, LC_CONFIDENCE_LOW,
                    "source: the debug info has no line for it");
      continue;
    }
    struct namings near = namings_near(namings, naming);
    bool is_doubtful = !binary_loop->body.counter.gap;
    if (naming->is_in_body && !name_by_sibling(match->code->cfg, naming, near)) {
      name_by_guard(match, naming, near);
      is_doubtful = true;
    }
    binary_loop->instance = instance_for(match, naming, position_of(naming, near));
    lc_match_note(match, binary_loop, is_doubtful ? LC_CONFIDENCE_LOW : LC_CONFIDENCE_MEDIUM,
                  "source: no loop statement is known here; line %u is where the line table puts "
                  "its control",
                  naming->header.line);
  }
}
