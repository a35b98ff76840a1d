#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "base/monitor.h"

namespace mrlab::viz {

// Does jobs one after another, off the window's thread. Its methods are for the window's thread.
class Worker {
 public:
  // A job returns what is to be done with its result on the window's thread.
  using Finish = std::function<void()>;
  using Job = std::function<Finish(Monitor&)>;

  // `wake` is called from the other thread when there is something to finish.
  Worker(std::function<void()> wake, std::function<void(const std::string&)> on_failure);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  // Waits for the jobs that have not been cancelled.
  ~Worker();

  void add(Job job);
  // No job added so far will be finished.
  void cancel();
  void finish_jobs();

  bool is_busy() const { return !unfinished_.empty(); }
  // Only while busy.
  Monitor::Status status() const { return unfinished_.front()->monitor.status(); }

 private:
  struct Entry {
    Job job;
    Monitor monitor;
    Finish finish;
    std::atomic<bool> is_done = false;
  };

  void work(const std::stop_token& stop);

  std::function<void()> wake_;
  std::function<void(const std::string&)> on_failure_;
  std::deque<std::shared_ptr<Entry>> unfinished_;
  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<std::shared_ptr<Entry>> waiting_;
  std::jthread thread_;
};

}  // namespace mrlab::viz
