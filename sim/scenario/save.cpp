#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "base/utf8.h"
#include "scenario/cluster_fields.h"
#include "scenario/faults.h"
#include "scenario/scenario.h"

namespace mrlab {
namespace {

constexpr std::int64_t most_inline_bytes = 64 << 10;

// Plain double-quoted strings keep every byte; the multi-line kinds would change line ends.
std::string toml_string(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(replace_invalid_utf8(text)),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string toml_list(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), toml_string);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

void add_line(std::string& text, std::string_view key, const auto& value) {
  text += fmt::format("{} = {}\n", key, value);
}

std::string describe_job(const Scenario& scenario) {
  std::string text;
  const auto add = [&text](std::string_view key, const auto& value) { add_line(text, key, value); };
  if (const std::optional<StreamingSpec>& spec = scenario.streaming) {
    text += "\n[streaming]\n";
    for (const auto& [key, value] : {std::pair("mapper", spec->mapper),
                                     {"combiner", spec->combiner},
                                     {"reducer", spec->reducer},
                                     {"partitioner", spec->partitioner}}) {
      if (!value.empty()) add(key, toml_string(value));
    }
    if (!spec->environment.empty()) add("environment", toml_list(spec->environment));
  }
  if (const std::optional<JavaSpec>& spec = scenario.java) {
    text += "\n[java]\n";
    add("file", toml_string(spec->file));
    if (!spec->main_class.empty()) add("main", toml_string(spec->main_class));
    add("arguments", toml_list(spec->arguments));
    add("user", toml_string(spec->user));
  }
  text += "\n[job]\n";
  if (!scenario.streaming && !scenario.java) add("name", toml_string(scenario.job));
  if (scenario.source) add("code", toml_string(*scenario.source));
  add("api", toml_string(std::string(name_of(scenario.api))));
  add("combiner", scenario.use_combiner);

  return text;
}

// Leaves out what equals the bundled base cluster's, unless `spell_out`.
std::string describe(const Scenario& scenario, bool spell_out) {
  const std::string base_name = scenario.cluster.scheduler == Scheduler::yarn ? "hadoop3" : "hadoop1";
  const ClusterSpec base = spell_out ? ClusterSpec() : parse_scenario("", "", base_name).cluster;
  std::string text = fmt::format("title = {}\n", toml_string(scenario.title));
  const auto add = [&text](std::string_view key, const auto& value) { add_line(text, key, value); };
  if (!scenario.description.empty()) add("description", toml_string(scenario.description));
  add("seed", scenario.seed);
  if (scenario.stands_for > 0) add("stands_for", scenario.stands_for);
  if (!scenario.followed_keys.empty()) add("follow", toml_list(scenario.followed_keys));

  text += "\n[cluster]\n";
  add("base", toml_string(base_name));
  if (scenario.cluster.name != base_name) add("name", toml_string(scenario.cluster.name));
  const auto add_fields = [&](const auto& fields) {
    for (const auto& field : fields) {
      const auto value = scenario.cluster.*field.member;
      if (spell_out || value != base.*field.member) add(field.key, value);
    }
  };
  add_fields(cluster_counts);
  add_fields(cluster_measures);

  text += describe_job(scenario);
  text += settings_as_toml(scenario.configuration);
  for (const Fault& fault : scenario.faults) text += fault_as_toml(fault, toml_string);
  return text;
}

}  // namespace

std::string settings_as_toml(const Configuration& configuration) {
  std::string text = "\n[settings]\n";
  for (const auto& [key, value] : configuration.values())
    add_line(text, toml_string(key), toml_string(value));
  return text;
}

std::string recipe_of(const Scenario& scenario) { return describe(scenario, true); }

void save_scenario(const Scenario& scenario, const Path& file) {
  std::string text = describe(scenario, false);
  const Path folder = unused_path(file.parent_path() / (file.stem().string() + "-input"));
  std::int64_t inline_bytes = 0;
  std::vector<Input> files = scenario.inputs;
  files.insert(files.end(), scenario.side_files.begin(), scenario.side_files.end());
  for (std::size_t index = 0; const Input& input : files) {
    text += fmt::format("\n[[{}]]\nname = {}\n", index < scenario.inputs.size() ? "input" : "file",
                        toml_string(input.name));
    ++index;
    if (inline_bytes + input.content->size() <= most_inline_bytes) {
      if (const std::string bytes = input.content->read_all(); is_utf8(bytes)) {
        inline_bytes += input.content->size();
        text += fmt::format("text = {}\n", toml_string(bytes));
        continue;
      }
    }
    const std::string copy = fmt::format("{}-{}", index, replace_invalid_utf8(base_name(input.name)));
    make_folders(folder);
    input.content->copy_to(File::create(folder / copy));
    text += fmt::format("path = {}\n", toml_string(folder.filename() / copy));
  }
  replace_file(file, text);
}

}  // namespace mrlab
