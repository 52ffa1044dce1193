// Makes the report of a profile.
#pragma once

#include "report/report.h"

// `moved` has the paths of modules that are no longer where they ran. Whether or not this fails,
// the report must be deinitialized.
LC_MUST_CHECK struct lc_error *lc_report_init(struct lc_report *report,
                                              const struct lc_module_options *options,
                                              const struct lc_strings *moved,
                                              struct lc_notes *notes);
// The same, but even the user's hottest module may have been rebuilt or removed since the run. It
// then has no image, and no note says so. With `only_times`, it has no loop's detail and no advice,
// which take most of the work.
LC_MUST_CHECK struct lc_error *lc_report_init_as_is(struct lc_report *report,
                                                    const struct lc_module_options *options,
                                                    const struct lc_strings *moved, bool only_times,
                                                    struct lc_notes *notes);
void lc_report_deinit(struct lc_report *report);
