// Splits the time that a run loses against perfect scaling, much as the POP metrics do.
//
// A row's time is the mean over the workers, plus what its busiest thread takes beyond that. Each
// of the two loses what it exceeds the base's, scaled perfectly. Say a region takes 8 s on one
// thread, and 5.5 s and 4.5 s on two. It loses 1.5 s: 0.5 s to imbalance, and 1 s as its CPU time
// grew. That goes to new code as far as it lies in loops that the base never ran, to more work as
// far as its loops iterate more, and to the memory's bandwidth in the loops whose accounts are
// bound by what all cores can draw together.
//
// A whole run loses what its regions and other functions do. The rest of its wall time is spent in
// the kernel, with even the busiest thread off its core, or in the runtimes.
#include "runs/rows.h"
#include "runs/steps.h"

static void sum_losses(struct lc_time_ratio *change, double least_seconds) {
  enum lc_loss largest = 0;
  change->lost_seconds = 0;
  for (enum lc_loss loss = 0; loss < LC_LOSS_COUNT; loss++) {
    change->lost_seconds += change->losses[loss];
    largest = change->losses[loss] > change->losses[largest] ? loss : largest;
  }
  if (change->against_ideal == LC_VERDICT_SLOWER && change->losses[largest] > least_seconds)
    change->limit = largest;
}

// Rows

static double mean_seconds(const struct lc_runs *runs, const struct lc_runs_row *row, size_t at) {
  return row->times[at].cpu_seconds / runs->items[at]->workers;
}

// Moves as much as `seconds` of the growth in CPU time to its cause.
static void explain_growth(double *losses, enum lc_loss cause, double seconds) {
  double moved = fmax(0, fmin(seconds, losses[LC_LOSS_MORE_CPU_TIME]));
  losses[cause] += moved;
  losses[LC_LOSS_MORE_CPU_TIME] -= moved;
}

// What more CPU time in a row stands for.
static enum lc_loss growth_in(const struct lc_runs_row *row, size_t at) {
  if (lc_row_is_kernel(row))
    return LC_LOSS_KERNEL;
  bool is_new =
      !row->times[0].cpu_seconds && row->times[at].change.against_ideal == LC_VERDICT_SLOWER;
  return is_new ? LC_LOSS_NEW_CODE : LC_LOSS_MORE_CPU_TIME;
}

// Workers wait in a runtime for what other rows lose, so it has no loss of its own.
static void split_row(const struct lc_runs *runs, struct lc_runs_row *row, size_t at) {
  if (lc_category_is_runtime(row->category))
    return;
  struct lc_row_time *time = &row->times[at];
  const struct lc_row_time *base = &row->times[0];
  struct lc_time_ratio *change = &time->change;
  double ideal = runs->items[at]->ideal_ratio;
  struct lc_interval interval = {change->interval.low / ideal, change->interval.high / ideal};
  change->against_ideal = lc_sampled_verdict(change->ratio / ideal, interval,
                                             fmax(time->samples, base->samples), runs->threshold);
  double mean = mean_seconds(runs, row, at), base_mean = mean_seconds(runs, row, 0);
  change->losses[time->is_serial ? LC_LOSS_SERIAL : LC_LOSS_IMBALANCE] =
      time->seconds - mean - ideal * (base->seconds - base_mean);
  change->losses[growth_in(row, at)] = mean - ideal * base_mean;
  if (base->seconds > 0 && time->seconds > 0) {
    change->efficiency = 100 * ideal / change->ratio;
    change->efficiency_interval = (struct lc_interval){100 / interval.high, 100 / interval.low};
  }
}

static bool is_bound_by_bandwidth(const struct lc_hot_loop *hot) {
  return hot && lc_has_account(hot) && lc_wait_of(hot) == LC_PART_MEMORY &&
         !lc_is_mostly_unexplained(hot) &&
         hot->account.transfers.bound == LC_MEMORY_SHARED_BANDWIDTH;
}

static void explain_loop(const struct lc_runs *runs, struct lc_runs_row *row, size_t at) {
  const struct lc_run *run = runs->items[at];
  struct lc_row_time *time = &row->times[at];
  double *losses = time->change.losses;
  double ideal_work = run->ideal_ratio * run->workers / runs->items[0]->workers;
  if (lc_work_differs(time->work, ideal_work, 1))
    explain_growth(losses, LC_LOSS_MORE_WORK,
                   (time->work.ratio / ideal_work - 1) * run->ideal_ratio *
                       mean_seconds(runs, row, 0));
  if (time->change.against_ideal == LC_VERDICT_SLOWER && is_bound_by_bandwidth(time->hot))
    explain_growth(losses, LC_LOSS_BANDWIDTH, INFINITY);
  struct lc_runs_row *const holders[] = {row->holder, row->region};
  for (size_t index = 0; index < LC_COUNT_OF(holders); index++)
    for (enum lc_loss loss = LC_LOSS_NEW_CODE; holders[index] && loss <= LC_LOSS_MORE_WORK; loss++)
      explain_growth(holders[index]->times[at].change.losses, loss, losses[loss]);
}

// Whether the row's threads are known to wait for each other, if that is the loss.
static bool is_beyond_chance(const struct lc_runs_row *row, size_t at, enum lc_loss loss) {
  return loss != LC_LOSS_IMBALANCE || row->times[at].is_uneven || row->times[0].is_uneven;
}

static void finish_row(struct lc_runs_row *row, size_t at) {
  struct lc_time_ratio *change = &row->times[at].change;
  if (!isnan(change->ratio) && !lc_category_is_runtime(row->category))
    sum_losses(change, 0);
  if (!is_beyond_chance(row, at, change->limit))
    change->limit = LC_LOSS_NONE;
}

static void split_rows(const struct lc_runs *runs, size_t at) {
  const struct lc_runs_rows *const lists[] = {&runs->functions, &runs->regions, &runs->loops};
  for (size_t index = 0; index < LC_COUNT_OF(lists); index++)
    LC_EACH (row, *lists[index])
      split_row(runs, *row, at);
  LC_EACH (row, runs->loops)
    if (!isnan((*row)->times[at].change.ratio))
      explain_loop(runs, *row, at);
  for (size_t index = 0; index < LC_COUNT_OF(lists); index++)
    LC_EACH (row, *lists[index])
      finish_row(*row, at);
}

// Runs

// A worker's part of the kernel's time, unless that was sampled and so is among the rows.
static double kernel_seconds(const struct lc_run *run) {
  return run->kernel_seconds / run->workers;
}

static double idle_seconds(const struct lc_run *run) {
  double busiest = fmax(run->busiest_seconds, run->cpu_seconds / run->workers);
  return fmax(0, run->seconds - busiest - kernel_seconds(run));
}

// Threads that run different functions at once each seem to keep the others waiting. So the rows'
// waits are cut down to the time that workers really were not at work.
static void split_run(const struct lc_runs *runs, size_t at) {
  struct lc_run *run = runs->items[at];
  const struct lc_run *base = runs->items[0];
  double ideal = run->ideal_ratio, *losses = run->change.losses;
  LC_EACH (row, runs->regions)
    for (enum lc_loss loss = 0; loss < LC_LOSS_COUNT; loss++)
      if (is_beyond_chance(*row, at, loss)) // or chance would add up over the rows
        losses[loss] += (*row)->times[at].change.losses[loss];
  losses[LC_LOSS_KERNEL] += kernel_seconds(run) - ideal * kernel_seconds(base);
  double waiting = run->seconds - ideal * base->seconds;
  for (enum lc_loss loss = LC_LOSS_NEW_CODE; loss < LC_LOSS_COUNT; loss++)
    waiting -= losses[loss];
  double uneven = losses[LC_LOSS_SERIAL] + losses[LC_LOSS_IMBALANCE];
  double kept = uneven > 0 ? fmin(1, fmax(0, waiting / uneven)) : 1;
  losses[LC_LOSS_SERIAL] *= kept;
  losses[LC_LOSS_IMBALANCE] *= kept;
  waiting -= kept * uneven;
  losses[LC_LOSS_IDLE] = fmin(waiting, fmax(0, idle_seconds(run) - ideal * idle_seconds(base)));
  losses[LC_LOSS_RUNTIME] = waiting - losses[LC_LOSS_IDLE];
  run->change.efficiency = 100 * ideal / run->change.ratio;
  run->change.efficiency_interval = (struct lc_interval){100 * ideal / run->change.interval.high,
                                                         100 * ideal / run->change.interval.low};
  run->change.against_ideal = lc_wall_verdict(&run->change, ideal, runs->threshold);
  sum_losses(&run->change, lc_least_measured_seconds(run));
}

void lc_runs_add_losses(struct lc_runs *runs) {
  for (size_t at = 1; at < runs->count; at++) {
    split_rows(runs, at);
    split_run(runs, at);
  }
}
