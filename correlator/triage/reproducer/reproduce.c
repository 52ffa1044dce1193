// A draft is chosen and shrunk while it has line tables, which the model needs to find the loop.
// Then it is stripped, and written with the pass's dumps.
#include "triage/reproducer/reproduce.h"

#include "base/text.h"
#include "cpu/demangle.h"
#include "triage/reproducer/choice.h"
#include "triage/reproducer/dumps.h"
#include "triage/reproducer/reduce.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_STEM = 40 };

// What is to be written.
struct contents {
  struct lc_draft draft;
  struct lc_pass_dumps dumps;
  size_t unreduced_lines;
};

struct lc_reproducer_folder lc_reproducer_folder_of(const struct lc_triage_options *options) {
  return (struct lc_reproducer_folder){options->reproducer, options->workspace.sources};
}

static size_t count_lines(const char *text) {
  size_t count = 1; // the folder adds one
  for (; (text = strchr(text, '\n')); text++)
    count++;
  return count;
}

static struct lc_error *reduce(struct contents *contents, enum lc_side owner) {
  struct lc_draft *draft = &contents->draft;
  struct lc_triage *triage = draft->triage;
  struct lc_standalone whole = draft->sides[LC_SIDE_NEW];
  if (!lc_standalone_is_ir(&whole) || !lc_draft_has_one_input(draft) || !draft->shows_gap)
    return NULL;
  lc_notes_absorb(
      triage->workspace.notes,
      lc_draft_reduce(draft, &triage->options.toolchains[owner], triage->options.max_reductions));
  if (draft->sides[LC_SIDE_NEW].text == whole.text)
    return NULL;
  whole.command = draft->sides[owner].command;
  LC_TRY(lc_standalone_strip(&whole, draft->folder, triage->workspace.arena));
  contents->unreduced_lines = count_lines(whole.text);
  return NULL;
}

static struct lc_error *strip(struct lc_draft *draft, enum lc_side owner) {
  struct lc_arena *arena = draft->triage->workspace.arena;
  struct lc_standalone *other = &draft->sides[lc_side_other(owner)];
  bool has_one_input = lc_draft_has_one_input(draft);
  LC_TRY(lc_standalone_strip(&draft->sides[owner], draft->folder, arena));
  if (!has_one_input)
    return lc_standalone_strip(other, draft->folder, arena);
  other->text = draft->sides[owner].text;
  return NULL;
}

// The commands are run once as the reader will run them.
static struct lc_error *check_outputs(const struct lc_draft *draft) {
  LC_SCRATCH(scratch);
  const char *outputs[LC_SIDE_COUNT];
  LC_EACH_SIDE (side)
    LC_TRY(lc_standalone_compile(&draft->sides[side], draft->folder, "final", "-S -o -",
                                 &outputs[side], &scratch));
  if (lc_text_equal(outputs[LC_SIDE_BASE], outputs[LC_SIDE_NEW]))
    return lc_error_format("without debug info, both commands print the same");
  return NULL;
}

static struct lc_error *make_contents(struct contents *contents) {
  struct lc_draft *draft = &contents->draft;
  struct lc_triage *triage = draft->triage;
  if (mkdir(draft->folder, 0777) != 0)
    return lc_error_format("cannot make %s: %s", draft->folder, strerror(errno));
  enum lc_side owner = LC_SIDE_NEW;
  LC_TRY(lc_draft_choose(draft, &owner));
  LC_TRY(reduce(contents, owner));
  LC_TRY(strip(draft, owner));
  LC_TRY(check_outputs(draft));
  const struct lc_pass_result *pass = &triage->pass;
  if (pass->pair == draft->pair && pass->name)
    lc_error_destroy(lc_pass_dumps_take(&draft->sides[pass->side], pass, draft->folder,
                                        triage->workspace.arena, &contents->dumps));
  return NULL;
}

// "step" for ns::Hash<4>::step(int), and "main_omp_outlined" for main.omp_outlined.
static const char *stem_of(const char *symbol, struct lc_arena *arena) {
  char *stem = LC_NEW(arena, char, MAX_STEM + 1);
  size_t length = 0;
  int depth = 0;
  for (const char *at = lc_demangle(symbol, arena); *at && (*at != '(' || depth || !length); at++) {
    depth += !!strchr("<(", *at) - !!strchr(">)", *at);
    if (depth > 0 || strchr(">)", *at))
      continue;
    if (strchr(": ", *at))
      length = 0;
    else if (length < MAX_STEM && (length || isalnum((unsigned char)*at)))
      stem[length++] = isalnum((unsigned char)*at) ? *at : '_';
  }
  stem[length] = '\0';
  return length ? stem : "function";
}

static struct lc_error *write_file(const struct lc_draft *draft, const char *infix,
                                   const char *extension, const char *text, const char **name) {
  struct lc_arena *arena = draft->triage->workspace.arena;
  struct lc_reproducer_folder folder = lc_reproducer_folder_of(&draft->triage->options);
  *name = lc_arena_printf(arena, "%s%s.%s", stem_of(draft->symbol, arena), infix, extension);
  return lc_reproducer_folder_write(&folder, name, text, arena);
}

static struct lc_error *write_contents(const struct contents *contents, struct lc_reproducer *out) {
  const struct lc_draft *draft = &contents->draft;
  const struct lc_pass_dumps *dumps = &contents->dumps;
  struct lc_arena *arena = draft->triage->workspace.arena;
  const struct lc_standalone *fast = &draft->sides[LC_SIDE_BASE],
                             *slow = &draft->sides[LC_SIDE_NEW];
  *out = (struct lc_reproducer){draft->pair,
                                .omits_pass = draft->omits_pass,
                                .text = slow->text,
                                .is_ir = lc_standalone_is_ir(slow),
                                .names_cpu = strstr(slow->text, "\"target-cpu\"="),
                                .lines = count_lines(slow->text),
                                .ratio = draft->verdict.ratio,
                                .shows_gap = draft->shows_gap,
                                .is_faithful = draft->is_faithful};
  if (contents->unreduced_lines > out->lines)
    out->unreduced_lines = contents->unreduced_lines;
  LC_TRY(write_file(draft, "", slow->extension, slow->text, &out->inputs[LC_SIDE_NEW]));
  out->inputs[LC_SIDE_BASE] = out->inputs[LC_SIDE_NEW];
  if (!lc_draft_has_one_input(draft))
    LC_TRY(write_file(draft, "-fast", fast->extension, fast->text, &out->inputs[LC_SIDE_BASE]));
  LC_EACH_SIDE (side)
    out->commands[side] =
        lc_arena_printf(arena, "%s -S -o - %s", lc_shell_join(&draft->sides[side].command, arena),
                        out->inputs[side]);
  if (!dumps->before)
    return NULL;
  LC_TRY(write_file(draft, "-before", dumps->extension, dumps->before, &out->before));
  return write_file(draft, "-after", dumps->extension, dumps->after, &out->after);
}

static const struct lc_pair *worst_pair(const struct lc_triage *triage) {
  if (triage->pass.pair)
    return triage->pass.pair;
  LC_EACH (pair, triage->diff.pairs)
    if (pair->verdict == LC_VERDICT_SLOWER && !pair->never_ran && !pair->judged_with &&
        pair->sides && pair->new->function_index != LC_NO_INDEX)
      return pair;
  return NULL;
}

struct lc_error *lc_triage_reproduce(struct lc_triage *triage) {
  struct lc_workspace *workspace = &triage->workspace;
  struct contents contents = {
      .draft = {triage, worst_pair(triage),
                .folder = lc_path_resolve(workspace->arena, workspace->folder, "reproducer")}};
  if (!contents.draft.pair) {
    lc_notes_add(workspace->notes, "there is no reproducer, as no loop is slower");
    return NULL;
  }
  lc_workspace_progress(workspace, "making the reproducer");
  struct lc_error *error = make_contents(&contents);
  if (!error)
    error = lc_interruptions_check(0);
  if (!error)
    error = write_contents(&contents, &triage->reproducer);
  if (error) {
    triage->reproducer = (struct lc_reproducer){0};
    lc_notes_add(workspace->notes, "there is no reproducer: %s", error->message);
  }
  lc_error_destroy(error);
  return lc_interruptions_check(0);
}
