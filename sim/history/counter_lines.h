#pragma once

#include <span>
#include <string>
#include <vector>

#include "history/real_job.h"

namespace mrlab::history {

// Without any white space.
std::string squeezed(std::string text);

// The lines of a console log from "Counters: 30" on, which may be wrapped anywhere.
class CounterLines {
 public:
  // Takes the lines of one logged message. Those after the last counter are passed over.
  void read(std::span<const std::string> lines);

  int announced() const { return announced_; }
  int found() const { return found_; }
  const RealCounters& counters() const { return counters_; }

 private:
  void add(std::int64_t value);

  int announced_ = -1;
  int found_ = 0;
  std::size_t edge_ = 0;  // where an earlier message was wrapped
  RealCounters counters_;
  std::string group_;
  std::vector<std::string> words_;  // since the last value: perhaps a group's title, then a label
};

}  // namespace mrlab::history
