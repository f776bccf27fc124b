/* The smallest real use of the library, valid as C99 and as C++11. */
#include <gpumem.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const char sent[] = "there and back";
  char received[sizeof sent] = "";
  void *block = NULL;
  if (gpumem_malloc(&block, sizeof sent) || gpumem_memcpy(block, sent, sizeof sent) ||
      gpumem_memcpy(received, block, sizeof sent) || gpumem_free(block)) {
    fprintf(stderr, "%s\n", gpumem_last_error());
    return 1;
  }
  puts(gpumem_version());
  return strcmp(sent, received) != 0;
}
