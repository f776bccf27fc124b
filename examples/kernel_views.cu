// Kernels on buffers, and on temporaries carved from one stream-ordered workspace.
#include <numeric>

#include "example.hpp"

using gpumem::buffer_view;
// Not double, whose atomicAdd is missing from the architecture that CUDA 11 and 12 compile for by default.
using wide = unsigned long long;

__global__ void square_and_flag(buffer_view<const int> values, buffer_view<wide> squares,
                                buffer_view<bool> odd) {
  const std::size_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= values.size()) return;
  squares[index] = static_cast<wide>(values[index]) * values[index];
  odd[index] = values[index] % 2 != 0;
}

__global__ void add_flagged(buffer_view<const wide> terms, buffer_view<const bool> flags,
                            buffer_view<wide> sum) {
  const std::size_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < terms.size() && flags[index]) atomicAdd(sum.data(), terms[index]);
}

// Returns with its kernels still queued: the workspace is freed behind them.
void add_odd_squares(buffer_view<const int> values, buffer_view<wide> sum, cudaStream_t stream) {
  auto [workspace, squares, odd] = gpumem::carve<wide, bool>(stream, values.size(), values.size());
  const unsigned blocks = static_cast<unsigned>((values.size() + 255) / 256);
  square_and_flag<<<blocks, 256, 0, stream>>>(values, squares, odd);
  add_flagged<<<blocks, 256, 0, stream>>>(squares, odd, sum);
  SUCCEED(cudaGetLastError());
}

void example() {
  cudaStream_t stream;
  SUCCEED(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  std::vector<int> numbers(2000);
  std::iota(numbers.begin(), numbers.end(), 0);
  gpumem::device_buffer<int> values(numbers);
  gpumem::managed_buffer<wide> sum(1);
  sum.memset(0);

  add_odd_squares(values, sum, stream);
  add_odd_squares(values.view(0, 4), sum, stream);
  SUCCEED(cudaStreamSynchronize(stream));

  // The first n odd squares add up to n(4n^2 - 1)/3.
  require(sum.at(0) == 1333333000 + 10, "the odd squares below 2000 and below 4");
  std::printf("The sum is %llu\n", sum.at(0));
  SUCCEED(cudaStreamDestroy(stream));
}

int main() { return run_on_gpu(example); }
