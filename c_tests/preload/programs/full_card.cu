// Requests that fit only if memory freed earlier is really available. Needs the card to itself.
#include "patterns.cuh"

static size_t free_bytes() {
  size_t available = 0, total = 0;
  CHECK(cudaMemGetInfo(&available, &total));
  return available;
}

static void allocate_and_free(size_t bytes) { CHECK(cudaFree(allocate(bytes / sizeof(uint32_t)))); }

int main() {
  require_gpu();
  expect("blocks keep their data", churn(10));
  const size_t room = free_bytes();
  // A pool would keep the smaller block, and the larger one does not fit beside it.
  const size_t smaller = room / 100 * 40, larger = room / 100 * 65;

  allocate_and_free(smaller);
  expect("freed memory counts as free", free_bytes() > room / 100 * 95);
  allocate_and_free(larger);
  expect("a success sets no error", cudaGetLastError() == cudaSuccess);

  allocate_and_free(smaller);
  const cudaError_t earlier = cudaSetDevice(-1);
  allocate_and_free(larger);
  expect("a success clears no error", earlier != cudaSuccess && cudaGetLastError() == earlier);

  uint32_t *held = allocate(larger / sizeof(uint32_t));
  void *block = nullptr;
  expect("too much is refused", cudaMalloc(&block, larger) == cudaErrorMemoryAllocation);
  expect("the refusal is the last error", cudaGetLastError() == cudaErrorMemoryAllocation);
  CHECK(cudaFree(held));

  allocate_and_free(smaller);
  CHECK(cudaMallocAsync(&block, larger, 0));
  expect("CUDA's own pool gets freed memory", cudaGetLastError() == cudaSuccess);
  CHECK(cudaFreeAsync(block, 0));
  CHECK(cudaDeviceSynchronize());
  return exit_status();
}
