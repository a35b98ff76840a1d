#include "mapreduce/job_settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "base/error.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "mapreduce/codec.h"

namespace mrlab {
namespace {

using S = JobSettings;
constexpr int int_max = std::numeric_limits<int>::max();
constexpr std::int64_t long_max = std::numeric_limits<std::int64_t>::max();
constexpr int day_ms = 86'400'000;
constexpr std::int64_t megabyte = 1 << 20;

struct Reader {
  std::string expects;                               // completes "<key> must be ..."
  std::function<bool(const std::string&, S&)> read;  // false for a wrong value
  bool has_effect = true;
};

struct Key {
  std::vector<std::string_view> names;  // the current one first
  Reader reader;
};

Reader whole(int S::* field, int lowest, int highest = int_max) {
  return {highest == int_max ? fmt::format("a whole number, {} or more", lowest)
                             : fmt::format("a whole number from {} to {}", lowest, with_commas(highest)),
          [=](const std::string& text, S& settings) {
            int& value = settings.*field;
            return absl::SimpleAtoi(text, &value) && value >= lowest && value <= highest;
          }};
}

// Hadoop's -1 asks for the default.
Reader task_memory(int S::* field) {
  const Reader number = whole(field, 1, 1 << 20);
  return {number.expects, [number](const std::string& text, S& settings) {
            return text == "-1" || number.read(text, settings);
          }};
}

// In milliseconds. Hadoop takes zero or less for no timeout.
Reader timeout(int S::* field) {
  return {"a whole number of milliseconds", [=](const std::string& text, S& settings) {
            std::int64_t ms = 0;
            if (!absl::SimpleAtoi(text, &ms)) return false;
            settings.*field = ms <= 0 || ms > int_max ? int_max : static_cast<int>(ms);
            return true;
          }};
}

template <class Field>
Reader size(Field S::* field, std::string expects, std::int64_t lowest, std::int64_t highest = long_max,
            std::int64_t bare_unit = 1) {
  return {std::move(expects), [=](const std::string& text, S& settings) {
            const std::optional<std::int64_t> bytes = parse_byte_size(text, bare_unit);
            settings.*field = bytes.value_or(0);
            return bytes && *bytes >= lowest && *bytes <= highest;
          }};
}

Reader fraction(float S::* field, bool may_be_zero = true) {
  return {may_be_zero ? "a number from 0 to 1" : "a number above 0, at most 1",
          [=](const std::string& text, S& settings) {
            float& value = settings.*field;
            return absl::SimpleAtof(text, &value) && (may_be_zero ? value >= 0 : value > 0) && value <= 1;
          }};
}

std::string word_of(const std::string& text) {
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
}

Reader flag(bool S::* field) {
  return {"true or false", [=](const std::string& text, S& settings) {
            settings.*field = word_of(text) == "true";
            return settings.*field || word_of(text) == "false";
          }};
}

Reader heap_option(std::optional<std::int64_t> S::* field) {
  return {"JVM options, with a size after any -Xmx", [=](const std::string& text, S& settings) {
            const std::size_t option = text.rfind("-Xmx");
            if (option == std::string::npos) return true;
            const std::string rest = text.substr(option + 4);
            settings.*field = parse_byte_size(rest.substr(0, rest.find(' ')));
            return (settings.*field).value_or(0) > 0;
          }};
}

Reader any_text(std::string S::* field, bool may_be_empty = true) {
  return {"some text", [=](const std::string& text, S& settings) {
            settings.*field = text;
            return may_be_empty || !text.empty();
          }};
}

Reader one_of(std::string S::* field, std::vector<std::string> words) {
  return {fmt::format("{}", fmt::join(words, " or ")), [=](const std::string& text, S& settings) {
            settings.*field = word_of(text);
            return std::ranges::count(words, settings.*field) > 0;
          }};
}

// Keeps the name without its package.
Reader java_class(std::string S::* field, std::vector<std::string> known) {
  return {fmt::format("the class {}", fmt::join(known, " or ")), [=](const std::string& text, S& settings) {
            settings.*field = text.substr(text.rfind('.') + 1);
            return std::ranges::count(known, settings.*field) > 0;
          }};
}

// A real key that changes nothing that mrlab models.
Reader inert() {
  return {"text", [](const std::string&, S&) { return true; }, false};
}

// A real key whose other values would change results in a way that mrlab does not model.
Reader only(const std::string& value) {
  return {value + " (mrlab does not model anything else)",
          [value](const std::string& text, S&) { return word_of(text) == value; }, false};
}

const std::vector<Key>& keys() {
  const char* any_size = "a size such as 4096, 64k or 128m";
  static const std::vector<Key> table = {
      {{"dfs.blocksize", "dfs.block.size"}, size(&S::block_size, any_size, 1)},
      {{"dfs.replication"}, whole(&S::replication, 1, 512)},
      {{"io.file.buffer.size"}, whole(&S::read_buffer_size, 1)},
      {{"mapreduce.input.fileinputformat.split.minsize", "mapred.min.split.size"},
       size(&S::split_min_size, any_size, 0)},
      {{"mapreduce.input.fileinputformat.split.maxsize", "mapred.max.split.size"},
       size(&S::split_max_size, any_size, 1)},
      {{"mapreduce.input.fileinputformat.input.dir.recursive", "mapred.input.dir.recursive"},
       flag(&S::input_recursive)},
      {{"mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs"},
       flag(&S::ignore_subfolders)},
      {{"mapreduce.job.maps", "mapred.map.tasks"}, whole(&S::map_count_hint, 0)},
      {{"mapreduce.job.reduces", "mapred.reduce.tasks"}, whole(&S::reduces, 0, limits::reduces)},
      {{"mapreduce.task.io.sort.mb", "io.sort.mb"},
       size(&S::sort_buffer_size, "megabytes up to 2047, or a size with its unit, from 64b", 64,
            2047 * megabyte, megabyte)},
      {{"mapreduce.map.sort.spill.percent", "io.sort.spill.percent"}, fraction(&S::spill_percent, false)},
      {{"mapreduce.task.io.sort.factor", "io.sort.factor"}, whole(&S::sort_factor, 2, 100'000)},
      {{"mapreduce.map.combine.minspills", "min.num.spills.for.combine"},
       whole(&S::min_spills_for_combine, 0)},
      {{"mapreduce.job.reduce.slowstart.completedmaps", "mapred.reduce.slowstart.completed.maps"},
       fraction(&S::slow_start)},
      {{"mapreduce.reduce.shuffle.parallelcopies", "mapred.reduce.parallel.copies"},
       whole(&S::parallel_copies, 1, 1000)},
      {{"mapreduce.reduce.memory.totalbytes", "mapred.job.reduce.total.mem.bytes"},
       size(&S::reduce_memory_total, any_size, 1)},
      {{"mapreduce.reduce.shuffle.input.buffer.percent", "mapred.job.shuffle.input.buffer.percent"},
       fraction(&S::shuffle_buffer_percent, false)},
      {{"mapreduce.reduce.shuffle.memory.limit.percent"}, fraction(&S::shuffle_memory_limit_percent)},
      {{"mapreduce.reduce.shuffle.merge.percent", "mapred.job.shuffle.merge.percent"},
       fraction(&S::shuffle_merge_percent, false)},
      {{"mapreduce.reduce.input.buffer.percent", "mapred.job.reduce.input.buffer.percent"},
       fraction(&S::reduce_input_buffer_percent)},
      {{"mapreduce.output.textoutputformat.separator", "mapred.textoutputformat.separator"},
       any_text(&S::output_separator)},
      {{"mapreduce.fileoutputcommitter.marksuccessfuljobs"}, flag(&S::write_success_marker)},
      {{"mapreduce.map.memory.mb", "mapred.job.map.memory.mb"}, task_memory(&S::map_memory_mb)},
      {{"mapreduce.reduce.memory.mb", "mapred.job.reduce.memory.mb"}, task_memory(&S::reduce_memory_mb)},
      {{"mapred.child.java.opts"}, heap_option(&S::child_heap)},
      {{"mapreduce.reduce.java.opts", "mapred.reduce.child.java.opts"}, heap_option(&S::reduce_heap)},
      {{"yarn.app.mapreduce.am.resource.mb"}, whole(&S::master_memory_mb, 1, 1 << 20)},
      {{"yarn.app.mapreduce.am.job.reduce.rampup.limit"}, fraction(&S::reduce_ramp_up)},
      {{"yarn.nodemanager.resource.memory-mb"}, whole(&S::node_memory_mb, 1, 1 << 24)},
      {{"yarn.scheduler.minimum-allocation-mb"}, whole(&S::min_allocation_mb, 1, 1 << 20)},
      {{"yarn.scheduler.maximum-allocation-mb"}, whole(&S::max_allocation_mb, 1, 1 << 24)},
      {{"yarn.scheduler.capacity.node-locality-delay"}, whole(&S::node_locality_delay, -1)},
      {{"mapreduce.tasktracker.map.tasks.maximum", "mapred.tasktracker.map.tasks.maximum"},
       whole(&S::map_slots, 1, 1000)},
      {{"mapreduce.tasktracker.reduce.tasks.maximum", "mapred.tasktracker.reduce.tasks.maximum"},
       whole(&S::reduce_slots, 1, 1000)},

      {{"mapreduce.map.output.compress", "mapred.compress.map.output"}, flag(&S::compress_map_output)},
      {{"mapreduce.map.output.compress.codec", "mapred.map.output.compression.codec"},
       java_class(&S::map_output_codec, codec_classes())},
      {{"mapreduce.output.fileoutputformat.compress", "mapred.output.compress"}, flag(&S::compress_output)},
      {{"mapreduce.output.fileoutputformat.compress.codec", "mapred.output.compression.codec"},
       java_class(&S::output_codec, codec_classes())},
      {{"mapreduce.map.maxattempts", "mapred.map.max.attempts"}, whole(&S::map_attempts, 1, 100)},
      {{"mapreduce.reduce.maxattempts", "mapred.reduce.max.attempts"}, whole(&S::reduce_attempts, 1, 100)},
      {{"mapreduce.am.max-attempts"}, whole(&S::master_attempts, 1, 100)},
      {{"mapreduce.map.speculative", "mapred.map.tasks.speculative.execution"}, flag(&S::speculate_maps)},
      {{"mapreduce.reduce.speculative", "mapred.reduce.tasks.speculative.execution"},
       flag(&S::speculate_reduces)},
      {{"mapreduce.job.speculative.retry-after-speculate"}, whole(&S::wait_after_backup_ms, 10)},
      {{"mapreduce.task.timeout", "mapred.task.timeout"}, timeout(&S::task_timeout_ms)},
      {{"yarn.nm.liveness-monitor.expiry-interval-ms", "mapred.tasktracker.expiry.interval"},
       whole(&S::node_expiry_ms, 1, day_ms)},
      {{"dfs.namenode.heartbeat.recheck-interval", "heartbeat.recheck.interval"},
       whole(&S::datanode_recheck_ms, 1, day_ms)},
      {{"dfs.client.socket-timeout", "dfs.socket.timeout"}, timeout(&S::hdfs_timeout_ms)},
      {{"mapreduce.reduce.shuffle.connect.timeout", "mapred.shuffle.connect.timeout"},
       timeout(&S::fetch_timeout_ms)},
      {{"mrlab.backup.rule"}, one_of(&S::backup_rule, {"estimate", "overdue"})},
      {{"mrlab.shuffle.model"}, one_of(&S::shuffle_model, {"auto", "exact", "grouped"})},
      {{"mrlab.check.reverse.values"}, flag(&S::reverses_values)},
      {{"mrlab.check.retry"}, flag(&S::retries_first_tasks)},
      {{"mrlab.task.hang.seconds"}, whole(&S::hang_seconds, 1)},
      {{"mrlab.task.output.limit"}, size(&S::task_output_limit, any_size, 1)},
      {{"stream.map.output.field.separator"}, any_text(&S::map_output_separator, false)},
      {{"stream.num.map.output.key.fields"}, whole(&S::map_output_key_fields, 1)},
      {{"stream.reduce.input.field.separator"}, any_text(&S::reduce_input_separator)},
      {{"stream.reduce.output.field.separator"}, any_text(&S::reduce_output_separator, false)},
      {{"stream.num.reduce.output.key.fields"}, whole(&S::reduce_output_key_fields, 1)},
      {{"stream.non.zero.exit.is.failure"}, flag(&S::non_zero_exit_fails)},
      {{"mapreduce.map.output.key.field.separator", "map.output.key.field.separator"},
       any_text(&S::key_field_separator, false)},
      {{"mapreduce.job.output.key.comparator.class", "mapred.output.key.comparator.class"},
       java_class(&S::key_comparator, {"KeyFieldBasedComparator"})},
      {{"mapreduce.partition.keycomparator.options", "mapred.text.key.comparator.options"},
       any_text(&S::key_comparator_options)},
      {{"mapreduce.partition.keypartitioner.options", "mapred.text.key.partitioner.options"},
       any_text(&S::key_partitioner_options)},
      {{"num.key.fields.for.partition"}, whole(&S::key_fields_for_partition, 1)},

      {{"stream.map.input.field.separator"}, inert()},
      {{"mapreduce.output.fileoutputformat.compress.type", "mapred.output.compression.type"}, inert()},
      {{"mapreduce.job.ubertask.enable"}, only("false")},
      {{"mapreduce.job.name", "mapred.job.name"}, inert()},
      {{"mapreduce.job.queuename", "mapred.job.queue.name"}, inert()},
      {{"mapreduce.job.priority", "mapred.job.priority"}, inert()},
      {{"mapreduce.map.java.opts", "mapred.map.child.java.opts"}, inert()},
      {{"mapreduce.map.cpu.vcores"}, inert()},
      {{"mapreduce.reduce.cpu.vcores"}, inert()},
      {{"mapreduce.reduce.merge.inmem.threshold", "mapred.inmem.merge.threshold"}, inert()},
      {{"mapreduce.fileoutputcommitter.algorithm.version"}, inert()},
      {{"mapreduce.framework.name"}, inert()},
      {{"fs.defaultFS", "fs.default.name"}, inert()},
      {{"dfs.namenode.fs-limits.min-block-size"}, inert()},
  };
  return table;
}

// Null for a key of the job's own.
const Key* find_key(std::string_view name) {
  const auto found =
      std::ranges::find_if(keys(), [&](const Key& key) { return std::ranges::count(key.names, name) > 0; });
  return found == keys().end() ? nullptr : &*found;
}

bool looks_like_hadoops(std::string_view name) {
  return std::ranges::any_of(std::array{"mapreduce.", "mapred.", "dfs.", "fs.", "io.", "yarn.", "stream.",
                                        "textinputformat.", "mrlab."},
                             [&](const char* prefix) { return name.starts_with(prefix); });
}

[[noreturn]] void reject_key(std::string_view name, const std::vector<std::string>& own_keys) {
  std::vector<std::string_view> names(own_keys.begin(), own_keys.end());
  for (const Key& key : keys()) names.insert(names.end(), key.names.begin(), key.names.end());
  fail("mrlab has no setting {}; the nearest is {}", in_quotes(name, 100), nearest_name(name, names));
}

std::int64_t share_of(std::int64_t bytes, float percent) {
  return static_cast<std::int64_t>(static_cast<float>(bytes) * percent);
}

}  // namespace

void Configuration::set(std::string_view key, std::string_view value) {
  if (find_key(key) == nullptr) {
    const bool is_own =
        std::ranges::count(own_keys_, key) > 0 ||
        (!key.empty() && (allows_any_key_ || (allows_any_own_key_ && !looks_like_hadoops(key))));
    if (!is_own) reject_key(key, own_keys_);
    values_[std::string(key)] = value;
    return;
  }
  const Key& known = *find_key(key);
  JobSettings trial;
  if (!known.reader.read(std::string(value), trial)) {
    fail("{} must be {}, not {}", key, known.reader.expects, in_quotes(value, 100));
  }
  values_[std::string(known.names[0])] = value;
}

void Configuration::set(std::string_view definition) {
  const std::size_t equals = definition.find('=');
  if (equals == std::string_view::npos)
    fail("a setting is written key=value, not {}", in_quotes(definition, 100));
  set(std::string(absl::StripAsciiWhitespace(std::string(definition.substr(0, equals)))),
      definition.substr(equals + 1));
}

std::map<std::string, std::string> Configuration::with_old_names() const {
  std::map<std::string, std::string> all = values_;
  for (const auto& [name, value] : values_) {
    const Key* key = find_key(name);
    if (key != nullptr) all[std::string(key->names.back())] = value;
  }
  return all;
}

JobSettings JobSettings::from(const Configuration& configuration) {
  JobSettings settings;
  for (const auto& [key, value] : configuration.values()) {
    if (const Key* known = find_key(key)) known->reader.read(value, settings);
  }
  settings.sort_buffer_size -= settings.sort_buffer_size % 16;
  return settings;
}

void JobSettings::check() const {
  if (reduces > 0 && largest_segment_in_memory() >= shuffle_merge_threshold()) {
    fail(
        "mapreduce.reduce.shuffle.memory.limit.percent ({}) must be below "
        "mapreduce.reduce.shuffle.merge.percent "
        "({})",
        byte_size(largest_segment_in_memory()), byte_size(shuffle_merge_threshold()));
  }
}

std::int64_t JobSettings::spill_threshold() const { return share_of(sort_buffer_size, spill_percent); }

std::int64_t JobSettings::shuffle_memory() const {
  const std::int64_t default_heap = divide_up(std::int64_t{reduce_memory_mb} * 4, 5) * megabyte;
  return share_of(reduce_memory_total.value_or(reduce_heap.value_or(child_heap.value_or(default_heap))),
                  shuffle_buffer_percent);
}

std::int64_t JobSettings::largest_segment_in_memory() const {
  return std::min<std::int64_t>(share_of(shuffle_memory(), shuffle_memory_limit_percent), int_max);
}

std::int64_t JobSettings::shuffle_merge_threshold() const {
  return share_of(shuffle_memory(), shuffle_merge_percent);
}

std::int64_t JobSettings::memory_kept_for_reduce() const {
  return share_of(shuffle_memory(), reduce_input_buffer_percent);
}

int JobSettings::container_mb(int requested_mb) const {
  return static_cast<int>(divide_up(requested_mb, min_allocation_mb)) * min_allocation_mb;
}

std::optional<std::string_view> modelled_name(std::string_view key) {
  const Key* known = find_key(key);
  return known != nullptr && known->reader.has_effect ? std::optional(known->names[0]) : std::nullopt;
}

std::vector<std::string_view> modelled_keys() {
  std::vector<std::string_view> names;
  for (const Key& key : keys()) {
    if (key.reader.has_effect) names.push_back(key.names[0]);
  }
  return names;
}

}  // namespace mrlab
