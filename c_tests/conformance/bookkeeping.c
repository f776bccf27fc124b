/* Host memory spent on each live block. Nothing writes the blocks, so they take no host pages themselves. */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "blocks.h"

enum { BLOCKS = 1000000, BLOCK_BYTES = 512, BUDGET_PER_BLOCK = 150 };

static size_t resident_bytes(void) {
  size_t pages;
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(file && fscanf(file, "%*u %zu", &pages) == 1);
  fclose(file);
  return pages * (size_t)sysconf(_SC_PAGESIZE);
}

static size_t resident_bytes_per_block(void (*allocate_one)(void)) {
  allocate_one(); /* Start-up is not a cost of a block. */
  size_t before = resident_bytes();
  for (int i = 0; i < BLOCKS; i++) allocate_one();
  return (resident_bytes() - before) / BLOCKS;
}

static void stream_block(void) { allocate(STREAM, BLOCK_BYTES, NULL); }
static void cached_block(void) { allocate(PLAIN, BLOCK_BYTES, NULL); }

static void driver_block(void) {
  CUdeviceptr block;
  CU(cuMemAlloc_v2(&block, BLOCK_BYTES));
}

static void check_budget(size_t bytes_per_block) {
  fprintf(stderr, "%zu bytes of host memory a block\n", bytes_per_block);
  CHECK_THAT(bytes_per_block, >, 0);
  CHECK_THAT(bytes_per_block, <, BUDGET_PER_BLOCK);
}

CASE(a_million_stream_blocks_cost_under_150_bytes_each, WITH_DEFAULTS) {
  check_budget(resident_bytes_per_block(stream_block));
}

/* The simulator keeps records of its own. A forked twin makes the same allocations directly, to weigh them.
 */
CASE(a_million_cached_blocks_cost_under_150_bytes_each, ON_SIM | WITH_DEFAULTS) {
  size_t *simulators_share =
      mmap(NULL, sizeof(size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  CHECK(simulators_share != MAP_FAILED);
  pid_t twin = fork();
  if (twin == 0) {
    *simulators_share = resident_bytes_per_block(driver_block);
    _exit(0);
  }
  size_t together = resident_bytes_per_block(cached_block);
  int status;
  CHECK(waitpid(twin, &status, 0) == twin && status == 0);
  check_budget(together - *simulators_share);
}
