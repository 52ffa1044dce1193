// A file takes from its base every key that it does not give itself, section by section. Its
// instruction rules come before the base's, so they win. A built-in file also answers to the names
// under its `same_core`.
#include "cpu/layers.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>

enum { FORMAT = 1 };

static struct lc_error *read_builtin(const struct lc_builtin_model *model, struct lc_arena *arena,
                                     struct lc_yaml *root) {
  FILE *file = lc_check_allocation(fmemopen((char *)model->text, strlen(model->text), "r"));
  struct lc_error *error = lc_document_read(
      file, lc_arena_printf(arena, "uarch-models/%s.yaml", model->name), arena, root);
  fclose(file);
  return error;
}

// Each CPU of its `same_core` is a key, whose text is the title.
static struct lc_yaml siblings_of(const struct lc_builtin_model *model, struct lc_arena *arena) {
  struct lc_yaml root = {0};
  if (strstr(model->text, "same_core:")) // most have none, and need no parsing
    lc_error_destroy(read_builtin(model, arena, &root));
  const struct lc_yaml *siblings = lc_yaml_find(&root, "same_core");
  return siblings ? *siblings : (struct lc_yaml){0};
}

const struct lc_builtin_model *lc_builtin_find(const char *name) {
  for (const struct lc_builtin_model *model = lc_builtin_models; model->name; model++)
    if (lc_text_equal(model->name, name))
      return model;
  LC_SCRATCH(scratch);
  for (const struct lc_builtin_model *model = lc_builtin_models; model->name; model++) {
    struct lc_yaml siblings = siblings_of(model, &scratch);
    if (lc_yaml_find(&siblings, name))
      return model;
  }
  return NULL;
}

struct lc_strings lc_builtin_names(struct lc_arena *arena) {
  struct lc_strings names = {0};
  for (const struct lc_builtin_model *model = lc_builtin_models; model->name; model++) {
    LC_PUSH(arena, &names, model->name);
    struct lc_yaml siblings = siblings_of(model, arena);
    LC_EACH (sibling, siblings)
      LC_PUSH(arena, &names, sibling->key);
  }
  return names;
}

static struct lc_error *read_file(const char *name, struct lc_arena *arena, struct lc_yaml *root) {
  const struct lc_builtin_model *model = lc_builtin_find(name);
  if (model) {
    LC_TRY(read_builtin(model, arena, root));
    const struct lc_yaml *sibling = lc_yaml_find(lc_yaml_find(root, "same_core"), name);
    if (sibling) {
      lc_yaml_find(root, "name")->text = sibling->key;
      lc_yaml_find(root, "title")->text = sibling->text;
    }
    return NULL;
  }
  FILE *file = fopen(name, "r");
  if (!file)
    return lc_error_format("cannot open the CPU model %s: %s", name, strerror(errno));
  struct lc_error *error = lc_document_read(file, name, arena, root);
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
  struct lc_strings names = lc_builtin_names(arena);
  return lc_yaml_error(base, "no built-in model is named '%s'; the closest is %s", base->text,
                       lc_strings_closest(&names, base->text));
}

struct lc_error *lc_layers_read(const char *name, struct lc_arena *arena, struct lc_yaml *root) {
  LC_TRY(read_file(name, arena, root));
  LC_TRY(check_format(root));
  const struct lc_yaml *base_name = lc_yaml_find(root, "base");
  if (!base_name)
    return NULL;
  if (!lc_builtin_find(base_name->text))
    return unknown_base(base_name, arena);
  struct lc_yaml base;
  LC_TRY(lc_layers_read(base_name->text, arena, &base));
  // This model must not pass for its base.
  remove_key(&base, "title");
  remove_key(&base, "checked");
  inherit(arena, root, &base);
  return NULL;
}
