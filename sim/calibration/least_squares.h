#pragma once

#include <functional>
#include <vector>

namespace mrlab::calibration {

using Vector = std::vector<double>;

struct Minimum {
  Vector point;
  double sum_of_squares;
};

// Finds a point near `start` where the residuals are small, by the Levenberg-Marquardt method. Slopes are
// taken over `step` each way, which should be wide enough to span the residuals' small jumps.
Minimum minimize(const std::function<Vector(const Vector&)>& residuals, Vector start, double step);

}  // namespace mrlab::calibration
