#include "box/box.h"

#include <fmt/core.h>

#include <limits>

#include "base/installed.h"

namespace mrlab {
namespace {

constexpr int seconds_to_start = 60;

Files files_of(const std::vector<Input>& inputs) {
  Files files;
  for (const Input& input : inputs) files[input.name] = input.content->read_all();
  return files;
}

std::vector<std::string> absolute(const std::vector<Path>& paths) {
  std::vector<std::string> texts;
  texts.reserve(paths.size());
  for (const Path& path : paths) texts.push_back(std::filesystem::absolute(path));
  return texts;
}

}  // namespace

Box::Box(const Confinement& confinement, const Monitor& monitor) {
  std::string refusal;
  try {
    const Path& folder = folder_.emplace(std::filesystem::temp_directory_path(), "mrlab-box-").path();
    std::vector<std::string> command = confined_command(confinement, folder);
    command.insert(command.end(), {installed_program("mrlab"), std::string(box_command)});
    process_.emplace(
        ChildProcess::Request{command,
                              folder,
                              {},
                              std::numeric_limits<int>::max(),
                              std::numeric_limits<std::int64_t>::max(),
                              &monitor,
                              [this](std::string_view bytes) { inbox_.add(bytes); },
                              [this](std::string_view bytes) { append_to_log(printed_, bytes); }});
    watchdog_.emplace(process_->id(), folder);
    Writer start(BoxRequest::start);
    start.number(static_cast<int>(confinement.kind))
        .texts(absolute(confinement.secrets))
        .texts(absolute(confinement.results));
    std::optional<Reader> answer = ask(start, seconds_to_start);
    refusal = answer ? answer->text() : "it did not answer";
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error& error) {
    refusal = error.what();
  }
  if (refusal.empty()) return;
  throw GraderFault(fmt::format(
      "the sandbox cannot start{}: {}",
      confinement.kind == Confinement::Kind::sandbox ? " (it needs bubblewrap, and user namespaces)" : "",
      refusal));
}

Box::~Box() {
  // The processes go before their folder does.
  watchdog_.reset();
  process_.reset();
}

std::optional<Reader> Box::ask(Writer& request, int most_seconds) {
  if (!watchdog_->breach().empty()) return std::nullopt;
  watchdog_->allow_seconds(most_seconds);
  std::optional<std::pair<BoxRequest, Reader>> answer;
  process_->write(request.finish());
  process_->wait_until([&] { return (answer = inbox_.next<BoxRequest>()).has_value(); });
  watchdog_->allow_seconds(std::nullopt);
  if (!watchdog_->breach().empty()) return std::nullopt;
  if (!answer)
    throw GraderFault(fmt::format("it ended with status {}. {}", process_->finish(),
                                  printed_.substr(0, printed_.find('\n'))));
  return answer->second;
}

void Box::require(const std::string& program) {
  Writer request(BoxRequest::probe);
  std::optional<Reader> answer = ask(request.text(program), seconds_to_start);
  if (const std::string_view lack = answer ? answer->text() : "it did not answer"; !lack.empty())
    throw GraderFault(std::string(lack));
}

Trial Box::run(const Scenario& scenario, int most_seconds, bool records) {
  Writer request(BoxRequest::run);
  request.text(scenario.name)
      .text(recipe_of(scenario))
      .settings(files_of(scenario.inputs))
      .settings(files_of(scenario.side_files))
      .number(static_cast<int>(records));
  std::optional<Reader> answer = ask(request, most_seconds);
  return answer ? Trial::read(*answer) : Trial{watchdog_->breach(), true};
}

Aftermath Box::run_commands(const Files& files, const std::vector<std::string>& paths, int most_seconds) {
  Writer request(BoxRequest::commands);
  std::optional<Reader> answer = ask(request.settings(files).texts(paths), most_seconds);
  if (!answer) return {watchdog_->breach()};
  if (const std::string_view fault = answer->text(); !fault.empty()) throw GraderFault(std::string(fault));
  Aftermath aftermath{std::string(answer->text()), std::string(answer->text())};
  while (!answer->is_at_end()) {
    const std::string path(answer->text());
    aftermath.entries[path] = {answer->number() != 0, answer->number(), answer->number(), answer->number(),
                               std::string(answer->text())};
  }
  return aftermath;
}

}  // namespace mrlab
