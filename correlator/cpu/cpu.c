// Finds a CPU by its name or its file, and puts it together: LLVM's figures first, then the file's.
#include "cpu/cpu.h"

#include "base/text.h"
#include "cpu/figures.h"
#include "cpu/layers.h"
#include "cpu/tables.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>
#include <unistd.h>

const char *lc_arch_name(enum lc_arch arch) {
  return arch == LC_ARCH_X86_64 ? "x86-64" : "aarch64";
}

struct lc_strings lc_cpu_names(enum lc_arch arch, struct lc_arena *arena) {
  struct lc_mc *mc = lc_mc_create(arch, NULL);
  struct lc_strings names = lc_mc_cpu_names(mc, arena);
  lc_mc_destroy(mc);
  return names;
}

bool lc_cpu_has_builtin_model(const char *name) {
  return lc_builtin_text(name);
}

// Why `name` is no CPU of this architecture, or NULL if it is one.
static const char *name_problem(const char *name, enum lc_arch arch, struct lc_arena *arena) {
  struct lc_strings names = lc_cpu_names(arch, arena);
  if (lc_strings_contain(&names, name))
    return NULL;
  enum lc_arch other = arch == LC_ARCH_X86_64 ? LC_ARCH_AARCH64 : LC_ARCH_X86_64;
  struct lc_strings other_names = lc_cpu_names(other, arena);
  if (lc_strings_contain(&other_names, name))
    return lc_arena_printf(arena,
                           "%s is an %s CPU, and this code is for %s; `loopcorr cpus` lists both",
                           name, lc_arch_name(other), lc_arch_name(arch));
  return lc_arena_printf(arena, "unknown CPU '%s'; did you mean %s? `loopcorr cpus` lists them",
                         name, lc_strings_closest(&names, name));
}

static struct lc_error *load_file(struct lc_cpu *cpu, const char *file) {
  struct lc_node root;
  LC_TRY(lc_layers_read(file, &cpu->arena, &root));
  const struct lc_node *name = lc_node_find(&root, "name");
  if (!name)
    return lc_node_error(&root, "name: missing; give LLVM's name for the CPU, or a `base` model");
  const char *problem = name_problem(name->text, cpu->arch, &cpu->arena);
  if (problem)
    return lc_node_error(name, "%s", problem);
  cpu->title = cpu->name = name->text;
  cpu->has_model_file = true;
  lc_tables_open(cpu);
  return lc_figures_read(&root, cpu);
}

static struct lc_error *load(struct lc_cpu *cpu, const char *name) {
  const char *problem = name_problem(name, cpu->arch, &cpu->arena);
  if (!problem && !lc_builtin_text(name)) {
    cpu->title = cpu->name = name;
    lc_tables_open(cpu);
    return NULL;
  }
  bool is_path = strpbrk(name, "/.") || access(name, F_OK) == 0;
  return problem && !is_path ? lc_error_format("%s", problem) : load_file(cpu, name);
}

struct lc_error *lc_cpu_open(const char *name, enum lc_arch arch, struct lc_cpu **out) {
  LC_SCRATCH(scratch);
  const char *wanted = lc_text_equal(name, "native") ? lc_cpu_host_name(arch, &scratch) : name;
  if (!wanted)
    return lc_error_format("this host is not an %s CPU; name one from `loopcorr cpus`",
                           lc_arch_name(arch));
  struct lc_cpu *cpu = lc_check_allocation(calloc(1, sizeof *cpu));
  cpu->arch = arch;
  struct lc_error *error = load(cpu, lc_arena_strdup(&cpu->arena, wanted));
  if (error) {
    lc_cpu_close(cpu);
    return error;
  }
  lc_tables_assign_ports(cpu);
  *out = cpu;
  return NULL;
}

void lc_cpu_close(struct lc_cpu *cpu) {
  if (!cpu)
    return;
  if (cpu->tables)
    lc_tables_close(cpu->tables);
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
  return lc_mc_has_feature(cpu->tables->features, extension);
}
