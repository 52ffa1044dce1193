// The record: as a section, and as the rows that a section's checksums would keep a fuzzer from.
// Whatever is read must also survive being written and read again.
#include "fuzz.h"

#include "source/plugin_data.h"

#include <string.h>

static void check_round_trip(const struct lc_plugin_data *record, struct lc_arena *arena) {
  struct lc_buffer first = lc_rows_write(record, arena);
  struct lc_plugin_data copy;
  if (!lc_rows_read(first, arena, &copy))
    abort();
  struct lc_buffer second = lc_rows_write(&copy, arena);
  if (first.count != second.count)
    abort();
}

static void read_rows(const uint8_t *data, size_t size, struct lc_arena *arena) {
  struct lc_plugin_data record;
  if (lc_rows_read((struct lc_buffer){lc_arena_copy(arena, data, size, 1), size, size}, arena,
                   &record))
    check_round_trip(&record, arena);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

// Half the time, a section is unpacked to its first frame's rows before it is mutated.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  LC_SCRATCH(arena);
  struct lc_plugin_data_frames frames = lc_plugin_data_frames(data, size, &arena);
  struct lc_plugin_data record;
  if (seed % 2 && frames.count && lc_plugin_data_read(frames.items, &arena, &record)) {
    struct lc_buffer rows = lc_rows_write(&record, &arena);
    size = LC_MIN(rows.count, most);
    memcpy(data, rows.items, size);
  }
  return LLVMFuzzerMutate(data, size, most);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  LC_SCRATCH(arena);
  struct lc_plugin_data_frames frames = lc_plugin_data_frames(data, size, &arena);
  LC_EACH (frame, frames) {
    struct lc_plugin_data record;
    if (lc_plugin_data_read(frame, &arena, &record))
      check_round_trip(&record, &arena);
  }
  read_rows(data, size, &arena);
  return 0;
}
