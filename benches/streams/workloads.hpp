// Call patterns on several streams. Each bounds how far the host runs ahead of the GPU, as programs do.
#pragma once

#include <functional>
#include <memory>

#include "device.hpp"

namespace streams {

constexpr size_t MOST_STREAMS = 32;

struct Allocator {
  std::function<void *(size_t bytes, Stream)> allocate;
  std::function<void(void *ptr, size_t bytes, Stream)> free;
};

class Workload {
 public:
  virtual ~Workload() = default;
  // Queues one round and frees all that it allocates. The seed decides the sizes.
  virtual void run(const Allocator &allocator, uint32_t seed) = 0;
};

// "pipeline", "backlog", "rotation" or "short_lived".
std::unique_ptr<Workload> make_workload(const std::string &name);

}  // namespace streams
