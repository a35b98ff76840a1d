#include <CLI/CLI.hpp>

#include "base/program.h"
#include "base/text.h"
#include "viz/window/window.h"

namespace mrlab::viz {
namespace {

constexpr Size screenshot_size = {1600, 900};

struct Options {
  std::optional<std::string> run;
  std::optional<std::string> other_run;
  std::vector<std::string> axes;
  bool checks = false;
  std::optional<std::string> scenario;
  std::optional<std::string> lesson;
  std::optional<std::string> view;
  std::optional<double> seconds;
  std::optional<int> step;
  int job = 1;
  std::optional<std::string> file;
  std::optional<std::string> followed_key;
  std::optional<std::string> size;
  std::optional<std::string> screenshot;
  std::optional<std::string> state_file;
  bool is_presenting = false;
};

// False if the command line only asked for help.
bool parse(int argc, char** argv, Options& options) {
  CLI::App app("Open the window.", "mrlab view");
  app.footer("Example: mrlab view last --at 8 --screenshot shuffle.png");
  CLI::Option* run = app.add_option(
      "run", options.run, "An id, a name, `last` or a recording's file; none opens the start screen");
  app.add_option("other", options.other_run, "A second run, to compare with the first");
  app.add_option("--scenario", options.scenario, "Run this scenario in the window, without recording it")
      ->excludes(run);
  app.add_option("--lesson", options.lesson, "Open a bundled lesson, a lesson's folder or a work folder")
      ->excludes(run);
  app.add_option("--show", options.view, "The view to begin with")
      ->check(CLI::IsMember(std::vector<std::string>(names_of<View>.begin(), names_of<View>.end())));
  app.add_option("--vary", options.axes, "Sweep this setting of the run; may be given twice")
      ->type_name("KEY=A,B,C")
      ->allow_extra_args(false);
  app.add_flag("--check", options.checks, "Check the run, or the lesson's work");
  app.add_option("--job", options.job, "Of a chain, this job, counted from 1")->type_name("N");
  app.add_option("--file", options.file, "In the Files view, this HDFS path")->type_name("PATH");
  CLI::Option* at = app.add_option("--at", options.seconds, "Put the playhead at this simulated time")
                        ->type_name("SECONDS");
  app.add_option("--step", options.step, "Or at this step, of the run or the lesson, counted from 1")
      ->type_name("N")
      ->excludes(at);
  app.add_option("--follow", options.followed_key, "Follow this key")->type_name("KEY");
  app.add_flag("--present", options.is_presenting, "Begin in present mode");
  app.add_option("--size", options.size, "The size in pixels, such as 1920x1080")->type_name("WxH");
  app.add_option("--screenshot", options.screenshot,
                 "Save a PNG and exit; it shows the run's end unless told otherwise")
      ->type_name("FILE.png");
  app.add_option("--state-file", options.state_file, "Keep what the window shows in this file, as JSON")
      ->type_name("FILE");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    fail("{}; see --help", error.what());
  }
  if (options.seconds && !(*options.seconds >= 0)) fail("--at must be 0 or more seconds");
  if (options.step && *options.step < 1) fail("--step counts from 1");
  return true;
}

Size parse_size(const std::string& text) {
  Size size;
  char by = 0;
  std::istringstream in(text);
  if (!(in >> size.width >> by >> size.height) || !in.eof() || by != 'x' ||
      std::min(size.width, size.height) < 400 || std::max(size.width, size.height) > 8000) {
    fail("--size must be like 1920x1080, with each side from 400 to 8000, not {}", in_quotes(text));
  }
  return size;
}

void enter_lesson(const Options& options, Session& session) {
  if (!session.course().is_open()) throw Error(session.notice()->text);
  if (options.step) session.course().go_to(*options.step - 1);
  if (options.checks) session.course().check();
}

void enter_comparison(const Options& options, Window& window) {
  Session& session = window.app().session();
  session.study().compare_with(*options.run);
  window.wait_for_session();
  if (session.study().compared() == nullptr) throw Error(session.notice()->text);
  if (options.seconds) session.study().seek(*options.seconds);
}

void enter_run(const Options& options, Session& session) {
  const Replay& replay = session.replay();
  if (options.seconds) {
    session.player().seek(
        replay.at_time(from_seconds(std::min(*options.seconds, to_seconds(replay.timeline().end) + 1))));
  } else if (options.step || options.screenshot) {
    session.player().seek(replay.at_step(options.step ? *options.step - 1 : replay.last_step()));
  }
  if (options.checks || !options.axes.empty()) session.show(options.checks ? View::check : View::sweep);
  if (options.checks) session.study().check();
  if (!options.axes.empty()) session.study().start_sweep(options.axes);
}

void open_as_asked(const Options& options, Window& window) {
  Session& session = window.app().session();
  const Place place{
      from_name<View>(options.view.value_or("")).value_or(options.file ? View::files : View::flow),
      0,
      options.followed_key,
      {},
      options.job - 1};
  session.show(place.view);
  if (options.file) session.files().open(*options.file);
  if (options.run) session.open_run(options.other_run.value_or(*options.run), place);
  if (options.scenario) session.open_scenario(*options.scenario, place);
  if (options.lesson) session.course().open(*options.lesson);
  session.is_presenting = options.is_presenting;
  window.wait_for_session();
  if (options.lesson) {
    enter_lesson(options, session);
  } else if (options.run || options.scenario) {
    if (!session.has_run()) throw Error(session.notice()->text);
    if (session.job() != place.job) fail("--job must be from 1 to {}", session.jobs().size());
    options.other_run ? enter_comparison(options, window) : enter_run(options, session);
  }
  // Only a picture has to wait for what that has started.
  if (options.screenshot) window.wait_for_session();
}

void view(const Options& options) {
  const std::optional<Size> size = options.size ? std::optional(parse_size(*options.size)) : std::nullopt;
  // A wrong name is reported before any window opens.
  for (const auto& run : {options.run, options.other_run}) {
    if (run) Workspace::from_environment().find(*run);
  }
  Window window(options.screenshot ? screenshot_size : size, !options.screenshot);
  open_as_asked(options, window);
  if (options.state_file) {
    window.app().ui().note_targets();
    window.app().ui().note_texts();
  }
  if (!options.screenshot) {
    window.run(options.state_file);
    return;
  }
  window.save_picture(*options.screenshot, size.value_or(screenshot_size));
  if (options.state_file) replace_file(*options.state_file, window.app().describe());
}

}  // namespace
}  // namespace mrlab::viz

int main(int argc, char** argv) {
  return mrlab::run_program([&] {
    mrlab::viz::Options options;
    if (mrlab::viz::parse(argc, argv, options)) mrlab::viz::view(options);
  });
}
