/* One process on a shared card. It answers each line of its input, "COMMAND [NUMBER]", with one line.
 *
 *   rank driver|linked|stream   how it allocates: with the driver's calls, or the library's plain or stream calls */
#include <dlfcn.h>
#include <gpumem.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "graph.h"
#include "platform.h"

enum { MOST_BLOCKS = 256, NO_GPU = 77 };

#define LIBRARY_FUNCTIONS(X)                                                                        \
  X(gpumem_malloc) X(gpumem_free) X(gpumem_malloc_async) X(gpumem_free_async) X(gpumem_malloc_pinned) \
  X(gpumem_free_pinned) X(gpumem_last_error) X(gpumem_select_device) X(gpumem_trim)
#define POINTER_TO(name) __typeof__(name) *name;
static struct { LIBRARY_FUNCTIONS(POINTER_TO) } lib;

static enum { DRIVER, LINKED, STREAM } way;
static void *library;
static stream_t stream, stalled;
static uint64_t stall;

static struct block {
  void *ptr;
  bool is_pinned;
} blocks[MOST_BLOCKS];
static size_t block_count;

static const char *const OK = "ok";

static const char *outcome(int code) {
  if (code == 0) return OK;
  return way == DRIVER ? (code == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "another error")
                       : lib.gpumem_last_error();
}

static const char *start(size_t unused) {
  (void)unused;
  platform_start();
  stream = stream_create();
  stalled = stream_create();
  return OK;
}

/* A simulated context takes no memory, so this has the next one refused as on a full card. */
static const char *refuse_context(size_t unused) {
  (void)unused;
  sim.cusim_fail_call("cuDevicePrimaryCtxRetain", 1, CUDA_ERROR_OUT_OF_MEMORY);
  return OK;
}

static const char *select_device(size_t unused) {
  int32_t device = (int32_t)unused;
  return outcome(lib.gpumem_select_device("yes", GPUMEM_SELECT_FREEST, &device));
}

static const char *keep(int code, void *ptr, bool is_pinned) {
  CHECK(block_count < MOST_BLOCKS);
  if (code == 0) {
    launch_fill(stream, ptr, KIB, (uint32_t)block_count);
    blocks[block_count++] = (struct block){ptr, is_pinned};
  }
  return outcome(code);
}

static const char *take(size_t bytes) {
  void *ptr = NULL;
  const int code = way == DRIVER   ? (int)cu.cuMemAlloc_v2((CUdeviceptr *)&ptr, bytes)
                   : way == LINKED ? (int)lib.gpumem_malloc(&ptr, bytes)
                                   : (int)lib.gpumem_malloc_async(&ptr, bytes, stream);
  return keep(code, ptr, false);
}

static const char *take_pinned(size_t bytes) {
  void *ptr = NULL;
  const int code = way == DRIVER ? (int)cu.cuMemHostAlloc(&ptr, bytes, 0) : (int)lib.gpumem_malloc_pinned(&ptr, bytes);
  return keep(code, ptr, true);
}

static const char *take_managed(size_t bytes) {
  void *ptr = NULL;
  CHECK(way == DRIVER);
  const CUresult code = cu.cuMemAllocManaged((CUdeviceptr *)&ptr, bytes, CU_MEM_ATTACH_GLOBAL);
  return keep(code, ptr, false);
}

static int free_block(struct block block) {
  if (way == DRIVER) return block.is_pinned ? cu.cuMemFreeHost(block.ptr) : cu.cuMemFree_v2((CUdeviceptr)block.ptr);
  if (block.is_pinned) return lib.gpumem_free_pinned(block.ptr);
  return way == LINKED ? lib.gpumem_free(block.ptr) : lib.gpumem_free_async(block.ptr, stream);
}

/* Frees all but the first `kept` blocks, which must still hold what they were given. */
static const char *free_blocks(size_t kept) {
  for (; block_count > kept; block_count--) {
    CHECK_PATTERN(stream, blocks[block_count - 1].ptr, KIB, (uint32_t)block_count - 1);
    CHECK_THAT(free_block(blocks[block_count - 1]), ==, 0);
  }
  stream_sync(stream);
  return OK;
}

/* These three are for the last block, and the driver's calls. */
static const char *free_behind_waiting(size_t unused) {
  (void)unused;
  return outcome(cu.cuMemFreeAsync((CUdeviceptr)blocks[--block_count].ptr, stalled));
}

static const char *free_on_stream(size_t unused) {
  (void)unused;
  CU(cuMemFreeAsync((CUdeviceptr)blocks[--block_count].ptr, stream));
  stream_sync(stream);
  return OK;
}

static const char *export_block(size_t unused) {
  (void)unused;
  CUipcMemHandle handle;
  return outcome(cu.cuIpcGetMemHandle(&handle, (CUdeviceptr)blocks[block_count - 1].ptr));
}

static atomic_bool is_signalled;

static void note_signal(int number) { is_signalled = number; }

static void *free_once_signalled(void *context) {
  CU(cuCtxSetCurrent(context));
  while (!is_signalled) sleep_ms(1);
  dprintf(STDOUT_FILENO, "%s\n", free_blocks(0));
  return NULL;
}

/* At SIGUSR1 another thread frees every block, and answers with a line of its own. */
static const char *free_at_signal(size_t unused) {
  (void)unused;
  signal(SIGUSR1, note_signal);
  thread_start(free_once_signalled, current_context());
  return OK;
}

static int pause_ms;

static void pause_here(void) {
  dprintf(STDOUT_FILENO, "paused\n");
  sleep_ms(pause_ms);
}

/* The thread will lose the CPU after its nth look at a block, and say so in a line of its own. */
static const char *lose_cpu_at_look(size_t nth, int ms) {
  pause_ms = ms;
  sim.cusim_after_call("cuPointerGetAttributes", nth, pause_here);
  return OK;
}

static const char *pause_at_look(size_t nth) { return lose_cpu_at_look(nth, 200); }

static const char *stop_at_look(size_t nth) { return lose_cpu_at_look(nth, 60000); }

/* A call that the preload does not pool. */
static const char *create(size_t bytes) {
  const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                          .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemGenericAllocationHandle handle;
  const CUresult code = cu.cuMemCreate(&handle, bytes, &properties, 0);
  if (code == CUDA_SUCCESS) CU(cuMemRelease(handle));
  return outcome(code);
}

static const char *info(size_t unused) {
  static char text[64];
  size_t free = unused, total;
  CU(cuMemGetInfo_v2(&free, &total));
  snprintf(text, sizeof text, "%zu %zu", free, total);
  return text;
}

static const char *as_text(uint64_t count) {
  static char text[32];
  snprintf(text, sizeof text, "%d", (int)count);
  return text;
}

/* Only the simulator can say. */
static const char *count_live(size_t kind) { return as_text(sim.cusim_live((cusim_object)kind)); }

static const char *count_calls(size_t unused) {
  (void)unused;
  return as_text(sim.cusim_calls(NULL));
}

static const char *count_waits(size_t unused) {
  (void)unused;
  return as_text(sim.cusim_calls("cuCtxSynchronize") + sim.cusim_calls("cuMemFree_v2"));
}

static const char *count_stream_waits(size_t unused) {
  (void)unused;
  return as_text(sim.cusim_calls("cuStreamSynchronize"));
}

/* These two make a kernel that waits for a later launch. */
static const char *begin_waiting(size_t unused) {
  (void)unused;
  stall = platform_stall(stalled);
  return OK;
}

static const char *end_waiting(size_t unused) {
  /* On a GPU, a call that was blocked would hold up the launch. */
  if (sim.cusim_blocked_threads) CHECK_THAT(sim.cusim_blocked_threads(), ==, 0);
  launch_fill(stream, blocks[0].ptr, KIB, (uint32_t)unused);
  stream_sync(stream);
  platform_resume(stall);
  stream_sync(stalled);
  return OK;
}

/* Between these two, all the context's later work is behind a kernel. */
static const char *begin_holding_up(size_t unused) {
  CUevent end;
  begin_waiting(unused);
  CU(cuEventCreate(&end, CU_EVENT_DISABLE_TIMING));
  CU(cuEventRecord(end, stalled));
  return outcome(cu.cuCtxWaitEvent(current_context(), end));
}

static const char *end_holding_up(size_t unused) {
  (void)unused;
  platform_resume(stall);
  stream_sync(stalled);
  return OK;
}

static const char *begin_capture(size_t mode) {
  capture_begin(stalled, (CUstreamCaptureMode)mode);
  launch_fill(stalled, blocks[0].ptr, KIB, 0);
  return OK;
}

static const char *end_capture(size_t unused) {
  (void)unused;
  graph captured = capture_end(stalled);
  graph_launch(&captured, stalled);
  stream_sync(stalled);
  graph_destroy(&captured);
  return OK;
}

/* The block is the graph's until that is destroyed, which is no call of the library's. */
static const char *use_in_graph(size_t bytes) {
  void *ptr = NULL;
  capture_begin(stalled, CU_STREAM_CAPTURE_MODE_GLOBAL);
  CHECK_THAT(lib.gpumem_malloc_async(&ptr, bytes, stalled), ==, 0);
  launch_fill(stalled, ptr, KIB, 0);
  CHECK_THAT(lib.gpumem_free_async(ptr, stalled), ==, 0);
  return end_capture(0);
}

static const char *trim(size_t kept) { return outcome(lib.gpumem_trim(kept)); }

/* Fails if the preload's launches would be held back at any moment before the helper thread's `looks`th look at the
 * GPU's work. The gate is shims/link's. */
static const char *watch_launch_gate(size_t looks) {
  struct gate {
    _Atomic uint64_t passing, closer;
  } *(*launch_gate)(void) = dlsym(RTLD_DEFAULT, "gpumem_internal_gates");
  const uint64_t last = sim.cusim_calls("cuCtxRecordEvent") + looks;
  for (; sim.cusim_calls("cuCtxRecordEvent") < last; sleep_ms(1)) CHECK_THAT(launch_gate()->closer, ==, 0);
  return OK;
}

static const char *reset(size_t unused) {
  platform_reset();
  block_count = 0;
  return start(unused);
}

static const char *fork_and_wait(size_t unused) {
  int status = (int)unused;
  const pid_t child = fork();
  /* The CUDA runtime's own exit handlers are not made for a forked child. */
  if (child == 0) (PLATFORM_OFFERS & ON_GPU ? _exit : exit)(0);
  CHECK(waitpid(child, &status, 0) == child && status == 0);
  return OK;
}

/* The children live until the input ends. Their parent must get no more commands. */
static const char *fork_and_go_on(size_t children) {
  char byte;
  for (size_t i = 0; i < children; i++) {
    const pid_t child = fork();
    if (child == 0) _exit((int)read(STDIN_FILENO, &byte, 1));
    CHECK(child > 0);
  }
  return OK;
}

static atomic_bool holds_forks, fork_is_held;
static pthread_t forker;

/* A fork handler that is older than the library. It gives up before a call at the library's fork gate would. */
static void hold_fork(void) {
  fork_is_held = holds_forks;
  for (int waited_ms = 0; holds_forks; sleep_ms(1)) CHECK_THAT(++waited_ms, <, 6000);
}

static void *fork_once(void *unused) {
  fork_and_wait(0);
  return unused;
}

/* Between these two, another thread is in the middle of a fork. */
static const char *begin_fork(size_t unused) {
  (void)unused;
  holds_forks = true;
  forker = thread_start(fork_once, NULL);
  while (!fork_is_held) sleep_ms(1);
  return OK;
}

static const char *end_fork(size_t unused) {
  (void)unused;
  holds_forks = false;
  thread_join(forker);
  return OK;
}

static void *take_and_trim_for_ever(void *context) {
  CU(cuCtxSetCurrent(context));
  for (void *ptr; lib.gpumem_malloc(&ptr, 4 * MIB) == 0;) CHECK(lib.gpumem_free(ptr) == 0 && lib.gpumem_trim(0) == 0);
  FAIL("%s", lib.gpumem_last_error());
}

/* Another thread keeps changing the bytes held, and so the figures that neighbours read. */
static const char *keep_changing(size_t unused) {
  (void)unused;
  thread_start(take_and_trim_for_ever, current_context());
  return OK;
}

static const char *close_library(size_t unused) {
  (void)unused;
  CHECK(dlclose(library) == 0);
  return OK;
}

static const struct {
  const char *name;
  const char *(*run)(size_t number);
} COMMANDS[] = {
    {"start", start},
    {"refuse_context", refuse_context},
    {"select_device", select_device},
    {"take", take},
    {"take_pinned", take_pinned},
    {"take_managed", take_managed},
    {"count_live", count_live},
    {"count_calls", count_calls},
    {"count_waits", count_waits},
    {"count_stream_waits", count_stream_waits},
    {"free", free_blocks},
    {"free_behind_waiting", free_behind_waiting},
    {"free_on_stream", free_on_stream},
    {"export", export_block},
    {"free_at_signal", free_at_signal},
    {"pause_at_look", pause_at_look},
    {"stop_at_look", stop_at_look},
    {"trim", trim},
    {"use_in_graph", use_in_graph},
    {"watch_launch_gate", watch_launch_gate},
    {"create", create},
    {"info", info},
    {"begin_waiting", begin_waiting},
    {"end_waiting", end_waiting},
    {"begin_holding_up", begin_holding_up},
    {"end_holding_up", end_holding_up},
    {"begin_capture", begin_capture},
    {"end_capture", end_capture},
    {"reset", reset},
    {"fork_and_wait", fork_and_wait},
    {"fork_and_go_on", fork_and_go_on},
    {"begin_fork", begin_fork},
    {"end_fork", end_fork},
    {"keep_changing", keep_changing},
    {"close_library", close_library},
};

static const char *run(const char *line) {
  char name[32] = "";
  size_t number = 0;
  sscanf(line, "%31s %zu", name, &number);
  trying("%s %zu", name, number);
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
    if (strcmp(name, COMMANDS[i].name) == 0) return COMMANDS[i].run(number);
  }
  FAIL("there is no such command");
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  way = strcmp(argv[1], "linked") == 0 ? LINKED : strcmp(argv[1], "stream") == 0 ? STREAM : DRIVER;
  CHECK(pthread_atfork(hold_fork, NULL, NULL) == 0);
  if (!platform_open()) return NO_GPU;
  if (way != DRIVER) {
    library = dlopen(LIBRARY, RTLD_NOW);
    CHECK(library != NULL);
#define LOAD(name) lib.name = dlsym(library, #name);
    LIBRARY_FUNCTIONS(LOAD)
  }
  for (char line[64]; fgets(line, sizeof line, stdin);) dprintf(STDOUT_FILENO, "%s\n", run(line));
  return 0;
}
