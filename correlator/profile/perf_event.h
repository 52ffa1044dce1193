// The records that the kernel's perf events write, in a ring buffer or in perf.data.
#pragma once

#include "image/cursor.h"

#include <linux/perf_event.h>

struct lc_perf_event {
  uint32_t type; // PERF_RECORD_...
  uint16_t misc;
  uint32_t pid, tid;
  uint64_t time;

  // A sample.
  uint64_t ip, period;
  uint32_t cpu;               // counted from 1; 0 if it was not recorded
  struct lc_cursor chain;     // 64-bit return addresses and context marks
  struct lc_cursor registers; // 64 bits each, for the bits of the mask
  uint64_t register_mask;
  struct lc_cursor stack; // from the stack pointer up

  // A mapping of code, or a new name.
  struct lc_range range;
  uint64_t offset;
  struct lc_bytes build_id;
  const char *name;

  uint32_t parent_pid; // of a fork
  uint64_t lost;
};

// The next record, with its header; `failed` at damage.
struct lc_cursor lc_perf_record_take(struct lc_cursor *records);
// Returns false if the record is damaged. The event points into it.
bool lc_perf_event_parse(const struct perf_event_attr *attributes, struct lc_cursor record,
                         struct lc_perf_event *event);

// A register of a sample, by the kernel's number for it; 0 if it was not recorded.
uint64_t lc_perf_event_register(const struct lc_perf_event *event, unsigned number);

static inline bool lc_perf_event_is_in_user_code(const struct lc_perf_event *event) {
  return (event->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
}

// Whether a record with this `misc` is about a virtual machine, whose addresses and paths are not
// the host's.
static inline bool lc_perf_is_of_guest(uint16_t misc) {
  unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
  return mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER;
}
