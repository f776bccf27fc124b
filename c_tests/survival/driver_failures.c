/* For every n, the nth driver call that the library makes in a mixed workload fails. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "graph.h"
#include "marked.h"
#include "processes.h"

enum { SLOTS = 8, STEPS = 40, UNKNOWN_ERROR = 999, OBJECT_KINDS = CUSIM_USER_OBJECTS + 1 };

static CUresult injected;
static int64_t calls_to_failure; /* 0 or less once it has happened */
static uint64_t calls_when_armed;
static marked slots[SLOTS];
static bool is_spilling;
/* What the driver has left after a run with no failure. All the attempts share it. */
static uint64_t *usual_objects;

/* Only the library's calls count towards n, not those with which the test writes and checks. */
static void arm(void) {
  calls_when_armed = sim.cusim_calls(NULL);
  if (calls_to_failure > 0) sim.cusim_fail_call(NULL, (uint64_t)calls_to_failure, injected);
}

static void check_counters(void) {
  for (gpumem_kind kind = GPUMEM_KIND_DEVICE; kind <= GPUMEM_KIND_PINNED; kind++) {
    uint64_t bytes = 0, blocks = 0;
    for (const marked *slot = slots; slot < slots + SLOTS; slot++) {
      if (slot->ptr && slot->from->kind == kind) bytes += slot->bytes, blocks++;
    }
    gpumem_stats stats = stats_of(kind);
    CHECK_THAT(stats.live_bytes, <=, bytes);
    if (!is_spilling) CHECK_THAT(stats.live_bytes, ==, bytes);
    CHECK_THAT(stats.live_blocks, ==, blocks);
    CHECK_THAT(stats.allocations - stats.frees, ==, blocks);
    CHECK_THAT(stats.live_bytes + stats.idle_bytes, <=, stats.held_bytes);
  }
}

/* Whether the call failed, which only the one that met the injected failure may. */
static bool disarm(gpumem_status status) {
  bool was_due = calls_to_failure > 0;
  calls_to_failure -= (int64_t)(sim.cusim_calls(NULL) - calls_when_armed);
  sim.cusim_fail_call(NULL, 0, CUDA_SUCCESS);
  if (status == GPUMEM_SUCCESS) return false;
  if (!was_due || calls_to_failure > 0) FAIL("another call failed: %s", gpumem_last_error());
  CHECK_THAT(status, !=, GPUMEM_ERROR_INTERNAL);
  CHECK(gpumem_last_error()[0]);
  check_counters();
  return true;
}

#define FAILED(call) (arm(), disarm(call))
#define SURVIVE(call) (FAILED(call) ? OK(call) : (void)0)

static void empty(marked *slot, stream_t stream) {
  if (!slot->ptr) return;
  check_mark(slot, stream);
  SURVIVE(slot->from->release(slot->ptr, stream));
  slot->ptr = NULL;
}

static void fill(marked *slot, const family *from, size_t bytes, stream_t stream) {
  void *ptr = slot;
  if (FAILED(from->allocate(&ptr, bytes, stream))) {
    CHECK(!ptr);
    ptr = allocate(from, bytes, stream);
  }
  *slot = (marked){from, ptr, bytes, 0};
  if (bytes <= MIB) mark(slot, stream); /* Writing the large blocks in every attempt would take minutes. */
}

/* Under a tight limit, so that the pools also evict, and take from each other. */
static void mix_calls(const stream_t streams[2]) {
  const family *const choices[] = {STREAM, PLAIN, STREAM, PINNED, STREAM, PLAIN, MANAGED};
  uint64_t random = 7;
  size_t available, total;
  for (size_t step = 0; step < STEPS; step++) {
    stream_t stream = streams[step % 2];
    const family *from = choices[step % COUNT_OF(choices)];
    marked *slot = &slots[random_below(&random, SLOTS)];
    stream_follow(stream, streams[1 - step % 2]);
    empty(slot, stream);
    fill(slot, from, random_size(&random, 18), stream);
    if (step % 9 == 8) {
      empty(slot, stream);
      fill(slot, from, from->kind == GPUMEM_KIND_DEVICE ? 20 * MIB : 2 * MIB, stream);
      empty(slot, stream);
    }
    if (step == STEPS / 2) SURVIVE(gpumem_trim(0));
  }
  SURVIVE(gpumem_mem_info(&available, &total));
  device_sync();
  for (marked *slot = slots; slot < slots + SLOTS; slot++) empty(slot, streams[0]);
}

static void reuse_managed_block(stream_t stream) {
  for (int round = 0; round < 2; round++) {
    fill(&slots[0], MANAGED, 4 * MIB, stream);
    empty(&slots[0], stream);
  }
}

static void capture_and_replay(stream_t stream) {
  capture_begin(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  fill(&slots[0], STREAM, 64 * KIB, stream);
  empty(&slots[0], stream);
  graph captured = capture_end(stream);
  graph_launch(&captured, stream);
  stream_sync(stream);
  graph_destroy(&captured);
}

static void run_workload(void) {
  platform_start();
  CUcontext context = current_context();
  stream_t streams[] = {stream_create(), stream_create()};
  set_limit(is_spilling ? 2 * MIB : 48 * MIB);
  mix_calls(streams);
  reuse_managed_block(streams[0]);
  capture_and_replay(streams[1]);
  SURVIVE(gpumem_trim(0));
  CHECK(current_context() == context);
  check_all_returned();
}

static int count_usual_objects(void) {
  run_workload();
  for (int kind = 0; kind < OBJECT_KINDS; kind++) usual_objects[kind] = sim.cusim_live(kind);
  return 0;
}

static int fail_nth_call(unsigned n) {
  trying("driver call %u gives %d", n, injected);
  calls_to_failure = n;
  run_workload();
  for (int kind = 0; kind < OBJECT_KINDS; kind++) {
    /* Spare events and the library's one stream are kept, and how many were needed depends on the path taken. */
    uint64_t allowed = usual_objects[kind] + (kind == CUSIM_EVENTS ? 2 : kind == CUSIM_STREAMS), left = sim.cusim_live(kind);
    if (left > allowed) FAIL("%zu objects of cusim_object %d are left, not %zu", left, kind, allowed);
  }
  return calls_to_failure > 0 ? SWEEP_PAST_THE_END : 0;
}

static void fail_each_call_with(CUresult code) {
  injected = code;
  usual_objects = mmap(NULL, OBJECT_KINDS * sizeof(uint64_t), PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  CHECK(usual_objects != MAP_FAILED);
  CHECK_THAT(status_of_fork(count_usual_objects, _exit), ==, 0);
  CHECK_THAT(sweep(fail_nth_call), >, 4 * STEPS);
}

CASE(any_driver_call_may_run_out_of_memory, COLD | ON_SIM) { fail_each_call_with(CUDA_ERROR_OUT_OF_MEMORY); }

CASE(any_driver_call_may_fail_in_a_program_that_spills, COLD | ON_SIM | WITH_DEFAULTS) {
  setenv("GPUMEM_SPILL", "64M", 1);
  is_spilling = true;
  fail_each_call_with(UNKNOWN_ERROR);
}

CASE(any_driver_call_may_fail_for_no_known_reason, COLD | ON_SIM) { fail_each_call_with(UNKNOWN_ERROR); }
