/* One thread ends its context at a chosen moment of another thread's call. The simulator aborts if that call then uses it. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "way.h"

/* The first two are for a context of the thread's own, and the others for a primary context. */
typedef enum { BY_DESTROY, BY_DETACH, BY_RESET, BY_LAST_RELEASE, BY_LAST_GREEN, ENDINGS } ending;
static const char *const ENDING_NAMES[] = {"destroy", "detach", "reset", "last release", "last green context"};

/* The thread that makes a context, and ends it when it is told to. The case's own context is device 0's primary one. */
static struct {
  ending how;
  int device;
  void (*use)(void);
  pthread_t thread;
  atomic_bool is_ready, may_end, has_ended;
} owner;

static void *own_a_context(void *unused) {
  CUcontext context;
  green_context green = {0};
  if (owner.how <= BY_DETACH) {
    CU(cuCtxCreate_v2(&context, 0, owner.device));
  } else {
    CU(cuDevicePrimaryCtxRetain(&context, owner.device));
    CU(cuCtxSetCurrent(context));
  }
  if (owner.how == BY_LAST_GREEN) {
    green = green_context_create(owner.device);
    CU(cuDevicePrimaryCtxRelease_v2(owner.device));
  }
  owner.use();
  owner.is_ready = true;
  while (!owner.may_end) usleep(50);
  if (owner.how == BY_DESTROY) CU(cuCtxDestroy_v2(context));
  if (owner.how == BY_RESET) CU(cuDevicePrimaryCtxReset_v2(owner.device));
  if (owner.how == BY_RESET || owner.how == BY_LAST_RELEASE) CU(cuDevicePrimaryCtxRelease_v2(owner.device));
  if (owner.how == BY_DETACH) CU(cuCtxDetach(context));
  if (owner.how == BY_LAST_GREEN) CU(cuGreenCtxDestroy(green.handle));
  owner.has_ended = true;
  return unused;
}

static void start_owner(ending how, int device, void (*use)(void)) {
  owner.how = how, owner.device = device, owner.use = use;
  owner.is_ready = owner.may_end = owner.has_ended = false;
  owner.thread = thread_start(own_a_context, NULL);
  while (!owner.is_ready) usleep(50);
}

/* ---- While the end waits for a kernel ---- */

static gate *last_kernel;

static void stall(void) { last_kernel = gate_close(stream_create()); }

/* Returns while the owner is in the driver's call. */
static void begin_end(ending how, int device, void (*use)(void)) {
  trying("a %s", ENDING_NAMES[how]);
  start_owner(how, device, use);
  owner.may_end = true;
  CHECK_EVENTUALLY(sim.cusim_blocked_threads() > 0);
}

static void begin_slow_end(ending how, int device, void (*use)(void)) {
  begin_end(how, device, use);
  gate_open_soon(last_kernel);
}

static void finish_slow_end(void) {
  gate_join(last_kernel);
  thread_join(owner.thread);
}

static void leave_much_idle_and_stall(void) {
  warm_up(WAY.device, card_bytes() / 5);
  stall();
}

static void check_idle_memory_can_be_had(void) {
  begin_slow_end(BY_DESTROY, 0, leave_much_idle_and_stall);
  free_device(device_block(card_bytes() / 10 * 9));
  finish_slow_end();
}

CASE(what_an_ending_context_has_idle_can_be_allocated, ON_SIM) { check_idle_memory_can_be_had(); }

CASE(so_can_its_mapped_memory, ON_SIM | COLD) {
  setenv("GPUMEM_POOL", "arena", 1);
  platform_start();
  check_idle_memory_can_be_had();
}

static void use_pools_and_stall(void) {
  warm_up(WAY.device, MIB);
  stall();
}

static void check_pinned_free_waits(ending how, void (*use)(void)) {
  warm_up(WAY.pinned, MIB);
  CUdeviceptr block = block_of(WAY.pinned, MIB);
  begin_slow_end(how, 1, use);
  free_block(WAY.pinned, block);
  CHECK(last_kernel->open);
  finish_slow_end();
}

CASE(a_pinned_free_waits_for_the_kernels_of_an_ending_context, ON_SIM) {
  for (ending how = BY_DESTROY; how < ENDINGS; how++) check_pinned_free_waits(how, use_pools_and_stall);
}

CASE(also_for_a_primary_context_without_pools, ON_SIM) {
  for (ending how = BY_RESET; how < ENDINGS; how++) check_pinned_free_waits(how, stall);
}

CASE(also_after_a_reset_as_the_runtime_makes_it, ON_SIM) {
  CUcontext context;
  CU(cuDevicePrimaryCtxRetain(&context, 1));
  CU(cuDevicePrimaryCtxReset(1));
  check_pinned_free_waits(BY_LAST_RELEASE, use_pools_and_stall);
}

CASE(an_allocation_does_not_wait_to_check_its_quarantined_block, ON_SIM | COLD) {
  setenv("GPUMEM_DEBUG", "poison", 1);
  platform_start();
  begin_end(BY_DESTROY, 1, use_pools_and_stall);
  device_block(MIB);
  gate_open(last_kernel);
  thread_join(owner.thread);
}

CASE(nor_does_the_first_in_another_context_wait_for_a_reset, ON_SIM) {
  CUcontext own;
  warm_up(WAY.device, MIB);
  CU(cuCtxCreate_v2(&own, 0, 1));
  begin_end(BY_RESET, 1, use_pools_and_stall);
  device_block(MIB);
  gate_open(last_kernel);
  thread_join(owner.thread);
}

static void use_a_tiny_block_and_stall(void) {
  warm_up(WAY.device, 512);
  stall();
}

CASE(nor_does_a_shortage_wait_for_a_context_that_has_nothing_to_give, ON_SIM) {
  CUdeviceptr block;
  begin_end(BY_DESTROY, 1, use_a_tiny_block_and_stall);
  CHECK_THAT(cu.cuMemAllocAsync(&block, 2 * card_bytes(), NULL), ==, CUDA_ERROR_OUT_OF_MEMORY);
  gate_open(last_kernel);
  thread_join(owner.thread);
}

static void begin_another_end(void) { begin_slow_end(BY_DESTROY, 1, use_pools_and_stall); }

/* The driver hands a destroyed context's handle out again at once. */
CASE(a_destroy_that_returns_late_leaves_the_next_owner_of_its_handle_alone, ON_SIM) {
  CUdeviceptr block = block_of(WAY.pinned, MIB);
  CUcontext first;
  CU(cuCtxCreate_v2(&first, 0, 1));
  warm_up(WAY.device, MIB);
  sim.cusim_after_call("cuCtxDestroy_v2", 1, begin_another_end);
  CU(cuCtxDestroy_v2(first));
  free_block(WAY.pinned, block);
  finish_slow_end();
}

/* ---- While the ending thread has lost the CPU ---- */

static atomic_bool is_paused, may_go_on;

static void pause_until_told(void) {
  is_paused = true;
  while (!may_go_on) usleep(50);
}

static void pause_a_while(void) {
  is_paused = true;
  sleep_ms(40);
}

static void leave_much_idle_and_pause_at_an_unmap(void) {
  warm_up(WAY.device, card_bytes() / 5);
  sim.cusim_after_call("cuMemUnmap", 1, pause_a_while);
}

CASE(mapped_memory_can_be_allocated_while_it_is_being_unmapped, ON_SIM | COLD) {
  setenv("GPUMEM_POOL", "arena", 1);
  platform_start();
  warm_up(WAY.device, MIB);
  start_owner(BY_DESTROY, 0, leave_much_idle_and_pause_at_an_unmap);
  owner.may_end = true;
  CHECK_EVENTUALLY(is_paused);
  device_block(card_bytes() / 10 * 9);
  thread_join(owner.thread);
}

static void *retain_and_release(void *unused) {
  CUcontext context;
  CU(cuDevicePrimaryCtxRetain(&context, 0));
  sim.cusim_after_call("cuDevicePrimaryCtxRelease_v2", 1, pause_until_told);
  CU(cuDevicePrimaryCtxRelease_v2(0));
  return unused;
}

CASE(a_release_that_ends_nothing_makes_no_allocation_wait, ON_SIM) {
  CUcontext own;
  sim.cusim_fail_call("cuDevicePrimaryCtxRelease_v2", 1, CUDA_ERROR_UNKNOWN);
  CHECK_THAT(cu.cuDevicePrimaryCtxRelease_v2(0), ==, CUDA_ERROR_UNKNOWN); /* The reference still counts. */
  leave_much_idle_and_stall();
  CU(cuCtxCreate_v2(&own, 0, 0));
  pthread_t releaser = thread_start(retain_and_release, NULL);
  CHECK_EVENTUALLY(is_paused);
  device_block(card_bytes() / 10 * 9);
  may_go_on = true;
  thread_join(releaser);
  gate_open(last_kernel);
}

static void pause_once_ended(void) {
  if (has_active_primary(1)) {
    sim.cusim_after_call("cuDevicePrimaryCtxRelease_v2", 1, pause_once_ended);
  } else {
    pause_until_told();
  }
}

static void *release_and_return_late(void *unused) {
  CUcontext context;
  CU(cuDevicePrimaryCtxRetain(&context, 1));
  sim.cusim_after_call("cuDevicePrimaryCtxRelease_v2", 1, pause_once_ended);
  CU(cuDevicePrimaryCtxRelease_v2(1));
  return unused;
}

static pthread_t late_releaser;

static void use_pools_before_the_release_returns(void) {
  warm_up(WAY.device, MIB);
  may_go_on = true;
  thread_join(late_releaser);
  stall();
}

CASE(a_primary_context_that_starts_before_the_last_release_returns_is_guarded, ON_SIM) {
  CUdeviceptr block = block_of(WAY.pinned, MIB);
  late_releaser = thread_start(release_and_return_late, NULL);
  CHECK_EVENTUALLY(is_paused);
  begin_slow_end(BY_RESET, 1, use_pools_before_the_release_returns);
  free_block(WAY.pinned, block);
  CHECK(last_kernel->open);
  finish_slow_end();
}

/* ---- After each driver call in turn ---- */

/* The library may hold the end back until this thread goes on. */
static void let_owner_end(void) {
  owner.may_end = true;
  for (int waits = 0; waits < 20 && !owner.has_ended; waits++) usleep(100);
}

static size_t idle_bytes = 3 * MIB;
static CUdeviceptr block_for_owner;

/* Leaves something in every pool, and a free of the case's block behind a stream of this context. */
static void use_every_pool(void) {
  FOR_KINDS(kind) warm_up(kind, idle_bytes);
  free_on_stream(block_for_owner, stream_create());
}

/* Ends the owner's context after the work's nth call of the function, or of any. False if it made fewer. */
static bool end_after_call(const char *function, uint64_t nth, void (*work)(void)) {
  trying("a %s on device %d after driver call %llu", ENDING_NAMES[owner.how], owner.device, (unsigned long long)nth);
  sim.cusim_after_call(function, nth, let_owner_end);
  work();
  sim.cusim_after_call(NULL, 0, NULL);
  bool was_reached = atomic_exchange(&owner.may_end, true);
  thread_join(owner.thread);
  CHECK(nth > 1 || was_reached);
  return was_reached;
}

static void end_after_each_call_of(void (*work)(void), ending how, int device) {
  uint64_t nth = 0;
  do {
    block_for_owner = device_block(idle_bytes);
    start_owner(how, device, use_every_pool);
  } while (end_after_call(NULL, ++nth, work));
}

static void end_in_every_way_during(void (*work)(void)) {
  end_after_each_call_of(work, BY_DESTROY, 0);
  for (ending how = BY_DESTROY; how < ENDINGS; how++) end_after_each_call_of(work, how, 1);
}

static void run_out(void) {
  CUdeviceptr block;
  CHECK_THAT(WAY.device->allocate(&block, card_bytes()), ==, CUDA_ERROR_OUT_OF_MEMORY);
}

static void free_pinned_and_query(void) {
  warm_up(WAY.pinned, 4 * KIB);
  CHECK_THAT(reported_free(), >, 0);
}

static void end_during_each_kind_of_call(const char *option, const char *value) {
  setenv(option, value, 1);
  platform_start();
  device_block(512);
  end_in_every_way_during(run_out);
  end_in_every_way_during(free_pinned_and_query);
}

CASE(a_context_may_end_at_any_moment_of_a_call, ON_SIM | COLD) {
  end_during_each_kind_of_call("GPUMEM_POOL", "cache");
}

CASE(also_with_the_arena, ON_SIM | COLD) { end_during_each_kind_of_call("GPUMEM_POOL", "arena"); }

CASE(also_with_blocks_in_quarantine, ON_SIM | COLD) {
  idle_bytes = KIB; /* Every byte is poisoned and read. */
  end_during_each_kind_of_call("GPUMEM_DEBUG", "poison");
}

static void do_nothing(void) {}

CASE(a_pinned_free_does_not_restart_a_context_that_has_been_reset, ON_SIM) {
  CUdeviceptr block = block_of(WAY.pinned, MIB);
  CUcontext kept;
  CU(cuDevicePrimaryCtxRetain(&kept, 1));
  start_owner(BY_RESET, 1, do_nothing);
  sim.cusim_after_call("cuDevicePrimaryCtxGetState", 1, let_owner_end);
  free_block(WAY.pinned, block);
  CHECK(owner.may_end);
  thread_join(owner.thread);
  CHECK(!has_active_primary(1));
}

static pid_t start_neighbour(void) {
  int ready[2];
  char byte = 0;
  CHECK(pipe(ready) == 0);
  pid_t parent = getpid(), child = fork();
  if (child == 0) {
    platform_start();
    device_block(64 * MIB);
    warm_up(WAY.device, 64 * MIB);
    CHECK(write(ready[1], &byte, 1) == 1);
    while (getppid() == parent) sleep_ms(10);
    _exit(0);
  }
  close(ready[1]);
  CHECK(read(ready[0], &byte, 1) == 1);
  return child;
}

static void run_out_in_a_newer_context(void) {
  CUcontext own;
  CU(cuCtxCreate_v2(&own, 0, 0));
  run_out();
  CU(cuCtxDestroy_v2(own));
}

static void use_device_pool(void) { warm_up(WAY.device, MIB); }

CASE(also_just_before_the_neighbours_are_asked, ON_SIM | COLD) {
  char folder[] = "/tmp/gpumem-card-XXXXXX";
  setenv("CUSIM_CARD_FOLDER", mkdtemp(folder), 1);
  pid_t neighbour = start_neighbour();
  platform_start();
  uint64_t nth = 0;
  do {
    start_owner(BY_DESTROY, 0, use_device_pool);
  } while (end_after_call("cuDeviceGetUuid_v2", ++nth, run_out_in_a_newer_context));
  kill(neighbour, SIGKILL);
  status_of_child(neighbour);
  CHECK_THAT(system("rm -r \"$CUSIM_CARD_FOLDER\""), ==, 0);
}
