#include "cpu/machine.h"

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

unsigned lc_cache_sets_reached(const struct lc_cache *cache, uint64_t stride) {
  uint64_t way_bytes = cache->bytes / cache->ways, common = stride & -stride;
  return (unsigned)(way_bytes / LC_MIN(LC_MAX(common, cache->line_bytes), way_bytes));
}
