// Many stream-ordered blocks that are freed together.
#ifndef GPUMEM_SCRATCH_HPP
#define GPUMEM_SCRATCH_HPP

#include <optional>
#include <utility>

#include "stream.hpp"
#include "view.hpp"

namespace gpumem {

/// Owns a scratch scope, whose blocks are freed in stream order by reset() and by the destructor.
///
/// The stream must outlive it. The limit counts the bytes asked for.
class scratch {
 public:
  explicit scratch(stream_ref stream, std::size_t limit_bytes = GPUMEM_NO_LIMIT)
      : scope_(detail::scratch_create(stream, limit_bytes)) {}

  scratch(scratch &&other) noexcept { swap(other); }
  scratch &operator=(scratch &&other) noexcept {
    scratch(std::move(other)).swap(*this);
    return *this;
  }
  ~scratch() { gpumem_scratch_destroy(scope_); }

  void swap(scratch &other) noexcept { std::swap(scope_, other.scope_); }

  template <class T = std::byte>
  [[nodiscard]] buffer_view<T> allocate(std::size_t count) {
    void *block = nullptr;
    check(gpumem_scratch_malloc(scope_, &block, detail::device_bytes_of<T>(count)));
    return {static_cast<T *>(block), count};
  }

  /// Gives nothing where allocate() would throw out_of_memory, for a caller with a leaner algorithm to try.
  template <class T = std::byte>
  [[nodiscard]] std::optional<buffer_view<T>> try_allocate(std::size_t count) {
    void *block = nullptr;
    const gpumem_status status = gpumem_scratch_malloc(scope_, &block, detail::device_bytes_of<T>(count));
    if (status == GPUMEM_ERROR_SCRATCH_LIMIT || status == GPUMEM_ERROR_OUT_OF_MEMORY) return std::nullopt;
    check(status);
    return buffer_view<T>(static_cast<T *>(block), count);
  }

  void reset() { check(gpumem_scratch_reset(scope_)); }

  std::size_t used_bytes() const {
    std::size_t used = 0;
    check(gpumem_scratch_get_usage(scope_, &used, nullptr));
    return used;
  }
  std::size_t limit_bytes() const {
    std::size_t limit = 0;
    check(gpumem_scratch_get_usage(scope_, nullptr, &limit));
    return limit;
  }

  /// For C and Fortran code that allocates in this scope.
  gpumem_scratch *get() const noexcept { return scope_; }

 private:
  gpumem_scratch *scope_ = nullptr;
};

}  // namespace gpumem

#endif
