#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "java/jvm.h"

namespace mrlab::java {

// The options of the JVMs for a job's maps or reducers: Hadoop's heap, and the job's own -D, -Xmx and -Xss.
std::vector<std::string> task_options(const Settings& settings, bool is_map, bool is_large);

// The JVMs that run a program's attempts, one at a time each. Safe to use from several threads.
class TaskJvms {
 public:
  struct Member {
    Member(const Site& site, std::vector<std::string> jvm_options);

    std::vector<std::string> options;
    TemporaryFolder folder;
    Jvm jvm;
    int job_number = 0;  // whose settings it has
    bool is_reusable = false;
  };
  // Gives a reusable member back, and ends any other.
  using Lease = std::unique_ptr<Member, std::function<void(Member*)>>;

  explicit TaskJvms(const Site& site) : site_(site) {}

  // Starts one now that take() is likely to want.
  void start_ahead(const std::vector<std::string>& options);
  // Starting a JVM costs as much as many small tasks, so unless `is_large` this first waits a little for a
  // busy one.
  Lease take(const std::vector<std::string>& options, bool is_large);

 private:
  void give_back(Member* member);

  const Site& site_;
  std::mutex mutex_;
  std::condition_variable one_is_back_;
  std::vector<std::unique_ptr<Member>> idle_;
  int busy_ = 0;
  std::chrono::steady_clock::time_point busy_since_;
};

}  // namespace mrlab::java
