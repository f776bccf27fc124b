/* Sixteen threads and streams on a card that is nearly full. A launch costs as much as dozens of calls,
 * so one small block in 16 is written and checked, and every large one. */
#include <stdio.h>

#include "marked.h"

enum { THREADS = 16, SLOTS = 64, SMALL_BLOCKS_PER_MARK = 16 };

/* The rare actions happen once in so many steps. */
typedef struct {
  size_t calls, room;
  unsigned small_size_bits;
  uint64_t plain_period, handover_period, large_period, trim_period;
} soak_plan;

static const soak_plan FULL = {10000000, 1024 * MIB, 20, 4096, 4096, 8192, 200000};
static const soak_plan SHORT = {60000, 256 * MIB, 16, 128, 128, 512, 4000};
static const soak_plan *plan;

typedef struct {
  uint64_t random;
  stream_t stream;
  size_t calls, refusals, marks, marked_bytes;
  marked small[SLOTS], large;
} worker;

/* Holds one block on its way from one thread to another. */
static marked mailbox;

static bool once_in(worker *self, uint64_t period) { return random_below(&self->random, period) == 0; }

static void replace(worker *self, marked *slot, const family *from, size_t bytes, bool with_mark) {
  self->calls += slot->ptr ? 2 : 1;
  retire(slot, self->stream);
  *slot = (marked){from, NULL, bytes, 0};
  gpumem_status status = from->allocate(&slot->ptr, bytes, self->stream);
  if (status != GPUMEM_SUCCESS) {
    FAILS_WITH(GPUMEM_ERROR_OUT_OF_MEMORY, status);
    self->refusals++;
  } else if (with_mark) {
    mark(slot, self->stream);
    self->marks++;
    self->marked_bytes += bytes;
  }
}

static void hand_over(worker *self, marked *slot) {
  stream_sync(self->stream);
  swap_with_mailbox(slot, &mailbox, sizeof mailbox);
}

/* The large blocks come to five eighths of the room on average, so the pools keep taking from each other. */
static void replace_large(worker *self) {
  size_t share = plan->room / THREADS;
  size_t bytes = share / 2 + random_below(&self->random, share / 4);
  replace(self, &self->large, once_in(self, 4) ? PLAIN : STREAM, bytes, true);
}

static void *work(void *argument) {
  worker *self = argument;
  use_device(0);
  replace_large(self);
  while (self->calls < plan->calls / THREADS) {
    marked *slot = &self->small[random_below(&self->random, SLOTS)];
    const family *from = once_in(self, plan->plain_period) ? PLAIN : STREAM;
    size_t bytes = random_size(&self->random, plan->small_size_bits);
    replace(self, slot, from, bytes, once_in(self, SMALL_BLOCKS_PER_MARK));
    if (once_in(self, plan->handover_period)) hand_over(self, slot);
    if (once_in(self, plan->large_period)) replace_large(self);
    if (once_in(self, plan->trim_period)) OK(gpumem_trim(0));
  }
  for (size_t i = 0; i < SLOTS; i++) retire(&self->small[i], self->stream);
  retire(&self->large, self->stream);
  return NULL;
}

static void fill_card(size_t room) {
  size_t available, total;
  CUdeviceptr ballast;
  CU(cuMemGetInfo_v2(&available, &total));
  CHECK_THAT(available, >, room);
  CU(cuMemAlloc_v2(&ballast, available - room));
}

CASE(no_byte_is_wrong_on_a_nearly_full_card, ON_DRIVER | ALONE) {
  static worker workers[THREADS];
  pthread_t threads[THREADS];
  plan = run_has(ON_GPU) ? &FULL : &SHORT;
  for (size_t i = 0; i < THREADS; i++) workers[i] = (worker){.random = i + 1, .stream = stream_create()};
  fill_card(plan->room);
  for (size_t i = 0; i < THREADS; i++) threads[i] = thread_start(work, &workers[i]);

  size_t calls = 0, refusals = 0, marks = 0, marked_bytes = 0;
  for (size_t i = 0; i < THREADS; i++) {
    thread_join(threads[i]);
    calls += workers[i].calls;
    refusals += workers[i].refusals;
    marks += workers[i].marks;
    marked_bytes += workers[i].marked_bytes;
  }
  retire(&mailbox, workers[0].stream);
  size_t peak = device_stats().peak_held_bytes;
  fprintf(stderr, "%zu calls, %zu refused; %zu blocks of %zu MiB checked; at most %zu of %zu MiB held\n",
          calls, refusals, marks, marked_bytes / MIB, peak / MIB, plan->room / MIB);
  check_all_returned();
  CHECK_THAT(refusals, <=, calls / 10000);
}
