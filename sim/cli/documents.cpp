#include "study/documents.h"

#include <fmt/core.h>

#include "base/text.h"
#include "cli/real_commands.h"
#include "cli/study_commands.h"
#include "cli/terminal_monitor.h"
#include "history/import.h"
#include "recording/recording_file.h"
#include "study/drawings.h"

namespace mrlab::cli {

void relabel(const std::string& run, const std::optional<std::string>& name,
             const std::optional<std::string>& note) {
  const Workspace workspace = Workspace::from_environment();
  const std::optional<RunId> id = workspace.id_of(workspace.find(run));
  if (!id) fail("{} is a file, not one of the runs in {}; import it first", run, workspace.home().string());
  relabel_run(workspace, *id, name, note);
}

void export_to(const std::string& run, const std::string& file, bool with_code, bool with_input) {
  const Workspace workspace = Workspace::from_environment();
  const Path source = workspace.find(run);
  const Path ending = Path(file).extension();
  if (ending != ".json" && ending != ".svg") {
    const std::string holds =
        export_run(workspace, source, file, {with_code, with_input}, TerminalMonitor().monitor());
    fmt::print(stderr, "Wrote {}. {}\n", file, holds);
    return;
  }
  if (with_code || with_input)
    fail("--code and --input are for a recording; {} gets only the timeline", in_quotes(file));
  if (std::filesystem::exists(file)) fail("{} already exists", file);
  const std::vector<Recording> jobs = read_recording(source);
  replace_file(file, ending == ".json" ? chrome_trace(jobs) : timeline_svg(jobs));
}

void import_from(const std::string& file) {
  if (!history::is_recording_file(file)) {
    import_real(file);
    return;
  }
  const RunId id = import_run(Workspace::from_environment(), file, TerminalMonitor().monitor());
  fmt::print(stderr, "Imported run {0}. To play it back: mrlab view {0}\n", id);
}

}  // namespace mrlab::cli
