#include "render/json.h"

#include "render/escape.h"

#include <inttypes.h>
#include <math.h>

enum { SCHEMA_VERSION = 1 };

json_t *lc_json_text(const char *text) {
  LC_SCRATCH(scratch);
  return text ? json_string(lc_escape_invalid(&scratch, text)) : json_null();
}

json_t *lc_json_number(double number) {
  return isfinite(number) ? json_real(round(number * 1e4) / 1e4) : json_null();
}

json_t *lc_json_count(uint64_t count) {
  return count && count <= INT64_MAX ? json_integer((json_int_t)count) : json_null();
}

json_t *lc_json_address(uint64_t address) {
  return json_sprintf("0x%" PRIx64, address);
}

json_t *lc_json_position(struct lc_position position) {
  if (!position.file)
    return json_null();
  return json_pack("{so so so}", "file", lc_json_text(position.file), "line",
                   lc_json_count(position.line), "column", lc_json_count(position.column));
}

void lc_json_print(FILE *file, json_t *document) {
  json_t *whole = json_pack("{si}", "schema", SCHEMA_VERSION);
  json_object_update_new(whole, document);
  json_dumpf(whole, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
  fputc('\n', file);
  json_decref(whole);
}
