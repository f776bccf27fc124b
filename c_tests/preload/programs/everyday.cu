// Each common kind of allocation, and frees that overtake the GPU. Built for each way to reach the driver.
#include "patterns.cuh"

constexpr size_t count = 1 << 20;

static bool pitched_rows_survive() {
  constexpr size_t columns = 333, rows = 20;
  char *base = nullptr;
  size_t pitch = 0;
  CHECK(cudaMallocPitch(&base, &pitch, columns * sizeof(uint32_t), rows));
  SHOW(pitch);
  const auto row = [&](size_t index) { return reinterpret_cast<uint32_t *>(base + index * pitch); };
  for (uint32_t i = 0; i < rows; ++i) fill(row(i), columns, i);
  bool intact = true;
  for (uint32_t i = 0; i < rows; ++i) intact &= holds(row(i), columns, i);
  CHECK(cudaFree(base));
  return intact;
}

// The first owner of a block is still to write it when `release` lets it go; then a second owner writes.
template <typename Allocate, typename Release>
static bool second_owner_wins(cudaStream_t first_stream, Allocate get, Release release) {
  const cudaStream_t second_stream = non_blocking_stream();
  uint32_t *first = get(count);
  fill(first, count, 1, first_stream, long_delay);
  CHECK(release(first));
  uint32_t *second = get(count);
  fill(second, count, 2, second_stream);
  CHECK(cudaDeviceSynchronize());
  const bool intact = holds(second, count, 2);
  CHECK(release(second));
  CHECK(cudaStreamDestroy(second_stream));
  return intact;
}

static void free_early(cudaStream_t stream) {
  const auto free_async = [stream](void *block) { return cudaFreeAsync(block, stream); };
  expect("cudaFree orders reuse", second_owner_wins(stream, allocate, cudaFree));
  expect("cudaFreeHost orders reuse", second_owner_wins(stream, allocate_pinned, cudaFreeHost));
  expect("cudaFreeAsync orders reuse", second_owner_wins(stream, allocate, free_async));
}

static bool managed_memory_reaches_the_host() {
  uint32_t *words = nullptr;
  CHECK(cudaMallocManaged(&words, count * sizeof(uint32_t)));
  fill(words, count, 3);
  CHECK(cudaDeviceSynchronize());
  const bool intact = words[count - 1] == pattern(3, count - 1);
  CHECK(cudaFree(words));
  return intact;
}

int main() {
  require_gpu();
  expect("blocks keep their data", churn(50));
  for (int use = 0; use < 2; ++use) expect("pitched rows keep their data", pitched_rows_survive());
  expect("managed memory reaches the host", managed_memory_reaches_the_host());
  std::puts("on the default stream");
  free_early(0);
  std::puts("on a non-blocking stream");
  free_early(non_blocking_stream());
  CHECK(cudaDeviceSynchronize());
  return exit_status();
}
