/* One thread ends its context at a chosen moment of another thread's call. The simulator aborts if that call then uses it. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "way.h"

typedef enum { BY_DESTROY, BY_RESET, BY_LAST_RELEASE } ending;
static const char *const ENDING_NAMES[] = {"destroy", "reset", "last release"};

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
  if (owner.how == BY_DESTROY) {
    CU(cuCtxCreate_v2(&context, 0, owner.device));
  } else {
    CU(cuDevicePrimaryCtxRetain(&context, owner.device));
    CU(cuCtxSetCurrent(context));
  }
  owner.use();
  owner.is_ready = true;
  while (!owner.may_end) usleep(50);
  if (owner.how == BY_DESTROY) CU(cuCtxDestroy_v2(context));
  if (owner.how == BY_RESET) CU(cuDevicePrimaryCtxReset_v2(owner.device));
  if (owner.how != BY_DESTROY) CU(cuDevicePrimaryCtxRelease_v2(owner.device));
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
static void begin_slow_end(ending how, int device, void (*use)(void)) {
  trying("a %s", ENDING_NAMES[how]);
  start_owner(how, device, use);
  owner.may_end = true;
  CHECK_EVENTUALLY(sim.cusim_blocked_threads() > 0);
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

CASE(a_pinned_free_waits_for_the_kernels_of_an_ending_context, ON_SIM) {
  for (ending how = BY_DESTROY; how <= BY_LAST_RELEASE; how++) {
    warm_up(WAY.pinned, MIB);
    CUdeviceptr block = block_of(WAY.pinned, MIB);
    begin_slow_end(how, 1, use_pools_and_stall);
    free_block(WAY.pinned, block);
    CHECK(last_kernel->open);
    finish_slow_end();
  }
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

static void end_after_each_call_of(void (*work)(void), ending how, int device) {
  for (uint64_t nth = 1, is_over = false; !is_over; nth++) {
    block_for_owner = device_block(idle_bytes);
    start_owner(how, device, use_every_pool);
    trying("a %s on device %d after driver call %llu", ENDING_NAMES[how], device, (unsigned long long)nth);
    sim.cusim_after_call(NULL, nth, let_owner_end);
    work();
    sim.cusim_after_call(NULL, 0, NULL);
    is_over = !atomic_exchange(&owner.may_end, true);
    thread_join(owner.thread);
    CHECK(nth > 1 || !is_over);
  }
}

static void end_in_every_way_during(void (*work)(void)) {
  end_after_each_call_of(work, BY_DESTROY, 0);
  for (ending how = BY_DESTROY; how <= BY_LAST_RELEASE; how++) end_after_each_call_of(work, how, 1);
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
  for (uint64_t nth = 1, is_over = false; !is_over; nth++) {
    start_owner(BY_DESTROY, 0, use_device_pool);
    sim.cusim_after_call("cuDeviceGetUuid_v2", nth, let_owner_end);
    run_out_in_a_newer_context();
    sim.cusim_after_call(NULL, 0, NULL);
    is_over = !atomic_exchange(&owner.may_end, true);
    thread_join(owner.thread);
    CHECK(nth > 1 || !is_over);
  }
  kill(neighbour, SIGKILL);
  status_of_child(neighbour);
  CHECK_THAT(system("rm -r \"$CUSIM_CARD_FOLDER\""), ==, 0);
}
