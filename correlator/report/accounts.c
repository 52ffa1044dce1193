// Sets each hot loop's account beside its measured time, and sums the parts over the run.
//
// Take a loop with 40% of the run, whose account has 2 cycles for the core and 4 for memory, and
// which is measured at 8. Then 2 cycles are unexplained, and it adds 10% of the run to the core's
// part, 20% to the memory's and 10% to the unexplained one. Measured at 5, or not at all, it leaves
// nothing unexplained, and its time divides as its account does.
#include "report/steps.h"

#include <math.h>

const char *const lc_part_names[] = {"core",  "memory",  "branches",
                                     "calls", "sharing", "unexplained"};

static void split_cycles(struct lc_hot_loop *hot) {
  if (hot->profile.samples < LC_MIN_MEASURED_SAMPLES) {
    hot->profile.measured_cycles = NAN;
    hot->profile.measured_interval = (struct lc_interval){NAN, NAN};
  }
  double measured = lc_cycles_to_account_for(&hot->profile, &hot->account);
  double modelled =
      lc_has_account(hot) ? lc_account_in_run(&hot->account) : hot->cycles[LC_PART_CORE];
  hot->cycles[LC_PART_MEMORY] = hot->account.memory;
  hot->cycles[LC_PART_BRANCHES] = hot->account.branches;
  hot->cycles[LC_PART_CALLS] = lc_has_account(hot) ? hot->account.calls : NAN;
  hot->cycles[LC_PART_SHARING] = lc_has_account(hot) ? hot->account.sharing : NAN;
  hot->cycles[LC_PART_UNEXPLAINED] = measured < modelled ? 0 : measured - modelled;
  hot->explained_share = 1 - hot->cycles[LC_PART_UNEXPLAINED] / measured;
}

// A loop's coverage leaves its callees out, and so their share of what is shared or unexplained.
double lc_coverage_of_part(const struct lc_hot_loop *hot, enum lc_part part) {
  if (part == LC_PART_CALLS || !(hot->cycles[part] > 0))
    return 0;
  const struct lc_account *account = &hot->account;
  double all = lc_account_in_run(account) + fmax(hot->cycles[LC_PART_UNEXPLAINED], 0);
  bool is_own = part != LC_PART_SHARING && part != LC_PART_UNEXPLAINED;
  double scale = is_own ? 1 + account->calls / account->cycles : 1;
  return hot->profile.coverage * scale * hot->cycles[part] / all;
}

double lc_share_left_by(const struct lc_hot_loop *hot, double core_share, double fewer_cycles) {
  const struct lc_account *account = &hot->account;
  if (!lc_has_account(hot))
    return core_share;
  // Without its transfers on their own, the wait is taken to stay as long as it is.
  double busy = core_share * account->core + account->memory;
  if (hot->source_loop->work) {
    struct lc_transfer_time transfers = hot->source_loop->work->transfers;
    busy = lc_overlapped_cycles(core_share * account->core, transfers.cycles, transfers.exposed);
  }
  busy = fmin(busy, account->core + account->memory);
  return (busy + account->branches - fewer_cycles) / account->cycles;
}

void lc_report_add_accounts(struct lc_report *report) {
  double all = 0, accounted = 0, waiting = 0, explained = 0, probed = 0, shared = 0;
  LC_EACH (hot, report->hot_loops) {
    double coverage = hot->profile.coverage;
    split_cycles(hot);
    all += coverage;
    if (!isnan(hot->explained_share)) {
      report->measured_coverage += coverage;
      explained += coverage * hot->explained_share;
    }
    if (!lc_has_account(hot))
      continue;
    accounted += coverage;
    if (!isnan(hot->account.shared_time)) {
      probed += coverage;
      shared += coverage * hot->account.shared_time;
    }
    waiting += lc_wait_of(hot) != LC_PART_CORE ? coverage : 0;
    for (enum lc_part part = 0; part < LC_PART_COUNT; part++)
      report->parts[part] += lc_coverage_of_part(hot, part);
  }
  report->unaccounted_coverage = all - accounted;
  report->waiting_coverage = accounted > all / 2 ? waiting : NAN;
  report->shared_time = shared / probed;
  report->explained_share = explained / report->measured_coverage;
}
