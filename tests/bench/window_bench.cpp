// Times the window's own work, without a display: window_bench RUN. Prints a name and milliseconds on each
// line.
#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <semaphore>

#include "base/program.h"
#include "kernel/random.h"
#include "viz/app.h"

namespace mrlab::viz {
namespace {

class WindowBench {
 public:
  WindowBench() {
    ImGui::GetIO().DisplaySize = {1920, 1080};
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  }

  void run(const std::string& reference) {
    Session& session = app_.session();
    frame();
    report("start screen's runs", 5, [&](int /*round*/) {
      session.shelf().refresh();
      finish_loading();
    });
    report("open the run", 5, [&](int /*round*/) {
      session.open_run(reference);
      finish_loading();
    });
    Random random(1, "seeks");
    const auto seek = [&] {
      session.player().seek(session.replay().at_step(random.below(session.replay().last_step() + 1)));
    };
    for (const View view : {View::flow, View::cluster, View::task, View::edit}) {
      session.show(view);
      frame();
      report(fmt::format("seek, {}", name_of(view)), 300, [&](int /*round*/) { seek(); });
      session.player().seek({});
      session.manner.speed = 16;
      session.player().toggle_play();
      report(fmt::format("frame, {}", name_of(view)), 600, [&](int /*round*/) { session.update(1.0 / 60); });
    }
    session.show(View::flow);
    if (const std::vector<Pair>& pairs = session.replay().work().pairs; !pairs.empty())
      report("follow a key", 20, [&](int /*round*/) { session.follow(random.pick(pairs).key); });
    report("search all runs", 5, [&](int round) {
      session.shelf().search(fmt::format("absent{}", round));
      finish_loading();
    });

    session.open_scenario("wordcount");
    finish_loading();
    report("edit the demo", 20, [&](int round) {
      session.edit([round](Scenario& scenario) {
        scenario.inputs[0].content = content_of_bytes(fmt::format("edit number {}\n", round));
      });
      finish_loading();
    });
  }

 private:
  void frame() {
    const float scale = app_.scale_for(1920, 1080, 1);
    do {
      app_.fonts().prepare(scale);
      app_.build_frame(scale);
    } while (app_.fonts().is_stale());
  }

  void finish_loading() {
    while (!app_.session().is_settled()) {
      woken_.acquire();
      app_.session().update(0);
    }
    if (app_.session().notice()) throw Error(app_.session().notice()->text);
  }

  // Each time includes building the frame that shows the result. Prints the median and the worst.
  void report(std::string_view name, int rounds, const std::function<void(int)>& action) {
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
      const auto start = std::chrono::steady_clock::now();
      action(round);
      frame();
      times.push_back(
          std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(times);
    fmt::print("{}\t{:.2f}\t{:.2f}\n", name, times[times.size() / 2], times.back());
  }

  std::counting_semaphore<> woken_{0};
  App app_{Workspace::from_environment(), [this] { woken_.release(); }};
};

}  // namespace
}  // namespace mrlab::viz

int main(int argc, char** argv) {
  return mrlab::run_program([&] {
    if (argc != 2) mrlab::fail("usage: window_bench RUN");
    mrlab::viz::WindowBench().run(argv[1]);
  });
}
