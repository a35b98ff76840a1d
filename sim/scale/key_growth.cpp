#include "scale/key_growth.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbers.h"

namespace mrlab {
namespace {

// With this many more keys in one stretch than there are keys that come once, the sample is running text.
constexpr double clustering = 1.07;

double keys_with(const KeyGrowth::Sample& sample, std::int64_t count) {
  const auto found = sample.keys_by_count.find(count);
  return found == sample.keys_by_count.end() ? 0 : static_cast<double>(found->second);
}

}  // namespace

// Keys grow as pairs to some power (Heaps' law). At the sample's size that exponent is the share of the keys
// that come once (Good and Turing), and the keys that come twice tell how fast it is falling. Running text
// repeats a rare word close by, which says nothing of the rest of the input; there, stretches are counted.
KeyGrowth::KeyGrowth(Sample sample) : sample_(std::move(sample)) {
  for (const auto& [count, keys] : sample_.keys_by_count) keys_ += static_cast<double>(keys);
  const bool is_clustered =
      static_cast<double>(sample_.keys_in_one_stretch) > clustering * keys_with(sample_, 1);
  const double once = is_clustered ? static_cast<double>(sample_.keys_in_one_stretch) : keys_with(sample_, 1);
  const double twice =
      is_clustered ? static_cast<double>(sample_.keys_in_two_stretches) : keys_with(sample_, 2);
  exponent_ = ratio(once, keys_);
  decay_ = std::max(0.0, exponent_ - ratio(once - 2 * twice, once));
}

double KeyGrowth::keys_in(double pairs) const {
  const double factor = ratio(pairs, sample_.pairs);
  if (factor >= 1) {
    const double growth = std::log(factor);
    return keys_ * std::exp(exponent_ * (decay_ > 0 ? -std::expm1(-decay_ * growth) / decay_ : growth));
  }
  double keys = 0;
  for (const auto& [count, with_count] : sample_.keys_by_count)
    keys += static_cast<double>(with_count) * (1 - std::pow(1 - factor, static_cast<double>(count)));
  return keys;
}

double KeyGrowth::mean_key_size_in(double pairs) const {
  const double keys = keys_in(pairs);
  const auto bytes = static_cast<double>(sample_.key_bytes);
  if (keys <= keys_ || keys_with(sample_, 1) == 0) return ratio(bytes, keys_);
  return (bytes + (keys - keys_) * ratio(sample_.single_key_bytes, keys_with(sample_, 1))) / keys;
}

}  // namespace mrlab
