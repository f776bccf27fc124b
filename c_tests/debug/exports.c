/* IPC under the preload: an export either names the block's own bytes or fails aloud. */
#include <stdlib.h>
#include <unistd.h>

#include "driver.h"
#include "platform.h"

static CUresult export_a_block(const char *modes, CUipcMemHandle *handle) {
  setenv("GPUMEM_DEBUG", modes, 1);
  platform_start();
  CUdeviceptr block;
  CU(cuMemAlloc_v2(&block, 1000));
  launch_fill(NULL, (void *)block, 1000, 0xC0FFEE);
  device_sync();
  return cu.cuIpcGetMemHandle(handle, block);
}

CASE(an_importer_sees_a_guarded_blocks_own_bytes, COLD | ON_SIM) {
  CUipcMemHandle handle;
  if (child_input(&handle, sizeof handle)) {
    platform_start();
    CUdeviceptr imported;
    CU(cuIpcOpenMemHandle_v2(&imported, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    CHECK_PATTERN(NULL, (void *)imported, 1000, 0xC0FFEE);
    return;
  }
  CHECK_THAT(export_a_block("all", &handle), ==, CUDA_SUCCESS);
  run_child(&handle, sizeof handle);
}

CASE(a_block_with_a_front_guard_is_not_exported, COLD | ON_SIM) {
  CUipcMemHandle handle;
  recording errors = recording_start(STDERR_FILENO);
  CHECK_THAT(export_a_block("underruns", &handle), !=, CUDA_SUCCESS);
  const char *said = recording_end(errors);
  CHECK_MENTIONS(said, "IPC export failed");
}
