#include "scale/profile.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mapreduce/serialization.h"

namespace mrlab {
namespace {

// What a line of output may have besides its key, and still be taken for a summary of its values.
constexpr double longest_summary = 24;

void add(Operation& total, const Operation& operation) {
  for (const auto field :
       {&Operation::records_in, &Operation::records_out, &Operation::bytes_in, &Operation::bytes_out,
        &Operation::line_bytes, &Operation::calls, &Operation::counted_values}) {
    total.*field += operation.*field;
  }
  ++total.number;
}

// Chance alone makes a small sample uneven, by a variance as large as the mean count. Only what goes clearly
// beyond that is taken for skew.
std::vector<ReducerShare> shares_of(const std::vector<double>& counts, const std::vector<double>& sizes) {
  const auto reducers = static_cast<double>(counts.size());
  const double mean = std::accumulate(counts.begin(), counts.end(), 0.0) / reducers;
  const double total_size = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  double squares = 0;
  for (const double count : counts) squares += (count - mean) * (count - mean);
  const double variance = ratio(squares, reducers - 1);
  const bool is_skewed = total_size > 0 && variance > mean * (1 + 4 * std::sqrt(ratio(2, reducers - 1)));
  const double trust = is_skewed ? 1 - mean / variance : 0;

  std::vector<ReducerShare> shares;
  double from = 0;
  for (const double size : sizes) {
    const double to = std::min(1.0, from + trust * ratio(size, total_size) + (1 - trust) / reducers);
    shares.push_back({std::exchange(from, to), to});
  }
  if (!shares.empty()) shares.back().to = 1;
  return shares;
}

}  // namespace

Profile::Profile(const JobWork& sample, KeyGrowth growth)
    : growth_(std::move(growth)), reduces_(sample.reduces), empty_segment_bytes_(ifile_trailer_size) {
  for (const Split& split : sample.splits) input_bytes_ += split.length;
  std::vector<double> keys(reduces_);
  for (const Operation& operation : sample.operations) {
    if (operation.kind == OperationKind::map) add(mapped_, operation);
    if (operation.kind == OperationKind::spill) add(spilled_, operation);
    if (operation.kind != OperationKind::reduce) continue;
    add(reduced_, operation);
    keys[operation.task - sample.maps] = static_cast<double>(operation.calls);
  }
  const auto empty = std::ranges::find(sample.segments, 0, &Segment::records);
  if (empty != sample.segments.end()) empty_segment_bytes_ = empty->bytes;
  std::vector<double> records(reduces_);
  std::vector<double> bytes(reduces_);
  for (const Segment& segment : sample.segments) {
    records[segment.partition] += static_cast<double>(segment.records);
    bytes[segment.partition] +=
        static_cast<double>(std::max<std::int64_t>(segment.bytes - empty_segment_bytes_, 0));
  }
  key_shares_ = shares_of(keys, keys);
  shuffle_shares_ = combines() ? key_shares_ : shares_of(records, bytes);
}

Operation Profile::mapping(double input_bytes) const {
  const double factor = ratio(input_bytes, input_bytes_);
  Operation operation;
  operation.records_in = scaled(mapped_.records_in, factor);
  operation.records_out = scaled(mapped_.records_out, factor);
  operation.bytes_in = std::llround(input_bytes);
  operation.bytes_out = scaled(mapped_.bytes_out, factor);
  operation.line_bytes = scaled(mapped_.line_bytes, factor);
  return operation;
}

std::int64_t Profile::keys_in(std::int64_t pairs) const {
  return std::min<std::int64_t>(pairs,
                                std::llround(std::ceil(growth_.keys_in(static_cast<double>(pairs)) - 1e-6)));
}

double Profile::growth_of_key_size(std::int64_t pairs) const {
  return growth_.mean_key_size_in(static_cast<double>(pairs)) - growth_.mean_key_size_in(0);
}

Amount Profile::file_of(std::int64_t pairs) const {
  const std::int64_t trailers = empty_segment_bytes_ * reduces_;
  const double record_size =
      ratio(std::max<std::int64_t>(spilled_.bytes_out - trailers * spilled_.number, 0), spilled_.records_out);
  if (!combines()) return {pairs, trailers + scaled(pairs, record_size)};
  // A combiner that emits more than one pair for a key may not fold at all.
  const double kept = ratio(spilled_.records_out, spilled_.records_in);
  const bool folds = spilled_.records_out <= spilled_.calls;
  const std::int64_t records =
      folds ? scaled(keys_in(pairs), ratio(spilled_.records_out, spilled_.calls)) : scaled(pairs, kept);
  return {records,
          trailers + scaled(records, std::max(0.0, record_size + (folds ? growth_of_key_size(pairs) : 0)))};
}

bool Profile::writes_per_key() const {
  return reduced_.records_out <= reduced_.calls &&
         ratio(reduced_.bytes_out, reduced_.records_out) <= growth_.mean_key_size_in(0) + longest_summary;
}

Operation Profile::reducing(std::int64_t pairs, std::int64_t values) const {
  Operation operation;
  // A grouping comparator makes fewer groups than there are keys.
  const double key_factor = ratio(keys_in(pairs), keys_in(mapped_.records_out));
  operation.calls = std::min(values, scaled(reduced_.calls, key_factor));
  operation.counted_values = scaled(values, ratio(reduced_.counted_values, reduced_.records_in));
  const double pair_factor = ratio(pairs, mapped_.records_out);
  operation.records_out = reduced_.records_out <= reduced_.calls
                              ? scaled(operation.calls, ratio(reduced_.records_out, reduced_.calls))
                              : scaled(reduced_.records_out, pair_factor);
  const double line_size = ratio(reduced_.bytes_out, reduced_.records_out) + growth_of_key_size(pairs);
  operation.bytes_out = writes_per_key() ? scaled(operation.records_out, std::max(0.0, line_size))
                                         : scaled(reduced_.bytes_out, pair_factor);
  return operation;
}

}  // namespace mrlab
