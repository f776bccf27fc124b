/* The route on which the dynamic linker finds the driver's functions. */
#include "routes.h"

void linked_functions(routed_functions *functions) {
#define BIND(name, version) functions->name = name;
  ROUTED_FUNCTIONS(BIND)
}
