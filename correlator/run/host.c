#include "run/host.h"

#include "base/text.h"
#include "cpu/cpu.h"
#include "run/ring.h"

#include <math.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { CLOCK_TRIALS = 12, CLOCK_TURNS = 2000, ADDS_PER_TURN = 100 };

// Each of a chain of additions takes one cycle. Some cores fold those of a constant.
static double measure_hertz(void) {
  uint64_t shortest = UINT64_MAX, sum = 1;
  for (int trial = 0; trial < CLOCK_TRIALS; trial++) {
    uint64_t began = lc_event_now();
    for (int turn = 0; turn < CLOCK_TURNS; turn++)
#ifdef __x86_64__
      __asm__ volatile(".rept %c1\nadd %0, %0\n.endr" : "+r"(sum) : "i"(ADDS_PER_TURN));
#else
      __asm__ volatile(".rept %c1\nadd %0, %0, %0\n.endr" : "+r"(sum) : "i"(ADDS_PER_TURN));
#endif
    uint64_t length = lc_event_now() - began;
    shortest = LC_MIN(shortest, length);
  }
  return shortest ? 1e9 * CLOCK_TURNS * ADDS_PER_TURN / (double)shortest : NAN;
}

// What follows `name` in the first of a file's entries that starts with it; or NULL.
static const char *find_entry(FILE *file, char end, const char *name, struct lc_arena *arena) {
  char *entry = NULL, *found = NULL;
  size_t room = 0;
  while (!found && getdelim(&entry, &room, end, file) > 0)
    if (lc_text_starts_with(entry, name))
      found = lc_line_copy(arena, entry + strlen(name), room);
  free(entry);
  return found;
}

static const char *cpu_title(struct lc_arena *arena) {
  FILE *file = fopen("/proc/cpuinfo", "re");
  if (!file)
    return NULL;
  const char *title = find_entry(file, '\n', "model name\t: ", arena);
  fclose(file);
  return title;
}

struct lc_profile_machine lc_host_describe(struct lc_arena *arena) {
  struct utsname names = {0};
  uname(&names);
  enum lc_arch arch = lc_text_equal(names.machine, "aarch64") ? LC_ARCH_AARCH64 : LC_ARCH_X86_64;
  return (struct lc_profile_machine){.hertz = measure_hertz(),
                                     .host = lc_arena_strdup(arena, names.nodename),
                                     .kernel = lc_arena_strdup(arena, names.release),
                                     .architecture = lc_arena_strdup(arena, names.machine),
                                     .cpu = lc_cpu_host_name(arch, arena),
                                     .cpu_title = cpu_title(arena),
                                     .cores = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN),
                                     .l2_kib = (uint32_t)(sysconf(_SC_LEVEL2_CACHE_SIZE) / 1024)};
}

double lc_thread_switch_rate(uint32_t tid) {
  LC_SCRATCH(scratch);
  FILE *file = fopen(lc_arena_printf(&scratch, "/proc/%u/schedstat", tid), "re");
  if (!file)
    return 0;
  char line[96] = "", *rest = line;
  line[fread(line, 1, sizeof line - 1, file)] = 0;
  fclose(file);
  double running = strtod(rest, &rest);
  strtod(rest, &rest); // waiting
  return running > 0 ? 1e9 * strtod(rest, NULL) / running : 0;
}

// -1 if it is missing or no count.
static int32_t number_in(FILE *environment, const char *name) {
  LC_SCRATCH(scratch);
  const char *text =
      fseek(environment, 0, SEEK_SET) == 0 ? find_entry(environment, 0, name, &scratch) : NULL;
  char *end = NULL;
  long number = text ? strtol(text, &end, 10) : -1;
  return number >= 0 && number <= INT32_MAX && end != text && !*end ? (int32_t)number : -1;
}

struct lc_rank lc_rank_of_process(int pid) {
  // An MPI library's own come first: under mpirun in a Slurm job, Slurm counts nodes. A batch
  // script has a Slurm rank too, but no step.
  static const struct {
    const char *rank, *count;
    bool needs_count;
  } launchers[] = {{"OMPI_COMM_WORLD_RANK=", "OMPI_COMM_WORLD_SIZE=", false},
                   {"PMI_RANK=", "PMI_SIZE=", false},
                   {"SLURM_PROCID=", "SLURM_STEP_NUM_TASKS=", true},
                   {"PMIX_RANK=", "PMIX_SIZE=", false},
                   {"PALS_RANKID=", "PMI_SIZE=", false}};
  LC_SCRATCH(scratch);
  struct lc_rank found = {LC_NO_RANK, 0};
  FILE *environment = fopen(lc_arena_printf(&scratch, "/proc/%d/environ", pid), "re");
  if (!environment)
    return found;
  for (size_t at = 0; at < LC_COUNT_OF(launchers) && found.rank == LC_NO_RANK; at++) {
    int32_t rank = number_in(environment, launchers[at].rank);
    int32_t count = rank < 0 ? -1 : number_in(environment, launchers[at].count);
    if (rank >= 0 && (count > 0 || !launchers[at].needs_count))
      found = (struct lc_rank){rank, LC_MAX(count, 0)};
  }
  fclose(environment);
  return found;
}
