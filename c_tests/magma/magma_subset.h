/* The part of MAGMA's C interface that the tests and benchmarks call, so that they need none of its headers.
 *
 * Define MAGMA_ILP64 for a build with 64-bit integers. The MAGMA inside PyTorch has 32-bit ones. */
#ifndef MAGMA_SUBSET_H
#define MAGMA_SUBSET_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef MAGMA_ILP64
typedef long long magma_int_t;
#else
typedef int magma_int_t;
#endif
typedef magma_int_t magma_device_t;
typedef struct magma_queue *magma_queue_t;
typedef enum { MagmaUpper = 121, MagmaLower = 122 } magma_uplo_t;
typedef enum { MagmaNoVec = 301, MagmaVec = 302 } magma_vec_t;

enum {
  MAGMA_SUCCESS = 0,
  MAGMA_ERR_HOST_ALLOC = -112,
  MAGMA_ERR_DEVICE_ALLOC = -113,
  MAGMA_ERR_INVALID_PTR = -115,
  MAGMA_ERR_UNKNOWN = -116
};

/* Each _internal function ends with the place of the call, for its messages. */
#define MAGMA_PLACE const char *function, const char *file, int line
#define MAGMA_HERE __func__, __FILE__, __LINE__

/* What libgpumem_magma.so replaces. */
magma_int_t magma_malloc(void **ptr, size_t bytes);
magma_int_t magma_malloc_cpu(void **ptr, size_t bytes);
magma_int_t magma_malloc_pinned(void **ptr, size_t bytes);
magma_int_t magma_free_internal(void *ptr, MAGMA_PLACE);
magma_int_t magma_free_pinned_internal(void *ptr, MAGMA_PLACE);
magma_int_t magma_free_cpu(void *ptr);
magma_int_t magma_mem_info(size_t *free_bytes, size_t *total_bytes);
size_t magma_mem_size(magma_queue_t queue);
magma_int_t magma_memset(void *ptr, int value, size_t bytes);
magma_int_t magma_memset_async(void *ptr, int value, size_t bytes, magma_queue_t queue);
#define magma_free(ptr) magma_free_internal(ptr, MAGMA_HERE)
#define magma_free_pinned(ptr) magma_free_pinned_internal(ptr, MAGMA_HERE)

/* Devices and queues. */
magma_int_t magma_init(void);
magma_int_t magma_finalize(void);
void magma_getdevices(magma_device_t *devices, magma_int_t capacity, magma_int_t *count);
void magma_queue_create_internal(magma_device_t device, magma_queue_t *queue, MAGMA_PLACE);
void magma_queue_destroy_internal(magma_queue_t queue, MAGMA_PLACE);
void magma_queue_sync_internal(magma_queue_t queue, MAGMA_PLACE);
struct CUstream_st *magma_queue_get_cuda_stream(magma_queue_t queue);
#define magma_queue_create(device, queue) magma_queue_create_internal(device, queue, MAGMA_HERE)
#define magma_queue_destroy(queue) magma_queue_destroy_internal(queue, MAGMA_HERE)
#define magma_queue_sync(queue) magma_queue_sync_internal(queue, MAGMA_HERE)

/* Copies of column-major matrices to the device (set) and back (get). They return when they are done. */
void magma_setmatrix_internal(magma_int_t rows, magma_int_t columns, magma_int_t element_bytes,
                              const void *from, magma_int_t from_stride, void *to, magma_int_t to_stride,
                              magma_queue_t queue, MAGMA_PLACE);
void magma_getmatrix_internal(magma_int_t rows, magma_int_t columns, magma_int_t element_bytes,
                              const void *from, magma_int_t from_stride, void *to, magma_int_t to_stride,
                              magma_queue_t queue, MAGMA_PLACE);
#define magma_dsetmatrix(rows, columns, ...) \
  magma_setmatrix_internal(rows, columns, sizeof(double), __VA_ARGS__, MAGMA_HERE)
#define magma_dgetmatrix(rows, columns, ...) \
  magma_getmatrix_internal(rows, columns, sizeof(double), __VA_ARGS__, MAGMA_HERE)

/* Routines, with LAPACK's and BLAS's arguments. A d_ array is on the device. */
magma_int_t magma_dgetrf_gpu(magma_int_t m, magma_int_t n, double *d_a, magma_int_t ldda, magma_int_t *pivots,
                             magma_int_t *info);
magma_int_t magma_dsyevd_gpu(magma_vec_t job, magma_uplo_t uplo, magma_int_t n, double *d_a, magma_int_t ldda,
                             double *values, double *host_a, magma_int_t lda, double *work, magma_int_t lwork,
                             magma_int_t *iwork, magma_int_t liwork, magma_int_t *info);
magma_int_t magmablas_dsymv(magma_uplo_t uplo, magma_int_t n, double alpha, const double *d_a,
                            magma_int_t ldda, const double *d_x, magma_int_t incx, double beta, double *d_y,
                            magma_int_t incy, magma_queue_t queue);

#ifdef __cplusplus
}
#endif

#endif
