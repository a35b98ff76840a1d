#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "base/numbers.h"
#include "mapreduce/work.h"
#include "scale/key_growth.h"

namespace mrlab {

struct Amount {
  std::int64_t records = 0;
  std::int64_t bytes = 0;
};

// What it takes to plan a map's spills and merges.
class MapProfile {
 public:
  virtual ~MapProfile() = default;
  // The map operation, for this much input.
  virtual Operation mapping(double input_bytes) const = 0;
  virtual double pair_size() const = 0;
  virtual bool combines() const = 0;
  // How often a combiner is called for this many pairs from map().
  virtual std::int64_t keys_in(std::int64_t pairs) const = 0;
  // A map's file of that many pairs from map(), after any combiner.
  virtual Amount file_of(std::int64_t pairs) const = 0;
  virtual std::int64_t empty_segment_bytes() const = 0;
};

// What a run on a sample says of the job at any size.
class Profile : public MapProfile {
 public:
  Profile(const JobWork& sample, KeyGrowth growth);

  Operation mapping(double input_bytes) const override;
  double pair_size() const override { return ratio(mapped_.bytes_out, mapped_.records_out); }
  bool combines() const override { return spilled_.calls > 0; }
  std::int64_t keys_in(std::int64_t pairs) const override;
  Amount file_of(std::int64_t pairs) const override;
  std::int64_t empty_segment_bytes() const override { return empty_segment_bytes_; }
  // All the reduce operations together, for that many pairs from map(), of which `values` reach them.
  Operation reducing(std::int64_t pairs, std::int64_t values) const;

  const std::vector<ReducerShare>& shuffle_shares() const { return shuffle_shares_; }
  const std::vector<ReducerShare>& key_shares() const { return key_shares_; }
  const std::vector<ReducerShare>& output_shares() const {
    return writes_per_key() ? key_shares_ : shuffle_shares_;
  }

 private:
  bool writes_per_key() const;
  double growth_of_key_size(std::int64_t pairs) const;

  KeyGrowth growth_;
  int reduces_;
  std::int64_t input_bytes_ = 0;
  std::int64_t empty_segment_bytes_;
  // Sums over the sample's operations of one kind.
  Operation mapped_;
  Operation spilled_;
  Operation reduced_;
  std::vector<ReducerShare> shuffle_shares_;
  std::vector<ReducerShare> key_shares_;
};

inline std::int64_t scaled(std::int64_t amount, double factor) {
  return std::llround(static_cast<double>(amount) * factor);
}

}  // namespace mrlab
