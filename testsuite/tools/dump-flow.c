// dump-flow MODULE prints the control flow of each function, then the notes of the loop index.
#include "flow/dump.h"
#include "flow/loop_index.h"

#include <stdio.h>

// The ids must name the same loops as the control flow that is built again.
static bool ids_agree(const struct lc_loop_index *loop_index, uint32_t function,
                      const struct lc_cfg *cfg) {
  struct lc_indices ids = loop_index->loop_ids[function];
  bool agree = ids.count == cfg->loops.count;
  for (size_t i = 0; agree && i < ids.count; i++) {
    const struct lc_loop_entry *entry = &loop_index->loops.items[ids.items[i]];
    agree = entry->function == function && entry->loop == i &&
            entry->header == cfg->blocks.items[cfg->loops.items[i].header].range.start &&
            (entry == loop_index->loops.items || entry[-1].header < entry->header);
  }
  return agree;
}

static struct lc_error *print_function(const struct lc_loop_index *loop_index, uint32_t function,
                                       struct lc_decoder *decoder) {
  LC_SCRATCH(scratch);
  struct lc_cfg cfg = lc_loop_index_cfg(loop_index, function, decoder, &scratch);
  const char *name = cfg.function->symbol ? cfg.function->symbol : "?";
  if (!ids_agree(loop_index, function, &cfg))
    return lc_error_format("the loop index numbered other loops in %s", name);
  lc_cfg_dump(stdout, &cfg, loop_index->noreturn.functions[function]);
  return NULL;
}

static struct lc_error *print_image(const struct lc_image *image, struct lc_notes *notes) {
  LC_CLEANUP(lc_loop_index_deinit) struct lc_loop_index loop_index = {0};
  LC_TRY(lc_loop_index_init(&loop_index, image, notes));
  struct lc_decoder *decoder;
  LC_TRY(lc_decoder_create(lc_image_arch(image), 256, &decoder));
  struct lc_error *error = NULL;
  for (uint32_t function = 0; !error && function < lc_image_functions(image)->count; function++)
    error = print_function(&loop_index, function, decoder);
  lc_decoder_destroy(decoder);
  return error;
}

int main(int argc, char **argv) {
  LC_CLEANUP(lc_notes_deinit) struct lc_notes notes;
  lc_notes_init(&notes);
  struct lc_image *image = NULL;
  struct lc_error *error =
      argc == 2 ? lc_image_open(argv[1], &(struct lc_image_options){0}, &notes, &image)
                : lc_error_format("usage: dump-flow MODULE");
  if (!error) {
    error = print_image(image, &notes);
    lc_image_close(image);
  }
  int status = error ? 2 : 0;
  lc_notes_absorb(&notes, error);
  LC_EACH (message, notes.messages)
    printf("note: %s\n", *message);
  return status;
}
