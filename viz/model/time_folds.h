#pragma once

#include <vector>

#include "recording/replay.h"

namespace mrlab::viz {

// The long waits of a run, in which nothing happens and no device is in use. The timeline gives each only a
// little room, and so has seconds of its own: shown ones.
class TimeFolds {
 public:
  struct Fold {
    SimTime start;
    SimTime end;
    double shown_start;
    double shown_end;
  };

  TimeFolds() = default;
  explicit TimeFolds(const Replay& replay);

  const std::vector<Fold>& all() const { return folds_; }
  double shown(SimTime time) const;
  SimTime time_at(double shown_seconds) const;

 private:
  std::vector<Fold> folds_;
};

}  // namespace mrlab::viz
