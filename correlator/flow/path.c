// Enumerates paths by backtracking. A walk from the header makes a choice at each branch in the
// body, and the choices are kept on a stack. The next walk repeats them, except that the last
// choice with an option left takes that option. Two branches in a row give 00, 01, 10 and 11.
//
// Unrolling by 4 would turn one source branch into 16 paths. So copies of a branch, which have the
// same source position and test, all follow the choice of the first, and 2 paths are left.
#include "flow/path.h"

enum { SAMPLED_PATHS = 8 };

// What copies of one source branch have in common.
struct signature {
  const struct lc_scope *scope;
  uint32_t line, column;
  enum lc_condition condition; // the even one of it and its opposite
  int64_t constant;
};

struct choice {
  uint32_t taken, options;
  struct signature signature; // line 0 if no copy is to follow this choice
};

struct walker {
  const struct lc_dataflow *flow;
  const struct lc_cfg *cfg;
  uint32_t loop;
  bool is_unrolled;
  const double *odds; // or NULL
  LC_ARRAY(struct choice) choices;
  size_t made;     // choices made in this walk; further ones are left from the last walk
  uint64_t random; // the generator's state for a sample; 0 while enumerating
  struct lc_arena *arena;
};

static void add_option(const struct walker *walker, struct lc_indices *options, uint32_t block) {
  if (!lc_cfg_loop_holds(walker->cfg, walker->loop, block))
    return;
  LC_EACH (known, *options)
    if (*known == block)
      return;
  LC_PUSH(walker->arena, options, block);
}

// Where a walk can go from one of the loop's own blocks, or from the child that holds the block.
static struct lc_indices options_after(const struct walker *walker, uint32_t block) {
  const struct lc_cfg *cfg = walker->cfg;
  uint32_t child = cfg->blocks.items[block].loop;
  while (child != walker->loop && cfg->loops.items[child].parent != walker->loop)
    child = cfg->loops.items[child].parent;
  bool is_own = child == walker->loop;
  struct lc_indices sources =
      is_own ? (struct lc_indices){&block, 1, 1} : cfg->loops.items[child].blocks;
  struct lc_indices options = {0}, pads = {0};
  LC_EACH (source, sources)
    LC_EACH (to, cfg->blocks.items[*source].successors)
      if (is_own || !lc_cfg_loop_holds(cfg, child, *to))
        add_option(walker, cfg->blocks.items[*to].is_landing_pad ? &pads : &options, *to);
  return options.count ? options : pads;
}

static struct signature signature_of(const struct walker *walker, uint32_t block) {
  const struct lc_code *code = walker->flow->code;
  const struct lc_insn *branch = lc_code_branch(code, block);
  if (!walker->is_unrolled || !branch || walker->cfg->blocks.items[block].loop != walker->loop)
    return (struct signature){0};
  struct lc_location location = lc_code_location(code, branch);
  const struct lc_value *test = walker->flow->tests[block];
  const struct lc_value *limit =
      test && test->kind == LC_VALUE_COMPARED ? lc_value_input(test, 1) : NULL;
  return (struct signature){location.scope, location.at.line, location.at.column,
                            branch->condition & ~1U,
                            limit && lc_value_is_constant(limit) ? limit->constant : 0};
}

static bool are_copies(const struct signature *a, const struct signature *b) {
  return a->line && a->line == b->line && a->column == b->column && a->scope == b->scope &&
         a->condition == b->condition && a->constant == b->constant;
}

static uint32_t next_random(struct walker *walker) {
  walker->random = walker->random * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(walker->random >> 33);
}

static uint32_t choose(struct walker *walker, struct signature signature, uint32_t options) {
  for (size_t at = 0; at < walker->made && signature.line; at++)
    if (are_copies(&walker->choices.items[at].signature, &signature))
      return walker->choices.items[at].taken;
  if (walker->made == walker->choices.count)
    LC_PUSH(walker->arena, &walker->choices,
            {walker->random ? next_random(walker) % options : 0, options, signature});
  return walker->choices.items[walker->made++].taken;
}

static struct lc_indices walk(struct walker *walker) {
  uint32_t header = walker->cfg->loops.items[walker->loop].header, block = header;
  struct lc_indices blocks = {0};
  walker->made = 0;
  do {
    if (walker->cfg->blocks.items[block].loop == walker->loop)
      LC_PUSH(walker->arena, &blocks, block);
    struct lc_indices options = options_after(walker, block);
    uint32_t taken = 0;
    if (options.count == 2 && walker->odds && walker->odds[block] >= 0) {
      taken = next_random(walker) >= walker->odds[block] * (1U << 31);
    } else if (options.count > 1) {
      struct signature signature = signature_of(walker, block);
      taken = choose(walker, signature, (uint32_t)options.count);
      // A copy may be laid out with the opposite condition.
      if (signature.line)
        taken ^= lc_code_branch(walker->flow->code, block)->condition & 1;
    }
    block = options.count ? options.items[taken] : header;
  } while (block != header);
  return blocks;
}

// Returns false if no choice has an option left.
static bool backtrack(struct walker *walker) {
  while (walker->choices.count &&
         ++LC_LAST(walker->choices).taken == LC_LAST(walker->choices).options)
    walker->choices.count--;
  return walker->choices.count > 0;
}

static int compare_insns(const void *insn, const void *traced) {
  return LC_COMPARE((const struct lc_insn *)insn, ((const struct lc_trace_insn *)traced)->insn);
}

static struct lc_path make_path(const struct lc_body *body, const struct lc_code *code,
                                struct lc_indices blocks, struct lc_arena *arena) {
  struct lc_path path = {0};
  LC_EACH (block, blocks) {
    LC_PUSH(arena, &path.blocks, *block);
    LC_EACH_INSN (at, code, *block) {
      const struct lc_trace_insn *traced =
          LC_SEARCH(body->trace, &code->insns.items[at], compare_insns);
      LC_ASSERT(traced);
      LC_PUSH(arena, &path.trace, *traced);
    }
  }
  lc_trace_link(&path.trace, true);
  return path;
}

struct lc_paths lc_body_paths(const struct lc_body *body, const struct lc_dataflow *flow,
                              bool is_unrolled, const double *odds, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct walker walker = {.flow = flow,
                          .cfg = flow->code->cfg,
                          .loop = body->loop,
                          .is_unrolled = is_unrolled,
                          .arena = &scratch};
  struct lc_indices walks[LC_MAX_PATHS];
  struct lc_paths paths = {0};
  size_t count = 0;
  do {
    walks[count++] = walk(&walker);
    paths.is_sample = backtrack(&walker);
  } while (paths.is_sample && count < LC_MAX_PATHS);

  walker.odds = odds;
  if (paths.is_sample)
    for (count = 0, walker.random = 1; count < SAMPLED_PATHS; count++) {
      walker.choices.count = 0;
      walks[count] = walk(&walker);
    }
  for (size_t at = 0; at < count; at++)
    LC_PUSH(arena, &paths, make_path(body, flow->code, walks[at], arena));
  return paths;
}
