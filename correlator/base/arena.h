// An arena hands out zeroed memory that is freed all at once. One arena serves one piece of work,
// such as the analysis of a function, so results may point at each other freely. Allocation cannot
// fail: running out of memory ends the process with a message.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define LC_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define LC_CLEANUP(function) __attribute__((cleanup(function)))

// All zeros is an empty arena.
struct lc_arena {
  struct lc_chunk *chunks;
  size_t next_chunk_size;
  char *free_space;
  size_t free_size;
};

// Declares an arena that lives until the end of the enclosing block.
#define LC_SCRATCH(name) LC_CLEANUP(lc_arena_deinit) struct lc_arena name = {0}

#define LC_NEW(arena, type, count) ((type *)lc_arena_alloc((arena), (count), sizeof(type)))

void lc_arena_deinit(struct lc_arena *arena);
// Takes over the memory of `other`, which becomes empty.
void lc_arena_adopt(struct lc_arena *arena, struct lc_arena *other);

__attribute__((returns_nonnull)) void *lc_arena_alloc(struct lc_arena *arena, size_t count,
                                                      size_t size);
__attribute__((returns_nonnull)) void *lc_arena_copy(struct lc_arena *arena, const void *items,
                                                     size_t count, size_t size);
// NULL stays NULL.
char *lc_arena_strdup(struct lc_arena *arena, const char *text);
char *lc_arena_strndup(struct lc_arena *arena, const char *text, size_t length);
LC_PRINTF(2, 3) char *lc_arena_printf(struct lc_arena *arena, const char *format, ...);
LC_PRINTF(2, 0) char *lc_arena_vprintf(struct lc_arena *arena, const char *format, va_list values);

// Passes on what malloc or a library returned, unless that is NULL.
__attribute__((returns_nonnull)) void *lc_check_allocation(void *memory);
