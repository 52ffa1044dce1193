// The bytes that a string operation works on: a call of memset or its kin, or x86's `rep`.
#pragma once

#include "flow/dataflow_result.h"

// All zeros, which is any length, if the instruction is no such operation.
struct lc_length lc_length_of(struct lc_dataflow *flow, const struct lc_trace_insn *traced);
