// A bug report: the answer, the builds and their times, how to repeat it, the reproducer, the
// loops, the experiments.
#include "render/format/markdown.h"
#include "base/text.h"
#include "render/diff/output.h"
#include "render/loops/wording.h"
#include "render/triage/output.h"
#include "render/triage/reproducer_output.h"
#include "render/triage/wording.h"

static void print_paragraph(FILE *file, const char *lead, const char *text) {
  LC_SCRATCH(scratch);
  fprintf(file, "%s%s\n\n", lead, lc_markdown_text(text, &scratch));
}

static void print_builds(FILE *file, const struct lc_triage *triage) {
  LC_SCRATCH(scratch);
  fputs("| Build | Command | Compiler | CPU time |\n| --- | --- | --- | ---: |\n", file);
  LC_EACH_SIDE (side) {
    const char *version = triage->options.toolchains[side].version;
    fprintf(file, "| %s | %s | %s | %.3f s |\n", lc_side_name(side),
            lc_markdown_text(triage->variants[side].command, &scratch),
            lc_markdown_text(version ? version : "unknown", &scratch), triage->whole.seconds[side]);
  }
  fputc('\n', file);
  const struct lc_profile_machine *machine = &triage->variants[LC_SIDE_NEW].profile.machine;
  print_paragraph(file, "New / base: ",
                  lc_arena_printf(&scratch, "%s%s.", lc_wording_timing(triage, &scratch),
                                  lc_wording_optional(" (%s)", machine->cpu_title, &scratch)));
  fputs("To repeat it, with loopcorr " LOOPCORR_VERSION ":\n\n", file);
  const char *command = triage->options.command_line;
  lc_markdown_block(file, "sh", &(struct lc_strings){&command, 1, 1});
}

static void print_trials(FILE *file, const struct lc_triage *triage) {
  LC_SCRATCH(scratch);
  if (triage->trials.count)
    fputs("\n### Experiments\n\n| Loop | Build | Change | Tests | Code | New / base | Result |\n"
          "| --- | --- | --- | --- | --- | --- | --- |\n",
          file);
  LC_EACH (trial, triage->trials) {
    struct lc_trial_wording wording = lc_wording_trial(trial, &scratch);
    const char *cells[] = {lc_wording_position(trial->pair->new->at, &scratch),
                           lc_side_name(trial->side),
                           wording.change,
                           trial->cause ? trial->cause : "",
                           wording.code,
                           wording.ratio,
                           wording.result};
    for (size_t i = 0; i < LC_COUNT_OF(cells); i++)
      fprintf(file, "| %s ", lc_markdown_text(cells[i], &scratch));
    fputs("|\n", file);
  }
}

void lc_print_triage_markdown(FILE *file, const struct lc_triage *triage, bool shows_all) {
  LC_SCRATCH(scratch);
  print_paragraph(file, "## ", lc_wording_headline(triage, &scratch));
  struct lc_triage_fields fields = lc_wording_triage_summary(triage, &scratch);
  LC_EACH (field, fields)
    if (!lc_text_equal(field->label, "reproducer")) // it has a section
      fprintf(file, "- **%s:** %s\n", field->label, lc_markdown_text(field->text, &scratch));
  if (fields.count)
    fputc('\n', file);
  struct lc_strings caveats = lc_wording_caveats(triage, &scratch);
  LC_EACH (caveat, caveats)
    print_paragraph(file, "", *caveat);
  print_builds(file, triage);
  if (triage->reproducer.pair)
    lc_print_reproducer_markdown(file, triage);
  lc_print_diff_pairs_markdown(file, &triage->diff, shows_all);
  print_trials(file, triage);
}
