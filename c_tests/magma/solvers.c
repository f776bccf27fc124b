/* Runs a real MAGMA's LU, symmetric eigensolver and dsymv, and checks each by its residual.
 *
 * It prints a hash of every result's bits, for comparison between allocators. Each problem is solved twice,
 * so that the second time a pool serves it from used memory. It allocates one device block of its own. */
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "magma_subset.h"

/* Large enough that MAGMA uses the GPU and does not hand the problem to LAPACK. */
enum { N = 640, LWORK = 2 * N * N + 300 * N, LIWORK = 5 * N + 3, ROUNDS = 2, EXIT_SKIPPED = 77 };

/* Matrices are column-major: a[column][row]. */
static double a[N][N], result[N][N], x[N];
static double *d_a, *d_x, *d_y;
static magma_queue_t queue;
static int failures;

static void make_problem(void) {
  unsigned short seed[3] = {1, 2, 3};
  for (int j = 0; j < N; j++) {
    x[j] = erand48(seed) - 0.5;
    for (int i = 0; i <= j; i++) a[j][i] = a[i][j] = erand48(seed) - 0.5;
  }
}

/* y = M v, or with `transposed` M' v. */
static void multiply(double m[N][N], int transposed, const double *v, double *y) {
  for (int i = 0; i < N; i++) {
    y[i] = 0;
    for (int j = 0; j < N; j++) y[i] += (transposed ? m[i][j] : m[j][i]) * v[j];
  }
}

static uint64_t hash_bits(const void *data, size_t bytes) {
  uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
  for (size_t i = 0; i < bytes; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
  return hash;
}

/* Judges a result by `product`, which is A x as the result would have it. */
static void report(const char *name, magma_int_t info, const double *product, uint64_t hash) {
  double expected[N], error = 0, size = 0;
  multiply(a, 0, x, expected);
  for (int i = 0; i < N; i++) error += fabs(product[i] - expected[i]), size += fabs(expected[i]);
  double residual = error / (size * N * DBL_EPSILON);
  int passed = info == 0 && residual < 30;
  printf("%-6s %s: info %d, residual %.3g, bits %016llx\n", name, passed ? "ok" : "FAILED", (int)info,
         residual, (unsigned long long)hash);
  failures += !passed;
}

static void check_lu(void) {
  magma_int_t pivots[N], info;
  magma_dsetmatrix(N, N, a, N, d_a, N, queue);
  magma_dgetrf_gpu(N, N, d_a, N, pivots, &info);
  magma_dgetmatrix(N, N, d_a, N, result, N, queue);

  /* P L U x, from the right. */
  double y[N] = {0};
  for (int j = 0; j < N; j++) {
    for (int i = 0; i <= j; i++) y[i] += result[j][i] * x[j];
  }
  for (int j = N - 1; j >= 0; j--) {
    for (int i = j + 1; i < N; i++) y[i] += result[j][i] * y[j];
  }
  for (int i = N - 1; i >= 0 && info == 0; i--) {
    double swapped = y[i];
    y[i] = y[pivots[i] - 1];
    y[pivots[i] - 1] = swapped;
  }
  report("lu", info, y, hash_bits(result, sizeof result) ^ hash_bits(pivots, sizeof pivots));
}

static void check_eigenproblem(void) {
  /* LAPACK's rounding may depend on alignment. */
  static _Alignas(64) double values[N], host_a[N * N], work[LWORK];
  magma_int_t iwork[LIWORK], info;
  magma_dsetmatrix(N, N, a, N, d_a, N, queue);
  magma_dsyevd_gpu(MagmaVec, MagmaLower, N, d_a, N, values, host_a, N, work, LWORK, iwork, LIWORK, &info);
  magma_dgetmatrix(N, N, d_a, N, result, N, queue);

  /* V D V' x, from the right. */
  double scaled[N], y[N];
  multiply(result, 1, x, scaled);
  for (int i = 0; i < N; i++) scaled[i] *= values[i];
  multiply(result, 0, scaled, y);
  report("syevd", info, y, hash_bits(result, sizeof result) ^ hash_bits(values, sizeof values));
}

static void check_symv(void) {
  double y[N];
  magma_dsetmatrix(N, N, a, N, d_a, N, queue);
  magma_dsetmatrix(N, 1, x, N, d_x, N, queue);
  magma_int_t info = magma_memset_async(d_y, 0, sizeof y, queue);
  if (info == 0) info = magmablas_dsymv(MagmaLower, N, 1, d_a, N, d_x, 1, 1, d_y, 1, queue);
  magma_dgetmatrix(N, 1, d_y, N, y, N, queue);
  report("symv", info, y, hash_bits(y, sizeof y));
}

int main(void) {
  magma_device_t device = 0;
  magma_int_t devices = 0;
  if (magma_init() == MAGMA_SUCCESS) magma_getdevices(&device, 1, &devices);
  if (devices == 0) return puts("skipped: no GPU"), EXIT_SKIPPED;

  void *block;
  magma_queue_create(device, &queue);
  if (magma_mem_size(queue) < sizeof a) return puts("FAILED: magma_mem_size"), 1;
  if (magma_malloc(&block, sizeof a + 2 * sizeof x)) return puts("FAILED: magma_malloc"), 1;
  d_a = block, d_x = d_a + N * N, d_y = d_x + N;

  make_problem();
  for (int round = 0; round < ROUNDS; round++) {
    check_lu();
    check_eigenproblem();
    check_symv();
  }
  if (magma_free(block)) return puts("FAILED: magma_free"), 1;
  magma_queue_destroy(queue);
  magma_finalize();
  return failures != 0;
}
