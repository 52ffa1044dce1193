// The keys are released, so each is spelled out: renaming a field must not rename its key.
#include "model/metrics_table.h"

#define METRIC(group, key, field, unit, label)                                                     \
  {key, group, label, LC_METRIC_##unit, offsetof(struct lc_metrics, field)}
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot take them
#define BY_CLASS(group, key, field)                                                                \
  METRIC(group, key, field[LC_WORK_ALL], PERCENT, "all"),                                          \
      METRIC(group, key "_load", field[LC_WORK_LOAD], PERCENT, "load"),                            \
      METRIC(group, key "_store", field[LC_WORK_STORE], PERCENT, "store"),                         \
      METRIC(group, key "_add_sub", field[LC_WORK_ADD_SUB], PERCENT, "add, subtract"),             \
      METRIC(group, key "_mul", field[LC_WORK_MUL], PERCENT, "multiply"),                          \
      METRIC(group, key "_fma", field[LC_WORK_FMA], PERCENT, "FMA"),                               \
      METRIC(group, key "_div_sqrt", field[LC_WORK_DIV_SQRT], PERCENT, "divide, square root"),     \
      METRIC(group, key "_other", field[LC_WORK_OTHER], PERCENT, "other"),                         \
      METRIC(group, key "_fp", field[LC_WORK_FLOAT], PERCENT, "all FP"),                           \
      METRIC(group, key "_integer", field[LC_WORK_INTEGER], PERCENT, "all integer")
// NOLINTEND(bugprone-macro-parentheses)

static const struct lc_metric rows[] = {
    METRIC("Code", "instructions", instructions, COUNT, "instructions"),
    METRIC("Code", "code_bytes", code_bytes, COUNT, "bytes"),
    METRIC("Code", "scalar_integer", scalar_integer, COUNT, "scalar integer"),
    METRIC("Code", "branches", branches, COUNT, "branches in the body"),
    METRIC("Code", "calls", calls, COUNT, "calls"),
    METRIC("Code", "shuffles", shuffles, COUNT, "shuffles"),
    METRIC("Code", "conversions", conversions, COUNT, "conversions"),
    METRIC("Code", "expensive_fp", expensive_fp, COUNT, "FP divides, square roots"),
    METRIC("Code", "integer_divisions", integer_divisions, COUNT, "integer divides"),
    METRIC("Code", "x87_instructions", x87_instructions, COUNT, "x87, MMX"),

    METRIC("Registers", "general_registers", general_registers, COUNT, "general"),
    METRIC("Registers", "vector_registers", vector_registers, COUNT, "vector"),
    METRIC("Registers", "vector_registers_128", vector_registers_128, COUNT,
           "vector, up to 128 bits"),
    METRIC("Registers", "vector_registers_256", vector_registers_256, COUNT, "vector, 256 bits"),
    METRIC("Registers", "vector_registers_512", vector_registers_512, COUNT,
           "vector, 512 bits or more"),
    METRIC("Registers", "mask_registers", mask_registers, COUNT, "mask"),

    METRIC("FLOP", "flop", flop, COUNT, "all"),
    METRIC("FLOP", "flop_add_sub", flop_add_sub, COUNT, "add, subtract"),
    METRIC("FLOP", "flop_mul", flop_mul, COUNT, "multiply"),
    METRIC("FLOP", "flop_fma", flop_fma, COUNT, "FMA"),
    METRIC("FLOP", "flop_div", flop_div, COUNT, "divide"),
    METRIC("FLOP", "flop_rcp", flop_rcp, COUNT, "reciprocal"),
    METRIC("FLOP", "flop_sqrt", flop_sqrt, COUNT, "square root"),
    METRIC("FLOP", "flop_rsqrt", flop_rsqrt, COUNT, "reciprocal square root"),
    METRIC("FLOP", "flop_per_cycle", flop_per_cycle, RATIO, "per cycle"),
    METRIC("FLOP", "percent_of_peak", percent_of_peak, PERCENT, "of peak"),
    METRIC("FLOP", "arithmetic_intensity", arithmetic_intensity, RATIO, "per byte"),

    METRIC("Memory", "loads", loads, COUNT, "loads"),
    METRIC("Memory", "stores", stores, COUNT, "stores"),
    METRIC("Memory", "bytes_loaded", bytes_loaded, COUNT, "bytes loaded"),
    METRIC("Memory", "bytes_stored", bytes_stored, COUNT, "bytes stored"),
    METRIC("Memory", "bytes_prefetched", bytes_prefetched, COUNT, "bytes prefetched"),
    METRIC("Memory", "bytes_per_cycle", bytes_per_cycle, RATIO, "bytes per cycle"),
    METRIC("Memory", "gathers", gathers, COUNT, "gathers"),
    METRIC("Memory", "scatters", scatters, COUNT, "scatters"),
    METRIC("Memory", "masked_accesses", masked_accesses, COUNT, "masked"),
    METRIC("Memory", "unaligned_accesses", unaligned_accesses, COUNT, "vectors of any alignment"),

    METRIC("Stack", "stack_references", stack_references, COUNT, "slots"),
    METRIC("Stack", "stack_loads", stack_loads, COUNT, "loads"),
    METRIC("Stack", "stack_stores", stack_stores, COUNT, "stores"),

    METRIC("Streams", "streams_stride_0", streams[LC_STRIDE_ZERO], COUNT, "stride 0"),
    METRIC("Streams", "streams_stride_1", streams[LC_STRIDE_UNIT], COUNT, "stride 1"),
    METRIC("Streams", "streams_stride_n", streams[LC_STRIDE_CONSTANT], COUNT, "stride n"),
    METRIC("Streams", "streams_unknown", streams[LC_STRIDE_UNKNOWN], COUNT, "unknown stride"),
    METRIC("Streams", "streams_indirect", streams[LC_STRIDE_INDIRECT], COUNT, "indirect"),
    METRIC("Streams", "array_access_efficiency", array_access_efficiency, PERCENT,
           "access efficiency"),

    BY_CLASS("Vectorization ratio", "vectorization_ratio", vectorization_ratio),
    BY_CLASS("Vector efficiency", "vector_efficiency", vector_efficiency),
};

const struct lc_metric_table lc_metric_table = {rows, LC_COUNT_OF(rows)};

double lc_metric_value(const struct lc_metric *metric, const struct lc_metrics *metrics) {
  return *(const double *)((const char *)metrics + metric->offset);
}
