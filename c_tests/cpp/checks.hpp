// The harness, with what C++ cases add to it.
#pragma once

#include <gpumem.hpp>

#include "platform.h"

// The statement must throw an `Exception` whose message has `word` in it.
#define CHECK_THROWS(Exception, word, ...)      \
  do {                                          \
    try {                                       \
      __VA_ARGS__;                              \
      FAIL("no exception: %s", #__VA_ARGS__);   \
    } catch (const Exception &thrown) {         \
      CHECK_MENTIONS(thrown.what(), word);      \
    }                                           \
  } while (0)

inline gpumem_stats stats_of(gpumem_kind kind) {
  gpumem_stats stats{};
  stats.struct_size = sizeof stats;
  gpumem::check(gpumem_get_stats(kind, GPUMEM_CURRENT_DEVICE, &stats));
  return stats;
}

inline std::uint64_t live_bytes(gpumem_kind kind = GPUMEM_KIND_DEVICE) { return stats_of(kind).live_bytes; }
inline std::uint64_t live_blocks(gpumem_kind kind = GPUMEM_KIND_DEVICE) { return stats_of(kind).live_blocks; }

inline bool aligned(const void *ptr, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(ptr) % alignment == 0;
}
