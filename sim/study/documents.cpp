#include "study/documents.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "base/numbers.h"
#include "recording/recording_file.h"
#include "simulation/simulation.h"

namespace mrlab {
namespace {

// The mark lies outside the recording, which an import leaves as it is.
Path foreign_mark(const Workspace& workspace, const RunInfo& info) {
  return workspace.home() / "imported" /
         fmt::format("{}-{:016x}", info.created_ms, XXH3_64bits(info.recipe.data(), info.recipe.size()));
}

}  // namespace

std::vector<ContentPtr> contents_at_hand(const Workspace& workspace, const Recording& last_job) {
  const std::vector<FileUse>& uses = last_job.file_uses;
  std::vector<ContentPtr> all(uses.size());
  for (const FileRole role :
       {FileRole::input, FileRole::side_file, FileRole::intermediate, FileRole::output}) {
    std::vector<std::string> hashes;
    for (const FileUse& use : uses) {
      if (use.role == role) hashes.push_back(use.content_hash);
    }
    std::vector<ContentPtr> contents;
    try {
      contents = workspace.store().open(hashes);
    } catch (const Error&) {
      continue;  // An export holds all files of a role, or none.
    }
    for (std::size_t id = 0, next = 0; id < uses.size(); ++id) {
      if (uses[id].role == role) all[id] = contents[next++];
    }
  }
  return all;
}

FinishedRun load_run(const Workspace& workspace, const Path& file) {
  FinishedRun run{read_recording(file), {}};
  run.contents = contents_at_hand(workspace, run.last());
  run.findings = summary_of(run.jobs).findings;
  return run;
}

RunId save_run(const Workspace& workspace, FinishedRun run, Monitor& monitor) {
  PendingRun pending(workspace);
  for (FileId file = 0; file < count_of(run.contents); ++file) {
    if (!run.contents[file]) continue;
    const std::string hash = pending.add_content(run.contents[file], monitor);
    for (Recording& job : run.jobs) {
      if (file < count_of(job.file_uses)) job.file_uses[file].content_hash = hash;
    }
  }
  pending.write(run.jobs, monitor);
  return pending.commit();
}

void relabel_run(const Workspace& workspace, RunId id, const std::optional<std::string>& name,
                 const std::optional<std::string>& note) {
  if (name) Workspace::check_name(*name);
  const File hold = workspace.hold_store();
  // Two changes at once would lose one.
  const File runs = File::open(workspace.file_of(id).parent_path());
  runs.lock(File::Lock::exclusive);
  std::vector<Recording> jobs = read_recording(workspace.file_of(id));
  for (Recording& job : jobs) {
    job.info.name = name.value_or(job.info.name);
    job.info.note = note.value_or(job.info.note);
  }
  const TemporaryFolder staging = workspace.new_staging_folder();
  Monitor monitor;
  write_recording(jobs, staging.path() / "run.sqlite", monitor);
  File::open(staging.path() / "run.sqlite").sync();
  move_file(staging.path() / "run.sqlite", workspace.file_of(id));
}

bool matches_search(const RunSummary& run, std::string_view words) {
  const RunInfo& info = run.info;
  std::string text =
      fmt::format("{}\n{}\n{}\n{}\n{}", info.name, info.title, info.note, info.job, name_of(info.status));
  for (const Finding& finding : run.findings) text += "\n" + finding.id;
  absl::AsciiStrToLower(&text);
  const std::vector<std::string> wanted = absl::StrSplit(absl::AsciiStrToLower(std::string(words)), ' ');
  return std::ranges::all_of(wanted,
                             [&](const std::string& word) { return text.find(word) != std::string::npos; });
}

bool has_foreign_code(const Workspace& workspace, const Path& file, const RunInfo& first_job) {
  return (!workspace.id_of(file) || std::filesystem::exists(foreign_mark(workspace, first_job))) &&
         parse_recipe(first_job.recipe).runs_own_code();
}

void mark_as_foreign(const Workspace& workspace, const RunInfo& first_job) {
  const Path mark = foreign_mark(workspace, first_job);
  make_folders(mark.parent_path());
  replace_file(mark, "");
}

Scenario scenario_to_repeat(const RunView& run) {
  Scenario scenario = scenario_of(run.last(), {run.contents.begin(), run.contents.end()});
  const auto lacks = [](const std::vector<Input>& files) {
    return std::ranges::any_of(files, [](const Input& file) { return !file.content; });
  };
  const bool lacks_code = lacks(scenario.side_files) || scenario.source == "" ||
                          (scenario.streaming && scenario.streaming->mapper == "withheld");
  if (lacks_code || lacks(scenario.inputs)) {
    fail(
        "this run cannot be repeated without its {}; that needs an export made with --code and --input, and "
        "`mrlab runs import`",
        lacks_code ? "code" : "input");
  }
  return scenario;
}

}  // namespace mrlab
