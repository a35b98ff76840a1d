#pragma once

#include <cstdint>
#include <map>

namespace mrlab {

// How the distinct keys among a job's map output grow with the number of its pairs.
class KeyGrowth {
 public:
  struct Sample {
    std::int64_t pairs = 0;
    std::map<std::int64_t, std::int64_t> keys_by_count;
    // The sample is cut into some dozens of stretches. A key's neighbouring ones count as one.
    std::int64_t keys_in_one_stretch = 0;
    std::int64_t keys_in_two_stretches = 0;
    std::int64_t key_bytes = 0;         // of the distinct keys
    std::int64_t single_key_bytes = 0;  // of those that come once
  };

  explicit KeyGrowth(Sample sample);

  double keys_in(double pairs) const;
  // Keys that turn up late are rare ones, and those are longer.
  double mean_key_size_in(double pairs) const;

 private:
  Sample sample_;
  double keys_ = 0;
  double exponent_ = 0;
  double decay_ = 0;
};

}  // namespace mrlab
