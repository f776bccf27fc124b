// What the runtime answers to odd requests and to questions about pointers.
#include "patterns.cuh"

constexpr size_t bytes = 3000;

// Shows a call's status, and what it leaves as the last error.
#define SHOW_STATUS(call) (SHOW(call), show("  last error", cudaGetLastError()))

static void odd_sizes() {
  size_t pitch = 1;
  for (const size_t size : {size_t{0}, size_t{1} << 50, SIZE_MAX}) {
    std::printf("size %zu\n", size);
    void *device = &pitch, *pitched = &pitch;
    SHOW_STATUS(cudaMalloc(&device, size));
    SHOW(device == nullptr);
    SHOW_STATUS(cudaMallocPitch(&pitched, &pitch, 4096, size));
    SHOW(pitched == nullptr);
  }
  void *pointer = &pitch;
  SHOW_STATUS(cudaMallocHost(&pointer, 0));
  SHOW(pointer == nullptr);
  SHOW_STATUS(cudaMalloc(nullptr, bytes));
  SHOW_STATUS(cudaHostAlloc(&pointer, bytes, 0x8000));
}

static void bad_frees() {
  uint32_t *device = allocate(bytes), *pinned = allocate_pinned(bytes);
  uint32_t on_stack = 0;
  SHOW_STATUS(cudaFree(nullptr));
  SHOW_STATUS(cudaFreeHost(nullptr));
  SHOW_STATUS(cudaFree(&on_stack));
  SHOW_STATUS(cudaFreeHost(&on_stack));
  SHOW_STATUS(cudaFree(device + 128));
  SHOW_STATUS(cudaFreeHost(device));
  SHOW_STATUS(cudaFree(pinned));
  for (int time = 1; time <= 2; ++time) {
    SHOW(time);
    SHOW_STATUS(cudaFree(device));
    SHOW_STATUS(cudaFreeHost(pinned));
  }
  expect("blocks keep their data after bad frees", churn(10));
}

static void describe(const void *pointer) {
  cudaPointerAttributes attributes{};
  SHOW_STATUS(cudaPointerGetAttributes(&attributes, pointer));
  SHOW(attributes.type);
  SHOW(attributes.device);
  SHOW(attributes.devicePointer == pointer);
  SHOW(attributes.hostPointer == pointer);
}

static void device_attributes() {
  uint32_t *words = allocate(bytes);
  SHOW(reinterpret_cast<uintptr_t>(words) % 256);
  describe(words);
  describe(words + bytes - 1);
  CHECK(cudaFree(words));
}

// The size is always the same, so a block made with other flags is on offer.
static void pinned_attributes() {
  for (const unsigned asked : {cudaHostAllocDefault, cudaHostAllocPortable, cudaHostAllocMapped,
                               cudaHostAllocWriteCombined, cudaHostAllocPortable | cudaHostAllocMapped}) {
    void *host = nullptr, *device = nullptr;
    unsigned flags = 0;
    SHOW(asked);
    CHECK(cudaHostAlloc(&host, bytes, asked));
    SHOW_STATUS(cudaHostGetFlags(&flags, host));
    SHOW(flags);
    SHOW_STATUS(cudaHostGetDevicePointer(&device, host, 0));
    describe(host);
    CHECK(cudaFreeHost(host));
  }
}

static void a_free_waits() {
  const cudaStream_t stream = non_blocking_stream();
  uint32_t *busy = allocate(bytes), *device = allocate(bytes), *pinned = allocate_pinned(bytes);
  fill(busy, bytes, 1, stream, long_delay);
  CHECK(cudaFree(device));
  expect("cudaFree waits for unrelated work", cudaStreamQuery(stream) == cudaSuccess);
  fill(busy, bytes, 2, stream, long_delay);
  CHECK(cudaFreeHost(pinned));
  expect("cudaFreeHost waits for unrelated work", cudaStreamQuery(stream) == cudaSuccess);
  CHECK(cudaFree(busy));
}

int main() {
  require_gpu();
  odd_sizes();
  bad_frees();
  for (int use = 0; use < 2; ++use) {
    device_attributes();
    pinned_attributes();
  }
  a_free_waits();
  return exit_status();
}
