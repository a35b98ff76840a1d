#include "viz/model/player.h"

#include <algorithm>

namespace mrlab::viz {
namespace {

constexpr double seconds_per_step = 1.4;
// A large run's steps come faster, so that all of it takes no longer than this at normal speed.
constexpr double longest_playback_seconds = 180;
constexpr double arrival_seconds = 0.55;

}  // namespace

StepId Player::told_step() const {
  if (!is_playing_) return playhead_.step;
  return *(std::ranges::upper_bound(replay_.steps_of_grain(manner_.grain), playhead_.step) - 1);
}

StepId Player::neighbour(int direction) const {
  const std::span<const StepId> steps = replay_.steps_of_grain(manner_.grain);
  if (direction > 0) return is_at_end() ? playhead_.step : *std::ranges::upper_bound(steps, playhead_.step);
  return playhead_.step == 0 ? 0 : *(std::ranges::lower_bound(steps, playhead_.step) - 1);
}

void Player::seek(Playhead playhead) {
  is_playing_ = false;
  playhead_ = playhead;
  arrived_from_ = playhead.step;
  arrival_ = 1;
}

void Player::advance_to(Playhead playhead) {
  if (playhead.step > playhead_.step) {
    arrived_from_ = playhead_.step;
    arrival_ = 0;
  }
  playhead_ = playhead;
}

void Player::step(int direction) {
  const StepId target = neighbour(direction);
  if (!jump(direction, [target](StepId step) { return step == target; })) seek(replay_.at_step(target));
}

bool Player::jump(int direction, const std::function<bool(StepId)>& matches) {
  for (StepId step = playhead_.step + direction; step >= 0 && step <= replay_.last_step();
       step += direction) {
    if (!matches(step)) continue;
    is_playing_ = false;
    direction > 0 ? advance_to(replay_.at_step(step)) : seek(replay_.at_step(step));
    return true;
  }
  return false;
}

void Player::toggle_play() {
  if (is_at_end()) seek({});
  is_playing_ = !is_playing_;
  travelled_ = 0;
  departure_ = playhead_.time;
}

void Player::update(double real_seconds) {
  const double pace = is_playing_ ? std::max(manner_.speed, 1.0) : 1.0;
  arrival_ = std::min(1.0F, arrival_ + static_cast<float>(real_seconds * pace / arrival_seconds));
  if (!is_playing_) return;
  if (manner_.follows_clock) {
    advance_to(replay_.at_time(playhead_.time + from_seconds(real_seconds * manner_.speed)));
    travelled_ = 0;
    departure_ = playhead_.time;
  } else {
    play_step_by_step(real_seconds);
  }
  if (is_at_end()) is_playing_ = false;
}

void Player::play_step_by_step(double real_seconds) {
  const std::span<const StepId> steps = replay_.steps_of_grain(manner_.grain);
  const double seconds_each =
      std::min(seconds_per_step, longest_playback_seconds / static_cast<double>(steps.size()));
  travelled_ += real_seconds * manner_.speed / seconds_each;
  if (travelled_ >= 1) {
    const auto passed = static_cast<std::ptrdiff_t>(travelled_);
    const std::ptrdiff_t next = std::ranges::upper_bound(steps, playhead_.step) - steps.begin();
    advance_to(replay_.at_step(steps[std::min(next + passed - 1, std::ssize(steps) - 1)]));
    travelled_ -= static_cast<double>(passed);
    departure_ = playhead_.time;
    return;
  }
  const Playhead target = replay_.at_step(neighbour(1));
  Playhead on_the_way =
      replay_.at_time(departure_ + std::chrono::floor<SimTime>((target.time - departure_) * travelled_));
  on_the_way.step = std::clamp(on_the_way.step, playhead_.step, target.step - 1);
  on_the_way.time = std::clamp(on_the_way.time, replay_.steps()[on_the_way.step].at,
                               replay_.steps()[on_the_way.step + 1].at);
  advance_to(on_the_way);
}

}  // namespace mrlab::viz
