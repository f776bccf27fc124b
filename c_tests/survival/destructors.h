/* Calls a function from the destructor of a C++ object. Each takes one function. */
#ifndef DESTRUCTORS_H
#define DESTRUCTORS_H

#ifdef __cplusplus
extern "C" {
#endif

/* The object is older than main, so it is destroyed after the CUDA runtime has shut down. */
void call_from_static_destructor(void (*function)(void));
void call_from_thread_local_destructor(void (*function)(void));

#ifdef __cplusplus
}
#endif

#endif
