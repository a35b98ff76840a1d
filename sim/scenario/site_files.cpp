#include "scenario/site_files.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"

namespace mrlab {
namespace {

namespace fs = std::filesystem;

// As in Hadoop.
constexpr int most_substitutions = 20;
constexpr int deepest_include = 8;

std::string read_limited(const Path& file) {
  if (File::open(file).version().size > limits::scenario_bytes)
    fail("{} is over {}, too large for a configuration", file.string(), byte_size(limits::scenario_bytes));
  return read_file(file);
}

std::string trimmed(const std::string& text) { return std::string(absl::StripAsciiWhitespace(text)); }

// A field is an element or, in Hadoop 3's short form, an attribute. A comment may cut its text in two.
std::string field_of(const pugi::xml_node& property, const char* name) {
  std::string text = property.attribute(name).value();
  for (const pugi::xml_node& part : property.child(name).children()) text += part.value();
  return text;
}

void read_xml(const Path& file, int depth, Settings& properties) {
  const std::string text = read_limited(file);
  const auto place = [&](std::ptrdiff_t offset) {
    const auto end = text.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text));
    return fmt::format("{}:{}", file.string(), 1 + std::count(text.begin(), end, '\n'));
  };
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result)
    fail("{}: this is not well-formed XML ({})", place(result.offset), result.description());
  for (const pugi::xml_node& root : document.children()) {
    if (std::string_view(root.name()) != "configuration")
      fail("{}: <{}> must stand within <configuration>", place(root.offset_debug()), root.name());
  }
  for (const pugi::xpath_node& found : document.select_nodes("//property | //*[name() = 'xi:include']")) {
    const pugi::xml_node node = found.node();
    if (std::string_view(node.name()) != "property") {
      const Path included = file.parent_path() / node.attribute("href").value();
      if (depth == deepest_include) fail("{}: the files include each other", place(node.offset_debug()));
      if (fs::exists(included) || node.child("xi:fallback").empty())
        read_xml(included, depth + 1, properties);
      continue;
    }
    const std::string name = trimmed(field_of(node, "name"));
    if (name.empty() && !node.child("value").empty())
      fail("{}: a <property> needs a <name>", place(node.offset_debug()));
    if (std::string value = field_of(node, "value"); !value.empty()) properties[name] = std::move(value);
  }
}

// Zero without the file.
int count_workers(const Path& folder) {
  const Path file = folder / (fs::exists(folder / "workers") ? "workers" : "slaves");
  if (!fs::exists(file)) return 0;
  std::set<std::string> hosts;
  for (const auto line : absl::StrSplit(read_limited(file), absl::ByAnyChar("\r\n"))) {
    for (const auto host : absl::StrSplit(line.substr(0, line.find('#')), absl::ByAnyChar(" \t\xEF\xBB\xBF"),
                                          absl::SkipEmpty()))
      hosts.emplace(host);
  }
  if (std::ssize(hosts) > limits::nodes)
    fail("{} names over {} nodes, which is the limit", file.string(), with_commas(limits::nodes));
  return count_of(hosts);
}

int whole_number(const std::string& key, const std::string& text, int lowest, int highest) {
  int number = 0;
  if (!absl::SimpleAtoi(text, &number) || number < lowest || number > highest)
    fail("{} must be a whole number from {} to {}, not {}", key, lowest, with_commas(highest),
         in_quotes(text));
  return number;
}

void apply(const std::string& key, const std::string& value, Scenario& scenario) {
  // For a node's size, -1 leaves it to the machine.
  if (key.starts_with("yarn.nodemanager.resource.") && value == "-1") return;
  if (key == "yarn.nodemanager.resource.cpu-vcores")
    scenario.cluster.cores = whole_number(key, value, 1, 1024);
  if (key == "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms")
    scenario.cluster.heartbeat_seconds = whole_number(key, value, 10, 600'000) / 1000.0;
  if (modelled_name(key)) scenario.configuration.set(key, value);
}

// Only a Hadoop 1 cluster has a JobTracker.
bool has_job_tracker(const Settings& properties) {
  return properties.contains("mapred.job.tracker") && !properties.contains("mapreduce.framework.name");
}

}  // namespace

void read_hadoop_xml(const Path& file, Settings& properties) { read_xml(file, 0, properties); }

std::string expanded(std::string value, const Settings& properties) {
  for (int round = 0; round < most_substitutions; ++round) {
    const std::size_t start = value.find("${");
    const std::size_t end = value.find('}', start);
    if (end == std::string::npos) break;
    const auto found = properties.find(value.substr(start + 2, end - start - 2));
    if (found == properties.end()) break;
    value.replace(start, end + 1 - start, found->second);
  }
  return value;
}

void read_site_files(const Path& folder, Scenario& scenario) {
  std::vector<std::pair<Path, Settings>> files;
  Settings all;
  for (const char* name :
       {"core-site.xml", "hdfs-site.xml", "yarn-site.xml", "capacity-scheduler.xml", "mapred-site.xml"}) {
    if (!fs::exists(folder / name)) continue;
    read_hadoop_xml(folder / name, files.emplace_back(folder / name, Settings()).second);
    for (const auto& [key, value] : files.back().second) all[key] = value;
  }
  if (files.empty())
    fail("{} has none of core-site.xml, hdfs-site.xml, mapred-site.xml and yarn-site.xml", folder.string());

  const Scenario base = parse_scenario("", "", has_job_tracker(all) ? "hadoop1" : "hadoop3");
  scenario.cluster = base.cluster;
  for (const auto& [key, value] : base.configuration.values()) scenario.configuration.set(key, value);
  for (const auto& [file, properties] : files) {
    try {
      for (const auto& [key, value] : properties) apply(key, trimmed(expanded(value, all)), scenario);
    } catch (const Error& error) {
      fail("{}: {}", file.string(), error.what());
    }
  }
  scenario.cluster.request_delay_seconds = scenario.cluster.heartbeat_seconds;
  if (const int workers = count_workers(folder); workers > 0) scenario.cluster.nodes = workers;
  // Which node is in which rack is up to a script, and without one there is a single rack.
  const auto names_racks = [](const auto& entry) {
    return entry.first.find("topology.") != std::string::npos;
  };
  if (std::ranges::none_of(all, names_racks)) scenario.cluster.racks = 1;
}

}  // namespace mrlab
