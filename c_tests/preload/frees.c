/* What a free waits for, and frees on a stream. */
#include "client.h"

CLIENT_CASE(a_free_waits_for_every_stream, ON_SIM) {
  check_free_waits(DEVICE, allocate(DEVICE, BLOCK));
  check_free_waits(PINNED, allocate(PINNED, BLOCK));
}

static void free_on_a_stalled_stream(stream_t worker, stream_t named_as) {
  void *block = allocate(DEVICE, BLOCK);
  gate *stalled = gate_close(worker);
  launch_fill(worker, block, BLOCK, OLD_PATTERN);
  bool may_wait = run_has(ON_GPU) && !preloaded(); /* The driver promises nothing for a plain block. */
  if (may_wait) gate_open_soon(stalled);
  API(cuMemFreeAsync((CUdeviceptr)block, named_as));
  if (!may_wait) {
    CHECK(stream_is_busy(worker));
    gate_open_soon(stalled);
  }
  check_next_owner_keeps_its_data(stalled);
}

CLIENT_CASE(a_plain_block_is_freed_in_stream_order, ON_SIM) {
  stream_t stream = stream_create();
  free_on_a_stalled_stream(stream, stream);
  free_on_a_stalled_stream(route_is_per_thread() ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY, NULL);
}

CLIENT_CASE(a_plain_block_freed_on_a_stream_stays_in_the_pool, ON_SIM) {
  void *block = allocate(DEVICE, BLOCK);
  API(cuMemFreeAsync((CUdeviceptr)block, NULL));
  device_sync();
  EXPECT_EQUAL(sim.cusim_calls("cuMemFreeAsync"), !preloaded());
  EXPECT_EQUAL(DEVICE->release(block), CUDA_ERROR_INVALID_VALUE);
}

CLIENT_CASE(the_drivers_stream_blocks_go_back_to_it, ON_SIM) {
  release(DEVICE, allocate(DEVICE, BLOCK));
  uint64_t used = sim.cusim_used_bytes(0);
  CUdeviceptr freed_plainly, freed_on_a_stream;
  API(cuMemAllocAsync(&freed_plainly, BLOCK, NULL));
  API(cuMemAllocAsync(&freed_on_a_stream, BLOCK, NULL));
  API(cuMemFree_v2(freed_plainly));
  API(cuMemFreeAsync(freed_on_a_stream, NULL));
  device_sync();
  EXPECT_EQUAL(sim.cusim_calls("cuMemAllocAsync"), 2);
  EXPECT_EQUAL(sim.cusim_used_bytes(0), used);
}

CLIENT_CASE(a_free_from_another_device_waits_for_the_blocks_own, ON_SIM) {
  void *block = allocate(DEVICE, BLOCK);
  gate *stalled = stall_while_writing(block);
  use_device(1);
  CUcontext second = current_context();
  gate_open_soon(stalled);
  release(DEVICE, block);
  CHECK(stalled->open && current_context() == second);
  gate_join(stalled);
  allocate(DEVICE, BLOCK);
  CHECK_THAT(sim.cusim_used_bytes(1), >=, BLOCK);
}
