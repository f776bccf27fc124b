/* What the preload's cases share. They know nothing of libgpumem, and see it only through the driver. */
#ifndef CLIENT_H
#define CLIENT_H

#include "gate.h"
#include "graph.h"
#include "routes.h"

#define OLD_PATTERN 0xAAAA0001u
#define NEW_PATTERN 0xBBBB0002u
#define BLOCK (4 * MIB)

/* A case that opens the route first, and last checks that calls were caught if and only if the preload is
 * there. A COLD one calls client_start itself. Other cases can run its body as name_body(). */
#define CLIENT_CASE(name, needs)                                                 \
  void name##_body(void);                                                        \
  CASE(name, (needs) | COLD) { run_client_case(name##_body, ((needs) & COLD)); } \
  void name##_body(void)
#define INCLUDE_CASE(name)  \
  do {                      \
    void name##_body(void); \
    trying(#name);          \
    name##_body();          \
  } while (0)
void run_client_case(void (*body)(void), bool cold);
void client_start(void);
bool preloaded(void);

#define API(call) CHECK_THAT(api.call, ==, CUDA_SUCCESS)
/* These fail the case only at its end, so that one run shows every difference from the driver. */
#define EXPECT_EQUAL(got, expected) expect_equal(got, expected, #got, __FILE__, __LINE__)
#define GIVES(code, call) EXPECT_EQUAL(api.call, code)
void expect_equal(uint64_t got, uint64_t expected, const char *text, const char *file, int line);

/* A way to allocate, with its free. */
typedef struct {
  const char *name;
  CUresult (*allocate)(void **ptr, size_t bytes);
  CUresult (*release)(void *ptr);
} family;

/* The pooled ones come first. */
extern const family FAMILIES[5];
#define DEVICE (&FAMILIES[0])
#define PITCHED (&FAMILIES[1])
#define PINNED (&FAMILIES[2])
#define HOST (&FAMILIES[3])
#define MANAGED (&FAMILIES[4])
#define FOR_POOLED_FAMILIES(each) \
  for (const family *each = FAMILIES; each < MANAGED && (trying("%s blocks", each->name), true); each++)

void *allocate(const family *from, size_t bytes);
void release(const family *from, void *ptr);
/* Whether a free and an allocation of the same size give back the same driver allocation. */
bool is_pooled(const family *from);

/* Holds back a new stream that has yet to write OLD_PATTERN to a BLOCK. */
gate *stall_while_writing(void *block);
void check_free_waits(const family *from, void *block);
/* Takes a BLOCK while the gate is opening, and checks that the stalled write does not land on top. */
void check_next_owner_keeps_its_data(gate *opening);

#endif
