// A recording that is changed and yet opens must be safe in every command and view.
#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <imgui.h>

#include <array>
#include <map>
#include <semaphore>
#include <sstream>

#include "analysis/job_log.h"
#include "analysis/real_story.h"
#include "fuzz/targets.h"
#include "history/import.h"
#include "recording/recording_file.h"
#include "study/compare.h"
#include "study/drawings.h"
#include "support/process.h"
#include "support/runs.h"
#include "viz/app.h"

namespace mrlab::fuzz {
namespace {

constexpr int steps_shown = 3;

class Samples {
 public:
  Samples() {
    Monitor monitor;
    for (const char* name : {"wordcount", "spills", "node-failure", "grep", "estimated"}) {
      Scenario scenario = load_scenario(name == std::string_view("estimated") ? "wordcount" : name);
      if (name == std::string_view("estimated")) scenario.stands_for = 1 << 30;
      runs_.emplace(name, test::simulate(scenario));
    }
    for (const char* name : {"count.jhist", "count.log"}) {
      runs_[name].jobs.push_back(history::recording_of(
          history::read_real_jobs(Path(MRLAB_SOURCE_DIR) / "tests/history/fixtures" / name, monitor).at(0)));
    }
    for (const auto& [name, run] : runs_) write_recording(run.jobs, folder_.path() / name, monitor);
  }

  const FinishedRun& run(const std::string& name) const {
    if (!runs_.contains(name)) fail("there is no such sample");
    return runs_.at(name);
  }
  Path copy_of(const std::string& name) const {
    return folder_.write("changed", read_file(folder_.path() / name));
  }

 private:
  test::Scratch folder_;
  std::map<std::string, FinishedRun> runs_;
};

std::string pick(SQLite::Database& database, const std::string& query, unsigned number) {
  std::vector<std::string> found;
  for (SQLite::Statement select(database, query); select.executeStep();)
    found.push_back(select.getColumn(0).getString());
  if (found.empty()) fail("there is nothing to change");
  return found[number % found.size()];
}

// Tables, rows and columns are numbered, so that any number names one.
void change(const Path& file, std::istream& lines) {
  SQLite::Database database(file.string(), SQLite::OPEN_READWRITE);
  database.exec("PRAGMA synchronous = OFF");
  std::array<unsigned, 3> place{};
  for (std::string value; lines >> place[0] >> place[1] >> place[2] >> value;) {
    const std::string table = pick(database, "SELECT name FROM sqlite_schema WHERE type = 'table'", place[0]);
    const std::string row = pick(database, "SELECT id FROM " + table, place[1]);
    const std::string column =
        pick(database, fmt::format("SELECT name FROM pragma_table_info('{}')", table), place[2]);
    if (value == "cut") {
      database.exec(fmt::format("DELETE FROM {} WHERE id >= {}", table, row));
      continue;
    }
    const std::string other = fmt::format("(SELECT {} FROM {} ORDER BY id DESC)", column, table);
    SQLite::Statement update(database, fmt::format("UPDATE {} SET {} = {} WHERE id = {}", table, column,
                                                   value == "last" ? other : "nullif(?, 'null')", row));
    if (value != "last") update.bind(1, value);
    update.exec();
  }
}

class Viewer {
 public:
  Viewer() {
    ImGui::GetIO().DisplaySize = {1280, 720};
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  }

  void show(const Path& file) {
    viz::Session& session = app_.session();
    session.open_run(file);
    for (; session.is_busy(); session.update(0)) woken_.acquire();
    if (!session.has_run()) return;
    for (int job = 0; job < std::ssize(session.jobs()); ++job) {
      session.show_job(job);
      if (!session.replay().work().pairs.empty()) session.follow(session.replay().work().pairs.front().key);
      for (int step = 1; step <= steps_shown; ++step) {
        session.player().seek(session.replay().at_step(session.replay().last_step() * step / steps_shown));
        for (const viz::View view : {viz::View::flow, viz::View::cluster, viz::View::task}) {
          session.show(view);
          app_.fonts().prepare(1);
          app_.build_frame(1);
        }
      }
    }
  }

 private:
  test::Scratch home_;
  std::counting_semaphore<> woken_{0};
  viz::App app_{Workspace(home_.path()), [this] { woken_.release(); }};
};

}  // namespace

void recording(std::string_view bytes) {
  static const Samples samples;
  static Viewer viewer;
  std::istringstream lines{std::string(bytes)};
  std::string name;
  lines >> name;
  const FinishedRun& original = samples.run(name);
  const Path file = samples.copy_of(name);
  change(file, lines);

  read_summary(file);
  FinishedRun run;
  run.jobs = read_recording(file);
  run.jobs.front().info.is_real() ? describe_real(run.jobs.front()) : job_log(run.jobs);
  test::error_of([&] { compare_runs(RunView(original), RunView(run)); });
  chrome_trace(run.jobs);
  timeline_svg(run.jobs);
  viewer.show(file);
}

}  // namespace mrlab::fuzz
