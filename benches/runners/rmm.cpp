// RMM's pool and arena, each on top of cudaMalloc.
#include <rmm/aligned.hpp>
#include <rmm/cuda_device.hpp>
#include <rmm/error.hpp>
#include <rmm/mr/arena_memory_resource.hpp>
#include <rmm/mr/cuda_memory_resource.hpp>
#include <rmm/mr/pool_memory_resource.hpp>
#include <rmm/version_config.hpp>

#include "runner.hpp"

namespace {

using bench::Stream;

template <class Resource>
struct Rmm : bench::Contender {
  static void load(bench::Record &record) {
    record.set("version",
               "RMM " + std::to_string(RMM_VERSION_MAJOR) + "." + std::to_string(RMM_VERSION_MINOR));
    // librmm and this program each have a static copy of the runtime.
    rmm::available_device_memory();
    RMM_CUDA_TRY(cudaFree(nullptr));
  }

  void *allocate(Stream stream, size_t bytes) {
    try {
      return resource->allocate(cuda::stream_ref(stream), bytes, rmm::CUDA_ALLOCATION_ALIGNMENT);
    } catch (const rmm::out_of_memory &error) {
      throw bench::OutOfMemory(error.what());
    }
  }
  void free(Stream stream, void *block, size_t bytes) {
    resource->deallocate(cuda::stream_ref(stream), block, bytes, rmm::CUDA_ALLOCATION_ALIGNMENT);
  }

  std::optional<Resource> resource;
};

// Starts empty and grows on demand, as the other pools do.
struct Pool : Rmm<rmm::mr::pool_memory_resource> {
  void create(size_t) { resource.emplace(rmm::mr::cuda_memory_resource{}, 0); }
};

// Cannot grow. It gets its default of half the free memory, or more where that would be tight.
struct Arena : Rmm<rmm::mr::arena_memory_resource> {
  void create(size_t peak_live_bytes) {
    using bench::gpu::kGranule;
    const size_t free = bench::gpu::free_bytes();
    const size_t bytes = std::min(std::max(free / 2, 2 * peak_live_bytes), free - 2 * kGranule);
    try {
      resource.emplace(rmm::mr::cuda_memory_resource{}, bytes / kGranule * kGranule);
    } catch (const rmm::out_of_memory &error) {
      throw bench::OutOfMemory(error.what());
    }
  }
};

}  // namespace

int main(int argc, char **argv) {
  bench::run(argc, argv, {{"rmm_pool", bench::measure<Pool>}, {"rmm_arena", bench::measure<Arena>}});
}
