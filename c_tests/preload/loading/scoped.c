/* A library loaded with RTLD_LOCAL. RTLD_DEFAULT finds its symbols only when it is the one that asks. */
#include <dlfcn.h>

int finds_itself(void) { return dlsym(RTLD_DEFAULT, "finds_itself") != 0; }
