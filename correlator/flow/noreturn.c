// Another module's function is known by its name, or by how this module calls it. The module's own
// functions get an optimistic fixed point, by a worklist: each is presumed never to return until a
// path from its entry to a return is found. A path that comes to a call waits there until the
// callee is shown to return. So each transfer is visited once, and recursion needs no special case.
//
//   die:  call abort; ret     the path ends at abort, so die never returns
//   f:    call die; ret       the path waits for die for ever, so f never returns
//   g:    je 1f; call f       the branch reaches the return, so g returns
//      1: ret
//
// A lazy search starts on a function only when a path comes to a call of it. To stay cheap, it
// takes a callee to return if that is large, or if only its return could reach the code after the
// call.
#include "flow/noreturn.h"

#include "base/text.h"

#include <fnmatch.h>

static const char *const noreturn_names[] = {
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
    // The same in a listing, which may have them demangled
    "std::terminate()", "std::rethrow_exception(*", "std::__throw_*", "std::__1::__throw_*",
    "std::__glibcxx_assert_fail(*", "std::__1::__libcpp_verbose_abort(*",
    // Fortran
    "_gfortran_stop_*", "_gfortran_error_stop_*", "_gfortran_runtime_error",
    "_gfortran_runtime_error_at", "_gfortran_os_error", "_gfortran_os_error_at", "_gfortran_abort",
    "_gfortran_exit_i[48]", "_FortranAStopStatement*", "_FortranAReportFatalUserError",
    // Sanitizers
    "__asan_report_*[0-9]", "__asan_report_*_n", "__ubsan_handle_*_abort",
    "__ubsan_handle_builtin_unreachable", "__ubsan_handle_missing_return"};

static bool is_noreturn_name(const char *name) {
  for (size_t i = 0; name && i < LC_COUNT_OF(noreturn_names); i++) {
    // Comparing the start first spares nearly all calls of fnmatch.
    const char *pattern = noreturn_names[i];
    if (name[0] == pattern[0] && name[1] == pattern[1] && name[2] == pattern[2] &&
        !fnmatch(pattern, name, 0))
      return true;
  }
  return false;
}

// Imports

// The compiler knew that a function never returns if one call of it has nothing after it, and no
// call is followed by code that only the return could reach.
static bool looks_noreturn(const char *name, const bool has_after_call[]) {
  // Whether these two return depends on an argument.
  if (!name || lc_text_equal(name, "error") || lc_text_equal(name, "error_at_line"))
    return false;
  return has_after_call[LC_AFTER_CALL_NONE] && !has_after_call[LC_AFTER_CALL_OWN];
}

static void find_imports(struct lc_noreturn *noreturn, const struct lc_image *image,
                         const struct lc_sweep *sweeps, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct lc_transfer) uses = {0};
  for (size_t i = 0; i < lc_image_functions(image)->count; i++)
    LC_EACH (transfer, sweeps[i].transfers)
      if (transfer->callee == LC_NO_INDEX && transfer->target &&
          (lc_control_is_call(transfer->control) ||
           !lc_sweep_span_at(&sweeps[i], transfer->target)))
        LC_PUSH(&scratch, &uses, *transfer);
  LC_SORT(uses, lc_compare_uint64);
  for (size_t i = 0; i < uses.count;) {
    uint64_t target = uses.items[i].target;
    bool has_after_call[LC_AFTER_CALL_NONE + 1] = {0};
    for (; i < uses.count && uses.items[i].target == target; i++)
      if (lc_control_is_call(uses.items[i].control)) // a tail call proves nothing
        has_after_call[uses.items[i].after_call] = true;
    const char *name = lc_image_callee(image, target);
    if (is_noreturn_name(name) || looks_noreturn(name, has_after_call))
      LC_PUSH(arena, &noreturn->imports, target);
  }
}

// The module's own functions

// A path through a function, which has come as far as a transfer.
struct path {
  uint32_t function;
  const struct lc_code_span *span;
  const struct lc_transfer *transfer;
};

struct progress {
  const struct lc_sweep *sweep;  // NULL until the search starts on the function
  struct lc_bits visited;        // by index of transfer
  LC_ARRAY(struct path) waiting; // for this function to return
};

struct lc_noreturn_search {
  struct lc_noreturn noreturn;
  const struct lc_image *image;
  struct lc_decoder *decoder; // of a lazy search
  struct progress *progress;  // for each function
  LC_ARRAY(struct path) ready;
  struct lc_arena *arena;
};

static void mark_returning(struct lc_noreturn_search *search, uint32_t function) {
  if (!search->noreturn.functions[function])
    return;
  search->noreturn.functions[function] = false;
  LC_EACH (path, search->progress[function].waiting)
    LC_PUSH(search->arena, &search->ready, *path);
}

// Queues the first transfer at or after `offset`.
static void reach(struct lc_noreturn_search *search, uint32_t function,
                  const struct lc_code_span *span, uint32_t offset) {
  const struct lc_sweep *sweep = search->progress[function].sweep;
  uint32_t next = 0; // searched for in line, since this runs for every edge of the module
  for (uint32_t high = (uint32_t)sweep->transfers.count; next < high;) {
    uint32_t middle = (next + high) / 2;
    if (sweep->transfers.items[middle].offset < offset)
      next = middle + 1;
    else
      high = middle;
  }
  if (!span || next == sweep->transfers.count || sweep->transfers.items[next].offset >= span->end) {
    mark_returning(search, function); // it runs on into other code, as assembly may
  } else if (!lc_bits_have(search->progress[function].visited, next)) {
    lc_bits_add(search->progress[function].visited, next);
    LC_PUSH(search->arena, &search->ready, {function, span, &sweep->transfers.items[next]});
  }
}

// A static link holds the library's own code, in which longjmp and throw end in what looks like a
// return. Names without an underscore are not reserved, and may be the user's.
static bool is_noreturn_library_function(const struct lc_function *function) {
  return function->symbol && function->symbol[0] == '_' && is_noreturn_name(function->symbol);
}

static void start(struct lc_noreturn_search *search, uint32_t function,
                  const struct lc_sweep *sweep) {
  search->noreturn.functions[function] = true;
  search->progress[function] =
      (struct progress){sweep, .visited = lc_bits_create(search->arena, sweep->transfers.count)};
  if (is_noreturn_library_function(sweep->function))
    return;
  struct lc_arrival entry = lc_sweep_arrive(sweep, sweep->function->parts.items[0].start);
  reach(search, function, entry.span, entry.offset);
}

// A function that reports an error and ends the program is small.
static void start_lazily(struct lc_noreturn_search *search, const struct lc_transfer *transfer) {
  enum { MAX_BYTES = 2048 };
  uint32_t callee = transfer->callee;
  if (callee == LC_NO_INDEX || transfer->after_call != LC_AFTER_CALL_LABEL ||
      search->progress[callee].sweep)
    return;
  const struct lc_function *function = &lc_image_functions(search->image)->items[callee];
  if (function->parts.items[0].end - function->parts.items[0].start > MAX_BYTES &&
      !is_noreturn_library_function(function))
    return;
  struct lc_sweep *sweep = LC_NEW(search->arena, struct lc_sweep, 1);
  *sweep = lc_sweep_function(search->image, callee, search->decoder, search->arena);
  start(search, callee, sweep);
}

// For a call, or a jump out of its function.
static bool never_returns(const struct lc_noreturn *noreturn, const struct lc_transfer *transfer) {
  const struct lc_noreturn_search *lazy = noreturn->search;
  if (transfer->after_call == LC_AFTER_CALL_NONE)
    return true;
  if (transfer->callee != LC_NO_INDEX)
    return noreturn->functions[transfer->callee] &&
           (!lazy || transfer->after_call == LC_AFTER_CALL_LABEL);
  if (lazy)
    return is_noreturn_name(lc_image_callee(lazy->image, transfer->target));
  return LC_SEARCH(noreturn->imports, &transfer->target, lc_compare_uint64) != NULL;
}

// If the callee may yet be shown to return, the path waits for that.
static bool callee_returns(struct lc_noreturn_search *search, struct path path) {
  if (search->decoder)
    start_lazily(search, path.transfer);
  if (!never_returns(&search->noreturn, path.transfer))
    return true;
  if (path.transfer->callee != LC_NO_INDEX && path.transfer->after_call != LC_AFTER_CALL_NONE)
    LC_PUSH(search->arena, &search->progress[path.transfer->callee].waiting, path);
  return false;
}

static void advance(struct lc_noreturn_search *search, struct path path) {
  const struct lc_sweep *sweep = search->progress[path.function].sweep;
  const struct lc_transfer *transfer = path.transfer;
  uint32_t next = transfer->offset + transfer->length;
  if (transfer->control == LC_CONTROL_TRAP || !search->noreturn.functions[path.function])
    return;
  if (lc_control_is_call(transfer->control)) {
    if (transfer->pad != LC_NO_INDEX)
      reach(search, path.function, lc_sweep_span_of(sweep, transfer->pad), transfer->pad);
    if (callee_returns(search, path))
      reach(search, path.function, path.span, next);
    return;
  }
  struct lc_arrival arrival = {0};
  if (lc_control_is_direct_jump(transfer->control))
    arrival = lc_sweep_arrive(sweep, transfer->target);
  // A return has no callee, and an indirect jump may be a tail call of anything.
  if (arrival.span)
    reach(search, path.function, arrival.span, arrival.offset);
  else if (callee_returns(search, path))
    mark_returning(search, path.function);
  if (transfer->control == LC_CONTROL_BRANCH)
    reach(search, path.function, path.span, next);
}

static void finish(struct lc_noreturn_search *search) {
  while (search->ready.count)
    advance(search, search->ready.items[--search->ready.count]);
}

// The answers go in `arena`.
static struct lc_noreturn_search *
create_search(const struct lc_image *image, struct lc_arena *arena, struct lc_arena *search_arena) {
  size_t count = lc_image_functions(image)->count;
  struct lc_noreturn_search *search = LC_NEW(search_arena, struct lc_noreturn_search, 1);
  *search = (struct lc_noreturn_search){.noreturn.functions = LC_NEW(arena, bool, count),
                                        .image = image,
                                        .progress = LC_NEW(search_arena, struct progress, count),
                                        .arena = search_arena};
  return search;
}

struct lc_noreturn lc_noreturn_find(const struct lc_image *image, const struct lc_sweep *sweeps,
                                    struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_noreturn_search *search = create_search(image, arena, &scratch);
  find_imports(&search->noreturn, image, sweeps, arena);
  for (uint32_t i = 0; i < lc_image_functions(image)->count; i++)
    start(search, i, &sweeps[i]);
  finish(search);
  return search->noreturn;
}

struct lc_noreturn lc_noreturn_find_lazily(const struct lc_image *image, struct lc_decoder *decoder,
                                           struct lc_arena *arena) {
  struct lc_noreturn_search *search = create_search(image, arena, arena);
  search->decoder = decoder;
  search->noreturn.search = search;
  return search->noreturn;
}

void lc_noreturn_apply(const struct lc_noreturn *noreturn, struct lc_sweep *sweep) {
  LC_EACH (transfer, sweep->transfers) {
    if (!lc_control_is_call(transfer->control))
      continue;
    if (noreturn->search) {
      start_lazily(noreturn->search, transfer);
      finish(noreturn->search);
    }
    if (never_returns(noreturn, transfer))
      transfer->control = LC_CONTROL_TRAP;
  }
}
