#pragma once

#include <functional>
#include <string>
#include <vector>

#include "study/documents.h"
#include "viz/model/worker.h"

namespace mrlab::viz {

// The recorded runs, as the start screen lists, labels, exports and deletes them. All of it happens in the
// background.
class RunShelf {
 public:
  struct Entry {
    RunId id;
    std::string name;
    std::string note;
    std::string description;  // or why it cannot be read

    std::string reference() const { return std::to_string(id); }
    std::string title() const { return "Run " + reference() + (name.empty() ? "" : ": " + name); }
  };
  using Tell = std::function<void(const std::string& text, bool is_error)>;

  RunShelf(Workspace workspace, const std::function<void()>& wake, Tell tell);
  RunShelf(const RunShelf&) = delete;
  RunShelf& operator=(const RunShelf&) = delete;
  ~RunShelf() { reader_.cancel(); }

  void update();
  bool is_busy() const { return reader_.is_busy() || writer_.is_busy(); }

  // Newest first, and no more than a screen can use.
  const std::vector<Entry>& recent() const { return recent_; }
  const std::vector<Entry>& found() const { return found_; }
  void refresh();
  void search(std::string words);

  void relabel(RunId id, const std::string& name, const std::string& note);
  void remove(RunId id);
  // Into the working folder.
  void export_run(RunId id, ExportOptions options);

 private:
  // `change` returns what to tell the user.
  void write(std::function<std::string(Monitor&)> change);

  Workspace workspace_;
  Tell tell_;
  std::string words_;
  std::vector<Entry> recent_;
  std::vector<Entry> found_;
  Worker reader_;
  Worker writer_;
};

}  // namespace mrlab::viz
