// Another module's function is judged by its name, or by how this module calls it. The module's own
// are all presumed never to return until a way from the entry to a return is found. A way that
// comes to a call waits there until the callee is shown to return, so each instruction is passed
// once, and recursion needs no care.
#include "flow/noreturn.h"

#include "base/text.h"

#include <fnmatch.h>

static const char *const fatal_names[] = {
    // C and POSIX
    "abort", "exit", "_exit", "_Exit", "quick_exit", "thrd_exit", "pthread_exit", "err", "errx",
    "verr", "verrx", "longjmp", "_longjmp", "siglongjmp", "__longjmp", "__longjmp_chk", "__assert",
    "__assert_fail", "__assert_perror_fail", "__chk_fail", "__fortify_fail", "__stack_chk_fail",
    "__stack_chk_fail_local", "__libc_fatal", "__libc_start_main", "__pthread_unwind_next",
    // C++
    "_Unwind_Resume", "__cxa_throw", "__cxa_rethrow", "__cxa_bad_cast", "__cxa_bad_typeid",
    "__cxa_call_terminate", "__cxa_call_unexpected", "__cxa_pure_virtual", "__cxa_deleted_virtual",
    "__cxa_throw_bad_array_new_length", "_ZSt9terminatev", "_ZSt10unexpectedv",
    "_ZSt17rethrow_exception*", "_ZSt[0-9][0-9]__throw_*", "_ZNSt3__1[0-9][0-9]__throw_*",
    "_ZSt21__glibcxx_assert_fail*", "_ZNSt3__122__libcpp_verbose_abort*",
    // Fortran
    "_gfortran_stop_*", "_gfortran_error_stop_*", "_gfortran_runtime_error",
    "_gfortran_runtime_error_at", "_gfortran_os_error", "_gfortran_os_error_at", "_gfortran_abort",
    "_gfortran_exit_i[48]", "_FortranAStopStatement*", "_FortranAReportFatalUserError",
    // Sanitizers
    "__asan_report_*[0-9]", "__asan_report_*_n", "__ubsan_handle_*_abort",
    "__ubsan_handle_builtin_unreachable", "__ubsan_handle_missing_return"};

static bool is_fatal_name(const char *name) {
  for (size_t i = 0; name && i < LC_COUNT_OF(fatal_names); i++) {
    // Comparing the start first spares nearly all calls of fnmatch.
    const char *pattern = fatal_names[i];
    if (name[0] == pattern[0] && name[1] == pattern[1] && name[2] == pattern[2] &&
        !fnmatch(pattern, name, 0))
      return true;
  }
  return false;
}

static int compare_addresses(const void *a, const void *b) {
  return LC_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static bool is_fatal_import(const struct lc_loop_index *loop_index, uint64_t target) {
  return loop_index->fatal_imports.count &&
         bsearch(&target, loop_index->fatal_imports.items, loop_index->fatal_imports.count,
                 sizeof target, compare_addresses);
}

bool lc_transfer_never_returns(const struct lc_loop_index *loop_index,
                               const struct lc_transfer *transfer) {
  if (transfer->after_call == LC_AFTER_CALL_NONE)
    return true;
  return transfer->callee != LC_NO_INDEX ? loop_index->never_returns[transfer->callee]
                                         : is_fatal_import(loop_index, transfer->target);
}

struct import_use {
  uint64_t target; // first, for compare_addresses
  enum lc_after_call after_call;
};

struct import_uses {
  LC_ARRAY_FIELDS(struct import_use);
};

static void list_import_uses(const struct lc_sweep *sweep, struct import_uses *uses,
                             struct lc_arena *arena) {
  LC_EACH (transfer, sweep->transfers) {
    if (transfer->callee != LC_NO_INDEX || !transfer->target)
      continue;
    if (lc_control_is_call(transfer->control))
      LC_PUSH(arena, uses, (struct import_use){transfer->target, transfer->after_call});
    else if (!lc_sweep_span_at(sweep, transfer->target)) // a tail call proves nothing
      LC_PUSH(arena, uses, (struct import_use){transfer->target, LC_AFTER_CALL_LABEL});
  }
}

// The compiler knew that a function never returns if it left nothing after one call of it, and
// after no call left code that only the return could reach.
static bool looks_fatal(const char *name, const bool has_after_call[]) {
  // Whether these two return depends on an argument.
  if (!name || lc_text_equal(name, "error") || lc_text_equal(name, "error_at_line"))
    return false;
  return has_after_call[LC_AFTER_CALL_NONE] && !has_after_call[LC_AFTER_CALL_OWN];
}

static void find_fatal_imports(struct lc_loop_index *loop_index, const struct lc_sweep *sweeps) {
  LC_SCRATCH(scratch);
  struct import_uses uses = {0};
  for (size_t i = 0; i < lc_image_functions(loop_index->image)->count; i++)
    list_import_uses(&sweeps[i], &uses, &scratch);
  LC_SORT(uses, compare_addresses);
  for (size_t i = 0; i < uses.count;) {
    uint64_t target = uses.items[i].target;
    bool has_after_call[LC_AFTER_CALL_NONE + 1] = {0};
    for (; i < uses.count && uses.items[i].target == target; i++)
      has_after_call[uses.items[i].after_call] = true;
    const char *name = lc_image_callee(loop_index->image, target);
    if (is_fatal_name(name) || looks_fatal(name, has_after_call))
      LC_PUSH(&loop_index->arena, &loop_index->fatal_imports, target);
  }
}

// A way through a function, which has come as far as a transfer.
struct way {
  uint32_t function;
  const struct lc_code_span *span;
  const struct lc_transfer *transfer;
};

struct ways {
  LC_ARRAY_FIELDS(struct way);
};

struct progress {
  struct lc_bits passed; // by index of transfer
  struct ways waiting;   // for this function to return
};

struct search {
  struct lc_loop_index *loop_index;
  const struct lc_sweep *sweeps;
  struct progress *progress; // for each function
  struct ways ready;
  struct lc_arena *arena;
};

static void conclude_returns(struct search *search, uint32_t function) {
  if (!search->loop_index->never_returns[function])
    return;
  search->loop_index->never_returns[function] = false;
  LC_EACH (way, search->progress[function].waiting)
    LC_PUSH(search->arena, &search->ready, *way);
}

static void go_on(struct search *search, uint32_t function, const struct lc_code_span *span,
                  uint32_t offset) {
  const struct lc_sweep *sweep = &search->sweeps[function];
  uint32_t low = 0;
  for (uint32_t high = (uint32_t)sweep->transfers.count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (sweep->transfers.items[middle].offset < offset)
      low = middle + 1;
    else
      high = middle;
  }
  if (!span || low == sweep->transfers.count || sweep->transfers.items[low].offset >= span->end) {
    conclude_returns(search, function); // it runs on into other code, as assembly may
  } else if (!lc_bits_have(search->progress[function].passed, low)) {
    lc_bits_add(search->progress[function].passed, low);
    LC_PUSH(search->arena, &search->ready,
            (struct way){function, span, &sweep->transfers.items[low]});
  }
}

// If that may yet change, the way waits.
static bool callee_returns(struct search *search, struct way way) {
  if (!lc_transfer_never_returns(search->loop_index, way.transfer))
    return true;
  if (way.transfer->callee != LC_NO_INDEX && way.transfer->after_call != LC_AFTER_CALL_NONE)
    LC_PUSH(search->arena, &search->progress[way.transfer->callee].waiting, way);
  return false;
}

static const struct lc_code_span *span_holding(const struct lc_sweep *sweep, uint32_t offset) {
  const struct lc_code_span *span = sweep->spans.items;
  while (offset >= span->end)
    span++;
  return span;
}

static void advance(struct search *search, struct way way) {
  const struct lc_sweep *sweep = &search->sweeps[way.function];
  const struct lc_transfer *transfer = way.transfer;
  uint32_t next = transfer->offset + transfer->length;
  if (transfer->control == LC_CONTROL_TRAP)
    return;
  if (lc_control_is_call(transfer->control)) {
    if (transfer->pad != LC_NO_INDEX)
      go_on(search, way.function, span_holding(sweep, transfer->pad), transfer->pad);
    if (callee_returns(search, way))
      go_on(search, way.function, way.span, next);
    return;
  }
  struct lc_arrival arrival = {0};
  if (lc_control_is_direct_jump(transfer->control))
    arrival = lc_sweep_arrive(sweep, transfer->target);
  // A return has no callee, and an indirect jump may be a tail call of anything.
  if (arrival.span)
    go_on(search, way.function, arrival.span, arrival.offset);
  else if (callee_returns(search, way))
    conclude_returns(search, way.function);
  if (transfer->control == LC_CONTROL_BRANCH)
    go_on(search, way.function, way.span, next);
}

// A static link holds the library's own code, in which longjmp and throw end in what looks like a
// return. Names without an underscore are not reserved, and may be the user's.
static bool is_fatal_library_function(const struct lc_function *function) {
  return function->symbol && function->symbol[0] == '_' && is_fatal_name(function->symbol);
}

void lc_noreturn_find(struct lc_loop_index *loop_index, const struct lc_sweep *sweeps) {
  find_fatal_imports(loop_index, sweeps);
  LC_SCRATCH(scratch);
  size_t count = lc_image_functions(loop_index->image)->count;
  struct search search = {loop_index, sweeps, LC_NEW(&scratch, struct progress, count),
                          .arena = &scratch};
  loop_index->never_returns = LC_NEW(&loop_index->arena, bool, count);
  for (uint32_t i = 0; i < count; i++) {
    loop_index->never_returns[i] = true;
    search.progress[i].passed = lc_bits_create(&scratch, sweeps[i].transfers.count);
  }
  for (uint32_t i = 0; i < count; i++) {
    if (is_fatal_library_function(sweeps[i].function))
      continue;
    struct lc_arrival entry = lc_sweep_arrive(&sweeps[i], sweeps[i].function->parts.items[0].start);
    go_on(&search, i, entry.span, entry.offset);
    while (search.ready.count) {
      struct way way = search.ready.items[--search.ready.count];
      if (loop_index->never_returns[way.function])
        advance(&search, way);
    }
  }
}
