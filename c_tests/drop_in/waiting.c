/* Calls that return while a kernel runs. A kernel may be waiting for the host, so a wait here is a deadlock. */
#include "way.h"

static void query(CUdeviceptr block) {
  size_t bytes;
  CHECK_THAT(reported_free(), >, 0);
  CHECK_THAT(buffer_id((void *)block), !=, 0);
  CU(cuMemGetAddressRange_v2(NULL, &bytes, block + 1));
}

/* Each history leaves idle memory that does not suit the next request, and that a cap would have go. */
static void allocate_after_each_history(stream_t busy, const memory_kind *kind, size_t unit) {
  CUdeviceptr block;
  for (size_t units = 4; units <= 6; units++) warm_up(kind, units * unit);
  CHECK_RETURNS(busy, block = block_of(kind, 8 * unit); query(block));
  free_block(kind, block);
  CHECK_RETURNS(busy, block = block_of(kind, 8 * unit));
  free_block(kind, block);
  CHECK_RETURNS(busy, block = block_of(kind, 600); query(block));
  free_block(kind, block);
  leave_blocks_idle(kind, 200, 64 * KIB);
  CHECK_RETURNS(busy, block = block_of(kind, 3 * MIB));
  free_block(kind, block);
}

CASE(allocations_and_queries_never_wait, ON_DRIVER) {
  stream_t busy = stream_create();
  FOR_KINDS(kind) {
    CUdeviceptr first;
    CHECK_RETURNS(busy, first = block_of(kind, 4 * KIB); query(first));
    free_block(kind, first);
    allocate_after_each_history(busy, kind, kind == WAY.device ? 50 * MIB : 2 * MIB);
  }
}

/* Small blocks share pages, so giving up as many bytes of them as are asked for does not make room. */
CASE(nor_does_an_allocation_that_needs_the_idle_memory, ON_DRIVER | ALONE) {
  static const size_t SIZES[] = {16 * MIB, 256 * KIB};
  stream_t busy = stream_create();
  CHECK_RETURNS(busy, device_block(4 * KIB));
  device_block(reported_free() - 512 * MIB);
  for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
    trying("idle blocks of %zu bytes", SIZES[i]);
    leave_blocks_idle(WAY.device, 200 * MIB / SIZES[i], SIZES[i]);
    CUdeviceptr block;
    CHECK_RETURNS(busy, block = device_block(400 * MIB));
    free_device(block);
  }
}

CASE(nor_does_one_that_fails, ON_DRIVER | ALONE) {
  stream_t busy = stream_create();
  CUdeviceptr block;
  device_block(reported_free() - 512 * MIB);
  leave_blocks_idle(WAY.device, 4, 16 * MIB);
  CHECK_RETURNS(busy, CHECK_THAT(WAY.device->allocate(&block, 600 * MIB), ==, CUDA_ERROR_OUT_OF_MEMORY));
}

static void *allocate_64_mib(void *context) {
  CU(cuCtxSetCurrent(context));
  return (void *)device_block(64 * MIB);
}

static void allocate_on_four_threads(void *blocks[4]) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) CHECK(!pthread_create(&threads[i], NULL, allocate_64_mib, current_context()));
  for (int i = 0; i < 4; i++) CHECK(!pthread_join(threads[i], &blocks[i]));
}

/* One thread makes room for all. The others must not go on to wait for the pending free. */
CASE(nor_do_threads_that_need_it_together, ON_SIM) {
  stream_t busy = stream_create();
  device_block(reported_free() - 440 * MIB);
  for (int round = 0; round < 20; round++) {
    void *blocks[4];
    CUdeviceptr small = device_block(4 * KIB);
    leave_blocks_idle(WAY.device, 100, 4 * MIB);
    CHECK_RETURNS(busy, free_on_stream(small, busy); allocate_on_four_threads(blocks));
    for (int i = 0; i < 4; i++) free_device((CUdeviceptr)blocks[i]);
  }
}

CASE(a_free_on_a_stream_never_waits, ON_DRIVER) {
  static const size_t SIZES[] = {600, MIB, 4 * MIB, 300 * MIB};
  stream_t busy = stream_create(), idle = stream_create();
  for (size_t i = 0; i < 4 * COUNT_OF(SIZES); i++) {
    size_t bytes = SIZES[i / 4];
    bool is_exported = i & 1, is_on_busy = i & 2;
    trying("%zu bytes, exported: %d, on the busy stream: %d", bytes, is_exported, is_on_busy);
    CUdeviceptr block = device_block(bytes);
    if (is_exported) export_block(block);
    CHECK_RETURNS(busy, free_on_stream(block, is_on_busy ? busy : idle); block = device_block(bytes);
                  query(block));
    free_device(block);
  }
  trying("many frees that stay pending");
  CHECK_RETURNS(busy, for (size_t i = 0; i < 300; i++) free_on_stream(device_block(KIB + i * 4 * KIB), busy));
}

/* More than may stay idle. */
CASE(nor_does_one_of_most_of_the_card, ON_DRIVER | ALONE) {
  stream_t busy = stream_create();
  CUdeviceptr large = device_block(reported_free() / 10 * 7), small;
  CHECK_RETURNS(busy, free_on_stream(large, busy); small = device_block(5 * MIB); query(small));
  CHECK_RETURNS(busy, query(small); free_on_stream(small, busy); small = device_block(9 * MIB));
  free_device(small);
}
