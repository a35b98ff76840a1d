#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "analysis/real_story.h"
#include "base/text.h"
#include "fuzz/targets.h"
#include "history/real_job.h"
#include "lesson/typed.h"
#include "recording/replay.h"
#include "recording/validate.h"
#include "shell/fs_shell.h"
#include "streaming/key_fields.h"
#include "study/csv.h"
#include "support/process.h"
#include "support/runs.h"
#include "viz/model/markdown.h"
#include "worker/remote_program.h"

namespace mrlab::fuzz {
namespace {

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

// What mrlab makes itself must pass its own check.
void require_valid(const Recording& job) {
  try {
    validate(job);
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

// Those that never end, or that would only walk this machine's files.
bool is_left_out(const std::string& line) {
  const bool reads_local = line.find("-put") != std::string::npos ||
                           line.find("FromLocal") != std::string::npos ||
                           line.find("-append") != std::string::npos;
  return line.find("file:") != std::string::npos || line.find('\0') != std::string::npos ||
         (line.find("-tail") != std::string::npos && line.find("-f") != std::string::npos) ||
         (reads_local && (line.find(" /") != std::string::npos || line.find("..") != std::string::npos));
}

}  // namespace

void shell(std::string_view bytes) {
  static const Scenario site = parse_scenario("", "");
  const test::Scratch scratch;
  std::filesystem::current_path(scratch.write("local/a.txt", "one\ntwo\n").parent_path());
  const Workspace workspace(scratch.path() / "home");
  for (const std::string& line : std::vector<std::string>(absl::StrSplit(std::string(bytes), '\n'))) {
    if (is_left_out(line)) continue;
    std::istringstream in("y\n");
    std::ostringstream out;
    const int status = run_fs_shell(workspace, site, absl::StrSplit(line, ' '), in, out, out);
    require(status == 0 || status == 1 || status == 255, "the shell has three statuses");
  }
  std::filesystem::current_path("/");
}

void key_fields(std::string_view bytes) {
  const std::vector<std::string> lines = absl::StrSplit(std::string(bytes), absl::MaxSplits('\n', 2));
  if (lines.size() < 3) return;
  const KeyFields fields(lines[0], lines[1]);
  fields.hash_code(lines[2]);
  fields.sort_key(lines[2]);
}

// The mrlab-worker beside this program prints the file that it is given as a library.
void worker(std::string_view bytes) {
  const std::pair<std::string, std::string> answers =
      absl::StrSplit(std::string(bytes), absl::MaxSplits("\n====\n", 1));
  const test::Scratch scratch;
  static const Scenario scenario = test::scenario_with(
      {{"a", "one two\n"}}, {"mapreduce.map.maxattempts=1", "mapreduce.reduce.maxattempts=1"});
  const Monitor monitor;
  const std::optional<Job> job = worker::next_remote_job(
      scratch.write("answer", answers.first), {}, JobSettings::from(scenario.configuration),
      std::make_shared<const SideFiles>(scratch.path(), std::map<std::string, ContentPtr>()), monitor);
  if (!job) return;
  scratch.write("answer", answers.second);
  for (const Recording& recording : test::simulate(scenario, 1, job).jobs) require_valid(recording);
}

void history(std::string_view bytes) {
  using namespace mrlab::history;
  std::vector<RealJob> jobs;
  if (bytes.starts_with("Avro")) {
    jobs.push_back(read_events(bytes));
  } else {
    jobs = bytes.starts_with('{') ? read_rumen_trace(bytes) : read_console_log(bytes);
  }
  for (RealJob& job : jobs) {
    Recording run = recording_of(std::move(job));
    require_valid(run);
    describe_real(run);
    const Replay replay(std::move(run));
    for (const Step& step : replay.steps()) narrate_real(replay, step);
  }
}

void typed(std::string_view bytes) {
  const std::string text(bytes);
  Sheet::parse(Sheet::with(bytes, "name", "value"));
  const Prediction prediction{};
  match_answer(prediction, {"1024"}, text);
  parse_byte_size(bytes);
  viz::parse_markdown(text);
  test::error_of([&] { Csv::parse(bytes).text(); });
  const std::string recipe = recipe_of(parse_recipe(bytes));
  require(test::error_of([&] { parse_recipe(recipe); }) == "no error", "a recipe reads back");
}

}  // namespace mrlab::fuzz
