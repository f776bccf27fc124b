#include "workloads.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <random>
#include <thread>
#include <vector>

namespace streams {
namespace {

// Hands out stamped blocks of log-uniform sizes.
class Source {
 public:
  Source(const Allocator &allocator, uint32_t seed) : allocator_(allocator), random_(seed) {}

  Block take(Stream stream) {
    const size_t bytes = static_cast<size_t>(std::exp2(log_size_(random_))) / 4 * 4;
    const Block block{allocator_.allocate(bytes, stream), bytes, static_cast<uint32_t>(random_())};
    device::stamp(block, stream);
    return block;
  }

 private:
  const Allocator &allocator_;
  std::mt19937 random_;
  std::uniform_real_distribution<double> log_size_{16, 25};  // 64 KiB to 32 MiB
};

void retire(const Allocator &allocator, const Block &block, Stream stream) {
  device::verify(block, stream);
  allocator.free(block.ptr, block.bytes, stream);
}

// An input, a temporary and an output, with overlapping lives.
void queue_task(const Allocator &allocator, Source &source, Stream stream) {
  const Block input = source.take(stream), temporary = source.take(stream);
  retire(allocator, input, stream);
  const Block output = source.take(stream);
  retire(allocator, temporary, stream);
  retire(allocator, output, stream);
}

// Streams or events, indexed by step: step i shares its handle with step i - count.
template <typename Handle, Handle (*create)()>
class Ring {
 public:
  explicit Ring(size_t count) : handles_(count) {
    for (Handle &handle : handles_) handle = create();
  }
  Ring(const Ring &) = delete;
  ~Ring() {
    for (Handle handle : handles_) device::destroy(handle);
  }

  Handle operator[](size_t step) const { return handles_[step % handles_.size()]; }

 private:
  std::vector<Handle> handles_;
};

using Streams = Ring<Stream, device::create_stream>;
using Events = Ring<Event, device::create_event>;

// One thread allocates and fills blocks on its stream; another checks and frees them on a second stream.
class Pipeline : public Workload {
 public:
  // The consumer leaves `backlog` blocks in the queue until the round ends.
  explicit Pipeline(size_t backlog) : backlog_(backlog) {}

  void run(const Allocator &allocator, uint32_t seed) override {
    produced_ = consumed_ = 0;
    std::thread consumer([&] { consume(allocator, streams_[1]); });
    produce(Source(allocator, seed), streams_[0]);
    consumer.join();
  }

 private:
  static constexpr size_t ITEMS = 3000, DEPTH = 16;

  // Both sides poll: a sleeping thread's wake-up would cost more than the calls that are measured.
  void produce(Source source, Stream stream) {
    for (size_t item = 0; item < ITEMS; produced_ = ++item) {
      while (item >= consumed_ + DEPTH) std::this_thread::yield();
      device::synchronize(done_[item]);
      queue_[item % DEPTH] = source.take(stream);
      device::record(ready_[item], stream);
    }
  }

  void consume(const Allocator &allocator, Stream stream) {
    device::use_on_this_thread();
    for (size_t item = 0; item < ITEMS; consumed_ = ++item) {
      while (std::min(item + backlog_, ITEMS - 1) >= produced_) std::this_thread::yield();
      device::wait(stream, ready_[item]);
      retire(allocator, queue_[item % DEPTH], stream);
      device::record(done_[item], stream);
    }
  }

  const size_t backlog_;
  Streams streams_{2};
  Events ready_{DEPTH}, done_{DEPTH};
  std::array<Block, DEPTH> queue_{};
  std::atomic<size_t> produced_{0}, consumed_{0};
};

// Independent tasks go to each stream in turn, and a stream gets its next when its last is done.
class Rotation : public Workload {
 public:
  void run(const Allocator &allocator, uint32_t seed) override {
    Source source(allocator, seed);
    for (size_t task = 0; task < TASKS; ++task) {
      device::synchronize(done_[task]);
      queue_task(allocator, source, streams_[task]);
      device::record(done_[task], streams_[task]);
    }
  }

 private:
  static constexpr size_t TASKS = 1024;

  Streams streams_{MOST_STREAMS};
  Events done_{MOST_STREAMS};
};

// Each task has a stream of its own, which is destroyed with the task still queued.
class ShortLived : public Workload {
 public:
  void run(const Allocator &allocator, uint32_t seed) override {
    Source source(allocator, seed);
    for (size_t task = 0; task < TASKS; ++task) {
      device::synchronize(done_[task]);
      const Stream stream = device::create_stream();
      queue_task(allocator, source, stream);
      device::record(done_[task], stream);
      device::destroy(stream);
    }
  }

 private:
  static constexpr size_t TASKS = 512, IN_FLIGHT = 8;

  Events done_{IN_FLIGHT};
};

}  // namespace

std::unique_ptr<Workload> make_workload(const std::string &name) {
  if (name == "pipeline") return std::make_unique<Pipeline>(0);
  if (name == "backlog") return std::make_unique<Pipeline>(12);
  if (name == "rotation") return std::make_unique<Rotation>();
  if (name == "short_lived") return std::make_unique<ShortLived>();
  fail("there is no workload '" + name + "'; there are pipeline, backlog, rotation and short_lived");
}

}  // namespace streams
