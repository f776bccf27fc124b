// Page-locked host memory for the standard containers.
#ifndef GPUMEM_PINNED_HPP
#define GPUMEM_PINNED_HPP

#if __has_include(<memory_resource>)
#include <memory_resource>
#endif

#include "error.hpp"

namespace gpumem {
namespace detail {

// A stricter alignment than a block's own, such as a page's, is met inside a padded block.
inline void *malloc_pinned(std::size_t bytes, std::size_t alignment) {
  check_alignment(alignment, SIZE_MAX / 2 + 1);
  const std::size_t padding = alignment > block_alignment ? alignment : 0;
  if (bytes > SIZE_MAX - padding) {
    throw error(GPUMEM_ERROR_SIZE_OVERFLOW,
                "gpumem: " + std::to_string(bytes) + " bytes and their alignment overflow size_t");
  }
  void *block = nullptr;
  check(gpumem_malloc_pinned(&block, bytes + padding));
  return static_cast<char *>(block) + (0 - reinterpret_cast<std::uintptr_t>(block)) % alignment;
}

inline void free_pinned(void *ptr, std::size_t alignment) noexcept {
  if (alignment > block_alignment) {
    gpumem_pointer_info info{};
    info.struct_size = sizeof info;
    if (gpumem_get_pointer_info(ptr, &info) == GPUMEM_SUCCESS) ptr = info.base;
  }
  gpumem_free_pinned(ptr);
}

}  // namespace detail

/// For std::vector<T, pinned_allocator<T>> and the like. Each deallocation waits for the devices in use.
template <class T>
class pinned_allocator {
 public:
  using value_type = T;

  pinned_allocator() = default;
  template <class U>
  constexpr pinned_allocator(const pinned_allocator<U> &) noexcept {}

  [[nodiscard]] T *allocate(std::size_t count) {
    return static_cast<T *>(detail::malloc_pinned(detail::bytes_of<T>(count), alignof(T)));
  }
  void deallocate(T *ptr, std::size_t) noexcept { detail::free_pinned(ptr, alignof(T)); }

  template <class U>
  constexpr bool operator==(const pinned_allocator<U> &) const noexcept {
    return true;
  }
  template <class U>
  constexpr bool operator!=(const pinned_allocator<U> &) const noexcept {
    return false;
  }
};

#if __has_include(<memory_resource>)
/// The same memory for std::pmr. The resource is never destroyed, so static containers may use it.
inline std::pmr::memory_resource *pinned_resource() noexcept {
  class resource final : public std::pmr::memory_resource {
    void *do_allocate(std::size_t bytes, std::size_t alignment) override {
      return detail::malloc_pinned(bytes, alignment);
    }
    void do_deallocate(void *ptr, std::size_t, std::size_t alignment) override {
      detail::free_pinned(ptr, alignment);
    }
    bool do_is_equal(const std::pmr::memory_resource &other) const noexcept override {
      return this == &other;
    }
  };
  alignas(resource) static unsigned char storage[sizeof(resource)];
  static resource *const instance = ::new (static_cast<void *>(storage)) resource;
  return instance;
}
#endif

}  // namespace gpumem

#endif
