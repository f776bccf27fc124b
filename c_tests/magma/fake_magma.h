/* What the fake MAGMA offers beyond MAGMA's own calls. */
#ifndef FAKE_MAGMA_H
#define FAKE_MAGMA_H

#include "magma_subset.h"

/* A routine that makes each of the ten memory calls once. It returns the first error. */
magma_int_t fake_magma_routine(void);
/* How many memory calls reached the fake's own definitions. */
int fake_magma_own_calls(void);

magma_queue_t fake_magma_queue(magma_device_t device, struct CUstream_st *stream);
/* Sets what magma_setdevice does to make a device current. */
void fake_magma_on_setdevice(void (*use_device)(int));

#endif
