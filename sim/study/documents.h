#pragma once

#include <optional>
#include <string>

#include "recording/workspace.h"
#include "study/run_view.h"

// Runs as things to keep, label and hand out.
namespace mrlab {

// By FileId. Those that the workspace lacks are null.
std::vector<ContentPtr> contents_at_hand(const Workspace& workspace, const Recording& last_job);
FinishedRun load_run(const Workspace& workspace, const Path& file);
// Every content must be there, unless its hash is known.
RunId save_run(const Workspace& workspace, FinishedRun run, Monitor& monitor);

// Changes what is given. The file is replaced in one step.
void relabel_run(const Workspace& workspace, RunId id, const std::optional<std::string>& name,
                 const std::optional<std::string>& note);
// Whether each word is in its name, title, note, job, status or findings, in any letter case.
bool matches_search(const RunSummary& run, std::string_view words);

struct ExportOptions {
  bool with_code = false;
  bool with_input = false;
};
// Writes a new file, and returns a sentence on what it holds.
std::string export_run(const Workspace& workspace, const Path& file, const Path& target,
                       ExportOptions options, Monitor& monitor);
RunId import_run(const Workspace& workspace, const Path& file, Monitor& monitor);

// Whether repeating the run in this file would execute code that came from elsewhere.
bool has_foreign_code(const Workspace& workspace, const Path& file, const RunInfo& first_job);
// For a run that is made from such code, before it is saved.
void mark_as_foreign(const Workspace& workspace, const RunInfo& first_job);
// Fails, saying what is missing, for a run that was exported without it.
Scenario scenario_to_repeat(const RunView& run);

}  // namespace mrlab
