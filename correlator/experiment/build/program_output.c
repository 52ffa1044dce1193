#include "experiment/build/program_output.h"

#include <stdio.h>

enum { MOST_LINES = 100000, SHOWN_BYTES = 160 };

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

void lc_transcript_add(struct lc_transcript *transcript, const char *path, struct lc_arena *arena) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return;
  size_t count = 0;
  for (struct line line; !feof(file) && read_line(file, count == MOST_LINES, &line); count++) {
    if (!transcript->runs)
      LC_PUSH(arena, &transcript->lines, {lc_arena_strdup(arena, line.start), .hash = line.hash});
    else if (count < transcript->lines.count)
      transcript->lines.items[count].varies |= transcript->lines.items[count].hash != line.hash;
  }
  fclose(file);
  transcript->length_varies |= count != transcript->lines.count;
  transcript->runs++;
}

static const struct lc_printed_line *line_at(const struct lc_transcript *transcript, size_t at) {
  static const struct lc_printed_line none = {0}, some = {.varies = true};
  if (at < transcript->lines.count)
    return &transcript->lines.items[at];
  return transcript->length_varies ? &some : &none;
}

struct lc_output_difference lc_transcripts_compare(const struct lc_transcript *first,
                                                   const struct lc_transcript *second) {
  for (size_t at = 0; at < LC_MAX(first->lines.count, second->lines.count); at++) {
    const struct lc_printed_line *a = line_at(first, at), *b = line_at(second, at);
    if (!a->varies && !b->varies && a->hash != b->hash)
      return (struct lc_output_difference){at + 1, {a->text, b->text}};
  }
  return (struct lc_output_difference){0};
}
