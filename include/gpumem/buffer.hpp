// Typed, owning buffers of device or managed memory.
#ifndef GPUMEM_BUFFER_HPP
#define GPUMEM_BUFFER_HPP

#include <utility>
#include <vector>

#include "view.hpp"

namespace gpumem {

/// Owns size() elements from the plain calls. They are copied as bytes, and never constructed or cleared.
///
/// Copies and memsets run on the legacy stream and return when done; giving up a block waits for the device.
/// Offsets and counts are in elements, and a range that does not fit throws std::out_of_range before anything
/// is written. A call that fails to allocate leaves the buffer as it was.
template <class T, gpumem_kind Kind>
class buffer {
  static_assert(Kind == GPUMEM_KIND_DEVICE || Kind == GPUMEM_KIND_MANAGED,
                "gpumem: a buffer is device or managed memory");
  // Not is_trivially_copyable, which would turn away __half2 and std::pair.
  static_assert(std::is_trivially_destructible_v<T>, "gpumem: a buffer runs no destructors");
  static_assert(alignof(T) <= (Kind == GPUMEM_KIND_MANAGED ? 256 : detail::block_alignment),
                "gpumem: device memory is aligned to 512 bytes, and managed memory to 256");

 public:
  using value_type = T;

  buffer() = default;
  /// An empty buffer holds no block, and its data() is null.
  explicit buffer(std::size_t size) : size_(size) {
    if (size != 0) check(gpumem_malloc_array(&data_, size, sizeof(T), Kind));
  }
  explicit buffer(buffer_view<const T> source) : buffer(source.size()) { copy_from(source); }
  template <class Allocator>
  explicit buffer(const std::vector<T, Allocator> &source) : buffer(view_of(source)) {}

  buffer(const buffer &) = delete;
  buffer &operator=(const buffer &) = delete;
  buffer(buffer &&other) noexcept { swap(other); }
  buffer &operator=(buffer &&other) noexcept {
    buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~buffer() {
    if (data_) gpumem_free(data_);
  }

  [[nodiscard]] buffer clone() const { return buffer(view()); }
  void swap(buffer &other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  T *data() noexcept { return data_; }
  const T *data() const noexcept { return data_; }
  std::size_t size() const noexcept { return size_; }
  std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }
  bool empty() const noexcept { return size_ == 0; }

  buffer_view<T> view() noexcept { return {data_, size_}; }
  buffer_view<const T> view() const noexcept { return {data_, size_}; }
  buffer_view<T> view(std::size_t offset, std::size_t count) { return view().subview(offset, count); }
  buffer_view<const T> view(std::size_t offset, std::size_t count) const {
    return view().subview(offset, count);
  }
  operator buffer_view<T>() noexcept { return view(); }
  operator buffer_view<const T>() const noexcept { return view(); }

  /// Managed memory only. It does not wait for kernels.
  T &at(std::size_t index) { return const_cast<T &>(std::as_const(*this).at(index)); }
  const T &at(std::size_t index) const {
    static_assert(Kind == GPUMEM_KIND_MANAGED, "gpumem: the host cannot read device memory; use copy_to");
    return view(index, 1)[0];
  }

  /// Keeps the elements that fit. Any other size moves them to a new block, so both are live for a moment.
  void resize(std::size_t size) {
    if (size == size_) return;
    buffer resized(size);
    resized.copy_from(view(0, size < size_ ? size : size_));
    swap(resized);
  }
  /// As resize(), but never shrinks.
  void enlarge(std::size_t size) {
    if (size > size_) resize(size);
  }

  /// Sets each byte to the low byte of `value`.
  void memset(int value) { memset(value, 0, size_); }
  void memset(int value, std::size_t offset, std::size_t count) {
    const buffer_view<T> range = view(offset, count);
    if (!range.empty()) check(gpumem_memset(range.data(), value, range.size_bytes()));
  }

  /// Copies all of `source`, in any kind of memory, to `offset`. It may be a part of this buffer.
  void copy_from(buffer_view<const T> source, std::size_t offset = 0) {
    copy(view(offset, source.size()), source);
  }
  void copy_from(const T *source, std::size_t count, std::size_t offset = 0) {
    copy_from(buffer_view<const T>(source, count), offset);
  }
  template <class Allocator>
  void copy_from(const std::vector<T, Allocator> &source, std::size_t offset = 0) {
    copy_from(view_of(source), offset);
  }

  /// Copies the whole buffer to the start of `target`, which must have room for it.
  void copy_to(buffer_view<T> target) const { copy(target.subview(0, size_), view()); }
  template <class Allocator>
  void copy_to(std::vector<T, Allocator> &target) const {
    copy_to(buffer_view<T>(target.data(), target.size()));
  }
  /// Copies the `count` elements at `offset`.
  void copy_to(T *target, std::size_t count, std::size_t offset = 0) const {
    copy({target, count}, view(offset, count));
  }

  /// Takes the size and the elements of `source`, which may be a part of this buffer.
  void resize_and_copy_from(buffer_view<const T> source) {
    if (source.size() == size_) {
      copy_from(source);
    } else {
      buffer(source).swap(*this);
    }
  }
  void resize_and_copy_from(const T *source, std::size_t count) {
    resize_and_copy_from(buffer_view<const T>(source, count));
  }
  template <class Allocator>
  void resize_and_copy_from(const std::vector<T, Allocator> &source) {
    resize_and_copy_from(view_of(source));
  }
  template <class Allocator>
  void resize_and_copy_to(std::vector<T, Allocator> &target) const {
    target.resize(size_);
    copy_to(target);
  }
  [[nodiscard]] std::vector<T> to_vector() const {
    std::vector<T> elements;
    resize_and_copy_to(elements);
    return elements;
  }

 private:
  template <class Allocator>
  static buffer_view<const T> view_of(const std::vector<T, Allocator> &elements) noexcept {
    return {elements.data(), elements.size()};
  }

  // As memmove, for views of one size. The driver cannot copy between ranges that overlap.
  static void copy(buffer_view<T> target, buffer_view<const T> source) {
    const auto to = reinterpret_cast<std::uintptr_t>(target.data());
    const auto from = reinterpret_cast<std::uintptr_t>(source.data());
    if (source.empty() || to == from) return;
    if ((to < from ? from - to : to - from) < source.size_bytes()) {
      buffer(source).copy_to(target);
    } else {
      check(gpumem_memcpy(target.data(), source.data(), source.size_bytes()));
    }
  }

  T *data_ = nullptr;
  std::size_t size_ = 0;
};

template <class T>
using device_buffer = buffer<T, GPUMEM_KIND_DEVICE>;
template <class T>
using managed_buffer = buffer<T, GPUMEM_KIND_MANAGED>;

}  // namespace gpumem

#endif
