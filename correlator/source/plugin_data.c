// Each frame has a header with its own checksum, so a reader can index a section without
// inflating it, and can find the next frame after padding or damage.
#include "source/plugin_data.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

enum { VERSION = 1, MAX_INFLATED_SIZE = 64 << 20, MAX_DEFLATE_RATIO = 1032 };

static const char magic[3] = {'L', 'C', 'R'};

// Little-endian. Every version keeps this layout.
struct header {
  char magic[3];
  uint8_t version;
  uint32_t name_hash, inflated_size, size, checksum;
};

// Primes deflate with what most units say. It is part of the format: never edit it.
static const char dictionary[] =
    "/usr/include/c++/bits/stl_algobase.h/usr/lib/gcc/x86_64-linux-gnu/"
    "#pragma clang loop vectorize(enable) interleave_count unroll"
    "#pragma omp parallel for simd private(i, j) reduction(+:schedule(static)"
    "loop-idiomProcessLoopStridedStoreTransformed loop-strided store in function into a call to "
    "llvm.memset.p0.i64() intrinsicProcessLoopStoreOfLoopLoadFormed a call to llvm.memcpy.p0.p0"
    "loop-deleteInvariantLoop deleted because it is invariant"
    "slp-vectorizerStoresVectorizedStores SLP vectorized with cost and with tree size "
    "VectorizedHorizontalReductionVectorized horizontal reductionVectorizedList"
    "inlineNoDefinition' will not be inlined because its definition is unavailable"
    "TooCostly' not inlined because too costly to inline (cost=, threshold=)Inlined' inlined"
    "gvnLoadPREload eliminated by PRELoadElimload of type double eliminated"
    "licmPromoteLoopAccessesToScalarMoving accesses to memory location out of the loop"
    "LoadWithLoopInvariantAddressInvalidatedfailed to move load with loop-invariant address "
    "because the loop may invalidate its valueLoadWithLoopInvariantAddressCondExecutedfailed to "
    "hoist load with loop-invariant address because load is conditionally executed"
    "Hoistedhoisting loadInstSunksinking "
    "simple-loop-unswitchUnswitchedmade a copy of the loop for each outcome of a loop-invariant "
    "conditionloop-versioningVersionedmade two versions of the loop, chosen by a run-time check of "
    "its addresses"
    "CantVectorizeLibcallcall instruction cannot be vectorizedCantComputeNumberOfIterationscould "
    "not determine number of loop iterationsCantIdentifyArrayBoundscannot identify array bounds"
    "NonReductionValueUsedOutsideLoopvalue that could not be identified as reduction is used "
    "outside the loopCantReorderFPOpscannot prove it is safe to reorder floating-point operations"
    "UnsafeDepunsafe dependent memory operations in loop. Use #pragma clang loop distribute(enable)"
    " to allow loop distribution to attempt to isolate the offending operations into a separate "
    "loopVectorizationNotBeneficialthe cost-model indicates that vectorization is not beneficial"
    "InterleavingNotBeneficialMissedDetailsloop not vectorized: "
    "loop-unrollPeeledpeeled loop by FullyUnrolledcompletely unrolled loop with iterations"
    "PartialUnrolledunrolled loop by a factor of 4 with run-time trip count"
    "loop-vectorizeVectorizedvectorized loop (vectorization width: 4, interleaved count: 2)"
    "x86-64clang   for (int i = 0; i < n; i++) {";

uint32_t lc_plugin_data_hash(const char *text) {
  return crc32(0, (const Bytef *)text, strlen(text));
}

static uint32_t header_checksum(const struct header *header) {
  return htole32(crc32(0, (const Bytef *)header, offsetof(struct header, checksum)));
}

struct lc_buffer lc_plugin_data_write(const struct lc_plugin_data *data, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_buffer rows = lc_rows_write(data, &scratch);
  z_stream stream = {.next_in = rows.items, .avail_in = rows.count};
  if (deflateInit(&stream, Z_BEST_COMPRESSION) != Z_OK)
    lc_check_allocation(NULL);
  deflateSetDictionary(&stream, (const Bytef *)dictionary, sizeof dictionary - 1);
  stream.avail_out = deflateBound(&stream, rows.count);
  uint8_t *frame = LC_NEW(arena, uint8_t, sizeof(struct header) + stream.avail_out);
  stream.next_out = frame + sizeof(struct header);
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);

  struct header header = {.version = VERSION,
                          .name_hash = htole32(lc_plugin_data_hash(lc_path_name(data->unit.path))),
                          .inflated_size = htole32(rows.count),
                          .size = htole32(stream.total_out)};
  memcpy(header.magic, magic, sizeof magic);
  header.checksum = header_checksum(&header);
  memcpy(frame, &header, sizeof header);
  return (struct lc_buffer){.items = frame, .count = sizeof header + stream.total_out};
}

static bool read_header(const uint8_t *bytes, size_t size, struct header *header) {
  if (size < sizeof *header || memcmp(bytes, magic, sizeof magic) != 0)
    return false;
  memcpy(header, bytes, sizeof *header);
  return header->checksum == header_checksum(header) &&
         le32toh(header->size) <= size - sizeof *header;
}

struct lc_plugin_data_frames lc_plugin_data_frames(const uint8_t *section, size_t size,
                                                   struct lc_arena *arena) {
  struct lc_plugin_data_frames frames = {0};
  for (size_t at = 0; at < size;) {
    struct header header;
    if (!read_header(section + at, size - at, &header)) {
      frames.some_damaged |= section[at++] != 0;
      continue;
    }
    struct lc_plugin_data_frame frame = {le32toh(header.name_hash), le32toh(header.inflated_size),
                                         le32toh(header.size), section + at + sizeof header};
    if (header.version > VERSION)
      frames.some_newer = true;
    else
      LC_PUSH(arena, &frames, frame);
    at += sizeof header + frame.size;
  }
  return frames;
}

static bool inflate_frame(const struct lc_plugin_data_frame *frame, struct lc_buffer rows) {
  z_stream stream = {.next_in = (Bytef *)frame->bytes,
                     .avail_in = frame->size,
                     .next_out = rows.items,
                     .avail_out = rows.count};
  if (inflateInit(&stream) != Z_OK)
    lc_check_allocation(NULL);
  bool whole =
      inflate(&stream, Z_FINISH) == Z_NEED_DICT &&
      inflateSetDictionary(&stream, (const Bytef *)dictionary, sizeof dictionary - 1) == Z_OK &&
      inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  return whole;
}

bool lc_plugin_data_read(const struct lc_plugin_data_frame *frame, struct lc_arena *arena,
                         struct lc_plugin_data *out) {
  if (frame->inflated_size > LC_MIN(MAX_INFLATED_SIZE, (uint64_t)frame->size * MAX_DEFLATE_RATIO))
    return false;
  LC_SCRATCH(scratch);
  struct lc_buffer rows = {.items = LC_NEW(&scratch, uint8_t, frame->inflated_size),
                           .count = frame->inflated_size};
  return inflate_frame(frame, rows) && lc_rows_read(rows, arena, out);
}
