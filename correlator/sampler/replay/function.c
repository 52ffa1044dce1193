#include "sampler/replay/function.h"

#include "flow/code.h"
#include "flow/loop_index.h"

enum { MAX_STUB_INSNS = 2, MAX_FUNCTION_BYTES = 256 << 10 };
// Opening a library takes as long as decoding this many functions, and most get just a few samples.
enum { FUNCTIONS_PER_LIBRARY = 12 };

struct known_function {
  unsigned samples;
  struct lc_replay_function *routine;
};

struct library {
  unsigned samples;
  bool is_tried;
  struct lc_image *image;
  struct lc_loop_index loop_index; // left blank, as if every function returned
  struct known_function *functions;
};

struct lc_replay_functions {
  struct lc_arena *arena;
  struct lc_decoder *decoder;
  LC_ARRAY(struct library *) libraries; // by the index of their file
  struct lc_notes notes;                // of no use to one who records
};

struct lc_replay_functions *lc_replay_functions_create(struct lc_arena *arena) {
  struct lc_replay_functions *routines = LC_NEW(arena, struct lc_replay_functions, 1);
  routines->arena = arena;
  struct lc_error *error = lc_decoder_create(LC_ARCH_X86_64, 0, &routines->decoder);
  lc_error_destroy(error);
  if (error)
    return NULL;
  lc_notes_init(&routines->notes);
  return routines;
}

void lc_replay_functions_destroy(struct lc_replay_functions *routines) {
  LC_EACH (library, routines->libraries)
    lc_image_close((*library)->image);
  lc_decoder_destroy(routines->decoder);
  lc_notes_deinit(&routines->notes);
}

static struct library *library_of(struct lc_replay_functions *routines,
                                  const struct lc_mapped_file *file) {
  while (routines->libraries.count <= file->index)
    LC_PUSH(routines->arena, &routines->libraries, LC_NEW(routines->arena, struct library, 1));
  return routines->libraries.items[file->index];
}

static struct library *open_library(struct lc_replay_functions *routines,
                                    const struct lc_mapped_file *file) {
  struct library *library = library_of(routines, file);
  if (library->is_tried)
    return library;
  library->is_tried = true;
  struct lc_error *error = lc_profile_check_module(&file->module);
  if (!error)
    error = lc_image_open(file->module.path, NULL, &routines->notes, &library->image);
  lc_error_destroy(error);
  if (!error) {
    size_t count = lc_image_functions(library->image)->count;
    library->loop_index.image = library->image;
    library->loop_index.never_returns = LC_NEW(routines->arena, bool, count);
    library->functions = LC_NEW(routines->arena, struct known_function, count);
  }
  return library;
}

static struct lc_replay_function *decode_routine(struct lc_replay_functions *routines,
                                                 struct lc_mapped_file *file,
                                                 const struct library *library, uint32_t function) {
  struct lc_arena *arena = routines->arena;
  struct lc_replay_function *routine = LC_NEW(arena, struct lc_replay_function, 1);
  routine->file = file;
  routine->cfg = lc_loop_index_cfg(&library->loop_index, function, routines->decoder, arena);
  routine->entry = routine->cfg.function->parts.items[0].start;
  routine->ops = LC_NEW(arena, struct lc_ops, routine->cfg.blocks.count);
  routine->samples = LC_NEW(arena, uint64_t, routine->cfg.blocks.count);
  LC_EACH (block, routine->cfg.blocks)
    lc_address_map_add(&routine->blocks, block->range, block, arena);
  routine->blocks = lc_address_map_seal(&routine->blocks, arena);
  return routine;
}

static struct lc_replay_function *find_routine(struct lc_replay_functions *routines,
                                               struct lc_code_place place, unsigned patience) {
  const struct library *library = open_library(routines, place.file);
  const struct lc_function *function =
      library->image ? lc_image_function_at(library->image, place.address) : NULL;
  if (!function ||
      function->parts.items[0].end - function->parts.items[0].start > MAX_FUNCTION_BYTES)
    return NULL;
  uint32_t index = (uint32_t)(function - lc_image_functions(library->image)->items);
  struct known_function *known = &library->functions[index];
  if (!known->routine && known->samples++ >= patience)
    known->routine = decode_routine(routines, place.file, library, index);
  return known->routine;
}

struct lc_replay_function *lc_replay_function_at(struct lc_replay_functions *routines,
                                                 struct lc_code_place place) {
  return place.address ? find_routine(routines, place, 0) : NULL;
}

struct lc_replay_function *lc_replay_function_sampled(struct lc_replay_functions *routines,
                                                      struct lc_code_place place, bool is_program,
                                                      unsigned patience) {
  struct library *library = place.address ? library_of(routines, place.file) : NULL;
  if (!library || (!library->is_tried &&
                   library->samples++ < (is_program ? 1 : FUNCTIONS_PER_LIBRARY * (patience + 1))))
    return NULL;
  return find_routine(routines, place, patience);
}

uint64_t lc_stub_slot(struct lc_replay_functions *routines, struct lc_code_place place) {
  const struct lc_image *image = open_library(routines, place.file)->image;
  struct lc_insn_brief brief = {0};
  for (int count = 0; image && count < MAX_STUB_INSNS && !brief.control; count++) {
    struct lc_bytes bytes = lc_image_bytes(image, place.address += brief.length);
    if (!lc_decode_brief(routines->decoder, bytes.data, bytes.size, place.address, &brief))
      return 0;
  }
  return brief.control == LC_CONTROL_INDIRECT_JUMP ? brief.target : 0;
}

uint32_t lc_replay_function_block_at(const struct lc_replay_function *routine, uint64_t address) {
  const struct lc_block *block = lc_address_map_find(&routine->blocks, address);
  return block ? (uint32_t)(block - routine->cfg.blocks.items) : LC_NO_INDEX;
}

const struct lc_ops *lc_replay_function_ops(struct lc_replay_functions *routines,
                                            struct lc_replay_function *routine, uint32_t block) {
  struct lc_ops *ops = &routine->ops[block];
  if (ops->count)
    return ops;
  const struct lc_image *image = library_of(routines, routine->file)->image;
  struct lc_range range = routine->cfg.blocks.items[block].range;
  struct lc_insn insn;
  for (uint64_t at = range.start; at < range.end; at += insn.brief.length) {
    struct lc_bytes bytes = lc_image_bytes(image, at);
    if (!lc_decode(routines->decoder, bytes.data, bytes.size, at, &insn))
      break;
    LC_PUSH(routines->arena, ops, {.insn = insn});
  }
  return ops;
}

uint64_t lc_replay_function_last_call(struct lc_replay_functions *routines,
                                      struct lc_replay_function *routine, uint32_t block) {
  const struct lc_ops *ops = lc_replay_function_ops(routines, routine, block);
  uint64_t after = 0;
  LC_EACH (op, *ops)
    if (lc_insn_is_call(&op->insn))
      after = op->insn.address + op->insn.brief.length;
  return after;
}
