// The name and place of each metric, so that renderers need to know none of them.
#pragma once

#include "model/metrics.h"

enum lc_metric_unit { LC_METRIC_COUNT, LC_METRIC_PERCENT, LC_METRIC_RATIO };

struct lc_metric {
  const char *key;   // in JSON
  const char *group; // a heading; the metrics of one group are adjacent
  const char *label;
  enum lc_metric_unit unit; // counts and bytes are whole numbers
  size_t offset;
};

struct lc_metric_table {
  const struct lc_metric *items;
  size_t count;
};

// For LC_EACH, in the order to show them.
extern const struct lc_metric_table lc_metric_table;
double lc_metric_value(const struct lc_metric *metric, const struct lc_metrics *metrics);
