// llvm-reduce deletes parts of a module, and keeps a deletion if a script finds the result
// interesting. Our script compiles both sides, and asks this process through two named pipes. The
// answer is yes if the model sees the same regression:
//
// - the loop is still there, with the same factor on each side;
// - the first cause is the same;
// - the gap is from 0.8 to 1.5 times the first, on a log scale.
//
// llvm-reduce puts undef, poison or null in the place of what it deletes. The optimizer may do
// anything with those, so the script refuses a module with more of them than the first had.
//
// A whole reduction takes thousands of tests. So the coarse deletions come first, and llvm-reduce
// is ended when the tests or the time are spent.
#include "triage/reproducer/reduce.h"

#include "base/file.h"
#include "base/text.h"
#include "triage/reproducer/ir_text.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLEEP_MILLISECONDS = 50, FIRST_WITH_CONDITIONALS = 16 };

static const double least_share = 0.8, most_share = 1.5;
static const double least_seconds = 15, seconds_per_test = 0.25, progress_seconds = 5;

struct reducer {
  struct lc_draft *draft;
  struct lc_draft_verdict first;
  int questions, answers;
  unsigned tests;
  const char *smallest; // so far, or NULL
};

static void reducer_deinit(struct reducer *reducer) {
  close(reducer->questions);
  close(reducer->answers);
}

// Another version's could not read the IR, or would print what the compiler cannot.
static const char *find_program(const struct lc_toolchain *toolchain, unsigned major,
                                struct lc_arena *arena) {
  const char *compiler = lc_program_find(LC_LAST(toolchain->compiler_words), arena);
  const char *real = compiler ? lc_path_real(arena, compiler) : NULL;
  const char *beside = real && lc_text_starts_with(lc_path_name(real), "clang")
                           ? lc_program_find(lc_path_resolve(arena, real, "../llvm-reduce"), arena)
                           : NULL;
  return beside ? beside : lc_program_find(lc_arena_printf(arena, "llvm-reduce-%u", major), arena);
}

static struct lc_error *write_script(const struct lc_draft *draft, struct lc_arena *arena) {
  const char *path = lc_path_resolve(arena, draft->folder, "interesting");
  const char *script = lc_arena_printf(
      arena,
      "#!/bin/sh\n"
      "undefined() { grep -owE 'undef|poison|null|unreachable' \"$1\" | wc -l; }\n"
      "[ $(undefined \"$1\") -le $(undefined whole.ll) ] && cp \"$1\" smaller.ll || exit 1\n"
      "%s -w -c smaller.ll -o base.o &\n"
      "%s -w -c smaller.ll -o new.o\n"
      "status=$?\n"
      "wait $! && [ $status = 0 ] || exit 1\n"
      "echo >questions && read answer <answers && [ $answer = y ]\n",
      lc_shell_join(&draft->sides[LC_SIDE_BASE].command, arena),
      lc_shell_join(&draft->sides[LC_SIDE_NEW].command, arena));
  LC_TRY(lc_file_write(path, script));
  chmod(path, S_IRWXU);
  return lc_file_write(lc_path_resolve(arena, draft->folder, "whole.ll"),
                       draft->sides[LC_SIDE_NEW].text);
}

// Open at both ends, so that neither process waits for the other to open it.
static int open_pipe(const char *folder, const char *name, struct lc_arena *arena) {
  const char *path = lc_path_resolve(arena, folder, name);
  return mkfifo(path, S_IRUSR | S_IWUSR) == 0 ? open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK) : -1;
}

static bool is_same_regression(const struct lc_draft_verdict *first,
                               const struct lc_draft_verdict *verdict) {
  double share = log(verdict->ratio) / log(first->ratio);
  LC_EACH_SIDE (side)
    if (verdict->factors[side] != first->factors[side])
      return false;
  return share >= least_share && share <= most_share && lc_text_equal(verdict->cause, first->cause);
}

static bool test(struct reducer *reducer) {
  struct lc_draft *draft = reducer->draft;
  struct lc_arena *arena = draft->triage->workspace.arena;
  struct lc_draft_verdict verdict;
  struct lc_text text = {0};
  struct lc_error *error = lc_draft_model(draft, &verdict);
  if (!error && is_same_regression(&reducer->first, &verdict))
    error = lc_file_read(lc_path_resolve(arena, draft->folder, "smaller.ll"), arena, &text);
  lc_error_destroy(error);
  if (!text.bytes)
    return false;
  if (reducer->tests) { // the first is of the whole module
    reducer->smallest = text.bytes;
    draft->verdict = verdict;
  }
  return true;
}

static struct lc_error *serve(struct reducer *reducer, struct lc_job *job, unsigned max_tests,
                              int *interrupted_by) {
  LC_CLEANUP(lc_child_deinit) struct lc_child child;
  LC_TRY(lc_child_init(&child, job));
  LC_TRY(lc_child_start(&child));
  double reported = lc_seconds_now();
  while (child.pid) {
    struct pollfd events[] = {{child.signals, POLLIN, 0}, {reducer->questions, POLLIN, 0}};
    poll(events, LC_COUNT_OF(events), SLEEP_MILLISECONDS);
    if (read(reducer->questions, &(char){0}, 1) == 1) {
      const char *answer = test(reducer) ? "y\n" : "n\n";
      if (reducer->tests++ == max_tests || write(reducer->answers, answer, 2) != 2)
        job->time_limit = child.exit_info.wall_seconds / 2; // ends it and its script
    }
    if (lc_seconds_now() - reported > progress_seconds) {
      lc_workspace_progress(&reducer->draft->triage->workspace, "  test %u of at most %u",
                            reducer->tests, max_tests);
      reported = lc_seconds_now();
    }
    lc_child_update(&child);
  }
  *interrupted_by = child.interrupted_by;
  return NULL;
}

struct lc_error *lc_draft_reduce(struct lc_draft *draft, const struct lc_toolchain *toolchain,
                                 unsigned max_tests) {
  struct lc_workspace *workspace = &draft->triage->workspace;
  struct lc_arena *arena = workspace->arena;
  unsigned major = lc_producer_parse(toolchain->version, LC_LANGUAGE_C, arena).major;
  const char *program = find_program(toolchain, major, arena);
  if (!program || !max_tests)
    return NULL;
  LC_CLEANUP(reducer_deinit)
  struct reducer reducer = {draft, draft->verdict, open_pipe(draft->folder, "questions", arena),
                            .answers = open_pipe(draft->folder, "answers", arena)};
  if (reducer.questions < 0 || reducer.answers < 0)
    return lc_error_format("cannot make a named pipe in %s", draft->folder);
  LC_TRY(write_script(draft, arena));
  lc_workspace_progress(workspace, "shrinking it with %s", program);
  const char *conditionals =
      major < FIRST_WITH_CONDITIONALS
          ? ""
          : "simplify-conditionals-true,simplify-conditionals-false,simplify-cfg,";
  const char *words[] = {
      "env",
      "TMPDIR=.",
      program,
      "--test=./interesting",
      "whole.ll",
      lc_arena_printf(arena, "--delta-passes=function-bodies,%sinstructions,basic-blocks",
                      conditionals)};
  const char *log = lc_path_resolve(arena, draft->folder, "llvm-reduce.log");
  struct lc_job job = {{words, .count = LC_COUNT_OF(words)},
                       draft->folder,
                       log,
                       log,
                       .time_limit = fmax(least_seconds, seconds_per_test * max_tests)};
  int interrupted_by = 0;
  LC_TRY(serve(&reducer, &job, max_tests, &interrupted_by));
  const char *root = lc_text_equal(draft->symbol, "main") ? LC_RENAMED_MAIN : draft->symbol;
  if (reducer.smallest) // what the deleted code referred to goes too
    draft->sides[LC_SIDE_BASE].text = draft->sides[LC_SIDE_NEW].text =
        lc_ir_extract(reducer.smallest, root, arena);
  return lc_interruptions_check(interrupted_by);
}
