// Streams that mean the same in every file of a program.
//
// Files may disagree on CUDA_API_PER_THREAD_DEFAULT_STREAM, and the linker keeps one copy of each inline
// function. So no function body in these headers depends on that macro: it picks only a default argument,
// which is evaluated in the caller's code.
#ifndef GPUMEM_STREAM_HPP
#define GPUMEM_STREAM_HPP

#include "error.hpp"

namespace gpumem {

/// A stream that is not owned and never NULL. A cudaStream_t converts to it.
class stream_ref {
 public:
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  stream_ref(gpumem_stream stream = nullptr, gpumem_stream if_null = GPUMEM_STREAM_PER_THREAD) noexcept
#else
  stream_ref(gpumem_stream stream = nullptr, gpumem_stream if_null = GPUMEM_STREAM_LEGACY) noexcept
#endif
      : stream_(stream ? stream : if_null) {
  }

  gpumem_stream get() const noexcept { return stream_; }

 private:
  gpumem_stream stream_;
};

namespace detail {

// In a per-thread file, gpumem.h makes these names stand for static wrappers.
#pragma push_macro("gpumem_malloc_async")
#pragma push_macro("gpumem_free_async")
#pragma push_macro("gpumem_carve_async")
#pragma push_macro("gpumem_scratch_create")
#undef gpumem_malloc_async
#undef gpumem_free_async
#undef gpumem_carve_async
#undef gpumem_scratch_create

inline void *malloc_async(std::size_t bytes, stream_ref stream) {
  void *block = nullptr;
  check(gpumem_malloc_async(&block, bytes, stream.get()));
  return block;
}

inline void free_async(void *block, stream_ref stream) noexcept { gpumem_free_async(block, stream.get()); }

inline void carve_async(void **parts, const std::size_t *sizes, std::size_t count, stream_ref stream) {
  check(gpumem_carve_async(parts, sizes, count, block_alignment, stream.get()));
}

inline gpumem_scratch *scratch_create(stream_ref stream, std::size_t limit_bytes) {
  gpumem_scratch *scope = nullptr;
  check(gpumem_scratch_create(&scope, stream.get(), limit_bytes));
  return scope;
}

#pragma pop_macro("gpumem_scratch_create")
#pragma pop_macro("gpumem_carve_async")
#pragma pop_macro("gpumem_free_async")
#pragma pop_macro("gpumem_malloc_async")

}  // namespace detail
}  // namespace gpumem

#endif
