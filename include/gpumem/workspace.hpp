// One stream-ordered block for the length of a scope.
#ifndef GPUMEM_WORKSPACE_HPP
#define GPUMEM_WORKSPACE_HPP

#include <tuple>
#include <utility>

#include "stream.hpp"
#include "view.hpp"

namespace gpumem {

namespace detail {
struct carver;
template <class>
using count_of = std::size_t;
}  // namespace detail

/// Device memory for the work that a stream gets while this object lives. The stream must outlive it.
///
/// It is freed in stream order, so its scope may end with kernels still queued.
class workspace {
 public:
  workspace() = default;
  workspace(stream_ref stream, std::size_t bytes)
      : data_(detail::malloc_async(bytes, stream)), bytes_(bytes), stream_(stream) {}

  workspace(workspace &&other) noexcept { swap(other); }
  workspace &operator=(workspace &&other) noexcept {
    workspace(std::move(other)).swap(*this);
    return *this;
  }
  ~workspace() {
    if (data_) detail::free_async(data_, stream_);
  }

  void swap(workspace &other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    std::swap(stream_, other.stream_);
  }

  void *data() const noexcept { return data_; }
  std::size_t size_bytes() const noexcept { return bytes_; }

 private:
  friend struct detail::carver;

  void *data_ = nullptr;
  std::size_t bytes_ = 0;
  stream_ref stream_{nullptr, GPUMEM_STREAM_LEGACY};
};

struct detail::carver {
  template <class... Ts, std::size_t... Index>
  static std::tuple<workspace, buffer_view<Ts>...> carve(std::index_sequence<Index...>, stream_ref stream,
                                                         count_of<Ts>... counts) {
    constexpr std::size_t last = sizeof...(Ts) - 1;
    const std::size_t sizes[] = {device_bytes_of<Ts>(counts)...};
    void *parts[sizeof...(Ts)];
    carve_async(parts, sizes, sizeof...(Ts), stream);

    const char *end = static_cast<char *>(parts[last]) + sizes[last];
    workspace owner;
    owner.data_ = parts[0];
    owner.bytes_ = static_cast<std::size_t>(end - static_cast<char *>(parts[0]));
    owner.stream_ = stream;
    return {std::move(owner), buffer_view<Ts>(static_cast<Ts *>(parts[Index]), counts)...};
  }
};

/// Allocates one workspace, and divides it into arrays that each start on a multiple of 512 bytes:
///
///     auto [owner, keys, sums] = gpumem::carve<int, float>(stream, key_count, sum_count);
template <class... Ts>
[[nodiscard]] std::tuple<workspace, buffer_view<Ts>...> carve(stream_ref stream,
                                                              detail::count_of<Ts>... counts) {
  static_assert(sizeof...(Ts) > 0, "gpumem: name the element type of each array");
  return detail::carver::carve<Ts...>(std::index_sequence_for<Ts...>(), stream, counts...);
}

}  // namespace gpumem

#endif
