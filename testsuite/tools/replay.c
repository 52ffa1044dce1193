// Runs replays from samples that are made by hand, on a module that is mapped into this process. It
// therefore needs neither perf events nor a CPU that could run the module.
//
//   replay trips MODULE SVE_BITS FUNCTION...   the trip counts, from each function's entry
//   replay indices MODULE 0 FUNCTION...        the elements of `table` that each accesses
//   replay resumed MODULE 0 FUNCTION...        the same, if the vectors are lost at each back edge
//   replay nest MODULE 0 FUNCTION...           for x86-64: the nest that a sample in its 100th
//                                              iteration shows, with the accesses to `table`
//   replay between MODULE 0 FUNCTION...        how often the positions at two samples give the
//                                              iterations of its outermost loop between them
//   replay qemu MODULE SVE_BITS < LOG          checks the emulator against `qemu-aarch64 -d cpu`,
//                                              and gives the trip counts from each state logged
//
// The functions are called as f(table, index, 64, 37), with index[i] = (7 * i * i + 3) % 1000.
#include "sampler/replay/replay.h"

#include "base/assert.h"
#include "base/text.h"
#include "profile/observed_path.h"
#include "sampler/nests/strides.h"
#include "sampler/replay/loop_chain.h"
#include "sampler/replay/recovery.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MODULE_BYTES = 1 << 22, TABLE_BYTES = 1 << 23, INDICES = 1000 };
enum { A64_STACK_POINTER = 31, X86_FLAGS = 8, X86_STACK_POINTER = 7 }; // by perf's numbers

static struct lc_arena arena;
static struct lc_collector collector = {.arena = &arena, .now = 1e12};
static struct lc_replayer replayer = {.collector = &collector, .memory.arena = &arena};
static struct lc_memory stepped_memory = {.arena = &arena};
static struct lc_image *image;
static uint64_t bias;
static char table[TABLE_BYTES];
static int32_t indices[INDICES];
static uint8_t stack[2 * LC_SAMPLED_STACK_BYTES];

static uint64_t entry_of(const char *name) {
  LC_EACH (function, *lc_image_functions(image))
    if (lc_text_equal(function->symbol, name))
      return function->parts.items[0].start + bias;
  return 0;
}

// As the dynamic linker would, for the module's own functions.
static void bind_slots(uint8_t *base, const Elf64_Phdr *segment) {
  for (uint64_t at = segment->p_vaddr; at < segment->p_vaddr + segment->p_filesz; at += 8) {
    const char *name = lc_image_is_got(image, at) ? lc_image_callee(image, at) : NULL;
    if (name)
      memcpy(base + at, &(uint64_t){entry_of(name)}, 8);
  }
}

// An executable must be linked at an address of at least 1 MiB, and below 4.
static void map_module(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  Elf64_Ehdr header;
  LC_ASSERT(read(file, &header, sizeof header) == sizeof header);
  size_t start = header.e_type == ET_EXEC ? 1 << 20 : 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): an executable has fixed addresses
  void *wanted = (void *)start;
  uint8_t *mapped =
      mmap(wanted, MODULE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  bias = (uintptr_t)mapped - start;
  LC_ASSERT(mapped != MAP_FAILED && (!start || !bias));
  for (unsigned at = 0; at < header.e_phnum; at++) {
    Elf64_Phdr segment;
    LC_ASSERT(pread(file, &segment, sizeof segment, (off_t)(header.e_phoff + at * sizeof segment)) >
              0);
    if (segment.p_type != PT_LOAD)
      continue;
    LC_ASSERT(pread(file, mapped + (segment.p_vaddr - start), segment.p_filesz,
                    (off_t)segment.p_offset) >= 0);
    if (!start && segment.p_flags & PF_W)
      bind_slots(mapped, &segment);
    struct lc_perf_event mapping = {PERF_RECORD_MMAP, .offset = segment.p_offset, .name = path};
    mapping.range.start = segment.p_vaddr + bias;
    mapping.range.end = mapping.range.start + segment.p_memsz;
    if (segment.p_flags & PF_X)
      lc_collector_take(&collector, &mapping);
  }
  close(file);
}

// `registers` are in perf's order.
static struct lc_perf_event sample_of(uint64_t address, const uint64_t *registers) {
  struct lc_bytes words = {(const uint8_t *)registers, LC_GENERAL_REGISTERS * sizeof *registers};
  struct lc_bytes top = {stack + LC_SAMPLED_STACK_BYTES, LC_SAMPLED_STACK_BYTES};
  return (struct lc_perf_event){PERF_RECORD_SAMPLE, .tid = (uint32_t)getpid(), .ip = address,
                                .registers = lc_cursor_at(words, 0), .stack = lc_cursor_at(top, 0)};
}

static struct lc_perf_event call_of(const char *name) {
  uint64_t top = (uintptr_t)stack + LC_SAMPLED_STACK_BYTES;
  const uint64_t x86[LC_GENERAL_REGISTERS] = {
      [2] = 37, 64, (uintptr_t)indices, (uintptr_t)table, [X86_STACK_POINTER] = top};
  const uint64_t a64[LC_GENERAL_REGISTERS] = {(uintptr_t)table, (uintptr_t)indices, 64, 37,
                                              [A64_STACK_POINTER] = top};
  const uint64_t *registers = lc_image_arch(image) == LC_ARCH_X86_64 ? x86 : a64;
  return sample_of(entry_of(name), lc_arena_copy(&arena, registers, 1, sizeof x86));
}

// An instruction, and where it is.
struct place {
  struct lc_replay_function *function;
  uint32_t block, index;
  struct lc_op *op;
};

static struct place place_of(uint64_t address) {
  struct lc_code_place code =
      lc_collector_place(&collector, lc_collector_process(&collector, 0), address);
  struct place place = {.function = lc_replay_function_at(&replayer.functions, code)};
  place.block = lc_replay_function_block_at(place.function, code.address);
  LC_ASSERT(place.block != LC_NO_INDEX);
  struct lc_op *ops = lc_replay_function_ops(place.function, place.block)->items;
  while (ops[place.index].insn.address != code.address)
    place.index++;
  place.op = &ops[place.index];
  return place;
}

static void start_stepping(struct lc_emulator *emulator, struct lc_perf_event sample) {
  static struct lc_slots slots;
  emulator->memory = &stepped_memory;
  LC_ASSERT(lc_emulator_start(emulator, &replayer.functions, &sample));
  emulator->bias = bias;
  emulator->slots = &slots;
}

// Returns the address of the next instruction, or 0 if that is not known.
static uint64_t step(struct lc_emulator *emulator, struct lc_op *op) {
  uint64_t next = op->insn.address + op->insn.brief.length + bias;
  enum lc_branch_direction outcome = LC_TAKEN;
  if (op->insn.brief.control == LC_CONTROL_NEXT) {
    lc_emulator_execute(emulator, op);
    return next;
  }
  if (op->insn.brief.control == LC_CONTROL_RETURN)
    return lc_emulator_return(emulator);
  if (op->insn.brief.control == LC_CONTROL_BRANCH)
    outcome = lc_flags_decide(lc_emulator_condition(emulator, op), op);
  uint64_t target = lc_emulator_target(emulator, op);
  if (lc_insn_is_call(&op->insn))
    lc_emulator_call(emulator, next);
  if (outcome == LC_UNDECIDED)
    return 0;
  return outcome == LC_TAKEN ? target : next;
}

static void print_indices(const char *name, bool resumes) {
  struct lc_perf_event sample = call_of(name);
  struct lc_emulator emulator = {0};
  start_stepping(&emulator, sample);
  emulator.vectors.are_followed = true;
  for (uint64_t address = sample.ip, before = 0; address;) {
    struct place place = place_of(address);
    if (resumes && address < before) {
      emulator.vectors = (struct lc_vectors){0};
      LC_ASSERT(lc_recover_registers(&emulator, place.function, place.block, place.index));
    }
    uint64_t addresses[LC_MAX_ADDRESSES];
    for (size_t at = lc_emulator_addresses(&emulator, place.op, addresses); at-- > 0;)
      if (addresses[at] - (uintptr_t)table < sizeof table)
        printf("%s %" PRIu64 "\n", name, addresses[at] - (uintptr_t)table);
    before = address;
    address = step(&emulator, place.op);
  }
}

static void print_trips(const char *name) {
  struct lc_perf_event sample = call_of(name);
  struct lc_watched_entry entry = lc_replay_entry(&replayer, &sample, &arena);
  printf("%s:%s", name, entry.path.kind == LC_OBSERVED_PATH_BOUND ? " at most" : "");
  LC_EACH (node, entry.path.nodes)
    if (node->iterations)
      printf(" %" PRIu64, node->iterations);
  putchar('\n');
}

// The stack is the stepping emulator's.
static struct lc_perf_event stepped_sample(uint64_t address, const uint64_t *registers,
                                           struct lc_arena *scratch) {
  bool is_x86 = lc_image_arch(image) == LC_ARCH_X86_64;
  uint64_t start = registers[is_x86 ? X86_STACK_POINTER : A64_STACK_POINTER];
  uint8_t *top = LC_NEW(scratch, uint8_t, LC_SAMPLED_STACK_BYTES);
  for (unsigned at = 0; at < LC_SAMPLED_STACK_BYTES / 2; at++)
    top[at] = (uint8_t)lc_memory_load(&stepped_memory, start + at, 1).bits;
  struct lc_perf_event sample = sample_of(address, registers);
  sample.stack = lc_cursor_at((struct lc_bytes){top, LC_SAMPLED_STACK_BYTES}, 0);
  return sample;
}

static struct lc_perf_event sample_from(const struct lc_emulator *emulator, uint64_t address) {
  static const unsigned x86_places[] = {0, 2, 3, 1, 7, 6, 4, 5, 9, 10, 11, 12, 13, 14, 15, 16};
  uint64_t *registers = LC_NEW(&arena, uint64_t, LC_GENERAL_REGISTERS);
  for (unsigned at = 0; at < emulator->register_count; at++)
    registers[emulator->arch == LC_ARCH_X86_64 ? x86_places[at] : at] =
        emulator->registers[at].bits;
  if (emulator->arch == LC_ARCH_X86_64)
    registers[X86_FLAGS] = emulator->flags.bits;
  struct lc_perf_event sample = stepped_sample(address, registers, &arena);
  sample.register_mask = lc_sampled_registers(emulator->arch);
  return sample;
}

static bool begins_innermost_iteration(struct place place) {
  const struct lc_cfg *cfg = &place.function->cfg;
  return !place.index && lc_cfg_is_header(cfg, place.block) &&
         !cfg->loops.items[cfg->blocks.items[place.block].loop].children.count;
}

static void print_nest(const char *name) {
  enum { SAMPLED_ITERATION = 100 };
  struct lc_perf_event call = call_of(name);
  struct lc_emulator emulator = {0};
  start_stepping(&emulator, call);
  emulator.vectors.are_followed = true;
  uint64_t address = call.ip;
  for (unsigned iterations = 0;
       !begins_innermost_iteration(place_of(address)) || ++iterations < SAMPLED_ITERATION;)
    address = step(&emulator, place_of(address).op);
  struct place place = place_of(address);
  const struct lc_cfg *cfg = &place.function->cfg;
  struct lc_perf_event sample = sample_from(&emulator, address);
  struct lc_address_trace trace;
  LC_ASSERT(lc_trace_nest(&replayer, &sample, place.function,
                          lc_outermost_loop(cfg, cfg->blocks.items[place.block].loop), &arena,
                          &trace));
  struct lc_nest nest = lc_nest_of_trace(&trace, &arena);
  printf("%s: %.0f iterations\n", name, nest.loops.items->iterations);
  LC_EACH (access, nest.accesses)
    if (access->first - (uintptr_t)table < sizeof table)
      printf("%.0f at %" PRIu64 " by %" PRId64 " %" PRId64 "\n", access->runs,
             access->first - (uintptr_t)table, access->strides[0], access->strides[1]);
}

// Of the outermost loop of `function`, wherever below it the sample is.
static bool find_position(const struct lc_emulator *emulator, uint64_t address,
                          const struct lc_replay_function *function,
                          struct lc_loop_position *position) {
  struct lc_perf_event sample = sample_from(emulator, address);
  struct lc_loop_chain chain;
  lc_loop_chain_find(&replayer, &sample, true, &(struct lc_loop_chain){0}, &chain);
  const struct lc_chain_link *link = chain.count ? &LC_LAST(chain) : NULL;
  return link && link->loop->loop.function == function &&
         lc_loop_position_at(&replayer, &sample, &link->call, link->loop->loop, position);
}

static void print_iterations_between(const char *name) {
  enum { STEPS_APART = 499 };
  struct lc_perf_event call = call_of(name);
  const struct lc_replay_function *function = place_of(call.ip).function;
  struct lc_emulator emulator = {0};
  start_stepping(&emulator, call);
  struct lc_loop_position earlier = {0}, later = {0};
  bool has_earlier = false;
  unsigned ran = 0, steps = 0, pairs = 0, right = 0, wrong = 0;
  for (uint64_t address = call.ip; address;) {
    struct place place = place_of(address);
    const struct lc_cfg *cfg = &place.function->cfg;
    ran += place.function == function && !place.index && lc_cfg_is_header(cfg, place.block) &&
           cfg->loops.items[cfg->blocks.items[place.block].loop].depth == 1;
    if (++steps % STEPS_APART == 0) {
      bool has_later = find_position(&emulator, address, function, &later);
      if (has_earlier && has_later)
        ++*(lc_iterations_between(&earlier, &later) == ran ? &right : &wrong);
      pairs++;
      earlier = later;
      has_earlier = has_later;
      ran = 0;
    }
    address = step(&emulator, place.op);
  }
  printf("%s %u pairs %u right %u wrong\n", name, pairs, right, wrong);
}

// Reads "PC=... X00=... SP=...".
static bool read_state(uint64_t *address, uint64_t *registers) {
  for (char word[80]; scanf("%79s", word) == 1;) {
    const char *equals = strchr(word, '=');
    uint64_t value = equals ? strtoull(equals + 1, NULL, 16) : 0;
    if (lc_text_starts_with(word, "PC="))
      *address = value;
    else if (*word == 'X')
      registers[strtoul(word + 1, NULL, 10) % LC_GENERAL_REGISTERS] = value;
    if (lc_text_starts_with(word, "SP=")) {
      registers[A64_STACK_POINTER] = value;
      return true;
    }
  }
  return false;
}

// Prints each value that is wrong, or is unknown though it could be known, and then corrects it.
static void compare_state(struct lc_emulator *emulator, const uint64_t *registers,
                          const struct lc_op *last) {
  for (unsigned at = 0; at < LC_GENERAL_REGISTERS; at++) {
    struct lc_memory_cell *cell = &emulator->registers[at];
    if (cell->known_bits ? cell->bits != registers[at] : !last->insn.is_simd)
      printf("%s x%u after %s at %" PRIx64 "\n", cell->known_bits ? "wrong" : "unknown", at,
             last->insn.mnemonic, last->insn.address);
    *cell = (struct lc_memory_cell){registers[at], .known_bits = 64, .width = 64};
  }
}

static void print_trips_from(uint64_t address, const uint64_t *registers, const char *name) {
  LC_SCRATCH(scratch);
  struct lc_perf_event sample = stepped_sample(address, registers, &scratch);
  struct lc_replay_result result = lc_replay(&replayer, &sample, 0, &scratch);
  printf("%s %s\n", result.paths.count ? "replayed" : "fruitless", name);
  LC_EACH (path, result.paths)
    LC_EACH (node, path->nodes)
      if (path->kind == LC_OBSERVED_PATH_WHOLE && node->iterations)
        printf("trips %s %" PRIu64 "\n", name, node->iterations);
}

static void follow_log(void) {
  uint64_t address = 0, expected = 0, registers[LC_GENERAL_REGISTERS];
  struct lc_emulator emulator = {0};
  for (struct lc_op *last = NULL; read_state(&address, registers);) {
    if (last)
      compare_state(&emulator, registers, last);
    else
      start_stepping(&emulator, sample_of(address, registers));
    if (last && address != expected)
      printf("%s branch at %" PRIx64 "\n", expected ? "wrong" : "unknown", last->insn.address);
    struct place place = place_of(address);
    const char *name = place.function->cfg.function->symbol;
    if (lc_text_starts_with(name, "sampled_"))
      print_trips_from(address, registers, name);
    last = place.op;
    expected = step(&emulator, last);
  }
}

int main(int argc, char **argv) {
  LC_CLEANUP(lc_notes_deinit) struct lc_notes notes;
  lc_notes_init(&notes);
  LC_ASSERT(argc >= 4 && !lc_image_open(argv[2], NULL, &notes, &image));
  LC_ASSERT(lc_replay_functions_init(&replayer.functions, lc_image_arch(image),
                                     (unsigned)strtoul(argv[3], NULL, 10), &arena));
  replayer.step_budget = 4000;
  map_module(argv[2]);
  for (int at = 0; at < INDICES; at++)
    indices[at] = (7 * at * at + 3) % INDICES;
  if (lc_text_equal(argv[1], "qemu"))
    follow_log();
  for (int at = 4; at < argc; at++)
    if (lc_text_equal(argv[1], "trips"))
      print_trips(argv[at]);
    else if (lc_text_equal(argv[1], "nest"))
      print_nest(argv[at]);
    else if (lc_text_equal(argv[1], "between"))
      print_iterations_between(argv[at]);
    else
      print_indices(argv[at], lc_text_equal(argv[1], "resumed"));
  lc_replay_functions_deinit(&replayer.functions);
  lc_collector_deinit(&collector);
  lc_image_close(image);
  lc_arena_deinit(&arena);
}
