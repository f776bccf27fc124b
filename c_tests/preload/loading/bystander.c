/* Usage: bystander SCOPED_LIBRARY. A program that never uses CUDA, and finds the loader as it always is. */
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (printf("FAILED: %s\n", #condition), exit(1)))

static int is_named(struct dl_phdr_info *library, size_t size, void *name) {
  (void)size;
  return strstr(library->dlpi_name, name) != NULL;
}

static bool is_loaded(char *name) { return dl_iterate_phdr(is_named, name); }

int main(int argc, char **argv) {
  REQUIRE(argc == 2 && !dlerror());
  REQUIRE(dlsym(RTLD_NEXT, "puts") && !dlerror());
  REQUIRE(!dlsym(RTLD_DEFAULT, "absent") && strstr(dlerror(), "absent"));

  void *scoped = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  REQUIRE(scoped && !dlsym(RTLD_DEFAULT, "finds_itself"));
  int (*finds_itself)(void) = dlsym(scoped, "finds_itself");
  REQUIRE(finds_itself && finds_itself());
  REQUIRE(!dlsym(scoped, "cuMemAlloc_v2") && dlerror());

  int status;
  if (fork() == 0) _exit(!dlsym(RTLD_DEFAULT, "puts"));
  REQUIRE(wait(&status) > 0 && status == 0);

  REQUIRE(is_loaded("libgpumem_preload.so") && !is_loaded("libgpumem.so") && !is_loaded("libcuda.so"));
  REQUIRE(getppid() > 0);
  puts("unharmed");
}
