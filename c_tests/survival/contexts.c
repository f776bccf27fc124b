/* Contexts end while the library has live and idle memory in them. */
#include "marked.h"
#include "processes.h"

static void allocate_live_and_idle(void *live[FAMILY_COUNT]) {
  stream_t stream = stream_create();
  FOR_FAMILIES_TO(MANAGED, each) {
    live[each - FAMILIES] = allocate(each, 64 * KIB, stream);
    leave_idle(each, 2, 64 * KIB, stream);
  }
}

static void check_life_goes_on(void *lost[FAMILY_COUNT]) {
  marked fresh[FAMILY_COUNT];
  FOR_FAMILIES_TO(MANAGED, each) fresh[each - FAMILIES] = allocate_marked(each, 64 * KIB, NULL);
  FOR_FAMILIES_TO(MANAGED, each) {
    /* An address that has been issued again names the new block, as it would for cudaFree. */
    bool reissued = false;
    for (int i = 0; i <= MANAGED - FAMILIES; i++) reissued |= fresh[i].ptr == lost[each - FAMILIES];
    if (!reissued) release(each, lost[each - FAMILIES], NULL);
  }
  FOR_FAMILIES_TO(MANAGED, each) retire(&fresh[each - FAMILIES], NULL);
  device_sync();
  CHECK(!mismatch_seen());
  CHECK_THAT(held_after_trim(), ==, 0);
}

static void reset_device(void) {
  void *lost[FAMILY_COUNT];
  allocate_live_and_idle(lost);
  platform_reset();
  platform_start();
  check_life_goes_on(lost);
}

static void destroy_own_context(void) {
  void *lost[FAMILY_COUNT];
  marked in_primary = allocate_marked(STREAM, MIB, NULL);
  CUcontext own;
  CU(cuCtxCreate_v2(&own, 0, 0));
  allocate_live_and_idle(lost);
  CHECK(current_context() == own);
  CU(cuCtxDestroy_v2(own));
  use_device(0);
  retire(&in_primary, NULL);
  check_life_goes_on(lost);
}

CASE(a_reset_then_allocations_and_frees_of_old_pointers, COLD | ON_SIM) { in_every_run(reset_device); }
CASE(a_context_of_the_callers_own_is_destroyed, COLD | ON_SIM) { in_every_run(destroy_own_context); }

CASE(a_context_is_destroyed_and_then_the_device_is_reset, ON_GPU) {
  destroy_own_context();
  reset_device();
}
