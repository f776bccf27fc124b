/* Usage: makes_room ROUTE. Says how an idle block goes when a request needs its place on the card of 1 GiB. */
#include "allocator.h"

int main(int argc, char **argv) {
  REQUIRE(argc == 2);
  allocator chosen = start(argv[1]);
  CUdeviceptr block;
  REQUIRE(!chosen.allocate(&block, 300 * MIB) && !chosen.release(block) && cusim_used_bytes(0) >= 300 * MIB);
  REQUIRE(!chosen.allocate(&block, 900 * MIB));
  puts(cusim_calls("cuMemFreeAsync") ? "without a wait" : "by cuMemFree");
}
