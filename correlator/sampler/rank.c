// Launchers nest, and a process inherits the variables of the outer ones. mpirun in a Slurm job
// starts its daemons with srun, one for each host, so Slurm's variables count last. They also are
// set in a batch script and in an interactive shell, which are no ranks.
#include "sampler/rank.h"

#include "base/text.h"
#include "sampler/host.h"

#include <string.h>

// Slurm numbers its batch, extern and interactive steps above this.
static const long long max_normal_slurm_step = 0xfffffff0;

struct launcher {
  const char *rank, *count, *local_count;
  // Whether the variables, where they are set, make a rank; NULL if they always do.
  bool (*applies)(const struct lc_strings *environment);
};

// -1 if it is missing or no count. Slurm writes the tasks of three hosts as "4(x2),3".
static long long number_in(const struct lc_strings *environment, const char *name) {
  const char *text = name ? lc_proc_value(environment, name) : NULL;
  if (!text)
    return -1;
  char *end;
  long long number = strtoll(text, &end, 10);
  return end != text && strchr("(,", *end) ? number : -1;
}

static int32_t count_in(const struct lc_strings *environment, const char *name) {
  long long count = number_in(environment, name);
  return count > 0 && count <= INT32_MAX ? (int32_t)count : 0;
}

static bool is_under_slurm(const struct lc_strings *environment) {
  return lc_proc_value(environment, "SLURM_PROCID=");
}

// A step of one task is how `srun --pty bash` opens a shell.
static bool is_parallel_step(const struct lc_strings *environment) {
  return number_in(environment, "SLURM_STEP_NUM_TASKS=") > 1 &&
         number_in(environment, "SLURM_STEP_ID=") <= max_normal_slurm_step;
}

// Slurm's MPI plugins give such a shell the variables of PMI or PMIx too.
static bool is_own_pmi(const struct lc_strings *environment) {
  return !is_under_slurm(environment) || number_in(environment, "PMI_SIZE=") != 1;
}

static bool is_own_pmix(const struct lc_strings *environment) {
  const char *job = lc_proc_value(environment, "PMIX_NAMESPACE=");
  return !is_under_slurm(environment) || (job && !lc_text_starts_with(job, "slurm."));
}

static bool is_parallel_flux_job(const struct lc_strings *environment) {
  return number_in(environment, "FLUX_JOB_SIZE=") > 1;
}

static const struct launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK=", "OMPI_COMM_WORLD_SIZE=", "OMPI_COMM_WORLD_LOCAL_SIZE=", NULL},
    {"MV2_COMM_WORLD_RANK=", "MV2_COMM_WORLD_SIZE=", "MV2_COMM_WORLD_LOCAL_SIZE=", NULL},
    {"PMI_RANK=", "PMI_SIZE=", "MPI_LOCALNRANKS=", is_own_pmi},
    {"FLUX_TASK_RANK=", "FLUX_JOB_SIZE=", NULL, is_parallel_flux_job},
    {"PMIX_RANK=", "PMIX_SIZE=", "PALS_LOCAL_SIZE=", is_own_pmix},
    {"SLURM_PROCID=", "SLURM_STEP_NUM_TASKS=", "SLURM_STEP_TASKS_PER_NODE=", is_parallel_step},
    {"PALS_RANKID=", "PMI_SIZE=", "PALS_LOCAL_SIZE=", NULL},
    {"ALPS_APP_PE=", NULL, NULL, NULL}};

struct lc_rank lc_rank_of_process(int pid) {
  LC_SCRATCH(scratch);
  struct lc_strings environment =
      lc_proc_entries(lc_arena_printf(&scratch, "/proc/%d/environ", pid), 0, &scratch);
  for (size_t at = 0; at < LC_COUNT_OF(launchers); at++) {
    const struct launcher *launcher = &launchers[at];
    long long rank = number_in(&environment, launcher->rank);
    if (rank >= 0 && rank <= INT32_MAX && (!launcher->applies || launcher->applies(&environment)))
      return (struct lc_rank){(int32_t)rank, count_in(&environment, launcher->count),
                              count_in(&environment, launcher->local_count)};
  }
  return (struct lc_rank){.rank = LC_NO_RANK};
}
