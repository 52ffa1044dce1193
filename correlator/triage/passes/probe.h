// A probe is a cheap look at one side with a change: a build of one unit, the model of one
// function, and at most a few runs. It only picks the candidates for a trial.
#pragma once

#include "experiment/build/relink.h"
#include "triage/passes/subject.h"

// Each share is of the gap between the builds: 0 if the probe is as its own side, 1 if it is as the
// other, and NaN if that is not known.
struct lc_pass_probe {
  const struct lc_removal *removal; // NULL if `request` takes out no pass
  struct lc_relink_request request;

  struct lc_variant variant;
  const char *code; // the text of its listing; NULL if it did not build
  bool is_novel;  // neither its side nor an earlier removal has its code; only then are the shares
                  // set
  double by_code; // by the kinds of its instructions
  double by_traits, by_cycles; // by the model
  double by_time;              // set by lc_prober_time
};

struct lc_probes {
  LC_ARRAY_FIELDS(struct lc_pass_probe *);
};

// Makes and owns the probes of one side.
struct lc_prober {
  const struct lc_subject *subject;
  struct lc_probes probes;
  struct lc_variant reference; // the side as it is, modelled as a probe is
  double reference_seconds;    // and timed likewise; 0 until then
  struct lc_notes notes;       // about builds that the user never sees
};

void lc_prober_init(struct lc_prober *prober, const struct lc_subject *subject);
void lc_prober_deinit(struct lc_prober *prober);
struct lc_pass_probe *lc_prober_add(struct lc_prober *prober, struct lc_relink_request request);
struct lc_pass_probe *lc_prober_add_removal(struct lc_prober *prober,
                                            const struct lc_removal *removal);
// NULL if it was not added.
struct lc_pass_probe *lc_prober_find(const struct lc_prober *prober,
                                     const struct lc_removal *removal);

// In these, a probe that does not build or run is no error.
// Builds them side by side, and compares their code.
LC_MUST_CHECK struct lc_error *lc_prober_build(struct lc_prober *prober, struct lc_probes probes);
// The probe must be novel.
LC_MUST_CHECK struct lc_error *lc_prober_time(struct lc_prober *prober,
                                              struct lc_pass_probe *probe);
// Builds one, and gives the share of the gap that it closes: by time, or by the model if that
// judges.
LC_MUST_CHECK struct lc_error *lc_prober_measure(struct lc_prober *prober,
                                                 struct lc_pass_probe *probe, double *share);
