// The runner's dealings with the operating system and with the process that started it.
#pragma once

#include <unistd.h>

#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>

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

}  // namespace bench
