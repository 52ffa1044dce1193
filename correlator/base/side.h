// The two builds of a comparison.
#pragma once

enum lc_side { LC_SIDE_BASE, LC_SIDE_NEW, LC_SIDE_COUNT };

#define LC_EACH_SIDE(side) for (enum lc_side side = LC_SIDE_BASE; (side) < LC_SIDE_COUNT; (side)++)

static inline enum lc_side lc_side_other(enum lc_side side) {
  return side == LC_SIDE_BASE ? LC_SIDE_NEW : LC_SIDE_BASE;
}

static inline const char *lc_side_name(enum lc_side side) {
  return side == LC_SIDE_BASE ? "base" : "new";
}
