// What `perf record` writes.
#include "fuzz.h"

#include "profile/perf_data.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  LC_SCRATCH(arena);
  struct lc_recording recording;
  if (!is_accepted(
          lc_perf_data_parse("input", (struct lc_bytes){data, size}, INFINITY, &arena, &recording)))
    return 0;
  LC_EACH (thread, recording.threads)
    LC_EACH (at, thread->samples)
      if (at->module >= recording.modules.count || !isfinite(at->sample.seconds))
        abort();
  return 0;
}
