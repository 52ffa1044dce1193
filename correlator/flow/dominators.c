// Lengauer and Tarjan's algorithm, in its simple form with path compression. It takes
// O(edges log blocks) on any graph, which the iterative algorithms do not.
//
// A node's semidominator is the earliest node, in preorder, that reaches it through later nodes
// alone. In the diamond 0 -> 1 -> 2, 0 -> 3 -> 2, node 2 has the parent 1, but 0 reaches it through
// the later node 3. So its semidominator is 0, which here is also its dominator.
#include "flow/dominators.h"

#include "base/assert.h"
#include "flow/dfs.h"

// All by node. Nodes are linked to their parents from the last to the first.
struct linked {
  uint32_t *semidominator;
  uint32_t *ancestor; // LC_NO_INDEX until it is linked
  uint32_t *best;     // the node with the least semidominator on the way up to `ancestor`
  uint32_t *path;
};

// The node with the least semidominator between `node` and the root of its linked tree.
static uint32_t best_above(const struct linked *linked, uint32_t node) {
  uint32_t *ancestor = linked->ancestor, *best = linked->best, length = 0;
  for (uint32_t at = node; ancestor[at] != LC_NO_INDEX && ancestor[ancestor[at]] != LC_NO_INDEX;
       at = ancestor[at])
    linked->path[length++] = at;
  while (length--) {
    uint32_t at = linked->path[length], above = ancestor[at];
    if (linked->semidominator[best[above]] < linked->semidominator[best[at]])
      best[at] = best[above];
    ancestor[at] = ancestor[above];
  }
  return best[node];
}

static void find_dominators(struct lc_cfg *cfg, struct lc_arena *scratch) {
  struct lc_dfs dfs = lc_dfs_of(cfg->blocks.items, cfg->blocks.count, 0, scratch);
  struct linked linked = {lc_all_indices(dfs.count, scratch), lc_no_indices(dfs.count, scratch),
                          lc_all_indices(dfs.count, scratch), LC_NEW(scratch, uint32_t, dfs.count)};
  uint32_t *semi = linked.semidominator, *dominator = LC_NEW(scratch, uint32_t, dfs.count);
  struct lc_lists semidominated = lc_lists_create(dfs.count, dfs.count, scratch);
  for (uint32_t node = dfs.count - 1; node > 0; node--) {
    LC_EACH (predecessor, cfg->blocks.items[dfs.block[node]].predecessors) {
      uint32_t best = best_above(&linked, dfs.node[*predecessor]);
      semi[node] = LC_MIN(semi[node], semi[best]);
    }
    lc_lists_add(semidominated, semi[node], node);
    uint32_t parent = linked.ancestor[node] = dfs.parent[node];
    for (uint32_t below; (below = lc_lists_take(semidominated, parent)) != LC_NO_INDEX;) {
      uint32_t best = best_above(&linked, below);
      dominator[below] = semi[best] < semi[below] ? best : parent;
    }
  }
  for (uint32_t node = 1; node < dfs.count; node++) {
    if (dominator[node] != semi[node])
      dominator[node] = dominator[dominator[node]];
    cfg->blocks.items[dfs.block[node]].dominator = dfs.block[dominator[node]];
  }
}

// Numbers the dominator tree in preorder. A dominator comes before the blocks that it dominates.
static void rank_blocks(struct lc_cfg *cfg, struct lc_arena *scratch) {
  struct lc_block *blocks = cfg->blocks.items;
  for (size_t i = cfg->blocks.count; i--;) {
    blocks[i].dominated++;
    if (i)
      blocks[blocks[i].dominator].dominated += blocks[i].dominated;
  }
  uint32_t *ranks_given = LC_NEW(scratch, uint32_t, cfg->blocks.count);
  for (size_t i = 1; i < cfg->blocks.count; i++) {
    uint32_t dominator = blocks[i].dominator;
    LC_ASSERT(dominator < i);
    blocks[i].rank = blocks[dominator].rank + 1 + ranks_given[dominator];
    ranks_given[dominator] += blocks[i].dominated;
  }
}

// A loop has a second entry if a block other than its header has a dominator before the loop.
static void mark_irreducible_loops(struct lc_cfg *cfg, struct lc_arena *scratch) {
  uint32_t *earliest = lc_no_indices(cfg->loops.count, scratch);
  for (size_t i = cfg->blocks.count; i--;) {
    uint32_t loop = cfg->blocks.items[i].loop, dominator = cfg->blocks.items[i].dominator;
    if (lc_cfg_is_header(cfg, (uint32_t)i)) {
      cfg->loops.items[loop].is_irreducible = earliest[loop] < i;
      dominator = LC_MIN(dominator, earliest[loop]);
      loop = cfg->loops.items[loop].parent;
    }
    if (loop != LC_NO_INDEX)
      earliest[loop] = LC_MIN(earliest[loop], dominator);
  }
}

void lc_cfg_add_dominators(struct lc_cfg *cfg) {
  if (!cfg->blocks.count)
    return;
  LC_SCRATCH(scratch);
  find_dominators(cfg, &scratch);
  rank_blocks(cfg, &scratch);
  mark_irreducible_loops(cfg, &scratch);
}
