// Runs the state machine of a line program, which turns opcodes into rows, one sequence at a time.
//
// A special opcode advances the address and the line at once. With GCC's parameters (opcode_base
// 13, line_range 14, line_base -5), opcode 75 is number 62 = 4 * 14 + 6 among them. It advances the
// address by 4 and the line by -5 + 6 = 1, and emits a row.
#include "image/line_program.h"

#include <dwarf.h>

struct machine {
  const struct lc_line_program *program;
  struct lc_cursor cursor;
  struct lc_row row;
  LC_ARRAY(struct lc_row) rows; // of the open sequence
  bool is_ascending;
  struct lc_sequences *sequences;
  struct lc_arena *arena, *scratch;
};

static void start_sequence(struct machine *machine) {
  machine->row =
      (struct lc_row){.file = 1, .line = 1, .is_statement = machine->program->is_statement};
  machine->rows.count = 0;
  machine->is_ascending = true;
}

static void emit_row(struct machine *machine) {
  if (machine->rows.count && machine->row.address < LC_LAST(machine->rows).address)
    machine->is_ascending = false; // as when a tombstone of -1 wraps around
  LC_PUSH(machine->scratch, &machine->rows, machine->row);
  machine->row.discriminator = 0;
}

static void end_sequence(struct machine *machine) {
  emit_row(machine);
  const struct lc_row *rows = machine->rows.items;
  struct lc_sequence sequence = {.range = {rows[0].address, machine->row.address},
                                 .count = machine->rows.count - 1};
  if (machine->is_ascending && sequence.range.start < sequence.range.end) {
    sequence.items = lc_arena_copy(machine->arena, rows, sequence.count, sizeof *rows);
    LC_PUSH(machine->arena, machine->sequences, sequence);
  }
  start_sequence(machine);
}

static void advance(struct machine *machine, uint64_t instructions) {
  machine->row.address += instructions * machine->program->instruction_size;
}

static void run_extended(struct machine *machine) {
  struct lc_cursor operands = lc_cursor_take(&machine->cursor, lc_cursor_uleb(&machine->cursor));
  uint8_t opcode = lc_cursor_fixed(&operands, 1);
  if (opcode == DW_LNE_end_sequence)
    end_sequence(machine);
  else if (opcode == DW_LNE_set_address)
    machine->row.address = lc_cursor_fixed(&operands, operands.left);
  else if (opcode == DW_LNE_set_discriminator)
    machine->row.discriminator = lc_cursor_uleb(&operands);
}

static void run_standard(struct machine *machine, uint8_t opcode) {
  const struct lc_line_program *program = machine->program;
  struct lc_cursor *cursor = &machine->cursor;
  switch (opcode) {
  case DW_LNS_copy:
    emit_row(machine);
    break;
  case DW_LNS_advance_pc:
    advance(machine, lc_cursor_uleb(cursor));
    break;
  case DW_LNS_advance_line:
    machine->row.line += lc_cursor_leb128(cursor, true);
    break;
  case DW_LNS_set_file:
    machine->row.file = lc_cursor_uleb(cursor);
    break;
  case DW_LNS_set_column:
    machine->row.column = lc_cursor_uleb(cursor);
    break;
  case DW_LNS_negate_stmt:
    machine->row.is_statement ^= 1;
    break;
  case DW_LNS_const_add_pc:
    advance(machine, (UINT8_MAX - program->opcode_base) / program->line_range);
    break;
  case DW_LNS_fixed_advance_pc:
    machine->row.address += lc_cursor_fixed(cursor, 2);
    break;
  default:
    for (unsigned at = 0; at < program->operand_counts[opcode - 1]; at++)
      lc_cursor_uleb(cursor);
  }
}

bool lc_line_program_run(const struct lc_line_program *program, struct lc_sequences *sequences,
                         struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct machine machine = {program, program->opcodes, .sequences = sequences, .arena = arena,
                            .scratch = &scratch};
  start_sequence(&machine);
  while (machine.cursor.left) {
    uint8_t opcode = lc_cursor_fixed(&machine.cursor, 1);
    if (opcode >= program->opcode_base) {
      int special = opcode - program->opcode_base;
      advance(&machine, special / program->line_range);
      machine.row.line += program->line_base + special % program->line_range;
      emit_row(&machine);
    } else if (opcode == 0) {
      run_extended(&machine);
    } else {
      run_standard(&machine, opcode);
    }
  }
  return !machine.cursor.failed && !machine.rows.count;
}
