// Each run of an outer loop's store is entered in a table, under its address and the iteration that
// follows. The loads of that loop and of its children then look up their own address and iteration.
//
// In a Gauss-Seidel sweep, row i stores x[i], and row i + 1 meets it among its x[column[j]]. If the
// loop over j is unrolled, that may be at another load in each row.
#include "sampler/nests/dependences.h"

#include "base/map.h"

struct place {
  uint64_t address, entry, iteration;
};

struct stored {
  const struct lc_traced_access *store; // NULL once a load has met it
};

// How a load has met the first store that it met.
struct meetings {
  const struct lc_traced_access *store;
  double count, iterations;
};

static bool is_outer(const struct lc_address_trace *trace, uint32_t loop) {
  return trace->function->cfg.loops.items[loop].children.count;
}

// Returns how many of its runs a load may meet.
static double enter_store(struct lc_map *table, const struct lc_traced_access *store,
                          struct lc_arena *arena) {
  double runs = 0;
  LC_EACH (seen, store->addresses)
    if (seen->is_in_window) {
      struct place place = {seen->address, seen->entry, seen->iteration + 1};
      *(struct stored *)lc_map_get(arena, table, &place, sizeof place, sizeof(struct stored)) =
          (struct stored){store};
      runs++;
    }
  return runs;
}

static void meet(struct meetings *meetings, struct lc_map table, struct place place,
                 uint64_t iteration) {
  struct stored *stored = lc_map_find(table, &place, sizeof place);
  if (!stored || !stored->store || (meetings->store && stored->store != meetings->store))
    return;
  meetings->store = stored->store;
  meetings->count++;
  meetings->iterations += (double)iteration;
  stored->store = NULL;
}

static struct meetings meetings_of(const struct lc_address_trace *trace, struct lc_map table,
                                   const struct lc_traced_access *load) {
  struct meetings meetings = {0};
  LC_EACH (seen, load->addresses) {
    if (!seen->is_in_window)
      break;
    struct lc_traced_entry entry = trace->entries.items[seen->entry];
    meet(&meetings, table, (struct place){seen->address, seen->entry, seen->iteration}, 0);
    meet(&meetings, table, (struct place){seen->address, entry.parent, entry.parent_iteration},
         seen->iteration);
  }
  return meetings;
}

void lc_find_dependences(const struct lc_address_trace *trace, struct lc_nest *nest) {
  LC_SCRATCH(scratch);
  struct lc_map table = {0};
  double *runs = LC_NEW(&scratch, double, trace->accesses.count);
  LC_EACH (traced, trace->accesses)
    if ((*traced)->op->insn.access.stores && !(*traced)->is_in_callee &&
        is_outer(trace, (*traced)->loop))
      runs[(*traced)->index] = enter_store(&table, *traced, &scratch);
  for (size_t at = 0; table.entries && at < trace->accesses.count; at++) {
    const struct lc_traced_access *load = trace->accesses.items[at];
    if (!load->op->insn.access.loads || load->is_in_callee)
      continue;
    struct meetings met = meetings_of(trace, table, load);
    if (met.store)
      nest->accesses.items[at].dependence =
          (struct lc_dependence){met.store->op->insn.address, met.count / runs[met.store->index],
                                 met.iterations / met.count};
  }
}
