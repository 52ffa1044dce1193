// The report is published, so the paths of this machine are taken out of it.
#include "base/file.h"
#include "base/text.h"
#include "render/format/markdown.h"
#include "render/triage/output.h"

// Markdown has a path as it is within code, and escaped elsewhere.
static void hide(struct lc_path_map *map, const char *path, const char *as,
                 struct lc_arena *arena) {
  if (!path || *path != '/' || !path[1])
    return;
  path = lc_path_resolve(arena, NULL, path);
  LC_PUSH(arena, map, {path, as});
  LC_PUSH(arena, map, {lc_markdown_text(path, arena), as});
}

static struct lc_path_map private_paths(const struct lc_triage_options *options,
                                        struct lc_arena *arena) {
  struct lc_path_map map = {0};
  hide(&map, lc_path_absolute(arena, "."), ".", arena);
  hide(&map, getenv("PWD"), ".", arena);
  LC_EACH (source, options->workspace.sources)
    if (**source == '/')
      hide(&map, lc_path_folder(arena, *source), ".", arena);
  hide(&map, options->reproducer, "reproducer", arena);
  hide(&map, options->workspace.keep, "kept", arena);
  hide(&map, getenv("HOME"), "HOME", arena);
  hide(&map, getenv("TMPDIR"), "TMPDIR", arena);
  hide(&map, "/tmp", "TMPDIR", arena);
  return map;
}

const char *lc_triage_report(const struct lc_triage *triage, bool shows_all,
                             struct lc_arena *arena) {
  char *bytes = NULL;
  FILE *file = lc_check_allocation(open_memstream(&bytes, &(size_t){0}));
  lc_print_triage_markdown(file, triage, shows_all);
  fclose(file);
  const char *text = lc_arena_strdup(arena, bytes);
  free(bytes);
  struct lc_path_map map = private_paths(&triage->options, arena);
  return lc_path_map_rewrite(&map, text, arena);
}
