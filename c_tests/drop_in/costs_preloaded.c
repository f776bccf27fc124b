/* The preload sees every capture begin, so it knows when the cheap wait is safe. */
#include <dlfcn.h>
#include <stdlib.h>

#include "way.h"

static void check_warm_pair(size_t bytes) {
  enum { PAIRS = 50 };
  for (int i = 0; i < 3; i++) warm_up(WAY.device, bytes);
  uint64_t calls = sim.cusim_calls(NULL), waits = cheap_waits(), frees = sim.cusim_calls("cuMemFree_v2");
  for (int i = 0; i < PAIRS; i++) warm_up(WAY.device, bytes);
  CHECK_THAT(sim.cusim_calls(NULL) - calls, <=, 5 * PAIRS);
  CHECK_THAT(cheap_waits() - waits, ==, PAIRS);
  CHECK_THAT(sim.cusim_calls("cuMemFree_v2"), ==, frees);
}

CASE(a_warm_pair_makes_at_most_five_driver_calls, ON_SIM) {
  for (size_t bytes = 4 * KIB; bytes <= 64 * MIB; bytes *= 128) check_warm_pair(bytes);
  stream_t stream = stream_create();
  capture_begin(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  capture_end(stream);
  trying("once a capture has ended");
  check_warm_pair(4 * KIB);
}

/* cuCtxSynchronize visits every stream, and the driver's free of a small block does not. */
CASE(among_many_streams_a_small_block_gets_the_drivers_own_wait, ON_SIM) {
  stream_t streams[500];
  for (size_t i = 0; i < COUNT_OF(streams); i++) streams[i] = stream_create();
  warm_up(WAY.device, 4 * KIB);
  const uint64_t frees = sim.cusim_calls("cuMemFree_v2"), waits = cheap_waits();
  warm_up(WAY.device, 4 * KIB);
  CHECK_THAT(sim.cusim_calls("cuMemFree_v2") - frees, ==, 1);
  CHECK_THAT(cheap_waits(), ==, waits);
  check_warm_pair(2 * MIB);

  CUdeviceptr block = device_block(4 * KIB);
  gate *watched = watch_start(streams[0], LIKELY_TO_WAIT);
  free_device(block);
  CHECK(watch_end(watched));

  for (size_t i = 100; i < COUNT_OF(streams); i++) stream_destroy(streams[i]);
  check_warm_pair(4 * KIB);
}

CASE(a_call_that_is_only_retried_gets_idle_memory_without_a_wait, ON_SIM) {
  stream_t busy = stream_create(), idle = stream_create();
  CUdeviceptr block;
  device_block(reported_free() - 440 * MIB);
  leave_blocks_idle(WAY.device, 12, 16 * MIB);
  CHECK_RETURNS(busy, CU(cuMemAllocAsync(&block, 400 * MIB, idle)));
}

CASE(idle_pinned_memory_goes_only_for_one_that_may_lack_host_memory, ON_SIM | COLD) {
  setenv("CUSIM_HOST_CAPACITY", "2M", 1);
  platform_start();
  stream_t busy = stream_create();
  CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemGenericAllocationHandle handle;
  CUdeviceptr block;
  const size_t too_much = 2 * card_bytes();
  warm_up(WAY.pinned, 4 * MIB);
  CHECK_RETURNS(busy, CHECK_THAT(cu.cuMemAllocAsync(&block, too_much, busy), ==, CUDA_ERROR_OUT_OF_MEMORY);
                CHECK_THAT(cu.cuMemCreate(&handle, too_much, &properties, 0), ==, CUDA_ERROR_OUT_OF_MEMORY));

  const uint64_t frees = sim.cusim_calls("cuMemFreeHost");
  properties.location.type = CU_MEM_LOCATION_TYPE_HOST_NUMA;
  CHECK_THAT(cu.cuMemCreate(&handle, 4 * MIB, &properties, 0), ==, CUDA_ERROR_OUT_OF_MEMORY);
  CHECK_THAT(sim.cusim_calls("cuMemFreeHost"), >, frees);
}

static void *driver_function(const char *name) {
  void *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  CHECK(function);
  return function;
}
#define NEWER(name) ((__typeof__(&name))driver_function(#name))

CASE(the_newer_ways_to_begin_a_capture_are_followed, ON_SIM | COLD) {
  setenv("CUSIM_VERSION", "13030", 1);
  platform_start();
  stream_t stream = stream_create();
  capture_begin(stream, CU_STREAM_CAPTURE_MODE_RELAXED);
  graph captured = capture_end(stream);
  relax_this_thread();

  CHECK(!NEWER(cuStreamBeginRecaptureToGraph)(stream, CU_STREAM_CAPTURE_MODE_RELAXED, captured.definition, 0, 0));
  warm_up(WAY.device, 4 * KIB);
  capture_end(stream);

  char parameters[64] = {0};
  CHECK(!NEWER(cuStreamBeginCaptureToCig)(stream, parameters));
  warm_up(WAY.device, 4 * KIB);
  CHECK(!NEWER(cuStreamEndCaptureToCig)(stream));
  check_warm_pair(4 * KIB);
}

/* Whether a free also waits for the peers that have the block mapped is the driver's business. */
CASE(memory_that_a_peer_can_use_gets_the_drivers_own_wait, ON_SIM) {
  CUcontext owner = current_context();
  check_warm_pair(4 * KIB);
  use_device(1);
  CU(cuCtxEnablePeerAccess(owner, 0));
  check_warm_pair(4 * KIB);
  use_device(0);
  uint64_t frees = sim.cusim_calls("cuMemFree_v2"), waits = cheap_waits();
  warm_up(WAY.device, 4 * KIB);
  CHECK_THAT(sim.cusim_calls("cuMemFree_v2") - frees, ==, 1);
  CHECK_THAT(cheap_waits(), ==, waits);
}

/* On CUDA alone, the plain free is the wait that gives the driver the other block. */
CASE(a_full_card_makes_up_for_the_wait_that_a_deferred_free_left_out, ON_DRIVER | ALONE | COLD) {
  setenv("GPUMEM_FREE", "deferred", 1);
  platform_start();
  stream_t busy = stream_create();
  device_block(reported_free() - 512 * MIB);
  CUdeviceptr small = device_block(4 * KIB), large;
  CU(cuMemAllocAsync(&large, 300 * MIB, busy));
  gate *watched = watch_start(busy, LIKELY_TO_WAIT);
  CU(cuMemFreeAsync(large, busy));
  free_device(small);
  device_block(4 * KIB);
  device_block(400 * MIB);
  watch_end(watched);
}

CASE(but_waits_for_nothing_before_the_first_free, ON_SIM | COLD) {
  setenv("GPUMEM_FREE", "deferred", 1);
  setenv("GPUMEM_POOL", "arena", 1);
  setenv("CUSIM_CAPACITY", "1G", 1);
  platform_start();
  stream_t busy = stream_create();
  CUdeviceptr block = device_block(501 * MIB);
  CHECK_RETURNS(busy, CHECK_THAT(WAY.device->allocate(&block, 600 * MIB), ==, CUDA_ERROR_OUT_OF_MEMORY));
}
