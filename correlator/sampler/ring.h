// A perf event, and the ring buffer that the kernel writes its records to.
#pragma once

#include "profile/perf_event.h"

struct lc_ring {
  int event;
  struct perf_event_mmap_page *header; // NULL if it is not mapped
  size_t mapped_size;
  // Of an event for page faults that writes here too, with samples shorter than any other; or NULL.
  const struct perf_event_attr *faults;
};

struct lc_perf_events {
  LC_ARRAY_FIELDS(struct lc_perf_event);
};

// A descriptor, or -1 and errno.
int lc_event_open(struct perf_event_attr *attributes, int tid, int cpu);
// Nanoseconds on the clock that stamps the events.
uint64_t lc_event_now(void);

// `pages` is a power of two, and one more is locked for the header. While the ring is not mapped,
// its event counts but writes nothing.
bool lc_ring_map(struct lc_ring *ring, size_t pages);
void lc_ring_unmap(struct lc_ring *ring);
// Closes the event too.
void lc_ring_deinit(struct lc_ring *ring);
size_t lc_ring_filled(const struct lc_ring *ring);
// Moves the records that are no later than `until` into the arena.
void lc_ring_drain(struct lc_ring *ring, const struct perf_event_attr *attributes, uint64_t until,
                   struct lc_perf_events *events, struct lc_arena *arena);

// The type that a sample of a ring's `faults` is read with, and the faults that it stands for.
enum { LC_RECORD_PAGE_FAULTS = UINT16_MAX, LC_FAULTS_PER_RECORD = 32 };
