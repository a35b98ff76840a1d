#include "java/group_exchange.h"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

namespace mrlab::java {
namespace {

constexpr std::size_t message_size = 60 << 10;

// Keeps the records that were sent until the JVM says which groups they were in.
class Replayer {
 public:
  Replayer(GroupObserver& observer, KeyService& keys) : observer_(observer), keys_(keys) {}

  void keep(std::string_view entries, std::vector<Tag> tags) {
    chunks_.push_back({std::string(entries), std::move(tags)});
  }

  // Gives the current group the records before this index.
  void advance_to(std::int64_t index) {
    while (position_ < index) {
      load_record();
      Record part = record_;
      part.repeat = static_cast<std::uint32_t>(std::min<std::int64_t>(record_.repeat, index - position_));
      record_.repeat -= part.repeat;
      position_ += part.repeat;
      if (!is_observed_) continue;
      const KeyService::Expecting expecting(keys_, chunks_.front().entries);
      observer_.group_has(part);
    }
  }

  void end_group(std::int64_t next_record, std::int64_t values_taken) {
    advance_to(next_record);
    if (std::exchange(is_observed_, false))
      observer_.group_ends(position_ - group_start_, values_taken - taken_before_group_);
  }

  void begin_group(std::int64_t first_record, std::int64_t values_taken) {
    end_group(first_record, values_taken);
    load_record();
    group_start_ = position_;
    taken_before_group_ = values_taken;
    const KeyService::Expecting expecting(keys_, chunks_.front().entries);
    is_observed_ = observer_.group_begins(record_.key);
  }

 private:
  struct Chunk {
    std::string entries;
    std::vector<Tag> tags;
  };

  void load_record() {
    if (record_.repeat > 0) return;
    if (rest_.empty()) {
      if (next_tag_ > 0) chunks_.pop_front();
      if (chunks_.empty()) fail_broken();
      rest_ = chunks_.front().entries;
      next_tag_ = 0;
    }
    const Entry entry = Entry::take(rest_);
    record_ = {entry.key, entry.value, static_cast<std::uint32_t>(entry.tag) >> 1,
               chunks_.front().tags[next_tag_++]};
  }

  GroupObserver& observer_;
  KeyService& keys_;
  std::deque<Chunk> chunks_;
  std::string_view rest_;  // of the first
  std::size_t next_tag_ = 0;
  Record record_{{}, {}, 0, 0};  // with the repeats that are left
  std::int64_t position_ = 0;
  bool is_observed_ = false;
  std::int64_t group_start_ = 0;
  std::int64_t taken_before_group_ = 0;
};

class Exchanger {
 public:
  Exchanger(const GroupExchange& exchange, GroupObserver* observer, PairBatch& out)
      : exchange_(exchange), observer_(observer), out_(out) {
    if (observer != nullptr) replayer_.emplace(*observer, exchange.keys);
  }

  GroupTotals run(RecordStream& records) {
    send(Writer(Kind::groups).number(observer_ != nullptr ? 1 : 0).finish());
    while (send_some(records)) {
    }
    send(Writer(Kind::records_ended).finish());
    while (!totals_) take(exchange_.jvm.expect(exchange_.lane, {Kind::events, Kind::groups_ended}));
    return *totals_;
  }

 private:
  void send(std::string_view message) {
    exchange_.lane.send(message, std::bind_front(&Exchanger::take, this));
  }

  bool send_some(RecordStream& records) {
    Writer message(Kind::records);
    std::vector<Tag> tags;
    Record record;
    bool has_more = true;
    while (message.size() < message_size && (has_more = records.next(record))) {
      char* at = message.extend(Entry::header_size + record.key.size() + record.value.size()).data();
      at = store_bytes(at, std::array{record.repeat << 1, static_cast<std::uint32_t>(record.key.size()),
                                      static_cast<std::uint32_t>(record.value.size())});
      copy_bytes(copy_bytes(at, record.key), record.value);
      tags.push_back(record.tag);
    }
    if (tags.empty()) return false;
    if (replayer_) {
      if (exchange_.sends_wanted_only) mark_wanted(message.body());
      replayer_->keep({message.body().data(), message.body().size()}, std::move(tags));
    }
    send(message.finish());
    return has_more && !exchange_.lane.has_ended();
  }

  void mark_wanted(std::span<char> entries) {
    std::string_view rest(entries.data(), entries.size());
    const KeyService::Expecting expecting(exchange_.keys, rest);
    while (!rest.empty()) {
      char& lowest_byte_of_tag = entries[entries.size() - rest.size()];
      if (observer_->may_want(Entry::take(rest).key, groups_)) lowest_byte_of_tag |= 1;
    }
  }

  void take(Message message) {
    Jvm::check_kind(message, {Kind::events, Kind::groups_ended});
    if (message.kind == Kind::groups_ended) {
      totals_ = {message.body.number(), message.body.number(), message.body.number()};
      if (replayer_) replayer_->end_group(totals_->values, totals_->values_taken);
      return;
    }
    const KeyService::Expecting expecting(exchange_.keys,
                                          exchange_.sends_wanted_only ? "" : message.body.rest());
    for (std::string_view rest = message.body.rest(); !rest.empty();) take_entry(Entry::take(rest));
    out_.flush();
  }

  void take_entry(const Entry& entry) {
    if (entry.tag >= 0) {
      exchange_.check_pair(entry);
      out_.add(entry.key, entry.value);
    } else if (!replayer_) {
      return;
    } else if (entry.tag == Entry::consumed) {
      replayer_->advance_to(entry.number(0));
    } else if (entry.tag == Entry::whole_task) {
      out_.set_source(PairBatch::whole_task);
      is_whole_task_ = true;
    } else {
      // The task's own call comes before the groups that follow it.
      if (std::exchange(is_whole_task_, false)) out_.flush();
      replayer_->begin_group(entry.number(0), entry.number(1));
      out_.set_source(static_cast<std::uint32_t>(groups_++));
    }
  }

  const GroupExchange& exchange_;
  GroupObserver* observer_;
  PairBatch& out_;
  std::optional<Replayer> replayer_;
  std::int64_t groups_ = 0;
  bool is_whole_task_ = false;
  std::optional<GroupTotals> totals_;
};

}  // namespace

GroupTotals exchange_groups(const GroupExchange& exchange, RecordStream& records, GroupObserver* observer,
                            PairBatch& out) {
  return Exchanger(exchange, observer, out).run(records);
}

}  // namespace mrlab::java
