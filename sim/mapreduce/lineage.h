#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "mapreduce/attempt_code.h"
#include "mapreduce/record_stream.h"
#include "mapreduce/work.h"

// Which calls and pairs a run keeps. Tasks keep everything until the job proves too large. What survives then
// (a sample per task, and the followed keys) was marked by rules that do not depend on when that happened, so
// the result is the same at any thread count.
namespace mrlab {

// What all the tasks of a job share. Safe to use from several threads.
class LineageBudget {
 public:
  // A job with more input records or map output records than this is sampled.
  static constexpr std::int64_t record_limit = 100'000;

  LineageBudget(int tasks, std::int64_t input_bytes, std::vector<std::string> followed_keys);

  bool keeps_everything() const { return !exceeded_.load(std::memory_order_relaxed); }
  const std::vector<std::string>& followed_keys() const { return followed_keys_; }
  // One task's part of `total`, within bounds.
  int share(int total, int least, int most) const;

 private:
  friend class TaskLineage;
  void spend(std::atomic<std::int64_t>& account, std::int64_t amount);

  int tasks_;
  std::vector<std::string> followed_keys_;
  std::atomic<bool> exceeded_;
  std::atomic<std::int64_t> inputs_left_ = record_limit;
  std::atomic<std::int64_t> map_outputs_left_ = record_limit;
  std::atomic<std::int64_t> other_outputs_left_ = 4 * record_limit;
  std::atomic<std::int64_t> text_left_ = std::int64_t{64} << 20;
  std::atomic<Tag> last_tag_ = 0;
};

// One task's calls and pairs. Ids count from zero within the task until gather().
class TaskLineage {
 public:
  explicit TaskLineage(LineageBudget& budget);

  // Comes before all else.
  void show_map_output_as(PairTexts texts) { texts_ = std::move(texts); }
  std::string key_text(Bytes key) { return text_of(texts_.key, key); }

  // False once nothing more that map() does could be kept.
  bool watches_map() const { return sample_calls_left_ >= 0 || watches_everything(); }
  // `record` must stay valid until its last pair.
  void map_call(OperationId operation, std::int64_t position, const InputRecord& record);
  // The pairs from here on are the whole task's.
  void whole_task_map_call(OperationId operation, std::int64_t position);
  // `place` gives a pair that is kept its partition. Returns the tag for the pair to carry.
  Tag map_pair(OperationId operation, std::int64_t position, Bytes key, Bytes value,
               const std::function<void(Pair&)>& place);
  // Puts the current map() call before the combiner's calls, in case one of its later pairs is kept.
  void spill_interrupts_map() {
    if (!followed_.empty()) keep_pending_map_call(false);
  }
  // False once the tags given out so far can have no use.
  bool watches_everything() const { return budget_.keeps_everything() || !followed_.empty(); }
  void note_sorted(Tag tag, std::int64_t position);

  // Has the first calls of reduce() kept, and those for `keys`.
  void sample_reduce(std::vector<std::string> keys);
  bool watches_groups() const { return samples_groups_ || watches_everything(); }
  bool samples_group(std::int64_t position, Bytes key);
  bool keeps_everything() const { return budget_.keeps_everything(); }
  // Returns the call if it is kept. Only if so, tell of its values and pairs.
  std::optional<CallId> group_call(OperationId operation, std::int64_t position, Bytes key);
  void group_value(const Record& record);
  void group_ended(std::int64_t counted_values) { calls_[group_call_].call.counted_values = counted_values; }
  CallId whole_task_group_call(OperationId operation, std::int64_t position);
  Tag group_pair(CallId call, Bytes key, Bytes value, const PairTexts& texts, std::optional<int> partition);

  // Joins the tasks' lineage into `work`, whose tasks they match in order.
  static void gather(std::span<TaskLineage* const> tasks, const LineageBudget& budget, JobWork& work);

 private:
  struct KeptCall {
    Call call;
    bool in_sample;
    int sample_pairs_left = 0;
  };
  struct KeptPair {
    Pair pair;
    Tag tag;
    bool in_sample;
    bool followed;
  };
  struct Use {
    Tag tag;
    CallId call;
    std::int64_t position;
  };

  // For each tag, its pair in the job's work, if that is kept with its links.
  using PairsByTag = std::vector<std::optional<PairId>>;

  // Returns each call's id in `work`.
  std::vector<CallId> move_records_to(JobWork& work, OperationId first_operation, PairsByTag& pair_of_tag);
  void link_pairs(JobWork& work, const std::vector<CallId>& call_ids, const PairsByTag& pair_of_tag) const;
  std::string keep_text(std::string_view text);
  std::string text_of(const PairTexts::Append& append, Bytes bytes);
  FollowedKey* find_followed(Bytes key, const PairTexts& texts);
  void keep_pending_map_call(bool in_sample);
  Tag keep_pair(Pair pair, Bytes key, Bytes value, const PairTexts& texts, bool in_sample, bool followed);

  LineageBudget& budget_;
  PairTexts texts_;
  std::vector<FollowedKey> followed_;
  int sample_calls_left_;
  int sample_pairs_left_;
  int followed_pairs_left_;
  std::int64_t wanted_pairs_left_ = 10'000;  // of those that are the whole task's, and have a sampled key
  bool samples_groups_ = false;
  std::vector<std::string> sample_keys_;
  ByteBuffer text_;

  // The current map() call, which is copied only once it is known to be wanted.
  Call pending_call_;
  std::string_view pending_key_;
  std::string_view pending_line_;
  bool is_pending_ = false;
  CallId map_call_ = 0;  // once copied; a spill may put the combiner's calls after it

  CallId group_call_ = 0;
  std::vector<KeptCall> calls_;
  std::vector<KeptPair> pairs_;
  std::vector<Use> uses_;
  std::vector<std::pair<Tag, std::int64_t>> sorted_positions_;
};

}  // namespace mrlab
