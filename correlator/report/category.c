// Each rule is a list of shell patterns, and the first rule that fits wins.
#include "report/category.h"

#include "base/libfunc.h"
#include "base/position.h"
#include "base/text.h"

#include <string.h>

struct rule {
  enum lc_category category;
  const char *patterns;
};

const struct lc_category_name lc_category_names[] = {
    [LC_CATEGORY_USER] = {"user", "user code"},
    [LC_CATEGORY_OPENMP] = {"openmp", "OpenMP"},
    [LC_CATEGORY_MPI] = {"mpi", "MPI"},
    [LC_CATEGORY_TBB] = {"tbb", "TBB"},
    [LC_CATEGORY_PTHREAD] = {"pthread", "pthreads"},
    [LC_CATEGORY_MATH] = {"math", "math functions"},
    [LC_CATEGORY_BLAS] = {"blas", "BLAS, LAPACK, FFT"},
    [LC_CATEGORY_MEMORY] = {"memory", "memory allocation"},
    [LC_CATEGORY_STRING] = {"string", "strings and copies"},
    [LC_CATEGORY_IO] = {"io", "input and output"},
    [LC_CATEGORY_SYSTEM] = {"system", "system"},
    [LC_CATEGORY_LIBRARY] = {"library", "other libraries"},
    [LC_CATEGORY_UNKNOWN] = {"unknown", "unknown code"},
};

static const struct rule module_rules[] = {
    {LC_CATEGORY_OPENMP, "libomp[.-]* libgomp[.-]* libiomp5.* libnvomp.*"},
    {LC_CATEGORY_MPI, "libmpi[._]* libmpich* libmpifort.* libmpicxx.* libopen-pal.* libopen-rte.* "
                      "libpmix.* libpmi.* libpmi2.* mca_*.so libmca_* libuc[mpst][._]* libfabric.* "
                      "libpsm2.* libpsm_* libibverbs.* mpirun mpiexec* orterun orted prterun"},
    {LC_CATEGORY_MEMORY, "libjemalloc* libtcmalloc* libmimalloc* libtbbmalloc*"},
    {LC_CATEGORY_TBB, "libtbb*"},
    {LC_CATEGORY_PTHREAD, "libpthread[.-]*"},
    {LC_CATEGORY_MATH, "libm[.-]* libmvec[.-]* libsvml.* libimf.* libsleef* libalm.* libamdlibm.* "
                       "libamath.* libquadmath.*"},
    {LC_CATEGORY_BLAS, "libblas.* libcblas.* libopenblas* libblis* libmkl_* liblapack* libflame.* "
                       "libarmpl* libfftw3* libscalapack*"},
    {LC_CATEGORY_IO, "libhdf5* libnetcdf* libpnetcdf* libadios* libaio.* liburing.*"},
    {LC_CATEGORY_SYSTEM, "?kernel] ?vdso] ld-linux* ld-musl* libc.so* libc-[0-9]*"},
    {LC_CATEGORY_UNKNOWN, "[[]*]"},
    {LC_CATEGORY_LIBRARY, "libstdc++.* libc++* libgcc_s.* libgfortran.*"},
};

// Leading underscores are not part of a name here.
static const struct rule symbol_rules[] = {
    {LC_CATEGORY_OPENMP, "kmp_* kmpc_* GOMP_* gomp_* omp_get_*"},
    {LC_CATEGORY_MPI, "MPI_* PMPI_* MPID* MPIR_* ompi_* opal_*"},
    {LC_CATEGORY_TBB, "ZN3tbb*"},
    {LC_CATEGORY_PTHREAD, "pthread_* lll_* futex_* sem_wait sem_post sched_yield"},
    {LC_CATEGORY_MATH, "ieee754_* svml_* ZGV[bcdens][NM]*"},
    {LC_CATEGORY_BLAS, "cblas_* [sdcz]gemm_* [sdcz]trsm_* fftw_*"},
    {LC_CATEGORY_MEMORY, "malloc malloc_consolidate calloc realloc free cfree int_malloc int_free* "
                         "int_realloc int_memalign unlink_chunk* sysmalloc posix_memalign brk mmap "
                         "mmap64 munmap aligned_alloc tcache_* Zn[aw]m* Zd[al]Pv*"},
    {LC_CATEGORY_STRING,
     "memcpy memmove memset memcmp memchr strlen strcmp strncmp strcpy strchr strstr "
     "*_sse2* *_ssse3* *_sse4* *_avx_unaligned* *_avx512_unaligned* *_evex* *_erms "
     "mem*_avx2* str*_avx2* mem*_generic mem*_sve mem*_simd str*_asimd strto*_internal"},
    {LC_CATEGORY_IO, "IO_* *printf *printf_* *scanf *scanf_* mpn_* fread fwrite fputs fputc puts "
                     "putc getc fgets fflush read write pread* pwrite* open open64 close lseek* "
                     "gfortran_st_* gfortran_transfer_*"},
};

enum lc_category lc_module_category(const char *path) {
  for (size_t at = 0; at < LC_COUNT_OF(module_rules); at++)
    if (lc_text_matches(lc_path_name(path), module_rules[at].patterns))
      return module_rules[at].category;
  bool is_installed = lc_text_matches(path, "/usr/lib*.so* /lib/*.so* /lib64/*.so*");
  return is_installed ? LC_CATEGORY_LIBRARY : LC_CATEGORY_USER;
}

// The C library calls itself by names such as __GI___libc_free.
static const char *public_name(const char *symbol) {
  symbol += strspn(symbol, "_");
  if (lc_text_starts_with(symbol, "GI_") || lc_text_starts_with(symbol, "libc_"))
    return public_name(strchr(symbol, '_'));
  return symbol;
}

enum lc_category lc_symbol_category(const char *symbol, enum lc_category module) {
  bool is_mixed =
      module == LC_CATEGORY_USER || module == LC_CATEGORY_SYSTEM || module == LC_CATEGORY_LIBRARY;
  if (!symbol || !is_mixed)
    return module;
  if (lc_libfunc_of(symbol).element_bits || lc_libfunc_of(public_name(symbol)).element_bits)
    return LC_CATEGORY_MATH;
  for (size_t at = 0; at < LC_COUNT_OF(symbol_rules); at++)
    if (lc_text_matches(public_name(symbol), symbol_rules[at].patterns))
      return symbol_rules[at].category;
  return lc_blas_level(symbol) ? LC_CATEGORY_BLAS : module;
}

bool lc_category_is_runtime(enum lc_category category) {
  return category >= LC_CATEGORY_OPENMP && category <= LC_CATEGORY_PTHREAD;
}

unsigned lc_blas_level(const char *symbol) {
  static const char *const routines[] = {
      "axpy* dot* scal_* copy_* swap_* nrm2* asum* rot_*",
      "[gsh][ebyp]mv_* t[rbp][ms]v_* ger_* ger[cu]_* syr_* syr2_*"};
  LC_SCRATCH(scratch);
  // Fortran's names end with an underscore, and libraries' kernels go on after it.
  const char *name = lc_text_starts_with(symbol, "cblas_")
                         ? lc_arena_printf(&scratch, "%s_", symbol + strlen("cblas_"))
                         : symbol;
  for (unsigned level = 1; level <= LC_COUNT_OF(routines); level++)
    if (*name && strchr("sdcz", *name) && strchr(name, '_') &&
        lc_text_matches(name + 1, routines[level - 1]))
      return level;
  return 0;
}
