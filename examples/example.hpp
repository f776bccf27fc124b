// What the C++ examples share: they check their own results, and say when there is no GPU to run on.
#pragma once

#include <cstdio>
#include <gpumem.hpp>

inline void require(bool holds, const char *what) {
  if (!holds) throw std::runtime_error(std::string("expected: ") + what);
}

// For the calls of CUDA and its libraries, where 0 is success.
#define SUCCEED(call) require(static_cast<int>(call) == 0, #call " to succeed")

inline gpumem_stats device_stats() {
  gpumem_stats stats{};
  stats.struct_size = sizeof stats;
  gpumem::check(gpumem_get_stats(GPUMEM_KIND_DEVICE, GPUMEM_CURRENT_DEVICE, &stats));
  return stats;
}

// Returns main's status: 77, which test runners read as "skipped", if there is no GPU.
inline int run_on_gpu(void (*example)()) {
  gpumem_backend backend = 0;
  const gpumem_status status = gpumem_get_backend(&backend);
  if (status == GPUMEM_ERROR_NO_GPU || backend == GPUMEM_BACKEND_HOST) {
    std::puts("This example needs a GPU.");
    return 77;
  }
  try {
    gpumem::check(status);
    example();
    require(device_stats().live_blocks == 0, "every block is freed");
    return 0;
  } catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}
