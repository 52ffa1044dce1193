#include "model/listing.h"

#include "base/text.h"
#include "isa/isa.h"
#include "unit.h"

#include <llvm-c/Core.h>
#include <llvm-c/Object.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>

struct listing listing_open(enum lc_arch arch, const char *cpu) {
  struct listing listing = {0};
  struct lc_error *error = lc_cpu_open(cpu, arch, &listing.cpu);
  assert_string_equal(error ? error->message : "", "");
  listing.model = lc_model_create(listing.cpu);
  assert_null(lc_decoder_create(arch, listing.cpu->vector_bits, &listing.decoder));
  return listing;
}

void listing_close(struct listing *listing) {
  lc_decoder_destroy(listing->decoder);
  lc_model_destroy(listing->model);
  lc_cpu_close(listing->cpu);
  lc_arena_deinit(&listing->arena);
}

static LLVMMemoryBufferRef assemble(enum lc_arch arch, const char *assembly) {
  LLVMInitializeAllTargets();
  LLVMInitializeAllAsmParsers();
  LLVMInitializeAllAsmPrinters();
  const char *triple = arch == LC_ARCH_X86_64 ? "x86_64-linux" : "aarch64-linux";
  LLVMTargetRef target;
  assert_false(LLVMGetTargetFromTriple(triple, &target, NULL));
  LLVMTargetMachineRef machine =
      LLVMCreateTargetMachine(target, triple, "", arch == LC_ARCH_X86_64 ? "" : "+sve2",
                              LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("listing", context);
  LLVMSetTarget(module, triple);
  LLVMSetModuleInlineAsm2(module, assembly, strlen(assembly));
  LLVMMemoryBufferRef object;
  assert_false(LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, NULL, &object));
  LLVMContextDispose(context);
  LLVMDisposeTargetMachine(machine);
  return object;
}

static const uint8_t *code_of(struct listing *listing, const char *assembly, size_t *size) {
  LLVMMemoryBufferRef object = assemble(listing->cpu->arch, assembly);
  LLVMBinaryRef binary = LLVMCreateBinary(object, NULL, NULL);
  LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
  while (!lc_text_equal(LLVMGetSectionName(section), ".text"))
    LLVMMoveToNextSection(section);
  *size = LLVMGetSectionSize(section);
  const uint8_t *code = lc_arena_copy(&listing->arena, LLVMGetSectionContents(section), *size, 1);
  LLVMDisposeSectionIterator(section);
  LLVMDisposeBinary(binary);
  LLVMDisposeMemoryBuffer(object);
  return code;
}

// How far each register has been stepped, and how often it has been set in any other way.
struct registers {
  int64_t steps[LC_REG_COUNT];
  uint32_t versions[LC_REG_COUNT];
};

static void follow(struct registers *registers, const struct lc_insn *insn) {
  const struct lc_effect *effect = &insn->effects[0];
  bool steps = insn->effect_count && effect->b.kind == LC_OPERAND_IMMEDIATE &&
               effect->a.kind == LC_OPERAND_REGISTER && effect->a.reg == effect->to.reg &&
               (effect->kind == LC_EFFECT_ADD || effect->kind == LC_EFFECT_SUB);
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->writes, reg));)
    if (steps && reg == effect->to.reg)
      registers->steps[reg] += effect->kind == LC_EFFECT_ADD ? effect->b.value : -effect->b.value;
    else
      registers->versions[reg]++;
}

static int64_t moved(const struct registers *registers, const struct lc_access *access) {
  return registers->steps[access->base] + registers->steps[access->index] * access->scale;
}

static void find_addresses(struct lc_trace *trace) {
  struct registers end = {0}, now = {0};
  LC_EACH (traced, *trace)
    follow(&end, traced->insn);
  LC_EACH (traced, *trace) {
    const struct lc_access *access = &traced->insn->access;
    uint32_t version = now.versions[access->base] + now.versions[access->index];
    bool is_regular = !end.versions[access->base] && !end.versions[access->index];
    if (access->loads || access->stores)
      traced->address = (struct lc_address){
          .base = 1 + (version << 16 | access->index << 8 | access->base),
          .offset = access->displacement + moved(&now, access),
          .evolution = is_regular ? LC_EVOLUTION_CONSTANT : LC_EVOLUTION_INDIRECT,
          .advance = moved(&end, access)};
    follow(&now, traced->insn);
  }
}

struct lc_trace listing_trace(struct listing *listing, const char *assembly) {
  size_t size;
  const uint8_t *code = code_of(listing, assembly, &size);
  struct lc_trace trace = {0};
  for (size_t at = 0; at < size; at += LC_LAST(trace).insn->brief.length) {
    struct lc_insn *insn = LC_NEW(&listing->arena, struct lc_insn, 1);
    assert_true(lc_decode(listing->decoder, code + at, size - at, at, insn));
    bool ends = at + insn->brief.length == size;
    LC_PUSH(&listing->arena, &trace,
            (struct lc_trace_insn){.insn = insn,
                                   .jumps = ends && insn->brief.control == LC_CONTROL_BRANCH});
  }
  find_addresses(&trace);
  return trace;
}

struct lc_timing listing_loop(struct listing *listing, const char *assembly) {
  struct lc_trace trace = listing_trace(listing, assembly);
  return lc_model_loop(listing->model, &trace, &listing->arena);
}
