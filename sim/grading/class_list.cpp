#include "grading/class_list.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/utf8.h"
#include "lesson/submission.h"

namespace mrlab {
namespace {

namespace fs = std::filesystem;

// Canvas: name[_LATE]_user_attachment_file. Moodle: Full Name_participant_assignsubmission_file[_[file]].
std::optional<HandIn> recognise(const Path& path, std::uint64_t& upload) {
  static const RE2 moodle(R"((?s)(.+?)_(\d+)_assignsubmission_(?:file|onlinetext)_?(.*))");
  static const RE2 canvas(R"((?s)(.+?)(_LATE|_late)?_(\d+)_(\d{1,18})_(.+))");
  const std::string name = replace_invalid_utf8(path.filename().native());
  const bool is_folder = fs::is_directory(path);
  HandIn hand_in;
  std::string late;
  std::string own_name;
  if (!RE2::FullMatch(name, moodle, &hand_in.student, &hand_in.platform_id, &own_name) &&
      (is_folder ||
       !RE2::FullMatch(name, canvas, &hand_in.student, &late, &hand_in.platform_id, &upload, &own_name))) {
    if (!is_folder && !may_be_work(name)) return std::nullopt;
    hand_in.student = is_folder ? name : Path(name).stem().string();
    own_name = name;
  }
  hand_in.is_late = !late.empty();
  hand_in.parts = {{is_folder ? "" : own_name, path}};
  return hand_in;
}

std::vector<Path> entries_of(const Path& folder) {
  File::open(folder);
  std::vector<Path> entries(fs::directory_iterator(folder), {});
  std::erase_if(entries, [](const Path& entry) { return is_clutter(entry.filename()); });
  std::ranges::sort(entries);
  return entries;
}

}  // namespace

Files HandIn::read() const {
  Files files;
  for (const auto& [name, path] : parts) {
    if (fs::is_directory(path)) {
      add_within(files, "", read_folder(path, may_be_work));
    } else if (may_be_work(name)) {
      if (File::open(path).version().size > FileLimits().bytes)
        fail("{} is over {}, which is the limit", in_quotes(name), byte_size(FileLimits().bytes));
      // A later upload replaces an earlier one of the same name.
      files[usual_name(name)] = read_file(path);
    }
  }
  return files;
}

ClassList ClassList::of(const Path& folder) {
  ClassList list;
  std::multimap<std::uint64_t, HandIn> uploads;
  for (const Path& entry : entries_of(folder)) {
    std::uint64_t upload = 0;
    if (std::optional<HandIn> hand_in = recognise(entry, upload)) {
      uploads.emplace(upload, std::move(*hand_in));
    } else {
      list.strays.push_back(replace_invalid_utf8(entry.filename().native()));
    }
  }
  std::map<std::pair<std::string, std::string>, HandIn> by_student;
  for (auto& [upload, part] : uploads) {
    HandIn& whole =
        by_student.try_emplace({part.student, part.platform_id}, HandIn{part.student, part.platform_id})
            .first->second;
    whole.is_late |= part.is_late;
    // Canvas keeps every upload, and a new zip is the whole work again.
    if (upload > 0 && has_ending(part.parts.front().first, ".zip"))
      std::erase_if(whole.parts, [](const auto& earlier) { return has_ending(earlier.first, ".zip"); });
    whole.parts.push_back(part.parts.front());
  }
  std::map<std::string, int> namesakes;
  for (const auto& [key, hand_in] : by_student) ++namesakes[hand_in.student];
  for (auto& [key, hand_in] : by_student) {
    if (namesakes[hand_in.student] > 1 && !hand_in.platform_id.empty())
      hand_in.student += " " + hand_in.platform_id;
    list.hand_ins.push_back(std::move(hand_in));
  }
  return list;
}

}  // namespace mrlab
