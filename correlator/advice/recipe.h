// A request is something to ask of a compiler, such as not to unroll a loop. A recipe spells it for
// some compilers, versions, languages and targets. All of them are in recipes.def.
#pragma once

#include "advice/build_info.h"
#include "base/build_change.h"

#define LC_NO_CHANGE ((struct lc_build_change){0})

enum lc_request {
#define REQUEST(name, ...) LC_REQUEST_##name,
#include "advice/recipes.def"
#undef REQUEST
  LC_REQUEST_COUNT
};

struct lc_recipe {
  unsigned families;   // a bit for each enum lc_compiler_family; 0 ends a request's recipes
  unsigned conditions; // that the build must all meet
  unsigned since;      // the first major version that obeys it
  const char *flags;   // for the driver
  const char *llvm;    // options of LLVM itself, for each step that runs it
  // Options of LLVM for the link step alone, which under LTO does not learn of `flags`.
  const char *lto;
  const char *pragma, *directive; // for C and its kin, and for Fortran
  const char *edit;
};

const char *lc_request_name(enum lc_request request);
const struct lc_recipe *lc_request_recipes(enum lc_request request);
// The first that fits, or NULL.
const struct lc_recipe *lc_recipe_for(const struct lc_build_info *build, enum lc_request request);

// Its flags and options of LLVM, as this build must be given them; NULL if it has none.
const char *lc_recipe_flags(const struct lc_recipe *recipe, const struct lc_build_info *build,
                            const char *argument, struct lc_arena *arena);
// The change that makes the request of this build's compiler; empty if there is no way to.
// `argument` is NULL for a request that takes none.
struct lc_build_change lc_spell(const struct lc_build_info *build, enum lc_request request,
                                const char *argument, struct lc_arena *arena);
