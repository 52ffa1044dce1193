#include "cli/formats.h"

#include "base/text.h"

void lc_formats_add_diagnostics(struct lc_formats *formats, struct lc_invocation *invocation) {
  const struct lc_option options[] = {
      {"diagnostics", NULL, "Print FILE:LINE:COLUMN: lines, as a compiler does, for an editor",
       .flag = &formats->diagnostics},
      {"sarif", NULL, "Print the same as SARIF 2.1.0, for code scanning", .flag = &formats->sarif}};
  lc_invocation_add_options(invocation, options, LC_COUNT_OF(options));
}

struct lc_error *lc_formats_check(const struct lc_formats *formats,
                                  const struct lc_invocation *invocation) {
  const struct {
    const char *name;
    bool is_given;
  } options[] = {{"csv", formats->csv},
                 {"markdown", formats->markdown},
                 {"diagnostics", formats->diagnostics},
                 {"sarif", formats->sarif},
                 {"json", invocation->json}};
  const char *printing = NULL;
  for (size_t at = 0; at < LC_COUNT_OF(options); at++) {
    if (!options[at].is_given)
      continue;
    if (printing)
      return lc_error_format("--%s and --%s would both print; choose one", printing,
                             options[at].name);
    printing = options[at].name;
  }
  if (printing && formats->html && lc_output_is_stdout(formats->html))
    return lc_error_format("--html %s and --%s would both print; name a file for the page",
                           formats->html, printing);
  return NULL;
}

struct lc_error *lc_formats_find_table(struct lc_formats *formats, const void *tables,
                                       size_t size) {
  if (!formats->csv)
    return NULL;
  LC_SCRATCH(scratch);
  struct lc_strings names = {0};
  for (const char *table = tables, *key; (key = *(const char *const *)table); table += size) {
    formats->table = names.count;
    if (lc_text_equal(key, formats->csv))
      return NULL;
    LC_PUSH(&scratch, &names, key);
  }
  return lc_error_format("there is no table '%s'; --csv takes one of %s", formats->csv,
                         lc_strings_join(&scratch, &names, ", "));
}

void lc_formats_print_diagnostics(const struct lc_formats *formats,
                                  struct lc_invocation *invocation,
                                  struct lc_diagnostics diagnostics) {
  if (formats->sarif)
    lc_print_sarif(invocation->terminal.file, &diagnostics, &invocation->notes);
  else
    lc_print_diagnostics(&invocation->terminal, &diagnostics);
}
