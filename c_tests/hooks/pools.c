/* A caching pool over the user's native callbacks. */
#include <stdlib.h>

#include "ledger.h"

#define UNMAPPED_LEDGER LEDGER(take_unmapped, give_unmapped)

static gpumem_pool *pool_over(ledger *native) {
  gpumem_allocator callbacks = callbacks_of(native);
  gpumem_pool *pool = NULL;
  OK(gpumem_pool_create(&pool, &callbacks));
  return pool;
}

static void *take(gpumem_pool *pool, size_t bytes) {
  void *ptr = NULL;
  OK(gpumem_pool_malloc(pool, &ptr, bytes));
  CHECK(ptr);
  return ptr;
}

static void cycle(gpumem_pool *pool, size_t count, size_t bytes) {
  void *blocks[16];
  for (size_t i = 0; i < count; i++) blocks[i] = take(pool, bytes);
  for (size_t i = 0; i < count; i++) OK(gpumem_pool_free(pool, blocks[i]));
}

static gpumem_stats pool_stats(gpumem_pool *pool) {
  gpumem_stats stats = {.struct_size = sizeof stats};
  OK(gpumem_pool_get_stats(pool, &stats));
  return stats;
}

CASE(a_pool_caches_without_a_gpu_and_never_touches_its_memory, ON_HOST) {
  setenv("GPUMEM_GPU", "yes", 1);
  setenv("GPUMEM_ZERO", "yes", 1);
  ledger native = UNMAPPED_LEDGER;
  gpumem_pool *pool = pool_over(&native);
  for (int round = 0; round < 10; round++) cycle(pool, 4, MIB);
  CHECK_THAT(native.allocations, ==, 4);
  CHECK(native.last_device == -1);
  void *live = take(pool, MIB);
  gpumem_stats stats = pool_stats(pool);
  CHECK_THAT(stats.live_bytes, ==, MIB);
  CHECK_THAT(stats.idle_bytes, ==, 3 * MIB);
  CHECK_THAT(stats.held_bytes, ==, native.live_bytes);
  CHECK_THAT(stats.held_blocks, ==, 4);
  CHECK_THAT(stats.hits, ==, 37);

  OK(gpumem_pool_trim(pool, MIB));
  CHECK_THAT(native.live_blocks, ==, 2);
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_pool_destroy(pool));
  OK(gpumem_pool_free(pool, live));
  OK(gpumem_pool_destroy(pool));
  CHECK_THAT(native.live_blocks, ==, 0);
}

CASE(a_full_native_allocator_gets_idle_blocks_back_and_then_the_exact_size, ON_HOST) {
  ledger native = UNMAPPED_LEDGER;
  native.capacity = 9 * MIB + 512;
  gpumem_pool *pool = pool_over(&native);
  cycle(pool, 8, MIB);
  void *whole = take(pool, native.capacity), *refused = pool;
  FAILS_WITH(GPUMEM_ERROR_OUT_OF_MEMORY, gpumem_pool_malloc(pool, &refused, 1));
  CHECK(refused == NULL);
  OK(gpumem_pool_free(pool, whole));
}

CASE(other_native_failures_are_passed_on_and_flush_nothing, ON_HOST) {
  ledger native = UNMAPPED_LEDGER;
  gpumem_pool *pool = pool_over(&native);
  void *refused;
  cycle(pool, 2, KIB);
  native.fails_as = GPUMEM_ERROR_DRIVER;
  FAILS_WITH(GPUMEM_ERROR_DRIVER, gpumem_pool_malloc(pool, &refused, MIB));
  CHECK_THAT(native.live_blocks, ==, 2);
  CHECK(gpumem_pool_malloc(pool, &refused, SIZE_MAX) != GPUMEM_SUCCESS);
}

CASE(a_pool_obeys_the_size_step_and_cache_after, ON_HOST) {
  ledger native = UNMAPPED_LEDGER;
  gpumem_pool *pool = pool_over(&native);
  OK(gpumem_set_option("size_step", "1M"));
  OK(gpumem_set_option("cache_after", "2"));
  for (size_t frees = 1; frees <= 5; frees++) {
    cycle(pool, 1, frees * 100 * KIB);
    CHECK_THAT(native.last_bytes, ==, MIB);
    CHECK_THAT(native.live_blocks, ==, frees > 2);
  }
  CHECK_THAT(native.allocations, ==, 3);
}

CASE(a_pool_does_not_hoard_sizes_that_never_return, ON_HOST) {
  ledger native = UNMAPPED_LEDGER;
  gpumem_pool *pool = pool_over(&native);
  for (size_t bytes = MIB; bytes <= 200 * MIB; bytes += MIB) cycle(pool, 1, bytes);
  CHECK_THAT(native.live_bytes, <=, (2 * 200 + 64) * MIB);
}

CASE(a_pool_frees_only_its_own_live_blocks, ON_HOST) {
  ledger native = UNMAPPED_LEDGER;
  gpumem_allocator callbacks = callbacks_of(&native);
  gpumem_pool *pool = pool_over(&native), *other = pool_over(&native);
  char *block = take(pool, KIB);
  CHECK(take(other, 0) != take(other, 0));
  FAILS_WITH(GPUMEM_ERROR_INVALID_POINTER, gpumem_pool_free(other, block));
  FAILS_WITH(GPUMEM_ERROR_INVALID_POINTER, gpumem_pool_free(pool, block + 8));
  FAILS_WITH(GPUMEM_ERROR_INVALID_POINTER, gpumem_free(block));
  OK(gpumem_pool_free(pool, block));
  FAILS_WITH(GPUMEM_ERROR_INVALID_POINTER, gpumem_pool_free(pool, block));
  OK(gpumem_pool_free(pool, NULL));
  OK(gpumem_pool_destroy(pool));
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_pool_trim(pool, 0));
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_pool_destroy(pool));
  OK(gpumem_pool_destroy(NULL));
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_pool_create(NULL, &callbacks));
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_pool_create(&pool, NULL));
}

static gpumem_pool *reentered;

static gpumem_status take_after_trimming(void **ptr, size_t bytes) {
  OK(gpumem_pool_trim(reentered, 0));
  CHECK_THAT(pool_stats(reentered).idle_bytes, ==, 0);
  return gpumem_malloc(ptr, bytes);
}

static gpumem_status give_after_asking(void *ptr) {
  OK(gpumem_pool_trim(reentered, SIZE_MAX));
  return gpumem_free(ptr);
}

SHARED_CASE(native_callbacks_may_call_the_library_and_their_own_pool, ANYWHERE) {
  ledger native = LEDGER(take_after_trimming, give_after_asking);
  reentered = pool_over(&native);
  cycle(reentered, 3, KIB);
  void *block = take(reentered, MIB);
  CHECK_THAT(native.live_blocks, ==, 1);
  check_usable(PLAIN, block, MIB, NULL);
  OK(gpumem_pool_free(reentered, block));
  OK(gpumem_pool_trim(reentered, 0));
  OK(gpumem_pool_destroy(reentered));
  CHECK_THAT(device_stats().live_blocks, ==, 0);
}

static void *write_and_read_back(void *pool) {
  static atomic_uint next_seed;
  uint64_t random = next_seed++;
  for (int step = 0; step < 3000; step++) {
    volatile pthread_t *block = take(pool, 8 + random_size(&random, 16));
    *block = pthread_self();
    if (step % 100 == 0) OK(gpumem_pool_trim(pool, 0));
    CHECK(pthread_equal(*block, pthread_self()));
    OK(gpumem_pool_free(pool, (void *)block));
  }
  return NULL;
}

CASE(threads_never_share_a_block_of_a_pool, ON_HOST) {
  ledger native = LEDGER(gpumem_malloc_cpu, gpumem_free_cpu);
  gpumem_pool *pool = pool_over(&native);
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT_OF(threads); i++) threads[i] = thread_start(write_and_read_back, pool);
  for (size_t i = 0; i < COUNT_OF(threads); i++) thread_join(threads[i]);
  CHECK_THAT(pool_stats(pool).held_bytes, ==, native.live_bytes);
  OK(gpumem_pool_destroy(pool));
  CHECK_THAT(native.live_blocks, ==, 0);
}
