/* An allocator for pools and managers that keeps books, and fails the case if a block comes back wrongly. */
#ifndef LEDGER_H
#define LEDGER_H

#include "together.h"

typedef struct {
  /* Where its memory comes from. */
  gpumem_status (*take)(void **ptr, size_t bytes);
  gpumem_status (*give)(void *ptr);
  size_t capacity;        /* it is out of memory past this many bytes; 0 for no bound */
  gpumem_status fails_as; /* what allocate returns, unless this is success */

  pthread_mutex_t mutex;
  struct {
    void *ptr;
    size_t bytes;
    int32_t device;
  } blocks[512];
  size_t live_blocks, live_bytes, allocations, trims;
  size_t last_bytes, last_keep_bytes;
  int32_t last_device;
} ledger;

#define LEDGER(malloc_function, free_function) \
  {.take = malloc_function, .give = free_function, .mutex = PTHREAD_MUTEX_INITIALIZER}
#define NATIVE_LEDGER LEDGER(gpumem_native_malloc, gpumem_native_free)

gpumem_allocator callbacks_of(ledger *books);
void install(ledger *books);

/* Addresses with nothing behind them: touching one is a crash. */
gpumem_status take_unmapped(void **ptr, size_t bytes);
gpumem_status give_unmapped(void *ptr);

#endif
