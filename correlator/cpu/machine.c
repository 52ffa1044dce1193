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
