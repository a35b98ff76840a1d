#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "recording/replay.h"

namespace mrlab::viz {

enum class View : std::uint8_t { start, flow, cluster, task, edit, files, lessons, check, compare, sweep };
constexpr auto enum_names(View /*tag*/) {
  return name_list("start", "flow", "cluster", "task", "edit", "files", "lessons", "check", "compare",
                   "sweep");
}
constexpr bool shows_a_run(View view) {
  return view != View::start && view != View::files && view != View::lessons;
}

constexpr bool studies_a_run(View view) { return view >= View::check; }

// What to show of a run.
struct Place {
  View view = View::flow;
  StepId step = 0;
  std::optional<std::string> followed_key;
  std::optional<AttemptId> attempt;
  int job = 0;  // of a chain
  bool operator==(const Place&) const = default;
};

// "flow, step 12, “the”"
std::string describe(const Place& place);

struct Bookmark {
  std::string run;  // an id, or the path of a recording
  std::string title;
  Place place;
  bool operator==(const Bookmark&) const = default;
};

// What the window remembers, in a JSON file.
struct Preferences {
  bool is_dark = false;
  float zoom = 1;
  std::vector<Bookmark> bookmarks;

  // The defaults if there is no file. Fails on a broken one.
  static Preferences load(const Path& file);
  // Changes the file as it is now, so that two windows lose nothing of each other's. Returns the result.
  static Preferences change(const Path& file, const std::function<void(Preferences&)>& edit);
};

}  // namespace mrlab::viz
