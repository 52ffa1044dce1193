// Where code and data lie can change a loop's time by more than the compiler did (Mytkowicz et al.,
// "Producing wrong data without doing anything obviously wrong!", 2009). A layout is the module
// linked again, with a padding object before each of its inputs. Nothing is compiled differently,
// and every alignment that the compiler asked for still holds.
//
// The padding starts on a cache line and ends in a chosen quarter of one. So what follows it has
// each of the four offsets that 16-byte alignment allows, in whatever order the objects come. Its
// length in lines is arbitrary, which moves the objects apart within a page.
//
// Layout 6 ends in quarter 2: say 19 lines and 41 bytes. An object that is aligned to 16 bytes then
// starts 48 bytes into a line, and one that is not aligned 41 bytes.
#include "experiment/timing/layout.h"

#include "base/file.h"
#include "base/text.h"
#include "experiment/build/relink.h"

enum { LINE_BYTES = 64, QUARTER_BYTES = LINE_BYTES / LC_OFFSETS, PAGE_LINES = 64 };

// Linkers group these by their prefixes. R keeps them from --gc-sections.
static const char *const padded_sections[] = {
    ".text.padding,\"axR\"",  ".text.hot.padding,\"axR\"", ".text.startup.padding,\"axR\"",
    ".rodata.padding,\"aR\"", ".data.padding,\"awR\"",     ".bss.padding,\"awR\",%nobits"};

// Every variant gets the same sizes for a layout, and so does every triage.
static unsigned padding_bytes(unsigned layout, unsigned short seed[3]) {
  unsigned lines = nrand48(seed) % PAGE_LINES, bytes = 1 + nrand48(seed) % QUARTER_BYTES;
  return lines * LINE_BYTES + layout % LC_OFFSETS * QUARTER_BYTES + bytes;
}

static struct lc_error *assemble_padding(const struct lc_variant *variant, unsigned layout,
                                         unsigned short seed[3], const char *object) {
  LC_SCRATCH(scratch);
  struct lc_strings lines = {0};
  for (size_t i = 0; i < LC_COUNT_OF(padded_sections); i++)
    lc_strings_printf(&scratch, &lines, ".section %s\n.balign %d\n.zero %u", padded_sections[i],
                      LINE_BYTES, padding_bytes(layout, seed));
  LC_PUSH(&scratch, &lines, ".section .note.GNU-stack,\"\",%progbits\n");
  const char *source = lc_arena_printf(&scratch, "%s.s", object);
  LC_TRY(lc_file_write(source, lc_strings_join(&scratch, &lines, "\n")));
  const char *log = lc_arena_printf(&scratch, "%s.log", object);
  const char *words[] = {"-c", source, "-o", object};
  struct lc_job job = {.output = log, .errors = log};
  lc_strings_append(&scratch, &job.words, variant->toolchain->compiler_words);
  lc_strings_append(&scratch, &job.words, (struct lc_strings){words, .count = LC_COUNT_OF(words)});
  return lc_job_succeed(&job, "the assembler");
}

static bool have_same_sizes(const struct lc_function *a, const struct lc_function *b) {
  bool are_same = a->parts.count == b->parts.count;
  for (size_t i = 0; are_same && i < a->parts.count; i++)
    are_same = a->parts.items[i].end - a->parts.items[i].start ==
               b->parts.items[i].end - b->parts.items[i].start;
  return are_same;
}

// The functions keep their order. Start-up code has no debug info, and may seem to grow by the
// padding after it.
static struct lc_error *find_moves(struct lc_layout *layout, const struct lc_variant *variant,
                                   const struct lc_functions *moved) {
  const struct lc_functions *originals = lc_image_functions(variant->module.image);
  size_t next = 0;
  for (uint32_t index = 0; index < originals->count; index++) {
    const struct lc_function *original = &originals->items[index];
    size_t at = next;
    while (at < moved->count && !lc_text_equal(moved->items[at].symbol, original->symbol))
      at++;
    bool is_found = at < moved->count && have_same_sizes(original, &moved->items[at]);
    if (!is_found && lc_module_unit_of(&variant->module, index))
      return lc_error_format("its commands give other code when they are repeated");
    if (!is_found || (!original->symbol && at > next + 1))
      continue;
    next = at + 1;
    for (size_t i = 0; i < original->parts.count; i++)
      LC_PUSH(variant->workspace->arena, &layout->moves,
              {moved->items[at].parts.items[i].end, moved->items[at].parts.items[i].start,
               original->parts.items[i].start});
  }
  LC_SORT(layout->moves, lc_compare_uint64);
  return NULL;
}

static struct lc_error *read_moves(struct lc_layout *layout, const struct lc_variant *variant) {
  LC_CLEANUP(lc_notes_deinit) struct lc_notes ignored;
  lc_notes_init(&ignored);
  struct lc_image *image;
  LC_TRY(lc_image_open(layout->path, &(struct lc_image_options){0}, &ignored, &image));
  struct lc_error *error = find_moves(layout, variant, lc_image_functions(image));
  lc_image_close(image);
  return error;
}

static struct lc_error *make_layout(struct lc_layout *layout, struct lc_variant *variant,
                                    unsigned number) {
  struct lc_workspace *workspace = variant->workspace;
  struct lc_arena *arena = workspace->arena;
  unsigned short seed[3] = {1, number, 1};
  // The environment lies above the stack, and moves it where the kernel does not.
  lc_strings_append(arena, &layout->environment, variant->environment);
  lc_strings_printf(arena, &layout->environment, "LOOPCORR_PADDING=%0*d",
                    (int)padding_bytes(number, seed), 0);
  const char *padding = lc_arena_printf(arena, "%s/padding-%u.o", workspace->folder, number);
  if (!lc_file_time(padding))
    LC_TRY(assemble_padding(variant, number, seed, padding));
  const char *name = lc_arena_printf(arena, "%s/layout-%u", variant->name, number);
  LC_TRY(lc_relink_padded(variant, name, padding, &layout->path));
  return read_moves(layout, variant);
}

struct lc_error *lc_variant_lay_out(struct lc_variant *variant, double max_seconds) {
  if (variant->layouts)
    return NULL;
  lc_workspace_progress(variant->workspace, "  linking %s in %d layouts", variant->name,
                        LC_LAYOUTS);
  struct lc_layout *layouts = LC_NEW(variant->workspace->arena, struct lc_layout, LC_LAYOUTS);
  for (unsigned number = 0; number < LC_LAYOUTS; number++) {
    double start = lc_seconds_now();
    LC_TRY(make_layout(&layouts[number], variant, number));
    if (number == 1 && lc_seconds_now() - start > max_seconds) // the first may compile too
      return lc_error_format("a link takes over %.0f s, and only a --threshold under %d asks for "
                             "more of those",
                             max_seconds, LC_DEFAULT_THRESHOLD);
  }
  variant->layouts = layouts;
  return NULL;
}
