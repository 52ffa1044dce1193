// A row is a tag, a size, and fields, all as LEB128 numbers. A reader skips tags that it does not
// know and fields past those that it expects, and takes missing fields as 0, so a release can add
// both. One function per kind of row lists its fields, and serves for reading and for writing.
//
// A pragma one line above its loop, whose text is the third string, is the bytes 7 2 3 1: the tag,
// the size, the string's number, and -1 in zigzag encoding.
#include "source/plugin_data_rows.h"

#include "base/map.h"

#include <string.h>

enum tag { STRING = 1, UNIT, SYMBOL, LOOP, INSTANTIATION, ACCESS, PRAGMA, DECISION };
enum { MAX_LOOPS = 1 << 18, MAX_ROWS = 1 << 22 };

struct codec {
  bool writing, damaged;
  struct lc_arena *arena;
  struct lc_buffer row;      // written so far, or left to read
  struct lc_buffer output;   // when writing
  struct lc_map numbers;     // of the strings, when writing
  struct lc_strings strings; // written or read so far
  uint32_t line;             // of the latest loop: other lines count from it
};

static void put_number(struct lc_arena *arena, struct lc_buffer *buffer, uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    LC_PUSH(arena, buffer, (uint8_t)(value | 0x80));
  LC_PUSH(arena, buffer, (uint8_t)value);
}

static uint64_t take_number(struct lc_buffer *buffer) {
  uint64_t value = 0;
  for (unsigned shift = 0; buffer->count && shift < 64; shift += 7) {
    uint8_t byte = *buffer->items++;
    buffer->count--;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      break;
  }
  return value;
}

static void put_row(struct codec *codec, enum tag tag, const uint8_t *bytes, size_t size) {
  put_number(codec->arena, &codec->output, tag);
  put_number(codec->arena, &codec->output, size);
  for (size_t i = 0; i < size; i++)
    LC_PUSH(codec->arena, &codec->output, bytes[i]);
}

// Each field function writes its argument and returns it, or returns what it read.
static uint64_t number(struct codec *codec, uint64_t value) {
  if (!codec->writing)
    return take_number(&codec->row);
  put_number(codec->arena, &codec->row, value);
  return value;
}

static int64_t signed_number(struct codec *codec, int64_t value) {
  uint64_t zigzag = number(codec, ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0));
  return (int64_t)((zigzag >> 1) ^ -(zigzag & 1));
}

// A later release's enumerator reads as the first, which stands for "other" or "unknown".
static unsigned enumerator(struct codec *codec, unsigned value, unsigned last) {
  uint64_t chosen = number(codec, value);
  return chosen <= last ? chosen : 0;
}

static uint64_t intern(struct codec *codec, const char *text) {
  uint64_t *known = lc_map_get(codec->arena, &codec->numbers, text, strlen(text), sizeof *known);
  if (!*known) {
    LC_PUSH(codec->arena, &codec->strings, text);
    *known = codec->strings.count;
    put_row(codec, STRING, (const uint8_t *)text, strlen(text));
  }
  return *known;
}

static const char *string(struct codec *codec, const char *text) {
  uint64_t index = number(codec, codec->writing && text ? intern(codec, text) : 0);
  codec->damaged |= index > codec->strings.count;
  return index && !codec->damaged ? codec->strings.items[index - 1] : NULL;
}

static const char *required_string(struct codec *codec, const char *text) {
  text = string(codec, text);
  codec->damaged |= !text;
  return text;
}

static uint32_t line(struct codec *codec, uint32_t value) {
  return codec->line + (uint32_t)signed_number(codec, (int64_t)value - codec->line);
}

static void position(struct codec *codec, struct lc_position *at, const char *file) {
  at->file = file;
  at->line = line(codec, at->line);
  at->column = number(codec, at->column);
}

static void constant(struct codec *codec, struct lc_constant *field) {
  field->known = number(codec, field->known);
  if (field->known)
    field->value = signed_number(codec, field->value);
}

static void unit_fields(struct codec *codec, struct lc_plugin_data *data) {
  data->unit.path = required_string(codec, data->unit.path);
  data->unit.compiler = string(codec, data->unit.compiler);
  data->unit.cpu = string(codec, data->unit.cpu);
  data->producer_hash = number(codec, data->producer_hash);
  data->unit.flags = string(codec, data->unit.flags);
}

static void counter_fields(struct codec *codec, struct lc_source_loop *loop) {
  loop->counter = string(codec, loop->counter);
  constant(codec, &loop->step);
  constant(codec, &loop->first);
  constant(codec, &loop->limit);
  constant(codec, &loop->trip_count);
}

// `parent` is how many loops back the parent stands, or 0.
static void loop_fields(struct codec *codec, struct lc_source_loop *loop, uint64_t *parent) {
  position(codec, &loop->at, required_string(codec, loop->at.file));
  codec->line = loop->at.line;
  position(codec, &loop->start, loop->at.file);
  position(codec, &loop->body, loop->at.file);
  position(codec, &loop->end, loop->at.file);
  *parent = number(codec, *parent);
  loop->statement = enumerator(codec, loop->statement, LC_STATEMENT_RANGE_FOR);
  loop->in_system_header = number(codec, loop->in_system_header);
  loop->has_early_exit = number(codec, loop->has_early_exit);
  loop->is_shared_out = number(codec, loop->is_shared_out);
  loop->function = string(codec, loop->function);
  loop->text = string(codec, loop->text);
  counter_fields(codec, loop);
  loop->suspends = number(codec, loop->suspends);
}

static void instantiation_fields(struct codec *codec, struct lc_source_loop *loop) {
  loop->linkage_hash = number(codec, loop->linkage_hash);
  counter_fields(codec, loop);
}

static void access_fields(struct codec *codec, struct lc_source_access *access) {
  position(codec, &access->at, required_string(codec, access->at.file));
  access->array = string(codec, access->array);
  access->is_store = number(codec, access->is_store);
  access->is_conditional = number(codec, access->is_conditional);
  access->element_bytes = number(codec, access->element_bytes);
  access->stride = enumerator(codec, access->stride, LC_SOURCE_STRIDE_INDIRECT);
  access->stride_bytes = signed_number(codec, access->stride_bytes);
}

static void pragma_fields(struct codec *codec, struct lc_pragma *pragma) {
  pragma->text = required_string(codec, pragma->text);
  pragma->line = line(codec, pragma->line);
}

static void decision_fields(struct codec *codec, struct lc_decision *decision) {
  decision->kind = enumerator(codec, decision->kind, LC_DECISION_INLINER);
  decision->pass = required_string(codec, decision->pass);
  decision->name = required_string(codec, decision->name);
  decision->message = required_string(codec, decision->message);
  decision->applied = number(codec, decision->applied);
  decision->scalable = number(codec, decision->scalable);
  decision->runtime_remainder = number(codec, decision->runtime_remainder);
  decision->width = number(codec, decision->width);
  decision->interleave = number(codec, decision->interleave);
  decision->count = number(codec, decision->count);
  decision->function = string(codec, decision->function);
  position(codec, &decision->at, required_string(codec, decision->at.file));
}

static void end_row(struct codec *codec, enum tag tag) {
  put_row(codec, tag, codec->row.items, codec->row.count);
  codec->row.count = 0;
}

static void write_parts(struct codec *codec, const struct lc_source_loop *loop) {
  LC_EACH (access, loop->accesses) {
    access_fields(codec, access);
    end_row(codec, ACCESS);
  }
  LC_EACH (pragma, loop->pragmas) {
    pragma_fields(codec, pragma);
    end_row(codec, PRAGMA);
  }
  LC_EACH (decision, loop->decisions) {
    decision_fields(codec, decision);
    end_row(codec, DECISION);
  }
  LC_EACH (instantiation, loop->instantiations) {
    instantiation_fields(codec, instantiation);
    end_row(codec, INSTANTIATION);
    write_parts(codec, instantiation);
  }
}

struct lc_buffer lc_rows_write(const struct lc_plugin_data *data, struct lc_arena *arena) {
  struct codec codec = {.writing = true, .arena = arena};
  struct lc_plugin_data copy = *data;
  unit_fields(&codec, &copy);
  end_row(&codec, UNIT);
  LC_EACH (symbol, copy.symbols) {
    number(&codec, *symbol);
    end_row(&codec, SYMBOL);
  }
  LC_EACH (loop, copy.unit.loops) {
    uint64_t parent = loop->parent ? loop - loop->parent : 0;
    loop_fields(&codec, loop, &parent);
    end_row(&codec, LOOP);
    write_parts(&codec, loop);
  }
  return codec.output;
}

// Reads a row that belongs to the latest loop, or to its latest instantiation.
static void read_part(struct codec *codec, uint64_t tag, struct lc_source_loop *loop) {
  struct lc_source_loop *owner = loop->instantiations.count ? &LC_LAST(loop->instantiations) : loop;
  if (tag == INSTANTIATION) {
    LC_PUSH(codec->arena, &loop->instantiations, {.at = loop->at});
    instantiation_fields(codec, &LC_LAST(loop->instantiations));
  } else if (tag == ACCESS) {
    LC_PUSH(codec->arena, &owner->accesses, {0});
    access_fields(codec, &LC_LAST(owner->accesses));
  } else if (tag == PRAGMA) {
    LC_PUSH(codec->arena, &loop->pragmas, {0});
    pragma_fields(codec, &LC_LAST(loop->pragmas));
  } else if (tag == DECISION) {
    LC_PUSH(codec->arena, &loop->decisions, {0});
    decision_fields(codec, &LC_LAST(loop->decisions));
  }
}

static void read_row(struct codec *codec, uint64_t tag, struct lc_plugin_data *data,
                     struct lc_indices *parents) {
  struct lc_arena *arena = codec->arena;
  if (tag == STRING) {
    LC_PUSH(arena, &codec->strings,
            lc_arena_strndup(arena, (const char *)codec->row.items, codec->row.count));
  } else if (tag == UNIT) {
    unit_fields(codec, data);
  } else if (tag == SYMBOL) {
    LC_PUSH(arena, &data->symbols, number(codec, 0));
  } else if (tag == LOOP) {
    uint64_t parent = 0;
    LC_PUSH(arena, &data->unit.loops, {0});
    loop_fields(codec, &LC_LAST(data->unit.loops), &parent);
    codec->damaged |= parent > parents->count;
    LC_PUSH(arena, parents, parent);
  } else if (data->unit.loops.count) {
    read_part(codec, tag, &LC_LAST(data->unit.loops));
  }
}

bool lc_rows_read(struct lc_buffer rows, struct lc_arena *arena, struct lc_plugin_data *out) {
  *out = (struct lc_plugin_data){.unit.origin = LC_SOURCE_FROM_PLUGIN};
  struct codec codec = {.arena = arena};
  struct lc_indices parents = {0};
  for (size_t row_count = 0, loop_count = 0; rows.count && !codec.damaged; row_count++) {
    uint64_t tag = take_number(&rows);
    uint64_t size = take_number(&rows);
    loop_count += tag == LOOP || tag == INSTANTIATION;
    if (size > rows.count || row_count > MAX_ROWS || loop_count > MAX_LOOPS)
      return false;
    codec.row = (struct lc_buffer){.items = rows.items, .count = size};
    read_row(&codec, tag, out, &parents);
    rows.items += size;
    rows.count -= size;
  }
  if (codec.damaged || !out->unit.path)
    return false;
  lc_source_unit_link(&out->unit, parents, arena);
  return true;
}
