// Threads that live for the whole measurement, since allocators keep state per thread. Between jobs they
// spin: waking a sleeping thread takes as long as a fast contender's whole pass.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

#include "clock.hpp"
#include "gpu.hpp"

namespace bench {

class Team {
 public:
  using Job = std::function<void(size_t member)>;

  // The calling thread is member 0.
  explicit Team(size_t size) : outcomes_(size) {
    for (size_t member = 1; member < size; ++member) {
      threads_.emplace_back([this, member](std::stop_token stop) { serve(member, stop); });
    }
    run([](size_t) { gpu::bind_this_thread(); });
  }

  // Runs the job on every member at once. Returns the time from the first start to the last end.
  Duration run(Job job) {
    job_ = std::move(job);
    finished_ = 0;
    ++round_;
    perform(0);
    while (finished_ < outcomes_.size()) std::this_thread::yield();
    Time start = Time::max(), end = Time::min();
    for (const Outcome &outcome : outcomes_) {
      if (outcome.error) std::rethrow_exception(outcome.error);
      start = std::min(start, outcome.start);
      end = std::max(end, outcome.end);
    }
    return end - start;
  }

 private:
  struct Outcome {
    Time start, end;
    std::exception_ptr error;
  };

  void serve(size_t member, const std::stop_token &stop) {
    for (size_t done = 0; !stop.stop_requested(); std::this_thread::yield()) {
      if (round_ > done) {
        ++done;
        perform(member);
      }
    }
  }

  void perform(size_t member) {
    Outcome outcome{now(), {}, nullptr};
    try {
      job_(member);
    } catch (...) {
      outcome.error = std::current_exception();
    }
    outcome.end = now();
    outcomes_[member] = outcome;
    ++finished_;
  }

  Job job_;
  std::vector<Outcome> outcomes_;
  std::atomic<size_t> round_ = 0, finished_ = 0;
  std::vector<std::jthread> threads_;  // last, so that they stop before the rest is destroyed
};

}  // namespace bench
