/* A program that allocates only through MAGMA's routines, so that it names no symbol of the shim.
 *
 * It prints who served the routine's memory calls, and its test says who should have. */
#include <stdio.h>

#include "fake_magma.h"

int main(void) {
  long long error = fake_magma_routine();
  printf("error %lld, with %d calls served by MAGMA\n", error, fake_magma_own_calls());
  return 0;
}
