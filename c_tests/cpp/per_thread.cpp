// Linked with files that use the legacy stream, and that emit the same inline functions.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1

#include <gpumem.hpp>

#ifndef gpumem_malloc_async
#error "gpumem.hpp must leave the C header's per-thread names in place"
#endif

gpumem::stream_ref null_stream_of_a_per_thread_file() { return nullptr; }
gpumem::workspace workspace_of_a_per_thread_file(std::size_t bytes) { return {nullptr, bytes}; }
