/* The simulated driver. It also aborts a case that races on memory or uses a dead handle. */
#include <stdlib.h>

#include "driver.h"
#include "platform.h"

const unsigned PLATFORM_OFFERS = ON_SIM | ON_DRIVER | ON_CPU;

static uint64_t mismatches;

bool platform_open(void) {
  setenv("GPUMEM_GPU", "yes", 1);
  setenv("CUSIM_DEVICES", "2", 1);
  setenv("CUSIM_DEADLOCK_MS", "10000", 1);
  if (!driver_load() || !sim.cusim_fill) FAIL("LD_LIBRARY_PATH does not lead to the simulated libcuda.so.1");
  return true;
}

void platform_start(void) {
  CU(cuInit(0));
  use_device(0);
}

void platform_reset(void) { CU(cuDevicePrimaryCtxReset_v2(0)); }

void launch_fill(stream_t stream, void *ptr, size_t bytes, uint32_t pattern) {
  CHECK_THAT(sim.cusim_fill(stream, (CUdeviceptr)ptr, bytes / 4 * 4, pattern), ==, CUDA_SUCCESS);
}

void launch_check(stream_t stream, const void *ptr, size_t bytes, uint32_t pattern) {
  CHECK_THAT(sim.cusim_check(stream, (CUdeviceptr)ptr, bytes / 4 * 4, pattern, &mismatches), ==,
             CUDA_SUCCESS);
}

bool mismatch_seen(void) { return __atomic_load_n(&mismatches, __ATOMIC_RELAXED) != 0; }

uint64_t platform_stall(stream_t stream) {
  cusim_gate stall;
  CHECK_THAT(sim.cusim_stall(stream, &stall), ==, CUDA_SUCCESS);
  return stall;
}

void platform_resume(uint64_t stall) { sim.cusim_release(stall); }
