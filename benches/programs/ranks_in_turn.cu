// Usage: ranks_in_turn [CARD_BYTES [BLOCKS]]
//
// Eight ranks share a card. In a round each in turn allocates 40% of it in so many blocks, uses them and frees them, so
// no more than two ranks' blocks could ever fit together. If another process holds the rest, CARD_BYTES count as the card.
// 0 is the whole card.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rounds.hpp"

constexpr int rank_count = 8;
constexpr double share_of_card = 0.4;

// Touches only the two ends, so that the time is the allocator's.
static uint64_t use_blocks(size_t count, size_t bytes, int tag) {
  std::vector<char *> blocks(count);
  uint64_t first = 0, last = 0;
  for (char *&block : blocks) CHECK(cudaMalloc(&block, bytes));
  char *const end = blocks.back() + bytes - sizeof last;
  CHECK(cudaMemset(blocks.front(), tag, sizeof first));
  CHECK(cudaMemset(end, tag + 1, sizeof last));
  CHECK(cudaMemcpy(&first, blocks.front(), sizeof first, cudaMemcpyDeviceToHost));
  CHECK(cudaMemcpy(&last, end, sizeof last, cudaMemcpyDeviceToHost));
  for (char *block : blocks) CHECK(cudaFree(block));
  return first + last;
}

// Takes a turn for each tag that arrives, and answers with its result.
[[noreturn]] static void be_rank(int channel, size_t blocks, size_t card) {
  size_t free = 0, total = 0;
  CHECK(cudaMemGetInfo(&free, &total));
  const auto bytes = static_cast<size_t>((card ? card : total) * share_of_card) / blocks;
  for (int tag; read(channel, &tag, sizeof tag) == sizeof tag;) {
    const uint64_t result = use_blocks(blocks, bytes, tag);
    CHECK(write(channel, &result, sizeof result) != sizeof result);
  }
  std::exit(EXIT_SUCCESS);
}

int main(int count, char **arguments) {
  const size_t card = count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 0;
  const size_t blocks = count > 2 ? std::strtoull(arguments[2], nullptr, 10) : 1;
  CHECK(blocks == 0);
  std::vector<int> channels;
  for (int rank = 0; rank < rank_count; ++rank) {
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends));
    channels.push_back(ends[0]);
    const pid_t child = fork();
    CHECK(child < 0);
    if (child == 0) {
      for (int channel : channels) close(channel);
      be_rank(ends[1], blocks, card);
    }
    close(ends[1]);
  }

  int tag = 0;
  take_turns([&](Round &round) {
    round.time([&] {
      for (int channel : channels) {
        uint64_t result = 0;
        ++tag;
        CHECK(write(channel, &tag, sizeof tag) != sizeof tag);
        CHECK(read(channel, &result, sizeof result) != sizeof result);
        round.record(result);
      }
    });
  });
  for (int channel : channels) close(channel);
  for (int status; wait(&status) > 0;) CHECK(status);
}
