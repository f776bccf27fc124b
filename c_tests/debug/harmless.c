/* The checks must not change what a correct program does: its captures, its IPC and its stream order. */
#include <unistd.h>

#include "blocks.h"
#include "graph.h"

enum { BYTES = 1000 };

static void check_nothing_was_found(recording errors) {
  OK(gpumem_check());
  const char *said = recording_end(errors);
  if (said[0]) FAIL("a correct program was told: %s", said);
}

static void *use_every_family(void *unused) {
  use_device(0);
  stream_t stream = stream_create();
  FOR_ALL_FAMILIES(each) leave_idle(each, 2, BYTES, stream);
  return unused;
}

CASE(no_check_breaks_a_capture, ON_DRIVER) {
  OK(gpumem_set_option("debug", "all"));
  recording errors = recording_start(STDERR_FILENO);
  for (int mode = 0; mode < CAPTURE_MODES; mode++) {
    trying("capture mode %d", mode);
    stream_t stream = stream_create();
    void *earlier = allocate(STREAM, BYTES, stream);
    leave_idle(STREAM, 2, BYTES, stream);

    capture_begin(stream, mode);
    void *scratch = allocate(STREAM, BYTES, stream), *result = allocate(STREAM, BYTES, stream);
    launch_fill(stream, earlier, BYTES, OLD_PATTERN);
    launch_fill(stream, scratch, BYTES, OLD_PATTERN);
    on_another_thread(use_every_family, NULL);
    launch_fill(stream, result, BYTES, NEW_PATTERN);
    release(STREAM, scratch, stream);
    release(STREAM, earlier, stream);
    graph captured = capture_end(stream);

    for (int launch = 0; launch < 2; launch++) {
      graph_launch(&captured, stream);
      CHECK_PATTERN(stream, result, BYTES, NEW_PATTERN);
      leave_idle(STREAM, 2, BYTES, stream);
    }
    release(STREAM, result, stream);
    graph_destroy(&captured);
  }
  check_nothing_was_found(errors);
}

CASE(a_check_on_demand_leaves_a_capture_whole, ON_SIM) {
  OK(gpumem_set_option("debug", "all"));
  stream_t stream = stream_create();
  void *block = allocate(STREAM, BYTES, stream);
  capture_begin(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  launch_fill(stream, block, BYTES, NEW_PATTERN);
  OK(gpumem_check());
  capture_end(stream);
}

/* The simulated driver aborts if a check reads or poisons a block that a kernel may still be using. */
CASE(checks_come_after_the_work_that_is_queued, ON_SIM) {
  OK(gpumem_set_option("debug", "all"));
  recording errors = recording_start(STDERR_FILENO);
  stream_t first = stream_create(), second = stream_create();
  FOR_FAMILIES_TO(MANAGED, each) {
    void *block = allocate(each, BYTES, first);
    launch_fill(first, block, BYTES, OLD_PATTERN);
    stream_follow(second, first);
    launch_check(second, block, BYTES, OLD_PATTERN);
    release(each, block, second);
  }
  CHECK(!mismatch_seen());
  check_nothing_was_found(errors);
}

/* An IPC handle names the start of the driver's allocation, so that is where the block must start. */
CASE(a_guarded_cached_block_starts_its_driver_allocation, ON_SIM) {
  OK(gpumem_set_option("debug", "all"));
  for (size_t bytes = 1; bytes < 8 * MIB; bytes *= 4) {
    CUdeviceptr block = (CUdeviceptr)allocate(PLAIN, bytes, NULL), base;
    size_t extent;
    CU(cuMemGetAddressRange_v2(&base, &extent, block));
    CHECK_THAT(base, ==, block);
    release(PLAIN, (void *)block, NULL);
  }
}

CASE(guards_and_resting_blocks_do_not_count_in_the_peak, ANYWHERE) {
  OK(gpumem_set_option("debug", "all"));
  FOR_ALL_FAMILIES(each) {
    for (int round = 0; round < 3; round++) leave_idle(each, 2, 2 * MIB, NULL);
    CHECK_THAT(stats_of(each->kind).peak_live_bytes, ==, 4 * MIB);
    OK(gpumem_trim(0));
    leave_idle(each, 1, MIB, NULL);
    CHECK_THAT(stats_of(each->kind).peak_live_bytes, ==, 4 * MIB);
  }
}

CASE(blocks_that_rest_at_a_reset_do_not_count_in_the_peak, ON_SIM) {
  OK(gpumem_set_option("debug", "all"));
  FOR_DEVICE_FAMILIES(each) leave_idle(each, 1, MIB, NULL);
  platform_reset();
  platform_start();
  leave_idle(PLAIN, 1, MIB, NULL);
  CHECK_THAT(device_stats().peak_live_bytes, ==, MIB);
}
