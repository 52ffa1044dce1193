#include "render/loops/account_output.h"

#include <math.h>

static json_t *json_bytes_by_level(const struct lc_memory_cost *transfers) {
  json_t *object = json_object();
  for (enum lc_level level = 0; level < LC_LEVEL_COUNT; level++)
    lc_json_set(object, lc_level_name(level), lc_json_number(transfers->bytes[level]));
  return object;
}

json_t *lc_json_account(const struct lc_account *account) {
  static const char *const bases[] = {[LC_WORKING_SET_GIVEN] = "given",
                                      [LC_WORKING_SET_PROFILE] = "profile",
                                      [LC_WORKING_SET_BOUNDS] = "bounds"};
  static const char *const bounds[] = {[LC_MEMORY_BANDWIDTH] = "bandwidth",
                                       [LC_MEMORY_SHARED_BANDWIDTH] = "shared-bandwidth",
                                       [LC_MEMORY_LATENCY] = "latency",
                                       [LC_MEMORY_CHAIN] = "chain",
                                       [LC_MEMORY_TLB] = "tlb"};
  if (isnan(account->cycles))
    return json_null();
  const struct lc_memory_cost *transfers = &account->transfers;
  const struct lc_mispredictions *missed = &account->mispredictions;
  json_t *object = json_object();
  lc_json_set(object, "cycles", lc_json_number(account->cycles));
  lc_json_set(object, "core", lc_json_number(account->core));
  lc_json_set(object, "memory", lc_json_number(account->memory));
  lc_json_set(object, "branches", lc_json_number(account->branches));
  lc_json_set(object, "calls", lc_json_number(account->calls));
  lc_json_set(object, "sharing", lc_json_number(account->sharing));
  lc_json_set(object, "limited_by", json_string(lc_account_limit_name(account->limit)));
  lc_json_set(object, "working_set_bytes", json_integer(llround(fmin(account->working_set, 1e18))));
  lc_json_set(object, "working_set_basis", json_string(bases[account->basis]));
  lc_json_set(object, "bytes_per_iteration", lc_json_number(transfers->bytes[transfers->level]));
  lc_json_set(object, "bytes_by_level", json_bytes_by_level(transfers));
  lc_json_set(object, "memory_bound",
              lc_json_text(account->memory > 0 ? bounds[transfers->bound] : NULL));
  lc_json_set(object, "threads", lc_json_number(account->threads));
  lc_json_set(object, "mispredictions", lc_json_number(missed->body.misses + missed->exits.misses));
  lc_json_set(object, "complete", json_boolean(!account->left_out && !(missed->unobserved > 0)));
  return object;
}

json_t *lc_json_accounts_by_level(const struct lc_source_loop_result *source_loop) {
  json_t *object = json_object();
  for (enum lc_level level = 0; level < LC_LEVEL_COUNT; level++)
    lc_json_set(object, lc_level_name(level), lc_json_account(&source_loop->by_level[level]));
  return object;
}
