// What one thread knows to be live, kept without the library's help. Each block carries a stamp.
#pragma once

#include <gpumem.h>

#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <map>

#define REQUIRE(condition) ((condition) ? void() : fail(__FILE__, __LINE__, #condition))

[[noreturn]] inline void fail(const char *file, int line, const char *condition) {
  std::fprintf(stderr, "%s:%d: %s\nlast error: %s\n", file, line, condition, gpumem_last_error());
  std::_Exit(1);
}

struct Block {
  unsigned char *start;
  size_t bytes;
  gpumem_kind kind;
  unsigned char stamp;

  // One byte in this many is stamped, and the last, so that large blocks stay cheap.
  static constexpr size_t stride = 128 << 10;

  void write() const {
    for (size_t at = 0; at < bytes; at += stride) start[at] = stamp;
    if (bytes > 0) start[bytes - 1] = stamp;
  }

  bool is_intact() const {
    for (size_t at = 0; at < bytes; at += stride) {
      if (start[at] != stamp) return false;
    }
    return bytes == 0 || start[bytes - 1] == stamp;
  }
};

class Shadow {
 public:
  void add(const Block &block) {
    auto [at, is_new] = blocks_.emplace(block.start, block);
    REQUIRE(is_new);
    REQUIRE(at == blocks_.begin() || std::prev(at)->first + std::prev(at)->second.bytes <= block.start);
    REQUIRE(std::next(at) == blocks_.end() || block.start + block.bytes <= std::next(at)->first);
  }

  const Block &at(size_t index) const { return std::next(blocks_.begin(), index)->second; }

  Block take(size_t index) {
    Block block = at(index);
    REQUIRE(block.is_intact());
    blocks_.erase(block.start);
    return block;
  }

  size_t size() const { return blocks_.size(); }

  // No other thread may have blocks, or be in a call.
  void compare_with_statistics() const {
    for (gpumem_kind kind = GPUMEM_KIND_DEVICE; kind <= GPUMEM_KIND_CPU; kind++) {
      size_t bytes = 0, count = 0;
      for (const auto &[start, block] : blocks_) {
        bytes += block.kind == kind ? block.bytes : 0;
        count += block.kind == kind;
      }
      gpumem_stats stats = statistics(kind);
      REQUIRE(stats.live_bytes == bytes);
      REQUIRE(stats.live_blocks == count);
      REQUIRE(stats.live_bytes + stats.idle_bytes <= stats.held_bytes);
    }
  }

  static gpumem_stats statistics(gpumem_kind kind) {
    gpumem_stats stats{};
    stats.struct_size = sizeof stats;
    REQUIRE(gpumem_get_stats(kind, 0, &stats) == GPUMEM_SUCCESS);
    return stats;
  }

 private:
  std::map<unsigned char *, Block> blocks_;
};
