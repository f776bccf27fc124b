/* A preloaded program that links libgpumem.a has pools of its own, and both work. */
#include <gpumem.h>
#include <stdlib.h>

#include "client.h"

CLIENT_CASE(both_sets_of_pools_work, ON_SIM) {
  for (int round = 0; round < 5; round++) {
    void *caught = allocate(DEVICE, BLOCK), *linked, *on_stream;
    CHECK_THAT(gpumem_malloc(&linked, BLOCK), ==, GPUMEM_SUCCESS);
    CHECK_THAT(gpumem_malloc_async(&on_stream, BLOCK, NULL), ==, GPUMEM_SUCCESS);
    launch_fill(NULL, linked, BLOCK, NEW_PATTERN);
    launch_fill(NULL, caught, BLOCK, OLD_PATTERN);
    launch_fill(NULL, on_stream, BLOCK, OLD_PATTERN);
    CHECK_PATTERN(NULL, linked, BLOCK, NEW_PATTERN);
    CHECK_THAT(gpumem_free_async(on_stream, NULL), ==, GPUMEM_SUCCESS);
    CHECK_THAT(gpumem_free(linked), ==, GPUMEM_SUCCESS);
    release(DEVICE, caught);
  }
}

static CUresult allocate_linked(void **ptr, size_t bytes) { return gpumem_malloc(ptr, bytes); }

CLIENT_CASE(the_static_librarys_free_still_waits, ON_SIM) {
  const family linked = {"linked", allocate_linked, gpumem_free};
  setenv("GPUMEM_FREE", "deferred", 1); /* For the preload's pools, which have yet to start. */
  CHECK_THAT(gpumem_set_option("free", "sync"), ==, GPUMEM_SUCCESS);
  for (int round = 0; round < 3; round++) check_free_waits(&linked, allocate(&linked, BLOCK));
}
