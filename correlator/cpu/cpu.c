// Finds a CPU by its name.
#include "cpu/cpu.h"

#include "base/text.h"
#include "cpu/mc/mc.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

static const char *const arch_names[] = {[LC_ARCH_X86_64] = "x86-64",
                                         [LC_ARCH_AARCH64] = "AArch64"};

static struct lc_strings llvm_names(enum lc_arch arch, struct lc_arena *arena) {
  struct lc_mc *mc = lc_mc_create(arch, NULL);
  struct lc_strings names = lc_mc_cpu_names(mc, arena);
  lc_mc_destroy(mc);
  return names;
}

static struct lc_error *check_name(const char *name, enum lc_arch arch) {
  LC_SCRATCH(scratch);
  struct lc_strings names = llvm_names(arch, &scratch);
  if (lc_strings_contain(&names, name))
    return NULL;
  enum lc_arch other = arch == LC_ARCH_X86_64 ? LC_ARCH_AARCH64 : LC_ARCH_X86_64;
  struct lc_strings other_names = llvm_names(other, &scratch);
  if (lc_strings_contain(&other_names, name))
    return lc_error_format("%s is an %s CPU, and this code is for %s; `loopcorr cpus` lists both",
                           name, arch_names[other], arch_names[arch]);
  return lc_error_format("unknown CPU '%s'; did you mean %s? `loopcorr cpus` lists them", name,
                         lc_strings_closest(&names, name));
}

struct lc_error *lc_cpu_open(const char *name, enum lc_arch arch, struct lc_cpu **out) {
  LC_SCRATCH(scratch);
  if (lc_text_equal(name, "native") && !(name = lc_cpu_host_name(arch, &scratch)))
    return lc_error_format("this host is not an %s CPU; name one from `loopcorr cpus`",
                           arch_names[arch]);
  LC_TRY(check_name(name, arch));
  struct lc_cpu *cpu = lc_check_allocation(calloc(1, sizeof *cpu));
  cpu->title = cpu->name = lc_arena_strdup(&cpu->arena, name);
  cpu->arch = arch;
  cpu->mc = lc_mc_create(arch, name);
  cpu->vector_bits = lc_cpu_has_extension(cpu, "avx512f") ? 512
                     : lc_cpu_has_extension(cpu, "avx")   ? 256
                                                          : 128;
  *out = cpu;
  return NULL;
}

void lc_cpu_close(struct lc_cpu *cpu) {
  if (!cpu)
    return;
  lc_mc_destroy(cpu->mc);
  lc_arena_deinit(&cpu->arena);
  free(cpu);
}

const char *lc_cpu_host_name(enum lc_arch arch, struct lc_arena *arena) {
#if defined(__x86_64__)
  bool is_host = arch == LC_ARCH_X86_64;
#elif defined(__aarch64__)
  bool is_host = arch == LC_ARCH_AARCH64;
#else
  bool is_host = false;
#endif
  if (!is_host)
    return NULL;
  char *name = LLVMGetHostCPUName();
  const char *copy = lc_arena_strdup(arena, name);
  LLVMDisposeMessage(name);
  return copy;
}

bool lc_cpu_has_extension(const struct lc_cpu *cpu, const char *extension) {
  return lc_mc_has_feature(cpu->mc, extension);
}
