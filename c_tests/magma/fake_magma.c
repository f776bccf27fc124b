/* A shared library built as MAGMA is: its routines call its own exported allocator. It needs no GPU. */
#include "fake_magma.h"

#include <stdlib.h>
#include <string.h>

struct magma_queue {
  magma_device_t device;
  struct CUstream_st *stream;
};

static int own_calls;
static magma_device_t current_device;
static void (*on_setdevice)(int);

int fake_magma_own_calls(void) { return own_calls; }
void fake_magma_on_setdevice(void (*use_device)(int)) { on_setdevice = use_device; }

magma_queue_t fake_magma_queue(magma_device_t device, struct CUstream_st *stream) {
  magma_queue_t queue = malloc(sizeof *queue);
  *queue = (struct magma_queue){device, stream};
  return queue;
}

struct CUstream_st *magma_queue_get_cuda_stream(magma_queue_t queue) { return queue->stream; }
magma_int_t magma_queue_get_device(magma_queue_t queue) { return queue->device; }
void magma_getdevice(magma_device_t *device) { *device = current_device; }

void magma_setdevice(magma_device_t device) {
  current_device = device;
  on_setdevice((int)device);
}

static magma_int_t counted(void) {
  own_calls++;
  return MAGMA_SUCCESS;
}

magma_int_t magma_malloc(void **ptr, size_t bytes) { return *ptr = malloc(bytes), counted(); }
magma_int_t magma_malloc_cpu(void **ptr, size_t bytes) { return *ptr = malloc(bytes), counted(); }
magma_int_t magma_malloc_pinned(void **ptr, size_t bytes) { return *ptr = malloc(bytes), counted(); }
magma_int_t magma_free_internal(void *ptr, MAGMA_PLACE) { return free(ptr), counted(); }
magma_int_t magma_free_pinned_internal(void *ptr, MAGMA_PLACE) { return free(ptr), counted(); }
magma_int_t magma_free_cpu(void *ptr) { return free(ptr), counted(); }
magma_int_t magma_mem_info(size_t *free_bytes, size_t *total) { return *free_bytes = *total = 1, counted(); }
size_t magma_mem_size(magma_queue_t queue) { return counted(), 1; }
magma_int_t magma_memset(void *ptr, int value, size_t bytes) { return memset(ptr, value, bytes), counted(); }

magma_int_t magma_memset_async(void *ptr, int value, size_t bytes, magma_queue_t queue) {
  return memset(ptr, value, bytes), counted();
}

magma_int_t fake_magma_routine(void) {
  enum { BYTES = 1000 };
  struct magma_queue queue = {current_device, NULL};
  void *device, *pinned, *cpu;
  size_t free_bytes, total_bytes;
  magma_int_t error;
  if ((error = magma_mem_info(&free_bytes, &total_bytes))) return error;
  if (magma_mem_size(&queue) == 0) return MAGMA_ERR_DEVICE_ALLOC;
  if ((error = magma_malloc(&device, BYTES))) return error;
  if ((error = magma_malloc_pinned(&pinned, BYTES))) return error;
  if ((error = magma_malloc_cpu(&cpu, BYTES))) return error;
  if ((error = magma_memset(device, 1, BYTES))) return error;
  if ((error = magma_memset_async(device, 2, BYTES, &queue))) return error;
  if ((error = magma_free(device))) return error;
  if ((error = magma_free_pinned(pinned))) return error;
  return magma_free_cpu(cpu);
}
