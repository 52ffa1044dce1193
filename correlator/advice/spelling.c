// One request, in the words of each compiler. A compiler that is not known gets OpenMP's.
#include "advice/build.h"

static bool is_clang(const struct lc_build *build) {
  return build->producer.family == LC_COMPILER_CLANG;
}

static bool is_fortran(const struct lc_build *build) {
  return build->producer.language == LC_LANGUAGE_FORTRAN;
}

const char *lc_spell_vectorize(const struct lc_build *build, unsigned lanes,
                               struct lc_arena *arena) {
  if (is_clang(build) && !build->is_shared_out)
    return lanes ? lc_arena_printf(arena, "#pragma clang loop vectorize_width(%u)", lanes)
                 : "#pragma clang loop vectorize(enable)";
  const char *simd = lanes ? lc_arena_printf(arena, "simd simdlen(%u)", lanes) : "simd";
  if (build->is_shared_out)
    return lc_arena_printf(arena, "add `%s` to its OpenMP directive", simd);
  return lc_arena_printf(arena, "%somp %s%s", is_fortran(build) ? "!$" : "#pragma ", simd,
                         lc_producer_has_flag(&build->producer, "-fopenmp -fopenmp-simd", "")
                             ? ""
                             : ", and -fopenmp-simd");
}

const char *lc_spell_independent(const struct lc_build *build) {
  if (build->is_shared_out)
    return "add `simd` to its OpenMP directive";
  if (build->producer.family == LC_COMPILER_GCC)
    return is_fortran(build) ? "!GCC$ ivdep" : "#pragma GCC ivdep";
  return is_clang(build)     ? "#pragma clang loop vectorize(assume_safety)"
         : is_fortran(build) ? "!$omp simd"
                             : "#pragma omp simd";
}

const char *lc_spell_unroll(const struct lc_build *build, unsigned count, struct lc_arena *arena) {
  if (build->is_shared_out)
    return count == 1 ? "-fno-unroll-loops"
           : is_clang(build)
               ? lc_arena_printf(arena, "-mllvm -unroll-runtime -mllvm -unroll-count=%u", count)
               : lc_arena_printf(arena, "-funroll-loops --param max-unroll-times=%u", count);
  if (is_clang(build))
    return count == 1 ? "#pragma nounroll" : lc_arena_printf(arena, "#pragma unroll %u", count);
  return lc_arena_printf(arena, is_fortran(build) ? "!GCC$ unroll %u" : "#pragma GCC unroll %u",
                         count);
}

// GCC has no interleaving apart from unrolling.
const char *lc_spell_interleave(const struct lc_build *build, unsigned count,
                                struct lc_arena *arena) {
  if (!is_clang(build))
    return lc_spell_unroll(build, count, arena);
  return lc_arena_printf(arena,
                         build->is_shared_out ? "-mllvm -force-vector-interleave=%u"
                                              : "#pragma clang loop interleave_count(%u)",
                         count);
}

const char *lc_spell_scalar(const struct lc_build *build) {
  if (is_clang(build))
    return build->is_shared_out ? "-fno-vectorize"
                                : "#pragma clang loop vectorize(disable) unroll(disable)";
  if (is_fortran(build))
    return "!GCC$ novector";
  return build->producer.major >= 14 && !build->is_shared_out ? "#pragma GCC novector"
                                                              : "-fno-tree-loop-vectorize";
}

// The levels of x86-64 stand for the CPU, whose own name an older compiler may not know.
const char *lc_spell_vector_bits(const struct lc_build *build, const struct lc_cpu *cpu,
                                 unsigned bits, struct lc_arena *arena) {
  if (bits <= build->usual_bits)
    return NULL;
  if (build->arch == LC_ARCH_AARCH64)
    return bits <= build->widest_bits ? NULL : lc_arena_printf(arena, "-mcpu=%s", cpu->name);
  const char *preference = lc_arena_printf(arena, "-mprefer-vector-width=%u", bits);
  if (bits <= build->widest_bits)
    return preference;
  if (bits == 512)
    return lc_arena_printf(arena, "-march=x86-64-v4 %s", preference);
  return lc_cpu_has_extension(cpu, "avx2") ? "-march=x86-64-v3" : "-mavx";
}
