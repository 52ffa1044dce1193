// Where a sandbox refuses a system call, record says what to change. This program is the sandbox.
//
// RUN: rm -rf %t && mkdir %t && cd %t && gcc -O1 -g %s -o sandbox
// RUN: not ./sandbox refuse loopcorr record -- touch ran 2>&1 | FileCheck %s --check-prefix REFUSED
// REFUSED: sampling is refused, {{.*(sysctl kernel.perf_event_paranoid=2|--cap-add PERFMON)}}
// RUN: not ./sandbox lack loopcorr record -- touch ran 2>&1 | FileCheck %s --check-prefix LACKING
// LACKING: cannot sample: {{.*}} CONFIG_PERF_EVENTS
// RUN: test ! -e ran && test ! -e loopcorr.profile
//
// Without the program's memory there are still samples.
// RUN: %if sampling %{ ./sandbox hide loopcorr record --thorough -- ./sandbox 2>&1 | FileCheck %s --check-prefix HIDDEN %}
// HIDDEN: some trip counts are missing, as the program's memory may not be read
// HIDDEN: wrote {{[1-9][0-9]+}} samples
#include "Inputs/spin.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

SPIN(work)

int main(int argc, char **argv) {
  if (argc < 3) {
    work(80);
    return 0;
  }
  unsigned call = strcmp(argv[1], "hide") == 0 ? SYS_process_vm_readv : SYS_perf_event_open;
  unsigned reason = strcmp(argv[1], "lack") == 0 ? ENOSYS : EPERM;
  struct sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                 BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
                                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | reason),
                                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0)
    execvp(argv[2], argv + 2);
  return 127;
}
