// The window is run through a cache of infinite size. Its first half only warms that up, so that a
// band which moves slowly is not charged for all its lines.
//
// An extent is the sum of the gaps between sorted addresses. Of 300 nodes of a list, say 200 lie in
// 2 MB of the heap and 100 in a mapping of 1 MB. Their gaps are about 10 kB, but for one of many
// gigabytes, which is left out: the extent is 3 MB.
#include "sampler/nests/irregularity.h"

#include "base/integer.h"

#include <math.h>

// A gap between runs of lines is left out if it is this large, and so many times what nine in ten
// are at most. A few gaps do not show what is usual.
enum { MIN_OUTLIER_BYTES = 1 << 20, OUTLIER_RATIO = 64, MIN_GAPS = 4 };
// An access with fewer in the second half of the window is judged by all of it.
enum { MIN_ELEMENTS = 4 };
enum { MAX_SKIPPED_LINES = 3 };
// Where most lines have a touched neighbour anyway, no order can be told.
static const double max_chance = 0.75;

double lc_extent_of(uint64_t *addresses, size_t count) {
  LC_SCRATCH(scratch);
  LC_ARRAY(uint64_t) gaps = {0};
  qsort(addresses, count, sizeof *addresses, lc_compare_uint64);
  double extent = LC_LINE_BYTES;
  for (size_t at = 1; at < count; at++) {
    uint64_t lines = addresses[at] / LC_LINE_BYTES - addresses[at - 1] / LC_LINE_BYTES;
    if (lines > 1)
      LC_PUSH(&scratch, &gaps, lines * LC_LINE_BYTES);
    else
      extent += (double)lines * LC_LINE_BYTES;
  }
  LC_SORT(gaps, lc_compare_uint64);
  uint64_t usual = gaps.count >= MIN_GAPS ? gaps.items[(gaps.count - 1) * 9 / 10] : 0;
  LC_EACH (gap, gaps)
    if (*gap < MIN_OUTLIER_BYTES || *gap / OUTLIER_RATIO < usual)
      extent += (double)*gap;
  return extent;
}

struct novelty {
  double elements, lines, pages, sequential;
};

// Returns whether the number is new to the set.
static bool insert(struct lc_map *set, uint64_t number, struct lc_arena *arena) {
  bool *is_member = lc_map_get(arena, set, &number, sizeof number, sizeof *is_member);
  bool is_new = !*is_member;
  *is_member = true;
  return is_new;
}

static bool contains(struct lc_map set, uint64_t number) {
  return lc_map_find(set, &number, sizeof number);
}

// Counts for each access over the whole window, and over its second half.
static void count_novelty(const struct lc_address_trace *trace, struct novelty *whole,
                          struct novelty *late) {
  LC_SCRATCH(scratch);
  struct lc_map lines = {0}, pages = {0};
  for (size_t at = 0; at < trace->window; at++) {
    const struct lc_traced_run *item = &trace->runs.items[at];
    uint64_t line = item->address / LC_LINE_BYTES;
    bool is_new = insert(&lines, line, &scratch);
    bool is_in_new_page = is_new && insert(&pages, item->address / LC_SMALL_PAGE_BYTES, &scratch);
    bool is_sequential = is_new && (contains(lines, line - 1) || contains(lines, line + 1));
    struct novelty *sums[] = {&whole[item->access->index], &late[item->access->index]};
    for (size_t half = 0; half <= (2 * at >= trace->window); half++) {
      sums[half]->elements++;
      sums[half]->lines += is_new;
      sums[half]->pages += is_in_new_page;
      sums[half]->sequential += is_sequential;
    }
  }
}

// The addresses that one access spans in the window.
struct span {
  struct lc_range range;
  uint32_t access;
};

static struct span span_of(const struct lc_traced_access *access) {
  struct lc_range range = {UINT64_MAX, 0};
  LC_EACH (seen, access->addresses)
    if (seen->is_in_window)
      range = (struct lc_range){LC_MIN(range.start, seen->address),
                                LC_MAX(range.end, seen->address + LC_LINE_BYTES)};
  return (struct span){range, access->index};
}

// Of sorted addresses. A stream may skip a line or two.
static double count_streams(const uint64_t *addresses, size_t count) {
  double streams = 1;
  for (size_t at = 1; at < count; at++)
    streams += addresses[at] - addresses[at - 1] > (uint64_t)MAX_SKIPPED_LINES * LC_LINE_BYTES;
  return streams;
}

static void set_common_extent(const struct lc_address_trace *trace, const struct span *first,
                              const struct span *end, struct lc_nest_access *accesses) {
  LC_SCRATCH(scratch);
  LC_ARRAY(uint64_t) addresses = {0};
  for (const struct span *span = first; span < end; span++)
    LC_EACH (seen, trace->accesses.items[span->access]->addresses)
      if (seen->is_in_window)
        LC_PUSH(&scratch, &addresses, seen->address);
  double extent = lc_extent_of(addresses.items, addresses.count);
  double streams = count_streams(addresses.items, addresses.count);
  for (const struct span *span = first; span < end; span++) {
    accesses[span->access].irregularity.streams = streams;
    accesses[span->access].first = first->range.start;
    accesses[span->access].irregularity.extent = extent;
  }
}

// Accesses whose spans overlap have one extent, as the copies in an unrolled loop do.
void lc_find_extents(const struct lc_address_trace *trace, const bool *is_irregular,
                     struct lc_nest *nest) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct span) spans = {0};
  LC_EACH (access, trace->accesses)
    if (is_irregular[(*access)->index])
      LC_PUSH(&scratch, &spans, span_of(*access));
  LC_SORT(spans, lc_compare_uint64);
  for (size_t first = 0, end = 0; first < spans.count; first = end) {
    uint64_t reach = spans.items[first].range.end;
    for (; end < spans.count && spans.items[end].range.start < reach; end++)
      reach = LC_MAX(reach, spans.items[end].range.end);
    set_common_extent(trace, spans.items + first, spans.items + end, nest->accesses.items);
  }
}

// In a small table, many a line lies next to a touched one by chance. A band that drifts is dense
// for a reason.
static double chance_of_neighbour(const struct lc_nest *nest, const struct lc_nest_access *access,
                                  const struct novelty *whole, const struct novelty *late) {
  for (size_t level = 0; level < LC_MAX_NEST_DEPTH; level++)
    if (access->strides[level])
      return 0;
  double touched = 0; // in the middle of the second half
  for (size_t at = 0; at < nest->accesses.count; at++)
    if (nest->accesses.items[at].first == access->first)
      touched += whole[at].lines - late[at].lines / 2;
  double untouched = 1 - fmin(1, touched * LC_LINE_BYTES / access->irregularity.extent);
  return 1 - untouched * untouched;
}

void lc_count_new_lines(const struct lc_address_trace *trace, struct lc_nest *nest) {
  LC_SCRATCH(scratch);
  struct novelty *whole = LC_NEW(&scratch, struct novelty, nest->accesses.count);
  struct novelty *late = LC_NEW(&scratch, struct novelty, nest->accesses.count);
  count_novelty(trace, whole, late);
  for (size_t at = 0; at < nest->accesses.count; at++) {
    struct lc_nest_access *access = &nest->accesses.items[at];
    if (!lc_nest_access_is_irregular(access))
      continue;
    struct novelty counted = late[at].elements >= MIN_ELEMENTS ? late[at] : whole[at];
    struct lc_irregularity *irregularity = &access->irregularity;
    irregularity->lines = counted.lines / counted.elements;
    irregularity->pages = counted.pages / counted.elements;
    irregularity->window = (whole[at].elements - counted.elements / 2) / access->runs;
    double sequential = counted.sequential / fmax(counted.lines, 1);
    double chance = chance_of_neighbour(nest, access, whole, late);
    if (sequential > chance && chance < max_chance)
      irregularity->sequential = (sequential - chance) / (1 - chance);
  }
}

// How far a pass through the trace has come in one access's addresses.
struct cursor {
  size_t next;
  uint64_t start, step; // of the latest entry, and from the one before to that
  double starts, erratic;
};

// Prefetchers go on to the next line, and repeat an instruction's last step.
static void see_start(struct cursor *cursor, uint64_t address, const struct lc_nest_access *access,
                      struct lc_map lines) {
  uint64_t step = address - cursor->start, line = address / LC_LINE_BYTES;
  bool is_repeated = lc_magnitude((int64_t)(step - cursor->step)) < LC_LINE_BYTES ||
                     step == (uint64_t)access->strides[1];
  if (cursor->start) {
    cursor->starts++;
    cursor->erratic += !is_repeated && !contains(lines, line) && !contains(lines, line - 1) &&
                       !contains(lines, line + 1);
  }
  cursor->start = address;
  cursor->step = step;
}

// The window may hold just one long row, so the entries after it count too.
static bool follows_skip(const struct lc_address_trace *trace,
                         const struct lc_traced_address *start) {
  struct lc_traced_entry before = trace->entries.items[start[-1].entry];
  struct lc_traced_entry own = trace->entries.items[start->entry];
  return !start->is_in_window &&
         (own.parent != before.parent || own.parent_iteration != before.parent_iteration + 1);
}

void lc_count_erratic_starts(const struct lc_address_trace *trace, struct lc_nest *nest) {
  LC_SCRATCH(scratch);
  struct lc_map lines = {0};
  struct cursor *cursors = LC_NEW(&scratch, struct cursor, nest->accesses.count);
  LC_EACH (item, trace->runs) {
    struct cursor *cursor = &cursors[item->access->index];
    const struct lc_traced_address *seen = &item->access->addresses.items[cursor->next];
    if (!cursor->next++ || seen[-1].entry != seen->entry) {
      if (cursor->start && follows_skip(trace, seen))
        cursor->start = 0;
      see_start(cursor, item->address, &nest->accesses.items[item->access->index], lines);
    }
    insert(&lines, item->address / LC_LINE_BYTES, &scratch);
  }
  for (size_t at = 0; at < nest->accesses.count; at++) {
    struct lc_nest_access *access = &nest->accesses.items[at];
    if (access->loop && access->strides[0] && !lc_nest_access_is_irregular(access) &&
        cursors[at].starts)
      access->erratic_starts = cursors[at].erratic / cursors[at].starts;
  }
}
