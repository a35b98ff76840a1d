#include "viz/model/worker.h"

#include <utility>

namespace mrlab::viz {

Worker::Worker(std::function<void()> wake, std::function<void(const std::string&)> on_failure)
    : wake_(std::move(wake)),
      on_failure_(std::move(on_failure)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

Worker::~Worker() = default;

void Worker::add(Job job) {
  unfinished_.push_back(std::make_shared<Entry>());
  unfinished_.back()->job = std::move(job);
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(unfinished_.back());
  has_work_.notify_one();
}

void Worker::cancel() {
  for (const auto& entry : std::exchange(unfinished_, {})) entry->monitor.cancel();
}

void Worker::finish_jobs() {
  while (!unfinished_.empty() && unfinished_.front()->is_done) {
    const Finish finish = std::move(unfinished_.front()->finish);
    unfinished_.pop_front();
    finish();
  }
}

void Worker::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (has_work_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
    const std::shared_ptr<Entry> entry = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    try {
      entry->monitor.throw_if_cancelled();
      entry->finish = entry->job(entry->monitor);
    } catch (const std::exception& error) {
      entry->finish = [this, message = std::string(error.what())] { on_failure_(message); };
    }
    entry->is_done = true;
    wake_();
    lock.lock();
  }
}

}  // namespace mrlab::viz
