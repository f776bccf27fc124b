#include "ledger.h"

/* The index of the block, or of an empty entry if `ptr` is NULL. */
static size_t entry_of(const ledger *books, const void *ptr) {
  for (size_t i = 0; i < COUNT_OF(books->blocks); i++) {
    if (books->blocks[i].ptr == ptr) return i;
  }
  FAIL("%p is not in this allocator's books", ptr);
}

static gpumem_status ledger_allocate(void *user, void **ptr, size_t bytes, int32_t device) {
  ledger *books = user;
  if (books->fails_as) return books->fails_as;
  if (books->capacity && books->live_bytes + bytes > books->capacity) return GPUMEM_ERROR_OUT_OF_MEMORY;
  gpumem_status status = books->take(ptr, bytes);
  if (status != GPUMEM_SUCCESS) return status;

  pthread_mutex_lock(&books->mutex);
  size_t i = entry_of(books, NULL);
  books->blocks[i].ptr = *ptr;
  books->blocks[i].bytes = books->last_bytes = bytes;
  books->blocks[i].device = books->last_device = device;
  books->live_bytes += bytes;
  books->live_blocks++;
  books->allocations++;
  pthread_mutex_unlock(&books->mutex);
  return GPUMEM_SUCCESS;
}

static gpumem_status ledger_deallocate(void *user, void *ptr, size_t bytes, int32_t device) {
  ledger *books = user;
  CHECK(ptr);
  pthread_mutex_lock(&books->mutex);
  size_t i = entry_of(books, ptr);
  CHECK_THAT(bytes, ==, books->blocks[i].bytes);
  CHECK_THAT(device, ==, books->blocks[i].device);
  books->blocks[i].ptr = NULL;
  books->live_bytes -= bytes;
  books->live_blocks--;
  pthread_mutex_unlock(&books->mutex);
  OK(books->give(ptr));
  return GPUMEM_SUCCESS;
}

static gpumem_status ledger_trim(void *user, size_t keep_bytes) {
  ledger *books = user;
  books->trims++;
  books->last_keep_bytes = keep_bytes;
  return GPUMEM_SUCCESS;
}

gpumem_allocator callbacks_of(ledger *books) {
  return (gpumem_allocator){sizeof(gpumem_allocator), books, ledger_allocate, ledger_deallocate, ledger_trim};
}

void install(ledger *books) {
  gpumem_allocator callbacks = callbacks_of(books);
  OK(gpumem_set_manager(&callbacks));
}

gpumem_status take_unmapped(void **ptr, size_t bytes) {
  static atomic_uintptr_t next = (uintptr_t)1 << 60;
  *ptr = (void *)atomic_fetch_add(&next, (bytes / 512 + 1) * 512);
  return GPUMEM_SUCCESS;
}

gpumem_status give_unmapped(void *ptr) {
  (void)ptr;
  return GPUMEM_SUCCESS;
}
