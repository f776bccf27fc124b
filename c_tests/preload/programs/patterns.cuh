// Writing device memory and checking what arrived, through the CUDA runtime.
#pragma once

#include <cuda_runtime.h>

#include <vector>

#include "program.hpp"

inline void require_gpu() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) skip("no GPU");
}

__host__ __device__ inline uint32_t pattern(uint32_t seed, size_t index) {
  return seed * 2654435761u + static_cast<uint32_t>(index);
}

__global__ void fill_kernel(uint32_t *words, size_t count, uint32_t seed, long long delay_cycles) {
  for (const long long start = clock64(); clock64() - start < delay_cycles;) {
  }
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    words[i] = pattern(seed, i);
  }
}

// About 30 ms: the host gets far ahead of such a kernel unless something makes it wait.
constexpr long long long_delay = 50'000'000;

// The grid is small so that a delayed fill leaves room for kernels that could overtake it.
inline void fill(uint32_t *words, size_t count, uint32_t seed, cudaStream_t stream = 0, long long delay = 0) {
  fill_kernel<<<8, 256, 0, stream>>>(words, count, seed, delay);
  CHECK(cudaGetLastError());
}

inline bool holds(const uint32_t *words, size_t count, uint32_t seed, cudaStream_t stream = 0) {
  std::vector<uint32_t> copy(count);
  CHECK(cudaMemcpyAsync(copy.data(), words, count * sizeof(uint32_t), cudaMemcpyDefault, stream));
  CHECK(cudaStreamSynchronize(stream));
  for (size_t i = 0; i < count; ++i) {
    if (copy[i] != pattern(seed, i)) return false;
  }
  return true;
}

inline uint32_t *allocate(size_t count) {
  uint32_t *words = nullptr;
  CHECK(cudaMalloc(&words, count * sizeof(uint32_t)));
  return words;
}

inline uint32_t *allocate_pinned(size_t count) {
  uint32_t *words = nullptr;
  CHECK(cudaMallocHost(&words, count * sizeof(uint32_t)));
  return words;
}

inline cudaStream_t non_blocking_stream() {
  cudaStream_t stream = nullptr;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

// Allocates, writes, checks and frees `rounds` blocks of five sizes from 1 KiB to 4 MiB.
inline bool churn(uint32_t rounds, cudaStream_t stream = 0) {
  bool intact = true;
  for (uint32_t round = 0; round < rounds; ++round) {
    const size_t count = size_t{256} << (round % 5 * 3);
    uint32_t *words = allocate(count);
    fill(words, count, round, stream);
    intact &= holds(words, count, round, stream);
    CHECK(cudaFree(words));
  }
  return intact;
}
