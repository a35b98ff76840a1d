#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernel/time.h"

namespace mrlab {

using Action = std::function<void()>;

// The simulated clock. Actions run in order of time, and at equal times in the order they were added.
class EventQueue {
 public:
  SimTime now() const { return now_; }

  // `time` must not be in the past.
  void at(SimTime time, Action action);
  void after(SimTime delay, Action action) { at(now_ + delay, std::move(action)); }
  // Runs once everything else of this instant has.
  void before_time_advances(Action action) { closing_.push_back(std::move(action)); }

  // Runs the next action. False when there is none.
  bool step();

 private:
  struct Event {
    SimTime time;
    std::uint64_t order;
    Action action;
  };
  static bool is_later(const Event& a, const Event& b);

  SimTime now_{};
  std::uint64_t added_ = 0;
  std::vector<Event> heap_;
  std::vector<Action> closing_;
};

}  // namespace mrlab
