// Reads an LNT report. In format 2 a test has a key for each metric, whose value is one sample or
// a list. In format 1 each entry is one metric of one test, as in "nts.Olden/bh.exec". Either way a
// test may come many times, so the entries are first merged into lists by test and metric.
#include "suite/lnt.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

// Format 1's suffixes, where they are not the metric's name.
static const struct {
  const char *suffix, *metric;
} old_metrics[] = {
    {".exec", "execution_time"},     {".exec.status", "execution_status"},
    {".compile", "compile_time"},    {".compile.status", "compile_status"},
    {".hash.status", "hash_status"}, {".mem", "mem_bytes"},
    {".size", "size_bytes"},         {".user", "user_time"},
    {".user.status", "user_status"}, {".sys", "sys_time"},
    {".wall", "wall_time"},
};

// The member with this key. It is made if there is none.
static json_t *member(json_t *object, const char *key, json_t *(*make)(void)) {
  if (!json_object_get(object, key))
    json_object_set_new_nocheck(object, key, make());
  return json_object_get(object, key);
}

static void merge(json_t *tests, const char *name, const char *metric, json_t *values) {
  json_t *list = member(member(tests, name, json_object), metric, json_array);
  if (json_is_array(values))
    json_array_extend(list, values);
  else
    json_array_append(list, values);
}

static bool merge_format_1(json_t *tests, const json_t *entry) {
  LC_SCRATCH(scratch);
  const char *tagged = json_string_value(json_object_get(entry, "Name"));
  json_t *values = json_object_get(entry, "Data");
  if (!tagged || !values || strchr(tagged, '.') == strrchr(tagged, '.'))
    return false;
  const char *name = strchr(tagged, '.') + 1, *end = strrchr(name, '.'), *metric = end + 1;
  for (size_t i = 0; i < LC_COUNT_OF(old_metrics); i++)
    if (lc_text_ends_with(name, old_metrics[i].suffix)) {
      end = name + strlen(name) - strlen(old_metrics[i].suffix);
      metric = old_metrics[i].metric;
    }
  merge(tests, lc_arena_strndup(&scratch, name, end - name), metric, values);
  return true;
}

static bool merge_format_2(json_t *tests, json_t *entry) {
  const char *metric, *name = json_string_value(json_object_get(entry, "name"));
  if (!name)
    return false;
  json_t *values;
  json_object_foreach(entry, metric, values) {
    merge(tests, name, metric, values);
  }
  return true;
}

static bool has_failed(json_t *test) {
  const char *metric;
  size_t index;
  json_t *values, *status;
  json_object_foreach(test, metric, values) {
    if (!lc_text_ends_with(metric, "_status") || lc_text_equal(metric, "hash_status"))
      continue;
    json_array_foreach(values, index, status) {
      if (!json_is_null(status) && lc_suite_number(status) != 0)
        return true;
    }
  }
  return false;
}

// The program "X" runs each microbenchmark "X.test:NAME" for a set time, however fast they are.
static void drop_harness_times(json_t *tests) {
  LC_SCRATCH(scratch);
  const char *name;
  json_t *test;
  json_object_foreach(tests, name, test) {
    const char *end = strstr(name, ".test:");
    if (end)
      json_object_del(json_object_get(tests, lc_arena_strndup(&scratch, name, end - name)),
                      "execution_time");
  }
}

static struct lc_error *read_test(struct lc_suite_samples *samples, const char *name,
                                  json_t *test) {
  if (has_failed(test)) {
    lc_suite_samples_add(samples, (struct lc_suite_sample){.name = name});
    return NULL;
  }
  const char *metric, *hash = json_string_value(json_array_get(json_object_get(test, "hash"), 0));
  size_t index;
  json_t *values, *value;
  json_object_foreach(test, metric, values) {
    json_array_foreach(values, index, value) {
      if (json_is_null(value) || !lc_suite_samples_want(samples, metric, "execution_time score"))
        continue;
      if (isnan(lc_suite_number(value)))
        return lc_error_format("the %s of '%s' in %s is not a number", metric, name,
                               samples->file->path);
      lc_suite_samples_add(samples,
                           lc_test_suite_sample(name, metric, lc_suite_number(value), hash));
    }
  }
  return NULL;
}

struct lc_error *lc_suite_read_lnt(struct lc_suite_samples *samples, json_t *root) {
  json_auto_t *tests = json_object();
  json_t *entry, *old_entries = json_object_get(root, "Tests");
  json_t *entries = old_entries ? old_entries : json_object_get(root, "tests");
  size_t index;
  json_array_foreach(entries, index, entry) {
    if (old_entries ? !merge_format_1(tests, entry) : !merge_format_2(tests, entry))
      return lc_error_format("test %zu of %s lacks %s; give a report in LNT's format 1 or 2",
                             index + 1, samples->file->path,
                             old_entries ? "\"Data\", or a \"Name\" such as nts.TEST.exec"
                                         : "a \"name\"");
  }
  drop_harness_times(tests);
  const char *name;
  json_object_foreach(tests, name, entry) {
    LC_TRY(read_test(samples, name, entry));
  }
  return NULL;
}
