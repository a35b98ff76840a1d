#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/monitor.h"
#include "java/file_service.h"
#include "java/installation.h"
#include "java/lane.h"

namespace mrlab::java {

// What the JVMs of one program share.
struct Site {
  const Installation& java;
  FileService& files;
  const Monitor& monitor;
  Path scratch_folder;
  Path settings_folder;  // with the cluster's *-site.xml
  std::string user;
};

// One process of the bridge. Its HDFS calls are served, and what it prints is taken, on a thread of its own.
// When this goes, so does the process.
class Jvm {
 public:
  struct Request {
    std::vector<std::string> options;
    std::string main_class;
    Path folder;
    bool shares_terminal = false;
  };
  // Past either, a wait on a lane throws HopelessTask. Zero is no limit.
  struct Patience {
    int hang_seconds = 0;
    std::int64_t printed_bytes = 0;
  };

  Jvm(const Site& site, const Request& request);
  Jvm(const Jvm&) = delete;
  Jvm& operator=(const Jvm&) = delete;
  ~Jvm();

  Lane& main_lane() { return lanes_[1]; }
  Lane& combiner_lane() { return lanes_[2]; }
  Lane& keys_lane() { return lanes_[3]; }
  FileService::Client& files() { return files_; }
  void set_patience(Patience patience) { patience_ = patience; }

  // The lane's next message, which must be of one of these kinds. Throws std::runtime_error with the cause
  // when the JVM fails or ends instead.
  Message expect(Lane& lane, std::initializer_list<Kind> kinds);
  static void check_kind(Message message, std::initializer_list<Kind> kinds);
  // The end of what it has printed since the last call.
  std::string take_printed();
  std::vector<Remark> take_remarks();
  // Returns the exit code, or 128 plus the signal.
  int wait();

 private:
  void watch(double idle_seconds);
  void serve();
  void answer(Message message);
  bool read_printed();
  std::string place();

  const Monitor& monitor_;
  Patience patience_;
  std::array<Lane, 4> lanes_;
  Pipe printed_pipe_;
  Pipe lifeline_;
  pid_t id_ = 0;
  FileService::Client files_;

  std::atomic<bool> has_progressed_ = false;
  double idle_at_progress_ = 0;
  std::mutex mutex_;
  std::vector<Remark> remarks_;
  std::string printed_;
  std::atomic<std::int64_t> printed_bytes_ = 0;
  std::string place_;  // in the learner's code, when it last stood still
  std::jthread server_;
};

}  // namespace mrlab::java
