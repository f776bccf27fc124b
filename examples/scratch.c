/* Reverses the rows of a matrix in place, with as much workspace as the caller allows.
 *
 * The routine asks its scratch scope what is left, picks an algorithm to fit, and frees nothing itself. */
#include <gpumem.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 64, COLUMNS = 256, ROW_BYTES = COLUMNS * sizeof(int), MATRIX_BYTES = ROWS * ROW_BYTES };

static void check(gpumem_status status) {
  if (status == GPUMEM_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", gpumem_status_name(status), gpumem_last_error());
  exit(EXIT_FAILURE);
}

static const char *reverse_rows(char *matrix, gpumem_scratch *scratch, gpumem_stream stream) {
  size_t used, limit;
  check(gpumem_scratch_get_usage(scratch, &used, &limit));
  char *work;
  if (limit - used >= MATRIX_BYTES) {
    check(gpumem_scratch_malloc(scratch, (void **)&work, MATRIX_BYTES));
    check(gpumem_memcpy_async(work, matrix, MATRIX_BYTES, stream));
    for (size_t at = 0; at < MATRIX_BYTES; at += ROW_BYTES)
      check(gpumem_memcpy_async(matrix + at, work + MATRIX_BYTES - ROW_BYTES - at, ROW_BYTES, stream));
    return "through a full copy";
  }
  check(gpumem_scratch_malloc(scratch, (void **)&work, ROW_BYTES));
  char *top = matrix, *bottom = matrix + MATRIX_BYTES - ROW_BYTES;
  for (; top < bottom; top += ROW_BYTES, bottom -= ROW_BYTES) {
    check(gpumem_memcpy_async(work, top, ROW_BYTES, stream));
    check(gpumem_memcpy_async(top, bottom, ROW_BYTES, stream));
    check(gpumem_memcpy_async(bottom, work, ROW_BYTES, stream));
  }
  return "by swapping rows";
}

/* Returns how many cells came out wrong. */
static int run_with_limit(size_t limit) {
  static int host[ROWS][COLUMNS];
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++) host[row][column] = row * COLUMNS + column;
  void *matrix;
  check(gpumem_malloc(&matrix, MATRIX_BYTES));
  check(gpumem_memcpy(matrix, host, MATRIX_BYTES));

  gpumem_scratch *scratch;
  check(gpumem_scratch_create(&scratch, NULL, limit));
  const char *how = reverse_rows(matrix, scratch, NULL);
  check(gpumem_scratch_destroy(scratch)); /* The free is queued behind the copies. */

  check(gpumem_memcpy(host, matrix, MATRIX_BYTES));
  check(gpumem_free(matrix));
  int wrong = 0;
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++)
      wrong += host[ROWS - 1 - row][column] != row * COLUMNS + column;
  printf("reversed %s, with %d cells wrong\n", how, wrong);
  return wrong;
}

int main(void) {
  int wrong = run_with_limit(GPUMEM_NO_LIMIT);
  wrong += run_with_limit(4 * ROW_BYTES);
  return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
