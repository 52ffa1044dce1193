#include "render/format/terminal.h"

#include "base/text.h"
#include "render/format/escape.h"

#include <string.h>
#include <unistd.h>

enum { PARAGRAPH_WIDTH = 100 };

static const char *const style_codes[] = {
    [LC_STRONG] = "1", [LC_FAINT] = "2", [LC_GOOD] = "32", [LC_BAD] = "31"};

struct lc_page lc_page_for(FILE *file) {
  const char *no_color = getenv("NO_COLOR");
  bool refused = (no_color && *no_color) || lc_text_equal(getenv("TERM"), "dumb");
  return (struct lc_page){file, !refused && isatty(fileno(file))};
}

LC_PRINTF(3, 0)
static void print(const struct lc_page *page, enum lc_style style, const char *format,
                  va_list values) {
  LC_SCRATCH(scratch);
  const char *text = lc_escape_unprintable(&scratch, lc_arena_vprintf(&scratch, format, values));
  if (page->has_colour && style != LC_PLAIN)
    fprintf(page->file, "\033[%sm%s\033[0m", style_codes[style], text);
  else
    fputs(text, page->file);
}

void lc_page_print(const struct lc_page *page, enum lc_style style, const char *format, ...) {
  va_list values;
  va_start(values, format);
  print(page, style, format, values);
  va_end(values);
}

void lc_page_end_line(const struct lc_page *page) {
  fputc('\n', page->file);
}

void lc_page_line(const struct lc_page *page, enum lc_style style, const char *format, ...) {
  va_list values;
  va_start(values, format);
  print(page, style, format, values);
  va_end(values);
  lc_page_end_line(page);
}

void lc_page_paragraph(const struct lc_page *page, const char *lead, const char *text) {
  LC_SCRATCH(scratch);
  size_t indent = lc_text_width(lead), column = indent;
  lc_page_print(page, LC_PLAIN, "%s", lead);
  char *rest = lc_arena_strdup(&scratch, lc_escape_unprintable(&scratch, text));
  for (const char *word; (word = strsep(&rest, " "));) {
    size_t width = lc_text_width(word);
    if (column > indent && column + 1 + width > PARAGRAPH_WIDTH) {
      fprintf(page->file, "\n%*s", (int)indent, "");
      column = indent;
    }
    fprintf(page->file, "%s%s", column > indent ? " " : "", word);
    column += width + (column > indent);
  }
  lc_page_end_line(page);
}
