// Compilers name a remark file after the object, or after the source and the program when they link
// in the same step. Linkers name theirs after the module. Nothing in such a file says which build
// wrote it, so it is trusted only if its time fits: after the source, with the object, and before
// the module.
//
// Say a.c was saved at 10:00, a.opt.yaml written at 10:01 and the module linked at 10:05. If a.o is
// from 10:01, the remarks are used. If a.o is from 10:04, a later build made it without remarks,
// and the file is stale.
#include "source/remark_search.h"

#include "base/text.h"
#include "source/gcc_remarks.h"
#include "source/llvm_remarks.h"
#include "source/response_files.h"

#include <fts.h>
#include <string.h>
#include <sys/stat.h>

// A compiler closes an object and its remarks in either order, and GCC then runs the assembler.
static const double closing_seconds = 0.05, assembling_seconds = 30, linking_seconds = 600;

struct folder {
  struct lc_strings paths;
  LC_ARRAY(double) program_times; // of the executables and libraries in it
};

struct query {
  struct lc_remark_search *search;
  const struct lc_sources *sources;
  const struct lc_unit *unit;
  double source_time;
  const char *object;      // that the build's one command for the unit writes, or NULL
  struct lc_strings stems; // that the compile step's file may have
  struct lc_strings found;
  bool found_stale;
  struct lc_arena *arena;
};

static bool is_from_gcc(const char *path) {
  return lc_text_ends_with(path, ".json.gz");
}

static const char remark_files[] = "*.opt-record.json.gz *.opt.yaml *.opt.*.yaml "
                                   "*.opt.bitstream *.opt.*.bitstream";

struct lc_error *lc_remark_search_init(struct lc_remark_search *search, struct lc_strings paths,
                                       struct lc_sources *sources) {
  *search = (struct lc_remark_search){.sources = sources};
  struct lc_arena *arena = &search->memo.arena;
  LC_EACH (path, paths) {
    if (!lc_is_folder(*path) && !lc_file_time(*path))
      return lc_error_format("there is no file or folder of remarks named %s", *path);
    LC_PUSH(arena, lc_is_folder(*path) ? &search->given_folders : &search->given_files,
            lc_path_absolute(arena, *path));
  }
  return NULL;
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

// Only the folders that the user named are searched below their top level.
static const void *list_folder(void *given_folders, const void *path, struct lc_arena *arena) {
  struct folder *folder = LC_NEW(arena, struct folder, 1);
  FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                       compare_entries);
  if (!walk)
    return folder;
  for (FTSENT *entry; (entry = fts_read(walk));) {
    if (entry->fts_info == FTS_D && entry->fts_level > 0 &&
        !lc_strings_contain(given_folders, path))
      fts_set(walk, entry, FTS_SKIP);
    else if (lc_text_matches(entry->fts_name, remark_files) && lc_file_time(entry->fts_path))
      LC_PUSH(arena, &folder->paths, lc_arena_strdup(arena, entry->fts_path));
    else if (entry->fts_info == FTS_F && entry->fts_statp->st_mode & S_IXUSR)
      LC_PUSH(arena, &folder->program_times, lc_file_time(entry->fts_path));
  }
  fts_close(walk);
  return folder;
}

static const struct folder *folder_at(struct lc_remark_search *search, const char *path) {
  return lc_memo_get(&search->memo, list_folder, &search->given_folders, path, strlen(path) + 1);
}

static const void *read_file(void *notes, const void *path, struct lc_arena *arena) {
  struct lc_decisions *decisions = LC_NEW(arena, struct lc_decisions, 1);
  if (is_from_gcc(path))
    lc_notes_absorb(notes, lc_gcc_remarks_read(path, arena, decisions));
  else
    lc_notes_absorb(notes, lc_llvm_remarks_read(path, arena, decisions));
  return decisions;
}

// What follows `stem` in the file's name, or "".
static const char *after_stem(const char *path, const char *stem) {
  const char *name = lc_path_name(path);
  return lc_text_starts_with(name, stem) ? name + strlen(stem) : "";
}

static bool is_from_linker(const struct query *query, const char *path) {
  const char *rest = after_stem(path, lc_path_name(query->sources->module_path));
  return lc_text_matches(rest, ".opt.ld.* .ltrans* .wpa.*");
}

// The stem that names the compile step's file, or NULL. GCC adds the source's extension to it.
static const char *compile_stem(const struct query *query, const char *path) {
  const char *extension = strrchr(lc_path_name(query->unit->path), '.');
  LC_EACH (stem, query->stems) {
    const char *rest = after_stem(path, *stem);
    if (extension && is_from_gcc(path) && lc_text_starts_with(rest, extension))
      rest += strlen(extension);
    if (lc_text_matches(rest, ".opt.yaml .opt.bitstream .opt-record.json.gz"))
      return *stem;
  }
  return NULL;
}

// A step that compiles and links leaves no object. Its remarks belong to the first program made
// after them.
static bool has_program_between(const struct query *query, double time) {
  const struct folder *folder = folder_at(query->search, query->sources->module_folder);
  LC_EACH (other, folder->program_times)
    if (time <= *other && *other < query->sources->module_time)
      return true;
  return false;
}

static bool is_fresh(const struct query *query, const char *path, const char *stem) {
  const struct lc_sources *sources = query->sources;
  struct lc_arena *arena = query->arena;
  double time = lc_file_time(path);
  double object_time =
      stem ? lc_file_time(lc_arena_printf(arena, "%s/%s.o", lc_path_folder(arena, path), stem)) : 0;
  if (time < query->source_time ||
      time > sources->module_time + (object_time == sources->module_time ? closing_seconds : 0))
    return false;
  if (object_time)
    return object_time <= time + (is_from_gcc(path) ? assembling_seconds : closing_seconds);
  bool names_module = !stem || lc_text_starts_with(stem, lc_path_name(query->sources->module_path));
  return time > sources->module_time - linking_seconds &&
         (names_module || !has_program_between(query, time));
}

static void consider(struct query *query, const char *path, const char *stem) {
  if (lc_strings_contain(&query->found, path))
    return;
  if (is_fresh(query, path, stem)) {
    LC_PUSH(query->arena, &query->found, path);
    return;
  }
  query->found_stale = true;
  lc_notes_add(query->sources->notes,
               "%s was not used: by its time, another build wrote these remarks. Name it with "
               "--remarks to use it anyway",
               path);
}

static void search_folder(struct query *query, const char *folder) {
  struct lc_strings paths = folder_at(query->search, folder)->paths;
  LC_EACH (path, paths) {
    const char *stem = compile_stem(query, *path);
    if (is_from_gcc(*path) == lc_unit_is_gcc(query->unit) && (stem || is_from_linker(query, *path)))
      consider(query, *path, stem);
  }
}

// The compiler's own account of its flags, or else the build's; none if neither is known.
static struct lc_producer producer_of(const struct lc_unit *unit,
                                      struct lc_compile_commands commands, struct lc_arena *arena) {
  struct lc_producer producer = unit->producer;
  if (!producer.flags.count && commands.count == 1)
    producer.flags =
        lc_response_files_expand(commands.items[0].arguments, commands.items[0].folder, NULL, arena)
            .words;
  return producer;
}

static bool asks_for_remarks(const struct lc_producer *producer) {
  bool asks = false;
  LC_EACH (flag, producer->flags)
    if (lc_text_matches(*flag, "-fsave-optimization-record* -foptimization-record-*"))
      asks = true;
    else if (lc_text_equal(*flag, "-fno-save-optimization-record"))
      asks = false;
  return asks;
}

static void find_named_file(struct query *query, const struct lc_producer *producer) {
  const char *name = lc_producer_flag_value(producer, "-foptimization-record-file=");
  if (!name)
    return;
  const char *path = lc_sources_locate(
      query->sources, lc_path_resolve(query->arena, query->unit->folder, name), query->arena);
  // Its name tells nothing of the object, so its time is held against the module's alone.
  double time = lc_file_time(path);
  if (time && time <= query->sources->module_time + closing_seconds && time >= query->source_time &&
      !lc_strings_contain(&query->found, path))
    LC_PUSH(query->arena, &query->found, path);
  else if (time)
    consider(query, path, NULL);
}

static void add_stems(struct query *query) {
  struct lc_arena *arena = query->arena;
  const char *module = query->sources->module_path, *stem = lc_path_stem(arena, query->unit->path);
  LC_PUSH(arena, &query->stems, stem);
  LC_PUSH(arena, &query->stems, lc_path_name(query->unit->path));
  LC_PUSH(arena, &query->stems, lc_path_stem(arena, module));
  LC_PUSH(arena, &query->stems, lc_arena_printf(arena, "%s-%s", lc_path_name(module), stem));
  LC_PUSH(arena, &query->stems, lc_arena_printf(arena, "%s-%s", lc_path_stem(arena, module), stem));
  if (query->object)
    LC_PUSH(arena, &query->stems, lc_path_stem(arena, query->object));
}

static void find_files(struct query *query) {
  const struct lc_sources *sources = query->sources;
  const struct lc_unit *unit = query->unit;
  struct lc_arena *arena = query->arena;
  lc_strings_append(arena, &query->found, query->search->given_files);
  LC_EACH (folder, query->search->given_folders)
    search_folder(query, *folder);
  search_folder(query, sources->module_folder);
  if (query->object)
    search_folder(query, lc_sources_locate(sources, lc_path_folder(arena, query->object), arena));
  if (unit->folder)
    search_folder(query, lc_sources_locate(sources, unit->folder, arena));
  search_folder(query, lc_sources_locate(sources, lc_path_folder(arena, unit->path), arena));
}

// LLVM names a file relative to the deepest folder that holds both the file and the compiler's
// folder.
static const char *name_in_unit(const struct lc_unit *unit, const char *file) {
  LC_SCRATCH(scratch);
  const char *resolved = lc_path_resolve(&scratch, unit->folder, file), *found = NULL;
  const char *tail = lc_path_resolve(&scratch, NULL, file);
  LC_EACH (known, unit->files) {
    if (lc_text_equal(known->path, resolved))
      return known->path;
    if (lc_path_ends_with(known->path, tail) && unit->folder &&
        strncmp(known->path, unit->folder, strlen(known->path) - strlen(tail)) == 0)
      found = known->path;
  }
  return found;
}

// A verdict at a statement that left no code may still lead to its loop, through its call sites.
static void add_decisions(const struct lc_unit *unit, const struct lc_decisions *decisions,
                          struct lc_arena *arena, struct lc_decisions *result) {
  const char *latest_file = NULL, *name = NULL;
  LC_EACH (decision, *decisions) {
    if (!lc_text_equal(decision->at.file, latest_file))
      name = name_in_unit(unit, latest_file = decision->at.file);
    struct lc_decision named = *decision;
    named.at.file = name;
    named.call_sites = (__typeof__(named.call_sites)){0};
    LC_EACH (site, decision->call_sites) {
      struct lc_position at = {name_in_unit(unit, site->file), site->line, site->column};
      if (at.file && named.at.file)
        LC_PUSH(arena, &named.call_sites, at);
      else if (at.file)
        named.at = at;
    }
    if (named.at.file)
      LC_PUSH(arena, result, named);
  }
}

// Under LTO the linker's files have the vectorizer's decisions. GCC's compile step has none unless
// it was another build's, or made a fat object whose code was not used.
static void prefer_linker_files(struct query *query) {
  struct lc_strings kept = {0};
  bool has_linker_file = false;
  LC_EACH (path, query->found) {
    has_linker_file |= is_from_linker(query, *path);
    if (!is_from_gcc(*path) || !compile_stem(query, *path) ||
        lc_strings_contain(&query->search->given_files, *path))
      LC_PUSH(query->arena, &kept, *path);
  }
  if (has_linker_file)
    query->found = kept;
  else if (query->found.count && !query->found_stale && !query->search->given_files.count &&
           !lc_text_ends_with(query->sources->module_path, ".o"))
    lc_notes_add(query->sources->notes,
                 "the linker's remark files are missing, and under LTO the vectorizer runs there; "
                 "the link step needs -fsave-optimization-record too");
}

static bool is_empty(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !status.st_size;
}

// Some of a build's files are rightly empty, such as those of the compile steps under LTO.
static void note_absence(const struct query *query, bool is_expected) {
  struct lc_notes *notes = query->sources->notes;
  if (!query->found.count && !query->found_stale && is_expected)
    lc_notes_add(notes, "some remark files that the build asked for are missing. ccache restores "
                        "only the object, so rebuild with CCACHE_DISABLE=1; if they moved, name "
                        "their folder with --remarks");
  LC_EACH (path, query->found)
    if (!is_empty(*path) || is_from_gcc(*path))
      return;
  if (query->found.count)
    lc_notes_add(notes,
                 "the remark file %s is empty; if the build optimizes, rebuild to replace it",
                 query->found.items[0]);
}

struct lc_remarks lc_remark_search_unit(struct lc_remark_search *search, const struct lc_unit *unit,
                                        struct lc_compile_commands commands, bool linker_only,
                                        struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct query query = {
      .search = search, .sources = search->sources, .unit = unit, .arena = &scratch};
  query.object = commands.count == 1 ? commands.items[0].output : NULL;
  query.source_time = lc_file_time(lc_sources_locate(query.sources, unit->path, &scratch));
  struct lc_producer producer = producer_of(unit, commands, &scratch);
  bool is_asked = asks_for_remarks(&producer);
  // A compiler that records its flags tells whether it wrote remarks at all.
  if (!linker_only && (is_asked || !unit->producer.flags.count)) {
    add_stems(&query);
    find_named_file(&query, &producer);
  }
  find_files(&query);
  if (producer.lto != LC_LTO_NONE)
    prefer_linker_files(&query);
  note_absence(&query, is_asked && !linker_only);
  struct lc_remarks remarks = {.were_asked_for =
                                   is_asked || query.found.count || query.found_stale};
  LC_EACH (path, query.found)
    add_decisions(
        unit, lc_memo_get(&search->memo, read_file, query.sources->notes, *path, strlen(*path) + 1),
        arena, &remarks.decisions);
  return remarks;
}
