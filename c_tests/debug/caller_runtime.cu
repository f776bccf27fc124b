// A CUDA runtime program that knows nothing of libgpumem.
#include <cuda_runtime.h>

#include "planter.h"

namespace {

// A refused call is also left as the last error, where the next kernel launch would find it.
int result(cudaError_t error) {
  cudaGetLastError();
  return error;
}

int device_malloc(void **ptr, size_t bytes) { return result(cudaMalloc(ptr, bytes)); }
int managed_malloc(void **ptr, size_t bytes) { return result(cudaMallocManaged(ptr, bytes)); }
int device_free(void *ptr) { return result(cudaFree(ptr)); }
int pinned_malloc(void **ptr, size_t bytes) { return result(cudaMallocHost(ptr, bytes)); }
int pinned_free(void *ptr) { return result(cudaFreeHost(ptr)); }

}  // namespace

const family FAMILIES[] = {{"plain", device_malloc, device_free},
                           {"managed", managed_malloc, device_free},
                           {"pinned", pinned_malloc, pinned_free},
                           {nullptr, nullptr, nullptr}};

void caller_start(void) {}
void caller_is_at(const char *, int) {}
