#include "simulation/programs.h"

#include <fmt/core.h>

#include <map>

#include "examples/catalog.h"
#include "runtime/job.h"
#include "worker/compile.h"
#include "worker/remote_program.h"

namespace mrlab {
namespace {

// Adds each job's source, and says whose fault a failure is.
Program from_source(std::string name, std::string source, Program next_job) {
  return [name = std::move(name), source = std::move(source),
          next_job = std::move(next_job)](const ProgramState& state) {
    try {
      std::optional<Job> job = next_job(state);
      for (std::size_t role = 0; job && role < job->sources.size(); ++role) {
        if (!job->classes[role].empty()) job->sources[role] = members_of(source, job->classes[role]);
      }
      return job;
    } catch (const Error&) {
      throw;
    } catch (const std::exception& error) {
      fail("{}: {}", name, error.what());
    }
  };
}

}  // namespace

Program program_of(const Scenario& scenario, const std::map<std::string, ContentPtr>& side_files,
                   const Host& host, Monitor& monitor) {
  if (!scenario.runs_own_code()) {
    const BuiltIn& program = built_in(scenario.job);
    return from_source(scenario.job, program.source, [&program](const ProgramState& state) {
      return Driver::next_job(program.drive, state);
    });
  }
  const auto files = std::make_shared<const SideFiles>(host.scratch_folder, side_files);
  if (scenario.streaming) {
    return
        [job = streaming_job(*scenario.streaming, scenario.configuration, files)](const ProgramState& state) {
          return state.finished_jobs.empty() ? std::optional(job) : std::nullopt;
        };
  }
  monitor.begin("compiling", 1);
  // A compiled job is among the side files, and so in each worker's folder.
  const Path library = scenario.job.ends_with(".so") && side_files.contains(scenario.job)
                           ? Path(".") / scenario.job
                           : worker::compile(scenario.job, *scenario.source, host.cache_folder, monitor);
  return from_source(
      scenario.job, *scenario.source,
      [=, &monitor, settings = JobSettings::from(scenario.configuration)](const ProgramState& state) {
        return worker::next_remote_job(library, state, settings, files, monitor);
      });
}

std::string members_of(std::string_view source, std::string_view name) {
  std::size_t open = std::string_view::npos;
  for (const char* keyword : {"struct", "class"}) {
    for (const char* after : {" ", ":", "<", "{", "\t", "\n", "\r"})
      open = std::min(open, source.find('{', source.find(fmt::format("{} {}{}", keyword, name, after))));
  }
  std::size_t close = open;
  for (int depth = 0; close < source.size(); ++close) {
    depth += static_cast<int>(source[close] == '{') - static_cast<int>(source[close] == '}');
    if (depth == 0) break;
  }
  if (close >= source.size()) return std::string(source);

  std::string members;
  std::size_t indent = std::string_view::npos;
  for (const std::string_view line : split(source.substr(open + 1, close - open - 1), '\n')) {
    const std::size_t text = line.find_first_not_of(" \t\r");
    if (text == std::string_view::npos) continue;
    indent = std::min(indent, text);
    members.append(line.substr(indent)) += '\n';
  }
  return members;
}

}  // namespace mrlab
