// The jobs of a chain, side by side, each as wide as it took long.
#include <fmt/core.h>

#include "viz/views/views.h"

namespace mrlab::viz {

void draw_chain(Frame& frame, Rect area) {
  Ui& ui = frame.ui;
  const auto jobs = frame.session.jobs();
  area.take_left(ui.text(area, fmt::format("Job {} of {}", frame.session.job() + 1, jobs.size()),
                         Font::body_bold, frame.theme.ink),
                 14);
  SimTime total{};
  for (const auto& job : jobs) total += job->run().info.duration;
  SimTime start{};
  for (int index = 0; index < count_of(jobs); ++index) {
    const RunInfo& info = jobs[index]->run().info;
    const Rect box =
        area.slice(ratio(start.count(), total.count()), ratio((start + info.duration).count(), total.count()))
            .inset(2, 0);
    start += info.duration;
    const bool is_shown = index == frame.session.job();
    const Ui::Hit hit = ui.control(fmt::format("job:{}", index), box);
    ui.fill(box, is_shown ? frame.theme.ink : frame.theme.panel, 6);
    if (!is_shown) ui.outline(box, hit.is_hovered ? frame.theme.ink : frame.theme.border, 6);
    if (info.status == Status::failed) ui.outline(box, frame.theme.danger, 6, 2);
    const std::string detail = fmt::format("{} · {:.0f} s", info.job, to_seconds(info.duration));
    ui.text_that_fits(box.inset(4, 0), {detail, info.job, std::to_string(index + 1)}, Font::small_bold,
                      is_shown ? frame.theme.panel : frame.theme.ink, Align::center);
    ui.explain(
        box, detail,
        "Each job of a chain starts when the one before it has ended, and finds that one’s output in HDFS.");
    if (hit.is_clicked) frame.ask([index](Session& session) { session.show_job(index); });
  }
}

}  // namespace mrlab::viz
