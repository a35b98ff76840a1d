// An export is a recording with two more tables: `export`, which says what it holds, and `contents`.
#include <SQLiteCpp/SQLiteCpp.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "mapreduce/spool.h"
#include "recording/recording_file.h"
#include "study/documents.h"

namespace mrlab {
namespace {

// Shorter values would be found in too much else.
constexpr std::size_t shortest_value_hidden_in_logs = 4;

// Takes the values out of "A=1,B=2" and its like, wherever a setting or an argument gives a task's
// environment.
class EnvironmentFilter {
 public:
  void clear_variable(std::string& variable) {
    const std::size_t value = variable.find('=') + 1;
    note(variable.substr(value));
    variable.resize(value);
  }

  std::string setting(const std::string& key, const std::string& value) {
    static const RE2 one(R"(\.(admin\.)?(user\.)?env\.\w+$)");
    if (RE2::PartialMatch(key, one)) return note(value), "";
    if (!key.ends_with(".env")) return value;
    std::string names;
    for (std::string& variable : std::vector<std::string>(absl::StrSplit(value, ','))) {
      clear_variable(variable);
      if (!variable.empty()) names += (names.empty() ? "" : ",") + variable;
    }
    return names;
  }

  void clear_recipe(Scenario& scenario) {
    if (scenario.streaming)
      std::ranges::for_each(scenario.streaming->environment,
                            [this](std::string& variable) { clear_variable(variable); });
    for (const auto& [key, value] : Settings(scenario.configuration.values()))
      scenario.configuration.set(key, setting(key, value));
    if (!scenario.java) return;
    for (std::string& argument : scenario.java->arguments) {
      const std::size_t equals = argument.find('=');
      if (equals != std::string::npos)
        argument =
            argument.substr(0, equals + 1) + setting(argument.substr(0, equals), argument.substr(equals + 1));
    }
  }

  // A script may have printed them.
  void clear_text(std::string& text) const { absl::StrReplaceAll(hidden_, &text); }

 private:
  void note(const std::string& value) {
    if (value.size() >= shortest_value_hidden_in_logs) hidden_.emplace_back(value, "(withheld)");
  }

  std::vector<std::pair<std::string, std::string>> hidden_;
};

void withhold(Recording& job, bool with_code) {
  Scenario scenario = parse_recipe(job.info.recipe);
  const std::string whole = recipe_of(scenario);
  EnvironmentFilter environment;
  environment.clear_recipe(scenario);
  environment.clear_text(scenario.title);
  const bool hides_code = !with_code && scenario.runs_own_code();
  if (hides_code) {
    job.info.map_source = job.info.combine_source = job.info.reduce_source = "";
    if (scenario.source) scenario.source = "";
    if (scenario.streaming)
      scenario.streaming = {"withheld", "", "", scenario.streaming->partitioner,
                            scenario.streaming->environment};
  }
  if (recipe_of(scenario) != whole) job.info.recipe = recipe_of(scenario);
  // Python's tracebacks quote the code.
  static const RE2 quoted_code(R"((  File "[^"]*", line \d+.*\n)(?:    .*\n)+)");
  const auto clear_log = [&](std::string& log) {
    environment.clear_text(log);
    if (hides_code) RE2::GlobalReplace(&log, quoted_code, "\\1");
  };
  environment.clear_text(job.info.title);
  environment.clear_text(job.info.diagnostics);
  for (Task& task : job.work.tasks) clear_log(task.log);
  for (Failure& failure : job.work.failures) {
    clear_log(failure.log);
    environment.clear_text(failure.cause);
  }
  for (Finding& finding : job.findings) {
    environment.clear_text(finding.evidence);
    if (hides_code)
      finding.source_line.resize(std::min(finding.source_line.find(": "), finding.source_line.size()));
  }
}

std::string sentence_for(const FinishedRun& run, ExportOptions options) {
  if (run.last().info.is_imported())
    return "It holds the job's settings, host names, times, counters and errors.";
  const bool has_own_code = parse_recipe(run.last().info.recipe).runs_own_code();
  const char* code = options.with_code ? "has the code" : "does not have the code";
  const bool has_all =
      std::ranges::all_of(run.jobs, [](const Recording& job) { return job.work.has_every_record; });
  const char* records = has_all ? "every record, the input's lines among them" : "a sample of the records";
  return fmt::format(
      "It holds the settings, the timeline, the counters, the end of what each task printed, and {}. It {} "
      "the input and output files, {}, and has no environment values.",
      run.last().info.is_real() ? "the hosts' names" : records, options.with_input ? "has" : "does not have",
      has_own_code ? code : "runs a built-in job");
}

void add_contents(SQLite::Database& database, const FinishedRun& run, ExportOptions options,
                  Monitor& monitor) {
  SQLite::Statement insert(database, "INSERT INTO contents VALUES (?, ?, ?)");
  std::set<std::string> added;
  for (FileId file = 0; file < count_of(run.contents); ++file) {
    const FileUse& use = run.last().file_uses[file];
    const bool is_code = use.role == FileRole::side_file;
    if (!(is_code ? options.with_code : options.with_input) || !added.insert(use.content_hash).second)
      continue;
    if (!run.contents[file])
      fail("this run does not have its {}, such as {}", is_code ? "code" : "files", in_quotes(use.name));
    const auto add = [&](std::int64_t offset, std::string_view piece) {
      monitor.throw_if_cancelled();
      insert.reset();
      insert.bind(1, use.content_hash);
      insert.bind(2, offset);
      insert.bindNoCopy(3, static_cast<const void*>(piece.data()), static_cast<int>(piece.size()));
      insert.exec();
    };
    run.contents[file]->size() == 0 ? add(0, "") : run.contents[file]->for_each_piece(add);
  }
}

// By the hashes that the file claims for them.
std::map<std::string, ContentPtr> contents_in(const Path& file, const Path& scratch_folder,
                                              const Monitor& monitor) {
  const SQLite::Database database(file.string(), SQLite::OPEN_READONLY);
  std::map<std::string, std::vector<Spool::Piece>> pieces;
  const auto spool = std::make_shared<Spool>(scratch_folder, 32 << 20);
  std::map<std::string, ContentPtr> contents;
  if (!database.tableExists("contents")) return contents;
  SQLite::Statement select(database, "SELECT hash, bytes FROM contents ORDER BY rowid");
  try {
    while (select.executeStep()) {
      monitor.throw_if_cancelled();
      std::vector<Spool::Piece>& of_content = pieces[select.getColumn(0).getString()];
      if (const std::string bytes = select.getColumn(1).getString(); !bytes.empty())
        of_content.emplace_back(*spool, bytes);
    }
  } catch (const std::exception&) {
    // They must not outlive their spool.
    pieces.clear();
    throw;
  }
  for (auto& [hash, parts] : pieces) contents[hash] = content_of_pieces(spool, std::move(parts));
  return contents;
}

}  // namespace

std::string export_run(const Workspace& workspace, const Path& file, const Path& target,
                       ExportOptions options, Monitor& monitor) {
  if (std::filesystem::exists(target)) fail("{} already exists", target.string());
  const File hold = workspace.hold_store();
  FinishedRun run = load_run(workspace, file);
  for (Recording& job : run.jobs) withhold(job, options.with_code);
  const TemporaryFolder staging(std::filesystem::absolute(target).parent_path(), ".mrlab-");
  const Path staged = staging.path() / "run.sqlite";
  write_recording(run.jobs, staged, monitor);
  std::string sentence = sentence_for(run, options);
  try {
    SQLite::Database database(staged.string(), SQLite::OPEN_READWRITE);
    database.exec(
        "PRAGMA journal_mode = OFF; BEGIN; CREATE TABLE export (has_code INTEGER, has_input INTEGER, holds "
        "TEXT);"
        "CREATE TABLE contents (hash TEXT, first_byte INTEGER, bytes BLOB)");
    SQLite::Statement insert(database, fmt::format("INSERT INTO export VALUES ({:d}, {:d}, ?)",
                                                   options.with_code, options.with_input));
    insert.bind(1, sentence);
    insert.exec();
    add_contents(database, run, options, monitor);
    database.exec("COMMIT");
  } catch (const SQLite::Exception& error) {
    fail("cannot write {}: {}", target.string(), error.what());
  }
  move_file(staged, target);
  return sentence;
}

RunId import_run(const Workspace& workspace, const Path& file, Monitor& monitor) {
  const std::vector<Recording> jobs = read_recording(file);
  PendingRun pending(workspace);
  try {
    for (const auto& [hash, content] : contents_in(file, pending.scratch_folder(), monitor)) {
      if (pending.add_content(content, monitor) != hash)
        fail("cannot import {}: it is damaged (a file in it is not what it should be)", file.string());
    }
  } catch (const SQLite::Exception& error) {
    fail("cannot import {}: it is damaged ({})", file.string(), error.what());
  }
  pending.write(jobs, monitor);
  mark_as_foreign(workspace, jobs.front().info);
  return pending.commit();
}

}  // namespace mrlab
