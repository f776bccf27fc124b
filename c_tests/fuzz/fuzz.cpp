// Usage: fuzz SEED CALLS THREADS
//
// Random calls and options on the host backend, checked against a shadow. The seed also picks the options
// that are fixed at first use. With one thread the statistics are compared after every call.
#include <cstdint>
#include <mutex>
#include <optional>
#include <thread>

#include "options.hpp"

namespace {

constexpr size_t most_blocks = 48;

// The only lock that the threads share. More would order their calls, and hide races from the sanitizer.
std::mutex mailbox_lock;
std::optional<Block> mailbox;

gpumem_status free_plainly(void *ptr, gpumem_kind kind) {
  if (kind == GPUMEM_KIND_PINNED) return gpumem_free_pinned(ptr);
  return kind == GPUMEM_KIND_CPU ? gpumem_free_cpu(ptr) : gpumem_free(ptr);
}

class Caller {
 public:
  Caller(uint64_t seed, bool alone) : random_(seed), alone_(alone) {}

  void run(size_t calls) {
    for (size_t call = 0; call < calls; call++) {
      step();
      if (alone_) shadow_.compare_with_statistics();
    }
    while (shadow_.size() > 0) free_one();
  }

 private:
  void step() {
    size_t roll = random_.below(100);
    if (shadow_.size() == 0 || (roll < 42 && shadow_.size() < most_blocks)) return allocate_one();
    if (roll < 80) return static_cast<void>(free_one());
    if (roll < 84) return alone_ ? free_twice() : swap_with_mailbox();
    if (roll < 88) return misuse(shadow_.at(any_index()));
    if (roll < 92) return look_up(shadow_.at(any_index()));
    if (roll < 94) return use_scratch();
    if (roll < 96) return give_back();
    const Option &option = random_.among(changeable_options);
    if (roll < 98) return set_to_any(option, random_);
    set_to_mangled(option, random_, alone_);
    allocate_one();
    set_to_any(option, random_);
  }

  size_t any_index() { return random_.below(shadow_.size()); }
  size_t any_size() { return random_.below(size_t{1} << random_.below(23)); }

  // The host backend never reads a handle. Most streams are rare, so that their lanes get retired.
  gpumem_stream any_stream() {
    return reinterpret_cast<gpumem_stream>(random_.below(random_.below(8) == 0 ? 500 : 5));
  }

  // Running out is allowed only where there is a limit.
  std::optional<Block> received(gpumem_status status, void *ptr, size_t bytes, gpumem_kind kind) {
    if (status != GPUMEM_SUCCESS) {
      REQUIRE(status == GPUMEM_ERROR_OUT_OF_MEMORY && ptr == nullptr && kind == GPUMEM_KIND_DEVICE);
      REQUIRE(!alone_ || option_value("limit") != "none");
      return std::nullopt;
    }
    REQUIRE(ptr != nullptr && reinterpret_cast<uintptr_t>(ptr) % (kind == GPUMEM_KIND_CPU ? 64 : 512) == 0);
    auto stamp = static_cast<unsigned char>(random_.below(256));
    Block block{static_cast<unsigned char *>(ptr), bytes, kind, stamp};
    block.write();
    return block;
  }

  void allocate_one() {
    void *ptr = this;
    size_t bytes = any_size();
    bool on_stream = random_.below(3) > 0;
    auto kind = static_cast<gpumem_kind>(GPUMEM_KIND_DEVICE + (on_stream ? 0 : random_.below(6) % 4));
    gpumem_status status = on_stream ? gpumem_malloc_async(&ptr, bytes, any_stream())
                                     : gpumem_malloc_array(&ptr, bytes, 1, kind);
    if (auto block = received(status, ptr, bytes, kind)) shadow_.add(*block);
  }

  Block free_one() {
    Block block = shadow_.take(any_index());
    bool on_stream = block.kind <= GPUMEM_KIND_MANAGED && random_.below(4) > 0;
    gpumem_status status =
        on_stream ? gpumem_free_async(block.start, any_stream()) : free_plainly(block.start, block.kind);
    REQUIRE(status == GPUMEM_SUCCESS);
    return block;
  }

  void free_twice() {
    Block block = free_one();
    REQUIRE(free_plainly(block.start, block.kind) == GPUMEM_ERROR_INVALID_POINTER);
  }

  void swap_with_mailbox() {
    std::optional<Block> block = shadow_.take(any_index());
    {
      std::lock_guard guard(mailbox_lock);
      block.swap(mailbox);
    }
    if (block) shadow_.add(*block);
  }

  void misuse(const Block &block) {
    gpumem_kind other = block.kind == GPUMEM_KIND_PINNED ? GPUMEM_KIND_DEVICE : GPUMEM_KIND_PINNED;
    REQUIRE(free_plainly(block.start, other) == GPUMEM_ERROR_WRONG_FAMILY);
    if (block.bytes > 1) {
      REQUIRE(free_plainly(block.start + block.bytes / 2, block.kind) == GPUMEM_ERROR_INVALID_POINTER);
    }
    void *ptr = this;
    gpumem_status status = gpumem_malloc_async(&ptr, SIZE_MAX - any_size(), any_stream());
    REQUIRE((status == GPUMEM_ERROR_OUT_OF_MEMORY || status == GPUMEM_ERROR_SIZE_OVERFLOW) && ptr == nullptr);
  }

  void look_up(const Block &block) {
    gpumem_pointer_info info{};
    info.struct_size = sizeof info;
    size_t offset = block.bytes > 0 ? random_.below(block.bytes) : 0;
    REQUIRE(gpumem_get_pointer_info(block.start + offset, &info) == GPUMEM_SUCCESS);
    REQUIRE(info.base == block.start && info.bytes == block.bytes && info.kind == block.kind);
    size_t free_bytes = 0, total_bytes = 0;
    REQUIRE(gpumem_mem_info(&free_bytes, &total_bytes) == GPUMEM_SUCCESS && free_bytes <= total_bytes);
  }

  void use_scratch() {
    gpumem_scratch *scratch = nullptr;
    REQUIRE(gpumem_scratch_create(&scratch, any_stream(), GPUMEM_NO_LIMIT) == GPUMEM_SUCCESS);
    Shadow parts;
    for (size_t count = random_.below(5); count > 0; count--) {
      void *ptr = this;
      size_t bytes = any_size();
      gpumem_status status = gpumem_scratch_malloc(scratch, &ptr, bytes);
      if (auto part = received(status, ptr, bytes, GPUMEM_KIND_DEVICE)) parts.add(*part);
    }
    while (parts.size() > 0) parts.take(0);
    REQUIRE(gpumem_scratch_destroy(scratch) == GPUMEM_SUCCESS);
  }

  void give_back() {
    switch (random_.below(4)) {
      case 0: return REQUIRE(gpumem_trim(any_size()) == GPUMEM_SUCCESS);
      case 1: return REQUIRE(gpumem_arena_release(any_stream()) == GPUMEM_SUCCESS);
      case 2: return REQUIRE(gpumem_arena_release_all() == GPUMEM_SUCCESS);
      default: return REQUIRE(option_value("debug") == "none" || gpumem_check() == GPUMEM_SUCCESS);
    }
  }

  Random random_;
  bool alone_;
  Shadow shadow_;
};

}  // namespace

int main(int argc, char **argv) {
  if (argc != 4) return std::fputs("usage: fuzz SEED CALLS THREADS\n", stderr), 2;
  size_t seed = std::stoul(argv[1]), calls = std::stoul(argv[2]), thread_count = std::stoul(argv[3]);

  Random random(seed);
  REQUIRE(gpumem_set_option("gpu", "no") == GPUMEM_SUCCESS);
  for (const Option &option : fixed_options) {
    set_to_any(option, random);
    std::printf("%s=%s ", option.name, option_value(option.name).c_str());
  }
  std::printf("seed=%zu\n", seed);
  std::fflush(stdout);
  // Misuse is part of the test, and the debug checks would report each case.
  auto ignore = [](void *, gpumem_log_level, const char *) {};
  REQUIRE(gpumem_set_log_callback(ignore, nullptr, GPUMEM_LOG_INFO) == GPUMEM_SUCCESS);

  std::vector<std::thread> threads;
  for (size_t index = 0; index < thread_count; index++) {
    threads.emplace_back([=] { Caller(seed << 8 | (index + 1), thread_count == 1).run(calls); });
  }
  for (std::thread &thread : threads) thread.join();

  if (mailbox) REQUIRE(free_plainly(mailbox->start, mailbox->kind) == GPUMEM_SUCCESS);
  REQUIRE(gpumem_trim(0) == GPUMEM_SUCCESS);
  Shadow().compare_with_statistics();
  for (gpumem_kind kind = GPUMEM_KIND_DEVICE; kind <= GPUMEM_KIND_CPU; kind++) {
    REQUIRE(Shadow::statistics(kind).held_bytes == 0);
  }
}
