// A signal for the whole process group, as from Ctrl-C or mpirun, reaches the command by itself,
// and must not reach it twice. Nothing tells it from one that was sent to us alone, so a witness
// process sits in the group and is asked whether it got the signal too.
#include "process/child.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_STARTED = 127 };

// All that would end us by default and that another process may mean for the command.
static sigset_t taken_signals(void) {
  static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT,   SIGTERM, SIGUSR1, SIGUSR2, SIGALRM,
                                SIGABRT, SIGXCPU, SIGVTALRM, SIGPROF, SIGPWR,  SIGIO,   SIGCHLD};
  sigset_t set;
  sigemptyset(&set);
  for (size_t at = 0; at < LC_COUNT_OF(numbers); at++)
    sigaddset(&set, numbers[at]);
  for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
    sigaddset(&set, number);
  return set;
}

static bool redirect(const char *path, int flags, int descriptor) {
  int file = path ? open(path, flags, 0666) : descriptor;
  return file == descriptor || (file >= 0 && dup2(file, descriptor) >= 0 && close(file) == 0);
}

static bool prepare(const struct lc_launch_options *options) {
  int writing = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  return redirect(options->stdin_path, O_RDONLY, STDIN_FILENO) &&
         redirect(options->stdout_path, writing, STDOUT_FILENO) &&
         redirect(options->stderr_path, writing, STDERR_FILENO) &&
         (!options->folder || chdir(options->folder) == 0) &&
         (!options->time_limit || setpgid(0, 0) == 0);
}

_Noreturn static void become_command(const struct lc_ward *ward, int gate) {
  char go;
  if (read(gate, &go, 1) == 1) {
    sigaction(SIGCHLD, &ward->old_child_action, NULL);
    sigprocmask(SIG_SETMASK, &ward->old_mask, NULL);
    if (prepare(ward->options))
      execvp(ward->options->command[0], (char *const *)ward->options->command);
    int reason = errno;
    send(gate, &reason, sizeof reason, MSG_NOSIGNAL);
  }
  _exit(EXIT_NOT_STARTED);
}

_Noreturn static void become_witness(const struct lc_ward *ward, int line) {
  (void)ward;
  for (int number; read(line, &number, sizeof number) == sizeof number;) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    bool got_it = sigtimedwait(&set, NULL, &(struct timespec){0}) == number;
    send(line, &got_it, sizeof got_it, MSG_NOSIGNAL);
  }
  _exit(0);
}

static struct lc_error *spawn(struct lc_ward *ward, void (*become)(const struct lc_ward *, int),
                              pid_t *pid, int *line) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return lc_error_format("cannot start a process: %s", strerror(errno));
  pid_t child = fork();
  int reason = errno;
  close(ends[child != 0]);
  if (child == 0)
    become(ward, ends[1]);
  *line = ends[0];
  *pid = LC_MAX(child, 0);
  return child < 0 ? lc_error_format("cannot start a process: %s", strerror(reason)) : NULL;
}

struct lc_error *lc_ward_init(struct lc_ward *ward, const struct lc_launch_options *options) {
  *ward = (struct lc_ward){.options = options, .gate = -1, .witness_line = -1};
  sigset_t taken = taken_signals();
  sigprocmask(SIG_BLOCK, &taken, &ward->old_mask);
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &ward->old_child_action);
  ward->signals = signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK);
  if (ward->signals < 0)
    return lc_error_format("cannot watch for signals: %s", strerror(errno));
  if (!options->time_limit)
    LC_TRY(spawn(ward, become_witness, &ward->witness, &ward->witness_line));
  return spawn(ward, become_command, &ward->pid, &ward->gate);
}

static void end_process(pid_t pid) {
  if (pid && kill(pid, SIGKILL) == 0)
    waitpid(pid, NULL, 0);
}

void lc_ward_deinit(struct lc_ward *ward) {
  end_process(ward->pid);
  end_process(ward->witness);
  // Those that came after the command's end have no one to go to.
  for (struct signalfd_siginfo late; read(ward->signals, &late, sizeof late) > 0;) {
  }
  int descriptors[] = {ward->gate, ward->witness_line, ward->signals};
  for (size_t at = 0; at < LC_COUNT_OF(descriptors); at++)
    if (descriptors[at] >= 0)
      close(descriptors[at]);
  sigaction(SIGCHLD, &ward->old_child_action, NULL);
  sigprocmask(SIG_SETMASK, &ward->old_mask, NULL);
}

struct lc_error *lc_ward_start(struct lc_ward *ward) {
  int reason;
  send(ward->gate, "", 1, MSG_NOSIGNAL);
  if (read(ward->gate, &reason, sizeof reason) != sizeof reason)
    return NULL;
  const char *name = ward->options->command[0];
  bool is_here = reason == ENOENT && !strchr(name, '/') && access(name, X_OK) == 0;
  return lc_error_format("cannot run %s: %s; %s%s", name, strerror(reason),
                         is_here ? "write ./" : "check the command after --", is_here ? name : "");
}

void lc_ward_signal(const struct lc_ward *ward, int signal) {
  if (ward->pid)
    kill(ward->options->time_limit ? -ward->pid : ward->pid, signal);
}

static bool has_reached_command(const struct lc_ward *ward, int number) {
  bool got_it = false;
  return ward->witness && send(ward->witness_line, &number, sizeof number, MSG_NOSIGNAL) > 0 &&
         read(ward->witness_line, &got_it, sizeof got_it) > 0 && got_it &&
         getpgid(ward->pid) == getpgrp();
}

void lc_ward_tend(struct lc_ward *ward) {
  for (struct signalfd_siginfo info; read(ward->signals, &info, sizeof info) > 0;) {
    int number = (int)info.ssi_signo;
    if (number == SIGINT || number == SIGTERM || number == SIGHUP)
      ward->interrupted_by = number;
    if (number != SIGCHLD && !has_reached_command(ward, number))
      lc_ward_signal(ward, number);
  }
  if (ward->pid && wait4(ward->pid, &ward->wait_status, WNOHANG, &ward->usage) > 0)
    ward->pid = 0;
}
