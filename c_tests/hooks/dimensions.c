/* Allocation by dimensions and element size. */
#include "together.h"

CASE(a_block_has_the_product_of_its_dimensions, ON_CPU) {
  static const size_t dims[] = {3, 5, 7, 0}, expected[] = {8, 24, 120, 840, 0};
  FOR_ALL_FAMILIES(each) {
    for (size_t rank = 0; rank <= COUNT_OF(dims); rank++) {
      void *block;
      OK(gpumem_malloc_dims(&block, rank ? dims : NULL, rank, 8, each->kind));
      CHECK_THAT(info_of(block).bytes, ==, expected[rank]);
      CHECK_THAT(info_of(block).kind, ==, each->kind);
      release(each, block, NULL);
    }
  }
}

CASE(a_product_that_wraps_is_refused_unless_it_is_really_zero, ON_CPU) {
  const size_t dims[] = {(size_t)1 << 32, (size_t)1 << 31, 2, 0};
  void *block = &block;
  FAILS_WITH(GPUMEM_ERROR_SIZE_OVERFLOW, gpumem_malloc_dims(&block, dims, 3, 1, GPUMEM_KIND_DEVICE));
  CHECK(block == NULL);
  FAILS_WITH(GPUMEM_ERROR_SIZE_OVERFLOW, gpumem_malloc_dims(&block, dims, 2, 2, GPUMEM_KIND_DEVICE));
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_malloc_dims(&block, NULL, 2, 1, GPUMEM_KIND_DEVICE));
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_malloc_dims(&block, dims, 0, 1, 99));
  OK(gpumem_malloc_dims(&block, dims, 4, 8, GPUMEM_KIND_DEVICE));
}
