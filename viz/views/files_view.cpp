// The lasting HDFS: a folder's entries, the open file, and a command line.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "filesystem/paths.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 8;
constexpr float row_height = 28;

void open_on_click(Frame& frame, bool is_clicked, std::string path) {
  if (is_clicked) frame.ask([path = std::move(path)](Session& session) { session.files().open(path); });
}

void draw_location(Frame& frame, Rect area, const FileBrowser::Snapshot& snapshot) {
  Ui& ui = frame.ui;
  open_on_click(frame, button(ui, "up", area.take_left(button_width(ui, "Up"), gap), "Up"),
                parent_of(snapshot.folder));
  if (button(ui, "refresh", area.take_right(button_width(ui, "Refresh"), gap), "Refresh"))
    frame.ask([](Session& session) { session.files().refresh(); });
  ui.text(area, snapshot.folder, Font::mono, frame.theme.ink);
}

// Deleting takes two clicks, since there may be no trash.
void draw_delete(Frame& frame, Rect& row, const std::string& path, FilesState& state) {
  Ui& ui = frame.ui;
  if (state.doomed != path) {
    if (icon_button(ui, "delete:" + path, row.take_right(24, gap).centered(22, 22), Icon::close))
      state.doomed = path;
  } else if (button(ui, "really delete", row.take_right(button_width(ui, "Delete it"), gap).inset(0, 2),
                    "Delete it", Emphasis::strong)) {
    frame.ask(
        [doomed = std::exchange(state.doomed, {})](Session& session) { session.files().remove(doomed); });
  }
}

void draw_entry(Frame& frame, Rect row, const FileStatus& entry, bool is_open, FilesState& state) {
  Ui& ui = frame.ui;
  if (is_open || ui.hovers(row))
    ui.fill(row.inset(-4, 0), is_open ? frame.theme.highlight : frame.theme.inset, 5);
  draw_delete(frame, row, entry.path, state);
  const Ui::Hit hit = ui.control("entry:" + entry.path, row);
  if (hit.is_clicked) state.doomed.clear();
  open_on_click(frame, hit.is_clicked, entry.path);
  if (hit.is_hovered)
    ui.explain(row, last_name(entry.path),
               fmt::format("{}{} {} {}", entry.is_folder ? 'd' : '-', permission_text(entry.permissions),
                           entry.owner, entry.group));
  ui.text(row.take_right(72, gap), entry.is_folder ? "folder" : byte_size(entry.size), Font::small,
          frame.theme.muted, Align::right);
  ui.text(row, last_name(entry.path) + (entry.is_folder ? "/" : ""),
          entry.is_folder ? Font::body_bold : Font::body, frame.theme.ink);
}

void draw_folder(Frame& frame, Rect panel, FilesState& state) {
  Ui& ui = frame.ui;
  const FileBrowser::Snapshot& snapshot = frame.session.files().snapshot();
  if (std::exchange(state.folder, snapshot.folder) != snapshot.folder) state.list_scroll = 0;
  Rect area =
      titled_panel(ui, panel, "HDFS", {},
                   "These files last. The hdfs and hadoop commands of “mrlab shell” see the same ones.");
  const std::string label = "on " + snapshot.cluster;
  const auto clusters = [&] {
    return std::vector<MenuItem>{{"hadoop3", "", false, snapshot.cluster == "hadoop3"},
                                 {"hadoop1", "", false, snapshot.cluster == "hadoop1"}};
  };
  if (const auto picked =
          menu(ui, "cluster", panel.inset(6, 8).take_top(22).take_right(ui.width_of(label, Font::small) + 28),
               label, clusters))
    frame.ask([name = clusters()[*picked].label](Session& session) { session.files().use_cluster(name); });
  draw_location(frame, area.take_top(28, gap), snapshot);
  ui.text(area.take_bottom(20), "Drop files on the window to upload them here.", Font::small,
          frame.theme.muted);
  if (snapshot.entries.empty())
    ui.text(area.take_top(row_height), "This folder is empty.", Font::small, frame.theme.muted);
  const auto [first, end] =
      visible_rows(ui, area, count_of(snapshot.entries), row_height, 0, state.list_scroll);
  for (const FileStatus& entry : std::span(snapshot.entries).subspan(first, end - first))
    draw_entry(frame, area.take_top(row_height), entry,
               snapshot.file && snapshot.file->status.path == entry.path, state);
}

void draw_command_line(Frame& frame, Rect area, FilesState& state) {
  Ui& ui = frame.ui;
  const FileBrowser& files = frame.session.files();
  const FileBrowser::Reply& reply = files.reply();
  std::string detail = reply.command.empty() ? ""
                                             : fmt::format("{} ended with status {}",
                                                           in_quotes(reply.command, 44), reply.status);
  if (files.is_busy()) detail = "working…";
  area = titled_panel(ui, area, "Command", detail);
  if (ui.field(command_field, area.take_top(28, 6), state.command,
               {.hint = "hdfs dfs -ls /", .font = Font::mono})
          .is_submitted &&
      !state.command.empty()) {
    state.reply_scroll = 0;
    frame.ask([line = std::exchange(state.command, {})](Session& session) { session.files().type(line); });
  }
  draw_lines(frame, area, reply.text, state.reply_scroll);
}

}  // namespace

void draw_files_view(Frame& frame, Rect area, FilesState& state) {
  const std::optional<FileBrowser::OpenFile>& file = frame.session.files().snapshot().file;
  Rect bottom = area.take_bottom(area.h * 0.36F, gap);
  const float left_width = std::clamp(area.w * 0.3F, 320.0F, 460.0F);
  draw_folder(frame, area.take_left(left_width, gap), state);
  draw_blocks_on_cluster(frame, area, state);
  const Rect preview = titled_panel(frame.ui, bottom.take_left(left_width, gap), "Preview");
  draw_lines(frame, preview, file ? std::string_view(file->preview) : "", state.preview_scroll);
  draw_command_line(frame, bottom, state);
}

}  // namespace mrlab::viz
