// The part of Session that runs the open run again with something changed.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/platform.h"
#include "base/text.h"
#include "study/sandbox.h"
#include "viz/model/session.h"

namespace mrlab::viz {

Session::Loaded Session::repeat(const Scenario& scenario, bool is_foreign, Monitor& monitor) const {
  return {
      HeldRun::of(viz::repeat(scenario, is_foreign, workspace_, platform::core_count(), monitor), is_foreign),
      {},
      true};
}

void Session::what_if(Fault fault) {
  if (replay_->run().info.is_real()) {
    tell("This is a real job. Only a simulated run can be played on with a fault.");
    return;
  }
  if (playhead().time == replay_->timeline().end) {
    tell("The job has ended here. Go back to an earlier moment first.");
    return;
  }
  const SimTime time = playhead().time + SimTime(1);
  fault.at = time;
  for (const auto& earlier : jobs().first(job_)) *fault.at += earlier->timeline().end;
  with_consent([this, fault, time, here = Place{view_, 0, place().followed_key, {}, job_}] {
    load(
        [this, fault, time, parent = run_, given = scenario_of_open_run()](Monitor& monitor) {
          Scenario scenario = given;
          scenario.parent = parent.record(workspace_, monitor);
          scenario.branched = *fault.at;
          scenario.faults.push_back(fault);
          Loaded loaded = repeat(scenario, parent.has_foreign_code, monitor);
          loaded.run.recorded_as = loaded.run.record(workspace_, monitor);
          loaded.time = time;
          return loaded;
        },
        here);
  });
}

Scenario Session::scenario_of_open_run() const {
  return scenario_to_repeat(run_.with_contents(workspace_).view());
}

void Session::with_consent(std::function<void()> action) {
  guarded([&] {
    if (!run_.has_foreign_code || has_consent_) {
      action();
      return;
    }
    // There is nothing to ask about a run that came without its code.
    scenario_of_open_run();
    awaits_consent_ = std::move(action);
  });
}

void Session::answer(bool consents) {
  has_consent_ = consents;
  const std::function<void()> action = std::exchange(awaits_consent_, {});
  consents ? guarded(action) : void(++draft_revision_);
}

const Scenario* Session::draft() {
  if (!std::exchange(has_tried_draft_, true)) guarded([this] { draft_ = scenario_of_open_run(); });
  return draft_ ? &*draft_ : nullptr;
}

void Session::edit(const std::function<void(Scenario&)>& change) {
  if (!draft_) has_tried_draft_ = false;
  if (draft() == nullptr) return;
  guarded([&] {
    Scenario changed = *draft_;
    change(changed);
    with_consent([this, changed] {
      draft_ = changed;
      load([this, changed, is_foreign = run_.has_foreign_code](
               Monitor& monitor) { return repeat(changed, is_foreign, monitor); },
           std::nullopt);
    });
  });
}

void Session::save_as_scenario(const std::string& title) {
  if (draft() == nullptr) return;
  if (run_.has_foreign_code) {
    tell("This run’s code comes from elsewhere. As a scenario it would run outside the sandbox.", true);
    return;
  }
  Scenario scenario = *draft_;
  if (title != scenario.title) scenario.description.clear();
  scenario.title = title;
  saver_.add([this, scenario = std::move(scenario)](Monitor& monitor) -> Worker::Finish {
    monitor.begin("saving", 1);
    return [this, file = save_user_scenario(scenario, workspace_)] {
      refresh_library();
      tell(fmt::format("Saved as {}. It is on the start screen.", file.string()));
    };
  });
}

}  // namespace mrlab::viz
