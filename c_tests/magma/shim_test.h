/* What the cases of the shim share. Their program links the shim and no MAGMA. */
#ifndef SHIM_TEST_H
#define SHIM_TEST_H

#include <gpumem.h>

#include "driver.h"
#include "magma_subset.h"
#include "platform.h"

#define CHECK_CODE(call, code) CHECK_THAT(call, ==, (magma_int_t)(code))
#define MAGMA(call) CHECK_CODE(call, MAGMA_SUCCESS)
#define REFUSED(call) CHECK_CODE(call, MAGMA_ERR_INVALID_PTR)

static inline void *block_from(magma_int_t (*allocate)(void **, size_t), size_t bytes) {
  void *ptr = NULL;
  MAGMA(allocate(&ptr, bytes));
  CHECK(ptr);
  return ptr;
}

static inline gpumem_stats stats_of(gpumem_kind kind) {
  gpumem_stats stats = {.struct_size = sizeof stats};
  CHECK_THAT(gpumem_get_stats(kind, 0, &stats), ==, GPUMEM_SUCCESS);
  return stats;
}

#endif
