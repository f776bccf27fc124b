/* A context takes its memory with it, and the preload keeps none alive. */
#include "client.h"

static bool primary_is_active(void) {
  unsigned flags;
  int active;
  API(cuDevicePrimaryCtxGetState(0, &flags, &active));
  return active;
}

/* Gives a live device block. */
static void *leave_live_and_idle_blocks(void) {
  FOR_POOLED_FAMILIES(each) {
    allocate(each, BLOCK);
    release(each, allocate(each, BLOCK));
  }
  return allocate(DEVICE, MIB);
}

static void check_no_dead_block_returns(void *dead) {
  EXPECT_EQUAL(DEVICE->release(dead), CUDA_ERROR_INVALID_VALUE);
  FOR_POOLED_FAMILIES(each) {
    void *block = allocate(each, BLOCK);
    launch_fill(NULL, block, BLOCK, NEW_PATTERN);
    CHECK_PATTERN(NULL, block, BLOCK, NEW_PATTERN);
    release(each, block);
  }
}

static void check_primary_ends(CUresult (*end)(CUdevice)) {
  void *dead = leave_live_and_idle_blocks();
  CHECK_THAT(end(0), ==, CUDA_SUCCESS);
  CHECK(!primary_is_active());
  EXPECT_EQUAL(sim.cusim_used_bytes(0), 0);
  use_device(0);
  check_no_dead_block_returns(dead);
}

CLIENT_CASE(a_reset_ends_every_block, ON_SIM) {
  check_primary_ends(api.cuDevicePrimaryCtxReset);
  check_primary_ends(api.cuDevicePrimaryCtxReset_v2);
}

CLIENT_CASE(the_last_release_ends_the_primary_context, ON_SIM) {
  check_primary_ends(api.cuDevicePrimaryCtxRelease);
  check_primary_ends(api.cuDevicePrimaryCtxRelease_v2);
}

CLIENT_CASE(an_earlier_release_ends_nothing, ON_SIM) {
  use_device(0);
  void *block = allocate(DEVICE, BLOCK);
  launch_fill(NULL, block, BLOCK, OLD_PATTERN);
  API(cuDevicePrimaryCtxRelease_v2(0));
  CHECK_PATTERN(NULL, block, BLOCK, OLD_PATTERN);
  release(DEVICE, block);
}

/* The next context gets the same handle. */
CLIENT_CASE(a_destroyed_context_takes_its_blocks, ON_SIM | COLD) {
  route_open();
  CU(cuInit(0));
  CUcontext context;
  API(cuCtxCreate_v2(&context, 0, 0));
  void *dead = leave_live_and_idle_blocks();
  CHECK(!primary_is_active());
  API(cuCtxDestroy_v2(context));
  EXPECT_EQUAL(sim.cusim_used_bytes(0), 0);
  API(cuCtxCreate_v2(&context, 0, 0));
  check_no_dead_block_returns(dead);
}
