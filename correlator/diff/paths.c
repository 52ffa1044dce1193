// Without a profile, nothing says which way the data takes, so each path is set beside the one on
// the other side that does the same. Paths are alike if they run the same source lines and take the
// same sides of the same comparisons. An unswitched version is a path too.
#include "diff/study.h"
#include "diff/workload.h"

#include <math.h>

struct features {
  LC_ARRAY_FIELDS(uint64_t);
};

struct way {
  struct features features; // ascending
  double cycles;            // of the whole side, if its hottest member always went this way
};

struct ways {
  LC_ARRAY_FIELDS(struct way);
};

static int compare_features(const void *left, const void *right) {
  return LC_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

// What the branch found to be true, by the constant that it compares with.
static uint64_t outcome_of(const struct lc_part *part, const struct lc_step *step) {
  const struct lc_dataflow *flow = part->reading->match.flow;
  const struct lc_value *test =
      flow->tests[flow->code->block_of[lc_code_index(flow->code, step->insn)]];
  const struct lc_value *limit =
      test && test->kind == LC_VALUE_COMPARED ? lc_value_input(test, 1) : NULL;
  enum lc_condition held =
      step->jumps ? step->insn->condition : lc_condition_negate(step->insn->condition);
  uint64_t constant = limit && lc_value_is_constant(limit) ? (uint64_t)limit->constant : 0;
  return (constant % 2048 + 1) << 4 | held;
}

static struct features features_of(const struct lc_part *part, struct lc_arena *arena) {
  const struct lc_code *code = &part->reading->code;
  const struct lc_instance *instance = part->copy->instance;
  struct features all = {0}, distinct = {0};
  LC_EACH (step, *part->trace) {
    if (!lc_reading_owns(part->reading, step->insn) || step->controls_loop)
      continue;
    struct lc_position at =
        lc_instance_position(instance, code->locations[lc_code_index(code, step->insn)]);
    if (!at.line)
      continue;
    // Lines count from the loop's, which may have moved.
    uint64_t line = (uint64_t)(at.line - instance->source->at.line) << 32;
    LC_PUSH(arena, &all, line);
    LC_PUSH(arena, &all, line | (at.column & UINT16_MAX));
    if (step->insn->outline.control == LC_CONTROL_BRANCH)
      LC_PUSH(arena, &all, line | outcome_of(part, step) << 16);
  }
  LC_SORT(all, compare_features);
  LC_EACH (feature, all)
    if (!distinct.count || LC_LAST(distinct) != *feature)
      LC_PUSH(arena, &distinct, *feature);
  return distinct;
}

static double likeness(const struct features *a, const struct features *b) {
  size_t common = 0;
  for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
    int order = LC_COMPARE(a->items[i], b->items[j]);
    common += order == 0;
    i += order <= 0;
    j += order >= 0;
  }
  return (double)common / (double)(a->count + b->count - common + 1);
}

// Samples show that a version ran, but only counted branches show which of its paths did.
static bool is_settled(const struct lc_timed_loop *timed) {
  return timed->activity.samples && (timed->is_weighed || timed->paths.count < 2);
}

static bool is_open(const struct lc_part *part, const struct lc_part *hottest) {
  return part->member == hottest->member && part->copy && !part->serves &&
         !(part->copy->instance->transformations & LC_DISTRIBUTED) &&
         !is_settled(&part->reading->timed[part->copy->body.loop]);
}

static struct ways ways_of(const struct lc_workload *workload, double unit,
                           struct lc_arena *arena) {
  const struct lc_part *hottest = workload->parts.items;
  LC_EACH (part, workload->parts)
    hottest = lc_part_cycles(part) > lc_part_cycles(hottest) ? part : hottest;
  double cycles = 0, iterations = 0;
  LC_EACH (part, workload->parts)
    if (is_open(part, hottest)) {
      cycles += lc_part_cycles(part);
      iterations += part->runs * part->factor;
    }
  struct ways ways = {0};
  double own = fmin(cycles, workload->cycles);
  LC_EACH (part, workload->parts)
    if (is_open(part, hottest)) {
      double scale = iterations * part->timing->cycles / part->factor / cycles;
      LC_PUSH(arena, &ways,
              {features_of(part, arena), (workload->cycles + own * (scale - 1)) / unit});
    }
  if (!ways.count)
    LC_PUSH(arena, &ways, {.cycles = workload->cycles / unit});
  return ways;
}

// Of equally like ways, the one that keeps to the ratio of the means.
static const struct way *counterpart(const struct way *way, const struct ways *others,
                                     double expected_cycles) {
  const struct way *best = others->items;
  double best_score = -INFINITY;
  LC_EACH (other, *others) {
    double score = likeness(&way->features, &other->features) -
                   0.02 * fmin(1, fabs(log(other->cycles / expected_cycles)));
    if (score > best_score) {
      best = other;
      best_score = score;
    }
  }
  return best;
}

static double ratio_of(const double *cycles) {
  return cycles[LC_SIDE_NEW] / cycles[LC_SIDE_BASE];
}

static void consider(struct lc_study *study, const double *cycles) {
  if (ratio_of(cycles) < ratio_of(study->best_case))
    memcpy(study->best_case, cycles, sizeof study->best_case);
  if (ratio_of(cycles) > ratio_of(study->worst_case))
    memcpy(study->worst_case, cycles, sizeof study->worst_case);
}

// The best paths are taken to be alike, and so are the worst.
void lc_study_path_spreads(struct lc_study *study) {
  const struct lc_portrait *base = &study->sides[LC_SIDE_BASE], *new = &study->sides[LC_SIDE_NEW];
  if (base->is_weighed && new->is_weighed)
    return;
  consider(study, (double[]){base->cycles * base->path_spread.least,
                             new->cycles * new->path_spread.least});
  consider(study,
           (double[]){base->cycles * base->path_spread.most, new->cycles * new->path_spread.most});
}

void lc_study_paths(struct lc_study *study, const struct lc_workload *workloads,
                    const double *units) {
  LC_SCRATCH(scratch);
  struct ways ways[LC_SIDE_COUNT];
  LC_EACH_SIDE (side)
    ways[side] = ways_of(&workloads[side], units[side], &scratch);
  LC_EACH_SIDE (side) {
    enum lc_side other = lc_side_other(side);
    double scale = study->sides[other].cycles / study->sides[side].cycles;
    LC_EACH (way, ways[side]) {
      double cycles[LC_SIDE_COUNT];
      cycles[side] = way->cycles;
      cycles[other] = counterpart(way, &ways[other], scale * way->cycles)->cycles;
      consider(study, cycles);
    }
  }
}
