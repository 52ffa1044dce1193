// Writes a recording as JSON. docs/profile.md describes the format.
#include "profile/recording.h"

#include <jansson.h>
#include <math.h>

const char *const lc_observed_path_kind_names[] = {"whole", "bound", "rest", "cut"};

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

static json_t *json_samples(const struct lc_samples *samples) {
  json_t *array = json_array();
  LC_EACH (sample, *samples)
    json_array_append_new(array, json_pack("[II]", sample->address, sample->count));
  return array;
}

static json_t *json_passage(const struct lc_observed_path *passage) {
  json_t *stops = json_array();
  LC_EACH (stop, passage->stops)
    json_array_append_new(stops, json_pack("[II]", stop->address, stop->iterations));
  return json_pack("{sI ss sf sI so}", "owner", passage->owner, "kind",
                   lc_observed_path_kind_names[passage->kind], "weight", passage->weight, "seen",
                   passage->seen, "stops", stops);
}

static json_t *json_module(const struct lc_profile_module *module) {
  json_t *passages = json_array(), *branches = json_array(), *paces = json_array();
  LC_EACH (pace, module->paces)
    json_array_append_new(paces, json_pack("[Iff]", pace->address, pace->turns, pace->seconds));
  LC_EACH (passage, module->passages)
    json_array_append_new(passages, json_passage(passage));
  LC_EACH (branch, module->branches)
    json_array_append_new(branches, json_pack("[IIII]", branch->address, branch->taken,
                                              branch->not_taken, branch->missed));
  return json_pack("{so so sb so so so so}", "path", json_text(module->path), "build_id",
                   json_text(module->build_id), "unplaced", module->is_unplaced, "calls",
                   json_samples(&module->calls), "paces", paces, "branches", branches, "passages",
                   passages);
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
  return json_pack("{so so so so so si si so}", "host", json_text(machine->host), "kernel",
                   json_text(machine->kernel), "architecture", json_text(machine->architecture),
                   "cpu", json_text(machine->cpu), "cpu_title", json_text(machine->cpu_title),
                   "cores", machine->cores, "l2_kib", machine->l2_kib, "hertz",
                   json_figure(machine->hertz));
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
      "{ss si so so sI si si si sf sf sf sf sI so sb sb so so}", "format", LC_PROFILE_FORMAT,
      "version", LC_PROFILE_VERSION, "machine", json_machine(&recording->machine), "command",
      command, "started", recording->started, "rank", recording->rank, "ranks",
      recording->rank_count, "exit_status", recording->exit_status, "wall_seconds",
      recording->wall_seconds, "user_seconds", recording->user_seconds, "system_seconds",
      recording->system_seconds, "seconds_per_sample", recording->seconds_per_sample,
      "lost_samples", recording->lost_samples, "moves", json_figure(recording->moves),
      "call_chains", recording->has_call_chains, "trip_counts", recording->has_trip_counts,
      "modules", modules, "threads", threads);
  json_dumpf(lc_check_allocation(document), file, JSON_COMPACT | JSON_REAL_PRECISION(7));
  fputc('\n', file);
  json_decref(document);
}
