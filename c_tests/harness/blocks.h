/* What the cases that link the library share: checked calls into the library, and its families of blocks. */
#ifndef BLOCKS_H
#define BLOCKS_H

#include <gpumem.h>

#include "driver.h"
#include "gate.h"
#include "platform.h"

#define OLD_PATTERN 0xAAAA0001u
#define NEW_PATTERN 0xBBBB0002u

void expect_status(gpumem_status expected, gpumem_status got, const char *call, const char *file, int line);
#define FAILS_WITH(expected, call) expect_status(expected, call, #call, __FILE__, __LINE__)
#define OK(call) expect_status(GPUMEM_SUCCESS, call, #call, __FILE__, __LINE__)

/* A way to allocate, with its free. Only STREAM looks at the stream. */
typedef struct {
  const char *name;
  gpumem_kind kind;
  gpumem_status (*allocate)(void **ptr, size_t bytes, gpumem_stream stream);
  gpumem_status (*release)(void *ptr, gpumem_stream stream);
} family;

/* In this order, so that the device families and the pooled ones are each a prefix. */
enum { FAMILY_COUNT = 5 };
extern const family FAMILIES[FAMILY_COUNT];
#define PLAIN (&FAMILIES[0])
#define STREAM (&FAMILIES[1])
#define PINNED (&FAMILIES[2])
#define MANAGED (&FAMILIES[3])
#define CPU (&FAMILIES[4])

#define FOR_FAMILIES_TO(last, each) \
  for (const family *each = FAMILIES; each <= (last) && (trying("%s blocks", each->name), true); each++)
#define FOR_DEVICE_FAMILIES(each) FOR_FAMILIES_TO(STREAM, each)
#define FOR_POOLED_FAMILIES(each) FOR_FAMILIES_TO(PINNED, each)
#define FOR_ALL_FAMILIES(each) FOR_FAMILIES_TO(CPU, each)

void *allocate(const family *from, size_t bytes, gpumem_stream stream);
void release(const family *from, void *ptr, gpumem_stream stream);
/* Has `count` (at most 64) blocks live at once, then frees them all. */
void leave_idle(const family *from, size_t count, size_t bytes, gpumem_stream stream);
/* Writes the block and reads it back, with kernels unless it is CPU memory. */
void check_usable(const family *from, void *ptr, size_t bytes, gpumem_stream stream);
bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes);
/* From 4 bytes to 2^max_bits, each octave equally likely. */
size_t random_size(uint64_t *state, unsigned max_bits);

gpumem_stats stats_on(gpumem_kind kind, int device);
gpumem_stats stats_of(gpumem_kind kind);
gpumem_stats device_stats(void);
uint64_t held_after_trim(void);
gpumem_pointer_info info_of(const void *ptr);
size_t free_bytes(void);
void set_limit(size_t bytes);

#endif
