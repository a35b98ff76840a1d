#include "kernel/event_queue.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace mrlab {

bool EventQueue::is_later(const Event& a, const Event& b) {
  return std::tie(a.time, a.order) > std::tie(b.time, b.order);
}

void EventQueue::at(SimTime time, Action action) {
  if (time < now_) throw std::logic_error("an event was scheduled in the past");
  heap_.push_back({time, added_++, std::move(action)});
  std::ranges::push_heap(heap_, is_later);
}

bool EventQueue::step() {
  if (!closing_.empty() && (heap_.empty() || heap_.front().time > now_)) {
    for (const Action& action : std::exchange(closing_, {})) action();
    return true;
  }
  if (heap_.empty()) return false;
  std::ranges::pop_heap(heap_, is_later);
  const Event event = std::move(heap_.back());
  heap_.pop_back();
  now_ = event.time;
  event.action();
  return true;
}

}  // namespace mrlab
