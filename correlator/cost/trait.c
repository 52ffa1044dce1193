#include "cost/trait.h"

static const struct {
  const char *name;
  bool is_additive;
} traits[LC_TRAIT_COUNT] = {
#define TRAIT(NAME, key, is_additive) {key, is_additive},
#include "cost/traits.def"
#undef TRAIT
};

const char *lc_trait_name(enum lc_trait trait) {
  return traits[trait].name;
}

bool lc_trait_is_additive(enum lc_trait trait) {
  return traits[trait].is_additive;
}
