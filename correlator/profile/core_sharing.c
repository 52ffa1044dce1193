// A core that dispatches 8 instructions in a cycle reads 14 cycles for 100 when it is alone, and
// from 18 to 25 with another thread. Say 60 samples came with a reading of 14, and 40 with one
// of 20. The core was then shared for 40% of the time, and that stretched dispatch by 1.6.
#include "profile/core_sharing.h"

#include <math.h>

// Alone, a reading is up to an eighth over what the width allows. A thread that is awake adds more.
static const double min_stretch = 1.25;
// It takes no more than every other cycle, so a reading beyond this was disturbed by something
// else.
static const double max_stretch = 2.25;
// Readings of an idle memory vary by up to this.
static const double min_memory_stretch = 1.1;

const struct lc_core_sharing lc_unknown_sharing = {NAN, NAN};

struct lc_core_sharing lc_core_sharing_in_nest(const struct lc_profile_module *module,
                                               uint64_t header, unsigned dispatch_width) {
  double all = 0, shared = 0, stretched = 0;
  LC_EACH (reading, module->dispatch) {
    double stretch = (double)reading->figure * dispatch_width / 100;
    if (reading->address != header || stretch > max_stretch)
      continue;
    all += (double)reading->samples;
    if (stretch >= min_stretch) {
      shared += (double)reading->samples;
      stretched += (double)reading->samples * stretch;
    }
  }
  return (struct lc_core_sharing){shared / all, stretched / shared};
}

// Lines pass in inverse proportion to their time, so the mean over them is harmonic.
double lc_memory_stretch_in_nest(const struct lc_profile_module *module, uint64_t header) {
  double samples = 0, lines = 0;
  LC_EACH (reading, module->memory)
    if (reading->address == header) {
      samples += (double)reading->samples;
      lines += (double)reading->samples * 100 / (double)reading->figure;
    }
  return samples > min_memory_stretch * lines ? samples / lines : 1;
}

double lc_mean_dispatch_cycles(const struct lc_profile *profile) {
  double samples = 0, cycles = 0;
  LC_EACH (module, profile->modules)
    LC_EACH (reading, module->dispatch) {
      samples += (double)reading->samples;
      cycles += (double)reading->samples * (double)reading->figure;
    }
  return cycles / samples;
}
