#include "source/dump.h"

#include "source/pragma.h"

#include <inttypes.h>

static void print_constant(FILE *file, const char *name, struct lc_constant constant) {
  if (constant.known)
    fprintf(file, " %s=%" PRId64, name, constant.value);
}

static void print_evolution(FILE *file, const struct lc_source_loop *loop) {
  static const char *const strides[] = {"unknown", "", "variable", "indirect"};
  print_constant(file, "step", loop->step);
  print_constant(file, "trips", loop->trip_count);
  LC_EACH (access, loop->accesses) {
    fprintf(file, " %s%s[%s", access->is_store ? "=" : "", access->array, strides[access->stride]);
    if (access->stride == LC_SOURCE_STRIDE_CONSTANT)
      fprintf(file, "%" PRId64, access->stride_bytes);
    fprintf(file, "]%s", access->is_conditional ? "?" : "");
  }
  fputc('\n', file);
}

static void print_loop(FILE *file, const struct lc_source_loop *loop) {
  static const char *const answers[] = {"unknown", "no", "yes"};
  fprintf(file, "loop %s:%u%s%s%s", lc_path_name(loop->at.file), loop->at.line,
          loop->parent ? " nested" : "", loop->has_early_exit ? " exits" : "",
          loop->is_shared_out ? " shared" : "");
  print_evolution(file, loop);
  LC_EACH (instantiation, loop->instantiations) {
    fprintf(file, "  instantiation");
    print_evolution(file, instantiation);
  }
  LC_EACH (pragma, loop->pragmas)
    fprintf(file, "  %s: %s\n", pragma->text,
            answers[lc_pragma_honored(pragma, &loop->decisions, (struct lc_outcome){0})]);
  LC_EACH (decision, loop->decisions)
    fprintf(file, "  %s %s in %s (%u %u %u): %s\n", decision->pass, decision->name,
            decision->function ? decision->function : "any", decision->width, decision->interleave,
            decision->count, decision->message);
}

void lc_source_unit_dump(FILE *file, const struct lc_source_unit *unit) {
  if (!unit) {
    fputs("unit from nothing\n", file);
    return;
  }
  fprintf(file, "unit from %s\n", unit->origin == LC_SOURCE_FROM_SCAN ? "scan" : "record");
  LC_EACH (loop, unit->loops)
    print_loop(file, loop);
}
