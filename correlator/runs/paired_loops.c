// Each run's build is set against the base's by a diff, which pairs their loops. A row is a class
// of instances, over all runs, which union-find joins:
//
// - the two sides of a pair;
// - loops that the diff judges together, such as one that a build unrolled and the loop around it;
// - a copy that took time on one side only, and the hottest copy of its statement on that side.
//
// Say the base calls `scale` from two places, for 3 s in its loop, and another build inlines it in
// both, for 1 s each. Both copies pair with the base's one loop, and the row has 3 s against 2 s.
#include "runs/paired_loops.h"

#include "analysis/analysis.h"
#include "analysis/leaves.h"
#include "base/text.h"
#include "diff/diff.h"

#include <float.h>
#include <string.h>

// A source loop's instance in one run.
struct node {
  const struct lc_source_loop_result *loop;
  size_t run;
  double seconds;      // with its guards, and the libraries that it calls
  double leaf_seconds; // in the module's functions that it calls; NaN if others call those too
  const struct lc_pair *pair; // that judges it, if it is not the base's
  bool is_lone;               // it took time, and its partner took none
  struct node *leader;        // NULL if it leads its class

  // Of a leader.
  struct lc_runs_row *row;
  bool shares_leaves; // some member's leaf_seconds are NaN
};

struct pairer {
  struct lc_runs *runs;
  const struct lc_module_group *group;
  bool *is_paired;       // for each run
  struct lc_diff *diffs; // likewise
  struct lc_map sampled; // the names of functions
  struct lc_map by_loop;
  LC_ARRAY(struct node *) nodes;
  struct lc_arena *scratch;
};

static struct node *node_of(struct pairer *pairer, const struct lc_source_loop_result *loop,
                            size_t run) {
  struct node *node = lc_map_get(pairer->scratch, &pairer->by_loop, (const void *)&loop,
                                 sizeof(struct lc_source_loop_result *), sizeof *node);
  if (!node->loop) {
    *node = (struct node){loop, .run = run};
    if (loop->loops.count)
      node->leaf_seconds = lc_leaf_seconds_of(&pairer->group->in_run[run]->whole, loop);
    LC_PUSH(pairer->scratch, &pairer->nodes, node);
  }
  return node;
}

// With path halving.
static struct node *leader_of(struct node *node) {
  for (; node->leader; node = node->leader)
    if (node->leader->leader)
      node->leader = node->leader->leader;
  return node;
}

static void join(struct node *a, struct node *b) {
  if (a && b && leader_of(a) != leader_of(b))
    leader_of(b)->leader = leader_of(a);
}

static void add_pair(struct pairer *pairer, const struct lc_pair *pair, size_t run) {
  struct node *nodes[LC_SIDE_COUNT] = {0};
  LC_EACH_SIDE (side) {
    if (!lc_pair_loop(pair, side))
      continue;
    nodes[side] = node_of(pairer, lc_pair_loop(pair, side), side == LC_SIDE_NEW ? run : 0);
    if (!pair->borrows[side])
      nodes[side]->seconds = pair->own_seconds[side];
    nodes[side]->is_lone |= pair->own_seconds[side] && !pair->own_seconds[lc_side_other(side)];
  }
  join(nodes[LC_SIDE_BASE], nodes[LC_SIDE_NEW]);
  if (nodes[LC_SIDE_NEW] && !pair->judged_with && !pair->borrows[LC_SIDE_NEW])
    nodes[LC_SIDE_NEW]->pair = pair;
}

// A group's loops all have their nodes by now.
static void join_group(struct pairer *pairer, const struct lc_pair *pair, size_t run) {
  join(node_of(pairer, pair->judged_with, run), node_of(pairer, lc_pair_either(pair), run));
}

static void note_function_pair(const struct lc_run_module *module, const struct lc_pair *pair,
                               size_t run) {
  const struct lc_sample_rows *rows = lc_rows_of_function(module, pair->new->function_index);
  if (rows && !rows->function->times[run].pair)
    rows->function->times[run].pair = pair;
}

static struct lc_error *add_diff(struct pairer *pairer, size_t run) {
  const struct lc_run_module *base = pairer->group->in_run[0], *new = pairer->group->in_run[run];
  const struct lc_cpu *cpus[] = {base->whole.module->cpu, new->whole.module->cpu};
  const struct lc_diff_options options = {.min_coverage = DBL_MIN,
                                          .skips_model =
                                              !lc_text_equal(cpus[0]->name, cpus[1]->name) ||
                                              cpus[0]->checksum != cpus[1]->checksum ||
                                              lc_text_equal(lc_build_key(base), lc_build_key(new))};
  struct lc_diff *diff = &pairer->diffs[run];
  LC_TRY(lc_diff_results(&base->whole, &new->whole, &options, &pairer->runs->arena, diff));
  LC_EACH (pair, diff->pairs)
    if (lc_pair_is_function(pair))
      note_function_pair(new, pair, run);
    else
      add_pair(pairer, pair, run);
  LC_EACH (pair, diff->pairs)
    if (pair->judged_with)
      join_group(pairer, pair, run);
  return NULL;
}

static void join_lone_copies(struct pairer *pairer) {
  struct lc_map hottest = {0};
  struct node ***slots = LC_NEW(pairer->scratch, struct node **, pairer->nodes.count);
  for (size_t at = 0; at < pairer->nodes.count; at++) {
    struct node *node = pairer->nodes.items[at];
    const char *key =
        lc_arena_printf(pairer->scratch, "%zu %u %u %s", node->run, node->loop->at.line,
                        node->loop->at.column, node->loop->at.file);
    slots[at] = (struct node **)lc_map_get(pairer->scratch, &hottest, key, strlen(key),
                                           sizeof(struct node *));
    if (!*slots[at] || node->seconds > (*slots[at])->seconds)
      *slots[at] = node;
  }
  for (size_t at = 0; at < pairer->nodes.count; at++)
    if (pairer->nodes.items[at]->is_lone)
      join(*slots[at], pairer->nodes.items[at]);
}

// Rows

static struct lc_runs_row *add_row(const struct pairer *pairer, const struct node *node) {
  struct lc_runs *runs = pairer->runs;
  const struct lc_report_module *module = pairer->group->in_run[node->run]->reported;
  struct lc_position at = node->loop->at;
  struct lc_runs_row *row = lc_rows_add(
      runs, &runs->loops,
      (struct lc_runs_row){LC_ROW_LOOP,
                           lc_arena_printf(&runs->arena, "%s:%u", lc_path_name(at.file), at.line),
                           node->loop->written_in, lc_path_name(module->profiled->path),
                           .category = module->category});
  for (size_t run = 0; run < runs->recordings.count; run++)
    row->times[run].cpu_seconds = pairer->is_paired[run] ? 0 : NAN;
  return row;
}

static size_t own_calls(const struct lc_source_loop_result *loop) {
  size_t count = 0;
  LC_EACH (binary_loop, loop->loops)
    LC_EACH (call, (*binary_loop)->cost.calls)
      count += call->is_own && call->counts;
  return count;
}

// Where one build inlines what the other calls, the callee's time must count for the loop.
static const char *doubt_of(const struct lc_pair *pair, bool shares_leaves) {
  if (!pair->base)
    return "it pairs with no loop of the base";
  if (shares_leaves && !own_calls(pair->base) != !own_calls(pair->new))
    return "one build calls a function here whose time is not the loop's alone";
  return NULL;
}

static double seconds_of_pair(const struct lc_pair *pair) {
  return pair->base ? pair->seconds[LC_SIDE_BASE] + pair->seconds[LC_SIDE_NEW] : 0;
}

static void add_node(struct pairer *pairer, struct node *node, struct lc_map *rows) {
  struct node *leader = leader_of(node);
  if (!leader->row)
    leader->row = add_row(pairer, leader);
  struct lc_row_time *time = &leader->row->times[node->run];
  time->cpu_seconds += node->seconds + (leader->shares_leaves ? 0 : node->leaf_seconds);
  if (node->pair && (!time->pair || seconds_of_pair(node->pair) > seconds_of_pair(time->pair))) {
    time->pair = node->pair;
    time->diff = &pairer->diffs[node->run];
    time->doubt = doubt_of(node->pair, leader->shares_leaves);
  }
  struct lc_arena *arena = &pairer->runs->arena;
  if (node->loop->loops.count)
    *lc_row_slot(rows, lc_loop_key(pairer->group->in_run[node->run], &node->loop->loops, arena),
                 arena) = leader->row;
}

static void add_rows(struct pairer *pairer, struct lc_map *rows) {
  size_t first = pairer->runs->loops.count;
  LC_EACH (node, pairer->nodes)
    leader_of(*node)->shares_leaves |= isnan((*node)->leaf_seconds);
  LC_EACH (node, pairer->nodes)
    add_node(pairer, *node, rows);
  for (size_t at = first; at < pairer->runs->loops.count; at++) {
    struct lc_row_time *times = pairer->runs->loops.items[at]->times;
    for (size_t run = 1; run < pairer->runs->recordings.count; run++)
      if (!times[run].pair && times[run].cpu_seconds == 0 && times[0].cpu_seconds > 0)
        times[run].doubt = "it pairs with no loop of this build";
  }
}

// Notes the functions, as they were written, that have samples in any run.
static void find_sampled(struct pairer *pairer) {
  for (size_t run = 0; run < pairer->runs->recordings.count; run++)
    LC_EACH (function, pairer->runs->recordings.items[run]->report.functions) {
      if (!(*function)->symbol)
        continue;
      const char *name = lc_source_function_name((*function)->symbol, pairer->scratch);
      lc_map_get(pairer->scratch, &pairer->sampled, name, strlen(name), 1);
    }
}

// Only those functions, as most of a large program never runs. Afterwards, a module with no source
// loops is one that cannot be paired.
static struct lc_error *analyse(const struct pairer *pairer, struct lc_run_module *module) {
  if (!module || !module->reported->analysed)
    return NULL;
  LC_SCRATCH(scratch);
  struct lc_strings symbols = {0};
  LC_EACH (function, *lc_image_functions(module->reported->image)) {
    const char *name = function->symbol ? lc_source_function_name(function->symbol, &scratch) : "";
    if (lc_map_find(pairer->sampled, name, strlen(name)))
      LC_PUSH(&scratch, &symbols, function->symbol);
  }
  return lc_analyse_symbols(module->reported->analysed, &symbols, &module->whole);
}

struct lc_error *lc_runs_pair_loops(struct lc_runs *runs, const struct lc_module_group *group,
                                    struct lc_map *rows) {
  LC_SCRATCH(scratch);
  struct pairer pairer = {runs, group, LC_NEW(&scratch, bool, runs->recordings.count),
                          LC_NEW(&runs->arena, struct lc_diff, runs->recordings.count),
                          .scratch = &scratch};
  find_sampled(&pairer);
  for (size_t run = 0; run < runs->recordings.count && (!run || pairer.is_paired[0]); run++) {
    LC_TRY(analyse(&pairer, group->in_run[run]));
    pairer.is_paired[run] = group->in_run[run] && group->in_run[run]->whole.source_loops.count;
    if (run && pairer.is_paired[run])
      LC_TRY(add_diff(&pairer, run));
  }
  join_lone_copies(&pairer);
  add_rows(&pairer, rows);
  return NULL;
}
