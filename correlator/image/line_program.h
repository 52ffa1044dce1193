// Decodes a unit's line table, DWARF 2 to 5. libdw would hide the files' checksums, and sort all
// sequences together, which mixes the rows of discarded functions into live code.
#pragma once

#include "base/unit.h"
#include "image/cursor.h"
#include "image/dwarf.h"

struct lc_line_program {
  unsigned first_file; // the number of the unit's first file: 0 since DWARF 5, else 1
  uint8_t instruction_size, line_range, opcode_base;
  int8_t line_base;
  bool is_statement;
  const uint8_t *operand_counts; // of the standard opcodes, from 1
  struct lc_cursor opcodes;
};

struct lc_row {
  uint64_t address;
  uint32_t file, line, discriminator;
  uint32_t column : 31, is_statement : 1;
};

// Rows for one run of code, ascending; the first is at its start.
struct lc_sequence {
  struct lc_range range;
  const struct lc_row *items;
  size_t count;
};

struct lc_sequences {
  LC_ARRAY_FIELDS(struct lc_sequence);
};

// Reads the header at `offset`, and its files into `unit`, whose folder must be set. False if it
// is damaged.
bool lc_line_program_read(struct lc_line_program *program, const struct lc_dwarf *dwarf,
                          uint64_t offset, struct lc_unit *unit, struct lc_arena *arena);
// Appends all its sequences, those of discarded code too. False if it breaks off.
bool lc_line_program_run(const struct lc_line_program *program, struct lc_sequences *sequences,
                         struct lc_arena *arena);
