#include "viz/app.h"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "viz/views/real_views.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 8;
constexpr float top_bar_height = 46;
// Layouts are made for the first size, in points, and hold down to the second.
constexpr Point usual_size = {1280, 720};
constexpr Point smallest_size = {1024, 600};

}  // namespace

App::App(Workspace workspace, const std::function<void()>& wake)
    : context_(ImGui::CreateContext(), ImGui::DestroyContext),
      ui_(fonts_),
      session_(std::move(workspace), wake) {
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigInputTextCursorBlink = false;
}

float App::scale_for(float width, float height, float density) const {
  const float fit = std::min(width / usual_size.x, height / usual_size.y);
  // A larger window gets both larger type and more room. Presenting spends it all on type.
  const float natural =
      session_.is_presenting ? fit * 1.12F : density * std::pow(fit / density, fit > density ? 0.6F : 0.0F);
  const float panel = session_.course().is_open() ? lesson_panel_width + 60 : 0;
  const float largest = std::min(width / (smallest_size.x + panel), height / smallest_size.y);
  return std::max(std::floor(std::min(natural * session_.preferences().zoom, largest) * 20) / 20, 0.3F);
}

void App::forget_stale_state() {
  if (!session_.has_run() || std::exchange(revision_, session_.revision()) == session_.revision()) return;
  flow_.model.reset();
  flow_.scroll = {};
  task_ = {};
  if (std::exchange(replay_, &session_.replay()) != &session_.replay()) timeline_ = {};
}

void App::build_frame(float scale) {
  forget_stale_state();
  const Theme& theme = Theme::get(session_.preferences().is_dark);
  ImGui::NewFrame();
  ui_.begin_frame(theme, scale);
  Frame frame{ui_, theme, session_, {}, {}};
  draw(frame);
  ui_.end_frame();
  ImGui::Render();
  for (const auto& change : frame.changes) change(session_);
  commands_.insert(commands_.end(), frame.commands.begin(), frame.commands.end());
}

void App::draw(Frame& frame) {
  Rect area = ui_.bounds();
  ui_.point_at(session_.course().is_open() ? session_.course().pointer() : "");
  if (!session_.is_presenting || session_.view() == View::start)
    draw_top_bar(frame, area.take_top(top_bar_height));
  area = area.inset(12, 10);
  const Course& course = session_.course();

  if (course.is_open()) draw_lesson_panel(frame, area.take_left(lesson_panel_width, gap + 2), lesson_);
  course.is_open() && course.hides_run() ? draw_cover(frame, area) : draw_view(frame, area);
  if (session_.awaits_consent()) draw_consent(frame);
  if (session_.shows_help) draw_help(frame);
  draw_notices(frame);
}

void App::draw_view(Frame& frame, Rect area) {
  switch (session_.view()) {
    case View::start:
      draw_start_view(frame, area.inset(0, 2), start_);
      break;
    case View::files:
      draw_files_view(frame, area, files_);
      break;
    case View::lessons:
      session_.course().is_open() ? draw_workbench(frame, area, lesson_)
                                  : draw_lesson_list(frame, area, lesson_);
      break;
    case View::check:
      draw_check_view(frame, area, findings_scroll_);
      break;
    case View::compare:
      draw_compare_view(frame, area, compare_);
      break;
    case View::sweep:
      draw_sweep_view(frame, area, sweep_);
      break;
    default:
      draw_run(frame, area);
  }
}

void App::draw_run(Frame& frame, Rect area) {
  if (session_.jobs().size() > 1) draw_chain(frame, area.take_top(26, gap));
  const Rect timeline = area.take_bottom(timeline_height(session_.replay(), ui_.bounds().h), gap);
  const Rect narration = area.take_bottom(56, gap);
  const Rect side = area.take_right(std::clamp(area.w * 0.19F, 226.0F, 290.0F), gap + 2);
  // A console log has nothing for the other views.
  const RunInfo& info = session_.replay().run().info;
  switch (info.origin == Origin::console_log ? View::flow : session_.view()) {
    case View::cluster:
      draw_cluster_view(frame, area, timeline_);
      break;
    case View::task:
      draw_task_view(frame, area, task_);
      break;
    case View::edit:
      draw_edit_view(frame, area, edit_);
      break;
    default:
      info.is_real() ? draw_real_overview(frame, area, flow_.counter_scroll)
                     : draw_flow_view(frame, area, flow_);
  }
  draw_side_panel(frame, side, side_);
  draw_narration(frame, narration);
  draw_timeline(frame, timeline, timeline_);
  for (const auto& [name, rect] :
       {std::pair("view", area), {"counters", side}, {"narration", narration}, {"timeline", timeline}})
    ui_.region(name, rect);
  if (std::exchange(asks_what_if_, false)) {
    frame.what_if_node = session_.replay().timeline().attempts[session_.focus()].node;
    frame.what_if_place = Point{area.center().x - 120, area.y + 40};
  }
  draw_what_if_menu(frame, what_if_);
}

void App::perform(Command command) {
  using enum Command;
  if (command == escape && ui_.release()) return;
  if (command == focus_next || command == focus_previous) ui_.move_focus(command == focus_next ? 1 : -1);
  if (command == activate) ui_.activate_focus();
  if (command == search && session_.view() == View::files) ui_.focus_field(command_field);
  if (command == search && session_.view() == View::start) ui_.focus_field(search_field);
  if (shows_a_run(session_.view()) && !studies_a_run(session_.view())) {
    if (command == search) ui_.focus_field(search_field);
    if (command == timeline_in || command == timeline_out)
      zoom_timeline(session_, command == timeline_in ? 2 : 0.5, {}, timeline_);
    if (command == what_if) asks_what_if_ = true;
    if (command == timeline_whole) timeline_.window.reset();
  }
  viz::perform(command, session_);
}

}  // namespace mrlab::viz
