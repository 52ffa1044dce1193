// Finds which module of one run is which of another. A module joins an earlier run's by its build,
// else by its name without a version. The user's modules that are then left join in the order of
// their time, so that solver-gcc is compared with solver-clang.
#include "base/text.h"
#include "runs/rows.h"
#include "runs/steps.h"

#include <string.h>

enum round { BY_BUILD, BY_NAME, ROUND_COUNT };

static const double min_user_coverage = 0.1; // percent

// "libm" for /lib/libm.so.6
static const char *name_key(const struct lc_run_module *module, struct lc_arena *arena) {
  const char *name = lc_path_name(module->reported->profiled->path), *end = strstr(name, ".so");
  return end ? lc_arena_strndup(arena, name, (size_t)(end - name)) : name;
}

static struct lc_module_group **slot_of(struct lc_map *maps, const struct lc_run_module *module,
                                        enum round round, struct lc_arena *arena) {
  const char *key = round == BY_BUILD ? lc_build_key(module) : name_key(module, arena);
  return (struct lc_module_group **)lc_map_get(arena, &maps[round], key, strlen(key),
                                               sizeof(struct lc_module_group *));
}

static void join(struct lc_run_module *module, struct lc_module_group *group, size_t run) {
  if (module->group || !group || group->in_run[run])
    return;
  module->group = group;
  group->in_run[run] = module;
}

static bool is_users(const struct lc_run_module *module) {
  return module && module->reported->category == LC_CATEGORY_USER &&
         module->reported->coverage >= min_user_coverage;
}

// The groups start with the base's modules, and each run's modules with the hottest.
static void join_by_time(const struct lc_runs *runs, size_t run) {
  size_t next = 0;
  LC_EACH (module, runs->recordings.items[run]->modules)
    for (; is_users(module) && !module->group && next < runs->groups.count; next++)
      if (is_users(runs->groups.items[next]->in_run[0]))
        join(module, runs->groups.items[next], run);
}

static void add_run(struct lc_runs *runs, size_t at, struct lc_map *maps) {
  struct lc_run *run = runs->recordings.items[at];
  struct lc_arena *arena = &runs->arena;
  LC_EACH (reported, run->report.modules)
    LC_PUSH(arena, &run->modules,
            {reported,
             .rows = LC_NEW(arena, struct lc_sample_rows, reported->profiled->samples.count)});
  for (enum round round = 0; round < ROUND_COUNT; round++)
    LC_EACH (module, run->modules)
      join(module, *slot_of(maps, module, round, arena), at);
  join_by_time(runs, at);
  LC_EACH (module, run->modules) {
    if (!module->group) {
      LC_PUSH(arena, &runs->groups, LC_NEW(arena, struct lc_module_group, 1));
      LC_LAST(runs->groups)->in_run = LC_NEW(arena, struct lc_run_module *, runs->recordings.count);
      join(module, LC_LAST(runs->groups), at);
    }
    for (enum round round = 0; round < ROUND_COUNT; round++)
      *slot_of(maps, module, round, arena) = module->group;
  }
}

// Functions without names can be paired only within one build.
static bool is_mostly_nameless(const struct lc_report_module *module) {
  double seconds = 0;
  for (size_t at = 0; at < lc_image_functions(module->image)->count; at++)
    if (module->functions[at] && module->functions[at]->symbol)
      seconds += module->functions[at]->seconds;
  return seconds < module->profiled->seconds / 2;
}

static void describe_group(struct lc_runs *runs, struct lc_module_group *group) {
  const char *build = NULL;
  bool lacks_names = false;
  for (size_t run = 0; run < runs->recordings.count; run++) {
    const struct lc_run_module *module = group->in_run[run];
    if (!module || !module->reported->profiled->sample_count)
      continue;
    group->has_many_builds |= build && !lc_text_equal(build, lc_build_key(module));
    runs->has_many_builds |= group->has_many_builds && is_users(module);
    build = lc_build_key(module);
    group->is_opaque |= !module->reported->image;
    lacks_names |= module->reported->image && is_mostly_nameless(module->reported);
  }
  group->is_opaque |= group->has_many_builds && lacks_names;
}

void lc_runs_group_modules(struct lc_runs *runs) {
  struct lc_map maps[ROUND_COUNT] = {0};
  for (size_t at = 0; at < runs->recordings.count; at++)
    add_run(runs, at, maps);
  LC_EACH (group, runs->groups)
    describe_group(runs, *group);
}
