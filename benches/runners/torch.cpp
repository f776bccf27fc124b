// PyTorch's caching allocator, called through c10 with no tensors or Python in the way.
#include <c10/core/AllocatorConfig.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAFunctions.h>

#include "runner.hpp"

namespace {

using bench::Stream;
namespace caching = c10::cuda::CUDACachingAllocator;

template <bool Expandable>
struct Torch : bench::Contender {
  static void load(bench::Record &record) {
    record.set("version", "PyTorch " TORCH_VERSION_TEXT);
    // c10 may read its settings while it loads, so they have to come from the parent process.
    if (c10::CachingAllocator::AcceleratorAllocatorConfig::use_expandable_segments() != Expandable) {
      throw std::runtime_error("expandable_segments in PYTORCH_CUDA_ALLOC_CONF does not match the contender");
    }
    c10::cuda::device_synchronize();
  }

  void create(size_t) { caching::init(c10::cuda::device_count()); }

  void *allocate(Stream stream, size_t bytes) {
    try {
      return caching::raw_alloc_with_stream(bytes, stream);
    } catch (const c10::OutOfMemoryError &error) {
      throw bench::OutOfMemory(error.msg());
    }
  }
  void free(Stream, void *block, size_t) { caching::raw_delete(block); }
};

}  // namespace

int main(int argc, char **argv) {
  bench::run(argc, argv,
             {{"torch", bench::measure<Torch<false>>}, {"torch_expandable", bench::measure<Torch<true>>}});
}
