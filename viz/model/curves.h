#pragma once

#include <array>
#include <vector>

#include "viz/model/time_folds.h"

namespace mrlab::viz {

// A quantity over a whole run, as its mean in each of some hundred buckets of shown seconds.
class Curve {
 public:
  // Over the buckets that these shown seconds touch.
  double mean(double from, double to) const;
  double peak() const { return peak_; }

 private:
  friend class Curves;
  std::vector<double> values_;
  double bucket_seconds_ = 1;
  double peak_ = 0;
};

// A run at a glance, whatever the number of its nodes.
class Curves {
 public:
  Curves(const Replay& replay, const TimeFolds& folds);

  // In bytes a second. A transfer counts evenly over its time.
  const Curve& rate(TransferKind kind) const { return rates_[static_cast<int>(kind)]; }
  // The number of attempts in the phase.
  const Curve& attempts(Phase phase) const { return attempts_[static_cast<int>(phase)]; }
  double most_attempts() const { return most_attempts_; }

 private:
  std::array<Curve, names_of<TransferKind>.size()> rates_;
  std::array<Curve, names_of<Phase>.size()> attempts_;
  double most_attempts_ = 0;
};

}  // namespace mrlab::viz
