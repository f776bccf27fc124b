/* A cached block is a whole driver allocation, which is what IPC and CUDA-aware MPI rely on. */
#include "blocks.h"

#define SMALL 1024

CASE(a_cached_block_is_a_whole_driver_allocation, ON_DRIVER | WITH_CACHE) {
  uint64_t random = 1;
  leave_idle(PLAIN, 4, 4 * MIB, NULL);
  for (int i = 0; i < 50; i++) {
    size_t bytes = random_size(&random, 22), extent;
    CUdeviceptr block = (CUdeviceptr)allocate(PLAIN, bytes, NULL), base;
    CU(cuMemGetAddressRange_v2(&base, &extent, block + bytes - 1));
    CHECK_THAT(base, ==, block);
    if (i % 2) release(PLAIN, (void *)block, NULL);
  }
}

static void check_exported_block(CUipcMemHandle handle) {
  CUdeviceptr imported;
  CU(cuIpcOpenMemHandle_v2(&imported, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
  CHECK_PATTERN(NULL, (void *)imported, SMALL, NEW_PATTERN);
  CU(cuIpcCloseMemHandle(imported));
}

/* A pool that split a driver allocation would show the importer the first block. */
CASE(a_second_process_reads_the_second_small_block, ON_GPU | WITH_CACHE) {
  CUipcMemHandle handle;
  if (child_input(&handle, sizeof handle)) {
    check_exported_block(handle);
    return;
  }
  void *first = allocate(PLAIN, SMALL, NULL), *second = allocate(PLAIN, SMALL, NULL);
  launch_fill(NULL, first, SMALL, OLD_PATTERN);
  launch_fill(NULL, second, SMALL, NEW_PATTERN);
  device_sync();
  CU(cuIpcGetMemHandle(&handle, (CUdeviceptr)second));
  run_child(&handle, sizeof handle);
}
