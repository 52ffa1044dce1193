// Builds variants of one program, and times them against each other. A variant is the program as
// one toolchain builds it with one change. This stage does not know why a caller wants a variant,
// or what its times prove.
//
// To learn what a flag is worth, with error handling left out:
//
//   struct lc_workspace_options options = {.sources = sources};
//   struct lc_toolchain clang = {.name = "cc", .command = "clang -O2"};
//   lc_workspace_init(&workspace, &options, &clang, 1, arena, notes);
//
//   lc_variant_build(&plain, &workspace, "plain", &clang, &(struct lc_build_change){0});
//   lc_variant_build(&tuned, &workspace, "tuned", &clang,
//                    &(struct lc_build_change){.flags = "-funroll-loops"});
//   lc_variant_profile(&plain, notes); // runs it once and analyses it
//   lc_variant_profile(&tuned, notes);
//
//   struct lc_variant *variants[] = {&plain, &tuned};
//   lc_timing_rounds_run(&(struct lc_timing_rounds){variants, 2, .max_rounds = 10});
//   struct lc_estimate ratio = lc_variants_ratio(&plain, &tuned, LC_CPU_TIME);
//
// Each variant then has its runs, with the time of every source loop, and what it printed.
// Deinitialize the variants, then the workspace. lc_variants_have_same_code tells when a change did
// nothing and needs no timing, and lc_provenance_check when a project ignored its flags.
// lc_relink makes a variant from another by compiling one unit again.
#pragma once

#include "experiment/build/compile.h"
#include "experiment/build/provenance.h"
#include "experiment/build/relink.h"
#include "experiment/timing/layout.h"
#include "experiment/timing/timing_rounds.h"
