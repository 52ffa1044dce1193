// A replay knows every element that a vectorized indirect access touches. The same expressions, run
// as a plain program, say which those are.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: gcc -DEXPECTED %s -o expected -lm && ./expected | sort > all
// RUN: for cc in 'clang-19' 'clang-19 -march=znver3' 'clang-19 -march=skylake' 'clang-19 -march=x86-64-v4 -mprefer-vector-width=512' \
// RUN:     'gcc' 'gcc -march=x86-64-v2' 'gcc -march=znver1' 'gcc -march=skylake' 'gcc -march=skylake-avx512 -mprefer-vector-width=512'; do \
// RUN:   echo $cc && $cc -O3 -ffast-math -fopenmp-simd -shared -fpic -nostdlib %s -o kernels.so && \
// RUN:   %tools/replay indices $PWD/kernels.so 0 $(cut -d' ' -f1 all | uniq) | sort | diff - all || exit; \
// RUN: done
//
// So it does in scalar code, where floats decide branches.
// RUN: for cc in 'clang-19' 'clang-19 -march=x86-64-v4' 'gcc' 'gcc -march=skylake'; do \
// RUN:   echo $cc && $cc -O1 -ffast-math -shared -fpic -nostdlib %s -o kernels.so && \
// RUN:   %tools/replay indices $PWD/kernels.so 0 $(cut -d' ' -f1 all | uniq) | sort | diff - all || exit; \
// RUN: done
//
// A sample has no vector registers, so constants and broadcast arguments must be worked out again.
// RUN: grep -E '^(masked|scaled) ' all > some
// RUN: for cc in clang-19 gcc; do \
// RUN:   $cc -march=skylake -O3 -ffast-math -fopenmp-simd -shared -fpic -nostdlib %s -o kernels.so && \
// RUN:   %tools/replay resumed $PWD/kernels.so 0 masked scaled | sort | diff - some || exit; \
// RUN: done

#ifdef EXPECTED
#include <stdio.h>

static int numbers[1000];

#define KERNEL(name, type, condition, position)                                                    \
  __attribute__((constructor)) static void name(void) {                                            \
    const int *index = numbers, k = 37;                                                            \
    for (int i = 0; i < 1000; i++)                                                                 \
      numbers[i] = (7 * i * i + 3) % 1000;                                                         \
    for (int i = 0; i < 64; i++)                                                                   \
      if (condition)                                                                               \
        printf(#name " %zu\n", sizeof(type) * (position));                                         \
  }
#define SCATTER(name, type, position) KERNEL(name, type, 1, position)

int main(void) {}
#else
#define KERNEL(name, type, condition, position)                                                    \
  type name(const type *table, const int *index, int n, int k) {                                   \
    type sum = 0;                                                                                  \
    _Pragma("omp simd reduction(+ : sum)") for (int i = 0; i < n; i++) if (condition) sum +=       \
        table[position];                                                                           \
    return sum;                                                                                    \
  }
#define SCATTER(name, type, position)                                                              \
  void name(type *table, const int *index, int n, int k) {                                         \
    _Pragma("omp simd") for (int i = 0; i < n; i++) table[position] = (type)k;                     \
  }
#endif

KERNEL(plain, double, 1, index[i])
KERNEL(narrow, float, 1, index[i] + 1)
KERNEL(masked, double, 1, index[i] & 255)
KERNEL(scaled, double, 1, index[i] * k + 2)
KERNEL(shifted, float, 1, (index[i] >> 2) + (index[i + 1] << 1))
KERNEL(wide, double, 1, (long)index[i] * k - index[i])
KERNEL(bytes, float, 1, ((const unsigned char *)index)[i] ^ 5)
KERNEL(clamped, double, 1, index[i] < 500 ? index[i] : 500)
KERNEL(reversed, double, 1, index[99 - i])
KERNEL(interleaved, float, 1, index[2 * i] ^ index[2 * i + 1])
KERNEL(hashed, float, 1, i * 2654435761U >> 22)
KERNEL(divided, float, 1, (unsigned)index[i] % 13)
KERNEL(by_memory, float, 1, 9000 / index[i])
KERNEL(by_high_half, double, 1, index[i] * 0x123456789UL % 13)
KERNEL(twice, double, 1, index[index[i]])
KERNEL(sometimes, double, index[i] > 400, index[i])
KERNEL(truncated, double, 1, (int)(index[i] * 0.375 + k))
KERNEL(singles, float, 1, (int)(k * 64.0F - index[i] * 0.25F))
KERNEL(widened, float, 1, (long)((double)(index[i] * 0.5F) * index[i + 1] - k * 0.0) / 4)
KERNEL(rooted, double, 1, (int)(__builtin_sqrt(index[i] + 0.5) + 700.25 / (index[i] + k)))
KERNEL(bounded, double, 1, (int)(index[i] * 0.5 < 99.5 ? index[i] * 0.5 : 99.5))
KERNEL(near, double, __builtin_fabs(index[i] * 0.125 - k) < 30.01, index[i])
SCATTER(scattered, double, index[i] + 3)
