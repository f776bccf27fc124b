// A real GPU. Kernels report through mapped host memory, so reading a result never waits for a stream.
#include <cuda_runtime.h>

#include <atomic>
#include <cstdlib>

#include "platform.h"

// driver.h would do, but its types clash with those of CUDA's own headers.
extern "C" bool driver_load(void);

#define RUNTIME(call)                                                         \
  do {                                                                        \
    cudaError_t error = (call);                                               \
    if (error != cudaSuccess) FAIL("%s: %s", #call, cudaGetErrorName(error)); \
  } while (0)

namespace {

constexpr unsigned MAX_STALLS = 1000;
constexpr unsigned long long STALL_TIMEOUT_NS = LONGEST_GPU_STALL_MS * 1000000ull;
constexpr unsigned BLOCKS = 128, THREADS = 256;

struct Signals {
  volatile int mismatch;
  volatile int timed_out;
  volatile int resumed[MAX_STALLS];
};

Signals *signals;
std::atomic<unsigned> stalls_used;

__global__ void fill_words(uint32_t *words, size_t count, uint32_t pattern) {
  for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < count; i += BLOCKS * THREADS) words[i] = pattern;
}

__global__ void check_words(const uint32_t *words, size_t count, uint32_t pattern, Signals *out) {
  bool differs = false;
  for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < count; i += BLOCKS * THREADS) {
    differs |= words[i] != pattern;
  }
  if (differs) out->mismatch = 1;
}

__device__ unsigned long long now_ns() {
  unsigned long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void spin(Signals *shared, unsigned stall) {
  const unsigned long long deadline = now_ns() + STALL_TIMEOUT_NS;
  while (!shared->resumed[stall]) {
    if (now_ns() > deadline) {
      shared->timed_out = 1;
      return;
    }
  }
}

}  // namespace

const unsigned PLATFORM_OFFERS = ON_GPU | ON_DRIVER;

bool platform_open(void) {
  setenv("GPUMEM_GPU", "yes", 1);
  // Streams that share a hardware queue would stall together, but each queue makes a context slower to start.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "8", 0);
  int devices = 0;
  return driver_load() && cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;
}

void platform_start(void) {
  RUNTIME(cudaSetDevice(0));
  RUNTIME(cudaFree(nullptr));
  RUNTIME(cudaHostAlloc(&signals, sizeof *signals, cudaHostAllocMapped));
  *signals = Signals{};
  // A kernel is loaded at its first launch, which may wait for the device: get that over before any stall.
  launch_fill(nullptr, nullptr, 0, 0);
  launch_check(nullptr, nullptr, 0, 0);
  platform_resume(platform_stall(nullptr));
  RUNTIME(cudaDeviceSynchronize());
}

void platform_reset(void) { RUNTIME(cudaDeviceReset()); }

void launch_fill(stream_t stream, void *ptr, size_t bytes, uint32_t pattern) {
  fill_words<<<BLOCKS, THREADS, 0, stream>>>(static_cast<uint32_t *>(ptr), bytes / 4, pattern);
  RUNTIME(cudaGetLastError());
}

void launch_check(stream_t stream, const void *ptr, size_t bytes, uint32_t pattern) {
  check_words<<<BLOCKS, THREADS, 0, stream>>>(static_cast<const uint32_t *>(ptr), bytes / 4, pattern,
                                              signals);
  RUNTIME(cudaGetLastError());
}

bool mismatch_seen(void) { return signals->mismatch != 0; }

uint64_t platform_stall(stream_t stream) {
  const unsigned stall = stalls_used++;
  CHECK(stall < MAX_STALLS);
  spin<<<1, 1, 0, stream>>>(signals, stall);
  RUNTIME(cudaGetLastError());
  return stall;
}

void platform_resume(uint64_t stall) {
  if (signals->timed_out) FAIL("a stall timed out: some call waited for the stalled stream");
  signals->resumed[stall] = 1;
}
