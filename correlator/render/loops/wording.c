#include "render/loops/wording.h"

#include "analysis/selector.h"
#include "base/text.h"
#include "profile/core_shares.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 60, TIME_COLUMN = 3 };

const char *lc_wording_position(struct lc_position at, struct lc_arena *arena) {
  return at.file ? lc_arena_printf(arena, "%s:%u", lc_path_name(at.file), at.line) : "?";
}

const char *lc_wording_function(const char *name, struct lc_arena *arena) {
  if (!name)
    return "a function with no symbol";
  const char *stem = lc_function_stem(name, arena);
  return strlen(name) > LONGEST_NAME && *stem && strchr(name, '(')
             ? lc_arena_printf(arena, "%s(...)", stem)
             : name;
}

const char *lc_wording_place(const struct lc_source_loop_result *source_loop,
                             struct lc_arena *arena) {
  if (source_loop->is_function)
    return lc_arena_printf(arena, "%s at %s", lc_wording_function(source_loop->function, arena),
                           lc_wording_position(source_loop->at, arena));
  const char *place = lc_wording_position(source_loop->at, arena);
  if (source_loop->function)
    place = lc_arena_printf(arena, "%s in %s", place,
                            lc_wording_function(source_loop->function, arena));
  if (!source_loop->inlined_at.count)
    return place;
  return lc_arena_printf(arena, "%s, inlined at %s", place,
                         lc_wording_position(LC_LAST(source_loop->inlined_at).at, arena));
}

const char *lc_wording_roles(unsigned roles, struct lc_arena *arena) {
  struct lc_strings names = {0};
  for (; roles; roles &= roles - 1)
    LC_PUSH(arena, &names, lc_role_name(roles & -roles));
  return names.count ? lc_strings_join(arena, &names, ", ") : "?";
}

const char *lc_wording_shape(const struct lc_shape *shape, struct lc_arena *arena) {
  if (!shape->factor)
    return " ?";
  if (shape->vector_width <= 1)
    return lc_arena_printf(arena, "%2u", shape->factor);
  const char *text = lc_arena_printf(arena, "%2u = %u wide", shape->factor, shape->vector_width);
  if (shape->interleave > 1 && shape->unroll > 1)
    return lc_arena_printf(arena, "%s x %u x %u", text, shape->interleave, shape->unroll);
  uint32_t vectors = shape->factor / shape->vector_width;
  return vectors > 1 ? lc_arena_printf(arena, "%s x %u", text, vectors) : text;
}

const char *lc_wording_cycles(double cycles, struct lc_arena *arena) {
  return isnan(cycles) ? "?" : lc_arena_printf(arena, "%.2f", cycles);
}

const char *lc_wording_coverage(double coverage, struct lc_arena *arena) {
  if (coverage == 0)
    return "0";
  return coverage < 0.05 ? "<0.1%" : lc_arena_printf(arena, "%.1f%%", coverage);
}

const char *lc_wording_fate(const struct lc_source_loop_result *source_loop,
                            struct lc_arena *arena) {
  switch (source_loop->fate) {
  case LC_FATE_UNROLLED:
    return "was fully unrolled";
  case LC_FATE_LIBCALL:
    if (source_loop->library_call && lc_text_after(source_loop->library_call, LC_REPEAT_PREFIX))
      return lc_arena_printf(arena, "became %s", source_loop->library_call);
    return source_loop->library_call
               ? lc_arena_printf(arena, "became a call to %s", source_loop->library_call)
               : "became a library routine";
  case LC_FATE_DELETED:
    return "was deleted: no code is left of its body";
  case LC_FATE_LOOP:
    return lc_arena_printf(arena, "was %s with the loop at %s, and runs in its binary loops",
                           source_loop->transformations & LC_FUSED ? "fused" : "collapsed",
                           lc_wording_position(source_loop->host, arena));
  default:
    return "has no binary loop of its own, and what became of it is unknown";
  }
}

const char *lc_wording_remainder(const struct lc_remainder_result *remainder,
                                 struct lc_arena *arena) {
  if (!remainder->ranges.count)
    return "a masked last iteration in place of a tail";
  return lc_arena_printf(arena, "a %s %s of up to %u iteration%s",
                         remainder->is_masked ? "masked" : "straight-line",
                         lc_role_name(remainder->role), remainder->max_iterations,
                         lc_plural(remainder->max_iterations));
}

const char *lc_wording_trust(enum lc_evidence_kind evidence, double error_percent,
                             struct lc_arena *arena) {
  static const char *const kinds[] = {[LC_EVIDENCE_LLVM] = "by LLVM's tables alone",
                                      [LC_EVIDENCE_PUBLISHED] = "from published figures",
                                      [LC_EVIDENCE_TIMED] = "timed",
                                      [LC_EVIDENCE_UNSTATED] = "not checked"};
  return lc_arena_printf(arena, "%s, error about %.0f%%", kinds[evidence], ceil(error_percent));
}

const char *lc_wording_evidence(const struct lc_cpu *cpu, struct lc_arena *arena) {
  if (cpu->evidence == LC_EVIDENCE_LLVM && !lc_cpu_has_own_tables(cpu))
    return lc_arena_printf(arena, "by LLVM's tables for a generic CPU, error about %.0f%%",
                           ceil(cpu->error_percent));
  return lc_wording_trust(cpu->evidence, cpu->error_percent, arena);
}

const char *lc_wording_model(const struct lc_cpu *cpu, struct lc_arena *arena) {
  return lc_arena_printf(arena, "%s (%s)", cpu->name, lc_wording_evidence(cpu, arena));
}

static const char *reason_for_cpu(const struct lc_module *module, struct lc_arena *arena) {
  static const char *const reasons[] = {
      [LC_CPU_NAMED] = "",
      [LC_CPU_HOST] = ", the host",
      [LC_CPU_BUILT_FOR] = ", which it was built for",
      [LC_CPU_CAPABLE] = ", as the host cannot run it",
      [LC_CPU_PROFILED] = ", which the profile was recorded on",
  };
  const struct lc_profile *profile = module->profile;
  if (module->cpu_choice != LC_CPU_PROFILED || !profile || !profile->machine.core_kinds.count)
    return reasons[module->cpu_choice];
  return lc_arena_printf(arena, ", the core that %.0f%% of the samples ran on",
                         100 * (1 - lc_other_cores_share(&profile->machine)));
}

const char *lc_wording_cpu(const struct lc_module *module, struct lc_arena *arena) {
  const struct lc_cpu *cpu = module->cpu;
  const char *model = cpu->has_model_file ? cpu->title : NULL;
  if (cpu->model && !lc_text_equal(cpu->model, cpu->name) && !lc_text_equal(cpu->model, cpu->title))
    model = lc_arena_printf(arena, "%s, by the model %s", cpu->title, cpu->model);
  return lc_arena_printf(arena, "%s (%s%s)%s", cpu->name, lc_wording_optional("%s; ", model, arena),
                         lc_wording_evidence(cpu, arena), reason_for_cpu(module, arena));
}

struct lc_table lc_loop_table(struct lc_arena *arena) {
  struct lc_table table = {.arena = arena, .alignment = "lrlrlrrll"};
  lc_table_add(&table, LC_FAINT, " |id|role||factor|cycles|per source iteration|limited by");
  return table;
}

static const char *caveats_of(const struct lc_loop_result *loop, struct lc_arena *arena) {
  const struct lc_cost_result *cost = &loop->cost;
  struct lc_strings caveats = {0};
  if (cost->path_count > 1 && !isnan(cost->cycles))
    lc_strings_printf(arena, &caveats, "%.2f to %.2f over %zu %spaths%s", cost->min_cycles,
                      cost->max_cycles, cost->path_count, cost->paths_are_sample ? "sampled " : "",
                      cost->has_profile_weights ? ", weighed as they ran" : "");
  if (!loop->is_innermost)
    LC_PUSH(arena, &caveats, "inner loops not counted");
  if (loop->source_loop && loop->confidence != LC_CONFIDENCE_HIGH)
    lc_strings_printf(arena, &caveats, "%s confidence", lc_confidence_name(loop->confidence));
  return lc_wording_optional(" (%s)", lc_strings_join(arena, &caveats, "; "), arena);
}

void lc_loop_table_add(struct lc_table *table, const char *mark,
                       const struct lc_loop_result *loop) {
  struct lc_arena *arena = table->arena;
  const struct lc_cost_result *cost = &loop->cost;
  const char *time = "";
  if (loop->profile.is_present) {
    table->rows.items[0].cells.items[TIME_COLUMN] = "time";
    time = lc_wording_coverage(loop->profile.coverage, arena);
  }
  double per_iteration = loop->shape.factor ? cost->cycles / loop->shape.factor : NAN;
  lc_table_add(table, *mark == '>' ? LC_STRONG : LC_PLAIN, "%s|%u|%s|%s|%s|%s|%s", mark, loop->id,
               lc_wording_roles(loop->roles, arena), time, lc_wording_shape(&loop->shape, arena),
               lc_wording_cycles(cost->cycles, arena), lc_wording_cycles(per_iteration, arena));
  lc_table_cell(table, "%s%s", cost->limit ? cost->limit : "?", caveats_of(loop, arena));
}

struct lc_strings lc_wording_unmodelled(const struct lc_cost_result *cost, struct lc_arena *arena) {
  struct lc_strings phrases = {0};
  LC_EACH (call, cost->calls)
    if (call->counts)
      lc_strings_printf(arena, &phrases, "call to %s",
                        call->name ? call->name : "an unknown function");
  lc_strings_append(arena, &phrases, cost->unmodelled);
  return phrases;
}

const char *lc_wording_bytes(double bytes, struct lc_arena *arena) {
  static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < LC_COUNT_OF(units); unit++)
    bytes /= 1024;
  return lc_arena_printf(arena, "%.*f %s", unit && bytes < 10, bytes, units[unit]);
}

const char *lc_wording_joint_time(const struct lc_joint_time *joint, struct lc_arena *arena) {
  if (joint->loop_count == 1)
    return "Its work overlaps with that of its calls, so their time is measured together.";
  return lc_arena_printf(arena,
                         "Samples cannot tell a short loop from the one around it. Together, %u "
                         "loops%s take %.1f cycles per iteration of %s, and the model has %.1f.",
                         joint->loop_count, joint->has_calls ? " and their calls" : "",
                         joint->measured_cycles, lc_wording_position(joint->outermost, arena),
                         joint->account_cycles);
}
