/* The typed forms of gpumem.h, compiled as C99, C++11 and CUDA, each with its own complex types. */
#include <gpumem.h>
#include <stdio.h>

#if defined(__CUDACC__)
#include <cuComplex.h>
typedef cuFloatComplex single_complex;
typedef cuDoubleComplex double_complex;
#elif defined(__cplusplus)
#include <complex>
typedef std::complex<float> single_complex;
typedef std::complex<double> double_complex;
#else
typedef float _Complex single_complex;
typedef double _Complex double_complex;
#endif

#ifdef MAGMA_ILP64
typedef long long integer;
#else
typedef int integer;
#endif

enum { COUNT = 100 };
static int failures;

static void expect(int holds, const char *form, const char *what) {
  if (!holds) fprintf(stderr, "%s %s; the last error is: %s\n", form, what, gpumem_last_error());
  failures += !holds;
}

static int is_block(const void *ptr, size_t bytes, gpumem_kind kind) {
  gpumem_pointer_info info;
  info.struct_size = sizeof info;
  return gpumem_get_pointer_info(ptr, &info) == GPUMEM_SUCCESS && info.bytes == bytes && info.kind == kind;
}

/* The second count's product wraps around to one element. */
#define CHECK_FORM(form, type, kind, release)                                                      \
  do {                                                                                             \
    type *ptr = NULL;                                                                              \
    expect(form(&ptr, COUNT) == GPUMEM_SUCCESS, #form, "failed");                                  \
    expect(is_block(ptr, COUNT * sizeof *ptr, kind), #form, "gave the wrong size or kind");        \
    expect(release(ptr) == GPUMEM_SUCCESS, #form, "gave a block that cannot be freed");            \
    expect(form(&ptr, SIZE_MAX / sizeof *ptr + 2) == GPUMEM_ERROR_SIZE_OVERFLOW, #form, "wraps");  \
    expect(ptr == NULL, #form, "left the pointer set after a failure");                            \
    expect(form(NULL, COUNT) == GPUMEM_ERROR_INVALID_VALUE, #form, "accepts a NULL out-pointer");  \
  } while (0)

#define CHECK_FORMS(form, type)                                            \
  CHECK_FORM(form, type, GPUMEM_KIND_DEVICE, gpumem_free);                 \
  CHECK_FORM(form##_pinned, type, GPUMEM_KIND_PINNED, gpumem_free_pinned); \
  CHECK_FORM(form##_cpu, type, GPUMEM_KIND_CPU, gpumem_free_cpu)

static gpumem_status managed_shorts(short **ptr, size_t count) {
  return gpumem_malloc_array(ptr, count, sizeof **ptr, GPUMEM_KIND_MANAGED);
}

int main(void) {
  void *unused;
  CHECK_FORMS(gpumem_smalloc, float);
  CHECK_FORMS(gpumem_dmalloc, double);
  CHECK_FORMS(gpumem_cmalloc, single_complex);
  CHECK_FORMS(gpumem_zmalloc, double_complex);
  CHECK_FORMS(gpumem_imalloc, integer);
  CHECK_FORMS(gpumem_index_malloc, int);
  CHECK_FORM(managed_shorts, short, GPUMEM_KIND_MANAGED, gpumem_free);
  expect(gpumem_malloc_array(&unused, 1, 1, 0) == GPUMEM_ERROR_INVALID_VALUE, "kind 0", "is accepted");
  return failures != 0;
}
