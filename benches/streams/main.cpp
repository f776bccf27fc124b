// Usage: streams_gpu|streams_sim WORKLOAD gpumem|cudaMallocAsync [wait=1]
// Measures one allocator on one workload, and prints a JSON record.
#include <gpumem.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <vector>

#include "clock.hpp"
#include "process.hpp"
#include "record.hpp"
#include "workloads.hpp"

namespace streams {

void fail(const std::string &message) {
  bench::Record record;
  record.set("status", "error");
  record.set("message", message);
  record.print();
  std::_Exit(1);
}

namespace {

constexpr uint32_t WARM_ROUNDS = 7;

void check(gpumem_status status) {
  if (status != GPUMEM_SUCCESS) fail(gpumem_last_error());
}

Allocator make_allocator(const std::string &name) {
  if (name == "cudaMallocAsync") {
    return {device::pool_allocate, [](void *ptr, size_t, Stream stream) { device::pool_free(ptr, stream); }};
  }
  if (name != "gpumem") fail("there is no allocator '" + name + "'; there are gpumem and cudaMallocAsync");
  const auto allocate = [](size_t bytes, Stream stream) {
    void *ptr;
    check(gpumem_malloc_async(&ptr, bytes, stream));
    return ptr;
  };
  return {allocate, [](void *ptr, size_t, Stream stream) { check(gpumem_free_async(ptr, stream)); }};
}

gpumem_stats read_stats() {
  gpumem_stats stats{};
  stats.struct_size = sizeof stats;
  check(gpumem_get_stats(GPUMEM_KIND_DEVICE, GPUMEM_CURRENT_DEVICE, &stats));
  return stats;
}

// Loads the kernels and uses many streams, so that what those take is not charged to the allocator.
void warm_driver() {
  std::vector<Stream> streams(MOST_STREAMS);
  for (Stream &stream : streams) {
    stream = device::create_stream();
    device::stamp(Block{}, stream);
    device::verify(Block{}, stream);
  }
  device::synchronize();
  for (Stream stream : streams) device::destroy(stream);
}

// How far a producer gets ahead depends on the allocator's speed, and so do the bytes that are live.
class LiveBytes {
 public:
  // Only one thread may allocate.
  Allocator count(Allocator inner) {
    const auto allocate = [this, inner](size_t bytes, Stream stream) {
      peak_ = std::max(peak_, live_ += bytes);
      return inner.allocate(bytes, stream);
    };
    const auto free = [this, inner](void *ptr, size_t bytes, Stream stream) {
      inner.free(ptr, bytes, stream);
      live_ -= bytes;
    };
    return {allocate, free};
  }

  size_t peak() const { return peak_; }

 private:
  std::atomic<size_t> live_{0};
  size_t peak_ = 0;
};

class Measurement {
 public:
  Measurement(Workload &workload, Allocator allocator)
      : workload_(workload), allocator_(std::move(allocator)) {}

  // Every round has new sizes, the same for each allocator.
  double timed_round() {
    const bench::Time start = bench::now();
    workload_.run(allocator_, ++seed_);
    device::synchronize();
    const double seconds = bench::seconds(bench::now() - start);
    sample_memory();
    return seconds;
  }

  // Asking the driver is slow, so a peak within a round is looked for in a round that is not timed.
  void watched_round() {
    size_t calls = 0;
    const auto allocate = [&](size_t bytes, Stream stream) {
      void *ptr = allocator_.allocate(bytes, stream);
      if (++calls % 16 == 0) sample_memory();
      return ptr;
    };
    workload_.run({allocate, allocator_.free}, ++seed_);
    device::synchronize();
  }

  size_t held_bytes() const { return most_used_ - used_before_; }

 private:
  void sample_memory() { most_used_ = std::max(most_used_, device::used_bytes()); }

  Workload &workload_;
  Allocator allocator_;
  uint32_t seed_ = 0;
  size_t used_before_ = device::used_bytes(), most_used_ = used_before_;
};

void add_counters(bench::Record &record, const gpumem_stats &before, const gpumem_stats &after) {
  const auto per_round = [&](uint64_t gpumem_stats::*counter) {
    return static_cast<double>(after.*counter - before.*counter) / WARM_ROUNDS;
  };
  record.set("allocations", per_round(&gpumem_stats::allocations));
  record.set("hits", per_round(&gpumem_stats::hits));
  record.set("events", per_round(&gpumem_stats::events_recorded));
  record.set("driver_allocations", per_round(&gpumem_stats::driver_allocations));
  record.set("driver_frees", per_round(&gpumem_stats::driver_frees));
  record.set("counted_held_bytes", after.peak_held_bytes);
}

bench::Record measure(Workload &workload, const std::string &allocator) {
  const bool ours = allocator == "gpumem";
  bench::Record record;
  LiveBytes live;
  Measurement measurement(workload, live.count(make_allocator(allocator)));
  record.set("cold_seconds", measurement.timed_round());

  const gpumem_stats before = ours ? read_stats() : gpumem_stats{};
  std::vector<double> times(WARM_ROUNDS);
  for (double &seconds : times) seconds = measurement.timed_round();
  if (ours) add_counters(record, before, read_stats());
  std::sort(times.begin(), times.end());
  record.set("round_seconds", times[WARM_ROUNDS / 2]);

  measurement.watched_round();
  record.set("held_bytes", measurement.held_bytes());
  record.set("peak_live_bytes", live.peak());
  if (const uint64_t wrong = device::mismatches()) fail(std::to_string(wrong) + " words were overwritten");
  record.set("status", "ok");
  return record;
}

}  // namespace
}  // namespace streams

int main(int argc, char **argv) try {
  bench::Settings settings;
  settings.wait = argc == 4 && std::string(argv[3]) == "wait=1";
  if (argc != 3 && !settings.wait) streams::fail("expected WORKLOAD ALLOCATOR [wait=1]");
  streams::device::open();
  streams::warm_driver();
  const auto workload = streams::make_workload(argv[1]);
  bench::wait_for_turn(settings);
  bench::settle(streams::device::used_bytes);
  streams::measure(*workload, argv[2]).print();
} catch (const std::exception &error) {
  streams::fail(error.what());
}
