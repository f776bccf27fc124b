// Calls that need device memory of their own, each made when the only room on the card is a block just freed.
// Needs the card to itself.
#include <functional>
#include <thread>
#include <vector>

#include "patterns.cuh"

constexpr size_t MiB = 1 << 20, room = 2048 * MiB;

__device__ char table[256 * MiB];
__global__ void use_heap() { free(malloc(64)); }
__global__ void use_print_buffer() { printf("%s", ""); }
template <int words>
__global__ void use_local_memory(int index) {
  volatile int local[words];
  local[index] = index;
  table[0] = local[index / 2];
}

// A module that has yet to be loaded, and that then needs 256 MiB.
struct lazy_module {
  cudaLibrary_t library;
  lazy_module() {
    static const char ptx[] = R"(.version 7.0
      .target sm_75
      .address_size 64
      .visible .global .b8 big[268435456];
      .visible .entry touch() { .reg .b16 one; mov.b16 one, 1; st.global.b8 [big], one; ret; })";
    CHECK(cudaLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  }
  ~lazy_module() { cudaLibraryUnload(library); }
  const void *kernel() const {
    cudaKernel_t found = nullptr;
    cudaLibraryGetKernel(&found, library, "touch");
    return found;
  }
};

static std::vector<void *> fill_card() {
  std::vector<void *> blocks;
  size_t bytes = 0, total = 0;
  CHECK(cudaMemGetInfo(&bytes, &total));
  for (void *block; bytes >= 2 * MiB;) {
    if (cudaMalloc(&block, bytes) == cudaSuccess) {
      blocks.push_back(block);
    } else {
      bytes = bytes / 2 / MiB * MiB;
    }
  }
  cudaGetLastError();
  return blocks;
}

static void attempt(const char *name, const std::function<cudaError_t()> &call) {
  void *freed = allocate(room / sizeof(uint32_t));
  const std::vector<void *> others = fill_card();
  CHECK(cudaFree(freed));
  expect(name, call() == cudaSuccess && cudaGetLastError() == cudaSuccess);
  CHECK(cudaDeviceSynchronize());
  for (void *block : others) CHECK(cudaFree(block));
}

static void attempt_on_kernel(const char *name, cudaError_t (*call)(const void *kernel)) {
  const lazy_module module;
  attempt(name, [&] { return call(module.kernel()); });
}

static cudaError_t launch(const void *kernel, cudaStream_t stream = nullptr) {
  return cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
}

static cudaError_t run_graph(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  if (cudaError_t error = cudaGraphInstantiate(&executable, graph)) return error;
  const cudaError_t error = cudaGraphLaunch(executable, nullptr);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaGraphExecDestroy(executable));
  CHECK(cudaGraphDestroy(graph));
  return error;
}

static cudaError_t run_captured(const std::function<cudaError_t(cudaStream_t)> &work) {
  cudaGraph_t graph;
  CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  const cudaError_t error = work(cudaStreamPerThread), ended = cudaStreamEndCapture(cudaStreamPerThread, &graph);
  return error ? error : ended ? ended : run_graph(graph);
}

static void load_lazily() {
  attempt("a variable", [] { return cudaMemcpyToSymbol(table, "", 1); });
  attempt_on_kernel("a launch", [](const void *kernel) { return launch(kernel); });
  attempt_on_kernel("a captured launch", [](const void *kernel) {
    return run_captured([=](cudaStream_t stream) { return launch(kernel, stream); });
  });
  attempt_on_kernel("a kernel's attributes", [](const void *kernel) {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, kernel);
  });
  attempt_on_kernel("a kernel's setting", [](const void *kernel) {
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024);
  });
  attempt_on_kernel("occupancy", [](const void *kernel) {
    int blocks;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 32, 0);
  });
  attempt_on_kernel("a kernel node", [](const void *kernel) {
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaKernelNodeParams parameters = {const_cast<void *>(kernel), 1, 1, 0, nullptr, nullptr};
    CHECK(cudaGraphCreate(&graph, 0));
    const cudaError_t error = cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters);
    return error ? error : run_graph(graph);
  });
}

static void launch_hungry_kernels() {
  attempt("a print buffer", [] { return launch(reinterpret_cast<void *>(use_print_buffer)); });
  attempt("the heap", [] { return launch(reinterpret_cast<void *>(use_heap)); });
  attempt("local memory", [] { return use_local_memory<512><<<1, 1>>>(0), cudaPeekAtLastError(); });
  attempt("a graph's local memory", [] {
    return run_captured([](cudaStream_t stream) { return use_local_memory<1024><<<1, 1, 0, stream>>>(0), cudaPeekAtLastError(); });
  });
  attempt("a larger stack", [] { return cudaDeviceSetLimit(cudaLimitStackSize, 6 << 10); });
}

static void create_objects() {
  static void *block;
  attempt("streams and events", [] {
    cudaError_t error = cudaSuccess;
    cudaStream_t stream;
    cudaEvent_t event;
    for (int count = 0; count < 2000 && !error; count++) {
      if (!(error = cudaStreamCreate(&stream)) && !(error = cudaEventCreate(&event))) error = cudaEventRecord(event, stream);
    }
    return error;
  });
  attempt("an array", [] {
    cudaArray_t array;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    return cudaMallocArray(&array, &format, 4096, 4096);
  });
  attempt("managed memory", [] { return cudaMallocManaged(&block, 64 * MiB); });
  attempt("pinned memory", [] { return cudaMallocHost(&block, 1024 * MiB); });
  attempt("CUDA's pool", [] { return cudaMallocAsync(&block, 64 * MiB, nullptr); });
  attempt("a graph's memory", [] {
    return run_captured([](cudaStream_t stream) { return cudaMallocAsync(&block, 64 * MiB, stream); });
  });
}

// The driver makes a thread's own stream at its first use. It takes memory for four at a time, and keeps that when the
// threads end, so each attempt needs more threads at once than the last.
static void attempt_on_new_threads(const char *name, const std::function<cudaError_t()> &call) {
  static int threads = 0;
  threads += 5;
  attempt(name, [&] {
    cudaError_t error = cudaSuccess;
    const std::function<void(int)> nest = [&](int left) {
      if (left && !(error = cudaSetDevice(0)) && !(error = call())) std::thread(nest, left - 1).join();
    };
    std::thread(nest, threads).join();
    return error;
  });
}

static void use_per_thread_streams() {
  uint32_t *const word = allocate(1), host = 0;
  cudaEvent_t event;
  CHECK(cudaEventCreate(&event));
  CHECK(cudaMemset(word, 0, sizeof host));
  const cudaStream_t own = cudaStreamPerThread;
  attempt_on_new_threads("a thread's first fill", [&] { return cudaMemsetAsync(word, 0, sizeof host, own); });
  attempt_on_new_threads("a thread's first copy", [&] {
    return cudaMemcpyAsync(word, &host, sizeof host, cudaMemcpyDefault, own);
  });
  attempt_on_new_threads("a thread's first event", [&] { return cudaEventRecord(event, own); });
  attempt_on_new_threads("a thread's first wait", [&] { return cudaStreamSynchronize(own); });
  attempt_on_new_threads("a thread's first query", [&] {
    cudaStreamCaptureStatus status;
    return cudaStreamIsCapturing(own, &status);
  });
}

int main() {
  require_gpu();
  load_lazily();
  use_per_thread_streams();
  launch_hungry_kernels();
  create_objects();
  return exit_status();
}
