// Havlak's loop-nesting forest. A node of a depth-first search heads a loop if an edge comes back
// to it, and the loop is those nodes below it that reach that edge. Inner loops are found first,
// and each is collapsed into its header. As Ramalingam showed, the time is almost linear even with
// irreducible loops, if an edge is left out until the search has climbed to the common ancestor of
// its ends.
//
// Take the chain 0 -> 1 -> 2 -> 3 -> 4 -> 5 with the back edges 3 -> 2 and 4 -> 1. Node 2 is looked
// at before node 1, and absorbs 3. From 4, the search then goes back to 3, which now stands for 2,
// and so to 1. The loops are {2, 3} inside {1, 2, 3, 4}.
//
// Blocks are then put in reverse postorder, except that each loop's are kept together. So a loop is
// a range of block indices, and deep nests take no more room than shallow ones.
#include "flow/forest.h"

#include "base/assert.h"
#include "flow/dfs.h"

// All by node.
struct nesting {
  const struct lc_dfs *dfs;
  uint32_t *enclosing; // the header of the innermost loop around it, its own aside; or LC_NO_INDEX
  uint32_t *size;      // of the loop that it heads, in blocks; 0 if it heads none
  uint32_t *collapsed; // a union-find forest
  struct lc_lists entering; // the edges into it, or into the loop collapsed into it
  uint32_t *pending;
};

static uint32_t representative(const struct nesting *nesting, uint32_t node) {
  uint32_t *collapsed = nesting->collapsed;
  while (collapsed[node] != node)
    node = collapsed[node] = collapsed[collapsed[node]];
  return node;
}

// By now the only edges into the header that have been let in are those that come back to it.
static void collapse_loop(struct nesting *nesting, uint32_t header) {
  nesting->size[header] = 1;
  nesting->pending[0] = header;
  for (uint32_t pending = 1; pending;) {
    uint32_t node = nesting->pending[--pending];
    for (uint32_t edge; (edge = lc_lists_take(nesting->entering, node)) != LC_NO_INDEX;) {
      uint32_t from = representative(nesting, nesting->dfs->edges.items[edge].from);
      if (from == header)
        continue;
      nesting->collapsed[from] = nesting->enclosing[from] = header;
      nesting->size[header] += LC_MAX(nesting->size[from], 1);
      nesting->pending[pending++] = from;
    }
  }
}

static struct nesting find_nesting(const struct lc_dfs *dfs, struct lc_arena *scratch) {
  struct nesting nesting = {.dfs = dfs,
                            .enclosing = lc_no_indices(dfs->count, scratch),
                            .size = LC_NEW(scratch, uint32_t, dfs->count),
                            .collapsed = lc_all_indices(dfs->count, scratch),
                            .entering = lc_lists_create(dfs->count, dfs->edges.count, scratch),
                            .pending = LC_NEW(scratch, uint32_t, dfs->count)};
  struct lc_lists left_out = lc_lists_create(dfs->count, dfs->edges.count, scratch);
  for (uint32_t edge = 0; edge < dfs->edges.count; edge++)
    lc_lists_add(left_out, dfs->edges.items[edge].ancestor, edge);
  for (uint32_t node = dfs->count; node--;) {
    for (uint32_t edge; (edge = lc_lists_take(left_out, node)) != LC_NO_INDEX;)
      lc_lists_add(nesting.entering, representative(&nesting, dfs->edges.items[edge].to), edge);
    if (nesting.entering.first[node] != LC_NO_INDEX)
      collapse_loop(&nesting, node);
  }
  return nesting;
}

// Each node's index in the final order. A header reserves room for its whole loop.
static uint32_t *place_nodes(const struct nesting *nesting, struct lc_arena *scratch) {
  const struct lc_dfs *dfs = nesting->dfs;
  uint32_t *place = LC_NEW(scratch, uint32_t, dfs->count);
  uint32_t *next_inside = LC_NEW(scratch, uint32_t, dfs->count), next_outside = 0;
  for (uint32_t i = dfs->count; i--;) {
    uint32_t node = dfs->postorder[i], header = nesting->enclosing[node];
    uint32_t *next = header == LC_NO_INDEX ? &next_outside : &next_inside[header];
    place[node] = *next;
    next_inside[node] = *next + 1;
    *next += LC_MAX(nesting->size[node], 1);
  }
  LC_ASSERT(next_outside == dfs->count);
  return place;
}

static void copy_blocks(struct lc_cfg *cfg, const struct lc_block *blocks, const struct lc_dfs *dfs,
                        const uint32_t *place, struct lc_arena *arena) {
  cfg->blocks.count = cfg->blocks.capacity = dfs->count;
  cfg->blocks.items = LC_NEW(arena, struct lc_block, dfs->count);
  uint32_t *room = LC_NEW(arena, uint32_t, dfs->edges.count);
  for (uint32_t node = 0; node < dfs->count; node++) {
    struct lc_block *block = &cfg->blocks.items[place[node]];
    *block = blocks[dfs->block[node]];
    block->successors = (struct lc_indices){room, block->successors.count, block->successors.count};
    LC_EACH (successor, blocks[dfs->block[node]].successors)
      *room++ = place[dfs->node[*successor]];
    block->predecessors = (struct lc_indices){0};
    block->loop = block->dominator = LC_NO_INDEX;
    cfg->is_incomplete |= block->meets_undecodable || block->guesses_targets;
  }
  lc_blocks_add_predecessors(cfg->blocks.items, cfg->blocks.count, arena);
}

static void add_loops(struct lc_cfg *cfg, const struct nesting *nesting, const uint32_t *place,
                      struct lc_arena *arena) {
  uint32_t count = nesting->dfs->count, *indices = lc_all_indices(count, arena);
  struct lc_block *blocks = cfg->blocks.items;
  for (uint32_t node = 0; node < count; node++) {
    uint32_t size = nesting->size[node], header = place[node];
    if (size)
      LC_PUSH(arena, &cfg->loops,
              {blocks[header].range.start, header, .blocks = {&indices[header], size, size}});
  }
  LC_SORT(cfg->loops, lc_compare_uint64);
  for (uint32_t i = 0; i < cfg->loops.count; i++)
    blocks[cfg->loops.items[i].header].loop = i;

  // In preorder, a header comes before all of its loop.
  for (uint32_t node = 0; node < count; node++) {
    uint32_t header = nesting->enclosing[node];
    uint32_t around = header == LC_NO_INDEX ? LC_NO_INDEX : blocks[place[header]].loop;
    if (nesting->size[node]) {
      struct lc_loop *loop = &cfg->loops.items[blocks[place[node]].loop];
      loop->parent = around;
      loop->depth = around == LC_NO_INDEX ? 1 : cfg->loops.items[around].depth + 1;
    } else {
      blocks[place[node]].loop = around;
    }
  }
  for (uint32_t i = 0; i < cfg->loops.count; i++)
    if (cfg->loops.items[i].parent != LC_NO_INDEX)
      LC_PUSH(arena, &cfg->loops.items[cfg->loops.items[i].parent].children, i);
}

struct lc_cfg lc_cfg_arrange(const struct lc_block *blocks, size_t count, uint32_t entry,
                             struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_dfs dfs = lc_dfs_of(blocks, count, entry, &scratch);
  struct nesting nesting = find_nesting(&dfs, &scratch);
  const uint32_t *place = place_nodes(&nesting, &scratch);
  struct lc_cfg cfg = {0};
  copy_blocks(&cfg, blocks, &dfs, place, arena);
  add_loops(&cfg, &nesting, place, arena);
  return cfg;
}
