/* Compiled as C99 and as C++11. The header comes first, to show that it stands alone. */
#include <gpumem.h>
#include <stdio.h>

typedef char status_has_32_bits[sizeof(gpumem_status) == 4 ? 1 : -1];

int main(void) {
  struct CUstream_st *cuda_stream = NULL; /* what cudaStream_t is: it must pass without a cast */
  void *ptr = NULL;
  if (gpumem_malloc_async(&ptr, 100, cuda_stream) != GPUMEM_SUCCESS ||
      gpumem_memset_async(ptr, 0, 100, GPUMEM_STREAM_LEGACY) != GPUMEM_SUCCESS ||
      gpumem_free_async(ptr, GPUMEM_STREAM_PER_THREAD) != GPUMEM_SUCCESS) {
    fprintf(stderr, "%s\n", gpumem_last_error());
    return 1;
  }
  return 0;
}
