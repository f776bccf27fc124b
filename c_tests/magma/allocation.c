/* MAGMA's contract for its allocating and freeing calls. */
#include <string.h>

#include "shim_test.h"

CASE(blocks_come_from_the_pools, ON_CPU) {
  for (int round = 0; round < 3; round++) {
    void *device = block_from(magma_malloc, MIB), *pinned = block_from(magma_malloc_pinned, KIB);
    CHECK_THAT(stats_of(GPUMEM_KIND_DEVICE).live_bytes, ==, MIB);
    CHECK_THAT(stats_of(GPUMEM_KIND_PINNED).live_bytes, ==, KIB);
    MAGMA(magma_free(device));
    MAGMA(magma_free_pinned(pinned));
  }
  CHECK_THAT(stats_of(GPUMEM_KIND_DEVICE).hits, ==, 2);
  CHECK_THAT(stats_of(GPUMEM_KIND_PINNED).hits, ==, 2);
}

CASE(an_empty_array_holds_one_complex_number, ON_CPU) {
  void *device = block_from(magma_malloc, 0), *pinned = block_from(magma_malloc_pinned, 0);
  void *cpu = block_from(magma_malloc_cpu, 0);
  MAGMA(magma_memset(device, 0, 16));
  MAGMA(magma_memset(pinned, 0, 16));
  CHECK_THAT((uintptr_t)cpu % 64, ==, 0);
  MAGMA(magma_free(device));
  MAGMA(magma_free_pinned(pinned));
  MAGMA(magma_free_cpu(cpu));
}

static void check_failure(magma_int_t (*allocate)(void **, size_t), magma_int_t code) {
  void *ptr = &ptr;
  CHECK_CODE(allocate(&ptr, SIZE_MAX / 2), code);
  CHECK(ptr == NULL);
  CHECK_CODE(allocate(NULL, 1), code);
}

CASE(a_failure_gives_magmas_code_and_null, ON_CPU) {
  check_failure(magma_malloc, MAGMA_ERR_DEVICE_ALLOC);
  CHECK_MENTIONS(gpumem_last_error(), "memory");
  check_failure(magma_malloc_pinned, MAGMA_ERR_HOST_ALLOC);
  check_failure(magma_malloc_cpu, MAGMA_ERR_HOST_ALLOC);
}

CASE(null_can_be_freed, ON_CPU) {
  MAGMA(magma_free(NULL));
  MAGMA(magma_free_pinned(NULL));
  MAGMA(magma_free_cpu(NULL));
}

CASE(a_bad_free_is_refused_and_frees_nothing, ON_CPU) {
  char *device = block_from(magma_malloc, KIB), *pinned = block_from(magma_malloc_pinned, KIB), local;
  REFUSED(magma_free(device + 8));
  REFUSED(magma_free(pinned + 8));
  REFUSED(magma_free(&local));
  REFUSED(magma_free_pinned(pinned + 8));
  REFUSED(magma_free_pinned(device));
  REFUSED(magma_free_pinned(&local));
  REFUSED(magma_free_cpu(device));
  REFUSED(magma_free_cpu(device + 8));
  REFUSED(magma_free_cpu(pinned));
  MAGMA(magma_free(device));
  MAGMA(magma_free_pinned(pinned));
}

/* Forwarding the second free would take an idle block from under its pool. */
CASE(a_double_free_is_refused, ON_CPU) {
  void *device = block_from(magma_malloc, KIB), *pinned = block_from(magma_malloc_pinned, KIB);
  MAGMA(magma_free(device));
  MAGMA(magma_free_pinned(pinned));
  REFUSED(magma_free(device));
  REFUSED(magma_free(pinned));
  REFUSED(magma_free_pinned(pinned));
  REFUSED(magma_free_cpu(pinned));
  CHECK(block_from(magma_malloc, KIB) == device);
  CHECK(block_from(magma_malloc_pinned, KIB) == pinned);
  MAGMA(magma_memset(device, 0, KIB));
  MAGMA(magma_memset(pinned, 0, KIB));
}

CASE(the_device_free_takes_a_pinned_block, ON_CPU) {
  MAGMA(magma_free(block_from(magma_malloc_pinned, KIB)));
  CHECK_THAT(stats_of(GPUMEM_KIND_PINNED).frees, ==, 1);
  CHECK_THAT(stats_of(GPUMEM_KIND_PINNED).live_blocks, ==, 0);
}

CASE(the_device_free_leaves_a_cpu_block_valid, ON_CPU) {
  char *cpu = memset(block_from(magma_malloc_cpu, KIB), 7, KIB);
  REFUSED(magma_free(cpu));
  for (size_t i = 0; i < KIB; i++) CHECK(cpu[i] == 7);
  MAGMA(magma_free_cpu(cpu));
}

CASE(idle_memory_counts_as_free, ON_CPU) {
  size_t free_bytes, total_bytes;
  CHECK_THAT(gpumem_set_option("limit", "64M"), ==, GPUMEM_SUCCESS);
  void *ptr = block_from(magma_malloc, 16 * MIB);
  CHECK_THAT(magma_mem_size(NULL), ==, 48 * MIB);
  MAGMA(magma_free(ptr));
  CHECK_THAT(stats_of(GPUMEM_KIND_DEVICE).idle_bytes, ==, 16 * MIB);
  MAGMA(magma_mem_info(&free_bytes, &total_bytes));
  CHECK_THAT(free_bytes, ==, 64 * MIB);
  CHECK_THAT(total_bytes, ==, 64 * MIB);
  CHECK_THAT(magma_mem_size(NULL), ==, 64 * MIB);
  REFUSED(magma_mem_info(NULL, &total_bytes));
}
