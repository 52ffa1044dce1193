// An instance without a binary loop still has a fate. The compiler's remarks give it where there
// are any. Otherwise the instructions that are left of it tell:
//
//   a call of memset, at the line of `a[i] = 0`          it became a library call
//   its accesses, in the binary loop of a neighbour      it was fused
//   two 4-byte stores for `a[i] = 0`, outside any loop   it was fully unrolled
#include "match/fate.h"

#include "base/text.h"

#include <string.h>

enum { MAX_LANES = 64, MAX_COMPARED_EFFECTS = 256 };

static bool was_decided(const struct lc_decisions *decisions, enum lc_decision_kind kind) {
  LC_EACH (decision, *decisions)
    if (decision->kind == kind && decision->applied)
      return true;
  return false;
}

// A loop that became a call is also reported as deleted.
enum lc_fate lc_fate_by_decisions(const struct lc_decisions *decisions) {
  if (was_decided(decisions, LC_DECISION_LIBCALL))
    return LC_FATE_LIBCALL;
  if (was_decided(decisions, LC_DECISION_FULLY_UNROLLED))
    return LC_FATE_UNROLLED;
  return was_decided(decisions, LC_DECISION_DELETED) ? LC_FATE_DELETED : LC_FATE_UNKNOWN;
}

// Compilers turn loops into these.
static const char *idiom_called(const struct lc_code *code, const struct lc_insn *insn) {
  static const char *const idioms[] = {"memset", "memcpy", "memmove", "strlen", "wcslen"};
  if (insn->repeat_count)
    return insn->mnemonic;
  const char *callee = lc_code_callee(code, insn);
  for (size_t at = 0; callee && at < LC_COUNT_OF(idioms); at++)
    if (strstr(callee, idioms[at]))
      return idioms[at];
  return NULL;
}

// What is left of the statement, nested ones included.
struct remains {
  struct lc_indices effects; // its body's accesses and calls
  size_t foreign_effects;    // those in a neighbouring statement's binary loop
  size_t operations;         // its body's other instructions, outside any other statement's loops
  const char *idiom;
  struct lc_instance *neighbour; // that statement
  struct lc_instance *closes;    // the outer statement whose binary loop it branches back to
  struct lc_instance *inner;     // a statement directly within it that has a binary loop
};

static bool branches_back(const struct lc_code *code, uint32_t insn, uint32_t loop) {
  const struct lc_block *header = &code->cfg->blocks.items[code->cfg->loops.items[loop].header];
  size_t latches = 0;
  LC_EACH (from, header->predecessors)
    latches += lc_cfg_loop_holds(code->cfg, loop, *from);
  return latches > 1 && code->insns.items[insn].brief.target == header->range.start;
}

static void examine_insn(const struct lc_match *match, const struct lc_instance *instance,
                         uint32_t at, struct remains *remains) {
  const struct lc_code *code = match->code;
  const struct lc_insn *insn = &code->insns.items[at];
  uint32_t loop = code->cfg->blocks.items[code->block_of[at]].loop;
  struct lc_instance *host = loop == LC_NO_INDEX ? NULL : match->binary_loops[loop].instance;
  if (match->instance_of[at] == instance && !remains->idiom)
    remains->idiom = idiom_called(code, insn);
  if (host && lc_instance_holds(host, instance) && branches_back(code, at, loop))
    remains->closes = host;
  if (lc_source_loop_controls_at(instance->source,
                                 lc_instance_position(instance, code->locations[at])) &&
      lc_position_compare(instance->source->body, instance->source->at) > 0)
    return;

  if (!lc_insn_moves_data(insn) && !lc_insn_is_call(insn)) {
    remains->operations += !host || lc_instance_holds(host, instance);
    return;
  }
  LC_PUSH(match->arena, &remains->effects, at);
  if (host && !lc_instance_holds(host, instance) && !lc_instance_holds(instance, host)) {
    remains->neighbour = host;
    remains->foreign_effects++;
  }
}

static void examine(const struct lc_match *match, const struct lc_instance *instance,
                    const struct lc_instance *part, struct remains *remains) {
  LC_EACH (at, part->insns)
    examine_insn(match, instance, *at, remains);
  LC_EACH (child, part->children) {
    if ((*child)->loops.count && part == instance)
      remains->inner = *child;
    examine(match, instance, *child, remains);
  }
}

// The line table and the inline tree can disagree about a stray instruction.
static bool is_in_its_function(const struct lc_instance *instance) {
  const char *written = instance->source->function, *compiled = instance->scope->name;
  if (!written || !compiled)
    return true;
  // A lambda or an OpenMP region that does not say where it starts may lie inside the loop.
  if (lc_text_starts_with(compiled, "operator") || strstr(compiled, "omp_"))
    return instance->scope->declared.line || instance->source->is_shared_out ||
           (instance->parent && instance->parent->loops.count);
  const char *qualifier = strrchr(written, ':');
  return lc_text_starts_with(compiled, qualifier ? qualifier + 1 : written);
}

static void note_transformations(struct lc_instance *instance) {
  if (was_decided(&instance->decisions, LC_DECISION_INTERCHANGED))
    instance->transformations |= LC_INTERCHANGED;
  if (was_decided(&instance->decisions, LC_DECISION_DISTRIBUTED))
    instance->transformations |= LC_DISTRIBUTED;
  if (was_decided(&instance->decisions, LC_DECISION_FUSED))
    instance->transformations |= LC_FUSED;
}

static bool merge(struct lc_instance *instance, struct lc_instance *host,
                  enum lc_transformation how) {
  if (!host || !host->loops.count)
    return false;
  instance->fate = LC_FATE_LOOP;
  instance->host = host;
  instance->transformations |= how;
  host->transformations |= how;
  return true;
}

static bool is_shared_out(const struct lc_instance *instance) {
  return instance && instance->source->is_shared_out;
}

// Its iterations may run in another statement's binary loops.
static bool find_host(struct lc_instance *instance, const struct remains *remains) {
  if (is_shared_out(instance) &&
      ((is_shared_out(remains->inner) && merge(instance, remains->inner, LC_COLLAPSED)) ||
       (is_shared_out(instance->parent) && merge(instance, instance->parent, LC_COLLAPSED))))
    return true;
  const struct lc_instance *neighbour = remains->neighbour;
  if (neighbour && neighbour->parent == instance->parent && neighbour->scope == instance->scope &&
      2 * remains->foreign_effects >= remains->effects.count && remains->foreign_effects > 1)
    return merge(instance, remains->neighbour, LC_FUSED);
  return !instance->source->trip_count.known && merge(instance, remains->closes, LC_COLLAPSED);
}

// A call that the source makes itself, in a loop that was unrolled, comes with other work.
static bool became_call(const struct lc_instance *instance, const struct remains *remains) {
  const struct lc_source_loop *source = instance->source;
  if (!remains->idiom || instance->fate == LC_FATE_UNROLLED)
    return false;
  if (instance->fate == LC_FATE_LIBCALL)
    return true;
  return !source->suspends && !source->has_early_exit &&
         (!source->trip_count.known || remains->effects.count < (size_t)source->trip_count.value);
}

static bool are_copies(const struct lc_code *code, uint32_t first, uint32_t second) {
  const struct lc_insn *a = &code->insns.items[first], *b = &code->insns.items[second];
  return code->locations[first].scope == code->locations[second].scope &&
         lc_position_equal(code->locations[first].at, code->locations[second].at) &&
         a->access.stores == b->access.stores && lc_text_equal(a->mnemonic, b->mnemonic) &&
         lc_text_equal(lc_code_callee(code, a), lc_code_callee(code, b));
}

// What one source iteration moves at an instruction's position, in its direction; 0 if unknown.
static uint64_t bytes_per_iteration(const struct lc_code *code, const struct lc_instance *instance,
                                    uint32_t insn) {
  struct lc_position at = lc_instance_position(instance, code->locations[insn]);
  uint64_t bytes = 0;
  LC_EACH (access, instance->source->accesses)
    if (access->is_store == code->insns.items[insn].access.stores && access->at.line == at.line &&
        (access->at.column == at.column || !at.column))
      bytes += access->element_bytes;
  return bytes;
}

// Whether the code holds more than one iteration. If `a[i] = 0` stores 4 bytes, then two such
// stores at its position show that, and so does one of 16 bytes. Where the source gives no size, a
// call or a computation must come twice: two moves may be spills, or the halves of one struct.
static bool repeats_body(const struct lc_code *code, const struct lc_instance *instance,
                         const struct remains *remains) {
  const uint32_t *effects = remains->effects.items;
  size_t count = LC_MIN(remains->effects.count, MAX_COMPARED_EFFECTS);
  for (size_t first = 0; first < count; first++) {
    uint64_t copies = 0, bytes = 0;
    for (size_t other = first; other < count; other++)
      if (are_copies(code, effects[first], effects[other])) {
        copies++;
        bytes += code->insns.items[effects[other]].access.bytes;
      }
    const struct lc_insn *insn = &code->insns.items[effects[first]];
    uint64_t size = lc_insn_is_call(insn) ? 0 : bytes_per_iteration(code, instance, effects[first]);
    if ((size && bytes >= 2 * size) || (!size && copies > 1 && insn->operation != LC_OP_MOVE))
      return true;
  }
  return false;
}

// A search that was vectorized and then unrolled may keep no line of its body, but it keeps a test
// for each vector.
static bool repeats_exit(const struct lc_code *code, const struct lc_instance *instance) {
  size_t branches = 0;
  LC_EACH (at, instance->lineless)
    branches += code->insns.items[*at].brief.control == LC_CONTROL_BRANCH;
  return instance->source->has_early_exit && branches > 1;
}

// Code in no binary loop need not be unrolled: the statement may never repeat, or its cycle may
// pass through a suspension, a longjmp or an exception. And two loops with the same code, in the
// arms of a condition, may share that code, which leaves the other a few stray instructions.
static bool looks_unrolled(const struct lc_code *code, const struct lc_instance *instance,
                           const struct remains *remains) {
  const struct lc_source_loop *source = instance->source;
  const struct lc_constant *trips = &source->trip_count;
  if (source->suspends)
    return false;
  if (repeats_exit(code, instance))
    return true;
  // The rounds of a hash touch no memory.
  if (!remains->effects.count)
    return trips->known && trips->value > 1 && remains->operations >= (size_t)trips->value;
  if (remains->foreign_effects || source->is_shared_out ||
      (trips->known && (uint64_t)trips->value > MAX_LANES * remains->effects.count))
    return false;
  return (trips->known && !source->has_early_exit) || repeats_body(code, instance, remains);
}

bool lc_match_fate(struct lc_match *match, struct lc_instance *instance) {
  note_transformations(instance);
  if (instance->loops.count) {
    instance->fate = LC_FATE_LOOP;
    return true;
  }
  struct remains remains = {0};
  examine(match, instance, instance, &remains);
  // The function that starts an OpenMP region has the directive's line, but not the loop.
  if (!is_in_its_function(instance) || (instance->source->is_shared_out && !remains.effects.count))
    return false;
  instance->fate = lc_fate_by_decisions(&instance->decisions);
  if (became_call(instance, &remains)) {
    instance->fate = LC_FATE_LIBCALL;
    instance->library_call = remains.idiom;
  }
  if (instance->fate == LC_FATE_UNKNOWN && !find_host(instance, &remains) &&
      looks_unrolled(match->code, instance, &remains))
    instance->fate = LC_FATE_UNROLLED;
  return instance->fate != LC_FATE_UNKNOWN || remains.effects.count;
}
