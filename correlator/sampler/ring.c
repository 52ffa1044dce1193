#include "sampler/ring.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int lc_event_open(struct perf_event_attr *attributes, int tid, int cpu) {
  return (int)syscall(SYS_perf_event_open, attributes, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

uint64_t lc_event_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

bool lc_ring_map(struct lc_ring *ring, size_t pages) {
  ring->mapped_size = (pages + 1) * (size_t)sysconf(_SC_PAGESIZE);
  void *mapped = mmap(NULL, ring->mapped_size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->event, 0);
  ring->header = mapped == MAP_FAILED ? NULL : mapped;
  return ring->header;
}

void lc_ring_unmap(struct lc_ring *ring) {
  if (ring->header)
    munmap(ring->header, ring->mapped_size);
  ring->header = NULL;
}

void lc_ring_deinit(struct lc_ring *ring) {
  lc_ring_unmap(ring);
  close(ring->event);
}

size_t lc_ring_filled(const struct lc_ring *ring) {
  return __atomic_load_n(&ring->header->data_head, __ATOMIC_ACQUIRE) - ring->header->data_tail;
}

static bool parse(const struct lc_ring *ring, const struct perf_event_attr *attributes,
                  struct lc_cursor record, struct lc_perf_event *event) {
  if (lc_perf_event_parse(attributes, record, event))
    return true;
  if (!ring->faults || event->type != PERF_RECORD_SAMPLE ||
      !lc_perf_event_parse(ring->faults, record, event))
    return false;
  event->type = LC_RECORD_PAGE_FAULTS;
  return true;
}

void lc_ring_drain(struct lc_ring *ring, const struct perf_event_attr *attributes, uint64_t until,
                   struct lc_perf_events *events, struct lc_arena *arena) {
  struct perf_event_mmap_page *header = ring->header;
  size_t size = lc_ring_filled(ring), start = header->data_tail % header->data_size;
  if (!size)
    return;
  const uint8_t *data = (const uint8_t *)header + header->data_offset;
  uint8_t *bytes = LC_NEW(arena, uint8_t, size);
  size_t before_wrap = LC_MIN(size, header->data_size - start);
  memcpy(mempcpy(bytes, data + start, before_wrap), data, size - before_wrap);

  struct lc_cursor records = {bytes, size, false};
  for (struct lc_cursor rest = records; rest.left; records = rest) {
    struct lc_perf_event event;
    if (!parse(ring, attributes, lc_perf_record_take(&rest), &event))
      continue;
    if (event.time > until)
      break;
    LC_PUSH(arena, events, event);
  }
  __atomic_store_n(&header->data_tail, header->data_tail + size - records.left, __ATOMIC_RELEASE);
}
