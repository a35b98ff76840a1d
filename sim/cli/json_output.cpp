#include "cli/json_output.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace mrlab::cli {

Json findings_as_json(std::span<const Finding> findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    list.push_back({{"id", finding.id},
                    {"severity", name_of(finding.severity)},
                    {"message", finding.message},
                    {"evidence", finding.evidence},
                    {"source_line", finding.source_line},
                    {"fix", finding.fix}});
  }
  return list;
}

Json run_as_json(std::optional<RunId> id, const RunSummary& run) {
  Json counters = Json::object();
  for (const auto& [counter, value] : run.counters) counters[std::string(name_of(counter))] = value;
  // A name that is taken, by Hadoop or by another group, gets its group in front.
  for (const auto& [group, name, value] : run.user_counters)
    counters[counters.contains(name) ? fmt::format("{}.{}", group, name) : name] = value;
  return {{"id", id ? Json(std::to_string(*id)) : Json()},
          {"name", run.info.name},
          {"note", run.info.note},
          {"status", name_of(run.info.status)},
          {"seconds", to_seconds(run.info.duration)},
          {"estimated", run.info.is_estimated()},
          {"origin", name_of(run.info.origin)},
          {"parent", run.info.parent.empty() ? Json() : Json(run.info.parent)},
          {"counters", std::move(counters)},
          {"findings", findings_as_json(run.findings)}};
}

Json checks_as_json(const Marks& marks) {
  Json list = Json::array();
  for (const CheckResult& check : marks.checks) {
    list.push_back({{"name", check.name},
                    {"score", check.is_withheld ? Json() : Json(check.score)},
                    {"max", check.max},
                    {"passed", check.is_passed},
                    {"feedback", check.feedback},
                    {"evidence", check.evidence},
                    {"mistake", check.mistake}});
  }
  return list;
}

void print_json(const Json& value) {
  fmt::print("{}\n", value.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_run_as_json(std::optional<RunId> id, const RunSummary& run) { print_json(run_as_json(id, run)); }

}  // namespace mrlab::cli
