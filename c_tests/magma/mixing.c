/* MAGMA's calls mixed with the driver's, libc's and the library's, both ways. */
#include <malloc.h>
#include <stdlib.h>

#include "shim_test.h"

static void *driver_block(size_t bytes) {
  CUdeviceptr address;
  CU(cuMemAlloc_v2(&address, bytes));
  return (void *)address;
}

static void *driver_pinned_block(size_t bytes) {
  void *ptr;
  CU(cuMemHostAlloc(&ptr, bytes, 0));
  return ptr;
}

static bool driver_knows(void *ptr) {
  uint64_t id;
  return cu.cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, (CUdeviceptr)ptr) == CUDA_SUCCESS;
}

static void *free_without_context(void *ptr) {
  MAGMA(magma_free(ptr));
  return NULL;
}

CASE(the_drivers_blocks_are_forwarded, ON_DRIVER) {
  void *blocks[] = {driver_block(4 * MIB), driver_block(4 * MIB), driver_pinned_block(4 * MIB),
                    driver_pinned_block(4 * MIB)};
  void *cpu = block_from(magma_malloc_cpu, KIB);
  REFUSED(magma_free(cpu));
  REFUSED(magma_free_pinned(cpu));
  REFUSED(magma_free_pinned(blocks[0]));
  for (size_t i = 0; i < COUNT_OF(blocks); i++) CHECK(driver_knows(blocks[i]));

  MAGMA(magma_free(blocks[0]));
  on_another_thread(free_without_context, blocks[1]);
  MAGMA(magma_free_pinned(blocks[2]));
  MAGMA(magma_free(blocks[3]));
  for (size_t i = 0; i < COUNT_OF(blocks); i++) CHECK(!driver_knows(blocks[i]));
  REFUSED(magma_free(blocks[0]));
  MAGMA(magma_free_cpu(cpu));
}

/* The driver tends to reissue an address at once, to the program or to the library. */
CASE(the_driver_may_free_our_blocks, ON_DRIVER) {
  for (int round = 0; round < 4; round++) {
    trying("round %d", round);
    CU(cuMemFree_v2((CUdeviceptr)block_from(magma_malloc, 3 * MIB)));
    void *device = round % 2 ? block_from(magma_malloc, 4 * MIB) : driver_block(4 * MIB);
    launch_fill(NULL, device, 4 * MIB, 0x01010101);
    CHECK_PATTERN(NULL, device, 4 * MIB, 0x01010101);
    MAGMA(magma_free(device));
    CHECK(driver_knows(device) == round % 2);

    CU(cuMemFreeHost(block_from(magma_malloc_pinned, 3 * MIB)));
    void *pinned = round % 2 ? block_from(magma_malloc_pinned, 4 * MIB) : driver_pinned_block(4 * MIB);
    MAGMA(magma_free_pinned(pinned));
    CHECK(driver_knows(pinned) == round % 2);
    CHECK_THAT(gpumem_trim(0), ==, GPUMEM_SUCCESS);
  }
}

CASE(a_block_that_the_driver_freed_does_not_bound_a_memset, ON_SIM) {
  void *ours = block_from(magma_malloc, 3 * MIB);
  CU(cuMemFree_v2((CUdeviceptr)ours));
  void *larger = driver_block(4 * MIB);
  CHECK(larger == ours);
  MAGMA(magma_memset(larger, 1, 4 * MIB));
  CHECK_PATTERN(NULL, larger, 4 * MIB, 0x01010101);
}

CASE(the_drivers_blocks_inside_one_that_it_freed_are_forwarded, ON_SIM) {
  char *ours = block_from(magma_malloc, 64 * MIB);
  CU(cuMemFree_v2((CUdeviceptr)ours));
  char *first = driver_block(4 * MIB), *second = driver_block(4 * MIB);
  CHECK(second > ours && second < ours + 64 * MIB);
  MAGMA(magma_free(second));
  MAGMA(magma_free(first));
  CHECK(!driver_knows(first) && !driver_knows(second));
}

CASE(a_block_that_the_driver_freed_is_not_pooled, ON_SIM) {
  void *ptr = block_from(magma_malloc, MIB);
  CU(cuMemFree_v2((CUdeviceptr)ptr));
  REFUSED(magma_free(ptr));
  CHECK_THAT(stats_of(GPUMEM_KIND_DEVICE).live_blocks, ==, 0);
  CHECK(driver_knows(block_from(magma_malloc, MIB)));
}

CASE(cpu_blocks_mix_with_libc, ON_CPU) {
  enum { ROUNDS = 100 };
  size_t before = mallinfo2().uordblks;
  for (int round = 0; round < ROUNDS; round++) {
    free(block_from(magma_malloc_cpu, 64 * KIB));
    MAGMA(magma_free_cpu(malloc(32 * KIB)));
    MAGMA(magma_free_cpu(realloc(block_from(magma_malloc_cpu, KIB), 32 * KIB)));
  }
  CHECK_THAT(mallinfo2().uordblks, <, before + ROUNDS * KIB);
}

CASE(the_librarys_own_calls_share_the_pools, ON_CPU) {
  void *ptr;
  CHECK_THAT(gpumem_free(block_from(magma_malloc, KIB)), ==, GPUMEM_SUCCESS);
  CHECK_THAT(gpumem_malloc_async(&ptr, KIB, NULL), ==, GPUMEM_SUCCESS);
  MAGMA(magma_free(ptr));
  CHECK_THAT(stats_of(GPUMEM_KIND_DEVICE).frees, ==, 2);
  CHECK_THAT(gpumem_malloc_cpu(&ptr, KIB), ==, GPUMEM_SUCCESS);
  REFUSED(magma_free(ptr));
  MAGMA(magma_free_cpu(ptr));
  CHECK_THAT(stats_of(GPUMEM_KIND_CPU).frees, ==, 1);
}
