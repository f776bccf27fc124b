// Two processes share small blocks through legacy IPC. If a block were part of a larger one, the importer
// would silently get its neighbour; if a freed block were kept, its old handle would come back.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "patterns.cuh"

constexpr size_t count = 256, large_count = 1 << 20;

struct Offer {
  cudaIpcMemHandle_t handle;
  uint32_t seed;
};

// Checks each block on offer, and answers by writing the complement of its seed.
static int import_blocks(int channel) {
  Offer offer{};
  while (read(channel, &offer, sizeof offer) == sizeof offer) {
    void *opened = nullptr;
    CHECK(cudaIpcOpenMemHandle(&opened, offer.handle, cudaIpcMemLazyEnablePeerAccess));
    auto *words = static_cast<uint32_t *>(opened);
    const bool intact = churn(2) && holds(words, count, offer.seed);
    fill(words, count, ~offer.seed);
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaIpcCloseMemHandle(opened));
    CHECK(write(channel, &intact, sizeof intact) != sizeof intact);
  }
  return EXIT_SUCCESS;
}

static cudaIpcMemHandle_t export_a_block(int channel, uint32_t seed, size_t capacity) {
  uint32_t *words = allocate(capacity);
  fill(words, count, seed);
  CHECK(cudaDeviceSynchronize());
  Offer offer{{}, seed};
  CHECK(cudaIpcGetMemHandle(&offer.handle, words));
  bool intact = false;
  CHECK(write(channel, &offer, sizeof offer) != sizeof offer);
  CHECK(read(channel, &intact, sizeof intact) != sizeof intact);
  expect("the importer reads the block", intact);
  expect("the exporter reads the answer", holds(words, count, ~seed));
  CHECK(cudaFree(words));
  return offer.handle;
}

static void export_blocks(int channel) {
  uint32_t *neighbour = allocate(count);
  fill(neighbour, count, 1);
  // So that even the first exported block is one that a pool has seen before.
  CHECK(cudaFree(allocate(count)));
  for (uint32_t seed : {2, 3}) export_a_block(channel, seed, count);
  // Only for large blocks: a small one's handle names its page and offset, and comes back even without a pool.
  const auto first = export_a_block(channel, 4, large_count), second = export_a_block(channel, 5, large_count);
  std::printf("a new block has a new handle: %d\n", std::memcmp(&first, &second, sizeof first) != 0);
  expect("the neighbour is untouched", holds(neighbour, count, 1));
  CHECK(cudaFree(neighbour));
}

int main() {
  int ends[2];
  CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends));
  // CUDA does not survive a fork, so this comes before its first call.
  const pid_t importer = fork();
  CHECK(importer < 0);
  close(ends[importer == 0 ? 0 : 1]);
  if (importer == 0) return import_blocks(ends[1]);

  require_gpu();
  export_blocks(ends[0]);
  close(ends[0]);
  int status = 0;
  expect("the importer exits cleanly", waitpid(importer, &status, 0) == importer && status == 0);
  return exit_status();
}
