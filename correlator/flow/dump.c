#include "flow/dump.h"

static void print_loop(FILE *file, const struct lc_cfg *cfg, const struct lc_loop *loop) {
  fputc(loop->is_irreducible ? '[' : '(', file);
  LC_EACH (child, loop->children)
    print_loop(file, cfg, &cfg->loops.items[*child]);
  fputc(loop->is_irreducible ? ']' : ')', file);
}

static void print_blocks(FILE *file, struct lc_cfg *cfg) {
  LC_SORT(cfg->blocks, lc_compare_uint64);
  size_t jumps = 0, pads = 0;
  LC_EACH (block, cfg->blocks) {
    pads += block->is_landing_pad;
    if (block->control == LC_CONTROL_INDIRECT_JUMP)
      fprintf(file, "%s %zu%s", jumps++ ? "" : " jumps", block->successors.count,
              block->guesses_targets ? "?" : "");
  }
  if (pads)
    fprintf(file, " pads %zu", pads);
}

void lc_cfg_dump(FILE *file, struct lc_cfg *cfg, bool never_returns) {
  fprintf(file, "%s:%s", cfg->function->symbol ? cfg->function->symbol : "?",
          cfg->loops.count ? " loops " : "");
  LC_EACH (loop, cfg->loops)
    if (loop->parent == LC_NO_INDEX)
      print_loop(file, cfg, loop);
  print_blocks(file, cfg);
  fprintf(file, "%s%s\n", never_returns ? " never-returns" : "",
          cfg->is_incomplete ? " incomplete" : "");
}
