// A failure must reach a C++ caller such as PyTorch as an exception, and leave the library usable.
#include <gpumem.h>

#include <cstdio>
#include <cstring>
#include <stdexcept>

static bool throws(size_t bytes, int device, const char *cause) {
  try {
    gpumem_torch_free(gpumem_torch_malloc(bytes, device, nullptr), bytes, device, nullptr);
  } catch (const std::runtime_error &error) {
    std::puts(error.what());
    return std::strstr(error.what(), cause) != nullptr;
  }
  return false;
}

int main() {
  const size_t limit = 64 << 20;
  bool passed = gpumem_set_option("limit", "64M") == GPUMEM_SUCCESS && throws(2 * limit, 0, "out of memory") &&
                throws(1, 99, "99") && !throws(limit / 2, 0, "") && !throws(0, 0, "");
  return passed ? 0 : 1;
}
