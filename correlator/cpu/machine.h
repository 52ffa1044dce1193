// The figures that describe a CPU. docs/cpu-models.md says what each means.
#pragma once

#include "base/array.h"
#include "base/target.h"
#include "cpu/evidence.h"
#include "cpu/hierarchy.h"

#include <stdbool.h>

enum { LC_MAX_PORTS = 64, LC_MAX_USES = 8, LC_MAX_SCHEDULERS = 8, LC_MAX_COMMIT_LINES = 16 };

// A bit for each of the CPU's ports.
typedef uint64_t lc_ports;

// Work that takes `cycles`, on any of the `ports`.
struct lc_use {
  lc_ports ports;
  double cycles;
};

struct lc_uses {
  unsigned count;
  struct lc_use items[LC_MAX_USES];
};

// Adds to the use of the same ports, if there is one.
void lc_uses_add(struct lc_uses *uses, lc_ports ports, double cycles);

// Structures whose entries are taken at dispatch and given back at retirement.
enum lc_window {
  LC_WINDOW_REORDER_BUFFER,
  LC_WINDOW_GENERAL_REGISTERS,
  LC_WINDOW_VECTOR_REGISTERS,
  LC_WINDOW_FLAGS,
  LC_WINDOW_LOADS,
  LC_WINDOW_STORES,
  LC_WINDOW_COUNT,
};

// Holds operations for its ports until they issue.
struct lc_scheduler {
  const char *name;
  lc_ports ports;
  unsigned size;
  unsigned queue;  // entries before it, where operations wait in order
  unsigned linger; // cycles for which an entry stays taken after it issues
};

// Work for exactly the ports `from` goes to the ports `to` instead.
struct lc_port_change {
  lc_ports from, to;
};

// What units lose although they have work.
struct lc_contention {
  lc_ports bound_ports; // among these, a micro-op's port is chosen at dispatch
  struct lc_uses idle;  // of a group of ports, for each dependent operation that runs in it
  double result_conflict_cycles; // lost by a recurrence when a slower result takes its bus
  double divider_switch_cycles;  // lost between a division and a square root
};

enum lc_access_class { LC_ACCESS_GENERAL, LC_ACCESS_VECTOR, LC_ACCESS_WIDE, LC_ACCESS_COUNT };

// The load or store part of an instruction. With no uses, it is what LLVM says.
struct lc_access_figures {
  double latency, throughput; // 0 if the file does not say
  struct lc_uses uses;
};

// Cycles from a store's data to a load of it.
struct lc_forwarding {
  double renamed; // the same 4 or 8 bytes, between general registers
  double general, vector;
  double wide;   // a load of 32 bytes or more; 0 if it is as `vector`
  double failed; // the store holds only part of what is loaded
};

// What a model file says of a class of instructions.
struct lc_rule {
  // An instruction is in the class if it meets each condition that is not empty.
  struct lc_strings mnemonics, opcodes; // shell patterns
  struct lc_indices bits, element_bits, lanes, address_terms, scale, shift;

  // These describe the computation, without its load or store. NaN if the rule does not say.
  double latency, throughput, micro_ops;
  double bypass;           // added to the latency for a reader that has no such figure itself
  double accumulator_lead; // how late a like instruction may supply the addend
  double flags_delay;      // added to the latency of what sets the flags that it reads
  bool has_uses, gives_false_dependency, has_false_dependency;
  struct lc_uses uses;

  // These describe the load or store, where it is no plain one: a pair, a structure or a gather.
  double load_latency;        // NaN if the rule does not say
  struct lc_uses access_uses; // empty likewise
};

// What a model file says of some string instructions or routines of the C library.
struct lc_string_rule {
  struct lc_strings names; // shell patterns
  unsigned max_bytes;      // 0 for any length
  double start_cycles, bytes_per_cycle;
};

// The core, as the port model sees it.
struct lc_machine {
  unsigned dispatch_width, vector_dispatch_width, retire_width;
  double taken_branch_cycles, call_cycles;
  // A cycle fetches so many instructions, from one aligned block of this size; 0 for no limit.
  unsigned fetch_width, fetch_bytes;
  unsigned fetch_span;      // the instructions in an entry of the op cache; 0 if it has none
  double full_block_cycles; // lost if the block at a branch's target needs a second group
  // A buffer of so many slots replays a small loop, unrolled into so many copies; 0 for none.
  unsigned loop_buffer_slots, loop_buffer_copies;
  struct lc_strings fuses_with_branch; // mnemonics
  bool fuses_memory, splits_indexed, splits_wide;
  bool eliminates_general_moves, eliminates_vector_moves, eliminates_zeroing;
  bool executes_self_moves; // as `mov %eax, %eax`, even if it eliminates the others

  bool is_in_order;
  unsigned windows[LC_WINDOW_COUNT]; // entries; 0 for no limit
  unsigned register_linger;          // cycles for which a register stays taken after retirement
  LC_ARRAY(struct lc_scheduler) schedulers;
  struct lc_contention contention;
  LC_ARRAY(struct lc_port_change) wide_ports; // for all SIMD work, if some of it has 512 bits

  struct lc_access_figures loads[LC_ACCESS_COUNT], stores[LC_ACCESS_COUNT];
  struct lc_uses bank_conflicts;     // added to an access that is wide, or at an indirect address
  struct lc_uses indirect_conflicts; // added to the latter on top of that
  struct lc_uses store_conflicts;    // added to a store that cannot keep out of the loads' way
  double scaled_index_latency;
  bool is_wide_by_register; // a load into a full vector is wide, however few bytes it reads
  unsigned load_split_bytes, store_split_bytes;
  lc_ports split_ports; // those that a split access takes twice; 0 for all
  // Added to a split access among whole ones, whose rhythm it breaks.
  struct lc_uses split_load_conflicts, split_store_conflicts;
  lc_ports store_commit;
  double commit_conflict_cycles; // added to a store's commit in a loop that loads as often
  unsigned commit_lines;         // that stay open for later stores to join; 0 for 1
  lc_ports unindexed_ports;      // those that cannot add an index to a store's address
  struct lc_forwarding forwarding;
  double locked_cycles; // 0 if the file does not say

  // How wide the vector units are, and how wide LLVM's tables take them to be; 0 for any width.
  unsigned datapath_bits, llvm_datapath_bits;
  LC_ARRAY(struct lc_rule) rules;               // for each figure, the first that gives it wins
  LC_ARRAY(struct lc_string_rule) string_rules; // the first that applies wins
};

// The cycles of "memset", or of a repeated "stosq", for that length; NaN if no rule applies.
double lc_string_cycles(const struct lc_machine *machine, const char *name, double bytes);

// A cache that is not known is all zeros.
struct lc_cache {
  unsigned bytes, ways, line_bytes;
  unsigned misses_per_set; // that can be in flight at once; 0 if a set has no limit of its own
};

// How many sets of a known cache are used by accesses that lie `stride` bytes apart. In 32 KiB with
// 8 ways and lines of 64 bytes, a stride of 1024 uses 4 of the 64 sets.
unsigned lc_cache_sets_reached(const struct lc_cache *cache, uint64_t stride);

struct lc_cpu {
  const char *name;  // LLVM's, such as "znver3"
  const char *title; // "AMD Zen 3"; the name if there is no model file
  const char *model; // the built-in file's name, or the path of the user's; NULL if there is none
  uint32_t checksum; // of that file's entries and its base's; 0 if there is none
  enum lc_arch arch;
  bool has_model_file;  // else every figure is LLVM's
  const char *checked;  // how the model was checked against hardware; NULL if it was not
  unsigned vector_bits; // its widest vector register, and SVE's length
  struct lc_strings port_names;
  struct lc_strings extensions; // that it has, although LLVM does not list them for it

  enum lc_evidence_kind evidence;
  double error_percent; // the mean error to expect on loops that the model was not fitted to

  double peak_flop;           // per cycle in double precision, an FMA counting twice; 0 if unknown
  unsigned threads_per_core;  // that its design allows; 0 if unknown
  double branch_miss_penalty; // cycles
  struct lc_cache l1;         // for data
  struct lc_hierarchy hierarchy;

  struct lc_machine machine;
  struct lc_tables *tables;
  struct lc_arena arena;
};
