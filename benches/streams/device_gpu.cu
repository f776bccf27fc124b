#include <cuda_runtime.h>

#include "device.hpp"

#define CHECK(call) \
  if (cudaError_t code = (call)) fail(std::string(#call ": ") + cudaGetErrorName(code))

namespace streams::device {
namespace {

// The sampled addresses are the multiples of this, so two blocks that overlap also share samples.
constexpr uintptr_t SAMPLE_STRIDE = 16 << 10;
constexpr unsigned THREADS = 256;

__device__ unsigned long long wrong_words;

// This thread's word of the block, or null if it has none.
__device__ uint32_t *sample(const Block &block) {
  const auto start = reinterpret_cast<uintptr_t>(block.ptr);
  const uintptr_t first = (start + SAMPLE_STRIDE - 1) / SAMPLE_STRIDE;
  const uintptr_t address = (first + blockIdx.x * THREADS + threadIdx.x) * SAMPLE_STRIDE;
  return address + sizeof(uint32_t) <= start + block.bytes ? reinterpret_cast<uint32_t *>(address) : nullptr;
}

__global__ void stamp_kernel(Block block) {
  if (uint32_t *word = sample(block)) *word = block.tag;
}

__global__ void verify_kernel(Block block) {
  const uint32_t *word = sample(block);
  if (word && *word != block.tag) atomicAdd(&wrong_words, 1ULL);
}

void launch(void (*kernel)(Block), const Block &block, Stream stream) {
  const auto grid = static_cast<unsigned>(block.bytes / SAMPLE_STRIDE / THREADS + 1);
  kernel<<<grid, THREADS, 0, stream>>>(block);
  CHECK(cudaGetLastError());
}

}  // namespace

void open() {
  use_on_this_thread();
  cudaMemPool_t pool;
  uint64_t threshold = UINT64_MAX;
  CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
}

void use_on_this_thread() { CHECK(cudaSetDevice(0)); }
void synchronize() { CHECK(cudaDeviceSynchronize()); }

size_t used_bytes() {
  size_t free_bytes, total_bytes;
  CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  return total_bytes - free_bytes;
}

Stream create_stream() {
  Stream stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

Event create_event() {
  Event event;
  CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  return event;
}

void destroy(Stream stream) { CHECK(cudaStreamDestroy(stream)); }
void destroy(Event event) { CHECK(cudaEventDestroy(event)); }
void record(Event event, Stream stream) { CHECK(cudaEventRecord(event, stream)); }
void wait(Stream stream, Event event) { CHECK(cudaStreamWaitEvent(stream, event, 0)); }
void synchronize(Event event) { CHECK(cudaEventSynchronize(event)); }

void stamp(const Block &block, Stream stream) { launch(stamp_kernel, block, stream); }
void verify(const Block &block, Stream stream) { launch(verify_kernel, block, stream); }

uint64_t mismatches() {
  unsigned long long count;
  CHECK(cudaMemcpyFromSymbol(&count, wrong_words, sizeof count));
  return count;
}

void *pool_allocate(size_t bytes, Stream stream) {
  void *ptr;
  CHECK(cudaMallocAsync(&ptr, bytes, stream));
  return ptr;
}

void pool_free(void *ptr, Stream stream) { CHECK(cudaFreeAsync(ptr, stream)); }

}  // namespace streams::device
