#include "history/kept_settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "scenario/site_files.h"

namespace mrlab::history {
namespace {

// False for a value that mrlab does not model, such as a codec that it lacks.
bool try_set(Configuration& configuration, std::string_view key, std::string_view value) {
  try {
    configuration.set(key, value);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool is_worth_keeping(const std::string& key, const std::string& value) {
  // Only free text could hold a secret.
  static const RE2 free_text("separator|options");
  Configuration alone;
  const bool is_the_default = key.ends_with("codec")
                                  ? value.ends_with("DefaultCodec")
                                  : value == "-1" || (key.ends_with("minsize") && value == "0");
  return !RE2::PartialMatch(key, free_text) && !is_the_default && try_set(alone, key, value) &&
         JobSettings::from(alone) != JobSettings();
}

}  // namespace

std::vector<RealSetting> kept_settings(const Settings& configuration) {
  static const RE2 class_key(
      R"(mapreduce\.job\.(map|combine|reduce|inputformat)\.class|mapred\.(mapper|combiner|reducer|input\.format)\.class)"
      R"(|mapred\.mapper\.new-api)");
  static const RE2 class_name(R"([\w.$]{1,300})");
  static const RE2 heap(R"(.*(-Xmx\d+[kKmMgG]?).*)");
  Settings kept;
  for (const auto& [key, raw] : configuration) {
    const std::optional<std::string_view> name = modelled_name(key);
    if (!name) {
      if (RE2::FullMatch(key, class_key) && RE2::FullMatch(raw, class_name)) kept[key] = raw;
      continue;
    }
    std::string value(absl::StripAsciiWhitespace(expanded(raw, configuration)));
    if (name->ends_with(".opts") && !RE2::FullMatch(std::string(value), heap, &value)) continue;
    if (is_worth_keeping(std::string(*name), value)) kept[std::string(*name)] = value;
  }
  std::vector<RealSetting> settings;
  for (const auto& [name, value] : kept) settings.push_back({name, value});
  return settings;
}

void withhold_secrets(RealJob& job) {
  const std::string secret =
      R"((?i:secret|passw|pwd|token|credential|(?:access|account|api|private)[._-]?key))";
  static const RE2 secret_key(secret);
  static const RE2 assignment(secret + R"([\w.-]*=["']?([^\s"',;&]+))");
  // Flags, numbers and short words would be found in too much else.
  static const RE2 harmless(R"((?s).{0,3}|true|false|\d{1,5})");
  std::vector<std::pair<std::string, std::string>> hidden;
  const auto hide = [&](const std::string& value) {
    if (!RE2::FullMatch(value, harmless)) hidden.emplace_back(value, "(withheld)");
  };
  for (const auto& [key, value] : job.configuration) {
    if (RE2::PartialMatch(key, secret_key)) hide(value);
    re2::StringPiece rest(value);
    for (std::string found; RE2::FindAndConsume(&rest, assignment, &found);) hide(found);
  }
  absl::StrReplaceAll(hidden, &job.name);
  absl::StrReplaceAll(hidden, &job.diagnostics);
  for (RealAttempt& attempt : job.attempts) absl::StrReplaceAll(hidden, &attempt.error);
}

Configuration configuration_of(const Recording& job) {
  Configuration configuration;
  for (const auto& [name, value] : job.real.settings) {
    if (modelled_name(name)) configuration.set(name, value);
  }
  return configuration;
}

std::string setting_of(const Recording& job, std::string_view name) {
  const auto found = std::ranges::find(job.real.settings, name, &RealSetting::name);
  return found == job.real.settings.end() ? "" : found->value;
}

}  // namespace mrlab::history
