// Resets the device with blocks both live and freed, and carries on.
#include "patterns.cuh"

constexpr size_t count = 1 << 16;

static void use_the_device() {
  expect("blocks keep their data", churn(15));
  uint32_t *pinned = allocate_pinned(count);
  fill(pinned, count, 1);
  CHECK(cudaDeviceSynchronize());
  expect("pinned memory keeps its data", holds(pinned, count, 1));
  CHECK(cudaFreeHost(pinned));
}

int main() {
  require_gpu();
  use_the_device();
  uint32_t *device = allocate(count), *pinned = allocate_pinned(2 * count);
  CHECK(cudaDeviceReset());

  std::puts("after the reset");
  CHECK(cudaFree(nullptr));
  SHOW(cudaFree(device));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaGetLastError());
  use_the_device();
  // Many programs end like this, which leaves exit handlers without a context.
  CHECK(cudaDeviceReset());
  return exit_status();
}
