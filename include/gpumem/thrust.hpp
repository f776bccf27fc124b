// Allocators for Thrust's containers and for its algorithms' temporaries. Needs Thrust's headers.
#ifndef GPUMEM_THRUST_HPP
#define GPUMEM_THRUST_HPP

#include <thrust/device_malloc_allocator.h>
#include <thrust/device_ptr.h>
#include <thrust/system/cuda/execution_policy.h>

#include "stream.hpp"

namespace gpumem {

/// For thrust::device_vector<T, thrust_allocator<T>>.
///
/// A vector does not know which streams use it, so this takes the plain calls, whose free waits for them all.
template <class T>
class thrust_allocator : public thrust::device_malloc_allocator<T> {
 public:
  template <class U>
  struct rebind {
    using other = thrust_allocator<U>;
  };

  thrust_allocator() = default;
  template <class U>
  __host__ __device__ thrust_allocator(const thrust_allocator<U> &) noexcept {}

  [[nodiscard]] thrust::device_ptr<T> allocate(std::size_t count) {
    void *block = nullptr;
    check(gpumem_malloc(&block, detail::device_bytes_of<T>(count)));
    return thrust::device_ptr<T>(static_cast<T *>(block));
  }
  void deallocate(thrust::device_ptr<T> ptr, std::size_t) noexcept { gpumem_free(ptr.get()); }
};

/// Stream-ordered temporaries, as in thrust::cuda::par_nosync(allocator).on(stream), with the same stream.
class thrust_temporary_allocator {
 public:
  using value_type = char;

  explicit thrust_temporary_allocator(stream_ref stream) noexcept : stream_(stream) {}

  [[nodiscard]] char *allocate(std::size_t bytes) {
    return static_cast<char *>(detail::malloc_async(bytes, stream_));
  }
  void deallocate(char *ptr, std::size_t) noexcept { detail::free_async(ptr, stream_); }

 private:
  stream_ref stream_;
};

/// Runs an algorithm on `stream`, with its temporaries from that stream's arena.
inline auto thrust_policy(stream_ref stream) {
  return thrust::cuda::par(thrust_temporary_allocator(stream)).on(stream.get());
}

}  // namespace gpumem

#endif
