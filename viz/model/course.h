#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lesson/work_folder.h"
#include "viz/model/markdown.h"
#include "viz/model/worker.h"

namespace mrlab::viz {

class Session;

// The lessons, and the one that is open. Its last step, after those of its text, is where the work is done
// and checked.
class Course {
 public:
  struct Entry {
    std::string name;
    std::string title;
    std::string summary;
    std::string progress;
    bool is_done;
  };

  Course(Session& session, Workspace workspace, const std::function<void()>& wake);
  Course(const Course&) = delete;
  Course& operator=(const Course&) = delete;
  ~Course() { checker_.cancel(); }

  void update();
  Worker& checker() { return checker_; }
  const Worker& checker() const { return checker_; }
  bool is_busy() const { return worker_.is_busy(); }

  const std::vector<Entry>& entries() const { return entries_; }
  void refresh();
  // Takes a bundled name, a lesson's folder or a work folder, and goes on where the user left off.
  void open(const std::string& reference, std::optional<Language> language = {});
  bool is_open() const { return open_ != nullptr; }

  // The rest needs an open lesson.
  void close();
  const WorkFolder& work() const { return open_->work; }
  // None for a work folder of the user's own, whose language is settled.
  std::optional<Language> language() const { return open_->language; }
  void change_language(Language language) { open(open_->reference, language); }

  int step() const { return step_; }
  int last_step() const;
  void go_to(int step);
  const std::string& heading() const { return heading_; }
  const std::vector<TextBlock>& text() const { return text_; }
  // The id of what the step points at, if anything.
  std::string pointer() const;

  // Null if the step asks nothing.
  const Prediction* question() const;
  std::string typed_answer() const;
  void answer(const std::string& typed);
  const std::optional<CheckResult>& reply() const { return reply_; }
  // Whether the step's run must not be seen yet.
  bool hides_run() const { return question() != nullptr && !is_revealed_; }

  // Those that can be typed in, as plain text. The revision changes when they are read anew.
  const Files& files() const { return files_; }
  int files_revision() const { return files_revision_; }
  // Fails, and reads the file anew, if another program has changed it.
  void save(const std::string& name, const std::string& text);
  void check();
  const std::optional<Marks>& marks() const { return marks_; }
  void watch(int check);
  void submit();

 private:
  struct Open {
    Open(WorkFolder folder, std::string opened_as, std::optional<Language> chosen)
        : work(std::move(folder)),
          variant(work.lesson(), work.student()),
          reference(std::move(opened_as)),
          language(chosen) {}

    WorkFolder work;
    Variant variant;
    std::string reference;
    std::optional<Language> language;
  };

  std::shared_ptr<const Open> open_or_start(const std::string& reference,
                                            std::optional<Language> language) const;
  const Cue& cue() const;
  void show(const std::string& scenario, double usual_seconds);
  void read_files();
  void mark_answer();

  Session& session_;
  Workspace workspace_;
  std::vector<Entry> entries_;
  std::shared_ptr<const Open> open_;
  int step_ = 0;
  std::string heading_;
  std::vector<TextBlock> text_;
  std::optional<CheckResult> reply_;
  bool is_revealed_ = false;
  Files files_;
  int files_revision_ = 0;
  std::optional<Marks> marks_;
  // Nothing cancels the first, which saves.
  Worker worker_;
  Worker checker_;
};

}  // namespace mrlab::viz
