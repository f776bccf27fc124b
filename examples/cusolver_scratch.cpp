// Solves a linear system with cuSOLVER, whose workspace and pivots come from a scratch scope.
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <cmath>

#include "example.hpp"

constexpr int n = 256;

// Overwrites `rhs` with the solution, and `matrix` with its factors.
void solve(cusolverDnHandle_t solver, double *matrix, double *rhs, int *info, gpumem::scratch &scratch) {
  int work_count = 0;
  SUCCEED(cusolverDnDgetrf_bufferSize(solver, n, n, matrix, n, &work_count));
  const auto work = scratch.allocate<double>(work_count);
  const auto pivots = scratch.allocate<int>(n);
  SUCCEED(cusolverDnDgetrf(solver, n, n, matrix, n, work.data(), pivots.data(), &info[0]));
  SUCCEED(cusolverDnDgetrs(solver, CUBLAS_OP_N, n, 1, matrix, n, pivots.data(), rhs, n, &info[1]));
}

void example() {
  cudaStream_t stream;
  cusolverDnHandle_t solver;
  SUCCEED(cudaStreamCreate(&stream));
  SUCCEED(cusolverDnCreate(&solver));
  SUCCEED(cusolverDnSetStream(solver, stream));

  // A heavy antidiagonal makes pivoting necessary. The solution is 0, 1, 2, ...
  std::vector<double> a(n * n), b(n);
  for (int column = 0; column < n; column++) {
    for (int row = 0; row < n; row++) {
      a[column * n + row] = std::sin(row + 3.0 * column) + (row + column == n - 1 ? 2 * n : 0);
      b[row] += a[column * n + row] * column;
    }
  }
  gpumem::device_buffer<double> matrix(a), rhs(b);
  gpumem::device_buffer<int> info(2);
  info.memset(0xff);

  const auto own_bytes = device_stats().live_bytes;
  {
    gpumem::scratch scratch(stream, 256 << 20);
    solve(solver, matrix.data(), rhs.data(), info.data(), scratch);
    require(device_stats().live_bytes > own_bytes, "the workspace is in libgpumem's memory");
    std::printf("cuSOLVER took %zu bytes of scratch\n", scratch.used_bytes());
  }
  require(device_stats().live_bytes == own_bytes, "closing the scope frees the workspace");

  SUCCEED(cudaStreamSynchronize(stream));
  require(info.to_vector() == std::vector<int>{0, 0}, "cuSOLVER reports success");
  const std::vector<double> x = rhs.to_vector();
  for (int row = 0; row < n; row++) require(std::abs(x[row] - row) < 1e-9, "the solution is 0, 1, 2, ...");
  SUCCEED(cusolverDnDestroy(solver));
  SUCCEED(cudaStreamDestroy(stream));
}

int main() { return run_on_gpu(example); }
