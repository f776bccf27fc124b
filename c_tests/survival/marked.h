/* A block that carries a pattern of its own, so that a second owner of its memory shows as a mismatch. */
#ifndef MARKED_H
#define MARKED_H

#include "blocks.h"

typedef struct {
  const family *from;
  void *ptr; /* NULL for an empty slot */
  size_t bytes;
  uint32_t pattern; /* 0 until the block is marked */
} marked;

/* These two queue kernels and never wait, so they are safe beside a capture. */
void mark(marked *block, stream_t stream);
void check_mark(const marked *block, stream_t stream);

marked allocate_marked(const family *from, size_t bytes, stream_t stream);
/* Checks the block, frees it and empties the slot, unless that is empty already. */
void retire(marked *block, stream_t stream);

/* Waits for the device. No check found a wrong word, the counters balance, and a trim leaves nothing. */
void check_all_returned(void);

#endif
