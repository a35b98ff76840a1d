#pragma once

#include <functional>

#include "recording/replay.h"

namespace mrlab::viz {

// Moves one playhead through a replay, which must outlive it.
class Player {
 public:
  struct Manner {
    Grain grain = Grain::record;
    double speed = 1;
    // Otherwise every step gets the same real time, however much simulated time lies between them.
    bool follows_clock = false;
  };

  Player(const Replay& replay, const Manner& manner) : replay_(replay), manner_(manner) {}

  Playhead playhead() const { return playhead_; }
  bool is_playing() const { return is_playing_; }
  bool is_at_end() const { return playhead_.step == replay_.last_step(); }
  // The step to narrate. While playing it is one of the chosen grain, so that there is time to read it.
  StepId told_step() const;

  // The steps after `arrived_from()` have just happened, and their records have moved `arrival()` of their
  // way.
  StepId arrived_from() const { return arrived_from_; }
  float arrival() const { return arrival_; }
  bool is_moving() const { return is_playing_ || arrival_ < 1; }

  // These pause. `direction` is 1 or -1.
  void seek(Playhead playhead);
  void step(int direction);
  // False, without moving, if no step that way matches.
  bool jump(int direction, const std::function<bool(StepId)>& matches);

  void toggle_play();
  void update(double real_seconds);

 private:
  StepId neighbour(int direction) const;
  void advance_to(Playhead playhead);
  void play_step_by_step(double real_seconds);

  const Replay& replay_;
  const Manner& manner_;
  Playhead playhead_;
  bool is_playing_ = false;
  StepId arrived_from_ = 0;
  float arrival_ = 1;
  // Of the way from `departure_` to the next step.
  double travelled_ = 0;
  SimTime departure_{};
};

}  // namespace mrlab::viz
