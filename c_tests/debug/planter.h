/* The two things that differ between the builds of planter.c: whom it calls, and what touches the memory. */
#ifndef PLANTER_H
#define PLANTER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A way to allocate, with its free. Both give 0 on success. */
typedef struct {
  const char *name;
  int (*allocate)(void **ptr, size_t bytes);
  int (*release)(void *ptr);
} family;

/* From a caller_* file. The list ends with a NULL name. */
extern const family FAMILIES[];
void caller_start(void);
/* Comes before each allocation and free. A caller that has no way to pass the place on ignores it. */
void caller_is_at(const char *file, int line);

/* From a touch_* file. Each returns when its work is done. False if this machine cannot run it. */
bool touch_start(void);
void poke(const family *owner, char *byte);
/* Whether the bytes are NaN throughout, both as floats and as doubles. */
bool is_all_nan(const family *owner, const void *block, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
