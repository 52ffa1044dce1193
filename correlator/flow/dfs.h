// A depth-first search over blocks, which the loop forest and the dominators both start from. It
// numbers the reachable blocks in preorder; such a number is called a node.
#pragma once

#include "flow/cfg.h"

struct lc_dfs_edge {
  uint32_t from, to;
  // The deepest node of the search's tree that has both ends at or below it. The edge closes a
  // cycle if that is `to`.
  uint32_t ancestor;
};

struct lc_dfs {
  uint32_t count;
  uint32_t *block;     // by node
  uint32_t *node;      // by block; LC_NO_INDEX if it is unreachable
  uint32_t *parent;    // by node; the entry is its own
  uint32_t *postorder; // the nodes, as they were finished
  LC_ARRAY(struct lc_dfs_edge) edges;
};

struct lc_dfs lc_dfs_of(const struct lc_block *blocks, size_t count, uint32_t entry,
                        struct lc_arena *arena);

// Numbers in singly linked lists, each in at most one list at a time.
struct lc_lists {
  uint32_t *first; // by list; LC_NO_INDEX if it is empty
  uint32_t *next;  // by member
};

struct lc_lists lc_lists_create(size_t lists, size_t members, struct lc_arena *arena);

static inline void lc_lists_add(struct lc_lists lists, uint32_t list, uint32_t member) {
  lists.next[member] = lists.first[list];
  lists.first[list] = member;
}

// Removes a member and returns it; LC_NO_INDEX if there is none.
static inline uint32_t lc_lists_take(struct lc_lists lists, uint32_t list) {
  uint32_t member = lists.first[list];
  if (member != LC_NO_INDEX)
    lists.first[list] = lists.next[member];
  return member;
}

// That many times LC_NO_INDEX.
uint32_t *lc_no_indices(size_t count, struct lc_arena *arena);
// 0, 1, 2 and so on.
uint32_t *lc_all_indices(size_t count, struct lc_arena *arena);
