// The calls one thread makes, generated before any timing from seeds that ignore the contender.
#pragma once

#include <cstdint>
#include <vector>

#include "settings.hpp"

namespace bench {

// Allocates `bytes` into a slot, or frees the slot's block if `bytes` is 0. benchlib/traces.py writes these.
class Op {
 public:
  static constexpr int kSlotBits = 24;

  Op() = default;
  Op(size_t slot, size_t bytes) : bits_(bytes << kSlotBits | slot) {}
  size_t slot() const { return bits_ & ((uint64_t{1} << kSlotBits) - 1); }
  size_t bytes() const { return bits_ >> kSlotBits; }

 private:
  uint64_t bits_ = 0;
};

using Pass = std::vector<Op>;

struct Work {
  Pass cold;
  std::vector<Pass> warm, jittered;
  size_t slots = 0;
  size_t peak_live_bytes = 0;  // of the cold pass

  static Work generate(const Settings &settings, size_t thread);
};

}  // namespace bench
