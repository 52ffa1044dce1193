// Flags come from DW_AT_producer, or else from the plugin's data or a compilation database. The
// function's own instructions also show the instruction set, and without flags only they do.
#include "advice/build_info.h"

#include "base/text.h"
#include "source/pragma.h"

#include <ctype.h>

bool lc_build_relaxes(const struct lc_build_info *build, const char *flag) {
  LC_SCRATCH(scratch);
  bool is_errno = lc_text_equal(flag, "-fno-math-errno");
  bool is_unsafe = !is_errno && !lc_text_matches(flag, "-ffinite-math-only -ffast-math");
  const char *opposite = lc_text_starts_with(flag, "-fno-")
                             ? lc_arena_printf(&scratch, "-f%s", flag + strlen("-fno-"))
                             : lc_arena_printf(&scratch, "-fno-%s", flag + strlen("-f"));
  return (is_errno && build->producer.language == LC_LANGUAGE_FORTRAN) ||
         lc_producer_has_flag(&build->producer,
                              lc_arena_printf(&scratch, "%s -Ofast -ffast-math%s", flag,
                                              is_unsafe ? " -funsafe-math-optimizations" : ""),
                              lc_arena_printf(&scratch, "%s -fno-fast-math", opposite));
}

// Zig and ispc call their languages C in DWARF.
bool lc_build_is_c_like(const struct lc_build_info *build) {
  const struct lc_producer *producer = &build->producer;
  if (producer->family == LC_COMPILER_ZIG || producer->family == LC_COMPILER_ISPC)
    return false;
  if (producer->language == LC_LANGUAGE_OTHER)
    return producer->family == LC_COMPILER_CLANG;
  return producer->language != LC_LANGUAGE_FORTRAN;
}

bool lc_build_takes_clang_pragmas(const struct lc_build_info *build) {
  return build->producer.family == LC_COMPILER_CLANG && !build->is_shared_out;
}

static void read_x86_flags(struct lc_build_info *build) {
  static const char without_avx[] =
      "x86-64 x86-64-v2 nocona core2 penryn nehalem corei7 westmere bonnell atom silvermont "
      "goldmont goldmont-plus tremont k8 opteron athlon64 amdfam10 barcelona btver1";
  static const char with_avx512[] =
      "x86-64-v4 skylake-avx512 cascadelake cooperlake cannonlake icelake-client icelake-server "
      "tigerlake rocketlake sapphirerapids emeraldrapids graniterapids znver4 znver5";
  const char *cpu = lc_producer_flag_value(&build->producer, "-march=");
  // Compilers record what `native` stood for, but a compilation database does not.
  bool has_avx = cpu && !lc_text_matches(cpu, without_avx);
  if (has_avx || lc_producer_has_flag(&build->producer, "-mavx -mavx2 -mfma", ""))
    build->widest_bits = build->usual_bits = 256;
  if (lc_producer_has_flag(&build->producer, "-mno-avx", "-mavx"))
    build->widest_bits = build->usual_bits = 128;
  else if (lc_producer_has_flag(&build->producer, "-mavx512f", "-mno-avx512f") ||
           (lc_text_matches(cpu, with_avx512) &&
            !lc_producer_has_flag(&build->producer, "-mno-avx512f", "")))
    build->widest_bits = 512;
  if (build->widest_bits == 512 && lc_text_matches(cpu, "znver4 znver5"))
    build->usual_bits = 512;
  build->has_fma = lc_producer_has_flag(&build->producer, "-mfma", "-mno-fma") ||
                   (has_avx && !lc_text_matches(cpu, "sandybridge ivybridge btver2") &&
                    !lc_producer_has_flag(&build->producer, "-mno-fma -mno-avx", ""));
}

static void read_code(const struct lc_code *code, struct lc_build_info *build) {
  LC_EACH (insn, code->insns) {
    build->has_fma |= insn->operation == LC_OP_FMA && insn->is_float;
    bool is_vex = build->arch == LC_ARCH_X86_64 && insn->is_simd && insn->mnemonic[0] == 'v';
    unsigned bits = LC_MAX(insn->is_simd ? insn->register_bits : 0, is_vex ? 256 : 0);
    build->widest_bits = LC_MAX(build->widest_bits, bits);
    build->usual_bits = LC_MAX(build->usual_bits, bits);
  }
}

struct lc_producer lc_build_producer(struct lc_catalog *catalog, const struct lc_unit *unit,
                                     struct lc_arena *arena) {
  const struct lc_source_unit *sources = lc_catalog_unit(catalog, unit);
  struct lc_producer producer = unit->producer;
  if (!producer.flags.count && sources && sources->flags)
    lc_producer_set_flags(&producer, sources->flags, arena);
  return producer;
}

// As in "do i = 1, n", "rows: DO WHILE (...)" and "10 do 20 i = 1, n".
static bool starts_do_loop(const char *line) {
  for (const char *at = line; (at = strcasestr(at, "do")); at++)
    if ((at == line || strchr(" \t:;", at[-1])) && !isalpha((unsigned char)at[2]) && at[2] != '_')
      return true;
  return false;
}

void lc_build_read_fortran(struct lc_build_info *build, struct lc_catalog *catalog,
                           const struct lc_unit *unit, struct lc_arena *arena) {
  const char *line = lc_catalog_line_text(catalog, unit, build->at, arena);
  bool has_openmp = lc_producer_has_flag(&build->producer, "-fopenmp", "-fno-openmp");
  build->is_array_statement = line && !starts_do_loop(line);
  for (struct lc_position at = build->at; line && --at.line;) {
    line = lc_catalog_line_text(catalog, unit, at, arena);
    if (!line || line[strspn(line, " \t")] != '!')
      break;
    if (strcasestr(line, "!GCC$") || strcasestr(line, "!$omp"))
      LC_PUSH(arena, &build->pragmas, line);
    build->is_shared_out |= has_openmp && strcasestr(line, "!$omp") && starts_do_loop(line);
  }
}

// Under LTO, a loop may be inlined into a function of another unit, and even of another language.
static void read_instance(struct lc_catalog *catalog, const struct lc_instance *instance,
                          struct lc_build_info *build, struct lc_arena *arena) {
  const struct lc_source_loop *source = instance->source;
  build->at = source->at;
  build->is_shared_out = source->is_shared_out;
  LC_EACH (pragma, source->pragmas)
    if (!lc_pragma_skipping(&source->decisions, pragma))
      LC_PUSH(arena, &build->pragmas, pragma->text);
  const struct lc_unit *own = instance->scope ? instance->scope->unit : NULL;
  for (const struct lc_scope *scope = instance->scope; scope; scope = scope->caller)
    build->unit = scope->unit;
  if (!own || !build->unit)
    return;
  bool is_mixed = own->producer.family != build->unit->producer.family;
  build->producer = lc_build_producer(catalog, is_mixed ? own : build->unit, arena);
  build->asked_for_remarks = lc_catalog_asked_for_remarks(catalog, build->unit);
  build->producer.language = own->producer.language;
  if (!lc_producer_takes_known_flags(&build->producer)) // they may not mean what they seem to
    build->producer.flags = (struct lc_strings){0};
  if (own->producer.language == LC_LANGUAGE_FORTRAN)
    lc_build_read_fortran(build, catalog, own, arena);
}

struct lc_build_info lc_build_info_of(const struct lc_cost_context *cost,
                                      const struct lc_code *code,
                                      const struct lc_instance *instance, struct lc_arena *arena) {
  struct lc_build_info build = {.arch = cost->cpu->arch,
                                .widest_bits = 128,
                                .usual_bits = 128,
                                .has_fma = cost->cpu->arch == LC_ARCH_AARCH64};
  if (instance)
    read_instance(cost->catalog, instance, &build, arena);
  if (build.arch == LC_ARCH_X86_64)
    read_x86_flags(&build);
  const char *arch = lc_producer_flag_value(&build.producer, "-march=");
  if (build.arch == LC_ARCH_AARCH64 &&
      ((arch && strstr(arch, "+sve")) ||
       lc_text_equal(lc_producer_flag_value(&build.producer, "-mcpu="), cost->cpu->name)))
    build.widest_bits = cost->cpu->vector_bits;
  read_code(code, &build);
  const char *preferred = lc_producer_flag_value(&build.producer, "-mprefer-vector-width=");
  if (lc_text_matches(preferred, "128 256 512"))
    build.usual_bits = LC_MIN(build.widest_bits, (unsigned)strtoul(preferred, NULL, 10));
  build.usual_bits = LC_MIN(build.usual_bits, cost->cpu->vector_bits);
  return build;
}
