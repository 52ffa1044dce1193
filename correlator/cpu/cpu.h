// A CPU: LLVM's scheduling tables, corrected and completed by a file from uarch-models/.
#pragma once

#include "base/error.h"
#include "base/target.h"
#include "cpu/machine.h"

#include <stdbool.h>

// All zeros if it is not known.
struct lc_cache {
  unsigned bytes, ways, line_bytes;
  // Cycles of a load that misses it and hits the next level, and between lines when many do.
  double miss_latency, fill_cycles;
};

// Of a cache that is known, by accesses so many bytes apart.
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

  double peak_flop;           // per cycle in double precision, an FMA counting twice; 0 if unknown
  double branch_miss_penalty; // cycles
  struct lc_cache l1;         // for data

  struct lc_machine machine;
  struct lc_tables *tables;
  struct lc_arena arena;
};

// `name` is a CPU's name, "native" or the path of a model file. An open CPU never
// changes.
LC_MUST_CHECK struct lc_error *lc_cpu_open(const char *name, enum lc_arch arch,
                                           struct lc_cpu **out);
// The same, of whichever architecture it is.
LC_MUST_CHECK struct lc_error *lc_cpu_open_any(const char *name, struct lc_cpu **out);
void lc_cpu_close(struct lc_cpu *cpu);

// The host's name for lc_cpu_open, or NULL if it is not of this architecture.
const char *lc_cpu_host_name(enum lc_arch arch, struct lc_arena *arena);
// `extension` is one of LLVM's feature names.
bool lc_cpu_has_extension(const struct lc_cpu *cpu, const char *extension);

// Every name that LLVM has, sorted.
struct lc_strings lc_cpu_names(enum lc_arch arch, struct lc_arena *arena);
// The names, of either architecture, that have a built-in model.
struct lc_strings lc_cpu_modelled_names(struct lc_arena *arena);
// "x86-64" or "aarch64".
const char *lc_arch_name(enum lc_arch arch);
