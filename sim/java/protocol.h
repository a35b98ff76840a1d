#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/byte_buffer.h"
#include "mapreduce/serialization.h"
#include "process/message.h"

// Between mrlab and the JVMs of the bridge. Each has four lanes, so that no request waits behind another.
namespace mrlab::java {

static_assert(std::endian::native == std::endian::little, "the bridge writes little-endian numbers");

// In the order of Kind.java.
enum class Kind : std::uint8_t {
  answer,
  refused,  // the cause
  pulse,    // on the files lane: whether the attempt has made progress, and if not, where it is

  remark,  // on the files lane: its kind and its facts

  // The driver's main lane.
  start,          // to it: the program and its arguments
  submit,         // from it: a job's settings and splits
  tasks_ended,    // to it: whether they succeeded
  committed,      // from it
  job_ended,      // to it: any failure, the times and the counters
  program_ended,  // from one that was told to stay for another `start`: the exit status

  // A task JVM's main lane.
  job,          // to it: which run of the program this is, and the settings for the attempts that follow
  attempt,      // to it
  types,        // from it: the map output's classes, and whether Hadoop's own order and partitioner are used
  events,       // from it: entries
  input_ended,  // from it: the bytes read; it then waits for `go_on`
  go_on,
  finished,  // from it: its counters
  failed,    // from it, on any lane: the cause

  // The main lane for a reducer, and the combiner's lane.
  groups,   // to it: whether to tell of the groups
  records,  // to it: entries, whose tag is twice the repeat count, plus one if their group's output is wanted
  records_ended,
  groups_ended,  // from it: the groups, the records read and the values taken

  // The keys lane. Each has a count, then byte strings after 4-byte lengths.
  rank,      // answered by the comparator's tie, and a 4-byte rank for each
  describe,  // after whether they are keys; answered by their texts
  stop_describing,

  // The files lane: see FileService.
  status,
  list,
  locate,
  open,
  read,
  release,
  create,
  write,
  flush,
  make_folder,
  rename,
  remove,
  set_permissions,
  set_owner,
  set_times,
  set_replication,
};

struct Message {
  Kind kind;
  Reader body;
};

// Three 4-byte numbers (the tag and two lengths), the key, the value, and then what numbers the tag calls
// for.
struct Entry {
  // A tag that is not negative makes it a pair.
  static constexpr std::int32_t call =
      -1;  // map(): offset, length, bytes read; else its first record, and the values taken before
  static constexpr std::int32_t whole_task = -2;  // the pairs up to the next call have no one cause
  static constexpr std::int32_t file = -3;        // the key is the path of the records that follow
  static constexpr std::int32_t consumed = -4;    // so many records are in groups that have been told of
  static constexpr std::size_t header_size = 12;

  // Takes it off the front of `bytes`.
  static Entry take(std::string_view& bytes) {
    if (bytes.size() < header_size) fail_broken();
    Entry entry{load_bytes<std::int32_t>(bytes.data()), {}, {}, nullptr};
    const std::size_t key_size = load_bytes<std::uint32_t>(bytes.data() + 4);
    const std::size_t value_size = load_bytes<std::uint32_t>(bytes.data() + 8);
    const std::size_t numbers = entry.tag == call ? 3 : static_cast<std::size_t>(entry.tag == consumed);
    const std::size_t size = header_size + key_size + value_size + 8 * numbers;
    if (size > bytes.size()) fail_broken();
    entry.key = {bytes.data() + header_size, key_size};
    entry.value = {entry.key.end(), value_size};
    entry.numbers = entry.value.end();
    bytes.remove_prefix(size);
    return entry;
  }
  std::int64_t number(std::size_t index) const { return load_bytes<std::int64_t>(numbers + 8 * index); }

  std::int32_t tag;
  Bytes key;
  Bytes value;
  const char* numbers;
};

}  // namespace mrlab::java
