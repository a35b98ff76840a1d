#include <nlohmann/json.hpp>

#include "analysis/narration.h"
#include "viz/app.h"

namespace mrlab::viz {
namespace {

using Json = nlohmann::json;

Json in_pixels(Rect rect, float scale) {
  return {rect.x * scale, rect.y * scale, rect.w * scale, rect.h * scale};
}

Json describe_run(const Session& session) {
  const Replay& replay = session.replay();
  const Counts counts = replay.counts(session.playhead());
  Json counters;
  for (const auto& [counter, total] : replay.run().counters)
    counters[std::string(name_of(counter))] = counts[counter];
  return {{"title", replay.run().info.title},
          {"recorded_as", session.recorded_as().value_or("")},
          {"parent", replay.run().info.parent},
          {"job", session.job()},
          {"maps", replay.work().maps},
          {"reduces", replay.work().reduces},
          {"combiner", replay.run().info.uses_combiner},
          {"step", session.playhead().step},
          {"last_step", replay.last_step()},
          {"seconds", to_seconds(session.playhead().time)},
          {"playing", session.player().is_playing()},
          {"sentence", narrate(replay, session.player().told_step())},
          {"following", session.path() != nullptr ? session.path()->key() : ""},
          {"focus", attempt_name(replay.run(), replay.timeline().attempts[session.focus()])},
          {"counters", std::move(counters)}};
}

}  // namespace

std::string App::describe() const {
  Json state = session_.has_run() ? describe_run(session_) : Json::object();
  state.update({{"view", name_of(session_.view())},
                {"grain", name_of(session_.manner.grain)},
                {"busy", !session_.is_settled()},
                {"lesson_step", session_.course().is_open() ? session_.course().step() + 1 : 0},
                {"pointing", ui_.has_found_pointed()},
                {"asking", session_.awaits_consent()},
                {"compared_seconds", session_.study().seconds()},
                {"typing", ui_.is_typing()},
                {"presenting", session_.is_presenting},
                {"help", session_.shows_help},
                {"dark", session_.preferences().is_dark},
                {"bookmarks", session_.preferences().bookmarks.size()},
                {"notice", session_.notice() ? session_.notice()->text : ""},
                {"scale", ui_.scale()},
                {"missing_glyphs", fonts_.missing_glyphs()},
                {"targets", Json::object()},
                {"texts", Json::array()}});
  if (timeline_.window) state["timeline_seconds"] = timeline_.window->length();
  for (const Ui::Target& target : ui_.targets())
    state["targets"].emplace(target.id, in_pixels(target.rect, ui_.scale()));
  for (const DrawnText& text : ui_.drawn_texts()) {
    state["texts"].push_back(
        {{"text", text.text}, {"box", in_pixels(text.rect, ui_.scale())}, {"cut", text.is_cut}});
  }
  return state.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace mrlab::viz
