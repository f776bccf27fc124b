#include "destructors.h"

namespace {

struct Caller {
  void (*function)() = nullptr;
  ~Caller() {
    if (function) function();
  }
};

Caller of_process;

}  // namespace

void call_from_static_destructor(void (*function)()) { of_process.function = function; }

void call_from_thread_local_destructor(void (*function)()) {
  thread_local Caller of_thread;
  of_thread.function = function;
}
