"""For each request of correlator/advice/recipes.def, a loop whose code it must change."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kernel:
    c: str  # also C++; a pragma goes where the @ is
    fortran: str = ""


def over_arrays(element: str, statement: str, fortran: str = "") -> Kernel:
    """A loop over i, with arrays a, b and k, and a scalar s that it returns."""
    kind = {"float": "real", "double": "real(8)", "long": "integer(8)"}[element]
    return Kernel(
        f"{element} f({element} *__restrict a, {element} *b, int *k, {element} s, long n) {{\n"
        f"@for (long i = 0; i < n; i++) {statement};\nreturn s; }}",
        fortran and f"subroutine f(a, b, k, s, n)\ninteger :: n, i, k(n)\n"
        f"{kind} :: a(n), b(n), s, t\n@do i = 1, n\n{fortran}\nend do\nend")


ADD = over_arrays("float", "a[i] += b[i]", "a(i) = a(i) + b(i)")
OVERLAP = over_arrays("float", "a[i] = a[i + *k] + b[i]", "a(i) = a(i + k(1)) + b(i)")
SUM = over_arrays("float", "s += b[i]", "s = s + b(i)")
LARGEST = over_arrays("float", "s = b[i] > s ? b[i] : s", "s = merge(b(i), s, b(i) > s)")
AXPY = over_arrays("float", "a[i] += s * b[i]", "a(i) = a(i) + s * b(i)")
DIVIDE = over_arrays("double", "a[i] = b[i] / s", "a(i) = b(i) / s")
RATIO = over_arrays("float", "a[i] /= b[i]", "a(i) = a(i) / b(i)")
ROOT = over_arrays("float", "a[i] = __builtin_sqrtf(b[i])")
SINE = over_arrays("float", "a[i] = __builtin_sinf(b[i])", "a(i) = sin(b(i))")
LIBRARY_SINE = Kernel("#include <math.h>\n" + SINE.c.replace("__builtin_", ""))
GATHER = over_arrays("float", "a[i] = b[k[i]] * s", "a(i) = b(k(i)) * s")
CONVERT = over_arrays("double", "a[i] = k[i] * s", "a(i) = k(i) * s")
SERIAL = over_arrays("long", "s = s * s + b[i]", "s = s * s + b(i)")
MASKED = over_arrays("float", "if (k[i]) a[i] = b[i]", "if (k(i) /= 0) a(i) = b(i)")
COPY = over_arrays("float", "a[i] = b[i]", "a(i) = b(i)")
CLEAR = over_arrays("long", "__builtin_memset(a + k[i], 0, 320)", "a(k(i):k(i) + 39) = 0")
GUARDED = over_arrays("float", "a[i] = b[i] > 0 ? b[i] * s : 1",
                      "t = b(i)\nif (t > 0) t = t * 3\na(i) = t")
CHOOSE = over_arrays("long", "s = s > b[i] ? s - 7 : s ^ b[i]",
                     "s = merge(s - 7, ieor(s, b(i)), s > b(i))")
CHOOSE_LOAD = over_arrays("long", "{ long x = b[i]; s = a[s & 63] > n ? x : s + 1; }")
PAIRS = over_arrays("float", "a[i] = b[i] * b[i + 1] + b[i + 2]", "a(i) = b(i) * b(i+1) + b(i+2)")
RELOADED = over_arrays("long", "{ if (b[i]) a[i] = s; s = s * s + a[i]; }")
PROMOTE = over_arrays("float", "*a += k[i]", "a(1) = a(1) + k(i)")
PUNNED = Kernel("void f(float *a, int *k, long n) {\nfor (long i = 0; i < n; i++) a[i] += *k; }")
CROWDED = over_arrays("float", "{ float x = b[i], y = x; "
                      + "".join(f"y = y * x + {k}.5f; " for k in range(20)) + "a[i] = y; }")
STRAIGHT = Kernel("void f(double *__restrict a, double *b) { a[0] += b[0]; a[1] += b[1]; }",
                  "subroutine f(a, b)\nreal(8) :: a(2), b(2)\na(1) = a(1) + b(1)\n"
                  "a(2) = a(2) + b(2)\nend")
BYTES = Kernel("void f(char *__restrict a, char *b, long n) {\n"
               "for (long i = 0; i < n; i++) a[i] += b[i]; }")
SHORT = Kernel("long f(long *b, long s) {\nfor (int i = 0; i < 4; i++) s = s * s + b[i];\n"
               "return s; }")
SEARCH = Kernel("int a[1024];\nlong f(int x) {\nfor (long i = 0; i < 1024; i++)\n"
                "if (a[i] == x) return i;\nreturn -1; }")
COLUMNS = Kernel("static int a[512][512];\nvoid *f(void) {\nfor (long j = 0; j < 512; j++)\n"
                 "for (long i = 0; i < 512; i++) a[i][j] = a[i][j] * 3 + 1;\nreturn a; }",
                 "subroutine f(a, b)\n"
                 "integer :: a(512, 512), b(512, 512)\ndo i = 1, 512\ndo j = 1, 512\n"
                 "a(i, j) = b(i, j) * 3 + 1\nend do\nend do\nend")
NARROW_INDEX = Kernel("void f(float *a, int from, int to) {\n"
                      "for (int i = from; i <= to; i += 2) a[i + 1] += 1; }")
SIMD = over_arrays("float", "s += b[i]").c.replace("@", "#pragma omp simd reduction(+:s)\n")
THREADS = ADD.c.replace("@", "#pragma omp parallel for\n")
CALLS = ("long g(long x) { %s return x; }\n"
         "void f(long *a, long n) {\nfor (long i = 0; i < n; i++) a[i] = g(a[i]) + g(i); }")
SMALL_CALLEE = CALLS % "x *= x;"
LARGE_CALLEE = CALLS % " ".join(f"x = x * x ^ x >> {k};" for k in range(1, 60))
MAIN = Kernel("int main(void) { return 0; }", "end")
TWO_FUNCTIONS = Kernel("int g(int x) { return x + 1; }\nint f(int x) { return x * x; }")


@dataclass(frozen=True)
class Trial:
    kernel: Kernel
    flags: str = "-O3"  # before the change
    clang: str = ""  # more flags for one family
    gcc: str = ""
    x86: str = ""  # and for one architecture
    aarch64: str = ""
    argument: str = ""
    # Patterns that x86-64 code has only after the change, and only before.
    gains: str = ""
    loses: str = ""
    undoes: str = ""  # a request that the build has made
    is_program: bool = False  # the change is in the start-up code
    needs_host: bool = False  # so no cross compiler can try it
    callee: str = ""  # a second file
    gcc_kernel: Kernel | None = None


SCALAR = "-O3 -fno-tree-vectorize -fno-tree-slp-vectorize -fno-unroll-loops"
V3, V4 = "-march=haswell", "-march=skylake-avx512"

TRIALS = {
    "VECTORIZE": Trial(SUM, "-O2", gcc="-O1", gcc_kernel=ADD, gains="addps"),
    "VECTOR_WIDTH": Trial(ADD, "-O2", x86=V3, argument="2"),
    "ONE_VECTOR_OF_WIDTH": Trial(ADD, x86=V3, argument="4", loses="ymm"),
    "ASSUME_INDEPENDENT": Trial(OVERLAP),
    "NO_VECTORIZE": Trial(ADD, loses="addps"),
    "KEEP_SCALAR": Trial(ADD, loses="addps"),
    "LOOP_VECTORIZER": Trial(ADD, "-O3 -fno-tree-vectorize", gains="addps"),
    "BOLDER_VECTORIZER": Trial(OVERLAP, "-O2", gains="addps"),
    "NO_LOOP_VECTORIZER": Trial(ADD, loses="addps"),
    "NO_SLP_VECTORIZER": Trial(STRAIGHT, loses="addpd"),
    "NO_VECTORIZERS": Trial(Kernel(ADD.c + STRAIGHT.c.replace(" f(", " g("), ADD.fortran),
                            loses="addp"),
    "NO_EARLY_EXIT_VECTORIZER": Trial(SEARCH, x86=V3, loses="ymm"),
    "EPILOGUE_WIDTH": Trial(BYTES, x86=V3, argument="2"),
    "NO_VECTOR_EPILOGUE": Trial(BYTES, x86=V3),
    "OPENMP_SIMD": Trial(Kernel(SIMD), "-O3 -w", gains="addps"),
    "OPENMP_THREADS": Trial(Kernel(THREADS), "-O3 -w", gains="GOMP_|kmpc_"),

    "UNROLL": Trial(SERIAL, argument="3"),
    "UNROLL_COUNT": Trial(SERIAL, argument="2"),
    "NO_UNROLL": Trial(SERIAL, "-O3 -funroll-loops", clang="-mllvm -unroll-runtime"),
    "INTERLEAVE": Trial(ADD, argument="8"),
    "ONE_BODY": Trial(ADD, "-O3 -funroll-loops"),
    "UNROLLER": Trial(ADD, "-O3 -fno-unroll-loops"),
    "NO_UNROLLER": Trial(ADD, "-O3 -funroll-loops"),
    "NO_COMPLETE_PEELING": Trial(SHORT),
    "SPLIT_ACCUMULATORS": Trial(SUM, "-Ofast -funroll-loops", argument="4"),

    "REASSOCIATE": Trial(SUM, gains="addps"),
    "NO_REASSOCIATE": Trial(SUM, "-O3 -ffast-math", loses="addps"),
    "FINITE_MATH": Trial(LARGEST, gains="maxps"),
    "NO_ERRNO": Trial(ROOT, gains="sqrtps"),
    "NO_TRAPS": Trial(GUARDED, gains="mulps"),
    "RECIPROCALS": Trial(DIVIDE, gains="mulpd"),
    "NO_RECIPROCALS": Trial(DIVIDE, "-O3 -ffast-math", loses="mulpd"),
    "NO_ESTIMATES": Trial(RATIO, "-O3 -ffast-math", loses="rcpps"),
    "CONTRACT": Trial(AXPY, "-O3 -ffp-contract=off", x86=V3, gains="fmadd"),
    "NO_CONTRACT": Trial(AXPY, x86=V3, loses="fmadd"),
    "FLUSH_DENORMALS": Trial(MAIN, is_program=True, gains="ldmxcsr"),
    "KEEP_DENORMALS": Trial(MAIN, "-O3 -ffast-math", is_program=True, loses="ldmxcsr"),
    "UNSAFE_MATH": Trial(MAIN, is_program=True, gains="ldmxcsr"),
    "VECTOR_MATH": Trial(SINE, "-O3 -fno-math-errno", gcc_kernel=LIBRARY_SINE, gains="_ZGV"),

    "FMA": Trial(AXPY, gains="fmadd"),
    "AVX": Trial(ADD, gains="ymm"),
    "AVX2": Trial(ADD, gains="ymm"),
    "AVX512": Trial(ADD, "-O3 -mprefer-vector-width=512", gains="zmm"),
    "AVX512_REGISTERS": Trial(CROWDED, x86=V3, gains="ymm(1[6-9]|[23][0-9])"),
    "NO_AVX512": Trial(CROWDED, x86=V4, loses="ymm(1[6-9]|[23][0-9])"),
    "PREFER_BITS": Trial(ADD, x86=V4, argument="512", gains="zmm"),
    "SVE_FOR_ARCH": Trial(MASKED, "-O3 -march=armv8.2-a", argument="armv8.2-a"),
    "SVE_FOR_CPU": Trial(GATHER, argument="neoverse-v1"),
    "HOST_CPU": Trial(ADD, x86="-march=k8", needs_host=True),
    "TUNE_GENERIC": Trial(Kernel(GATHER.c + TWO_FUNCTIONS.c.replace(" f(", " h("), GATHER.fortran),
                          x86="-mavx2 -mtune=sapphirerapids", aarch64="-mtune=thunderx"),
    "GATHERS": Trial(GATHER, x86="-mavx2 -mtune=znver2", gains="gather"),
    "NO_GATHERS": Trial(GATHER, x86="-mavx2 -mtune=sapphirerapids", loses="gather"),
    "KEEP_FALSE_DEPENDENCIES": Trial(CONVERT, SCALAR, loses="(xorps|pxor) .*\n.*cvtsi2sd"),

    "SELECTS": Trial(CHOOSE_LOAD, gcc="-fno-if-conversion", gcc_kernel=CHOOSE, gains="cmov"),
    "IF_CONVERT_LOOPS": Trial(GUARDED, gains="mulps"),
    "BRANCHES": Trial(CHOOSE, "-O2", loses="cmov"),
    "SCALAR_BRANCHES": Trial(CHOOSE, "-O2", loses="cmov"),

    "STRICT_ALIASING": Trial(PUNNED, "-O2 -fno-strict-aliasing"),
    "NO_STRICT_ALIASING": Trial(PUNNED, "-O2"),
    "REUSE_LOADS": Trial(PAIRS, "-O2 -fno-tree-vectorize -fno-tree-pre"),
    "NO_LOAD_REUSE": Trial(RELOADED, SCALAR, gcc_kernel=PAIRS),
    "SINK_STORES": Trial(PROMOTE, "-O2 -fno-move-loop-stores"),
    "NO_STORE_SINKING": Trial(PROMOTE),
    "INTERCHANGE": Trial(COLUMNS, "-O2 -fno-tree-vectorize"),
    "NO_INTERCHANGE": Trial(COLUMNS, "-O2 -fno-tree-vectorize", undoes="INTERCHANGE"),
    "FRAME_POINTER": Trial(SINE, "-O2 -fomit-frame-pointer", gains="mov +%rsp,%rbp"),
    "NO_FRAME_POINTER": Trial(SINE, "-O2 -fno-omit-frame-pointer", loses="mov +%rsp,%rbp"),
    "SCHEDULE_FOR_PRESSURE": Trial(CROWDED, "-O3 -fno-sched-pressure"),

    "LTO": Trial(Kernel("long g(long);\n" + SMALL_CALLEE.split("\n", 1)[1]),
                 "-O2 -fno-semantic-interposition -Wl,-Bsymbolic",
                 callee=SMALL_CALLEE.split("\n", 1)[0], loses="call"),
    "NO_INTERPOSITION": Trial(Kernel(SMALL_CALLEE), "-O2 -fPIC -fsemantic-interposition",
                              loses="call"),
    "INLINE_MORE": Trial(Kernel("static " + LARGE_CALLEE), "-O2", loses="call"),
    "NO_INLINE": Trial(Kernel("static " + SMALL_CALLEE), gains="call"),
    "NO_IDIOMS": Trial(COPY, loses="mem(cpy|move)"),
    "NO_STRING_INSNS": Trial(CLEAR, "-O2", loses="rep stos"),
    "NO_BUILTINS": Trial(COPY, loses="mem(cpy|move)"),

    "LEVEL": Trial(ADD, "-O0", argument="3", gains="addps"),
    "WRAP": Trial(NARROW_INDEX, "-O2"),
    "ALIGN_LOOPS": Trial(SERIAL, SCALAR),
    "UNALIGN_LOOPS": Trial(SERIAL, SCALAR, aarch64="-falign-loops=32"),
    "ALIGN_FUNCTIONS": Trial(TWO_FUNCTIONS),
}
