/* Usage: under_quota ROUTE [pausing], with quota.c preloaded. */
#include <stdbool.h>
#include <unistd.h>

#include "allocator.h"

extern size_t quota_used __attribute__((weak));

/* The driver rounds small blocks up to a page, and the quota does not. */
static void require_all_memory_is_counted(void) {
  REQUIRE(quota_used <= cusim_used_bytes(0) && cusim_used_bytes(0) <= quota_used + 2 * MIB);
}

/* Each fits only if the quota has seen the last one go. */
static void allocate_ever_more(allocator chosen, bool pauses) {
  CUdeviceptr block;
  for (size_t bytes = 144 * MIB; bytes < 256 * MIB; bytes += 48 * MIB) {
    REQUIRE(!chosen.allocate(&block, bytes));
    require_all_memory_is_counted();
    REQUIRE(!chosen.release(block));
    if (pauses) usleep(200 * 1000);
    else require_all_memory_is_counted();
  }
}

int main(int argc, char **argv) {
  REQUIRE(argc >= 2 && &quota_used);
  /* The helper thread then comes to the idle block before the next request does. */
  const bool pauses = argc > 2;
  if (pauses) setenv("GPUMEM_IDLE_SECONDS", "0.02", 1);
  allocator chosen = start(argv[1]);
  show_pooling(chosen);
  allocate_ever_more(chosen, pauses);

  CUdeviceptr block;
  REQUIRE(chosen.allocate(&block, 320 * MIB));
  if (!pauses) require_all_memory_is_counted();
  puts("the quota holds, and knows of all memory");
}
