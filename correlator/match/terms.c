#include "match/terms.h"

const char *lc_role_name(enum lc_role role) {
  static const char *const names[] = {"main", "peel", "tail", "fallback"};
  return names[__builtin_ctz(role)];
}

const char *lc_confidence_name(enum lc_confidence confidence) {
  static const char *const names[] = {"low", "medium", "high"};
  return names[confidence];
}

const char *lc_fate_name(enum lc_fate fate) {
  static const char *const names[] = {"unknown", "loop", "unrolled", "libcall", "deleted"};
  return names[fate];
}

const char *lc_transformation_name(enum lc_transformation transformation) {
  static const char *const names[] = {"interchanged", "distributed", "fused",
                                      "unswitched",   "cloned",      "collapsed"};
  return names[__builtin_ctz(transformation)];
}

const char *lc_check_name(enum lc_check_kind kind) {
  static const char *const names[] = {"other", "count", "overflow", "stride", "alias"};
  return names[kind];
}
