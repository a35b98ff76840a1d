#include "simulation/record_run.h"

#include <functional>
#include <future>

#include "base/numbers.h"

namespace mrlab {
namespace {

// A local folder that appears whole or not at all.
class PendingOutput {
 public:
  explicit PendingOutput(const Path& folder)
      : folder_(normal(folder)), staging_(existing_ancestor(), ".mrlab-") {
    make_folders(staged());
  }

  void add(const std::string& name, const Content& content) const {
    make_folders((staged() / name).parent_path());
    content.copy_to(File::create(staged() / name));
  }
  void commit() const {
    check_absent();
    make_folders(folder_.parent_path());
    move_file(staged(), folder_);
  }
  void undo() const { move_file(folder_, staged()); }

 private:
  static Path normal(const Path& folder) {
    if (folder.empty()) fail("the output folder needs a name");
    const Path path = std::filesystem::absolute(folder);
    return path.has_filename() ? path : path.parent_path();
  }
  Path staged() const { return staging_.path() / "output"; }
  void check_absent() const {
    if (std::error_code ignored; std::filesystem::exists(std::filesystem::symlink_status(folder_, ignored))) {
      fail("Output directory {} already exists", folder_.string());
    }
  }
  Path existing_ancestor() const {
    check_absent();
    Path ancestor = folder_.parent_path();
    for (std::error_code ignored; !std::filesystem::exists(ancestor, ignored);)
      ancestor = ancestor.parent_path();
    return ancestor;
  }

  Path folder_;
  TemporaryFolder staging_;
};

// Stores contents on another thread, which stops early if this goes first.
class BackgroundStore {
 public:
  BackgroundStore(PendingRun& pending, std::vector<ContentPtr> contents)
      : hashes_(std::async(std::launch::async, [this, &pending, contents = std::move(contents)] {
          std::vector<std::string> hashes;
          hashes.reserve(contents.size());
          for (const ContentPtr& content : contents) hashes.push_back(pending.add_content(content, monitor_));
          return hashes;
        })) {}
  BackgroundStore(const BackgroundStore&) = delete;
  BackgroundStore& operator=(const BackgroundStore&) = delete;
  ~BackgroundStore() { monitor_.cancel(); }

  std::vector<std::string> hashes(const Monitor& caller) {
    while (hashes_.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
      caller.throw_if_cancelled();
    return hashes_.get();
  }

 private:
  Monitor monitor_;
  std::future<std::vector<std::string>> hashes_;
};

}  // namespace

SavedRun record_run(const Simulation& simulation, const Workspace& workspace, const RecordOptions& options,
                    Monitor& monitor) {
  return record_run(
      simulation.given_contents(), [&](const Host& host) { return simulation.run(host, monitor); }, workspace,
      options, monitor);
}

SavedRun record_run(const std::vector<ContentPtr>& given_contents,
                    const std::function<FinishedRun(const Host&)>& make_run, const Workspace& workspace,
                    const RecordOptions& options, Monitor& monitor) {
  std::optional<PendingOutput> output;
  if (options.output_folder) output.emplace(*options.output_folder);
  PendingRun pending(workspace);
  BackgroundStore inputs(pending, given_contents);
  SavedRun run{make_run({pending.scratch_folder(), workspace.home() / "cache", options.threads})};
  if (run.jobs.empty()) return run;
  if (run.last().info.status != Status::succeeded) output.reset();

  monitor.begin("storing files", std::ssize(run.contents));
  std::vector<std::string> hashes = inputs.hashes(monitor);
  for (FileId file = count_of(hashes); file < count_of(run.contents); ++file) {
    const FileUse& use = run.last().file_uses[file];
    hashes.push_back(pending.add_content(run.contents[file], monitor));
    if (output && use.role == FileRole::output) output->add(use.name, *run.contents[file]);
    monitor.advance(1);
  }
  for (Recording& job : run.jobs) {
    for (FileId file = 0; file < count_of(job.file_uses); ++file)
      job.file_uses[file].content_hash = hashes[file];
  }
  pending.write(run.jobs, monitor);

  if (output) output->commit();
  try {
    run.id = pending.commit();
  } catch (const std::exception&) {
    if (output) output->undo();
    throw;
  }
  return run;
}

std::vector<ContentPtr> stored_contents(const Recording& recording, const Workspace& workspace) {
  std::vector<std::string> hashes;
  hashes.reserve(recording.file_uses.size());
  for (const FileUse& use : recording.file_uses) hashes.push_back(use.content_hash);
  return workspace.store().open(hashes);
}

}  // namespace mrlab
