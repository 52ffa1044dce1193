// diff knows each library's vector form of a function as that function: losing it is lost
// vectorization, whatever the library calls it.
//
// DEFINE: %{cc} =
// DEFINE: %{cpu} =
// DEFINE: %{library} =
// DEFINE: %{scalar} = %{cc} -fno-tree-vectorize -g -c %s -o %t.scalar.o
// DEFINE: %{check} = %{cc} %{library} -g -c %s -o %t.vector.o && \
// DEFINE:   loopcorr diff %t.vector.o %t.scalar.o --cpu %{cpu} --no-scan --json > %t.json && \
// DEFINE:   %assert-json '.loops[0] | [.verdict, .causes[].kind] == ["slower", "lost-vectorization"]' %t.json
//
// REDEFINE: %{cpu} = znver3
// REDEFINE: %{cc} = clang-22 -O2 -fno-math-errno -march=x86-64-v3 -fno-unroll-loops
// RUN: %{scalar}
// REDEFINE: %{library} = -fveclib=libmvec
// RUN: %{check}
//
// A call of eight lanes is eight iterations' work, with no source to say so.
// RUN: loopcorr loops %t.vector.o --cpu znver3 --no-scan --json \
// RUN:   | %assert-json '[.loops[].factor] == [8, 1]'
//
// REDEFINE: %{library} = -fveclib=SVML
// RUN: %{check}
// REDEFINE: %{library} = -fveclib=AMDLIBM
// RUN: %{check}
//
// REDEFINE: %{cc} = gcc -O3 -ffast-math
// RUN: %{scalar}
// REDEFINE: %{library} = -mveclibabi=svml
// RUN: %{check}
// REDEFINE: %{library} = -mveclibabi=acml
// RUN: %{check}
//
// REDEFINE: %{cpu} = neoverse-v2
// REDEFINE: %{cc} = clang-22 --target=aarch64-linux-gnu -O2 -fno-math-errno
// RUN: %{scalar}
// REDEFINE: %{library} = -fveclib=ArmPL
// RUN: %{check}

void logarithms(float *restrict out, const float *restrict in, long count) {
  for (long at = 0; at < count; at++)
    out[at] = __builtin_logf(in[at]);
}
