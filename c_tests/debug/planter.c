/* Usage: planter FAMILY/BUG...
 *
 * Commits each bug in turn. On stderr, "== FAMILY/BUG" comes before whatever the library says about it, and
 * "== exit" after the last. The tests find the lines below by their comments. */
#include "planter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Not a multiple of any alignment, so an overrun lands in what a pool would regard as padding. */
enum { BYTES = 1000, INSIDE = 24, EXIT_MISUSED = 100, EXIT_SKIPPED = 77 };

static const family *chosen;

static void must(bool succeeded, const char *what) {
  if (succeeded) return;
  fprintf(stderr, "planter: %s failed\n", what);
  exit(EXIT_MISUSED);
}

#define ALLOCATE(block, bytes) \
  (caller_is_at(__FILE__, __LINE__), must(chosen->allocate((void **)&(block), bytes) == 0, "an allocation"))
#define TRY_FREE(owner, block) (caller_is_at(__FILE__, __LINE__), (owner)->release(block))
#define FREE(block) must(TRY_FREE(chosen, block) == 0, "a free")

static void note(bool happened, const char *what) {
  if (happened) fprintf(stderr, "planter: %s\n", what);
}

static const family *family_named(const char *name, size_t length) {
  const family *each = FAMILIES;
  while (each->name && (strlen(each->name) != length || strncmp(each->name, name, length) != 0)) each++;
  must(each->name, "finding the family");
  return each;
}

static void none(void) {
  static const size_t SIZES[] = {1, 511, 512, 513, BYTES, BYTES, 2 << 20, 1};
  for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++) {
    char *block;
    ALLOCATE(block, SIZES[i]);
    poke(chosen, block);
    poke(chosen, block + SIZES[i] - 1);
    FREE(block);
  }
}

static void double_free(void) {
  char *block;
  ALLOCATE(block, BYTES); /* double_free allocated */
  FREE(block);            /* double_free freed */
  note(TRY_FREE(chosen, block) != 0, "refused");
}

static void interior(void) {
  char *block;
  ALLOCATE(block, BYTES); /* interior allocated */
  note(TRY_FREE(chosen, block + INSIDE) != 0, "refused");
  FREE(block);
}

static void foreign(void) {
  static char nobodys[BYTES];
  note(TRY_FREE(chosen, nobodys) != 0, "refused"); /* foreign freed */
}

static void wrong_family(void) {
  const char *other = strcmp(chosen->name, "pinned") == 0 ? "plain" : "pinned";
  char *block;
  ALLOCATE(block, BYTES); /* wrong_family allocated */
  note(TRY_FREE(family_named(other, strlen(other)), block) != 0, "refused");
  FREE(block);
}

static void overrun(void) {
  char *block;
  ALLOCATE(block, BYTES); /* overrun allocated */
  poke(chosen, block + BYTES);
  FREE(block);
}

static void underrun(void) {
  char *block;
  ALLOCATE(block, BYTES); /* underrun allocated */
  poke(chosen, block - 1);
  FREE(block);
}

static void write_after_free(void) {
  char *block, *next;
  ALLOCATE(block, BYTES); /* write_after_free allocated */
  FREE(block);            /* write_after_free freed */
  poke(chosen, block + INSIDE);
  ALLOCATE(next, BYTES);
  FREE(next);
}

static void uninitialised(void) {
  char *block;
  ALLOCATE(block, BYTES);
  note(is_all_nan(chosen, block, BYTES), "read NaN");
  FREE(block);
}

/* The larger total is neither the first site nor the one with the largest block. */
static void leak(void) {
  char *block;
  ALLOCATE(block, 2 * BYTES);                         /* leak smaller */
  for (int i = 0; i < 3; i++) ALLOCATE(block, BYTES); /* leak larger */
}

#define BUG(name) {#name, name}
static const struct bug {
  const char *name;
  void (*commit)(void);
} BUGS[] = {BUG(none),    BUG(double_free), BUG(interior),         BUG(foreign),       BUG(wrong_family),
            BUG(overrun), BUG(underrun),    BUG(write_after_free), BUG(uninitialised), BUG(leak),
            {NULL, NULL}};

int main(int argc, char **argv) {
  if (!touch_start()) return EXIT_SKIPPED;
  caller_start();
  /* What the library says once, at its first use, belongs to no bug. */
  char *first;
  chosen = FAMILIES;
  ALLOCATE(first, BYTES);
  FREE(first);

  for (int i = 1; i < argc; i++) {
    const char *slash = strchr(argv[i], '/');
    must(slash, "reading an argument");
    chosen = family_named(argv[i], (size_t)(slash - argv[i]));
    const struct bug *bug = BUGS;
    while (bug->name && strcmp(bug->name, slash + 1) != 0) bug++;
    must(bug->name, "finding the bug");
    fprintf(stderr, "== %s\n", argv[i]);
    bug->commit();
  }
  fputs("== exit\n", stderr);
  return getenv("PLANTER_STATUS") ? atoi(getenv("PLANTER_STATUS")) : 0;
}
