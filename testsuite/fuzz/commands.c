// compile_commands.json, and the flags in it or in DW_AT_producer.
#include "fuzz.h"

#include "source/compilation_database.h"
#include "source/flags.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  LC_SCRATCH(arena);
  struct lc_compile_commands commands = {0};
  if (is_accepted(lc_compile_commands_read(as_file(data, size, &arena), &arena, &commands)))
    LC_EACH (command, commands)
      lc_parse_flags_of_command(command, NULL, &arena);
  const char *producer = size ? lc_arena_strndup(&arena, (const char *)data, size) : "";
  lc_parse_flags_pick(lc_command_line_split(producer, &arena), "/", NULL, &arena);
  return 0;
}
