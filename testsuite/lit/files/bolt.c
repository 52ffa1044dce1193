// After BOLT, a program has the loops that it had before: not the dead originals too, and with the
// parts of split functions joined.
//
// DEFINE: %{loops} = loopcorr loops %t.out --cpu znver3 --no-scan --json 2>%t.notes
// DEFINE: %{check} = %{loops} | %assert-json '[.loops[] | [.function, .source.line != null]] \
// DEFINE:   | sort == [["checksum", true], ["untouched", true]]'
// DEFINE: %{bolt} = llvm-bolt %t -o %t.out --skip-funcs=untouched --split-functions \
// DEFINE:   --split-strategy=all --no-huge-pages --no-threads
//
// RUN: gcc -O1 -g -Wl,--emit-relocs %s -o %t
// RUN: %{bolt} --update-debug-sections && %{check}
//
// RUN: llvm-strip %t.out && %{loops} && FileCheck --check-prefix=STRIPPED %s < %t.notes
// STRIPPED: was stripped after BOLT rewrote it, so loops from 0x{{.*}} may be dead originals
//
// RUN: %{bolt} && %{loops} && FileCheck --check-prefix=DROPPED %s < %t.notes
// DROPPED: passing -update-debug-sections to llvm-bolt gives source lines
//
// Without relocations, functions are rewritten in place.
// RUN: gcc -O1 -g %s -o %t
// RUN: llvm-bolt %t -o %t.out --reorder-blocks=reverse --update-debug-sections && %{check}

__attribute__((noinline)) unsigned checksum(const char *text) {
  unsigned sum = 0;
  while (*text)
    sum = sum * 31 + *text++;
  return sum;
}

__attribute__((noinline)) unsigned untouched(unsigned value) {
  unsigned steps = 0;
  for (; value > 1; steps++)
    value /= 3;
  return steps;
}

int main(int count, char **words) {
  return (int)untouched(checksum(words[count - 1]));
}
