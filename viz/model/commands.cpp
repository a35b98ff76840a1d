#include "viz/model/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <limits>

#include "viz/model/knobs.h"

namespace mrlab::viz {
namespace {

using enum Command;

void jump(Session& session, int direction, std::string_view what,
          const std::function<bool(StepId)>& matches) {
  if (!session.player().jump(direction, matches)) {
    session.tell(fmt::format("There is no {} {}.", direction > 0 ? "later" : "earlier", what));
  }
}

void jump_to_phase_end(Session& session, int direction, Phase phase) {
  const Replay& replay = session.replay();
  jump(session, direction, phase == Phase::shuffle ? "fetch" : name_of(phase), [&](StepId id) {
    const Step& step = replay.steps()[id];
    if (step.kind == StepKind::phase_ended) return replay.timeline().spans[step.subject].phase == phase;
    if (step.kind == StepKind::output_fetched) return phase == Phase::shuffle;
    return step.kind == StepKind::operation_ended && replay.span_of(step.subject).phase == phase;
  });
}

void jump_to_failure(Session& session, int direction) {
  const Replay& replay = session.replay();
  jump(session, direction, "failure", [&](StepId id) {
    const Step& step = replay.steps()[id];
    if (step.kind == StepKind::incident)
      return replay.timeline().incidents[step.subject].kind != IncidentKind::replica_copied;
    return step.kind >= StepKind::attempt_ended && replay.step_of_setback(step.attempt) == id;
  });
}

// False if the chain ends there.
bool change_job(Session& session, int direction) {
  const int job = session.job() + direction;
  if (job < 0 || job >= std::ssize(session.jobs())) return false;
  session.show_job(job);
  return true;
}

// Stepping off a job's end leads into its neighbour.
void take_step(Session& session, int direction) {
  const bool is_at_edge = direction > 0 ? session.player().is_at_end() : session.playhead().step == 0;
  if (!is_at_edge || !change_job(session, direction)) session.player().step(direction);
}

void jump_along_path(Session& session, int direction) {
  if (session.path() == nullptr) {
    session.tell("Click a word, or search with /, to follow it.");
    return;
  }
  jump(session, direction, "step on this key’s path",
       [&](StepId id) { return session.path()->has_step(session.replay(), id); });
}

void change_speed(Session& session, int direction) {
  const auto current = std::ranges::find(speeds, session.manner.speed) - speeds.begin();
  session.manner.speed = speeds[std::clamp<std::ptrdiff_t>(current + direction, 0, std::ssize(speeds) - 1)];
}

void select_task(Session& session, int direction) {
  const Replay& replay = session.replay();
  const int tasks = count_of(replay.work().tasks);
  if (tasks == 0) return;
  const TaskId current = replay.timeline().attempts[session.focus()].task.value_or(0);
  session.select(replay.index().attempt_of_task[(current + direction + tasks) % tasks]);
}

void zoom(Session& session, int direction) {
  const float next =
      std::clamp(session.preferences().zoom + 0.1F * static_cast<float>(direction), 0.5F, 3.0F);
  session.change_preferences([=](Preferences& preferences) { preferences.zoom = direction == 0 ? 1 : next; });
}

// Undoes the most passing thing first.
void back_out(Session& session) {
  if (session.awaits_consent()) {
    session.answer(false);
  } else if (session.shows_help) {
    session.shows_help = false;
  } else if (session.is_busy()) {
    session.cancel_loading();
  } else if (session.notice()) {
    session.dismiss_notice();
  } else if (session.selection()) {
    session.select(std::nullopt);
  } else if (session.path() != nullptr) {
    session.follow(std::nullopt);
  } else {
    session.is_presenting = false;
  }
}

// False for a command that does not move its playhead.
bool perform_on_comparison(Command command, Study& study) {
  if (command == next || command == previous) {
    study.step(command == next ? 1 : -1);
  } else if (command == first || command == last) {
    study.seek(command == first ? 0 : std::numeric_limits<double>::max());
  } else if (command == play) {
    study.toggle_play();
  } else {
    return false;
  }
  return true;
}

void perform_on_run(Command command, Session& session) {
  if (session.view() == View::compare && perform_on_comparison(command, session.study())) return;
  Player& player = session.player();
  const auto way = [command](Command forwards) { return command == forwards ? 1 : -1; };
  switch (command) {
    case next:
    case previous:
      take_step(session, way(next));
      break;
    case next_job:
    case previous_job:
      change_job(session, way(next_job));
      break;
    case next_failure:
    case previous_failure:
      jump_to_failure(session, way(next_failure));
      break;
    case play:
      player.toggle_play();
      break;
    case first:
    case last:
      player.seek(session.replay().at_step(command == first ? 0 : session.replay().last_step()));
      break;
    case change_grain:
      session.manner.grain =
          static_cast<Grain>((static_cast<std::size_t>(session.manner.grain) + 1) % names_of<Grain>.size());
      break;
    case faster:
    case slower:
      change_speed(session, way(faster));
      break;
    case change_pacing:
      session.manner.follows_clock = !session.manner.follows_clock;
      break;
    case next_spill:
    case previous_spill:
      jump_to_phase_end(session, way(next_spill), Phase::spill);
      break;
    case next_merge:
    case previous_merge:
      jump_to_phase_end(session, way(next_merge), Phase::merge);
      break;
    case next_fetch:
    case previous_fetch:
      jump_to_phase_end(session, way(next_fetch), Phase::shuffle);
      break;
    case next_on_path:
    case previous_on_path:
      jump_along_path(session, way(next_on_path));
      break;
    case next_task:
    case previous_task:
      select_task(session, way(next_task));
      break;
    case toggle_combiner:
      session.edit([](Scenario& scenario) { scenario.use_combiner = !scenario.use_combiner; });
      break;
    case more_reducers:
    case fewer_reducers:
      session.edit([&](Scenario& scenario) { reducers_knob().turn(scenario, way(more_reducers)); });
      break;
    case add_bookmark:
      session.add_bookmark();
      break;
    default:
      break;
  }
}

}  // namespace

std::span<const Shortcut> shortcuts() {
  static const std::vector<Shortcut> table = {
      {"Stepping", "Step forward", {{"Right", next}, {"PageDown", next}}},
      {"Stepping", "Step back", {{"Left", previous}, {"PageUp", previous}}},
      {"Stepping", "Play or pause", {{"Space", play}}},
      {"Stepping", "Go to the start, the end", {{"Home", first}, {"End", last}}},
      {"Stepping", "Step by record, event or phase", {{"g", change_grain}}},
      {"Stepping", "Slower, faster", {{",", slower}, {".", faster}}},
      {"Stepping", "Play by steps or by the clock", {{"k", change_pacing}}},
      {"Stepping", "Next, previous spill", {{"s", next_spill}, {"S", previous_spill}}},
      {"Stepping", "Next, previous merge", {{"m", next_merge}, {"M", previous_merge}}},
      {"Stepping", "Next, previous fetch", {{"f", next_fetch}, {"F", previous_fetch}}},
      {"Stepping", "Next, previous failure", {{"x", next_failure}, {"X", previous_failure}}},
      {"Stepping", "Next, previous job of a chain", {{"j", next_job}, {"J", previous_job}}},
      {"Stepping", "Along the followed key", {{"n", next_on_path}, {"N", previous_on_path}}},
      {"Looking",
       "Start screen, Files, Lessons",
       {{"0", show_start}, {"5", show_files}, {"9", show_lessons}}},
      {"Looking",
       "Flow, Cluster, Task, Edit",
       {{"1", show_flow}, {"2", show_cluster}, {"3", show_task}, {"4", show_edit}}},
      {"Looking", "Check, Compare, Sweep", {{"6", show_check}, {"7", show_compare}, {"8", show_sweep}}},
      {"Looking", "Select the next, previous task", {{"Down", next_task}, {"Up", previous_task}}},
      {"Looking", "Follow a key", {{"/", search}}},
      {"Looking",
       "Zoom the timeline, or show all",
       {{"+", timeline_in}, {"-", timeline_out}, {"=", timeline_whole}}},
      {"Looking", "Combiner on or off", {{"c", toggle_combiner}}},
      {"Looking", "One more, one fewer reducer", {{"r", more_reducers}, {"R", fewer_reducers}}},
      {"Looking", "What if the task’s node broke?", {{"w", what_if}}},
      {"Looking", "Move between controls", {{"Tab", focus_next}, {"Shift+Tab", focus_previous}}},
      {"Looking", "Use the control", {{"Enter", activate}}},
      {"Looking", "Close, cancel or let go", {{"Escape", escape}}},
      {"In the room", "Present", {{"p", present}, {"F5", present}}},
      {"In the room", "Save a bookmark", {{"Ctrl+B", add_bookmark}}},
      {"In the room", "Previous, next bookmark", {{"[", previous_bookmark}, {"]", next_bookmark}}},
      {"In the room", "Light or dark", {{"t", toggle_theme}}},
      {"In the room", "Larger, smaller", {{"Ctrl++", zoom_in}, {"Ctrl+-", zoom_out}}},
      {"In the room", "Normal size", {{"Ctrl+0", zoom_reset}}},
      {"In the room", "Save the view as a PNG", {{"Ctrl+S", save_picture}}},
      {"In the room", "This help", {{"?", help}, {"F1", help}}},
      {"In the room", "Quit", {{"Ctrl+Q", quit}}},
  };
  return table;
}

std::optional<Command> command_for(std::string_view key) {
  for (const Shortcut& shortcut : shortcuts()) {
    for (const auto& [name, command] : shortcut.keys) {
      if (name == key) return command;
    }
  }
  return std::nullopt;
}

void perform(Command command, Session& session) {
  switch (command) {
    case show_start:
    case show_flow:
    case show_cluster:
    case show_task:
    case show_edit:
    case show_files:
    case show_lessons:
    case show_check:
    case show_compare:
    case show_sweep:
      session.show(static_cast<View>(static_cast<int>(command) - static_cast<int>(show_start)));
      break;
    case present:
      session.is_presenting = !session.is_presenting;
      session.is_presenting ? session.tell("1 to 9 change the view, and p ends presenting.")
                            : session.dismiss_notice();
      break;
    case next_bookmark:
    case previous_bookmark:
      session.step_bookmark(command == next_bookmark ? 1 : -1);
      break;
    case toggle_theme:
      session.change_preferences(
          [dark = !session.preferences().is_dark](Preferences& saved) { saved.is_dark = dark; });
      break;
    case zoom_in:
    case zoom_out:
      zoom(session, command == zoom_in ? 1 : -1);
      break;
    case zoom_reset:
      zoom(session, 0);
      break;
    case help:
      session.shows_help = !session.shows_help;
      break;
    case escape:
      back_out(session);
      break;
    default:
      if (shows_a_run(session.view()) && !session.awaits_consent()) perform_on_run(command, session);
  }
}

}  // namespace mrlab::viz
