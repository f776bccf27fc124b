// Kernels touch every kind of memory but the CPU's own.
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "planter.h"

namespace {

__device__ bool verdict;

__host__ __device__ bool holds_only_nan(const void *block, size_t bytes) {
  bool all = true;
  for (size_t i = 0; i < bytes / sizeof(float); i++) all &= isnan(static_cast<const float *>(block)[i]);
  for (size_t i = 0; i < bytes / sizeof(double); i++) all &= isnan(static_cast<const double *>(block)[i]);
  return all;
}

__global__ void judge(const void *block, size_t bytes) { verdict = holds_only_nan(block, bytes); }
__global__ void write_one_byte(char *byte) { *byte = 1; }

bool is_cpu(const family *owner) { return std::strcmp(owner->name, "cpu") == 0; }

void must(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "planter: a kernel failed with %s\n", cudaGetErrorName(error));
  std::exit(EXIT_FAILURE);
}

void finish_kernel() {
  must(cudaGetLastError());
  must(cudaDeviceSynchronize());
}

}  // namespace

bool touch_start(void) {
  int devices = 0;
  return cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0 && cudaSetDevice(0) == cudaSuccess;
}

void poke(const family *owner, char *byte) {
  if (is_cpu(owner)) {
    *static_cast<volatile char *>(byte) = 1;
    return;
  }
  write_one_byte<<<1, 1>>>(byte);
  finish_kernel();
}

bool is_all_nan(const family *owner, const void *block, size_t bytes) {
  if (is_cpu(owner)) return holds_only_nan(block, bytes);
  judge<<<1, 1>>>(block, bytes);
  finish_kernel();
  bool all = false;
  must(cudaMemcpyFromSymbol(&all, verdict, sizeof all));
  return all;
}
