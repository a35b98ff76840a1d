#include <algorithm>
#include <array>

#include "analysis/wording.h"
#include "viz/views/study_views.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 8;
constexpr float label_width = 52;

struct Detail {
  std::string_view label;
  const std::string& text;
  Font font;
};

std::array<Detail, 3> details_of(const Finding& finding) {
  return {{{"Seen", finding.evidence, Font::body},
           {"At", finding.source_line, Font::code},
           {"Fix", finding.fix, Font::body_bold}}};
}

float card_height(Ui& ui, const Finding& finding, float width) {
  float height = 28 + 26 + gap + ui.paragraph_height(finding.message, Font::large, width - 40);
  for (const Detail& detail : details_of(finding)) {
    if (!detail.text.empty())
      height += gap + ui.paragraph_height(detail.text, detail.font, width - 40 - label_width);
  }
  return height;
}

void draw_finding(Frame& frame, Rect card, const Finding& finding,
                  const std::optional<std::array<RunId, 2>>& runs) {
  Ui& ui = frame.ui;
  const Color color = finding.severity == Severity::error ? frame.theme.danger : frame.theme.of(Phase::spill);
  ui.panel(card);
  card = card.inset(20, 14);
  Rect header = card.take_top(26, gap);
  const std::string severity = capitalized(std::string(name_of(finding.severity)));
  const Rect chip = header.take_left(button_width(ui, severity), 10).inset(0, 1);
  ui.fill(chip, color, 5);
  ui.text(chip, severity, Font::small_bold, color.ink(), Align::center);
  constexpr std::string_view offer = "Compare the two runs";
  if (runs && button(ui, "show " + finding.id, header.take_right(button_width(ui, offer), gap), offer)) {
    frame.ask([runs = *runs](Session& session) {
      session.study().compare(std::to_string(runs[0]), std::to_string(runs[1]));
    });
  }
  ui.text(header, finding.id, Font::code, frame.theme.muted);
  card.take_top(ui.paragraph(card, finding.message, Font::large, frame.theme.ink), gap);
  for (const Detail& detail : details_of(finding)) {
    if (detail.text.empty()) continue;
    Rect row = card;
    ui.text(row.take_left(label_width).take_top(ui.line_height(detail.font)), detail.label, Font::small,
            frame.theme.muted);
    card.take_top(ui.paragraph(row, detail.text, detail.font, frame.theme.ink), gap);
  }
}

void draw_repeats(Frame& frame, Rect area) {
  static constexpr auto verdicts =
      name_list("the same answer", "the same answer", "another answer", "cannot tell");
  Ui& ui = frame.ui;
  const std::optional<CheckReport>& report = frame.session.study().report();
  area = titled_panel(ui, area, "Would it hold on a cluster?");
  area.take_top(
      ui.paragraph(area,
                   "Hadoop may cut the input elsewhere, give values in any order, retry a task, and run the "
                   "combiner as often as it likes. A right job has the same answer each time.",
                   Font::small, frame.theme.muted),
      12);
  if (button(ui, "check", area.take_top(30, 12), report ? "Check again" : "Check this job", Emphasis::strong))
    frame.ask([](Session& session) { session.study().check(); });
  if (!report) return;
  if (report->repeats.empty())
    ui.paragraph(area, "The job failed, so it was not repeated.", Font::body, frame.theme.ink);
  for (const CheckReport::Repeat& repeat : report->repeats) {
    const bool differs = repeat.agreement == Agreement::different;
    Rect row = area.take_top(44);
    const Color color = differs ? frame.theme.danger : frame.theme.accent;
    ui.circle(row.take_left(12, 10).center(), 6,
              repeat.agreement == Agreement::unknown ? frame.theme.faint : color);
    ui.text(row.take_top(22), capitalized(repeat.name), Font::body, frame.theme.ink);
    ui.text(row.take_top(16), verdicts[static_cast<std::size_t>(repeat.agreement)],
            differs ? Font::small_bold : Font::small, differs ? frame.theme.danger : frame.theme.muted);
  }
}

}  // namespace

void draw_study_tabs(Frame& frame, Rect& area) {
  for (const View view : {View::check, View::compare, View::sweep}) {
    const std::string name(name_of(view));
    if (button(frame.ui, "tab:" + name, area.take_left(88, 4), capitalized(name),
               frame.session.view() == view ? Emphasis::strong : Emphasis::plain))
      frame.ask([view](Session& session) { session.show(view); });
  }
  area.take_left(16);
}

void draw_check_view(Frame& frame, Rect area, float& scroll) {
  Ui& ui = frame.ui;
  Rect bar = area.take_top(30, gap);
  draw_study_tabs(frame, bar);
  draw_repeats(frame, area.take_right(320, 12));
  const std::optional<CheckReport>& report = frame.session.study().report();
  const std::vector<Finding>& findings = report ? report->findings : frame.session.findings();
  if (findings.empty()) {
    ui.panel(area);
    ui.text(area.centered(area.w, 40), report ? "No error found." : "This run shows no mistake.", Font::title,
            frame.theme.muted, Align::center);
    return;
  }
  float height = -gap;
  for (const Finding& finding : findings) height += card_height(ui, finding, area.w) + gap;
  Scrolled cards(ui, area, height, scroll);
  for (std::size_t index = 0; index < findings.size(); ++index) {
    draw_finding(frame, cards.room.take_top(card_height(ui, findings[index], area.w), gap), findings[index],
                 report ? report->runs_to_compare[index] : std::nullopt);
  }
}

}  // namespace mrlab::viz
