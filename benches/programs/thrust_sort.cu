// Sorts fresh device vectors of 0.2 to 3 million keys. Thrust allocates each one, and scratch for each call.
#include <thrust/device_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <random>

#include "rounds.hpp"

constexpr int sorts_per_round = 100;

struct RandomKey {
  uint32_t seed;

  __host__ __device__ uint32_t operator()(uint32_t index) const {
    const uint32_t mixed = (index + seed) * 2654435761u;
    return (mixed ^ mixed >> 15) * 2246822519u;
  }
};

// Returns a sum that depends on the order of the keys.
static uint64_t sort_fresh_keys(size_t count, uint32_t seed) {
  thrust::device_vector<uint32_t> keys(count);
  thrust::tabulate(keys.begin(), keys.end(), RandomKey{seed});
  thrust::sort(keys.begin(), keys.end());
  return thrust::inner_product(keys.begin(), keys.end(), thrust::counting_iterator<uint64_t>(1), uint64_t{0});
}

int main() {
  std::mt19937 random(1);
  std::uniform_int_distribution<size_t> counts(200'000, 3'000'000);
  take_turns([&](Round &round) {
    round.time([&] {
      for (int i = 0; i < sorts_per_round; ++i) {
        const size_t count = counts(random);
        round.record(sort_fresh_keys(count, random()));
      }
    });
  });
}
