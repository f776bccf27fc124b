// The flat JSON object that a runner prints when it ends.
#pragma once

#include <cstdio>
#include <iomanip>
#include <map>
#include <sstream>
#include <string>

namespace bench {

class Record {
 public:
  void set(const std::string &key, double value) {
    std::ostringstream text;
    text << std::setprecision(12) << value;
    fields_[key] = text.str();
  }

  void set(const std::string &key, std::string value) {
    for (char &letter : value) {
      if (letter < ' ') letter = ' ';
    }
    std::ostringstream text;
    text << std::quoted(value);
    fields_[key] = text.str();
  }

  void print() const {
    std::string line;
    for (const auto &[key, value] : fields_) line += (line.empty() ? "\"" : ", \"") + key + "\": " + value;
    std::printf("{%s}\n", line.c_str());
    std::fflush(stdout);
  }

 private:
  std::map<std::string, std::string> fields_;
};

}  // namespace bench
