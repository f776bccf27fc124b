#include "churn.h"

#include <sched.h>

#include "marked.h"

enum { THREADS = 3, SLOTS = 8, MAX_SIZE_BITS = 18, STEPS_PER_TRIM = 16 };

static pthread_t threads[THREADS];
static pthread_barrier_t ready;
static atomic_bool stopping;
static atomic_uint steps_done;

static void *churn(void *seed) {
  uint64_t random = (uintptr_t)seed;
  marked slots[SLOTS] = {0};
  use_device(0);
  stream_t stream = stream_create();
  pthread_barrier_wait(&ready);
  while (!stopping) {
    marked *slot = &slots[random_below(&random, SLOTS)];
    uint64_t choice = random_below(&random, 16);
    retire(slot, stream);
    *slot = allocate_marked(choice == 0 ? PINNED : choice < 6 ? PLAIN : STREAM,
                            random_size(&random, MAX_SIZE_BITS), stream);
    leave_idle(CPU, 2, slot->bytes, NULL);
    if (++steps_done % STEPS_PER_TRIM == 0) OK(gpumem_trim(0));
  }
  for (size_t i = 0; i < SLOTS; i++) retire(&slots[i], stream);
  stream_destroy(stream);
  return NULL;
}

void churn_start(void) {
  stopping = false;
  CHECK(pthread_barrier_init(&ready, NULL, THREADS + 1) == 0);
  for (uintptr_t i = 0; i < THREADS; i++) threads[i] = thread_start(churn, (void *)i);
  pthread_barrier_wait(&ready);
}

void churn_for(unsigned steps) {
  for (unsigned goal = steps_done + steps; steps_done < goal;) sched_yield();
}

void churn_stop(void) {
  stopping = true;
  for (size_t i = 0; i < THREADS; i++) thread_join(threads[i]);
  CHECK(pthread_barrier_destroy(&ready) == 0);
}
