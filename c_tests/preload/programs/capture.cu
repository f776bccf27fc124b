// Captures graphs while another thread allocates and frees. CUDA allows that if the other thread is relaxed.
#include <atomic>
#include <thread>

#include "patterns.cuh"

constexpr size_t count = 4096;

static bool relaxed_churn(uint32_t rounds, cudaStream_t stream) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
  return churn(rounds, stream);
}

// Captures two fills with `meanwhile` between them, and says whether the graph performs both.
template <typename Action>
static bool capture_and_replay(cudaStream_t stream, cudaStreamCaptureMode mode, uint32_t *words,
                               Action meanwhile) {
  static uint32_t seed = 0;
  ++seed;
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamBeginCapture(stream, mode));
  fill(words, count, seed, stream);
  meanwhile();
  fill(words + count, count, ~seed, stream);
  CHECK(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t runnable = nullptr;
  CHECK(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  CHECK(cudaGraphLaunch(runnable, stream));
  const bool intact = holds(words, count, seed, stream) && holds(words + count, count, ~seed, stream);
  CHECK(cudaGraphExecDestroy(runnable));
  CHECK(cudaGraphDestroy(graph));
  return intact;
}

int main() {
  require_gpu();
  const cudaStream_t captured = non_blocking_stream(), other = non_blocking_stream();
  uint32_t *words = allocate(2 * count);
  // Also loads the kernel, which is better not done during a capture.
  expect("blocks keep their data before any capture", churn(3, other));

  for (const auto mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal}) {
    SHOW(mode);
    bool blocks_intact = false;
    const auto churn_on_a_thread = [&] {
      std::thread([&] { blocks_intact = relaxed_churn(15, other); }).join();
    };
    expect("a graph captured around frees runs",
           capture_and_replay(captured, mode, words, churn_on_a_thread));
    expect("blocks keep their data during it", blocks_intact);

    std::atomic<bool> done{false};
    std::thread racer([&] {
      blocks_intact = relaxed_churn(50, other);
      done = true;
    });
    bool graphs_intact = true;
    do {
      graphs_intact &= capture_and_replay(captured, mode, words, std::this_thread::yield);
    } while (!done);
    racer.join();
    expect("graphs whose captures race with frees run", graphs_intact);
    expect("blocks keep their data during them", blocks_intact);
  }
  CHECK(cudaFree(words));
  return exit_status();
}
