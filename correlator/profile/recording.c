// Our profile format is one JSON object, which docs/profile.md describes. The reader checks every
// value as it takes it. A wrong one reads as 0, and the key of the first goes into the message.
#include "profile/recording.h"

#include "base/file.h"
#include "base/text.h"
#include "image/elf_file.h"
#include "profile/core_shares.h"
#include "profile/nests.h"
#include "profile/perf_data.h"

#include <ctype.h>
#include <jansson.h>
#include <math.h>

static const char format_name[] = "loopcorr-profile";
static const char *const kind_names[] = {"whole", "bound", "rest", "cut"};
enum { FORMAT_VERSION = 1, MAX_BYTES = 256 << 20 };
enum { LOADS = 1, STORES = 2 };
// Far above any run, and low enough that sums over all files and products with factors fit.
static const uint64_t max_count = UINT64_C(1) << 40;
static const double max_figure = 1e18;

struct reader {
  struct lc_arena *arena;
  double seconds_per_sample;
  size_t module_count;
  const char *key;    // the latest to be looked up
  const char *damage; // the first key with a wrong value
};

static bool expect(struct reader *reader, bool holds) {
  if (!holds && !reader->damage)
    reader->damage = reader->key;
  return holds;
}

static json_t *member(struct reader *reader, const json_t *object, const char *key) {
  reader->key = key;
  return json_object_get(object, key);
}

static json_t *list(struct reader *reader, const json_t *object, const char *key) {
  json_t *array = member(reader, object, key);
  expect(reader, json_is_array(array));
  return array;
}

static json_t *list_if_any(struct reader *reader, const json_t *object, const char *key) {
  return json_object_get(object, key) ? list(reader, object, key) : NULL;
}

static uint64_t whole(struct reader *reader, const json_t *value, uint64_t most) {
  uint64_t number = (uint64_t)json_integer_value(value);
  return expect(reader, json_is_integer(value) && number <= most) ? number : 0;
}

static uint64_t whole_at(struct reader *reader, const json_t *array, size_t at, uint64_t most) {
  return whole(reader, json_array_get(array, at), most);
}

static uint64_t whole_of(struct reader *reader, const json_t *object, const char *key,
                         uint64_t most) {
  return whole(reader, member(reader, object, key), most);
}

static int32_t rank_of(struct reader *reader, const json_t *object) {
  const json_t *rank = member(reader, object, "rank");
  return json_integer_value(rank) == LC_NO_RANK ? LC_NO_RANK
                                                : (int32_t)whole(reader, rank, INT32_MAX);
}

static double figure(struct reader *reader, const json_t *value) {
  double number = json_number_value(value);
  return expect(reader, json_is_number(value) && number >= 0 && number < max_figure) ? number : 0;
}

static double figure_of(struct reader *reader, const json_t *object, const char *key) {
  return figure(reader, member(reader, object, key));
}

static const char *text(struct reader *reader, const json_t *value) {
  if (!json_is_array(value)) {
    expect(reader, json_is_string(value) || json_is_null(value));
    return lc_arena_strdup(reader->arena, json_string_value(value));
  }
  char *bytes = LC_NEW(reader->arena, char, json_array_size(value) + 1);
  for (size_t at = 0; at < json_array_size(value); at++)
    bytes[at] = (char)whole_at(reader, value, at, UINT8_MAX);
  return bytes;
}

static const char *text_of(struct reader *reader, const json_t *object, const char *key) {
  return text(reader, member(reader, object, key));
}

static struct lc_sample sample_at(struct reader *reader, const json_t *row, size_t first) {
  uint64_t count = whole_at(reader, row, first + 1, max_count);
  return (struct lc_sample){whole_at(reader, row, first, INT64_MAX), count,
                            (double)count * reader->seconds_per_sample};
}

static struct lc_observed_path read_path(struct reader *reader, const json_t *object) {
  struct lc_observed_path path = {0};
  const char *kind = json_string_value(member(reader, object, "kind"));
  while (path.kind < LC_OBSERVED_PATH_CUT && !lc_text_equal(kind, kind_names[path.kind]))
    path.kind++;
  expect(reader, lc_text_equal(kind, kind_names[path.kind]));
  path.owner = whole_of(reader, object, "owner", INT64_MAX);
  path.weight = figure_of(reader, object, "weight");
  path.seen = whole_of(reader, object, "seen", max_count);
  const json_t *rows = list(reader, object, "stops");
  for (size_t at = 0; at < json_array_size(rows); at++) {
    const json_t *row = json_array_get(rows, at);
    LC_PUSH(reader->arena, &path.nodes,
            {whole_at(reader, row, 0, INT64_MAX), whole_at(reader, row, 1, max_count)});
  }
  return path;
}

static double figure_at(struct reader *reader, const json_t *array, size_t at, double most) {
  double number = figure(reader, json_array_get(array, at));
  return expect(reader, number <= most) ? number : 0;
}

static void read_nest_loop(struct reader *reader, const json_t *row, struct lc_nest *nest) {
  uint32_t count = (uint32_t)nest->loops.count;
  struct lc_nest_loop loop = {whole_at(reader, row, 0, INT64_MAX), UINT32_MAX,
                              figure_at(reader, row, 2, (double)max_count),
                              figure_at(reader, row, 3, (double)max_count)};
  if (count)
    loop.parent = (uint32_t)whole_at(reader, row, 1, count - 1);
  expect(reader, lc_nest_depth(nest, loop.parent) < LC_MAX_NEST_DEPTH && loop.iterations >= 1);
  LC_PUSH(reader->arena, &nest->loops, loop);
}

static struct lc_nest_access read_nest_access(struct reader *reader, const json_t *row,
                                              const struct lc_nest *nest) {
  uint64_t kind = whole_at(reader, row, 3, LOADS | STORES);
  struct lc_nest_access access = {.insn = whole_at(reader, row, 0, INT64_MAX),
                                  .loop = (uint32_t)whole_at(reader, row, 1, nest->loops.count - 1),
                                  .bytes = (uint32_t)whole_at(reader, row, 2, UINT16_MAX),
                                  .loads = kind & LOADS,
                                  .stores = kind & STORES,
                                  .runs = figure_at(reader, row, 4, (double)max_count),
                                  .first = whole_at(reader, row, 5, LC_MAX_NEST_ADDRESS),
                                  .working_set = NAN};
  const json_t *strides = json_array_get(row, 6), *irregularity = json_array_get(row, 8);
  expect(reader,
         kind && access.bytes && json_array_size(strides) == lc_nest_depth(nest, access.loop));
  for (size_t at = 0; at < json_array_size(strides) && !reader->damage; at++) {
    const json_t *value = json_array_get(strides, at);
    access.strides[at] = json_integer_value(value);
    expect(reader, json_is_integer(value) && fabs((double)access.strides[at]) <= LC_MAX_STRIDE);
  }
  if (!json_is_null(json_array_get(row, 7)))
    access.working_set = figure_at(reader, row, 7, max_figure);
  if (json_is_number(irregularity))
    access.erratic_starts = figure_at(reader, row, 8, 1);
  else if (irregularity)
    access.irregularity = (struct lc_irregularity){
        .extent = figure_at(reader, irregularity, 0, max_figure),
        .lines = figure_at(reader, irregularity, 1, 1),
        .pages = figure_at(reader, irregularity, 2, 1),
        .sequential = figure_at(reader, irregularity, 3, 1),
        .window = figure_at(reader, irregularity, 4, (double)max_count),
        .streams = json_array_size(irregularity) > 5
                       ? figure_at(reader, irregularity, 5, (double)max_count)
                       : 0};
  return access;
}

static void read_dependence(struct reader *reader, const json_t *row, struct lc_nest *nest) {
  size_t load = whole_at(reader, row, 0, LC_MAX_NEST_ACCESSES);
  if (expect(reader, load < nest->accesses.count) && nest->accesses.items)
    nest->accesses.items[load].dependence =
        (struct lc_dependence){whole_at(reader, row, 1, INT64_MAX), figure_at(reader, row, 2, 1),
                               figure_at(reader, row, 3, (double)max_count)};
}

static struct lc_nest read_nest(struct reader *reader, const json_t *object) {
  struct lc_nest nest = {.weight = figure_of(reader, object, "weight")};
  expect(reader, nest.weight > 0);
  nest.threads = figure_of(reader, object, "threads");
  expect(reader, nest.threads >= 1);
  const json_t *rows = list(reader, object, "loops");
  expect(reader, json_array_size(rows) && json_array_size(rows) <= LC_MAX_NEST_LOOPS);
  for (size_t at = 0; at < json_array_size(rows) && !reader->damage; at++)
    read_nest_loop(reader, json_array_get(rows, at), &nest);
  rows = list(reader, object, "accesses");
  expect(reader, json_array_size(rows) <= LC_MAX_NEST_ACCESSES);
  for (size_t at = 0; at < json_array_size(rows) && !reader->damage; at++)
    LC_PUSH(reader->arena, &nest.accesses,
            read_nest_access(reader, json_array_get(rows, at), &nest));
  rows = list_if_any(reader, object, "dependences");
  for (size_t at = 0; at < json_array_size(rows) && !reader->damage; at++)
    read_dependence(reader, json_array_get(rows, at), &nest);
  return nest;
}

static struct lc_branches read_branches(struct reader *reader, const json_t *rows) {
  struct lc_branches branches = {0};
  for (size_t at = 0; at < json_array_size(rows); at++) {
    const json_t *row = json_array_get(rows, at);
    uint64_t taken = whole_at(reader, row, 1, max_count);
    uint64_t not_taken = whole_at(reader, row, 2, max_count);
    LC_PUSH(reader->arena, &branches,
            {whole_at(reader, row, 0, INT64_MAX), taken, not_taken,
             whole_at(reader, row, 3, taken + not_taken)});
  }
  return branches;
}

// An error is a logarithm. One of 20 already says that nothing is known, and its interval is
// finite.
static double error_at(struct reader *reader, const json_t *row, size_t at) {
  return fmin(figure_at(reader, row, at, max_figure), 20);
}

static struct lc_iteration_rate read_rate(struct reader *reader, const json_t *row) {
  struct lc_iteration_rate rate = {whole_at(reader, row, 0, INT64_MAX),
                                   figure_at(reader, row, 1, max_figure),
                                   figure_at(reader, row, 2, max_figure),
                                   NAN,
                                   NAN,
                                   NAN};
  if (json_array_get(row, 3)) {
    rate.count_error = error_at(reader, row, 3);
    rate.rate_error = error_at(reader, row, 4);
    rate.timed_seconds = figure_at(reader, row, 5, max_figure);
  }
  return rate;
}

static struct lc_trip_error read_trip_error(struct reader *reader, const json_t *row) {
  return (struct lc_trip_error){whole_at(reader, row, 0, INT64_MAX),
                                whole_at(reader, row, 1, max_count), error_at(reader, row, 2),
                                error_at(reader, row, 3)};
}

static struct lc_host_readings read_readings(struct reader *reader, const json_t *rows,
                                             uint64_t most) {
  struct lc_host_readings readings = {0};
  for (size_t at = 0; at < json_array_size(rows); at++) {
    const json_t *row = json_array_get(rows, at);
    LC_PUSH(reader->arena, &readings,
            {whole_at(reader, row, 0, INT64_MAX), whole_at(reader, row, 1, most),
             whole_at(reader, row, 2, max_count)});
    expect(reader, LC_LAST(readings).figure > 0);
  }
  return readings;
}

static struct lc_profile_module read_module(struct reader *reader, const json_t *object) {
  struct lc_profile_module module = {.path = text_of(reader, object, "path")};
  expect(reader, module.path);
  module.build_id = text_of(reader, object, "build_id");
  module.is_unplaced = json_is_true(json_object_get(object, "unplaced"));
  const json_t *rows = list_if_any(reader, object, "calls");
  for (size_t at = 0; at < json_array_size(rows); at++)
    LC_PUSH(reader->arena, &module.calls, sample_at(reader, json_array_get(rows, at), 0));
  rows = list_if_any(reader, object, "paces");
  for (size_t at = 0; at < json_array_size(rows); at++)
    LC_PUSH(reader->arena, &module.rates, read_rate(reader, json_array_get(rows, at)));
  rows = list_if_any(reader, object, "trip_errors");
  for (size_t at = 0; at < json_array_size(rows); at++)
    LC_PUSH(reader->arena, &module.trip_errors, read_trip_error(reader, json_array_get(rows, at)));
  module.branches = read_branches(reader, list_if_any(reader, object, "branches"));
  module.exits = read_branches(reader, list_if_any(reader, object, "exits"));
  module.dispatch =
      read_readings(reader, list_if_any(reader, object, "dispatch"), LC_MAX_DISPATCH_CYCLES);
  module.memory =
      read_readings(reader, list_if_any(reader, object, "memory"), LC_MAX_MEMORY_PERCENT);
  rows = list_if_any(reader, object, "passages");
  for (size_t at = 0; at < json_array_size(rows); at++)
    LC_PUSH(reader->arena, &module.observed_paths, read_path(reader, json_array_get(rows, at)));
  rows = list_if_any(reader, object, "nests");
  for (size_t at = 0; at < json_array_size(rows); at++)
    LC_PUSH(reader->arena, &module.nests, read_nest(reader, json_array_get(rows, at)));
  return module;
}

static bool follows(const struct lc_recorded_sample *a, const struct lc_recorded_sample *b) {
  return a->module != b->module ? a->module > b->module : a->sample.address > b->sample.address;
}

static struct lc_recorded_thread read_thread(struct reader *reader, const json_t *object) {
  struct lc_recorded_thread thread = {.rank = rank_of(reader, object)};
  thread.pid = (uint32_t)whole_of(reader, object, "pid", INT32_MAX);
  thread.tid = (uint32_t)whole_of(reader, object, "tid", INT32_MAX);
  thread.name = text_of(reader, object, "name");
  const json_t *rows = list(reader, object, "samples");
  for (size_t at = 0; at < json_array_size(rows); at++) {
    const json_t *row = json_array_get(rows, at);
    struct lc_recorded_sample next = {(uint32_t)whole_at(reader, row, 0, INT32_MAX),
                                      sample_at(reader, row, 1)};
    expect(reader,
           next.module < reader->module_count && (!at || follows(&next, &LC_LAST(thread.samples))));
    LC_PUSH(reader->arena, &thread.samples, next);
  }
  return thread;
}

static struct lc_profile_machine read_machine(struct reader *reader, const json_t *object) {
  struct lc_profile_machine machine = {.host = text_of(reader, object, "host"), .hertz = NAN};
  machine.kernel = text_of(reader, object, "kernel");
  machine.architecture = text_of(reader, object, "architecture");
  machine.cpu = text_of(reader, object, "cpu");
  machine.cpu_title = text_of(reader, object, "cpu_title");
  machine.cores = (uint32_t)whole_of(reader, object, "cores", INT32_MAX);
  if (json_object_get(object, "l2_kib"))
    machine.l2_kib = (uint32_t)whole_of(reader, object, "l2_kib", INT32_MAX);
  if (!json_is_null(json_object_get(object, "hertz")))
    machine.hertz = figure_of(reader, object, "hertz");
  if (json_object_get(object, "hertz_error"))
    machine.hertz_error = figure_of(reader, object, "hertz_error");
  const json_t *kinds = list_if_any(reader, object, "core_kinds");
  for (size_t at = 0; at < json_array_size(kinds); at++) {
    const json_t *kind = json_array_get(kinds, at);
    const char *cpu = text_of(reader, kind, "cpu");
    if (expect(reader, cpu))
      lc_machine_add_core(
          &machine, (struct lc_core_samples){cpu, whole_of(reader, kind, "samples", max_count)},
          reader->arena);
  }
  return machine;
}

static void read_run(struct reader *reader, const json_t *document, struct lc_recording *out) {
  out->machine = read_machine(reader, member(reader, document, "machine"));
  const json_t *words = list(reader, document, "command");
  for (size_t at = 0; at < json_array_size(words); at++) {
    LC_PUSH(reader->arena, &out->command, text(reader, json_array_get(words, at)));
    expect(reader, LC_LAST(out->command));
  }
  out->started = (int64_t)whole_of(reader, document, "started", max_count);
  out->rank = rank_of(reader, document);
  out->rank_count = (int32_t)whole_of(reader, document, "ranks", INT32_MAX);
  out->exit_status = (int)whole_of(reader, document, "exit_status", UINT8_MAX);
  out->wall_seconds = figure_of(reader, document, "wall_seconds");
  out->user_seconds = figure_of(reader, document, "user_seconds");
  out->system_seconds = figure_of(reader, document, "system_seconds");
  out->lost_samples = whole_of(reader, document, "lost_samples", max_count);
  out->moves = NAN;
  if (json_is_number(json_object_get(document, "moves")))
    out->moves = figure_of(reader, document, "moves");
  if (json_object_get(document, "huge_page_share"))
    out->huge_page_share = figure_of(reader, document, "huge_page_share");
  expect(reader, out->huge_page_share <= 1);
  out->has_call_chains = json_is_true(json_object_get(document, "call_chains"));
  out->has_trip_counts = json_is_true(json_object_get(document, "trip_counts"));
  out->seconds_per_sample = reader->seconds_per_sample =
      figure_of(reader, document, "seconds_per_sample");
  expect(reader, out->seconds_per_sample > 0);
}

static struct lc_error *read_document(const char *path, const json_t *document,
                                      struct lc_arena *arena, struct lc_recording *out) {
  if (!lc_text_equal(json_string_value(json_object_get(document, "format")), format_name))
    return lc_error_format("%s is JSON but no profile; `loopcorr record` writes one", path);
  struct reader reader = {.arena = arena};
  uint64_t version = whole_of(&reader, document, "version", INT32_MAX);
  if (version > FORMAT_VERSION)
    return lc_error_format("%s has format version %u, from a newer loopcorr; this one reads %d, so "
                           "upgrade it or record again",
                           path, (unsigned)version, FORMAT_VERSION);
  read_run(&reader, document, out);
  const json_t *modules = list(&reader, document, "modules");
  reader.module_count = json_array_size(modules);
  for (size_t at = 0; at < reader.module_count; at++)
    LC_PUSH(arena, &out->modules, read_module(&reader, json_array_get(modules, at)));
  const json_t *threads = list(&reader, document, "threads");
  for (size_t at = 0; at < json_array_size(threads); at++)
    LC_PUSH(arena, &out->threads, read_thread(&reader, json_array_get(threads, at)));
  if (reader.damage)
    return lc_error_format("%s is damaged: \"%s\" is missing or wrong; record it again", path,
                           reader.damage);
  return NULL;
}

static struct lc_error *parse_json(const char *path, struct lc_bytes bytes, struct lc_arena *arena,
                                   struct lc_recording *out) {
  *out = (struct lc_recording){0};
  if (lc_bytes_start_with(bytes, "\xef\xbb\xbf"))
    bytes = (struct lc_bytes){bytes.data + 3, bytes.size - 3};
  while (bytes.size && isspace(*bytes.data))
    bytes = (struct lc_bytes){bytes.data + 1, bytes.size - 1};
  if (!lc_bytes_start_with(bytes, "{"))
    return lc_error_format("%s is no profile; pass what `loopcorr record` or `perf record` wrote",
                           path);
  if (bytes.size > MAX_BYTES)
    return lc_error_format("%s is larger than a profile can be, 256 MiB; record a shorter run",
                           path);
  json_error_t failure;
  json_t *document = json_loadb((const char *)bytes.data, bytes.size, 0, &failure);
  if (!document)
    return lc_error_format("%s is damaged or cut short at byte %d; record it again", path,
                           failure.position);
  struct lc_error *error = read_document(path, document, arena, out);
  json_decref(document);
  return error;
}

struct lc_error *lc_recording_read(const char *path, struct lc_arena *arena,
                                   struct lc_recording *out) {
  LC_CLEANUP(lc_file_pool_deinit) struct lc_file_pool pool = {0};
  struct lc_bytes bytes;
  LC_TRY(lc_file_pool_map(&pool, path, &bytes));
  if (lc_bytes_start_with(bytes, "2ELIFREP"))
    return lc_error_format("%s is from perf on a big-endian machine; record on x86-64 or AArch64",
                           path);
  if (lc_bytes_start_with(bytes, "PERFILE2"))
    return lc_perf_data_parse(path, bytes, lc_file_time(path), arena, out);
  return parse_json(path, bytes, arena, out);
}

bool lc_recording_try_read(const char *path, struct lc_arena *arena, struct lc_recording *out) {
  struct lc_error *error = lc_recording_read(path, arena, out);
  lc_error_destroy(error);
  return !error;
}

// A path or an argument need not be UTF-8; then it is an array of its bytes.
static json_t *json_text(const char *text) {
  if (!text)
    return json_null();
  json_t *value = json_string(text);
  if (value)
    return value;
  for (value = json_array(); *text; text++)
    json_array_append_new(value, json_integer((unsigned char)*text));
  return value;
}

static json_t *json_figure(double figure) {
  return isfinite(figure) ? json_real(figure) : json_null();
}

static json_t *json_path(const struct lc_observed_path *path) {
  json_t *nodes = json_array();
  LC_EACH (node, path->nodes)
    json_array_append_new(nodes, json_pack("[II]", node->address, node->iterations));
  return json_pack("{sI ss sf sI so}", "owner", path->owner, "kind", kind_names[path->kind],
                   "weight", path->weight, "seen", path->seen, "stops", nodes);
}

static json_t *json_nest_access(const struct lc_nest *nest, const struct lc_nest_access *access) {
  json_t *strides = json_array();
  for (size_t at = 0; at < lc_nest_depth(nest, access->loop); at++)
    json_array_append_new(strides, json_integer(access->strides[at]));
  json_t *row = json_pack("[IiiifIoo]", access->insn, access->loop, access->bytes,
                          LOADS * access->loads | STORES * access->stores, access->runs,
                          access->first, strides, json_figure(access->working_set));
  const struct lc_irregularity *seen = &access->irregularity;
  if (seen->extent)
    json_array_append_new(row, json_pack("[ffffff]", seen->extent, seen->lines, seen->pages,
                                         seen->sequential, seen->window, seen->streams));
  else if (access->erratic_starts)
    json_array_append_new(row, json_real(access->erratic_starts));
  return row;
}

// Iterations that are worked out from strides may be any number. These stay below `max_count`, also
// when they are rounded for printing.
static double storable_iterations(const struct lc_nest_loop *loop) {
  return fmin(loop->iterations, 1e12);
}

// NULL if there are none.
static json_t *json_dependences(const struct lc_nest *nest) {
  json_t *rows = NULL;
  for (size_t at = 0; at < nest->accesses.count; at++) {
    const struct lc_dependence *dependence = &nest->accesses.items[at].dependence;
    if (!(dependence->share > 0))
      continue;
    rows = rows ? rows : json_array();
    json_array_append_new(rows, json_pack("[iIff]", (int)at, dependence->store, dependence->share,
                                          dependence->iteration));
  }
  return rows;
}

static json_t *json_nests(const struct lc_nests *nests) {
  json_t *objects = json_array();
  LC_EACH (nest, *nests) {
    json_t *loops = json_array(), *accesses = json_array();
    LC_EACH (loop, nest->loops)
      json_array_append_new(loops, json_pack("[Iiff]", loop->header, (int)loop->parent,
                                             storable_iterations(loop), loop->entries));
    LC_EACH (access, nest->accesses)
      json_array_append_new(accesses, json_nest_access(nest, access));
    json_array_append_new(objects, json_pack("{sf sf so so so*}", "weight", nest->weight, "threads",
                                             nest->threads, "loops", loops, "accesses", accesses,
                                             "dependences", json_dependences(nest)));
  }
  return objects;
}

static json_t *json_branches(const struct lc_branches *branches) {
  json_t *rows = json_array();
  LC_EACH (branch, *branches)
    json_array_append_new(rows, json_pack("[IIII]", branch->address, branch->taken,
                                          branch->not_taken, branch->missed));
  return rows;
}

static json_t *json_readings(const struct lc_host_readings *readings) {
  json_t *rows = json_array();
  LC_EACH (reading, *readings)
    json_array_append_new(rows,
                          json_pack("[III]", reading->address, reading->figure, reading->samples));
  return rows;
}

static json_t *json_module(const struct lc_profile_module *module) {
  json_t *paths = json_array(), *rates = json_array(), *calls = json_array(),
         *errors = json_array();
  LC_EACH (call, module->calls)
    json_array_append_new(calls, json_pack("[II]", call->address, call->count));
  LC_EACH (rate, module->rates)
    json_array_append_new(rates,
                          json_pack("[Ifffff]", rate->address, rate->iterations, rate->seconds,
                                    rate->count_error, rate->rate_error, rate->timed_seconds));
  LC_EACH (error, module->trip_errors)
    json_array_append_new(
        errors, json_pack("[IIff]", error->address, error->replays, error->chance, error->guesses));
  LC_EACH (path, module->observed_paths)
    json_array_append_new(paths, json_path(path));
  return json_pack(
      "{so so sb so so so so so so so so so}", "path", json_text(module->path), "build_id",
      json_text(module->build_id), "unplaced", module->is_unplaced, "calls", calls, "paces", rates,
      "trip_errors", errors, "branches", json_branches(&module->branches), "exits",
      json_branches(&module->exits), "dispatch", json_readings(&module->dispatch), "memory",
      json_readings(&module->memory), "passages", paths, "nests", json_nests(&module->nests));
}

static json_t *json_thread(const struct lc_recorded_thread *thread) {
  json_t *samples = json_array();
  LC_EACH (at, thread->samples)
    json_array_append_new(samples,
                          json_pack("[iII]", at->module, at->sample.address, at->sample.count));
  return json_pack("{si si si so so}", "pid", thread->pid, "tid", thread->tid, "rank", thread->rank,
                   "name", json_text(thread->name), "samples", samples);
}

static json_t *json_machine(const struct lc_profile_machine *machine) {
  json_t *kinds = machine->core_kinds.count ? json_array() : NULL;
  LC_EACH (kind, machine->core_kinds)
    json_array_append_new(
        kinds, json_pack("{so sI}", "cpu", json_text(kind->cpu), "samples", kind->samples));
  return json_pack("{so so so so so si si so so so*}", "host", json_text(machine->host), "kernel",
                   json_text(machine->kernel), "architecture", json_text(machine->architecture),
                   "cpu", json_text(machine->cpu), "cpu_title", json_text(machine->cpu_title),
                   "cores", machine->cores, "l2_kib", machine->l2_kib, "hertz",
                   json_figure(machine->hertz), "hertz_error", json_figure(machine->hertz_error),
                   "core_kinds", kinds);
}

void lc_recording_print(const struct lc_recording *recording, FILE *file) {
  json_t *command = json_array(), *modules = json_array(), *threads = json_array();
  LC_EACH (word, recording->command)
    json_array_append_new(command, json_text(*word));
  LC_EACH (module, recording->modules)
    json_array_append_new(modules, json_module(module));
  LC_EACH (thread, recording->threads)
    json_array_append_new(threads, json_thread(thread));
  json_t *document = json_pack(
      "{ss si so so sI si si si sf sf sf sf sI so sb sb so so}", "format", format_name, "version",
      FORMAT_VERSION, "machine", json_machine(&recording->machine), "command", command, "started",
      recording->started, "rank", recording->rank, "ranks", recording->rank_count, "exit_status",
      recording->exit_status, "wall_seconds", recording->wall_seconds, "user_seconds",
      recording->user_seconds, "system_seconds", recording->system_seconds, "seconds_per_sample",
      recording->seconds_per_sample, "lost_samples", recording->lost_samples, "moves",
      json_figure(recording->moves), "call_chains", recording->has_call_chains, "trip_counts",
      recording->has_trip_counts, "modules", modules, "threads", threads);
  json_object_set_new(document, "huge_page_share", json_real(fmin(recording->huge_page_share, 1)));
  json_dumpf(lc_check_allocation(document), file, JSON_COMPACT | JSON_REAL_PRECISION(7));
  fputc('\n', file);
  json_decref(document);
}
