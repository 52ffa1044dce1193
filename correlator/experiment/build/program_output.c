#include "experiment/build/program_output.h"

#include <stdio.h>

enum { MAX_LINES = 100000, SHOWN_BYTES = 160 };

struct line {
  char start[SHOWN_BYTES + 1];
  uint64_t hash; // FNV-1a
};

// Up to a line break, or else to the end. False if nothing is left.
static bool read_line(FILE *file, bool to_end, struct line *line) {
  *line = (struct line){.hash = 0xcbf29ce484222325};
  size_t length = 0;
  int byte;
  while ((byte = getc_unlocked(file)) != EOF && (to_end || byte != '\n')) {
    line->hash = (line->hash ^ (unsigned)byte) * 0x100000001b3;
    if (length < SHOWN_BYTES)
      line->start[length++] = (char)byte;
  }
  return length || byte != EOF;
}

void lc_program_output_add(struct lc_program_output *output, const char *path,
                           struct lc_arena *arena) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return;
  size_t count = 0;
  for (struct line line; !feof(file) && read_line(file, count == MAX_LINES, &line); count++) {
    if (!output->runs)
      LC_PUSH(arena, &output->lines, {lc_arena_strdup(arena, line.start), .hash = line.hash});
    else if (count < output->lines.count)
      output->lines.items[count].varies |= output->lines.items[count].hash != line.hash;
  }
  fclose(file);
  output->length_varies |= count != output->lines.count;
  output->runs++;
}

static const struct lc_printed_line *line_at(const struct lc_program_output *output, size_t at) {
  static const struct lc_printed_line none = {0}, some = {.varies = true};
  if (at < output->lines.count)
    return &output->lines.items[at];
  return output->length_varies ? &some : &none;
}

struct lc_output_difference lc_program_outputs_compare(const struct lc_program_output *first,
                                                       const struct lc_program_output *second) {
  for (size_t at = 0; at < LC_MAX(first->lines.count, second->lines.count); at++) {
    const struct lc_printed_line *a = line_at(first, at), *b = line_at(second, at);
    if (!a->varies && !b->varies && a->hash != b->hash)
      return (struct lc_output_difference){at + 1, {a->text, b->text}};
  }
  return (struct lc_output_difference){0};
}
