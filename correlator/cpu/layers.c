// A file takes from its base every key that it does not give itself, section by section. Its
// instruction rules come before the base's, so they win.
#include "cpu/layers.h"

#include "base/text.h"
#include "cpu/builtin.h"

#include <errno.h>
#include <string.h>

enum { FORMAT = 1 };

const char *lc_builtin_text(const char *name) {
  for (const struct lc_builtin_model *model = lc_builtin_models; model->name; model++)
    if (lc_text_equal(model->name, name))
      return model->text;
  return NULL;
}

static struct lc_error *read_file(const char *name, struct lc_arena *arena, struct lc_yaml *root) {
  const char *text = lc_builtin_text(name);
  FILE *file = text ? fmemopen((char *)text, strlen(text), "r") : fopen(name, "r");
  if (!file)
    return lc_error_format("cannot open the CPU model %s: %s", name, strerror(errno));
  const char *shown = text ? lc_arena_printf(arena, "uarch-models/%s.yaml", name) : name;
  struct lc_error *error = lc_document_read(file, shown, arena, root);
  fclose(file);
  return error;
}

static struct lc_error *check_format(const struct lc_yaml *root) {
  const struct lc_yaml *format = lc_yaml_find(root, "format");
  if (!format)
    return lc_yaml_error(root, "format: missing; a CPU model starts with `format: %d`", FORMAT);
  char *end;
  long version = strtol(format->text, &end, 10);
  if (*end || version < 1)
    return lc_yaml_error(format, "expected %d, not '%s'", FORMAT, format->text);
  if (version > FORMAT)
    return lc_yaml_error(format, "%ld is from a newer release of loopcorr; this one reads up to %d",
                         version, FORMAT);
  return NULL;
}

static void inherit(struct lc_arena *arena, struct lc_yaml *map, const struct lc_yaml *base) {
  LC_EACH (inherited, *base) {
    struct lc_yaml *own = lc_yaml_find(map, inherited->key);
    if (!own)
      LC_PUSH(arena, map, *inherited);
    else if (own->kind != inherited->kind || lc_text_equal(own->key, "uses") ||
             lc_text_equal(own->key, "bank_conflicts"))
      continue;
    else if (own->kind == LC_YAML_MAP)
      inherit(arena, own, inherited);
    else if (lc_text_equal(own->key, "instructions"))
      LC_EACH (rule, *inherited)
        LC_PUSH(arena, own, *rule);
  }
}

static void remove_key(struct lc_yaml *map, const char *key) {
  struct lc_yaml *entry = lc_yaml_find(map, key);
  if (entry)
    *entry = map->items[--map->count];
}

static struct lc_error *unknown_base(const struct lc_yaml *base, struct lc_arena *arena) {
  struct lc_strings names = {0};
  for (const struct lc_builtin_model *model = lc_builtin_models; model->name; model++)
    LC_PUSH(arena, &names, model->name);
  return lc_yaml_error(base, "no built-in model is named '%s'; the closest is %s", base->text,
                       lc_strings_closest(&names, base->text));
}

struct lc_error *lc_layers_read(const char *name, struct lc_arena *arena, struct lc_yaml *root) {
  LC_TRY(read_file(name, arena, root));
  LC_TRY(check_format(root));
  const struct lc_yaml *base_name = lc_yaml_find(root, "base");
  if (!base_name)
    return NULL;
  if (!lc_builtin_text(base_name->text))
    return unknown_base(base_name, arena);
  struct lc_yaml base;
  LC_TRY(lc_layers_read(base_name->text, arena, &base));
  // This model must not pass for its base.
  remove_key(&base, "title");
  remove_key(&base, "checked");
  inherit(arena, root, &base);
  return NULL;
}
