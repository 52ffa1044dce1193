// clang's IR is taken after the first run of globalopt. By then variables are in registers, which
// halves the text, and constants have been carried from the callers into static functions. Nothing
// has been inlined, and no pass has looked at a loop.
#include "triage/reproducer/input.h"

#include "base/file.h"
#include "base/text.h"
#include "triage/reproducer/ir_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool lc_standalone_is_ir(const struct lc_standalone *input) {
  return lc_text_equal(input->extension, "ll");
}

// An option for the LLVM in the linker, or NULL.
static const char *option_for_lto(const char *flag) {
  const char *option = lc_text_after(flag, "-Wl,-plugin-opt=");
  if (!option)
    option = lc_text_after(flag, "-Wl,-mllvm,");
  return option && *option == '-' ? option : NULL;
}

void lc_standalone_add_flags(struct lc_standalone *input, const struct lc_strings *flags,
                             struct lc_arena *arena) {
  static const char steering[] = "-O* -m* -f* --param=* --target=*";
  // These name files, write them, or concern the linker.
  static const char others[] =
      "*/* -f*lto* -fwhole-program* -fuse-ld* -f*optimization-record* -f*profile* -ftest-coverage "
      "-fdump-* -fopt-info* -ftime-* -fstack-usage -fcallgraph-info* -fproc-stat* -f*diagnostics* "
      "-fmodule*";
  for (size_t i = 0; i < flags->count; i++) {
    const char *flag = flags->items[i];
    const char *value = i + 1 < flags->count ? flags->items[i + 1] : NULL;
    if (value && lc_text_matches(flag, "-Xclang -Xlinker -Xassembler -Xpreprocessor")) {
      i++;
    } else if (value && lc_text_matches(flag, "-mllvm --param -target")) {
      LC_PUSH(arena, &input->command, flag);
      LC_PUSH(arena, &input->command, flags->items[++i]);
    } else if (option_for_lto(flag)) {
      if (lc_strings_contain(flags, option_for_lto(flag))) // LLVM 14 refuses it twice
        continue;
      LC_PUSH(arena, &input->command, "-mllvm");
      LC_PUSH(arena, &input->command, option_for_lto(flag));
    } else if ((lc_text_matches(flag, steering) && !lc_text_matches(flag, others)) ||
               (lc_text_starts_with(flag, "-std=") && !lc_standalone_is_ir(input))) {
      LC_PUSH(arena, &input->command, flag);
    }
  }
}

static struct lc_error *read_text(const char *path, const char **text, struct lc_arena *arena) {
  struct lc_text file;
  LC_TRY(lc_file_read(path, arena, &file));
  *text = file.bytes;
  return NULL;
}

const char *lc_ir_dump_next(const char **log, bool *is_before, struct lc_arena *arena) {
  static const char heading[] = "*** IR Dump ";
  const char *start = strstr(*log, heading);
  if (!start)
    return NULL;
  *is_before = lc_text_starts_with(start + strlen(heading), "Before");
  start = strchrnul(start, '\n');
  const char *end = strstr(start, heading);
  *log = end ? end : start + strlen(start);
  end = *log;
  while (end > start && end[-1] != '\n')
    end--;
  return lc_arena_strndup(arena, start, end - start);
}

// The plugin would add its data to the module, and __FILE__ the paths of this machine.
static struct lc_error *run_front_end(const struct lc_build_unit *unit, const char *action,
                                      const char *output) {
  const struct lc_variant *variant = unit->variant;
  struct lc_arena *arena = variant->workspace->arena;
  const struct lc_decision_source *recording = &variant->toolchain->recording;
  const char *folder = variant->tree ? variant->tree : lc_path_folder(arena, unit->path);
  struct lc_unit_request request = {.action = action, .output = output};
  request.change.without = recording->flag ? lc_shell_quote(recording->flag, arena) : NULL;
  // __FILE__ would put these folders into the IR.
  const char *private_folders[] = {getenv("HOME"), lc_path_absolute(arena, "."), folder};
  struct lc_strings maps = {0};
  for (size_t at = 0; at < LC_COUNT_OF(private_folders); at++)
    if (private_folders[at] && strlen(private_folders[at]) > 1)
      lc_strings_printf(arena, &maps, "-fmacro-prefix-map=%s/=", private_folders[at]);
  request.change.flags = lc_shell_join(&maps, arena);
  return lc_build_unit_compile(unit, &request);
}

#define EMIT_IR "-w -fno-lto -gline-tables-only -grecord-command-line -emit-llvm "

// Under LTO a function has code from other units. Each is linked in before the optimizer runs.
static struct lc_error *link_inlined_units(const struct lc_build_unit *unit, uint32_t function,
                                           const char *output, struct lc_strings *action) {
  struct lc_variant *variant = unit->variant;
  struct lc_arena *arena = variant->workspace->arena;
  struct lc_strings paths = {0};
  LC_PUSH(arena, &paths, unit->path);
  struct lc_debug *debug = lc_image_debug(variant->module.image);
  LC_EACH (part, lc_image_functions(variant->module.image)->items[function].parts)
    for (uint64_t address = part->start; address < part->end; address++)
      for (const struct lc_scope *scope = lc_debug_locate(debug, address).scope; scope;
           scope = scope->caller)
        if (scope->unit && scope->unit->path && !lc_strings_contain(&paths, scope->unit->path))
          LC_PUSH(arena, &paths, scope->unit->path);
  for (size_t i = 1; i < paths.count; i++) {
    const struct lc_build_unit *other = lc_build_unit_named(variant, paths.items[i]);
    if (!other)
      continue;
    const char *bitcode = lc_arena_printf(arena, "%s.%zu.bc", output, i);
    LC_TRY(run_front_end(other, EMIT_IR "-c -Xclang -disable-llvm-passes", bitcode));
    lc_strings_printf(arena, action, "-Xclang -mlink-bitcode-file -Xclang %s",
                      lc_shell_quote(bitcode, arena));
  }
  return NULL;
}

static struct lc_error *take_ir(const struct lc_build_unit *unit, uint32_t function,
                                const char *output, const char **text) {
  struct lc_arena *arena = unit->variant->workspace->arena;
  struct lc_strings action = {0};
  LC_PUSH(arena, &action, EMIT_IR "-S -mllvm -print-after=globalopt");
  if (unit->is_lto)
    LC_TRY(link_inlined_units(unit, function, output, &action));
  LC_TRY(run_front_end(unit, lc_strings_join(arena, &action, " "), output));
  LC_SCRATCH(scratch);
  const char *log;
  LC_TRY(read_text(lc_arena_printf(arena, "%s.log", output), &log, &scratch));
  *text = lc_ir_dump_next(&log, &(bool){0}, arena);
  return *text ? NULL : read_text(output, text, arena); // -O0 runs no globalopt
}

struct lc_error *lc_standalone_of(struct lc_variant *variant, uint32_t function, const char *folder,
                                  struct lc_standalone *input) {
  struct lc_arena *arena = variant->workspace->arena;
  *input = (struct lc_standalone){0};
  const struct lc_build_unit *unit = lc_build_unit_of(variant, function);
  if (!unit)
    return lc_error_format("the %s build did not compile the function through $CC or $CXX",
                           variant->name);
  if (lc_path_has_extension(unit->source, LC_FORTRAN_EXTENSIONS " s S"))
    return lc_error_format("%s is neither C nor C++", lc_path_name(unit->source));
  input->extension = lc_path_has_extension(unit->source, "c i") ? "i" : "ii";
  if (variant->toolchain->recording.is_clang)
    input->extension = "ll";
  lc_strings_append(arena, &input->command, variant->toolchain->compiler_words);
  lc_standalone_add_flags(input, &unit->flags, arena);
  const char *output = lc_arena_printf(arena, "%s/%s-unit", folder, variant->name);
  if (lc_standalone_is_ir(input))
    return take_ir(unit, function, output, &input->text);
  if (lc_path_has_extension(unit->source, "i ii"))
    return read_text(lc_path_resolve(arena, unit->folder, unit->source), &input->text, arena);
  LC_TRY(run_front_end(unit, "-E", output));
  return read_text(output, &input->text, arena);
}

struct lc_error *lc_standalone_compile(const struct lc_standalone *input, const char *folder,
                                       const char *stem, const char *flags, const char **printed,
                                       struct lc_arena *arena) {
  const char *name = lc_arena_printf(arena, "%s.%s", stem, input->extension);
  LC_TRY(lc_file_write(lc_path_resolve(arena, folder, name), input->text));
  const char *log = lc_arena_printf(arena, "%s/%s.log", folder, stem);
  struct lc_job job = {.folder = folder, .output = log, .errors = log};
  lc_strings_append(arena, &job.words, input->command);
  LC_PUSH(arena, &job.words, "-w");
  LC_PUSH(arena, &job.words, name);
  LC_TRY(lc_shell_split(flags, arena, &job.words));
  LC_TRY(lc_job_succeed(&job, lc_path_name(job.words.items[0])));
  return printed ? read_text(log, printed, arena) : NULL;
}

struct lc_error *lc_standalone_reprint(struct lc_standalone *input, const char *folder,
                                       struct lc_arena *arena) {
  LC_TRY(lc_standalone_compile(input, folder, "printed",
                               "-S -emit-llvm -Xclang -disable-llvm-passes -o again.ll", NULL,
                               arena));
  return read_text(lc_path_resolve(arena, folder, "again.ll"), &input->text, arena);
}

struct lc_error *lc_standalone_strip(struct lc_standalone *input, const char *folder,
                                     struct lc_arena *arena) {
  if (lc_standalone_is_ir(input)) {
    input->text = lc_ir_without_debug_info(input->text, arena);
    LC_TRY(lc_standalone_reprint(input, folder, arena));
    input->text = lc_ir_without_comments(input->text, arena);
    return NULL;
  }
  struct lc_strings lines = lc_strings_split(arena, input->text, "\n"), kept = {0};
  LC_EACH (line, lines) {
    size_t length = strlen(*line);
    while (length && isspace((unsigned char)(*line)[length - 1]))
      length--;
    if (length && !lc_text_matches(*line, "#?[0-9]* #pragma?GCC?diagnostic*"))
      LC_PUSH(arena, &kept, lc_arena_strndup(arena, *line, length));
  }
  LC_PUSH(arena, &kept, "");
  input->text = lc_strings_join(arena, &kept, "\n");
  return NULL;
}
