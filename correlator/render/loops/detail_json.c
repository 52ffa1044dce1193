// The members of a loop's JSON that only `explain` has.
#include "model/metrics_table.h"
#include "render/loops/findings_output.h"
#include "render/loops/result_json.h"

#include <math.h>

static json_t *json_port_cycles(const struct lc_cpu *cpu, const double *port_cycles) {
  if (!port_cycles)
    return json_null();
  json_t *object = json_object();
  for (size_t port = 0; port < cpu->port_names.count; port++)
    if (port_cycles[port] > 0)
      json_object_set_new(object, cpu->port_names.items[port], lc_json_number(port_cycles[port]));
  return object;
}

static json_t *json_metrics(const struct lc_metrics *metrics) {
  json_t *object = json_object();
  LC_EACH (metric, lc_metric_table) {
    double value = lc_metric_value(metric, metrics);
    bool is_whole = !isnan(value) && metric->unit == LC_METRIC_COUNT;
    lc_json_set(object, metric->key,
                is_whole ? json_integer((json_int_t)value) : lc_json_number(value));
  }
  return object;
}

// The figures that come from the model; none if the CPU cannot run the loop.
static json_t *json_timing(const struct lc_cpu *cpu, const struct lc_loop_result *loop) {
  if (isnan(loop->cost.cycles))
    return json_pack("{sn sn sn sn}", "bottleneck", "flop_per_cycle", "percent_of_peak",
                     "bytes_per_cycle");
  const struct lc_timing *timing = &loop->detail->timing;
  json_t *bounds = json_object(), *bottlenecks = json_array(), *whatifs = json_object();
  for (enum lc_bottleneck bound = 0; bound < LC_BOTTLENECK_COUNT; bound++) {
    lc_json_set(bounds, lc_bottleneck_name(bound), lc_json_number(timing->bounds[bound]));
    if (lc_timing_is_limited_by(timing, bound))
      lc_json_push(bottlenecks, json_string(lc_bottleneck_name(bound)));
  }
  for (enum lc_whatif whatif = 0; whatif < LC_WHATIF_COUNT; whatif++) {
    double cycles = loop->detail->whatif_cycles[whatif];
    lc_json_set(whatifs, lc_whatif_names[whatif].key,
                json_pack("{so so}", "cycles", lc_json_number(cycles), "speedup",
                          lc_json_number(loop->cost.cycles / cycles)));
  }
  return json_pack("{ss so so so so so so so}", "bottleneck",
                   lc_bottleneck_name(timing->bottleneck), "bottlenecks", bottlenecks, "bounds",
                   bounds, "micro_ops", lc_json_number(timing->micro_ops), "port_cycles",
                   json_port_cycles(cpu, timing->port_cycles), "stall_cycles",
                   lc_json_number(timing->stall_cycles), "stall_resource",
                   lc_json_text(timing->stall_resource), "what_if", whatifs);
}

static json_t *json_path(const void *item) {
  const struct lc_path_result *path = item;
  return json_pack("{so so ss so so so}", "cycles", lc_json_number(path->cycles), "weight",
                   lc_json_number(path->weight), "bottleneck", lc_bottleneck_name(path->bottleneck),
                   "limited_by", lc_json_text(path->limit), "metrics", json_metrics(&path->metrics),
                   "ranges", LC_JSON_ARRAY(path->ranges, lc_json_range));
}

static json_t *json_assembly(const struct lc_module *module, const struct lc_loop_detail *detail) {
  const struct lc_cpu *cpu = module->cpu;
  json_t *array = json_array();
  LC_EACH (insn, detail->listing) {
    bool is_timed = insn->timing.port_cycles != NULL;
    lc_json_push(array,
                 json_pack("{so so so so so so sb so*}", "address", lc_json_address(insn->address),
                           "text", lc_json_text(insn->text), "source", lc_json_position(insn->at),
                           "micro_ops",
                           is_timed ? lc_json_number(insn->timing.micro_ops) : json_null(),
                           "latency", is_timed ? lc_json_number(insn->timing.latency) : json_null(),
                           "port_cycles", json_port_cycles(cpu, insn->timing.port_cycles),
                           "critical", insn->timing.on_critical_chain, "samples",
                           module->profile ? json_integer((json_int_t)insn->samples) : NULL));
  }
  return array;
}

void lc_json_add_detail(json_t *object, const struct lc_module *module,
                        const struct lc_loop_result *loop) {
  const struct lc_loop_detail *detail = loop->detail;
  json_t *metrics = json_metrics(&detail->metrics);
  json_object_update_new(metrics, json_timing(module->cpu, loop));
  lc_json_set(object, "metrics", metrics);
  lc_json_set(object, "findings", LC_JSON_ARRAY(detail->findings, lc_json_finding));
  lc_json_set(object, "selected", json_boolean(loop->is_selected));
  lc_json_set(object, "evidence", lc_json_strings(&detail->evidence));
  lc_json_set(object, "paths", LC_JSON_ARRAY(detail->paths, json_path));
  lc_json_set(object, "assembly", json_assembly(module, detail));
}
