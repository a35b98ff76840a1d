#include "viz/model/preferences.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"

namespace mrlab::viz {
namespace {

using Json = nlohmann::ordered_json;

Bookmark read_bookmark(const Json& json) {
  Place place{from_name<View>(json.value("view", "")).value_or(View::flow), json.value("step", 0), {}, {}};
  place.job = json.value("job", 0);
  if (json.contains("attempt")) place.attempt = json["attempt"].get<int>();
  if (json.contains("key")) {
    const auto bytes =
        json["key"].is_array() ? json["key"].get<std::vector<std::uint8_t>>() : std::vector<std::uint8_t>();
    place.followed_key =
        json["key"].is_array() ? std::string(bytes.begin(), bytes.end()) : json["key"].get<std::string>();
  }
  return {json.at("run"), json.value("title", ""), std::move(place)};
}

// A key that is not UTF-8 is stored as a list of its bytes.
Json write_bookmark(const Bookmark& bookmark) {
  const Place& place = bookmark.place;
  Json json = {
      {"run", bookmark.run}, {"title", bookmark.title}, {"view", name_of(place.view)}, {"step", place.step}};
  if (place.job > 0) json["job"] = place.job;
  if (place.attempt) json["attempt"] = *place.attempt;
  if (const auto& key = place.followed_key) {
    json["key"] = is_utf8(*key) ? Json(*key) : Json(std::vector<std::uint8_t>(key->begin(), key->end()));
  }
  return json;
}

}  // namespace

std::string describe(const Place& place) {
  return fmt::format("{}, {}step {}{}", name_of(place.view),
                     place.job > 0 ? fmt::format("job {}, ", place.job + 1) : "", place.step + 1,
                     place.followed_key ? ", " + in_quotes(*place.followed_key, 20) : "");
}

Preferences Preferences::load(const Path& file) {
  Preferences preferences;
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return preferences;
  try {
    const Json json = Json::parse(read_file(file));
    preferences.is_dark = json.value("dark", false);
    preferences.zoom = std::clamp(json.value("zoom", 1.0F), 0.5F, 3.0F);
    for (const Json& bookmark : json.value("bookmarks", Json::array()))
      preferences.bookmarks.push_back(read_bookmark(bookmark));
  } catch (const Json::exception& error) {
    fail("cannot read {}; mend or delete it: {}", file.string(), error.what());
  }
  return preferences;
}

Preferences Preferences::change(const Path& file, const std::function<void(Preferences&)>& edit) {
  make_folders(file.parent_path());
  const File folder = File::open(file.parent_path());
  folder.lock(File::Lock::exclusive);
  Preferences preferences = load(file);
  edit(preferences);
  Json json = {{"dark", preferences.is_dark}, {"zoom", preferences.zoom}, {"bookmarks", Json::array()}};
  for (const Bookmark& bookmark : preferences.bookmarks)
    json["bookmarks"].push_back(write_bookmark(bookmark));
  replace_file(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  return preferences;
}

}  // namespace mrlab::viz
