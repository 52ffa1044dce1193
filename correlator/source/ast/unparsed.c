// After an error clang may drop a whole statement or function, as when a macro from a missing
// header writes the function's head. The loops there are found by their tokens: brackets give the
// extent, and a header such as `i = 0; i < 4; i++` the counter. Nothing is known of types.
#include "source/ast/unparsed.h"

#include "base/text.h"
#include "source/ast/pragmas.h"

#include <ctype.h>
#include <string.h>

enum { MAX_DEPTH = 256, MAX_TEXT_LENGTH = 200, PRAGMA_TOKENS = 4 };

struct reader {
  struct lc_parse *parse;
  struct lc_tokens tokens;
  struct lc_found_loops *found;
  size_t parsed; // so many of those loops come from the syntax tree
};

// Tokens, as [from, to).
struct span {
  size_t from, to;
};

static bool is(const struct reader *reader, size_t at, const char *words) {
  const char *text = at < reader->tokens.count ? reader->tokens.items[at].text : "";
  return *text && lc_words_contain(words, text, strlen(text));
}

static struct lc_position position_of(const struct reader *reader, size_t at) {
  return lc_offset_position(reader->parse,
                            reader->tokens.items[LC_MIN(at, reader->tokens.count - 1)].at);
}

// The first of `words` outside brackets, or the bracket that closes around `at`.
static size_t find(const struct reader *reader, size_t at, const char *words) {
  for (int depth = 0; at < reader->tokens.count; at++) {
    if (!depth && is(reader, at, words))
      break;
    depth += is(reader, at, "( [ {") - is(reader, at, ") ] }");
    if (depth < 0)
      break;
  }
  return at;
}

static size_t after_brackets(const struct reader *reader, size_t opening) {
  return find(reader, opening + 1, "") + 1;
}

static size_t after_statement(const struct reader *reader, size_t at, unsigned depth) {
  while (is(reader, at, "_Pragma"))
    at += PRAGMA_TOKENS;
  if (is(reader, at, "{"))
    return after_brackets(reader, at);
  if (depth < MAX_DEPTH && is(reader, at, "do"))
    return find(reader, after_statement(reader, at + 1, depth + 1), ";") + 1;
  bool has_header = is(reader, at + 1, "(");
  // An unknown macro before a block stands for a header of some kind.
  if (depth == MAX_DEPTH || !has_header ||
      !(is(reader, at, "for while if switch") || is(reader, after_brackets(reader, at + 1), "{")))
    return find(reader, at, ";") + 1;
  size_t end = after_statement(reader, after_brackets(reader, at + 1), depth + 1);
  if (is(reader, at, "if") && is(reader, end, "else"))
    return after_statement(reader, end + 1, depth + 1);
  return end;
}

static struct lc_constant number_at(const struct reader *reader, size_t at) {
  const char *text = at < reader->tokens.count ? reader->tokens.items[at].text : "";
  char *end;
  long long value = strtoll(text, &end, 0);
  return (struct lc_constant){isdigit((unsigned char)*text) && !end[strspn(end, "uUlL")], value};
}

static bool holds(const struct reader *reader, struct span span, const char *words) {
  for (size_t at = span.from; at < span.to; at++)
    if (is(reader, at, words))
      return true;
  return false;
}

static bool changes(const struct reader *reader, struct span span, const char *variable) {
  for (size_t at = span.from; at < span.to; at++)
    if (is(reader, at, variable) &&
        (is(reader, at - 1, "++ -- &") || is(reader, at + 1, "++ -- = += -= *= /= <<= >>=")))
      return true;
  return false;
}

// `step` is `i++`, `--i` or `i += 2`.
static void read_step(const struct reader *reader, struct span step, struct lc_source_loop *loop) {
  size_t name = step.from + is(reader, step.from, "++ --");
  if (step.to - step.from == 2 && holds(reader, step, "++ --"))
    loop->step = (struct lc_constant){true, 1};
  else if (step.to - step.from == 3 && is(reader, name + 1, "+= -="))
    loop->step = number_at(reader, name + 2);
  if (holds(reader, step, "-- -="))
    loop->step.value = -loop->step.value;
  if (loop->step.known)
    loop->counter = lc_arena_strdup(reader->parse->arena, reader->tokens.items[name].text);
}

static void read_counter(const struct reader *reader, struct span header, struct span body,
                         struct lc_source_loop *loop) {
  struct span test = {.from = find(reader, header.from, ";") + 1};
  if (test.from > header.to) {
    loop->statement = LC_STATEMENT_RANGE_FOR;
    return;
  }
  test.to = find(reader, test.from, ";");
  read_step(reader, (struct span){test.to + 1, header.to}, loop);
  if (!loop->counter)
    return;
  if (!holds(reader, test, loop->counter) || changes(reader, test, loop->counter) ||
      changes(reader, body, loop->counter)) {
    loop->counter = NULL;
    loop->step.known = false;
    return;
  }
  if (test.from - header.from >= 4 && is(reader, test.from - 4, loop->counter) &&
      is(reader, test.from - 3, "="))
    loop->first = number_at(reader, test.from - 2);
  if (test.to - test.from == 3 && is(reader, test.from + 1, "<"))
    loop->limit = number_at(reader, test.from + 2);
  if (loop->first.known && loop->limit.known && loop->step.value == 1 && !loop->has_early_exit)
    loop->trip_count = (struct lc_constant){true, LC_MAX(loop->limit.value - loop->first.value, 0)};
}

static struct lc_source_loop read_loop(const struct reader *reader, size_t keyword) {
  struct lc_parse *parse = reader->parse;
  bool is_do = is(reader, keyword, "do");
  struct span body = {is_do ? keyword + 1 : after_brackets(reader, keyword + 1),
                      LC_MIN(after_statement(reader, keyword, 0), reader->tokens.count)};
  struct lc_source_loop loop = {.at = position_of(reader, keyword),
                                .body = position_of(reader, body.from),
                                .end = position_of(reader, body.to - 1),
                                .statement = is_do ? LC_STATEMENT_DO : LC_STATEMENT_WHILE,
                                .has_early_exit = holds(reader, body, "break return goto throw")};
  loop.start = loop.at;
  struct lc_offset line = reader->tokens.items[keyword].at;
  line.offset -= LC_MIN(loop.at.column - 1, line.offset);
  loop.text = lc_line_copy(parse->arena, lc_offset_text(parse, line), MAX_TEXT_LENGTH);
  size_t first = keyword;
  while (first >= PRAGMA_TOKENS && is(reader, first - PRAGMA_TOKENS, "_Pragma"))
    first -= PRAGMA_TOKENS;
  for (; first < keyword; first += PRAGMA_TOKENS)
    lc_loop_add_pragma(parse, reader->tokens.items[first + 2], &loop);
  if (is(reader, keyword, "for")) {
    loop.statement = LC_STATEMENT_FOR;
    read_counter(reader, (struct span){keyword + 2, body.from - 1}, body, &loop);
  }
  return loop;
}

// Neither a `do` that runs once nor the `while` that ends a `do` starts a loop. A `while` with an
// empty body looks like the latter, and is missed.
static bool starts_loop(const struct reader *reader, size_t at) {
  if (is(reader, at, "do"))
    return !is(reader, after_statement(reader, at + 1, 0) + 2, "0 false");
  return is(reader, at, "for while") && is(reader, at + 1, "(") &&
         (is(reader, at, "for") || !is(reader, after_brackets(reader, at + 1), ";"));
}

static bool was_parsed(const struct reader *reader, struct lc_position at) {
  for (size_t index = 0; index < reader->parsed; index++)
    if (lc_position_equal(reader->found->items[index].at, at))
      return true;
  return false;
}

static uint32_t distance_to_parent(const struct lc_found_loops *found, struct lc_position at) {
  for (size_t back = 1; back <= found->count; back++) {
    const struct lc_source_loop *other = &found->items[found->count - back];
    if (lc_text_equal(other->at.file, at.file) && lc_position_compare(other->at, at) <= 0 &&
        lc_position_compare(at, other->end) <= 0)
      return (uint32_t)back;
  }
  return 0;
}

void lc_file_find_unparsed_loops(struct lc_parse *parse, CXFile file,
                                 struct lc_found_loops *found) {
  LC_SCRATCH(scratch);
  struct lc_offset start = {file, 0};
  struct lc_tokens written =
      lc_tokens_read(parse, start, (unsigned)strlen(lc_offset_text(parse, start)), &scratch);
  struct reader reader = {parse, lc_tokens_preprocess(parse, written, &scratch), found,
                          found->count};
  for (size_t at = 0; at < reader.tokens.count; at++)
    if (starts_loop(&reader, at) && !was_parsed(&reader, position_of(&reader, at))) {
      struct lc_source_loop loop = read_loop(&reader, at);
      LC_PUSH(&parse->scratch, &found->parents, distance_to_parent(found, loop.at));
      LC_PUSH(&parse->scratch, found, loop);
    }
}
