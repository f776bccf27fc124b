// A cuda::mr resource, which RMM accepts. Needs CCCL's headers.
#ifndef GPUMEM_CUDA_MR_HPP
#define GPUMEM_CUDA_MR_HPP

#include <cuda/memory_resource>
#include <cuda/version>

#include "stream.hpp"

// Defining it here would be too late wherever another CCCL header came first.
#if CCCL_VERSION < 3001000 && !defined(LIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE)
#error "Before CCCL 3.1, cuda::mr needs -DLIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE"
#endif

namespace gpumem {

/// Device memory, aligned to at most 512 bytes. Any instance frees the blocks of any other.
///
/// Calls with a stream use the arena, and the others the plain calls. CCCL 3.1 renamed them all; both sets
/// are always here, so the class is the same whichever CCCL a file sees.
class device_resource {
 public:
  /// NULL streams will mean `default_stream`: unless told, that of the file which makes the resource.
  explicit device_resource(stream_ref default_stream = {}) noexcept : default_stream_(default_stream) {}

  // From CCCL 3.1 on.
  void *allocate(::cuda::stream_ref stream, std::size_t bytes, std::size_t alignment = 1) {
    detail::check_alignment(alignment, detail::block_alignment);
    return detail::malloc_async(bytes, resolve(stream));
  }
  void deallocate(::cuda::stream_ref stream, void *ptr, std::size_t, std::size_t = 1) noexcept {
    detail::free_async(ptr, resolve(stream));
  }
  void *allocate_sync(std::size_t bytes, std::size_t alignment = 1) {
    detail::check_alignment(alignment, detail::block_alignment);
    void *block = nullptr;
    check(gpumem_malloc(&block, bytes));
    return block;
  }
  void deallocate_sync(void *ptr, std::size_t, std::size_t = 1) noexcept { gpumem_free(ptr); }

  // Up to CCCL 3.0.
  void *allocate_async(std::size_t bytes, std::size_t alignment, ::cuda::stream_ref stream) {
    return allocate(stream, bytes, alignment);
  }
  void deallocate_async(void *ptr, std::size_t bytes, std::size_t, ::cuda::stream_ref stream) noexcept {
    deallocate(stream, ptr, bytes);
  }
  void *allocate(std::size_t bytes, std::size_t alignment) { return allocate_sync(bytes, alignment); }
  void deallocate(void *ptr, std::size_t bytes, std::size_t) noexcept { deallocate_sync(ptr, bytes); }

  bool operator==(const device_resource &) const noexcept { return true; }
  bool operator!=(const device_resource &) const noexcept { return false; }
  friend constexpr void get_property(const device_resource &, ::cuda::mr::device_accessible) noexcept {}

 private:
  stream_ref resolve(::cuda::stream_ref stream) const noexcept {
    return {stream.get(), default_stream_.get()};
  }

  stream_ref default_stream_;
};

}  // namespace gpumem

#endif
