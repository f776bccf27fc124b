// Buffers, pinned vectors and a scratch scope, without CUDA's headers. With no GPU it uses the host backend.
#include <numeric>

#include "example.hpp"

int main() try {
  gpumem::check(gpumem_set_option("gpu", "optional"));

  std::vector<float, gpumem::pinned_allocator<float>> samples(1000);
  std::iota(samples.begin(), samples.end(), 1.0f);

  gpumem::device_buffer<float> signal(samples);
  signal.enlarge(1024);
  signal.memset(0, 1000, 24);
  signal.resize_and_copy_to(samples);
  require(samples.at(999) == 1000 && samples.at(1023) == 0, "the signal is padded with zeros");

  // A routine with two algorithms takes the faster one if its caller's limit has room for it.
  gpumem::scratch scratch(nullptr, 1 << 20);
  const auto table = scratch.try_allocate<float>(signal.size() * signal.size());
  const auto work = table ? *table : scratch.allocate<float>(signal.size());
  require(work.size() == 1024, "the limit refuses a table of 4 MiB");
  std::printf("Padded to %zu samples, with %zu bytes of scratch\n", signal.size(), scratch.used_bytes());
} catch (const std::exception &failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
