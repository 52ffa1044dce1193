// A table holds the store that last wrote each word. A load that finds one there meets it, if that
// store has not run again since.
//
// In a Gauss-Seidel sweep, row i stores x[i], and row i + 1 meets it among its x[column[j]]. If the
// loop over j is unrolled, that may be at another load in each row. In `y[row[i]] += ...` each load
// meets the store before it, but for the first of a row.
#include "sampler/nests/dependences.h"

#include "base/map.h"

enum { WORD_BYTES = 4, MAX_BYTES = 16 };

struct word {
  const struct lc_traced_access *store; // NULL once a load has met it
  size_t run;
};

struct tally {
  size_t runs;
  // Of a load: the store that it met most, by Boyer and Moore's majority vote.
  const struct lc_traced_access *store;
  double lead;
  double meetings, iterations; // with any store
};

struct finder {
  const struct lc_cfg *cfg;
  struct lc_map words;
  struct tally *tallies; // for each access
  struct lc_arena *arena;
};

// The words of a wide access beyond the first few would cost more than they tell.
static uint64_t last_word_of(const struct lc_traced_run *run) {
  unsigned bytes = LC_MIN(LC_MAX(run->access->op->insn.access.bytes, 1), MAX_BYTES);
  return (run->address + bytes - 1) / WORD_BYTES;
}

static void see_store(struct finder *finder, const struct lc_traced_run *run) {
  for (uint64_t key = run->address / WORD_BYTES; key <= last_word_of(run); key++) {
    struct word *word = lc_map_get(finder->arena, &finder->words, &key, sizeof key, sizeof *word);
    *word = (struct word){run->access, finder->tallies[run->access->index].runs};
  }
}

static bool can_meet(const struct finder *finder, const struct lc_traced_access *load,
                     const struct word *word) {
  return word && word->store && word->run + 1 == finder->tallies[word->store->index].runs &&
         (word->store->loop == load->loop ||
          word->store->loop == finder->cfg->loops.items[load->loop].parent);
}

static void see_load(struct finder *finder, const struct lc_traced_run *run) {
  const struct lc_traced_access *load = run->access, *store = NULL;
  for (uint64_t key = run->address / WORD_BYTES; key <= last_word_of(run); key++) {
    struct word *word = lc_map_find(finder->words, &key, sizeof key);
    if (can_meet(finder, load, word)) {
      store = word->store;
      word->store = NULL;
    }
  }
  if (!store)
    return;
  struct tally *tally = &finder->tallies[load->index];
  tally->store = tally->lead ? tally->store : store;
  tally->lead += tally->store == store ? 1 : -1;
  tally->meetings++;
  if (store->loop != load->loop)
    tally->iterations += (double)load->addresses.items[tally->runs].iteration;
}

void lc_find_dependences(const struct lc_address_trace *trace, struct lc_nest *nest) {
  LC_SCRATCH(scratch);
  struct finder finder = {&trace->function->cfg,
                          .tallies = LC_NEW(&scratch, struct tally, trace->accesses.count),
                          .arena = &scratch};
  for (size_t at = 0; at < trace->window; at++) {
    const struct lc_traced_run *run = &trace->runs.items[at];
    const struct lc_access *access = &run->access->op->insn.access;
    if (run->access->is_in_callee || access->is_gather)
      continue;
    if (access->loads)
      see_load(&finder, run);
    if (access->stores)
      see_store(&finder, run);
    finder.tallies[run->access->index].runs++;
  }
  for (size_t at = 0; at < trace->accesses.count; at++) {
    const struct tally *tally = &finder.tallies[at];
    if (!tally->store)
      continue;
    // No load follows a store's last run in the window.
    double chances = (double)LC_MAX(finder.tallies[tally->store->index].runs, 2) - 1;
    nest->accesses.items[at].dependence =
        (struct lc_dependence){tally->store->op->insn.address, LC_MIN(tally->meetings / chances, 1),
                               tally->iterations / tally->meetings};
  }
}
