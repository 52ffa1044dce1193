#include "image/address_map.h"
#include "unit.h"

enum { SPACE = 48 };

static void *first_that_holds(const struct lc_address_map *map, uint64_t address) {
  LC_EACH (span, *map)
    if (lc_range_holds(span->range, address))
      return span->value;
  return NULL;
}

static void the_range_added_first_wins(void **state) {
  (void)state;
  unsigned seed = 1;
  char values[4];
  for (int round = 0; round < 500; round++) {
    LC_SCRATCH(arena);
    struct lc_address_map map = {0};
    for (int count = round % 12; count > 0; count--) {
      struct lc_range range = {rand_r(&seed) % SPACE, rand_r(&seed) % SPACE};
      lc_address_map_add(&map, range, &values[count % sizeof values], &arena);
    }
    struct lc_address_map sealed = lc_address_map_seal(&map, &arena);
    for (uint64_t address = 0; address <= SPACE; address++) {
      void *expected = first_that_holds(&map, address);
      assert_ptr_equal(lc_address_map_find(&sealed, address), expected);
      assert_int_equal(lc_address_map_slice(&sealed, (struct lc_range){address, address + 1}).count,
                       expected != NULL);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_range_added_first_wins)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
