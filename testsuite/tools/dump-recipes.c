// Spells every request for each build that is described on standard input, as a line of JSON:
//
//   {"producer": "GNU C17 12.2.0 -flto", "fortran": false, "aarch64": false, "openmp": false}
//
// For each it prints one line, an object with a member for each request. `recipe` is the index of
// the one that fits, and `versions` has the index and first version of each that a compiler can
// try. "{}" stays in place of an argument.
#include "advice/recipe.h"

#include <jansson.h>
#include <stdio.h>

static json_t *spell(const struct lc_build_info *build, enum lc_request request,
                     struct lc_arena *arena) {
  const struct lc_recipe *all = lc_request_recipes(request),
                         *chosen = lc_recipe_for(build, request);
  struct lc_build_change change = lc_spell(build, request, NULL, arena);
  json_t *versions = json_array();
  for (const struct lc_recipe *recipe = all; recipe->families; recipe++)
    if (!recipe->edit)
      json_array_append_new(versions, json_pack("[ii]", (int)(recipe - all), (int)recipe->since));
  return json_pack("{so so ss? ss? ss?}", "versions", versions, "recipe",
                   chosen ? json_integer(chosen - all) : json_null(), "flags", change.flags,
                   "pragma", change.pragma, "edit", change.edit);
}

int main(void) {
  for (json_t *line; (line = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL)); json_decref(line)) {
    LC_SCRATCH(arena);
    const char *producer;
    int is_fortran, is_aarch64, has_openmp;
    if (json_unpack(line, "{ss sb sb sb}", "producer", &producer, "fortran", &is_fortran, "aarch64",
                    &is_aarch64, "openmp", &has_openmp) != 0)
      return 1;
    struct lc_build_info build = {
        .producer =
            lc_producer_parse(producer, is_fortran ? LC_LANGUAGE_FORTRAN : LC_LANGUAGE_C, &arena),
        .arch = is_aarch64 ? LC_ARCH_AARCH64 : LC_ARCH_X86_64,
        .is_shared_out = has_openmp};
    json_t *all = json_object();
    for (enum lc_request request = 0; request < LC_REQUEST_COUNT; request++)
      json_object_set_new(all, lc_request_name(request), spell(&build, request, &arena));
    json_dumpf(all, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(all);
  }
  return 0;
}
