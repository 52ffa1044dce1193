#include "flow/walk.h"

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

// The stack holds the current node's ancestors, in ascending order. Those that came no later than
// a visited node are its ancestors too.
static uint32_t common_ancestor(const struct frame *stack, uint32_t depth, uint32_t visited) {
  uint32_t low = 0;
  for (uint32_t high = depth; high - low > 1;) {
    uint32_t middle = (low + high) / 2;
    if (stack[middle].node <= visited)
      low = middle;
    else
      high = middle;
  }
  return stack[low].node;
}

static uint32_t add_node(struct lc_walk *walk, uint32_t block, uint32_t parent) {
  walk->block[walk->count] = block;
  walk->parent[walk->count] = parent;
  return walk->node[block] = walk->count++;
}

struct lc_walk lc_walk_blocks(const struct lc_block *blocks, size_t count, uint32_t entry,
                              struct lc_arena *arena) {
  struct lc_walk walk = {.block = LC_NEW(arena, uint32_t, count),
                         .node = lc_no_indices(count, arena),
                         .parent = LC_NEW(arena, uint32_t, count),
                         .postorder = LC_NEW(arena, uint32_t, count)};
  for (size_t i = 0; i < count; i++)
    walk.edges.capacity += blocks[i].successors.count;
  walk.edges.items = LC_NEW(arena, struct lc_walk_edge, walk.edges.capacity);

  struct frame *stack = LC_NEW(arena, struct frame, count);
  stack[0].node = add_node(&walk, entry, 0);
  for (uint32_t depth = 1, finished = 0; depth;) {
    struct frame *top = &stack[depth - 1];
    const struct lc_indices *successors = &blocks[walk.block[top->node]].successors;
    if (top->successors_done == successors->count) {
      walk.postorder[finished++] = top->node;
      depth--;
      continue;
    }
    uint32_t successor = successors->items[top->successors_done++];
    struct lc_walk_edge edge = {top->node, walk.node[successor], top->node};
    if (edge.to == LC_NO_INDEX) {
      edge.to = add_node(&walk, successor, top->node);
      stack[depth++] = (struct frame){.node = edge.to};
    } else {
      edge.ancestor = common_ancestor(stack, depth, edge.to);
    }
    walk.edges.items[walk.edges.count++] = edge;
  }
  return walk;
}
