// How a function was compiled. GCC writes its flags after its version in DWARF; clang writes its
// whole command line there under -grecord-command-line, and otherwise the plugin's data may tell.
#include "advice/build_info.h"
#include "base/text.h"
#include "report/steps.h"

#include <string.h>

static bool bears_on_speed(const char *flag) {
  return lc_text_matches(flag, "-[Ofm]*") &&
         !lc_text_matches(flag, "-fplugin* -fsave-* -fdebug-* -ffile-prefix* -fdiagn* -fintrinsic* "
                                "-fpre-incl* -fasynchronous*");
}

// Later flags override earlier ones.
static void read_flag(struct lc_build_facts *build, const char *flag) {
  if (lc_text_starts_with(flag, "-O"))
    build->is_optimized = lc_text_matches(flag, "-O[234f]*") ? LC_YES : LC_NO;
  else if (lc_text_matches(flag, "-march=* -mcpu=*"))
    build->target = strchr(flag, '=') + 1;
  else if (lc_text_starts_with(flag, "-mavx"))
    build->is_specialized = LC_YES;
  else if (lc_text_ends_with(flag, "omit-frame-pointer"))
    build->keeps_frame_pointer = lc_text_starts_with(flag, "-fno-") ? LC_YES : LC_NO;
}

static bool has_decisions(const struct lc_source_unit *sources) {
  LC_EACH (loop, sources->loops)
    if (loop->decisions.count)
      return true;
  return sources->origin == LC_SOURCE_FROM_PLUGIN;
}

struct lc_build_facts lc_compilation_of(const struct lc_module *module, uint32_t function,
                                        struct lc_arena *arena) {
  const struct lc_unit *unit = lc_module_unit_of(module, function);
  if (!unit)
    return (struct lc_build_facts){0};
  const struct lc_source_unit *sources = lc_catalog_unit(module->catalog, unit);
  struct lc_producer producer = lc_build_producer(module->catalog, unit, arena);
  struct lc_build_facts build = {.compiler = producer.name ? producer.name : "an unknown compiler",
                                 .producer = producer};
  if (producer.flags.count && lc_producer_takes_known_flags(&producer)) {
    struct lc_strings flags = {0};
    build.is_optimized = build.is_specialized = build.keeps_frame_pointer = LC_NO;
    LC_EACH (flag, producer.flags)
      if (bears_on_speed(*flag)) {
        read_flag(&build, *flag);
        LC_PUSH(arena, &flags, *flag);
      }
    build.flags = lc_strings_join(arena, &flags, " ");
  }
  // The plugin's data keeps only the flags that steer the optimizer.
  if (!unit->producer.flags.count && build.keeps_frame_pointer == LC_NO)
    build.keeps_frame_pointer = LC_UNKNOWN;
  build.has_decisions = sources && has_decisions(sources);
  if (sources && sources->origin == LC_SOURCE_FROM_PLUGIN && sources->cpu)
    build.target = sources->cpu;
  if (build.target && build.is_specialized != LC_YES)
    build.is_specialized = lc_text_matches(build.target, "generic x86-64 armv8-a") ? LC_NO : LC_YES;
  return build;
}
