#include "mapreduce/lineage.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/numbers.h"

namespace mrlab {
namespace {

constexpr std::int64_t largest_input_kept_whole = std::int64_t{16} << 20;
constexpr std::size_t longest_text = 64 << 10;
constexpr std::size_t longest_sample_text = 1 << 10;
constexpr std::int64_t previewed_values = 12;
constexpr int sample_pairs_of_group = 20;

}  // namespace

LineageBudget::LineageBudget(int tasks, std::int64_t input_bytes, std::vector<std::string> followed_keys)
    : tasks_(std::max(tasks, 1)),
      followed_keys_(std::move(followed_keys)),
      exceeded_(input_bytes > largest_input_kept_whole) {
  std::ranges::sort(followed_keys_);
  followed_keys_.erase(std::ranges::unique(followed_keys_).begin(), followed_keys_.end());
}

int LineageBudget::share(int total, int least, int most) const {
  return std::clamp(total / tasks_, least, most);
}

void LineageBudget::spend(std::atomic<std::int64_t>& account, std::int64_t amount) {
  if (keeps_everything() && account.fetch_sub(amount, std::memory_order_relaxed) < amount) exceeded_ = true;
}

TaskLineage::TaskLineage(LineageBudget& budget)
    : budget_(budget),
      sample_calls_left_(budget.share(10'000, 1, 12)),
      sample_pairs_left_(budget.share(40'000, 2, 120)),
      followed_pairs_left_(budget.share(2 * LineageBudget::record_limit, 10, LineageBudget::record_limit)) {
  for (const std::string& key : budget.followed_keys()) followed_.push_back({0, key, 0});
}

std::string TaskLineage::keep_text(std::string_view text) {
  text = text.substr(0, longest_text);
  budget_.spend(budget_.text_left_, std::ssize(text));
  return std::string(budget_.keeps_everything() ? text : text.substr(0, longest_sample_text));
}

std::string TaskLineage::text_of(const PairTexts::Append& append, Bytes bytes) {
  text_.clear();
  append(bytes, text_);
  return std::string(text_.view());
}

FollowedKey* TaskLineage::find_followed(Bytes key, const PairTexts& texts) {
  if (followed_.empty()) return nullptr;
  text_.clear();
  texts.key(key, text_);
  const auto found = std::ranges::find(followed_, text_.view(), &FollowedKey::key);
  return found == followed_.end() ? nullptr : &*found;
}

void TaskLineage::map_call(OperationId operation, std::int64_t position, const InputRecord& record) {
  budget_.spend(budget_.inputs_left_, 1);
  pending_call_.operation = operation;
  pending_call_.position = position;
  pending_call_.values = 1;
  pending_call_.offset = record.offset;
  pending_call_.length = record.length;
  pending_call_.is_whole_task = false;
  pending_call_.file = record.file < 0 ? std::nullopt : std::optional(record.file);
  pending_key_ = record.key;
  pending_line_ = record.text;
  is_pending_ = true;
  if (sample_calls_left_ >= 0) --sample_calls_left_;
  const bool in_sample = sample_calls_left_ >= 0;
  if (in_sample || budget_.keeps_everything()) keep_pending_map_call(in_sample);
}

void TaskLineage::whole_task_map_call(OperationId operation, std::int64_t position) {
  pending_call_ = {};
  pending_call_.operation = operation;
  pending_call_.position = position;
  pending_call_.is_whole_task = true;
  pending_key_ = pending_line_ = {};
  is_pending_ = true;
  if (sample_pairs_left_ > 0) sample_calls_left_ = std::max(sample_calls_left_, 0);
}

void TaskLineage::keep_pending_map_call(bool in_sample) {
  if (std::exchange(is_pending_, false)) {
    map_call_ = count_of(calls_);
    calls_.push_back({pending_call_, false});
    calls_.back().call.key = keep_text(pending_key_);
    calls_.back().call.value = keep_text(pending_line_);
  }
  calls_[map_call_].in_sample |= in_sample;
}

Tag TaskLineage::map_pair(OperationId operation, std::int64_t position, Bytes key, Bytes value,
                          const std::function<void(Pair&)>& place) {
  budget_.spend(budget_.map_outputs_left_, 1);
  FollowedKey* followed_key = find_followed(key, texts_);
  const bool followed = followed_key != nullptr && followed_key->emitted++ < followed_pairs_left_;
  const bool sampled = sample_calls_left_ >= 0 && sample_pairs_left_ > 0;
  if (sampled) --sample_pairs_left_;
  if (!followed && !sampled && !budget_.keeps_everything()) return 0;

  keep_pending_map_call(followed || sampled);
  Pair pair;
  pair.made_by = map_call_;
  pair.operation = operation;
  pair.position = position;
  place(pair);
  return keep_pair(std::move(pair), key, value, texts_, followed || sampled, followed);
}

Tag TaskLineage::keep_pair(Pair pair, Bytes key, Bytes value, const PairTexts& texts, bool in_sample,
                           bool followed) {
  pair.key = keep_text(text_of(texts.key, key));
  pair.value = keep_text(text_of(texts.value, value));
  pair.bytes = std::ssize(key) + std::ssize(value);
  const bool travels = pair.partition && (followed || budget_.keeps_everything());
  const Tag tag = travels ? ++budget_.last_tag_ : 0;
  pairs_.push_back({std::move(pair), tag, in_sample, followed});
  return tag;
}

void TaskLineage::note_sorted(Tag tag, std::int64_t position) {
  sorted_positions_.emplace_back(tag, position);
}

void TaskLineage::sample_reduce(std::vector<std::string> keys) {
  samples_groups_ = true;
  sample_keys_ = std::move(keys);
}

bool TaskLineage::samples_group(std::int64_t position, Bytes key) {
  const bool is_early = samples_groups_ && position < sample_calls_left_;
  return is_early || std::ranges::find(sample_keys_, key) != sample_keys_.end() ||
         find_followed(key, texts_) != nullptr;
}

std::optional<CallId> TaskLineage::group_call(OperationId operation, std::int64_t position, Bytes key) {
  const bool in_sample = samples_group(position, key);
  if (!in_sample && !budget_.keeps_everything()) return std::nullopt;
  Call call;
  call.operation = operation;
  call.position = position;
  call.key = keep_text(key_text(key));
  group_call_ = count_of(calls_);
  calls_.push_back({std::move(call), in_sample, in_sample ? sample_pairs_of_group : 0});
  return group_call_;
}

CallId TaskLineage::whole_task_group_call(OperationId operation, std::int64_t position) {
  Call call;
  call.operation = operation;
  call.position = position;
  call.is_whole_task = true;
  calls_.push_back({std::move(call), false, samples_groups_ ? sample_pairs_of_group : 0});
  return count_of(calls_) - 1;
}

void TaskLineage::group_value(const Record& record) {
  Call& call = calls_[group_call_].call;
  if (record.tag != 0) uses_.push_back({record.tag, group_call_, call.values});
  const std::int64_t total = call.values + record.repeat;
  for (; call.values < std::min(total, previewed_values); ++call.values) {
    if (call.values > 0) call.value += ", ";
    call.value += text_of(texts_.value, record.value).substr(0, longest_sample_text / previewed_values - 4);
  }
  if (call.values == previewed_values && total > previewed_values) call.value += ", …";
  call.values = total;
}

Tag TaskLineage::group_pair(CallId call, Bytes key, Bytes value, const PairTexts& texts,
                            std::optional<int> partition) {
  budget_.spend(budget_.other_outputs_left_, 1);
  KeptCall& maker = calls_[call];
  const bool has_wanted_key = maker.call.is_whole_task && (find_followed(key, texts) != nullptr ||
                                                           std::ranges::count(sample_keys_, key) > 0);
  const bool in_sample = maker.sample_pairs_left > 0 || (has_wanted_key && wanted_pairs_left_-- > 0);
  if (maker.sample_pairs_left > 0) --maker.sample_pairs_left;
  if (!in_sample && !budget_.keeps_everything()) return 0;
  maker.in_sample |= in_sample;
  Pair pair;
  pair.made_by = call;
  pair.operation = maker.call.operation;
  pair.position = maker.call.position;
  pair.partition = partition;
  // Only a followed key's combiner calls are in the sample.
  return keep_pair(std::move(pair), key, value, texts, in_sample, in_sample && partition);
}

std::vector<CallId> TaskLineage::move_records_to(JobWork& work, OperationId first_operation,
                                                 PairsByTag& pair_of_tag) {
  const bool everything = work.has_every_record;
  const auto adopt = [&](auto& record) {
    record.operation += first_operation;
    for (std::string* text : {&record.key, &record.value}) {
      if (!everything && text->size() > longest_sample_text) text->resize(longest_sample_text);
    }
    return std::move(record);
  };
  std::vector<CallId> call_ids;
  for (auto& [call, in_sample, pairs_left] : calls_) {
    call_ids.push_back(count_of(work.calls));
    if (everything || in_sample) work.calls.push_back(adopt(call));
  }
  for (auto& [pair, tag, in_sample, followed] : pairs_) {
    if (tag != 0 && (everything || followed)) pair_of_tag[tag] = count_of(work.pairs);
    pair.made_by = call_ids[pair.made_by];
    if (everything || in_sample) work.pairs.push_back(adopt(pair));
  }
  return call_ids;
}

void TaskLineage::link_pairs(JobWork& work, const std::vector<CallId>& call_ids,
                             const PairsByTag& pair_of_tag) const {
  for (const auto& [tag, position] : sorted_positions_) {
    if (pair_of_tag[tag]) work.pairs[*pair_of_tag[tag]].sorted_position = position;
  }
  for (const Use& use : uses_) {
    if (!pair_of_tag[use.tag] || !(work.has_every_record || calls_[use.call].in_sample)) continue;
    Pair& pair = work.pairs[*pair_of_tag[use.tag]];
    pair.used_by = call_ids[use.call];
    pair.used_position = use.position;
  }
}

void TaskLineage::gather(std::span<TaskLineage* const> tasks, const LineageBudget& budget, JobWork& work) {
  work.has_every_record = budget.keeps_everything();
  PairsByTag pair_of_tag(budget.last_tag_ + 1);
  // A pair is used by its own task or by a later one.
  for (TaskId task = 0; task < count_of(tasks); ++task) {
    TaskLineage& lineage = *tasks[task];
    lineage.link_pairs(work, lineage.move_records_to(work, work.tasks[task].first_operation, pair_of_tag),
                       pair_of_tag);
    for (const FollowedKey& followed : lineage.followed_) {
      // The first map has a row for every key, so that one never emitted is known to have been followed.
      if (followed.emitted > 0 || (task == 0 && work.maps > 0))
        work.followed_keys.push_back({task, followed.key, followed.emitted});
    }
  }
}

}  // namespace mrlab
