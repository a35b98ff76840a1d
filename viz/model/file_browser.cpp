#include "viz/model/file_browser.h"

#include <fmt/core.h>
#include <wordexp.h>

#include <algorithm>
#include <sstream>

#include "base/numbers.h"
#include "filesystem/paths.h"
#include "shell/fs_shell.h"

namespace mrlab::viz {
namespace {

constexpr std::size_t longest_reply = 64 << 10;
constexpr double longest_write_seconds = 12;
constexpr double longest_block_seconds = 2.4;
// The share of a block's time by which its last replica trails its first.
constexpr double pipeline_lag = 0.4;

// Fails when it is full, which stops a command as a closed pipe would.
class ShortOutput : public std::streambuf {
 public:
  ShortOutput() { setp(bytes_.data(), bytes_.data() + bytes_.size()); }
  std::string text() const { return std::string(pbase(), pptr()) + (pptr() == epptr() ? "…" : ""); }

 private:
  std::vector<char> bytes_ = std::vector<char>(longest_reply);
};

std::vector<std::string> shell_words(const std::string& line) {
  wordexp_t words{};
  if (wordexp(line.c_str(), &words, WRDE_NOCMD) != 0)
    fail("close every quote; and pipes, redirections and other programs need “mrlab shell”");
  std::vector<std::string> result(words.we_wordv, words.we_wordv + words.we_wordc);
  wordfree(&words);
  return result;
}

std::pair<std::string, int> output_of(const Workspace& workspace, const Scenario& site,
                                      std::vector<std::string> arguments) {
  ShortOutput output;
  std::istringstream in;
  std::ostream out(&output);
  const int status = run_fs_shell(workspace, site, std::move(arguments), in, out, out);
  return {output.text(), status};
}

// The shell takes every path for a pattern.
std::string literal(std::string_view path) {
  std::string pattern;
  for (const char letter : path) {
    if (std::string_view("\\*?[]{}").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

FileBrowser::Snapshot snapshot_of(const Workspace& workspace, const Scenario& site,
                                  const std::string& wanted) {
  const FileSystem files(workspace, site);
  std::string path = wanted.empty() ? files.home() : files.absolute(wanted);
  std::optional<FileStatus> status;
  for (; !(status = files.status(path)); path = parent_of(path)) {
  }
  FileBrowser::Snapshot snapshot{site.cluster.name,
                                 {site.cluster.nodes, site.cluster.racks},
                                 status->is_folder ? path : parent_of(path),
                                 {},
                                 {}};
  snapshot.entries = files.list(snapshot.folder);
  if (!status->is_folder)
    snapshot.file = {*status, files.replicas(path),
                     output_of(workspace, site, {"-text", literal(path)}).first};
  return snapshot;
}

// The file at `target`, or within it, that was written last, if that was not before `since_ms`.
std::optional<std::string> written_file(const FileSystem& files, const std::string& target,
                                        std::int64_t since_ms) {
  const std::optional<FileStatus> status = files.status(target);
  if (!status) return std::nullopt;
  std::optional<std::string> latest;
  for (const FileStatus& entry : status->is_folder ? files.list(target) : std::vector{*status}) {
    if (entry.is_folder || entry.modified_ms < since_ms) continue;
    since_ms = entry.modified_ms;
    latest = entry.path;
  }
  return latest;
}

bool writes_a_file(std::string_view command) {
  return std::ranges::count(name_list("-put", "-copyFromLocal", "-moveFromLocal", "-cp"), command) > 0;
}

double block_seconds(const Replicas& blocks) {
  return std::min(longest_block_seconds, longest_write_seconds / std::max(count_of(blocks), 1));
}

}  // namespace

FileBrowser::FileBrowser(Workspace workspace, std::function<void()> wake,
                         std::function<void(const std::string&)> on_failure)
    : workspace_(std::move(workspace)),
      cluster_(current_cluster()),
      worker_(std::move(wake), std::move(on_failure)) {}

void FileBrowser::update(double real_seconds) {
  if (write_seconds_) *write_seconds_ += std::min(real_seconds, 0.1);
  worker_.finish_jobs();
}

void FileBrowser::use_cluster(std::string name) {
  cluster_ = std::move(name);
  open({});
}

void FileBrowser::open(std::string path) {
  path_ = std::move(path);
  worker_.add([this, cluster = cluster_, wanted = path_](Monitor& /*monitor*/) -> Worker::Finish {
    return [this, snapshot = snapshot_of(workspace_, parse_scenario("", "", cluster), wanted)]() mutable {
      snapshot_ = std::move(snapshot);
      write_seconds_.reset();
    };
  });
}

void FileBrowser::type(const std::string& line) {
  try {
    std::vector<std::string> words = shell_words(line);
    if (words.size() > 1 && (words[0] == "hdfs" || words[0] == "hadoop") &&
        (words[1] == "dfs" || words[1] == "fs"))
      words.erase(words.begin(), words.begin() + 2);
    if (words.empty() || !words[0].starts_with('-'))
      fail("this line takes “hdfs dfs” commands, such as -ls /; the others run in “mrlab shell”");
    if (std::ranges::count(words, "-tail") > 0 && std::ranges::count(words, "-f") > 0)
      fail("-tail -f never ends, so it needs “mrlab shell”");
    run(line, std::move(words));
  } catch (const Error& error) {
    reply_ = {line, error.what(), 255};
  }
}

void FileBrowser::upload(const std::vector<Path>& paths) {
  for (const Path& path : paths) {
    run(fmt::format("hdfs dfs -put {} {}", path.string(), snapshot_.folder),
        {"-put", std::filesystem::absolute(path), literal(snapshot_.folder)});
  }
}

void FileBrowser::remove(const std::string& path) {
  run("hdfs dfs -rm -r " + path, {"-rm", "-r", literal(path)});
}

void FileBrowser::run(std::string command, std::vector<std::string> arguments) {
  worker_.add([this, cluster = cluster_, path = path_, command = std::move(command),
               arguments = std::move(arguments)](Monitor& /*monitor*/) -> Worker::Finish {
    const Scenario site = parse_scenario("", "", cluster);
    const std::int64_t start_ms = now_ms();
    const std::pair<std::string, int> result = output_of(workspace_, site, arguments);
    std::optional<std::string> written;
    if (result.second == 0 && std::ranges::any_of(arguments, writes_a_file)) {
      const FileSystem files(workspace_, site);
      written = written_file(files, arguments.size() > 2 ? files.absolute(arguments.back()) : files.home(),
                             start_ms);
    }
    return [this, command, result, written,
            snapshot = snapshot_of(workspace_, site, written.value_or(path))]() mutable {
      reply_ = {command, result.first, result.second};
      snapshot_ = std::move(snapshot);
      path_ = written.value_or(path_);
      write_seconds_ = written ? std::optional(0.0) : std::nullopt;
    };
  });
}

bool FileBrowser::is_writing() const {
  return write_seconds_ && snapshot_.file &&
         *write_seconds_ < block_seconds(snapshot_.file->replicas) * count_of(snapshot_.file->replicas);
}

double FileBrowser::written(int block, int hop) const {
  if (!is_writing()) return 1;
  const Replicas& blocks = snapshot_.file->replicas;
  const double lag = pipeline_lag * ratio(hop, std::max(count_of(blocks[block]) - 1, 1));
  return std::clamp((*write_seconds_ / block_seconds(blocks) - block - lag) / (1 - pipeline_lag), 0.0, 1.0);
}

}  // namespace mrlab::viz
