// A Thrust sort whose vector and temporaries both come from libgpumem.
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <algorithm>
#include <gpumem/thrust.hpp>
#include <random>

#include "example.hpp"

void example() {
  cudaStream_t stream;
  SUCCEED(cudaStreamCreate(&stream));
  std::vector<unsigned> keys(1 << 18);
  std::generate(keys.begin(), keys.end(), std::minstd_rand(1));

  thrust::device_vector<unsigned, gpumem::thrust_allocator<unsigned>> on_gpu(keys.begin(), keys.end());
  const gpumem_stats before = device_stats();
  require(before.live_bytes == keys.size() * sizeof(unsigned), "the vector is in libgpumem's memory");

  thrust::sort(gpumem::thrust_policy(stream), on_gpu.begin(), on_gpu.end());
  const gpumem_stats after = device_stats();
  require(after.allocations > before.allocations, "the temporaries come from libgpumem");
  require(after.live_bytes == before.live_bytes, "the temporaries are freed");

  std::vector<unsigned> sorted(keys.size());
  thrust::copy(on_gpu.begin(), on_gpu.end(), sorted.begin());
  std::sort(keys.begin(), keys.end());
  require(sorted == keys, "the GPU sorts as the CPU does");
  std::printf("Sorted %zu keys\n", sorted.size());
  SUCCEED(cudaStreamDestroy(stream));
}

int main() { return run_on_gpu(example); }
