#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "diagnosis/diagnose.h"

namespace mrlab::diagnosis {

// All that is known of one job, and what has been found so far.
struct Case {
  const Scenario& scenario;
  const Recording& job;
  std::span<const ContentPtr> contents;
  std::vector<Remark> remarks;
  std::vector<Finding> findings = {};

  void error(std::string id, std::string message, std::string evidence, std::string fix,
             std::string_view place = {});
  void advise(std::string id, std::string message, std::string evidence, std::string fix);
  bool has(std::string_view id) const;
  bool has_error() const;
  // The first of this kind that has at least so many facts. Null if there is none.
  const Remark* remark(std::string_view kind, std::size_t facts = 0) const;

  // Up to 64 KB from this offset. Empty for a file that is packed, or whose size is only estimated.
  std::string text_at(FileId file, std::int64_t offset = 0) const;
  std::string file_name(FileId file) const;
  // The side file of this name, or the last part of whose name this is.
  std::optional<std::string> side_file(std::string_view name) const;
};

std::vector<std::string> lines_of(std::string_view text);
std::optional<double> number_in(std::string_view text);
// "Outer.Inner" for "package.Outer$Inner".
std::string short_class(std::string_view java_class);

// Each adds to the case's findings.
void read_remarks(Case& job);
void explain_failure(Case& job);
void examine_input(Case& job);
void examine_output(Case& job);
void examine_streaming(Case& job);
void give_advice(Case& job);

// For a failed map: whether the record that it failed on is a header, blank or short. `cause` is all that it
// said.
bool explain_bad_line(Case& job, TaskId map, const std::string& cause, std::string_view place);
std::optional<Finding> explain_main(const Remark& threw);

}  // namespace mrlab::diagnosis
