#include "diagnosis/diagnose.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "base/numbers.h"
#include "diagnosis/case.h"
#include "mapreduce/codec.h"

namespace mrlab {
namespace diagnosis {
namespace {

constexpr std::int64_t glimpse_bytes = 64 << 10;
constexpr std::int64_t largest_source = 1 << 20;

// `place` ends in "(File.java:21)", or is "file.py:21".
std::string source_line_at(const Case& job, std::string_view place) {
  static const RE2 pattern(R"(([^(]+):(\d{1,8})\)?$)");
  std::string file;
  std::size_t number = 0;
  if (!RE2::PartialMatch(std::string(place), pattern, &file, &number)) return std::string(place);
  const std::vector<std::string> lines = lines_of(job.side_file(file).value_or(""));
  if (number < 1 || number > lines.size()) return std::string(place);
  return fmt::format("{}:{}: {}", file, number,
                     std::string(absl::StripAsciiWhitespace(lines[number - 1])).substr(0, 200));
}

}  // namespace

void Case::error(std::string id, std::string message, std::string evidence, std::string fix,
                 std::string_view place) {
  if (has(id)) return;
  findings.push_back({std::move(id), Severity::error, std::move(message), std::move(evidence), std::move(fix),
                      source_line_at(*this, place)});
}

void Case::advise(std::string id, std::string message, std::string evidence, std::string fix) {
  findings.push_back(
      {std::move(id), Severity::advice, std::move(message), std::move(evidence), std::move(fix)});
}

bool Case::has(std::string_view id) const { return std::ranges::count(findings, id, &Finding::id) > 0; }
bool Case::has_error() const { return std::ranges::count(findings, Severity::error, &Finding::severity) > 0; }

const Remark* Case::remark(std::string_view kind, std::size_t facts) const {
  const auto found = std::ranges::find_if(
      remarks, [&](const Remark& one) { return one.kind == kind && one.facts.size() >= facts; });
  return found == remarks.end() ? nullptr : &*found;
}

std::string Case::text_at(FileId file, std::int64_t offset) const {
  if (job.info.is_estimated() || codec_of(job.layout.files[file].path) != Codec::none) return "";
  std::string text(std::clamp<std::int64_t>(contents[file]->size() - offset, 0, glimpse_bytes), '\0');
  if (!text.empty()) contents[file]->read_at(offset, text);
  return text;
}

std::string Case::file_name(FileId file) const { return std::string(base_name(job.layout.files[file].path)); }

std::optional<std::string> Case::side_file(std::string_view name) const {
  for (FileId file = 0; file < count_of(job.file_uses); ++file) {
    const FileUse& use = job.file_uses[file];
    if (use.role == FileRole::side_file && (use.name == name || base_name(use.name) == name) &&
        contents[file]->size() <= largest_source)
      return contents[file]->read_all();
  }
  return std::nullopt;
}

std::vector<std::string> lines_of(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::vector<std::string> lines = absl::StrSplit(std::string(text), '\n');
  for (std::string& line : lines) {
    if (line.ends_with('\r')) line.pop_back();
  }
  return lines;
}

std::optional<double> number_in(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
  text = text.substr(0, text.find_last_not_of(" \"") + 1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(number)
             ? std::optional(number)
             : std::nullopt;
}

std::string short_class(std::string_view java_class) {
  std::string name(java_class.substr(java_class.rfind('.') + 1));
  std::ranges::replace(name, '$', '.');
  return name;
}

}  // namespace diagnosis

std::vector<Finding> diagnose(const Scenario& scenario, std::span<Recording> jobs,
                              std::span<const ContentPtr> contents, std::span<const Remark> remarks) {
  std::set<std::string> told;
  for (int index = 0; index < count_of(jobs); ++index) {
    diagnosis::Case job{scenario, jobs[index], contents, {}};
    std::ranges::copy_if(remarks, std::back_inserter(job.remarks),
                         [&](const Remark& remark) { return remark.job == index; });
    diagnosis::read_remarks(job);
    diagnosis::examine_input(job);
    diagnosis::examine_streaming(job);
    diagnosis::explain_failure(job);
    if (job.job.info.status == Status::succeeded) diagnosis::examine_output(job);
    if (job.job.info.status == Status::succeeded && !job.has_error()) diagnosis::give_advice(job);
    // An iterated program would repeat itself.
    std::erase_if(job.findings, [&](const Finding& finding) { return !told.insert(finding.id).second; });
    jobs[index].findings = std::move(job.findings);
  }
  std::vector<Finding> of_program;
  for (const Remark& remark : remarks) {
    if (std::optional<Finding> finding =
            remark.kind == "main-threw" ? diagnosis::explain_main(remark) : std::nullopt)
      (jobs.empty() ? of_program : jobs.back().findings).push_back(std::move(*finding));
  }
  return of_program;
}

}  // namespace mrlab
