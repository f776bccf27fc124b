/* The ways in which a thread or a process ends, each many times over. */
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include "destructors.h"
#include "marked.h"
#include "processes.h"

typedef void *block_set[FAMILY_COUNT];
static block_set for_destructor, for_handler, for_thread_local, for_key;

static void allocate_set(block_set blocks) {
  FOR_ALL_FAMILIES(each) blocks[each - FAMILIES] = allocate(each, 64 * KIB, GPUMEM_STREAM_PER_THREAD);
}

static void release_set(block_set blocks) {
  FOR_ALL_FAMILIES(each) release(each, blocks[each - FAMILIES], GPUMEM_STREAM_PER_THREAD);
}

static void release_for_destructor(void) { release_set(for_destructor); }
static void release_for_handler(void) { release_set(for_handler); }
static void release_for_thread_local(void) { release_set(for_thread_local); }
static void release_for_key(void *blocks) { release_set(blocks); }

static void shut_driver_down(void) { sim.cusim_deinitialize(); }

static void free_from_static_destructor(void) {
  call_from_static_destructor(release_for_destructor);
  if (run_has(ON_SIM)) CHECK(atexit(shut_driver_down) == 0);
  allocate_set(for_destructor);
}

/* Registered before the library's first use, the handler runs after whatever that registers. */
static void free_from_atexit(void) {
  CHECK(atexit(release_for_handler) == 0);
  allocate_set(for_handler);
}

/* Both destructors run after those of the library's own thread-local state. */
static void *end_with_frees_pending(void *unused) {
  pthread_key_t key;
  use_device(0);
  call_from_thread_local_destructor(release_for_thread_local);
  allocate_set(for_thread_local);
  allocate_set(for_key);
  CHECK(pthread_key_create(&key, release_for_key) == 0 && pthread_setspecific(key, for_key) == 0);
  return unused;
}

static void free_from_thread_exit(void) {
  on_another_thread(end_with_frees_pending, NULL);
  check_all_returned();
}

static void free_from_everywhere(void) {
  free_from_thread_exit();
  free_from_atexit();
  free_from_static_destructor();
}

CASE(frees_from_a_static_destructor, COLD | ON_CPU) { in_every_run(free_from_static_destructor); }
CASE(frees_from_atexit, COLD | ON_CPU) { in_every_run(free_from_atexit); }
CASE(frees_from_thread_exit, COLD | ON_CPU) { in_every_run(free_from_thread_exit); }
/* The same three for the price of one context. */
CASE(frees_from_destructors_atexit_and_thread_exit, COLD | ON_GPU) { in_every_run(free_from_everywhere); }

static const char *program;

static int become_program(void) {
  execl(program, program, (char *)NULL);
  FAIL("cannot run %s", program);
}

static void check_always_succeeds(const char *path) {
  program = path;
  for (int run = 1; run <= run_count(); run++) {
    trying("run %d", run);
    watchdog_restart();
    CHECK_THAT(status_of_fork(become_program, _exit), ==, 0);
  }
}

CASE(dlclose_with_live_blocks_and_threads, COLD) { check_always_succeeds(UNLOADS_PROGRAM); }

CASE(fortran_stop, COLD) {
#ifdef STOPS_PROGRAM
  check_always_succeeds(STOPS_PROGRAM);
#else
  exit(77); /* There is no Fortran compiler. */
#endif
}

CASE(a_plug_ins_constructor_can_allocate, ON_CPU) {
  void *plug_in = dlopen(CONSTRUCTOR_PLUG_IN, RTLD_NOW);
  CHECK(plug_in != NULL);
  CHECK_THAT(*(int *)dlsym(plug_in, "constructor_status"), ==, 0);
}
