// The data tables about the run as a whole.
#include "base/text.h"
#include "render/loops/wording.h"
#include "render/report/tables.h"

#include <math.h>
#include <time.h>

static void add_text(struct lc_data_table *record, const char *key, const char *title,
                     const char *text) {
  LC_PUSH(record->arena, &record->columns, {key, title, LC_CELL_TEXT});
  lc_data_table_text(record, text && *text ? text : NULL);
}

static void add_figure(struct lc_data_table *record, const char *key, const char *title,
                       enum lc_cell_kind kind, double number) {
  LC_PUSH(record->arena, &record->columns, {key, title, kind});
  lc_data_table_number(record, number);
  record->is_record = true;
}

static void add_percent(struct lc_data_table *record, const char *key, const char *title,
                        double percent) {
  add_figure(record, key, title, LC_CELL_PERCENT, percent);
}

static double unless_zero(double number) {
  return number ? number : NAN;
}

static const char *date_of(time_t seconds, struct lc_arena *arena) {
  char text[64];
  struct tm parts;
  return seconds && gmtime_r(&seconds, &parts) && strftime(text, sizeof text, "%F %T UTC", &parts)
             ? lc_arena_strdup(arena, text)
             : NULL;
}

// "MPI and OpenMP"
static const char *parallelism_of(const struct lc_report *report, struct lc_arena *arena) {
  struct lc_strings kinds = {0};
  for (enum lc_category category = LC_CATEGORY_OPENMP; category <= LC_CATEGORY_TBB; category++)
    if (report->categories[category] > 0)
      LC_PUSH(arena, &kinds, lc_category_names[category].label);
  if (kinds.count)
    return lc_wording_list(&kinds, arena);
  if (report->balance.team_size < 2)
    return "none";
  return isnan(report->balance.process_imbalance) ? "threads" : "processes";
}

void lc_experiment_record(struct lc_data_table *table, const struct lc_report *report) {
  const struct lc_profile *profile = report->profile;
  const struct lc_profile_machine *machine = &profile->machine;
  add_text(table, "command", "command", lc_strings_join(table->arena, &profile->command, " "));
  add_text(table, "started", "started", date_of(profile->started, table->arena));
  add_text(table, "host", "host", machine->host);
  add_text(table, "kernel", "kernel", machine->kernel);
  add_text(table, "architecture", "architecture", machine->architecture);
  add_text(table, "processor", "processor", machine->cpu_title);
  add_figure(table, "cores", "logical cores", LC_CELL_COUNT, unless_zero(machine->cores));
  add_figure(table, "l2_kib", "L2 cache, KiB", LC_CELL_COUNT, unless_zero(machine->l2_kib));
  add_figure(table, "gigahertz", "clock, GHz", LC_CELL_NUMBER, unless_zero(machine->hertz / 1e9));
  add_text(table, NULL, "modelled as",
           report->program ? lc_wording_cpu(report->program, table->arena) : NULL);
  add_text(table, "compiler", "compiler", report->build.compiler);
  add_text(table, "flags", "flags", report->build.flags);
  add_text(table, "built_for", "built for", report->build.target);
  add_text(table, "parallelism", "parallelism", parallelism_of(report, table->arena));
  add_figure(table, "recordings", report->balance.recordings > 1 ? "recordings" : NULL,
             LC_CELL_COUNT, (double)report->balance.recordings);
  add_figure(table, "hosts", profile->host_count > 1 ? "hosts" : NULL, LC_CELL_COUNT,
             unless_zero(profile->host_count));
  add_figure(table, "ranks", "ranks", LC_CELL_COUNT, unless_zero(profile->rank_count));
  add_figure(table, "processes", "processes", LC_CELL_COUNT,
             (double)report->balance.processes.count);
  add_figure(table, "threads", "threads", LC_CELL_COUNT, (double)report->balance.threads.count);
  add_figure(table, "samples", "samples", LC_CELL_COUNT, (double)profile->sample_count);
  add_figure(table, "exit_status", NULL, LC_CELL_COUNT, profile->exit_status);
  add_text(table, "loopcorr", "loopcorr", LOOPCORR_VERSION);
}

void lc_metrics_record(struct lc_data_table *table, const struct lc_report *report) {
  const struct lc_profile *profile = report->profile;
  const struct lc_balance *balance = &report->balance;
  double seconds = 0;
  LC_EACH (process, balance->processes)
    seconds += process->seconds;
  add_figure(table, "wall_seconds", "wall time", LC_CELL_SECONDS, balance->wall_seconds);
  add_figure(table, "seconds", "sampled time of all threads", LC_CELL_SECONDS, profile->seconds);
  add_figure(table, "system_seconds", "time in the kernel, by its accounts", LC_CELL_SECONDS,
             profile->system_seconds);
  add_figure(table, "most_thread_seconds", "time of the busiest thread", LC_CELL_SECONDS,
             balance->max_seconds);
  add_figure(table, "mean_thread_seconds", "mean time of a working thread", LC_CELL_SECONDS,
             balance->mean_seconds);
  add_figure(table, "active_threads", "threads running, on average", LC_CELL_NUMBER,
             seconds / balance->wall_seconds);
  add_percent(table, "activity", "activity of the working threads", balance->activity);
  add_percent(table, "affinity", "affinity stability", balance->affinity);
  add_percent(table, "user_coverage", "in user code", report->categories[LC_CATEGORY_USER]);
  add_percent(table, "loop_coverage", "in loops", report->loop_coverage);
  add_percent(table, "innermost_coverage", "in innermost loops", report->innermost_coverage);
  add_percent(table, "tail_coverage", "in peel and tail loops", report->tail_coverage);
  add_percent(table, "fallback_coverage", "in fallback loops", report->fallback_coverage);
  add_percent(table, "vectorization_ratio", "vectorization ratio", report->vectorization_ratio);
  add_percent(table, "array_access_efficiency", "array access efficiency",
              report->array_access_efficiency);
  add_percent(table, "flags_score", "score of the compiler's flags", report->flags_score);
  add_percent(table, "core_coverage", "for the core, in loops", report->parts[LC_PART_CORE]);
  add_percent(table, "memory_coverage", "for memory", report->parts[LC_PART_MEMORY]);
  add_percent(table, "branch_coverage", "for mispredictions", report->parts[LC_PART_BRANCHES]);
  add_percent(table, "sharing_coverage", "for sharing the host", report->parts[LC_PART_SHARING]);
  add_percent(table, "unexplained_coverage", "unexplained", report->parts[LC_PART_UNEXPLAINED]);
  add_percent(table, "unaccounted_coverage", "in loops with no account",
              report->unaccounted_coverage);
}

void lc_balance_record(struct lc_data_table *table, const struct lc_report *report) {
  const struct lc_balance *balance = &report->balance;
  add_figure(table, "working_threads", "working threads", LC_CELL_COUNT,
             (double)balance->team_size);
  bool is_shared = balance->team_size > 1;
  add_figure(table, "most_work", is_shared ? "most work of a thread" : NULL, LC_CELL_SECONDS,
             balance->max_work);
  add_figure(table, "mean_work", is_shared ? "mean work" : NULL, LC_CELL_SECONDS,
             balance->mean_work);
  add_figure(table, "least_work", is_shared ? "least work" : NULL, LC_CELL_SECONDS,
             balance->min_work);
  add_figure(table, "thread_imbalance", "most work over mean work, by thread", LC_CELL_FACTOR,
             balance->thread_imbalance);
  add_figure(table, "process_imbalance", "and by process", LC_CELL_FACTOR,
             balance->process_imbalance);
  add_figure(table, "speedup_without_runtime", "speedup if the runtimes took no time",
             LC_CELL_FACTOR, balance->speedup_without_runtime);
  add_figure(table, "speedup_if_also_balanced", is_shared ? "and if the work were even too" : NULL,
             LC_CELL_FACTOR, balance->speedup_if_also_balanced);
}

static void add_workers(struct lc_data_table *table, const struct lc_workers *workers,
                        bool are_threads) {
  const struct lc_column columns[] = {
      {"rank", "rank", LC_CELL_COUNT},
      {"host", are_threads ? NULL : "host", LC_CELL_TEXT},
      {"program", are_threads ? NULL : "program", LC_CELL_TEXT},
      {"pid", "process", LC_CELL_COUNT},
      {are_threads ? "tid" : "threads", are_threads ? "thread" : "threads", LC_CELL_COUNT},
      {NULL, "role", LC_CELL_TEXT},
      {"seconds", "time", LC_CELL_SECONDS},
      {"runtime_seconds", "in runtimes", LC_CELL_SECONDS},
      {"relative_work", "work, of the most", LC_CELL_SHARE},
      {"working", NULL, LC_CELL_FLAG}};
  LC_DATA_TABLE_ADD(table, columns);
  LC_EACH (worker, *workers) {
    const struct lc_profile_process *process = worker->process;
    lc_data_table_number(table, process->rank == LC_NO_RANK ? NAN : (double)process->rank);
    lc_data_table_text(table, process->host);
    lc_data_table_text(table, process->name);
    lc_data_table_number(table, process->pid);
    lc_data_table_number(table, are_threads ? worker->tid : process->thread_count);
    lc_data_table_text(table, worker->is_in_team ? "worker" : "helper");
    lc_data_table_number(table, worker->seconds);
    lc_data_table_number(table, worker->runtime_seconds);
    lc_data_table_number(table, 100 * lc_worker_work(worker) / lc_worker_work(workers->items));
    lc_data_table_number(table, worker->is_in_team);
  }
}

void lc_threads_table(struct lc_data_table *table, const struct lc_report *report) {
  add_workers(table, &report->balance.threads, true);
}

void lc_processes_table(struct lc_data_table *table, const struct lc_report *report) {
  add_workers(table, &report->balance.processes, false);
}

void lc_actions_table(struct lc_data_table *table, const struct lc_report *report) {
  static const struct lc_column columns[] = {
      {"kind", NULL, LC_CELL_TEXT},      {"subject", NULL, LC_CELL_NAME},
      {"anchor", NULL, LC_CELL_TEXT},    {"coverage", NULL, LC_CELL_PERCENT},
      {"speedup", NULL, LC_CELL_FACTOR}, {"uncapped_speedup", NULL, LC_CELL_FACTOR},
      {"capped", NULL, LC_CELL_FLAG},    {"upper_bound", NULL, LC_CELL_FLAG},
      {"action", NULL, LC_CELL_TEXT},    {"reason", NULL, LC_CELL_TEXT},
      {"caveat", NULL, LC_CELL_TEXT},    {"changes_rounding", NULL, LC_CELL_FLAG},
      {"gain", NULL, LC_CELL_FACTOR}};
  LC_DATA_TABLE_ADD(table, columns);
  LC_EACH (action, report->actions) {
    lc_data_table_text(table, action->kind);
    lc_data_table_text(table, lc_wording_subject(action, LC_MAX_NAMED_LOOPS, table->arena));
    lc_data_table_text(table, action->loops.count ? action->loops.items[0]->anchor : NULL);
    lc_data_table_number(table, action->coverage);
    lc_data_table_number(table, action->speedup);
    lc_data_table_number(table, action->speedup);
    lc_data_table_number(table, false);
    lc_data_table_number(table, action->is_upper_bound);
    lc_data_table_text(table, action->action);
    lc_data_table_text(table, action->reason);
    lc_data_table_text(table, action->caveat);
    lc_data_table_number(table, action->changes_rounding);
    lc_data_table_number(table, unless_zero(action->gain));
  }
}

void lc_checks_table(struct lc_data_table *table, const struct lc_report *report) {
  static const struct lc_column columns[] = {{"check", NULL, LC_CELL_TEXT},
                                             {"about", NULL, LC_CELL_TEXT},
                                             {"passed", NULL, LC_CELL_FLAG},
                                             {"finding", NULL, LC_CELL_TEXT},
                                             {"advice", NULL, LC_CELL_TEXT}};
  LC_DATA_TABLE_ADD(table, columns);
  LC_EACH (check, report->checks) {
    lc_data_table_text(table, check->key);
    lc_data_table_text(table, check->is_about_code ? "code" : "experiment");
    lc_data_table_number(table,
                         check->passed == LC_UNKNOWN ? NAN : (double)(check->passed == LC_YES));
    lc_data_table_text(table, check->finding);
    lc_data_table_text(table, check->advice);
  }
}
