#include "sampler/replay/function.h"

#include "flow/loop_index.h"

enum { MAX_STUB_INSNS = 6, MAX_FUNCTION_BYTES = 256 << 10 };
// Opening a library takes as long as decoding this many functions, and most get just a few samples.
enum { FUNCTIONS_PER_LIBRARY = 12 };

struct known_function {
  unsigned samples;
  struct lc_replay_function *function;
};

struct lc_replay_module {
  unsigned samples;
  bool is_tried;
  struct lc_image *image;
  struct known_function *functions;
  struct lc_noreturn noreturn;
};

bool lc_replay_functions_init(struct lc_replay_functions *functions, enum lc_arch arch,
                              unsigned vector_bits, struct lc_arena *arena) {
  *functions = (struct lc_replay_functions){.arena = arena, .arch = arch};
  struct lc_error *error = lc_decoder_create(arch, vector_bits, &functions->decoder);
  lc_error_destroy(error);
  if (!error)
    lc_notes_init(&functions->notes);
  return !error;
}

void lc_replay_functions_deinit(struct lc_replay_functions *functions) {
  LC_EACH (module, functions->modules)
    lc_image_close((*module)->image);
  lc_decoder_destroy(functions->decoder);
  lc_notes_deinit(&functions->notes);
}

static struct lc_replay_module *module_of(struct lc_replay_functions *functions,
                                          const struct lc_mapped_file *file) {
  while (functions->modules.count <= file->index)
    LC_PUSH(functions->arena, &functions->modules,
            LC_NEW(functions->arena, struct lc_replay_module, 1));
  return functions->modules.items[file->index];
}

static struct lc_replay_module *open_module(struct lc_replay_functions *functions,
                                            const struct lc_mapped_file *file) {
  struct lc_replay_module *module = module_of(functions, file);
  if (module->is_tried)
    return module;
  module->is_tried = true;
  struct lc_error *error = lc_profile_check_module(&file->module);
  if (!error)
    error = lc_image_open(file->module.path, NULL, &functions->notes, &module->image);
  lc_error_destroy(error);
  if (!error) {
    size_t count = lc_image_functions(module->image)->count;
    module->functions = LC_NEW(functions->arena, struct known_function, count);
    module->noreturn = lc_noreturn_find_lazily(module->image, functions->decoder, functions->arena);
  }
  return module;
}

static struct lc_replay_function *decode_function(struct lc_replay_functions *functions,
                                                  struct lc_mapped_file *file,
                                                  const struct lc_replay_module *module,
                                                  uint32_t index) {
  struct lc_arena *arena = functions->arena;
  struct lc_replay_function *function = LC_NEW(arena, struct lc_replay_function, 1);
  function->owner = functions;
  function->file = file;
  LC_SCRATCH(scratch);
  struct lc_sweep sweep = lc_sweep_function(module->image, index, functions->decoder, &scratch);
  lc_noreturn_apply(&module->noreturn, &sweep);
  function->cfg = lc_cfg_from_sweep(&sweep, functions->decoder, arena);
  function->entry = function->cfg.function->parts.items[0].start;
  function->ops = LC_NEW(arena, struct lc_ops, function->cfg.blocks.count);
  function->trip_counts = LC_NEW(arena, struct lc_outcomes, function->cfg.loops.count);
  function->samples = LC_NEW(arena, uint64_t, function->cfg.blocks.count);
  LC_EACH (block, function->cfg.blocks)
    lc_address_map_add(&function->blocks, block->range, block, arena);
  function->blocks = lc_address_map_seal(&function->blocks, arena);
  LC_PUSH(arena, &functions->decoded, function);
  return function;
}

static struct known_function *known_function_at(const struct lc_replay_module *module,
                                                struct lc_code_place place) {
  const struct lc_function *symbol =
      module->image ? lc_image_function_at(module->image, place.address) : NULL;
  if (!symbol || symbol->parts.items[0].end - symbol->parts.items[0].start > MAX_FUNCTION_BYTES)
    return NULL;
  return &module->functions[symbol - lc_image_functions(module->image)->items];
}

static struct lc_replay_function *find_function(struct lc_replay_functions *functions,
                                                struct lc_code_place place, unsigned min_samples) {
  const struct lc_replay_module *module = open_module(functions, place.file);
  struct known_function *known = known_function_at(module, place);
  if (!known)
    return NULL;
  if (!known->function && known->samples++ >= min_samples)
    known->function =
        decode_function(functions, place.file, module, (uint32_t)(known - module->functions));
  return known->function;
}

struct lc_replay_function *lc_replay_function_at(struct lc_replay_functions *functions,
                                                 struct lc_code_place place) {
  return place.address ? find_function(functions, place, 0) : NULL;
}

struct lc_replay_function *lc_replay_function_sampled(struct lc_replay_functions *functions,
                                                      struct lc_code_place place, bool is_program,
                                                      unsigned min_samples) {
  struct lc_replay_module *module = module_of(functions, place.file);
  unsigned to_open = is_program ? 1 : FUNCTIONS_PER_LIBRARY * (min_samples + 1);
  if (!module->is_tried && module->samples++ < to_open)
    return NULL;
  struct lc_replay_function *function = find_function(functions, place, min_samples);
  if (function)
    function->is_in_program = is_program;
  return function;
}

struct lc_replay_function *lc_replay_function_decoded(struct lc_replay_functions *functions,
                                                      struct lc_code_place place) {
  const struct known_function *known = known_function_at(module_of(functions, place.file), place);
  return known ? known->function : NULL;
}

uint64_t lc_stub_slot(struct lc_replay_functions *functions, struct lc_code_place place) {
  const struct lc_image *image = open_module(functions, place.file)->image;
  struct lc_insn_brief brief = {0};
  uint64_t start = place.address;
  for (int count = 0; image && count < MAX_STUB_INSNS && !brief.control; count++) {
    struct lc_bytes bytes = lc_image_bytes(image, place.address += brief.length);
    if (!lc_decode_brief(functions->decoder, bytes.data, bytes.size, place.address, &brief))
      return 0;
  }
  if (brief.control != LC_CONTROL_INDIRECT_JUMP)
    return 0;
  return brief.target ? brief.target
                      : lc_image_slot_called(image, (struct lc_range){start, place.address});
}

uint32_t lc_replay_function_block_at(const struct lc_replay_function *function, uint64_t address) {
  const struct lc_block *block = function ? lc_address_map_find(&function->blocks, address) : NULL;
  return block ? (uint32_t)(block - function->cfg.blocks.items) : LC_NO_INDEX;
}

static bool is_inert(const struct lc_op *op) {
  const struct lc_insn *insn = &op->insn;
  if (insn->brief.control != LC_CONTROL_NEXT || insn->effect_count || insn->access.stores ||
      op->semantics.leaves_vectors)
    return false;
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->writes, reg));)
    if (reg < LC_REG_VECTOR || reg >= LC_REG_FLAGS)
      return false;
  return true;
}

const struct lc_ops *lc_replay_function_ops(struct lc_replay_function *function, uint32_t block) {
  struct lc_ops *ops = &function->ops[block];
  if (ops->count)
    return ops;
  struct lc_replay_functions *functions = function->owner;
  const struct lc_image *image = module_of(functions, function->file)->image;
  struct lc_range range = function->cfg.blocks.items[block].range;
  LC_SCRATCH(scratch);
  struct lc_insn insn;
  for (uint64_t at = range.start; at < range.end; at += insn.brief.length) {
    struct lc_bytes bytes = lc_image_bytes(image, at);
    if (!lc_decode(functions->decoder, bytes.data, bytes.size, at, &insn))
      break;
    struct lc_semantics semantics = lc_insn_semantics(functions->decoder, &insn);
    LC_PUSH(&scratch, ops, {.insn = insn, .semantics = semantics});
    if (insn.access.is_gather) // its addresses are asked for before it runs
      lc_op_vector_effect(functions, &LC_LAST(*ops));
  }
  // The last is always run, since it ends the block.
  for (size_t at = ops->count; at-- > 1;)
    if (is_inert(&ops->items[at - 1]))
      ops->items[at - 1].inert_count = ops->items[at].inert_count + 1;
  ops->items = lc_arena_copy(functions->arena, ops->items, ops->count, sizeof *ops->items);
  ops->capacity = ops->count;
  return ops;
}

uint64_t lc_replay_function_last_call(struct lc_replay_function *function, uint32_t block) {
  const struct lc_ops *ops = lc_replay_function_ops(function, block);
  uint64_t after = 0;
  LC_EACH (op, *ops)
    if (lc_insn_is_call(&op->insn))
      after = op->insn.address + op->insn.brief.length;
  return after;
}

const struct lc_vector_effect *lc_op_vector_effect(const struct lc_replay_functions *functions,
                                                   struct lc_op *op) {
  if (!op->is_described)
    op->vector = lc_insn_vector_effect(functions->decoder, &op->insn, functions->arena);
  op->is_described = true;
  return op->vector;
}

bool lc_loop_leaves_vectors(struct lc_replay_function *function, uint32_t loop) {
  LC_EACH (block, function->cfg.loops.items[loop].blocks)
    if (function->cfg.blocks.items[*block].loop == loop)
      LC_EACH (op, *lc_replay_function_ops(function, *block))
        if (op->semantics.leaves_vectors)
          return true;
  return false;
}
