/* The library's own requests for host memory fail. Each call must succeed or return a status. */
#include <stdio.h>

#include "failing_malloc.h"
#include "marked.h"
#include "processes.h"

enum { BLOCKS = 40 };

/* Whether the call failed, which it may only for lack of memory. */
static bool disarm(gpumem_status status) {
  malloc_plan.armed = false;
  if (status == GPUMEM_SUCCESS) return false;
  FAILS_WITH(GPUMEM_ERROR_OUT_OF_MEMORY, status);
  CHECK(malloc_plan.calls_to_failure <= 0);
  return true;
}

#define FAILED(call) (malloc_plan.armed = true, disarm(call))
#define SURVIVE(call) (FAILED(call) ? OK(call) : (void)0)

static int fail_nth_request(unsigned n) {
  trying("host allocation %u fails", n);
  malloc_plan.calls_to_failure = n;
  stream_t streams[] = {stream_create(), stream_create()};
  marked blocks[BLOCKS];
  uint64_t random = 11;
  for (size_t i = 0; i < BLOCKS; i++) {
    marked *block = &blocks[i];
    *block = (marked){&FAMILIES[i % FAMILY_COUNT], block, random_size(&random, 16), 0};
    if (FAILED(block->from->allocate(&block->ptr, block->bytes, streams[i % 2]))) {
      CHECK(!block->ptr);
      block->ptr = allocate(block->from, block->bytes, streams[i % 2]);
    }
    mark(block, streams[i % 2]);
  }
  for (size_t i = 0; i < BLOCKS; i++) {
    check_mark(&blocks[i], streams[0]);
    SURVIVE(blocks[i].from->release(blocks[i].ptr, streams[0]));
  }
  SURVIVE(gpumem_trim(0));
  check_all_returned();
  return malloc_plan.calls_to_failure > 0 ? SWEEP_PAST_THE_END : 0;
}

CASE(any_one_host_allocation_may_fail, COLD | ON_HOST) { CHECK_THAT(sweep(fail_nth_request), >, BLOCKS / 2); }

CASE(host_memory_may_run_out_at_any_point, COLD | ON_HOST) {
  malloc_plan.keeps_failing = true;
  CHECK_THAT(sweep(fail_nth_request), >, BLOCKS / 2);
}

static void refuse_every_request(void) {
  malloc_plan.calls_to_failure = 1;
  malloc_plan.keeps_failing = true;
}

static void begin_shortage(void) {
  refuse_every_request();
  malloc_plan.armed = true;
  /* Making the message is what shows the library the shortage. */
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_get_backend(NULL));
}

/* It needs no host memory, so only the library can be the one to refuse. */
static gpumem_status hand_out(void *user, void **ptr, size_t bytes, int32_t device) {
  (void)bytes, (void)device;
  *ptr = user;
  return GPUMEM_SUCCESS;
}

static gpumem_status take_back(void *user, void *ptr, size_t bytes, int32_t device) {
  (void)user, (void)ptr, (void)bytes, (void)device;
  return GPUMEM_SUCCESS;
}

static gpumem_status status_of(const void *block) { return block ? GPUMEM_SUCCESS : GPUMEM_ERROR_OUT_OF_MEMORY; }

#define REFUSED(call) \
  (FAILS_WITH(GPUMEM_ERROR_OUT_OF_MEMORY, call), CHECK_MENTIONS(gpumem_last_error(), "own records"))

CASE(no_way_of_allocating_takes_on_a_block_during_a_shortage, ON_HOST) {
  const size_t bytes = 64;
  static char memory[KIB];
  gpumem_allocator own = {sizeof own, memory, hand_out, take_back, NULL};
  gpumem_arena *arena;
  gpumem_scratch *scope;
  gpumem_pool *pool;
  OK(gpumem_arena_create(&arena, NULL));
  OK(gpumem_scratch_create(&scope, NULL, GPUMEM_NO_LIMIT));
  OK(gpumem_pool_create(&pool, &own));
  FOR_POOLED_FAMILIES(each) leave_idle(each, 1, bytes, NULL);

  begin_shortage();
  void *ptr;
  FOR_ALL_FAMILIES(each) REFUSED(each->allocate(&ptr, bytes, NULL));
  REFUSED(gpumem_carve_async(&ptr, &bytes, 1, 0, NULL));
  REFUSED(gpumem_arena_malloc(arena, &ptr, bytes));
  REFUSED(gpumem_scratch_malloc(scope, &ptr, bytes));
  REFUSED(status_of(gpumem_cupy_malloc(GPUMEM_STREAM_LEGACY, bytes, 0)));
  REFUSED(gpumem_pool_malloc(pool, &ptr, bytes));
  REFUSED(gpumem_native_malloc(&ptr, bytes));
  OK(gpumem_set_manager(&own));
  REFUSED(gpumem_malloc(&ptr, bytes));
  malloc_plan.armed = false;
  check_all_returned();
}

CASE(no_handle_lock_or_timer_is_made_during_a_shortage, ON_HOST) {
  gpumem_allocator own = {sizeof own, NULL, hand_out, take_back, NULL};
  void *locked = allocate(PLAIN, 64, NULL), *unlocked = allocate(PLAIN, 64, NULL);
  OK(gpumem_lock(locked));
  OK(gpumem_timer_start("known"));

  begin_shortage();
  gpumem_arena *arena;
  gpumem_scratch *scope;
  gpumem_pool *pool;
  REFUSED(gpumem_arena_create(&arena, NULL));
  REFUSED(gpumem_scratch_create(&scope, NULL, GPUMEM_NO_LIMIT));
  REFUSED(gpumem_pool_create(&pool, &own));
  REFUSED(gpumem_lock(unlocked));
  REFUSED(gpumem_timer_start("new"));
  REFUSED(gpumem_timer_add("new", 1));
  OK(gpumem_lock(locked));
  OK(gpumem_unlock(locked));
  OK(gpumem_timer_stop("known"));
  malloc_plan.armed = false;
}

/* Enough blocks for every table of the checks to outgrow anything that the library keeps in reserve. */
static void grow_tables_without_host_memory(void) {
  enum { MANY = 10000 };
  static void *blocks[MANY];
  static char label[1000];
  snprintf(label, sizeof label, "%0*d", (int)sizeof label - 1, 0);
  leave_idle(STREAM, 1, 1, NULL);
  for (size_t i = 0; i < MANY; i++) {
    refuse_every_request();
    OK(gpumem_annotate(label, __FILE__, __LINE__));
    SURVIVE(gpumem_malloc_async(&blocks[i], 1, NULL));
  }
  for (size_t i = 0; i < MANY; i++) {
    refuse_every_request();
    OK(gpumem_annotate(label, __FILE__, __LINE__));
    SURVIVE(gpumem_free_async(blocks[i], NULL));
  }
  check_all_returned();
}

CASE(host_memory_may_run_out_as_the_checks_tables_grow, COLD | ON_HOST) {
  OK(gpumem_set_option("debug", "all"));
  grow_tables_without_host_memory();
}

CASE(host_memory_may_run_out_as_a_trace_grows, COLD | ON_HOST) {
  OK(gpumem_set_option("trace", "/dev/null"));
  grow_tables_without_host_memory();
}

static int32_t ignore_block(void *user, const gpumem_block *block) {
  (void)user, (void)block;
  return 0;
}

CASE(looking_at_many_or_large_blocks_during_a_shortage_gives_a_status, COLD | ON_HOST) {
  enum { MANY = 5000 };
  static void *blocks[MANY];
  OK(gpumem_set_option("debug", "all"));
  leave_idle(PLAIN, 1, MIB, NULL);
  begin_shortage();
  REFUSED(gpumem_check());
  malloc_plan.armed = false;

  for (size_t i = 0; i < MANY; i++) blocks[i] = allocate(CPU, 1, NULL);
  begin_shortage();
  REFUSED(gpumem_check());
  REFUSED(gpumem_print_blocks());
  REFUSED(gpumem_for_each_block(ignore_block, NULL));
  malloc_plan.armed = false;
  for (size_t i = 0; i < MANY; i++) release(CPU, blocks[i], NULL);
  check_all_returned();
}

/* Enough blocks for the scope's list to outgrow anything that the library keeps in reserve. */
CASE(host_memory_may_run_out_as_a_scratch_scope_grows, ON_HOST) {
  enum { MANY = 40000 };
  gpumem_scratch *scope;
  OK(gpumem_scratch_create(&scope, NULL, GPUMEM_NO_LIMIT));
  for (size_t i = 0; i < MANY; i++) {
    void *ptr;
    refuse_every_request();
    SURVIVE(gpumem_scratch_malloc(scope, &ptr, 1));
  }
  size_t used;
  OK(gpumem_scratch_get_usage(scope, &used, NULL));
  CHECK_THAT(used, ==, MANY);
  CHECK_THAT(device_stats().live_blocks, ==, MANY);
  OK(gpumem_scratch_destroy(scope));
  check_all_returned();
}

/* Enough blocks for the arena's tables and lists to outgrow anything that the library keeps in reserve. */
enum { SCATTERED = 40000 };
static void *scattered[SCATTERED];

static stream_t stream_with_many_blocks(void) {
  stream_t stream = stream_create();
  for (size_t i = 0; i < SCATTERED; i++) scattered[i] = allocate(STREAM, 1, stream);
  return stream;
}

static void free_every_other(size_t first, stream_t stream) {
  for (size_t i = first; i < SCATTERED; i += 2) release(STREAM, scattered[i], stream);
}

CASE(host_memory_may_run_out_as_a_stream_frees_many_blocks_of_another, ON_HOST) {
  stream_t producer = stream_with_many_blocks(), consumer = stream_create();
  for (size_t i = 0; i < SCATTERED; i += 2) {
    refuse_every_request();
    SURVIVE(gpumem_free_async(scattered[i], consumer));
  }
  CHECK_THAT(device_stats().live_blocks, ==, SCATTERED / 2);
  free_every_other(1, producer);
  check_all_returned();
}

CASE(host_memory_may_run_out_as_many_holes_are_gathered, ON_HOST) {
  stream_t producer = stream_with_many_blocks();
  free_every_other(0, stream_create());
  refuse_every_request();
  SURVIVE(gpumem_trim(0));
  free_every_other(1, producer);
  check_all_returned();
}

CASE(host_memory_may_run_out_as_a_stream_with_many_blocks_is_retired, ON_HOST) {
  enum { NEWCOMERS = 200 };
  stream_t dormant = stream_with_many_blocks();
  free_every_other(0, dormant);
  OK(gpumem_trim(0));
  for (size_t i = 0; i < NEWCOMERS; i++) {
    stream_t stream = stream_create();
    void *block = allocate(PLAIN, 1, NULL);
    refuse_every_request();
    SURVIVE(gpumem_free_async(block, stream));
  }
  CHECK_THAT(device_stats().live_blocks, ==, SCATTERED / 2);
  free_every_other(1, dormant);
  check_all_returned();
}

CASE(host_memory_may_run_out_as_many_blocks_are_locked, ON_HOST) {
  stream_t stream = stream_with_many_blocks();
  /* A small refusal would warn the library before the table has to grow. */
  malloc_plan.least_bytes = 300 * KIB;
  for (size_t i = 0; i < SCATTERED; i += 2) {
    refuse_every_request();
    SURVIVE(gpumem_lock(scattered[i]));
    OK(gpumem_unlock(scattered[i]));
  }
  free_every_other(0, stream);
  free_every_other(1, stream);
  check_all_returned();
}

/* Small blocks, so that it is the library's records that grow. Each block links to the one before. */
CASE(blocks_can_be_allocated_until_the_address_space_is_full, ON_HOST) {
  const family *const families[] = {CPU, PLAIN, STREAM};
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    trying("%s blocks", families[i]->name);
    /* The limit comes after the arena's reservation, and is set anew: giving that back would make room. */
    limit_address_space((size_t)1 << 46);
    leave_idle(families[i], 1, 64, NULL);
    limit_address_space(4 * MIB);
    void *newest = NULL, *block;
    gpumem_status status;
    while ((status = families[i]->allocate(&block, 64, NULL)) == GPUMEM_SUCCESS) {
      watchdog_restart();
      *(void **)block = newest;
      newest = block;
    }
    FAILS_WITH(GPUMEM_ERROR_OUT_OF_MEMORY, status);
    for (; newest; newest = block) {
      block = *(void **)newest;
      release(families[i], newest, NULL);
    }
    check_all_returned();
  }
}
