// Reads what `hyperfine --export-json` writes: a list of commands with their times. It does not say
// which are builds and which benchmarks. Builds may be the files, the commands of each file, or the
// values of a parameter; where the layout allows more than one reading, the user is asked.
#include "suite/hyperfine.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { MAX_RESULTS = 20000 };

struct parameter {
  const char *name, *value;
};

struct result {
  const char *command;
  const char *label; // the command, and what tells it from others of that name
  LC_ARRAY(struct parameter) parameters;
  struct lc_score score;
};

struct export {
  const char *path, *name;
  LC_ARRAY(struct result) results;
  bool is_later_set; // a part of a file that repeats the first part's commands
};

struct exports {
  LC_ARRAY_FIELDS(struct export);
};

static bool has_failed(const json_t *entry) {
  size_t index;
  const json_t *code;
  json_array_foreach(json_object_get(entry, "exit_codes"), index, code) {
    if (!json_is_number(code) || json_number_value(code))
      return true;
  }
  return false;
}

static struct lc_score read_score(struct lc_suite *suite, const json_t *entry, const char *command,
                                  const char *path) {
  const json_t *deviation = json_object_get(entry, "stddev");
  struct lc_score score = {.value = json_number_value(json_object_get(entry, "mean")),
                           .runs = json_array_size(json_object_get(entry, "times"))};
  if (score.value <= 0 || has_failed(entry)) {
    lc_notes_add(suite->notes, "'%s' failed or took no time in %s, and is left out", command, path);
    return (struct lc_score){0};
  }
  if (json_is_null(deviation))
    score.runs = 1;
  if (score.runs == 1)
    lc_notes_add(suite->notes,
                 "%s has commands that ran once, which shows nothing of their noise; "
                 "give hyperfine more --runs",
                 path);
  score.error = json_number_value(deviation) / score.value / sqrt(LC_MAX(score.runs, 1));
  return score;
}

static struct result read_result(struct lc_suite *suite, const json_t *entry, const char *command,
                                 const char *path) {
  struct result result = {.command = lc_arena_strdup(suite->arena, command)};
  const char *name;
  json_t *value, *parameters = json_object_get(entry, "parameters");
  json_object_foreach(parameters, name, value) {
    if (json_is_string(value))
      LC_PUSH(suite->arena, &result.parameters,
              {lc_arena_strdup(suite->arena, name),
               lc_arena_strdup(suite->arena, json_string_value(value))});
  }
  const char *only = json_string_value(json_object_get(entry, "parameter")); // before 1.11
  if (only)
    LC_PUSH(suite->arena, &result.parameters, {"parameter", lc_arena_strdup(suite->arena, only)});
  result.score = read_score(suite, entry, command, path);
  return result;
}

static struct lc_error *read_export(struct lc_suite *suite, const struct lc_results_file *file,
                                    struct export *export) {
  const json_t *entry, *entries = json_object_get(file->json, "results");
  if (!json_array_size(entries) || json_array_size(entries) > MAX_RESULTS)
    return lc_error_format("%s has no list of 1 to %d \"results\"; give what `hyperfine "
                           "--export-json` writes",
                           file->path, MAX_RESULTS);
  *export = (struct export){.path = file->path, .name = lc_path_stem(suite->arena, file->path)};
  size_t index;
  json_array_foreach(entries, index, entry) {
    const char *command = json_string_value(json_object_get(entry, "command"));
    if (!command || !json_is_number(json_object_get(entry, "mean")))
      return lc_error_format("result %zu of %s lacks a \"command\" or a \"mean\"; export it again "
                             "with hyperfine 1.x",
                             index + 1, file->path);
    LC_PUSH(suite->arena, &export->results, read_result(suite, entry, command, file->path));
  }
  return NULL;
}

// Files with one name in several folders go by their paths.
static void tell_names_apart(struct exports *exports) {
  bool clashes = false;
  LC_EACH (export, *exports)
    for (const struct export *earlier = exports->items; earlier < export; earlier++)
      clashes |= lc_text_equal(earlier->name, export->name);
  LC_EACH (export, *exports)
    if (clashes)
      export->name = export->path;
}

static const char *with_parameters(const char *name, const struct result *result,
                                   struct lc_arena *arena) {
  LC_EACH (parameter, result->parameters)
    name = lc_arena_printf(arena, "%s %s=%s", name, parameter->name, parameter->value);
  return name;
}

// A command comes several times if only --setup or --prepare uses a parameter, or differs.
static void label_results(struct export *export, bool shows_parameters, struct lc_arena *arena) {
  struct lc_strings seen = {0};
  LC_EACH (result, export->results) {
    bool repeats = false;
    LC_EACH (other, export->results)
      repeats = repeats || (other != result && lc_text_equal(other->command, result->command));
    const char *label = result->command;
    if (repeats && shows_parameters)
      label = with_parameters(label, result, arena);
    result->label = repeats ? lc_suite_number_name(label, &seen, arena) : label;
  }
}

static bool shares_commands(const struct export *a, const struct export *b) {
  LC_EACH (left, a->results)
    LC_EACH (right, b->results)
      if (lc_text_equal(left->label, right->label))
        return true;
  return false;
}

// Each file is a build and each command a benchmark, or the other way round. A file that shares no
// command with the first is taken to list its commands in the same order.
static struct lc_error *add_by_place(struct lc_suite *suite, const struct exports *exports,
                                     bool files_are_builds) {
  const struct export *first = exports->items, *first_set = first;
  bool by_name = true;
  LC_EACH (export, *exports) {
    if (!export->is_later_set) {
      first_set = export;
      by_name = shares_commands(first, export);
    }
    if (!by_name && first_set->results.count != first->results.count)
      return lc_error_format("%s and %s have neither the same commands nor as many; name them "
                             "alike with hyperfine's --command-name",
                             first->path, export->path);
    LC_EACH (result, export->results) {
      const struct export *naming = by_name ? first_set : first;
      const char *command = naming->results.items[result - export->results.items].label;
      LC_TRY(lc_suite_add(suite, files_are_builds ? command : export->name, "s", false,
                          files_are_builds ? export->name : command, result->score));
    }
  }
  return NULL;
}

// hyperfine runs all its commands for one set of values, then all for the next.
static size_t commands_per_set(const struct export *export) {
  const struct result *first = export->results.items;
  size_t count = 0;
  LC_EACH (result, export->results) {
    if (result->parameters.count != first->parameters.count)
      break;
    for (size_t i = 0; i < first->parameters.count; i++)
      if (!lc_text_equal(result->parameters.items[i].value, first->parameters.items[i].value))
        return count;
    count++;
  }
  return count;
}

// A benchmark is a file, a command of it and the values of the other parameters.
static struct lc_error *add_by_parameter(struct lc_suite *suite, const struct export *export,
                                         bool names_file, const char *chosen) {
  struct export first_set = *export;
  size_t commands = first_set.results.count = commands_per_set(export);
  label_results(&first_set, false, suite->arena);
  LC_EACH (result, export->results) {
    const char *build = NULL;
    struct lc_strings name = {0};
    if (names_file || (commands == 1 && result->parameters.count == 1))
      LC_PUSH(suite->arena, &name, export->name);
    if (commands > 1)
      LC_PUSH(suite->arena, &name,
              export->results.items[(result - export->results.items) % commands].label);
    LC_EACH (parameter, result->parameters)
      if (lc_text_equal(parameter->name, chosen))
        build = parameter->value;
      else
        lc_strings_printf(suite->arena, &name, "%s=%s", parameter->name, parameter->value);
    if (!build)
      return lc_error_format("'%s' in %s has no parameter '%s'; --builds takes files, commands or "
                             "a parameter's name",
                             result->command, export->path, chosen);
    LC_TRY(lc_suite_add(suite, lc_strings_join(suite->arena, &name, " "), "s", false, build,
                        result->score));
  }
  return NULL;
}

static struct lc_error *infer_builds(const struct exports *exports, const char **builds_by) {
  const struct export *first = exports->items;
  const struct result *result = first->results.items;
  if (exports->count > 1) {
    *builds_by = "files";
    if (first->results.count > 1 && !shares_commands(first, first + 1))
      return lc_error_format("%s and %s have no command in common; say what the builds are, with "
                             "--builds files or --builds commands",
                             first->path, first[1].path);
    return NULL;
  }
  if (result->parameters.count > 1 || (result->parameters.count && commands_per_set(first) > 1))
    return lc_error_format("%s varies more than one thing; say what the builds are, as with "
                           "--builds %s",
                           first->path, result->parameters.items[0].name);
  *builds_by = result->parameters.count ? result->parameters.items[0].name : "commands";
  return NULL;
}

// The command of --reference comes first, and has no parameters. Where one thing varies, it is one
// more build. Otherwise nothing says which benchmark it belongs to.
static struct lc_error *take_reference(struct lc_suite *suite, struct export *export,
                                       bool can_be_build) {
  const struct result *reference = export->results.items;
  if (reference->parameters.count || !LC_LAST(export->results).parameters.count)
    return NULL;
  export->results.items++;
  export->results.count--;
  if (can_be_build && reference[1].parameters.count == 1 && commands_per_set(export) == 1)
    return lc_suite_add(suite, export->name, "s", false, reference->command, reference->score);
  lc_notes_add(suite->notes, "the reference '%s' in %s has no parameters, and is left out",
               reference->command, export->path);
  return NULL;
}

// Each set of values is a benchmark, and each of its commands a build.
static void split_by_set(struct lc_arena *arena, const struct export *export,
                         struct exports *sets) {
  size_t commands = commands_per_set(export);
  for (size_t at = 0; at < export->results.count; at += commands) {
    struct export set = *export;
    set.results.items += at;
    set.results.count = LC_MIN(commands, export->results.count - at);
    set.name = with_parameters(set.name, set.results.items, arena);
    set.is_later_set = at > 0;
    label_results(&set, false, arena);
    LC_PUSH(arena, sets, set);
  }
}

struct lc_error *lc_suite_read_hyperfine(struct lc_suite *suite,
                                         const struct lc_results_files *files,
                                         const char *builds_by) {
  struct exports exports = {0}, sets = {0};
  LC_EACH (file, *files) {
    LC_PUSH(suite->arena, &exports, {0});
    LC_TRY(read_export(suite, file, &LC_LAST(exports)));
  }
  tell_names_apart(&exports);
  bool by_files = lc_text_equal(builds_by, "files") || (!builds_by && exports.count > 1);
  bool by_commands = lc_text_equal(builds_by, "commands");
  LC_EACH (export, exports)
    if (by_files)
      label_results(export, true, suite->arena);
    else
      LC_TRY(take_reference(suite, export, exports.count == 1 && !by_commands));
  if (!builds_by)
    LC_TRY(infer_builds(&exports, &builds_by));
  if (by_files)
    return add_by_place(suite, &exports, true);
  LC_EACH (export, exports)
    if (lc_text_equal(builds_by, "commands"))
      split_by_set(suite->arena, export, &sets);
    else
      LC_TRY(add_by_parameter(suite, export, exports.count > 1, builds_by));
  return add_by_place(suite, &sets, false);
}
