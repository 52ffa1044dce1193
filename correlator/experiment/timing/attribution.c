// A sample belongs to the innermost binary loop around it, unless its source line lies in a source
// loop further in. That gives a loop its guards and straight-line tails, and gives a loop that was
// fully unrolled its code, so that both builds are charged for the same work.
#include "experiment/timing/attribution.h"

#include "base/text.h"
#include "cpu/demangle.h"
#include "image/debug.h"

struct accounts {
  struct lc_loop_time *items;
  size_t count;
};

// A position, then the calls that it was inlined through, from the innermost outwards.
struct chain {
  LC_ARRAY_FIELDS(struct lc_position);
};

static int compare_accounts(const void *left, const void *right) {
  const struct lc_source_loop_result *a = ((const struct lc_loop_time *)left)->loop,
                                     *b = ((const struct lc_loop_time *)right)->loop;
  int order = LC_COMPARE(a->function_index, b->function_index);
  return order ? order : LC_COMPARE(a->instance_index, b->instance_index);
}

static struct accounts accounts_of(const struct lc_attribution *sheet, uint32_t function) {
  size_t first = 0;
  for (size_t end = sheet->accounts.count; first < end;) {
    size_t middle = (first + end) / 2;
    if (sheet->accounts.items[middle].loop->function_index < function)
      first = middle + 1;
    else
      end = middle;
  }
  size_t count = 0;
  while (first + count < sheet->accounts.count &&
         sheet->accounts.items[first + count].loop->function_index == function)
    count++;
  return (struct accounts){count ? sheet->accounts.items + first : NULL, count};
}

static bool holds(const struct lc_source_loop_result *loop, const struct chain *chain) {
  if (chain->count <= loop->inlined_at.count)
    return false;
  const struct lc_position *at = &LC_LAST(*chain) - loop->inlined_at.count;
  bool is_before = at->line == loop->at.line && at->column && at->column < loop->at.column;
  if (at->line < loop->first_line || at->line > loop->last_line || is_before ||
      !lc_text_equal(at->file, loop->at.file))
    return false;
  LC_EACH (call, loop->inlined_at)
    if (lc_position_compare(*++at, call->at))
      return false;
  return true;
}

static bool starts_further_in(const struct lc_source_loop_result *a,
                              const struct lc_source_loop_result *b) {
  if (a->inlined_at.count != b->inlined_at.count)
    return a->inlined_at.count > b->inlined_at.count;
  return lc_position_compare(a->at, b->at) > 0;
}

static const struct lc_loop_time *innermost_holding(struct accounts accounts,
                                                    const struct chain *chain) {
  const struct lc_loop_time *found = NULL;
  LC_EACH (account, accounts)
    if (account->loop->fate != LC_FATE_DELETED && holds(account->loop, chain) &&
        (!found || starts_further_in(account->loop, found->loop)))
      found = account;
  return found;
}

static const struct lc_loop_time *find_account(const struct lc_attribution *sheet,
                                               uint32_t function, uint32_t instance) {
  const struct lc_source_loop_result key = {.function_index = function, .instance_index = instance};
  return bsearch(&(struct lc_loop_time){.loop = &key}, sheet->accounts.items, sheet->accounts.count,
                 sizeof(struct lc_loop_time), compare_accounts);
}

void lc_attribution_init(struct lc_attribution *sheet, const struct lc_result *result,
                         struct lc_arena *arena) {
  *sheet = (struct lc_attribution){.module = result->module};
  LC_EACH (loop, result->source_loops)
    LC_PUSH(arena, &sheet->accounts, {.loop = *loop});
  LC_SORT(sheet->accounts, compare_accounts);
  LC_EACH (account, sheet->accounts)
    if (account->loop->parent_index != LC_NO_INDEX)
      account->parent =
          find_account(sheet, account->loop->function_index, account->loop->parent_index);
}

size_t lc_attribution_find(const struct lc_attribution *sheet,
                           const struct lc_source_loop_result *loop) {
  return find_account(sheet, loop->function_index, loop->instance_index) - sheet->accounts.items;
}

static bool covers(const struct lc_ranges *ranges, uint64_t address) {
  LC_EACH (range, *ranges)
    if (address >= range->start && address < range->end)
      return true;
  return false;
}

static const struct lc_loop_time *owner_by_code(struct accounts accounts, uint64_t address,
                                                uint32_t *depth) {
  const struct lc_loop_time *owner = NULL;
  LC_EACH (account, accounts)
    LC_EACH (loop, account->loop->loops)
      if ((*loop)->depth > *depth && covers(&(*loop)->ranges, address)) {
        owner = account;
        *depth = (*loop)->depth;
      }
  return owner;
}

// Whether its code lies within a binary loop of that depth. After an interchange it does not.
static bool runs_below(const struct lc_source_loop_result *loop, uint32_t depth) {
  return loop->loops.count ? loop->loops.items[0]->depth > depth : !loop->host_loop_ids.count;
}

static const struct lc_loop_time *owner_of(const struct lc_attribution *sheet, uint32_t function,
                                           uint64_t address) {
  LC_SCRATCH(scratch);
  struct accounts accounts = accounts_of(sheet, function);
  uint32_t depth = 0;
  const struct lc_loop_time *by_code = owner_by_code(accounts, address, &depth);
  struct lc_location location = lc_debug_locate(lc_image_debug(sheet->module->image), address);
  struct chain chain = {0};
  LC_PUSH(&scratch, &chain, location.at);
  for (const struct lc_scope *scope = location.scope; scope && scope->caller; scope = scope->caller)
    LC_PUSH(&scratch, &chain, scope->call);
  const struct lc_loop_time *by_line = innermost_holding(accounts, &chain);
  for (const struct lc_loop_time *above = by_line; above; above = above->parent)
    if (above->parent == by_code)
      return runs_below(by_line->loop, depth) ? by_line : by_code;
  return by_code;
}

void lc_overheads_add(struct lc_overheads *overheads, struct lc_overhead overhead,
                      struct lc_arena *arena) {
  for (size_t i = overheads->count; i--;) // samples come by address, so the last is the likeliest
    if (overheads->items[i].is_module == overhead.is_module &&
        lc_text_equal(overheads->items[i].name, overhead.name)) {
      overheads->items[i].seconds += overhead.seconds;
      return;
    }
  overhead.name = lc_arena_strdup(arena, overhead.name);
  LC_PUSH(arena, overheads, overhead);
}

static void book_sample(const struct lc_attribution *sheet, const struct lc_sample *sample,
                        struct lc_arena *arena, struct lc_timed_run *lap) {
  LC_SCRATCH(scratch);
  const struct lc_image *image = sheet->module->image;
  const struct lc_function *function = lc_image_function_at(image, sample->address);
  const struct lc_loop_time *owner =
      function ? owner_of(sheet, function - lc_image_functions(image)->items, sample->address)
               : NULL;
  if (owner)
    lap->loop_seconds[owner - sheet->accounts.items] += sample->seconds;
  else if (!function)
    lc_overheads_add(&lap->overheads, (struct lc_overhead){"[call stubs]", true, sample->seconds},
                     arena);
  else
    lc_overheads_add(&lap->overheads,
                     (struct lc_overhead){function->symbol ? lc_demangle(function->symbol, &scratch)
                                                           : "[no symbol]",
                                          false, sample->seconds},
                     arena);
}

struct lc_error *lc_attribution_add_run(const struct lc_attribution *sheet,
                                        const struct lc_profile *profile, struct lc_arena *arena,
                                        struct lc_timed_run *lap) {
  const struct lc_profile_module *own;
  LC_TRY(lc_profile_find_module(profile, sheet->module->path, &own));
  lap->loop_seconds = LC_NEW(arena, double, sheet->accounts.count);
  LC_EACH (module, profile->modules)
    if (module == own)
      LC_EACH (sample, module->samples)
        book_sample(sheet, sample, arena, lap);
    else
      lc_overheads_add(&lap->overheads,
                       (struct lc_overhead){lc_path_name(module->path), true, module->seconds},
                       arena);
  return NULL;
}
