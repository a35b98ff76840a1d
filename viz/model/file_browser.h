#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "filesystem/file_system.h"
#include "viz/model/worker.h"

namespace mrlab::viz {

// The lasting HDFS as the Files view shows it. All work happens off the window's thread, in order.
class FileBrowser {
 public:
  struct OpenFile {
    FileStatus status;
    Replicas replicas;
    std::string preview;  // its start, unpacked
  };
  struct Snapshot {
    std::string cluster;
    Topology topology = {1, 1};
    std::string folder;
    std::vector<FileStatus> entries;
    std::optional<OpenFile> file;
  };
  struct Reply {
    std::string command;
    std::string text;
    int status = 0;
  };

  FileBrowser(Workspace workspace, std::function<void()> wake,
              std::function<void(const std::string&)> on_failure);

  void update(double real_seconds);
  bool is_busy() const { return worker_.is_busy(); }
  const Snapshot& snapshot() const { return snapshot_; }
  const Reply& reply() const { return reply_; }

  void use_cluster(std::string name);
  // A folder, or a file within its folder. Of a path that is gone, the nearest folder that is left.
  void open(std::string path);
  void refresh() { open(path_); }
  // A line as typed in a shell, such as "hdfs dfs -ls /" or just "-ls /".
  void type(const std::string& line);
  void upload(const std::vector<Path>& paths);
  void remove(const std::string& path);

  // The write of the open file, slowed down: blocks go one after another, and each hop trails the one before.
  void replay_write() { write_seconds_ = 0; }
  bool is_writing() const;
  // How much of the block has reached the replica at this place in its pipeline, from 0 to 1.
  double written(int block, int hop) const;

 private:
  void run(std::string command, std::vector<std::string> arguments);

  Workspace workspace_;
  std::string cluster_;
  std::string path_;  // empty for the user's home
  Snapshot snapshot_;
  Reply reply_;
  std::optional<double> write_seconds_;
  Worker worker_;
};

}  // namespace mrlab::viz
