#pragma once

#include <string_view>
#include <tuple>

#include "recording/recording.h"

// The tables of a recording, from which its SQL is made. Each also has an `id` column that counts from zero.
// A change here needs a new format version and a change to docs/recording.md. What an older format lacks is
// read as its default.
namespace mrlab::schema {

inline constexpr int application_id = 0x6D726C62;  // "mrlb"
inline constexpr int format_version = 2;

template <class Row, class Value>
struct Column {
  std::string_view name;
  Value Row::* member;
  std::string_view refers_to;  // the table whose ids it holds, if any
  int first_format = 1;

  constexpr Column since(int format) const { return {name, member, refers_to, format}; }
};

template <class Row, class Value>
constexpr Column<Row, Value> column(std::string_view name, Value Row::* member,
                                    std::string_view refers_to = {}) {
  return {name, member, refers_to};
}

template <class... Columns>
struct Table {
  std::string_view name;
  std::tuple<Columns...> columns;
  int first_format = 1;

  constexpr Table since(int format) const { return {name, columns, format}; }
};

template <class... Columns>
constexpr Table<Columns...> table(std::string_view name, Columns... columns) {
  return {name, {columns...}};
}

inline constexpr auto run = table(
    "run", column("name", &RunInfo::name), column("created_ms", &RunInfo::created_ms),
    column("status", &RunInfo::status), column("duration_ns", &RunInfo::duration),
    column("title", &RunInfo::title), column("description", &RunInfo::description),
    column("seed", &RunInfo::seed), column("recipe", &RunInfo::recipe), column("job", &RunInfo::job),
    column("map_source", &RunInfo::map_source), column("combine_source", &RunInfo::combine_source),
    column("reduce_source", &RunInfo::reduce_source), column("api", &RunInfo::api),
    column("has_combiner", &RunInfo::has_combiner), column("uses_combiner", &RunInfo::uses_combiner),
    column("maps", &RunInfo::maps), column("reduces", &RunInfo::reduces),
    column("has_every_record", &RunInfo::has_every_record),
    column("sort_buffer_size", &RunInfo::sort_buffer_size),
    column("spill_threshold", &RunInfo::spill_threshold), column("sort_factor", &RunInfo::sort_factor),
    column("shuffle_merge_threshold", &RunInfo::shuffle_merge_threshold),
    column("cluster", &RunInfo::cluster), column("scheduler", &RunInfo::scheduler),
    column("nodes", &RunInfo::nodes), column("racks", &RunInfo::racks),
    column("node_memory_mb", &RunInfo::node_memory_mb),
    column("min_allocation_mb", &RunInfo::min_allocation_mb), column("map_slots", &RunInfo::map_slots),
    column("reduce_slots", &RunInfo::reduce_slots), column("fatal_attempt", &RunInfo::fatal_attempt).since(2),
    column("sample_bytes", &RunInfo::sample_bytes).since(2),
    column("full_bytes", &RunInfo::full_bytes).since(2), column("is_grouped", &RunInfo::is_grouped).since(2),
    column("parent", &RunInfo::parent).since(2), column("branched_ns", &RunInfo::branched).since(2),
    column("note", &RunInfo::note).since(2), column("origin", &RunInfo::origin).since(2),
    column("job_id", &RunInfo::job_id).since(2), column("diagnostics", &RunInfo::diagnostics).since(2));

inline constexpr auto counters =
    table("counters", column("name", &CounterValue::counter), column("value", &CounterValue::value));

inline constexpr auto user_counters =
    table("user_counters", column("group_name", &UserCounter::group), column("name", &UserCounter::name),
          column("value", &UserCounter::value));

inline constexpr auto findings =
    table("findings", column("name", &Finding::id), column("severity", &Finding::severity),
          column("message", &Finding::message), column("evidence", &Finding::evidence),
          column("fix", &Finding::fix), column("source_line", &Finding::source_line))
        .since(2);

// `run` has a row for each job. The first job's other tables have their plain names, the second's end in _2,
// and so on.
inline std::string name_for_job(std::string_view table_name, std::size_t job) {
  return std::string(table_name) + (job == 0 ? "" : "_" + std::to_string(job + 1));
}

inline constexpr auto file_uses =
    table("file_uses", column("role", &FileUse::role), column("name", &FileUse::name),
          column("content_hash", &FileUse::content_hash));

// Calls visit(table, rows) for every table but `run`.
template <class SomeRecording, class Visit>
void for_each_table(SomeRecording& recording, const Visit& visit) {
  visit(counters, recording.counters);
  visit(user_counters, recording.user_counters);
  visit(findings, recording.findings);
  visit(file_uses, recording.file_uses);
  visit(table("files", column("path", &HdfsFile::path), column("size", &HdfsFile::size),
              column("block_size", &HdfsFile::block_size), column("first_block", &HdfsFile::first_block)),
        recording.layout.files);
  visit(table("blocks", column("file", &Block::file, "files"), column("first_byte", &Block::offset),
              column("length", &Block::length), column("replicas", &Block::replicas, "nodes")),
        recording.layout.blocks);

  auto& work = recording.work;
  visit(table("splits", column("file", &Split::file, "files"), column("first_byte", &Split::offset),
              column("length", &Split::length), column("hosts", &Split::hosts, "nodes"),
              column("serialized_size", &Split::serialized_size),
              column("description", &Split::description).since(2),
              column("further_blocks", &Split::further_blocks, "blocks").since(2)),
        work.splits);
  visit(table("tasks", column("kind", &Task::kind), column("number", &Task::number),
              column("first_operation", &Task::first_operation),
              column("operation_count", &Task::operation_count), column("log", &Task::log)),
        work.tasks);
  visit(table("operations", column("task", &Operation::task, "tasks"), column("kind", &Operation::kind),
              column("number", &Operation::number), column("reducer", &Operation::partition, "reducers"),
              column("cause", &Operation::cause), column("merged_by", &Operation::merged_by, "operations"),
              column("inputs", &Operation::inputs), column("records_in", &Operation::records_in),
              column("records_out", &Operation::records_out), column("bytes_in", &Operation::bytes_in),
              column("bytes_out", &Operation::bytes_out), column("line_bytes", &Operation::line_bytes),
              column("calls", &Operation::calls), column("counted_values", &Operation::counted_values),
              column("spilled_records", &Operation::spilled_records),
              column("disk_read", &Operation::disk_read), column("disk_written", &Operation::disk_written)),
        work.operations);
  visit(table("spill_parts", column("spill", &SpillPart::spill, "operations"),
              column("reducer", &SpillPart::partition, "reducers"), column("records", &SpillPart::records),
              column("bytes", &SpillPart::bytes), column("merged_by", &SpillPart::merged_by, "operations")),
        work.spill_parts);
  visit(table("segments", column("map", &Segment::map, "splits"),
              column("reducer", &Segment::partition, "reducers"), column("records", &Segment::records),
              column("bytes", &Segment::bytes), column("merged_by", &Segment::merged_by, "operations"),
              column("to_disk", &Segment::to_disk)),
        work.segments);
  visit(
      table("map_totals", column("records", &MapTotal::records), column("bytes", &MapTotal::bytes)).since(2),
      work.map_totals);
  visit(table("reducer_shares", column("share_from", &ReducerShare::from),
              column("share_to", &ReducerShare::to), column("to_disk", &ReducerShare::to_disk))
            .since(2),
        work.reducer_shares);
  visit(table("top_keys", column("spill", &KeyCount::spill, "operations"), column("key", &KeyCount::key),
              column("reducer", &KeyCount::partition, "reducers"), column("count", &KeyCount::count)),
        work.top_keys);
  visit(table("calls", column("operation", &Call::operation, "operations"),
              column("position", &Call::position), column("key", &Call::key), column("value", &Call::value),
              column("value_count", &Call::values), column("counted_values", &Call::counted_values),
              column("first_byte", &Call::offset), column("length", &Call::length),
              column("is_whole_task", &Call::is_whole_task), column("file", &Call::file, "files").since(2)),
        work.calls);
  visit(table("pairs", column("made_by", &Pair::made_by, "calls"),
              column("operation", &Pair::operation, "operations"), column("position", &Pair::position),
              column("key", &Pair::key), column("value", &Pair::value), column("bytes", &Pair::bytes),
              column("reducer", &Pair::partition, "reducers"), column("hash_code", &Pair::hash_code),
              column("sorted_position", &Pair::sorted_position), column("used_by", &Pair::used_by, "calls"),
              column("used_position", &Pair::used_position)),
        work.pairs);
  visit(table("followed_keys", column("map", &FollowedKey::map, "splits"), column("key", &FollowedKey::key),
              column("emitted", &FollowedKey::emitted)),
        work.followed_keys);
  visit(table("failures", column("task", &Failure::task, "tasks"), column("cause", &Failure::cause),
              column("log", &Failure::log)),
        work.failures);
  visit(
      table("user_counts", column("task", &UserCount::task, "tasks"), column("group_name", &UserCount::group),
            column("name", &UserCount::name), column("amount", &UserCount::amount)),
      work.user_counts);

  auto& timeline = recording.timeline;
  visit(table("devices", column("kind", &Device::kind), column("owner", &Device::owner, "nodes"),
              column("capacity", &Device::capacity)),
        timeline.devices);
  visit(table("attempts", column("kind", &Attempt::kind), column("task", &Attempt::task, "tasks"),
              column("node", &Attempt::node, "nodes"), column("lane_row", &Attempt::row, "attempts"),
              column("memory_mb", &Attempt::memory_mb), column("locality", &Attempt::locality),
              column("missed_offers", &Attempt::missed_offers), column("requested_ns", &Attempt::requested),
              column("start_ns", &Attempt::start), column("end_ns", &Attempt::end),
              column("number", &Attempt::number), column("outcome", &Attempt::outcome),
              column("failure", &Attempt::failure, "failures"), column("purpose", &Attempt::purpose).since(2),
              column("mishap", &Attempt::mishap).since(2),
              column("missing_block", &Attempt::missing_block, "blocks").since(2),
              column("given_up_ns", &Attempt::given_up).since(2)),
        timeline.attempts);
  visit(table("spans", column("attempt", &Span::attempt, "attempts"), column("phase", &Span::phase),
              column("operation", &Span::operation, "operations"),
              column("in_background", &Span::in_background), column("start_ns", &Span::start),
              column("end_ns", &Span::end), column("processor_ns", &Span::processor_time),
              column("is_cut_short", &Span::is_cut_short).since(2),
              column("fault_ns", &Span::fault_time).since(2),
              column("done_at_fault", &Span::done_at_fault).since(2)),
        timeline.spans);
  visit(table("transfers", column("span", &Transfer::span, "spans"), column("kind", &Transfer::kind),
              column("source", &Transfer::source, "nodes"), column("targets", &Transfer::targets, "nodes"),
              column("block", &Transfer::block, "blocks"), column("maps", &Transfer::maps, "splits"),
              column("bytes", &Transfer::bytes), column("start_ns", &Transfer::start),
              column("end_ns", &Transfer::end), column("is_cut_short", &Transfer::is_cut_short).since(2),
              column("grouped_maps", &Transfer::grouped_maps).since(2)),
        timeline.transfers);
  visit(table("loads", column("device", &Load::device, "devices"), column("at_ns", &Load::at),
              column("percent", &Load::percent)),
        timeline.loads);
  visit(table("progress", column("at_ns", &Progress::at), column("map", &Progress::map),
              column("reduce", &Progress::reduce)),
        timeline.progress);
  visit(table("incidents", column("kind", &Incident::kind), column("node", &Incident::node, "nodes"),
              column("block", &Incident::block, "blocks"), column("attempt", &Incident::attempt, "attempts"),
              column("source", &Incident::source, "nodes"), column("amount", &Incident::amount),
              column("since_ns", &Incident::since), column("at_ns", &Incident::at))
            .since(2),
        timeline.incidents);

  auto& real = recording.real;
  visit(table("hosts", column("name", &RealHost::name), column("rack", &RealHost::rack)).since(2),
        real.hosts);
  visit(table("settings", column("name", &RealSetting::name), column("value", &RealSetting::value)).since(2),
        real.settings);
  visit(table("attempt_counters", column("attempt", &AttemptCounter::attempt, "attempts"),
              column("name", &AttemptCounter::counter), column("value", &AttemptCounter::value))
            .since(2),
        real.attempt_counters);
}

}  // namespace mrlab::schema
