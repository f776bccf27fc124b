/* Child processes and recorded output. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"
#include "runner.h"

static const char INPUT_VARIABLE[] = "TEST_CHILD_INPUT_FD";

int status_of_child(pid_t child) {
  int status;
  CHECK(child > 0 && waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void run_child(const void *input, size_t bytes) {
  int file = memfd_create("child input", 0);
  CHECK(write(file, input, bytes) == (ssize_t)bytes);
  char number[16];
  snprintf(number, sizeof number, "%d", file);
  setenv(INPUT_VARIABLE, number, 1);
  CHECK_THAT(spawn_case(current_case()), ==, 0);
  unsetenv(INPUT_VARIABLE);
  close(file);
}

bool child_input(void *input, size_t bytes) {
  const char *number = getenv(INPUT_VARIABLE);
  if (!number) return false;
  CHECK(pread(atoi(number), input, bytes, 0) == (ssize_t)bytes);
  return true;
}

recording recording_start(int descriptor) {
  recording started = {descriptor, dup(descriptor), memfd_create("recording", 0)};
  CHECK(dup2(started.file, descriptor) == descriptor);
  return started;
}

const char *recording_end(recording started) {
  static _Thread_local char text[4096];
  fflush(NULL);
  CHECK(dup2(started.original, started.descriptor) == started.descriptor);
  ssize_t length = pread(started.file, text, sizeof text - 1, 0);
  CHECK(length >= 0);
  text[length] = '\0';
  close(started.original);
  close(started.file);
  return text;
}

size_t count_lines(const char *text) {
  size_t lines = 0;
  for (; *text; text++) lines += *text == '\n';
  return lines;
}
