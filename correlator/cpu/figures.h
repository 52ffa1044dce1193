// Reads the figures of a model file into a CPU.
#pragma once

#include "cpu/machine.h"
#include "cpu/yaml.h"

// The CPU's tables must be open. The CPU keeps pointers into the tree.
LC_MUST_CHECK struct lc_error *lc_figures_read(const struct lc_yaml *root, struct lc_cpu *cpu);
