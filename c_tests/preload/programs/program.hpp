// What the programs here share. None of them knows of libgpumem. Each prints the same text on every run, and
// fails on a wrong result, so that two runs that are wrong in the same way do not pass.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

constexpr int exit_skipped = 77;

// For any call whose status is 0 on success.
#define CHECK(call) check_status(static_cast<int>(call), #call, __FILE__, __LINE__)

inline void check_status(int status, const char *call, const char *file, int line) {
  if (status == 0) return;
  std::fprintf(stderr, "%s:%d: %s gave %d\n", file, line, call, status);
  std::exit(EXIT_FAILURE);
}

// Prints an observation, whose right value is whatever CUDA alone gives.
inline void show(const char *what, long long value) { std::printf("%s: %lld\n", what, value); }

#define SHOW(expression) show(#expression, static_cast<long long>(expression))

inline int failed_claims = 0;

// Prints a claim. A false one fails the program at its end, so that the later ones are still seen.
inline void expect(const char *claim, bool holds) {
  std::printf("%s: %s\n", claim, holds ? "yes" : "NO");
  failed_claims += !holds;
}

inline int exit_status() { return failed_claims ? EXIT_FAILURE : EXIT_SUCCESS; }

inline void skip(const char *reason) {
  std::puts(reason);
  std::exit(exit_skipped);
}
