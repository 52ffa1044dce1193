// Reads the file that `perf record` writes: a header, the events' attributes, the records of all
// CPUs in no particular order, and then one section for each feature bit of the header.
#include "profile/collector.h"

#include <math.h>

enum { PIPE_HEADER_SIZE = 16, MOST_EVENTS = 256, MOST_WORDS = 4096 };
enum { RECORD_COMPRESSED = 81, RECORD_COMPRESSED_2 = 83, RECORD_AUXTRACE = 71 };
enum feature {
  FEATURE_BUILD_IDS = 2,
  FEATURE_HOST = 3,
  FEATURE_KERNEL = 4,
  FEATURE_ARCHITECTURE = 6,
  FEATURE_CORES = 7,
  FEATURE_CPU_TITLE = 8,
  FEATURE_COMMAND = 11,
};
enum { BUILD_ID_HAS_SIZE = 1 << 15, BUILD_ID_ROOM = 20 };

struct counter {
  struct perf_event_attr attributes;
  struct lc_cursor ids;
};

struct perf_file {
  const char *path;
  struct lc_bytes bytes;
  LC_ARRAY(struct counter) counters;
  struct lc_cursor data, feature_table;
  uint64_t features;
  struct lc_arena *arena;
};

struct timed_record {
  uint64_t time;
  const uint8_t *at;
};

struct timed_records {
  LC_ARRAY_FIELDS(struct timed_record);
};

static struct lc_error *damaged(const struct perf_file *file) {
  return lc_error_format("%s is damaged, or perf did not finish it; record it again", file->path);
}

static struct lc_cursor take_section(const struct perf_file *file, struct lc_cursor *from) {
  struct lc_cursor start = lc_cursor_at(file->bytes, lc_cursor_fixed(from, 8));
  return lc_cursor_take(&start, lc_cursor_fixed(from, 8));
}

static struct lc_error *read_header(struct perf_file *file, struct lc_arena *scratch) {
  struct lc_cursor header = lc_cursor_at(file->bytes, 8);
  if (lc_cursor_fixed(&header, 8) == PIPE_HEADER_SIZE)
    return lc_error_format("%s was written to a pipe; give `perf record -o` a file", file->path);
  uint64_t entry_size = lc_cursor_fixed(&header, 8);
  struct lc_cursor entries = take_section(file, &header);
  file->data = take_section(file, &header);
  lc_cursor_take(&header, 16);
  file->features = lc_cursor_fixed(&header, 8);
  while (entries.left && entry_size > 16 && file->counters.count < MOST_EVENTS) {
    struct counter counter = {0};
    struct lc_cursor attributes = lc_cursor_take(&entries, entry_size - 16);
    memcpy(&counter.attributes, attributes.at, LC_MIN(attributes.left, sizeof counter.attributes));
    counter.ids = take_section(file, &entries);
    LC_PUSH(scratch, &file->counters, counter);
  }
  if (header.failed || entries.failed || !file->counters.count || !file->data.left)
    return damaged(file);
  file->feature_table =
      lc_cursor_at(file->bytes, (uint64_t)(file->data.at - file->bytes.data) + file->data.left);
  return NULL;
}

static struct lc_cursor feature(const struct perf_file *file, enum feature wanted) {
  if (!(file->features >> wanted & 1))
    return (struct lc_cursor){0};
  struct lc_cursor table = file->feature_table;
  lc_cursor_take(&table,
                 16 * (uint64_t)__builtin_popcountll(file->features & ((1U << wanted) - 1)));
  return take_section(file, &table);
}

static const char *take_text(const struct perf_file *file, struct lc_cursor *cursor) {
  struct lc_cursor text = lc_cursor_take(cursor, lc_cursor_fixed(cursor, 4));
  return text.left ? lc_arena_strndup(file->arena, (const char *)text.at,
                                      strnlen((const char *)text.at, text.left))
                   : NULL;
}

static const char *text_of(const struct perf_file *file, enum feature wanted) {
  struct lc_cursor cursor = feature(file, wanted);
  return take_text(file, &cursor);
}

// perf keeps its own command line; the program's follows "--" if that is there.
static void read_run(const struct perf_file *file, struct lc_recording *out) {
  struct lc_cursor cores = feature(file, FEATURE_CORES), words = feature(file, FEATURE_COMMAND);
  out->machine = (struct lc_profile_machine){.host = text_of(file, FEATURE_HOST),
                                             .kernel = text_of(file, FEATURE_KERNEL),
                                             .architecture = text_of(file, FEATURE_ARCHITECTURE),
                                             .cpu_title = text_of(file, FEATURE_CPU_TITLE),
                                             .cores = (uint32_t)lc_cursor_fixed(&cores, 4),
                                             .hertz = NAN};
  lc_cursor_take(&words, 4);
  bool is_program = false;
  for (const char *word; out->command.count < MOST_WORDS && (word = take_text(file, &words));) {
    LC_PUSH(file->arena, &out->command, word);
    if (!is_program && strcmp(word, "--") == 0) {
      is_program = true;
      out->command.count = 0;
    }
  }
}

static void read_build_ids(const struct perf_file *file, struct lc_collector *collector) {
  for (struct lc_cursor records = feature(file, FEATURE_BUILD_IDS); records.left;) {
    struct lc_cursor record = lc_perf_record_take(&records);
    bool has_size = lc_cursor_fixed(&record, 8) >> 32 & BUILD_ID_HAS_SIZE;
    lc_cursor_take(&record, 4);
    struct lc_cursor id = lc_cursor_take(&record, BUILD_ID_ROOM);
    size_t size = lc_cursor_fixed(&record, 4) & UINT8_MAX;
    const char *path = lc_cursor_string(&record);
    if (!record.failed)
      lc_collector_expect(
          collector, path,
          (struct lc_bytes){id.at, has_size ? LC_MIN(size, id.left) : BUILD_ID_ROOM});
  }
}

static const struct perf_event_attr *attributes_by_id(const struct perf_file *file, uint64_t id) {
  for (size_t at = 1; at < file->counters.count; at++) {
    struct lc_cursor ids = file->counters.items[at].ids;
    // perf opens an event on each CPU in a row, and the kernel numbers them upwards.
    struct lc_cursor last = lc_cursor_at((struct lc_bytes){ids.at, ids.left}, ids.left - 8);
    if (ids.left && lc_cursor_fixed(&ids, 8) <= id && id <= lc_cursor_fixed(&last, 8))
      return &file->counters.items[at].attributes;
  }
  return &file->counters.items[0].attributes;
}

// Where layouts differ between events, a sample starts with its event's id and other records end
// with it. Only the first event's samples count, on every kind of core.
static bool parse_record(const struct perf_file *file, struct lc_cursor record,
                         struct lc_perf_event *event) {
  const struct perf_event_attr *first = &file->counters.items[0].attributes, *layout = first;
  if (first->sample_type & PERF_SAMPLE_IDENTIFIER) {
    struct lc_cursor id = record;
    bool is_sample = lc_cursor_fixed(&id, 4) == PERF_RECORD_SAMPLE;
    lc_cursor_take(&id, is_sample ? 4 : id.left - 8);
    layout = attributes_by_id(file, lc_cursor_fixed(&id, 8));
  }
  if (!lc_perf_event_parse(layout, record, event))
    return false;
  const struct perf_event_attr *own = attributes_by_id(file, event->id);
  if (event->type == PERF_RECORD_SAMPLE &&
      (own->type != first->type || (uint32_t)own->config != (uint32_t)first->config))
    event->type = PERF_RECORD_MAX;
  return true;
}

static int compare_records(const void *left, const void *right) {
  const struct timed_record *a = left, *b = right;
  return a->time != b->time ? LC_COMPARE(a->time, b->time) : LC_COMPARE(a->at, b->at);
}

static struct lc_error *order_records(const struct perf_file *file, struct timed_records *ordered,
                                      struct lc_arena *scratch) {
  for (struct lc_cursor records = file->data; records.left;) {
    struct lc_cursor record = lc_perf_record_take(&records);
    struct lc_perf_event event;
    if (!parse_record(file, record, &event))
      return damaged(file);
    if (event.type == RECORD_COMPRESSED || event.type == RECORD_COMPRESSED_2 ||
        event.type == RECORD_AUXTRACE)
      return lc_error_format("%s is compressed or holds a processor trace; record with plain "
                             "`perf record`, without -z",
                             file->path);
    if (event.type < PERF_RECORD_MAX)
      LC_PUSH(scratch, ordered, {event.time, record.at});
  }
  LC_SORT(*ordered, compare_records);
  return NULL;
}

// Returns the time from the first sample to the last.
static double collect(const struct perf_file *file, const struct timed_records *ordered,
                      struct lc_collector *collector) {
  uint64_t first = UINT64_MAX, last = 0;
  LC_EACH (timed, *ordered) {
    struct lc_cursor rest = lc_cursor_at(file->bytes, (uint64_t)(timed->at - file->bytes.data));
    struct lc_perf_event event;
    parse_record(file, lc_perf_record_take(&rest), &event);
    lc_collector_take(collector, &event);
    if (event.type == PERF_RECORD_SAMPLE) {
      first = LC_MIN(first, event.time);
      last = event.time;
    }
  }
  return first < last ? (double)(last - first) * 1e-9 : NAN;
}

static bool is_clock(const struct perf_event_attr *attributes) {
  return attributes->type == PERF_TYPE_SOFTWARE && attributes->config <= PERF_COUNT_SW_TASK_CLOCK;
}

static bool is_cycles(const struct perf_event_attr *attributes) {
  return attributes->type == PERF_TYPE_HARDWARE && attributes->freq && attributes->sample_freq &&
         (uint32_t)attributes->config == PERF_COUNT_HW_CPU_CYCLES;
}

struct lc_error *lc_perf_data_parse(const char *path, struct lc_bytes bytes, double written,
                                    struct lc_arena *arena, struct lc_recording *out) {
  LC_SCRATCH(scratch);
  struct perf_file file = {.path = path, .bytes = bytes, .arena = arena};
  LC_TRY(read_header(&file, &scratch));
  const struct perf_event_attr *event = &file.counters.items[0].attributes;
  if (!is_clock(event) && !is_cycles(event))
    return lc_error_format("the first event in %s does not measure time; record cpu-clock, or "
                           "cycles at a frequency",
                           path);
  struct timed_records ordered = {0};
  LC_TRY(order_records(&file, &ordered, &scratch));

  *out = (struct lc_recording){.rank = LC_NO_RANK, .user_seconds = NAN, .system_seconds = NAN};
  read_run(&file, out);
  struct lc_collector collector = {.arena = arena, .now = written};
  read_build_ids(&file, &collector);
  out->wall_seconds = collect(&file, &ordered, &collector);
  double seconds_per_period = 1e-9;
  if (is_cycles(event) && collector.total_period > 0) {
    seconds_per_period =
        (double)collector.sample_count / (double)event->sample_freq / collector.total_period;
    out->machine.hertz = 1 / seconds_per_period;
  }
  lc_collector_finish(&collector, seconds_per_period, out);
  return NULL;
}
