#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mrlab {

// Hadoop's configuration keys and their values as text. Holds only current names and valid values.
class Configuration {
 public:
  // Takes old names too. Fails on a key that mrlab does not know, naming the nearest, and on a wrong value.
  void set(std::string_view key, std::string_view value);
  // Takes "key=value".
  void set(std::string_view definition);
  // Lets set() take these keys of the job's own, with any value.
  void allow(const std::vector<std::string_view>& keys) {
    own_keys_.insert(own_keys_.end(), keys.begin(), keys.end());
  }
  // Or any key that does not look like one of Hadoop's.
  void allow_any_own_key() { allows_any_own_key_ = true; }
  // Or any key at all, for a job that runs on Hadoop's own classes.
  void allow_any_key() { allows_any_key_ = true; }
  // The values under their old names too.
  std::map<std::string, std::string> with_old_names() const;

  const std::map<std::string, std::string>& values() const { return values_; }
  bool operator==(const Configuration&) const = default;

 private:
  std::map<std::string, std::string> values_;
  std::vector<std::string> own_keys_;
  bool allows_any_own_key_ = false;
  bool allows_any_key_ = false;
};

// A configuration read into numbers. The defaults are Hadoop 3.4's; where it computes in float, so does this.
struct JobSettings {
  static JobSettings from(const Configuration& configuration);
  // Fails when values that are valid alone contradict each other.
  void check() const;

  std::int64_t block_size = std::int64_t{128} << 20;
  int replication = 3;

  std::int64_t split_min_size = 1;
  std::int64_t split_max_size = std::numeric_limits<std::int64_t>::max();
  int map_count_hint = 2;
  bool input_recursive = false;
  bool ignore_subfolders = false;
  int read_buffer_size = 4096;

  std::int64_t sort_buffer_size = std::int64_t{100} << 20;
  float spill_percent = 0.80F;
  int sort_factor = 10;
  int min_spills_for_combine = 3;

  int reduces = 1;
  float slow_start = 0.05F;
  int parallel_copies = 5;
  std::optional<std::int64_t> reduce_memory_total;
  float shuffle_buffer_percent = 0.70F;
  float shuffle_memory_limit_percent = 0.25F;
  float shuffle_merge_percent = 0.66F;
  float reduce_input_buffer_percent = 0;
  std::string output_separator = "\t";
  bool write_success_marker = true;

  bool compress_map_output = false;
  std::string map_output_codec = "DefaultCodec";  // a class name, without its package
  bool compress_output = false;
  std::string output_codec = "DefaultCodec";

  int map_attempts = 4;
  int reduce_attempts = 4;
  int master_attempts = 2;
  bool speculate_maps = true;
  bool speculate_reduces = true;
  int wait_after_backup_ms = 15'000;
  int task_timeout_ms = 600'000;
  int node_expiry_ms = 600'000;
  int datanode_recheck_ms = 300'000;
  int hdfs_timeout_ms = 60'000;
  int fetch_timeout_ms = 180'000;
  std::string backup_rule = "estimate";
  std::string shuffle_model = "auto";
  bool reverses_values = false;
  bool retries_first_tasks = false;
  int hang_seconds = 30;
  std::int64_t task_output_limit = std::int64_t{4} << 30;

  // Streaming's.
  std::string map_output_separator = "\t";
  int map_output_key_fields = 1;
  std::string reduce_input_separator = "\t";
  std::string reduce_output_separator = "\t";
  int reduce_output_key_fields = 1;
  bool non_zero_exit_fails = true;
  std::string key_field_separator = "\t";
  std::string key_comparator;
  std::string key_comparator_options;
  std::string key_partitioner_options;
  int key_fields_for_partition = 0;

  int map_memory_mb = 1024;
  int reduce_memory_mb = 1024;
  std::optional<std::int64_t> child_heap;
  std::optional<std::int64_t> reduce_heap;
  int master_memory_mb = 1536;
  int node_memory_mb = 8192;
  int min_allocation_mb = 1024;
  int max_allocation_mb = 8192;
  int node_locality_delay = 40;
  float reduce_ramp_up = 0.5F;
  int map_slots = 2;
  int reduce_slots = 2;

  // The sort buffer's fill, in bytes, at which a spill starts.
  std::int64_t spill_threshold() const;
  // A reducer's memory for fetched segments, and the three limits within it.
  std::int64_t shuffle_memory() const;
  std::int64_t largest_segment_in_memory() const;
  std::int64_t shuffle_merge_threshold() const;
  std::int64_t memory_kept_for_reduce() const;
  // What YARN grants for a request.
  int container_mb(int requested_mb) const;
  bool operator==(const JobSettings&) const = default;
};

// The current name of every key that has an effect.
std::vector<std::string_view> modelled_keys();
// The current name of a key that has an effect, given any of its names.
std::optional<std::string_view> modelled_name(std::string_view key);

}  // namespace mrlab
