// The AST pass runs a second clang on input that the first has not yet accepted. In a process
// of its own, it can crash, overflow its stack or hang, and cost only the plugin data. The child
// sends one reply through a pipe:
//
//   struct reply | a message | the unit's rows, or nothing if the message says why it failed
#include "ast_process.h"

#include "ast_module.h"
#include "reduced_headers.h"
#include "source/plugin_data_rows.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <llvm-c/ErrorHandling.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_BYTES = 64 << 20, HEAP_BYTES = 32 << 20, REPLY_FD = 3, TICKS_PER_SECOND = 10 };

struct request {
  const struct lc_ast_pass_input *input;
  struct lc_outline_source outline;
};

struct reply {
  size_t message_size, rows_size;
};

static _Noreturn void send_reply(const char *message, struct lc_buffer rows) {
  struct reply reply = {message ? strlen(message) : 0, rows.count};
  FILE *pipe = lc_check_allocation(fdopen(REPLY_FD, "w"));
  fwrite(&reply, sizeof reply, 1, pipe);
  if (message)
    fputs(message, pipe);
  if (rows.count)
    fwrite(rows.items, 1, rows.count, pipe);
  _exit(fclose(pipe) != 0); // exit() would run the compiler's own clean-up
}

static lc_ast_pass_fn *load_ast_pass(void) {
  void *module = dlopen("$ORIGIN/" LOOPCORR_AST_MODULE, RTLD_LAZY);
  lc_ast_pass_fn *const *entry = module ? dlsym(module, "lc_ast_module_entry") : NULL;
  if (!entry)
    send_reply(dlerror(), (struct lc_buffer){0});
  return *entry;
}

// An error may be due to text that was taken out, so it counts only in the real headers.
static void *run_ast_pass(void *argument) {
  const struct request *request = argument;
  lc_ast_pass_fn *run_pass = load_ast_pass();
  struct lc_arena arena = {0};
  struct lc_ast_pass_input reduced = *request->input;
  struct lc_outline outline = request->outline.read(request->outline.context);
  reduced.headers = lc_reduced_headers(&outline, &arena);
  struct lc_ast_pass_result result;
  struct lc_error *error = run_pass(&reduced, &arena, &result);
  if (!error && result.has_errors && reduced.headers.count)
    error = run_pass(request->input, &arena, &result);
  if (error)
    send_reply(error->message, (struct lc_buffer){0});
  send_reply(result.first_error,
             lc_rows_write(&(struct lc_plugin_data){.unit = result.unit}, &arena));
}

// clang's handlers of signals and fatal errors delete its output files.
static void reset_handlers(void) {
  for (int number = 1; number < NSIG; number++)
    signal(number, SIG_DFL);
  setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", true);
  LLVMResetFatalErrorHandler();
}

// The child must neither print among the compiler's messages, nor read the compiler's input, as
// with
// `-include /dev/stdin`.
static void close_inherited_files(int pipe) {
  dup2(pipe, REPLY_FD);
  int null = open("/dev/null", O_RDWR);
  for (int standard = 0; null >= 0 && standard < REPLY_FD; standard++)
    dup2(null, standard);
  closefrom(REPLY_FD + 1);
}

// The child lives for milliseconds. Left alone, libclang would start one more thread, and malloc
// would grow each thread's heap by a system call for every page.
static void spare_system_calls(void) {
  setenv("LIBCLANG_NOTHREADS", "1", true);
  mallopt(M_TOP_PAD, HEAP_BYTES);
  mallopt(M_MMAP_THRESHOLD, HEAP_BYTES);
}

static _Noreturn void run_child(struct request request, int pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_DUMPABLE, 0); // no core file
  close_inherited_files(pipe);
  reset_handlers();
  spare_system_calls();
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  if (pthread_create(&thread, &attributes, run_ast_pass, &request) == 0)
    pthread_join(thread, NULL);
  send_reply("cannot start a thread", (struct lc_buffer){0});
}

struct lc_error *lc_ast_process_start(const struct lc_ast_pass_input *input,
                                      struct lc_outline_source outline,
                                      struct lc_ast_process *out) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return lc_error_format("cannot make a pipe: %s", strerror(errno));
  *out = (struct lc_ast_process){.id = fork(), .pipe = ends[0]};
  if (out->id == 0)
    run_child((struct request){input, outline}, ends[1]);
  struct lc_error *error = NULL;
  if (out->id < 0) {
    error = lc_error_format("cannot start a process: %s", strerror(errno));
    close(ends[0]);
  }
  close(ends[1]);
  return error;
}

// Returns the child's wait status.
static int reap(const struct lc_ast_process *process) {
  int status = 0;
  close(process->pipe);
  TEMP_FAILURE_RETRY(waitpid(process->id, &status, 0));
  return status;
}

void lc_ast_process_cancel(const struct lc_ast_process *process) {
  kill(process->id, SIGKILL);
  reap(process);
}

// Counts short waits, so that the time for which a build is suspended does not count.
static bool becomes_readable(int pipe, unsigned seconds) {
  for (uint64_t tick = 0; tick < (uint64_t)seconds * TICKS_PER_SECOND; tick++)
    if (poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, 1000 / TICKS_PER_SECOND) > 0)
      return true;
  return false;
}

static bool receive(int pipe, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = TEMP_FAILURE_RETRY(read(pipe, (char *)bytes + done, size - done));
    if (count <= 0)
      return false;
    done += count;
  }
  return true;
}

struct lc_error *lc_ast_process_wait(const struct lc_ast_process *process, unsigned timeout,
                                     struct lc_arena *arena, struct lc_ast_pass_result *out) {
  if (!becomes_readable(process->pipe, timeout)) {
    lc_ast_process_cancel(process);
    return lc_error_format("the second parse did not end within %u s; "
                           "-fplugin-arg-loopcorr-timeout=SECONDS sets that limit",
                           timeout);
  }
  struct reply reply = {0};
  bool has_replied = receive(process->pipe, &reply, sizeof reply);
  char *message = LC_NEW(arena, char, reply.message_size + 1);
  struct lc_buffer rows = {.items = LC_NEW(arena, uint8_t, reply.rows_size),
                           .count = reply.rows_size};
  has_replied = has_replied && receive(process->pipe, message, reply.message_size) &&
                receive(process->pipe, rows.items, rows.count);
  int status = reap(process);
  const char *cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no reply";
  if (!has_replied)
    return lc_error_format("the second parse crashed (%s)", cause);
  if (!rows.count)
    return lc_error_format("the second parse failed: %s", message);
  struct lc_plugin_data data;
  if (!lc_rows_read(rows, arena, &data))
    return lc_error_format("the unit has more loops than a record can hold");
  *out = (struct lc_ast_pass_result){.unit = data.unit, .first_error = *message ? message : NULL};
  return NULL;
}
