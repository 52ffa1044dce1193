// A symbol is matched against each library's naming scheme, with each function of <math.h> in turn.
// Names and lanes may run together: __svml_log102 could be log on 102 lanes or log10 on 2. Only a
// power of two counts as lanes, so this is log10 on 2 lanes.
#include "base/libfunc.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MATH(name) {#name, #name "f"}
static const struct math_function {
  const char *of_double, *of_float;
} math_functions[] = {
    MATH(acos),      MATH(acosh),     MATH(asin),     MATH(asinh),     MATH(atan),  MATH(atan2),
    MATH(atanh),     MATH(cbrt),      MATH(ceil),     MATH(copysign),  MATH(cos),   MATH(cosh),
    MATH(cospi),     MATH(erf),       MATH(erfc),     MATH(exp),       MATH(exp10), MATH(exp2),
    MATH(expm1),     MATH(fabs),      MATH(fdim),     MATH(floor),     MATH(fma),   MATH(fmax),
    MATH(fmin),      MATH(fmod),      MATH(hypot),    MATH(ilogb),     MATH(ldexp), MATH(lgamma),
    MATH(log),       MATH(log10),     MATH(log1p),    MATH(log2),      MATH(logb),  MATH(modf),
    MATH(nearbyint), MATH(nextafter), MATH(pow),      MATH(remainder), MATH(rint),  MATH(round),
    MATH(sin),       MATH(sincos),    MATH(sincospi), MATH(sinh),      MATH(sinpi), MATH(sqrt),
    MATH(tan),       MATH(tanh),      MATH(tanpi),    MATH(tgamma),    MATH(trunc),
};

// In a pattern, % is the function's name in either precision, $ its name for double, ^ that name as
// Intel's VML spells it, # the lanes, and * the rest of the symbol.
static const struct scheme {
  const char *pattern;
  unsigned element_bits; // 0 if the name says
  unsigned lanes;        // unless the pattern has them
} schemes[] = {
    // glibc: its aliases, and the functions that its ifuncs choose from
    {"%", 0, 1},
    {"$f32", 32, 1},
    {"$f32x", 64, 1},
    {"$f64", 64, 1},
    {"__%", 0, 1},
    {"__%_finite", 0, 1},
    {"__%_ifunc", 0, 1},
    {"__%_fma*", 0, 1},
    {"__%_avx*", 0, 1},
    {"__%_sse*", 0, 1},
    {"__ieee754_%", 0, 1},
    {"__ieee754_%_*", 0, 1},
    // SVML, as clang and as GCC call it
    {"__svml_%#", 0, 0},
    {"__svml_%#_*", 0, 0},
    {"vmls^#", 32, 0},
    {"vmld^#", 64, 0},
    // AMD's libm, and ACML before it
    {"amd_%", 0, 1},
    {"amd_vrs#_%", 0, 0},
    {"amd_vrd#_%", 0, 0},
    {"__vrs#_%", 0, 0},
    {"__vrd#_%", 0, 0},
    // ArmPL
    {"armpl_v$q_f32", 32, 4},
    {"armpl_v$q_f64", 64, 2},
    {"armpl_sv$_f32_*", 32, 0},
    {"armpl_sv$_f64_*", 64, 0},
    // SLEEF under its own names
    {"Sleef_%_u*", 0, 1},
    {"Sleef_$f#*", 32, 0},
    {"Sleef_$d#*", 64, 0},
    {"Sleef_$fx_*", 32, 0},
    {"Sleef_$dx_*", 64, 0},
    // Accelerate, Darwin's libsystem_m and MASSV
    {"v$f", 32, 4},
    {"_simd_$_f#", 32, 0},
    {"_simd_$_d#", 64, 0},
    {"__$f#", 32, 0},
    {"__$d#", 64, 0},
};

// Each of these advances `text` past what it matches.

static bool take_word(const char **text, const char *word) {
  if (!lc_text_starts_with(*text, word))
    return false;
  *text += strlen(word);
  return true;
}

static bool take_vml_name(const char **text, const char *name) {
  if (lc_text_equal(name, "log"))
    return take_word(text, "Ln");
  const char initial[] = {(char)toupper(*name), '\0'};
  return take_word(text, initial) && take_word(text, name + 1);
}

static bool take_lanes(const char **text, unsigned *lanes) {
  enum { MAX_LANES = 256 };
  if (!isdigit((unsigned char)**text))
    return false;
  char *end;
  unsigned long count = strtoul(*text, &end, 10);
  *text = end;
  *lanes = (unsigned)count;
  return count <= MAX_LANES && __builtin_popcountl(count) == 1;
}

static bool matches(const char *pattern, const char *text, const struct math_function *function,
                    struct lc_libfunc *candidate) {
  for (bool fits = true; fits; pattern++)
    switch (*pattern) {
    case '\0':
      return !*text;
    case '*':
      return true;
    case '%':
      fits = take_word(&text, candidate->scalar);
      break;
    case '$':
      fits = take_word(&text, function->of_double);
      break;
    case '^':
      fits = take_vml_name(&text, function->of_double);
      break;
    case '#':
      fits = take_lanes(&text, &candidate->lanes);
      break;
    default:
      fits = *text++ == *pattern;
    }
  return false;
}

static bool follows_scheme(const char *symbol, const struct scheme *scheme,
                           struct lc_libfunc *out) {
  size_t prefix = strcspn(scheme->pattern, "%$^#");
  if (strncmp(symbol, scheme->pattern, prefix) != 0)
    return false;
  bool name_is_next = strchr("%$", scheme->pattern[prefix]);
  for (size_t at = 0; at < LC_COUNT_OF(math_functions); at++) {
    const struct math_function *function = &math_functions[at];
    if (name_is_next && symbol[prefix] != function->of_double[0])
      continue;
    for (unsigned bits = 32; bits <= 64; bits *= 2) {
      struct lc_libfunc candidate = {.scalar =
                                         bits == 32 ? function->of_float : function->of_double,
                                     .element_bits = bits,
                                     .lanes = scheme->lanes};
      if ((!scheme->element_bits || scheme->element_bits == bits) &&
          matches(scheme->pattern, symbol, function, &candidate)) {
        *out = candidate;
        out->is_vector = candidate.lanes != 1;
        return true;
      }
    }
  }
  return false;
}

// The vector function ABI, of libmvec, SLEEF and `#pragma omp declare simd`: _ZGV, a letter for the
// instruction set, M or N for a mask or none, the lanes or x, the parameters, _ and the scalar
// name. Returns that name, or NULL.
static const char *demangle_vector_variant(const char *text, unsigned *lanes) {
  if (!take_word(&text, "_ZGV") || !islower((unsigned char)*text))
    return NULL;
  text++;
  if (!take_word(&text, "N") && !take_word(&text, "M"))
    return NULL;
  *lanes = 0;
  if (!take_word(&text, "x") && !take_lanes(&text, lanes))
    return NULL;
  const char *separator = strchr(text, '_');
  return separator ? separator + 1 : NULL;
}

struct lc_libfunc lc_libfunc_of(const char *symbol) {
  if (!symbol)
    return (struct lc_libfunc){.scalar = "", .lanes = 1};
  unsigned lanes;
  const char *scalar = demangle_vector_variant(symbol, &lanes);
  struct lc_libfunc function = {.scalar = scalar ? scalar : symbol, .lanes = 1};
  for (size_t at = 0; at < LC_COUNT_OF(schemes); at++)
    if (follows_scheme(function.scalar, &schemes[at], &function))
      break;
  if (scalar) {
    function.is_vector = true;
    function.lanes = lanes;
  }
  return function;
}

bool lc_libfunc_is_among(const char *symbol, const char *names) {
  struct lc_libfunc function = lc_libfunc_of(symbol);
  return symbol && !function.is_vector &&
         lc_words_contain(names, function.scalar, strlen(function.scalar));
}

struct lc_string_routine lc_string_routine_of(const char *symbol) {
  static const struct {
    const char *symbols;
    struct lc_string_routine routine;
  } routines[] = {{"memset __memset_chk", {"memset", true, false}},
                  {"memcpy __memcpy_chk mempcpy __mempcpy_chk", {"memcpy", true, false}},
                  {"memmove __memmove_chk", {"memmove", true, false}},
                  {"memcmp bcmp __memcmpeq", {"memcmp", true, true}},
                  {"memchr", {"memchr", true, true}},
                  {"strlen wcslen strchr strchrnul rawmemchr", {"strlen", false, true}},
                  {"strcmp", {"strcmp", false, true}},
                  {"strncmp", {"strcmp", true, true}}};
  for (size_t at = 0; symbol && at < LC_COUNT_OF(routines); at++)
    if (lc_words_contain(routines[at].symbols, symbol, strlen(symbol)))
      return routines[at].routine;
  return (struct lc_string_routine){0};
}
