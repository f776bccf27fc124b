// How a program takes turns with its other copies. It performs one round to warm up, and one more for each
// line on stdin. After each it prints the seconds taken and a checksum of the results.
#pragma once

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

struct Round {
  double seconds = 0;
  uint64_t checksum = 0;

  template <typename Work>
  void time(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  void record(uint64_t result) { checksum = checksum * 1099511628211u + result; }

  template <typename T>
  void record(const std::vector<T> &results) {
    const std::string_view bytes(reinterpret_cast<const char *>(results.data()), results.size() * sizeof(T));
    record(std::hash<std::string_view>{}(bytes));
  }
};

template <typename Perform>
void take_turns(Perform perform) {
  do {
    Round round;
    perform(round);
    std::printf("%.9f %016" PRIx64 "\n", round.seconds, round.checksum);
    std::fflush(stdout);
  } while (std::getchar() == '\n');
}

// For any call whose status is 0 on success.
#define CHECK(call) check_status(static_cast<long long>(call), #call)

inline void check_status(long long status, const char *call) {
  if (status == 0) return;
  std::fprintf(stderr, "%s gave %lld\n", call, status);
  std::exit(EXIT_FAILURE);
}
