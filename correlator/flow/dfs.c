// The search keeps its own stack, since a function may have too many blocks for recursion.
#include "flow/dfs.h"

#include <string.h>

uint32_t *lc_no_indices(size_t count, struct lc_arena *arena) {
  return memset(LC_NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

uint32_t *lc_all_indices(size_t count, struct lc_arena *arena) {
  uint32_t *indices = LC_NEW(arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++)
    indices[i] = i;
  return indices;
}

struct lc_lists lc_lists_create(size_t lists, size_t members, struct lc_arena *arena) {
  return (struct lc_lists){lc_no_indices(lists, arena), LC_NEW(arena, uint32_t, members)};
}

struct frame {
  uint32_t node, successors_done;
};

static int compare_frames(const void *a, const void *b) {
  return LC_COMPARE(((const struct frame *)a)->node, ((const struct frame *)b)->node);
}

static uint32_t add_node(struct lc_dfs *dfs, uint32_t block, uint32_t parent) {
  dfs->block[dfs->count] = block;
  dfs->parent[dfs->count] = parent;
  return dfs->node[block] = dfs->count++;
}

struct lc_dfs lc_dfs_of(const struct lc_block *blocks, size_t count, uint32_t entry,
                        struct lc_arena *arena) {
  struct lc_dfs dfs = {.block = LC_NEW(arena, uint32_t, count),
                       .node = lc_no_indices(count, arena),
                       .parent = LC_NEW(arena, uint32_t, count),
                       .postorder = LC_NEW(arena, uint32_t, count)};

  dfs.edges.capacity = 2 * count; // enough unless there are jump tables
  dfs.edges.items = LC_NEW(arena, struct lc_dfs_edge, dfs.edges.capacity);

  struct frame *stack = LC_NEW(arena, struct frame, count);
  stack[0].node = add_node(&dfs, entry, 0);
  for (uint32_t depth = 1, finished = 0; depth;) {
    struct frame *top = &stack[depth - 1];
    const struct lc_indices *successors = &blocks[dfs.block[top->node]].successors;
    if (top->successors_done == successors->count) {
      dfs.postorder[finished++] = top->node;
      depth--;
      continue;
    }
    uint32_t successor = successors->items[top->successors_done++];
    struct lc_dfs_edge edge = {top->node, dfs.node[successor], top->node};
    if (edge.to == LC_NO_INDEX) {
      edge.to = add_node(&dfs, successor, top->node);
      stack[depth++] = (struct frame){.node = edge.to};
    } else {
      // The stack holds the current node's ancestors, in ascending order. Those that came no later
      // than a visited node are that node's ancestors too.
      struct frame after = {.node = edge.to + 1};
      edge.ancestor =
          stack[lc_lower_bound(stack, depth, sizeof after, &after, compare_frames) - 1].node;
    }
    LC_PUSH(arena, &dfs.edges, edge);
  }
  return dfs;
}
