/* A kernel faults. Programs answer out-of-memory by freeing and retrying, so it must never be called that. */
#include "marked.h"

static int lines_logged;

static void count_line(void *user, gpumem_log_level level, const char *line) {
  (void)user, (void)level, (void)line;
  lines_logged++;
}

static int32_t refuse_to_be_called(void *user, size_t bytes, gpumem_kind kind, int32_t device,
                                   int32_t attempt) {
  (void)user, (void)kind, (void)device, (void)attempt;
  FAIL("the out-of-memory callback was called, for %zu bytes", bytes);
}

static void fault(stream_t stream) {
  if (run_has(ON_SIM)) {
    CHECK_THAT(sim.cusim_fault(stream), ==, CUDA_SUCCESS);
  } else {
    launch_fill(stream, (void *)KIB, KIB, OLD_PATTERN);
  }
  CHECK_THAT(cu.cuStreamSynchronize(stream), ==, CUDA_ERROR_ILLEGAL_ADDRESS);
}

static void check_reported_once(const family *from, size_t bytes, stream_t stream) {
  void *block = &block;
  lines_logged = 0;
  FAILS_WITH(GPUMEM_ERROR_CONTEXT_BROKEN, from->allocate(&block, bytes, stream));
  CHECK(!block);
  CHECK_MENTIONS(gpumem_last_error(), "ILLEGAL_ADDRESS");
  CHECK_THAT(lines_logged, ==, 1);
}

CASE(a_fault_is_a_broken_context_and_never_out_of_memory, ON_DRIVER) {
  stream_t stream = stream_create();
  void *live[FAMILY_COUNT];
  FOR_FAMILIES_TO(MANAGED, each) {
    live[each - FAMILIES] = allocate(each, MIB, stream);
    leave_idle(each, 2, MIB, stream);
  }
  set_limit(256 * MIB);
  OK(gpumem_set_oom_callback(refuse_to_be_called, NULL));
  OK(gpumem_set_log_callback(count_line, NULL, GPUMEM_LOG_ERROR));
  fault(stream);

  /* The second size is within the limit but not within what is left of it. */
  FOR_DEVICE_FAMILIES(each) check_reported_once(each, 128 * MIB, stream);
  FOR_DEVICE_FAMILIES(each) check_reported_once(each, 256 * MIB, stream);
  check_usable(CPU, allocate(CPU, MIB, NULL), MIB, NULL);
  FOR_FAMILIES_TO(MANAGED, each) {
    gpumem_status status = each->release(live[each - FAMILIES], stream);
    if (status != GPUMEM_SUCCESS) FAILS_WITH(GPUMEM_ERROR_CONTEXT_BROKEN, status);
  }
}

/* CUDA promises no recovery within the process, so this is not asked of a GPU. */
CASE(a_reset_ends_the_effects_of_a_fault, ON_SIM) {
  FOR_POOLED_FAMILIES(each) leave_idle(each, 2, MIB, NULL);
  fault(NULL);
  FAILS_WITH(GPUMEM_ERROR_CONTEXT_BROKEN, gpumem_trim(0));
  platform_reset();
  platform_start();
  FOR_FAMILIES_TO(MANAGED, each) {
    marked block = allocate_marked(each, MIB, NULL);
    retire(&block, NULL);
  }
  check_all_returned();
}
