// A call has the same name however it is compiled and linked, and a thunk is no loop.
//
// DEFINE: %{cpu} = znver3
// DEFINE: %{names} = [.loops[] | .. | .unmodelled? // empty | .[]] | unique
// DEFINE: %{check} = -O2 -fno-builtin -g %s -o %t && loopcorr loops %t --cpu %{cpu} --no-scan --json \
// DEFINE:   | %assert-json '(.loops | length) == 1 and (%{names}) == ["call to exp", "call to sqrt"]'
//
// Through a register that is loaded before the loop.
// RUN: clang-19 -fno-plt -c %{check}
// RUN: clang-19 -fno-plt -fPIC -shared -s -fuse-ld=lld %{check}
// RUN: clang-19 -mcmodel=large -fPIC -c %{check}
// RUN: clang-19 -mcmodel=large -fno-pic -no-pie -lm %{check}
// RUN: gcc -mcmodel=large -fPIC -c %{check}
// RUN: gcc -mcmodel=large -fPIC -shared -s %{check}
//
// Through stubs and thunks.
// RUN: clang-19 -fPIC -shared -fuse-ld=lld -Wl,-z,retpolineplt %{check}
// RUN: clang-19 -fPIC -shared -fuse-ld=lld -Wl,-z,retpolineplt,-z,now %{check}
// RUN: clang-19 -fno-plt -mretpoline -fPIC -shared -s %{check}
// RUN: clang-19 -fno-plt -mlvi-cfi -fPIC -shared -s %{check}
// RUN: gcc -fno-plt -mindirect-branch=thunk -mfunction-return=thunk -c %{check}
// RUN: gcc -fno-plt -mindirect-branch=thunk-extern -c %{check}
// RUN: gcc -fno-plt -mindirect-branch=thunk-inline -fno-pic -c %{check}
//
// A static program has many aliases for each function, and picks some by ifuncs.
// RUN: gcc -O2 -fno-builtin -g -static %s -lm -o %t
// RUN: loopcorr explain %t:decay --cpu znver3 --no-scan --json \
// RUN:   | %assert-json '(%{names}) == ["call to exp", "call to sqrt"]'
//
// REDEFINE: %{cpu} = neoverse-v1
// RUN: aarch64-linux-gnu-gcc -fno-plt -fpic -c %{check}
// RUN: aarch64-linux-gnu-gcc -fno-plt -mharden-sls=blr -fPIC -shared %{check}
//
// Out of a branch's range, each linker has veneers of its own.
// RUN: echo 'SECTIONS { .far 0x20000000 : { *(.text.decay) } } INSERT AFTER .bss;' > %t.ld
// DEFINE: %{far} = clang-19 --target=aarch64-linux-gnu -ffunction-sections -Wl,-T,%t.ld
// RUN: %{far} -fuse-ld=bfd -fPIC -shared %{check}
// RUN: %{far} -fuse-ld=lld -fPIC -shared -s %{check}
// RUN: %{far} -fuse-ld=lld -fno-pic -no-pie -lm %{check}
//
// A pointer that something may change is not named after what it starts as.
// RUN: gcc -O2 -g -DPOINTERS -c %s -o %t
// RUN: loopcorr loops %t --cpu znver3 --no-scan --json \
// RUN:   | %assert-json '(.loops | length) == 3 and (%{names}) == ["call to an unknown function"]'

double exp(double);
double sqrt(double);

#ifndef POINTERS
__attribute__((noinline)) void decay(double *values, const double *rates, long count) {
  for (long at = 0; at < count; at++)
    values[at] = exp(values[at]) * sqrt(rates[at]);
}

int main(int count, char **words) {
  decay((double *)words[0], (double *)words[1], count);
}
#else
struct options {
  double scales[8];
  double (*curve)(double);
};
extern double (*chosen_curve)(double);
void parse(struct options *options);

void by_variable(double *values, long count) {
  for (long at = 0; at < count; at++)
    values[at] = chosen_curve(values[at]);
}

void by_member(double *values, long count) {
  struct options options = {.curve = exp};
  parse(&options);
  for (long at = 0; at < count; at++)
    values[at] = options.curve(values[at]);
}

void by_turns(double *values, long count) {
  double (*curve)(double) = exp;
  for (long at = 0; at < count; at++) {
    values[at] = curve(values[at]);
    curve = sqrt;
  }
}
#endif
