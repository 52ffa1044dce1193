// run_probes FIXED_BITS SVE_BITS runs each probe that such a host can, and prints what is wrong with
// what it did. It does not time them.
#include "base/text.h"
#include "calibrate/probes.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { LINE = 64, PAGE = 4096, WORDS_PER_LINE = LINE / 8, STREAM_LINES = PAGE / LINE };

static void expect(bool holds, const struct lc_probe *probe, const char *what) {
  if (!holds)
    printf("wrong: %s %s\n", probe->name, what);
}

// So many pages of a sweep's data, between two that may not be touched.
static uint64_t *guarded_data(size_t pages) {
  char *data = mmap(NULL, (pages + 2) * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  uint64_t *words = (uint64_t *)(data + PAGE);
  mprotect(words, pages * PAGE, PROT_READ | PROT_WRITE);
  for (size_t at = 0; at < pages * PAGE / 8; at++)
    words[at] = LC_SWEEP_WORD;
  return words;
}

// The stream that leads is so far ahead, with its own page.
enum { TRAILED_PAGES = 32 };
// Those of 4096 lines, and one for the skew.
enum { MISSED_PAGES = 65 };

static void run_streams(const struct lc_probe *probe) {
  unsigned streams = probe->operations / 4;
  uint64_t *words = guarded_data(streams);
  bool stores = lc_text_matches(probe->name, "line_store line_update triad");
  if (stores)
    memset(words, 0, PAGE);
  bool is_strided = lc_text_equal(probe->name, "strided_loads");
  probe->code(STREAM_LINES / 4, (char *)words, is_strided ? LINE : PAGE);
  for (size_t line = 0; line < STREAM_LINES; line++)
    expect(words[line * WORDS_PER_LINE] == LC_SWEEP_WORD, probe, "misses a line");
}

// One that takes each step in several parts of its data needs a page more for their skew.
static void run_walk(const struct lc_probe *probe) {
  size_t parts = lc_text_matches(probe->name, "random_loads random_updates") ? 8 : 1;
  struct lc_random_walk walk = {(char *)guarded_data(1 + (parts > 1)), STREAM_LINES - 1, LINE, 0,
                                1};
  struct lc_random_walk end = walk;
  probe->code(STREAM_LINES / probe->operations, (char *)&walk, 0);
  for (size_t line = 0; line < STREAM_LINES; line += parts) {
    end.index += end.step;
    end.step += LC_WALK_GROWTH;
  }
  expect(walk.index == end.index && walk.step == end.step, probe, "leaves its order");
}

// The fillers of this one are stores.
static void run_window(const struct lc_probe *probe, char *memory) {
  for (long fillers = 0; fillers <= LC_MAX_FILLERS; fillers += LC_FILLER_STEP) {
    long *stored = (long *)memory + 1;
    *stored = 1;
    probe->code(2, memory, fillers);
    if (lc_text_equal(probe->name, "stores"))
      expect(labs(*stored) == (fillers ? fillers : 1), probe, "jumps amiss");
  }
}

// Some cores are slower or faster on what is no ordinary number.
static void run_core(const struct lc_probe *probe, char *memory) {
  feclearexcept(FE_ALL_EXCEPT);
  probe->code(100, memory, 0);
  if (lc_text_matches(probe->name, "fp_add* fp_multiply* fma* divide* root*"))
    expect(!fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT), probe, "leaves the ordinary numbers");
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  struct lc_host_vectors vectors = {strtoul(argv[1], NULL, 10), strtoul(argv[2], NULL, 10)};
  LC_SCRATCH(scratch);
  char *memory = lc_probe_memory(&scratch);
  unsigned count = 0;
  for (const struct lc_probe *probe = lc_probes; probe->name; probe++) {
    if (!lc_host_vectors_allow(vectors, probe->bits))
      continue;
    count++;
    if (lc_text_matches(probe->name, "line_* four_streams triad strided_loads"))
      run_streams(probe);
    else if (lc_text_equal(probe->name, "trailing_streams"))
      probe->code(STREAM_LINES / 4, (char *)guarded_data(TRAILED_PAGES), PAGE);
    else if (lc_text_equal(probe->name, "stream_among_misses"))
      probe->code(512, (char *)guarded_data(MISSED_PAGES), LINE);
    else if (lc_text_starts_with(probe->name, "random_"))
      run_walk(probe);
    else if (lc_text_matches(probe->name, "reorder_buffer *_registers flags stores"))
      run_window(probe, memory);
    else
      run_core(probe, memory);
  }
  printf("ran %u probes\n", count);
}
