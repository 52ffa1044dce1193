// A bump allocator over a list of chunks. The first chunk has 4 KiB, and each further one twice as
// much, up to 1 MiB. A request that does not fit in the current chunk, and would bump more than
// half of the next, gets a chunk of its own, so that the free space is not lost.
#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK_SIZE = 4096, LARGEST_CHUNK_SIZE = 1 << 20 };

// AddressSanitizer sees an overrun only if something that it knows to be unused follows.
#ifdef LOOPCORR_SANITIZED
#include <sanitizer/asan_interface.h> // not part of every clang
enum { RED_ZONE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) (void)0
enum { RED_ZONE = 0 };
#endif

struct lc_chunk {
  struct lc_chunk *next;
  alignas(max_align_t) char memory[];
};

void *lc_check_allocation(void *memory) {
  if (!memory) {
    fputs("loopcorr: out of memory\n", stderr);
    _Exit(2);
  }
  return memory;
}

void lc_arena_deinit(struct lc_arena *arena) {
  for (struct lc_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  *arena = (struct lc_arena){0};
}

void lc_arena_adopt(struct lc_arena *arena, struct lc_arena *other) {
  struct lc_chunk **end = &other->chunks;
  while (*end)
    end = &(*end)->next;
  *end = arena->chunks;
  arena->chunks = other->chunks;
  *other = (struct lc_arena){0};
}

static char *add_chunk(struct lc_arena *arena, size_t size) {
  struct lc_chunk *chunk = lc_check_allocation(calloc(1, sizeof *chunk + size));
  chunk->next = arena->chunks;
  arena->chunks = chunk;
  ASAN_POISON_MEMORY_REGION(chunk->memory, size);
  return chunk->memory;
}

static void *bump(struct lc_arena *arena, size_t bytes) {
  if (bytes > arena->free_size || !arena->free_space) {
    size_t chunk_size = arena->next_chunk_size ? arena->next_chunk_size : FIRST_CHUNK_SIZE;
    if (bytes > chunk_size / 2)
      return add_chunk(arena, bytes);
    arena->free_space = add_chunk(arena, chunk_size);
    arena->free_size = chunk_size;
    arena->next_chunk_size = chunk_size < LARGEST_CHUNK_SIZE ? 2 * chunk_size : chunk_size;
  }
  void *memory = arena->free_space;
  arena->free_space += bytes;
  arena->free_size -= bytes;
  return memory;
}

void *lc_arena_alloc(struct lc_arena *arena, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
    return lc_check_allocation(NULL);
  void *memory = bump(arena, (bytes + RED_ZONE + alignof(max_align_t) - 1) & -alignof(max_align_t));
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  return memory;
}

void *lc_arena_copy(struct lc_arena *arena, const void *items, size_t count, size_t size) {
  void *copy = lc_arena_alloc(arena, count, size);
  if (count)
    memcpy(copy, items, count * size);
  return copy;
}

char *lc_arena_strdup(struct lc_arena *arena, const char *text) {
  return text ? lc_arena_strndup(arena, text, strlen(text)) : NULL;
}

char *lc_arena_strndup(struct lc_arena *arena, const char *text, size_t length) {
  length = strnlen(text, length);
  return memcpy(lc_arena_alloc(arena, length + 1, 1), text, length);
}

char *lc_arena_vprintf(struct lc_arena *arena, const char *format, va_list values) {
  char *text;
  if (vasprintf(&text, format, values) < 0)
    return lc_check_allocation(NULL);
  char *copy = lc_arena_strdup(arena, text);
  free(text);
  return copy;
}

char *lc_arena_printf(struct lc_arena *arena, const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *text = lc_arena_vprintf(arena, format, values);
  va_end(values);
  return text;
}
