// The CUDA runtime's own allocators.
#include <cuda_runtime_api.h>

#include "runner.hpp"

namespace {

using bench::Stream;

[[noreturn, gnu::cold]] void fail(cudaError_t error) {
  if (error == cudaErrorMemoryAllocation) throw bench::OutOfMemory(cudaGetErrorString(error));
  throw std::runtime_error(cudaGetErrorString(error));
}

void check(cudaError_t error) {
  if (error != cudaSuccess) fail(error);
}

struct Runtime : bench::Contender {
  static void load(bench::Record &record) {
    record.set("version", "CUDA runtime " + std::to_string(CUDART_VERSION / 1000) + "." +
                              std::to_string(CUDART_VERSION % 1000 / 10));
    check(cudaFree(nullptr));
  }
};

struct Malloc : Runtime {
  void *allocate(Stream, size_t bytes) {
    void *block;
    check(cudaMalloc(&block, bytes));
    return block;
  }
  void free(Stream, void *block, size_t) { check(cudaFree(block)); }
};

struct MallocAsync : Runtime {
  // By default the pool gives its memory back at every synchronisation.
  void create(size_t) {
    cudaMemPool_t pool;
    uint64_t keep_everything = UINT64_MAX;
    check(cudaDeviceGetDefaultMemPool(&pool, 0));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything));
  }
  void *allocate(Stream stream, size_t bytes) {
    void *block;
    check(cudaMallocAsync(&block, bytes, stream));
    return block;
  }
  void free(Stream stream, void *block, size_t) { check(cudaFreeAsync(block, stream)); }
};

struct HostAlloc : Runtime {
  void *allocate(Stream, size_t bytes) {
    void *block;
    check(cudaHostAlloc(&block, bytes, cudaHostAllocPortable));
    return block;
  }
  void free(Stream, void *block, size_t) { check(cudaFreeHost(block)); }
};

}  // namespace

int main(int argc, char **argv) {
  using bench::measure;
  bench::run(argc, argv,
             {{"cudaMalloc", measure<Malloc>},
              {"cudaMallocAsync", measure<MallocAsync>},
              {"cudaHostAlloc", measure<HostAlloc>}});
}
