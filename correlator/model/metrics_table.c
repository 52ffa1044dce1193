// The name and place of each metric, so that renderers need to know none of them.
#include "model/metrics.h"

#include <string.h>

#define METRIC(group, key, field, unit, label)                                                     \
  {key, group, label, LC_METRIC_##unit, offsetof(struct lc_metrics, field)}
#define PLAIN(group, field, unit, label) METRIC(group, #field, field, unit, label)
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot take them
#define BY_CLASS(group, field)                                                                     \
  METRIC(group, #field, field[LC_WORK_ALL], PERCENT, "all"),                                       \
      METRIC(group, #field "_load", field[LC_WORK_LOAD], PERCENT, "load"),                         \
      METRIC(group, #field "_store", field[LC_WORK_STORE], PERCENT, "store"),                      \
      METRIC(group, #field "_add_sub", field[LC_WORK_ADD_SUB], PERCENT, "add, subtract"),          \
      METRIC(group, #field "_mul", field[LC_WORK_MUL], PERCENT, "multiply"),                       \
      METRIC(group, #field "_fma", field[LC_WORK_FMA], PERCENT, "FMA"),                            \
      METRIC(group, #field "_div_sqrt", field[LC_WORK_DIV_SQRT], PERCENT, "divide, square root"),  \
      METRIC(group, #field "_other", field[LC_WORK_OTHER], PERCENT, "other"),                      \
      METRIC(group, #field "_fp", field[LC_WORK_FLOAT], PERCENT, "all FP"),                        \
      METRIC(group, #field "_integer", field[LC_WORK_INTEGER], PERCENT, "all integer")
// NOLINTEND(bugprone-macro-parentheses)

static const struct lc_metric rows[] = {
    PLAIN("Code", instructions, COUNT, "instructions"),
    PLAIN("Code", code_bytes, COUNT, "bytes"),
    PLAIN("Code", scalar_integer, COUNT, "scalar integer"),
    PLAIN("Code", branches, COUNT, "branches in the body"),
    PLAIN("Code", calls, COUNT, "calls"),
    PLAIN("Code", shuffles, COUNT, "shuffles"),
    PLAIN("Code", conversions, COUNT, "conversions"),
    PLAIN("Code", expensive_fp, COUNT, "FP divides, square roots"),
    PLAIN("Code", integer_divisions, COUNT, "integer divides"),
    PLAIN("Code", x87_instructions, COUNT, "x87, MMX"),

    PLAIN("Registers", general_registers, COUNT, "general"),
    PLAIN("Registers", vector_registers, COUNT, "vector"),
    PLAIN("Registers", vector_registers_128, COUNT, "vector, up to 128 bits"),
    PLAIN("Registers", vector_registers_256, COUNT, "vector, 256 bits"),
    PLAIN("Registers", vector_registers_512, COUNT, "vector, 512 bits or more"),
    PLAIN("Registers", mask_registers, COUNT, "mask"),

    PLAIN("FLOP", flop, COUNT, "all"),
    PLAIN("FLOP", flop_add_sub, COUNT, "add, subtract"),
    PLAIN("FLOP", flop_mul, COUNT, "multiply"),
    PLAIN("FLOP", flop_fma, COUNT, "FMA"),
    PLAIN("FLOP", flop_div, COUNT, "divide"),
    PLAIN("FLOP", flop_rcp, COUNT, "reciprocal"),
    PLAIN("FLOP", flop_sqrt, COUNT, "square root"),
    PLAIN("FLOP", flop_rsqrt, COUNT, "reciprocal square root"),
    PLAIN("FLOP", flop_per_cycle, RATIO, "per cycle"),
    PLAIN("FLOP", percent_of_peak, PERCENT, "of peak"),
    PLAIN("FLOP", arithmetic_intensity, RATIO, "per byte"),

    PLAIN("Memory", loads, COUNT, "loads"),
    PLAIN("Memory", stores, COUNT, "stores"),
    PLAIN("Memory", bytes_loaded, COUNT, "bytes loaded"),
    PLAIN("Memory", bytes_stored, COUNT, "bytes stored"),
    PLAIN("Memory", bytes_prefetched, COUNT, "bytes prefetched"),
    PLAIN("Memory", bytes_per_cycle, RATIO, "bytes per cycle"),
    PLAIN("Memory", gathers, COUNT, "gathers"),
    PLAIN("Memory", scatters, COUNT, "scatters"),
    PLAIN("Memory", masked_accesses, COUNT, "masked"),
    PLAIN("Memory", unaligned_accesses, COUNT, "vectors of any alignment"),

    PLAIN("Stack", stack_references, COUNT, "slots"),
    PLAIN("Stack", stack_loads, COUNT, "loads"),
    PLAIN("Stack", stack_stores, COUNT, "stores"),

    METRIC("Streams", "streams_stride_0", streams[LC_STRIDE_ZERO], COUNT, "stride 0"),
    METRIC("Streams", "streams_stride_1", streams[LC_STRIDE_UNIT], COUNT, "stride 1"),
    METRIC("Streams", "streams_stride_n", streams[LC_STRIDE_CONSTANT], COUNT, "stride n"),
    METRIC("Streams", "streams_unknown", streams[LC_STRIDE_UNKNOWN], COUNT, "unknown stride"),
    METRIC("Streams", "streams_indirect", streams[LC_STRIDE_INDIRECT], COUNT, "indirect"),
    PLAIN("Streams", array_access_efficiency, PERCENT, "access efficiency"),

    BY_CLASS("Vectorization ratio", vectorization_ratio),
    BY_CLASS("Vector efficiency", vector_efficiency),
};

const struct lc_metric_table lc_metric_table = {rows, LC_COUNT_OF(rows)};

double lc_metric_value(const struct lc_metric *metric, const struct lc_metrics *metrics) {
  double value;
  memcpy(&value, (const char *)metrics + metric->offset, sizeof value);
  return value;
}
