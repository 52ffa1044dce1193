// LLVM's remark files, in YAML or as a bitstream, through LLVM-C. A message is the values of the
// remark's arguments, joined.
#include "source/remark_files.h"

#include "base/file.h"
#include "base/text.h"
#include "source/remark.h"

#include <llvm-c/Remarks.h>
#include <string.h>

// LLVM's parser strips the quotes around a YAML string, but leaves those in it doubled.
static char *text_of(LLVMRemarkStringRef string, struct lc_arena *arena) {
  uint32_t length = LLVMRemarkStringGetLen(string);
  char *text = lc_arena_strndup(arena, length ? LLVMRemarkStringGetData(string) : "", length);
  char *kept = text;
  for (const char *next = text; *next; next += 1 + (next[0] == '\'' && next[1] == '\''))
    *kept++ = *next;
  *kept = '\0';
  return text;
}

static void add_entry(LLVMRemarkEntryRef entry, struct lc_arena *arena,
                      struct lc_decisions *decisions) {
  LC_SCRATCH(scratch);
  LLVMRemarkDebugLocRef location = LLVMRemarkEntryGetDebugLoc(entry);
  const char *pass = text_of(LLVMRemarkEntryGetPassName(entry), &scratch);
  if (!location || !lc_llvm_pass_matters(pass, strlen(pass)))
    return;
  struct lc_strings parts = {0};
  for (LLVMRemarkArgRef part = LLVMRemarkEntryGetFirstArg(entry); part;
       part = LLVMRemarkEntryGetNextArg(part, entry))
    LC_PUSH(&scratch, &parts, text_of(LLVMRemarkArgGetValue(part), &scratch));
  struct lc_decision remark = {
      .pass = pass,
      .name = text_of(LLVMRemarkEntryGetRemarkName(entry), &scratch),
      .message = lc_strings_join(&scratch, &parts, ""),
      .at = {text_of(LLVMRemarkDebugLocGetSourceFilePath(location), &scratch),
             LLVMRemarkDebugLocGetSourceLine(location),
             LLVMRemarkDebugLocGetSourceColumn(location)},
      .function = text_of(LLVMRemarkEntryGetFunctionName(entry), &scratch),
      .applied = LLVMRemarkEntryGetType(entry) == LLVMRemarkTypePassed};
  lc_decisions_add_llvm(decisions, remark, arena);
}

struct lc_error *lc_llvm_remarks_read(const char *path, struct lc_arena *arena,
                                      struct lc_decisions *decisions) {
  LC_SCRATCH(scratch);
  struct lc_text text;
  LC_TRY(lc_file_read(path, &scratch, &text));
  if (!text.size)
    return NULL;
  LLVMRemarkParserRef parser = lc_text_starts_with(text.bytes, "RMRK")
                                   ? LLVMRemarkParserCreateBitstream(text.bytes, text.size)
                                   : LLVMRemarkParserCreateYAML(text.bytes, text.size);
  for (LLVMRemarkEntryRef entry; (entry = LLVMRemarkParserGetNext(parser));) {
    add_entry(entry, arena, decisions);
    LLVMRemarkEntryDispose(entry);
  }
  struct lc_error *error = NULL;
  if (LLVMRemarkParserHasError(parser))
    error = lc_error_format(
        "cannot read the remarks in %s (%s); rebuild with -fsave-optimization-record=yaml", path,
        lc_line_copy(&scratch, LLVMRemarkParserGetErrorMessage(parser), 120));
  LLVMRemarkParserDispose(parser);
  return error;
}
