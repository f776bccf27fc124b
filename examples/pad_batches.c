/* The input stage of a sequence model: upload rows of different lengths into a zero-padded matrix on the GPU.
 *
 * Every batch has another shape, so every batch allocates. With cudaMalloc and cudaHostAlloc that would cost
 * far more than the copies; here the driver is asked only while the pools warm up. */
#include <gpumem.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 500, ROWS = 32, MAX_WIDTH = 4096 };

static void check(gpumem_status status) {
  if (status == GPUMEM_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", gpumem_status_name(status), gpumem_last_error());
  exit(EXIT_FAILURE);
}

/* Stands in for a data set. No token is 0, the padding. */
static int32_t token_at(size_t row, size_t column) { return (int32_t)(row * MAX_WIDTH + column + 1); }

/* Pads one batch on the device, reads it back, and returns how many of its cells are wrong. */
static size_t pad_batch(const size_t lengths[ROWS], size_t width, gpumem_stream stream) {
  const size_t bytes = ROWS * width * sizeof(int32_t);
  int32_t *host, *matrix;
  check(gpumem_malloc_pinned((void **)&host, bytes));
  check(gpumem_malloc_async((void **)&matrix, bytes, stream));

  check(gpumem_memset_async(matrix, 0, bytes, stream));
  int32_t *packed = host;
  for (size_t row = 0; row < ROWS; row++) {
    for (size_t column = 0; column < lengths[row]; column++) packed[column] = token_at(row, column);
    check(gpumem_memcpy_async(matrix + row * width, packed, lengths[row] * sizeof(int32_t), stream));
    packed += lengths[row];
  }

  /* A model would launch its kernels on the stream here. This copy waits for the default stream. */
  check(gpumem_memcpy(host, matrix, bytes));
  check(gpumem_free_async(matrix, stream));

  size_t wrong = 0;
  for (size_t row = 0; row < ROWS; row++)
    for (size_t column = 0; column < width; column++)
      wrong += host[row * width + column] != (column < lengths[row] ? token_at(row, column) : 0);
  check(gpumem_free_pinned(host));
  return wrong;
}

static void report(const char *name, gpumem_kind kind) {
  gpumem_stats stats = {.struct_size = sizeof stats};
  check(gpumem_get_stats(kind, GPUMEM_CURRENT_DEVICE, &stats));
  printf("%s: %" PRIu64 " allocations, %" PRIu64 " from the driver\n", name, stats.allocations,
         stats.driver_allocations);
}

int main(void) {
  /* By default, having no GPU is an error. Fall back to ordinary memory, unless the user has a preference. */
  if (!getenv("GPUMEM_GPU")) check(gpumem_set_option("gpu", "optional"));
  gpumem_backend backend;
  check(gpumem_get_backend(&backend));
  printf("libgpumem %s on the %s\n", gpumem_version(), backend == GPUMEM_BACKEND_CUDA ? "GPU" : "host backend");

  size_t wrong = 0;
  for (int batch = 0; batch < BATCHES; batch++) {
    const size_t width = 1 + (size_t)rand() % MAX_WIDTH;
    size_t lengths[ROWS];
    for (size_t row = 0; row < ROWS; row++) lengths[row] = 1 + (size_t)rand() % width;
    wrong += pad_batch(lengths, width, NULL);
  }

  report("device", GPUMEM_KIND_DEVICE);
  report("pinned", GPUMEM_KIND_PINNED);
  printf("%d batches padded, %zu wrong cells\n", BATCHES, wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
