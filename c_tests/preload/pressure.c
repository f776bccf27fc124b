/* Idle memory is there for whoever needs it. */
#include <stdlib.h>

#include "client.h"

#define LARGE (64 * MIB)

static size_t free_bytes(void) {
  size_t available, total;
  API(cuMemGetInfo_v2(&available, &total));
  EXPECT_EQUAL(total, 1024 * MIB);
  return available;
}

/* Leaves a device that has room for a LARGE block only if the idle one goes. */
static void fill_device_with_an_idle_block(void) {
  sim.cusim_set_used_by_others(0, 1024 * MIB - LARGE * 3 / 2);
  release(DEVICE, allocate(DEVICE, LARGE));
  CHECK_THAT(sim.cusim_used_bytes(0) >= LARGE, ==, preloaded());
}

CLIENT_CASE(idle_memory_counts_as_free, ON_SIM) {
  release(DEVICE, allocate(DEVICE, KIB));
  size_t before = free_bytes();
  void *block = allocate(DEVICE, LARGE);
  CHECK_THAT(free_bytes(), <=, before - LARGE + KIB);
  release(DEVICE, block);
  EXPECT_EQUAL(free_bytes(), before);
  GIVES(CUDA_SUCCESS, cuMemGetInfo_v2(NULL, &before));
  GIVES(CUDA_SUCCESS, cuMemGetInfo_v2(&before, NULL));
}

CLIENT_CASE(a_larger_block_gets_the_idle_memory, ON_SIM) {
  fill_device_with_an_idle_block();
  release(DEVICE, allocate(DEVICE, LARGE * 5 / 4));
}

CLIENT_CASE(physical_memory_gets_the_idle_memory, ON_SIM) {
  CUmemAllocationProp on_device = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                   .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemGenericAllocationHandle handle;
  fill_device_with_an_idle_block();
  API(cuMemCreate(&handle, LARGE, &on_device, 0));
  GIVES(CUDA_ERROR_OUT_OF_MEMORY, cuMemCreate(&handle, LARGE, &on_device, 0));
}

CLIENT_CASE(the_drivers_pool_gets_the_idle_memory, ON_SIM) {
  CUdeviceptr block;
  fill_device_with_an_idle_block();
  API(cuMemAllocAsync(&block, LARGE, NULL));
  GIVES(CUDA_ERROR_OUT_OF_MEMORY, cuMemAllocAsync(&block, LARGE, NULL));
}

/* Gives the code that the program should see. */
static CUresult fail_once(const char *function, CUresult code) {
  fill_device_with_an_idle_block();
  sim.cusim_fail_call(function, 1, code);
  return preloaded() && code == CUDA_ERROR_OUT_OF_MEMORY ? CUDA_SUCCESS : code;
}

CLIENT_CASE(managed_memory_gets_the_idle_memory, ON_SIM) {
  CUresult expected = fail_once("cuMemAllocManaged", CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQUAL(MANAGED->allocate(&(void *){NULL}, BLOCK), expected);
}

/* A real driver makes the stream at its first use, in device memory. */
CLIENT_CASE(so_does_the_first_work_on_a_per_thread_stream, ON_SIM) {
  CUdeviceptr block;
  API(cuMemAlloc_v2(&block, BLOCK));
  GIVES(fail_once("cuMemsetD8Async", CUDA_ERROR_OUT_OF_MEMORY), cuMemsetD8Async(block, 0, 1, CU_STREAM_PER_THREAD));
}

CLIENT_CASE(and_a_free_there, ON_SIM) {
  CUdeviceptr block;
  API(cuMemAlloc_v2(&block, BLOCK));
  const char *first_use = preloaded() ? "cuEventRecord" : "cuMemFreeAsync";
  const uint64_t before = sim.cusim_calls(first_use);
  GIVES(fail_once(first_use, CUDA_ERROR_OUT_OF_MEMORY), cuMemFreeAsync(block, CU_STREAM_PER_THREAD));
  /* The arena records no event for a program's only stream. */
  if (!getenv("GPUMEM_POOL")) CHECK_THAT(sim.cusim_calls(first_use), >, before);
}

CLIENT_CASE(and_a_capture_that_begins_there, ON_SIM) {
  GIVES(fail_once("cuStreamBeginCapture_v2", CUDA_ERROR_OUT_OF_MEMORY),
        cuStreamBeginCapture_v2(CU_STREAM_PER_THREAD, CU_STREAM_CAPTURE_MODE_RELAXED));
}

/* That is how it looks to a thread when another has just given up the idle memory. */
CLIENT_CASE(a_call_is_retried_even_with_nothing_idle, ON_SIM) {
  CUdeviceptr block;
  sim.cusim_fail_call("cuMemAllocAsync", 1, CUDA_ERROR_OUT_OF_MEMORY);
  GIVES(preloaded() ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY, cuMemAllocAsync(&block, BLOCK, NULL));
}

CLIENT_CASE(only_a_call_that_ran_out_of_memory_is_retried, ON_SIM) {
  stream_t stream = stream_create();
  capture_begin(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  graph empty = capture_end(stream);
  const CUresult codes[] = {CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_UNKNOWN};
  for (size_t i = 0; i < COUNT_OF(codes); i++) {
    CUresult expected = fail_once("cuMemAllocManaged", codes[i]);
    GIVES(expected, cuMemAllocManaged(&(CUdeviceptr){0}, BLOCK, CU_MEM_ATTACH_HOST));
    expected = fail_once("cuGraphInstantiateWithFlags", codes[i]);
    GIVES(expected, cuGraphInstantiateWithFlags(&empty.executable, empty.definition, 0));
    expected = fail_once("cuCtxCreate_v2", codes[i]);
    GIVES(expected, cuCtxCreate_v2(&(CUcontext){NULL}, 0, 0));
    use_device(0);
  }
}
