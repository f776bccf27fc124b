// A runner's command line: CONTENDER [key=value ...].
#pragma once

#include <cstddef>
#include <string>

namespace bench {

struct Settings {
  std::string contender;
  std::string task = "passes";  // or "first_block", or "describe"
  bool wait = false;            // print "ready" once set up, then wait for a line on stdin

  // The work: a converted trace or, without one, random replacement among `live` blocks.
  std::string trace;
  size_t live = 1, min_bytes = 4096, max_bytes = 4096, steps = 20000, threads = 1;

  size_t min_warm = 3, max_warm = 15;  // passes past the minimum run only while time is to spare
  size_t jittered = 3;
  bool watch = false;  // add a pass that looks for the peak of held memory
  double fill = 0;     // if set, fill the card until peak live bytes are this share of what is free
  double cutoff = 15;  // seconds after which a pass is abandoned

  static Settings parse(int argc, char **argv);
};

}  // namespace bench
