// Flags come from DW_AT_producer, or else from the record or a compilation database. The function's
// own instructions are a second witness for the instruction set, and the only one without those.
#include "advice/build.h"

#include "base/text.h"

static bool is_among(const char *word, const char *words) {
  return word && lc_words_contain(words, word, strlen(word));
}

bool lc_build_relaxes(const struct lc_build *build, const char *flag) {
  LC_SCRATCH(scratch);
  bool is_errno = lc_text_equal(flag, "-fno-math-errno");
  bool is_unsafe = !is_errno && !lc_text_equal(flag, "-ffinite-math-only");
  const char *opposite = lc_text_starts_with(flag, "-fno-")
                             ? lc_arena_printf(&scratch, "-f%s", flag + strlen("-fno-"))
                             : lc_arena_printf(&scratch, "-fno-%s", flag + strlen("-f"));
  return (is_errno && build->producer.language == LC_LANGUAGE_FORTRAN) ||
         lc_producer_has_flag(&build->producer,
                              lc_arena_printf(&scratch, "%s -Ofast -ffast-math%s", flag,
                                              is_unsafe ? " -funsafe-math-optimizations" : ""),
                              lc_arena_printf(&scratch, "%s -fno-fast-math", opposite));
}

static struct lc_strings split(const char *text, struct lc_arena *arena) {
  struct lc_strings flags = {0};
  char *rest = lc_arena_strdup(arena, text);
  for (const char *word; (word = strsep(&rest, " "));)
    if (*word == '-')
      LC_PUSH(arena, &flags, word);
  return flags;
}

const char *lc_build_missing(const struct lc_build *build, const char *flags,
                             struct lc_arena *arena) {
  struct lc_strings wanted = split(flags, arena), missing = {0};
  LC_EACH (flag, wanted)
    if (!lc_build_relaxes(build, *flag))
      LC_PUSH(arena, &missing, *flag);
  return missing.count ? lc_strings_join(arena, &missing, " ") : NULL;
}

// At -O2, GCC vectorizes only a loop that needs neither a tail nor a check.
const char *lc_build_vectorizer_flag(const struct lc_build *build) {
  const char *level = lc_producer_flag_value(&build->producer, "-O");
  bool is_gcc = build->producer.family == LC_COMPILER_GCC;
  static const char on[] = "-fvectorize -ftree-vectorize -ftree-loop-vectorize";
  static const char off[] = "-fno-vectorize -fno-tree-vectorize -fno-tree-loop-vectorize";
  if (!level)
    return NULL;
  if (!is_among(level, "2 3 4 fast") && (is_gcc || !is_among(level, "s")))
    return "-O3";
  if (lc_producer_has_flag(&build->producer, off, on))
    return is_gcc ? "-ftree-loop-vectorize" : "-fvectorize";
  bool is_timid = is_gcc && is_among(level, "2") &&
                  !lc_producer_has_flag(&build->producer, on, off) &&
                  !is_among(lc_producer_flag_value(&build->producer, "-fvect-cost-model="),
                            "cheap dynamic unlimited");
  return is_timid ? "-O3" : NULL;
}

static void read_x86_flags(struct lc_build *build) {
  static const char without_avx[] =
      "x86-64 x86-64-v2 nocona core2 penryn nehalem corei7 westmere bonnell atom silvermont "
      "goldmont goldmont-plus tremont k8 opteron athlon64 amdfam10 barcelona btver1";
  static const char with_avx512[] =
      "x86-64-v4 skylake-avx512 cascadelake cooperlake cannonlake icelake-client icelake-server "
      "tigerlake rocketlake sapphirerapids emeraldrapids graniterapids znver4 znver5";
  const char *cpu = lc_producer_flag_value(&build->producer, "-march=");
  // Compilers record what `native` stood for, but a compilation database does not.
  bool has_avx = cpu && !is_among(cpu, without_avx);
  if (has_avx || lc_producer_has_flag(&build->producer, "-mavx -mavx2 -mfma", ""))
    build->widest_bits = build->usual_bits = 256;
  if (lc_producer_has_flag(&build->producer, "-mno-avx", "-mavx"))
    build->widest_bits = build->usual_bits = 128;
  else if (lc_producer_has_flag(&build->producer, "-mavx512f", "-mno-avx512f") ||
           (is_among(cpu, with_avx512) &&
            !lc_producer_has_flag(&build->producer, "-mno-avx512f", "")))
    build->widest_bits = 512;
  if (build->widest_bits == 512 && is_among(cpu, "znver4 znver5"))
    build->usual_bits = 512;
  build->has_fma = lc_producer_has_flag(&build->producer, "-mfma", "-mno-fma") ||
                   (has_avx && !is_among(cpu, "sandybridge ivybridge btver2") &&
                    !lc_producer_has_flag(&build->producer, "-mno-fma -mno-avx", ""));
}

static void read_code(const struct lc_subject *subject, struct lc_build *build) {
  LC_EACH (insn, subject->match->code->insns) {
    build->has_fma |= insn->operation == LC_OP_FMA && insn->is_float;
    bool is_vex = build->arch == LC_ARCH_X86_64 && insn->is_simd && insn->mnemonic[0] == 'v';
    unsigned bits = LC_MAX(insn->is_simd ? insn->register_bits : 0, is_vex ? 256 : 0);
    build->widest_bits = LC_MAX(build->widest_bits, bits);
    build->usual_bits = LC_MAX(build->usual_bits, bits);
  }
}

static void read_unit(struct lc_catalog *catalog, struct lc_build *build, struct lc_arena *arena) {
  const struct lc_unit *unit = build->unit;
  const struct lc_source_unit *sources = lc_catalog_unit(catalog, unit);
  build->producer = unit->producer;
  build->asked_for_remarks = lc_catalog_asked_for_remarks(catalog, unit);
  if (!unit->producer.flags.count && sources && sources->flags)
    lc_producer_set_flags(&build->producer, sources->flags, arena);
}

struct lc_build lc_build_of(const struct lc_subject *subject, struct lc_arena *arena) {
  const struct lc_instance *instance = subject->copy->instance;
  struct lc_build build = {.arch = subject->cpu->arch,
                           .is_shared_out = instance && instance->source->is_shared_out,
                           .widest_bits = 128,
                           .usual_bits = 128,
                           .has_fma = subject->cpu->arch == LC_ARCH_AARCH64};
  const struct lc_scope *scope = instance ? instance->scope : NULL;
  while (scope && scope->caller)
    scope = scope->caller;
  build.unit = scope ? scope->unit : NULL;
  if (build.unit)
    read_unit(subject->catalog, &build, arena);
  if (build.arch == LC_ARCH_X86_64)
    read_x86_flags(&build);
  const char *arch = lc_producer_flag_value(&build.producer, "-march=");
  if (build.arch == LC_ARCH_AARCH64 &&
      ((arch && strstr(arch, "+sve")) ||
       lc_text_equal(lc_producer_flag_value(&build.producer, "-mcpu="), subject->cpu->name)))
    build.widest_bits = subject->cpu->vector_bits;
  read_code(subject, &build);
  const char *preferred = lc_producer_flag_value(&build.producer, "-mprefer-vector-width=");
  if (is_among(preferred, "128 256 512"))
    build.usual_bits = LC_MIN(build.widest_bits, (unsigned)strtoul(preferred, NULL, 10));
  build.usual_bits = LC_MIN(build.usual_bits, subject->cpu->vector_bits);
  return build;
}
