#pragma once

#include <atomic>
#include <cstdint>

#include "base/error.h"

namespace mrlab {

class Cancelled : public Error {
 public:
  Cancelled() : Error("interrupted") {}
};

// Lets another thread watch long work and stop it.
class Monitor {
 public:
  struct Status {
    const char* stage;
    double fraction;
  };

  Monitor() = default;
  // For a part of the work, which is cancelled with the whole and reports its progress to no one.
  explicit Monitor(const Monitor* whole) : whole_(whole) {}

  // Safe in a signal handler.
  void cancel() { cancelled_ = true; }
  void throw_if_cancelled() const {
    if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
    if (whole_ != nullptr) whole_->throw_if_cancelled();
  }

  // `stage` must be a literal, and is empty while there is nothing to report. `total` is in the units that
  // advance() is given.
  void begin(const char* stage, std::int64_t total) {
    done_ = 0;
    total_ = total;
    stage_ = stage;
  }
  void advance(std::int64_t amount) {
    done_.fetch_add(amount, std::memory_order_relaxed);
    throw_if_cancelled();
  }
  Status status() const {
    const std::int64_t total = total_;
    const std::int64_t done = done_;
    return {stage_, done >= total ? 1.0 : static_cast<double>(done) / static_cast<double>(total)};
  }

 private:
  const Monitor* whole_ = nullptr;
  std::atomic<bool> cancelled_ = false;
  std::atomic<const char*> stage_ = "starting";
  std::atomic<std::int64_t> done_ = 0;
  std::atomic<std::int64_t> total_ = 1;
};

}  // namespace mrlab
