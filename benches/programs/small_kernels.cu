// Hardly allocates: two blocks for every 5,000 launches of a kernel so short that launching is the whole
// cost. So there is nothing to gain, and anything that the preload adds to a launch shows in full.
#include <utility>

#include "rounds.hpp"

constexpr int cells = 4096, block_size = 256, launches_per_round = 5000;

__global__ void diffuse(const float *from, float *to) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = i == 0 || i == cells - 1 ? 1 : (from[i - 1] + from[i] + from[i + 1]) / 3;
}

int main() {
  constexpr size_t bytes = cells * sizeof(float);
  // With a small block live the driver's own small allocations are cheap, so a pool has no saving here that
  // could hide a cost.
  void *resident = nullptr;
  CHECK(cudaMalloc(&resident, bytes));
  std::vector<float> heat(cells);
  take_turns([&](Round &round) {
    round.time([&] {
      float *from = nullptr, *to = nullptr;
      CHECK(cudaMalloc(&from, bytes));
      CHECK(cudaMalloc(&to, bytes));
      CHECK(cudaMemcpy(from, heat.data(), bytes, cudaMemcpyHostToDevice));
      for (int i = 0; i < launches_per_round; ++i) {
        diffuse<<<cells / block_size, block_size>>>(from, to);
        std::swap(from, to);
      }
      CHECK(cudaGetLastError());
      CHECK(cudaMemcpy(heat.data(), from, bytes, cudaMemcpyDeviceToHost));
      CHECK(cudaFree(from));
      CHECK(cudaFree(to));
    });
    round.record(heat);
  });
  CHECK(cudaFree(resident));
}
