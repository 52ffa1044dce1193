// A result keeps no instructions, so a closer look reads the functions again. Loops are then timed
// as they run: with the code of small callees spliced in, and without that of inner loops' guards.
#pragma once

#include "analysis/function.h"
#include "model/timed_loop.h"

struct lc_reading {
  uint32_t function;
  struct lc_cfg cfg;
  struct lc_code code;
  struct lc_match match;
  struct lc_timed_loop *timed; // for each loop; without paths until lc_reading_time

  // One way from its entry to a return, with loops stepped over; empty if it cannot be spliced.
  struct lc_trace passage;
  bool has_one_way; // so `passage` is all that it runs outside its loops
  bool sought_passage;
};

// One thread's tools for one side. All that it reads lives in `analyst.results`.
struct lc_reader {
  struct lc_analyst analyst;
  LC_ARRAY(struct lc_reading *) readings;
};

// Whether or not this fails, the reader must be deinitialized. `arena` becomes its own.
LC_MUST_CHECK struct lc_error *
lc_reader_init(struct lc_reader *reader, const struct lc_module *module, struct lc_arena *arena);
void lc_reader_deinit(struct lc_reader *reader);

struct lc_reading *lc_reader_read(struct lc_reader *reader, uint32_t function);
// Forgets the readings, and frees their memory.
void lc_reader_clear(struct lc_reader *reader);

// Fills in `timed` for each of the instance's loops.
void lc_reading_time(struct lc_reader *reader, struct lc_reading *reading,
                     const struct lc_instance *instance);
// The trace with the passage of each small callee after its call.
struct lc_trace lc_reader_splice(struct lc_reader *reader, const struct lc_trace *trace);

// Whether the step calls a function, or jumps to one.
bool lc_step_calls(const struct lc_step *step);
// The callee whose passage was spliced in after this call, or NULL.
const struct lc_reading *lc_reader_spliced(const struct lc_reader *reader,
                                           const struct lc_step *call);
// Whether the instruction is the function's own, and not a callee's.
bool lc_reading_owns(const struct lc_reading *reading, const struct lc_insn *insn);
