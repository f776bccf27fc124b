// A pointer and a count, to pass to kernels.
#ifndef GPUMEM_VIEW_HPP
#define GPUMEM_VIEW_HPP

#include <type_traits>

#include "error.hpp"

#ifdef __CUDACC__
#define GPUMEM_HOST_DEVICE_ __host__ __device__
#else
#define GPUMEM_HOST_DEVICE_
#endif

namespace gpumem {

/// Elements that something else owns. It is trivially copyable, and indexing it is not checked.
template <class T>
class buffer_view {
 public:
  using value_type = std::remove_cv_t<T>;

  buffer_view() = default;
  GPUMEM_HOST_DEVICE_ constexpr buffer_view(T *data, std::size_t size) noexcept : data_(data), size_(size) {}

  /// Adds const.
  template <class U, std::enable_if_t<std::is_same_v<const U, T>, int> = 0>
  GPUMEM_HOST_DEVICE_ constexpr buffer_view(buffer_view<U> other) noexcept
      : data_(other.data()), size_(other.size()) {}

  GPUMEM_HOST_DEVICE_ constexpr T *data() const noexcept { return data_; }
  GPUMEM_HOST_DEVICE_ constexpr std::size_t size() const noexcept { return size_; }
  GPUMEM_HOST_DEVICE_ constexpr std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }
  GPUMEM_HOST_DEVICE_ constexpr bool empty() const noexcept { return size_ == 0; }
  GPUMEM_HOST_DEVICE_ constexpr T *begin() const noexcept { return data_; }
  GPUMEM_HOST_DEVICE_ constexpr T *end() const noexcept { return data_ + size_; }
  GPUMEM_HOST_DEVICE_ constexpr T &operator[](std::size_t index) const noexcept { return data_[index]; }

  /// Host code only. Throws std::out_of_range.
  buffer_view subview(std::size_t offset, std::size_t count) const {
    detail::check_range(offset, count, size_);
    return {data_ + offset, count};
  }

 private:
  T *data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace gpumem

#undef GPUMEM_HOST_DEVICE_

#endif
