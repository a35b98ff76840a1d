#include "study/check.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "base/text.h"
#include "cli/json_output.h"
#include "cli/study_commands.h"
#include "cli/terminal_monitor.h"
#include "study/documents.h"

namespace mrlab::cli {
namespace {

void ask_to_run_foreign_code() {
  constexpr std::string_view warning =
      "this run comes from elsewhere, and checking it executes its author's code. The sandbox keeps that "
      "from changing your files or using the network, but not from reading them";
  if (::isatty(STDIN_FILENO) == 0) fail("{}; add --trust to go on", warning);
  fmt::print(stderr, "mrlab: {}. Go on? [y/N] ", warning);
  std::string answer;
  std::getline(std::cin, answer);
  if (!answer.starts_with('y') && !answer.starts_with('Y')) fail("nothing was run");
}

void print(const CheckReport& report) {
  static constexpr auto verdicts =
      name_list("the same answer", "the same answer", "ANOTHER ANSWER", "cannot tell");
  if (report.repeats.empty()) fmt::print("The job failed, so it was not repeated.\n");
  for (const CheckReport::Repeat& repeat : report.repeats)
    fmt::print("Run {:<38}{}\n", repeat.name + ":", verdicts[static_cast<std::size_t>(repeat.agreement)]);
  for (std::size_t index = 0; index < report.findings.size(); ++index) {
    std::string text = text_of({&report.findings[index], 1});
    text.pop_back();
    fmt::print("{}", text);
    if (const auto& runs = report.runs_to_compare[index])
      fmt::print("  see:  mrlab compare {} {}\n", (*runs)[0], (*runs)[1]);
  }
  const auto errors = std::ranges::count(report.findings, Severity::error, &Finding::severity);
  fmt::print("\n{} found.\n", errors == 0 ? "No error" : counted(errors, "error"));
}

}  // namespace

void check(const std::string& run, bool json, bool trusts) {
  const Workspace workspace = Workspace::from_environment();
  const Path file = workspace.find(run);
  const FinishedRun loaded = load_run(workspace, file);
  const bool is_foreign = has_foreign_code(workspace, file, loaded.jobs.front().info);
  if (is_foreign && !trusts && !loaded.last().work.failed_task()) {
    scenario_to_repeat(RunView(loaded));
    ask_to_run_foreign_code();
  }
  const CheckReport report = check_run(loaded, workspace, is_foreign, TerminalMonitor().monitor());
  if (!json) {
    print(report);
    return;
  }
  RunSummary summary = summary_of(loaded.jobs);
  summary.findings = report.findings;
  Json result = run_as_json(workspace.id_of(file), summary);
  for (std::size_t index = 0; index < report.findings.size(); ++index) {
    if (const auto& runs = report.runs_to_compare[index])
      result["findings"][index]["compare"] = {std::to_string((*runs)[0]), std::to_string((*runs)[1])};
  }
  result["repeats"] = Json::array();
  for (const CheckReport::Repeat& repeat : report.repeats)
    result["repeats"].push_back({{"name", repeat.name}, {"agreement", name_of(repeat.agreement)}});
  print_json(result);
}

}  // namespace mrlab::cli
