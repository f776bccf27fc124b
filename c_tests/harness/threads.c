/* Threads. */
#include <string.h>

#include "harness.h"

pthread_t thread_start(void *(*body)(void *), void *argument) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, body, argument) == 0);
  return thread;
}

void thread_join(pthread_t thread) { CHECK(pthread_join(thread, NULL) == 0); }

void on_another_thread(void *(*body)(void *), void *argument) { thread_join(thread_start(body, argument)); }

void swap_with_mailbox(void *mine, void *mailbox, size_t bytes) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  char received[bytes];
  pthread_mutex_lock(&lock);
  memcpy(received, mailbox, bytes);
  memcpy(mailbox, mine, bytes);
  pthread_mutex_unlock(&lock);
  memcpy(mine, received, bytes);
}
