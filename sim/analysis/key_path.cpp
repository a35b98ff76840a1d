#include "analysis/key_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "analysis/narration.h"
#include "base/text.h"
#include "base/utf8.h"

namespace mrlab {

KeyPath::KeyPath(const Replay& replay, std::string key)
    : key_(std::move(key)),
      has_call_(replay.work().calls.size()),
      has_pair_(replay.work().pairs.size()),
      has_task_(replay.work().tasks.size()),
      has_operation_(replay.work().operations.size()),
      emitted_(replay.work().maps) {
  mark(replay);
  mark_places(replay);
  mark_merges(replay);
  if (!replay.work().has_every_record) coverage_ = Coverage::sample;
  for (const FollowedKey& followed : replay.work().followed_keys) {
    if (followed.key != key_) continue;
    if (coverage_ == Coverage::sample) coverage_ = Coverage::whole;
    if (followed.emitted > emitted_[followed.map]) coverage_ = Coverage::first_pairs;
    emitted_[followed.map] = followed.emitted;
  }
  summarize(replay);
}

// A call comes after the calls whose pairs it uses, so one pass each way reaches everything.
void KeyPath::mark(const Replay& replay) {
  const JobWork& work = replay.work();
  const RunIndex& index = replay.index();
  std::vector<bool> leads_to_key(work.calls.size());
  for (CallId call = 0; call < count_of(work.calls); ++call) {
    const bool has_key = work.calls[call].key == key_ && !work.calls[call].is_whole_task &&
                         replay.operation_of(work.calls[call]).kind != OperationKind::map;
    const bool descends = has_key || has_call_[call];
    leads_to_key[call] = has_key;
    for (const PairId pair : index.pairs_made_by[call]) {
      const bool is_key = work.pairs[pair].key == key_;
      if (is_key) leads_to_key[call] = true;
      if (!is_key && !descends) continue;
      has_pair_[pair] = true;
      if (work.pairs[pair].used_by) has_call_[*work.pairs[pair].used_by] = true;
    }
  }
  for (CallId call = count_of(work.calls) - 1; call >= 0; --call) {
    if (!leads_to_key[call]) continue;
    has_call_[call] = true;
    if (work.calls[call].is_whole_task) mark_inputs_of_task(replay, call, leads_to_key);
    for (const PairId pair : index.pairs_used_by[call])
      has_pair_[pair] = leads_to_key[work.pairs[pair].made_by] = true;
  }
}

// Any line of a map may have caused its pairs. Of a reducer's groups, those of the key did, or else any.
void KeyPath::mark_inputs_of_task(const Replay& replay, CallId whole_task, std::vector<bool>& leads_to_key) {
  is_by_task_ = true;
  const JobWork& work = replay.work();
  const Operation& operation = replay.operation_of(work.calls[whole_task]);
  const std::span<const CallId> groups = replay.index().calls_of_operation[work.calls[whole_task].operation];
  if (operation.kind != OperationKind::map) {
    if (std::ranges::any_of(groups, [&](CallId call) { return call != whole_task && leads_to_key[call]; }))
      return;
    for (const CallId call : groups) leads_to_key[call] = true;
    return;
  }
  for (CallId call = whole_task - 1;
       call >= 0 && replay.operation_of(work.calls[call]).task == operation.task; --call) {
    if (replay.operation_of(work.calls[call]).kind == OperationKind::map) leads_to_key[call] = true;
  }
}

void KeyPath::mark_places(const Replay& replay) {
  const JobWork& work = replay.work();

  for (CallId id = 0; id < count_of(work.calls); ++id) {
    if (!has_call_[id]) continue;
    const Call& call = work.calls[id];
    calls_.push_back(id);
    has_operation_[call.operation] = has_task_[replay.operation_of(call).task] = true;
    if (replay.operation_of(call).kind != OperationKind::map || call.is_whole_task) continue;
    lines_.push_back(id);
    const HdfsFile& file = replay.run().layout.files[work.file_of(call)];
    const std::int64_t offset =
        call.offset < 0 ? work.splits[replay.operation_of(call).task].offset : call.offset;
    blocks_.insert(file.block_at(std::min(offset, std::max<std::int64_t>(file.size - 1, 0))));
  }
  std::ranges::stable_sort(lines_, {}, [&](CallId call) {
    return std::pair(work.file_of(work.calls[call]), work.calls[call].offset);
  });

  for (PairId id = 0; id < count_of(work.pairs); ++id) {
    if (!has_pair_[id]) continue;
    const Pair& pair = work.pairs[id];
    const Operation& operation = work.operations[pair.operation];
    pairs_.push_back(id);
    has_operation_[pair.operation] = true;
    if (operation.kind == OperationKind::map) ++emitted_[operation.task];
    if (pair.partition) {
      partitions_.insert(*pair.partition);
      has_task_[work.reduce_task(*pair.partition)] = true;
      if (operation.kind == OperationKind::map) has_operation_[pair.operation + 1] = true;
    } else {
      outputs_.push_back(id);
    }
  }
}

void KeyPath::mark_merges(const Replay& replay) {
  const JobWork& work = replay.work();
  const auto mark_from = [&](std::optional<OperationId> merge) {
    for (; merge; merge = work.operations[*merge].merged_by) has_operation_[*merge] = true;
  };
  for (const SpillPart& part : work.spill_parts) {
    if (has_operation_[part.spill] && partitions_.contains(part.partition)) mark_from(part.merged_by);
  }
  for (const int partition : partitions_) {
    for (TaskId map = 0; map < work.maps; ++map) {
      if (has_task_[map]) mark_from(work.segment(map, partition).merged_by);
    }
  }
}

bool KeyPath::has_step(const Replay& replay, StepId id) const {
  const Step& step = replay.steps()[id];
  switch (step.kind) {
    case StepKind::call_made:
      return has_call(step.subject);
    case StepKind::pair_emitted:
      return has_pair(step.subject);
    case StepKind::operation_ended:
      return has_operation(step.subject) &&
             (replay.work().operations[step.subject].kind != OperationKind::map ||
              replay.work().reduces == 0);
    case StepKind::output_fetched: {
      const int partition = *replay.timeline().attempts[step.attempt].task - replay.work().maps;
      return std::ranges::any_of(replay.timeline().transfers[step.subject].maps,
                                 [&](TaskId map) { return has_segment(map, partition); });
    }
    default:
      return false;
  }
}

void KeyPath::summarize(const Replay& replay) {
  const JobWork& work = replay.work();
  const auto say = [this](std::string sentence) { summary_.push_back(std::move(sentence)); };
  if (coverage_ == Coverage::sample) {
    say(work.is_estimated() ? "This run is estimated, and keeps no records."
                            : "This run keeps only a sample, so the path has gaps.");
  } else if (is_empty()) {
    say("No pair has this key.");
  } else {
    const std::int64_t maps = std::ranges::count_if(emitted_, [](std::int64_t pairs) { return pairs > 0; });
    const std::int64_t emitted = std::reduce(emitted_.begin(), emitted_.end());
    if (is_by_task_) say("The job does not show which record made which pair.");
    say(fmt::format("{}{}{}, in {}", is_by_task_ ? "Some of " : "",
                    coverage_ == Coverage::whole ? "" : "The first ",
                    counted(std::ssize(lines_), "input line"), counted(maps, "split")));
    say(fmt::format("map() emitted {}", counted(emitted, "pair")));
    std::int64_t saved = 0;
    for (const CallId call : calls_) {
      const Operation& operation = replay.operation_of(work.calls[call]);
      if (!operation.ran_combiner()) continue;
      saved +=
          work.calls[call].values - std::ranges::count_if(replay.index().pairs_made_by[call],
                                                          [this](PairId pair) { return has_pair(pair); });
    }
    if (replay.run().info.uses_combiner && work.reduces > 0) {
      say(saved > 0 ? fmt::format("The combiner folded them into {}", with_commas(emitted - saved))
                    : "The combiner saved none: no spill held it twice");
    }
  }
  summarize_destination(replay);
}

void KeyPath::summarize_destination(const Replay& replay) {
  const JobWork& work = replay.work();
  const auto say = [this](std::string sentence) { summary_.push_back(std::move(sentence)); };
  if (partitions_.size() == 1) {
    const bool is_hashed =
        std::ranges::any_of(pairs_, [&](PairId pair) { return work.pairs[pair].hash_code.has_value(); });
    const std::string chooser = is_hashed ? fmt::format("hash % {}", work.reduces) : "The partitioner";
    say(work.reduces == 1 ? "It goes to the only reducer"
                          : fmt::format("{} sends it to reduce {}", chooser, *partitions_.begin()));
  }
  if (outputs_.size() == 1) {
    const Pair& output = work.pairs[outputs_[0]];
    say(fmt::format("{} gets {} {}", part_file_name(replay, work.operations[output.operation].task),
                    printable(output.key, 30), printable(output.value, 30)));
  } else if (!outputs_.empty()) {
    say(fmt::format("The output gets {}", counted(std::ssize(outputs_), "line")));
  }
}

}  // namespace mrlab
