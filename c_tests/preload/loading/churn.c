/* A client that is linked to the driver and never calls dlsym, so the preload must find the driver itself. */
#include <stdio.h>

#include "cuda_sim.h"

/* Allocates and frees a block ten times, and prints how many of those allocations reached the driver. */
int churn(void) {
  CUcontext context;
  CUresult failed = cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context);
  for (int round = 0; round < 10 && !failed; round++) {
    CUdeviceptr block;
    void *pinned;
    failed = cuMemAlloc_v2(&block, 4096) || cusim_fill(NULL, block, 4096, 1) || cuMemFree_v2(block) ||
             cuMemHostAlloc(&pinned, 4096, 0) || cuMemFreeHost(pinned);
  }
  if (!failed) printf("%d of 10 reached the driver\n", (int)cusim_calls("cuMemHostAlloc"));
  fflush(stdout);
  return failed;
}

int main(void) { return churn(); }
