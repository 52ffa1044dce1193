// Builds the tree from libyaml's events, by recursive descent. Aliases are refused and the depth is
// limited, so a small file cannot stand for a huge tree.
#include "cpu/yaml.h"

#include "base/text.h"

#include <string.h>
#include <yaml.h>
#include <zlib.h>

enum { MAX_DEPTH = 8, MAX_CHILDREN = 4096 };

struct reader {
  yaml_parser_t parser;
  yaml_event_t event;
  const char *name, *bytes;
  struct lc_arena *arena;
};

struct lc_yaml *lc_yaml_find(const struct lc_yaml *map, const char *key) {
  if (map && map->kind == LC_YAML_MAP)
    LC_EACH (child, *map)
      if (lc_text_equal(child->key, key))
        return child;
  return NULL;
}

struct lc_error *lc_yaml_error(const struct lc_yaml *node, const char *format, ...) {
  LC_SCRATCH(scratch);
  va_list values;
  va_start(values, format);
  const char *problem = lc_arena_vprintf(&scratch, format, values);
  va_end(values);
  if (!node->key)
    return lc_error_format("%s:%zu: %s", node->file, node->line, problem);
  return lc_error_format("%s:%zu: %s: %s", node->file, node->line, node->key, problem);
}

// Names a likely cause that the user cannot see.
static const char *hint(const struct reader *reader) {
  if (strstr(reader->bytes, "\xc2\xa0"))
    return "; the file has no-break spaces, which YAML does not take for spaces";
  return strstr(reader->bytes, "\n\t") ? "; indent with spaces, not tabs" : "";
}

static struct lc_error *advance(struct reader *reader) {
  const yaml_parser_t *parser = &reader->parser;
  yaml_event_delete(&reader->event);
  if (yaml_parser_parse(&reader->parser, &reader->event))
    return NULL;
  if (parser->error != YAML_READER_ERROR)
    return lc_error_format("%s:%zu: not valid YAML: %s%s", reader->name,
                           parser->problem_mark.line + 1, parser->problem, hint(reader));
  size_t line = 1;
  for (size_t at = 0; at < parser->problem_offset; at++)
    line += reader->bytes[at] == '\n';
  return lc_error_format("%s:%zu: %s; a model file is text, saved as UTF-8", reader->name, line,
                         parser->problem);
}

static const char *scalar_text(const struct reader *reader) {
  return lc_arena_strdup(reader->arena, (const char *)reader->event.data.scalar.value);
}

static struct lc_error *read_node(struct reader *reader, unsigned depth, struct lc_yaml *node);

static struct lc_error *read_child(struct reader *reader, unsigned depth, struct lc_yaml *parent) {
  struct lc_yaml child = {
      .file = reader->name, .line = reader->event.start_mark.line + 1, .key = parent->key};
  if (parent->count == MAX_CHILDREN)
    return lc_yaml_error(parent, "has more than %d entries", MAX_CHILDREN);
  if (parent->kind == LC_YAML_MAP) {
    if (reader->event.type != YAML_SCALAR_EVENT)
      return lc_yaml_error(&child, "expected a key");
    child.key = scalar_text(reader);
    const struct lc_yaml *earlier = lc_yaml_find(parent, child.key);
    if (earlier)
      return lc_yaml_error(&child, "already given on line %zu", earlier->line);
    LC_TRY(advance(reader));
  }
  LC_TRY(read_node(reader, depth + 1, &child));
  LC_PUSH(reader->arena, parent, child);
  return NULL;
}

// Starts at the node's first event, and stops at its last.
static struct lc_error *read_node(struct reader *reader, unsigned depth, struct lc_yaml *node) {
  yaml_event_type_t type = reader->event.type;
  node->text = type == YAML_SCALAR_EVENT ? scalar_text(reader) : "";
  if (type == YAML_SCALAR_EVENT)
    return NULL;
  if (type == YAML_ALIAS_EVENT)
    return lc_yaml_error(node, "aliases are not supported; quote text that starts with *");
  if (depth > MAX_DEPTH)
    return lc_yaml_error(node, "is nested too deeply");
  node->kind = type == YAML_MAPPING_START_EVENT ? LC_YAML_MAP : LC_YAML_LIST;
  while (true) {
    LC_TRY(advance(reader));
    if (reader->event.type == YAML_MAPPING_END_EVENT ||
        reader->event.type == YAML_SEQUENCE_END_EVENT)
      return NULL;
    LC_TRY(read_child(reader, depth, node));
  }
}

static struct lc_error *read_root(struct reader *reader, struct lc_yaml *root) {
  *root = (struct lc_yaml){.file = reader->name, .line = 1};
  do
    LC_TRY(advance(reader));
  while (reader->event.type == YAML_STREAM_START_EVENT ||
         reader->event.type == YAML_DOCUMENT_START_EVENT);
  if (reader->event.type != YAML_MAPPING_START_EVENT)
    return lc_yaml_error(root, "not a CPU model: expected keys such as `format: 1`%s",
                         hint(reader));
  LC_TRY(read_node(reader, 0, root));
  do
    LC_TRY(advance(reader));
  while (reader->event.type == YAML_DOCUMENT_END_EVENT);
  if (reader->event.type != YAML_STREAM_END_EVENT)
    return lc_error_format("%s:%zu: a second document starts here; a file holds one model",
                           reader->name, reader->event.start_mark.line + 1);
  return NULL;
}

struct lc_error *lc_yaml_parse(const char *bytes, size_t size, const char *name,
                               struct lc_arena *arena, struct lc_yaml *root) {
  struct reader reader = {.name = name, .bytes = bytes, .arena = arena};
  if (!yaml_parser_initialize(&reader.parser))
    lc_check_allocation(NULL);
  yaml_parser_set_input_string(&reader.parser, (const unsigned char *)bytes, size);
  struct lc_error *error = read_root(&reader, root);
  yaml_event_delete(&reader.event);
  yaml_parser_delete(&reader.parser);
  return error;
}

uint32_t lc_yaml_checksum(const struct lc_yaml *node, uint32_t checksum) {
  LC_EACH (child, *node) {
    checksum = crc32_z(checksum, (const Bytef *)child->key, strlen(child->key) + 1);
    checksum = crc32_z(checksum, (const Bytef *)child->text, strlen(child->text) + 1);
    checksum = lc_yaml_checksum(child, checksum);
  }
  return checksum;
}
