// Modulo its size, an access visits the addresses that differ from its first by a multiple of the
// largest power of two in all its strides. Loads of 64 bytes from rows of 2,080 visit two such
// residues. If the first is aligned, so is every other row; if it is off by 16, none is.
#include "cost/alignment.h"

#include "profile/nests.h"

#include <math.h>

// A smaller access is a scalar, which compilers align.
enum { MIN_VECTOR_BYTES = 16 };

double lc_misaligned_share(const struct lc_nest_access *access) {
  if (access->bytes < MIN_VECTOR_BYTES || access->bytes & (access->bytes - 1))
    return 0;
  uint64_t bits = access->bytes;
  for (size_t loop = 0; loop < LC_MAX_NEST_DEPTH; loop++)
    bits |= (uint64_t)access->strides[loop];
  uint64_t step = bits & -bits;
  return access->first % step ? 1 : 1 - (double)step / access->bytes;
}

// NaN if no nest has a stride for it.
static double mean_share(const struct lc_nests *nests, uint64_t insn) {
  double misaligned = 0, weight = 0;
  LC_EACH (nest, *nests)
    LC_EACH (access, nest->accesses)
      if (access->insn == insn && !lc_nest_access_is_irregular(access)) {
        misaligned += nest->weight * lc_misaligned_share(access);
        weight += nest->weight;
      }
  return misaligned / weight;
}

void lc_paths_observe_alignment(struct lc_paths *paths, const struct lc_profile_module *profile,
                                uint64_t header) {
  LC_SCRATCH(scratch);
  struct lc_nests nests = lc_observed_nests_of(profile, header, &scratch);
  LC_EACH (path, *paths)
    LC_EACH (traced, path->trace) {
      const struct lc_access *access = &traced->insn->access;
      if (access->bytes < MIN_VECTOR_BYTES || access->is_gather || access->needs_alignment)
        continue;
      double share = mean_share(&nests, traced->insn->address);
      if (isnan(share))
        continue;
      traced->address.has_alignment = true;
      traced->address.misaligned_percent = (uint8_t)lround(100 * share);
    }
}

struct lc_trace lc_trace_without_alignment(struct lc_trace trace, struct lc_arena *arena) {
  bool has_any = false;
  LC_EACH (traced, trace)
    has_any |= traced->address.has_alignment;
  if (!has_any)
    return trace;
  trace.items = lc_arena_copy(arena, trace.items, trace.count, sizeof *trace.items);
  trace.capacity = trace.count;
  LC_EACH (traced, trace)
    traced->address.has_alignment = false;
  return trace;
}
