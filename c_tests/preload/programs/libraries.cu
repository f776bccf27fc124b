// cuBLAS, cuFFT and cuSOLVER, each of which carries its own copy of the runtime. The program itself makes
// only one allocation, so any others that are caught are theirs.
#include <cublas_v2.h>
#include <cufft.h>
#include <cusolverDn.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "patterns.cuh"

constexpr int n = 300;
constexpr size_t elements = size_t{n} * n;

struct Buffers {
  alignas(256) double matrix[elements];
  alignas(256) double rhs[n];
  alignas(256) double work[64 * elements];
  alignas(256) cufftDoubleComplex spectrum[elements / 2 + 1];
  int pivots[n], info;
};

// Prints a hash of every bit of a device array, and returns a copy.
template <typename T>
static std::vector<T> show_result(const char *what, const T *device, size_t count) {
  std::vector<T> copy(count);
  CHECK(cudaMemcpy(copy.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  const std::string_view bytes(reinterpret_cast<const char *>(copy.data()), count * sizeof(T));
  show(what, static_cast<long long>(std::hash<std::string_view>{}(bytes)));
  return copy;
}

// Uploads a diagonally dominant matrix, and returns the sum of its entries.
static double upload_matrix(Buffers *device) {
  std::vector<double> matrix(elements);
  double sum = 0;
  for (size_t i = 0; i < elements; ++i) sum += matrix[i] = std::sin(i) + (i % (n + 1) == 0 ? n : 0);
  CHECK(cudaMemcpy(device->matrix, matrix.data(), sizeof device->matrix, cudaMemcpyHostToDevice));
  return sum;
}

static void transform(Buffers *device, double sum) {
  cufftHandle plan = 0;
  CHECK(cufftPlan1d(&plan, elements, CUFFT_D2Z, 1));
  CHECK(cufftExecD2Z(plan, device->matrix, device->spectrum));
  const auto spectrum = show_result("cuFFT", device->spectrum, elements / 2 + 1);
  expect("the first coefficient is the sum", std::abs(spectrum[0].x - sum) < 1e-6);
  CHECK(cufftDestroy(plan));
}

// Sets the right-hand side so that the solution is all ones.
static void multiply(Buffers *device) {
  const std::vector<double> ones(n, 1);
  const double one = 1, zero = 0;
  cublasHandle_t handle = nullptr;
  CHECK(cublasCreate(&handle));
  CHECK(cublasSetVector(n, sizeof(double), ones.data(), 1, device->work, 1));
  CHECK(cublasDgemv(handle, CUBLAS_OP_N, n, n, &one, device->matrix, n, device->work, 1, &zero,
                    device->rhs, 1));
  show_result("cuBLAS", device->rhs, n);
  CHECK(cublasDestroy(handle));
}

static void solve(Buffers *device) {
  cusolverDnHandle_t handle = nullptr;
  int work_elements = 0;
  CHECK(cusolverDnCreate(&handle));
  CHECK(cusolverDnDgetrf_bufferSize(handle, n, n, device->matrix, n, &work_elements));
  CHECK(work_elements * sizeof(double) > sizeof device->work);
  CHECK(cusolverDnDgetrf(handle, n, n, device->matrix, n, device->work, device->pivots, &device->info));
  CHECK(cusolverDnDgetrs(handle, CUBLAS_OP_N, n, 1, device->matrix, n, device->pivots, device->rhs, n,
                         &device->info));
  const auto solution = show_result("cuSOLVER", device->rhs, n);
  expect("the solution is all ones",
         std::all_of(solution.begin(), solution.end(), [](double x) { return std::abs(x - 1) < 1e-9; }));
  CHECK(cusolverDnDestroy(handle));
}

int main() {
  require_gpu();
  Buffers *device = nullptr;
  CHECK(cudaMalloc(&device, sizeof *device));
  for (int round = 0; round < 3; ++round) {
    transform(device, upload_matrix(device));
    // A transform may overwrite its input.
    upload_matrix(device);
    multiply(device);
    solve(device);
  }
  CHECK(cudaFree(device));
  return exit_status();
}
