#include "java/site_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "hdfs/hdfs.h"

namespace mrlab::java {
namespace {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const unsigned char letter : text) {
    const bool is_special = letter < ' ' || letter == 0x7F || letter == '<' || letter == '>' || letter == '&';
    escaped += is_special ? fmt::format("&#{};", static_cast<int>(letter))
                          : std::string(1, static_cast<char>(letter));
  }
  return escaped;
}

// Hadoop's own classes act on these, and know values for them that mrlab does not.
bool is_for_hadoop(std::string_view key) {
  return std::ranges::any_of(
      std::array{"mapreduce.input.", "mapreduce.output.", "mapreduce.partition.", "mapreduce.job.output.",
                 "mapreduce.map.output.key.", "stream.", "num.key."},
      [&](const char* prefix) { return key.starts_with(prefix); });
}

}  // namespace

Settings values_for_hadoop(const Configuration& site) {
  Settings values = site.values();
  // mrlab takes units for these, and Hadoop does not.
  const JobSettings numbers = JobSettings::from(site);
  for (const auto& [key, bytes] :
       {std::pair("dfs.blocksize", numbers.block_size),
        {"mapreduce.input.fileinputformat.split.minsize", numbers.split_min_size},
        {"mapreduce.input.fileinputformat.split.maxsize", numbers.split_max_size}}) {
    if (values.contains(key)) values[key] = std::to_string(bytes);
  }
  return values;
}

std::string hadoop_xml(const Settings& values) {
  // Only version 1.1 can hold control characters, which make good separators.
  std::string xml = "<?xml version=\"1.1\" encoding=\"UTF-8\"?>\n<configuration>\n";
  for (const auto& [key, value] : values)
    xml += fmt::format("<property><name>{}</name><value>{}</value></property>\n", xml_text(key),
                       xml_text(value));
  return xml + "</configuration>\n";
}

void write_site_files(const Configuration& site, const Path& folder) {
  Settings values = values_for_hadoop(site);
  values.insert({{"fs.defaultFS", hdfs_uri("")},
                 {"mapreduce.framework.name", "yarn"},
                 {"hadoop.tmp.dir", folder / "tmp"},
                 {"mapreduce.client.libjars.wildcard", "false"},
                 {"mapreduce.client.genericoptionsparser.used", "true"}});
  const std::string xml = hadoop_xml(values);
  make_folders(folder);
  // Each comes after a file of defaults, which would override the one before.
  for (const char* part : {"core", "hdfs", "mapred", "yarn"})
    File::create(folder / fmt::format("{}-site.xml", part)).write_at(0, xml);
}

Configuration engine_configuration(const Settings& job) {
  Configuration configuration;
  for (const std::string_view key : modelled_keys()) {
    const auto found = job.find(std::string(key));
    if (found != job.end() && !is_for_hadoop(key)) configuration.set(key, found->second);
  }
  return configuration;
}

}  // namespace mrlab::java
