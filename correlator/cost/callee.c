// A callee's paths are spliced in after its call, and the calls on those paths in their turn:
//
//   loop:  load x; call weight; store        weight:  mul; call clamp; ret      clamp:  min; ret
//   trace: load x; call weight; mul; call clamp; min; store
//
// If clamp has a branch, there are two traces. Several such calls multiply, so the combinations are
// thinned as they grow, by systematic resampling.
#include "cost/callee.h"

#include "flow/decode.h"

#include <math.h>
#include <string.h>

// Little of a callee with loops is on its path, so a large one is not worth decoding.
enum { MAX_CALLEE_BYTES = 32768, MAX_BYTES_WITH_LOOPS = 2048 };
enum { MAX_CALL_DEPTH = 5, MAX_SPLICED_STEPS = 4000, MAX_HELD_STEPS = 1000000 };
// Only the few loops that a profile saw in the math library take this long to time.
enum { MAX_STEPS_WITH_LIBRARIES = 20000 };

// A trace while it is spliced: a list of pieces from the last to the first, which traces with the
// same start share. A piece is some of a function's own code, or a callee's whole draft. Only the
// combinations that outlast the thinning in the outermost caller are ever copied.
struct piece {
  const struct piece *before;
  const struct piece *callee;        // its last piece, or NULL
  const struct lc_trace_insn *items; // if there is no callee
  size_t count;
};

struct draft {
  const struct piece *last;
  size_t count; // of instructions
  double weight;
};

struct drafts {
  LC_ARRAY_FIELDS(struct draft);
  bool is_guess;
};

struct lc_callee {
  enum lc_callee_kind kind;
  struct lc_weighted_paths own; // none if it is unseen
  struct lc_callees *home;      // of its module
  // With its own callees, for a call at each depth; none until they are first needed.
  struct drafts spliced[MAX_CALL_DEPTH];
};

// Decoding

// Of several functions with one symbol, the first counts.
static void index_symbols(struct lc_callees *callees) {
  LC_EACH (function, *lc_image_functions(callees->image)) {
    if (!function->symbol)
      continue;
    const struct lc_function **named =
        lc_map_get(&callees->symbol_arena, &callees->by_symbol, function->symbol,
                   strlen(function->symbol), sizeof(void *));
    if (!*named)
      *named = function;
  }
}

// In a shared library, even a call to its own function goes through a stub.
static const struct lc_function *function_named(struct lc_callees *callees, const char *symbol) {
  if (!callees->by_symbol.entries)
    index_symbols(callees);
  const struct lc_function **named = lc_map_find(callees->by_symbol, symbol, strlen(symbol));
  return named ? *named : NULL;
}

const struct lc_function *lc_function_called(struct lc_callees *callees,
                                             const struct lc_trace_insn *call) {
  const struct lc_insn_brief *brief = &call->insn->brief;
  if (callees->library && lc_image_ifunc_resolver(callees->image, brief->target))
    return lc_library_ifunc_choice(callees->library, brief->target, callees->decoder);
  if (brief->control == LC_CONTROL_CALL || brief->control == LC_CONTROL_JUMP) {
    const struct lc_function *function = lc_image_function_at(callees->image, brief->target);
    if (function)
      return function->parts.items[0].start == brief->target ? function : NULL;
  }
  return call->callee ? function_named(callees, call->callee) : NULL;
}

static bool can_run(const struct lc_callees *callees, const struct lc_weighted_paths *paths) {
  LC_EACH (path, *paths)
    LC_EACH (traced, path->trace) {
      const char *extension =
          traced->insn->is_simd ? lc_insn_extension(callees->decoder, traced->insn) : NULL;
      if (extension && !lc_cpu_has_extension(callees->cpu, extension))
        return false;
    }
  return true;
}

static void mark_as_library_code(const struct lc_profile_module *profile, struct lc_trace *trace) {
  LC_EACH (traced, *trace) {
    traced->is_in_library = true;
    if (!LC_FIND(profile->branches, traced->insn->address))
      traced->miss_rate = 0;
  }
}

static struct lc_callee decode(struct lc_callees *callees, uint32_t function) {
  LC_SCRATCH(scratch);
  struct lc_cfg cfg = lc_loop_index_cfg(callees->loop_index, function, callees->decoder, &scratch);
  struct lc_code code = lc_code_decode(callees->image, &cfg, callees->decoder, &scratch);
  struct lc_function_paths found = lc_function_paths_of(&code, callees->profile, &callees->arena);
  LC_EACH (path, found.paths) {
    callees->held_steps += path->trace.count;
    if (callees->library)
      mark_as_library_code(callees->profile, &path->trace);
  }
  if (!found.paths.count || !can_run(callees, &found.paths))
    return (struct lc_callee){.kind = LC_CALLEE_UNSEEN};
  if (cfg.loops.count)
    return (struct lc_callee){LC_CALLEE_LOOPS, .own = found.paths};
  return (struct lc_callee){found.is_partial ? LC_CALLEE_BRANCHES : LC_CALLEE_WHOLE,
                            .own = found.paths};
}

static bool holds_address(const struct lc_function *function, uint64_t address) {
  LC_EACH (part, function->parts)
    if (lc_range_holds(*part, address))
      return true;
  return false;
}

// NULL if it is unseen.
static struct lc_callee *callee_for(struct lc_callees *callees,
                                    const struct lc_function *function) {
  uint32_t index = (uint32_t)(function - lc_image_functions(callees->image)->items);
  size_t limit =
      callees->loop_index->loop_ids[index].count ? MAX_BYTES_WITH_LOOPS : MAX_CALLEE_BYTES;
  if (function->parts.items[0].end - function->parts.items[0].start > limit)
    return NULL;
  struct lc_callee *callee = lc_map_find(callees->by_function, &index, sizeof index);
  if (!callee) {
    callee =
        lc_map_get(&callees->arena, &callees->by_function, &index, sizeof index, sizeof *callee);
    *callee = decode(callees, index);
    callee->home = callees;
  }
  return callee->own.count ? callee : NULL;
}

static struct lc_callees *callees_in(struct lc_callees *callees, struct lc_library *library) {
  LC_EACH (known, callees->in_libraries)
    if ((*known)->library == library)
      return *known;
  struct lc_callees *added = LC_NEW(&callees->symbol_arena, struct lc_callees, 1);
  *added = (struct lc_callees){library->image,   &library->loop_index, callees->cpu,
                               library->profile, callees->decoder,     .library = library};
  LC_PUSH(&callees->symbol_arena, &callees->in_libraries, added);
  return added;
}

static struct lc_callee *library_callee(struct lc_callees *callees, const char *symbol) {
  struct lc_library_function *found = lc_map_find(callees->by_symbol, symbol, strlen(symbol));
  if (!found) {
    found = lc_map_get(&callees->symbol_arena, &callees->by_symbol, symbol, strlen(symbol),
                       sizeof *found);
    *found = lc_libraries_find(callees->libraries, symbol, callees->decoder);
  }
  return found->function ? callee_for(callees_in(callees, found->library), found->function) : NULL;
}

// NULL if it is unseen. A recursive call always is, as nothing tells how deep it goes.
static struct lc_callee *callee_of(struct lc_callees *callees, const struct lc_trace_insn *call) {
  if (!lc_trace_insn_calls(call) || call->insn->brief.control == LC_CONTROL_BRANCH)
    return NULL;
  if (callees->libraries)
    return call->callee ? library_callee(callees, call->callee) : NULL;
  const struct lc_function *function = lc_function_called(callees, call);
  if (!function || holds_address(function, call->insn->address))
    return NULL;
  return callee_for(callees, function);
}

enum lc_callee_kind lc_callee_kind_at(struct lc_callees *callees, const struct lc_trace *trace,
                                      size_t at) {
  bool is_spliced = lc_trace_enters_callee(trace, at);
  // The calls within a library are not this module's to look up.
  if (callees->libraries && (!is_spliced || trace->items[at].depth))
    return is_spliced ? LC_CALLEE_BRANCHES : LC_CALLEE_UNSEEN;
  if (is_spliced)
    return callee_of(callees, &trace->items[at])->kind;
  // What its loops may cost must not depend on whether unrolling made it too large to splice.
  const struct lc_function *function = lc_function_called(callees, &trace->items[at]);
  if (function &&
      callees->loop_index->loop_ids[function - lc_image_functions(callees->image)->items].count)
    return LC_CALLEE_LOOPS;
  return LC_CALLEE_UNSEEN;
}

// Splicing

static void append(struct draft *draft, struct piece piece, struct lc_arena *arena) {
  piece.before = draft->last;
  draft->last = lc_arena_copy(arena, &piece, 1, sizeof piece);
  draft->count += piece.count;
}

// Writes the pieces' instructions so that they end at `end`.
static void write_pieces(const struct piece *piece, uint8_t depth, struct lc_trace_insn *end) {
  for (; piece; end -= piece->count, piece = piece->before) {
    if (piece->callee) {
      write_pieces(piece->callee, depth + 1, end);
      continue;
    }
    struct lc_trace_insn *start =
        memcpy(end - piece->count, piece->items, piece->count * sizeof *end);
    for (size_t at = 0; at < piece->count; at++)
      start[at].depth += depth;
  }
}

static struct lc_weighted_paths paths_of(const struct drafts *drafts, struct lc_arena *arena) {
  struct lc_weighted_paths paths = {.is_guess = drafts->is_guess};
  LC_EACH (draft, *drafts) {
    struct lc_trace_insn *items = LC_NEW(arena, struct lc_trace_insn, draft->count);
    write_pieces(draft->last, 0, items + draft->count);
    LC_PUSH(arena, &paths, {{items, draft->count, draft->count}, draft->weight});
  }
  return paths;
}

// Moves the draft's own pieces to the arena. Its callees' are there already.
static void keep_pieces(struct draft *draft, struct lc_arena *arena) {
  for (const struct piece **link = &draft->last; *link;) {
    struct piece *copy = lc_arena_copy(arena, *link, 1, sizeof *copy);
    *link = copy;
    link = &copy->before;
  }
}

// Leaves weight only to the paths that `most` points fall on, when their weights are laid end to
// end. There is one point in each of `most` equal parts. It moves by the golden ratio within its
// part, so that it does not fall on the same side of every branch.
static void thin_weights(struct drafts *paths, size_t most) {
  if (paths->count <= most)
    return;
  size_t point = 0;
  double end = 0, offset = 0.5;
  LC_EACH (path, *paths) {
    size_t first = point;
    end += path->weight * (double)most;
    for (; point < most && ((double)point + offset < end || path == &LC_LAST(*paths)); point++)
      offset = fmod(offset + 0.618034, 1);
    path->weight = (double)(point - first) / (double)most;
  }
}

static void drop_weightless(struct drafts *paths) {
  size_t kept = 0;
  LC_EACH (path, *paths)
    if (path->weight > 0)
      paths->items[kept++] = *path;
  paths->count = kept;
}

// Each of the heads, followed by each of the tails.
static struct drafts combine(const struct drafts *heads, const struct drafts *tails, size_t most,
                             struct lc_arena *arena) {
  struct drafts all = {.is_guess = heads->is_guess || tails->is_guess};
  all.items = LC_NEW(arena, struct draft, heads->count * tails->count);
  LC_EACH (head, *heads)
    LC_EACH (tail, *tails)
      all.items[all.count++] = (struct draft){head->last, head->count, head->weight * tail->weight};
  thin_weights(&all, most);
  LC_EACH (draft, all) {
    const struct draft *tail = &tails->items[(draft - all.items) % tails->count];
    if (draft->weight > 0 && tail->last)
      append(draft, (struct piece){.callee = tail->last, .count = tail->count}, arena);
  }
  drop_weightless(&all);
  return all;
}

static const struct drafts *spliced_paths(struct lc_callee *callee, uint8_t depth);

// `trace` is one function's own code.
static struct drafts splice(struct lc_callees *callees, const struct lc_trace *trace, uint8_t depth,
                            size_t most, struct lc_arena *arena) {
  struct drafts drafts = {0};
  LC_PUSH(arena, &drafts, {.weight = 1});
  struct piece own = {.items = trace->items};
  size_t most_steps = callees->libraries ? MAX_STEPS_WITH_LIBRARIES : MAX_SPLICED_STEPS;
  LC_EACH (traced, *trace) {
    own.count++;
    if (!lc_trace_insn_calls(traced) && traced != &LC_LAST(*trace))
      continue;
    size_t longest = 0;
    LC_EACH (draft, drafts) {
      append(draft, own, arena);
      longest = LC_MAX(longest, draft->count);
    }
    own = (struct piece){.items = traced + 1};
    bool has_room = depth < MAX_CALL_DEPTH && longest <= most_steps;
    struct lc_callee *callee = has_room ? callee_of(callees, traced) : NULL;
    if (callee)
      drafts = combine(&drafts, spliced_paths(callee, depth), most, arena);
  }
  return drafts;
}

// `depth` is that of the call.
static const struct drafts *spliced_paths(struct lc_callee *callee, uint8_t depth) {
  struct lc_callees *callees = callee->home;
  if (callee->spliced[depth].count)
    return &callee->spliced[depth];
  LC_SCRATCH(scratch);
  struct drafts all = {.is_guess = callee->own.is_guess};
  LC_EACH (own, callee->own) {
    struct drafts drafts = splice(callees, &own->trace, depth + 1, LC_MAX_FUNCTION_PATHS, &scratch);
    all.is_guess |= drafts.is_guess;
    LC_EACH (draft, drafts)
      LC_PUSH(&scratch, &all, {draft->last, draft->count, own->weight * draft->weight});
  }
  thin_weights(&all, LC_MAX_FUNCTION_PATHS);
  drop_weightless(&all);
  LC_EACH (draft, all)
    keep_pieces(draft, &callees->arena);
  all.items = lc_arena_copy(&callees->arena, all.items, all.count, sizeof *all.items);
  all.capacity = all.count;
  callee->spliced[depth] = all;
  return &callee->spliced[depth];
}

struct lc_weighted_paths lc_callees_splice(struct lc_callees *callees, const struct lc_trace *trace,
                                           size_t most, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  LC_EACH (traced, *trace)
    if (callee_of(callees, traced)) {
      struct drafts drafts = splice(callees, trace, 0, most, &scratch);
      return paths_of(&drafts, arena);
    }
  return (struct lc_weighted_paths){0};
}

void lc_callees_deinit(struct lc_callees *callees) {
  LC_EACH (in_library, callees->in_libraries)
    lc_callees_deinit(*in_library);
  lc_arena_deinit(&callees->arena);
  lc_arena_deinit(&callees->symbol_arena);
}

void lc_callees_trim(struct lc_callees *callees) {
  if (callees->held_steps <= MAX_HELD_STEPS)
    return;
  lc_arena_deinit(&callees->arena);
  callees->by_function = (struct lc_map){0};
  callees->held_steps = 0;
}
