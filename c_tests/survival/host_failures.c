/* The library's own requests for host memory fail. Each call must succeed or return a status. */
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
