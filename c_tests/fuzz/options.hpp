// Random settings, good and mangled.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "shadow.hpp"

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}
  size_t below(size_t bound) { return engine_() % bound; }

  template <class T>
  const T &among(const std::vector<T> &items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

struct Option {
  const char *name;
  std::vector<const char *> values;
};

inline const std::vector<Option> fixed_options = {
    {"pool", {"cache", "cache", "arena", "off"}},
    {"free", {"sync", "deferred"}},
    {"zero", {"no", "no", "no", "yes"}},
    {"debug", {"none", "none", "none", "none", "track", "guards", "all"}},
};

inline const std::vector<Option> changeable_options = {
    {"limit", {"none", "none", "0", "5M", "24 MiB", "0.1G", "1%"}},
    {"idle_limit", {"none", "0", "3M", "50%"}},
    {"pinned_idle_limit", {"none", "0", "1M"}},
    {"waste_limit", {"none", "0", "5%"}},
    {"hold_factor", {"1", "2", "1000"}},
    {"idle_seconds", {"0", "0.001", "10"}},
    {"size_step", {"512", "4K", "3M"}},
    {"cache_after", {"0", "0", "3"}},
    {"pressure_threshold", {"1M", "75%"}},
};

inline std::string option_value(const char *name) {
  char value[512];
  REQUIRE(gpumem_get_option(name, value, sizeof value) == GPUMEM_SUCCESS);
  return value;
}

inline void set_to_any(const Option &option, Random &random) {
  REQUIRE(gpumem_set_option(option.name, random.among(option.values)) == GPUMEM_SUCCESS);
}

// A mangled value is accepted or changes nothing, and what the getter then gives can be set again.
inline void set_to_mangled(const Option &option, Random &random, bool alone) {
  static const std::vector<const char *> pieces = {
      "-", ".", "%", " ", "0", "9", "T", "iB", "e308", "e-320", "nan", "inf", "\xff", "\xc2\xb5", ",",
      "18446744073709551615"};
  std::string before = option_value(option.name), value = random.among(option.values);
  for (size_t edits = 1 + random.below(2); edits > 0; edits--) {
    value.replace(random.below(value.size() + 1), random.below(3), random.among(pieces));
  }
  gpumem_status status = gpumem_set_option(option.name, value.c_str());
  if (status != GPUMEM_SUCCESS) {
    REQUIRE(status == GPUMEM_ERROR_INVALID_VALUE);
    REQUIRE(!alone || option_value(option.name) == before);
  }
  REQUIRE(gpumem_set_option(option.name, option_value(option.name).c_str()) == GPUMEM_SUCCESS);
}
