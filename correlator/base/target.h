// The architectures that loopcorr reads, from any host.
#pragma once

#include <stdint.h>

enum lc_arch { LC_ARCH_X86_64, LC_ARCH_AARCH64 };

// The addresses [start, end).
struct lc_range {
  uint64_t start, end;
};
