// The runner's dealings with the operating system and with the process that started it.
#pragma once

#include <unistd.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <thread>

#include "settings.hpp"

namespace bench {

// Private memory only: pages of code that a first call faults in are not bookkeeping.
inline size_t resident_bytes() {
  size_t total = 0, resident = 0, shared = 0;
  if (!(std::ifstream("/proc/self/statm") >> total >> resident >> shared)) {
    throw std::runtime_error("cannot read /proc/self/statm");
  }
  return (resident - shared) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

// Many runners set up at once and then take turns, so that only one of them uses the GPU while it is timed.
inline void wait_for_turn(const Settings &settings) {
  if (!settings.wait) return;
  std::cout << "ready" << std::endl;
  if (std::string line; !std::getline(std::cin, line)) throw std::runtime_error("never told to start");
}

// Waits, for two seconds at most, until the card's memory stops changing: the last runner's may return late.
inline void settle(size_t (*read_memory)()) {
  for (int look = 0; look < 100; ++look) {
    const size_t before = read_memory();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (read_memory() == before) return;
  }
  throw std::runtime_error("free memory keeps changing: is another program using the card?");
}

}  // namespace bench
