// Statuses as exceptions, and the size checks that the other headers share.
#ifndef GPUMEM_ERROR_HPP
#define GPUMEM_ERROR_HPP

#include <cstddef>
#include <cstdint>
#include <new>
#include <stdexcept>
#include <string>

#include "../gpumem.h"

namespace gpumem {

/// Any failure but a lack of memory or an index out of range.
class error : public std::runtime_error {
 public:
  error(gpumem_status status, const std::string &message) : std::runtime_error(message), status_(status) {}
  gpumem_status status() const noexcept { return status_; }

 private:
  gpumem_status status_;
};

/// GPUMEM_ERROR_OUT_OF_MEMORY or GPUMEM_ERROR_SCRATCH_LIMIT, as the std::bad_alloc that containers expect.
class out_of_memory : public std::bad_alloc {
 public:
  out_of_memory(gpumem_status status, const std::string &message) : cause_(status, message) {}
  const char *what() const noexcept override { return cause_.what(); }
  gpumem_status status() const noexcept { return cause_.status(); }

 private:
  error cause_;  // Unlike a string, it is copied without throwing.
};

/// Throws if the C call that this thread has just made failed.
inline void check(gpumem_status status) {
  if (status == GPUMEM_SUCCESS) return;
  if (status == GPUMEM_ERROR_OUT_OF_MEMORY || status == GPUMEM_ERROR_SCRATCH_LIMIT) {
    throw out_of_memory(status, gpumem_last_error());
  }
  throw error(status, gpumem_last_error());
}

namespace detail {

/// Of device and pinned blocks.
inline constexpr std::size_t block_alignment = 512;

template <class T>
std::size_t bytes_of(std::size_t count) {
  if (count > SIZE_MAX / sizeof(T)) {
    throw error(GPUMEM_ERROR_SIZE_OVERFLOW, "gpumem: " + std::to_string(count) + " elements of " +
                                                std::to_string(sizeof(T)) + " bytes overflow size_t");
  }
  return count * sizeof(T);
}

template <class T>
std::size_t device_bytes_of(std::size_t count) {
  static_assert(alignof(T) <= block_alignment, "gpumem: device memory is aligned to 512 bytes");
  return bytes_of<T>(count);
}

inline void check_range(std::size_t offset, std::size_t count, std::size_t size) {
  if (offset > size || count > size - offset) {
    throw std::out_of_range("gpumem: " + std::to_string(count) + " elements at offset " +
                            std::to_string(offset) + " do not fit in " + std::to_string(size));
  }
}

inline void check_alignment(std::size_t alignment, std::size_t largest) {
  if (alignment == 0 || (alignment & (alignment - 1)) != 0 || alignment > largest) {
    throw error(GPUMEM_ERROR_INVALID_VALUE, "gpumem: the alignment " + std::to_string(alignment) +
                                                " is not a power of two up to " + std::to_string(largest));
  }
}

}  // namespace detail
}  // namespace gpumem

#endif
