/* Little address space, and other processes on the same GPU. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "churn.h"
#include "marked.h"
#include "processes.h"
#include "runner.h"

enum { PROCESSES = 8 };
static const char MEETING_VARIABLE[] = "SURVIVAL_MEETING_FD";

/* The limit comes after the context, whose own needs vary, and before the library's first call. */
CASE(every_family_works_with_far_fewer_addresses_than_the_device_has_bytes, COLD) {
  setenv("CUSIM_CAPACITY", "80G", 1);
  platform_start();
  limit_address_space((run_has(ON_GPU) ? 8192 : 1024) * MIB);
  churn_start();
  marked blocks[FAMILY_COUNT];
  FOR_FAMILIES_TO(MANAGED, each) blocks[each - FAMILIES] = allocate_marked(each, 16 * MIB, NULL);
  churn_for(100);
  churn_stop();
  FOR_DEVICE_FAMILIES(each) leave_idle(each, 2, 100 * MIB, NULL);
  FOR_FAMILIES_TO(MANAGED, each) retire(&blocks[each - FAMILIES], NULL);
  check_all_returned();
}

static void meet(atomic_int *arrivals, int meeting) {
  ++*arrivals;
  for (int waited_ms = 0; *arrivals < meeting * PROCESSES; waited_ms++, sleep_ms(1)) {
    if (waited_ms == 20000) FAIL("another process never came to meeting %d", meeting);
  }
}

/* Together the processes have two thirds of the card live, first from one pool and then from the other. That
 * fits only if none keeps much more than it uses. */
static void take_a_share(atomic_int *arrivals) {
  size_t available, total;
  int meetings = 0;
  platform_start();
  CU(cuMemGetInfo_v2(&available, &total));
  meet(arrivals, ++meetings);
  FOR_DEVICE_FAMILIES(each) {
    marked share = allocate_marked(each, total / 12, NULL);
    churn_start();
    churn_for(8);
    churn_stop();
    meet(arrivals, ++meetings);
    retire(&share, NULL);
    check_all_returned();
  }
}

static void *run_process(void *unused) {
  CHECK_THAT(spawn_case(current_case()), ==, 0);
  return unused;
}

CASE(eight_processes_share_one_gpu, COLD | ON_DRIVER | ALONE) {
  const char *inherited = getenv(MEETING_VARIABLE);
  if (inherited) {
    void *arrivals = mmap(NULL, sizeof(atomic_int), PROT_READ | PROT_WRITE, MAP_SHARED, atoi(inherited), 0);
    CHECK(arrivals != MAP_FAILED);
    take_a_share(arrivals);
    return;
  }
  char number[16];
  int file = memfd_create("meeting", 0);
  CHECK(ftruncate(file, sizeof(atomic_int)) == 0);
  snprintf(number, sizeof number, "%d", file);
  setenv(MEETING_VARIABLE, number, 1);
  setenv("CUSIM_CAPACITY", "128M", 1);
  pthread_t parents[PROCESSES];
  for (size_t i = 0; i < PROCESSES; i++) parents[i] = thread_start(run_process, NULL);
  for (size_t i = 0; i < PROCESSES; i++) thread_join(parents[i]);
}
