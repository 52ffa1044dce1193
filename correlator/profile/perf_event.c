// The layouts are those of perf_event_open(2): which fields a record has depends on its event's
// attributes.
#include "profile/perf_event.h"

enum { BUILD_ID_ROOM = 20 };

static uint64_t word_if(struct lc_cursor *cursor, bool is_present) {
  return is_present ? lc_cursor_fixed(cursor, 8) : 0;
}

static struct lc_cursor take_words(struct lc_cursor *cursor, uint64_t count) {
  return lc_cursor_take(cursor, LC_MIN(count, UINT32_MAX) * 8);
}

static void take_ids(struct lc_cursor *cursor, struct lc_perf_event *event) {
  event->pid = (uint32_t)lc_cursor_fixed(cursor, 4);
  event->tid = (uint32_t)lc_cursor_fixed(cursor, 4);
}

static void skip_counts(struct lc_cursor *cursor, uint64_t format) {
  uint64_t members = format & PERF_FORMAT_GROUP ? lc_cursor_fixed(cursor, 8) : 1;
  word_if(cursor, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
  word_if(cursor, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
  take_words(cursor, members * (1 + !!(format & PERF_FORMAT_ID) + !!(format & PERF_FORMAT_LOST)));
}

static void parse_user_state(const struct perf_event_attr *attributes, struct lc_cursor *cursor,
                             struct lc_perf_event *event) {
  uint64_t abi = word_if(cursor, attributes->sample_type & PERF_SAMPLE_REGS_USER);
  struct lc_cursor registers =
      take_words(cursor, abi ? (uint64_t)__builtin_popcountll(attributes->sample_regs_user) : 0);
  if (abi == PERF_SAMPLE_REGS_ABI_64) {
    event->registers = registers;
    event->register_mask = attributes->sample_regs_user;
  }
  uint64_t room = word_if(cursor, attributes->sample_type & PERF_SAMPLE_STACK_USER);
  event->stack = lc_cursor_take(cursor, room);
  uint64_t filled = word_if(cursor, room);
  event->stack.left = LC_MIN(event->stack.left, filled);
}

// The kernel turns a clock's frequency into a fixed period in nanoseconds. For other events it
// varies the period, so that each sample stands for the same time.
static uint64_t default_period(const struct perf_event_attr *attributes) {
  if (attributes->freq && attributes->sample_freq)
    return 1000000000 / attributes->sample_freq;
  return attributes->sample_period;
}

static void parse_sample(const struct perf_event_attr *attributes, struct lc_cursor *cursor,
                         struct lc_perf_event *event) {
  uint64_t fields = attributes->sample_type;
  word_if(cursor, fields & PERF_SAMPLE_IDENTIFIER);
  event->ip = word_if(cursor, fields & PERF_SAMPLE_IP);
  if (fields & PERF_SAMPLE_TID)
    take_ids(cursor, event);
  event->time = word_if(cursor, fields & PERF_SAMPLE_TIME);
  word_if(cursor, fields & PERF_SAMPLE_ADDR);
  word_if(cursor, fields & PERF_SAMPLE_ID);
  word_if(cursor, fields & PERF_SAMPLE_STREAM_ID);
  if (fields & PERF_SAMPLE_CPU)
    event->cpu = (uint32_t)lc_cursor_fixed(cursor, 8) + 1;
  event->period =
      fields & PERF_SAMPLE_PERIOD ? lc_cursor_fixed(cursor, 8) : default_period(attributes);
  if (fields & PERF_SAMPLE_READ)
    skip_counts(cursor, attributes->read_format);
  event->chain = take_words(cursor, word_if(cursor, fields & PERF_SAMPLE_CALLCHAIN));
  // The user's state follows these, whose layouts change from kernel to kernel.
  if (!(fields & (PERF_SAMPLE_RAW | PERF_SAMPLE_BRANCH_STACK)))
    parse_user_state(attributes, cursor, event);
}

// Every other record ends with some of a sample's fields.
static void parse_trailer(const struct perf_event_attr *attributes, struct lc_cursor cursor,
                          struct lc_perf_event *event) {
  uint64_t fields = attributes->sample_type;
  size_t words = (size_t)__builtin_popcountll(fields & (PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                                        PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                                        PERF_SAMPLE_IDENTIFIER));
  lc_cursor_take(&cursor, cursor.left - 8 * words);
  event->time = word_if(&cursor, attributes->sample_id_all && fields & PERF_SAMPLE_TIME);
}

// A mapping of data gets an empty range.
static void parse_mapping(struct lc_cursor *cursor, struct lc_perf_event *event) {
  take_ids(cursor, event);
  event->range.start = lc_cursor_fixed(cursor, 8);
  event->range.end = event->range.start + lc_cursor_fixed(cursor, 8);
  event->offset = lc_cursor_fixed(cursor, 8);
  if (event->type == PERF_RECORD_MMAP2) {
    size_t size = lc_cursor_fixed(cursor, 4) & UINT8_MAX;
    struct lc_cursor id = lc_cursor_take(cursor, BUILD_ID_ROOM);
    if (event->misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
      event->build_id = (struct lc_bytes){id.at, LC_MIN(size, id.left)};
    lc_cursor_take(cursor, 8); // protection and flags
  }
  event->name = lc_cursor_string(cursor);
  if (event->misc & PERF_RECORD_MISC_MMAP_DATA)
    event->range.end = event->range.start;
}

bool lc_perf_event_parse(const struct perf_event_attr *attributes, struct lc_cursor record,
                         struct lc_perf_event *event) {
  *event = (struct lc_perf_event){.type = (uint32_t)lc_cursor_fixed(&record, 4)};
  event->misc = (uint16_t)lc_cursor_fixed(&record, 4);
  if (event->type != PERF_RECORD_SAMPLE)
    parse_trailer(attributes, record, event);
  switch (event->type) {
  case PERF_RECORD_SAMPLE:
    parse_sample(attributes, &record, event);
    break;
  case PERF_RECORD_MMAP:
  case PERF_RECORD_MMAP2:
    parse_mapping(&record, event);
    break;
  case PERF_RECORD_COMM:
    take_ids(&record, event);
    event->name = lc_cursor_string(&record);
    break;
  case PERF_RECORD_FORK:
    event->pid = (uint32_t)lc_cursor_fixed(&record, 4);
    event->parent_pid = (uint32_t)lc_cursor_fixed(&record, 4);
    break;
  case PERF_RECORD_LOST:
  case PERF_RECORD_LOST_SAMPLES:
    word_if(&record, event->type == PERF_RECORD_LOST); // the event's id
    event->lost = lc_cursor_fixed(&record, 8);
    break;
  default:
    break;
  }
  return !record.failed;
}

struct lc_cursor lc_perf_record_take(struct lc_cursor *records) {
  struct lc_cursor header = *records;
  uint64_t size = lc_cursor_fixed(&header, 8) >> 48;
  return lc_cursor_take(records, size < 8 ? UINT64_MAX : size);
}

uint64_t lc_perf_event_register(const struct lc_perf_event *event, unsigned number) {
  uint64_t bit = UINT64_C(1) << number;
  struct lc_cursor registers = event->registers;
  take_words(&registers, (uint64_t)__builtin_popcountll(event->register_mask & (bit - 1)));
  return word_if(&registers, event->register_mask & bit);
}
