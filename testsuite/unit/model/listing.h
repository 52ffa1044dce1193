// Turns assembly text into a trace, and models it.
#pragma once

#include "model/model.h"

struct listing {
  struct lc_arena arena;
  struct lc_cpu *cpu;
  struct lc_model *model;
  struct lc_decoder *decoder;
};

// Declares a listing that lives until the end of the enclosing block.
#define LISTING(name, arch, cpu)                                                                   \
  LC_CLEANUP(listing_close) struct listing name = listing_open(arch, cpu)

struct listing listing_open(enum lc_arch arch, const char *cpu);
void listing_close(struct listing *listing);

// Only a branch at the end is taken. Addresses follow registers that are stepped by constants.
struct lc_trace listing_trace(struct listing *listing, const char *assembly);
struct lc_timing listing_loop(struct listing *listing, const char *assembly);
