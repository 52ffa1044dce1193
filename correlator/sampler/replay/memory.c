#include "sampler/replay/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>

enum { PAGE_BYTES = 1024, STAMPED_BYTES = 4 };
enum { RED_ZONE_BYTES = 128, COMPARED_STACK_BYTES = 64 };

enum byte_state { UNREAD, KNOWN, UNKNOWN };

struct lc_memory_page {
  uint64_t address;
  uint8_t states[PAGE_BYTES];
  uint32_t stamps[PAGE_BYTES / STAMPED_BYTES];
  uint8_t bytes[PAGE_BYTES];
};

static struct lc_memory_page *page_at(struct lc_memory *memory, uint64_t address) {
  address -= address % PAGE_BYTES;
  size_t slot = (address * UINT64_C(0x9e3779b97f4a7c15) >> 40) % LC_COUNT_OF(memory->table);
  for (; memory->table[slot]; slot = (slot + 1) % LC_COUNT_OF(memory->table))
    if (memory->table[slot]->address == address)
      return memory->table[slot];
  if (memory->pages_used == LC_MAX_MEMORY_PAGES) {
    memory->error = ENOBUFS;
    return NULL;
  }
  if (memory->pages_used == memory->pool.count)
    LC_PUSH(memory->arena, &memory->pool, LC_NEW(memory->arena, struct lc_memory_page, 1));
  struct lc_memory_page *page = memory->table[slot] = memory->pool.items[memory->pages_used++];
  memset(page, 0, offsetof(struct lc_memory_page, bytes));
  page->address = address;
  return page;
}

static bool read_program(struct lc_memory *memory, uint64_t address, void *bytes, size_t size) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in another process
  struct iovec here = {bytes, size}, there = {(void *)address, size};
  if (process_vm_readv((pid_t)memory->tid, &here, 1, &there, 1, 0) == (ssize_t)size)
    return true;
  memory->error = errno ? errno : EFAULT;
  return false;
}

// A sample lacks what a leaf function keeps below the stack pointer. That can be had from the
// program only while it is still in the same call.
static bool is_in_same_call(struct lc_memory *memory) {
  uint8_t now[COMPARED_STACK_BYTES];
  return memory->stack.size >= sizeof now &&
         read_program(memory, memory->sampled.start, now, sizeof now) &&
         memcmp(now, memory->stack.data, sizeof now) == 0;
}

static void check_red_zone(struct lc_memory *memory, struct lc_memory_page *page) {
  uint64_t start = LC_MAX(memory->sampled.start - RED_ZONE_BYTES, page->address);
  uint64_t end = LC_MIN(memory->sampled.start, page->address + PAGE_BYTES);
  if (start >= end || is_in_same_call(memory))
    return;
  for (size_t at = start - page->address; at < end - page->address; at++)
    if (page->states[at] == UNREAD) {
      page->states[at] = UNKNOWN;
      page->stamps[at / STAMPED_BYTES] = LC_STAMP_LOST;
    }
}

static void fetch(struct lc_memory *memory, struct lc_memory_page *page) {
  uint8_t bytes[PAGE_BYTES];
  check_red_zone(memory, page);
  if (!read_program(memory, page->address, bytes, sizeof bytes))
    return;
  // It has no branch, so that it is vectorized.
  for (size_t at = 0; at < PAGE_BYTES; at++) {
    uint8_t is_unread = page->states[at] == UNREAD ? UINT8_MAX : 0;
    page->bytes[at] = (bytes[at] & is_unread) | (page->bytes[at] & ~is_unread);
    page->states[at] |= KNOWN & is_unread;
  }
}

// `bytes` is NULL for unknown ones.
static void write_bytes(struct lc_memory *memory, uint64_t address, const uint8_t *bytes,
                        size_t size, uint32_t stamp) {
  for (size_t done = 0, length; done < size; done += length) {
    size_t at = (address + done) % PAGE_BYTES;
    length = LC_MIN(size - done, PAGE_BYTES - at);
    struct lc_memory_page *page = page_at(memory, address + done);
    if (!page)
      return;
    memset(page->states + at, bytes ? KNOWN : UNKNOWN, length);
    if (bytes)
      memcpy(page->bytes + at, bytes + done, length);
    for (size_t word = at / STAMPED_BYTES; word * STAMPED_BYTES < at + length; word++)
      page->stamps[word] = stamp;
  }
}

void lc_memory_reset(struct lc_memory *memory, uint32_t tid, uint64_t stack_pointer,
                     struct lc_bytes stack) {
  memset((void *)memory->table, 0, sizeof memory->table);
  memory->pages_used = 0;
  memory->error = 0;
  memory->tid = tid;
  memory->stack = stack;
  memory->sampled = (struct lc_range){stack_pointer, stack_pointer + stack.size};
  write_bytes(memory, stack_pointer, stack.data, stack.size, 0);
}

struct lc_memory_cell lc_memory_load(struct lc_memory *memory, uint64_t address, unsigned size) {
  struct lc_memory_cell cell = {.width = (uint8_t)(8 * size)};
  struct lc_memory_page *page = NULL;
  for (unsigned done = 0; done < size; done++, cell.known_bits += 8) {
    size_t at = (address + done) % PAGE_BYTES;
    if (!done || !at)
      page = page_at(memory, address + done);
    if (!page)
      break;
    if (page->states[at] == UNREAD)
      fetch(memory, page);
    cell.stamp = LC_MAX(cell.stamp, page->stamps[at / STAMPED_BYTES]);
    if (page->states[at] != KNOWN)
      break;
    cell.bits |= (uint64_t)page->bytes[at] << 8 * done;
  }
  return cell;
}

void lc_memory_store(struct lc_memory *memory, uint64_t address, unsigned size,
                     struct lc_memory_cell value) {
  bool is_known = value.known_bits >= 8 * size;
  write_bytes(memory, address, is_known ? (const uint8_t *)&value.bits : NULL, size, value.stamp);
}
