/* A driver-API program that knows nothing of libgpumem. */
#include <cuda_driver_subset.h>
#include <stdlib.h>

#include "planter.h"

static int device_malloc(void **ptr, size_t bytes) { return cuMemAlloc_v2((CUdeviceptr *)ptr, bytes); }
static int managed_malloc(void **ptr, size_t bytes) {
  return cuMemAllocManaged((CUdeviceptr *)ptr, bytes, CU_MEM_ATTACH_GLOBAL);
}
static int device_free(void *ptr) { return cuMemFree_v2((CUdeviceptr)ptr); }
static int pinned_malloc(void **ptr, size_t bytes) { return cuMemHostAlloc(ptr, bytes, 0); }
static int pinned_free(void *ptr) { return cuMemFreeHost(ptr); }

const family FAMILIES[] = {{"plain", device_malloc, device_free},
                           {"managed", managed_malloc, device_free},
                           {"pinned", pinned_malloc, pinned_free},
                           {NULL, NULL, NULL}};

void caller_start(void) {
  CUcontext context;
  if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context)) abort();
}

void caller_is_at(const char *file, int line) { (void)file, (void)line; }
