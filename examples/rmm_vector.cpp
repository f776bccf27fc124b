// RMM containers on libgpumem's cuda::mr resource: one that is handed it, and one that takes the default.
#include <gpumem/cuda_mr.hpp>
#include <rmm/cuda_stream.hpp>
#include <rmm/device_uvector.hpp>
#include <rmm/mr/per_device_resource.hpp>

#include "example.hpp"

void example() {
  rmm::cuda_stream owner;
  const cuda::stream_ref stream(owner.value());

  rmm::device_uvector<int> values(1000, stream, gpumem::device_resource());
  require(device_stats().live_bytes >= 1000 * sizeof(int), "the vector is in libgpumem's memory");
  const int answer = 42;
  values.set_element_async(999, answer, stream);
  values.resize(5000, stream);
  require(values.element(999, stream) == answer, "growing keeps the elements");
  require(device_stats().live_blocks == 1, "growing frees the old block");

  rmm::mr::set_current_device_resource(gpumem::device_resource());
  const rmm::device_uvector<int> copy(values, stream);
  require(device_stats().live_blocks == 2, "RMM's default resource is libgpumem");
  require(copy.element(999, stream) == answer, "the copy has the elements");
  std::printf("Two RMM vectors of %zu elements\n", copy.size());
}

int main() { return run_on_gpu(example); }
