#include "study/drawings.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/numbers.h"
#include "base/utf8.h"

namespace mrlab {
namespace {

using Json = nlohmann::ordered_json;

// Calls visit(job, when it starts).
template <class Visit>
void for_each_job(std::span<const Recording> jobs, const Visit& visit) {
  for (SimTime start{}; const Recording& job : jobs) {
    visit(job, start);
    start += job.info.duration;
  }
}

std::string xml_text(std::string_view text) {
  return absl::StrReplaceAll(printable(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

class SvgWriter {
 public:
  explicit SvgWriter(std::span<const Recording> jobs)
      : jobs_(jobs),
        seconds_(std::max(to_seconds(summary_of({jobs.begin(), jobs.end()}).info.duration), 1e-3)) {
    for (const Recording& job : jobs) {
      for (const Span& span : job.timeline.spans)
        rows_[{job.timeline.attempts[span.attempt].node, job.timeline.attempts[span.attempt].row}] = 0;
    }
    for (int next = 0; auto& [lane, row] : rows_) row = next++;
    row_height_ = std::clamp(ratio(2000, rows_.size()), 0.25, 20.0);
  }

  std::string write() {
    const double bottom = y_of(count_of(rows_));
    svg_ = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>)"
        "\n",
        left + width + 30, bottom + 44);
    text(12, 24, jobs_.front().info.title + (jobs_.front().info.is_estimated() ? " (estimated)" : ""),
         R"( font-size="16" font-weight="bold")");
    write_axis(bottom);
    write_nodes();
    for_each_job(jobs_, [this](const Recording& job, SimTime start) {
      for (const Span& span : job.timeline.spans) write_span(job, span, start);
    });
    for (std::size_t phase = 0; phase < colors.size(); ++phase) {
      const double x = left + 100 * static_cast<double>(phase);
      svg_ += fmt::format(R"(<rect x="{}" y="{:.1f}" width="12" height="12" fill="{}"/>)", x, bottom + 18,
                          colors[phase]);
      text(x + 17, bottom + 28, names_of<Phase>[phase]);
    }
    return svg_ + "</svg>\n";
  }

 private:
  static constexpr double left = 80;
  static constexpr double top = 60;
  static constexpr double width = 1100;
  static constexpr std::array<std::string_view, names_of<Phase>.size()> colors = {
      "#B4BCC8", "#009E73", "#E6B800", "#7E5CC8", "#CC79A7", "#3D5A80", "#56B4E9", "#DDE1E8"};

  double x_of(double seconds) const { return left + width * seconds / seconds_; }
  double y_of(int row) const { return top + row_height_ * row; }
  void text(double x, double y, std::string_view words, std::string_view style = {}) {
    svg_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}>{}</text>\n", x, y, style, xml_text(words));
  }

  void write_axis(double bottom) {
    double step = std::pow(10, std::floor(std::log10(seconds_ / 4)));
    if (seconds_ / step > 16) step *= 5;
    for (int tick = 0; tick * step <= seconds_; ++tick) {
      svg_ += fmt::format(R"(<path d="M{:.1f} {}V{:.1f}" stroke="#E3E6EB"/>)", x_of(tick * step), top - 4,
                          bottom);
      text(x_of(tick * step), top - 10, fmt::format("{:g} s", tick * step), R"( text-anchor="middle")");
    }
  }

  void write_nodes() {
    NodeId last = -1;
    for (double free_from = 0; const auto& [lane, row] : rows_) {
      if (std::exchange(last, lane.first) == lane.first || y_of(row) < free_from) continue;
      text(12, y_of(row) + 13, node_name(lane.first));
      free_from = y_of(row) + 14;
    }
  }

  void write_span(const Recording& job, const Span& span, SimTime start) {
    if (span.in_background) return;
    const Attempt& attempt = job.timeline.attempts[span.attempt];
    const double x = x_of(to_seconds(start + span.start));
    const double length = x_of(to_seconds(start + span.end)) - x;
    const double y = y_of(rows_.at({attempt.node, attempt.row}));
    const std::string name = attempt_name(job, attempt);
    svg_ += fmt::format(
        R"(<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" fill="{}"{}><title>{}: {}, {:.2f} s</title></rect>)"
        "\n",
        x, y, length, row_height_ * 0.9, colors[static_cast<std::size_t>(span.phase)],
        attempt.outcome == Outcome::failed ? R"( stroke="#C62828")" : "", name, name_of(span.phase),
        to_seconds(span.end - span.start));
    if (span.phase == Phase::start && row_height_ >= 14 && length > 7 * static_cast<double>(name.size()) + 6)
      text(x + 4, y + row_height_ * 0.68, name);
  }

  std::span<const Recording> jobs_;
  double seconds_;
  std::map<std::pair<NodeId, int>, int> rows_;
  double row_height_ = 0;
  std::string svg_;
};

}  // namespace

std::string chrome_trace(std::span<const Recording> jobs) {
  std::string events;
  const auto add = [&](const Json& event) {
    events += (events.empty() ? "" : ",\n") + event.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  std::set<std::pair<int, int>> threads;
  // Whole microseconds, so that rounding cannot make a slice stick out of the one that it lies in.
  const auto slice = [&](const std::string& name, const Attempt& attempt, bool in_background, SimTime from,
                         SimTime to, Json details) {
    const std::int64_t start = std::chrono::round<std::chrono::microseconds>(from).count();
    const int process = attempt.node + 1;
    const int thread = 2 * attempt.row + (in_background ? 2 : 1);
    if (const auto next = threads.lower_bound({process, 0}); next == threads.end() || next->first != process)
      add({{"ph", "M"},
           {"name", "process_name"},
           {"pid", process},
           {"args", {{"name", node_name(attempt.node)}}}});
    // Perfetto takes a thread's id to be unique over all processes.
    const int id = 100'000 * process + thread;
    if (threads.emplace(process, thread).second)
      add({{"ph", "M"},
           {"name", "thread_name"},
           {"pid", process},
           {"tid", id},
           {"args",
            {{"name", fmt::format("lane {}{}", attempt.row + 1, in_background ? ", background" : "")}}}});
    add({{"ph", "X"},
         {"name", name},
         {"pid", process},
         {"tid", id},
         {"ts", start},
         {"dur", std::chrono::round<std::chrono::microseconds>(to).count() - start},
         {"args", std::move(details)}});
  };
  for_each_job(jobs, [&](const Recording& job, SimTime start) {
    for (const Attempt& attempt : job.timeline.attempts) {
      if (!attempt.is_placeholder())
        slice(attempt_name(job, attempt), attempt, false, start + attempt.start, start + attempt.end,
              {{"job", job.info.job}, {"attempt", attempt.number}, {"outcome", name_of(attempt.outcome)}});
    }
    for (const Span& span : job.timeline.spans) {
      Json details = Json::object();
      if (span.operation)
        details = {{"records_in", job.work.operations[*span.operation].records_in},
                   {"records_out", job.work.operations[*span.operation].records_out}};
      slice(std::string(name_of(span.phase)), job.timeline.attempts[span.attempt], span.in_background,
            start + span.start, start + span.end, std::move(details));
    }
  });
  return "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n" + events + "\n]}\n";
}

std::string timeline_svg(std::span<const Recording> jobs) { return SvgWriter(jobs).write(); }

}  // namespace mrlab
