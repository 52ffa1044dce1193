// A build command may ignore $CC or $CFLAGS, or leave old objects as they are, and all variants
// then look the same. Each unit's DWARF tells how it was really compiled. $CFLAGS map the copy /t
// to the project /p as "/p/.", so a unit's folder is
//
//   /p/.   if this build compiled it with $CFLAGS
//   /t     if this build compiled it without them
//   /p     if the user compiled it earlier
//
// and its producer names the compiler, and with the plugin's record the flags that prevailed. A
// project may well build a minor part its own way, so units count by their share of the time.
#include "experiment/build/provenance.h"

#include "base/file.h"
#include "base/text.h"
#include "cpu/demangle.h"

#include <string.h>

enum fault {
  FAULT_NONE,
  FAULT_STALE,
  FAULT_COMPILER,
  FAULT_FLAGS,
  FAULT_OVERRIDDEN,
  FAULT_FOREIGN, // no DWARF, or compiled in another project
  FAULT_COUNT
};

enum { MIN_SAMPLES = 10 };

static const char *const compared_flags[] = {"-O", "-march="};

static const double noted_share = 0.05, fatal_share = 0.5;
// A static library of the system's is foreign too, and may fairly take much of the time.
static const double noted_foreign_share = 0.5, fatal_foreign_share = 0.9;

struct fault_share {
  double share, largest;
  const char *example; // what is wrong with the largest
};

struct check {
  bool hides_difference[FAULT_COUNT]; // whether the fault hides what sets the variants apart
  struct lc_arena *arena;
};

const char *lc_provenance_flag(const struct lc_variant *variant, struct lc_arena *arena) {
  return lc_arena_printf(arena, "-fdebug-prefix-map=%s=%s/.", variant->tree, variant->project);
}

// What follows `prefix` in the last of the variant's flags that starts with it, or NULL.
static const char *asked_value(const struct lc_variant *variant, const char *prefix) {
  return lc_producer_flag_value(&(struct lc_producer){.flags = variant->flags}, prefix);
}

// Notes which faults would make the two look alike.
static void add_differences(struct check *check, const struct lc_variant *a,
                            const struct lc_variant *b) {
  bool *hides = check->hides_difference;
  hides[FAULT_COMPILER] |= !lc_text_equal(a->toolchain->compiler, b->toolchain->compiler);
  hides[FAULT_FLAGS] |= !lc_text_equal(lc_shell_join(&a->flags, check->arena),
                                       lc_shell_join(&b->flags, check->arena));
  for (size_t i = 0; i < LC_COUNT_OF(compared_flags); i++)
    hides[FAULT_OVERRIDDEN] |=
        !lc_text_equal(asked_value(a, compared_flags[i]), asked_value(b, compared_flags[i]));
}

static bool is_other_compiler(const struct lc_producer *producer,
                              const struct lc_toolchain *toolchain) {
  bool is_clang = producer->family == LC_COMPILER_CLANG;
  if (!is_clang && producer->family != LC_COMPILER_GCC)
    return false;
  if (is_clang != toolchain->recording.is_clang)
    return true;
  if (!toolchain->version || !producer->version)
    return false;
  // What follows clang's number tells two commits of it apart.
  const char *whole = strstr(toolchain->version, "clang version");
  if (whole)
    return !strstr(producer->text, whole);
  return !strstr(toolchain->version, producer->version);
}

// The flag that prevailed over the variant's -O or -march, or NULL. Other flags are not compared,
// as compilers drop them or record them under other names.
static const char *overriding_flag(const struct lc_module *module, const struct lc_unit *unit,
                                   const struct lc_variant *variant, struct lc_arena *arena) {
  struct lc_producer producer = unit->producer;
  const struct lc_source_unit *sources = lc_catalog_unit(module->catalog, unit);
  if (!producer.flags.count && sources && sources->origin == LC_SOURCE_FROM_PLUGIN &&
      sources->flags)
    lc_producer_set_flags(&producer, sources->flags, arena);
  for (size_t i = 0; i < LC_COUNT_OF(compared_flags); i++) {
    const char *asked = asked_value(variant, compared_flags[i]);
    const char *used = lc_producer_flag_value(&producer, compared_flags[i]);
    if (!asked || !used || lc_text_equal(asked, used) || lc_text_equal(asked, "native"))
      continue;
    bool is_alias = !*asked || lc_words_contain("4 g fast", asked, strlen(asked));
    if (!is_alias || lc_unit_is_gcc(unit)) // clang records -O4 as -O3
      return lc_arena_printf(arena, "%s%s", compared_flags[i], used);
  }
  return NULL;
}

// A project that maps its folder itself hides the mark, so nothing counts against it.
static enum fault fault_of_folder(const struct lc_variant *variant, const struct lc_unit *unit,
                                  struct lc_arena *arena) {
  const char *folder = unit->folder;
  if (!folder || *folder != '/' || lc_path_within(folder, "/proc") ||
      lc_path_within(unit->written_folder, lc_arena_printf(arena, "%s/.", variant->project)))
    return FAULT_NONE;
  if (lc_path_within(folder, variant->folder))
    return lc_path_within(folder, variant->tree) ? FAULT_FLAGS : FAULT_NONE;
  if (lc_path_map_apply(&variant->paths, folder, arena))
    return FAULT_STALE;
  return lc_is_folder(folder) ? FAULT_FOREIGN : FAULT_NONE;
}

static enum fault fault_of(const struct lc_variant *variant, const struct check *check,
                           const struct lc_module *module, uint32_t function, const char **what,
                           struct lc_arena *arena) {
  const struct lc_unit *unit = lc_module_unit_of(module, function);
  enum fault fault = unit ? fault_of_folder(variant, unit, arena) : FAULT_FOREIGN;
  if (fault == FAULT_STALE) {
    *what = "is left from an earlier build; make --build rebuild all, as with 'make -B'";
    return fault;
  }
  *what = "was not compiled with $CFLAGS; make --build use $CFLAGS, as with "
          "'make CFLAGS=\"$CFLAGS\"', and configure afresh";
  if (fault == FAULT_FOREIGN)
    return fault;
  if (is_other_compiler(&unit->producer, variant->toolchain) &&
      (!fault || check->hides_difference[FAULT_COMPILER])) {
    *what = lc_arena_printf(arena,
                            "was compiled by %s; make --build use $CC, as with 'make CC=\"$CC\"'",
                            unit->producer.name);
    return FAULT_COMPILER;
  }
  if (fault)
    return fault;
  const char *flag = overriding_flag(module, unit, variant, arena);
  if (!flag)
    return FAULT_NONE;
  *what = lc_arena_printf(arena,
                          "was compiled with %s, which the project puts after $CFLAGS; take "
                          "it out of the project's flags or build type",
                          flag);
  return FAULT_OVERRIDDEN;
}

static bool is_weighed_by_time(const struct lc_variant *variant) {
  uint64_t count = 0;
  LC_EACH (module, variant->profile.modules)
    count += lc_path_within(module->path, variant->tree) ? module->sample_count : 0;
  return count >= MIN_SAMPLES;
}

static double seconds_in(const struct lc_module *module, const struct lc_function *function) {
  double seconds = 0;
  LC_EACH (part, function->parts)
    if (module->profiled)
      seconds += lc_samples_within(&module->profiled->samples, part->start, part->end).seconds;
  return seconds;
}

// Without enough samples, each function that has DWARF counts alike.
static void weigh_module(const struct lc_variant *variant, const struct lc_module *module,
                         const struct check *check, struct fault_share shares[FAULT_COUNT]) {
  const struct lc_functions *functions = lc_image_functions(module->image);
  bool by_time = is_weighed_by_time(variant);
  bool is_shipped = module != &variant->module && lc_file_time(module->path) < variant->copied;
  for (uint32_t index = 0; index < functions->count; index++) {
    LC_SCRATCH(scratch);
    double weight = by_time ? seconds_in(module, &functions->items[index])
                            : lc_module_unit_of(module, index) != NULL;
    if (!weight)
      continue;
    const char *what, *symbol = functions->items[index].symbol;
    enum fault fault = fault_of(variant, check, module, index, &what, &scratch);
    if (fault == FAULT_FOREIGN && is_shipped) // a vendor's library among the project's files
      continue;
    struct fault_share *sum = &shares[fault];
    sum->share += weight;
    if (weight > sum->largest) {
      sum->largest = weight;
      sum->example = lc_arena_printf(check->arena, "in the %s build, %s %s", variant->name,
                                     symbol ? lc_demangle(symbol, &scratch) : "the hot code", what);
    }
  }
}

// The whole run is timed too, so the project's other modules count.
static void weigh_library(const struct lc_variant *variant, const char *path,
                          const struct check *check, struct fault_share shares[FAULT_COUNT]) {
  LC_CLEANUP(lc_notes_deinit) struct lc_notes ignored;
  lc_notes_init(&ignored);
  struct lc_module_options options = {
      .cpu = "native", .profile = &variant->profile, .sources.no_scan = true};
  LC_CLEANUP(lc_module_deinit) struct lc_module module;
  struct lc_error *error = lc_module_init(&module, path, &options, &ignored);
  if (!error)
    weigh_module(variant, &module, check, shares);
  lc_error_destroy(error);
}

static void weigh_faults(const struct lc_variant *variant, const struct check *check,
                         struct fault_share shares[FAULT_COUNT]) {
  weigh_module(variant, &variant->module, check, shares);
  LC_EACH (module, variant->profile.modules)
    if (is_weighed_by_time(variant) && lc_path_within(module->path, variant->tree) &&
        module != variant->module.profiled &&
        module->seconds >= noted_share * variant->profile.seconds)
      weigh_library(variant, module->path, check, shares);
  double total = 0;
  for (enum fault fault = 0; fault < FAULT_COUNT; fault++)
    total += shares[fault].share;
  for (enum fault fault = 0; total && fault < FAULT_COUNT; fault++)
    shares[fault].share /= total;
}

struct lc_error *lc_provenance_check(const struct lc_variant *variants, size_t count) {
  const struct lc_workspace *workspace = variants->workspace;
  LC_SCRATCH(scratch);
  struct check check = {{[FAULT_STALE] = true}, &scratch};
  for (size_t i = 1; i < count; i++) {
    if (lc_is_same_file(variants[0].path, variants[i].path))
      return lc_error_format("both builds' %s are one file; make --build compile it in the folder "
                             "that it runs in",
                             workspace->options->module);
    add_differences(&check, &variants[0], &variants[i]);
  }
  struct fault_share foreign = {0}; // of the last variant
  bool all_are_foreign = true;
  for (size_t i = 0; i < count; i++) {
    struct fault_share shares[FAULT_COUNT] = {0};
    weigh_faults(&variants[i], &check, shares);
    for (enum fault fault = FAULT_STALE; fault < FAULT_FOREIGN; fault++) {
      if (shares[fault].share >= fatal_share && check.hides_difference[fault])
        return lc_error_format("%s", shares[fault].example);
      if (shares[fault].share >= noted_share)
        lc_notes_add(workspace->notes, "%s", shares[fault].example);
    }
    foreign = shares[FAULT_FOREIGN];
    all_are_foreign &= foreign.share >= fatal_foreign_share;
  }
  if (all_are_foreign)
    return lc_error_format("%s", foreign.example);
  if (foreign.share >= noted_foreign_share)
    lc_notes_add(workspace->notes, "%s", foreign.example);
  return NULL;
}
