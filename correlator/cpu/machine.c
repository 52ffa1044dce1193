#include "cpu/machine.h"

#include <fnmatch.h>
#include <math.h>

void lc_uses_add(struct lc_uses *uses, lc_ports ports, double cycles) {
  if (!ports || cycles <= 0)
    return;
  LC_EACH (use, *uses)
    if (use->ports == ports) {
      use->cycles += cycles;
      return;
    }
  if (uses->count < LC_MAX_USES)
    uses->items[uses->count++] = (struct lc_use){ports, cycles};
}

double lc_string_cycles(const struct lc_machine *machine, const char *name, double bytes) {
  LC_EACH (rule, machine->string_rules)
    LC_EACH (pattern, rule->names)
      if (fnmatch(*pattern, name, 0) == 0 && (!rule->max_bytes || bytes <= rule->max_bytes))
        return rule->start_cycles + bytes / rule->bytes_per_cycle;
  return NAN;
}

unsigned lc_cache_sets_reached(const struct lc_cache *cache, uint64_t stride) {
  uint64_t way_bytes = cache->bytes / cache->ways, common = stride & -stride;
  return (unsigned)(way_bytes / LC_MIN(LC_MAX(common, cache->line_bytes), way_bytes));
}
