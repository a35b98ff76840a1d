#include "streaming/streaming.h"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "mapreduce/group_reader.h"
#include "streaming/key_fields.h"
#include "streaming/script.h"

namespace mrlab {
namespace {

constexpr std::int64_t longest_script_shown = 64 << 10;

std::string_view class_name(std::string_view name) { return name.substr(name.rfind('.') + 1); }
bool is_java_class(std::string_view command) { return command.starts_with("org.apache.hadoop."); }
bool passes_on(std::string_view reducer) {
  return reducer.empty() || reducer == "NONE" ||
         (is_java_class(reducer) && class_name(reducer) == "IdentityReducer");
}
bool is_aggregate(const std::string& reducer) { return absl::EqualsIgnoreCase(reducer, "aggregate"); }

class ScriptMapFunction : public MapFunction {
 public:
  ScriptMapFunction(const ScriptSetting& setting, const std::string& command, TaskEnvironment& task)
      : settings_(setting.settings), script_(setting, command, task) {}

  void map(std::span<const InputRecord> records, PairBatch& /*out*/) override {
    for (const InputRecord& record : records) {
      script_.write(record.text);
      script_.write("\n");
    }
  }
  void finish(PairBatch& out) override {
    script_.finish(settings_.map_output_separator, settings_.map_output_key_fields, out);
  }

 private:
  const JobSettings& settings_;
  Script script_;
};

class StreamingCode : public JobCode {
 public:
  StreamingCode(StreamingSpec spec, ScriptSetting setting)
      : spec_(std::move(spec)), setting_(std::move(setting)) {}

  Types map_output_types() const override { return {&text_type, &text_type}; }
  Types output_types() const override { return map_output_types(); }
  bool has_combiner() const override { return !spec_.combiner.empty() || is_aggregate(spec_.reducer); }

  std::unique_ptr<MapFunction> start_map(TaskEnvironment& task) const override {
    return std::make_unique<ScriptMapFunction>(setting_, spec_.mapper, task);
  }
  void combine(TaskEnvironment& task, GroupReader& groups, PairBatch& out) const override {
    is_aggregate(spec_.reducer) ? aggregate_->combine(task, groups, out)
                                : run_over_groups(spec_.combiner, task, groups, out);
  }
  void reduce(TaskEnvironment& task, GroupReader& groups, PairBatch& out) const override {
    is_aggregate(spec_.reducer) ? aggregate_->reduce(task, groups, out)
                                : run_over_groups(spec_.reducer, task, groups, out);
  }

 private:
  // As in the old API, every value goes with its group's first key.
  void run_over_groups(const std::string& command, TaskEnvironment& task, GroupReader& groups,
                       PairBatch& out) const {
    if (passes_on(command)) {
      while (groups.next_group()) {
        out.set_source(static_cast<std::uint32_t>(groups.groups() - 1));
        while (groups.next_value()) out.add(groups.key(), groups.value());
      }
      return;
    }
    const JobSettings& settings = setting_.settings;
    Script script(setting_, command, task);
    std::string line;
    while (groups.next_group()) {
      while (groups.next_value()) {
        line.assign(text_payload(groups.key()))
            .append(settings.reduce_input_separator)
            .append(text_payload(groups.value())) += '\n';
        for (std::int64_t copies = 1 + std::int64_t{groups.take_repeats()}; copies > 0; --copies)
          script.write(line);
      }
    }
    if (!task.is_map && command == spec_.reducer && groups.groups() > 0)
      task.remarks.push_back({"last-key", {text_type.text_of(groups.key())}});
    // Hadoop throws away what a reducer prints when it was given nothing.
    PairBatch discarded([](const PairBatch&) {});
    script.finish(settings.reduce_output_separator, settings.reduce_output_key_fields,
                  groups.groups() > 0 ? out : discarded);
  }

  StreamingSpec spec_;
  ScriptSetting setting_;
  std::shared_ptr<const JobCode> aggregate_ = aggregate_job().code;
};

// The shipped script that the command names, or else the command.
std::string source_of(const std::string& command, const SideFiles& files) {
  for (const std::string& word : split_command(command)) {
    const auto file = files.files().find(Path(word).lexically_normal());
    if (file != files.files().end() && file->second->size() <= longest_script_shown)
      return file->second->read_all();
  }
  return command.empty() ? "# There is no reducer script, so each pair is written as it is." : command;
}

}  // namespace

std::vector<std::string> split_command(std::string_view command) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (const char letter : command) {
    const bool is_quote = quote != 0 ? letter == quote : letter == '\'' || letter == '"';
    if (is_quote) quote = quote != 0 ? '\0' : letter;
    if (is_quote || (letter == ' ' && quote == 0)) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

void StreamingSpec::check() const {
  if (split_command(mapper).empty()) fail("a Streaming job needs a mapper; `cat` passes each line on");
  for (const std::string& command : {mapper, combiner, reducer}) {
    if (!command.empty() && split_command(command).empty()) fail("{} is not a command", in_quotes(command));
    if (is_java_class(command) && (command == mapper || !passes_on(command)))
      fail("mrlab cannot run the Java class {} in a Streaming job", command);
  }
  if (!partitioner.empty() && class_name(partitioner) != "KeyFieldBasedPartitioner" &&
      class_name(partitioner) != "HashPartitioner") {
    fail("the partitioner must be KeyFieldBasedPartitioner or HashPartitioner, not {}",
         in_quotes(partitioner, 100));
  }
  for (const std::string& variable : environment) {
    if (variable.find('=') == std::string::npos)
      fail("an environment variable is written NAME=value, not {}", in_quotes(variable));
  }
}

Job streaming_job(const StreamingSpec& spec, const Configuration& configuration,
                  std::shared_ptr<const SideFiles> files) {
  spec.check();
  const JobSettings settings = JobSettings::from(configuration);
  Job job{nullptr, {&text_type}};
  job.name = "streaming";
  job.sources = {source_of(spec.mapper, *files),
                 source_of(is_aggregate(spec.reducer) ? spec.reducer : spec.combiner, *files),
                 source_of(spec.reducer, *files)};
  if (spec.reducer == "NONE") job.with("mapreduce.job.reduces", "0");
  if (!settings.key_comparator.empty() && !settings.key_comparator_options.empty()) {
    job.keys.groups_by_whole_key = true;
    job.keys.sort_key = [fields = KeyFields(settings.key_comparator_options, settings.key_field_separator)](
                            Bytes key) { return fields.sort_key(text_payload(key)); };
  }
  if (class_name(spec.partitioner) == "KeyFieldBasedPartitioner") {
    const std::string options = settings.key_fields_for_partition > 0
                                    ? fmt::format("-k1,{}", settings.key_fields_for_partition)
                                    : settings.key_partitioner_options;
    job.keys.partitioner = [fields = KeyFields(options, settings.key_field_separator)](Bytes key,
                                                                                       int reduces) {
      return (fields.hash_code(text_payload(key)) & 0x7FFFFFFF) % reduces;
    };
  }
  job.code = std::make_shared<StreamingCode>(
      spec, ScriptSetting{settings, configuration.with_old_names(), spec.environment, std::move(files)});
  return job;
}

}  // namespace mrlab
