// LLVM's machine-code layer, which has no C API: the operands of an instruction, and the scheduling
// tables of every CPU that LLVM knows. Strings that it returns are static.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/array.h"
#include "base/target.h"

// One thread's own; only the functions that take it as const are safe from any thread.
struct lc_mc;

// `cpu` is one of lc_mc_cpu_names, or NULL for none in particular. Either way the handle decodes
// every extension of the architecture.
struct lc_mc *lc_mc_create(enum lc_arch arch, const char *cpu);
void lc_mc_destroy(struct lc_mc *mc);

// Instructions

enum lc_mc_operand_kind { LC_MC_OPERAND_OTHER, LC_MC_OPERAND_REGISTER, LC_MC_OPERAND_IMMEDIATE };

struct lc_mc_operand {
  enum lc_mc_operand_kind kind;
  unsigned reg;        // LLVM's number; 0 is no register
  int64_t value;       // of an immediate, as encoded: neither scaled nor added to the address
  int tied_to;         // the earlier operand that is the same register, or -1
  bool is_address;     // part of an x86 memory operand
  bool is_pc_relative; // an immediate that counts from the instruction's address
};

enum { LC_MC_MAX_OPERANDS = 16, LC_MC_MAX_IMPLICIT = 16 };

struct lc_mc_registers {
  unsigned count, items[LC_MC_MAX_IMPLICIT];
};

struct lc_mc_insn {
  unsigned opcode; // below lc_mc_opcode_count
  unsigned length;
  unsigned operand_count, def_count; // the first `def_count` operands are written
  struct lc_mc_operand operands[LC_MC_MAX_OPERANDS];
  struct lc_mc_registers implicit_uses, implicit_defs;
  bool may_load, may_store;
};

// False if the bytes are no instruction. The handle remembers the one that it decoded last.
bool lc_mc_decode(struct lc_mc *mc, const uint8_t *bytes, size_t size, struct lc_mc_insn *insn);
// The last instruction as LLVM prints it, tabs included, as if it stood at `address`.
const char *lc_mc_text(struct lc_mc *mc, uint64_t address, struct lc_arena *arena);

unsigned lc_mc_opcode_count(const struct lc_mc *mc);
const char *lc_mc_opcode_name(const struct lc_mc *mc, unsigned opcode); // "FMLAv2f64"
unsigned lc_mc_register_count(const struct lc_mc *mc);
const char *lc_mc_register_name(const struct lc_mc *mc, unsigned reg); // "X3", "Q0_Q1", "NZCV"

// CPUs

struct lc_strings lc_mc_cpu_names(const struct lc_mc *mc, struct lc_arena *arena);
// Whether the handle's CPU has the feature of this name, such as "avx512f".
bool lc_mc_has_feature(const struct lc_mc *mc, const char *feature);

// Scheduling

// A set of `units` like execution units, or a group whose `members` are other resources.
struct lc_mc_resource {
  const char *name;
  unsigned units;
  unsigned parent;         // the resource whose units it shares, or 0
  const unsigned *members; // `units` of them, with repeats; NULL unless it is a group
  int buffer_size;         // of the queue before it, if positive
};

struct lc_mc_machine {
  bool has_tables; // else it has no resources, and no instruction has a schedule
  unsigned issue_width, reorder_buffer, load_latency, mispredict_penalty;
  unsigned resource_count; // resources count from 1, so this is one more than there are
};

struct lc_mc_machine lc_mc_machine(const struct lc_mc *mc);
struct lc_mc_resource lc_mc_resource(const struct lc_mc *mc, unsigned resource);

enum { LC_MC_MAX_ENTRIES = 32 };

struct lc_mc_schedule {
  unsigned class_id; // instructions with the same one have the same schedule
  unsigned micro_ops;
  // A use of a resource is repeated in each group and parent that contains it.
  unsigned use_count;
  struct {
    unsigned resource, cycles;
  } uses[LC_MC_MAX_ENTRIES];
  // For each result: the explicit ones, then the implicit ones.
  unsigned write_count;
  struct {
    int latency;
    unsigned kind;
  } writes[LC_MC_MAX_ENTRIES];
  // Input number `input` is needed `cycles` late, if a write of this kind (0 for any) made it.
  unsigned advance_count;
  struct {
    unsigned input, write_kind;
    int cycles;
  } advances[LC_MC_MAX_ENTRIES];
};

// The schedule of the last instruction decoded; false if the CPU's tables have none.
bool lc_mc_schedule(struct lc_mc *mc, struct lc_mc_schedule *schedule);

#ifdef __cplusplus
}
#endif
