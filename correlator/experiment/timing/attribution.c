// A sample belongs to the innermost binary loop around its address, unless its source line lies in
// a source loop that is nested further in, or it has no line and works for such a loop. So a loop
// is charged for its guards, its exit code and straight-line tails, and a loop that was fully
// unrolled for its code. Every variant then charges a loop for the same work.
//
// Say the loop at line 10 holds one at lines 11 to 13, which was fully unrolled. A sample at line
// 12 lies in the outer loop's machine code, but counts for the inner loop.
#include "experiment/timing/attribution.h"

#include "base/assert.h"
#include "base/text.h"
#include "cpu/demangle.h"
#include "image/debug.h"

struct nodes {
  struct lc_loop_node *items;
  size_t count;
};

// A position, then the calls that it was inlined through, from the innermost outwards.
struct inline_chain {
  LC_ARRAY_FIELDS(struct lc_position);
};

static int compare_nodes(const void *left, const void *right) {
  const struct lc_loop_node *a = left, *b = right;
  int order = LC_COMPARE(a->loop->function_index, b->loop->function_index);
  return order ? order : LC_COMPARE(a->loop->instance_index, b->loop->instance_index);
}

static struct nodes nodes_of(const struct lc_attribution *attribution, uint32_t function) {
  const struct lc_source_loop_result key = {.function_index = function};
  size_t first =
      LC_LOWER_BOUND(attribution->nodes, &(struct lc_loop_node){.loop = &key}, compare_nodes);
  size_t count = 0;
  while (first + count < attribution->nodes.count &&
         attribution->nodes.items[first + count].loop->function_index == function)
    count++;
  return (struct nodes){count ? attribution->nodes.items + first : NULL, count};
}

static bool holds(const struct lc_source_loop_result *loop, const struct inline_chain *chain) {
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

static const struct lc_loop_node *innermost_holding(struct nodes nodes,
                                                    const struct inline_chain *chain) {
  const struct lc_loop_node *found = NULL;
  LC_EACH (node, nodes)
    if (node->loop->fate != LC_FATE_DELETED && holds(node->loop, chain) &&
        (!found || starts_further_in(node->loop, found->loop)))
      found = node;
  return found;
}

static const struct lc_loop_node *find_node(const struct lc_attribution *attribution,
                                            uint32_t function, uint32_t instance) {
  const struct lc_source_loop_result key = {.function_index = function, .instance_index = instance};
  return LC_SEARCH(attribution->nodes, &(struct lc_loop_node){.loop = &key}, compare_nodes);
}

void lc_attribution_init(struct lc_attribution *attribution, const struct lc_result *result,
                         struct lc_arena *arena) {
  *attribution = (struct lc_attribution){.module = result->module};
  LC_EACH (loop, result->source_loops)
    LC_PUSH(arena, &attribution->nodes, {.loop = *loop});
  LC_SORT(attribution->nodes, compare_nodes);
  LC_EACH (node, attribution->nodes)
    if (node->loop->parent_index != LC_NO_INDEX)
      node->parent = find_node(attribution, node->loop->function_index, node->loop->parent_index);
}

size_t lc_attribution_find(const struct lc_attribution *attribution,
                           const struct lc_source_loop_result *loop) {
  const struct lc_loop_node *node =
      find_node(attribution, loop->function_index, loop->instance_index);
  LC_ASSERT(node);
  return node - attribution->nodes.items;
}

static const struct lc_loop_node *owner_by_code(struct nodes nodes, uint64_t address,
                                                uint32_t *depth) {
  const struct lc_loop_node *owner = NULL;
  LC_EACH (node, nodes)
    LC_EACH (loop, node->loop->loops)
      LC_EACH (range, (*loop)->ranges)
        if ((*loop)->depth > *depth && range->start <= address && address < range->end) {
          owner = node;
          *depth = (*loop)->depth;
        }
  return owner;
}

// Whether its code lies within a binary loop of that depth. After an interchange it does not.
static bool runs_below(const struct lc_source_loop_result *loop, uint32_t depth) {
  return loop->loops.count ? loop->loops.items[0]->depth > depth : !loop->host_loop_ids.count;
}

static const struct lc_loop_node *owner_without_line(struct nodes nodes, uint64_t address) {
  LC_EACH (node, nodes)
    LC_EACH (range, node->loop->lineless)
      if (range->start <= address && address < range->end)
        return node;
  return NULL;
}

static const struct lc_loop_node *owner_of(const struct lc_attribution *attribution,
                                           uint32_t function, uint64_t address) {
  LC_SCRATCH(scratch);
  struct nodes nodes = nodes_of(attribution, function);
  uint32_t depth = 0;
  const struct lc_loop_node *by_code = owner_by_code(nodes, address, &depth);
  struct lc_location location =
      lc_debug_locate(lc_image_debug(attribution->module->image), address);
  struct inline_chain chain = {0};
  LC_PUSH(&scratch, &chain, location.at);
  for (const struct lc_scope *scope = location.scope; scope && scope->caller; scope = scope->caller)
    LC_PUSH(&scratch, &chain, scope->call);
  const struct lc_loop_node *by_line =
      location.at.line ? innermost_holding(nodes, &chain) : owner_without_line(nodes, address);
  for (const struct lc_loop_node *above = by_line; above; above = above->parent)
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

uint64_t lc_layout_original(const struct lc_layout *layout, uint64_t address) {
  size_t at = LC_LOWER_BOUND(layout->moves, &(uint64_t){address + 1}, lc_compare_uint64);
  if (at == layout->moves.count || address < layout->moves.items[at].start)
    return 0;
  return layout->moves.items[at].original + (address - layout->moves.items[at].start);
}

static void attribute_sample(const struct lc_attribution *attribution,
                             const struct lc_sample *sample, struct lc_arena *arena,
                             struct lc_timed_run *run) {
  LC_SCRATCH(scratch);
  const struct lc_image *image = attribution->module->image;
  const struct lc_function *function = lc_image_function_at(image, sample->address);
  struct lc_overhead overhead = {"[call stubs]", .is_module = true, .seconds = sample->seconds};
  if (function) {
    uint32_t index = (uint32_t)(function - lc_image_functions(image)->items);
    run->function_seconds[index] += sample->seconds;
    const struct lc_loop_node *owner = owner_of(attribution, index, sample->address);
    if (owner) {
      run->loop_seconds[owner - attribution->nodes.items] += sample->seconds;
      return;
    }
    overhead.name = function->symbol ? lc_demangle(function->symbol, &scratch) : "[no symbol]";
    overhead.is_module = false;
  }
  lc_overheads_add(&run->overheads, overhead, arena);
}

struct lc_error *lc_attribution_add_run(const struct lc_attribution *attribution,
                                        const struct lc_layout *layout,
                                        const struct lc_profile *profile, struct lc_arena *arena,
                                        struct lc_timed_run *run) {
  const struct lc_profile_module *own;
  LC_TRY(lc_profile_find_module(profile, layout ? layout->path : attribution->module->path, &own));
  run->loop_seconds = LC_NEW(arena, double, attribution->nodes.count);
  run->function_seconds =
      LC_NEW(arena, double, lc_image_functions(attribution->module->image)->count);
  LC_EACH (module, profile->modules) {
    struct lc_overhead whole = {lc_path_name(module->path), true, module->seconds};
    if (module != own) {
      lc_overheads_add(&run->overheads, whole, arena);
      continue;
    }
    LC_EACH (sample, module->samples) {
      struct lc_sample original = *sample;
      if (layout)
        original.address = lc_layout_original(layout, sample->address);
      attribute_sample(attribution, &original, arena, run);
    }
  }
  return NULL;
}
