#include "calibration/least_squares.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace mrlab::calibration {
namespace {

constexpr int most_rounds = 25;
constexpr double least_gain = 0.002;

using Matrix = std::vector<Vector>;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// The matrix is positive definite, so it needs no pivoting.
Vector solve(Matrix matrix, Vector right) {
  for (std::size_t pivot = 0; pivot < right.size(); ++pivot) {
    for (std::size_t row = 0; row < right.size(); ++row) {
      const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
      for (std::size_t column = 0; column < right.size(); ++column)
        matrix[row][column] -= factor * matrix[pivot][column];
      right[row] -= factor * right[pivot];
    }
  }
  for (std::size_t row = 0; row < right.size(); ++row) right[row] /= matrix[row][row];
  return right;
}

// A row for each coordinate.
Matrix slopes_at(const std::function<Vector(const Vector&)>& residuals, const Vector& point, double step) {
  Matrix slopes;
  for (std::size_t index = 0; index < point.size(); ++index) {
    Vector moved = point;
    moved[index] += step;
    Vector& slope = slopes.emplace_back(residuals(moved));
    moved[index] -= 2 * step;
    std::ranges::transform(slope, residuals(moved), slope.begin(),
                           [&](double above, double below) { return (above - below) / (2 * step); });
  }
  return slopes;
}

Vector damped_step(const Matrix& slopes, const Vector& errors, double damping, const Vector& point) {
  Matrix normal(slopes.size());
  Vector gradient;
  for (std::size_t row = 0; row < slopes.size(); ++row) {
    for (const Vector& other : slopes) normal[row].push_back(dot(slopes[row], other));
    normal[row][row] += damping;
    gradient.push_back(dot(slopes[row], errors));
  }
  Vector next = solve(std::move(normal), std::move(gradient));
  std::ranges::transform(point, next, next.begin(),
                         [](double from, double back) { return from - std::clamp(back, -1.0, 1.0); });
  return next;
}

}  // namespace

Minimum minimize(const std::function<Vector(const Vector&)>& residuals, Vector start, double step) {
  Vector errors = residuals(start);
  Minimum best{std::move(start), dot(errors, errors)};
  for (int round = 0; round < most_rounds; ++round) {
    const Minimum before = best;
    const Vector errors_before = errors;
    const Matrix slopes = slopes_at(residuals, before.point, step);
    for (const double damping : {0.1, 1.0, 10.0, 100.0, 1000.0}) {
      Vector point = damped_step(slopes, errors_before, damping, before.point);
      Vector tried = residuals(point);
      if (dot(tried, tried) >= best.sum_of_squares) continue;
      errors = std::move(tried);
      best = {std::move(point), dot(errors, errors)};
    }
    if (best.sum_of_squares >= before.sum_of_squares * (1 - least_gain)) break;
  }
  return best;
}

}  // namespace mrlab::calibration
