// The CUDA runtime sees the device that the library chose.
#include <cuda_runtime.h>

#include <cstring>

#include "support.h"

#define RUNTIME(call) CHECK_THAT(call, ==, cudaSuccess)

static void check_runtime_uses(int32_t selected) {
  int device = -1;
  RUNTIME(cudaGetDevice(&device));
  CHECK_THAT(device, ==, selected);

  void *block;
  cudaPointerAttributes attributes;
  RUNTIME(cudaMalloc(&block, 64 * MIB));
  RUNTIME(cudaPointerGetAttributes(&attributes, block));
  CHECK_THAT(attributes.device, ==, selected);
  CHECK_THAT(device_of_new_block(), ==, selected);
}

CASE(the_runtime_agrees, COLD | ON_GPU | ALONE) {
  int32_t device = select_gpu(GPUMEM_SELECT_FREEST);
  // Before any runtime call, only the selection can have made the context that this needs.
  CHECK(device_info(device).free_bytes > 0);
  check_runtime_uses(device);

  cudaDeviceProp properties;
  RUNTIME(cudaGetDeviceProperties(&properties, device));
  gpumem_device_info info = device_info(GPUMEM_CURRENT_DEVICE);
  CHECK(std::strcmp(info.name, properties.name) == 0);
  CHECK(info.compute_major == properties.major && info.compute_minor == properties.minor);
  CHECK(info.double_precision == 1 && info.total_bytes == properties.totalGlobalMem);
  CHECK(info.used_since_selection >= (int64_t)(64 * MIB));
}

CASE(the_runtime_agrees_under_mpirun, COLD | ON_GPU) {
  int rank = fork_ranks("cuda_runtime/the_runtime_agrees_under_mpirun"), count;
  if (rank < 0) return;
  int32_t device = select_gpu(GPUMEM_SELECT_BY_RANK);
  check_runtime_uses(device);
  RUNTIME(cudaGetDeviceCount(&count));
  CHECK_THAT(device, ==, rank % count);
}
