/* What the pooled calls ask of the driver. CUDA alone is no oracle for these. */
#include <stdlib.h>
#include <time.h>

#include "way.h"

enum { FEW_FREES = 8 };

static uint64_t real_allocations(void) {
  return sim.cusim_calls("cuMemAlloc_v2") + sim.cusim_calls("cuMemHostAlloc") +
         sim.cusim_calls("cuMemAllocHost_v2") + sim.cusim_calls("cuMemHostRegister_v2");
}

static uint64_t real_frees(void) {
  return sim.cusim_calls("cuMemFree_v2") + sim.cusim_calls("cuMemFreeHost") +
         sim.cusim_calls("cuMemHostUnregister");
}

/* The other cases would pass with no pool at all. A large block from the driver reads as zeros. */
CASE(blocks_are_pooled, ON_DRIVER) {
  CUdeviceptr block = device_block(8 * MIB);
  launch_fill(NULL, (void *)block, 8 * MIB, OLD_PATTERN);
  free_device(block);
  CHECK_PATTERN(NULL, (void *)device_block(8 * MIB), 8 * MIB, OLD_PATTERN);
}

static void check_pair_frees_few(const memory_kind *kind, size_t bytes) {
  uint64_t before = real_frees();
  CUdeviceptr block = block_of(kind, bytes);
  CHECK_THAT(real_frees(), ==, before);
  free_block(kind, block);
  CHECK_THAT(real_frees() - before, <=, FEW_FREES);
}

/* Each real free waits for the GPU, and holds up every other thread's launches while it does. */
CASE(a_free_makes_few_real_frees_however_much_is_over_a_cap, ON_SIM | COLD) {
  setenv("GPUMEM_PINNED_IDLE_LIMIT", "16M", 1);
  platform_start();
  leave_blocks_idle(WAY.device, 1024, 64 * KIB);
  leave_blocks_idle(WAY.device, 256, 256 * KIB);
  for (size_t bytes = 64 * MIB; bytes < 8 * GIB; bytes += bytes / 2) check_pair_frees_few(WAY.device, bytes);
  leave_blocks_idle(WAY.pinned, 250, 64 * KIB);
  for (size_t bytes = 2 * MIB; bytes <= 16 * MIB; bytes *= 2) check_pair_frees_few(WAY.pinned, bytes);
}

/* Leaves 16 MiB blocks idle in nearly all of `room`, and counts the requests for larger ones that had to free some. */
static int requests_that_made_room(size_t room, int requests) {
  int count = 0;
  leave_blocks_idle(WAY.device, 20, 64 * KIB);
  leave_blocks_idle(WAY.device, room / (16 * MIB) - 1, 16 * MIB);
  for (int i = 0; i < requests; i++) {
    uint64_t before = real_frees() + sim.cusim_calls("cuMemFreeAsync");
    device_block(32 * MIB);
    count += real_frees() + sim.cusim_calls("cuMemFreeAsync") > before;
  }
  return count;
}

/* On a GPU, each such request can stall for milliseconds. */
CASE(a_full_card_makes_room_for_many_requests_at_once, ON_SIM | COLD) {
  setenv("GPUMEM_IDLE_LIMIT", "none", 1);
  platform_start();
  device_block(reported_free() - 2 * GIB);
  CHECK_THAT(requests_that_made_room(2 * GIB, 20), ==, 1);

  /* The rest of the cache is still there. */
  uint64_t before = real_allocations();
  for (int i = 0; i < 20; i++) device_block(16 * MIB), device_block(64 * KIB);
  CHECK_THAT(real_allocations(), ==, before);
}

CASE(a_limit_makes_room_for_one_request_at_a_time, ON_SIM | COLD) {
  setenv("GPUMEM_IDLE_LIMIT", "none", 1);
  setenv("GPUMEM_LIMIT", "2G", 1);
  platform_start();
  CHECK_THAT(requests_that_made_room(2 * GIB, 20), ==, 20);
}

/* Each small block is all that keeps its page from the driver, once its two large neighbours have gone. */
CASE(pages_that_small_idle_blocks_pin_count_as_idle, ON_SIM | COLD) {
  enum { PAGES = 100, LIMIT_MIB = 32 };
  static const size_t FILL_A_PAGE[] = {128 * KIB, 896 * KIB, MIB};
  setenv("GPUMEM_IDLE_LIMIT", "32M", 1);
  platform_start();
  CUdeviceptr blocks[3 * PAGES];
  for (size_t i = 0; i < COUNT_OF(blocks); i++) blocks[i] = device_block(FILL_A_PAGE[i % 3]);
  for (size_t i = 0; i < COUNT_OF(blocks); i += 3) free_device(blocks[i + 1]), free_device(blocks[i + 2]);
  for (size_t i = 0; i < COUNT_OF(blocks); i += 3) free_device(blocks[i]);
  for (int i = 0; i < PAGES; i++) warm_up(WAY.device, 512);
  CHECK_THAT(sim.cusim_used_bytes(0), <=, (LIMIT_MIB + 4) * MIB);
}

CASE(a_size_is_rounded_up_only_once_it_has_recurred, ON_SIM) {
  warm_up(WAY.device, 512);
  uint64_t before = sim.cusim_used_bytes(0);
  CUdeviceptr first = device_block(130 * MIB), second = device_block(132 * MIB);
  CHECK_THAT(sim.cusim_used_bytes(0) - before, ==, 262 * MIB);
  free_device(first);
  free_device(second);
  before = sim.cusim_used_bytes(0);
  device_block(134 * MIB);
  CHECK_THAT(sim.cusim_used_bytes(0) - before, >, 134 * MIB);
}

CASE(memory_that_goes_back_with_time_can_be_had_at_any_moment, ON_SIM | COLD) {
  setenv("GPUMEM_IDLE_SECONDS", "0.02", 1);
  platform_start();
  for (int round = 0; round < 10; round++) {
    uint64_t given_back = sim.cusim_calls("cuMemFreeAsync");
    size_t all = reported_free() - 8 * MIB;
    warm_up(WAY.device, 4 * GIB);
    for (time_t start = time(NULL); sim.cusim_calls("cuMemFreeAsync") == given_back;) CHECK(time(NULL) < start + 20);
    warm_up(WAY.device, all);
  }
}

static void check_growth_hits(const memory_kind *kind, size_t bytes) {
  enum { STEPS = 100 };
  trying("%s blocks from %zu bytes", kind->name, bytes);
  uint64_t before = real_allocations(), waits = real_frees();
  for (int step = 0; step < STEPS; step++) warm_up(kind, bytes + step * (bytes / 400));
  /* A real free that only stands for a wait is followed by the spare's allocation. */
  uint64_t spares = real_frees() - waits >= STEPS ? STEPS : 0;
  CHECK_THAT(real_allocations() - before - spares, <=, STEPS / 10);
}

CASE(slowly_growing_sizes_hit_the_cache, ON_SIM) {
  for (size_t bytes = 100 * KIB; bytes <= 40 * MIB; bytes *= 20) {
    check_growth_hits(WAY.pinned, bytes);
    check_growth_hits(WAY.device, bytes);
  }
}

static uint64_t calls_of_warm_pairs(size_t bytes) {
  enum { PAIRS = 100 };
  for (int i = 0; i < 10; i++) warm_up(WAY.device, bytes);
  uint64_t before = sim.cusim_calls(NULL);
  for (int i = 0; i < PAIRS; i++) warm_up(WAY.device, bytes);
  return sim.cusim_calls(NULL) - before;
}

static uint64_t calls_of_pending_pairs(stream_t busy, int pairs) {
  uint64_t before = sim.cusim_calls(NULL);
  for (int i = 0; i < pairs; i++) free_on_stream(device_block(4 * KIB), busy);
  return sim.cusim_calls(NULL) - before;
}

static void check_flat(uint64_t with_few, uint64_t with_many) { CHECK_THAT(with_many, <=, with_few + with_few / 4); }

CASE(calls_do_not_grow_with_pending_frees, ON_SIM) {
  stream_t busy = stream_create();
  gate *stalled = gate_close(busy);
  calls_of_pending_pairs(busy, 100);
  uint64_t with_few = calls_of_pending_pairs(busy, 100);
  calls_of_pending_pairs(busy, 1500);
  check_flat(with_few, calls_of_pending_pairs(busy, 100));
  gate_open(stalled);
}

/* Each new stream has a free pending, behind the one gate. */
static uint64_t calls_with_more_streams(stream_t busy, int streams) {
  for (int i = 0; i < streams; i++) {
    stream_t stream = stream_create();
    stream_follow(stream, busy);
    free_on_stream(device_block(4 * KIB), stream);
  }
  return calls_of_pending_pairs(busy, 100);
}

CASE(calls_do_not_grow_with_streams, ON_SIM) {
  stream_t busy = stream_create();
  uint64_t small_at_first = calls_of_warm_pairs(4 * KIB), large_at_first = calls_of_warm_pairs(2 * MIB);
  gate *stalled = gate_close(busy);
  uint64_t with_few = calls_with_more_streams(busy, 20);
  check_flat(with_few, calls_with_more_streams(busy, 200));
  gate_open(stalled);
  for (int i = 0; i < 2; i++) calls_of_warm_pairs(4 * KIB); /* Each free takes back a few of the pending ones. */
  check_flat(large_at_first, calls_of_warm_pairs(2 * MIB));
  /* Under the preload a small block's wait is now of another kind, which must not grow either. */
  const uint64_t small_with_many = calls_of_warm_pairs(4 * KIB);
  if (!getenv("LD_PRELOAD")) check_flat(small_at_first, small_with_many);
  for (int i = 0; i < 2000; i++) stream_create();
  check_flat(small_with_many, calls_of_warm_pairs(4 * KIB));
}

/* On CUDA alone they are aligned if every block before them was whole pages too, which guards would spoil. */
CASE(guards_keep_pinned_blocks_that_share_a_page_aligned, ON_DRIVER | COLD) {
  setenv("GPUMEM_DEBUG", "all", 1);
  platform_start();
  for (size_t bytes = 4 * KIB; bytes <= MIB; bytes *= 2) {
    CUdeviceptr block = block_of(WAY.pinned, bytes);
    size_t reported = bytes;
    CHECK_THAT(block % 4096, ==, 0);
    if (WAY.pinned == PINNED_MEMORY) CU(cuMemGetAddressRange_v2(NULL, &reported, block + 1));
    CHECK_THAT(reported, ==, bytes);
    free_block(WAY.pinned, block);
  }
}

/* The driver is given the exported block in the stream's order, and has it only after a wait. */
CASE(a_full_card_waits_for_a_block_on_its_way_to_the_driver, ON_DRIVER | ALONE) {
  stream_t busy = stream_create();
  device_block(reported_free() - 512 * MIB);
  CUdeviceptr block = device_block(300 * MIB);
  export_block(block);
  gate *watched = watch_start(busy, LIKELY_TO_WAIT);
  free_on_stream(block, busy);
  device_block(400 * MIB);
  watch_end(watched);
}
