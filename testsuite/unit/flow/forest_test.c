// Dominators, loops and the order of blocks on seeded random graphs, against their definitions.
#include "flow/dominators.h"
#include "flow/forest.h"
#include "unit.h"

enum { MAX_BLOCKS = 40, GRAPHS = 3000 };

// Sets of blocks.
static uint64_t only(uint32_t block) {
  return UINT64_C(1) << block;
}

static struct lc_block *create_blocks(uint32_t count, struct lc_arena *arena) {
  struct lc_block *blocks = LC_NEW(arena, struct lc_block, count);
  for (uint64_t i = 0; i < count; i++)
    blocks[i].range = (struct lc_range){i, i + 1};
  return blocks;
}

static struct lc_cfg analyse(const struct lc_block *blocks, uint32_t count, uint32_t entry,
                             struct lc_arena *arena) {
  struct lc_cfg cfg = lc_cfg_arrange(blocks, count, entry, arena);
  lc_cfg_add_dominators(&cfg);
  return cfg;
}

// Mostly short edges, as in code; how many go anywhere differs from graph to graph.
static struct lc_block *random_blocks(unsigned short seed[3], uint32_t count,
                                      struct lc_arena *arena) {
  struct lc_block *blocks = create_blocks(count, arena);
  double wildness = erand48(seed) * erand48(seed);
  for (uint32_t i = 0; i < count; i++) {
    uint64_t taken = 0;
    for (long edges = 1 + nrand48(seed) % 3; edges--;) {
      long near = edges ? i + count * 3 - 3 + nrand48(seed) % 7 : i + 1;
      uint32_t to = (uint32_t)(erand48(seed) < wildness ? nrand48(seed) : near);
      if (!(taken & only(to % count)))
        LC_PUSH(arena, &blocks[i].successors, to % count);
      taken |= only(to % count);
    }
  }
  return blocks;
}

// By one edge or more, through `allowed` alone.
static uint64_t reached_from(const struct lc_block *blocks, uint32_t from, uint64_t allowed,
                             uint64_t reached) {
  LC_EACH (to, blocks[from].successors)
    if (allowed & ~reached & only(*to))
      reached = reached_from(blocks, *to, allowed, reached | only(*to));
  return reached;
}

static void check_edges(const struct lc_cfg *cfg, const struct lc_block *original, uint32_t entry) {
  const struct lc_block *blocks = cfg->blocks.items;
  assert_int_equal(blocks[0].range.start, entry);
  assert_int_equal(cfg->blocks.count,
                   __builtin_popcountll(reached_from(original, entry, UINT64_MAX, only(entry))));
  uint64_t predecessors[MAX_BLOCKS] = {0};
  for (uint32_t from = 0; from < cfg->blocks.count; from++) {
    struct lc_indices expected = original[blocks[from].range.start].successors;
    assert_int_equal(blocks[from].successors.count, expected.count);
    for (size_t i = 0; i < expected.count; i++) {
      uint32_t to = blocks[from].successors.items[i], loop = blocks[to].loop;
      assert_int_equal(blocks[to].range.start, expected.items[i]);
      assert_true(to > from || (loop != LC_NO_INDEX && cfg->loops.items[loop].header == to &&
                                lc_cfg_loop_holds(cfg, loop, from)));
      predecessors[to] |= only(from);
    }
  }
  for (uint32_t to = 0; to < cfg->blocks.count; to++) {
    LC_EACH (from, blocks[to].predecessors)
      predecessors[to] ^= only(*from);
    assert_int_equal(predecessors[to], 0);
  }
}

// A block dominates those that cannot be reached without it.
static void check_dominators(const struct lc_cfg *cfg) {
  uint32_t nearest[MAX_BLOCKS] = {LC_NO_INDEX};
  for (uint32_t above = 0; above < cfg->blocks.count; above++) {
    uint64_t without = above ? reached_from(cfg->blocks.items, 0, ~only(above), only(0)) : 0;
    for (uint32_t block = 0; block < cfg->blocks.count; block++) {
      bool dominates = !(without & only(block));
      assert_int_equal(lc_cfg_dominates(cfg, above, block), dominates);
      if (dominates && above != block)
        nearest[block] = above;
    }
  }
  for (uint32_t block = 0; block < cfg->blocks.count; block++)
    assert_int_equal(cfg->blocks.items[block].dominator, nearest[block]);
}

static uint64_t cycle_through(const struct lc_cfg *cfg, uint32_t block, uint64_t region) {
  uint64_t cycle = 0, onward = reached_from(cfg->blocks.items, block, region, 0);
  for (uint32_t other = 0; other < cfg->blocks.count; other++)
    if (onward & only(other) && reached_from(cfg->blocks.items, other, region, 0) & only(block))
      cycle |= only(other);
  return cycle;
}

static void check_loop(const struct lc_cfg *cfg, uint32_t index, uint64_t cycle) {
  const struct lc_loop *loop = &cfg->loops.items[index];
  uint64_t members = 0, entrances = loop->header ? 0 : only(0), addresses = 0;
  LC_EACH (block, loop->blocks) {
    members |= only(*block);
    addresses |= only((uint32_t)cfg->blocks.items[*block].range.start);
    LC_EACH (from, cfg->blocks.items[*block].predecessors)
      entrances |= cycle & only(*from) ? 0 : only(*block);
  }
  assert_int_equal(members, cycle);
  assert_true(entrances & only(loop->header));
  assert_int_equal(loop->is_irreducible, entrances != only(loop->header));
  for (uint32_t block = 0; block < cfg->blocks.count; block++)
    assert_int_equal(lc_cfg_loop_holds(cfg, index, block), (cycle & only(block)) != 0);

  LC_SCRATCH(scratch);
  struct lc_ranges ranges = lc_cfg_loop_ranges(cfg, index, &scratch);
  LC_EACH (range, ranges) {
    assert_true(range == ranges.items || range[-1].end < range->start);
    addresses ^= only((uint32_t)range->end) - only((uint32_t)range->start);
  }
  assert_int_equal(addresses, 0);
}

// The loops in a region are its strongly connected components; their children are the loops of
// what is left without their headers. Returns how many there are in all.
static size_t check_loops_in(const struct lc_cfg *cfg, uint64_t region, uint32_t parent,
                             uint32_t depth) {
  size_t children = 0, total = 0;
  for (uint32_t block = 0; block < cfg->blocks.count; block++) {
    if (!(region & only(block)))
      continue;
    uint64_t cycle = cycle_through(cfg, block, region);
    uint32_t loop = cfg->blocks.items[block].loop;
    if (!cycle) {
      assert_int_equal(loop, parent);
      continue;
    }
    assert_in_range(loop, 0, cfg->loops.count - 1);
    assert_int_equal(cfg->loops.items[loop].header, block);
    assert_int_equal(cfg->loops.items[loop].parent, parent);
    assert_int_equal(cfg->loops.items[loop].depth, depth);
    check_loop(cfg, loop, cycle);
    total += 1 + check_loops_in(cfg, cycle & ~only(block), loop, depth + 1);
    children++;
    region &= ~cycle;
  }
  if (parent != LC_NO_INDEX) {
    assert_int_equal(cfg->loops.items[parent].children.count, children);
    LC_EACH (child, cfg->loops.items[parent].children)
      assert_int_equal(cfg->loops.items[*child].parent, parent);
  }
  return total;
}

static void random_graphs_meet_the_definitions(void **state) {
  (void)state;
  unsigned short seed[3] = {1, 2, 3};
  size_t reducible = 0, irreducible = 0;
  for (int graph = 0; graph < GRAPHS; graph++) {
    LC_SCRATCH(arena);
    uint32_t count = 1 + nrand48(seed) % MAX_BLOCKS, entry = nrand48(seed) % count / 4;
    const struct lc_block *blocks = random_blocks(seed, count, &arena);
    struct lc_cfg cfg = analyse(blocks, count, entry, &arena);
    check_edges(&cfg, blocks, entry);
    check_dominators(&cfg);
    assert_int_equal(check_loops_in(&cfg, UINT64_MAX, LC_NO_INDEX, 1), cfg.loops.count);
    LC_EACH (loop, cfg.loops) {
      assert_true(loop == cfg.loops.items || cfg.blocks.items[loop[-1].header].range.start <
                                                 cfg.blocks.items[loop->header].range.start);
      ++*(loop->is_irreducible ? &irreducible : &reducible);
    }
  }
  assert_true(reducible > GRAPHS && irreducible > GRAPHS);
}

// Recursion would overflow the stack here, and quadratic time or room would not end.
static void a_deep_nest_is_no_trouble(void **state) {
  (void)state;
  enum { DEPTH = 100000, COUNT = 2 * DEPTH + 2 };
  for (int is_irreducible = 0; is_irreducible < 2; is_irreducible++) {
    LC_SCRATCH(arena);
    struct lc_block *blocks = create_blocks(COUNT, &arena);
    for (uint32_t i = 0; i + 1 < COUNT; i++)
      LC_PUSH(&arena, &blocks[i].successors, i + 1);
    for (uint32_t i = 1; i <= DEPTH; i++) {
      LC_PUSH(&arena, &blocks[COUNT - 1 - i].successors, i);
      if (is_irreducible)
        LC_PUSH(&arena, &blocks[0].successors, COUNT - 1 - i);
    }
    struct lc_cfg cfg = analyse(blocks, COUNT, 0, &arena);
    assert_int_equal(cfg.loops.count, DEPTH);
    for (uint32_t i = 0; i < cfg.loops.count; i++) {
      assert_int_equal(cfg.loops.items[i].depth, i + 1);
      assert_int_equal(cfg.loops.items[i].blocks.count, 2 * (DEPTH - i));
      assert_int_equal(cfg.loops.items[i].is_irreducible, is_irreducible);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_graphs_meet_the_definitions),
                                     cmocka_unit_test(a_deep_nest_is_no_trouble)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
