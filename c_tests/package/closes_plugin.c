/* Closes the plug-in named by the argument, which has libgpumem.a inside, and then runs its fork handlers. */
#include <dlfcn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (!plugin || dlclose(plugin) != 0 || !dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD)) {
    fputs("the plug-in did not load, or did not stay\n", stderr);
    return 1;
  }
  int status;
  pid_t child = fork();
  if (child == 0) _exit(0);
  return waitpid(child, &status, 0) != child || status != 0;
}
